//! What is drawn where: shapes, textures, seams, water, culling and filling in.

use fastrand::Rng;
use maquette::{
    Blend, Camera, Material, NodeDesc,
    glam::{IVec3, Vec3, ivec3, vec3},
};

use super::{Blocks, Save, WATER_ALPHA, color_of, filled, scatter, world};
use crate::{
    canvas::{assert_cell, assert_reported, canvas, paint},
    optics::{assert_shows, between, block, difference, seen},
    stage::{Stage, assert_near},
};

/// Each surface shows its own colour.
fn evenly_lit(width: u32, height: u32) -> Stage {
    let mut stage = Stage::new(width, height);
    stage.environment(|all| all.ambient = Some(Vec3::ONE));
    stage
}

#[test]
fn each_pixel_shows_and_picks_the_block_that_its_ray_meets() {
    let mut stage = evenly_lit(48, 36);
    for seed in 0..6 {
        let (mut random, origin) = (Rng::with_seed(seed), IVec3::X * 29_999_991 * (seed as i32 % 2));
        let names = ["stone", "red", "green", "slab", "slab[type=top]", "stairs[facing=east]", "fence"];
        stage.scene().clear();
        let _save = Save::of(&scatter(&mut random, origin, IVec3::splat(4), &names, 300))
            .with(origin, &[])
            .add(stage.scene());
        let turned = world().euler(between(&mut random, Vec3::ZERO, Vec3::splat(360.0)));
        let node = stage.spawn(if seed < 2 {
            world()
        } else {
            turned.scale(vec3(0.7, if seed < 4 { 1.2 } else { -1.2 }, 1.0))
        });
        let lens = if seed % 3 == 2 { Camera::orthographic(9.0) } else { Camera::default() };
        let from = between(&mut random, Vec3::NEG_ONE, Vec3::ONE).normalize() * 11.0;
        let camera = stage.spawn(NodeDesc::new().camera(lens).position(from).looking_at(Vec3::ZERO));

        for _ in 0..2 {
            (0..48 * 36).for_each(|at| stage.request_pick(at % 48, at / 48));
            let (frame, picks, seen) = (stage.render(), stage.take_picks(), seen(&mut stage, camera));
            let scene = stage.scene();
            assert!(
                assert_shows(&frame, &seen, |hit| Some(color_of(scene.block(node, hit.block?)?.name())))
                    > 100
            );
            for (x, y, by_ray) in &seen {
                let picked = picks[(y * 48 + x) as usize].hit.unwrap();
                assert_eq!(
                    (picked.node, picked.block, picked.face),
                    (node, by_ray.block, by_ray.face),
                    "seed {seed}"
                );
                assert_near(picked.position, by_ray.position, 0.02);
            }
            for (at, name) in
                scatter(&mut random, origin, IVec3::splat(5), &["air", "air", "red", "stairs[half=top]"], 300)
            {
                scene.set_block(node, at, name).unwrap();
            }
        }
    }
}

#[test]
fn a_texture_stands_upright_on_each_block_and_keeps_its_holes_under_any_shader() {
    let (mut stage, _) = canvas(6, 4);
    stage.environment(|all| all.ambient = Some(Vec3::ONE));
    let mut blocks = filled([0, 0, 0], [1, 1, 0], "leaves");
    blocks.extend(filled([0, 0, -3], [1, 1, -3], "red").into_iter().chain(filled(
        [2, 0, 0],
        [2, 1, 0],
        "lamp",
    )));
    let _save = Save::of(&blocks).add(stage.scene());
    let node = stage.spawn(world().scale(Vec3::splat(2.0)));
    let frame = stage.render();
    for (x, y) in [(0, 0), (2, 0), (0, 2), (2, 2)] {
        let texels = [(0, 1, Vec3::X), (1, 1, Vec3::Y), (0, 0, Vec3::Z), (1, 0, color_of("red"))];
        texels.into_iter().for_each(|(right, up, color)| assert_cell(&frame, x + right, y + up, color));
    }
    assert_cell(&frame, 4, 0, Vec3::splat(1.0 + 2.0));

    let source = "struct Streams { position: vec3f }
        fn surface(in: Streams) -> Surface { return flat(vec3f(-in.position.z / 8.0 + 0.5)); }";
    let depth = paint(stage.scene(), "depth", Material::new(), source);
    stage.scene().set(node, "material", depth.name()).unwrap();
    let frame = stage.render();
    assert_cell(&frame, 0, 0, Vec3::splat(0.25));
    assert_cell(&frame, 1, 0, Vec3::ONE);
}

