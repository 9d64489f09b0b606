//! Where particles are.

use maquette::{EmitterShape, ParticleSpace, glam::Quat};

use super::*;

#[test]
fn a_particle_flies_as_gravity_and_drag_say_between_ticks_too() {
    let (velocity, gravity) = (Vec2::new(3.0, 4.0), Vec2::new(-1.0, -9.8));
    for drag in [0.0_f32, 0.05, 2.0] {
        let mut stage = stage();
        emitter(
            &mut stage,
            dot().direction(velocity.extend(0.0)).speed(5.0).gravity(gravity.extend(0.0)).drag(drag),
        );
        let expected = |t: f32| match drag {
            0.0 => velocity * t + gravity * t * t / 2.0,
            _ => gravity / drag * t + (velocity - gravity / drag) * (1.0 - (-drag * t).exp()) / drag,
        };
        for half_seconds in 1..=3 {
            run(&mut stage, 30);
            let time = half_seconds as f32 / 2.0;
            assert_close(spread(&stage.render()).mean, expected(time), 0.01);
            let pixels = stage.between_ticks(0.25, |engine| engine.linear_screenshot()).unwrap();
            assert_close(
                spread(&Frame { size: stage.size(), pixels }).mean,
                expected(time - 0.75 / 60.0),
                0.01,
            );
        }
    }
}

#[test]
fn each_shape_is_filled_evenly() {
    // The variance along X and along Y, as a share of the squared half width.
    let shapes = [
        (EmitterShape::Point, 0.0, 0.0),
        (EmitterShape::Sphere, 1.0 / 5.0, 1.0 / 5.0),
        (EmitterShape::Shell, 1.0 / 3.0, 1.0 / 3.0),
        (EmitterShape::Box, 1.0 / 3.0, 1.0 / 3.0),
        (EmitterShape::Disc, 1.0 / 4.0, 0.0),
        (EmitterShape::Ring, 1.0 / 2.0, 0.0),
    ];
    let mut stage = stage();
    for (shape, x, y) in shapes {
        let node = emitter(
            &mut stage,
            square().burst(2000).size(0.125).shape(shape).extent(Vec3::new(12.0, 8.0, 5.0)),
        );
        stage.scene().set_position(node, Vec3::splat(0.01)).unwrap();
        let found = spread(&stage.render());
        assert_eq!(found.area * 64.0, 2000.0, "each covers one pixel");
        assert_close(found.mean, Vec2::ZERO, 0.25);
        assert_close(found.variance / Vec2::new(36.0, 16.0), Vec2::new(x, y), 0.025);
        stage.scene().despawn(node).unwrap();
    }
}

#[test]
fn directions_fill_the_cone_evenly_and_speeds_their_range() {
    let (mut stage, many) = (stage(), square().burst(2000).size(0.125));
    let cone = emitter(&mut stage, many.clone().speed(6.0).spread(60.0));
    run(&mut stage, 60);
    // On a sphere, the height is even: here from cos 60° to 1.
    let found = spread(&stage.render());
    assert_close(found.mean, Vec2::new(0.0, 6.0 * 0.75), 0.2);
    assert_close(found.variance / 36.0, Vec2::new((1.0 - 7.0 / 12.0) / 2.0, 0.25 / 12.0), 0.015);
    stage.scene().despawn(cone).unwrap();

    emitter(&mut stage, many.direction(Vec3::X).speed([1.0, 4.0]).outward(2.0));
    run(&mut stage, 60);
    let found = spread(&stage.render());
    assert_close(Vec2::new(found.mean.x, found.variance.x), Vec2::new(4.5, 9.0 / 12.0), 0.06);
}

#[test]
fn particles_stay_behind_in_world_space_and_follow_in_local_space() {
    for (space, place, size) in
        [(ParticleSpace::World, Vec2::Y, 1.0), (ParticleSpace::Local, Vec2::new(3.0 - 2.0, 0.0), 2.0)]
    {
        let mut stage = stage();
        let node = emitter(&mut stage, square().speed(1.0).space(space));
        run(&mut stage, 60);
        let quarter_turn = Quat::from_rotation_z(90_f32.to_radians());
        stage
            .scene()
            .edit(node, |desc| {
                (desc.position, desc.rotation, desc.scale) = (Vec3::X * 3.0, quarter_turn, Vec3::splat(2.0))
            })
            .unwrap();
        let found = spread(&stage.render());
        assert_close(found.mean, place, 0.01);
        assert_eq!(found.area, size * size);
    }
}

