//! Input maps and import rules.

use egui::{Event, Key, Modifiers, PointerButton};
use maquette_editor::{Panel, Request};

use crate::desk::{Desk, LEVEL};

const MAP: &str = "assets/controls.input.toml";

#[test]
fn a_press_binds_the_keys_place_and_is_no_shortcut() {
    let map = "[actions]\njump = [\"key:space\", \"pad:south\"] # hop\n";
    let mut desk = Desk::new(&[(LEVEL, "[nodes.a]\n"), (MAP, map)]).tall();
    desk.select(&["a"]);
    desk.show(Panel::Settings);
    let presses = [
        (Key::Z, Key::W, "w"),
        (Key::Delete, Key::Delete, "delete"),
        (Key::F5, Key::F5, "f5"),
        (Key::Escape, Key::Escape, "escape"),
    ];
    let others = [
        (Key::ShiftLeft, "shift_left"),
        (Key::Num1, "1"),
        (Key::ArrowUp, "up"),
        (Key::OpenBracket, "bracket_left"),
    ];
    for (key, place, name) in presses.into_iter().chain(others.map(|(key, name)| (key, key, name))) {
        desk.click("actions.jump.0.control");
        for pressed in [true, false] {
            desk.ui.event(Event::Key {
                key,
                physical_key: Some(place),
                pressed,
                repeat: false,
                modifiers: Modifiers::NONE,
            });
        }
        desk.settle();
        assert_eq!(
            desk.studio().files.other("controls.input.toml").unwrap().text(),
            map.replace("space", name)
        );
    }
    assert!(desk.level().has_node("a") && desk.studio().play.is_none());
}

#[test]
fn an_input_map_is_made_from_nothing() {
    let mut desk = Desk::new(&[(LEVEL, "")]).tall();
    desk.show(Panel::Settings);
    desk.click("New input map");
    desk.wait_until(|desk| desk.has("Add an action to controls.input.toml"));
    for name in ["move", "fire", "not:this"] {
        desk.fill("Add an action to controls.input.toml", name);
    }
    desk.click("Add to actions.move");
    desk.choose("W, A, S and D");
    desk.click("actions.move.0.up");
    desk.click("Choose from a list");
    desk.enter("pad:dpad_up");
    desk.fill("actions.move.0.scale.1", "-1");
    desk.click("Add to actions.fire");
    desk.choose("One control…");
    let target = desk.place_of("Click to bind");
    [true, false].into_iter().for_each(|pressed| desk.button(target, PointerButton::Secondary, pressed));
    desk.settle();
    desk.ask(Request::SaveAll);
    let directions = "up = \"pad:dpad_up\", down = \"key:s\", left = \"key:a\", right = \"key:d\"";
    assert_eq!(
        desk.read(MAP),
        format!("[actions]\nmove = [{{ {directions}, scale = [1, -1] }}]\nfire = [\"mouse:right\"]\n")
    );
    assert!(desk.studio().project.check().unwrap().problems.is_empty());
}

#[test]
fn an_import_rule_applies_once_it_is_saved() {
    let mut desk = Desk::new(&[(LEVEL, "[nodes.a]\nmodel = \"sword.gltf\"\n")]).tall();
    desk.add_model();
    desk.show(Panel::Settings);
    desk.fill("Add to import", "*.gltf");
    desk.fill("import.*.gltf.scale", "3");
    desk.ask(Request::SaveAll);
    desk.wait_until(|desk| desk.shown("a/Blade").position.x == 3.0);
}
