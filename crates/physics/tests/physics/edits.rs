//! Physics follows every kind of edit to the scene, and survives absurd ones.

use glam::{Quat, Vec3, vec3};
use maquette_format::{Body, BodyKind, Collider, ColliderShape, Environment, NodeDesc, Value};

use crate::stage::*;

#[test]
fn a_ray_sees_each_edit_at_once() {
    for kind in [None, Some(BodyKind::Static), Some(BodyKind::Kinematic), Some(BodyKind::Dynamic)] {
        let mut stage = Stage::default();
        let (root, other) = (stage.add(NodeDesc::new()), stage.add(at(0.0, 20.0, 0.0)));
        let middle = stage.add_to(root, NodeDesc::new());
        let node = stage.add_to(middle, NodeDesc::new().collider(unit_box()));
        stage
            .scene
            .edit(node, |desc| desc.body = kind.map(|kind| Box::new(Body::dynamic().kind(kind))))
            .unwrap();
        let expect = |stage: &mut Stage, top: f32| assert_close(stage.top(0.1, 0.1).unwrap(), top, 1e-4);
        expect(&mut stage, 0.5);
        stage.scene.set_position(node, Vec3::Y).unwrap();
        expect(&mut stage, 1.5);
        stage.scene.set_scale(root, vec3(1.0, 2.0, 1.0)).unwrap();
        expect(&mut stage, 3.0);
        stage.scene.set(node, "collider.size", vec3(5.0, 2.0, 1.0)).unwrap();
        expect(&mut stage, 4.0);
        stage.scene.set_rotation(node, Quat::from_rotation_z(90_f32.to_radians())).unwrap();
        expect(&mut stage, 7.0);
        stage.scene.set_parent(middle, other).unwrap();
        expect(&mut stage, 23.5);
        stage.scene.set_position(other, Vec3::Y * 30.0).unwrap();
        expect(&mut stage, 33.5);
        stage.scene.set_scale(other, Vec3::ZERO).unwrap();
        assert_eq!(stage.top(0.1, 0.1), None);
        stage.scene.set_scale(other, Vec3::ONE).unwrap();
        expect(&mut stage, 33.5);
        stage.scene.set(node, "collider", Value::Nil).unwrap();
        assert_eq!(stage.top(0.1, 0.1), None);
        stage.scene.set(node, "collider", true).unwrap();
        // Its slot goes to a node that is not solid.
        stage.scene.despawn(middle).unwrap();
        (0..2).for_each(|_| _ = stage.add(NodeDesc::new()));
        assert_eq!(stage.top(0.1, 0.1), None);
        stage.run(2);
    }
}

#[test]
fn a_mesh_collider_has_the_shape_that_is_drawn_and_follows_a_reload() {
    let mut stage = Stage::default();
    let ramp = |rise| [vec3(0.0, 0.0, -9.0), vec3(0.0, 0.0, 9.0), vec3(4.0, rise, 0.0)];
    stage.add_mesh("ramp", &ramp(2.0));
    let drawn = stage.add(NodeDesc::new().mesh("ramp").collider(of_mesh()).scale(vec3(-1.0, 3.0, 1.0)));
    stage.add(at(10.0, 0.0, 0.0).collider(of_mesh().mesh("ramp")));
    assert_close(stage.top(-1.0, 0.0).unwrap(), 1.5, 1e-4);
    assert_eq!(stage.top(1.0, 0.0), None);
    stage.add_mesh("ramp", &ramp(4.0));
    stage.scene.take_replaced_assets();
    assert_close(stage.top(-1.0, 0.0).unwrap(), 3.0, 1e-4);
    assert_close(stage.top(11.0, 0.0).unwrap(), 1.0, 1e-4);

    // A flat mesh has a hull too, and so has one that is scaled flat.
    stage.scene.set(drawn, "collider.shape", "convex").unwrap();
    assert_close(stage.top(-1.0, 0.0).unwrap(), 3.0, 0.1);
    stage.add(at(30.0, 1.0, 0.0).mesh("builtin:plane").scale(vec3(4.0, 0.0, 4.0)).collider(of_mesh()));
    assert_close(stage.top(31.0, 0.5).unwrap(), 1.0, 1e-4);
    assert_eq!(stage.problems(), "");
    stage.scene.set(drawn, "mesh", Value::Nil).unwrap();
    assert_eq!(stage.top(-1.0, 0.0), None);
    assert!(stage.problems().contains("has no mesh"));
}

