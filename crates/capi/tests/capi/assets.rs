//! Mounts, and assets from files and from memory.

use std::{
    fs,
    ptr::{null, null_mut},
};

use maquette_cook::{Project, pack_bundle};
use maquette_testing::desktop::wait_for;
use serde_json::json;

use crate::{calls::*, game::Game};

#[test]
fn a_game_plays_from_its_folder_its_cooked_folder_a_bundle_or_a_packed_folder_with_a_mod() {
    let (game, packed) = (Game::windmill(), tempfile::tempdir().unwrap());
    fails(Stage::new().mount(game.root()), MAQ_ERROR_NOT_FOUND, "maquette cook");
    fails(Stage::new().mount(&game.root().join("nothing")), MAQ_ERROR_NOT_FOUND, "nothing");
    fails(Stage::new().mount(&game.root().join("assets/mill.gltf")), MAQ_ERROR_VALUE, "mill.gltf");
    fails(Stage::new().start(), MAQ_ERROR_NOT_FOUND, "main.level.toml");

    let bundle = packed.path().join("game.bundle");
    pack_bundle(&game.project(), &bundle, &Project::cook).unwrap();
    let cart_after_a_second = |path: &std::path::Path| {
        let stage = Stage::new();
        ok(stage.mount(path));
        ok(stage.start());
        assert_eq!(stage.run(60).len(), 0);
        assert_eq!(
            [get(stage.0, "level"), get(stage.find("mill"), "clips")],
            [json!("main.level.toml"), json!(["Turn"])]
        );
        floats(stage.find("cart"), "position")
    };
    for path in [game.root(), &game.project().cooked_folder(), &bundle, packed.path()] {
        assert_near(cart_after_a_second(path), [3.5, 0.3, -1.5]);
    }

    let parked = game.write("assets/cart.luau", "return {}");
    fs::create_dir(packed.path().join("mods")).unwrap();
    pack_bundle(&parked.project(), &packed.path().join("mods/parked.bundle"), &Project::cook).unwrap();
    assert_near(cart_after_a_second(packed.path()), [5.0, 0.3, -1.5]);
}

#[test]
fn a_loaded_level_needs_its_files_no_more_until_it_is_released() {
    let (game, stage) = (Game::windmill().cooked(), Stage::new());
    ok(stage.mount(game.root()));
    let load = |kind: &str, name: &str, asset| unsafe {
        maq_load_asset(stage.0, c(kind).as_ptr(), c(name).as_ptr(), asset)
    };
    fails(load("modle", "mill.gltf", null_mut()), MAQ_ERROR_VALUE, "did you mean \"model\"");
    fails(load("model", "well.gltf", null_mut()), MAQ_ERROR_NOT_FOUND, "well.gltf");
    let level = got(|asset| load("level", "main.level.toml", asset));
    assert_eq!(got(|asset| load("level", "MAIN.level.toml", asset)), level);
    wait_for("the level's assets", || (get(level, "progress") == 1).then_some(()));

    fs::remove_dir_all(game.project().cooked_folder()).unwrap();
    let mill = stage.spawn(r#"{"model": "mill.gltf"}"#);
    ok(maq_despawn(mill));
    ok(maq_release_asset(level));
    fails(maq_release_asset(level), MAQ_ERROR_HANDLE, "has been released");
    fails(stage.start(), MAQ_ERROR_NOT_FOUND, "main.level.toml");
}

const SHADER: &str = "
struct Streams { position: vec3f, uv: vec2f, heat: f32 }
struct Params { gain: f32 }
var pattern: texture_2d<f32>;

fn surface(in: Streams, params: Params) -> Surface {
    var out = default_surface();
    out.base_color = vec4f(textureSample(pattern, pattern_sampler, in.uv).rgb * in.heat * params.gain, 1.0);
    out.unlit = true;
    return out;
}";

#[test]
fn a_mesh_an_image_a_shader_and_a_material_from_memory_make_the_pixels_that_they_should() {
    let stage = Stage::plain();
    // The top half of the picture, whose left is +X.
    let quad = |heat: f32| {
        let corners = [[1.0, 0.0, 0.0], [-1.0, 0.0, 1.0], [-1.0, 1.0, 1.0], [1.0, 1.0, 0.0]];
        let floats = corners.map(|[x, y, u]| [u, 0.5, x, y, 0.0, heat]).concat();
        let (layout, indices) = (c"uv:2 position:3, heat:1".as_ptr(), [0, 1, 2, 0, 2, 3]);
        got(|mesh| unsafe {
            maq_make_mesh(
                stage.0,
                c"quad".as_ptr(),
                layout,
                floats.as_ptr(),
                24,
                indices.as_ptr(),
                6,
                null(),
                mesh,
            )
        })
    };
    let stripes = |options: &str| {
        let rgba = [255, 0, 0, 255, 0, 128, 0, 255];
        got(|image| unsafe {
            maq_make_image(stage.0, c"stripes".as_ptr(), 2, 1, rgba.as_ptr(), 8, c(options).as_ptr(), image)
        })
    };
    let (mesh, image) = (quad(1.0), stripes("{}"));
    let shader = stage.make("shader", "heat.wgsl", SHADER);
    let material = r#"{"shader": "heat.wgsl", "params": {"gain": 1}, "textures": {"pattern": {"image": "stripes", "filter": "nearest"}}}"#;
    let material = stage.make("material", "hot", material);
    let node = stage.spawn(r#"{"mesh": "quad", "material": "hot"}"#);
    let assert_shows = |red: f32, green: f32| {
        let encoded = |light: f32| 255.0 * (1.055 * light.powf(1.0 / 2.4) - 0.055);
        let [left, right, below] = [(8, 8), (24, 8), (8, 24)].map(|(x, y)| stage.pixel(x, y));
        for (found, light) in [(left[0], red), (right[1], green)] {
            assert!(
                (f32::from(found) - encoded(light)).abs() <= 1.5,
                "{left:?} {right:?} for {red}, {green}"
            );
        }
        assert_eq!((left[1], right[0], below), (0, 0, [0, 0, 0, 255]));
    };
    let grey = ((128.0 / 255.0 + 0.055) / 1.055_f32).powf(2.4);
    assert_shows(1.0, grey);

    assert_eq!([quad(0.5), stripes(r#"{"color_space": "linear"}"#)], [mesh, image]);
    [mesh, image, shader, material].into_iter().for_each(|asset| ok(maq_release_asset(asset)));
    ok(unsafe { maq_set_number(node, c"params.gain".as_ptr(), 0.5) });
    assert_shows(0.25, 0.25 * 128.0 / 255.0);
    assert_eq!((stage.run(0).len(), get(stage.0, "stats.visible")), (0, json!(1)));
}

#[test]
fn lines_need_no_indices() {
    let stage = Stage::plain();
    let (y, options) = (1.0 / 32.0, c"{\"lines\": true}".as_ptr());
    let ends = [-1.0, y, 0.0, 1.0, y, 0.0];
    ok(unsafe {
        maq_make_mesh(
            stage.0,
            c"a".as_ptr(),
            c"position:3".as_ptr(),
            ends.as_ptr(),
            6,
            null(),
            0,
            options,
            null_mut(),
        )
    });
    stage.spawn(r#"{"mesh": "a", "material": "builtin:unlit"}"#);
    assert_eq!([14, 15, 16].map(|row| stage.pixel(16, row)[0]), [0, 255, 0]);
}
