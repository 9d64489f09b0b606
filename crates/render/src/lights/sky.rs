//! The procedural sky, and a cooked one on the GPU.

use std::sync::LazyLock;

use glam::{UVec3, Vec2, Vec3};
use maquette_core::color::luminance;
use maquette_format::{Environment, Sky};

use crate::{Gpu, layouts::HDR, resources::write_mip, uniforms::SceneUniform};

const ZENITH: Vec3 = Vec3::new(0.15, 0.31, 0.68);
const HORIZON: Vec3 = Vec3::new(0.62, 0.72, 0.84);
const GROUND: Vec3 = Vec3::new(0.19, 0.19, 0.2);
/// How much of the sky's blue its diffuse light keeps. An eye adapts to the rest, and a picture cannot.
const TINT: f32 = 0.45;

/// `maq_sky_gradient` in `shaders/sky.wgsl`, with a sharp horizon.
fn gradient(height: f32) -> Vec3 {
    let haze = (1.0 - height.abs()).powi(4);
    if height > 0.0 { ZENITH.lerp(HORIZON, haze) } else { GROUND.lerp(HORIZON, haze * 0.85) }
}

static DIFFUSE: LazyLock<[Vec3; 9]> = LazyLock::new(|| {
    // Bands of equal height have equal area, and four directions round each cancel all that depends on azimuth.
    let bands = (0..128).map(|band| (band as f32 + 0.5) / 64.0 - 1.0);
    Sky::diffuse_from(bands.flat_map(|height| {
        let light = Vec3::splat(luminance(gradient(height))).lerp(gradient(height), TINT);
        [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z]
            .map(|side| (side * (1.0 - height * height).sqrt() + Vec3::Y * height, light, 1.0))
    }))
});

pub fn describe(sky: Option<&Sky>, environment: &Environment, scene: &mut SceneUniform) {
    scene.ambient = environment.ambient.unwrap_or_default();
    scene.sky_colors = [ZENITH, HORIZON, GROUND].map(|color| color.extend(0.0));
    scene.sky_diffuse = sky.map_or(*DIFFUSE, |sky| sky.diffuse).map(|term| term.extend(0.0));
    scene.sky_turn = Vec2::from_angle(environment.sky_rotation.to_radians());
    scene.sky_intensity = environment.sky_intensity;
    scene.sky_last_mip = sky.map_or(0.0, |sky| sky.mips.len() as f32 - 1.0);
}

/// Without a sky, a black cube of one pixel.
pub fn upload(gpu: &Gpu, sky: Option<&Sky>) -> wgpu::TextureView {
    let (side, mips) = sky.map_or((1, 1), |sky| (sky.size, sky.mips.len()));
    let texture = gpu.texture("sky", UVec3::new(side, side, 6), mips, HDR, wgpu::TextureUsages::COPY_DST);
    if let Some(sky) = sky {
        sky.mips
            .iter()
            .enumerate()
            .for_each(|(level, bytes)| write_mip(gpu, &texture, level, sky.encoding, bytes));
    }
    texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(wgpu::TextureViewDimension::Cube),
        ..Default::default()
    })
}
