//! Levels: an environment and a list of nodes.

use serde::{Deserialize, Serialize};

use super::validate_hierarchy;
use crate::{Cooked, Environment, Kind, NodeDesc, Result};

#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LevelNode {
    /// Its key in the level file.
    pub id: String,
    pub parent: Option<u32>,
    pub properties: NodeDesc,
}

/// A cooked `*.level.toml`.
///
/// ```no_run
/// # use maquette::{glam::*, *};
/// # let mut engine = Engine::new();
/// # let scene = engine.scene();
/// scene.assets().mount(".maquette/cooked")?;
/// scene.load_level("main.level.toml")?;
/// let door = scene.find("door");
/// # Ok::<(), Problem>(())
/// ```
#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Level {
    #[doc(hidden)]
    pub environment: Environment,
    /// In the file's order, except that parents come before their children.
    #[doc(hidden)]
    pub nodes: Vec<LevelNode>,
}

impl Cooked for Level {
    const KIND: Kind = Kind::Level;

    fn validate(&self) -> Result<()> {
        validate_hierarchy(self.nodes.iter().map(|node| node.parent))
    }
}

#[doc(hidden)]
impl AsRef<[LevelNode]> for Level {
    fn as_ref(&self) -> &[LevelNode] {
        &self.nodes
    }
}
