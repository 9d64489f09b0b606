//! Torches, and the light and shade that blocks share with meshes.

use fastrand::Rng;
use maquette::{
    Falloff, Fog, Light, NodeDesc, Ssao,
    glam::{IVec3, Vec3, ivec3, vec3},
};

use super::{Save, TORCH_COLOR, color_of, filled, scatter, world};
use crate::{
    optics::{Lamp, assert_shows, block, overhead, seen},
    stage::Stage,
};

#[test]
fn a_torch_is_a_point_light_from_the_frame_after_it_is_set() {
    let mut stage = Stage::new(33, 33);
    let _save = Save::of(&filled([-16, -1, -16], [15, -1, 15], "stone")).add(stage.scene());
    let (node, camera) = (stage.spawn(world()), stage.spawn(overhead(30.0)));
    let torches = [ivec3(3, 1, -4), ivec3(-6, 0, 5)];
    for (count, scale) in [(0, 1.0), (1, 1.0), (2, 1.0), (2, 0.5), (1, 1.0)] {
        for (index, &at) in torches.iter().enumerate() {
            stage.scene().set_block(node, at, if index < count { "torch" } else { "air" }).unwrap();
        }
        stage.scene().set_scale(node, Vec3::splat(scale)).unwrap();
        // A smaller world looks the same, from nearer.
        let light =
            Light::point(8.0 * scale * scale).color(TORCH_COLOR).range(14.0 * scale).falloff(Falloff::Smooth);
        let lamps = torches
            .map(|at| Lamp::new(light.clone(), (at.as_vec3() + vec3(0.5, 0.75, 0.5)) * scale, Vec3::ZERO));
        let (frame, seen) = (stage.render(), seen(&mut stage, camera));
        assert_shows(&frame, &seen, |hit| {
            (hit.block?.y == -1).then(|| lamps[..count].iter().map(|lamp| lamp.on_matte(hit)).sum())
        });
    }
    stage.scene().set(node, "visible", false).unwrap();
    stage.spawn(crate::optics::floor(30.0));
    assert!(stage.render().pixels.iter().all(|&pixel| pixel == Vec3::ZERO), "a hidden world gives no light");
}

#[test]
fn blocks_take_and_cast_shadows_occlusion_and_fog_as_cubes_do() {
    let mut blocks = filled([-7, -1, -7], [7, -1, 7], "stone");
    blocks.extend(scatter(&mut Rng::with_seed(2), IVec3::Y, ivec3(6, 1, 6), &["red", "green"], 40));
    // Out of view, with its shadow in it.
    blocks.extend(filled([-14, 20, -7], [-11, 20, -4], "stone"));
    let mut stage = Stage::new(96, 72);
    stage.environment(|all| {
        (all.ambient, all.ssao, all.fog) =
            (Some(Vec3::splat(0.3)), Some(Ssao::default()), Some(Fog::default()));
        (all.shadows.size, all.shadows.atlas_size) = (512, 1024);
    });
    stage.camera(vec3(5.3, 9.0, -9.1), Vec3::ZERO);
    stage.spawn(NodeDesc::new().light(Light::sun(2.0).shadows(true)).looking_at(vec3(0.6, -1.0, 0.3)));
    stage.spawn(
        NodeDesc::new().light(Light::point(20.0).range(12.0).shadows(true)).position(vec3(2.2, 4.5, -2.4)),
    );
    stage.spawn(block(vec3(-3.0, 4.0, -3.0), Vec3::splat(1.5)));

    let _save = Save::of(&blocks).add(stage.scene());
    let node = stage.spawn(world());
    let as_voxels = stage.render();
    stage.scene().set(node, "cast_shadows", false).unwrap();
    let unshadowed = stage.render();
    stage.scene().despawn(node).unwrap();
    for (at, name) in blocks {
        stage.spawn(block(at.as_vec3() + 0.5, Vec3::ONE).param("base_color", color_of(name).extend(1.0)));
    }
    let as_cubes = stage.render();
    let [wrong, shadowed] = [as_voxels, unshadowed].map(|frame| {
        frame.pixels.iter().zip(&as_cubes.pixels).filter(|(a, b)| !a.abs_diff_eq(**b, 0.03)).count()
    });
    // Rounding decides a few pixels on edges.
    assert!(wrong < 96 * 72 / 100 && shadowed > 96 * 72 / 10, "{wrong} {shadowed}");
}
