//! Voxel worlds, made in code with a small block table.

mod blocks;
mod drawing;
mod lighting;
mod walking;

use std::collections::{BTreeMap, HashMap};

use maquette::{
    Asset, ColorSpace, Image, NodeDesc, Scene,
    glam::{IVec3, Vec3},
};
use maquette_voxel::{
    BlockBox, BlockKind, BlockTable, CHUNK_CELLS, Marker, NumericId, Opacity, Region, RegionEntry, Shape,
    Tiles, Voxels, cell_index, chunk_of,
};

type Blocks = HashMap<IVec3, &'static str>;

const WATER_ALPHA: f32 = 0.5;
const TORCH_COLOR: Vec3 = Vec3::new(1.0, 0.6, 0.3);

fn color_of(name: &str) -> Vec3 {
    match name.trim_start_matches("minecraft:") {
        "red" | "slab" => Vec3::new(1.0, 0.25, 0.25),
        "green" | "stairs" => Vec3::new(0.25, 1.0, 0.25),
        "fence" => Vec3::new(1.0, 1.0, 0.0),
        "water" => Vec3::Z,
        _ => Vec3::ONE,
    }
}

/// The atlas has a white tile, and one that is red and green above, and blue and a hole below.
fn table() -> BlockTable {
    let kind = |name: &str, shape| BlockKind {
        name: format!("minecraft:{name}"),
        shape,
        color: color_of(name).extend(1.0).into(),
        ..BlockKind::default()
    };
    let tiles = Tiles { top: 1, side: 1, bottom: 1, front: 1 };
    let kinds = vec![
        kind("fence", Shape::Fence),
        kind("green", Shape::Cube),
        BlockKind { glow: 2.0, ..kind("lamp", Shape::Cube) },
        BlockKind { tiles, opacity: Opacity::Cutout, ..kind("leaves", Shape::Cube) },
        kind("red", Shape::Cube),
        kind("slab", Shape::Slab),
        kind("stairs", Shape::Stairs),
        kind("stone", Shape::Cube),
        BlockKind { light: 14, light_color: TORCH_COLOR, solid: false, ..kind("torch", Shape::Torch) },
        BlockKind {
            color: [0.0, 0.0, 1.0, WATER_ALPHA],
            opacity: Opacity::Transparent,
            solid: false,
            ..kind("water", Shape::Liquid)
        },
    ];
    let white = [255; 4];
    let texels = [white, white, [255, 0, 0, 255], [0, 255, 0, 255], white, white, [0, 0, 255, 255], [0; 4]];
    let stairs = NumericId {
        id: 53,
        names: vec!["stairs".into()],
        properties: vec!["facing=east".into(), "facing=west".into()],
    };
    BlockTable {
        kinds,
        ids: vec![stairs],
        atlas: Image::rgba8(4, 2, ColorSpace::Srgb, texels.concat()),
        tile_size: 2,
    }
}

fn filled(min: [i32; 3], max: [i32; 3], name: &'static str) -> Blocks {
    BlockBox { min: min.into(), max: max.into() }.iter().map(|at| (at, name)).collect()
}

/// Up to `count` blocks within `reach` of `middle`.
fn scatter(
    random: &mut fastrand::Rng,
    middle: IVec3,
    reach: IVec3,
    names: &[&'static str],
    count: usize,
) -> Blocks {
    let mut block =
        |_| (middle + reach.map(|reach| random.i32(-reach..=reach)), names[random.usize(..names.len())]);
    (0..count).map(&mut block).collect()
}

/// The assets of the world called `world`, as the cooker would make them.
struct Save {
    voxels: Voxels,
    regions: BTreeMap<String, Region>,
}

/// Keeps them loaded.
type Added = (Asset<Voxels>, Vec<Asset<Region>>);

impl Save {
    fn of(blocks: &Blocks) -> Self {
        let (mut names, mut chunks) = (Vec::from_iter(blocks.values().copied()), BTreeMap::new());
        names.sort_unstable();
        names.dedup();
        for (&at, name) in blocks {
            let cells = chunks.entry(chunk_of(at).to_array()).or_insert([0; CHUNK_CELLS]);
            cells[cell_index(at)] = names.binary_search(name).unwrap() as u16 + 1;
        }
        let mut regions = BTreeMap::new();
        for (chunk, cells) in chunks {
            let position = Region::around(chunk.into());
            let region = regions
                .entry(format!("world#region/{}.{}", position.x, position.y))
                .or_insert_with(|| Region::new(position));
            region.states = names.iter().map(|name| name.parse().unwrap()).collect();
            region.push(chunk.into(), &cells);
        }
        let entry = |(name, region): (&String, &Region)| RegionEntry {
            asset: name.as_str().into(),
            position: region.position,
            bounds: region.bounds,
        };
        Self {
            voxels: Voxels {
                regions: regions.iter().map(entry).collect(),
                table: table(),
                ..Voxels::default()
            },
            regions,
        }
    }

    fn with(mut self, origin: IVec3, markers: &[Marker]) -> Self {
        (self.voxels.origin, self.voxels.markers) = (origin, markers.into());
        self
    }

    fn add(self, scene: &mut Scene) -> Added {
        let regions = self
            .regions
            .into_iter()
            .map(|(name, region)| scene.assets().add(&name, region).unwrap())
            .collect();
        (scene.assets().add("world", self.voxels).unwrap(), regions)
    }
}

/// Without a highlight, as [`matte`](crate::optics::matte) is.
fn world() -> NodeDesc {
    NodeDesc::new().name("world").voxels("world").param("specular", 0.0)
}
