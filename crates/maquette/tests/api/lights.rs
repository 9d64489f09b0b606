//! Points, spots and suns against glTF's formulas, alone and by the thousand.

use maquette::{
    Blend, Camera, DebugView, Falloff, Light, NodeDesc, ProblemKind, Quality, Severity,
    glam::{Vec3, vec3},
};

use crate::{
    optics::{Lamp, assert_shows, between, block, floor, matte, overhead, seen},
    stage::{Stage, assert_near},
};

#[test]
fn a_lamp_follows_the_inverse_square_its_range_and_its_cone() {
    let mut stage = Stage::new(65, 65);
    stage.spawn(floor(20.0));
    let camera = stage.spawn(overhead(8.0));
    let seen = seen(&mut stage, camera);

    let node = stage.spawn(NodeDesc::new().light(Light::point(10.0)));
    for metres in [0.5, 1.0, 2.0, 4.0] {
        stage.scene().set_position(node, Vec3::Y * metres).unwrap();
        let expected = 10.0 / (metres * metres) / std::f32::consts::PI;
        assert_near(stage.render().centre(), Vec3::splat(expected), expected * 0.002);
    }
    stage.scene().despawn(node).unwrap();

    for light in [
        Light::point(6.0).color(vec3(1.0, 0.5, 0.25)),
        Light::point(6.0).range(3.0),
        Light::point(6.0).range(3.0).falloff(Falloff::Smooth),
        Light::spot(9.0),
        Light::spot(9.0).inner_angle(20.0).outer_angle(30.0).range(4.0),
        Light::spot(9.0).inner_angle(60.0).outer_angle(90.0),
    ] {
        let lamp = Lamp::new(light, vec3(0.5, 2.0, -1.0), Vec3::ZERO);
        let node = stage.spawn(lamp.node());
        assert_shows(&stage.render(), &seen, |hit| Some(lamp.on_matte(hit)));
        stage.scene().despawn(node).unwrap();
    }
}

#[test]
fn binned_light_equals_a_loop_over_all_lamps_on_opaque_and_blended_surfaces() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut stage = Stage::new(93, 61);
    let things = stage.spawn(NodeDesc::new());
    stage.scene().spawn_child(things, floor(60.0)).unwrap();
    for _ in 0..25 {
        let centre = between(&mut random, vec3(-12.0, 0.0, -12.0), vec3(12.0, 1.0, 12.0));
        let size = between(&mut random, Vec3::ONE, Vec3::splat(2.5));
        stage.scene().spawn_child(things, block(centre, size)).unwrap();
    }
    // Lamps surround the camera, lie behind it and reach through its near plane.
    let lamps: Vec<_> = (0..1500)
        .map(|number| {
            let light = match number % 3 {
                0 => Light::spot(1.0).inner_angle(5.0).outer_angle(25.0 + 65.0 * random.f32()),
                _ => Light::point(0.3),
            };
            let range = if number % 300 == 0 { 40.0 } else { 1.0 + 4.0 * random.f32() };
            let light = light.range(range).color(between(&mut random, Vec3::ZERO, Vec3::ONE));
            let position = between(&mut random, vec3(-20.0, 0.5, -20.0), vec3(20.0, 4.0, 20.0));
            Lamp::new(light, position, position + between(&mut random, Vec3::NEG_ONE, vec3(1.0, 0.0, 1.0)))
        })
        .collect();
    lamps.iter().for_each(|lamp| _ = stage.spawn(lamp.node()));

    for blend in [Blend::Opaque, Blend::Alpha] {
        stage
            .scene()
            .edit(things, |desc| (desc.blend, desc.depth_write) = (Some(blend), Some(true)))
            .unwrap();
        for (lens, from) in [
            (Camera::perspective(60.0), vec3(3.0, 3.0, -14.0)),
            (Camera::perspective(130.0), vec3(-2.0, 3.5, 1.0)),
            (Camera::orthographic(16.0), vec3(15.0, 20.0, 15.0)),
        ] {
            let camera = stage.spawn(NodeDesc::new().camera(lens).position(from).looking_at(Vec3::ZERO));
            let seen = seen(&mut stage, camera);
            let checked = assert_shows(&stage.render(), &seen, |hit| {
                // Right beside a lamp, a rounding of the position is a large change of light.
                let is_clear = lamps.iter().all(|lamp| lamp.position.distance(hit.position) > 0.4);
                is_clear.then(|| lamps.iter().map(|lamp| lamp.on_matte(hit)).sum())
            });
            assert!(checked > 2500, "{checked}");
            stage.scene().despawn(camera).unwrap();
        }
    }
}

#[test]
fn every_lamp_of_the_largest_budget_shines_even_in_one_cluster() {
    let mut stage = Stage::new(3, 3);
    stage.environment(|all| all.max_lights = 16384);
    stage.spawn(floor(4.0));
    let camera = stage.spawn(overhead(1.0));
    let lamp = Lamp::new(Light::point(1.0 / 4096.0).range(5.0), Vec3::Y, Vec3::ZERO);
    (0..16384).for_each(|_| _ = stage.spawn(lamp.node()));
    let seen = seen(&mut stage, camera);
    assert_shows(&stage.render(), &seen, |hit| Some(lamp.on_matte(hit) * 16384.0));
}

