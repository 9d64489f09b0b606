//! Characters, on every kind of scenery.

use glam::{Quat, Vec3, vec3};
use maquette_format::{Body, Character, Collider, NodeDesc};

use crate::stage::*;

const FLOOR: [[i32; 3]; 2] = [[-8, -2, -8], [40, 0, 8]];

#[test]
fn a_character_lands_slides_along_a_wall_and_hits_a_ceiling() {
    for stuff in Stuff::ALL {
        let mut stage = Stage::default();
        stage.build(stuff, [FLOOR, [[10, 0, -8], [12, 8, 8]], [[6, 6, -8], [10, 8, 8]]]);
        let node = stage.add(at(0.0, 50.0, 0.0).character(person()));
        assert_eq!(stage.go(node, Vec3::NEG_Y).ground, None);
        let landed = stage.go(node, vec3(0.0, -1e4, 0.0));
        assert_near(landed.position, Vec3::Y * 0.9, 1e-5);
        assert_near(landed.ground.unwrap().normal, Vec3::Y, 1e-6);
        assert_near(landed.ground.unwrap().position, Vec3::ZERO, 1e-5);

        let slid = stage.go(node, vec3(20.0, -1.0, 2.0));
        assert_near(slid.position, vec3(4.6, 0.9, 2.0), 1e-4);
        assert_near(slid.obstacle.unwrap().normal, Vec3::NEG_X, 1e-5);
        assert!(slid.ground.is_some() && slid.ceiling.is_none());
        let jumped = stage.go(node, vec3(1.0, 9.0, 0.0));
        assert_near(jumped.position, vec3(4.6, 2.1, 2.0), 1e-4);
        assert!(jumped.ground.is_none() && jumped.ceiling.is_some(), "{stuff:?}");
    }
}

#[test]
fn stairs_are_walked_up_and_down_at_any_pace_without_leaving_the_ground() {
    for (stuff, pace) in
        Stuff::ALL.into_iter().flat_map(|stuff| [0.01, 0.08, 0.7, 12.0].map(|pace| (stuff, pace)))
    {
        let mut stage = Stage::default();
        stage.build(stuff, (0..6).map(|step| [[6 + step, step, -8], [40, step + 1, 8]]).chain([FLOOR]));
        let node = stage.add(at(0.0, 0.9, 0.3).character(person()));
        for (way, end) in [(1.0, vec3(12.0, 3.9, 0.3)), (-1.0, vec3(0.0, 0.9, 0.3))] {
            let moves = (12.0_f32 / pace).ceil();
            for _ in 0..moves as usize {
                let moved = stage.go(node, vec3(way * 12.0 / moves, -0.003, 0.0));
                assert!(moved.ground.is_some(), "{stuff:?} at {pace}: {moved:?}");
            }
            assert!(stage.place(node).abs_diff_eq(end, 2e-3), "{stuff:?} at {pace}: {}", stage.place(node));
        }
        // It can stop on an edge.
        let paused = stage.go(node, Vec3::X * 2.8).position;
        assert_near(stage.push(node, Vec3::NEG_Y * 0.1, 20).position, paused, 1e-4);
    }
}

#[test]
fn a_ledge_is_climbed_up_to_the_step_height_and_followed_down_up_to_the_snap() {
    for (height, step) in [(0.29, 0.3), (0.31, 0.3), (0.59, 0.6), (0.61, 0.6), (0.9, 0.6)] {
        let (mut stage, _) = Stage::floored();
        stage.add(at(7.0, 0.0, 0.0).collider(Collider::cuboid(vec3(10.0, height * 2.0, 10.0))));
        let node = stage.add(at(0.0, 0.9, 0.0).character(person().step_height(step)));
        let end = stage.push(node, vec3(0.05, -0.01, 0.0), 100).position;
        let stopped = 2.0 - (0.16 - f32::max(0.4 - height, 0.0).powi(2)).sqrt();
        assert_near(
            end,
            if height < step { vec3(5.0, 0.9 + height, 0.0) } else { vec3(stopped, 0.9, 0.0) },
            1e-3,
        );
    }
    for (snap, stays) in [(0.6, true), (0.0, false), (0.2, false)] {
        let (mut stage, _) = Stage::floored();
        stage.add(NodeDesc::new().collider(Collider::cuboid(vec3(2.0, 1.0, 2.0))));
        let node = stage.add(at(0.0, 1.4, 0.0).character(person().step_height(0.0).snap(snap)));
        assert_eq!(stage.push(node, Vec3::X * 0.1, 30).ground.is_some(), stays, "{snap}");
    }
}

/// A floor, and from x = 0 a slope that rises towards +X.
fn hillside(degrees: f32, is_mesh: bool) -> Stage {
    let (mut stage, _) = Stage::floored();
    let turn = Quat::from_rotation_z(degrees.to_radians());
    let slab =
        NodeDesc::new().position(turn * vec3(20.0, -1.0, 0.0)).rotation(turn).scale(vec3(60.0, 2.0, 60.0));
    stage.add(slab.mesh("builtin:cube").collider(if is_mesh { of_mesh() } else { unit_box() }));
    stage
}

