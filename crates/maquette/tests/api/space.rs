//! The coordinates, the projection, culling and the sun, against formulas.

use std::f32::consts::PI;

use maquette::{
    Camera, Light, NodeDesc,
    glam::{Quat, Vec2, Vec3, Vec4},
};

use crate::stage::{Frame, Stage, assert_near};

fn unlit(color: Vec3) -> NodeDesc {
    NodeDesc::new().mesh("builtin:cube").material("builtin:unlit").param("base_color", color.extend(1.0))
}

/// The mean place of the pixels that show `color`, from the top left.
fn middle_of(frame: &Frame, color: Vec3) -> Vec2 {
    let pixels = (0..frame.size.y).flat_map(|y| (0..frame.size.x).map(move |x| (x, y)));
    let shown: Vec<_> = pixels
        .filter(|&(x, y)| frame.at(x, y) == color)
        .map(|(x, y)| Vec2::new(x as f32, y as f32) + 0.5)
        .collect();
    assert!(!shown.is_empty(), "nothing is {color}");
    shown.iter().sum::<Vec2>() / shown.len() as f32
}

#[test]
fn a_point_lands_where_the_projection_puts_it_and_minus_x_is_on_the_right() {
    let mut stage = Stage::new(320, 180);
    stage.camera(Vec3::ZERO, Vec3::Z);
    stage.spawn(unlit(Vec3::X).position(Vec3::new(-1.0, 1.0, 5.0)).scale(Vec3::new(0.3, 0.3, 0.0)));
    stage.spawn(unlit(Vec3::Y).position(Vec3::new(2.0, -1.0, 5.0)).scale(Vec3::new(0.3, 0.3, 0.0)));
    let frame = stage.render();

    let in_pixels = |clip: Vec2| (clip * Vec2::new(0.5, -0.5) + 0.5) * frame.size.as_vec2();
    let clip = Vec2::new(0.194856, 0.346410);
    for (color, expected) in [(Vec3::X, in_pixels(clip)), (Vec3::Y, in_pixels(clip * Vec2::new(-2.0, -1.0)))]
    {
        let found = middle_of(&frame, color);
        assert!(found.abs_diff_eq(expected, 0.5), "{color} is at {found}, and should be at {expected}");
    }
    assert!(middle_of(&frame, Vec3::X).x > 160.0);
}

#[test]
fn cubes_a_metre_apart_keep_their_order_100_km_away() {
    for nearer_is_first in [false, true] {
        let mut stage = Stage::new(33, 33);
        stage.spawn(NodeDesc::new().camera(Camera::default().near(0.1)));
        let mut cubes = [(Vec3::X, 100_000.0), (Vec3::Y, 100_001.0)];
        if !nearer_is_first {
            cubes.reverse();
        }
        for (color, front) in cubes {
            stage.spawn(unlit(color).position(Vec3::Z * (front + 10_000.0)).scale(Vec3::splat(20_000.0)));
        }
        assert_eq!(stage.render().centre(), Vec3::X);
        let hit = stage.pick(16, 16).unwrap().unwrap();
        assert!((hit.position.z - 100_000.0).abs() < 0.5, "{}", hit.position);
    }
}

/// The light that a plane sends straight up, less what a black one does: its diffuse part.
fn diffuse(stage: &mut Stage, floor: maquette::Handle<maquette::Node>, albedo: Vec3) -> Vec3 {
    let mut seen = |color: Vec3| {
        stage.scene().set_param(floor, "base_color", color.extend(1.0)).unwrap();
        stage.render().centre()
    };
    seen(albedo) - seen(Vec3::ZERO)
}

#[test]
fn a_matte_floor_follows_the_cosine_law_and_ambient_light_adds_its_share() {
    let (albedo, lux) = (Vec3::new(0.8, 0.5, 0.2), 3.0);
    let mut stage = Stage::new(9, 9);
    stage.spawn(NodeDesc::new().camera(Camera::default()).position(Vec3::Y).euler(Vec3::X * 90.0));
    let floor =
        stage.spawn(NodeDesc::new().mesh("builtin:plane").scale(Vec3::splat(10.0)).param("roughness", 1.0));
    let sun = stage.spawn(NodeDesc::new().light(Light::sun(lux)));
    for tilt in [0.0, 30.0, 60.0, 80.0, 100.0].map(f32::to_radians) {
        stage.scene().set_rotation(sun, Quat::from_rotation_x(PI / 2.0 - tilt)).unwrap();
        let expected = albedo / PI * lux * tilt.cos().max(0.0);
        // glTF's model reflects 4% of the light at the surface, and only the rest is diffused.
        let found = diffuse(&mut stage, floor, albedo);
        assert!(
            found.cmple(expected + 4e-3).all() && found.cmpge(expected * 0.96 - 4e-3).all(),
            "{found} {expected}"
        );
    }
    stage.environment(|all| all.ambient = Some(Vec3::new(0.1, 0.2, 0.4)));
    stage.scene().set_param(floor, "base_color", albedo.extend(1.0)).unwrap();
    assert_near(stage.render().centre(), albedo * Vec3::new(0.1, 0.2, 0.4), 2e-3);
}

