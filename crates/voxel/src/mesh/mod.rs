//! Turns a chunk into quads.
//!
//! A face is dropped only where an opaque cube touches it, or where glass meets glass or water meets water. All of
//! that is found with bit masks, 64 cells at a time, straight from the brick's planes. What is left of the cubes is
//! merged into rectangles, and each other shape adds an instance of each of its faces that can be seen.

mod greedy;
mod lights;
mod quad;

use std::ops::Range;

use glam::{IVec3, Vec3};
use greedy::{Joins, merge};
pub use lights::BlockLight;
pub use quad::{Corner, Look, Piece, QUAD_INDICES, QUAD_WGSL, Quad};
use rayon::prelude::*;

use crate::{
    BlockId, CHUNK_SIDE, Face, Opacity, Shape, World,
    brick::Planes,
    catalog::{Catalog, Traits},
    cell_index, cell_position,
    directory::Chunk,
    mask::{self, Mask},
    world::CHUNKS_A_THREAD,
};

/// Each opacity has a group for each face, and then one of pieces.
const GROUPS_EACH: usize = 7;
const PIECES: usize = 6;
const GROUPS: usize = 3 * GROUPS_EACH;

fn group_of(opacity: Opacity, part: usize) -> usize {
    opacity as usize * GROUPS_EACH + part
}

/// What is drawn of one chunk. `quads` may be taken out and dropped once they are on the GPU.
#[derive(Clone, PartialEq, Debug, Default)]
pub struct ChunkMesh {
    /// Opaque, then cut-out, then transparent; within each, by [`Face`], and then the pieces.
    pub quads: Vec<Quad>,
    pub lights: Vec<BlockLight>,
    starts: [u32; GROUPS + 1],
}

impl ChunkMesh {
    /// How many quads it was made with.
    pub fn quad_count(&self) -> u32 {
        self.starts[GROUPS]
    }

    /// All quads of one opacity.
    pub fn range(&self, opacity: Opacity) -> Range<u32> {
        self.starts[group_of(opacity, 0)]..self.starts[group_of(opacity, GROUPS_EACH)]
    }

    /// The quads of one opacity, without the merged ones whose face is not `wanted`, in as few ranges as can be.
    pub fn ranges(&self, opacity: Opacity, wanted: [bool; 6]) -> impl Iterator<Item = Range<u32>> {
        let group =
            move |part| self.starts[group_of(opacity, part)]..self.starts[group_of(opacity, part + 1)];
        let parts = (0..GROUPS_EACH).filter(move |&part| part == PIECES || wanted[part]);
        let mut groups = parts.map(group).filter(|range| !range.is_empty()).peekable();
        std::iter::from_fn(move || {
            let mut range = groups.next()?;
            while let Some(next) = groups.next_if(|next| next.start == range.end) {
                range.end = next.end;
            }
            Some(range)
        })
    }

    /// The faces that can have their front to an eye here, measured from the chunk's lowest corner. Water is seen
    /// from below as well, so transparent quads are drawn whole and with no culling.
    pub fn faces_towards(eye: Vec3) -> [bool; 6] {
        Face::ALL.map(|face| {
            if face.is_positive() { eye[face.axis()] > 0.0 } else { eye[face.axis()] < CHUNK_SIDE as f32 }
        })
    }
}

/// Room to work in. Keep one for each thread.
#[derive(Default)]
pub struct Mesher {
    planes: Planes,
    next_planes: Planes,
    groups: [Vec<Quad>; GROUPS],
}

/// A chunk that is being meshed, and what touches it.
struct Surroundings<'a> {
    catalog: &'a Catalog,
    chunk: &'a Chunk,
    neighbours: [Option<&'a Chunk>; 6],
    planes: &'a Planes,
    /// By face: the cells that have an opaque cube on that side.
    covered: [Mask; 6],
}

impl World {
    /// The mesh of each of these chunks, made on all cores.
    pub fn mesh_chunks(&self, chunks: &[IVec3]) -> Vec<ChunkMesh> {
        let each = chunks.par_iter().with_min_len(CHUNKS_A_THREAD);
        each.map_init(Mesher::default, |mesher, &chunk| mesher.mesh(self, chunk)).collect()
    }
}

impl Mesher {
    pub fn mesh(&mut self, world: &World, chunk: IVec3) -> ChunkMesh {
        let mut mesh = ChunkMesh::default();
        self.mesh_into(world, chunk, &mut mesh);
        mesh
    }

