//! Ticks, input, clips, physics, voxels, rays and events.

use std::ptr::null;

use maquette_testing::{
    desktop::wait_for,
    saves::{Layout, Save},
};
use serde_json::json;

use crate::{calls::*, game::Game};

fn cast(
    stage: &Stage,
    origin: [f32; 3],
    direction: [f32; 3],
    distance: f32,
    options: &str,
) -> Option<maq_hit> {
    lent(|hit| unsafe {
        maq_raycast(stage.0, origin.as_ptr(), direction.as_ptr(), distance, c(options).as_ptr(), hit)
    })
}

fn kinds(events: &[(maq_event, String, String)]) -> Vec<maq_event_kind> {
    events.iter().map(|event| event.0.kind).collect()
}

#[test]
fn input_reaches_actions_and_scripts_at_the_next_tick() {
    let stage = Stage::new();
    let state =
        |name: &str| lent(|state| unsafe { maq_get_input(stage.0, c(name).as_ptr(), state) }).unwrap();
    let flags = |name| [state(name).held, state(name).pressed, state(name).released];
    ok(set(stage.0, "actions", r#"{"jump": ["key:space"]}"#));
    stage.make(
        "script",
        "a.luau",
        "return { update = function() if input.released('jump') then game.quit(3) end end }",
    );
    stage.spawn(r#"{"script": "a.luau"}"#);
    for (name, x, y) in [("key:space", 1.0, 0.0), ("mouse:position", 3.0, 4.0), ("mouse:wheel", 2.0, 0.0)] {
        ok(stage.send(name, x, y));
    }
    assert_eq!(flags("jump"), [false; 3]);
    assert_eq!((stage.run(1).len(), flags("jump"), state("mouse:wheel").x), (0, [true, true, false], 2.0));

    ok(stage.send("key:space", 0.0, 0.0));
    (0..2).for_each(|_| ok(stage.send("mouse:motion", 1.0, 5.0)));
    let events = stage.run(1);
    assert_eq!(
        (kinds(&events), events[0].0.value, flags("jump")),
        (vec![MAQ_EVENT_QUIT], 1.0, [false, false, true])
    );
    assert_eq!(
        ["mouse:position", "mouse:motion"].map(|name| [state(name).x, state(name).y]),
        [[3.0, 4.0], [2.0, 10.0]]
    );
    assert_eq!(stage.run(1).len(), 0);
    fails(stage.send("key:spcae", 1.0, 0.0), MAQ_ERROR_VALUE, "did you mean \"key:space\"");
    fails(stage.send("mouse:position", 1e10, 0.0), MAQ_ERROR_VALUE, "out of range");
    fails(stage.send("jmup", 1.0, 0.0), MAQ_ERROR_NOT_FOUND, "did you mean \"jump\"");
}

#[test]
fn a_scripts_error_is_an_event_and_its_saves_go_to_the_data_folder() {
    let folder = tempfile::tempdir().unwrap();
    let play = |source: &str| {
        let stage = Stage::new();
        ok(set(stage.0, "data_folder", &json!(folder.path()).to_string()));
        stage.make("script", "a.luau", &format!("return {{ start = function()\n{source} end }}"));
        stage.spawn(r#"{"script": "a.luau"}"#);
        stage.run(2)
    };
    assert_eq!(play("saves.write('slot', 'kept')").len(), 0);
    let events = play("error((saves.read('slot')))");
    assert_eq!(kinds(&events), [MAQ_EVENT_ERROR]);
    assert!(events[0].1.starts_with("a.luau:2: kept"), "{}", events[0].1);
}

#[test]
fn ticks_are_due_by_the_clock_and_game_time_follows_its_scale() {
    let (stage, start) = (Stage::new(), std::time::Instant::now());
    let mut due = 0;
    wait_for("ten ticks", || {
        due += got(|ticks| unsafe { maq_begin_frame(stage.0, ticks) });
        (due >= 10).then_some(())
    });
    assert!(f64::from(due) <= 1.01 + start.elapsed().as_secs_f64() * 60.0);
    ok(set(stage.0, "time_scale", "0.5"));
    stage.run(60);
    ok(set(stage.0, "paused", "true"));
    stage.run(30);
    assert_eq!([get(stage.0, "time"), get(stage.0, "ticks")], [json!(0.5), json!(90)]);
}

#[test]
fn clips_play_blend_stop_and_tell_of_their_moments() {
    let (game, stage) = (Game::windmill().cooked(), Stage::new());
    ok(stage.mount(game.root()));
    let mill = stage.spawn(r#"{"name": "mill", "model": "mill.gltf"}"#);
    let play = |clip: Option<&str>, options: &str| unsafe {
        maq_play(mill, clip.map(c).as_ref().map_or(null(), |clip| clip.as_ptr()), c(options).as_ptr())
    };
    let assert_turned = |degrees: f32| {
        let (sin, cos) = degrees.to_radians().sin_cos();
        assert_near(floats(stage.find("mill/Hub"), "up"), [-sin, cos, 0.0]);
    };
    ok(play(Some("Turn"), r#"{"speed": 2, "time": 1, "looping": false, "events": {"half": 2.1}}"#));
    assert_eq!(stage.run(15).len(), 0);
    assert_turned(135.0);
    assert_near(floats(mill, "animation.time"), [1.5]);
    let events = stage.run(80);
    assert_eq!(kinds(&events), [MAQ_EVENT_CLIP_EVENT, MAQ_EVENT_CLIP_END]);
    assert_eq!(
        (events[0].0.node, events[0].0.value, &*events[0].1, &*events[1].2),
        (mill, 1.0, "half", "Turn")
    );

    ok(play(None, "{}"));
    ok(play(None, r#"{"weights": {"Turn": 1}, "layer": 1, "weight": 0.5}"#));
    stage.run(60);
    assert_turned(45.0);
    assert_eq!(get(mill, "animation"), json!(null));
    fails(play(Some("Trun"), "{}"), MAQ_ERROR_NOT_FOUND, "Turn");
    fails(play(Some("Turn"), r#"{"weights": {}}"#), MAQ_ERROR_VALUE, "`weights`");
}

#[test]
fn a_falling_ball_is_told_of_by_its_own_handle_even_once_it_has_gone() {
    let stage = Stage::new();
    let floor = stage.spawn(r#"{"position": [0, -0.5, 0], "collider": {"size": [9, 1, 9]}}"#);
    let zone = stage.spawn(r#"{"position": [0, 0.6, 0], "collider": {"trigger": true}}"#);
    let ball = stage.spawn(r#"{"position": [0, 2.5, 0], "collider": {"shape": "sphere"}, "body": {}}"#);
    let events = stage.run(90);
    assert_eq!(kinds(&events), [MAQ_EVENT_TRIGGER_ENTER, MAQ_EVENT_CONTACT]);
    let (entry, contact) = (events[0].0, events[1].0);
    assert_eq!([entry.node, entry.other, contact.node ^ contact.other], [zone, ball, floor ^ ball]);
    assert_near(contact.normal, [0.0, if contact.node == ball { 1.0 } else { -1.0 }, 0.0]);
    assert!((contact.value - (2.0 * 9.81 * 2.0_f32).sqrt()).abs() < 0.3 && contact.position[1].abs() < 0.15);

    ok(maq_despawn(ball));
    assert_ne!(stage.spawn("{}"), ball);
    let events = stage.run(1);
    assert_eq!(
        (kinds(&events), events[1].0.other),
        (vec![MAQ_EVENT_CONTACT_END, MAQ_EVENT_TRIGGER_EXIT], ball)
    );
}

#[test]
fn the_mouse_works_the_hud() {
    let stage = Stage::new();
    ok(set(stage.0, "size", "[1280, 720]"));
    let button = stage.spawn(r#"{"button": {}, "hud": {"width": 100, "height": 100}}"#);
    let slider =
        stage.spawn(r#"{"slider": {"step": 0.5}, "hud": {"offset": [200, 0], "width": 400, "height": 100}}"#);
    let click = |x| {
        [("mouse:position", x, 50.0), ("mouse:left", 1.0, 0.0), ("mouse:left", 0.0, 0.0)]
            .into_iter()
            .for_each(|(name, x, y)| ok(stage.send(name, x, y)));
        let events = stage.run(3).into_iter().map(|(event, ..)| (event.kind, event.node, event.value));
        Vec::from_iter(events.filter(|event| event.0 != MAQ_EVENT_FOCUS))
    };
    assert_eq!(
        [click(50.0), click(400.0)],
        [[(MAQ_EVENT_CLICK, button, 0.0)], [(MAQ_EVENT_CHANGE, slider, 0.5)]]
    );
}

#[test]
fn blocks_are_read_set_met_by_rays_and_stood_on() {
    let (game, stage) = (Game::windmill(), Stage::new());
    Save::default()
        .fill([-2, 0, -2], [2, 0, 2], "stone")
        .write(&game.root().join("assets/yard"), Layout::Modern);
    let game = game.cooked();
    ok(stage.mount(game.root()));
    let yard = stage.spawn(r#"{"voxels": "yard"}"#);
    let block = |y| read(got(|block| unsafe { maq_get_block(yard, -1, y, 1, block) }));
    assert_eq!([block(0), block(1)], ["minecraft:stone", "air"]);
    ok(unsafe { maq_set_block(yard, -1, 1, 1, c"oak_planks".as_ptr()) });
    assert_eq!(block(1), "minecraft:oak_planks");

    let hit = cast(&stage, [-5.0, 1.5, 1.5], [2.0, 0.0, 0.0], f32::INFINITY, "{}").unwrap();
    assert_eq!(
        (hit.node, hit.is_block, hit.block, hit.face, hit.distance),
        (yard, true, [-1, 1, 1], [-1, 0, 0], 4.0)
    );
    let walker = stage.spawn(r#"{"position": [-0.5, 5, 1.5], "character": {"radius": 0.25}}"#);
    let fall = |metres: f32| lent(|ground| unsafe { maq_move(walker, [0.0, -metres, 0.0].as_ptr(), ground) });
    assert!(fall(1.0).is_none());
    assert_eq!(fall(9.0).map(|ground| (ground.node, ground.block)), Some((yard, [-1, 1, 1])));
    assert_near(floats(walker, "position"), [-0.5, 2.25, 1.5]);
    fails(unsafe { maq_get_block(walker, 0, 0, 0, &mut null()) }, MAQ_ERROR_VALUE, "no `voxels`");
}

#[test]
fn a_pick_and_the_cameras_ray_agree_and_a_solid_ray_meets_only_colliders() {
    let stage = Stage::plain();
    let cube = stage.spawn(r#"{"mesh": "builtin:cube"}"#);
    let wall = stage.spawn(r#"{"position": [0, 0, 3], "collider": {"layer": "walls"}}"#);
    let (mut origin, mut direction) = ([0.0; 3], [0.0; 3]);
    ok(unsafe { maq_camera_ray(stage.0, 12.5, 18.5, origin.as_mut_ptr(), direction.as_mut_ptr()) });
    let pick = |x, y| lent(|hit| unsafe { maq_pick(stage.0, x, y, hit) });
    for hit in [pick(12, 18).unwrap(), cast(&stage, origin, direction, 9.0, "{}").unwrap()] {
        assert_eq!((hit.node, hit.part, hit.is_block), (cube, cube, false));
        assert_near(hit.position, [3.5 / 16.0, -2.5 / 16.0, -0.5]);
        assert_near(hit.normal, [0.0, 0.0, -1.0]);
    }
    assert!(
        pick(1, 1).is_none()
            && pick(u32::MAX, 0).is_none()
            && cast(&stage, origin, direction, 1.0, "{}").is_none()
    );
    let solid = |options| cast(&stage, origin, direction, 9.0, options).map(|hit| hit.node);
    assert_eq!(
        [solid(r#"{"solid": true}"#), solid(r#"{"solid": true, "layers": "doors"}"#)],
        [Some(wall), None]
    );
}

#[test]
fn events_that_nobody_takes_do_not_pile_up() {
    let (game, stage) = (Game::windmill().cooked(), Stage::new());
    ok(stage.mount(game.root()));
    let mill = stage.spawn(r#"{"model": "mill.gltf"}"#);
    let moments =
        serde_json::Value::from_iter((0..100).map(|at| (at.to_string(), 0.02 + 0.04 * f64::from(at))));
    ok(unsafe { maq_play(mill, c"Turn".as_ptr(), c(json!({"speed": 120, "events": moments})).as_ptr()) });
    let events = stage.run(1400);
    assert_eq!((events.len(), &*events[events.len() - 1].1), (65_536, "99"));
}
