//! Assets that do not fit one another.

use maquette_cook::Project;
use serde_json::json;

use crate::game::{Game, LEVEL};

/// `heat` reads a stream that only the fox's `Body` has; `blur` is for a camera.
fn furnished_game() -> Game {
    let game = Game::new();
    game.write_model("models/Fox", json!({ "health": 3, "roughness": [1, 2] }))
        .write_image("images/bricks.png", 7);
    game.write(
        "heat.wgsl",
        "struct Streams { position: vec3f, uv1: vec2f, color: vec4f, heat: f32 }
        struct Params { swell: f32, roughness: vec2f }
        var pattern: texture_2d<f32>;
        fn surface(in: Streams) -> Surface { return default_surface(); }",
    );
    game.write(
        "blur.wgsl",
        "struct Params { blur_x: f32 } fn post(uv: vec2f) -> vec4f { return maq_scene_color(uv); }",
    );
    game.write("lib.wgsl", "const half = 0.5;").write("art/castle.blend", "");
    game.write("heat.material.toml", "shader = 'heat.wgsl'")
        .write("blur.material.toml", "shader = 'blur.wgsl'");
    game.write("rough.material.toml", "params.roughness = 1");
    game
}

const FOX: &str = "[nodes.fox]\nmodel = 'models/Fox.gltf'\n";

#[test]
fn everything_that_the_engine_can_find_passes() {
    let level = r"
        [nodes.root]
        params = { blur_x = 2, swell = 1, roughness = 0.5, 'glass/metallic' = 1 }
        textures.pattern = 'target:Mirror'
        [nodes.eye]
        parent = 'root'
        camera = { post = 'blur.material.toml', target = 'mirror' }
        [nodes.holder]
        parent = 'root'
        material = 'heat.material.toml'
        params.roughness = [1, 1]
        [nodes.body]
        parent = 'holder'
        mesh = 'models\Fox.gltf#mesh/@0'
        [nodes.plain]
        parent = 'root'
        model = './models/Fox.gltf'
        animation = 'run'
        materials.fur = 'rough.material.toml'
        [nodes.hat]
        parent = 'plain'
        joint = 'Eye'
        mesh = 'builtin:sphere'
        material = 'models/Fox.gltf#material/fur'
        [nodes.hot]
        model = 'models/Fox.gltf'
        materials = { fur = 'heat.material.toml' }
        params = { pattern = { image = 'images/bricks.png', wrap = 'clamp' } }
        animation.clip = 'models/Fox.gltf#clip/@0'";
    furnished_game().write(LEVEL, level).assert_clean();
}

#[test]
fn each_broken_reference_is_shown_at_its_line_with_the_nearest_name() {
    let game = furnished_game();
    for (marked, words) in [
        (
            "nodes.a.§model = 'models/Fxo.gltf'",
            &["error", "node \"a\"", "did you mean \"models/Fox.gltf\""][..],
        ),
        ("nodes.a.§model = 'fox.glb'", &["error", "did you mean \"models/Fox.gltf\""]),
        ("nodes.a.§model = 'art/castle.blend'", &["error", "cannot cook", ".glb"]),
        ("nodes.a.§model = 'builtin:cube'", &["error", "`mesh = "]),
        ("nodes.a.§model = 'models/fox.gltf'", &["warning", "letter case", "\"models/Fox.gltf\""]),
        ("nodes.a.§mesh = 'builtin:cub'", &["error", "did you mean \"builtin:cube\""]),
        ("nodes.a.§mesh = 'models/Fox.gltf'", &["error", "`model = "]),
        ("nodes.a.§mesh = 'models/Fox.gltf#mesh/Bdy'", &["error", "did you mean \"Body\""]),
        ("nodes.a.§mesh = 'models/Fox.gltf#mesh/@2'", &["error", "@0 to @1"]),
        ("nodes.a.§mesh = 'models/Fox.gltf#clip/@0'", &["error", "is no mesh"]),
        ("nodes.a.§material = 'heat.wgsl'", &["error", "*.material.toml"]),
        ("environment.§sky = 'images/bricks.png'", &["error", ".hdr"]),
        ("nodes.a.§joint = 'Eye'", &["error", "no model"]),
        ("nodes.a.§animation = 'Run'", &["warning", "no `model`"]),
        ("FOX animation = { §clip = 'Rnu' }", &["error", "did you mean \"Run\""]),
        ("FOX §animation = '@1'", &["error", "@0"]),
        ("FOX materials.§furr = 'builtin:unlit'", &["error", "did you mean \"fur\""]),
        ("FOX [nodes.hat]\nparent = 'fox'\n§joint = 'Eyes'", &["error", "did you mean \"Eye\""]),
        ("FOX params.§base_color_texture = 'images/brick.png'", &["error", "\"images/bricks.png\""]),
        ("FOX params.§base_color_texture = { wrap = 'clamp' }", &["error", "names no image"]),
        (
            "FOX camera.target = 'mirror'\ntextures.§base_color_texture = 'target:miror'",
            &["error", "\"mirror\""],
        ),
    ] {
        game.assert_problem(LEVEL, &marked.replace("FOX ", FOX), words);
        assert!(game.cooked_path(LEVEL).exists());
    }
}

