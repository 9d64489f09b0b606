//! Bodies and characters among the shapes of voxel worlds.

use glam::{IVec3, Quat, Vec3, ivec3, vec3};
use maquette_format::{Axis, Body, Character, Collider, NodeDesc};
use maquette_physics::Query;

use crate::stage::*;

const TOPS: [(&str, f32, f32); 6] = [
    ("slab", 0.5, 0.5),
    ("slab[type=top]", 0.5, 1.0),
    ("fence", 0.5, 1.5),
    ("stairs[facing=east]", 0.22, 0.5),
    ("stairs[facing=east]", 0.75, 1.0),
    ("torch", 0.5, 0.0),
];

#[test]
fn bodies_characters_and_rays_meet_each_shape_at_its_height() {
    for (mirror, (name, x, top)) in [1.0, -1.0].into_iter().flat_map(|mirror| TOPS.map(|it| (mirror, it))) {
        let mut stage = Stage::default();
        let world = stage.add_world(NodeDesc::new().scale(vec3(mirror, 1.0, 1.0)));
        stage.fill(world, [0, -1, 0], [0, -1, 0], "stone");
        stage.fill(world, [0; 3], [0; 3], name);
        let x = x * mirror;
        let hit = stage.ray(vec3(x, 9.0, 0.5), Vec3::NEG_Y).unwrap();
        assert_close(hit.position.y, top, 1e-5);
        assert_eq!((hit.block, hit.face), (Some(IVec3::NEG_Y * i32::from(top == 0.0)), Some(IVec3::Y)));

        for (character, half) in [(Character::sphere(0.2), 0.2), (Character::capsule(0.2, 1.0), 0.5)] {
            let node = stage.add(at(x, 900.0, 0.5).character(character));
            let end = stage.go(node, Vec3::NEG_Y * 1e5);
            assert_near(end.position, vec3(x, top + half, 0.5), 1e-5);
            assert_eq!(end.ground.unwrap().block, hit.block);
            stage.scene.despawn(node).unwrap();
        }
        let body = stage.add(
            at(x, 4.0, 0.5)
                .collider(Collider::cuboid(Vec3::splat(0.2)))
                .body(Body::dynamic().lock_rotation(Axis::ALL)),
        );
        stage.run(90);
        assert_near(stage.place(body), vec3(x, top + 0.1, 0.5), 0.01);
    }
}

fn patchwork(stage: &mut Stage, random: &mut fastrand::Rng) {
    let world = stage.add_world(NodeDesc::new());
    for (x, z) in (-20..=20).flat_map(|x| (-20..=20).map(move |z| (x, z))) {
        let level_tops = ["stone", "stone", "slab[type=top]", "stairs[half=top]"];
        stage.scene.set_block(world, ivec3(x, 0, z), level_tops[random.usize(..4)]).unwrap();
    }
    stage.fill(world, [-20, 1, 19], [20, 3, 19], "stone");
    stage.scene.set(world, "collider.friction", 0.0).unwrap();
}

#[test]
fn seams_catch_no_body() {
    let (mut stage, mut random) = (Stage::default(), fastrand::Rng::with_seed(2));
    patchwork(&mut stage, &mut random);
    for round in 0..12 {
        let shape =
            [unit_box(), Collider::sphere(0.5), Collider::capsule(0.3, 1.0)][round % 3].clone().friction(0.0);
        let velocity = direction(&mut random).with_y(0.0).normalize() * 6.0;
        let upright = if round % 3 == 2 { Axis::ALL } else { &[] };
        let body = stage.add(
            at(0.0, 1.5, 0.0).collider(shape).body(Body::dynamic().velocity(velocity).lock_rotation(upright)),
        );
        stage.run(150);
        assert_near(stage.body(body).velocity, velocity, 0.05);
        assert_near(stage.place(body), Vec3::Y * 1.5 + velocity * 2.5, 0.1);
        stage.scene.despawn(body).unwrap();
    }
}

