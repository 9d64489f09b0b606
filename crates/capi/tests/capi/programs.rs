//! The examples, built and run as their users would, against the libraries that were built with this test.

#![cfg(target_os = "linux")]

use std::{
    env,
    fs::{self, File},
    io::BufReader,
    path::{Path, PathBuf},
    process::Command,
};

use maquette::{Camera, Engine, Light, NodeDesc, Picture, Script, glam::vec3};
use maquette_testing::workspace;
use tempfile::TempDir;

use crate::game::Game;

const STRICT: &[&str] = &["-pedantic-errors", "-Wall", "-Wextra", "-Werror"];
const SHARED: &str = "-lmaquette_c";

fn libraries() -> PathBuf {
    env::current_exe().unwrap().parent().unwrap().into()
}

/// A command that finds the shared library.
pub fn command(program: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = Command::new(program);
    command.env("LD_LIBRARY_PATH", libraries()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

/// What a command that must work prints.
#[track_caller]
pub fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    let [printed, said] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(output.status.success(), "{command:?}: {}\n{printed}{said}", output.status);
    printed
}

/// Compiles a C file of the workspace into `folder`.
pub fn compile(source: &str, linked: &str, folder: &Path) -> PathBuf {
    let mut cc = Command::new("cc");
    let program = folder.join(Path::new(source).file_stem().unwrap());
    cc.current_dir(workspace()).args(["-std=c99", "-Iinclude", source]).args(STRICT);
    output(cc.arg("-L").arg(libraries()).args(linked.split(' ')).arg("-o").arg(&program));
    program
}

pub fn rgb_of(picture: &Picture) -> Vec<u8> {
    picture.rgba().chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect()
}

fn read_png(path: &Path) -> Vec<u8> {
    let mut reader = png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap();
    let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut rgb).unwrap();
    rgb
}

fn folder() -> TempDir {
    tempfile::tempdir().unwrap()
}

fn scene_from_rust() -> maquette::Result<Picture> {
    let mut engine = Engine::new();
    engine.set_size(640, 360);
    let (scene, node) = (engine.scene(), NodeDesc::new);
    let eye = scene.spawn(node().camera(Camera::default().fov(40.0)).position(vec3(1.0, 1.75, -3.75)))?;
    scene.look_at(eye, vec3(-0.5, 0.5, 0.0))?;
    scene.spawn(node().light(Light::sun(3.0).shadows(true)).euler(vec3(45.0, 50.0, 0.0)))?;
    let cube = node().mesh("builtin:cube").position(vec3(0.25, 0.5, 0.0)).euler(vec3(0.0, 20.0, 0.0));
    scene.spawn(cube.param("base_color", [0.8, 0.1, 0.05, 1.0]))?;
    let ball = node().mesh("builtin:sphere").position(vec3(-1.25, 0.5, 0.0));
    scene.spawn(
        ball.param("base_color", [1.0, 0.75, 0.3, 1.0]).param("metallic", 1.0).param("roughness", 0.3),
    )?;
    scene.spawn(
        node().mesh("builtin:plane").scale(vec3(40.0, 40.0, 40.0)).param("base_color", [0.3, 0.3, 0.3, 1.0]),
    )?;
    engine.screenshot()
}

const SCENE_IN_LUAU: &str = r#"return { start = function()
    scene.spawn({ camera = { fov = 40 }, position = { 1, 1.75, -3.75 } }):look_at(vector.create(-0.5, 0.5, 0))
    scene.spawn { light = { kind = "sun", shadows = true }, rotation = { 45, 50, 0 } }
    local gold = { base_color = { 1, 0.75, 0.3, 1 }, metallic = 1, roughness = 0.3 }
    local cube = scene.spawn { mesh = "builtin:cube", position = { 0.25, 0.5, 0 }, rotation = { 0, 20, 0 } }
    cube:set_param("base_color", color.create(0.8, 0.1, 0.05))
    scene.spawn { mesh = "builtin:sphere", position = { -1.25, 0.5, 0 }, params = gold }
    scene.spawn { mesh = "builtin:plane", scale = 40, params = { base_color = { 0.3, 0.3, 0.3, 1 } } }
