//! One world on the GPU: a word for each quad in one buffer, the table that they index, and the atlas.
//!
//! Chunks are meshed here, and their quads are kept nowhere else. Edited ones are meshed for the very next frame.
//! Loaded ones wait their turn, nearest first, so that a large world is on screen at once and then fills in.

use std::collections::BTreeMap;

use foldhash::HashMap;
use glam::{DVec3, IVec3, Vec2};
use maquette_core::{Pool, RangeAllocator};
use maquette_format::{Problem, ProblemKind, Result};
use maquette_frame::{Problems, SharedWorld};
use maquette_voxel::{BlockLight, CHUNK_SIDE, ChunkMesh, Opacity};
use wgpu::{BindingResource, BufferUsages};

use crate::{
    Gpu,
    recorder::Recorder,
    resources::{GpuTable, upload_image},
};

/// Waiting chunks that are meshed for a world's first frame, which reach some 130 blocks in an old save; and for
/// each later one.
const FIRST_CHUNKS: usize = 1024;
const CHUNKS_A_FRAME: usize = 4096;

pub struct GpuChunk {
    pub position: IVec3,
    /// Where its quads start in the buffer.
    pub start: u32,
    /// Without its quads and lights.
    pub mesh: ChunkMesh,
}

pub struct GpuWorld {
    pub serial: u64,
    /// Those that have quads.
    pub chunks: Pool<GpuChunk>,
    pub slots: HashMap<IVec3, u32>,
    /// By chunk, in an order that does not depend on the way that the world was filled in.
    pub lights: BTreeMap<[i32; 3], Vec<BlockLight>>,
    pub waiting: Vec<IVec3>,
    /// By opacity: whether it has ever had such a quad.
    pub has: [bool; 3],
    pub first_piece: u32,
    pub tile_size: Vec2,
    pub group: Option<wgpu::BindGroup>,
    quads: wgpu::Buffer,
    words: RangeAllocator,
    table: GpuTable,
    /// The world's version of the table that was sent, and its size in bytes.
    table_sent: Option<(usize, usize, wgpu::TextureView)>,
    atlas: wgpu::TextureView,
}

fn quad_buffer(gpu: &Gpu, bytes: u64) -> wgpu::Buffer {
    gpu.buffer("quads", bytes, BufferUsages::STORAGE | BufferUsages::COPY_DST | BufferUsages::COPY_SRC)
}

impl GpuWorld {
    pub fn new(gpu: &Gpu, shared: &SharedWorld) -> Result<Self> {
        let table = shared.blocks.table();
        Ok(Self {
            serial: shared.serial,
            chunks: Pool::default(),
            slots: HashMap::default(),
            lights: BTreeMap::new(),
            waiting: shared.blocks.bricks().map(|(chunk, _)| chunk).collect(),
            has: [false; 3],
            first_piece: 0,
            tile_size: table.tile_size as f32
                / Vec2::new(table.atlas.width as f32, table.atlas.height as f32),
            group: None,
            quads: quad_buffer(gpu, 256),
            words: RangeAllocator::default(),
            table: GpuTable::new("looks of blocks"),
            table_sent: None,
            atlas: upload_image(gpu, &shared.name, &table.atlas, true)?,
        })
    }

    /// Of its quads, with the room that they have to grow, and of its table.
    pub fn bytes(&self) -> u64 {
        self.quads.size() + self.table_sent.as_ref().map_or(0, |sent| sent.1 as u64)
    }

