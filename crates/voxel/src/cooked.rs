//! The two cooked assets of a world. Regions are assets of their own, so that a change to a save rewrites, reloads
//! and patches only the regions that it touched.

use glam::{IVec2, IVec3, Vec3Swizzles};
use maquette_format::{AssetName, Bulk, Cooked, Kind, Problem, Result, choice};
use serde::{Deserialize, Serialize};

use crate::{
    BlockBox, BlockId, BlockState, BlockTable, Brick, CHUNK_CELLS,
    brick::{MAX_DEPTH, RUNS, indices_are_below},
};

choice! {
    /// How a world's file names its blocks. A save that mixes layouts has the newest.
    pub enum WorldFormat {
        McRegion = "mcregion",
        AnvilNumeric = "anvil_numeric",
        AnvilNamed = "anvil_named",
        Vox = "vox",
    }
}

choice! {
    pub enum MarkerKind {
        Sign = "sign",
        Spawn = "spawn",
    }
}

/// A named place: the spawn point, or a sign.
#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Marker {
    pub kind: MarkerKind,
    /// `spawn`, or a sign's first line that is not blank.
    pub name: String,
    pub block: IVec3,
    /// A sign's lines that are not blank.
    pub lines: Vec<String>,
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct RegionEntry {
    /// The name of its [`Region`].
    pub asset: AssetName,
    /// Its x and z, in units of [`REGION_SIDE`](crate::REGION_SIDE).
    pub position: IVec2,
    /// Of its blocks, if it has any.
    pub bounds: Option<BlockBox>,
}

/// A voxel world, but for its blocks.
#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Voxels {
    pub format: WorldFormat,
    /// The block that lies at its node's position. It is zero unless the world is too far out for `f32`.
    pub origin: IVec3,
    /// The save's columns of 16 × 16 blocks, empty ones included.
    pub columns: u64,
    pub regions: Vec<RegionEntry>,
    /// The spawn point comes first, if there is one.
    pub markers: Vec<Marker>,
    pub table: BlockTable,
}

impl Voxels {
    /// Of all its blocks, if it has any.
    pub fn bounds(&self) -> Option<BlockBox> {
        self.regions.iter().filter_map(|region| region.bounds).reduce(BlockBox::union)
    }

    /// The first marker with this name, or with this whole text. Letter case does not matter.
    pub fn marker(&self, name: &str) -> Option<&Marker> {
        let name = name.to_lowercase();
        let is_it = |text: &str| text.to_lowercase() == name;
        self.markers.iter().find(|marker| is_it(&marker.name) || is_it(&marker.lines.join(" ")))
    }
}

impl Cooked for Voxels {
    const KIND: Kind = Kind::Voxels;

    fn validate(&self) -> Result<()> {
        let corners = self.regions.iter().filter_map(|region| region.bounds).flat_map(|it| [it.min, it.max]);
        let mut places = corners.chain(self.markers.iter().map(|marker| marker.block)).chain([self.origin]);
        ensure(places.all(|place| BlockBox::WORLD.contains(place)), "a place is outside the world")?;
        self.table.validate()
    }
}

/// The blocks of 512 × 512 columns, in the layout that a [`World`](crate::World) keeps them in.
#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Region {
    pub position: IVec2,
    /// What the numbers in the palettes stand for, counted from 1; 0 is air.
    pub states: Vec<BlockState>,
    encoding: Encoding,
    chunks: Bulk<IVec3>,
    palette_lengths: Bulk<u16>,
    palettes: Bulk<u16>,
    /// For each run of 64 cells, how many words of `planes` it has.
    depths: Bulk<u8>,
    planes: Bulk<u64>,

    /// From here on, what the cooker needs to use the region again without reading its source.
    pub format: WorldFormat,
    pub columns: u64,
    pub bounds: Option<BlockBox>,
    pub markers: Vec<Marker>,
}

#[derive(Clone, Copy, PartialEq, Debug, Default, Serialize, Deserialize)]
enum Encoding {
    #[default]
    #[serde(rename = "planes")]
    Planes,
}

impl Region {
    pub fn new(position: IVec2) -> Self {
        Self { position, ..Self::default() }
    }

    /// The position of the region that a chunk is in.
    pub fn around(chunk: IVec3) -> IVec2 {
        chunk.xz() >> 5
    }

