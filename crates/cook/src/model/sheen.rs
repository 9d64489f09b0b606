//! Sheen as plain colour: a matte surface that reflects as much light as the fibres do, over all directions.

use std::f32::consts::{PI, TAU};

use glam::Vec3;

/// The share of even light that a white sheen reflects: the lobe of `KHR_materials_sheen`, with Neubelt and
/// Pettineo's visibility, summed over the directions of the eye and of the light.
pub fn albedo(roughness: f32) -> f32 {
    const STEPS: usize = 24;
    let sharpness = roughness.clamp(0.1, 1.0).powi(-2);
    let steps = || (0..STEPS).map(|step| (step as f32 + 0.5) / STEPS as f32);
    let direction =
        |cos: f32, around: f32| (glam::Vec2::from_angle(around) * (1.0 - cos * cos).sqrt()).extend(cos);
    let reflected = |eye: Vec3, light: Vec3| {
        let sin2 = 1.0 - (eye + light).normalize().z.powi(2).min(1.0);
        let distribution = (2.0 + sharpness) * sin2.powf(sharpness / 2.0) / TAU;
        distribution / (4.0 * (eye.z + light.z - eye.z * light.z)) * (TAU * light.z) * (2.0 * eye.z)
    };
    let lights = || steps().flat_map(|cos| steps().map(move |around| direction(cos, around * PI)));
    let sum: f32 =
        steps().flat_map(|cos| lights().map(move |light| reflected(direction(cos, 0.0), light))).sum();
    sum / STEPS.pow(3) as f32
}

/// The factor under which a colour map whose mean is `map` looks, on average, like `factor` under `sheen`.
pub fn fold(factor: Vec3, map: Vec3, sheen: Vec3, roughness: f32) -> Vec3 {
    let sheen = sheen.clamp(Vec3::ZERO, Vec3::ONE) * albedo(roughness);
    // No factor brightens a black map, and a huge one would only bring out its noise.
    factor * (1.0 - sheen.max_element()) + sheen / map.max(Vec3::splat(0.02))
}
