//! Shows one of the renderer's inner values in place of the lit picture.

use maquette_format::DebugView;

use super::{gbuffer::GBuffer, ssao};
use crate::{
    recorder::{Inputs, Program, Recorder},
    resources::Target,
    uniforms::Features,
};

const PROGRAM: Program =
    Program { uses_lights: true, ..Program::new("show_debug", &[ssao::BLUR, include_str!("debug.wgsl")]) };

/// The view's case in `debug.wgsl`; nothing for those that are drawn over the lit picture.
pub fn case(view: DebugView) -> Option<u32> {
    use DebugView::*;
    let cases =
        [BaseColor, Normal, Metallic, Roughness, Emissive, Depth, Node, Occlusion, Cascades, LightCount];
    cases.iter().position(|&case| case == view).map(|case| case as u32)
}

pub fn record(
    frame: &mut Recorder,
    features: Features,
    gbuffer: &GBuffer,
    occlusion: Option<&Target>,
    target: &Target,
) {
    let inputs = Inputs { extra: occlusion, ..gbuffer.inputs() };
    frame.fullscreen(
        "debug",
        &PROGRAM,
        features.only(&[Features::SSAO]).without(&[Features::ANY]),
        inputs,
        target,
    );
}