#[test]
fn a_users_shader_gets_the_streams_and_parameters_that_a_mesh_would() {
    let (mut stage, _) = canvas(8, 2);
    let _save =
        Save::of(&filled([100, 0, 0], [101, 0, 0], "red")).with(IVec3::X * 99, &[]).add(stage.scene());
    let source = "struct Streams { position: vec3f, normal: vec3f, tangent: vec4f, uv: vec2f, color: vec4f }
        struct Params { shift: f32 }
        struct Varyings { x: f32 }
        fn vertex(in: Streams, params: Params) -> Streams {
            var out = in;
            out.position.x += params.shift;
            return out;
        }
        fn varyings(in: Streams) -> Varyings { return Varyings(in.position.x + maq_world_from_object()[3].y); }
        fn surface(in: Streams, params: Params, own: Varyings) -> Surface {
            return flat(in.color.rgb * vec3f(own.x / 10.0, in.normal.z + in.tangent.x, fract(in.uv.x)));
        }";
    let material = paint(stage.scene(), "shifting", Material::new(), source);
    let parent = stage.spawn(NodeDesc::new().material(&material).param("shift", 4.0).position(Vec3::Y));
    stage.scene().spawn_child(parent, world()).unwrap();
    let frame = stage.render();
    assert_cell(&frame, 1, 1, Vec3::ZERO);
    assert_cell(&frame, 6, 1, color_of("red") * vec3(0.75, 2.0, 0.5));

    let source =
        "struct Streams { heat: f32 } fn surface(in: Streams) -> Surface { return flat(vec3f(in.heat)); }";
    let material = paint(stage.scene(), "hot", Material::new(), source);
    stage.scene().set(parent, "material", material.name()).unwrap();
    stage.render_with_problems();
    assert_reported(stage.scene(), &["hot", "`heat`", "voxels"]);
}

#[test]
fn merged_quads_leave_no_cracks_and_water_covers_each_pixel_once() {
    let (mut stage, mut random) = (evenly_lit(320, 240), Rng::with_seed(3));
    let mut blocks = filled([-48, -1, -48], [47, -1, 47], "red");
    blocks.extend(scatter(&mut random, IVec3::NEG_Y, ivec3(47, 0, 47), &["green"], 2500));
    // Stones stand in the water, so that its quads too are of all sizes.
    blocks.extend(filled([-48, 0, -48], [47, 0, 47], "water"));
    blocks.extend(scatter(&mut random, IVec3::ZERO, ivec3(47, 0, 47), &["stone"], 600));
    let _save = Save::of(&blocks).add(stage.scene());
    stage.spawn(world());
    let camera = stage.spawn(NodeDesc::new().camera(Camera::perspective(25.0)));
    for _ in 0..12 {
        let from = between(&mut random, vec3(-20.0, 25.0, -20.0), vec3(20.0, 50.0, 20.0));
        stage.scene().set_position(camera, from).unwrap();
        stage.scene().look_at(camera, Vec3::ZERO).unwrap();
        let wet = ["red", "green", "stone"].map(|name| color_of(name).lerp(Vec3::Z, WATER_ALPHA));
        for pixel in stage.render().pixels {
            let mut possible = wet.into_iter().chain([color_of("stone")]);
            assert!(possible.any(|color| pixel.abs_diff_eq(color, 0.02)), "{pixel} from {from}");
        }
    }
}

#[test]
fn water_blends_in_order_with_meshes_and_is_seen_from_below() {
    let mut stage = evenly_lit(3, 3);
    let mut blocks = filled([7, 7, 7], [8, 8, 8], "water");
    blocks.insert(ivec3(7, -40, 7), "stone");
    let _save = Save::of(&blocks).add(stage.scene());
    let node = stage.spawn(world());
    let camera = stage.spawn(
        NodeDesc::new().camera(Camera::perspective(1.0)).position(vec3(7.5, 60.0, 7.5)).euler(Vec3::X * 90.0),
    );
    let under_water = |below: Vec3| below.lerp(Vec3::Z, WATER_ALPHA);
    // It has a surface and, with air below, an underside.
    assert_near(stage.render().centre(), under_water(under_water(Vec3::ONE)), 0.01);
    assert_eq!(stage.pick(1, 1).unwrap().unwrap().block, Some(ivec3(7, -40, 7)));

    stage.scene().set_block(node, ivec3(7, 6, 7), "stone").unwrap();
    assert_near(stage.render().centre(), under_water(Vec3::ONE), 0.01);
    stage.scene().set_block(node, ivec3(7, 6, 7), "air").unwrap();
    let sheet = |y, color: Vec3| {
        block(vec3(7.5, y, 7.5), Vec3::ONE).blend(Blend::Alpha).param("base_color", color.extend(0.5))
    };
    stage.spawn(sheet(30.0, Vec3::X));
    stage.spawn(sheet(-20.0, Vec3::Y));
    assert_near(
        stage.render().centre(),
        under_water(under_water(Vec3::ONE.lerp(Vec3::Y, 0.5))).lerp(Vec3::X, 0.5),
        0.01,
    );

    stage
        .scene()
        .edit(camera, |desc| *desc = desc.clone().position(vec3(7.5, 8.0, 7.5)).euler(Vec3::X * -90.0))
        .unwrap();
    assert_near(stage.render().centre(), under_water(Vec3::X * 0.5), 0.01);
}

