//! What lies behind walls is not drawn, and no picture shows it.

use maquette::{
    Backend, Blend, Camera, Engine, Light, NodeDesc,
    glam::{Vec3, vec3},
};

use crate::{optics::matte, stage::Stage};

fn block(position: Vec3, scale: Vec3) -> NodeDesc {
    matte("builtin:cube").position(position).scale(scale)
}

#[test]
fn a_hundred_thousand_cubes_behind_a_wall_submit_under_a_twentieth_of_their_triangles() {
    let mut engine = Engine::with_backend(Backend::Noop);
    let scene = engine.scene();
    for index in 0..100_000 {
        let cell = vec3((index % 50) as f32, (index / 50 % 20) as f32, (index / 1000) as f32);
        scene.spawn(block(cell * 1.5 + vec3(-37.0, 0.5, 60.0), Vec3::ONE)).unwrap();
    }
    scene.spawn(matte("builtin:plane").scale(Vec3::splat(500.0))).unwrap();
    scene.spawn(NodeDesc::new().camera(Camera::default()).position(Vec3::Y * 2.0)).unwrap();
    scene.spawn(NodeDesc::new().light(Light::sun(3.0).shadows(true)).euler(vec3(50.0, 30.0, 0.0))).unwrap();
    let wall = scene.spawn(block(vec3(0.0, 6.0, 20.0), vec3(34.0, 12.0, 1.0))).unwrap();
    engine.draw().unwrap();
    assert!(engine.stats().triangles < 1_200_000 / 20, "{:?}", engine.stats());

    engine.scene().set(wall, "visible", false).unwrap();
    engine.draw().unwrap();
    assert_eq!(engine.stats().visible, 100_001, "they are back in the very next frame");
}

#[test]
fn pictures_are_the_same_without_culling() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut spread = move |size: Vec3| Vec3::from_array([(); 3].map(|()| random.f32() - 0.5)) * size;
    let mut stage = Stage::new(1, 1);
    stage.environment(|all| {
        (all.ambient, all.shadows.size, all.shadows.atlas_size) = (Some(Vec3::splat(0.2)), 256, 512)
    });
    stage.spawn(matte("builtin:plane").scale(Vec3::splat(80.0)));
    for _ in 0..4000 {
        stage.spawn(block(spread(vec3(30.0, 6.0, 20.0)) + vec3(0.0, 3.0, 20.0), Vec3::splat(0.3)));
    }
    let walls = [(); 4].map(|()| stage.spawn(NodeDesc::new()));
    let [camera, light, marker] = [(); 3].map(|()| stage.spawn(NodeDesc::new()));

    let mut rounds_with_fewer = 0;
    for round in 0..24 {
        stage.set_size(100 + round, 64);
        let mut set = |node, desc: NodeDesc| stage.scene().edit(node, |old| *old = desc).unwrap();
        for (index, wall) in (round..).zip(walls) {
            let desc =
                block(spread(vec3(16.0, 2.0, 12.0)) + vec3(0.0, 3.0, 5.0), spread(vec3(30.0, 20.0, 4.0)))
                    .euler(spread(vec3(20.0, 90.0, 40.0)));
            let desc = match index % 8 {
                0 => desc.blend(Blend::Alpha).param("base_color", [1.0, 0.0, 0.0, 0.5]),
                1 => desc.blend(Blend::Mask).param("base_color", [1.0, 1.0, 1.0, 0.0]),
                2 => desc.depth_write(false),
                3 => desc.mesh("builtin:sphere"),
                _ => desc,
            };
            set(wall, desc);
        }
        set(marker, block(vec3(0.0, 1.0, 25.0), Vec3::splat(2.0)).depth_test(round % 4 != 3));
        let source = if round % 3 == 0 { Light::point(300.0).range(40.0) } else { Light::sun(3.0) };
        let from = spread(vec3(30.0, 6.0, 30.0)) + vec3(0.0, 9.0, 20.0);
        set(light, NodeDesc::new().light(source.shadows(true)).position(from).looking_at(Vec3::Z * 10.0));

        let lens = if round % 5 == 0 { Camera::orthographic(16.0) } else { Camera::default() };
        let eye = NodeDesc::new()
            .position(spread(vec3(8.0, 3.0, 4.0)) + vec3(0.0, 3.0, -4.0))
            .looking_at(Vec3::Z * 20.0);
        let [culled, whole] = [true, false].map(|culling| {
            stage
                .scene()
                .edit(camera, |old| *old = eye.clone().camera(lens.clone().culling(culling)))
                .unwrap();
            (stage.render(), stage.stats().visible)
        });
        assert!(culled.0 == whole.0, "round {round}");
        rounds_with_fewer += u32::from(culled.1 < whole.1 * 3 / 4);
    }
    assert!(rounds_with_fewer >= 8, "{rounds_with_fewer}");
}
