//! Rigid bodies obey Newton.

use glam::{Quat, Vec3, vec3};
use maquette_format::{Axis, Body, Collider, ColliderShape, Environment, NodeDesc};

use crate::stage::*;

fn free() -> Body {
    Body::dynamic().angular_damping(0.0)
}

#[test]
fn a_thrown_body_follows_a_parabola_in_the_levels_gravity() {
    let (mut stage, gravity, throw) = (Stage::default(), vec3(1.0, -4.0, 0.0), vec3(3.0, 5.0, -2.0));
    stage.scene.set_environment(Environment::new().gravity(gravity)).unwrap();
    let scales = [1.0, 0.5, 0.0];
    let bodies =
        scales.map(|scale| stage.add(NodeDesc::new().body(free().velocity(throw).gravity_scale(scale))));
    stage.run(120);
    for (body, scale) in bodies.into_iter().zip(scales) {
        // Euler's method gains half of one of the four substeps' worth of speed.
        assert_near(stage.place(body), throw * 2.0 + gravity * scale * 2.0, 4.0 * 2.0 * TICK / 8.0 + 1e-3);
        assert_near(stage.body(body).velocity, throw + gravity * scale * 2.0, 1e-3);
    }
}

#[test]
fn forces_and_impulses_change_momentum_by_their_size() {
    let mut stage = Stage::weightless();
    let body =
        stage.add(NodeDesc::new().collider(Collider::cuboid(vec3(2.0, 1.0, 4.0))).body(free().mass(3.0)));
    stage.physics().apply_impulse(body, Vec3::X * 6.0, None).unwrap();
    assert_near(stage.body(body).velocity, Vec3::X * 2.0, 1e-5);
    for _ in 0..30 {
        stage.physics().apply_force(body, Vec3::Z * 12.0, None).unwrap();
        stage.run(1);
    }
    stage.run(30);
    assert_near(stage.body(body).velocity, vec3(2.0, 0.0, 12.0 / 3.0 * 0.5), 1e-3);

    let inertia = 3.0 * (2.0 * 2.0 + 4.0 * 4.0) / 12.0;
    let corner = stage.place(body) + Vec3::Z * 2.0;
    stage.physics().apply_impulse(body, Vec3::X, corner).unwrap();
    stage.physics().apply_angular_impulse(body, Vec3::Y).unwrap();
    stage.physics().apply_torque(body, Vec3::Y * 60.0).unwrap();
    stage.run(1);
    let spin: f32 = (2.0 + 1.0 + 60.0 * TICK) / inertia;
    assert_near(stage.body(body).angular_velocity, Vec3::Y * spin.to_degrees(), 0.01);
    stage.run(59);
    assert!(stage.scene.desc(body).unwrap().rotation.angle_between(Quat::from_rotation_y(spin)) < 0.01);
}

#[test]
fn damping_and_locks_take_speed_away() {
    let mut stage = Stage::weightless();
    let moving = || free().velocity(Vec3::splat(4.0)).angular_velocity(Vec3::splat(90.0));
    let damped = stage.add(NodeDesc::new().body(moving().damping(0.7).angular_damping(0.3)));
    let locked = stage
        .add(NodeDesc::new().body(moving().lock_position(&[Axis::Y]).lock_rotation(&[Axis::X, Axis::Z])));
    stage.physics().apply_impulse(locked, Vec3::Y * 9.0, Vec3::X).unwrap();
    stage.run(60);
    assert_near(stage.body(damped).velocity, Vec3::splat(4.0 * (-0.7_f32).exp()), 0.02);
    assert_near(stage.body(damped).angular_velocity, Vec3::splat(90.0 * (-0.3_f32).exp()), 0.2);
    assert_near(stage.place(locked), vec3(4.0, 0.0, 4.0), 1e-3);
    assert_near(stage.body(locked).angular_velocity, Vec3::Y * 90.0, 1e-3);
}

#[test]
fn friction_stops_a_box_in_the_distance_that_coulomb_gives_on_anything() {
    for stuff in Stuff::ALL {
        let mut stage = Stage::default();
        // In blocks, the way crosses several patches.
        stage.build(stuff, [[[-4, -2, -6], [40, 0, 6]]]);
        let body = stage.add(at(0.0, 0.5, 0.1).collider(unit_box().friction(0.1)).body(free()));
        stage.run(10);
        stage.scene.set(body, "body.velocity", Vec3::X * 9.0).unwrap();
        stage.run(260);
        let expected = 9.0 * 9.0 / (2.0 * (0.1 + 0.5) / 2.0 * G);
        assert!(
            stage.place(body).abs_diff_eq(vec3(expected, 0.5, 0.1), 0.15),
            "{stuff:?}: {}",
            stage.place(body)
        );
        assert!(stage.physics().is_sleeping(body), "{stuff:?}");
    }
}