end }"#;

fn scene_from_luau() -> maquette::Result<Picture> {
    let mut engine = Engine::new();
    engine.set_size(640, 360);
    maquette::use_scripts(&mut engine);
    let script = engine.scene().assets().add("cube.luau", Script::new(SCENE_IN_LUAU))?;
    engine.scene().spawn(NodeDesc::new().script(&script))?;
    engine.tick();
    engine.screenshot()
}

fn manual() -> String {
    fs::read_to_string(workspace().join("docs/embedding.md")).unwrap()
}

/// The libraries that the manual says a static link needs.
fn static_flags() -> String {
    let page = manual();
    let line = page.split("target/release/libmaquette_c.a ").nth(1).unwrap();
    format!("{} {}", libraries().join("libmaquette_c.a").display(), line.split(" -o ").next().unwrap())
}

#[test]
fn rust_luau_c_python_and_luajit_draw_the_same_pixels() {
    let expected = scene_from_rust().unwrap();
    let ([red, green, _], floor) = (expected.pixel(230, 190).unwrap(), expected.pixel(320, 350).unwrap());
    assert!(red / 2 > green && floor[1] > 60, "the cube is red and the floor is lit");
    assert!(scene_from_luau().unwrap() == expected, "Luau's picture differs");

    let (shared, alone) = (folder(), folder());
    let mut programs = [
        command(compile("examples/c/cube.c", SHARED, shared.path())),
        command(compile("examples/c/cube.c", &static_flags(), alone.path())),
        command("python3"),
        command("luajit"),
    ];
    programs[1].env_remove("LD_LIBRARY_PATH");
    programs[2].arg(workspace().join("examples/python/cube.py"));
    programs[3].arg(workspace().join("examples/luajit/cube.lua"));
    for mut program in programs {
        let elsewhere = folder();
        output(program.arg("a cübe.png").current_dir(&elsewhere));
        assert!(read_png(&elsewhere.path().join("a cübe.png")) == rgb_of(&expected), "{program:?} differs");
    }
}

#[test]
fn the_windmill_example_finds_what_its_geometry_says() {
    let game = Game::windmill().cooked();
    let program = compile("examples/c/windmill.c", SHARED, game.root());
    let printed = output(command(program).arg(game.root()).arg(game.root().join("a.png")));
    // The fronts of the two sails are 10.8 and 10.7 m ahead of the camera, and a ray starts 0.1 m ahead of it.
    let slant = 1_f32.hypot(70.5 / 180.0 * 22.5_f32.to_radians().tan());
    let expected = format!(
        "pixel at the start: First sail, {:.1} m away\npixel after 0.5 s: nothing\n\
         The mill passed \"creak\" in Turn\nray after 1 s: Second sail, {:.1} m away\nthe cart is at x = 3.5\n",
        10.8 * slant,
        10.6 * slant
    );
    assert_eq!(printed, expected);
    assert_eq!(read_png(&game.root().join("a.png")).len(), 640 * 360 * 3);
}

/// Runs the manual's fragments, which stand for `FRAGMENTS`, for one turn of the main loop.
const AROUND_FRAGMENTS: &str = r#"#include <maquette.h>
static bool running = true;
static void update_my_game(void) {}
static void handle_events(void) { running = false; }
int main(void) {
    static uint8_t rgba[64 * 64 * 4];
    maq_engine engine;
    maq_node lamp, ball, stage, door;
    maq_create_engine("{\"size\": [8, 8]}", &engine);
    maq_spawn(engine, NULL, &lamp);
    ball = stage = door = lamp;
    FRAGMENTS
    return maq_last_error()[0] != 0;
}
"#;

