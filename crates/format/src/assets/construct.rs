//! Constructs: hierarchies of a fixed length, which levels and other constructs place.

use std::{collections::HashMap, ops::Deref};

use serde::{Deserialize, Serialize};

use super::validate_hierarchy;
use crate::{AssetName, Cooked, Kind, LevelNode, Problem, ProblemKind, Result, limits};

/// A cooked `*.construct.toml`.
///
/// ```no_run
/// # use maquette::{glam::*, *};
/// # let mut engine = Engine::new();
/// # let scene = engine.scene();
/// scene.assets().mount(".maquette/cooked")?;
/// scene.spawn(NodeDesc::new().construct("lamp.construct.toml"))?;
/// # Ok::<(), Problem>(())
/// ```
#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Construct {
    /// In the file's order, except that parents come before their children.
    #[doc(hidden)]
    pub nodes: Vec<LevelNode>,
}

impl Cooked for Construct {
    const KIND: Kind = Kind::Construct;

    fn validate(&self) -> Result<()> {
        validate_hierarchy(self.nodes.iter().map(|node| node.parent))
    }
}

#[doc(hidden)]
impl AsRef<[LevelNode]> for Construct {
    fn as_ref(&self) -> &[LevelNode] {
        &self.nodes
    }
}

/// Proves that constructs unfold within the limits, at the cost of reading each once.
#[derive(Default)]
pub struct ConstructSizes {
    known: HashMap<AssetName, Size>,
    /// The constructs on the way to the one being measured.
    open: Vec<AssetName>,
}

#[derive(Clone, Copy, Default)]
struct Size {
    nodes: usize,
    nesting: usize,
}

impl ConstructSizes {
    /// Fails if the construct holds itself, nests too deep or has too many nodes. One that `load` cannot give
    /// counts as empty.
    pub fn check<C: Deref<Target = Construct>>(
        &mut self,
        name: &AssetName,
        load: &mut impl FnMut(&AssetName) -> Option<C>,
    ) -> Result<()> {
        self.open.clear();
        self.measure(name, load).map(drop)
    }

    fn measure<C: Deref<Target = Construct>>(
        &mut self,
        name: &AssetName,
        load: &mut impl FnMut(&AssetName) -> Option<C>,
    ) -> Result<Size> {
        if let Some(first) = self.open.iter().position(|open| open == name) {
            let ring: Vec<_> = self.open[first..].iter().chain([name]).map(AssetName::as_str).collect();
            let cause = format!("the construct {name:?} holds itself: {}", ring.join(" → "));
            return Err(Problem::new(
                ProblemKind::Cycle,
                cause,
                "remove `construct` from one of those nodes",
            ));
        }
        let known = self.known.get(name).copied();
        if self.open.len() + known.map_or(1, |size| size.nesting) > limits::CONSTRUCT_DEPTH {
            let cause = format!("constructs nest more than {} deep", limits::CONSTRUCT_DEPTH);
            return Err(Problem::new(ProblemKind::Limit, cause, "merge some of them"));
        }
        let Some(construct) = known.is_none().then(|| load(name)).flatten() else {
            return Ok(known.unwrap_or_default());
        };
        self.open.push(name.clone());
        let mut size = Size { nodes: construct.nodes.len(), nesting: 1 };
        for inner in construct.nodes.iter().filter_map(|node| node.properties.construct.as_ref()) {
            let inner = self.measure(inner.name(), load)?;
            size = Size { nodes: size.nodes + inner.nodes, nesting: size.nesting.max(inner.nesting + 1) };
            if size.nodes > limits::NODES {
                let cause = format!("the construct {name:?} unfolds into more than {} nodes", limits::NODES);
                return Err(Problem::new(ProblemKind::Limit, cause, "place fewer constructs inside it"));
            }
        }
        self.open.pop();
        self.known.insert(name.clone(), size);
        Ok(size)
    }
}