#[test]
fn a_bounce_gives_back_its_share_of_the_speed() {
    for stuff in Stuff::ALL {
        let mut stage = Stage::default();
        stage.build(stuff, [[[-4, -2, -4], [4, 0, 4]]]);
        let ball = stage.add(at(0.3, 4.5, 0.2).collider(Collider::sphere(0.5).bounce(0.7)).body(free()));
        stage.run(60);
        let heights = (0..60).map(|_| (stage.run(1), stage.place(ball).y - 0.5).1);
        let peak = heights.fold(0.0, f32::max);
        assert!((peak - 4.0 * 0.7 * 0.7).abs() < 0.15, "{stuff:?}: {peak}");
    }
}

#[test]
fn a_collision_keeps_momentum() {
    let mut stage = Stage::weightless();
    let ball = || Collider::sphere(0.5).bounce(1.0);
    let light = stage.add(at(-2.0, 0.0, 0.0).collider(ball()).body(free().velocity(Vec3::X * 4.0)));
    let heavy = stage.add(NodeDesc::new().collider(ball()).body(free().mass(3.0)));
    stage.run(40);
    assert_near(stage.body(light).velocity, Vec3::X * 4.0 * (1.0 - 3.0) / 4.0, 0.05);
    assert_near(stage.body(heavy).velocity, Vec3::X * 4.0 * 2.0 / 4.0, 0.05);
}

#[test]
fn every_shape_rests_at_its_scaled_size_mirrored_or_not() {
    let cube = || NodeDesc::new().mesh("builtin:cube");
    let shapes = [
        (NodeDesc::new().collider(Collider::cuboid(vec3(3.0, 0.6, 3.0))), 0.3),
        (NodeDesc::new().collider(Collider::sphere(0.7).center(Vec3::Y * 0.2)), 0.5),
        (NodeDesc::new().collider(Collider::capsule(0.3, 1.6)), 0.8),
        (cube().collider(unit_box().shape(ColliderShape::Convex)), 0.5),
        (cube().collider(of_mesh()), 0.5),
        (NodeDesc::new().collider(of_mesh().mesh("builtin:sphere")), 0.5),
    ];
    for (desc, below) in shapes {
        for scale in [Vec3::ONE, vec3(-2.0, 2.0, 2.0), vec3(2.0, 0.5, -3.0)] {
            let (mut stage, _) = Stage::floored();
            let upright = free().lock_rotation(Axis::ALL);
            let body = stage
                .add(desc.clone().position(Vec3::Y * 3.0).scale(scale).euler(Vec3::Y * 30.0).body(upright));
            stage.run(90);
            assert_near(stage.place(body), Vec3::Y * below * scale.y, 0.02);
            assert_eq!(stage.scene.desc(body).unwrap().scale, scale);
        }
    }
}

#[test]
fn colliders_on_children_make_one_body_with_their_centre_of_mass() {
    let mut stage = Stage::weightless();
    let body = stage.add(NodeDesc::new().body(free().mass(9.0)));
    let small = stage.add_to(body, at(-3.0, 0.0, 0.0).collider(unit_box()));
    let arm = stage.add_to(body, at(3.0, 0.0, 0.0).scale(Vec3::splat(2.0)));
    stage.add_to(arm, NodeDesc::new().collider(unit_box()));
    let center: f32 = (-3.0 + 8.0 * 3.0) / 9.0;
    let inertia = 1.0 / 6.0 + (center + 3.0).powi(2) + 8.0 * (4.0 / 6.0 + (3.0 - center).powi(2));
    stage.physics().apply_angular_impulse(body, Vec3::Z * inertia * std::f32::consts::FRAC_PI_2).unwrap();
    stage.run(60);
    assert_near(stage.place(small), vec3(center, -3.0 - center, 0.0), 0.01);
    let hit = stage.ray(vec3(center, -9.0, 0.0), Vec3::Y).unwrap();
    assert_eq!((hit.node, hit.part), (body, small));

    // Without the small one, it turns about the middle of the large one.
    stage.scene.despawn(small).unwrap();
    stage.scene.set(body, "body.velocity", Vec3::ZERO).unwrap();
    let before = stage.place(arm);
    stage.run(30);
    assert_near(stage.place(arm), before, 0.01);
}

#[test]
fn a_kinematic_body_carries_what_lies_on_it_and_a_leap_flings_nothing() {
    for is_driven in [false, true] {
        let mut stage = Stage::default();
        let velocity = vec3(1.0, 0.5, 0.0);
        let deck = Collider::cuboid(vec3(6.0, 1.0, 6.0)).friction(1.5);
        let platform = stage.add(at(0.0, -0.5, 0.0).collider(deck).body(Body::kinematic()));
        let load = stage.add(at(0.0, 0.5, 0.0).collider(unit_box()).body(free()));
        stage.run(60);
        stage.scene.set(platform, "body.velocity", velocity * f32::from(is_driven)).unwrap();
        for _ in 0..120 {
            let next = stage.place(platform) + velocity * TICK * f32::from(!is_driven);
            stage.scene.set_position(platform, next).unwrap();
            stage.run(1);
        }
        assert_near(stage.place(platform), vec3(2.0, 0.5, 0.0), 1e-3);
        assert_near(stage.place(load), vec3(2.0, 1.5, 0.0), 0.07);
        stage.scene.set_position(platform, Vec3::Y * 500.0).unwrap();
        stage.run(1);
        assert!(stage.body(load).velocity.length() < 1.5);
    }
}

