//! What an editor lays over the picture: a grid that surfaces hide, and an outline around some instances.
//!
//! Those instances are drawn again by themselves, with their own pipelines, so the outline follows skinning,
//! displacement and cut-outs, and goes on faintly behind what hides them.

use maquette_frame::Aids;

use super::gbuffer::GBuffer;
use crate::{
    draw_list::{DrawLists, Draws},
    layouts::{DEPTH, GBUFFER, HDR},
    recorder::{Depth, Inputs, Program, Recorder, cover},
    resources::{Batches, Target},
    uniforms::Features,
};

const fn blended(entry: &'static str) -> Program {
    Program {
        adjust: |recipe| {
            let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
            recipe.color.iter_mut().for_each(|color| color.blend = blend);
        },
        ..Program::new(entry, &[include_str!("aids.wgsl")])
    }
}

fn lay_over(frame: &mut Recorder, entry: &'static str, inputs: Inputs, number: u32, target: &Target) {
    let pipeline = frame.pipeline(&blended(entry), Features::default(), target.format);
    let inputs = frame.inputs(inputs);
    frame.pass("editor's aids", Some((target, None)), Depth::None, |pass, stats| {
        pass.set_bind_group(1, &inputs, &[]);
        cover(pass, &pipeline, number, stats);
    });
}

pub fn record(
    frame: &mut Recorder,
    aids: &Aids,
    (lists, [deferred, forward], batches): (&DrawLists, [Draws; 2], &Batches),
    gbuffer: &GBuffer,
    target: &Target,
) {
    if let Some(normal) = aids.grid {
        lay_over(frame, "draw_grid", gbuffer.inputs(), normal as u32, target);
    }
    if deferred.is_empty() && forward.is_empty() {
        return;
    }
    let size = gbuffer.depth.size;
    let [samples, depth, light] =
        [("outlined samples", GBUFFER), ("outlined depth", DEPTH), ("outlined light", HDR)]
            .map(|(label, format)| frame.target(label, size, format));
    frame.pass("editor's aids", Some((&samples, None)), Depth::Clear(&depth.view), |pass, stats| {
        lists.record(pass, deferred, batches, false, stats);
    });
    let (lights, clear) = (frame.lights_group.clone(), Some(wgpu::Color::TRANSPARENT));
    frame.pass("editor's aids", Some((&light, clear)), Depth::Keep(&depth.view), |pass, stats| {
        pass.set_bind_group(3, lights.as_ref(), &[]);
        lists.record(pass, forward, batches, false, stats);
    });
    let mask = frame.target("outlined", size, wgpu::TextureFormat::R16Float);
    let inputs = Inputs { picture: Some(&light), depth: Some(&depth), ..Default::default() };
    let program = Program::new("mask_outlined", &[include_str!("aids.wgsl")]);
    frame.fullscreen("editor's aids", &program, Features::default(), inputs, &mask);
    lay_over(
        frame,
        "draw_outline",
        Inputs { picture: Some(&mask), ..gbuffer.inputs() },
        aids.outline_width,
        target,
    );
}