#[test]
fn a_moving_emitter_leaves_an_even_trail_up_to_where_it_is_and_a_teleported_one_none() {
    let mut stage = stage();
    let node = stage.spawn(
        NodeDesc::new()
            .position(Vec3::new(-6.06, 0.06, 0.0))
            .particles(square().burst(0).rate(1440.0).size(0.125)),
    );
    for tick in 1..=4 {
        stage.tick();
        stage.scene().set_position(node, Vec3::new(-6.06 + 3.0 * tick as f32, 0.06, 0.0)).unwrap();
    }
    let frame = stage.render();
    assert!(
        (0..SIDE).all(|x| frame.at(x, 63).x == f32::from((16..112).contains(&x))),
        "one on each pixel of the way"
    );

    stage.scene().clear_particles(node).unwrap();
    run(&mut stage, 1);
    stage.scene().teleport(node, Vec3::splat(0.06)).unwrap();
    assert_eq!(stage.render().at(63, 63).x, 24.0);
}

#[test]
fn bursts_from_code_are_born_where_the_node_is_at_each_call_with_the_share_of_its_velocity() {
    let mut stage = stage();
    let node = emitter(&mut stage, square().emitting(false));
    for (x, count) in [(-4.0, 2), (4.0, 3)] {
        stage.scene().set_position(node, Vec3::X * x).unwrap();
        stage.scene().emit_particles(node, count).unwrap();
    }
    let frame = stage.render();
    assert_eq!([96, 64, 32].map(|x| frame.at(x, 64).x), [2.0, 0.0, 3.0]);

    stage.scene().set(node, "particles.inherit_velocity", 0.5).unwrap();
    stage.scene().clear_particles(node).unwrap();
    stage.tick();
    stage.scene().set_position(node, Vec3::new(4.0, 0.1, 0.0)).unwrap();
    stage.scene().emit_particles(node, 1).unwrap();
    // What changes later leaves it as it was born.
    stage.scene().set(node, "particles.gravity", Vec3::X * 9.0).unwrap();
    run(&mut stage, 60);
    assert_close(spread(&stage.render()).mean, Vec2::new(4.0, 0.1 + 3.0), 0.07);
}

fn any_emitter(random: &mut fastrand::Rng) -> NodeDesc {
    let mut any = |most: f32| Vec3::from_array([0; 3].map(|_| (random.f32() * 2.0 - 1.0) * most));
    let (position, turn, scale, gravity, [drag, stretch, size]) =
        (any(16.0), any(180.0), any(2.0), any(9.0), any(1.0).abs().to_array());
    let particles = square()
        .rate(20.0)
        .lifetime([0.3, 1.0])
        .speed([0.0, 9.0])
        .spread(20.0)
        .spin(99.0)
        .size([0.1, 3.0 * size]);
    let space = ParticleSpace::ALL[random.usize(..2)];
    let particles =
        particles.gravity(gravity).drag((drag * 4.0).floor()).stretch((stretch - 0.5).max(0.0)).space(space);
    NodeDesc::new().position(position).euler(turn).scale(scale).particles(particles)
}

#[test]
fn culling_leaves_out_emitters_and_changes_no_pixel() {
    let ((mut stage, camera), mut random) = (stage_and_camera(), fastrand::Rng::with_seed(1));
    let nodes = Vec::from_iter((0..100).map(|_| stage.spawn(any_emitter(&mut random))));
    for _ in 0..8 {
        nodes
            .iter()
            .for_each(|&node| stage.scene().set_position(node, any_emitter(&mut random).position).unwrap());
        run(&mut stage, 17);
        let [(all, drawn), (culled, kept)] = [false, true].map(|culling| {
            stage.scene().set(camera, "camera.culling", culling).unwrap();
            (stage.render(), stage.stats().visible)
        });
        assert!(all == culled && spread(&all).area > 0.0);
        assert!(drawn == 100 && kept < 97, "{kept}");
    }
}

#[test]
fn pictures_along_the_way_change_nothing() {
    let [drawn, blind] = [true, false].map(|is_drawn| {
        let (mut stage, mut random) = (stage(), fastrand::Rng::with_seed(2));
        let nodes = Vec::from_iter((0..20).map(|_| stage.spawn(any_emitter(&mut random))));
        for _ in 0..20 {
            stage.tick();
            for pair in nodes.chunks(10) {
                pair.iter().for_each(|&node| {
                    stage.scene().set_position(node, any_emitter(&mut random).position / 2.0).unwrap()
                });
                stage.scene().emit_particles(pair[0], 2).unwrap();
                is_drawn.then(|| stage.between_ticks(0.5, |engine| engine.draw()).unwrap());
            }
        }
        stage.render()
    });
    assert!(drawn == blind && spread(&drawn).area > 0.0);
}