#[test]
fn a_bullet_passes_through_no_wall_and_with_continuous_through_no_body() {
    let bullet = |continuous| {
        at(-7.3, 0.2, 0.1)
            .collider(Collider::sphere(0.05))
            .body(free().velocity(Vec3::X * 300.0).continuous(continuous))
    };
    for stuff in Stuff::ALL {
        let mut stage = Stage::weightless();
        stage.build(stuff, [[[0, -4, -4], [1, 4, 4]]]);
        let bullet = stage.add(bullet(false));
        stage.run(10);
        assert!(stage.place(bullet).x < 0.0, "{stuff:?}");
    }
    let mut stage = Stage::weightless();
    let plate =
        stage.add(NodeDesc::new().collider(Collider::cuboid(vec3(0.1, 4.0, 4.0))).body(free().mass(299.0)));
    stage.add(bullet(true));
    stage.run(10);
    assert_close(stage.body(plate).velocity.x, 1.0, 0.05);
}

#[test]
fn two_things_collide_only_if_each_masks_the_other() {
    let mut stage = Stage::default();
    stage.add(
        at(0.0, -0.5, 0.0).collider(Collider::cuboid(vec3(40.0, 1.0, 4.0)).layer("floor").mask(&["a", "b"])),
    );
    let cases =
        [(unit_box().layer("a"), true), (unit_box().layer("b").mask(&["a"]), false), (unit_box(), false)];
    let bodies: Vec<_> = (0..)
        .zip(&cases)
        .map(|(x, it)| stage.add(at(x as f32 * 3.0, 0.5, 0.0).collider(it.0.clone()).body(free())))
        .collect();
    stage.run(60);
    for (body, (_, rests)) in bodies.into_iter().zip(cases) {
        assert_eq!(stage.place(body).y > 0.0, rests);
    }
    (0..40)
        .for_each(|index| _ = stage.add(at(0.0, 50.0, 0.0).collider(unit_box().layer(&format!("n{index}")))));
    stage.run(1);
    assert!(stage.problems().contains("more than 32 layers"));
}

#[test]
fn a_heap_falls_the_same_way_whatever_is_asked_meanwhile() {
    let run = |asks: bool, nudge: f32| {
        let (mut stage, mut random) = (Stage::default(), fastrand::Rng::with_seed(5));
        stage.build(Stuff::Blocks, [[[-16, -2, -16], [16, 0, 16]]]);
        for index in 0..30 {
            let shape = [unit_box(), Collider::sphere(0.4), Collider::capsule(0.3, 1.2)][index % 3].clone();
            let place = direction(&mut random) + Vec3::Y * (2.0 + index as f32 * 0.7) + nudge;
            stage.add(NodeDesc::new().position(place).collider(shape).body(free()));
        }
        for _ in 0..150 {
            stage.run(1);
            if asks {
                stage.top(0.1, 0.2);
                stage.scene.update();
                stage.hash();
                stage.simulation.draw_outlines(&mut stage.scene);
            }
        }
        let keys = stage.events.iter().map(|it| (it.kind, it.node, it.other)).collect::<Vec<_>>();
        (stage.hash(), keys)
    };
    let plain = run(false, 0.0);
    assert!(plain.1.len() > 30);
    assert!(plain == run(true, 0.0));
    assert!(plain.0 != run(false, 1e-4).0);
}

#[test]
fn a_small_ball_rolls_on_at_speed_and_other_shapes_keep_to_the_limit_of_spin() {
    let (mut stage, radius, speed) = (Stage::floored().0, 0.11_f32, 12.0);
    let spin = Vec3::X * (speed / radius).to_degrees();
    let rolling = free().velocity(Vec3::Z * speed).angular_velocity(spin);
    let ball = stage.add(at(0.0, radius, 0.0).collider(Collider::sphere(radius)).body(rolling.clone()));
    let block = stage.add(at(9.0, 50.0, 0.0).collider(unit_box()).body(rolling));
    stage.run(120);
    // At 104° a step the solver loses a little. With the limit, the ball would get less than half as far.
    assert_near(stage.place(ball), vec3(0.0, radius, 2.0 * speed), 2.0 * speed * 0.03);
    assert_near(stage.body(ball).angular_velocity, spin, spin.x * 0.05);
    assert_near(stage.body(block).angular_velocity, Vec3::X * 2700.0, 1.0);
}

#[test]
fn a_body_whose_motion_overflowed_stops_and_then_falls_as_before() {
    for shape in [Collider::cuboid(Vec3::splat(1e-3)), Collider::sphere(1e-3)] {
        let mut stage = Stage::floored().0;
        let body = stage.add(at(0.0, 1.0, 0.0).collider(shape).body(free().mass(1e-6)));
        (0..1000).for_each(|_| stage.physics().apply_force(body, Vec3::X * 1e12, Vec3::Y * 1e12).unwrap());
        stage.run(1);
        assert!(stage.problems().contains("overflowed"));
        stage.run(120);
        assert_near(stage.place(body), Vec3::ZERO, 0.02);
    }
}
