//! From the instances in a frustum to draw calls: culling, levels of detail, batching and sorting.

use std::ops::Range;

use glam::{Vec2, Vec3A, Vec4Swizzles};
use maquette_core::{BitSet, Bounds, Frustum, Lens, Overlap};
use maquette_format::{Result, Topology};
use maquette_frame::{FrameData, InstanceRow, Table, View};
use maquette_voxel::Opacity;

use crate::{
    Gpu, Stats,
    lights::ShadowView,
    occlusion::{Cover, shadow_of},
    recorder::Recorder,
    resources::{Batches, GpuBatch, GrowingBuffer, MAX_LODS},
    voxels::{Layer, Runs, Viewer},
};

/// Metres from a lamp to the corners of its shadow maps' near planes, at most.
const LAMP_CLIPS_WITHIN: f32 = 0.15;

/// The instances that can share a draw: a batch, mirrored or not, at one level of detail. Or a layer of a voxel
/// world, whose instances are runs of quads.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Bucket(u32);

impl Bucket {
    const PER_BATCH: u32 = 2 * MAX_LODS as u32;
    const LAYERS: u32 = 1 << 31;

    fn of_layer(layer: Layer) -> Self {
        Self(Self::LAYERS | layer.instance << 2 | layer.opacity as u32)
    }

    fn layer(self) -> Option<Layer> {
        let number = self.0.checked_sub(Self::LAYERS)?;
        Some(Layer { instance: number >> 2, opacity: Opacity::ALL[number as usize & 3] })
    }

    fn new(batch: u32, mirrored: bool, lod: usize) -> Self {
        Self(batch * Self::PER_BATCH + lod as u32 * 2 + u32::from(mirrored))
    }

    fn batch(self) -> u32 {
        self.0 / Self::PER_BATCH
    }

    fn lod(self) -> usize {
        (self.0 % Self::PER_BATCH / 2) as usize
    }

    fn mirrored(self) -> bool {
        self.0 & (Self::LAYERS | 1) == 1
    }
}

struct Draw {
    bucket: Bucket,
    instances: Range<u32>,
}

/// Some of the draws of a [`DrawLists`].
pub type Draws = Range<usize>;

/// Picks levels of detail by their error on the camera's screen. Shadows use the same choice, so that a mesh does
/// not shadow itself with another shape.
pub struct Detail {
    eye: Vec3A,
    lens: Lens,
    /// The metres of error allowed at the camera, and more for each metre away.
    allowance: (f32, f32),
}

impl Detail {
    pub fn new(view: &View, height: u32, error_pixels: f32) -> Self {
        let allowed = |depth: f32| error_pixels * 2.0 * view.lens.half_height(depth) / height as f32;
        Self {
            eye: view.world_from_view.translation,
            lens: view.lens,
            allowance: (allowed(0.0), allowed(1.0) - allowed(0.0)),
        }
    }

    #[inline]
    pub fn pick(&self, batch: &GpuBatch, row: &InstanceRow, bounds: &Bounds) -> usize {
        if !batch.uses_lods {
            return 0;
        }
        let distance = self.eye.distance(self.eye.max(bounds.min).min(bounds.max)).max(self.lens.near());
        let [x, y, z] = row.world_from_object;
        let scale = (x * x + y * y + z * z).xyz().max_element().sqrt();
        let allowed = self.allowance.0 + self.allowance.1 * distance;
        batch.mesh.lods[1..].iter().take_while(|(_, error)| error * scale < allowed).count()
    }
}

/// The draws of one camera and of its shadow maps.
pub struct DrawLists {
    draws: Vec<Draw>,
    /// Each draw's instances, which shaders get as their one vertex attribute.
    instances: Vec<u32>,
    buffer: GrowingBuffer,
    runs: Runs,
    /// The stale pages of the instance table that these draws read.
    pub seen_pages: BitSet,
    found: Vec<(Bucket, u32)>,
    /// Whether it ignores depth, its view depth, and what it is.
    sorted: Vec<(bool, f32, Bucket, u32)>,
    /// By bucket; all zero between lists.
    counts: Vec<u32>,
    used_buckets: Vec<Bucket>,
}