#[test]
fn the_code_in_the_manual_runs_without_an_error() {
    let (page, folder) = (manual(), folder());
    assert!(page.contains(&format!("{} functions", crate::header::function_names().len())));
    let blocks = Vec::from_iter(page.split("```c\n").skip(1).map(|block| block.split("```").next().unwrap()));
    let source = folder.path().join("manual.c");
    for text in [blocks[0], &AROUND_FRAGMENTS.replace("FRAGMENTS", &blocks[1..].concat())] {
        fs::write(&source, text).unwrap();
        output(command(compile(source.to_str().unwrap(), SHARED, folder.path())).current_dir(&folder));
    }
    assert_eq!(read_png(&folder.path().join("cube.png")).len(), 640 * 360 * 3);
}

#[test]
fn the_header_is_strict_c99_and_links_from_cpp() {
    let folder = folder();
    let source = "#include <maquette.h>\n#include <maquette.h>\nint main(void) { return maq_version() != MAQ_VERSION; }\n";
    for (compiler, standard, file) in [("cc", "-std=c99", "a.c"), ("c++", "-std=c++11", "a.cpp")] {
        fs::write(folder.path().join(file), source).unwrap();
        let mut build = Command::new(compiler);
        build.current_dir(&folder).args([standard, file, SHARED, "-Wshadow", "-Wundef"]).args(STRICT);
        output(build.arg("-I").arg(workspace().join("include")).arg("-L").arg(libraries()));
        output(&mut command(folder.path().join("a.out")));
    }
}

#[test]
fn the_shared_library_exports_the_headers_functions_and_nothing_else() {
    let listed =
        output(Command::new("nm").args(["-D", "--defined-only"]).arg(libraries().join("libmaquette_c.so")));
    let mut exported = Vec::from_iter(listed.lines().filter_map(|line| line.rsplit(' ').next()));
    exported.sort_unstable();
    assert_eq!(exported, crate::header::function_names());
}

#[test]
fn limits_a_missing_display_and_calls_at_exit_are_handled() {
    let folder = folder();
    let printed = output(&mut command(compile("crates/capi/tests/c/edges.c", SHARED, folder.path())));
    assert_eq!(printed, "256 engines\ndestroyed at exit\n");
}

const VALGRIND_FAILS: i32 = 99;

/// Memory that is still reachable counts too: an engine that was not freed would be.
fn under_valgrind(program: &Path) -> Command {
    let mut valgrind = command("valgrind");
    let flags = "--quiet --leak-check=full --show-leak-kinds=all --errors-for-leak-kinds=all --num-callers=64 \
                 --keep-debuginfo=yes --read-inline-info=no";
    let suppressions = workspace().join("crates/capi/tests/c/valgrind.supp");
    valgrind.args(flags.split(' ')).arg(format!("--error-exitcode={VALGRIND_FAILS}"));
    valgrind.arg(format!("--suppressions={}", suppressions.display())).arg(program);
    valgrind
}

#[test]
fn valgrind_finds_nothing_in_the_longer_example() {
    let game = Game::windmill().cooked();
    let program = compile("examples/c/windmill.c", SHARED, game.root());
    output(under_valgrind(&program).arg(game.root()).arg(game.root().join("a.png")));
}

#[test]
#[ignore = "takes a minute, and the longer example does all that this one does"]
fn valgrind_finds_nothing_in_the_cube_example() {
    let folder = folder();
    output(
        under_valgrind(&compile("examples/c/cube.c", SHARED, folder.path())).arg(folder.path().join("a.png")),
    );
}

#[test]
fn valgrind_finds_an_engine_that_was_not_destroyed() {
    let folder = folder();
    let program = compile("crates/capi/tests/c/leak.c", SHARED, folder.path());
    output(&mut under_valgrind(&program));
    let leaked = under_valgrind(&program).arg("leak").output().unwrap();
    assert_eq!(leaked.status.code(), Some(VALGRIND_FAILS));
    assert!(String::from_utf8_lossy(&leaked.stderr).contains("maq_spawn"));
}

#[test]
fn compat_a_program_of_the_first_release_runs() {
    let folder = folder();
    let program = compile("tests/compat/0.1/c/main.c", SHARED, folder.path());
    let printed = output(command(program).arg(workspace().join("tests/compat/0.1/packed/game.bundle")));
    assert!(printed.contains("visit: 1"), "{printed}");
}
