//! What an artist puts in a file reaches the picture and game code.

use maquette::{Engine, Value};
use maquette_format::Texture;
use serde_json::json;

use crate::{
    game::{Game, LEVEL},
    pictures::shoot,
};

/// Looks at the triangles of `write_model` from the front, with nothing added to their colours.
const STAGE: &str = "
    environment = { background = 0, ambient = 0, tonemap = 'none', antialias = 'none', bloom = 0, ssao = false }
    nodes.eye = { position = [0.25, 0.25, 5], rotation = [0, 180, 0], camera = { fov = 1 } }
    [nodes.pet]
    model = 'pet.gltf'
";

const GLOW: &str = "struct Streams { position: vec3f }
    struct Params { wet: f32, glow_color: vec2f }
    fn vertex(in: Streams) -> Streams { return Streams(in.position + vec3f(0.0, 0.0, 0.5)); }
    fn surface(in: Streams, params: Params) -> Surface {
        var out = default_surface();
        out.emissive = vec3f(params.wet, params.glow_color);
        return out;
    }";

#[test]
fn custom_properties_choose_a_material_become_parameters_and_are_read_by_game_code() {
    let (game, extras) = (
        Game::new(),
        json!({ "material": "glow.material.toml", "Wet": 1, "Glow Color": [0, 1], "loot": "key", "unused": 2 }),
    );
    game.write_model("pet", extras)
        .write("glow.wgsl", GLOW)
        .write("glow.material.toml", "shader = 'glow.wgsl'");
    game.write(LEVEL, STAGE).assert_clean();
    assert_eq!(shoot(&game, "4x4", &["--ticks", "0"]).at(2, 2), [255, 0, 255]);

    let mut engine = Engine::new();
    let scene = engine.scene();
    scene.assets().mount(game.root().join(".maquette/cooked")).unwrap();
    scene.load_level(LEVEL).unwrap();
    let eye = scene.find("pet/Eye").unwrap();
    assert_eq!(scene.param(eye, "wet"), Some((1.0.into(), eye)));
    assert_eq!(scene.get(eye, "custom.loot").unwrap(), Value::from("key"));
}

#[test]
fn a_level_with_a_broken_shader_and_an_unknown_clip_still_plays() {
    let game = Game::new();
    game.write_model("pet", json!({})).write("glow.material.toml", "shader = 'glow.wgsl'");
    game.write("glow.wgsl", GLOW.replace("params.wet", "params.dry"));
    game.write(LEVEL, format!("{STAGE}material = 'glow.material.toml'\nanimation = 'Rnu'"));
    let shot = shoot(&game, "4x4", &["--ticks", "3"]);
    assert_eq!(shot.at(2, 2), [255, 0, 255]);
    for words in ["glow.wgsl:6:", "did you mean \"Run\""] {
        assert!(shot.problems.iter().any(|problem| problem.contains(words)), "{:#?}", shot.problems);
    }
}

#[test]
fn names_inside_a_model_are_checked_as_the_engine_finds_them() {
    let game = Game::new();
    game.write_model("pet", json!({})).write_model("run", json!({}));
    game.write(LEVEL, format!("{STAGE}animation = 'run.gltf'")).assert_clean();
    for (marked, words) in [
        ("morphs.§smile = 1", &["error", "morph target \"smile\""][..]),
        ("§animation = 'runs.gltf'", &["error", "\"run.gltf"]),
        ("materials.§FUR = 'builtin:unlit'", &["warning", "letter case", "\"fur\""]),
        ("[nodes.hat]\nparent = 'pet'\n§joint = 'eye'", &["warning", "letter case", "\"Eye\""]),
    ] {
        game.assert_problem(LEVEL, &format!("{STAGE}{marked}"), words);
    }
}

#[test]
fn inspect_follows_the_import_settings_of_the_game_that_a_file_is_in() {
    let game = Game::new();
    game.write_model("props/pet", json!({})).write("maquette.toml", "import.props.scale = 3");
    let ran = game.run(&["inspect", "--json", "assets/props/pet.gltf"]);
    assert_eq!(serde_json::from_str::<serde_json::Value>(&ran.stdout).unwrap()["area"], 9.0);
}

#[test]
fn a_gltf_may_write_its_integers_with_a_point_or_an_exponent() {
    let game = Game::new();
    game.write_model("pet", json!({ "note": "a \" 1.0 \\", "wet": 0.5 }));
    let inspect = || game.run(&["inspect", "assets/pet.gltf"]).stdout;
    let (plain, text) = (inspect(), std::fs::read_to_string(game.path("pet.gltf")).unwrap());
    game.write("pet.gltf", text.replace(":0,", ":0.0,").replace("5126", "5.126E+3").replace(":48", ":48.00"));
    assert!(plain.contains("2 triangles") && inspect() == plain, "{plain}");
}

#[test]
fn a_textures_name_says_whether_it_holds_data() {
    let data = "apple_nor_gl_1k.jpg apple_nor_dx_4k.png apple_rough_1k.jpg apple_arm_2k.jpg apple_disp_1k.png
        Wood05_1K-JPG_NormalGL.jpg WallNormal.png wall_height.tga occlusionRoughnessMetallic.png door_AO.png
        normal_texture metallic_roughness_texture height_map bump color_chart_normal.png";
    let colors = "apple_diff_1k.jpg rough_planks.png rough_planks_diff_2k.jpg robot_arm.png rusty_metal.png
        metallic_armor_albedo.png Normal_Zombie_BaseColor.png north.png base_color_texture emissive_texture pattern";
    for (names, is_data) in [(data, true), (colors, false)] {
        names
            .split_whitespace()
            .for_each(|name| assert_eq!(Texture::name_means_data(name), is_data, "{name}"));
    }
}

#[test]
fn a_clip_is_found_by_blenders_name_for_its_action_unless_two_have_that() {
    let game = Game::new();
    game.write_model("fox", serde_json::json!({}));
    game.write(
        "show.luau",
        "return { update = function(self) print(self.node:find('Body').position.x) end }",
    );
    game.write(
        crate::game::LEVEL,
        "nodes.fox = { model = 'fox.gltf', animation = 'Run', script = 'show.luau' }",
    );
    let play = || game.run(&["run", "--headless", "--ticks", "3"]);
    let expected = play().stdout;

    let mut model: serde_json::Value =
        serde_json::from_slice(&std::fs::read(game.path("fox.gltf")).unwrap()).unwrap();
    let clip = model["animations"][0].clone();
    let mut name_clips = |names: &[&str]| {
        let named = names.iter().map(|name| {
            let mut clip = clip.clone();
            clip["name"] = (*name).into();
            clip
        });
        model["animations"] = named.collect();
        game.write("fox.gltf", model.to_string());
    };
    for names in [["Rig|Walk", "Rig|Run"], ["Rig|Run", "Run"]] {
        name_clips(&names);
        game.assert_clean();
        let ran = play();
        assert_eq!((ran.problems(), ran.stdout), (Vec::new(), expected.clone()));
    }
    name_clips(&["Fox|Run", "Hen|Run"]);
    assert!(game.run(&["check"]).problems()[0].contains("has no clip \"Run\""));
}
