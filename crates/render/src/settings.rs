//! The environment as it is drawn: under the ceiling of its quality preset, and without what has no effect.

use glam::UVec2;
use maquette_format::{Environment, Quality};

pub fn effective(environment: &Environment) -> Environment {
    let mut drawn = environment.clone();
    drawn.ssao = drawn
        .ssao
        .filter(|ssao| ssao.shadow * ssao.shadow_radius + ssao.highlight * ssao.highlight_radius > 0.0);
    drawn.fog = drawn.fog.filter(|fog| fog.density > 0.0);
    let (render_scale, cascades, shadow_size, shadow_budget, lights, lod_factor) = match drawn.quality {
        Quality::Low => (0.75, 2, 1024, 1, 256, 4.0),
        Quality::Medium => (1.0, 3, 1536, 4, 1024, 2.0),
        _ => return drawn,
    };
    drawn.render_scale = drawn.render_scale.min(render_scale);
    drawn.max_lights = drawn.max_lights.min(lights);
    drawn.lod_error *= lod_factor;
    let shadows = &mut drawn.shadows;
    (shadows.cascades, shadows.size) = (shadows.cascades.min(cascades), shadows.size.min(shadow_size));
    (shadows.budget, shadows.atlas_size) =
        (shadows.budget.min(shadow_budget), shadows.atlas_size.min(2 * shadow_size));
    if drawn.quality == Quality::Low {
        (drawn.ssao, drawn.bloom) = (None, 0.0);
    }
    drawn.ssao = drawn.ssao.map(|ssao| ssao.half_resolution(true));
    drawn
}

/// The size at which the scene is drawn for a picture of `size`.
pub fn scaled(size: UVec2, scale: f32, largest_side: u32) -> UVec2 {
    (size.as_vec2() * scale).round().as_uvec2().clamp(UVec2::ONE, UVec2::splat(largest_side))
}
