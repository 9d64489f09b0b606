//! The HUD between the player's controls and the game.

use maquette::{Button, Engine, Handle, Layout, Node, NodeDesc, Slider, glam::Vec2};

use crate::hud_looks::{at, stage};

/// Taps a control. Returns whether the game saw anything of it, and how often the HUD's `button` was clicked.
fn tap(engine: &mut Engine, control: &str, button: Handle<Node>) -> (bool, usize) {
    let (mut is_seen, mut clicks) = (false, 0);
    for down in [true, true, false, false] {
        engine.input().send(control, down);
        engine.tick();
        let input = engine.input();
        is_seen |= input.pressed(control) || input.held(control) || input.released(control);
        clicks += usize::from(engine.hud().clicked(button));
    }
    (is_seen, clicks)
}

/// A menu with a button above a slider.
fn menu(engine: &mut Engine) -> [Handle<Node>; 3] {
    let scene = engine.scene();
    let menu = scene.spawn(NodeDesc::new().hud(Layout::default().modal(true))).unwrap();
    let button = scene.spawn_child(menu, at(10.0, 10.0, 50.0, 20.0).button(Button::default())).unwrap();
    [menu, button, scene.spawn_child(menu, at(10.0, 40.0, 114.0, 20.0).slider(Slider::default())).unwrap()]
}

#[test]
fn a_click_goes_to_a_button_or_to_the_game_and_never_to_both() {
    let mut stage = stage();
    let button = stage.spawn(at(10.0, 10.0, 50.0, 20.0).button(Button::default()));
    for (x, is_captured, expected) in
        [(30.0, false, (false, 1)), (70.0, false, (true, 0)), (30.0, true, (true, 0))]
    {
        stage.input().send_mouse_position(Vec2::new(x, 20.0));
        stage.input().set_mouse_captured(is_captured);
        assert_eq!(tap(&mut stage, "mouse:left", button), expected);
        assert_eq!(tap(&mut stage, "key:space", button), (true, 0));
    }
}

#[test]
fn a_menu_that_frees_the_mouse_keeps_its_first_focus_until_the_mouse_moves() {
    let mut stage = stage();
    stage.input().set_mouse_captured(true);
    stage.input().send_mouse_position(Vec2::new(30.0, 50.0));
    stage.tick();
    let [_, button, slider] = menu(&mut stage);
    stage.input().set_mouse_captured(false);
    stage.tick();
    assert_eq!((stage.hud().focus(), stage.hud().hovered()), (Some(button), Some(slider)));
    stage.input().send_mouse_position(Vec2::new(31.0, 50.0));
    stage.tick();
    assert_eq!(stage.hud().focus(), Some(slider));
}

#[test]
fn a_menu_takes_keys_and_the_gamepad_while_the_game_is_paused() {
    let mut stage = stage();
    let [menu, button, slider] = menu(&mut stage);
    stage.set_paused(true);
    for control in ["key:enter", "key:space", "pad:south", "pad2:south"] {
        assert_eq!(tap(&mut stage, control, button), (false, 1), "{control}");
    }
    assert_eq!(tap(&mut stage, "key:escape", button), (true, 0));
    for (control, focus) in [("key:down", slider), ("pad:dpad_up", button), ("key:tab", slider)] {
        assert_eq!((tap(&mut stage, control, button), stage.hud().focus()), ((false, 0), Some(focus)));
    }
    stage.input().send_axis("pad:left_stick", Vec2::new(0.9, 0.2));
    stage.tick();
    assert_eq!((stage.hud().events()[0].value, stage.input().axis("pad:left_stick")), (0.05, Vec2::ZERO));

    // The key that closes the menu does not then jump.
    stage.hud().set_focus(button).unwrap();
    stage.input().send("key:space", true);
    stage.tick();
    stage.scene().despawn(menu).unwrap();
    assert_eq!(tap(&mut stage, "key:space", button), (false, 0));
    assert_eq!(tap(&mut stage, "key:space", button), (true, 0));
    assert_eq!(stage.time(), 0.0);
}

#[test]
fn a_menu_that_opens_under_a_still_mouse_focuses_its_first_control_whether_or_not_frames_are_drawn() {
    for is_drawn in [false, true] {
        let mut stage = stage();
        stage.input().send_mouse_position(Vec2::new(30.0, 50.0));
        for _ in 0..2 {
            stage.tick();
            let [menu, button, slider] = menu(&mut stage);
            stage.tick();
            assert_eq!((stage.hud().focus(), stage.hud().hovered()), (Some(button), Some(slider)));
            stage.scene().despawn(menu).unwrap();
            if is_drawn {
                stage.draw().unwrap();
            }
        }
    }
}

#[test]
fn the_use_of_a_menu_replays_whether_or_not_frames_are_drawn() {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("menu.recording");
    let (mut random, mut stage) = (fastrand::Rng::with_seed(4), stage());
    stage.record(&path).unwrap();
    menu(&mut stage);
    let mut events = Vec::new();
    for tick in 0..300 {
        let control = ["mouse:left", "key:right", "key:down", "pad:south"][random.usize(..4)];
        stage.input().send(control, random.bool());
        stage.input().send_mouse_position(Vec2::new(random.f32() * 130.0, random.f32() * 70.0));
        if tick == 150 {
            stage.set_size(200, 200);
        }
        stage.tick();
        events.extend_from_slice(stage.hud().events());
        if tick % 50 == 0 {
            stage.draw().unwrap();
        }
    }
    let hash = stage.state_hash();
    stage.finish_recording().unwrap();
    assert!(events.len() > 50);

    let (mut again, mut replayed) = (self::stage(), Vec::new());
    again.replay(&path).unwrap();
    menu(&mut again);
    while again.is_replaying() {
        again.tick();
        replayed.extend_from_slice(again.hud().events());
    }
    assert_eq!((replayed, again.state_hash(), again.divergence()), (events, hash, None));
}
