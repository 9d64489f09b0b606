//! Finds functions that were meant to be callbacks, and that the engine would never call.

use maquette_format::nearest_name;

const CALLBACKS: [&str; 14] = [
    "start",
    "update",
    "paused_update",
    "on_destroy",
    "on_reload",
    "on_clip_event",
    "on_clip_end",
    "on_contact",
    "on_contact_end",
    "on_trigger_enter",
    "on_trigger_exit",
    "on_click",
    "on_change",
    "on_focus",
];
/// A shorter name that is near a callback's, as `on_charge` is, may well be the game's own.
const LONG_NAME: usize = 13;

/// The callback that a function of this name was probably meant to be.
pub fn meant_by(name: &str) -> Option<&'static str> {
    let letters = |name: &str| name.to_lowercase().replace('_', "");
    let written = letters(name).replace("collision", "contact");
    let same = CALLBACKS.into_iter().find(|callback| letters(callback) == written);
    let is_close = |near: &&str| {
        name.len() >= LONG_NAME && near.len() >= LONG_NAME && name.len().abs_diff(near.len()) <= 2
    };
    let near = || nearest_name(name, CALLBACKS).filter(is_close);
    same.or_else(near).filter(|&callback| callback != name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_are_found_and_a_games_own_names_are_left_alone() {
        for (name, meant) in [
            ("Update", "update"),
            ("OnTriggerEnter", "on_trigger_enter"),
            ("on_trigger_entered", "on_trigger_enter"),
            ("on_collision", "on_contact"),
        ] {
            assert_eq!(meant_by(name), Some(meant));
        }
        for own in ["restart", "update_hud", "on_hit", "on_charge", "on_change_level", "größe_ändern"] {
            assert_eq!(meant_by(own), None, "{own}");
        }
    }

    #[test]
    fn the_callbacks_are_those_of_the_reference() {
        let rows = include_str!("../../../docs/script-reference.md").lines();
        let listed = rows.filter_map(|row| row.strip_prefix("| `Script:")?.split('(').next());
        assert_eq!(Vec::from_iter(listed), CALLBACKS);
        assert!(CALLBACKS.iter().all(|name| meant_by(name).is_none()));
    }
}
