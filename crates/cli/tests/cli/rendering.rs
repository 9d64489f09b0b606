//! From artists' files to pixels: skies, and the lights, cameras and skins of models.

use std::f32::consts::{FRAC_1_SQRT_2, PI};

use maquette::{
    Animation, Camera, Engine, Environment, Light, NodeDesc,
    glam::{Vec2, Vec3, vec3},
};
use serde_json::json;

use crate::game::Game;

const SIDE: u32 = 65;

fn open(game: &Game) -> Engine {
    game.assert_clean();
    let mut engine = Engine::new();
    engine.set_size(SIDE, SIDE);
    engine.scene().assets().mount(game.root().join(".maquette/cooked")).unwrap();
    engine.scene().set_environment(Environment::plain()).unwrap();
    engine
}

#[track_caller]
fn assert_pixel(engine: &mut Engine, [x, y]: [u32; 2], expected: Vec3, tolerance: f32) {
    let found = engine.linear_screenshot().unwrap()[(y * SIDE + x) as usize];
    assert_eq!(engine.scene().take_problems(), []);
    assert!(found.abs_diff_eq(expected, tolerance), "pixel {x}, {y} is {found} and not {expected}");
}

fn matte_floor() -> NodeDesc {
    NodeDesc::new().mesh("builtin:plane").scale(Vec3::splat(50.0)).param("specular", 0.0)
}

/// A glTF file over one buffer of floats. Each accessor is a type and its numbers.
fn write_gltf(game: &Game, mut model: serde_json::Value, accessors: &[(&str, &[f32])]) {
    let mut bytes = Vec::new();
    let describe = |&(kind, numbers): &(&str, &[f32])| {
        let start = bytes.len();
        let (kind, component, width) = match kind {
            "JOINTS" => ("VEC4", 5121, 4),
            "SCALAR" => (kind, 5126, 1),
            _ => (kind, 5126, if kind == "VEC3" { 3 } else { 4 }),
        };
        match component {
            5121 => bytes.extend(numbers.iter().map(|&number| number as u8)),
            _ => bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes())),
        }
        json!({ "bufferView": 0, "byteOffset": start, "componentType": component, "count": numbers.len() / width, "type": kind })
    };
    model["accessors"] = accessors.iter().map(describe).collect();
    model["asset"] = json!({ "version": "2.0" });
    model["bufferViews"] = json!([{ "buffer": 0, "byteLength": bytes.len() }]);
    model["buffers"] = json!([{ "uri": "model.bin", "byteLength": bytes.len() }]);
    game.write("model.bin", bytes).write("model.gltf", model.to_string());
}

#[test]
fn an_hdr_sky_is_seen_mirrored_and_shone_from_the_right_directions() {
    // Each direction's colour is `1 + direction`. The picture's centre is +Z, and its right −X.
    let mut hdr = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 64 +X 128\n".to_vec();
    for at in 0..128 * 64 {
        let (around, down) =
            (((at % 128) as f32 + 0.5) / 64.0 * PI - PI, ((at / 128) as f32 + 0.5) / 64.0 * PI);
        let color = 1.0 + vec3(-around.sin() * down.sin(), down.cos(), around.cos() * down.sin());
        hdr.extend(color.to_array().map(|channel| (channel * 128.0).round() as u8).into_iter().chain([129]));
    }
    let game = Game::new();
    let mut engine = open(game.write("sky.hdr", hdr));
    let camera = engine.scene().spawn(NodeDesc::new().camera(Camera::default())).unwrap();
    let ball = engine.scene().spawn(NodeDesc::new()).unwrap();
    for (degrees, intensity) in [(0.0_f32, 1.0), (90.0, 0.5)] {
        let mut environment =
            Environment::plain().sky("sky.hdr").sky_rotation(degrees).sky_intensity(intensity);
        (environment.background, environment.ambient) = (None, None);
        engine.scene().set_environment(environment).unwrap();
        let unturn = maquette::glam::Quat::from_rotation_y(-degrees.to_radians());
        for ahead in [Vec3::X, Vec3::NEG_Z, vec3(-0.48, 0.8, 0.36)] {
            engine.scene().set_position(camera, ahead * -2.0).unwrap();
            engine.scene().look_at(camera, Vec3::ZERO).unwrap();
            let sphere = NodeDesc::new().mesh("builtin:sphere");
            // The cosine lobe keeps two thirds of a light that is linear in direction.
            for (desc, share) in [
                (NodeDesc::new(), 1.0),
                (sphere.clone().param("metallic", 1.0).param("roughness", 0.0), -1.0),
                (sphere.param("specular", 0.0), -2.0 / 3.0),
            ] {
                engine.scene().edit(ball, |old| *old = desc).unwrap();
                assert_pixel(&mut engine, [32, 32], (1.0 + unturn * ahead * share) * intensity, 0.03);
            }
        }
    }
}