impl DrawLists {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            draws: Vec::new(),
            instances: Vec::new(),
            buffer: GrowingBuffer::new(gpu, "lists of instances", wgpu::BufferUsages::VERTEX),
            runs: Runs::default(),
            seen_pages: BitSet::default(),
            found: Vec::new(),
            sorted: Vec::new(),
            counts: Vec::new(),
            used_buckets: Vec::new(),
        }
    }

    pub fn clear(&mut self) {
        self.draws.clear();
        self.instances.clear();
        self.runs.clear();
        self.seen_pages.clear();
    }

    /// Returns about how many meshes in the frustum were `hidden`.
    #[inline]
    fn cull(
        data: &mut FrameData,
        batches: &Batches,
        (frustum, detail): (&Frustum, &Detail),
        hidden: Option<&dyn Fn(&Bounds) -> bool>,
        seen_pages: &mut BitSet,
        mut found: impl FnMut(&GpuBatch, Bucket, u32, &Bounds),
    ) -> usize {
        data.catch_up_within(frustum);
        let FrameData { bvh, keys, instances, moves, transforms, emitters, .. } = data;
        let any_stale = !(instances.stale_pages.is_empty() && moves.unwritten.is_empty());
        let take = |instance: u32, bounds: &Bounds| {
            if any_stale {
                moves.settle(instance, transforms, instances, keys);
                let page = instance as usize / Table::<InstanceRow>::PAGE;
                if instances.stale_pages.remove(page) {
                    seen_pages.insert(page);
                }
            }
            let key = keys[instance as usize];
            let Some(batch) = batches.get(key.batch()) else { return };
            let lod = detail.pick(batch, &instances[instance as usize], bounds);
            found(batch, Bucket::new(key.batch(), key.mirrored(), lod), instance, bounds);
        };
        let left_out = match hidden {
            Some(hidden) => bvh.cull_unless(frustum, hidden, take),
            None => {
                bvh.cull(frustum, take);
                0
            }
        };
        for emitter in emitters.iter().filter(|emitter| frustum.overlap(&emitter.bounds) != Overlap::Outside)
        {
            let (instance, key) = (emitter.instance, keys[emitter.instance as usize]);
            let Some(batch) = batches.get(key.batch()) else { continue };
            found(batch, Bucket::new(key.batch(), false, 0), instance, &emitter.bounds);
            let page = instance as usize / Table::<InstanceRow>::PAGE;
            if instances.stale_pages.remove(page) {
                seen_pages.insert(page);
            }
        }
        left_out
    }

    /// What a camera sees: the draws for the G-buffer, those for the forward pass, how many meshes they hold, and
    /// about how many more the `cover` hid.
    pub fn for_camera(
        &mut self,
        data: &mut FrameData,
        batches: &Batches,
        (view, culled_by): (&View, Option<&Frustum>),
        aspect: f32,
        (detail, cover): (&Detail, Option<&Cover>),
    ) -> ([Draws; 2], usize, usize) {
        let frustum = match culled_by {
            Some(other) => *other,
            None if view.culling => view.lens.frustum(&view.world_from_view, aspect),
            None => Frustum::everything(),
        };
        let (eye, forward) = (view.world_from_view.translation, view.world_from_view.matrix3.z_axis);
        let depth = |bounds: &Bounds| (bounds.center() - eye).dot(forward);
        let hidden = cover.map(|cover| |bounds: &Bounds| cover.hides(bounds));
        let (sight, pages) = ((&frustum, detail), &mut self.seen_pages);
        let left_out = Self::cull(
            data,
            batches,
            sight,
            hidden.as_ref().map(|hidden| hidden as _),
            pages,
            |batch, bucket, instance, bounds| {
                if batch.is_deferred {
                    self.found.push((bucket, instance));
                } else if batch.depth_test || cover.is_none() {
                    self.sorted.push((!batch.depth_test, depth(bounds), bucket, instance));
                }
            },
        );
        // These show through walls.
        if cover.is_some() && batches.any_ignores_depth() {
            Self::cull(data, batches, sight, None, pages, |batch, bucket, instance, bounds| {
                self.sorted.extend((!batch.depth_test).then(|| (true, depth(bounds), bucket, instance)));
            });
        }
        let meshes = self.found.len() + self.sorted.len();
        let first = self.group_found(batches).start;

        let has_perspective = matches!(view.lens, Lens::Perspective { .. });
        let near_corner = view.lens.view_point(aspect, Vec2::ONE, view.lens.near());
        let viewer = Viewer {
            frustum: &frustum,
            source: if has_perspective { eye.extend(1.0) } else { (-forward).extend(0.0) },
            clipped_within: (view.culling && culled_by.is_none() && has_perspective)
                .then(|| near_corner.length()),
            is_light: false,
        };
        let chunks = self.runs.cull(
            (&batches.worlds, data),
            &viewer,
            |layer, instances| self.draws.push(Draw { bucket: Bucket::of_layer(layer), instances }),
            |layer, middle, state, chunk| {
                self.sorted.push((
                    !state.depth_test,
                    (middle - eye).dot(forward),
                    Bucket::of_layer(layer),
                    chunk,
                ));
            },
        );
        ([first..self.draws.len(), self.order_sorted()], meshes + chunks, left_out)
    }

    /// The draws of some meshes alone, for the G-buffer and for the forward pass.
    pub fn for_outline(
        &mut self,
        data: &mut FrameData,
        batches: &Batches,
        (view, wanted): (&View, &BitSet),
        aspect: f32,
        detail: &Detail,
    ) -> [Draws; 2] {
        if wanted.is_empty() {
            return Default::default();
        }
        let frustum = view.lens.frustum(&view.world_from_view, aspect);
        Self::cull(
            data,
            batches,
            (&frustum, detail),
            None,
            &mut self.seen_pages,
            |batch, bucket, instance, _| match wanted.contains(instance as usize) && !batch.is_particles {
                true if batch.is_deferred => self.found.push((bucket, instance)),
                true => self.sorted.push((false, 0.0, bucket, instance)),
                false => {}
            },
        );
        [self.group_found(batches), self.order_sorted()]
    }

    pub fn for_shadow(
        &mut self,
        data: &mut FrameData,
        batches: &Batches,
        view: &ShadowView,
        (detail, cover): (&Detail, Option<&Cover>),
    ) -> Draws {
        let scene = data.bounds();
        let hidden = cover.map(|cover| |casters: &Bounds| cover.hides(&shadow_of(casters, view, &scene)));
        Self::cull(
            data,
            batches,
            (&view.casters, detail),
            hidden.as_ref().map(|hidden| hidden as _),
            &mut self.seen_pages,
            |batch, bucket, instance, _| {
                if batch.shadow_pipeline.is_some() {
                    self.found.push((bucket, instance));
                }
            },
        );
        let first = self.group_found(batches).start;
        let clipped_within = Some(LAMP_CLIPS_WITHIN * view.source.w);
        self.runs.cull(
            (&batches.worlds, data),
            &Viewer { frustum: &view.casters, source: view.source, clipped_within, is_light: true },
            |layer, instances| self.draws.push(Draw { bucket: Bucket::of_layer(layer), instances }),
            |_, _, _, _| {},
        );
        first..self.draws.len()
    }

    /// A counting sort of `found` into one draw for each bucket.
    fn group_found(&mut self, batches: &Batches) -> Draws {
        self.counts.resize(batches.slot_count() * Bucket::PER_BATCH as usize, 0);
        for run in self.found.chunk_by(|a, b| a.0 == b.0) {
            let count = &mut self.counts[run[0].0.0 as usize];
            if *count == 0 {
                self.used_buckets.push(run[0].0);
            }
            *count += run.len() as u32;
        }
        self.used_buckets.sort_unstable();

        let (first, mut end) = (self.draws.len(), self.instances.len() as u32);
        for &bucket in &self.used_buckets {
            let start = end;
            end += std::mem::replace(&mut self.counts[bucket.0 as usize], start);
            self.draws.push(Draw { bucket, instances: start..end });
        }
        self.instances.resize(end as usize, 0);
        for run in self.found.chunk_by(|a, b| a.0 == b.0) {
            let next = &mut self.counts[run[0].0.0 as usize];
            self.instances[*next as usize..].iter_mut().zip(run).for_each(|(place, found)| *place = found.1);
            *next += run.len() as u32;
        }
        self.found.clear();
        self.used_buckets.drain(..).for_each(|bucket| self.counts[bucket.0 as usize] = 0);
        first..self.draws.len()
    }

    /// Far to near, with what ignores depth last. Neighbours in that order share a draw where they can.
    fn order_sorted(&mut self) -> Draws {
        self.sorted.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)).then(a.3.cmp(&b.3)));
        let first = self.draws.len();
        for run in self.sorted.chunk_by(|a, b| a.2 == b.2) {
            if run[0].2.layer().is_some() {
                let start = self.runs.len();
                run.iter().for_each(|entry| self.runs.release(entry.3));
                self.draws.push(Draw { bucket: run[0].2, instances: start..self.runs.len() });
                continue;
            }
            let start = self.instances.len() as u32;
            self.instances.extend(run.iter().map(|entry| entry.3));
            self.draws.push(Draw { bucket: run[0].2, instances: start..self.instances.len() as u32 });
        }
        self.sorted.clear();
        first..self.draws.len()
    }

    /// Sends the lists, once they are all made.
    pub fn upload(&mut self, frame: &mut Recorder, data: &FrameData, batches: &mut Batches) -> Result<()> {
        for draw in self.draws.iter().filter(|draw| draw.bucket.mirrored()) {
            batches.allow_mirroring(frame.gpu, frame.layouts, data, draw.bucket.batch())?;
        }
        self.runs.upload(frame)?;
        frame.fill(&mut self.buffer, &self.instances).map(drop)
    }

    /// Records draws into a pass whose group 0 is set, with their shadow pipelines if `as_shadows`.
    pub fn record(
        &self,
        pass: &mut wgpu::RenderPass,
        draws: Draws,
        batches: &Batches,
        as_shadows: bool,
        stats: &mut Stats,
    ) {
        fn changes<T: PartialEq>(bound: &mut Option<T>, wanted: T) -> bool {
            bound.replace(wanted).as_ref() != bound.as_ref()
        }
        let (mut bound_pipeline, mut bound_textures, mut vertex_page, mut index_page) =
            (None, None, None, None);
        for Draw { bucket, instances } in &self.draws[draws] {
            if let Some(layer) = bucket.layer() {
                self.runs.record(pass, &batches.worlds, (layer, instances.clone()), as_shadows, stats);
                (bound_pipeline, bound_textures, vertex_page, index_page) = (None, None, None, None);
                continue;
            }
            let Some(batch) = batches.get(bucket.batch()) else { continue };
            if bound_pipeline.is_none() {
                pass.set_vertex_buffer(0, self.buffer.buffer.slice(..));
            }
            let pipeline = batch.shadow_pipeline.as_ref().filter(|_| as_shadows).unwrap_or(&batch.pipeline);
            let (mesh, indices) = (&batch.mesh, batch.mesh.indices(bucket.mirrored()));
            if changes(&mut bound_pipeline, pipeline) {
                pass.set_pipeline(pipeline);
            }
            if changes(&mut vertex_page, mesh.vertices.page) {
                pass.set_bind_group(1, &batches.geometry.page(mesh.vertices.page).group, &[]);
            }
            if changes(&mut bound_textures, &*batch.textures) {
                pass.set_bind_group(2, &*batch.textures, &[]);
            }
            if changes(&mut index_page, indices.page) {
                pass.set_index_buffer(
                    batches.geometry.page(indices.page).buffer.slice(..),
                    wgpu::IndexFormat::Uint32,
                );
            }
            if batch.is_particles {
                let listed =
                    (instances.start, &self.instances[instances.start as usize..instances.end as usize]);
                crate::particles::record(pass, listed, &batches.emitters, indices.start, stats);
                continue;
            }
            let (corners, _) = &mesh.lods[bucket.lod()];
            pass.draw_indexed(
                indices.start + corners.start..indices.start + corners.end,
                mesh.base_vertex,
                instances.clone(),
            );
            stats.draw_calls += 1;
            if mesh.topology == Topology::Triangles {
                stats.triangles += corners.len() as u64 / 3 * instances.len() as u64;
            }
        }
    }
}
