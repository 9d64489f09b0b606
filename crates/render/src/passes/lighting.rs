//! Lights the G-buffer, and draws the sky where it is empty. The depth test sends each pixel to one or the other.
//!
//! Alpha is how much of the background colour is covered. Where no later pass needs the light itself, this pass
//! tone-maps too, and there is no HDR picture at all.

use glam::Vec3;
use wgpu::CompareFunction;

use super::{gbuffer::GBuffer, ssao, tonemap};
use crate::{
    layouts::DEPTH,
    recorder::{Depth, Inputs, Program, Recorder, cover},
    resources::Target,
    shaders::depth_state,
    uniforms::Features,
};

const SOURCES: &[&str] = &[tonemap::CURVES, ssao::BLUR, include_str!("lighting.wgsl")];
pub const SURFACES: Program = Program {
    uses_lights: true,
    adjust: |recipe| recipe.depth = Some(depth_state(DEPTH, CompareFunction::Less, false)),
    ..Program::new("light_surfaces", SOURCES)
};
pub const SKY: Program = Program {
    uses_lights: true,
    adjust: |recipe| recipe.depth = Some(depth_state(DEPTH, CompareFunction::Equal, false)),
    ..Program::new("draw_sky", SOURCES)
};

pub fn record(
    frame: &mut Recorder,
    features: Features,
    background: Option<Vec3>,
    gbuffer: &GBuffer,
    occlusion: Option<&Target>,
    target: &Target,
) {
    let surfaces = frame.pipeline(&SURFACES, features.without(&[Features::SSAO_HIGHLIGHT]), target.format);
    let for_sky = features.only(&[
        Features::SKY_IMAGE,
        Features::FOG,
        Features::ACES,
        Features::NEUTRAL,
        Features::TONEMAP_AT_ONCE,
    ]);
    let sky = background.is_none().then(|| frame.pipeline(&SKY, for_sky, target.format));
    let (inputs, lights) =
        (frame.inputs(Inputs { extra: occlusion, ..gbuffer.inputs() }), frame.lights_group.clone());

    let clear = background.map(|color| {
        let [r, g, b] = color.as_dvec3().to_array();
        if features.has(Features::TONEMAP_AT_ONCE) {
            wgpu::Color { r, g, b, a: 1.0 }
        } else {
            wgpu::Color::TRANSPARENT
        }
    });
    frame.pass("lighting", Some((target, clear)), Depth::Keep(&gbuffer.depth_to_test.view), |pass, stats| {
        pass.set_bind_group(1, &inputs, &[]);
        pass.set_bind_group(3, lights.as_ref(), &[]);
        [&surfaces].into_iter().chain(&sky).for_each(|pipeline| cover(pass, pipeline, 0, stats));
    });
}
