//! Keys and the mouse. Events wait in a queue and take effect together, at the start of a tick.

use std::collections::BTreeSet;

use glam::Vec2;

/// The state of the controls in this tick.
///
/// A control is named like `"key:w"`, `"key:space"`, `"key:left"`, `"key:f3"` or `"mouse:left"`. A key's name is its
/// position on a US keyboard, whatever the layout.
#[derive(Default)]
pub struct Input {
    waiting: Vec<(String, bool)>,
    held: BTreeSet<String>,
    pressed: BTreeSet<String>,
    released: BTreeSet<String>,
    /// As of this tick, and as of now.
    mouse: [Mouse; 2],
}

#[derive(Clone, Copy, Default)]
struct Mouse {
    position: Option<Vec2>,
    motion: Vec2,
    wheel: f32,
}

impl Input {
    /// Whether it is down.
    pub fn held(&self, control: &str) -> bool {
        self.held.contains(control)
    }

    /// Whether it went down since the last tick.
    pub fn pressed(&self, control: &str) -> bool {
        self.pressed.contains(control)
    }

    /// Whether it came up since the last tick.
    pub fn released(&self, control: &str) -> bool {
        self.released.contains(control)
    }

    /// In pixels from the picture's top left.
    pub fn mouse_position(&self) -> Vec2 {
        self.mouse[0].position.unwrap_or_default()
    }

    /// The pixels that the mouse moved since the last tick.
    pub fn mouse_motion(&self) -> Vec2 {
        self.mouse[0].motion
    }

    /// The notches that the wheel turned since the last tick; away from the player is positive.
    pub fn mouse_wheel(&self) -> f32 {
        self.mouse[0].wheel
    }

    /// Presses or releases a control for the next tick.
    pub fn send(&mut self, control: &str, down: bool) {
        self.waiting.push((control.into(), down));
    }

    /// Moves the mouse for the next tick.
    pub fn send_mouse_position(&mut self, position: Vec2) {
        if position.is_finite() {
            let mouse = &mut self.mouse[1];
            mouse.motion += position - mouse.position.replace(position).unwrap_or(position);
        }
    }

    /// Turns the wheel for the next tick.
    pub fn send_mouse_wheel(&mut self, notches: f32) {
        if notches.is_finite() {
            self.mouse[1].wheel += notches;
        }
    }

    /// For when the window loses the keyboard, and will not hear of keys coming up.
    #[doc(hidden)]
    pub fn release_all(&mut self) {
        let down = self.held.iter().chain(self.waiting.iter().map(|(control, _)| control));
        let releases: Vec<_> = down.map(|control| (control.clone(), false)).collect();
        self.waiting.extend(releases);
    }

    pub(crate) fn begin_tick(&mut self) {
        self.pressed.clear();
        self.released.clear();
        for (control, down) in self.waiting.drain(..) {
            if down && self.held.insert(control.clone()) {
                self.pressed.insert(control);
            } else if !down && self.held.remove(&control) {
                self.released.insert(control);
            }
        }
        self.mouse = [self.mouse[1], Mouse { position: self.mouse[1].position, ..Mouse::default() }];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tap_between_two_ticks_is_seen_once() {
        let mut input = Input::default();
        [true, true, false].into_iter().for_each(|down| input.send("key:a", down));
        input.send("key:b", true);
        let state = |input: &Input, key| (input.pressed(key), input.held(key), input.released(key));
        input.begin_tick();
        assert_eq!(
            (state(&input, "key:a"), state(&input, "key:b")),
            ((true, false, true), (true, true, false))
        );
        input.release_all();
        input.begin_tick();
        assert_eq!(
            (state(&input, "key:a"), state(&input, "key:b")),
            ((false, false, false), (false, false, true))
        );
    }
}
