//! Voxel worlds on nodes: loading them, sharing them until they are edited, and following their saves.

mod blocks;
mod markers;

use std::{collections::BTreeMap, sync::Arc};

pub use blocks::Block;
use foldhash::HashMap;
use glam::IVec2;
use maquette_assets::{Asset, Assets};
use maquette_core::{Bounds, Handle};
use maquette_format::{AssetName, Kind, Material, NodeDesc, Result, builtin};
use maquette_frame::{PlacedWorld, Problems, SharedWorld};
use maquette_voxel::{BlockBox, Region, Voxels, World};

use crate::{Node, Scene};

/// Regions that are read at once. Each is dropped when its blocks have been copied.
const REGIONS_AT_ONCE: usize = 16;

/// What the scene knows of one of the frame data's worlds.
#[derive(Clone)]
struct Loaded {
    asset: Asset<Voxels>,
    /// The version of the asset that the world has, and that of each region.
    written: Arc<Voxels>,
    editions: HashMap<IVec2, u64>,
    /// Around every block that game code has set.
    edited: Option<BlockBox>,
    users: u32,
    _material: Asset<Material>,
}

pub struct Placement {
    pub instance: u32,
    pub world: u32,
    /// Each marker's node, and what it was last given.
    markers: Vec<(Handle<Node>, NodeDesc)>,
    /// A digest of what game code has changed.
    edits: u64,
}

#[derive(Default)]
pub struct Worlds {
    /// By slot in the frame data.
    loaded: BTreeMap<u32, Loaded>,
    /// By node slot.
    pub placements: BTreeMap<u32, Placement>,
    made: u64,
}

impl Loaded {
    /// Gives `world` the regions that it lacks or that have changed, and takes out those that are gone. One that
    /// cannot be read is reported and stays as it was.
    fn follow_regions(
        &mut self,
        world: &mut World,
        assets: &mut Assets,
        problems: &mut Problems,
    ) -> Result<()> {
        let (mut old, mut changed) = (std::mem::take(&mut self.editions), Vec::new());
        for region in &self.written.regions {
            let edition = assets.edition(Kind::Region, &region.asset);
            self.editions.insert(region.position, edition);
            changed.extend((old.remove(&region.position) != Some(edition)).then_some(&region.asset));
        }
        if changed.is_empty() && old.is_empty() {
            return Ok(());
        }
        let read = changed.chunks(REGIONS_AT_ONCE).flat_map(|names| assets.read_all::<Region>(names));
        let read = read.filter_map(|region| region.map_err(|problem| problems.report(problem)).ok());
        let gone = old.into_keys().map(|position| Arc::new(Region::new(position)));
        world.load_regions(gone.chain(read)).map_err(|problem| problem.in_file(self.asset.name()))
    }

    /// In a node's space.
    fn bounds(&self) -> Bounds {
        let blocks = self.written.bounds().into_iter().chain(self.edited).reduce(BlockBox::union);
        blocks.map_or(Bounds::EMPTY, |BlockBox { min, max }| {
            Bounds::new((min - self.written.origin).as_vec3(), (max + 1 - self.written.origin).as_vec3())
        })
    }
}

impl Worlds {
    fn loaded_mut(&mut self, world: u32) -> &mut Loaded {
        self.loaded.get_mut(&world).expect("a world lives while a node has it")
    }
}

impl Scene {
    /// Adds a user to the world of that name as it was saved, and returns its slot.
    pub(crate) fn acquire_world(&mut self, name: &AssetName) -> Result<u32> {
        let asset = self.assets.load::<Voxels>(name.clone())?;
        let written = asset.get();
        let is_it = |loaded: &Loaded| Arc::ptr_eq(&loaded.written, &written) && loaded.edited.is_none();
        if let Some((&slot, loaded)) = self.worlds.loaded.iter_mut().find(|(_, loaded)| is_it(loaded)) {
            loaded.users += 1;
            return Ok(slot);
        }
        let (mut blocks, origin) = (World::new(written.table.clone())?, written.origin);
        let (name, _material) = (asset.name().into(), self.assets.load(builtin::BLOCKS)?);
        let mut loaded =
            Loaded { asset, written, editions: HashMap::default(), edited: None, users: 1, _material };
        loaded.follow_regions(&mut blocks, &mut self.assets, &mut self.frame.problems)?;
        Ok(self.add_world(loaded, SharedWorld { blocks, origin, name, serial: 0, is_urgent: false }))
    }