#[test]
fn each_shader_is_checked_against_the_meshes_and_parameters_that_reach_it() {
    let game = furnished_game();
    for (marked, words) in [
        (
            "nodes.top.material = 'heat.material.toml'\n[nodes.box]\nparent = 'top'\n§mesh = 'builtin:cube'",
            &["error", "node \"box\"", "builtin:cube", "heat.wgsl", "`heat`"][..],
        ),
        ("FOX §material = 'heat.material.toml'", &["error", "#mesh/Eye", "`heat`"]),
        (
            "FOX materials = { fur = 'heat.material.toml', §glass = 'heat.material.toml' }",
            &["error", "#mesh/Eye"],
        ),
        (
            "FOX material = 'builtin:unlit'\n§materials.glass = 'heat.material.toml'",
            &["warning", "covers every slot"],
        ),
        ("FOX §material = 'blur.material.toml'", &["error", "post-processing"]),
        ("nodes.eye.camera.§post = ['rough.material.toml']", &["error", "`fn post`"]),
        ("FOX params.§base_color = [1, 0, 0]", &["error", "3 numbers", "asks for 4", "alpha"]),
        ("FOX params.§metallic = 'images/bricks.png'", &["error", "is a texture"]),
        ("FOX params.§normal_texture = 1", &["error", "asks for a texture"]),
        (
            "nodes.top.params.§roughness = [1, 1]\nFOX parent = 'top'",
            &["error", "node \"top\"", "one number"],
        ),
        ("nodes.top.params.§metalic = 1\nFOX parent = 'top'", &["warning", "did you mean \"metallic\""]),
        ("nodes.aside.params.§metallic = 1\nFOX ", &["warning", "no shader at or below"]),
        ("FOX params.§swell = 1", &["warning", "`swell`"]),
    ] {
        game.assert_problem(LEVEL, &marked.replace("FOX ", FOX), words);
    }
}

#[test]
fn a_material_is_checked_against_its_shader() {
    let game = furnished_game();
    for (marked, words) in [
        ("§shader = 'haet.wgsl'", &["error", "did you mean \"heat.wgsl\""][..]),
        ("§shader = 'lib.wgsl'", &["error", "library"]),
        ("§shdaer = 'heat.wgsl'", &["warning", "`shader`"]),
        ("shader = 'heat.wgsl'\nparams.§swell = [1, 2]", &["error", "one number"]),
        ("shader = 'heat.wgsl'\nparams.§swel = 1", &["warning", "did you mean \"swell\""]),
        ("shader = 'heat.wgsl'\ntextures.§pattern = 'bricks.png'", &["error", "images/bricks.png"]),
        ("textures.§base_color_texture = 'target:screen'", &["error", "no camera"]),
    ] {
        game.assert_problem("a.material.toml", marked, words);
    }
    game.write("other.level.toml", "nodes.eye.camera.target = 'screen'").assert_clean();
    game.assert_problem(LEVEL, "nodes.a.§material = 'a.material.toml'", &["error", "no camera"]);
}

#[test]
fn a_colour_from_a_paint_program_is_spelt_out_in_linear_numbers() {
    let game = furnished_game();
    // By the sRGB curve, 128 is 0.2159 and 51 is 0.0331.
    for (marked, words) in [
        ("FOX params.§base_color = '#ff8033'", &["error", "[1, 0.2159, 0.0331, 1]"][..]),
        ("nodes.a.light.§color = '#FF8033'", &["error", "[1, 0.2159, 0.0331]"]),
        ("nodes.a.particles.§color = '#f003'", &["error", "[1, 0, 0, 0.2]"]),
        ("FOX params.§base_color = [255, 128, 51, 1]", &["warning", "255", "[1, 0.2159, 0.0331, 1]"]),
        ("FOX params.§'fur/base_color' = [0, 0, 51, 255]", &["warning", "[0, 0, 0.0331, 1]"]),
    ] {
        game.assert_problem(LEVEL, &marked.replace("FOX ", FOX), words);
    }
    game.write(LEVEL, format!("{FOX}params = {{ base_color = [30, 8, 2, 1], emissive = [255, 0, 0] }}"));
    game.assert_clean();
    game.assert_problem(
        "a.material.toml",
        "params.§base_color = [0, 255, 0, 51]",
        &["warning", "[0, 1, 0, 0.2]"],
    );
}

