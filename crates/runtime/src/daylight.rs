//! The sun that comes with the procedural sky.

use glam::Vec3;
use maquette_format::{Light, LightKind};
use maquette_frame::{FrameData, PlacedLight};

const LUX: f32 = 2.8;
const COLOR: Vec3 = Vec3::new(1.0, 0.95, 0.86);
/// The way its light travels: over the shoulder of a camera that faces +Z, or of the framing camera, which faces
/// the fronts of models.
const DIRECTION: Vec3 = Vec3::new(-0.5, -0.72, 0.48);
const FRAMED_DIRECTION: Vec3 = Vec3::new(-0.12, -0.72, -0.68);

/// Adds it, unless the level has a sun or sets its own background, ambient light or sky.
pub fn add_sun(data: &mut FrameData, is_framed: bool) {
    let environment = &data.environment;
    let is_procedural =
        environment.background.is_none() && environment.ambient.is_none() && data.sky.is_none();
    if is_procedural && !data.lights.iter().any(|placed| placed.light.kind == LightKind::Sun) {
        data.lights.push(PlacedLight {
            light: Light::sun(LUX * environment.sky_intensity).color(COLOR).shadows(true),
            position: Vec3::ZERO,
            direction: if is_framed { FRAMED_DIRECTION } else { DIRECTION }.normalize(),
        });
    }
}
