//! Saved files reach the picture of a running engine, through the code of `maquette run`.

use std::{
    fs::{self, File},
    io::Write,
    time::Duration,
};

use maquette::{Engine, Image, Problem, Shader, glam::Vec3};
use maquette_cli::{live::Live, viewer::Viewer};
use maquette_cook::{Drafts, Project, Watch};
use maquette_format::ImageEncoding;
use serde_json::json;

use crate::game::{Game, LEVEL};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);
const STAGE: &str =
    "environment = { background = [0, 0, 0], tonemap = 'none', ssao = false, bloom = 0, antialias = 'none' }
nodes.eye = { position = [0, 0, -3], camera = {} }
";

struct Playing {
    engine: Engine,
    live: Live,
    problems: Vec<Problem>,
}

impl Playing {
    fn start(game: &Game) -> Self {
        let (watch, _) = Project::find(game.root()).unwrap().watch(Drafts::Wanted, &|_| {}).unwrap();
        let mut engine = Engine::new();
        engine.set_size(9, 9);
        let live = Live::mount(watch, &mut engine);
        engine.scene().load_level(LEVEL).unwrap();
        Self { engine, live, problems: Vec::new() }
    }

    #[track_caller]
    fn until(&mut self, mut holds: impl FnMut(&mut Self) -> bool) {
        while !holds(self) {
            let Some(update) = self.live.reload(&mut self.engine, PATIENCE) else {
                panic!("still {} with {:?}", self.centre(), self.problems)
            };
            self.problems.extend(update.problems);
        }
    }

    fn centre(&mut self) -> Vec3 {
        self.engine.linear_screenshot().unwrap()[40]
    }

    #[track_caller]
    fn until_centre(&mut self, color: [f32; 3]) {
        self.until(|playing| playing.centre().abs_diff_eq(color.into(), 0.02));
    }

    #[track_caller]
    fn until_problem_in(&mut self, file: &str) {
        self.problems.clear();
        self.until(|playing| playing.problems.iter().any(|problem| problem.file() == Some(file)));
    }
}

fn png(side: u32, pixel: impl Fn(u32) -> [u8; 3]) -> Vec<u8> {
    let (mut bytes, pixels) = (Vec::new(), Vec::from_iter((0..side * side).flat_map(pixel)));
    let mut encoder = png::Encoder::new(&mut bytes, side, side);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    bytes
}

fn plain(color: [f32; 3]) -> Vec<u8> {
    png(2, |_| color.map(|channel| channel as u8 * 255))
}

const RED: [f32; 3] = [1.0, 0.0, 0.0];
const GREEN: [f32; 3] = [0.0, 1.0, 0.0];
const BLUE: [f32; 3] = [0.0, 0.0, 1.0];

fn textured_cube() -> Game {
    let game = Game::new();
    let cube = "nodes.box = { mesh = 'builtin:cube', material = 'builtin:unlit', textures.base_color_texture = 'art/a.png' }";
    game.write(LEVEL, format!("{STAGE}{cube}"));
    game
}

