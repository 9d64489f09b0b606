//! Contacts and triggers.

use glam::{Vec3, vec3};
use maquette_format::{Body, Collider, NodeDesc};
use maquette_physics::PhysicsEventKind::{self, *};

use crate::stage::*;

fn take(stage: &mut Stage) -> Vec<(PhysicsEventKind, Id, Id)> {
    stage.events.drain(..).map(|event| (event.kind, event.node, event.other)).collect()
}

#[test]
fn a_landing_is_one_contact_with_its_place_and_speed_and_it_ends_once() {
    for stuff in Stuff::ALL {
        let mut stage = Stage::default();
        // In blocks, it lands where four patches meet.
        stage.build(stuff, [[[-6, -2, -6], [6, 0, 6]]]);
        let floor = stage.ray(Vec3::Y, Vec3::NEG_Y).unwrap().node;
        let body = stage.add(at(0.0, 2.5, 0.0).body(Body::dynamic()));
        [-0.6, 0.6].into_iter().for_each(|x| _ = stage.add_to(body, at(x, 0.0, 0.0).collider(unit_box())));
        stage.run(200);
        let event = stage.events[0];
        assert_eq!(take(&mut stage), [(Contact, floor, body)], "{stuff:?}");
        assert_near(event.reversed().normal, Vec3::Y, 1e-3);
        assert_close(event.speed, (2.0 * G * 2.0).sqrt(), 2.0 * G * TICK);
        assert!(event.position.abs().cmple(vec3(1.11, 0.01, 0.51)).all(), "{stuff:?}: {event:?}");

        stage.scene.despawn(body).unwrap();
        stage.run(3);
        assert_eq!(take(&mut stage), [(ContactEnd, floor, body)]);
    }
}

#[test]
fn a_near_miss_is_no_contact() {
    let mut stage = Stage::weightless();
    stage.add(NodeDesc::new().collider(unit_box()));
    stage.add(at(-2.0, 1.012, 0.0).collider(unit_box()).body(Body::dynamic().velocity(Vec3::X * 2.0)));
    stage.run(120);
    assert_eq!(take(&mut stage), []);
}

#[test]
fn a_trigger_tells_when_a_body_enters_and_leaves_and_stops_nothing() {
    let mut stage = Stage::weightless();
    let zone = stage.add(NodeDesc::new().collider(Collider::sphere(1.0).trigger(true).mask(&["default"])));
    stage.add(NodeDesc::new().collider(unit_box().mask(&[])));
    stage.add(NodeDesc::new().collider(unit_box().layer("ghost")).body(Body::kinematic()));
    stage.add(NodeDesc::new().collider(unit_box().center(Vec3::Z * 1.2)));
    let ball = stage.add(
        at(-2.51, 0.0, 0.0)
            .collider(Collider::sphere(0.5).mask(&["default"]))
            .body(Body::dynamic().velocity(Vec3::X * 3.0)),
    );
    let ticks: Vec<_> = (1..120)
        .filter_map(|tick| (stage.run(1), take(&mut stage).pop().map(|event| (tick, event))).1)
        .collect();
    let tick_at = |distance: f32| (distance / 3.0 / TICK).ceil() as i32;
    assert_eq!(
        ticks,
        [(tick_at(1.01), (TriggerEnter, zone, ball)), (tick_at(4.01), (TriggerExit, zone, ball))]
    );
    assert_near(stage.body(ball).velocity, Vec3::X * 3.0, 1e-5);
}