#[test]
fn culling_skips_caves_and_changes_no_pixel() {
    let (mut stage, mut random) = (evenly_lit(64, 48), Rng::with_seed(4));
    let mut blocks: Blocks = filled([-32, -48, -32], [31, -1, 31], "stone");
    blocks.extend(scatter(&mut random, IVec3::Y * 2, ivec3(30, 2, 30), &["red", "green", "fence"], 400));
    let hollows = scatter(&mut random, IVec3::Y * -32, ivec3(28, 12, 28), &["air"], 4000);
    blocks.retain(|at, _| !hollows.contains_key(at));
    let _save = Save::of(&blocks).add(stage.scene());
    stage.spawn(world());
    stage.spawn(NodeDesc::new().light(maquette::Light::sun(3.0)).looking_at(vec3(1.0, -2.0, 3.0)));
    let camera = stage.camera(Vec3::ZERO, Vec3::Z);
    // Above ground; inside the rock; and with a near plane that cuts into it.
    for (from, near, most_kept) in
        [(vec3(3.1, 9.0, -20.3), 0.1, 0.3), (vec3(0.3, -5.2, 0.1), 0.1, 1.0), (vec3(0.3, 3.0, 0.1), 9.0, 1.0)]
    {
        let [(culled, few), (whole, all)] = [true, false].map(|culling| {
            let desc = NodeDesc::new().camera(Camera::default().near(near).culling(culling));
            stage
                .scene()
                .edit(camera, |old| *old = desc.position(from).looking_at(vec3(1.0, -30.0, 20.0)))
                .unwrap();
            (stage.render(), stage.stats())
        });
        assert!(
            difference(&culled, &whole) < 1e-3 && whole.pixels.iter().any(|pixel| pixel.x > 0.5),
            "from {from}"
        );
        assert!(
            (few.triangles as f32) < all.triangles as f32 * most_kept && few.visible < all.visible,
            "{few:?} {all:?}"
        );
    }
}

#[test]
fn a_large_world_fills_in_from_the_camera_but_edits_and_screenshots_do_not_wait() {
    let mut stage = evenly_lit(1, 1);
    let posts = filled([0; 3], [95, 0, 95], "red").into_iter().map(|(at, name)| (at * 16, name));
    let _save = Save::of(&posts.collect()).add(stage.scene());
    let node = stage.spawn(world());
    let above = |post: i32| vec3(0.5, 9.0, 0.5) + ivec3(post, 0, post).as_vec3() * 16.0;
    let camera = stage
        .spawn(NodeDesc::new().camera(Camera::perspective(1.0)).position(above(80)).euler(Vec3::X * 90.0));
    let first_frame = |stage: &mut Stage| {
        stage.request_pick(0, 0);
        stage.draw().and_then(|()| stage.wait_for_gpu()).unwrap();
        assert!(stage.stats().waiting_chunks > 0);
        stage.take_picks()[0].hit.and_then(|hit| hit.block)
    };
    assert_eq!(first_frame(&mut stage), Some(ivec3(1280, 0, 1280)));

    // The farthest chunk of all, seen from here.
    stage.scene().set_block(node, IVec3::Y, "green").unwrap();
    stage
        .scene()
        .edit(camera, |desc| {
            *desc = desc.clone().camera(Camera::orthographic(0.1).far(1e4)).looking_at(vec3(0.5, 1.5, 0.5))
        })
        .unwrap();
    assert_eq!(first_frame(&mut stage), Some(IVec3::Y));
    stage.scene().edit(camera, |desc| *desc = desc.clone().position(above(1)).euler(Vec3::X * 90.0)).unwrap();
    assert_near(stage.render().centre(), color_of("red"), 0.01);
    assert_eq!(stage.stats().waiting_chunks, 0);

    let quads = 96 * 96 * 6;
    assert!((4 * quads..5 * quads).contains(&stage.stats().voxel_bytes), "{:?}", stage.stats());
    stage.scene().despawn(node).unwrap();
    assert_eq!((stage.render().centre(), stage.stats().voxel_bytes), (Vec3::ZERO, 0));
}
