//! Picking from the G-buffer and by ray.

use maquette::{
    Blend, Camera, Cull, Material, NodeDesc, Ray,
    glam::{UVec2, Vec2, Vec3, vec3},
};

use crate::{
    optics::{between, block, floor, matte, overhead, seen},
    stage::{Stage, assert_near},
};

#[test]
fn both_ways_of_picking_agree_on_random_scenes() {
    let mut stage = Stage::new(48, 36);
    for seed in 0..8 {
        let mut random = fastrand::Rng::with_seed(seed);
        stage.scene().clear();
        stage.environment(|all| *all = maquette::Environment::plain().lod_error(0.0));
        let mut nodes = vec![stage.spawn(NodeDesc::new())];
        for _ in 0..40 {
            let mut scale = between(&mut random, Vec3::splat(0.6), Vec3::splat(1.8));
            scale.x *= if random.u8(..4) == 0 { -1.0 } else { 1.0 };
            let desc = matte(["builtin:cube", "builtin:sphere", "builtin:plane"][random.usize(..3)])
                .position(between(&mut random, Vec3::splat(-3.0), Vec3::splat(3.0)))
                .euler(between(&mut random, Vec3::ZERO, Vec3::splat(360.0)))
                .scale(scale)
                .cull([Cull::Back, Cull::Back, Cull::Front, Cull::None][random.usize(..4)])
                .visible(random.u8(..12) != 0);
            let parent = nodes[if random.bool() { 0 } else { random.usize(..nodes.len()) }];
            nodes.push(stage.scene().spawn_child(parent, desc).unwrap());
        }
        let lens = if seed % 2 == 0 { Camera::default() } else { Camera::orthographic(7.0) };
        let from = between(&mut random, Vec3::NEG_ONE, Vec3::ONE).normalize() * 7.0;
        let camera = stage.spawn(NodeDesc::new().camera(lens).position(from).looking_at(Vec3::ZERO));

        (0..48 * 36).for_each(|at| stage.request_pick(at % 48, at / 48));
        stage.render();
        let (picks, seen) = (stage.take_picks(), seen(&mut stage, camera));
        assert!(seen.len() > 300, "seed {seed}: {}", seen.len());
        for (x, y, by_ray) in seen {
            let picked = picks[(y * 48 + x) as usize].hit.expect("the ray met something");
            assert_eq!(picked.node, by_ray.node, "seed {seed}: {x}, {y}");
            assert_near(picked.position, by_ray.position, 0.02);
            // The G-buffer has the smooth normal, and a ray finds the triangle's.
            assert!(picked.normal.dot(by_ray.normal) > 0.9, "seed {seed}: {picked:?} {by_ray:?}");
        }
        let mut strays = picks.iter().filter(|pick| {
            let ray = stage.scene().camera_ray(camera, pick.pixel.as_vec2() + 0.5, Vec2::new(48.0, 36.0));
            pick.hit.is_some() && stage.scene().raycast(ray.unwrap(), f32::INFINITY).is_none()
        });
        assert_eq!(strays.nth(2), None, "seed {seed}: more than rounding at outlines explains");
    }
}

#[test]
fn a_ray_needs_no_gpu_and_keeps_to_its_length() {
    let mut stage = Stage::new(1, 1);
    // The larger box is entered first, and its sphere is met last.
    let far = stage.spawn(matte("builtin:sphere").position(vec3(3.0, 0.0, 10.0)).scale(Vec3::splat(10.0)));
    let near = stage.spawn(block(vec3(0.0, 0.0, 5.6), Vec3::splat(0.4)));
    let scene = stage.scene();
    let ray = Ray::new(Vec3::ZERO, Vec3::Z * 3.0);
    let hit = scene.raycast(ray, 100.0).unwrap();
    assert_eq!(hit.node, near);
    assert_near(vec3(hit.distance, hit.position.z, hit.normal.z), vec3(5.4, 5.4, -1.0), 1e-4);
    assert_eq!(scene.raycast(ray, 5.3), None);
    scene.set_scale(near, Vec3::ZERO).unwrap();
    let hit = scene.raycast(ray, f32::INFINITY).unwrap();
    assert!(hit.node == far && (hit.distance - 6.0).abs() < 0.02, "{hit:?}");
    for (direction, length) in [(Vec3::ZERO, 9.0), (Vec3::NAN, 9.0), (Vec3::Z, f32::NAN), (Vec3::Z, -1.0)] {
        assert_eq!(scene.raycast(Ray::new(Vec3::ZERO, direction), length), None, "{direction} {length}");
    }
}

