//! Internal to Maquette: lays out the HUD's nodes, works its controls, and paints it as quads.
//!
//! The layout is a function of the scene and the picture's size alone, and is brought up to date by whoever needs
//! it. Only [`Hud::tick`] and [`Hud::set_focus`] change what the controls remember, so drawing never changes a game.

mod controls;
mod elements;
mod layout;
mod library;
mod navigate;
mod paint;

pub use controls::{Controls, Direction, HudEvent, HudEventKind, Press, Taken};
use glam::{UVec2, Vec2};
pub use layout::Rect;
use maquette_core::Handle;
use maquette_format::{Result, Text, property::Property};
use maquette_scene::{Node, Scene};

/// The units that every picture shows at least.
const LEAST_SHOWN: Vec2 = Vec2::new(1280.0, 720.0);

/// Pixels to a unit, in a picture of `size`.
pub fn scale(size: UVec2) -> f32 {
    (size.max(UVec2::ONE).as_vec2() / LEAST_SHOWN).min_element()
}

/// Each has a text of its own on the panel of errors, in this order.
#[derive(Clone, Copy)]
pub enum ErrorSource {
    Saves,
    Scripts,
}

#[derive(Default)]
pub struct Hud {
    elements: elements::Elements,
    library: library::Library,
    state: controls::State,
    atlas: paint::Atlas,
    errors: Option<paint::ErrorPanel>,
    /// By [`ErrorSource`].
    error_texts: [String; 2],
    /// Kept so that painting allocates nothing.
    roots: Vec<paint::Root>,
    opacities: Vec<f32>,
}

impl Hud {
    /// Brings the layout up to date for a picture of `size`.
    fn refresh(&mut self, scene: &mut Scene, size: UVec2) {
        let screen = size.max(UVec2::ONE).as_vec2() / scale(size);
        if self.elements.sync(scene, &mut self.library, screen) {
            layout::arrange(&mut self.elements, scene);
        }
    }

    /// Whether any node is an element.
    pub fn is_used(&mut self, scene: &mut Scene) -> bool {
        self.elements.any(scene)
    }

    /// The box of an element that is shown. In a label it is measured from the label's place.
    pub fn rect(&mut self, scene: &mut Scene, size: UVec2, node: Handle<Node>) -> Option<Rect> {
        self.refresh(scene, size);
        self.elements.find(node).map(|shown| shown.rect)
    }

    /// The width and height of `text` when it may be `width` wide.
    pub fn measure(&mut self, scene: &mut Scene, text: &Text, width: Option<f32>) -> Result<Vec2> {
        text.check()?;
        width.check()?;
        let mut words = elements::Words::new(text, &mut self.library, scene);
        let height = words.wrap(text, width.unwrap_or(f32::INFINITY));
        Ok(Vec2::new(words.lines.width() * text.size, height))
    }

    /// Shows `text` over everything, until that source gives an empty one.
    pub fn show_errors(&mut self, source: ErrorSource, text: &str) {
        if self.error_texts[source as usize] != text {
            self.error_texts[source as usize] = text.into();
            let all = self.error_texts.join("\n\n");
            self.errors = Some(all.trim()).filter(|all| !all.is_empty()).map(paint::ErrorPanel::new);
        }
    }
}