#[test]
fn a_body_under_a_turned_scaled_or_mirrored_parent_falls_as_any_other() {
    for scale in [Vec3::splat(2.0), vec3(2.0, -2.0, 2.0), Vec3::splat(-2.0)] {
        let (mut stage, _) = Stage::floored();
        let parent = stage.add(at(1.0, 2.0, 3.0).euler(vec3(20.0, 50.0, 70.0)).scale(scale));
        let child = stage.add_to(parent, NodeDesc::new().collider(unit_box()).body(Body::dynamic()));
        stage.scene.set_world_position(child, vec3(5.0, 9.0, 0.0)).unwrap();
        stage.run(30);
        assert_near(stage.place(child), vec3(5.0, 9.0 - G / 8.0, 0.0), 0.02);

        // Moving the parent takes it along, with its speed.
        stage.scene.set_position(parent, vec3(11.0, 2.0, 3.0)).unwrap();
        stage.run(30);
        assert_near(stage.place(child), vec3(15.0, 9.0 - G / 2.0, 0.0), 0.03);
        stage.run(400);
        let drawn = stage.scene.world_transform(child).unwrap();
        let corners = maquette_core::Bounds::new(Vec3::splat(-0.5), Vec3::splat(0.5)).transformed(&drawn);
        assert_close(corners.min.y, 0.0, 0.02);
        assert_close(corners.max.y, 2.0, 0.02);
    }
}

#[test]
fn a_body_below_another_keeps_to_its_own_way() {
    let (mut stage, _) = Stage::floored();
    let drifting = Body::dynamic().gravity_scale(0.0).velocity(Vec3::X).angular_velocity(Vec3::Y * 90.0);
    let outer = stage.add(at(0.0, 5.0, 0.0).collider(unit_box()).body(drifting));
    let inner = stage.add_to(outer, at(3.0, -4.0, 0.0).collider(unit_box()).body(Body::dynamic()));
    stage.run(180);
    assert_near(stage.place(outer), vec3(3.0, 5.0, 0.0), 1e-3);
    assert_near(stage.place(inner), vec3(3.0, 0.5, 0.0), 0.01);
    assert!(stage.physics().is_sleeping(inner));
}

#[test]
fn a_sleeping_body_wakes_for_whatever_concerns_it() {
    let edits: [fn(&mut Stage, Id, Id); 7] = [
        |stage, floor, _| stage.scene.despawn(floor).unwrap(),
        |stage, floor, _| stage.scene.set_position(floor, Vec3::Y * -50.0).unwrap(),
        |stage, floor, _| stage.scene.set(floor, "collider.trigger", true).unwrap(),
        |stage, _, body| stage.scene.set_position(body, Vec3::X * 500.0).unwrap(),
        |stage, _, body| stage.scene.set(body, "collider.mask", "nothing").unwrap(),
        |stage, _, body| stage.scene.set(body, "collider", false).unwrap(),
        |stage, _, _| stage.scene.set_environment(Environment::new().gravity(Vec3::Y * G)).unwrap(),
    ];
    for (index, edit) in edits.into_iter().enumerate() {
        let (mut stage, floor) = Stage::floored();
        let body = stage.add(at(0.0, 0.5, 0.0).collider(unit_box()).body(Body::dynamic()));
        stage.run(90);
        assert!(stage.physics().is_sleeping(body));
        edit(&mut stage, floor, body);
        stage.run(30);
        assert!((stage.body(body).velocity.y.abs() - G / 2.0).abs() < 0.2, "edit {index}");
    }
}

#[test]
fn a_body_changes_its_kind_and_keeps_its_colliders() {
    let (mut stage, _) = Stage::floored();
    let body = stage.add(at(0.0, 9.0, 0.0).body(Body::kinematic()));
    stage.add_to(body, at(0.0, -1.0, 0.0).collider(unit_box()));
    stage.run(30);
    assert_eq!(stage.place(body), Vec3::Y * 9.0);
    stage.scene.set(body, "body.kind", "dynamic").unwrap();
    stage.run(150);
    assert_close(stage.place(body).y, 1.5, 0.01);
    stage.scene.set(body, "body", false).unwrap();
    let ball = stage.add(at(0.0, 3.0, 0.0).collider(Collider::sphere(0.5)).body(Body::dynamic()));
    stage.run(90);
    assert_close(stage.place(ball).y, 1.5, 0.02);
}

