//! What each control is doing in this tick, with the controls that follow from others: `pad:` from each pad, a
//! stick's four directions, the d-pad as a stick, and the wheel as two buttons.

use std::collections::BTreeMap;

use glam::Vec2;
use maquette_format::controls::{PADS, split_pad};

use super::Event;

const MOTION: &str = "mouse:motion";
const WHEEL: &str = "mouse:wheel";
pub const DIRECTIONS: [(&str, Vec2); 4] =
    [("up", Vec2::Y), ("down", Vec2::NEG_Y), ("left", Vec2::NEG_X), ("right", Vec2::X)];

/// It comes up later than it goes down, so that a trembling trigger is pressed once.
pub fn is_down(reach: f32, was_down: bool) -> bool {
    reach >= if was_down { 0.4 } else { 0.5 }
}

#[derive(Clone, Copy, Default)]
pub struct State {
    pub value: Vec2,
    pub down: bool,
    pub pressed: bool,
    pub released: bool,
    /// Hidden from game code until it has come up.
    consumed: bool,
}

#[derive(Default)]
pub struct Controls {
    states: BTreeMap<String, State>,
    /// What events have set, where that is not zero.
    sent: BTreeMap<String, Vec2>,
    /// Turns of a touchpad's wheel that do not yet make a notch.
    part_notch: f32,
    pub pointer: Option<Vec2>,
    pub is_captured: bool,
    pub pads: u8,
}

impl Controls {
    pub fn raw(&self, name: &str) -> State {
        self.states.get(name).copied().unwrap_or_default()
    }

    pub fn get(&self, name: &str) -> State {
        Some(self.raw(name)).filter(|state| !state.consumed).unwrap_or_default()
    }

    pub fn pressed(&self) -> impl Iterator<Item = &str> {
        self.states
            .iter()
            .filter(|(_, state)| state.pressed && !state.consumed)
            .map(|(name, _)| name.as_str())
    }

    pub fn sent(&self) -> impl Iterator<Item = &str> {
        self.sent.keys().map(String::as_str)
    }

    pub fn consume(&mut self, control: &str) {
        // Each pad's own name for it goes too, and so does the stick or d-pad of which it is a direction.
        let part = split_pad(control).map(|(_, part)| part);
        let whole = part.and_then(whole_of);
        for (name, state) in &mut self.states {
            let is_same_part = split_pad(name).is_some_and(|(_, other)| [part, whole].contains(&Some(other)));
            state.consumed |= (name == control || is_same_part) && (state.down || state.released);
        }
    }

    pub fn begin_tick(&mut self) {
        for (name, state) in &mut self.states {
            (state.pressed, state.released) = (false, false);
            state.consumed &= state.down;
            if name == MOTION || name.starts_with(WHEEL) {
                *state = State { released: state.down, ..State::default() };
            }
        }
    }

    pub fn apply(&mut self, event: &Event) {
        match *event {
            Event::Control(ref name, value) => {
                _ = if value == Vec2::ZERO {
                    self.sent.remove(name)
                } else {
                    self.sent.insert(name.clone(), value)
                };
                match split_pad(name) {
                    Some((pad, part)) => self.set_pad(pad, part),
                    None => self.set(name, value),
                }
            }
            Event::Pointer(position) => {
                let old = self.pointer.replace(position).filter(|_| !self.is_captured);
                self.apply(&Event::Motion(position - old.unwrap_or(position)));
            }
            Event::Motion(pixels) => self.set(MOTION, self.raw(MOTION).value + pixels * Vec2::new(1.0, -1.0)),
            Event::Wheel(notches) => {
                self.set(WHEEL, self.raw(WHEEL).value + Vec2::X * notches);
                self.part_notch += notches;
                if self.part_notch.abs() >= 1.0 {
                    self.set(
                        if self.part_notch > 0.0 { "mouse:wheel_up" } else { "mouse:wheel_down" },
                        Vec2::X,
                    );
                    self.part_notch = self.part_notch.fract();
                }
            }
            Event::Pads(count) => self.pads = count,
        }
    }

    fn set(&mut self, name: &str, value: Vec2) {
        if !self.states.contains_key(name) {
            self.states.insert(name.into(), State::default());
        }
        let Some(state) = self.states.get_mut(name) else { return };
        let down = is_down(value.length(), state.down);
        state.consumed &= state.down || !down;
        state.pressed |= down && !state.down;
        state.released |= state.down && !down;
        (state.value, state.down) = (value, down);
    }

    fn set_pad(&mut self, pad: usize, part: &str) {
        let device = |pad: usize| if pad == 0 { "pad".into() } else { format!("pad{pad}") };
        // No device sends one direction of a stick, but a test may, and that pushes the stick.
        let part = whole_of(part).filter(|whole| whole.ends_with("_stick")).unwrap_or(part);
        let each: [Vec2; PADS + 1] =
            std::array::from_fn(|pad| self.sent_to(&format!("{}:{part}", device(pad))));
        if pad > 0 {
            self.set_part(&device(pad), part, each[pad]);
        }
        self.set_part("pad", part, strongest(each.into_iter()));
    }

    fn sent_to(&self, control: &str) -> Vec2 {
        let sent = |name: &str| self.sent.get(name).copied().unwrap_or_default();
        if !control.ends_with("_stick") {
            return sent(control);
        }
        let pushes = DIRECTIONS.map(|(name, way)| way * sent(&format!("{control}_{name}")).x);
        strongest([sent(control), pushes.into_iter().sum::<Vec2>().clamp_length_max(1.0)].into_iter())
    }

    fn set_part(&mut self, device: &str, part: &str, value: Vec2) {
        self.set(&format!("{device}:{part}"), value);
        if part.ends_with("_stick") || part == "dpad" {
            for (name, direction) in DIRECTIONS {
                self.set(&format!("{device}:{part}_{name}"), Vec2::X * value.dot(direction).max(0.0));
            }
        } else if part.starts_with("dpad_") {
            let each = DIRECTIONS.map(|(name, way)| way * self.raw(&format!("{device}:dpad_{name}")).value.x);
            self.set(&format!("{device}:dpad"), each.into_iter().sum::<Vec2>().clamp_length_max(1.0));
        }
    }
}

/// The stick or the d-pad of which a part is one direction.
fn whole_of(part: &str) -> Option<&str> {
    DIRECTIONS.iter().find_map(|(name, _)| part.strip_suffix(name)?.strip_suffix('_'))
}

/// The longest, and the first among equals.
pub fn strongest(values: impl Iterator<Item = Vec2>) -> Vec2 {
    values.fold(
        Vec2::ZERO,
        |best, value| if value.length_squared() > best.length_squared() { value } else { best },
    )
}

/// Takes out a round dead zone and stretches the rest, so that the result starts from zero and keeps its direction.
pub fn past_dead_zone(control: &str, value: Vec2, dead_zone: f32) -> Vec2 {
    if split_pad(control).is_none() {
        return value;
    }
    value.normalize_or_zero() * ((value.length() - dead_zone) / (1.0 - dead_zone)).clamp(0.0, 1.0)
}