#[test]
fn over_the_budget_the_most_important_lights_shine_and_one_warning_says_so() {
    let mut stage = Stage::new(48, 48);
    stage.environment(|all| all.max_lights = 3);
    stage.spawn(floor(20.0));
    let camera = stage.spawn(overhead(8.0));
    let seen = seen(&mut stage, camera);
    let strengths = [1.0, 9.0, 2.0, 7.0, 3.0, 8.0];
    let ring = |light: fn(f32) -> Light| {
        strengths.map(|strength| {
            Lamp::new(light(strength), vec3(strength.cos(), 1.0, strength.sin()) * 2.0, Vec3::ZERO)
        })
    };
    for (lamps, weakest_kept) in [(ring(Light::point), 7.0), (ring(Light::sun), 3.0)] {
        let nodes = lamps.each_ref().map(|lamp| stage.spawn(lamp.node()));
        // Out of view, so it takes no place however strong it is.
        stage.spawn(NodeDesc::new().light(Light::point(1e6).range(2.0)).position(Vec3::X * 50.0));
        let kept = || lamps.iter().filter(|lamp| lamp.light.intensity >= weakest_kept);
        let frame = stage.render_with_problems();
        assert_shows(&frame, &seen, |hit| Some(kept().map(|lamp| lamp.on_matte(hit)).sum()));
        let problems = stage.scene().take_problems();
        assert_eq!(problems.len(), 1, "{problems:?}");
        assert_eq!((problems[0].kind(), problems[0].severity()), (ProblemKind::Limit, Severity::Warning));
        assert!(stage.render() == frame);
        nodes.into_iter().for_each(|node| stage.scene().despawn(node).unwrap());
    }
}

#[test]
fn where_a_preset_sets_the_budget_the_warning_names_it() {
    let mut stage = Stage::new(4, 4);
    stage.environment(|all| all.quality = Quality::Low);
    stage.spawn(overhead(8.0));
    (0..300).for_each(|_| _ = stage.spawn(NodeDesc::new().light(Light::point(1.0))));
    stage.render_with_problems();
    let problems = stage.scene().take_problems();
    assert!(problems.len() == 1 && problems[0].to_string().contains("`quality`"), "{problems:?}");
}

#[test]
fn the_view_of_light_counts_shows_that_bins_are_tight() {
    let mut stage = Stage::new(64, 64);
    stage.environment(|all| all.debug = DebugView::LightCount);
    stage.spawn(floor(20.0));
    stage.spawn(overhead(8.0));
    let lamp = |position| NodeDesc::new().light(Light::point(1.0).range(1.0)).position(position);
    stage.spawn(lamp(vec3(2.0, 0.5, 2.0)));
    (0..40).for_each(|_| _ = stage.spawn(lamp(vec3(-2.0, 0.5, -2.0))));
    // It covers the same pixels as a lamp on the floor would, at another depth.
    stage.spawn(lamp(vec3(2.0, 5.0, -2.0)));
    let frame = stage.render();
    assert_eq!((frame.at(16, 16).max_position(), frame.at(48, 48).max_position()), (2, 0));
    for (x, y) in [(48, 16), (16, 48)] {
        assert_near(frame.at(x, y), Vec3::splat(0.02), 1e-3);
    }
}

#[test]
fn degenerate_lights_scales_and_sizes_give_finite_pictures() {
    let mut stage = Stage::new(16, 16);
    stage.spawn(floor(20.0));
    let camera = stage.camera(vec3(0.0, 3.0, -3.0), Vec3::ZERO);
    let lamp = Lamp::new(Light::point(5.0), Vec3::Y * 2.0, Vec3::ZERO);
    stage.spawn(lamp.node());
    let seen = seen(&mut stage, camera);

    // None of these gives or takes any light, and a NaN would show as a black pixel.
    for light in
        [Light::point(5.0).range(0.0), Light::spot(5.0).range(1e-30), Light::point(0.0), Light::sun(0.0)]
    {
        stage.spawn(NodeDesc::new().light(light.shadows(true)).position(Vec3::Y).scale(Vec3::ZERO));
    }
    stage.spawn(NodeDesc::new().light(Light::spot(5.0).outer_angle(0.0).shadows(true)).position(Vec3::Y));
    stage.spawn(matte("builtin:sphere").position(Vec3::Y).scale(Vec3::ZERO));
    stage.spawn(block(Vec3::Y, Vec3::X));
    assert_shows(&stage.render(), &seen, |hit| Some(lamp.on_matte(hit)));

    // More light than a float holds is white, not black.
    for light in [Light::sun(f32::MAX), Light::point(f32::MAX)] {
        let node = stage.spawn(Lamp::new(light.color(Vec3::splat(10.0)), Vec3::Y, Vec3::ZERO).node());
        assert!(stage.render().centre().min_element() > 1e4);
        stage.scene().despawn(node).unwrap();
    }

    stage.scene().set_environment(Default::default()).unwrap();
    stage.spawn(block(Vec3::Y, vec3(1.0, 0.0, 1.0)).blend(Blend::Alpha));
    stage.spawn(NodeDesc::new().light(Light::point(1.0)));
    for (width, height, scale) in [(1, 1, 1.0), (1, 1, 0.1), (1, 40, 2.0), (40, 1, 1.0)] {
        stage.set_size(width, height);
        stage.environment(|all| all.render_scale = scale);
        assert!(stage.render().pixels.iter().all(|pixel| pixel.min_element() > 0.01), "{width}x{height}");
    }
    stage.scene().set_scale(camera, Vec3::ZERO).unwrap();
    assert!(stage.render().pixels.iter().all(|pixel| pixel.min_element() > 0.01));
}