#[test]
fn a_mirrored_mesh_is_right_side_out() {
    let mut stage = Stage::new(48, 48);
    stage.camera(Vec3::new(1.0, 1.5, -2.0), Vec3::ZERO);
    stage.spawn(NodeDesc::new().light(Light::sun(3.0)).looking_at(Vec3::new(-1.0, -3.0, 2.0)));
    let parent = stage.spawn(NodeDesc::new());
    let cube = stage.scene().spawn_child(parent, NodeDesc::new().mesh("builtin:cube")).unwrap();
    let plain = stage.render();
    assert!(plain.centre().min_element() > 0.1);

    let mirror = Vec3::new(-1.0, 1.0, 1.0);
    for (outer, inner) in
        [(Vec3::ONE, mirror), (mirror, Vec3::ONE), (mirror, mirror), (Vec3::ONE, Vec3::NEG_ONE)]
    {
        stage.scene().set_scale(parent, outer).unwrap();
        stage.scene().set_scale(cube, inner).unwrap();
        // A cube is its own mirror image.
        stage
            .render()
            .pixels
            .iter()
            .zip(&plain.pixels)
            .for_each(|(found, same)| assert_near(*found, *same, 4e-3));
    }
}

#[test]
fn culling_changes_the_count_and_never_the_picture() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut point = |size: f32| Vec3::from_array([(); 3].map(|()| (random.f32() - 0.5) * size));
    let mut stage = Stage::new(96, 54);
    let camera = stage.camera(Vec3::ZERO, Vec3::Z);
    let mut nodes = vec![stage.spawn(NodeDesc::new())];
    for index in 0..300 {
        let desc = unlit(point(1.0) + 0.5).position(point(30.0)).euler(point(360.0)).scale(point(3.0));
        let parent = nodes[if index % 4 == 3 { index } else { 0 }];
        nodes.push(stage.scene().spawn_child(parent, desc).unwrap());
    }
    for round in 0..6 {
        stage.scene().look_at(camera, point(1.0)).unwrap();
        nodes[1..]
            .iter()
            .skip(round)
            .step_by(5)
            .for_each(|&node| stage.scene().set_position(node, point(30.0)).unwrap());
        let [culled, whole] = [true, false].map(|culling| {
            stage.scene().set(camera, "camera.culling", culling).unwrap();
            (stage.render(), stage.stats().visible)
        });
        assert!(culled.0 == whole.0 && culled.0.pixels.iter().any(|pixel| *pixel != Vec3::ZERO));
        assert!(culled.1 < 150 && whole.1 == 300, "{} of {}", culled.1, whole.1);
    }
}

#[test]
fn a_pixel_is_the_srgb_of_its_radiance_times_the_exposure() {
    let mut stage = Stage::new(8, 8);
    stage.environment(|all| (all.exposure, all.background) = (2.0, Some(Vec3::new(0.0, 0.5, 1.0))));
    stage.camera(Vec3::ZERO, Vec3::Z);
    stage.spawn(unlit(Vec4::new(0.05, 0.25, 0.9, 1.0).truncate()).position(Vec3::Z * 3.0));
    let srgb = |linear: f32| (1.055 * linear.min(1.0).powf(1.0 / 2.4) - 0.055).max(0.0) * 255.0;
    let picture = stage.screenshot().unwrap();
    let shown = |x, y| Vec3::from(picture.pixel(x, y).unwrap().map(f32::from));
    assert_near(shown(4, 4), Vec3::new(0.1, 0.5, 1.8).map(srgb), 1.5);
    assert_near(shown(0, 0), Vec3::new(0.0, 0.5, 1.0).map(srgb), 1.0);
}
