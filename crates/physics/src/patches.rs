//! Makes voxel worlds solid to bodies, a patch of blocks at a time, and only near dynamic bodies.
//!
//! A patch's collision boxes are joined into as few as will do, and each of those is a collider. An edit drops the
//! patches that it touches, and the next step lays them again if they are still needed.

use std::collections::BTreeMap;

use foldhash::HashMap;
use glam::{DVec3, IVec3, Vec3};
use maquette_core::Bounds;
use maquette_format::{BodyKind, Problem, ProblemKind};
use maquette_scene::Scene;
use maquette_voxel::{BlockBox, BlockId, World, chunk_of};
use rapier3d::{
    geometry::{ColliderHandle, SharedShape},
    pipeline::ActiveHooks,
};

use crate::{
    Simulation,
    pose::{Pose, bounds_of, ours},
    solids::{Role, Solid, SolidId},
    sync::{surface_of, warn},
};

/// Blocks along a side of a patch.
const SIDE: i32 = 8;
/// Metres around a body, beyond its own motion, in which a blow from another may put it during a step.
const MARGIN: f32 = 0.5;
/// That one body may need at once, and that a dynamic body may be made of.
const MOST_PATCHES: f64 = 32_768.0;
/// Steps between clearing away the patches that no body is near.
const CLEAR_EVERY: u32 = 120;

/// In blocks from the world's origin.
#[derive(Clone, Copy)]
pub struct Slab {
    pub center: DVec3,
    pub half: DVec3,
}

struct Patch {
    colliders: Vec<ColliderHandle>,
    needed_at: u32,
}

#[derive(Default)]
pub struct Patches {
    laid: BTreeMap<SolidId, BTreeMap<[i32; 3], Patch>>,
    pub slabs: HashMap<ColliderHandle, Slab>,
    /// Whether sleeping bodies may need patches too.
    pub has_world_changed: bool,
    steps: u32,
}

impl Patches {
    pub fn worlds(&self) -> impl Iterator<Item = SolidId> {
        self.laid.keys().copied()
    }
}

/// The size of a block along each axis of the solid's pose; negative in a mirror.
pub fn block_size(solid: &Solid) -> Vec3 {
    Vec3::new(solid.stretch.x_axis.x, solid.stretch.y_axis.y, solid.stretch.z_axis.z)
}

fn mount_of(solid: &Solid, slab: &Slab) -> Pose {
    let center = solid.mount.exact().transform_point3(slab.center * block_size(solid).as_dvec3());
    Pose { position: center.as_vec3(), ..solid.mount }
}

/// The collision boxes of a patch, in sixteenths from its corner, joined where two make a box.
fn joined_boxes(world: &World, patch: IVec3) -> Vec<[IVec3; 2]> {
    let (corner, mut boxes) = (patch * SIDE, Vec::new());
    if world.brick(chunk_of(corner)).is_none() {
        return boxes;
    }
    for block in (BlockBox { min: corner, max: corner + SIDE - 1 })
        .iter()
        .filter(|&at| world.block(at) != BlockId::AIR)
    {
        let corners = world.collision(block).iter().map(|cuboid| [cuboid.min(), cuboid.max()]);
        boxes.extend(corners.map(|corners| corners.map(|at| (block - corner) * 16 + (at * 16.0).as_ivec3())));
    }
    for [along, a, b] in [[0, 1, 2], [2, 0, 1], [1, 0, 2]] {
        let section = |[min, max]: &[IVec3; 2]| [min[a], min[b], max[a], max[b]];
        boxes.sort_unstable_by_key(|it| (section(it), it[0][along], it[1][along]));
        boxes.dedup_by(|next, last| {
            let joins = section(next) == section(last) && next[0][along] <= last[1][along];
            if joins {
                last[1][along] = last[1][along].max(next[1][along]);
            }
            joins
        });
    }
    boxes
}

