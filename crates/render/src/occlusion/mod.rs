//! Occlusion culling: the meshes that loom largest are drawn into a small depth buffer on the CPU, and the walk through
//! the scene's hierarchy skips each box that lies behind them.
//!
//! It uses this frame's places and errs only towards drawing, so it never changes a picture and nothing appears late.

mod cover;
mod occluder;

use std::cell::Cell;

pub use cover::Cover;
use glam::{Mat4, UVec2, Vec3A};
use maquette_core::{Bounds, Frustum, Overlap};
use maquette_frame::FrameData;
pub use occluder::Occluder;

use crate::{
    draw_list::Detail,
    lights::{Camera, ShadowView},
    resources::Batches,
};

/// Triangles in view below which any GPU draws them sooner than we could rule them out.
const WORTH_IT_FROM: usize = 16_384;
/// The share of the picture's height that an occluder's box spans, at least, in two directions.
const SMALLEST: f32 = 0.1;
/// What a frame's occluders may cost.
const MOST_TRIANGLES: usize = 8192;
const MOST_CELLS: usize = 8 * cover::CELLS;
/// A view in which it hid too little goes without for this many pictures.
const REST: u64 = 16;

#[derive(Default)]
pub struct Occlusion {
    cover: Cover,
    scratch: occluder::Scratch,
    /// How large each looms, and its instance.
    candidates: Vec<(f32, u32)>,
    pictures: u64,
    /// The views that rest, known by their size, and until which picture.
    resting: Vec<(UVec2, u64)>,
}

fn has_many_triangles(data: &FrameData, batches: &Batches, frustum: &Frustum) -> bool {
    let triangles = Cell::new(0);
    data.bvh.search(
        |bounds| triangles.get() < WORTH_IT_FROM && frustum.overlap(bounds) != Overlap::Outside,
        |instance| {
            let batch = batches.get(data.keys[instance as usize].batch());
            triangles.update(|sum| sum + batch.map_or(0, |batch| batch.mesh.lods[0].0.len() / 3));
        },
    );
    triangles.get() >= WORTH_IT_FROM
}

impl Occlusion {
    /// Draws a camera's occluders. Returns whether [`cover`](Self::cover) is worth asking.
    pub fn plan(
        &mut self,
        data: &mut FrameData,
        batches: &Batches,
        camera: &Camera,
        detail: &Detail,
    ) -> bool {
        self.pictures += 1;
        self.resting.retain(|&(_, until)| until > self.pictures);
        let (view, eye) = (camera.view, camera.view.world_from_view.translation);
        let frustum = view.lens.frustum(&view.world_from_view, camera.aspect);
        if self.resting.iter().any(|&(size, _)| size == camera.size) {
            return false;
        }
        data.catch_up_within(&frustum);
        if !has_many_triangles(data, batches, &frustum) {
            return false;
        }

        let looming = |bounds: &Bounds| {
            let (size, distance) = (bounds.size(), eye.distance(eye.max(bounds.min).min(bounds.max)));
            let middle_side = size.element_sum() - size.min_element() - size.max_element();
            middle_side / (2.0 * view.lens.half_height(distance.max(view.lens.near())))
        };
        self.candidates.clear();
        data.bvh.search(
            |bounds| looming(bounds) >= SMALLEST && frustum.overlap(bounds) != Overlap::Outside,
            |instance| {
                self.candidates.extend(data.bvh.get(instance).map(|bounds| (looming(bounds), instance)))
            },
        );
        self.candidates.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));

        let view_from_relative = Mat4::from_mat3a(view.world_from_view.matrix3.transpose());
        self.cover.clear(view.lens.clip_from_view(camera.aspect) * view_from_relative, eye, camera.size);
        self.draw_candidates(data, batches, detail);
        if self.cover.work == 0 {
            self.rest(camera);
        }
        self.cover.work > 0
    }

    fn draw_candidates(&mut self, data: &mut FrameData, batches: &Batches, detail: &Detail) {
        let mut triangles = 0;
        for &(_, instance) in &self.candidates {
            data.settle(instance);
            let (key, row) = (data.keys[instance as usize], &data.instances[instance as usize]);
            let (Some(on_gpu), Some(bounds)) = (batches.get(key.batch()), data.bvh.get(instance)) else {
                continue;
            };
            let Some(batch) = &data.batches[key.batch() as usize] else { continue };
            if !on_gpu.occludes || row.morph_count > 0 || self.cover.hides(bounds) {
                continue;
            }
            let lod = detail.pick(on_gpu, row, bounds);
            triangles +=
                on_gpu.mesh.occluders[lod].get_or_init(|| Box::new(Occluder::new(&batch.mesh, lod))).draw(
                    &self.cover.projection(row.world_from_object),
                    (batch.state.cull, key.mirrored()),
                    &mut self.cover,
                    &mut self.scratch,
                );
            if triangles > MOST_TRIANGLES || self.cover.work > MOST_CELLS {
                break;
            }
        }
    }

    pub fn cover(&self) -> &Cover {
        &self.cover
    }

    /// Takes note of how many meshes the cover hid, and how many it let through.
    pub fn judge(&mut self, camera: &Camera, hidden: usize, drawn: usize) {
        // A few hundred tests cost next to nothing, and what they hide may be heavy.
        if hidden == 0 || drawn > 1024.max(16 * hidden) {
            self.rest(camera);
        }
    }

    fn rest(&mut self, camera: &Camera) {
        self.resting.push((camera.size, self.pictures + REST));
    }
}

/// A box around all in the `scene` that the casters in a box may darken.
pub fn shadow_of(casters: &Bounds, light: &ShadowView, scene: &Bounds) -> Bounds {
    let (casters, source) = (casters.grown(light.blur), Vec3A::from_vec4(light.source));
    let (end, limit) = match light.range {
        Some(range) => {
            let nearest = source.distance(source.max(casters.min).min(casters.max));
            let spread = (range / nearest.max(range * 1e-6)).max(1.0);
            let spread = |corner: Vec3A| source + (corner - source) * spread;
            let lit = Bounds { min: source - range, max: source + range };
            (
                if nearest > 0.0 {
                    Bounds { min: spread(casters.min), max: spread(casters.max) }
                } else {
                    lit
                },
                lit,
            )
        }
        None => {
            let scene = scene.grown(light.blur);
            let room =
                Vec3A::select(source.cmpgt(Vec3A::ZERO), casters.max - scene.min, scene.max - casters.min);
            let fall = -source * (room / source.abs().max(Vec3A::splat(1e-9))).min_element();
            (Bounds { min: casters.min + fall, max: casters.max + fall }, scene)
        }
    };
    let swept = casters.union(end);
    Bounds { min: swept.min.max(limit.min), max: swept.max.min(limit.max) }.grown(light.blur)
}
