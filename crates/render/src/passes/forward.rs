//! Draws what the G-buffer cannot hold, far to near and with the same lights: blended and additive surfaces, and
//! those that ignore or do not write depth.

use super::gbuffer::GBuffer;
use crate::{
    draw_list::{DrawLists, Draws},
    recorder::{Depth, Recorder},
    resources::{Batches, Target},
};

pub const SOURCE: &str = include_str!("forward.wgsl");

pub fn record(
    frame: &mut Recorder,
    gbuffer: &GBuffer,
    lists: &DrawLists,
    draws: Draws,
    batches: &Batches,
    hdr: &Target,
) {
    if draws.is_empty() {
        return;
    }
    let lights = frame.lights_group.clone();
    frame.pass("forward", Some((hdr, None)), Depth::Keep(&gbuffer.depth.view), |pass, stats| {
        pass.set_bind_group(3, lights.as_ref(), &[]);
        lists.record(pass, draws, batches, false, stats);
    });
}