#[test]
fn an_image_follows_every_way_of_saving() {
    let game = textured_cube();
    let (mut playing, path) = (Playing::start(&game), game.path("art/a.png"));
    playing.centre();
    game.write("art/a.png", plain(RED));
    playing.until_centre(RED);
    let handle = playing.engine.scene().assets().load::<Image>("art/a.png").unwrap();

    game.write("art/a.png@", plain(GREEN));
    fs::rename(game.path("art/a.png@"), &path).unwrap();
    playing.until_centre(GREEN);
    assert_eq!(handle.get().mips[0][..3], [0, 255, 0]);

    fs::remove_file(&path).unwrap();
    game.write("art/a.png", plain(BLUE));
    playing.until_centre(BLUE);

    let red = plain(RED);
    game.write("art/a.png", &red[..20]);
    playing.until_problem_in("art/a.png");
    playing.until_centre(BLUE);
    File::options().append(true).open(&path).unwrap().write_all(&red[20..]).unwrap();
    playing.until_centre(RED);

    fs::remove_dir_all(game.path("art")).unwrap();
    playing.until_problem_in(LEVEL);
    assert!(!game.cooked_path("art/a.png").exists());
    playing.until_centre(RED);
    game.write("art/a.png", plain(GREEN));
    playing.until_centre(GREEN);

    let copy = textured_cube();
    copy.write("art/a.png", plain(BLUE));
    fs::rename(game.path(""), game.root().join("old")).unwrap();
    fs::rename(copy.path(""), game.path("")).unwrap();
    playing.until_centre(BLUE);
    game.write("art/a.png", plain(RED));
    playing.until_centre(RED);
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_that_is_still_open_is_not_read_though_its_first_half_would_cook() {
    let game = textured_cube();
    let mut playing = Playing::start(&game);
    let mut level = File::create(game.path(LEVEL)).unwrap();
    level.write_all(b"[nodes.a]\n").unwrap();
    game.write("other.material.toml", "");
    let update = playing.live.reload(&mut playing.engine, PATIENCE).unwrap();
    assert_eq!(update.sources, ["other.material.toml".into()]);
    level.write_all(b"[nodes.b]\n[nodes.c]\n").unwrap();
    drop(level);
    playing.until(|playing| playing.engine.scene().node_count() == 3);
}

#[test]
fn a_saved_image_comes_uncompressed_and_then_as_a_cook_makes_it() {
    let (game, reference) = (textured_cube(), Game::new());
    let photo = png(132, |at| [at as u8, (at / 132) as u8, 7]);
    game.write("art/a.png", plain(RED));
    let (watch, _) = Project::find(game.root()).unwrap().watch(Drafts::Wanted, &|_| {}).unwrap();
    let read = || watch.shelf().read(&"art/a.png".into()).unwrap().unwrap();

    // Another cooker holds the cache, so only what is in memory can arrive.
    let lock = File::open(game.root().join(".maquette/lock")).unwrap();
    lock.lock().unwrap();
    game.write("art/a.png", &photo);
    assert_eq!(watch.next(PATIENCE).unwrap().assets, ["art/a.png".into()]);
    let draft: Image = maquette_format::decode(&"a".into(), &read()).unwrap();
    assert_eq!((draft.encoding, draft.width()), (ImageEncoding::Rgba8, 132));
    assert_eq!(game.cooked::<Image>("art/a.png").width(), 2);

    drop(lock);
    assert_eq!(watch.next(PATIENCE).unwrap().assets, ["art/a.png".into()]);
    reference.write("art/a.png", &photo).cook();
    assert_eq!(reference.cooked::<Image>("art/a.png").encoding, ImageEncoding::Bc7);
    assert!(read() == fs::read(reference.cooked_path("art/a.png")).unwrap());
    assert!(read() == fs::read(game.cooked_path("art/a.png")).unwrap());
}

#[test]
fn shaders_follow_their_imports_and_materials_and_survive_a_typo() {
    const SHADER: &str = "#import \"lib/k.wgsl\"\nstruct Streams { position: vec3f }\nstruct Params { blue: f32 }
fn surface(in: Streams, params: Params) -> Surface {
    var out = default_surface(); out.unlit = true; out.base_color = vec4f(red, 0.0, params.blue, 1.0); return out;
}";
    let game = Game::new();
    game.write(
        LEVEL,
        format!("{STAGE}nodes.box = {{ mesh = 'builtin:cube', material = 'm.material.toml' }}"),
    );
    game.write("m.material.toml", "shader = ").write("a.wgsl", SHADER);
    let mut playing = Playing::start(&game);
    playing.centre();
    game.write("m.material.toml", "shader = 'a.wgsl'").write("LIB/k.wgsl", "const red = 0.25;");
    playing.until_centre([0.25, 0.0, 0.0]);
    game.write("LIB/k.wgsl", "const red = 0.5;");
    playing.until_centre([0.5, 0.0, 0.0]);

    game.write("a.wgsl", SHADER.replace("return", "retrun"));
    playing.until_problem_in("a.wgsl");
    game.write("m.material.toml", "shader = 'a.wgsl'\nparams.blue = 0.75");
    playing.until_centre([0.5, 0.0, 0.75]);
    game.write("a.wgsl", SHADER.replace("0.0,", "1.0,"));
    playing.until_centre([0.5, 1.0, 0.75]);
}

#[test]
fn a_model_follows_its_companions_its_textures_and_the_settings() {
    let game = Game::new();
    game.write(
        LEVEL,
        format!("{STAGE}nodes.sign.model = 'sign.obj'").replace("bloom", "ambient = [1, 1, 1], bloom"),
    );
    game.write(
        "sign.obj",
        "mtllib sign.mtl\nusemtl paint\nv -1 -1 1\nv 0 1 1\nv 1 -1 1\nvt 0 0\nf 1/1 2/1 3/1",
    );
    game.write("sign.mtl", "newmtl paint\nKd 1 0 0");
    let mut playing = Playing::start(&game);
    let strongest = |channel| {
        move |playing: &mut Playing| {
            playing.centre().to_array().map(|value| value > 0.5) == [0, 1, 2].map(|at| at == channel)
        }
    };
    playing.until(strongest(0));
    // Outside assets/, so it is cooked into the model; and not there yet.
    game.write("sign.mtl", "newmtl paint\nKd 1 1 1\nmap_Kd ../raw/wood/paint.png");
    playing.until_problem_in("sign.obj");
    game.write("../raw/wood/paint.png", plain(GREEN));
    playing.until(strongest(1));
    game.write("../raw/wood/paint.png", plain(BLUE));
    playing.until(strongest(2));

    // What is loaded stays while a file that it took in is gone.
    for file in ["../raw/wood/paint.png", "sign.mtl"] {
        let bytes = fs::read(game.path(file)).unwrap();
        fs::remove_file(game.path(file)).unwrap();
        playing.until_problem_in("sign.obj");
        assert!(strongest(2)(&mut playing), "{file}");
        game.write(file, bytes).write("../raw/wood/paint.png", plain(RED));
        playing.until(strongest(0));
        game.write("../raw/wood/paint.png", plain(BLUE));
        playing.until(strongest(2));
    }

    game.write("maquette.toml", "import.'*.obj'.scale = 3");
    playing.until(|playing| (playing.engine.pick(4, 4).unwrap().unwrap().position.z - 3.0).abs() < 0.01);
}

#[cfg(unix)]
#[test]
fn a_save_behind_a_link_is_seen() {
    let game = textured_cube();
    game.write("../shared/a.png", plain(RED));
    std::os::unix::fs::symlink("../shared", game.path("art")).unwrap();
    let mut playing = Playing::start(&game);
    for color in [RED, GREEN, BLUE] {
        game.write("../shared/a.png", plain(color));
        playing.until_centre(color);
    }
}

#[test]
fn constructs_clips_and_skies_reload_under_the_handles_of_their_nodes() {
    let panorama =
        |rgbe: [u8; 4]| [&b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n"[..], &rgbe.repeat(8)].concat();
    let game = Game::new();
    game.write_model("fox", json!({})).write("sky.hdr", panorama([128, 0, 0, 129]));
    game.write("lamp.construct.toml", "nodes.bulb.position = [0, 1, 0]");
    let nodes = "nodes.lamp.construct = 'lamp.construct.toml'
nodes.fox = { position = [0, 0, -20], model = 'fox.gltf', animation = { clip = 'Run', time = 0.5, speed = 0 } }";
    game.write(LEVEL, STAGE.replace("background = [0, 0, 0]", "sky = 'sky.hdr'") + nodes);
    let mut playing = Playing::start(&game);
    playing.until_centre(RED);
    game.write("sky.hdr", panorama([0, 128, 0, 129]));
    playing.until_centre(GREEN);

    let bulb = playing.engine.scene().find("lamp/bulb").unwrap();
    game.write("lamp.construct.toml", "nodes.bulb.position = [0, 2, 0]");
    playing.until(|playing| playing.engine.scene().desc(bulb).unwrap().position.y == 2.0);

    let body_x = |playing: &mut Playing| {
        let scene = playing.engine.scene();
        scene.update();
        let body = scene.find("fox/Body").unwrap();
        scene.world_transform(body).unwrap().translation.x
    };
    assert_eq!(body_x(&mut playing), 1.0);
    // The clip's second key, at 0.5 s.
    let mut buffer = fs::read(game.path("fox.bin")).unwrap();
    buffer[12..16].copy_from_slice(&3_f32.to_le_bytes());
    game.write("fox.bin", buffer);
    playing.until(|playing| body_x(playing) == 3.0);
}

#[test]
fn an_output_that_is_damaged_or_lost_during_a_run_is_cooked_when_it_is_loaded() {
    let game = Game::new();
    game.write("a.png", plain(RED)).write("a.wgsl", "fn post(uv: vec2f) -> vec4f { return vec4f(); }");
    let (mut playing, whole) = (Playing::start(&game), game.cooked_files());
    // A pixel, so that it would still decode.
    let mut bytes = fs::read(game.cooked_path("a.png")).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(game.cooked_path("a.png"), bytes).unwrap();
    fs::remove_file(game.cooked_path("a.wgsl")).unwrap();

    let assets = playing.engine.scene().assets();
    assert_eq!(assets.load::<Image>("a.png").unwrap().get().mips[1][..], [255, 0, 0, 255]);
    assets.load::<Shader>("a.wgsl").unwrap();
    assert!(game.cooked_files() == whole);
}

#[test]
fn a_cache_that_cannot_be_written_is_reported_and_saves_still_show() {
    let game = textured_cube();
    game.write("art/a.png", plain(RED));
    let (mut playing, unfinished) = (Playing::start(&game), game.root().join(".maquette/unfinished"));
    fs::remove_dir(&unfinished).unwrap();
    fs::write(&unfinished, "").unwrap();
    game.write("art/a.png", plain(GREEN));
    playing.until(|playing| playing.problems.iter().any(|problem| problem.cause().contains("cannot write")));
    playing.until_centre(GREEN);
    assert_eq!(game.cooked::<Image>("art/a.png").mips[0][..3], [255, 0, 0]);
}

#[test]
fn an_override_replaces_an_objects_mesh_or_the_material_in_its_slot() {
    let (game, unlit) =
        (Game::new(), |color| format!("shader = 'builtin:unlit'\nparams.base_color = {color}"));
    let fox = "[nodes.fox]\nmodel = 'fox.gltf'\nposition = [-0.2, -0.2, 0]\ncull = 'none'\noverrides.Eye.visible = false";
    game.write("red.material.toml", unlit("[1, 0, 0, 1]")).write("blue.material.toml", unlit("[0, 0, 1, 1]"));
    let level = |more: &str| format!("{STAGE}{fox}\nmaterials.fur = 'red.material.toml'\n{more}");
    game.write_model("fox", json!({}))
        .write(LEVEL, level("overrides.Body.materials.fur = 'blue.material.toml'"));
    game.assert_clean();
    let mut playing = Playing::start(&game);
    assert!(playing.centre().abs_diff_eq(BLUE.into(), 0.02));
    game.write(LEVEL, level("overrides.Body.mesh = 'builtin:cube'"));
    playing.until(|playing| playing.engine.scene().bounds(None).size().z > 0.5);
    let size = playing.engine.scene().bounds(None).size();
    assert!(size.abs_diff_eq(Vec3::ONE.into(), 1e-5), "the triangle would reach further: {size}");
    game.write(LEVEL, level(""));
    playing.until_centre(RED);
}

#[test]
fn the_viewer_frames_a_model_that_comes_back_in_other_units() {
    let game = Game::new();
    let square = |side: f32| format!("v 0 0 0\nv {side} 0 0\nv {side} {side} 0\nv 0 {side} 0\nf 1 2 3 4");
    game.write("a.obj", square(100.0));
    let ((watch, name, _), mut engine) = (Watch::lone_file(&game.path("a.obj")).unwrap(), Engine::new());
    engine.set_size(9, 9);
    let live = Live::mount(watch, &mut engine);
    let mut viewer = Viewer::open(&name, &mut engine).unwrap();
    let before = engine.pick(4, 4).unwrap().unwrap().position;
    game.write("a.obj", square(1.0));
    while live.reload(&mut engine, PATIENCE).unwrap().assets.is_empty() {}
    viewer.take_stock(&mut engine).unwrap();
    assert!(engine.pick(4, 4).unwrap().unwrap().position.abs_diff_eq(before / 100.0, 1e-3));
}

#[test]
fn a_save_that_does_not_cook_is_on_screen_until_it_is_mended_or_deleted() {
    let game = Game::new();
    game.write(LEVEL, STAGE).write("lib.wgsl", "const red = 1.0;");
    game.write("a.wgsl", "#import \"lib.wgsl\"\nfn post(uv: vec2f) -> vec4f { return vec4f(red); }");
    let mut playing = Playing::start(&game);
    playing.engine.set_size(320, 180);
    let is_shown = |playing: &mut Playing| {
        playing.engine.screenshot().unwrap().rgba().chunks(4).any(|pixel| pixel[0] > 128)
    };
    assert!(!is_shown(&mut playing));
    for (file, broken, whole) in
        [(LEVEL, "nodes.eye = ", STAGE), ("lib.wgsl", "const red = ;", "const red = 0.5;")]
    {
        game.write(file, broken);
        playing.until(is_shown);
        game.write(file, whole);
        playing.until(|playing| !is_shown(playing));
    }

    game.write("new.material.toml", "shader = ");
    playing.until(is_shown);
    fs::remove_file(game.path("new.material.toml")).unwrap();
    let start = std::time::Instant::now();
    while is_shown(&mut playing) {
        assert!(start.elapsed() < PATIENCE);
        playing.live.reload(&mut playing.engine, Duration::from_millis(50));
    }
}
