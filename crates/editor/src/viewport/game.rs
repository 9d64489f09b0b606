//! The viewport while the game plays: who has the keyboard and the mouse.

use egui::{Event, EventFilter, Key, MouseWheelUnit, PointerButton, Response};
use glam::Vec2;

use crate::Play;

/// As in the game's own window.
const POINTS_A_NOTCH: f32 = 40.0;

/// The game has the keyboard from its start or a click in it, until a click elsewhere. It may then capture the
/// mouse, which Escape frees.
#[derive(Default)]
pub struct Controls {
    pub has_keys: bool,
    pub has_mouse: bool,
    is_mouse_freed: bool,
}

fn name_of(button: PointerButton) -> &'static str {
    match button {
        PointerButton::Primary => "mouse:left",
        PointerButton::Secondary => "mouse:right",
        PointerButton::Middle => "mouse:middle",
        PointerButton::Extra1 => "mouse:back",
        PointerButton::Extra2 => "mouse:forward",
    }
}

impl Controls {
    /// Keys, and all that a captured mouse does, reach the game straight from the window.
    pub fn follow(&mut self, response: &Response, play: &mut Play) {
        let (ctx, is_over, had_keys) = (&response.ctx, response.contains_pointer(), self.has_keys);
        let (input, scale) = (play.engine.input(), ctx.pixels_per_point());
        self.has_keys |= std::mem::take(&mut play.asks_for_keys);
        for event in ctx.input(|input| input.events.clone()) {
            match event {
                Event::PointerMoved(at) if !self.has_mouse => {
                    let pixels = (at - response.rect.min) * scale;
                    input.send_mouse_position(Vec2::new(pixels.x, pixels.y));
                }
                Event::PointerButton { pressed: true, .. } if !is_over => self.has_keys = false,
                Event::PointerButton { pressed: true, .. } if self.is_mouse_freed => {
                    (self.has_keys, self.is_mouse_freed) = (true, false);
                }
                Event::PointerButton { button, pressed, .. } => {
                    self.has_keys |= pressed;
                    input.send(name_of(button), pressed);
                }
                Event::MouseWheel { unit, delta, .. } if is_over => {
                    input.send_mouse_wheel(
                        delta.y / if unit == MouseWheelUnit::Point { POINTS_A_NOTCH } else { 1.0 },
                    );
                }
                Event::Key { key: Key::Escape, pressed: true, .. } => self.is_mouse_freed |= self.has_mouse,
                Event::WindowFocused(false) => input.release_all(),
                _ => {}
            }
        }
        if had_keys && !self.has_keys {
            input.release_all();
        }
        self.is_mouse_freed &= input.is_mouse_captured();
        let is_wanted = input.is_mouse_captured() && !self.is_mouse_freed && ctx.input(|input| input.focused);
        self.has_mouse = self.has_keys && is_wanted && !play.is_paused;
        if self.has_keys {
            // Or Tab and the arrows would wander through the editor's buttons, and Space would press one.
            response.request_focus();
            let all = EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
            ctx.memory_mut(|memory| memory.set_focus_lock_filter(response.id, all));
        }
        if self.has_mouse {
            ctx.set_cursor_icon(egui::CursorIcon::None);
        }
    }

    pub fn hint(&self, play: &Play) -> &'static str {
        match self {
            _ if play.is_paused => "Paused: F7 steps, F5 goes on, F8 stops",
            Self { has_mouse: true, .. } => "Playing: Escape frees the mouse, F8 stops",
            Self { has_keys: true, is_mouse_freed: false, .. } => "Playing: F6 pauses, F8 stops",
            _ => "Playing: click the picture to control the game",
        }
    }
}
