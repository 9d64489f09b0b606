//! Levels, materials, shaders and `maquette.toml`, well and badly written.

use glam::Vec3;
use maquette_format::{ColorSpace, Filter, Image, Level, Material, Shader, limits};

use crate::game::{Game, LEVEL};

const STAGE: &str = r#"version = 1
[environment]
background = [0, 0, 0]
ssao = false

[nodes.box]
parent = "stage"
name = "Caisse à outils"
scale = 2
mesh = "builtin:cube"

[nodes.eye]
position = [0, 1, -5]
camera = { fov = 45 }

[nodes.stage]
rotation = [90, 0, 0]
params.base_color = [1, 0, 0, 1]
"#;

#[test]
fn a_level_keeps_its_values_and_its_order_with_parents_first() {
    let game = Game::new();
    game.write(LEVEL, STAGE).assert_clean();
    let level: Level = game.cooked(LEVEL);
    let order: Vec<_> = level.nodes.iter().map(|node| (&*node.id, node.parent)).collect();
    assert_eq!(order, [("stage", None), ("box", Some(0)), ("eye", None)]);
    let [stage, cube, eye] = [0, 1, 2].map(|index| &level.nodes[index].properties);
    assert!((stage.rotation * Vec3::Z).abs_diff_eq(Vec3::NEG_Y, 1e-6));
    assert_eq!((cube.scale, &*cube.name), (Vec3::splat(2.0), "Caisse à outils"));
    assert_eq!((eye.position, eye.camera.as_ref().unwrap().fov), (Vec3::new(0.0, 1.0, -5.0), 45.0));
    assert!(level.environment.ssao.is_none());
}

#[test]
fn every_encoding_and_line_ending_cooks_to_the_same_bytes() {
    let shader = "struct Streams { position: vec3f } // é\nfn surface(in: Streams) -> Surface { return default_surface(); }\n";
    let game = Game::new();
    let cook_as = |encode: &dyn Fn(&str) -> Vec<u8>| {
        for (name, text) in [(LEVEL, STAGE), ("a.wgsl", shader), ("maquette.toml", "name = 'Éclair'\n")] {
            game.write(name, encode(text));
        }
        game.assert_clean();
        game.cooked_files()
    };
    let plain = cook_as(&|text| text.into());
    for (mark, ending) in [("", "\r\n"), ("\u{feff}", "\n"), ("\u{feff}", "\r\n"), ("", "\r")] {
        let saved = |text: &str| format!("{mark}{}", text.replace('\n', ending));
        assert!(cook_as(&|text| saved(text).into()) == plain);
        assert!(cook_as(&|text| saved(text).encode_utf16().flat_map(u16::to_le_bytes).collect()) == plain);
        assert!(cook_as(&|text| saved(text).encode_utf16().flat_map(u16::to_be_bytes).collect()) == plain);
    }
    let problems = game.write(LEVEL, b"[nodes.a]\nname = 'caf\xe9'").cook().problems();
    assert!(problems[0].contains(":2:12:") && problems[0].contains("UTF-8"), "{problems:?}");
}