    fn add_world(&mut self, loaded: Loaded, shared: SharedWorld) -> u32 {
        self.worlds.made += 1;
        let slot = self.frame.worlds.insert(SharedWorld { serial: self.worlds.made, ..shared }).slot();
        self.worlds.loaded.insert(slot, loaded);
        slot
    }

    /// Puts a world that has been acquired on a node, in place of the one that it had.
    pub(crate) fn set_world(&mut self, node: u32, world: Option<u32>) {
        let mut first =
            self.drawing.remove(self.frame.transforms.passenger(node), |it| it.is_world(), &mut self.frame);
        let old_markers = self.release_world(node);
        if let Some(world) = world {
            first = self.drawing.add_world(node, first, &mut self.frame);
            self.frame.placed_worlds.insert(first, PlacedWorld { world, bounds: Bounds::EMPTY, style: None });
            self.worlds
                .placements
                .insert(node, Placement { instance: first, world, markers: Vec::new(), edits: 0 });
        }
        self.frame.transforms.set_passenger(node, first);
        self.tracking.change_block(node, None);
        old_markers.for_each(|marker| _ = self.despawn(marker));
        if world.is_some() {
            self.fit_world(node);
            self.place_markers(node);
        }
    }

    /// Forgets a node's world, whose instance is gone. Returns its markers, which must be removed.
    pub(crate) fn release_world(&mut self, node: u32) -> impl Iterator<Item = Handle<Node>> + use<> {
        let placement = self.worlds.placements.remove(&node);
        if let Some(&Placement { world, .. }) = placement.as_ref() {
            let loaded = self.worlds.loaded_mut(world);
            loaded.users -= 1;
            if loaded.users == 0 {
                self.worlds.loaded.remove(&world);
                self.frame.worlds.remove(world);
            }
        }
        placement.into_iter().flat_map(|placement| placement.markers).map(|(marker, _)| marker)
    }

    /// Tells the frame data which world the node has now, and how large it is.
    fn fit_world(&mut self, node: u32) {
        let Placement { instance, world, .. } = self.worlds.placements[&node];
        let placed = self.frame.placed_worlds.get_mut(&instance).expect("each placement is listed");
        (placed.world, placed.bounds) = (world, self.worlds.loaded[&world].bounds());
        self.undress(node);
    }

    /// Follows the changes to saves. Edits are lost in the regions that have changed, and all of them if the block
    /// table has.
    pub(crate) fn reload_worlds(&mut self) {
        let (assets, frame) = (&mut self.assets, &mut self.frame);
        for (&slot, loaded) in &mut self.worlds.loaded {
            let (shared, written) = (&mut frame.worlds[slot], loaded.asset.get());
            if written.table != loaded.written.table {
                let Ok(blocks) =
                    World::new(written.table.clone()).map_err(|problem| frame.problems.report(problem))
                else {
                    continue;
                };
                self.worlds.made += 1;
                (shared.blocks, shared.serial, shared.is_urgent) = (blocks, self.worlds.made, true);
                (loaded.editions, loaded.edited) = Default::default();
            }
            (shared.origin, loaded.written) = (written.origin, written);
            if let Err(problem) = loaded.follow_regions(&mut shared.blocks, assets, &mut frame.problems) {
                frame.problems.report(problem);
            }
        }
        for node in Vec::from_iter(self.worlds.placements.keys().copied()) {
            // It may have been below a marker that is gone.
            if self.worlds.placements.contains_key(&node) {
                self.tracking.change_block(node, None);
                self.fit_world(node);
                self.place_markers(node);
            }
        }
    }

    /// The blocks of a node's world.
    #[doc(hidden)]
    pub fn shared_world(&self, node: Handle<Node>) -> Option<&SharedWorld> {
        Some(&self.frame.worlds[self.worlds.placements.get(&self.slot(node).ok()?)?.world])
    }

    /// A digest of the blocks that game code has changed in a node's world, if it has one.
    #[doc(hidden)]
    pub fn block_edits(&self, node: Handle<Node>) -> Option<u64> {
        Some(self.worlds.placements.get(&self.slot(node).ok()?)?.edits)
    }
}