#[test]
fn a_models_light_and_camera_shine_see_and_play_their_clip() {
    let game = Game::new();
    let pointer = |sampler: usize, pointer: &str| json!({ "sampler": sampler, "target": { "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": pointer } } } });
    let down = [-FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2];
    let model = json!({
        "extensionsUsed": ["KHR_lights_punctual", "KHR_animation_pointer"],
        "extensions": { "KHR_lights_punctual": { "lights": [
            { "type": "spot", "intensity": 4, "spot": { "innerConeAngle": 1.3, "outerConeAngle": 1.4 } },
        ] } },
        "cameras": [{ "type": "perspective", "perspective": { "yfov": 0.4, "znear": 0.1 } }],
        "scenes": [{ "nodes": [0, 1] }],
        "nodes": [
            { "name": "Lamp", "translation": [0, 1, 0], "rotation": down, "extensions": { "KHR_lights_punctual": { "light": 0 } } },
            { "name": "Eye", "translation": [0, 5, 0], "rotation": down, "camera": 0 },
        ],
        "animations": [{
            "name": "Rise",
            "samplers": (1..5).map(|output| json!({ "input": 0, "output": output })).collect::<Vec<_>>(),
            "channels": [
                { "sampler": 0, "target": { "node": 0, "path": "translation" } },
                pointer(1, "/extensions/KHR_lights_punctual/lights/0/intensity"),
                pointer(2, "/extensions/KHR_lights_punctual/lights/0/color"),
                pointer(3, "/cameras/0/perspective/yfov"),
            ],
        }],
    });
    let accessors: [(&str, &[f32]); 5] = [
        ("SCALAR", &[0.0, 1.0]),
        ("VEC3", &[0.0, 1.0, 0.0, 0.0, 3.0, 0.0]),
        ("SCALAR", &[4.0, 20.0]),
        ("VEC3", &[1.0, 1.0, 1.0, 1.0, 0.0, 0.5]),
        ("SCALAR", &[0.4, 1.0]),
    ];
    write_gltf(&game, model, &accessors);
    let mut engine = open(&game);
    engine.scene().spawn(matte_floor()).unwrap();
    engine.scene().spawn(NodeDesc::new().model("model.gltf").animation(Animation::new("Rise"))).unwrap();
    for time in [0.0_f32, 0.25, 0.5] {
        let (height, candela, fov) = (1.0 + 2.0 * time, 4.0 + 16.0 * time, 0.4 + 0.6 * time);
        for x in [32, 64] {
            let aside = 5.0 * (fov / 2.0).tan() * (x - 32) as f32 / 32.5;
            let lux = candela * height / aside.hypot(height).powi(3);
            assert_pixel(&mut engine, [x, 32], Vec3::ONE.lerp(vec3(1.0, 0.0, 0.5), time) * lux / PI, 0.01);
        }
        (0..15).for_each(|_| engine.tick());
    }
}

#[test]
fn a_skin_casts_its_shadow_and_is_picked_both_ways_where_it_is_posed() {
    let game = Game::new();
    let model = json!({
        "scenes": [{ "nodes": [0, 1] }],
        "nodes": [{ "name": "Sail", "mesh": 0, "skin": 0 }, { "name": "Mast" }],
        "skins": [{ "joints": [1] }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2 } }] }],
        "animations": [{
            "name": "Hoist",
            "samplers": [{ "input": 3, "output": 4 }],
            "channels": [{ "sampler": 0, "target": { "node": 1, "path": "translation" } }],
        }],
    });
    let accessors: [(&str, &[f32]); 5] = [
        ("VEC3", &[-0.5, 0.0, -0.5, 0.0, 0.0, 0.5, 0.5, 0.0, -0.5]),
        ("JOINTS", &[0.0; 12]),
        ("VEC4", &[1.0, 0.0, 0.0, 0.0].repeat(3)),
        ("SCALAR", &[0.0, 1.0]),
        ("VEC3", &[-40.0, 2.0, 0.0, 40.0, 2.0, 0.0]),
    ];
    write_gltf(&game, model, &accessors);
    let mut engine = open(&game);
    let scene = engine.scene();
    scene.spawn(matte_floor()).unwrap();
    scene
        .spawn(NodeDesc::new().light(Light::sun(PI).shadows(true)).looking_at(vec3(1.0, -1.0, 0.0)))
        .unwrap();
    let eye = NodeDesc::new().camera(Camera::orthographic(6.5)).position(Vec3::Y * 5.0).euler(Vec3::X * 90.0);
    let camera = scene.spawn(eye).unwrap();
    let sail = scene
        .spawn(NodeDesc::new().model("model.gltf").animation(Animation::new("Hoist").time(0.5)))
        .unwrap();

    assert_pixel(&mut engine, [12, 32], Vec3::ZERO, 0.01);
    let ray = engine.scene().camera_ray(camera, Vec2::splat(32.5), Vec2::splat(65.0)).unwrap();
    for hit in [engine.pick(32, 32).unwrap(), engine.scene().raycast(ray, 100.0)] {
        assert!(
            hit.is_some_and(|hit| hit.node == sail && hit.position.abs_diff_eq(Vec3::Y * 2.0, 1e-3)),
            "{hit:?}"
        );
    }
    engine.tick();
    assert_pixel(&mut engine, [12, 32], Vec3::splat(FRAC_1_SQRT_2), 0.01);
    assert_ne!(engine.pick(32, 32).unwrap().unwrap().node, sail);
}
