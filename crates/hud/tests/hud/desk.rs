//! A scene and its HUD, in a picture where a unit is a pixel.

use glam::{Affine3A, UVec2, Vec2};
use maquette_assets::Asset;
use maquette_core::Handle;
use maquette_format::{Camera, Font, NodeDesc, Text};
use maquette_frame::{HudFrame, View};
use maquette_hud::Hud;
use maquette_scene::{Node, Scene};
use maquette_testing::fonts::FontFile;

pub struct Desk {
    pub scene: Scene,
    pub hud: Hud,
    pub size: UVec2,
    _font: Asset<Font>,
}

/// Letters are half an em wide and a space is a quarter.
pub fn boxes() -> FontFile {
    let letters = FontFile::default().glyphs("abcdef-", 500, [100, 0, 400, 700]);
    letters.glyphs(" \u{a0}", 250, [0; 4]).kern('e', 'f', -200)
}

/// In the font [`boxes`], where a letter is 10 by 20.
pub fn text(words: &str) -> Text {
    Text::new(words).font("boxes").size(20.0).line_height(1.0)
}

impl Desk {
    pub fn new() -> Self {
        let mut scene = Scene::default();
        let _font = scene.assets().add("boxes", Font::new(boxes().ttf())).unwrap();
        Self { scene, hud: Hud::default(), size: UVec2::new(1280, 720), _font }
    }

    pub fn add(&mut self, parent: impl Into<Option<Handle<Node>>>, desc: NodeDesc) -> Handle<Node> {
        let node = self.scene.spawn(desc).unwrap();
        self.scene.set_parent(node, parent).unwrap();
        node
    }

    /// Left, top, width and height.
    pub fn rect(&mut self, node: Handle<Node>) -> Option<[f32; 4]> {
        let rect = self.hud.rect(&mut self.scene, self.size, node)?;
        Some([rect.position.x, rect.position.y, rect.size.x, rect.size.y])
    }

    #[track_caller]
    pub fn assert_rect(&mut self, node: Handle<Node>, expected: [f32; 4]) {
        let found = self.rect(node).expect("it shows");
        assert!(glam::Vec4::from(found).abs_diff_eq(expected.into(), 1e-3), "{found:?} is not {expected:?}");
    }

    pub fn measure(&mut self, text: &Text, width: impl Into<Option<f32>>) -> Vec2 {
        (self.hud.measure(&mut self.scene, text, width.into()).unwrap() * 100.0).round() / 100.0
    }

    pub fn paint(&mut self) -> &HudFrame {
        let lens = Camera::default().lens();
        let view = View { world_from_view: Affine3A::IDENTITY, lens, culling: true, post: Vec::new() };
        self.hud.paint(&mut self.scene, &view, self.size);
        &self.scene.frame_data().hud
    }

    pub fn problems(&mut self) -> Vec<String> {
        self.scene.take_problems().iter().map(ToString::to_string).collect()
    }
}