#[test]
fn a_gentle_slope_is_walked_at_full_pace_and_stood_on_without_creeping() {
    for (degrees, is_mesh) in [(10.0_f32, false), (30.0, true), (49.0, false), (49.0, true)] {
        let mut stage = hillside(degrees, is_mesh);
        let height = |x: f32| x * degrees.to_radians().tan() + 0.4 / degrees.to_radians().cos() + 0.5;
        let node = stage.add(at(-2.0, 0.9, 0.0).character(person()));
        assert_near(
            stage.push(node, vec3(0.1, -0.05, 0.02), 100).position,
            vec3(8.0, height(8.0), 2.0),
            2e-3,
        );
        assert_near(stage.push(node, Vec3::NEG_Y * 0.3, 200).position, vec3(8.0, height(8.0), 2.0), 2e-3);
        let down = stage.push(node, Vec3::NEG_X * 0.2, 25);
        assert_near(down.position, vec3(3.0, height(3.0), 2.0), 2e-3);
        assert_close(down.ground.unwrap().normal.y, degrees.to_radians().cos(), 1e-4);
    }
}

#[test]
fn a_steep_slope_is_a_wall_from_below_and_a_slide_from_above() {
    for (degrees, is_mesh) in [(51.0_f32, false), (51.0, true), (70.0, true), (88.0, false)] {
        let mut stage = hillside(degrees, is_mesh);
        let foot = -0.4 * (degrees / 2.0).to_radians().tan();
        let node = stage.add(at(-2.0, 0.9, 0.0).character(person()));
        let end = stage.push(node, vec3(0.1, -0.01, 0.02), 100);
        assert_near(end.position, vec3(foot, 0.9, 2.0), 2e-3);
        assert!(end.ground.is_some() && end.obstacle.is_some());

        stage.scene.set_position(node, vec3(4.0 / degrees.to_radians().tan(), 19.0, 0.0)).unwrap();
        assert_eq!(stage.go(node, Vec3::NEG_Y * 14.5).ground, None);
        let (high, pushed) = (stage.place(node).y, stage.push(node, Vec3::X * 0.1, 20).position.y);
        assert!(pushed <= high + 1e-4, "{degrees}: {high} to {pushed}");
        assert_close(stage.push(node, Vec3::NEG_Y * 0.2, 100).position.y, 0.9, 1e-3);
    }
}

#[test]
fn seams_between_triangles_and_between_boxes_catch_nothing() {
    let mut random = fastrand::Rng::with_seed(1);
    for is_mesh in [false, true] {
        let mut stage = Stage::default();
        let cells = (-12..12).flat_map(|x| (-12..12).map(move |z| vec3(x as f32, 0.0, z as f32)));
        let root = stage.add(at(0.3, 0.7, 0.1).euler(Vec3::Y * 33.0).scale(Vec3::splat(0.9)));
        if is_mesh {
            let corners = [Vec3::ZERO, Vec3::Z, Vec3::X, Vec3::X, Vec3::Z, Vec3::X + Vec3::Z];
            stage.add_mesh(
                "grid",
                &cells.flat_map(|cell| corners.map(|corner| cell + corner)).collect::<Vec<_>>(),
            );
            stage.add_to(root, NodeDesc::new().mesh("grid").collider(of_mesh()));
        } else {
            cells.for_each(|cell| {
                _ = stage.add_to(root, NodeDesc::new().position(cell - Vec3::Y / 2.0).collider(unit_box()))
            });
        }
        for round in 0..10 {
            let node = stage.add(at(0.0, 1.6, 0.0).character(person().step_height([0.0, 0.6][round % 2])));
            let along = direction(&mut random).with_y(0.0) * 0.08;
            for _ in 0..100 {
                let moved = stage.go(node, along - Vec3::Y * 0.1);
                assert!(moved.obstacle.is_none() && moved.ground.is_some());
            }
            assert_near(stage.place(node), Vec3::Y * 1.6 + along * 100.0, 1e-3);
            stage.scene.despawn(node).unwrap();
        }
    }
}

#[test]
fn a_buried_character_comes_out_on_top() {
    for stuff in Stuff::ALL {
        let mut stage = Stage::default();
        stage.build(stuff, [[[-24, -24, -24], [24, 0, 24]]]);
        // A mesh is hollow, so deep inside one is in the open.
        for depth in [0.7, 0.0, -0.3, if stuff == Stuff::Triangles { -0.4 } else { -5.0 }] {
            let node = stage.add(at(0.3, depth, 0.3).character(person()));
            assert_near(stage.go(node, Vec3::ZERO).position, vec3(0.3, 0.9, 0.3), 1e-4);
            stage.scene.despawn(node).unwrap();
        }
    }
}

