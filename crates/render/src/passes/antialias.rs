//! Smooths jagged edges in the finished picture, after Timothy Lottes's FXAA.

use crate::{
    recorder::{Inputs, Program, Recorder},
    resources::Target,
    uniforms::Features,
};

pub const PROGRAM: Program = Program::new("antialias", &[include_str!("antialias.wgsl")]);

pub fn record(frame: &mut Recorder, picture: &Target, target: &Target) {
    frame.fullscreen(
        "antialias",
        &PROGRAM,
        Features::default(),
        Inputs { picture: Some(picture), ..Default::default() },
        target,
    );
}
