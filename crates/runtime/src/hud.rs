//! The HUD's place in the tick: it reads the controls before the game does, and hides from it those that it uses.

use glam::Vec2;
use maquette_core::Handle;
use maquette_format::{Result, Text};
use maquette_hud::{Controls, ErrorSource, HudEvent, HudEventKind, Press, Rect};
use maquette_scene::Node;

use crate::{Engine, Input};

const CLICK: &[&str] = &["mouse:left"];
const ACCEPT: &[&str] = &["key:enter", "key:space", "pad:south"];
const TAB: &str = "key:tab";
const SHIFT: &[&str] = &["key:shift_left", "key:shift_right"];
/// In the order of `Direction::ALL`.
const DIRECTIONS: [&[&str]; 4] = [
    &["key:up", "pad:dpad_up", "pad:left_stick_up"],
    &["key:down", "pad:dpad_down", "pad:left_stick_down"],
    &["key:left", "pad:dpad_left", "pad:left_stick_left"],
    &["key:right", "pad:dpad_right", "pad:left_stick_right"],
];

fn press(input: &Input, controls: &[&str]) -> Press {
    Press {
        pressed: controls.iter().any(|control| input.raw_pressed(control)),
        held: controls.iter().any(|control| input.raw_held(control)),
    }
}

/// Only what has just gone down, since the game must see the release of whatever it saw pressed.
fn consume(input: &mut Input, controls: &[&str]) {
    for control in controls {
        if input.raw_pressed(control) {
            input.consume(control);
        }
    }
}

/// What the player does with the HUD, and where its elements are. The elements themselves are nodes, made with
/// [`NodeDesc::text`](maquette_format::NodeDesc::text) and the like.
///
/// Lengths are in units. The picture shows at least 1280 by 720 of them, whatever its size in pixels.
///
/// ```
/// # use maquette::{glam::*, *};
/// # let mut engine = Engine::new();
/// # let scene = engine.scene();
/// let play = scene.spawn(NodeDesc::new().button(Button::default()).text("Play"))?;
/// engine.hud().set_focus(play)?;
/// engine.input().send("key:enter", true);
/// engine.tick();
/// engine.input().send("key:enter", false);
/// let mut clicked = engine.hud().clicked(play);
/// engine.tick();
/// clicked |= engine.hud().clicked(play);
/// assert!(clicked);
/// # Ok::<(), Problem>(())
/// ```
pub struct Hud<'a>(&'a mut Engine);

impl Hud<'_> {
    /// What the player did to buttons and sliders in this tick, in order.
    pub fn events(&self) -> &[HudEvent] {
        self.0.hud.events()
    }

    /// Whether the button was clicked in this tick.
    pub fn clicked(&self, button: Handle<Node>) -> bool {
        self.events().iter().any(|event| (event.node, event.kind) == (button, HudEventKind::Click))
    }

    /// The control that keys and gamepads work. While there is none, they are the game's.
    pub fn focus(&self) -> Option<Handle<Node>> {
        self.0.hud.focus().filter(|&node| self.0.scene.contains(node))
    }

    /// Gives the focus to a button or a slider that shows and is enabled, or with `None` takes it away. An open menu
    /// then gives it to its first control.
    pub fn set_focus(&mut self, control: impl Into<Option<Handle<Node>>>) -> Result<()> {
        let size = self.0.size();
        self.0.hud.set_focus(&mut self.0.scene, size, control.into())
    }

    /// The enabled control that the mouse was over when this tick began.
    pub fn hovered(&self) -> Option<Handle<Node>> {
        self.0.hud.hovered().filter(|&node| self.0.scene.contains(node))
    }

    /// The box of an element that shows, with every edit so far. In a label it is measured from the label's place.
    pub fn rect(&mut self, element: Handle<Node>) -> Option<Rect> {
        let size = self.0.size();
        self.0.hud.rect(&mut self.0.scene, size, element)
    }

    /// The width and height of a text's lines, wrapped to `width` if that is given.
    pub fn measure(&mut self, text: &Text, width: impl Into<Option<f32>>) -> Result<Vec2> {
        self.0.hud.measure(&mut self.0.scene, text, width.into())
    }

    /// Pixels to a unit.
    pub fn scale(&self) -> f32 {
        maquette_hud::scale(self.0.size())
    }

    /// The picture's width and height in units.
    pub fn size(&self) -> Vec2 {
        self.0.size().as_vec2() / self.scale()
    }
}

impl Engine {
    /// Tells what the player did to buttons and sliders, and where they are.
    pub fn hud(&mut self) -> Hud<'_> {
        Hud(self)
    }

    /// Draws `text` on a panel over everything, until it is called with an empty one.
    #[doc(hidden)]
    pub fn show_errors(&mut self, text: &str) {
        self.hud.show_errors(ErrorSource::Scripts, text);
    }

    /// The same, above those, for saved files that did not cook.
    #[doc(hidden)]
    pub fn show_refused_saves(&mut self, text: &str) {
        self.hud.show_errors(ErrorSource::Saves, text);
    }

    pub(crate) fn tick_hud(&mut self) {
        if !self.hud.is_used(&mut self.scene) {
            return self.hud.rest(self.input.pointer());
        }
        let (size, input) = (self.size(), &mut self.input);
        let controls = Controls {
            pointer: input.pointer(),
            is_captured: input.is_mouse_captured(),
            click: press(input, CLICK),
            accept: press(input, ACCEPT),
            directions: DIRECTIONS.map(|controls| press(input, controls)),
            tab: i8::from(input.raw_pressed(TAB)) * if press(input, SHIFT).held { -1 } else { 1 },
        };
        let taken = self.hud.tick(&mut self.scene, size, &controls);
        if taken.click {
            consume(input, CLICK);
        }
        if taken.keys {
            DIRECTIONS.into_iter().chain([ACCEPT, &[TAB]]).for_each(|controls| consume(input, controls));
        }
    }
}
