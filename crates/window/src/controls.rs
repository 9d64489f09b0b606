//! From the window system's events to the engine's names for controls.

use glam::Vec2;
use maquette_runtime::Input;
use winit::{
    event::{MouseButton, MouseScrollDelta, WindowEvent},
    keyboard::{KeyCode, PhysicalKey},
};

/// The pixels of a touchpad's scroll that count as one notch of a wheel.
const PIXELS_A_NOTCH: f32 = 40.0;

/// The key's W3C code in snake case, without `Key`, `Digit` or `Arrow`: `key:w`, `key:1`, `key:left`, `key:shift_left`.
fn key_name(code: KeyCode) -> String {
    let code = format!("{code:?}");
    let short =
        ["Key", "Digit", "Arrow"].iter().find_map(|prefix| code.strip_prefix(prefix)).unwrap_or(&code);
    short.char_indices().fold("key:".into(), |mut name: String, (at, letter)| {
        name.extend((at > 0 && letter.is_ascii_uppercase()).then_some('_'));
        name.push(letter.to_ascii_lowercase());
        name
    })
}

pub fn forward(event: &WindowEvent, input: &mut Input) {
    match *event {
        // Keys that are down when the focus comes, such as those of Alt-Tab, were not meant for the game.
        WindowEvent::KeyboardInput { ref event, is_synthetic: true, .. } if event.state.is_pressed() => {}
        WindowEvent::KeyboardInput { ref event, .. } => {
            if let PhysicalKey::Code(code) = event.physical_key {
                input.send(&key_name(code), event.state.is_pressed());
            }
        }
        WindowEvent::MouseInput { button, state, .. } => {
            let name = match button {
                MouseButton::Left => "mouse:left",
                MouseButton::Right => "mouse:right",
                MouseButton::Middle => "mouse:middle",
                MouseButton::Back => "mouse:back",
                MouseButton::Forward => "mouse:forward",
                MouseButton::Other(_) => return,
            };
            input.send(name, state.is_pressed());
        }
        WindowEvent::CursorMoved { position, .. } => {
            input.send_mouse_position(Vec2::new(position.x as f32, position.y as f32))
        }
        WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, notches), .. } => {
            input.send_mouse_wheel(notches)
        }
        WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(pixels), .. } => {
            input.send_mouse_wheel(pixels.y as f32 / PIXELS_A_NOTCH);
        }
        WindowEvent::Focused(false) => input.release_all(),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_have_the_names_that_users_type() {
        let codes = [
            KeyCode::KeyW,
            KeyCode::Digit1,
            KeyCode::ArrowLeft,
            KeyCode::Space,
            KeyCode::F3,
            KeyCode::ShiftLeft,
        ];
        assert_eq!(
            codes.map(key_name),
            ["key:w", "key:1", "key:left", "key:space", "key:f3", "key:shift_left"]
        );
        let others =
            [KeyCode::Numpad0, KeyCode::NumpadAdd, KeyCode::PageUp, KeyCode::IntlBackslash, KeyCode::F12];
        assert!(
            codes.into_iter().chain(others).all(|code| maquette_format::controls::exists(&key_name(code)))
        );
    }
}
