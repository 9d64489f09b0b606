//! Internal to Maquette: nodes, inheritance, animation and rays.
//!
//! Edits only note what they touched. [`Scene::update`] then brings the frame data up to date, at the cost of
//! what changed.

mod animate;
mod animator;
mod blend;
mod cloning;
mod construct;
mod digest;
mod draw;
mod editing;
mod find;
mod hierarchy;
mod level;
mod members;
mod model;
mod model_cache;
mod morphs;
mod node;
mod params;
mod particles;
mod placement;
mod properties;
mod rays;
mod rehearsal;
mod reload;
mod slips;
mod tracking;
mod tree;
mod tweens;
mod update;
mod views;
mod voxels;
mod watch;

pub use animate::AnimationEvent;
pub use animator::Animator;
use maquette_assets::{Asset, Assets};
use maquette_core::{BitSet, Handle, Pool};
use maquette_format::{Problem, ProblemKind, Result, Sky};
use maquette_frame::FrameData;
pub use node::Node;
pub use rays::Hit;
pub use tweens::Ease;
pub use voxels::Block;
pub use watch::Watcher;

/// The nodes of a running game, and its environment.
///
/// A handle whose node is gone finds nothing: reading through it gives `None`, and writing an error.
///
/// ```
/// # use maquette::{glam::*, *};
/// # let mut engine = Engine::new();
/// # let scene = engine.scene();
/// let table = scene.spawn(NodeDesc::new().name("table").position(Vec3::X))?;
/// let cup = scene.spawn_child(table, NodeDesc::new().name("cup").position(Vec3::Y))?;
/// assert_eq!(scene.find("table/cup"), Some(cup));
/// assert_eq!(scene.world_position(cup), Some(Vec3::new(1.0, 1.0, 0.0)));
///
/// scene.despawn(table)?;
/// assert!(!scene.contains(cup));
/// # Ok::<(), Problem>(())
/// ```
#[derive(Default)]
pub struct Scene {
    nodes: Pool<Node>,
    tree: tree::Tree,
    directory: find::Directory,
    drawing: draw::Drawing,
    models: model_cache::ModelCache,
    cameras: views::Cameras,
    emitters: particles::Emitters,
    worlds: voxels::Worlds,
    lights: BitSet,
    /// Nodes whose model's clips are moving.
    playing: BitSet,
    /// Nodes whose model must be posed at the next update.
    unposed: BitSet,
    animation_events: Vec<AnimationEvent>,
    /// Nodes whose subtrees must be dressed again.
    undressed: Vec<u32>,
    judged_names: slips::JudgedNames,
    nodes_made: u64,
    /// How many nodes are objects inside models.
    part_count: usize,
    level: Option<level::LoadedLevel>,
    rehearsal: rehearsal::Rehearsal,
    sky: Option<Asset<Sky>>,
    tweens: tweens::Tweens,
    watches: Vec<watch::Watch>,
    tracking: tracking::Tracking,
    digests: digest::Digests,
    trails: blend::Trails,
    assets: Assets,
    frame: FrameData,
}

impl Scene {
    /// Loads assets, and takes those that game code makes.
    pub fn assets(&mut self) -> &mut Assets {
        &mut self.assets
    }

    /// Whether the node still exists.
    pub fn contains(&self, node: Handle<Node>) -> bool {
        self.nodes.get(node).is_some()
    }

    /// How many nodes there are, without the objects inside models and the markers of voxel worlds.
    pub fn node_count(&self) -> usize {
        self.nodes.len() - self.part_count
    }

    /// The errors and warnings met since the last call that did not stop the game, each given once.
    pub fn take_problems(&mut self) -> Vec<Problem> {
        self.frame.problems.take()
    }

    /// Queues a problem for [`take_problems`](Self::take_problems), unless the same one has been before.
    #[doc(hidden)]
    pub fn report(&mut self, problem: Problem) {
        self.frame.problems.report(problem);
    }

    /// What the renderer draws, as of the last [`update`](Self::update).
    #[doc(hidden)]
    pub fn frame_data(&mut self) -> &mut FrameData {
        &mut self.frame
    }

    #[inline]
    fn slot(&self, node: Handle<Node>) -> Result<u32> {
        self.nodes.get(node).map(|_| node.slot()).ok_or_else(|| {
            Problem::new(
                ProblemKind::StaleHandle,
                "the node has been removed",
                "drop its handle, or ask `contains` first",
            )
        })
    }
}
