//! Asking for blocks and setting them, in the save's own coordinates.

use std::{fmt, hash::BuildHasher};

use glam::{DAffine3, DVec3, IVec3, Vec3};
use maquette_core::{Handle, Ray};
use maquette_format::{Problem, Result};
use maquette_frame::SharedWorld;
use maquette_voxel::{BlockBox, BlockId, BlockState, Face, Targets, World};

use super::Loaded;
use crate::{Node, Scene};

/// What a cell of a voxel world holds. As text, it is what [`Scene::set_block`] takes.
///
/// ```no_run
/// # use maquette::{glam::*, *};
/// # let mut engine = Engine::new();
/// # let scene = engine.scene();
/// scene.assets().mount(".maquette/cooked")?;
/// let world = scene.spawn(NodeDesc::new().voxels("worlds/castle"))?;
/// scene.set_block(world, IVec3::ZERO, "oak_stairs[facing=east]")?;
/// let stairs: Block = scene.block(world, IVec3::ZERO).unwrap();
/// assert_eq!(stairs.property("facing").as_deref(), Some("east"));
/// # Ok::<(), Problem>(())
/// ```
#[derive(Clone, Copy)]
pub struct Block<'a> {
    world: &'a World,
    id: BlockId,
}

impl<'a> Block<'a> {
    fn state(&self) -> &'a BlockState {
        self.world.state(self.id)
    }

    /// Its name in the block table, such as `minecraft:stone`, in old saves too; or `color:17` in a `.vox` file.
    pub fn name(&self) -> &'a str {
        match (self.state(), self.world.kind(self.id)) {
            (BlockState::Named { name, .. }, _) => name,
            (_, Some(kind)) => &kind.name,
            _ => "unknown",
        }
    }

    /// Its id and data in a save from before Minecraft 1.13, or its colour index and 0 in a `.vox` file.
    pub fn number(&self) -> Option<(u16, u8)> {
        match *self.state() {
            BlockState::Numeric { id, data } => Some((id, data)),
            BlockState::Color(index) => Some((index.into(), 0)),
            _ => None,
        }
    }

    /// A property such as `facing`. In an old save, it is what the block's data stands for.
    pub fn property(&self, name: &str) -> Option<String> {
        self.world.table().translate(self.state()).property(name).map(String::from)
    }

    /// Whether its kind stops characters.
    pub fn is_solid(&self) -> bool {
        self.world.kind(self.id).is_none_or(|kind| kind.solid)
    }
}

impl fmt::Display for Block<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.state().fmt(f)
    }
}

impl fmt::Debug for Block<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Block({self})")
    }
}

impl Scene {
    /// The block at `at` in a node's voxel world, in constant time. `None` is air, and so is all of a node that
    /// has no `voxels`.
    pub fn block(&self, node: Handle<Node>, at: IVec3) -> Option<Block<'_>> {
        let world = &self.shared_world(node)?.blocks;
        Some(Block { world, id: world.block(at) }).filter(|block| block.id != BlockId::AIR)
    }

    /// Sets a block, written like `"stone"`, `"oak_stairs[facing=east]"`, `"35:14"`, `"color:7"` or `"air"`.
    ///
    /// Queries, rays and characters meet it at once, and the next frame shows it, with its light. Only this node's
    /// world changes, and never the save.
    pub fn set_block(&mut self, node: Handle<Node>, at: IVec3, block: &str) -> Result<()> {
        let slot = self.slot(node)?;
        let Some(shared) = self.worlds.placements.get(&slot).map(|placement| placement.world) else {
            let cause = format!("{} has no `voxels`", self.nodes[slot].label());
            return Err(Problem::invalid(cause, "set blocks through the node that has the world"));
        };
        let id = self.frame.worlds[shared].blocks.id_of(block)?;
        if self.frame.worlds[shared].blocks.block(at) == id {
            return Ok(());
        }
        self.tracking.change_block(slot, Some(at));
        let own = self.unshare(shared);
        let world = &mut self.frame.worlds[own].blocks;
        let old = world.set_block(at, id);
        let digest = |id| foldhash::quality::FixedState::default().hash_one((at, world.state(id)));
        let change = old.as_ref().map_or(0, |&old| digest(old) ^ digest(id));
        let placement = self.worlds.placements.get_mut(&slot).expect("it was just found");
        (placement.world, placement.edits) = (own, placement.edits ^ change);

        let edited = &mut self.worlds.loaded_mut(own).edited;
        let grows = old.is_ok() && edited.is_none_or(|edited| !edited.contains(at));
        if grows {
            *edited = Some(edited.unwrap_or(BlockBox::at(at)).union(BlockBox::at(at)));
        }
        if grows || own != shared {
            self.fit_world(slot);
        }
        old.map(drop)
    }

    /// Takes one user from a world that has several, and gives it a copy.
    fn unshare(&mut self, world: u32) -> u32 {
        let loaded = self.worlds.loaded_mut(world);
        if loaded.users == 1 {
            return world;
        }
        loaded.users -= 1;
        let copy = Loaded { users: 1, ..loaded.clone() };
        self.add_world(copy, SharedWorld { is_urgent: true, ..self.frame.worlds[world].clone() })
    }

    /// The cell of a node's voxel world that holds a point in world space.
    pub fn block_at(&self, node: Handle<Node>, point: Vec3) -> Option<IVec3> {
        let inside = self.blocks_from_world(self.slot(node).ok()?)?.1.transform_point3(point.as_dvec3());
        inside.is_finite().then(|| inside.floor().as_ivec3())
    }

    /// The middle of a cell of a node's voxel world, in world space.
    pub fn block_center(&self, node: Handle<Node>, at: IVec3) -> Option<Vec3> {
        let local = at.as_dvec3() - self.shared_world(node)?.origin.as_dvec3() + 0.5;
        Some(self.world_transform(node)?.as_daffine3().transform_point3(local).as_vec3())
    }

    fn blocks_from_world(&self, node: u32) -> Option<(&World, DAffine3)> {
        let shared = &self.frame.worlds[self.worlds.placements.get(&node)?.world];
        let inverse = self.frame.transforms.fresh_world(node).as_daffine3().inverse();
        inverse
            .is_finite()
            .then(|| (&shared.blocks, DAffine3::from_translation(shared.origin.as_dvec3()) * inverse))
    }

    /// The distance, normal, block and face at which a ray in world space meets a node's blocks.
    pub(crate) fn meet_blocks(&self, node: u32, ray: &Ray, limit: f32) -> Option<(f32, Vec3, (IVec3, Face))> {
        let (world, inward) = self.blocks_from_world(node)?;
        let (origin, direction) = (
            inward.transform_point3(ray.origin.as_dvec3()),
            inward.transform_vector3(ray.direction.as_dvec3()),
        );
        let hit = world.cast_ray(origin, direction, limit.into(), Targets::Dry)?;
        let normal = inward.matrix3.transpose() * hit.face.normal().as_dvec3();
        Some((hit.distance as f32, normal.normalize().as_vec3(), (hit.block, hit.face)))
    }

    /// The block and face of a node's world that were drawn at a point in world space.
    pub(crate) fn block_under(&self, node: u32, point: Vec3, normal: Vec3) -> Option<(IVec3, Face)> {
        let (world, inward) = self.blocks_from_world(node)?;
        let normal: DVec3 = inward.matrix3.inverse().transpose() * normal.as_dvec3();
        world.block_under(inward.transform_point3(point.as_dvec3()), normal)
    }
}
