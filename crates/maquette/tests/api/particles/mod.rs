//! Particles, measured in pictures of the plane z = 0 at eight pixels to the metre.

mod emitting;
mod looks;
mod motion;

use maquette::{
    Blend, Camera, Handle, Node, NodeDesc, Particles,
    glam::{Vec2, Vec3},
};

use crate::stage::{Frame, Stage};

const SIDE: u32 = 128;
const PIXELS_A_METRE: f32 = 8.0;

fn stage_and_camera() -> (Stage, Handle<Node>) {
    let mut stage = Stage::new(SIDE, SIDE);
    let camera = Camera::orthographic(SIDE as f32 / PIXELS_A_METRE);
    let camera = stage.spawn(NodeDesc::new().camera(camera).position(Vec3::NEG_Z * 50.0));
    (stage, camera)
}

fn stage() -> Stage {
    stage_and_camera().0
}

/// One soft dot that stands still for four seconds.
fn dot() -> Particles {
    Particles::new().burst(1).speed(0.0).spread(0.0).lifetime(4.0).size(1.0).blend(Blend::Additive)
}

/// The same as a plain square.
fn square() -> Particles {
    dot().material("builtin:unlit")
}

fn emitter(stage: &mut Stage, particles: Particles) -> Handle<Node> {
    stage.spawn(NodeDesc::new().particles(particles))
}

fn run(stage: &mut Stage, ticks: u32) {
    (0..ticks).for_each(|_| stage.tick());
}

/// Where a picture's red light is, in metres along the world's X and Y.
struct Spread {
    /// In square metres of full light.
    area: f32,
    mean: Vec2,
    variance: Vec2,
}

fn spread(frame: &Frame) -> Spread {
    let place = |at: usize| {
        (SIDE as f32 / 2.0 - 0.5 - Vec2::new((at as u32 % SIDE) as f32, (at as u32 / SIDE) as f32))
            / PIXELS_A_METRE
    };
    let sum = |of: &dyn Fn(Vec2) -> Vec2| {
        frame.pixels.iter().enumerate().map(|(at, pixel)| of(place(at)) * pixel.x).sum::<Vec2>()
    };
    let light = sum(&|_| Vec2::ONE).x;
    let mean = sum(&|place| place) / light;
    Spread {
        area: light / PIXELS_A_METRE.powi(2),
        mean,
        variance: sum(&|place| (place - mean) * (place - mean)) / light,
    }
}

#[track_caller]
fn assert_close(found: Vec2, expected: Vec2, tolerance: f32) {
    assert!(found.abs_diff_eq(expected, tolerance), "found {found}, expected {expected} within {tolerance}");
}