#[test]
fn seams_in_floors_and_walls_catch_no_character() {
    let (mut stage, mut random) = (Stage::default(), fastrand::Rng::with_seed(8));
    patchwork(&mut stage, &mut random);
    for round in 0..40 {
        let (radius, along) = (0.1 + random.f32(), direction(&mut random).with_y(0.0) * 0.15);
        let (character, half) = if round % 2 == 0 {
            (Character::sphere(radius), radius)
        } else {
            (Character::capsule(radius, 2.4), 1.2)
        };
        let start = Vec3::Y * (1.0 + half);
        let node = stage.add(NodeDesc::new().position(start).character(character));
        let end = stage.push(node, along - Vec3::Y * [0.0, 0.01, 3.0][round % 3], 100);
        assert_near(end.position, start + along * 100.0, 1e-3);
        assert!(end.obstacle.is_none() && end.ground.is_some());

        let start = start.with_z(19.0 - radius);
        stage.scene.set_position(node, start).unwrap();
        let end = stage.push(node, vec3(along.x, -0.2, 0.3), 100);
        assert_near(end.position, start + Vec3::X * along.x * 100.0, 1e-3);
        assert_near(end.obstacle.unwrap().normal, Vec3::NEG_Z, 1e-3);
        stage.scene.despawn(node).unwrap();
    }
}

#[test]
fn a_character_fits_a_tunnel_of_exactly_its_size() {
    for (character, height) in [(Character::sphere(0.5), 1), (Character::capsule(0.5, 2.0), 2)] {
        let mut stage = Stage::default();
        let world = stage.add_world(NodeDesc::new());
        stage.fill(world, [-1, -1, -1], [40, height, 1], "stone");
        stage.fill(world, [-1, 0, 0], [39, height - 1, 0], "air");
        let node = stage.add(at(0.5, height as f32 / 2.0, 0.5).character(character));
        assert_near(
            stage.push(node, vec3(0.3, -0.1, 0.1), 200).position,
            vec3(39.5, height as f32 / 2.0, 0.5),
            1e-4,
        );
    }
}

#[test]
fn steps_climb_slabs_and_stairs_but_not_blocks_or_fences() {
    for (character, half) in [(Character::sphere(0.4), 0.4), (person(), 0.9)] {
        let walk = |ahead: &[(i32, i32, i32, &str)], step_height: f32, [x, y]: [f32; 2]| {
            let mut stage = Stage::default();
            let world = stage.add_world(NodeDesc::new());
            stage.fill(world, [-2, -1, -3], [20, -1, 3], "stone");
            stage.fill(world, [12, 0, -3], [12, 9, 3], "stone");
            ahead.iter().for_each(|&(x, y, far_x, name)| stage.fill(world, [x, y, -3], [far_x, y, 3], name));
            let node = stage.add(at(0.5, half, 0.3).character(character.clone().step_height(step_height)));
            assert_near(stage.push(node, vec3(0.07, -0.02, 0.0), 400).position, vec3(x, y + half, 0.3), 1e-3);
        };
        walk(&[(3, 0, 11, "slab")], 0.0, [2.6, 0.0]);
        walk(&[(3, 0, 11, "slab")], 0.6, [11.6, 0.5]);
        walk(&[(3, 0, 11, "stone")], 0.6, [2.6, 0.0]);
        walk(&[(3, 0, 3, "fence")], 1.2, [3.375 - 0.4, 0.0]);
        let stairs: Vec<_> = (0..4)
            .flat_map(|y| [(3 + y, y, 11, "stone"), (3 + y, y, 3 + y, "stairs[facing=east]")])
            .collect();
        walk(&stairs, 0.6, [11.6, 4.0]);
    }
}