#[test]
fn each_mistake_in_a_level_is_shown_at_its_line() {
    let game = Game::new();
    for (marked, words) in [
        ("[nodes.a]\n§parent = 'b'\n[nodes.b]\nparent = 'a'", &["error", "cycle", "a → b → a"][..]),
        ("[nodes.leaf]\nparent = 'a'\n[nodes.a]\n§parent = 'a'", &["error", "cycle: a → a"]),
        ("[nodes.stage]\n[nodes.a]\n§parent = 'stgae'", &["error", "\"stgae\"", "did you mean \"stage\""]),
        ("[nodes.b]\nname = 'Mr Fox'\n[nodes.a]\n§parent = 'Mr Fox'", &["error", "id, \"b\""]),
        ("[nodes.a]\n§parent = 3", &["error", "quotes"]),
        ("[nodes.a]\n§position = [0, nan, 0]", &["error", "node \"a\"", "finite"]),
        ("[nodes.a]\n§position = [0, 1e39, 0]", &["error", "finite"]),
        ("[nodes.a]\ncustom = { §health = inf }", &["error", "finite"]),
        ("[nodes.a]\n§position = [0, 1]", &["error", "three numbers"]),
        ("[nodes.a.camera]\n§fov = 200", &["error", "range"]),
        ("nodes.a.light = { color = 1, §kind = 'sunn' }", &["error", "\"sun\""]),
        ("[nodes.a]\ncamera.post = ['builtin:unlit', §3]", &["error", "material"]),
        ("[environment]\n§exposure = 'high'", &["error", "a number"]),
        ("[[§nodes]]\nname = 'a'", &["error", "[nodes.ID]"]),
        ("[nodes]\n§mesh = 'builtin:cube'", &["error", "expected a table"]),
        ("[nodes.a]\n[nodes.§a]", &["error", "duplicate"]),
        ("[nodes.a]\nmodel = \"props\\§crate.glb\"", &["error", "forward slashes"]),
        ("[nodes.a]\nscale =§\u{a0}2", &["error", "no-break"]),
        ("§version = 2\nfuture = 1", &["error", "newer Maquette"]),
        ("§version = '1'", &["error", "whole number"]),
        ("[nodes.a]\n§postion = [0, 0, 0]", &["warning", "did you mean `position`"]),
        ("[nodes.a]\n§parnet = 'b'", &["warning", "did you mean `parent`"]),
        ("[nodes.a]\nlight = { §intensty = 2 }", &["warning", "did you mean `intensity`"]),
        ("[§node.a]", &["warning", "did you mean `nodes`"]),
        ("[§enviroment]", &["warning", "did you mean `environment`"]),
    ] {
        game.assert_problem(LEVEL, marked, words);
        assert_eq!(game.cooked_path(LEVEL).exists(), words[0] == "warning", "{marked}");
    }
}

#[test]
fn each_mistake_in_the_settings_is_shown_at_its_line() {
    let game = Game::new();
    game.write_image("a.png", 0);
    for (marked, words) in [
        ("§version = 9", &["error", "newer"][..]),
        ("[window]\n§size = [0, 0]", &["error", "range"]),
        ("[sources]\n§'../a' = '~/a'", &["error", "no path from assets/"]),
        ("[sources]\n§a = 7", &["error", "the path of a folder"]),
        ("[sources]\na = 'x'\n§'A/b' = 'y'", &["error", "overlaps"]),
        ("[sources]\n§a = '..'", &["error", "holds the game itself"]),
        ("[sources]\n§a = 'assets/b'", &["error", "in assets/ already"]),
        ("[import]\n§scale = 2", &["error", "glob"]),
        ("[import.'*.png']\n§filter = 'sharp'", &["error", "\"nearest\""]),
        ("[import.'*.png']\nmaterials.§fur = 'gone.material.toml'", &["error", "no material"]),
        ("§strat = 'a'", &["warning", "did you mean `start`"]),
        ("[import.'*.png']\n§filtre = 'nearest'", &["warning", "did you mean `filter`"]),
        ("[import.§'assets/*.png']", &["warning", "matches no file"]),
    ] {
        game.assert_problem("maquette.toml", marked, words);
    }
    game.write("maquette.toml", "start = 'mian.level.toml'");
    for (ran, code) in [(game.run(&["check"]), 1), (game.cook(), 0)] {
        assert!(
            ran.code == code && ran.stderr.contains("did you mean \"main.level.toml\""),
            "{}",
            ran.stderr
        );
    }
}