    /// The same, using `mesh`'s memory again.
    pub fn mesh_into(&mut self, world: &World, position: IVec3, mesh: &mut ChunkMesh) {
        mesh.quads.clear();
        mesh.lights.clear();
        mesh.starts = Default::default();
        let Some(chunk) = world.directory.get(position) else { return };
        let (catalog, palette) = (&world.catalog, chunk.brick.palette());
        let neighbours = Face::ALL.map(|face| world.directory.get(position + face.normal()));
        let outside = Face::ALL.map(|face| {
            neighbours[face as usize].map_or([0; 16], |next| next.walls[face.opposite() as usize])
        });
        let any = |has: fn(&Traits) -> bool| palette.iter().any(|&id| has(catalog.traits(id)));
        if outside == [[!0; 16]; 6] && !any(|block| !block.hides) {
            return;
        }

        self.planes.load(&chunk.brick);
        let hiding = self.planes.select(palette, |id| catalog.traits(id).hides);
        let covered = Face::ALL.map(|face| mask::beside(&hiding, &outside[face as usize], face));
        let around = Surroundings { catalog, chunk, neighbours, planes: &self.planes, covered };
        if any(|block| block.hides != block.merges) {
            around.add_cubes(&self.planes.select(palette, |id| catalog.traits(id).merges), &mut self.groups);
        } else {
            around.add_cubes(&hiding, &mut self.groups);
        }
        for (at, &id) in palette.iter().enumerate() {
            if let Some(sheet) = catalog.traits(id).sheet
                && palette[..at].iter().all(|&earlier| catalog.traits(earlier).sheet != Some(sheet))
            {
                around.add_sheet(sheet, &mut self.next_planes, &mut self.groups);
            }
        }
        if any(|block| block.has_pieces) {
            around.add_pieces(&mut self.groups);
        }
        around.add_lights(&mut mesh.lights);

        mesh.quads.reserve_exact(self.groups.iter().map(Vec::len).sum());
        for (group, end) in self.groups.iter_mut().zip(&mut mesh.starts[1..]) {
            if !group.is_empty() {
                mesh.quads.append(group);
            }
            *end = mesh.quads.len() as u32;
        }
    }
}

impl Surroundings<'_> {
    #[inline]
    fn neighbour(&self, cell: usize, face: Face) -> BlockId {
        let place = cell_position(cell) + face.normal();
        let chunk =
            if place[face.axis()] & !15 == 0 { Some(self.chunk) } else { self.neighbours[face as usize] };
        chunk.map_or(BlockId::AIR, |chunk| chunk.brick.get(cell_index(place)))
    }

    fn add_cubes(&self, cubes: &Mask, groups: &mut [Vec<Quad>]) {
        let (joins, palette) = (Joins::same_block(self.planes), self.chunk.brick.palette());
        for face in Face::ALL {
            let look = |cell| self.catalog.traits(palette[self.planes.index_at(cell)]).looks[face as usize];
            let open = mask::without(cubes, &self.covered[face as usize]);
            merge(open, face, &joins, look, &mut groups[group_of(Opacity::Opaque, face as usize)]);
        }
    }

    fn add_sheet(&self, number: u16, next_planes: &mut Planes, groups: &mut [Vec<Quad>]) {
        let (sheet, palette) = (self.catalog.sheets[usize::from(number)], self.chunk.brick.palette());
        let cells = self.planes.select(palette, |id| self.catalog.traits(id).sheet == Some(number));
        let mut open = Face::ALL.map(|face| mask::without(&cells, &self.covered[face as usize]));
        if sheet.group != 0 {
            // Beside a liquid that is running out, the step down to it is drawn.
            let joins = |id, upright: bool| {
                let other = self.catalog.traits(id);
                other.group == sheet.group && (upright || other.height == 16)
            };
            let inside = [false, true].map(|upright| self.planes.select(palette, |id| joins(id, upright)));
            for (face, open) in Face::ALL.into_iter().zip(&mut open) {
                let joins = |id| joins(id, face.axis() == 1);
                let next = self.neighbours[face as usize].map(|next| &next.brick);
                let next = next.filter(|next| {
                    next.palette().iter().any(|&id| joins(id)) && mask::wall(open, face) != [0; 16]
                });
                let outside = next.map_or([0; 16], |next| {
                    next_planes.load(next);
                    mask::wall(&next_planes.select(next.palette(), joins), face.opposite())
                });
                *open = mask::without(
                    open,
                    &mask::beside(&inside[usize::from(face.axis() == 1)], &outside, face),
                );
            }
        }
        let surface = open[Face::Up as usize];
        for (face, mut open) in Face::ALL.into_iter().zip(open).filter(|(_, open)| *open != mask::EMPTY) {
            let quads = &mut groups[group_of(sheet.opacity, face as usize)];
            if let Some(looks) = sheet.surface {
                merge(mask::and(&open, &surface), face, &Joins::ANY, |_| looks[face as usize], quads);
                open = mask::without(&open, &surface);
            }
            merge(open, face, &Joins::ANY, |_| sheet.looks[face as usize], quads);
        }
    }

    fn add_pieces(&self, groups: &mut [Vec<Quad>]) {
        let (catalog, palette) = (self.catalog, self.chunk.brick.palette());
        mask::for_each_cell(&self.planes.select(palette, |id| catalog.traits(id).has_pieces), |cell| {
            let id = palette[self.planes.index_at(cell)];
            let (own, variant) = (catalog.traits(id), catalog.variant(id, |face| self.neighbour(cell, face)));
            let is_joined = |face: Face, meets_twin: bool| {
                let next = self.neighbour(cell, face);
                let other = catalog.traits(next);
                match own.shape {
                    Shape::Liquid => {
                        other.group == own.group
                            && (face.axis() == 1 || other.height >= variant.outline[0].0[4])
                    }
                    Shape::Fence | Shape::Wall | Shape::Pane => meets_twin && other.shape == own.shape,
                    // A cube that is drawn as pieces follows the rules for cubes.
                    Shape::Cube => meets_twin && own.group != 0 && other.group == own.group,
                    _ => meets_twin && next == id,
                }
            };
            let seen = variant.pieces.iter().filter(|piece| {
                piece.side.is_none_or(|face| {
                    !mask::has(&self.covered[face as usize], cell) && !is_joined(face, piece.meets_twin)
                })
            });
            groups[group_of(catalog.kind(id).opacity, PIECES)]
                .extend(seen.map(|it| Quad::of_piece(cell, it.piece)));
        });
    }
}
