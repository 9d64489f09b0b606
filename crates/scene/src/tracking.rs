//! What physics needs of the scene: which of its nodes have moved, and a fast way to move them.
//!
//! A tracked node's ancestors are tracked too. So a move costs one look at a bit, and a walk down from what moved
//! enters only the branches that lead to something tracked.

use std::sync::Arc;

use glam::{Affine3A, IVec3, Quat, Vec3};
use maquette_core::{BitSet, Handle};
use maquette_format::Mesh;

use crate::{Node, Scene};

#[derive(Default)]
pub struct Tracking {
    tracked: BitSet,
    stirred: BitSet,
    /// By the slot of the world's node. No block stands for all of them.
    changed_blocks: Vec<(u32, Option<IVec3>)>,
}

impl Tracking {
    #[inline]
    pub fn stir(&mut self, slot: u32) {
        if self.tracked.contains(slot as usize) {
            self.stirred.insert(slot as usize);
        }
    }

    pub fn forget(&mut self, slot: u32) {
        self.stir(slot);
        self.tracked.remove(slot as usize);
    }

    pub fn change_block(&mut self, slot: u32, block: Option<IVec3>) {
        if self.tracked.contains(slot as usize) {
            self.stirred.insert(slot as usize);
            self.changed_blocks.push((slot, block));
        }
    }
}

#[doc(hidden)]
impl Scene {
    /// Lists the node in [`take_stirred`](Self::take_stirred) now, and whenever it moves in the world, has another
    /// parent, is reloaded or is removed.
    pub fn track(&mut self, node: Handle<Node>) {
        if let Ok(slot) = self.slot(node) {
            self.track_upwards(slot);
            self.tracking.stirred.insert(slot as usize);
        }
    }

    fn track_upwards(&mut self, slot: u32) {
        self.tree.upwards(slot).for_each(|above| self.tracking.tracked.insert(above as usize));
    }

    pub(crate) fn stir_colliders_with_own_meshes(&mut self) {
        let Tracking { tracked, stirred, .. } = &mut self.tracking;
        let has_own = |&slot: &usize| {
            self.nodes[slot as u32].desc.collider.as_ref().is_some_and(|it| it.mesh.is_some())
        };
        tracked.iter().filter(has_own).for_each(|slot| stirred.insert(slot));
    }

    pub(crate) fn track_under_new_parent(&mut self, slot: u32) {
        if self.tracking.tracked.contains(slot as usize) {
            self.track(self.nodes.handle(slot));
        }
    }

    /// Fills `stirred` with slots and the nodes that are in them now: empty ones, and then parents before children.
    /// `takes_in_parts` says of a node whether the objects of its model are to be tracked.
    pub fn take_stirred(
        &mut self,
        stirred: &mut Vec<(u32, Option<Handle<Node>>)>,
        takes_in_parts: impl Fn(&maquette_format::NodeDesc) -> bool,
    ) {
        stirred.clear();
        let node_in = |scene: &Self, slot| (slot, scene.nodes.at(slot).map(|_| scene.nodes.handle(slot)));
        stirred.extend(self.tracking.stirred.iter().map(|slot| node_in(self, slot as u32)));
        let mut next = 0;
        while let Some(&(slot, node)) = stirred.get(next) {
            next += 1;
            let Some(node) = node.map(|_| &self.nodes[slot]) else { continue };
            let model = node.model.as_ref().filter(|_| takes_in_parts(&node.desc));
            let parts = model.iter().flat_map(|model| model.parts.iter().flatten().copied());
            let parts: Vec<_> = parts.filter_map(|part| self.slot(part).ok()).collect();
            parts.iter().for_each(|&part| self.track_upwards(part));
            for below in self.tree.children(slot).chain(parts) {
                let Tracking { tracked, stirred: listed, .. } = &mut self.tracking;
                if tracked.contains(below as usize) && !listed.contains(below as usize) {
                    listed.insert(below as usize);
                    stirred.push((below, Some(self.nodes.handle(below))));
                }
            }
        }
        self.tracking.stirred.clear();
        stirred.sort_unstable_by_key(|&(slot, node)| (node.map(|_| self.frame.transforms.depth(slot)), slot));
    }

    /// The blocks that have been set in tracked worlds, by the slot of the node. No block means a reload.
    pub fn take_changed_blocks(&mut self) -> Vec<(u32, Option<IVec3>)> {
        std::mem::take(&mut self.tracking.changed_blocks)
    }

    /// The meshes that the node itself draws.
    pub fn meshes_of(&self, node: Handle<Node>) -> impl Iterator<Item = &Arc<Mesh>> {
        let instances = self.slot(node).into_iter().flat_map(|slot| self.instances_of(slot));
        let instances = instances.map(|instance| &self.drawing.instances[instance]);
        instances.filter(|it| !it.is_world()).map(|it| &self.drawing.shapes[it.shape].mesh.0)
    }

    /// The node whose model this one is an object of.
    pub fn model_holder(&self, node: Handle<Node>) -> Option<Handle<Node>> {
        let holder = self.nodes.get(node)?.part_of?;
        self.nodes.at(holder)?.model.as_ref().map(|_| self.nodes.handle(holder))
    }

    /// From the space that the node's position is in to the world's.
    pub fn parent_transform(&self, node: Handle<Node>) -> Option<Affine3A> {
        let slot = self.slot(node).ok()?;
        let parent = self.frame.transforms.fresh_world(self.tree.parent(slot)?);
        Some(self.joint_matrix(slot).map_or(parent, |joint| parent * joint))
    }

    /// Sets a position and a rotation that are known to be finite.
    pub fn set_pose(&mut self, node: Handle<Node>, position: Vec3, rotation: Quat) {
        if let Ok(slot) = self.slot(node) {
            let desc = &mut self.nodes[slot].desc;
            (desc.position, desc.rotation) = (position, rotation);
            self.place(slot);
        }
    }

    /// Turns a camera that follows, by degrees that are known to be finite, without it counting as an edit.
    pub fn turn_follower(&mut self, node: Handle<Node>, degrees: glam::Vec2) {
        if let Ok(slot) = self.slot(node)
            && let Some(follow) = &mut self.nodes[slot].desc.follow
        {
            follow.turn(degrees);
            self.digests.stir(slot);
        }
    }

    /// Brings a body's properties up to date without it counting as an edit.
    pub fn note_velocities(&mut self, node: Handle<Node>, velocity: Vec3, angular_velocity: Vec3) {
        if let Ok(slot) = self.slot(node)
            && let Some(body) = &mut self.nodes[slot].desc.body
        {
            (body.velocity, body.angular_velocity) = (velocity, angular_velocity);
            self.digests.stir(slot);
        }
    }

    /// How messages refer to the node.
    pub fn describe(&self, node: Handle<Node>) -> maquette_format::Result<String> {
        Ok(self.nodes[self.slot(node)?].label())
    }
}
