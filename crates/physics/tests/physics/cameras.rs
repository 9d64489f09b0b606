//! Cameras that follow.

use glam::{Vec2, Vec3, vec2, vec3};
use maquette_format::{Body, Collider, Follow, NodeDesc};

use crate::stage::*;

fn facing(stage: &Stage, node: Id) -> Vec3 {
    stage.scene.world_transform(node).unwrap().transform_vector3(Vec3::Z).normalize()
}

#[test]
fn a_follow_camera_sits_on_its_orbit_and_faces_the_target() {
    let mut stage = Stage::default();
    let hero = stage.add(at(1.0, 2.0, 3.0).name("hero").euler(Vec3::Y * 70.0).scale(Vec3::splat(2.0)));
    let follow = Follow::default().offset(Vec3::Y).distance(5.0).yaw(90.0).pitch(30.0);
    let named = stage.add(NodeDesc::new().follow(follow.clone().target("hero")));
    let child = stage.add_to(hero, NodeDesc::new().follow(follow));
    stage.simulation.follow(&mut stage.scene, 0.0);
    let forward = vec3(0.75_f32.sqrt(), -0.5, 0.0);
    for camera in [named, child] {
        assert_near(stage.place(camera), vec3(1.0, 3.0, 3.0) - forward * 5.0, 1e-4);
        assert_near(facing(&stage, camera), forward, 1e-5);
    }
    stage.scene.despawn(hero).unwrap();
    stage.run(2);
    assert_eq!(stage.problems(), "");
    stage.add(NodeDesc::new().follow(Follow::default().target("nobody")));
    stage.run(2);
    assert!(stage.problems().contains("nothing to follow"));
}

#[test]
fn a_wall_pushes_the_camera_in_at_once_and_it_eases_back_out() {
    for stuff in Stuff::ALL {
        let mut stage = Stage::weightless();
        stage.build(stuff, [[[-8, -8, -6], [8, 8, -4]]]);
        let hero = stage.add(NodeDesc::new().name("hero").character(person()));
        stage.add(at(0.0, 0.0, -1.0).collider(Collider::sphere(0.2)).body(Body::dynamic()));
        let camera = stage.add(NodeDesc::new().follow(Follow::default().target("hero").radius(0.25)));
        stage.run(1);
        assert_near(stage.place(camera), Vec3::NEG_Z * 1.75, 1e-4);
        stage.go(hero, Vec3::X * 20.0);
        stage.run(12);
        assert_near(stage.place(camera), vec3(20.0, 0.0, -4.0 + 2.25 * (-1.0_f32).exp()), 1e-3);
    }
}

#[test]
fn lag_closes_the_gap_exponentially_however_often_the_camera_is_placed() {
    let mut stage = Stage::default();
    let hero = stage.add(NodeDesc::new().name("hero"));
    let camera = stage.add(NodeDesc::new().follow(Follow::default().target("hero").lag(0.5)));
    stage.run(1);
    stage.scene.set_position(hero, Vec3::X * 10.0).unwrap();
    for _ in 0..30 {
        stage.run(1);
        stage.simulation.follow(&mut stage.scene, TICK);
    }
    assert_near(stage.place(camera), vec3(10.0 * (1.0 - (-1.0_f32).exp()), 0.0, -4.0), 1e-3);
}

#[test]
fn looking_turns_a_first_person_view_and_its_body_within_limits() {
    let mut stage = Stage::default();
    let hero = stage.add(at(0.0, 0.9, 0.0).character(person()));
    let eye =
        stage.add_to(hero, NodeDesc::new().follow(Follow::first_person(0.7).look("look").look_speed(3.0)));
    let look = |stage: &mut Stage, axis: Vec2, ticks| {
        for _ in 0..ticks {
            stage
                .simulation
                .look(&mut stage.scene, |action| if action == "look" { axis } else { Vec2::ZERO });
            stage.simulation.follow(&mut stage.scene, TICK);
        }
    };
    look(&mut stage, vec2(1.0, 0.0), 30);
    assert_near(facing(&stage, eye), Vec3::NEG_X, 1e-4);
    look(&mut stage, vec2(0.0, 1.0), 100);
    let (sin, cos) = 85_f32.to_radians().sin_cos();
    assert_near(facing(&stage, eye), vec3(-cos, sin, 0.0), 1e-4);
    assert_near(facing(&stage, hero), Vec3::NEG_X, 1e-4);
    assert_near(stage.place(eye), Vec3::Y * 1.6, 1e-5);

    stage.add(at(0.0, 2.2, 0.0).collider(unit_box()));
    stage.run(1);
    assert_near(stage.place(eye), Vec3::Y * 1.5, 1e-4);
}