impl Simulation {
    /// Lays the patches that dynamic bodies may meet in the coming step.
    pub(crate) fn lay_patches(&mut self, scene: &mut Scene, seconds: f32) {
        if self.solids.world_count == 0 {
            return;
        }
        self.patches.steps = self.patches.steps.wrapping_add(1);
        let clears = self.patches.steps.is_multiple_of(CLEAR_EVERY);
        let mut slots = std::mem::take(&mut self.spare_slots[0]);
        match std::mem::take(&mut self.patches.has_world_changed) || clears {
            true => slots.extend(self.bodies.keys()),
            false => slots.extend(&self.lively),
        }
        for slot in slots.drain(..) {
            let Some((space, node)) = self.space_of(slot, seconds) else { continue };
            for id in self.solids.around(space) {
                let solid = &self.solids[id];
                if solid.recipe.role == Role::Blocks && solid.kind() != BodyKind::Dynamic {
                    self.lay_within(scene, id, Some(space))
                        .unwrap_or_else(|problem| warn(scene, node, problem));
                }
            }
        }
        self.spare_slots[0] = slots;
        if clears {
            let (steps, mut unneeded) = (self.patches.steps, Vec::new());
            for (_, laid) in
                self.patches.laid.iter_mut().filter(|(id, _)| self.solids[**id].kind() != BodyKind::Dynamic)
            {
                unneeded
                    .extend(laid.extract_if(.., |_, patch| patch.needed_at != steps).map(|(_, patch)| patch));
            }
            unneeded.into_iter().for_each(|patch| self.lift(patch));
        }
    }

    /// Around all that a dynamic body can reach in a step.
    fn space_of(
        &self,
        slot: u32,
        seconds: f32,
    ) -> Option<(Bounds, maquette_core::Handle<maquette_scene::Node>)> {
        let state = Some(&self.bodies[&slot]).filter(|state| state.desc.kind == BodyKind::Dynamic)?;
        let body = &self.rapier.bodies[state.handle];
        let colliders = body.colliders().iter().map(|&handle| &self.rapier.colliders[handle]);
        // After a teleport, Rapier has yet to bring the colliders along.
        let each = colliders
            .filter_map(|it| Some(it.shape().compute_aabb(&(body.position() * it.position_wrt_parent()?))));
        let space = each.map(|aabb| bounds_of(&aabb)).reduce(Bounds::union)?;
        let pull =
            ours(body.user_force()) / state.desc.mass + ours(self.rapier.gravity) * state.desc.gravity_scale;
        let speed = (body.linvel().length() + pull.length() * seconds).min(crate::FASTEST);
        let swing = (body.angvel().length() * seconds).min(1.0) * space.size().length();
        Some((space.grown(MARGIN + speed * seconds + swing), state.node))
    }

    /// A world that is part of a dynamic body is all needed, for its mass.
    pub(crate) fn patch_carried_worlds(&mut self, scene: &mut Scene, slot: u32) {
        if self.solids.world_count == 0 {
            return;
        }
        let node = self.bodies[&slot].node;
        let mut below = vec![node];
        while let Some(next) = below.pop() {
            below.extend(scene.children(next));
            let id = crate::solids::collider_id(next.slot());
            if self
                .solids
                .get(id)
                .is_some_and(|solid| solid.recipe.role == Role::Blocks && solid.owner() == node)
            {
                self.lay_within(scene, id, None).unwrap_or_else(|problem| warn(scene, node, problem));
            }
        }
    }