#[test]
fn import_settings_apply_by_glob_and_later_ones_win() {
    let game = Game::new();
    let names = ["a.png", "ui/b.png", "UI/Icons/c.png", "art/d [1].png", "art/more/e.png"];
    for name in names {
        game.write_image(name, 9);
    }
    let settings = "name = 'Pixels'
        [import.'*.{png,jpg}']\nfilter = 'nearest'
        [import.ui]\ncolor_space = 'linear'
        [import.'ui\\*.PNG']\nfilter = 'linear'
        [import.'art/d [1].png']\ncolor_space = 'linear'";
    game.write("maquette.toml", settings).assert_clean();
    let found = names.map(|name| game.cooked::<Image>(name)).map(|image| (image.filter, image.color_space));
    let (colour, data) = ((Filter::Nearest, ColorSpace::Srgb), (Filter::Nearest, ColorSpace::Linear));
    assert_eq!(found, [colour, (Filter::Linear, ColorSpace::Linear), data, data, colour]);
    assert_eq!(game.cooked::<maquette_format::Game>(maquette_format::Game::ASSET).name, "Pixels");
}

#[test]
fn a_shader_takes_in_its_libraries_and_their_errors_are_shown_once() {
    let game = Game::new();
    let shader =
        "#import \"LIB/noise.wgsl\"\nstruct Streams { position: vec3f }\nstruct Params { swell: f32 }
        const default_swell = grain;\nfn surface(in: Streams) -> Surface { return default_surface(); }";
    game.write("fx/a.wgsl", shader).write("lib/noise.wgsl", "const grain = 0.25;");
    game.write("a.material.toml", "version = 1\nshader = 'fx/a.wgsl'\ncull = 'none'").assert_clean();
    assert_eq!(game.cooked::<Shader>("fx/a.wgsl").params[0].default, [0.25]);
    assert_eq!(game.cooked::<Material>("a.material.toml").cull, Some(maquette_format::Cull::None));
    assert!(!game.cooked_path("lib/noise.wgsl").exists());

    game.write("fx/a.wgsl", shader.replace("LIB", "lib"));
    game.assert_problem("lib/noise.wgsl", "\nconst grain = §;", &["error"]);
    game.write("lib/noise.wgsl", "");
    game.assert_problem(
        "fx/a.wgsl",
        "\n§#import \"lib/nosie.wgsl\"",
        &["error", "did you mean \"noise.wgsl\""],
    );
    game.assert_problem("fx/a.wgsl", "§#import \"../../maquette.toml\"", &["error", "no such file"]);
}

#[test]
fn long_chains_in_the_worst_order_cook_up_to_the_limit_of_depth() {
    let chains = |count: usize, depth: usize| -> String {
        let link = |at: usize| match (at + 1) % depth {
            0 => format!("[nodes.n{at}]\nparams.roughness = 1\n"),
            _ => format!("[nodes.n{at}]\nparent = 'n{}'\nmesh = 'builtin:cube'\n", at + 1),
        };
        (0..count * depth).map(link).collect()
    };
    let game = Game::new();
    game.write(LEVEL, chains(5, limits::NODE_DEPTH)).assert_clean();
    let level: Level = game.cooked(LEVEL);
    for node in &level.nodes {
        let number = |id: &str| id[1..].parse::<usize>().unwrap();
        assert!(
            node.parent.is_none_or(|parent| number(&level.nodes[parent as usize].id) == number(&node.id) + 1)
        );
    }
    assert_eq!(level.nodes.iter().filter(|node| node.parent.is_none()).count(), 5);
    let too_deep = chains(1, limits::NODE_DEPTH + 1).replacen("parent", "§parent", 1);
    game.assert_problem(LEVEL, &too_deep, &["error", "4096 deep"]);
}

#[test]
fn a_mistake_on_every_node_is_shown_a_few_times_and_hides_no_error() {
    let level: String = (0..2000).map(|id| format!("[nodes.n{id}]\npostion = 1\n")).collect();
    let ran = Game::new().write(LEVEL, level + "scale = 'big'").cook();
    assert_eq!((ran.counts(), ran.problems().len()), ([0, 0, 1], 51));
    assert!(ran.stderr.contains("1950 more") && ran.stderr.contains("\"big\""), "{}", ran.stderr);
}