    /// Meshes and sends what has changed. `eye` gives the camera's place in the world's coordinates.
    pub fn sync(
        &mut self,
        frame: &mut Recorder,
        shared: &mut SharedWorld,
        (eye, everything): (impl FnOnce() -> DVec3, bool),
        problems: &mut Problems,
    ) -> Result<()> {
        let dirty = shared.blocks.take_dirty();
        if !dirty.reloaded.is_empty() {
            self.waiting.extend(dirty.reloaded);
            self.waiting.sort_unstable_by_key(IVec3::to_array);
            self.waiting.dedup();
        }
        let (mut due, everything) = (dirty.edited, std::mem::take(&mut shared.is_urgent) || everything);
        if !self.waiting.is_empty() {
            let eye = eye() / f64::from(CHUNK_SIDE) - 0.5;
            // Distances are not negative, so their bits sort as they do.
            let nearness = |chunk: &IVec3| {
                std::cmp::Reverse((chunk.as_dvec3().distance_squared(eye).to_bits(), chunk.to_array()))
            };
            let now = if self.table_sent.is_none() { FIRST_CHUNKS } else { CHUNKS_A_FRAME };
            let later = if everything { 0 } else { self.waiting.len().saturating_sub(now) };
            self.waiting.select_nth_unstable_by_key(later, nearness);
            self.waiting[later..].sort_by_cached_key(nearness);
            due.extend(self.waiting.drain(later..).rev());
            self.waiting.shrink_to_fit();
        }
        for chunks in due.chunks(CHUNKS_A_FRAME) {
            if !self.replace(frame.gpu, chunks, shared.blocks.mesh_chunks(chunks)) {
                let cause =
                    "the world has more faces than this GPU can hold, so its farthest chunks are left out";
                problems.report(
                    Problem::new(ProblemKind::Limit, cause, "crop it").in_file(&shared.name).warning(),
                );
            }
        }

        let version = shared.blocks.tables_version();
        if self.table_sent.as_ref().is_none_or(|sent| sent.0 != version) {
            // Every vertex reads the first piece, whether there is one or not.
            let texels = [shared.blocks.quad_table(), vec![[0; 4]; 2]].concat();
            self.table_sent =
                Some((version, size_of_val(&*texels), self.table.fill(frame, &texels)?.clone()));
            (self.first_piece, self.group) = (shared.blocks.looks().len() as u32, None);
        }
        Ok(())
    }

    /// Returns whether there was room for them all.
    fn replace(&mut self, gpu: &Gpu, chunks: &[IVec3], meshes: Vec<ChunkMesh>) -> bool {
        let limit = gpu.device.limits().max_storage_buffer_binding_size;
        let (mut writes, mut all_fit) = (Vec::<(u32, Vec<_>)>::new(), true);
        for (&position, mut mesh) in chunks.iter().zip(meshes) {
            if let Some(old) = self.slots.remove(&position).and_then(|slot| self.chunks.remove(slot)) {
                self.words.free(old.start, old.mesh.quad_count());
            }
            let (quads, lights) = (std::mem::take(&mut mesh.quads), std::mem::take(&mut mesh.lights));
            if lights.is_empty() {
                self.lights.remove(&position.to_array());
            } else {
                self.lights.insert(position.to_array(), lights);
            }
            if quads.is_empty() {
                continue;
            }
            let Some(start) = self.words.allocate(mesh.quad_count(), (limit / 4) as u32) else {
                all_fit = false;
                continue;
            };
            Opacity::ALL
                .iter()
                .for_each(|&opacity| self.has[opacity as usize] |= !mesh.range(opacity).is_empty());
            self.slots.insert(position, self.chunks.insert(GpuChunk { position, start, mesh }).slot());
            match writes.last_mut().filter(|(first, words)| first + words.len() as u32 == start) {
                Some((_, words)) => words.extend(quads),
                None => writes.push((start, quads)),
            }
        }

        let end =
            writes.iter().map(|(start, words)| u64::from(*start) + words.len() as u64).max().unwrap_or(0);
        if end * 4 > self.quads.size() {
            let larger = quad_buffer(gpu, ((end + end / 8) * 4).min(limit));
            // Submitted now, because the writes below go before the frame's own commands.
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            encoder.copy_buffer_to_buffer(&self.quads, 0, &larger, 0, self.quads.size());
            gpu.queue.submit([encoder.finish()]);
            (self.quads, self.group) = (larger, None);
        }
        for (start, words) in writes {
            gpu.queue.write_buffer(&self.quads, u64::from(start) * 4, bytemuck::cast_slice(&words));
        }
        all_fit
    }

    /// Makes its group, if it has none. `placement` is a binding of the buffer of all placements.
    pub fn bind(&mut self, frame: &Recorder, placement: BindingResource, sampler: &wgpu::Sampler) {
        if let (None, Some((.., table))) = (&self.group, &self.table_sent) {
            let [table, atlas] = [table, &self.atlas].map(BindingResource::TextureView);
            let resources =
                [self.quads.as_entire_binding(), placement, table, atlas, BindingResource::Sampler(sampler)];
            self.group = Some(frame.gpu.bind(&frame.layouts.quads, resources));
        }
    }
}
