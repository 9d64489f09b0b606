//! Internal to Maquette: rigid bodies, characters, and cameras that follow.
//!
//! The scene is the truth. Before anything is asked or stepped, the nodes that have changed are copied to two
//! places: to `Solids`, which answers rays, casts, triggers and characters, and to Rapier, which
//! moves bodies. So a query sees every edit at once, and asking one never disturbs the simulation.

mod bodies;
mod character;
mod events;
mod follow;
mod forces;
mod forms;
mod layers;
mod outline;
mod patches;
mod pieces;
mod pose;
mod queries;
mod seams;
mod slide;
mod solids;
mod space;
mod step;
mod sync;

use std::collections::{BTreeMap, BTreeSet};

pub use character::{Contact, Moved};
pub use events::{PhysicsEvent, PhysicsEventKind};
use maquette_core::Handle;
use maquette_scene::{Node, Scene, Watcher};
pub use queries::Query;
use rapier3d::pipeline::PhysicsWorld;

/// Metres from the origin, and of size, beyond which a thing has no collision: its numbers would overflow.
const FARTHEST: f32 = 1e9;
/// Metres a second that no body exceeds.
const FASTEST: f32 = 400.0;

/// All that physics keeps between calls. Maps are by node slot unless they say otherwise.
#[derive(Default)]
pub struct Simulation {
    watcher: Option<Watcher>,
    rapier: Box<PhysicsWorld>,
    solids: solids::Solids,
    bodies: BTreeMap<u32, bodies::BodyState>,
    /// Bodies that the last step moved, or that have been changed since.
    lively: BTreeSet<u32>,
    /// Dynamic bodies that are below others.
    nested: BTreeSet<u32>,
    /// Bodies whose colliders have changed since their inertia was worked out.
    unweighed: BTreeSet<u32>,
    /// By the character's solid.
    walkers: BTreeMap<u32, character::Walker>,
    followers: BTreeMap<u32, follow::Follower>,
    patches: patches::Patches,
    meetings: events::Meetings,
    layers: layers::Layers,
    forms: forms::Forms,
    /// Whether colliders have been removed that Rapier has yet to let go of.
    has_litter: bool,
    /// Of the last step.
    seconds: f32,
    stirred: Vec<(u32, Option<Handle<Node>>)>,
    /// Lists of slots that a step fills anew.
    spare_slots: [Vec<u32>; 2],
}

/// A list that is nearly always short enough to need no heap.
type Few<T> = smallvec::SmallVec<[T; 16]>;

/// Characters, forces, casts and contacts. Each call sees every edit that has been made to the scene so far.
///
/// ```
/// # use maquette::{glam::*, *};
/// # let mut engine = Engine::new();
/// # let scene = engine.scene();
/// let wall = scene.spawn(NodeDesc::new().collider(Collider::cuboid(Vec3::ONE)).position(Vec3::Z * 3.0))?;
/// let hit = engine.physics().raycast(Ray::new(Vec3::ZERO, Vec3::Z), 10.0, &Query::new())?.unwrap();
/// assert_eq!((hit.node, hit.distance), (wall, 2.5));
/// # Ok::<(), Problem>(())
/// ```
pub struct Physics<'a> {
    simulation: &'a mut Simulation,
    scene: &'a mut Scene,
}

impl Simulation {
    /// It must always be given the same scene.
    pub fn on<'a>(&'a mut self, scene: &'a mut Scene) -> Physics<'a> {
        self.sync(scene);
        Physics { simulation: self, scene }
    }
}
