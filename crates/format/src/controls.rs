//! The names of keys, mouse buttons and the parts of a gamepad.

use crate::{nearest_name, property::Misfit};

/// Gamepads that can be told apart, as `pad1:` and so on.
pub const PADS: usize = 8;

/// W3C key codes in snake case, without `Key`, `Digit` or `Arrow`.
const KEYS: &str = "a b c d e f g h i j k l m n o p q r s t u v w x y z 0 1 2 3 4 5 6 7 8 9 up down left right \
    space enter escape tab backspace insert delete home end page_up page_down shift_left shift_right control_left \
    control_right alt_left alt_right super_left super_right caps_lock num_lock scroll_lock print_screen pause \
    context_menu backquote backslash bracket_left bracket_right comma equal minus period quote semicolon slash \
    intl_backslash intl_ro intl_yen convert non_convert kana_mode lang1 lang2 f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12 \
    f13 f14 f15 f16 f17 f18 f19 f20 f21 f22 f23 f24 numpad0 numpad1 numpad2 numpad3 numpad4 numpad5 numpad6 numpad7 \
    numpad8 numpad9 numpad_add numpad_subtract numpad_multiply numpad_divide numpad_decimal numpad_comma \
    numpad_enter numpad_equal";
const MOUSE: &str = "left right middle back forward wheel_up wheel_down wheel motion";
const PAD: &str = "south east west north left_bumper right_bumper left_trigger right_trigger select start home \
    dpad dpad_up dpad_down dpad_left dpad_right left_stick left_stick_press left_stick_up left_stick_down \
    left_stick_left left_stick_right right_stick right_stick_press right_stick_up right_stick_down right_stick_left \
    right_stick_right";
/// Each device, and the names of its controls.
pub const DEVICES: [(&str, &str); 3] = [("key", KEYS), ("mouse", MOUSE), ("pad", PAD)];

/// For a gamepad's control: the pad's number, or 0 for any pad, and the name after the colon.
pub fn split_pad(control: &str) -> Option<(usize, &str)> {
    let (number, part) = control.strip_prefix("pad")?.split_once(':')?;
    match *number.as_bytes() {
        [] => Some((0, part)),
        [digit @ b'1'..=b'9'] => Some((usize::from(digit - b'0'), part)).filter(|pad| pad.0 <= PADS),
        _ => None,
    }
}

pub fn exists(control: &str) -> bool {
    let split = split_pad(control).map(|(_, part)| ("pad", part)).or(control.split_once(':'));
    split.is_some_and(|(device, part)| {
        DEVICES.iter().any(|known| known.0 == device && known.1.split(' ').any(|name| name == part))
    })
}

pub fn check(control: &str) -> Result<(), Misfit> {
    if exists(control) {
        return Ok(());
    }
    let (typed_device, part) = control.split_once(':').unwrap_or(("", control));
    let device =
        nearest_name(typed_device, DEVICES.map(|device| device.0)).filter(|_| !typed_device.is_empty());
    let candidates = DEVICES.iter().filter(|known| device.is_none_or(|device| device == known.0));
    let names = || candidates.clone().flat_map(|known| known.1.split(' ').map(|name| (known.0, name)));
    // Other engines say "left_shift".
    let turned = part.split('_').rev().collect::<Vec<_>>().join("_");
    let nearest = names().find(|name| name.1 == turned).or_else(|| {
        let nearest = nearest_name(part, names().map(|name| name.1))?;
        names().find(|name| name.1 == nearest)
    });
    let fix = match nearest {
        Some((device, name)) => format!("did you mean \"{device}:{name}\"?"),
        None => "write one like \"key:space\", \"mouse:left\" or \"pad:south\"".into(),
    };
    Err(Misfit::new(format!("there is no control {:?}", &control[..control.floor_char_boundary(60)]), fix))
}
