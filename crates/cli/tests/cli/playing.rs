//! `maquette run` without a window: its flags, its report and its refusals.

use std::fs;

use maquette::glam::Vec3;
use serde_json::{Value, json};

use crate::game::{Game, LEVEL, Ran};

const BOXES: &str = r#"
environment = { background = [0, 0, 1], tonemap = "none", ssao = false, bloom = 0, antialias = "none" }
[nodes]
eye = { position = [0, 0, -5], camera = {} }
stage = { material = "builtin:unlit", params = { base_color = [1, 0, 0, 1] } }
box = { parent = "stage", mesh = "builtin:cube" }
behind = { parent = "stage", mesh = "builtin:cube", position = [0, 0, -9] }
"#;

/// Width, height and RGB bytes.
pub fn read_png(path: &std::path::Path) -> (u32, u32, Vec<u8>) {
    let mut reader = png::Decoder::new(std::io::Cursor::new(fs::read(path).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut bytes).unwrap();
    (info.width, info.height, bytes)
}

impl Game {
    /// Runs without a window with these flags, and returns the report.
    pub fn report(&self, flags: &str) -> (Ran, Value) {
        let line = format!("run --headless --report report.json {flags}");
        let ran = self.run(&line.split_whitespace().collect::<Vec<_>>());
        assert_eq!(ran.code, 0, "{}", ran.stderr);
        (ran, serde_json::from_slice(&fs::read(self.root().join("report.json")).unwrap()).unwrap())
    }
}

#[test]
fn the_last_frame_gives_a_picture_picks_and_counts() {
    let game = Game::new();
    game.write("boxes.level.toml", BOXES);
    let flags =
        "--level boxes.level.toml --size 65x33 --ticks 7 --pick 32,16 --pick 0,0 --screenshot out/a.png";
    let (ran, report) = game.report(flags);
    assert_eq!(ran.stderr, "");
    assert_eq!(
        [&report["ticks"], &report["nodes"], &report["visible"], &report["loaded"]["mesh"]],
        [7, 4, 1, 1]
    );
    assert_eq!([&report["picks"][0]["node"], &report["picks"][1]["node"]], [&json!("box"), &Value::Null]);
    let position: Vec3 = serde_json::from_value(report["picks"][0]["position"].clone()).unwrap();
    assert!(position.abs_diff_eq(Vec3::Z * -0.5, 1e-3), "{position}");

    let (width, height, rgb) = read_png(&game.root().join("out/a.png"));
    assert_eq!(
        (width, height, &rgb[..3], &rgb[(16 * 65 + 32) * 3..][..3]),
        (65, 33, &[0, 0, 255][..], &[255, 0, 0][..])
    );

    assert_eq!(game.report(flags).1["state_hash"], report["state_hash"]);
    game.write("boxes.level.toml", BOXES.replace("-9", "-8"));
    assert_ne!(game.report(flags).1["state_hash"], report["state_hash"]);
}

#[test]
fn a_level_without_a_camera_is_framed_with_a_note() {
    let game = Game::new();
    game.write(
        LEVEL,
        "[nodes.far]\nposition = [500, 20, -70]\nscale = 0.01\nmesh = 'builtin:sphere'\ncolour = 1",
    );
    let (ran, report) = game.report("--ticks 0 --size 32x32 --pick 16,16 --pick 0,0");
    assert_eq!([&report["picks"][0]["node"], &report["picks"][1]["node"]], [&json!("far"), &Value::Null]);
    assert!(ran.stderr.contains("note: the scene has no camera"), "{}", ran.stderr);
    assert!(ran.stderr.contains("warning: main.level.toml:5:1"), "{}", ran.stderr);
}

#[test]
fn a_lone_model_is_shown_and_nothing_is_written_beside_it() {
    let (game, folder) = (Game::new(), tempfile::tempdir().unwrap());
    game.write_model("fox", json!({}));
    for name in ["fox.gltf", "fox.bin"] {
        fs::copy(game.path(name), folder.path().join(name)).unwrap();
    }
    let (ran, report) =
        game.report(&format!("--ticks 0 --size 32x32 {}", folder.path().join("fox.gltf").display()));
    assert!(ran.stderr.contains("@0 Run") && report["visible"] == 2, "{report} {}", ran.stderr);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn the_corpus_fox_is_textured_and_lit() {
    let Some(corpus) = maquette_testing::corpus() else { return };
    let (game, fox) = (Game::new(), corpus.join("models/gltf/Fox.glb"));
    let arguments = ["run", fox.to_str().unwrap(), "--headless", "--ticks", "0", "--size", "160x90"];
    assert_eq!(game.run(&[&arguments[..], &["--screenshot", "fox.png"]].concat()).code, 0);
    let (.., rgb) = read_png(&game.root().join("fox.png"));
    let is_orange = |pixel: &&[u8]| pixel[0] > pixel[1] && pixel[1] / 2 > pixel[2] / 2 + 10;
    let reds: std::collections::BTreeSet<u8> =
        rgb.chunks(3).filter(is_orange).map(|pixel| pixel[0]).collect();
    assert!(rgb.chunks(3).filter(is_orange).count() > 500 && reds.len() > 40, "{reds:?}");
}

#[test]
fn bad_input_ends_with_its_file_line_cause_and_fix() {
    let game = Game::new();
    game.write_model("fox", json!({})).write("cut.gltf", &fs::read(game.path("fox.gltf")).unwrap()[..100]);
    let levels = [
        ("a.parent = 'b'\nb.parent = 'a'", "main.level.toml:2:3", "cycle: a → b → a"),
        ("stage = {}\nbox.parent = 'stgae'", "main.level.toml:3:5", "did you mean \"stage\""),
        ("box.position = [0, nan, 0]", "main.level.toml:2:5", "not a finite number"),
        ("box.position = [0, 1e39, 0]", "main.level.toml:2:5", "not a finite number"),
        ("box.model = 'fx.gltf'", "main.level.toml:2:5", "did you mean \"fox.gltf\""),
        ("box.model = 'cut.gltf'", "cut.gltf", "did not cook"),
    ];
    let refuses = |path: &str, words: [&str; 2]| {
        let ran = game.run(&["run", path, "--headless", "--ticks", "0"]);
        let says_all = words.iter().chain(&["error: ", "\n  fix: "]).all(|word| ran.stderr.contains(word));
        assert!(ran.code == 1 && says_all, "wanted {words:?} in {}", ran.stderr);
    };
    for (nodes, place, cause) in levels {
        game.write(LEVEL, format!("[nodes]\n{nodes}"));
        refuses(".", [place, cause]);
    }
    refuses("assets/cut.gltf", ["cut.gltf", "fix"]);
    refuses("assets/gone.glb", ["gone.glb", "cannot read"]);
    assert_eq!(game.run(&["run", "--size", "0x5"]).code, 2);
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_driver_or_a_display_it_says_what_to_do() {
    let game = Game::new();
    let run = |flags: &[&str]| -> Ran {
        let mut command = crate::game::maquette();
        command
            .arg("run")
            .args(flags)
            .current_dir(game.root())
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY");
        command
            .envs(["VK_ICD_FILENAMES", "VK_DRIVER_FILES"].map(|name| (name, "/none.json")))
            .output()
            .unwrap()
            .into()
    };
    let (headless, windowed) = (run(&["--headless", "--ticks", "0", "--screenshot", "a.png"]), run(&[]));
    assert!(headless.code == 1 && headless.stderr.contains("mesa-vulkan-drivers"), "{}", headless.stderr);
    assert!(windowed.code == 1 && windowed.stderr.contains("--headless"), "{}", windowed.stderr);
}

#[test]
fn a_run_reports_each_mistake_once_as_the_check_does() {
    let game = Game::new();
    let shader =
        "struct Streams { heat: f32 }\nfn surface(in: Streams) -> Surface { return default_surface(); }";
    game.write("hot.wgsl", shader).write("hot.material.toml", "shader = 'hot.wgsl'").write("a.png", "junk");
    game.write("bad.wgsl", shader.replace(';', "")).write("bad.material.toml", "shader = 'bad.wgsl'");
    let nodes = r#"[nodes]
eye = { position = [0, 0, -5], camera = {} }
a = { mesh = "builtin:cube", material = "bad.material.toml" }
b = { mesh = "builtin:cube", material = "hot.material.toml" }
c = { mesh = "builtin:cube", textures = { base_color_texture = "a.png", normal_texture = "none.png" } }
d = { model = "fox.gltf", animation = "Swim", materials.skin = "builtin:unlit", overrides.Nose.scale = 2 }
e = { parent = "d", joint = "Tail", mesh = "builtin:cube", morphs.smile = 1, params.metallic = [1, 2] }"#;
    game.write_model("fox", json!({})).write(LEVEL, nodes);
    let checked = game.run(&["check"]).problems();
    assert_eq!(checked.len(), 10, "{checked:#?}");
    assert_eq!(game.report("--ticks 1 --size 16x16").0.problems(), checked);
}
