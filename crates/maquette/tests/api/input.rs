//! Controls and actions, fed as a window feeds them.

use fastrand::Rng;
use maquette::{
    Engine, Value,
    glam::{Vec2, vec2},
};

fn table<const N: usize>(fields: [(&str, Value); N]) -> Value {
    Value::Table(fields.into_iter().collect())
}

fn playing() -> Engine {
    let mut engine = Engine::new();
    let keys = [("up", "key:w"), ("down", "key:s"), ("left", "key:a"), ("right", "key:d")];
    let keys = table(keys.map(|(side, key)| (side, key.into())));
    engine.input().define("move", [keys, "pad:left_stick".into(), "pad:dpad".into()]).unwrap();
    engine.input().define("jump", ["key:space", "pad:south"]).unwrap();
    engine
}

/// Ticks, and gives pressed, held and released.
fn after(engine: &mut Engine, events: &[(&str, bool)], name: &str) -> [bool; 3] {
    events.iter().for_each(|&(control, down)| engine.input().send(control, down));
    engine.tick();
    let input = engine.input();
    [input.pressed(name), input.held(name), input.released(name)]
}

#[test]
fn no_press_is_lost_or_doubled_however_events_and_ticks_interleave() {
    const CONTROLS: [&str; 4] = ["key:space", "key:q", "mouse:left", "pad2:left_trigger"];
    const SEEN_AS: [&str; 4] = ["jump", "key:q", "mouse:left", "pad:left_trigger"];
    // From many frames a tick to many taps a frame.
    for (most_events, most_ticks) in [(1, 1), (3, 1), (40, 15), (2, 15)] {
        let (mut engine, mut rng) = (playing(), Rng::with_seed(most_events));
        let (mut is_down, mut sent, mut pressed, mut released) = ([false; 4], [0; 4], [0; 4], [0; 4]);
        for frame in 0..=300 {
            for _ in 0..rng.u64(..=most_events) {
                let (which, down) = (rng.usize(..4), rng.bool());
                sent[which] += u32::from(down && !is_down[which]);
                is_down[which] = down;
                engine.input().send(CONTROLS[which], down);
            }
            if frame == 300 {
                engine.input().release_all();
            }
            for _ in 0..if frame == 300 { 500 } else { rng.u32(..=most_ticks) } {
                engine.tick();
                for (which, name) in SEEN_AS.into_iter().enumerate() {
                    let input = engine.input();
                    pressed[which] += u32::from(input.pressed(name));
                    released[which] += u32::from(input.released(name));
                    assert_eq!(input.held(name), pressed[which] > released[which]);
                }
            }
        }
        assert!(sent.iter().all(|&count| count > 3), "{sent:?}");
        assert_eq!((pressed, released), (sent, sent));
    }
}

#[test]
fn an_action_is_down_while_any_of_its_controls_is() {
    let engine = &mut playing();
    assert_eq!(after(engine, &[("key:space", true)], "jump"), [true, true, false]);
    assert_eq!(after(engine, &[("pad1:south", true)], "jump"), [false, true, false]);
    assert_eq!(after(engine, &[("key:space", false)], "jump"), [false, true, false]);
    assert_eq!(after(engine, &[("pad1:south", false), ("key:space", true)], "jump"), [true, true, true]);
    assert_eq!(after(engine, &[("key:space", false)], "jump"), [false, false, true]);
    assert_eq!(after(engine, &[("jump", true), ("jump", false)], "jump"), [true, true, false]);
    assert_eq!(after(engine, &[], "jump"), [false, false, true]);
}

#[test]
fn a_click_is_seen_where_it_was_made() {
    let mut engine = Engine::new();
    for x in [10.0, 20.0] {
        engine.input().send_mouse_position(vec2(x - 1.0, 0.0));
        engine.input().send_mouse_position(vec2(x, 0.0));
        [true, false].into_iter().for_each(|down| engine.input().send("mouse:left", down));
    }
    let seen = (0..5).filter_map(|_| {
        engine.tick();
        engine.input().pressed("mouse:left").then(|| engine.input().mouse_position().x)
    });
    assert_eq!(Vec::from_iter(seen), [10.0, 20.0]);
}

#[test]
fn the_dead_zone_is_round_and_what_is_left_is_stretched() {
    let (mut engine, mut rng) = (playing(), Rng::with_seed(1));
    let wide = [("control", "pad:left_stick".into()), ("dead_zone", 0.5.into()), ("scale", [2, -2].into())];
    engine.input().define("wide", table(wide)).unwrap();
    for _ in 0..200 {
        let (direction, reach) = (Vec2::from_angle(rng.f32() * 7.0), rng.f32() * 1.3);
        engine.input().send_axis("pad3:left_stick", direction * reach);
        engine.tick();
        let past = |zone: f32| direction * ((reach - zone) / (1.0 - zone)).clamp(0.0, 1.0);
        assert!(engine.input().axis("move").abs_diff_eq(past(0.15), 1e-5));
        assert!(engine.input().axis("wide").abs_diff_eq(past(0.5) * vec2(2.0, -2.0), 1e-5));
    }
    engine.input().send_axis("pad3:left_stick", Vec2::X);
    engine.input().send_axis("pad3:left_stick", Vec2::NAN);
    engine.tick();
    assert_eq!(engine.input().axis("move"), Vec2::X);
}

