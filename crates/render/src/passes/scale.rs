//! Copies a picture to a target of any size, for a render scale other than 1.

use crate::{
    recorder::{Inputs, Program, Recorder},
    resources::Target,
    uniforms::Features,
};

pub const PROGRAM: Program = Program::new("scale", &[include_str!("scale.wgsl")]);

pub fn record(frame: &mut Recorder, picture: &Target, target: &Target) {
    frame.fullscreen(
        "scale",
        &PROGRAM,
        Features::default(),
        Inputs { picture: Some(picture), ..Default::default() },
        target,
    );
}
