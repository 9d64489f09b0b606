//! Bins lamps into clusters of the view, kept in factored form.
//!
//! Each column of tiles, each row and each depth slice has a mask with one bit for every lamp that touches it.
//! A cluster's lamps are the AND of its three masks. That gives fine clusters for the cost of their three sides,
//! has no list that could overflow, and needs no depth buffer, so blended surfaces use it too.

use glam::{UVec2, UVec3, Vec2, Vec4};
use maquette_core::Lens;

use super::Camera;
use crate::{resources::Texel, uniforms::SceneUniform};

/// The side of a tile in pixels, unless that would give more than `MOST_STRIPS` columns or rows.
const TILE: u32 = 8;
const MOST_STRIPS: u32 = 160;
/// `MAQ_SLICES` in `shaders/lights.wgsl`.
pub const SLICES: usize = 128;

#[derive(Default)]
pub struct Clusters {
    /// For each slice, the first texel of its mask that has a lamp, and the one after the last.
    pub spans: Vec<Texel>,
    /// Each is whole texels long, with 128 lamps in a texel.
    pub masks: Vec<u32>,
}

/// The range of `across / depth` that a circle covers, seen from the origin.
fn slopes(across: f32, depth: f32, radius: f32) -> Vec2 {
    let tangent = (across * across + depth * depth - radius * radius).max(0.0).sqrt();
    let side = |sign: f32| {
        let ahead = depth * tangent - sign * across * radius;
        if tangent > 0.0 && ahead > 0.0 {
            (across * tangent + sign * depth * radius) / ahead
        } else {
            sign * f32::INFINITY
        }
    };
    Vec2::new(side(-1.0), side(1.0))
}

impl Clusters {
    /// `spheres` are in view space, sorted by depth. The masks will lie in the table from `first_texel` on.
    pub fn build(
        &mut self,
        spheres: impl ExactSizeIterator<Item = Vec4> + Clone,
        camera: &Camera,
        first_texel: usize,
        scene: &mut SceneUniform,
    ) {
        let Self { spans, masks } = self;
        spans.clear();
        masks.clear();
        if spheres.len() == 0 {
            // An empty span and an empty mask in one, which is all that a zeroed layout reads.
            return spans.push([0; 4]);
        }
        let (lens, texels) = (camera.view.lens, spheres.len().div_ceil(128));
        let width = 4 * texels;
        let strips = camera.size.map(|pixels| pixels.div_ceil(TILE)).min(UVec2::splat(MOST_STRIPS));
        let depths =
            |sphere: Vec4| Vec2::new(sphere.z - sphere.w, sphere.z + sphere.w).max(Vec2::splat(lens.near()));
        let (near, far) = spheres
            .clone()
            .map(depths)
            .fold((f32::MAX, 0.0_f32), |(near, far), span| (near.min(span.x), far.max(span.y)));
        // The first and the last slice stay empty, for all that lies before and behind the lamps.
        let per_octave = (SLICES - 3) as f32 / (far / near).log2().max(1e-3);
        let slice_offset = 1.5 - near.log2() * per_octave;

        let counts = [strips.x as usize, strips.y as usize, SLICES];
        let firsts = [0, counts[0], counts[0] + counts[1]];
        masks.resize((firsts[2] + SLICES + 1) * width, 0);
        let corner = lens.view_point(camera.aspect, Vec2::new(1.0, -1.0), 1.0);
        for (lamp, sphere) in spheres.enumerate() {
            let on_screen = |axis: usize| {
                let span = match lens {
                    Lens::Perspective { .. } => slopes(sphere[axis], sphere.z, sphere.w),
                    Lens::Orthographic { .. } => Vec2::new(sphere[axis] - sphere.w, sphere[axis] + sphere.w),
                };
                (span / corner[axis] * 0.5 + 0.5) * counts[axis] as f32
            };
            let in_depth = depths(sphere).map(f32::log2) * per_octave + slice_offset;
            for (axis, span) in [on_screen(0), on_screen(1), in_depth].into_iter().enumerate() {
                // The bit is flipped where the lamp starts and after it ends; the sweep below fills in between.
                let ends = [span.min_element() - 0.01, span.max_element() + 1.01];
                ends.into_iter().for_each(|end| {
                    masks[(firsts[axis] + (end as usize).min(counts[axis])) * width + lamp / 32] ^=
                        1 << (lamp % 32)
                });
            }
        }
        for strip in 1..firsts[2] + SLICES {
            let (before, after) = masks[(strip - 1) * width..].split_at_mut(width);
            after.iter_mut().zip(before).for_each(|(word, above)| *word ^= *above);
        }
        spans.extend(masks[firsts[2] * width..].chunks(width).take(SLICES).map(|mask| {
            let used = |word: &u32| *word != 0;
            let (first, last) = (mask.iter().position(used), mask.iter().rposition(used));
            first.zip(last).map_or([0; 4], |(first, last)| [first as u32 / 4, last as u32 / 4 + 1, 0, 0])
        }));

        let starts = firsts.map(|first| (first_texel + first * texels) as u32);
        scene.cluster_layout = UVec3::from(starts).extend(texels as u32);
        scene.cluster_scale =
            (strips.as_vec2() / camera.size.as_vec2()).extend(per_octave).extend(slice_offset);
    }
}
