//! From gamepads, which may come and go at any time, to the engine's names for controls.

use gilrs::{Axis, Button, EventType, Filter, Gilrs, GilrsBuilder, ev::filter::axis_dpad_to_button};
use glam::Vec2;
use maquette_format::controls::PADS;
use maquette_runtime::Input;

enum Change {
    Connected,
    Disconnected,
    Button(Button, f32),
    Axis(Axis, f32),
}

/// The pads that have a number, each with the system's id and its two sticks. A new one gets the lowest that is free.
#[derive(Default)]
struct Seats([Option<(usize, [Vec2; 2])>; PADS]);

pub struct Pads {
    /// Nothing where the system has no way to reach gamepads; the game then runs without.
    system: Option<Gilrs>,
    seats: Seats,
}

impl Pads {
    pub fn open(input: &mut Input) -> Self {
        // Its filters would add a dead zone of their own to the game's.
        let builder = GilrsBuilder::new().with_default_filters(false).set_update_state(false);
        let (system, mut seats) = (builder.with_force_feedback(false).build().ok(), Seats::default());
        for (id, _) in system.iter().flat_map(Gilrs::gamepads) {
            seats.follow(id.into(), Change::Connected, input);
        }
        Self { system, seats }
    }

    pub fn poll(&mut self, has_focus: bool, input: &mut Input) {
        let Some(system) = &mut self.system else { return };
        while let Some(event) = system.next_event().filter_ev(&axis_dpad_to_button, system) {
            system.update(&event);
            let change = match event.event {
                EventType::Connected => Change::Connected,
                EventType::Disconnected => Change::Disconnected,
                EventType::ButtonChanged(button, value, _) => Change::Button(button, value),
                EventType::AxisChanged(axis, value, _) => Change::Axis(axis, value),
                _ => continue,
            };
            // Without the focus, what they say goes nowhere, but where their sticks are is still noted.
            let is_heard = has_focus || matches!(change, Change::Connected | Change::Disconnected);
            let mut nowhere = Input::default();
            self.seats.follow(event.id.into(), change, if is_heard { input } else { &mut nowhere });
        }
    }
}

impl Seats {
    fn follow(&mut self, id: usize, change: Change, input: &mut Input) {
        let own = self.0.iter().position(|seat| seat.is_some_and(|(other, _)| other == id));
        let Some(at) = own.or_else(|| self.0.iter().position(Option::is_none)) else { return };
        let mut send = |part: &str, value| input.send_axis(&format!("pad{}:{part}", at + 1), value);
        match (change, &mut self.0[at]) {
            (Change::Button(button, value), Some(_)) => {
                button_name(button).into_iter().for_each(|name| send(name, Vec2::X * value))
            }
            (Change::Axis(axis, value), Some((_, sticks))) => {
                let axes = [Axis::LeftStickX, Axis::LeftStickY, Axis::RightStickX, Axis::RightStickY];
                let Some(index) = axes.iter().position(|known| *known == axis) else { return };
                sticks[index / 2][index % 2] = value;
                send(["left_stick", "right_stick"][index / 2], sticks[index / 2]);
            }
            (Change::Connected, seat @ None) => {
                *seat = Some((id, [Vec2::ZERO; 2]));
                input.send_pad_count(self.0.iter().flatten().count() as u8);
            }
            (Change::Disconnected, seat @ Some(_)) => {
                *seat = None;
                input.release_pad(at + 1);
                input.send_pad_count(self.0.iter().flatten().count() as u8);
            }
            _ => {}
        }
    }
}

fn button_name(button: Button) -> Option<&'static str> {
    Some(match button {
        Button::South => "south",
        Button::East => "east",
        Button::North => "north",
        Button::West => "west",
        Button::LeftTrigger => "left_bumper",
        Button::RightTrigger => "right_bumper",
        Button::LeftTrigger2 => "left_trigger",
        Button::RightTrigger2 => "right_trigger",
        Button::Select => "select",
        Button::Start => "start",
        Button::Mode => "home",
        Button::LeftThumb => "left_stick_press",
        Button::RightThumb => "right_stick_press",
        Button::DPadUp => "dpad_up",
        Button::DPadDown => "dpad_down",
        Button::DPadLeft => "dpad_left",
        Button::DPadRight => "dpad_right",
        Button::C | Button::Z | Button::Unknown => return None,
    })
}

#[cfg(test)]
mod tests {
    use maquette_runtime::Engine;

    use super::*;

    #[test]
    fn an_unplugged_pad_lets_go_and_leaves_its_number_to_the_next() {
        let (mut engine, mut seats) = (Engine::new(), Seats::default());
        let mut play = |changes: Vec<(usize, Change)>| {
            changes.into_iter().for_each(|(id, change)| seats.follow(id, change, engine.input()));
            engine.tick();
            let input = engine.input();
            let held = ["pad:south", "pad1:south", "pad2:south"].map(|name| input.held(name));
            (input.pad_count(), held, input.axis("pad:right_stick"))
        };
        let south = || Change::Button(Button::South, 1.0);
        let changes = vec![
            (7, Change::Connected),
            (3, Change::Connected),
            (7, south()),
            (7, Change::Axis(Axis::RightStickY, -1.0)),
        ];
        assert_eq!(play(changes), (2, [true, true, false], Vec2::NEG_Y));
        assert_eq!(play(vec![(7, Change::Disconnected), (7, south())]), (1, [false; 3], Vec2::ZERO));
        assert_eq!(play(vec![(3, south())]), (1, [true, false, true], Vec2::ZERO));
        assert_eq!(play(vec![(9, Change::Connected), (9, south())]), (2, [true; 3], Vec2::ZERO));
    }
}