    fn lay_within(&mut self, scene: &Scene, id: SolidId, space: Option<Bounds>) -> Result<(), Problem> {
        let solid = &self.solids[id];
        let Some(shared) = scene.shared_world(solid.recipe.node).filter(|_| !solid.is_trigger()) else {
            return Ok(());
        };
        let wanted = space.map_or(Some(BlockBox::WORLD), |space| {
            let inward = Some(solid.seen.inverse()).filter(|inward| inward.is_finite())?;
            let Bounds { min, max } = space.transformed(&inward);
            // A fence reaches up from the cell below.
            let [min, max] = [Vec3::from(min) - Vec3::Y, max.into()]
                .map(|at| at.floor().as_ivec3().saturating_add(shared.origin));
            Some(BlockBox { min, max })
        });
        let Some(wanted) =
            shared.blocks.chunk_bounds().zip(wanted).and_then(|(all, it)| all.blocks().intersection(it))
        else {
            return Ok(());
        };
        let [min, max] = [wanted.min, wanted.max].map(|block| block.div_euclid(IVec3::splat(SIDE)));
        if (max - min + 1).as_dvec3().element_product() > MOST_PATCHES {
            let cause = format!(
                "it spans more than {} blocks, so they do not collide",
                MOST_PATCHES * f64::from(SIDE.pow(3))
            );
            return Err(Problem::new(ProblemKind::Limit, cause, "use a smaller body, or larger blocks"));
        }
        let (laid, size) = (self.patches.laid.entry(id).or_default(), block_size(solid).abs());
        for place in (BlockBox { min, max }).iter() {
            let patch = laid.entry(place.to_array()).or_insert_with(|| {
                let corner = (place * SIDE - shared.origin).as_dvec3();
                let colliders = joined_boxes(&shared.blocks, place).into_iter().map(|[min, max]| {
                    let slab = Slab {
                        center: corner + (min + max).as_dvec3() / 32.0,
                        half: (max - min).as_dvec3() / 32.0,
                    };
                    let half = slab.half.as_vec3() * size;
                    let collider = surface_of(id, solid, SharedShape::cuboid(half.x, half.y, half.z))
                        .active_hooks(ActiveHooks::MODIFY_SOLVER_CONTACTS)
                        .position(mount_of(solid, &slab).to_rapier());
                    let handle =
                        self.rapier.insert_collider(collider, solid.recipe.carrier.map(|it| it.handle));
                    self.patches.slabs.insert(handle, slab);
                    handle
                });
                Patch { colliders: colliders.collect(), needed_at: 0 }
            });
            patch.needed_at = self.patches.steps;
        }
        Ok(())
    }

    fn lift(&mut self, patch: Patch) {
        for handle in patch.colliders {
            self.patches.slabs.remove(&handle);
            self.remove_collider(handle);
        }
    }

    pub(crate) fn drop_patches(&mut self, id: SolidId) {
        let laid = self.patches.laid.remove(&id).unwrap_or_default();
        laid.into_values().for_each(|patch| self.lift(patch));
    }

    /// No block stands for all of them.
    pub(crate) fn change_block(&mut self, id: SolidId, block: Option<IVec3>) {
        self.unweighed
            .extend(self.solids.get(id).and_then(|solid| solid.recipe.carrier).map(|it| it.node.slot()));
        let Some(block) = block else { return self.drop_patches(id) };
        // Fences and stairs take their shapes from their neighbours.
        let [min, max] =
            [-1, 1].map(|step| block.saturating_add(IVec3::splat(step)).div_euclid(IVec3::splat(SIDE)));
        for place in (BlockBox { min, max }).iter() {
            let patch = self.patches.laid.get_mut(&id).and_then(|laid| laid.remove(&place.to_array()));
            patch.into_iter().for_each(|patch| self.lift(patch));
        }
    }

    /// Follows a world that has moved on its body, or has moved without one.
    pub(crate) fn remount_patches(&mut self, id: SolidId) {
        let handles =
            self.patches.laid.get(&id).into_iter().flat_map(BTreeMap::values).flat_map(|it| &it.colliders);
        let mounts: Vec<_> =
            handles.map(|it| (*it, mount_of(&self.solids[id], &self.patches.slabs[it]))).collect();
        mounts.into_iter().for_each(|(handle, mount)| self.move_collider(handle, mount));
    }
}
