//! Everything that can be hit, where the scene has it now, in a hierarchy of boxes.

use std::{collections::BTreeMap, ops::Index, sync::Arc};

use glam::{Affine3A, Mat3};
use maquette_assets::Asset;
use maquette_core::{Bounds, Bvh, Handle};
use maquette_format::{BodyKind, Collider, Mesh};
use maquette_scene::{Node, Scene};
use rapier3d::{dynamics::RigidBodyHandle, geometry::ColliderHandle};

use crate::{forms::Form, layers::Groups, pose::Pose};

/// A node has at most two solids: one for its collider or its blocks, and one as a character.
pub type SolidId = u32;

pub type Found = smallvec::SmallVec<[SolidId; 128]>;

pub fn collider_id(slot: u32) -> SolidId {
    slot * 2
}

pub fn character_id(slot: u32) -> SolidId {
    slot * 2 + 1
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Role {
    Collider,
    Blocks,
    Character,
}

/// The body that a solid is part of.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Carrier {
    pub node: Handle<Node>,
    pub handle: RigidBodyHandle,
    pub kind: BodyKind,
}

/// All that a solid is made from, but for its place. When this changes, it is made anew.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub role: Role,
    /// The node that places it.
    pub node: Handle<Node>,
    /// The node that has the collider, which for an object of a model may be the model's.
    pub holder: Handle<Node>,
    pub carrier: Option<Carrier>,
    pub collider: Collider,
    pub meshes: Vec<Arc<Mesh>>,
    /// Keeps `collider.mesh` loaded.
    pub own_mesh: Option<Asset<Mesh>>,
}

pub struct Solid {
    pub recipe: Recipe,
    /// Blocks have none.
    pub form: Option<Arc<Form>>,
    pub groups: Groups,
    /// The node's matrix when it was last placed.
    pub seen: Affine3A,
    pub pose: Pose,
    pub stretch: Mat3,
    /// Its pose on its body, or else in the world.
    pub mount: Pose,
    /// Triggers and blocks have none.
    pub handle: Option<ColliderHandle>,
}

impl Solid {
    /// The node that game code is told of: its body, or else the one that has the collider.
    pub fn owner(&self) -> Handle<Node> {
        self.recipe.carrier.map_or(self.recipe.holder, |carrier| carrier.node)
    }

    pub fn is_trigger(&self) -> bool {
        self.recipe.collider.trigger
    }

    pub fn kind(&self) -> BodyKind {
        self.recipe.carrier.map_or(BodyKind::Static, |carrier| carrier.kind)
    }

    /// Whether triggers notice it.
    pub fn is_visitor(&self) -> bool {
        let moves = self.recipe.role == Role::Character || self.kind() != BodyKind::Static;
        moves && !self.is_trigger() && self.form.is_some()
    }

    pub fn blocks<'a>(&self, scene: &'a Scene) -> Option<maquette_voxel::Solid<'a>> {
        let shared = scene.shared_world(self.recipe.node).filter(|_| self.recipe.role == Role::Blocks)?;
        maquette_voxel::Solid::new(&shared.blocks, shared.origin, &self.seen.as_daffine3())
    }
}

#[derive(Default)]
pub struct Solids {
    all: BTreeMap<SolidId, Solid>,
    tree: Bvh,
    is_tree_stale: bool,
    pub trigger_count: usize,
    pub world_count: usize,
}

impl Solids {
    pub fn get(&self, id: SolidId) -> Option<&Solid> {
        self.all.get(&id)
    }

    pub fn get_mut(&mut self, id: SolidId) -> Option<&mut Solid> {
        self.all.get_mut(&id)
    }

    pub fn iter(&self) -> impl Iterator<Item = (SolidId, &Solid)> {
        self.all.iter().map(|(&id, solid)| (id, solid))
    }

    pub fn insert(&mut self, id: SolidId, solid: Solid) {
        self.trigger_count += usize::from(solid.is_trigger());
        self.world_count += usize::from(solid.recipe.role == Role::Blocks);
        self.all.insert(id, solid);
    }

    pub fn remove(&mut self, id: SolidId) -> Option<Solid> {
        let solid = self.all.remove(&id)?;
        self.trigger_count -= usize::from(solid.is_trigger());
        self.world_count -= usize::from(solid.recipe.role == Role::Blocks);
        self.tree.remove(id);
        self.is_tree_stale = true;
        Some(solid)
    }

    pub fn bounds(&self, id: SolidId) -> Bounds {
        self.tree.get(id).copied().unwrap_or_default()
    }

    pub fn set_bounds(&mut self, id: SolidId, bounds: Bounds) {
        self.tree.set(id, bounds);
        self.is_tree_stale = true;
    }

    /// Makes searches see the changes so far.
    pub fn settle(&mut self) {
        if std::mem::take(&mut self.is_tree_stale) {
            self.tree.refresh();
        }
    }

    /// Those whose boxes pass `test`, in an order that does not depend on the hierarchy's history.
    pub fn search(&self, test: impl Fn(&Bounds) -> bool) -> Found {
        let mut found = Found::new();
        self.tree.search(test, |id| found.push(id));
        found.sort_unstable();
        found
    }

    pub fn around(&self, space: Bounds) -> Found {
        self.search(|other| space.min.cmple(other.max).all() && other.min.cmple(space.max).all())
    }
}

impl Index<SolidId> for Solids {
    type Output = Solid;

    fn index(&self, id: SolidId) -> &Solid {
        &self.all[&id]
    }
}
