//! Cameras' full-screen materials, and cameras that draw to images.

use maquette::{
    Camera, Material, NodeDesc,
    glam::{UVec2, Vec3, vec3},
};

use crate::canvas::{assert_cell, assert_reported, at, canvas, image, paint, square};

#[test]
fn effects_run_in_order_with_parameters_and_textures_from_above_the_camera() {
    let (mut stage, camera) = canvas(2, 2);
    let scene = stage.scene();
    let mesh = scene.assets().add("square", square()).unwrap();
    let lift = "struct Params { lift: f32 }
        fn post(uv: vec2f, params: Params) -> vec4f { return maq_scene_color(vec2f(1.0 - uv.x, uv.y)) + params.lift * uv.y; }";
    let tint = "var gel: texture_2d<f32>;
        fn post(uv: vec2f) -> vec4f { return maq_scene_color(uv) * textureSample(gel, gel_sampler, uv); }";
    let yellow = image(scene, "yellow", &[[255, 255, 0]]);
    let lift = paint(scene, "lift", Material::new().param("lift", 0.2), lift);
    let tint = paint(scene, "tint", Material::new().texture("gel", &yellow), tint);
    scene
        .edit(camera, |desc| desc.camera = desc.camera.take().map(|lens| lens.post(&lift).post(&tint).into()))
        .unwrap();
    stage.spawn(at(0, 0).mesh(&mesh).material("builtin:unlit").param("base_color", [0.5, 0.0, 0.5, 1.0]));
    let frame = stage.render();
    assert_cell(&frame, 1, 0, [0.65, 0.15, 0.0]);
    assert_cell(&frame, 0, 1, [0.05, 0.05, 0.0]);

    let rig = stage.spawn(NodeDesc::new().param("lift", 0.4));
    stage.scene().set_parent(camera, rig).unwrap();
    assert_cell(&stage.render(), 0, 0, [0.3, 0.3, 0.0]);
    stage.scene().set_param(rig, "lift", 0.8).unwrap();
    assert_cell(&stage.render(), 0, 0, [0.6, 0.6, 0.0]);

    // A mesh's material in the list passes the picture on.
    stage
        .scene()
        .edit(camera, |desc| desc.camera.as_mut().unwrap().post[1] = "builtin:unlit".into())
        .unwrap();
    assert_cell(&stage.render_with_problems(), 0, 0, [0.6; 3]);
    assert_reported(stage.scene(), &["builtin:unlit", "`fn post`"]);
}

#[test]
fn an_effect_reads_depth_normals_and_positions() {
    let (mut stage, camera) = canvas(4, 2);
    let source = "fn post(uv: vec2f) -> vec4f {
        var all = array(
            vec3f(min(maq_scene_depth(uv) / 100.0, 1.0)),
            maq_scene_normal(uv),
            maq_scene_position(uv) / 10.0,
            vec3f(maq_pixel() / maq_resolution(), 0.0),
        );
        return vec4f(all[u32(uv.x * 4.0)], 1.0);
    }";
    let effect = paint(stage.scene(), "read", Material::new(), source);
    stage.scene().edit(camera, |desc| desc.camera.as_mut().unwrap().post.push((&effect).into())).unwrap();
    let mesh = stage.scene().assets().add("square", square()).unwrap();
    let slope = NodeDesc::new().mesh(&mesh).position(Vec3::Z * 8.0).scale(vec3(8.0, 1.0, 1.0));
    stage.spawn(slope.euler(Vec3::Y * 45.0));

    let frame = stage.render();
    assert_cell(&frame, 0, 0, [0.425; 3]);
    assert_cell(&frame, 1, 0, vec3(1.0, 0.0, 1.0).normalize());
    assert_cell(&frame, 2, 0, [0.25, 0.05, 0.55]);
    assert_cell(&frame, 3, 0, [0.875, 0.75, 0.0]);
    assert_cell(&frame, 0, 1, Vec3::ONE);
    assert_cell(&frame, 1, 1, Vec3::ZERO);
}

#[test]
fn a_material_shows_what_another_camera_sees_in_the_same_frame() {
    let (mut stage, _) = canvas(2, 2);
    let mesh = stage.scene().assets().add("square", square()).unwrap();
    let root = stage.spawn(NodeDesc::new().material("builtin:unlit"));
    let watcher = Camera::orthographic(2.0).target("Door").target_size(UVec2::splat(2));
    stage.spawn(
        NodeDesc::new().camera(watcher).position(vec3(101.0, 1.0, 5.0)).looking_at(vec3(101.0, 1.0, 0.0)),
    );
    let visitor = at(100, 1).mesh(&mesh).param("base_color", [1.0, 0.5, 0.0, 1.0]);
    let visitor = stage.scene().spawn_child(root, visitor).unwrap();
    let screen = at(0, 0).mesh(&mesh).scale(Vec3::splat(2.0));
    let screen = stage.scene().spawn_child(root, screen).unwrap();
    stage.scene().set(screen, "textures.base_color_texture", "target:door").unwrap();
    let frame = stage.render();
    assert_cell(&frame, 0, 1, [1.0, 0.5, 0.0]);
    assert_cell(&frame, 1, 0, Vec3::ZERO);

    stage.scene().set_position(visitor, vec3(101.0, 0.0, 0.0)).unwrap();
    let frame = stage.render();
    assert_cell(&frame, 0, 1, Vec3::ZERO);
    assert_cell(&frame, 1, 0, [1.0, 0.5, 0.0]);
}
