//! Spreads the light above white: halves the picture again and again, then adds each size back onto the next.

use glam::UVec2;

use crate::{
    layouts::HDR,
    recorder::{Inputs, Program, Recorder},
    resources::Target,
    uniforms::Features,
};

const MOST_LEVELS: usize = 8;
/// The smallest level is at least this high, so the glow's size on the screen does not depend on resolution.
const SMALLEST: u32 = 8;

const SOURCES: &[&str] = &[include_str!("bloom.wgsl")];
pub const EXTRACT: Program = Program::new("bloom_extract", SOURCES);
pub const SHRINK: Program = Program::new("bloom_shrink", SOURCES);
pub const SPREAD: Program = Program {
    adjust: |recipe| {
        let add =
            wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::One, ..wgpu::BlendComponent::REPLACE };
        recipe
            .color
            .iter_mut()
            .for_each(|color| color.blend = Some(wgpu::BlendState { color: add, alpha: add }));
    },
    ..Program::new("bloom_spread", SOURCES)
};

/// How many levels the result is the sum of.
pub fn level_count(size: UVec2) -> usize {
    ((size.min_element() / SMALLEST).max(2).ilog2() as usize).min(MOST_LEVELS)
}

pub fn record(frame: &mut Recorder, hdr: &Target) -> Target {
    let level = |frame: &mut Recorder, level: usize| {
        frame.target("bloom", hdr.size.map(|side| side.div_ceil(2 << level)), HDR)
    };
    let draw = |frame: &mut Recorder, program, from: &Target, to: Target| {
        frame.fullscreen(
            "bloom",
            program,
            Features::default(),
            Inputs { picture: Some(from), ..Default::default() },
            &to,
        );
        to
    };
    let (count, first) = (level_count(hdr.size), level(frame, 0));
    let mut last = draw(frame, &EXTRACT, hdr, first);
    for (program, next) in
        (1..count).map(|next| (&SHRINK, next)).chain((0..count - 1).rev().map(|next| (&SPREAD, next)))
    {
        let next = level(frame, next);
        last = draw(frame, program, &last, next);
    }
    last
}
