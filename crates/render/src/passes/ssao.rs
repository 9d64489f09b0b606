//! Two-sided ambient occlusion from the G-buffer. The pass that reads it blurs it, which saves a pass.

use glam::Vec4;
use maquette_format::Ssao;

use super::gbuffer::GBuffer;
use crate::{
    layouts::{DEPTH, HDR},
    recorder::{Depth, Program, Recorder, cover},
    resources::Target,
    shaders::depth_state,
    uniforms::{Features, SceneUniform},
};

/// For passes that read the occlusion, as their `extra` input.
pub const BLUR: &str = include_str!("ssao_blur.wgsl");
const SOURCES: &[&str] = &[include_str!("ssao.wgsl")];
/// At full resolution the depth test skips the sky.
pub const FULL: Program = Program {
    adjust: |recipe| recipe.depth = Some(depth_state(DEPTH, wgpu::CompareFunction::Less, false)),
    ..Program::new("occlude_surfaces", SOURCES)
};
pub const HALF: Program = Program::new("occlude_halved", SOURCES);
/// Its depth is far from any surface's, so the blur leaves it out.
const SKY: wgpu::Color = wgpu::Color { r: 0.0, g: 0.0, b: 1e4, a: 0.0 };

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
    let (program, clear, depth) = match scene.ssao_step {
        1 => (&FULL, Some(SKY), Depth::Keep(&gbuffer.depth_to_test.view)),
        _ => (&HALF, None, Depth::None),
    };
    let pipeline = frame.pipeline(program, features.only(&[Features::SSAO_HIGHLIGHT]), HDR);
    let inputs = frame.inputs(gbuffer.inputs());
    frame.pass("ssao", Some((&target, clear)), depth, |pass, stats| {
        pass.set_bind_group(1, &inputs, &[]);
        cover(pass, &pipeline, 0, stats);
    });
    Some(target)
}
