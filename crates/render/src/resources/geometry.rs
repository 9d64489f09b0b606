//! All meshes, in a few large buffers that shaders pull vertices from.
//!
//! A mesh's streams and morph offsets are woven into one record a vertex, and its place in the buffer is a
//! multiple of that record's length. A draw's base vertex is then all that a shader needs to find it.

use std::{
    ops::Range,
    sync::{Arc, OnceLock},
};

use glam::Vec3;
use maquette_core::RangeAllocator;
use maquette_format::{Mesh, Problem, ProblemKind, Result, Stream, Topology};

use super::PerAsset;
use crate::{Gpu, layouts::Layouts, occlusion::Occluder};

/// The full mesh counts as one.
pub const MAX_LODS: usize = 8;
const FIRST_PAGE_WORDS: u32 = 1 << 18;
const LARGEST_SHARED_PAGE_WORDS: u32 = 1 << 25;

/// Where a stream lies in a vertex's record, in floats.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Field {
    pub offset: u32,
    pub width: u32,
}

#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
pub struct VertexLayout {
    pub stride: u32,
    pub streams: Vec<(String, Field)>,
    /// The first morph target's offsets. Each further target's lie `morph_stride` later.
    pub morphs: Vec<(String, Field)>,
    pub morph_stride: u32,
}

fn find(fields: &[(String, Field)], name: &str) -> Option<Field> {
    fields.iter().find(|field| field.0 == name).map(|field| field.1)
}

impl VertexLayout {
    fn of(mesh: &Mesh) -> Self {
        // In order of name, so that meshes with the same streams share their pipelines.
        fn lay_out<'a>(streams: impl Iterator<Item = &'a Stream>, end: &mut u32) -> Vec<(String, Field)> {
            let mut widths = std::collections::BTreeMap::new();
            for stream in streams {
                widths
                    .entry(&stream.name)
                    .and_modify(|width| *width = stream.width.max(*width))
                    .or_insert(stream.width);
            }
            let place = |(name, width): (&String, u32)| {
                (name.clone(), Field { offset: std::mem::replace(end, *end + width), width })
            };
            widths.into_iter().map(place).collect()
        }
        let mut end = 0;
        let streams = lay_out(mesh.streams.iter(), &mut end);
        let morphs_start = end;
        let morphs = lay_out(mesh.morphs.iter().flat_map(|target| &target.streams), &mut end);
        let morph_stride = end - morphs_start;
        Self { stride: morphs_start + morph_stride * mesh.morphs.len() as u32, streams, morphs, morph_stride }
    }

    pub fn stream(&self, name: &str) -> Option<Field> {
        find(&self.streams, name)
    }

    pub fn morph(&self, name: &str) -> Option<Field> {
        find(&self.morphs, name)
    }

    fn weave(&self, mesh: &Mesh) -> Vec<f32> {
        let mut records = vec![0.0; mesh.vertex_count() * self.stride as usize];
        let own = mesh.streams.iter().filter_map(|stream| Some((stream, self.stream(&stream.name)?.offset)));
        let morphs = (0..).zip(&mesh.morphs).flat_map(|(index, target)| {
            target.streams.iter().filter_map(move |stream| {
                Some((stream, self.morph(&stream.name)?.offset + index * self.morph_stride))
            })
        });
        for (stream, offset) in own.chain(morphs) {
            for (record, value) in records
                .chunks_exact_mut(self.stride as usize)
                .zip(stream.data.chunks_exact(stream.width as usize))
            {
                record[offset as usize..][..value.len()].copy_from_slice(value);
            }
        }
        records
    }
}

#[derive(Clone, Copy)]
pub struct Place {
    pub page: usize,
    pub start: u32,
    length: u32,
}

pub struct GpuMesh {
    pub layout: Arc<VertexLayout>,
    pub vertices: Place,
    pub base_vertex: i32,
    pub indices: Place,
    /// The same indices wound the other way, made when a mirrored node first shows the mesh.
    mirrored_indices: OnceLock<Place>,
    /// Each level of detail's share of the indices, and its error.
    pub lods: Vec<(Range<u32>, f32)>,
    /// Whether its faces seem to enclose a volume, so that its backs add nothing to its shadow.
    pub is_closed: bool,
    /// By level of detail, each made when the mesh first looms large.
    pub occluders: [OnceLock<Box<Occluder>>; MAX_LODS],
    pub topology: Topology,
}

pub struct Page {
    pub buffer: wgpu::Buffer,
    pub group: wgpu::BindGroup,
    words: RangeAllocator,
}

#[derive(Default)]
pub struct Geometry {
    pages: Pages,
    meshes: PerAsset<Mesh, Result<Arc<GpuMesh>>>,
}

#[derive(Default)]
struct Pages(Vec<Option<Page>>);

fn all_indices(mesh: &Mesh) -> Vec<u32> {
    let mut indices = mesh
        .indices
        .as_ref()
        .map_or_else(|| (0..mesh.vertex_count() as u32).collect(), |indices| indices.to_vec());
    mesh.lods.iter().take(MAX_LODS - 1).for_each(|lod| indices.extend_from_slice(&lod.indices));
    indices
}

/// The faces of a closed surface, taken as vectors of their area, sum to zero. So do those of a tube or of two
/// sheets back to back, and those too show a front from every side.
fn seems_closed(mesh: &Mesh) -> bool {
    let positions = mesh.positions();
    let areas = (0..mesh.triangle_count()).map(|triangle| {
        let [a, b, c] = mesh.triangle(triangle).map(|vertex| positions[vertex]);
        (b - a).cross(c - a)
    });
    let (sum, total) =
        areas.fold((Vec3::ZERO, 0.0), |(sum, total), area| (sum + area, total + area.length()));
    sum.length() <= total * 1e-4
}