#[test]
fn bad_numbers_are_refused_with_their_names() {
    let (mut stage, floor) = Stage::floored();
    let body = stage.add(NodeDesc::new().collider(unit_box()).body(Body::dynamic()));
    let mut physics = stage.physics();
    for (result, word) in [
        (physics.apply_impulse(body, Vec3::NAN, None), "impulse"),
        (physics.apply_force(body, Vec3::X, Vec3::INFINITY), "at"),
        (physics.apply_torque(body, Vec3::splat(1e30)), "torque"),
        (physics.apply_force(floor, Vec3::X, None), "not a dynamic body"),
        (physics.move_character(body, Vec3::X).map(drop), "not a character"),
    ] {
        assert!(result.unwrap_err().to_string().contains(word), "{word}");
    }
    assert!(stage.scene.set(body, "body.mass", 0.0).is_err());
    stage.scene.edit(body, |desc| desc.character = Some(Box::new(person()))).unwrap();
    stage.run(5);
    assert!(stage.problems().contains("cannot be a body too"));
    assert_eq!(stage.place(body), Vec3::ZERO);
    stage.scene.despawn(body).unwrap();
    assert!(stage.physics().apply_impulse(body, Vec3::X, None).unwrap_err().to_string().contains("removed"));
}

#[test]
fn random_edits_with_absurd_numbers_leave_all_finite() {
    for seed in 0..6 {
        let (mut stage, mut random) = (Stage::floored().0, fastrand::Rng::with_seed(seed));
        let world = stage.add_world(NodeDesc::new());
        stage.fill(world, [-2, 0, -2], [2, 0, 2], "stone");
        let mut nodes = vec![world];
        for _ in 0..400 {
            let size = *random.choice(&[0.0, 1e-30, 1e-4, 1.0, 1.0, 1.0, 3.0, 3.0, 1e5, 1e11, 1e30]).unwrap();
            let (vector, [node, other]) =
                (direction(&mut random) * size, [(); 2].map(|()| *random.choice(&nodes).unwrap()));
            let shape = *random.choice(ColliderShape::ALL).unwrap();
            let Stage { scene, simulation, .. } = &mut stage;
            // Many of these are refused, which is as good.
            _ = match random.usize(..14) {
                0 | 1 => scene
                    .spawn(NodeDesc::new().mesh("builtin:cube").collider(unit_box().shape(shape)))
                    .map(|new| nodes.push(new)),
                2 => scene.set_position(node, vector),
                3 => scene.set_scale(node, vector),
                4 => scene.set_parent(node, other),
                5 | 6 => scene.set(
                    node,
                    "body.kind",
                    ["dynamic", "dynamic", "kinematic", "static"][random.usize(..4)],
                ),
                7 => scene.set(
                    node,
                    ["body.velocity", "body.angular_velocity", "collider.size", "rotation"]
                        [random.usize(..4)],
                    vector,
                ),
                8 => scene.set(
                    node,
                    ["body.mass", "collider.radius", "character.radius", "follow.distance"]
                        [random.usize(..4)],
                    size,
                ),
                9 => scene.set(
                    node,
                    ["collider.trigger", "character", "body"][random.usize(..3)],
                    random.bool(),
                ),
                10 => simulation.on(scene).apply_impulse(node, vector, Vec3::ONE),
                11 => simulation.on(scene).apply_force(node, vector, vector),
                12 => simulation.on(scene).move_character(node, vector).map(drop),
                _ if node != world && random.bool() => scene.despawn(node),
                _ => scene.set_block(world, (direction(&mut random) * 4.0).as_ivec3(), "slab"),
            };
            nodes.retain(|&node| stage.scene.contains(node) || node == world);
            stage.run(random.usize(..2));
            stage.top(0.0, 0.0);
            for desc in nodes.iter().filter_map(|&node| stage.scene.desc(node)) {
                let is_moving_well = desc
                    .body
                    .as_ref()
                    .is_none_or(|it| it.velocity.is_finite() && it.angular_velocity.is_finite());
                assert!(desc.transform().is_finite() && is_moving_well, "seed {seed}: {desc:?}");
            }
        }
    }
}