#[test]
fn a_trigger_that_comes_moves_or_goes_is_told_too() {
    let (mut stage, _) = Stage::floored();
    let body = stage.add(at(0.0, 0.5, 0.0).collider(unit_box()).body(Body::dynamic()));
    stage.run(90);
    take(&mut stage);
    // A mesh is hollow, but as a trigger it holds what is inside.
    let zone = stage
        .add(NodeDesc::new().mesh("builtin:cube").scale(Vec3::splat(9.0)).collider(of_mesh().trigger(true)));
    let mut after = |edit: &dyn Fn(&mut Stage)| (edit(&mut stage), stage.run(2), take(&mut stage)).2;
    assert_eq!(after(&|_| ()), [(TriggerEnter, zone, body)]);
    assert_eq!(after(&|stage| stage.scene.set(zone, "collider.friction", 2.0).unwrap()), []);
    assert_eq!(
        after(&|stage| stage.scene.set_position(zone, Vec3::X * 20.0).unwrap()),
        [(TriggerExit, zone, body)]
    );
    assert_eq!(
        after(&|stage| stage.scene.set_position(zone, Vec3::X).unwrap()),
        [(TriggerEnter, zone, body)]
    );
    assert_eq!(after(&|stage| stage.scene.despawn(zone).unwrap()), [(TriggerExit, zone, body)]);
}

#[test]
fn nothing_is_too_fast_for_a_thin_trigger_but_a_teleport() {
    let mut stage = Stage::weightless();
    let line = stage.add(NodeDesc::new().collider(Collider::cuboid(vec3(0.01, 20.0, 20.0)).trigger(true)));
    let runner = stage.add(at(-9.0, 0.0, 0.0).character(person()));
    stage.add_to(runner, NodeDesc::new().collider(Collider::sphere(2.0).trigger(true)));
    assert_eq!(stage.go(runner, Vec3::X * 50.0).obstacle, None);
    stage.run(3);
    assert_eq!(take(&mut stage), [(TriggerEnter, line, runner), (TriggerExit, line, runner)]);
    let bullet = stage.add(
        at(-7.0, 5.0, 0.0).collider(Collider::sphere(0.1)).body(Body::dynamic().velocity(Vec3::X * 300.0)),
    );
    stage.run(5);
    assert_eq!(take(&mut stage), [(TriggerEnter, line, bullet), (TriggerExit, line, bullet)]);
    stage.scene.set_position(runner, Vec3::NEG_X * 9.0).unwrap();
    stage
        .scene
        .edit(bullet, |desc| (desc.position.x, desc.body) = (-9.0, Some(Box::new(Body::dynamic()))))
        .unwrap();
    stage.run(3);
    assert_eq!(take(&mut stage), []);
}

#[test]
fn a_character_has_a_contact_for_as_long_as_it_touches() {
    let (mut stage, floor) = Stage::floored();
    let wall = stage.add(at(3.0, 0.0, 0.0).collider(Collider::cuboid(vec3(1.0, 9.0, 9.0))));
    let node = stage.add(at(0.0, 0.9, 0.0).character(person()));
    let walk = |stage: &mut Stage, speed: f32| {
        (0..60).for_each(|_| (stage.go(node, vec3(speed, -1.0, 0.0) * TICK), stage.run(1)).1)
    };
    walk(&mut stage, 4.0);
    assert_close(stage.events[1].speed, 4.0, 1e-3);
    assert_eq!(take(&mut stage), [(Contact, floor, node), (Contact, wall, node)]);
    stage.run(10);
    walk(&mut stage, -1.0);
    assert_eq!(take(&mut stage), [(ContactEnd, wall, node)]);
    stage.scene.set_position(node, Vec3::Y * 9.0).unwrap();
    stage.run(1);
    assert_eq!(take(&mut stage), [(ContactEnd, floor, node)]);
}

#[test]
fn a_fast_trigger_notices_what_it_passes() {
    let mut stage = Stage::weightless();
    let target = stage.add(NodeDesc::new().character(person()));
    let flying = Body::kinematic().velocity(Vec3::X * 200.0);
    let shot = stage.add(at(-5.0, 0.0, 0.0).collider(Collider::sphere(0.1).trigger(true)).body(flying));
    stage.run(5);
    assert_eq!(take(&mut stage), [(TriggerEnter, shot, target), (TriggerExit, shot, target)]);
}