#[test]
fn a_pixel_is_picked_as_it_is_drawn_at_any_render_scale() {
    const RISE: &str = "struct Streams { position: vec3f }
        fn vertex(in: Streams) -> Streams { return Streams(in.position + vec3f(0.0, 0.5, 0.0)); }
        fn surface(in: Streams) -> Surface {
            var out = default_surface();
            out.base_color.a = step(0.0, in.position.x);
            return out;
        }";
    let mut stage = Stage::new(40, 40);
    stage.spawn(overhead(4.0));
    let shader = stage.scene().assets().add_shader("rise", RISE).unwrap();
    let material =
        stage.scene().assets().add("rising", Material::new().shader(&shader).blend(Blend::Mask)).unwrap();
    let ground = stage.spawn(floor(3.0));
    let risen = stage.spawn(floor(2.0).material(&material).margin(1.0));
    stage.spawn(floor(4.0).position(Vec3::Y * 3.0).blend(Blend::Alpha));
    for scale in [1.0, 0.5, 2.0] {
        stage.environment(|all| all.render_scale = scale);
        for (x, node, position) in
            [(14, risen, vec3(0.55, 1.0, -0.05)), (25, ground, vec3(-0.55, 0.0, -0.05))]
        {
            let hit = stage.pick(x, 20).unwrap().unwrap();
            assert_eq!(hit.node, node);
            assert_near(hit.position, position, if scale == 1.0 { 1e-3 } else { 0.06 });
            assert_near(hit.normal * hit.distance, Vec3::Y * (10.0 - position.y), 1e-2);
        }
        for (x, y) in [(1, 1), (40, 20), (u32::MAX, u32::MAX)] {
            assert_eq!(stage.pick(x, y).unwrap(), None);
        }
    }
}

#[test]
fn requests_are_answered_in_order_from_their_own_frames_while_the_game_runs_on() {
    let mut stage = Stage::new(8, 8);
    stage.spawn(overhead(4.0));
    let plane = stage.spawn(floor(8.0));
    let mut picks = Vec::new();
    for frame in 0..4 {
        stage.scene().set_position(plane, Vec3::Y * frame as f32).unwrap();
        stage.request_pick(frame, 2);
        stage.draw().unwrap();
    }
    let started = std::time::Instant::now();
    while picks.len() < 4 {
        assert!(started.elapsed().as_secs() < 120, "the answers never came");
        std::thread::sleep(std::time::Duration::from_millis(5));
        picks.extend(stage.take_picks());
    }
    for (frame, pick) in picks.iter().enumerate() {
        assert_eq!(pick.pixel, UVec2::new(frame as u32, 2));
        assert!((pick.hit.unwrap().position.y - frame as f32).abs() < 1e-3);
    }

    // An answer about a node that has gone must not name the one that took its place.
    stage.request_pick(4, 4);
    stage.draw().unwrap();
    stage.scene().despawn(plane).unwrap();
    stage.scene().update();
    let next = stage.spawn(floor(8.0));
    assert_eq!(stage.pick(1, 1).unwrap().unwrap().node, next);
    let late = stage.take_picks();
    assert_eq!(Vec::from_iter(late.iter().map(|pick| (pick.pixel.x, pick.hit))), [(4, None)]);
}
