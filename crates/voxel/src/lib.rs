//! Internal to Maquette: block storage, meshing, rays and sphere sweeps.
//!
//! The cooker writes a [`Voxels`] asset and a [`Region`] for each 512 × 512 columns. A [`World`] is made of those,
//! and answers every query. It keeps blocks in chunks of 16 × 16 × 16.
//!
//! **Coordinates** are the save's own everywhere in this crate: `IVec3` for blocks and chunks, `DVec3` for points.
//! A node's local space is that minus [`Voxels::origin`].
//!
//! **To draw a world**, each frame:
//!
//! 1. Give the chunks of [`World::take_dirty`] to [`World::mesh_chunks`], and replace their [`Quad`]s and
//!    [`BlockLight`]s.
//! 2. Upload [`World::quad_table`], if [`World::tables_version`] has changed.
//! 3. Ask a [`Sight`] which chunks may be seen, and draw the [`ChunkMesh::ranges`] of each [`Opacity`]. A quad is
//!    four vertices, which [`QUAD_WGSL`] makes from its one word; the texture is [`BlockTable::atlas`].

mod brick;
mod catalog;
mod cooked;
mod directory;
mod grid;
mod line;
mod mask;
mod mesh;
mod ray;
mod shapes;
mod sight;
mod state;
mod sweep;
mod table;
mod world;

pub use brick::Brick;
pub use catalog::BlockId;
pub use cooked::{Marker, MarkerKind, Region, RegionEntry, Voxels, WorldFormat};
pub use grid::{BlockBox, CHUNK_CELLS, CHUNK_SIDE, Face, REGION_SIDE, cell_index, cell_position, chunk_of};
pub use line::line;
pub use mesh::{BlockLight, ChunkMesh, Corner, Look, Mesher, Piece, QUAD_INDICES, QUAD_WGSL, Quad};
pub use ray::{BlockHit, Targets};
pub use sight::Sight;
pub use state::BlockState;
pub use sweep::{Contact, Solid, Solids, Sphere};
pub use table::{BlockKind, BlockTable, Cuboid, NumericId, Opacity, Shape, Tiles};
pub use world::{Dirty, World};