impl Pages {
    fn allocate(&mut self, gpu: &Gpu, layouts: &Layouts, words: u64) -> Result<Place> {
        let limit = gpu.device.limits().max_storage_buffer_binding_size;
        if words * 4 > limit {
            let cause = format!("the mesh takes {} MiB, and this GPU binds {}", words >> 18, limit >> 20);
            return Err(Problem::new(ProblemKind::Limit, cause, "split it or simplify it"));
        }
        let length = words as u32;
        loop {
            for (index, page) in self.0.iter_mut().enumerate() {
                if let Some(start) = page
                    .as_mut()
                    .and_then(|page| page.words.allocate(length, (page.buffer.size() / 4) as u32))
                {
                    return Ok(Place { page: index, start, length });
                }
            }
            let usual = (FIRST_PAGE_WORDS << (2 * self.0.iter().flatten().count()).min(8))
                .min(LARGEST_SHARED_PAGE_WORDS)
                .min((limit / 4) as u32);
            let usage =
                wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::INDEX | wgpu::BufferUsages::COPY_DST;
            let buffer = gpu.buffer("geometry", u64::from(length.max(usual)) * 4, usage);
            let group = gpu.bind(&layouts.geometry, [buffer.as_entire_binding()]);
            let page = Some(Page { buffer, group, words: RangeAllocator::default() });
            match self.0.iter_mut().find(|page| page.is_none()) {
                Some(vacant) => *vacant = page,
                None => self.0.push(page),
            }
        }
    }

    fn free(&mut self, place: Place) {
        let slot = &mut self.0[place.page];
        slot.iter_mut().for_each(|page| page.words.free(place.start, place.length));
        slot.take_if(|page| page.words.end() == 0);
    }

    fn get(&self, page: usize) -> &Page {
        self.0[page].as_ref().expect("a page lives while anything lies in it")
    }

    fn add_indices(&mut self, gpu: &Gpu, layouts: &Layouts, indices: &[u32]) -> Result<Place> {
        // Never empty, so that it keeps its page alive.
        let place = self.allocate(gpu, layouts, indices.len().max(1) as u64)?;
        gpu.queue.write_buffer(
            &self.get(place.page).buffer,
            u64::from(place.start) * 4,
            bytemuck::cast_slice(indices),
        );
        Ok(place)
    }

    fn add_mesh(&mut self, gpu: &Gpu, layouts: &Layouts, mesh: &Mesh) -> Result<GpuMesh> {
        let layout = VertexLayout::of(mesh);
        let vertices =
            self.allocate(gpu, layouts, (mesh.vertex_count() as u64 + 1) * u64::from(layout.stride))?;
        let base_vertex = vertices.start.div_ceil(layout.stride);
        let offset = u64::from(base_vertex * layout.stride) * 4;
        gpu.queue.write_buffer(
            &self.get(vertices.page).buffer,
            offset,
            bytemuck::cast_slice(&layout.weave(mesh)),
        );
        let indices =
            self.add_indices(gpu, layouts, &all_indices(mesh)).inspect_err(|_| self.free(vertices))?;

        let simpler = mesh.lods.iter().map(|lod| (lod.indices.len(), lod.error));
        let levels = [(mesh.corner_count(), 0.0)].into_iter().chain(simpler).take(MAX_LODS);
        let lods = levels
            .scan(0, |end, (count, error)| Some((std::mem::replace(end, *end + count as u32)..*end, error)));
        Ok(GpuMesh {
            layout: Arc::new(layout),
            vertices,
            base_vertex: base_vertex as i32,
            indices,
            mirrored_indices: Default::default(),
            lods: lods.collect(),
            occluders: Default::default(),
            is_closed: seems_closed(mesh),
            topology: mesh.topology,
        })
    }
}

impl GpuMesh {
    pub fn indices(&self, mirrored: bool) -> Place {
        *self.mirrored_indices.get().filter(|_| mirrored).unwrap_or(&self.indices)
    }
}

impl Geometry {
    pub fn mesh(&mut self, gpu: &Gpu, layouts: &Layouts, mesh: &Arc<Mesh>) -> Result<Arc<GpuMesh>> {
        self.meshes.entry(mesh, || self.pages.add_mesh(gpu, layouts, mesh).map(Arc::new)).clone()
    }

    /// A mirroring transform turns triangles over; indices wound the other way turn them back. That costs a copy
    /// of the indices for the few meshes that need it, where a second pipeline would cost every shader.
    pub fn allow_mirroring(
        &mut self,
        gpu: &Gpu,
        layouts: &Layouts,
        mesh: &Mesh,
        on_gpu: &GpuMesh,
    ) -> Result<()> {
        if on_gpu.mirrored_indices.get().is_none() && mesh.topology == Topology::Triangles {
            let mut indices = all_indices(mesh);
            indices.chunks_exact_mut(3).for_each(|triangle| triangle.swap(1, 2));
            let _ = on_gpu.mirrored_indices.set(self.pages.add_indices(gpu, layouts, &indices)?);
        }
        Ok(())
    }

    pub fn page(&self, page: usize) -> &Page {
        self.pages.get(page)
    }

    pub fn sweep(&mut self) {
        for mesh in self.meshes.take_dead().flatten() {
            let places =
                [mesh.vertices, mesh.indices].into_iter().chain(mesh.mirrored_indices.get().copied());
            places.for_each(|place| self.pages.free(place));
        }
    }

    pub fn count(&self) -> usize {
        self.meshes.count()
    }
}