#[test]
fn four_buttons_make_a_direction_that_is_no_faster_on_the_diagonal() {
    let engine = &mut playing();
    for (events, expected) in [
        (&[("key:w", true)][..], Vec2::Y),
        (&[("key:a", true)], vec2(-1.0, 1.0).normalize()),
        (&[("key:s", true), ("key:d", true)], Vec2::ZERO),
        (&[("pad:dpad_down", true), ("pad:dpad_right", true)], vec2(1.0, -1.0).normalize()),
    ] {
        after(engine, events, "move");
        assert!(engine.input().axis("move").abs_diff_eq(expected, 1e-6), "{events:?}");
    }
}

#[test]
fn a_trembling_stick_is_pressed_once_and_a_flick_between_ticks_is_seen() {
    let mut engine = Engine::new();
    let mut presses = |ticks: &[&[f32]]| {
        let is_press = |values: &&&[f32]| {
            values.iter().for_each(|&y| engine.input().send_axis("pad1:left_stick", vec2(0.0, y)));
            engine.tick();
            engine.input().pressed("pad:left_stick_up")
        };
        ticks.iter().filter(is_press).count()
    };
    assert_eq!(presses(&[&[0.49], &[0.51, 0.45, 0.52], &[0.48], &[0.53], &[0.0]]), 1);
    assert_eq!(presses(&[&[0.3, 0.9, 0.45, -0.9, 0.0], &[], &[]]), 1);
}

#[test]
fn a_sent_direction_pushes_its_stick_and_a_sent_dpad_presses_its_buttons() {
    let mut engine = Engine::new();
    for (direction, down, expected) in [
        ("pad2:left_stick_up", true, Vec2::Y),
        ("pad2:left_stick_left", true, vec2(-1.0, 1.0).normalize()),
        ("pad2:left_stick_up", false, Vec2::NEG_X),
        ("pad2:left_stick_left", false, Vec2::ZERO),
    ] {
        engine.input().send(direction, down);
        engine.tick();
        assert_eq!(engine.input().held(direction), down);
        for stick in ["pad:left_stick", "pad2:left_stick"] {
            assert!(engine.input().axis(stick).abs_diff_eq(expected, 1e-6), "{stick} after {direction}");
        }
    }
    engine.input().send_axis("pad:dpad", Vec2::NEG_Y);
    engine.tick();
    assert!(engine.input().pressed("pad:dpad_down") && !engine.input().held("pad:dpad_up"));
}

#[test]
fn a_captured_mouse_gives_the_devices_motion_and_the_wheel_gives_presses() {
    let mut engine = Engine::new();
    [0.0, 3.0].into_iter().for_each(|at| engine.input().send_mouse_position(vec2(at, at * 2.0)));
    engine.tick();
    engine.input().send_mouse_position(vec2(4.0, 8.0));
    engine.tick();
    assert_eq!(
        (engine.input().mouse_motion(), engine.input().axis("mouse:motion")),
        (vec2(1.0, 2.0), vec2(1.0, -2.0))
    );

    engine.input().set_mouse_captured(true);
    engine.input().send_mouse_position(vec2(90.0, 90.0));
    (0..3).for_each(|_| engine.input().send_mouse_motion(vec2(500.0, 1.0)));
    engine.tick();
    assert_eq!(engine.input().mouse_motion(), vec2(1500.0, 3.0));

    let turns = [1.0, 1.0, 0.0, 0.6, 0.6].map(|notches| {
        engine.input().send_mouse_wheel(notches);
        engine.tick();
        assert_eq!((engine.input().mouse_wheel(), engine.input().mouse_motion()), (notches, Vec2::ZERO));
        engine.input().any_pressed() == Some("mouse:wheel_up")
    });
    assert_eq!(turns, [true, true, false, false, true]);
}

#[test]
fn a_rebinding_lasts_into_the_next_run_until_it_is_reset() {
    let folder = tempfile::tempdir().unwrap();
    let start = || {
        let mut engine = playing();
        engine.use_data_folder(folder.path());
        engine
    };
    let jumps_with = |key| after(&mut start(), &[(key, true)], "jump")[0];
    start().rebind("jump", "key:j").unwrap();
    assert_eq!(["key:j", "key:space"].map(jumps_with), [true, false]);
    assert_eq!(start().input().bindings("jump").unwrap(), ["key:j"].into());

    assert!(start().rebind("jump", "key:spcae").unwrap_err().fix().contains("\"key:space\""));
    assert!(start().rebind("jmup", "key:k").unwrap_err().fix().contains("\"jump\""));
    start().reset_binding("jump").unwrap();
    assert_eq!(["key:j", "key:space"].map(jumps_with), [false, true]);
}
