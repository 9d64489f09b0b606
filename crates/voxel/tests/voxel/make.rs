//! A small block table, and random worlds with a plain map of the same blocks beside them.

use std::collections::{BTreeMap, HashMap};

use fastrand::Rng;
use glam::{DVec3, IVec3};
use maquette_voxel::{
    BlockBox, BlockKind, BlockState, BlockTable, CHUNK_CELLS, Opacity, Region, Shape, World, cell_index,
    chunk_of,
};

pub type Blocks = HashMap<IVec3, &'static str>;

pub const CUBES: &[&str] = &["stone", "stone", "stone", "dirt", "lamp", "glass", "leaves"];
pub const SHAPES: &[&str] = &[
    "stone",
    "glass",
    "water",
    "slab",
    "slab[type=top]",
    "stairs[facing=east]",
    "stairs[facing=north,half=top]",
    "fence",
    "pane",
    "torch",
    "flower",
];

pub fn table() -> BlockTable {
    let kind =
        |name: &str, shape| BlockKind { name: format!("minecraft:{name}"), shape, ..BlockKind::default() };
    let clear = |kind| BlockKind { opacity: Opacity::Transparent, joins: true, ..kind };
    let soft = |kind| BlockKind { solid: false, ..kind };
    let mut kinds = vec![
        kind("dirt", Shape::Cube),
        kind("fence", Shape::Fence),
        soft(BlockKind { opacity: Opacity::Cutout, ..kind("flower", Shape::Cross) }),
        clear(kind("glass", Shape::Cube)),
        BlockKind { light: 15, ..kind("lamp", Shape::Cube) },
        soft(BlockKind { light: 15, merge_lights: true, ..kind("lava", Shape::Liquid) }),
        BlockKind { opacity: Opacity::Cutout, ..kind("leaves", Shape::Cube) },
        clear(kind("pane", Shape::Pane)),
        kind("slab", Shape::Slab),
        kind("stairs", Shape::Stairs),
        kind("stone", Shape::Cube),
        soft(BlockKind { light: 14, ..kind("torch", Shape::Torch) }),
        soft(clear(kind("water", Shape::Liquid))),
    ];
    // A kind's red is its index, by which a quad tells whose it is.
    kinds.iter_mut().zip(0u8..).for_each(|(kind, index)| kind.color[0] = index.into());
    BlockTable { kinds, ..BlockTable::default() }
}

pub fn regions(blocks: &Blocks) -> Vec<Region> {
    let mut names: Vec<&str> = blocks.values().copied().collect();
    names.sort_unstable();
    names.dedup();
    let mut chunks = BTreeMap::new();
    for (&at, name) in blocks {
        let cells = chunks.entry(chunk_of(at).to_array()).or_insert([0; CHUNK_CELLS]);
        cells[cell_index(at)] = names.binary_search(name).unwrap() as u16 + 1;
    }
    let mut regions = BTreeMap::new();
    for (chunk, cells) in chunks {
        let position = Region::around(chunk.into());
        let region = regions.entry(position.to_array()).or_insert_with(|| Region::new(position));
        region.states = names.iter().map(|name| name.parse().unwrap()).collect();
        region.push(chunk.into(), &cells);
    }
    regions.into_values().collect()
}

pub fn world(blocks: &Blocks) -> World {
    let mut world = World::new(table()).unwrap();
    world.load_regions(regions(blocks)).unwrap();
    world
}

/// Sets a block in both.
pub fn set(world: &mut World, blocks: &mut Blocks, at: IVec3, name: &'static str) {
    let id = world.id_of(name).unwrap();
    world.set_block(at, id).unwrap();
    if name == "air" {
        blocks.remove(&at)
    } else {
        blocks.insert(at, name)
    };
}

pub fn state(blocks: &Blocks, at: IVec3) -> BlockState {
    blocks.get(&at).unwrap_or(&"air").parse().unwrap()
}

pub fn cube(center: IVec3, reach: i32) -> BlockBox {
    BlockBox { min: center - reach, max: center + reach }
}

pub fn filled(min: [i32; 3], max: [i32; 3], name: &'static str) -> Blocks {
    BlockBox { min: min.into(), max: max.into() }.iter().map(|at| (at, name)).collect()
}

pub fn block_in(random: &mut Rng, space: BlockBox) -> IVec3 {
    IVec3::from_array([0, 1, 2].map(|axis| random.i32(space.min[axis]..=space.max[axis])))
}

pub fn point_in(random: &mut Rng, space: BlockBox) -> DVec3 {
    block_in(random, space).as_dvec3() + DVec3::new(random.f64(), random.f64(), random.f64())
}

pub fn direction(random: &mut Rng) -> DVec3 {
    (DVec3::new(random.f64(), random.f64(), random.f64()) - 0.5).normalize()
}

/// Boxes of one block each, which give long runs to merge, and then single blocks.
pub fn scatter(
    random: &mut Rng,
    space: BlockBox,
    names: &[&'static str],
    boxes: usize,
    singles: usize,
) -> Blocks {
    let mut blocks = Blocks::new();
    for index in 0..boxes + singles {
        let (corner, name) = (block_in(random, space), names[random.usize(..names.len())]);
        let far = if index < boxes { block_in(random, cube(corner + 9, 9)).min(space.max) } else { corner };
        blocks.extend(filled(corner.into(), far.into(), name));
    }
    blocks
}

/// The middle of a random world: by turns at the origin and at the edge of a save.
pub fn middle(seed: u64) -> IVec3 {
    if seed.is_multiple_of(2) { IVec3::ZERO } else { IVec3::new(29_999_872, -64, -29_999_872) }
}
