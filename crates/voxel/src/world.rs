//! The blocks of a running world, and changes to them.

use std::borrow::Borrow;

use foldhash::HashSet;
use glam::{IVec2, IVec3};
use maquette_format::{Cooked, Problem, ProblemKind, Result, nearest_name};
use rayon::prelude::*;

use crate::{
    BlockBox, BlockId, BlockKind, BlockState, BlockTable, Brick, Cuboid, Face, Look, Piece, Region,
    brick::Planes,
    catalog::{Catalog, Variant},
    cell_index, chunk_of,
    directory::{Chunk, Directory},
    mask,
    sight::Openings,
};

/// Fewer are not worth waking a thread for.
pub(crate) const CHUNKS_A_THREAD: usize = 64;

/// Whatever is not stored is air.
#[derive(Clone)]
pub struct World {
    pub(crate) catalog: Catalog,
    pub(crate) directory: Directory,
    chunk_bounds: Option<BlockBox>,
    edited: HashSet<IVec3>,
    reloaded: HashSet<IVec3>,
    /// Chunks that count as open on every side until their openings are found again.
    unsurveyed: HashSet<IVec3>,
}

/// The chunks whose meshes and lights are out of date, in a fixed order. One that has gone meshes to nothing.
#[derive(Default)]
pub struct Dirty {
    /// By [`World::set_block`].
    pub edited: Vec<IVec3>,
    /// By [`World::load_regions`].
    pub reloaded: Vec<IVec3>,
}

impl World {
    /// An empty world. `table` is that of a [`Voxels`](crate::Voxels) asset.
    pub fn new(table: BlockTable) -> Result<Self> {
        table.validate()?;
        let (directory, chunk_bounds, edited, reloaded, unsurveyed) = Default::default();
        Ok(Self { catalog: Catalog::new(table), directory, chunk_bounds, edited, reloaded, unsurveyed })
    }

    /// Replaces all blocks in these regions' columns, edited ones too; an empty [`Region::new`] unloads one.
    /// Each call hashes every chunk anew, so pass together the regions that are at hand.
    pub fn load_regions(&mut self, regions: impl IntoIterator<Item = impl Borrow<Region>>) -> Result<()> {
        let (mut replaced, mut loaded) = (HashSet::<IVec2>::default(), Vec::new());
        for region in regions {
            let region = region.borrow();
            region.validate()?;
            if !replaced.insert(region.position) {
                loaded.retain(|chunk: &Chunk| Region::around(chunk.position) != region.position);
            }
            let ids = [&BlockState::Air].into_iter().chain(&region.states).map(|it| self.catalog.intern(it));
            let ids = ids.collect::<Result<Vec<_>>>()?;
            loaded.extend(region.bricks(&ids).map(|(position, brick)| Chunk {
                position,
                brick,
                walls: Default::default(),
                openings: Openings::ALL,
            }));
        }
        let each = loaded.par_iter_mut().with_min_len(CHUNKS_A_THREAD);
        each.for_each_init(Planes::default, |planes, chunk| survey(chunk, &self.catalog, planes));
        let mut chunks = std::mem::take(&mut self.directory).into_chunks();
        let removed = chunks.extract_if(.., |chunk| replaced.contains(&Region::around(chunk.position)));
        let changed: Vec<IVec3> =
            removed.map(|it| it.position).chain(loaded.iter().map(|it| it.position)).collect();
        chunks.append(&mut loaded);
        self.chunk_bounds = chunks.iter().map(|chunk| BlockBox::at(chunk.position)).reduce(BlockBox::union);
        self.directory = Directory::new(chunks);
        for chunk in changed {
            self.reloaded.insert(chunk);
            let neighbours = Face::ALL.map(|face| chunk + face.normal()).into_iter();
            let elsewhere = neighbours.filter(|&next| !replaced.contains(&Region::around(next)));
            self.reloaded.extend(elsewhere.filter(|&next| self.directory.get(next).is_some()));
        }
        Ok(())
    }

    #[inline(always)]
    pub fn block(&self, position: IVec3) -> BlockId {
        self.brick(chunk_of(position)).map_or(BlockId::AIR, |brick| brick.get(cell_index(position)))
    }

    #[inline(always)]
    pub fn brick(&self, chunk: IVec3) -> Option<&Brick> {
        self.directory.get(chunk).map(|chunk| &chunk.brick)
    }

    /// Every stored chunk, in no useful order.
    pub fn bricks(&self) -> impl ExactSizeIterator<Item = (IVec3, &Brick)> {
        self.directory.chunks().iter().map(|chunk| (chunk.position, &chunk.brick))
    }

    /// A box of chunks that holds every block.
    pub fn chunk_bounds(&self) -> Option<BlockBox> {
        self.chunk_bounds
    }

    pub fn state(&self, id: BlockId) -> &BlockState {
        &self.catalog.entries[id.index()].state
    }

    /// Its row of the table. For an old save, this has the name that the block's number stands for.
    pub fn kind(&self, id: BlockId) -> Option<&BlockKind> {
        self.catalog.table.kinds.get(self.catalog.entries[id.index()].kind)
    }

    /// Whether it is an opaque cube, which hides the faces that touch it.
    pub fn hides_neighbours(&self, id: BlockId) -> bool {
        self.catalog.traits(id).hides
    }

    pub fn state_count(&self) -> usize {
        self.catalog.entries.len()
    }

