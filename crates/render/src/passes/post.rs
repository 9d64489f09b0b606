//! A camera's full-screen materials.

use std::sync::Arc;

use maquette_frame::{PostEffect, Problems};

use super::{gbuffer::GBuffer, scale};
use crate::{
    recorder::{Depth, Inputs, Recorder, cover},
    resources::{Batches, Target},
    surface::Request,
};

pub const SOURCE: &str = include_str!("post.wgsl");

/// A broken effect passes the picture on as it is. Returns the textures' group, which stays cached while held.
pub fn record(
    frame: &mut Recorder,
    effect: &PostEffect,
    (batches, problems): (&mut Batches, &mut Problems),
    gbuffer: &GBuffer,
    picture: &Target,
    target: &Target,
) -> Option<Arc<wgpu::BindGroup>> {
    let Some(pipeline) = Request::for_post(effect, target.format)
        .and_then(|request| batches.pipelines.get(frame.gpu, frame.layouts, request, problems))
    else {
        scale::record(frame, picture, target);
        return None;
    };
    let textures = batches.images.group(frame.gpu, frame.layouts, &effect.textures, problems);
    let inputs = frame.inputs(Inputs { picture: Some(picture), ..gbuffer.inputs() });
    frame.pass("post", Some((target, None)), Depth::None, |pass, stats| {
        pass.set_bind_group(1, &inputs, &[]);
        pass.set_bind_group(2, &*textures, &[]);
        cover(pass, &pipeline, effect.params, stats);
    });
    Some(textures)
}
