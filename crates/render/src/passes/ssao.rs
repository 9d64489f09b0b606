//! Two-sided ambient occlusion from the G-buffer. The pass that reads it blurs it, which saves a pass.

use glam::Vec4;
use maquette_format::Ssao;

use super::gbuffer::GBuffer;
use crate::{
    layouts::HDR,
    recorder::{Program, Recorder},
    resources::Target,
    uniforms::{Features, SceneUniform},
};

/// For passes that read the occlusion, as their `extra` input.
pub const BLUR: &str = include_str!("ssao_blur.wgsl");
const PROGRAM: Program = Program::new("occlusion", &[include_str!("ssao.wgsl")]);

pub fn describe(ssao: &Ssao, scene: &mut SceneUniform) {
    scene.ssao =
        Vec4::new(ssao.shadow, ssao.highlight, ssao.shadow_radius.max(1e-9), ssao.highlight_radius.max(1e-9));
    (scene.ssao_direct, scene.ssao_step) = (ssao.direct, if ssao.half_resolution { 2 } else { 1 });
    scene.features = Features(scene.features)
        .with(Features::SSAO, true)
        .with(Features::SSAO_HIGHLIGHT, ssao.highlight > 0.0)
        .0;
}

pub fn record(frame: &mut Recorder, scene: &SceneUniform, gbuffer: &GBuffer) -> Option<Target> {
    let features = Some(Features(scene.features)).filter(|features| features.has(Features::SSAO))?;
    let target =
        frame.target("occlusion", gbuffer.depth.size.map(|side| side.div_ceil(scene.ssao_step)), HDR);
    frame.fullscreen("ssao", &PROGRAM, features.only(&[Features::SSAO_HIGHLIGHT]), gbuffer.inputs(), &target);
    Some(target)
}