    pub fn table(&self) -> &BlockTable {
        &self.catalog.table
    }

    /// The id of a block written as a [`BlockState`]. A name that the table lacks is an error.
    pub fn id_of(&mut self, block: &str) -> Result<BlockId> {
        let (state, table) = (block.parse()?, &self.catalog.table);
        if let BlockState::Named { name, .. } = table.translate(&state)
            && table.find(&name).is_none()
        {
            let short = |name| str::trim_start_matches(name, "minecraft:");
            let fix = match nearest_name(short(&name), table.kinds.iter().map(|kind| short(&kind.name))) {
                Some(nearest) => format!("did you mean {nearest:?}?"),
                None => "add it to the game's block table".into(),
            };
            return Err(Problem::new(
                ProblemKind::NotFound,
                format!("the world has no block {block:?}"),
                fix,
            ));
        }
        self.catalog.intern(&state)
    }

    /// Gives the block that was there. Queries see the change at once, and meshes after [`take_dirty`](Self::take_dirty).
    pub fn set_block(&mut self, position: IVec3, id: BlockId) -> Result<BlockId> {
        let Some(hides) = self.catalog.traits.get(id.index()).map(|traits| traits.hides) else {
            return Err(Problem::invalid(
                "the block's id is from another world",
                "ask this world for the id",
            ));
        };
        let (old, place) = (self.block(position), chunk_of(position));
        if old == id {
            return Ok(old);
        }
        let chunk = self.directory.get_or_add(place).ok_or_else(|| {
            let BlockBox { min, max } = BlockBox::WORLD;
            Problem::new(
                ProblemKind::Limit,
                format!("{position} is outside the world"),
                format!("stay between {min} and {max}"),
            )
        })?;
        chunk.brick.set(cell_index(position), id);
        if hides != self.catalog.traits(old).hides {
            chunk.openings = Openings::ALL;
            self.unsurveyed.insert(place);
        }
        let local = position & 15;
        let touched = Face::ALL
            .into_iter()
            .filter(|face| local[face.axis()] == if face.is_positive() { 15 } else { 0 });
        for face in touched.clone() {
            let (row, bit) = [(local.y, local.z), (local.z, local.x), (local.y, local.x)][face.axis()];
            let row = &mut chunk.walls[face as usize][row as usize];
            *row = *row & !(1 << bit) | u16::from(hides) << bit;
        }
        let neighbours = touched.map(|face| place + face.normal());
        self.edited.extend(neighbours.filter(|&next| self.directory.get(next).is_some()).chain([place]));
        self.chunk_bounds = Some(self.chunk_bounds.unwrap_or(BlockBox::at(place)).union(BlockBox::at(place)));
        Ok(old)
    }

    /// What has changed since the last call.
    pub fn take_dirty(&mut self) -> Dirty {
        let mut planes = Planes::default();
        for place in std::mem::take(&mut self.unsurveyed) {
            if let Some(chunk) = self.directory.get_mut(place) {
                survey(chunk, &self.catalog, &mut planes);
            }
        }
        let [edited, reloaded] = [&mut self.edited, &mut self.reloaded].map(|chunks| {
            let mut chunks = Vec::from_iter(std::mem::take(chunks));
            chunks.sort_unstable_by_key(|chunk| (chunk.z, chunk.x, chunk.y));
            chunks
        });
        Dirty { edited, reloaded }
    }

    /// What quads and pieces are painted with. It is never empty, and an entry in use never changes.
    pub fn looks(&self) -> &[Look] {
        &self.catalog.looks
    }

    /// The faces of all shapes that are not cubes. It only grows, and may be empty.
    pub fn pieces(&self) -> &[Piece] {
        &self.catalog.pieces
    }

    /// The looks and then the pieces, as [`QUAD_WGSL`](crate::QUAD_WGSL) reads them.
    pub fn quad_table(&self) -> Vec<[u32; 4]> {
        let pieces = self.pieces().iter().flat_map(Piece::packed);
        self.looks().iter().map(Look::packed).chain(pieces).collect()
    }

    /// Changes whenever [`looks`](Self::looks) or [`pieces`](Self::pieces) may have.
    pub fn tables_version(&self) -> usize {
        self.state_count()
    }

    /// The boxes that stop a sphere in this cell, from its lowest corner. A fence's reach into the cell above.
    pub fn collision(&self, position: IVec3) -> &[Cuboid] {
        &self.variant(self.block(position), position).collision
    }

    /// The boxes that a ray hits in this cell, from its lowest corner.
    pub fn outline(&self, position: IVec3) -> &[Cuboid] {
        &self.variant(self.block(position), position).outline
    }

    #[inline]
    pub(crate) fn variant(&self, id: BlockId, position: IVec3) -> &Variant {
        self.catalog.variant(id, |face| self.block(position + face.normal()))
    }

    /// The memory that blocks take, with all that finds them.
    pub fn block_bytes(&self) -> usize {
        self.directory.heap_bytes()
    }
}

/// Finds what the chunk's neighbours and the visibility walk need to know of it.
fn survey(chunk: &mut Chunk, catalog: &Catalog, planes: &mut Planes) {
    planes.load(&chunk.brick);
    let hiding = planes.select(chunk.brick.palette(), |id| catalog.traits(id).hides);
    chunk.walls = Face::ALL.map(|face| mask::wall(&hiding, face));
    chunk.openings = Openings::through(&hiding);
}
