//! A small picture with nothing implied, so that a pixel holds the radiance that a formula gives.

use std::ops::{Deref, DerefMut};

use maquette::{
    Antialias, Camera, Engine, Environment, Handle, Node, NodeDesc, Tonemap,
    glam::{UVec2, Vec3},
};

pub struct Stage(Engine);

/// A frame in linear light.
#[derive(PartialEq)]
pub struct Frame {
    pub size: UVec2,
    pub pixels: Vec<Vec3>,
}

impl Stage {
    /// Black and unlit, with no sky, tone curve or effect.
    pub fn new(width: u32, height: u32) -> Self {
        let mut stage = Self(Engine::new());
        stage.set_size(width, height);
        stage.environment(|all| {
            (all.background, all.ambient) = (Some(Vec3::ZERO), Some(Vec3::ZERO));
            (all.tonemap, all.antialias, all.bloom, all.ssao) = (Tonemap::None, Antialias::None, 0.0, None);
        });
        stage
    }

    pub fn environment(&mut self, change: impl FnOnce(&mut Environment)) {
        let mut environment = self.scene().environment().clone();
        change(&mut environment);
        self.scene().set_environment(environment).unwrap();
    }

    pub fn spawn(&mut self, desc: NodeDesc) -> Handle<Node> {
        self.scene().spawn(desc).unwrap()
    }

    /// A camera of 60°.
    pub fn camera(&mut self, from: Vec3, at: Vec3) -> Handle<Node> {
        self.spawn(NodeDesc::new().camera(Camera::default()).position(from).looking_at(at))
    }

    /// Draws a frame, and asserts that it is finite and that nothing was reported.
    #[track_caller]
    pub fn render(&mut self) -> Frame {
        let frame = self.render_with_problems();
        assert_eq!(self.scene().take_problems(), []);
        frame
    }

    #[track_caller]
    pub fn render_with_problems(&mut self) -> Frame {
        let frame = Frame { size: self.size(), pixels: self.linear_screenshot().unwrap() };
        assert!(frame.pixels.iter().all(|pixel| pixel.is_finite()), "the picture has a NaN or an infinity");
        frame
    }
}

impl Deref for Stage {
    type Target = Engine;

    fn deref(&self) -> &Engine {
        &self.0
    }
}

impl DerefMut for Stage {
    fn deref_mut(&mut self) -> &mut Engine {
        &mut self.0
    }
}

impl Frame {
    /// Counted from the top left.
    pub fn at(&self, x: u32, y: u32) -> Vec3 {
        self.pixels[(y * self.size.x + x) as usize]
    }

    pub fn centre(&self) -> Vec3 {
        self.at(self.size.x / 2, self.size.y / 2)
    }
}

/// Asserts that no channel differs by more than `tolerance`.
#[track_caller]
pub fn assert_near(found: Vec3, expected: Vec3, tolerance: f32) {
    assert!(found.abs_diff_eq(expected, tolerance), "found {found}, expected {expected} within {tolerance}");
}