#[test]
fn no_move_leaves_a_cage_or_ends_inside_anything() {
    for seed in 0..6 {
        let (mut stage, mut random) = (Stage::default(), fastrand::Rng::with_seed(seed));
        let turn =
            if seed < 2 { Quat::IDENTITY } else { Quat::from_scaled_axis(direction(&mut random) * 2.0) };
        let world = stage.add_world(NodeDesc::new().rotation(turn).scale(vec3(
            1.0,
            1.3,
            [1.0, -0.9][seed as usize / 4],
        )));
        stage.fill(world, [-5; 3], [5; 3], "pane");
        stage.fill(world, [-4; 3], [4; 3], "air");
        stage.fill(world, [-5, -5, -5], [5, -5, 5], "slab[type=top]");
        stage.fill(world, [-5, 5, -5], [5, 5, 5], "slab");
        for _ in 0..70 {
            let place = ivec3(random.i32(-4..5), random.i32(-4..5), random.i32(-4..5));
            let name = ["stone", "slab", "fence", "pane", "stairs[facing=east]"][random.usize(..5)];
            stage
                .scene
                .set_block(world, place, if place.abs().max_element() > 1 { name } else { "air" })
                .unwrap();
        }
        for shape in [unit_box(), of_mesh(), Collider::capsule(0.3, 2.0)] {
            let place =
                NodeDesc::new().position(direction(&mut random) * 3.5).euler(direction(&mut random) * 90.0);
            stage.add(place.mesh("builtin:cube").collider(shape));
        }
        let (radius, height) = [(0.4, 0.0), (0.05, 1.0), (0.3, 1.2)][seed as usize % 3];
        let node =
            stage
                .add(NodeDesc::new().character(
                    Character::capsule(radius, height).step_height([0.0, 0.6][seed as usize % 2]),
                ));
        let (inward, mut travelled) = (stage.scene.world_transform(world).unwrap().inverse(), 0.0);
        for round in 0..500 {
            let before = stage.place(node);
            let end = stage.go(node, direction(&mut random) * [0.1, 2.0, 1e4][round % 3]).position;
            let smaller = Collider::capsule(radius - 1e-4, height - f32::min(height, 2e-4));
            let inside =
                stage.physics().overlap(&smaller, end, Quat::IDENTITY, &Query::new().ignore(node)).unwrap();
            assert!(inside.is_empty(), "seed {seed}, round {round}");
            assert!(
                (inward.transform_point3(end) - 0.5).abs().max_element() < 5.0,
                "seed {seed}, round {round}"
            );
            travelled += end.distance(before);
        }
        assert!(travelled > 250.0, "seed {seed}: {travelled}");
    }
}

#[test]
fn a_body_falls_when_its_block_is_dug_and_lands_on_one_that_is_set() {
    let mut stage = Stage::default();
    let world = stage.add_world(NodeDesc::new());
    stage.fill(world, [-3, 7, -3], [3, 7, 3], "stone");
    let body =
        stage.add(at(0.5, 9.0, 0.5).collider(Collider::cuboid(Vec3::splat(0.6))).body(Body::dynamic()));
    // Long enough for unneeded patches to be cleared twice.
    stage.run(250);
    assert_near(stage.place(body), vec3(0.5, 8.3, 0.5), 0.01);
    stage.fill(world, [0, 7, 0], [0, 7, 0], "air");
    stage.fill(world, [0, -30, 0], [0, -30, 0], "slab");
    stage.run(240);
    assert_close(stage.place(body).y, -29.2, 0.01);
    stage.scene.set_position(world, Vec3::NEG_Y * 2.0).unwrap();
    stage.run(90);
    assert_close(stage.place(body).y, -31.2, 0.02);
    stage.scene.set(world, "voxels", false).unwrap();
    stage.run(60);
    assert!(stage.place(body).y < -35.0);
}

#[test]
fn a_voxel_world_can_be_a_lift_or_a_falling_thing() {
    let (mut stage, _) = Stage::floored();
    let lift = stage.add_world(at(10.0, 1.0, 0.0).body(Body::kinematic().velocity(Vec3::Y)));
    stage.fill(lift, [-2, 0, -2], [2, 0, 2], "slab");
    let load = stage.add(at(10.0, 2.0, 0.0).collider(unit_box()).body(Body::dynamic()));
    let prop = stage.add_world(at(0.0, 3.0, 0.0).scale(Vec3::splat(0.1)).body(Body::dynamic()));
    stage.fill(prop, [-10, -5, -10], [9, 4, 9], "stone");
    stage.run(180);
    assert_near(stage.place(load), vec3(10.0, 5.0, 0.0), 0.02);
    assert_near(stage.place(prop), Vec3::Y * 0.5, 0.02);
}