    /// Adds a chunk, unless it is all air. `cells` count into `states` from 1, in the order of
    /// [`cell_index`](crate::cell_index).
    pub fn push(&mut self, chunk: IVec3, cells: &[u16; CHUNK_CELLS]) {
        let Some(bounds) = occupied(cells) else { return };
        let corner = BlockBox::at(chunk).blocks().min;
        let bounds = BlockBox { min: corner + bounds.min, max: corner + bounds.max };
        self.bounds = Some(self.bounds.map_or(bounds, |old| old.union(bounds)));

        let brick = Brick::from_cells(cells);
        self.chunks.push(chunk);
        self.palette_lengths.push(brick.palette().len() as u16);
        self.palettes.extend(brick.palette().iter().map(|id| id.0));
        self.depths.extend(brick.depths());
        self.planes.extend(brick.planes());
    }

    /// Nearly all of its cooked size.
    pub fn block_bytes(&self) -> usize {
        size_of_val(&self.planes[..]) + size_of_val(&self.palettes[..]) + self.depths.len()
    }

    /// Each chunk's position, palette, depths and planes. It ends early if an array is too short.
    fn parts(&self) -> impl Iterator<Item = (IVec3, &[u16], &[u8; RUNS], &[u64])> {
        let (mut palettes, mut planes) = (&self.palettes[..], &self.planes[..]);
        let chunks = self.chunks.iter().zip(self.palette_lengths.iter()).zip(self.depths.as_chunks().0);
        chunks.map_while(move |((&chunk, &length), depths)| {
            let words = depths.iter().map(|&depth| usize::from(depth)).sum();
            Some((chunk, palettes.split_off(..usize::from(length))?, depths, planes.split_off(..words)?))
        })
    }

    /// `ids` has an entry for air and one for each of `states`.
    pub(crate) fn bricks(&self, ids: &[BlockId]) -> impl Iterator<Item = (IVec3, Brick)> {
        self.parts().map(|(chunk, palette, depths, planes)| {
            let palette = palette.iter().map(|&number| ids[usize::from(number)]).collect();
            (chunk, Brick::from_parts(palette, depths, planes))
        })
    }
}

/// The box around the cells that are not air.
fn occupied(cells: &[u16; CHUNK_CELLS]) -> Option<BlockBox> {
    let (mut columns, mut rows, mut layers) = ([0; 16], 0u16, 0u16);
    for (at, row) in cells.as_chunks::<16>().0.iter().enumerate().filter(|(_, row)| **row != [0; 16]) {
        columns.iter_mut().zip(row).for_each(|(column, cell)| *column |= cell);
        rows |= 1 << (at & 15);
        layers |= 1 << (at >> 4);
    }
    let columns = columns.iter().rev().fold(0u16, |bits, &column| bits << 1 | u16::from(column != 0));
    let used = [columns, layers, rows];
    (columns != 0).then(|| BlockBox {
        min: used.map(|bits| bits.trailing_zeros() as i32).into(),
        max: used.map(|bits| bits.ilog2() as i32).into(),
    })
}

impl Cooked for Region {
    const KIND: Kind = Kind::Region;

    fn validate(&self) -> Result<()> {
        let mut places: Vec<[i32; 3]> = self.chunks.iter().map(IVec3::to_array).collect();
        places.sort_unstable();
        ensure(places.is_sorted_by(|a, b| a < b), "a chunk is there twice")?;
        ensure(self.palettes.iter().all(|&it| usize::from(it) <= self.states.len()), "a block has no state")?;
        ensure(self.depths.iter().all(|&depth| usize::from(depth) < MAX_DEPTH), "an index is too wide")?;
        let mut whole = 0;
        for (chunk, palette, depths, mut planes) in self.parts() {
            let is_inside = BlockBox::WORLD.chunks().contains(chunk) && Self::around(chunk) == self.position;
            ensure(is_inside, "a chunk is outside its region")?;
            ensure((1..=CHUNK_CELLS).contains(&palette.len()), "a palette has a bad length")?;
            let mut runs = depths.iter().filter_map(|&depth| planes.split_off(..usize::from(depth)));
            ensure(runs.all(|run| indices_are_below(run, palette.len())), "an index is past its palette")?;
            whole += 1;
        }
        ensure(whole == self.chunks.len(), "the blocks are cut short")
    }
}

/// Fails with `cause` unless `holds`. For what a cooker guarantees, so only damage breaks it.
pub(crate) fn ensure(holds: bool, cause: &str) -> Result<()> {
    if holds {
        return Ok(());
    }
    Err(Problem::invalid(
        format!("its cooked data is damaged ({cause})"),
        "delete the .maquette folder and cook again",
    ))
}
