//! Keeps bodies from catching on the seams between a voxel world's boxes.
//!
//! A box that slides over a floor meets the side of the floor's next box, though that side is buried. So each
//! contact's normal loses the parts that point into solid blocks, and one that has little left is dropped.

use glam::{DVec3, IVec3};
use maquette_scene::Scene;
use maquette_voxel::World;
use rapier3d::pipeline::{ContactModificationContext, PhysicsHooks};

use crate::{
    Few,
    patches::{Patches, Slab, block_size},
    pose::{ours, theirs},
    solids::{SolidId, Solids},
};

/// In blocks; less than the sixteenth that boxes end on.
const NUDGE: f64 = 1.0 / 64.0;
/// In blocks. A body that is deeper than this is not sliding but buried, and needs every push that it can get.
const BURIED: f64 = 0.25;

struct Blocks<'a> {
    id: SolidId,
    world: &'a World,
    origin: DVec3,
    size: DVec3,
}

pub struct Seams<'a> {
    patches: &'a Patches,
    /// In the order of their ids.
    worlds: Few<Blocks<'a>>,
}

impl Patches {
    pub fn seams<'a>(&'a self, solids: &Solids, scene: &'a Scene) -> Seams<'a> {
        let worlds = self.worlds().filter_map(|id| {
            let (shared, size) =
                (scene.shared_world(solids[id].recipe.node)?, block_size(&solids[id]).as_dvec3());
            Some(Blocks { id, world: &shared.blocks, origin: shared.origin.as_dvec3(), size })
        });
        Seams { patches: self, worlds: worlds.collect() }
    }
}

impl Blocks<'_> {
    fn is_solid_at(&self, point: DVec3) -> bool {
        let point = point + self.origin;
        let cell = point.floor().as_ivec3();
        [cell, cell - IVec3::Y].into_iter().any(|cell| {
            let inside = point - cell.as_dvec3();
            self.world
                .collision(cell)
                .iter()
                .any(|it| inside.cmpge(it.min()).all() && inside.cmple(it.max()).all())
        })
    }

    /// What is left of an outward normal at a point of a slab. Both are in the space of the slab's collider.
    fn exposed(&self, slab: &Slab, point: DVec3, mut normal: DVec3) -> DVec3 {
        let inside = (point / self.size).clamp(NUDGE - slab.half, slab.half - NUDGE);
        for axis in 0..3 {
            let mut beyond = inside;
            beyond[axis] = (slab.half[axis] + NUDGE).copysign(normal[axis] * self.size[axis]);
            if normal[axis].abs() > 1e-4 && self.is_solid_at(slab.center + beyond) {
                normal[axis] = 0.0;
            }
        }
        normal
    }
}

impl PhysicsHooks for Seams<'_> {
    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        for (handle, outward) in [(context.collider1, 1.0), (context.collider2, -1.0)] {
            let collider = &context.colliders[handle];
            let found =
                self.worlds.binary_search_by_key(&(collider.user_data as SolidId), |blocks| blocks.id);
            let (Ok(index), Some(slab), Some(manifold)) =
                (found, self.patches.slabs.get(&handle), context.rigid_mut())
            else {
                continue;
            };
            let (blocks, pose) = (&self.worlds[index], collider.position());
            let normal = ours(pose.inverse_transform_vector(*manifold.normal * outward)).as_dvec3();
            let (deepest, mut kept) = (-BURIED * blocks.size.abs().min_element(), DVec3::ZERO);
            manifold.solver_contacts.retain(|contact| {
                let point = pose.inverse_transform_point(if outward > 0.0 {
                    contact.anchor1
                } else {
                    contact.anchor2
                });
                let is_buried = f64::from(contact.dist) < deepest;
                let left =
                    if is_buried { normal } else { blocks.exposed(slab, ours(point).as_dvec3(), normal) };
                if left.length_squared() > kept.length_squared() {
                    kept = left;
                }
                left.length_squared() > 0.25
            });
            if let Some(kept) = kept.try_normalize().filter(|_| kept != normal) {
                *manifold.normal = pose.transform_vector(theirs(kept.as_vec3())) * outward;
            }
        }
    }
}
