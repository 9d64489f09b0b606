//! From exposed light to what a screen can show, over the background colour.

use crate::{
    recorder::{Inputs, Program, Recorder},
    resources::Target,
    uniforms::Features,
};

pub const CURVES: &str = include_str!("tone_curves.wgsl");
pub const PROGRAM: Program = Program::new("tonemap", &[CURVES, include_str!("tonemap.wgsl")]);

pub fn record(
    frame: &mut Recorder,
    features: Features,
    hdr: &Target,
    bloom: Option<&Target>,
    target: &Target,
) {
    let inputs = Inputs { picture: Some(hdr), extra: bloom, ..Default::default() };
    frame.fullscreen(
        "tonemap",
        &PROGRAM,
        features.only(&[Features::ACES, Features::NEUTRAL, Features::BLOOM]),
        inputs,
        target,
    );
}
