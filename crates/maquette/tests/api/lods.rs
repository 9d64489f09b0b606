//! The choice of a level of detail by its error on the screen.

use maquette::{
    Backend, Camera, Engine, Environment, Mesh, NodeDesc,
    glam::{Vec3, vec3},
};

use crate::{
    optics::{glowing, matte},
    stage::Stage,
};

#[test]
fn the_simplest_level_whose_error_is_under_the_allowed_pixels_is_drawn() {
    let mut engine = Engine::with_backend(Backend::Noop);
    let mesh = engine.scene().assets().load::<Mesh>("builtin:sphere").unwrap().get();
    let sphere = engine.scene().spawn(matte("builtin:sphere")).unwrap();
    let camera = engine.scene().spawn(NodeDesc::new()).unwrap();
    let (mut random, mut drawn) = (fastrand::Rng::with_seed(7), std::collections::BTreeSet::new());
    for round in 0..300 {
        let (height, fov, scale) =
            (random.u32(100..400), 20.0 + 80.0 * random.f32(), 0.5 + 3.0 * random.f32());
        let (distance, allowed) = (1.5_f32.powf(14.0 * random.f32()), [0.0, 0.5, 2.0][round % 3]);
        let (lens, metres_seen) = match round % 2 {
            0 => (Camera::perspective(fov), 2.0 * distance * (fov.to_radians() / 2.0).tan()),
            _ => (Camera::orthographic(fov), fov),
        };
        engine.set_size(64, height);
        let scene = engine.scene();
        scene.set_environment(Environment::plain().lod_error(allowed)).unwrap();
        scene.edit(camera, |desc| desc.camera = Some(lens.into())).unwrap();
        scene
            .edit(sphere, |desc| (desc.position.z, desc.scale) = (distance + 0.25, vec3(0.5, scale, 0.5)))
            .unwrap();
        engine.draw().unwrap();

        let fits = |error: f32| error * scale * height as f32 / metres_seen < allowed;
        let expected = mesh
            .lods
            .iter()
            .rfind(|lod| fits(lod.error))
            .map_or(mesh.triangle_count(), |lod| lod.indices.len() / 3);
        // The lighting pass is one more.
        assert_eq!(engine.stats().triangles, expected as u64 + 1, "round {round}");
        drawn.insert(expected);
    }
    assert_eq!(drawn.len(), mesh.lods.len() + 1);
}

#[test]
fn a_simpler_level_moves_the_outline_by_less_than_the_allowed_pixels() {
    let mut stage = Stage::new(128, 128);
    stage.spawn(glowing(Vec3::ONE, 1.0).mesh("builtin:sphere"));
    stage.spawn(
        NodeDesc::new()
            .camera(Camera::orthographic(1.28))
            .position(vec3(2.0, 1.0, 3.0))
            .looking_at(Vec3::ZERO),
    );
    let mut last_count = u64::MAX;
    for allowed in [0.1, 0.6, 2.5, 8.0] {
        stage.environment(|all| all.lod_error = allowed);
        let frame = stage.render();
        assert!(std::mem::replace(&mut last_count, stage.stats().triangles) > last_count);
        for (x, y) in (0..128).flat_map(|x| (0..128).map(move |y| (x, y))) {
            let inside = 50.0 - (x as f32 - 63.5).hypot(y as f32 - 63.5);
            assert!((-0.01..allowed + 0.15).contains(&inside) || (frame.at(x, y).x > 0.5) == (inside > 0.0));
        }
    }
}