#[test]
fn a_platform_carries_a_character_as_it_moves_and_turns() {
    for (kind, is_parent) in [(0, false), (1, false), (2, false), (0, true)] {
        let mut stage = Stage::default();
        let deck =
            || NodeDesc::new().collider(Collider::cuboid(vec3(8.0, 1.0, 8.0)).center(Vec3::NEG_Y * 0.5));
        let platform = match kind {
            0 => stage.add(deck()),
            1 => stage.add(deck().body(Body::kinematic())),
            _ => stage.add_world(NodeDesc::new()),
        };
        (kind == 2).then(|| stage.fill(platform, [-4, -1, -4], [3, -1, 3], "stone"));
        let node = stage.add(at(2.0, 0.9, 0.0).character(person()));
        is_parent.then(|| stage.scene.set_parent(node, platform).unwrap());
        stage.go(node, Vec3::ZERO);
        for tick in 1..=90_u8 {
            let (time, turn) = (f32::from(tick) * TICK, Quat::from_rotation_y(f32::from(tick).to_radians()));
            // Faster, up and down, than it could follow by snapping.
            let place = vec3(time * 3.0, (time * 12.0).sin() * 5.0, 0.0);
            stage.scene.edit(platform, |desc| (desc.position, desc.rotation) = (place, turn)).unwrap();
            let moved = stage.go(node, Vec3::NEG_Y * 0.01);
            assert_near(moved.position, place + turn * vec3(2.0, 0.9, 0.0), 2e-3);
            assert_eq!(moved.ground.unwrap().node, platform);
            stage.run(1);
        }
        // One that has been teleported is no longer on it.
        stage.scene.set_parent(node, None).unwrap();
        stage.scene.set_position(node, Vec3::Y * 50.0).unwrap();
        stage.scene.set_position(platform, Vec3::ZERO).unwrap();
        assert_eq!(stage.go(node, Vec3::ZERO).position, Vec3::Y * 50.0);
    }
}

#[test]
fn a_wall_that_moves_pushes_a_character_aside_and_only_when_it_moves() {
    let (mut stage, _) = Stage::floored();
    let wall = stage.add(
        at(-2.0, 0.0, 0.0)
            .collider(Collider::cuboid(vec3(1.0, 9.0, 9.0)))
            .body(Body::kinematic().velocity(Vec3::X * 3.0)),
    );
    let node = stage.add(at(0.0, 0.9, 0.0).character(person()));
    for _ in 0..60 {
        stage.run(1);
        stage.go(node, Vec3::NEG_Y * 0.01);
    }
    assert_near(stage.place(node), vec3(stage.place(wall).x + 0.9, 0.9, 0.0), 1e-3);
    let before = stage.place(node);
    stage.run(30);
    assert_eq!(stage.place(node), before);
}

#[test]
fn a_character_pushes_what_its_strength_overcomes_the_friction_of() {
    for (mass, is_moved) in [(10.0, true), (80.0, true), (120.0, false)] {
        assert_eq!(0.5 * mass * G < 500.0, is_moved);
        let (mut stage, _) = Stage::floored();
        let chest = stage.add(at(1.0, 0.5, 0.0).collider(unit_box()).body(Body::dynamic().mass(mass)));
        let node = stage.add(at(0.0, 0.9, 0.0).character(person()));
        stage.run(60);
        for _ in 0..180 {
            stage.go(node, vec3(1.0, -0.2, 0.0) * TICK);
            stage.run(1);
        }
        let gone = stage.place(chest).x - 1.0;
        assert!(if is_moved { (2.0..3.0).contains(&gone) } else { gone < 0.05 }, "{mass} kg went {gone} m");
        assert_close(stage.place(node).x, stage.place(chest).x - 0.9, 0.03);
    }
}

#[test]
fn characters_stop_bodies_and_each_other_unless_masked() {
    let mut stage = Stage::weightless();
    let still = stage.add(NodeDesc::new().character(person().layer("crew")));
    let ball = stage.add(
        at(0.0, 0.0, -3.0)
            .collider(Collider::sphere(0.5))
            .body(Body::dynamic().mass(1e4).velocity(Vec3::Z * 5.0)),
    );
    stage.run(60);
    assert_eq!(stage.place(still), Vec3::ZERO);
    assert_close(stage.place(ball).z, -0.9, 0.1);

    let walker = stage.add(at(-5.0, 0.2, 0.0).character(Character::sphere(0.3)));
    let met = stage.go(walker, Vec3::X * 9.0);
    assert_near(met.position, vec3(-0.7, 0.2, 0.0), 1e-5);
    assert_eq!(met.obstacle.unwrap().node, still);
    stage.scene.set(walker, "character.mask", "default").unwrap();
    assert_close(stage.go(walker, Vec3::X * 9.0).position.x, 8.3, 1e-5);
}
