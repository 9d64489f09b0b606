//! Scripts. They are kept as source: bytecode changes between versions, and a mod's could escape the sandbox.

use serde::{Deserialize, Serialize};

use super::at_most;
use crate::{AssetName, Cooked, Kind, Result, limits};

/// A Luau file.
///
/// ```
/// # use maquette::{glam::*, *};
/// # let mut engine = Engine::new();
/// maquette::use_scripts(&mut engine);
/// let script = engine.scene().assets().add("end.luau", Script::new("return { start = function() game.quit() end }"))?;
/// engine.scene().spawn(NodeDesc::new().script(&script))?;
/// engine.tick();
/// assert!(engine.is_quitting());
/// # Ok::<(), Problem>(())
/// ```
#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Script {
    source: String,
}

impl Script {
    /// From Luau text, which is compiled when it first runs.
    pub fn new(source: impl Into<String>) -> Self {
        Self { source: source.into() }
    }

    /// Its Luau text.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The files that `require(path)` can mean in the file `from`, the likeliest first.
    #[doc(hidden)]
    pub fn candidates(from: &AssetName, path: &str) -> Vec<AssetName> {
        let path = path.replace('\\', "/");
        let folder = &from.as_str()[..from.as_str().rfind('/').map_or(0, |slash| slash + 1)];
        let is_relative = path.starts_with("./") || path.starts_with("../");
        let bases = if is_relative || folder.is_empty() { &[folder][..] } else { &["", folder] };
        let endings =
            if path.to_ascii_lowercase().ends_with(".luau") { &[""][..] } else { &[".luau", "/init.luau"] };
        let each = bases.iter().flat_map(|base| endings.iter().map(move |ending| (base, ending)));
        each.map(|(base, ending)| AssetName::new(&format!("{base}{path}{ending}"))).collect()
    }
}

impl Cooked for Script {
    const KIND: Kind = Kind::Script;

    fn validate(&self) -> Result<()> {
        at_most(limits::SCRIPT_BYTES, self.source.len(), "bytes")
    }
}
