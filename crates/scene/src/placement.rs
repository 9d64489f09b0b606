//! Position, rotation and scale: the properties that change most, with a fast way of their own.

use glam::{Affine3A, Quat, Vec3};
use maquette_core::{Bounds, Handle, rotation_towards};
use maquette_format::{Problem, Result, property::Property};

use crate::{Node, Scene, tree::some};

#[inline]
fn checked<T: Property>(name: &str, value: T) -> Result<T> {
    value.check().map_err(|misfit| misfit.under(name))?;
    Ok(value)
}

impl Scene {
    /// Sets where the node is in its parent's space.
    #[inline]
    pub fn set_position(&mut self, node: Handle<Node>, position: Vec3) -> Result<()> {
        let slot = self.slot(node)?;
        self.nodes[slot].desc.position = checked("position", position)?;
        self.place(slot);
        Ok(())
    }

    /// Sets how the node is turned in its parent's space.
    #[inline]
    pub fn set_rotation(&mut self, node: Handle<Node>, rotation: Quat) -> Result<()> {
        let slot = self.slot(node)?;
        self.nodes[slot].desc.rotation = checked("rotation", rotation)?.normalize();
        self.place(slot);
        Ok(())
    }

    /// Sets the node's size along each of its axes.
    #[inline]
    pub fn set_scale(&mut self, node: Handle<Node>, scale: Vec3) -> Result<()> {
        let slot = self.slot(node)?;
        self.nodes[slot].desc.scale = checked("scale", scale)?;
        self.place(slot);
        Ok(())
    }

    /// Puts the node at a point in world space.
    pub fn set_world_position(&mut self, node: Handle<Node>, position: Vec3) -> Result<()> {
        let position =
            self.local_from_world(self.slot(node)?)?.transform_point3(checked("position", position)?);
        self.set_position(node, position)
    }

    /// Turns the node's +Z towards a point in world space, with +Y up.
    pub fn look_at(&mut self, node: Handle<Node>, target: Vec3) -> Result<()> {
        let slot = self.slot(node)?;
        let local = self.local_from_world(slot)?;
        let direction = local.transform_point3(checked("target", target)?) - self.nodes[slot].desc.position;
        self.set_rotation(node, rotation_towards(direction, local.transform_vector3(Vec3::Y)))
    }

    /// The matrix from the node's space to the world's, with every edit so far.
    pub fn world_transform(&self, node: Handle<Node>) -> Option<Affine3A> {
        Some(self.frame.transforms.fresh_world(self.slot(node).ok()?))
    }

    /// Where the node is in world space, with every edit so far.
    pub fn world_position(&self, node: Handle<Node>) -> Option<Vec3> {
        self.world_transform(node).map(|world| world.translation.into())
    }

    /// The world-space box around the meshes that show at and below `node`, or in the whole scene with `None`.
    pub fn bounds(&mut self, node: impl Into<Option<Handle<Node>>>) -> Bounds {
        self.update();
        self.frame.catch_up(|_| true);
        let Some(node) = node.into() else { return self.frame.bvh.bounds() };
        let below = self.slot(node).into_iter().flat_map(|slot| self.tree.subtree(slot));
        let instances = below.flat_map(|slot| self.instances_of(slot));
        instances
            .filter_map(|instance| self.frame.bvh.get(instance))
            .fold(Bounds::EMPTY, |all, one| all.union(*one))
    }

    pub(crate) fn instances_of(&self, slot: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(some(self.frame.transforms.passenger(slot)), |&instance| {
            self.drawing.next(instance)
        })
    }

    /// From world space to the space that the node's position is in.
    fn local_from_world(&self, slot: u32) -> Result<Affine3A> {
        let parent = self
            .tree
            .parent(slot)
            .map_or(Affine3A::IDENTITY, |parent| self.frame.transforms.fresh_world(parent));
        let inverse = self.joint_matrix(slot).map_or(parent, |joint| parent * joint).inverse();
        if inverse.is_finite() {
            return Ok(inverse);
        }
        let cause = format!("{} lies under a node whose scale is zero", self.nodes[slot].label());
        Err(Problem::invalid(cause, "give its ancestors a scale, or set its local position"))
    }

    /// Hands the node's own transform to the flat arrays.
    #[inline]
    pub(crate) fn place(&mut self, slot: u32) {
        self.digests.stir(slot);
        self.trails.note_move(slot);
        self.tracking.stir(slot);
        let desc = &self.nodes[slot].desc;
        let local = desc.transform().to_affine();
        let joint = if desc.joint.is_some() { self.joint_matrix(slot) } else { None };
        self.frame.transforms.set_local(slot, joint.map_or(local, |joint| joint * local));
    }
}