#[test]
fn a_falling_body_needs_a_collider_of_its_own() {
    let game = furnished_game();
    for marked in [
        "nodes.a = { mesh = 'builtin:cube', §body = {} }",
        "nodes.top.collider = {}\nnodes.a = { parent = 'top', §body = {} }",
        "nodes.a.§body = {}\nnodes.b = { parent = 'a', body = {}, collider = {} }",
    ] {
        game.assert_problem(LEVEL, marked, &["warning", "node \"a\"", "fall through"]);
    }
    let level = "
        nodes.deep = { parent = 'middle', collider = {} }
        nodes.middle.parent = 'compound'
        nodes.compound.body = {}
        nodes.lift.body = 'kinematic'
        nodes.drifting.body.gravity_scale = 0
        nodes.debris = { body = {}, collider.mask = [] }
        nodes.placed = { body = {}, construct = 'box.construct.toml' }
        nodes.fox = { body = {}, model = 'models/Fox.gltf', overrides.Eye.collider = {} }
        nodes.loose = { collider.shape = 'convex', model = 'models/Fox.gltf', overrides.Eye.body = {} }";
    game.write("box.construct.toml", "nodes.box.collider = {}").write(LEVEL, level).assert_clean();
}

#[test]
fn a_text_in_a_script_that_is_nearly_a_files_name_is_a_warning() {
    let game = furnished_game();
    game.write("cave1.level.toml", "");
    for (marked, meant) in [
        ("local image = '§images/brikcs.png'", "\"images/bricks.png\""),
        ("local image = '§images/bricks.jpg'", "\"images/bricks.png\""),
        ("local clip = \"§models/Fxo.gltf#clip/Run\"", "\"models/Fox.gltf\""),
        ("scene.change_level('§cvae1.level.toml')", "\"cave1.level.toml\""),
    ] {
        game.assert_problem("a.luau", marked, &["warning", "no file", meant]);
    }
    let sound = "return { 'IMAGES/bricks.png', 'models/Fox.gltf#clip/Run', 'cave2.level.toml', 'mods/other.png', '.png',
        'images/%sbricks.png', 'i' .. 'mages/bricks.png', 'images/brikcs' } -- 'images/brikcs.png'";
    game.write("a.luau", sound).assert_clean();

    let crowded = "print('images/brikcs.png')\n".repeat(60) + "require('gone')";
    let ran = game.write("a.luau", crowded).run(&["check"]);
    assert!(ran.code == 1 && ran.stderr.contains("error: a.luau:61:"), "{}", ran.stderr);
}

#[test]
fn slots_replaced_at_import_are_checked_too() {
    let game = furnished_game();
    game.write("maquette.toml", "import.'*.gltf'.materials.glass = 'heat.material.toml'");
    let alone = game.cook().problems();
    assert!(
        alone.len() == 1 && alone[0].starts_with("error: models/Fox.gltf: ") && alone[0].contains("`heat`"),
        "{alone:?}"
    );
    // A replacement without a shader keeps that of the one before it.
    let marked = format!("{FOX}materials.§glass = 'rough.material.toml'");
    game.assert_problem(LEVEL, &marked, &["error", "heat.wgsl", "#mesh/Eye"]);
    game.write(LEVEL, format!("{FOX}materials.glass = 'builtin:unlit'")).assert_clean();

    game.write("maquette.toml", "").write_model("models/Fox", json!({ "material": "heat.material.toml" }));
    game.assert_problem(LEVEL, "nodes.fox.§model = 'models/Fox.gltf'", &["error", "#mesh/Eye", "`heat`"]);
    let missing =
        game.write_model("models/Fox", json!({ "material": "hat.material.toml" })).cook().problems();
    assert!(missing.len() == 1 && missing[0].contains("did you mean \"heat.material.toml\""), "{missing:?}");
}

#[test]
fn only_a_level_that_cannot_be_built_is_fatal() {
    let game = furnished_game();
    game.write("broken.glb", "junk").write("heat.wgsl", "fn surface(");
    let levels = [
        ("nodes.a = { mesh = 'builtin:cube', material = 'heat.material.toml', params.swell = 1 }", None),
        ("nodes.a = { mesh = 'builtin:cube', material = 'gone.material.toml' }", None),
        ("nodes.a = { mesh = 'builtin:cube', params.base_color = 1 }", None),
        ("\nnodes.a.model = 'broken.glb'", Some(2)),
        ("\n\nnodes.a.mesh = 'builtin:cone'", Some(3)),
        ("nodes.a.scale = ", Some(1)),
    ];
    for (index, (text, _)) in levels.iter().enumerate() {
        game.write(&format!("{index}.level.toml"), text);
    }
    // The second report comes from the cache.
    for _ in 0..2 {
        let report = Project::find(game.root()).unwrap().cook().unwrap();
        for (index, (text, line)) in levels.iter().enumerate() {
            let fatal = report.fatal_to(&format!("{index}.LEVEL.toml").into());
            assert_eq!(fatal.map(|problem| problem.position().unwrap().0), *line, "{text}");
        }
        assert!(report.fatal_to(&"man.level.toml".into()).unwrap().fix().contains(LEVEL));
        assert_eq!((report.failed, report.problems.len()), (6, 6), "{:?}", report.problems);
    }
}
