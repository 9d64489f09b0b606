//! Real windows, on an X server of the test's own.

#![cfg(target_os = "linux")]

use std::{fs, path::Path, process::Command};

use maquette::Engine;
use maquette_testing::desktop::{Desktop, Running, wait_for};

use crate::{
    game::Game,
    programs::{command, compile, rgb_of},
};

const LEVEL: &str = "[nodes]
eye = { position = [1, 1, -3], camera = {} }
box = { mesh = 'builtin:cube', script = 'cart.luau' }";
const SCRIPT: &str = "return { update = function(self)
    if input.pressed('key:h') then self.node.visible = false end
    if input.pressed('mouse:left') and input.mouse_position() == vector.create(30, 20, 0) then game.quit(1) end
end }";

fn game() -> Game {
    let game = Game::windmill().write("maquette.toml", "name = 'Box'\nwindow = { size = [160, 120] }");
    game.write("assets/main.level.toml", LEVEL).write("assets/cart.luau", SCRIPT).cooked()
}

/// What the Rust API draws of the game without a window: at two sizes, and at the second with the box hidden.
fn pictures(game: &Game) -> [(u32, u32, Vec<u8>); 3] {
    let mut engine = Engine::new();
    engine.scene().assets().mount(game.project().cooked_folder()).unwrap();
    engine.scene().load_level("main.level.toml").unwrap();
    let node = engine.scene().find("box").unwrap();
    [(160, 120, true), (300, 90, true), (300, 90, false)].map(|(width, height, visible)| {
        engine.set_size(width, height);
        engine.scene().set(node, "visible", visible).unwrap();
        (width, height, rgb_of(&engine.screenshot().unwrap()))
    })
}

fn on(desktop: &Desktop, program: &Path, game: &Game) -> Command {
    let mut command = command(program);
    command.arg(game.root()).env("DISPLAY", &desktop.display).env("WINIT_X11_SCALE_FACTOR", "1");
    command
}

/// Looks at the program's window, resizes it and presses a key, and then ends the game with a click.
fn assert_plays(desktop: &Desktop, program: &mut Command, pictures: &[(u32, u32, Vec<u8>); 3]) {
    let mut running = Running(program.spawn().unwrap());
    let mut until = |what: &str, is_so: &dyn Fn() -> bool| {
        wait_for(what, || {
            assert_eq!(running.0.try_wait().unwrap(), None, "{program:?} ended before {what}");
            is_so().then_some(())
        });
    };
    until("the first picture", &|| desktop.shows(&pictures[0]));
    let window = desktop.xdotool("search --onlyvisible --name ^Box$").unwrap();
    desktop.xdotool(&format!("windowsize {window} 300 90")).unwrap();
    until("the resized picture", &|| desktop.shows(&pictures[1]));
    desktop.xdotool(&format!("windowfocus --sync {window}")).unwrap();
    until("the key", &|| desktop.xdotool("key h").is_some() && desktop.shows(&pictures[2]));
    desktop.xdotool("mousemove 5 5 mousemove 30 20 click 1").unwrap();
    assert_eq!(wait_for("the end", || running.0.try_wait().unwrap()).code(), Some(1));
}

#[test]
fn a_game_plays_in_a_window_of_the_engines_own_from_the_hosts_loop() {
    let (game, desktop) = (game(), Desktop::start());
    let program = compile("examples/c/window.c", "-lmaquette_c", game.root());
    assert_plays(&desktop, &mut on(&desktop, &program, &game), &pictures(&game));
}

#[test]
fn a_game_plays_in_the_hosts_window_through_xlib_and_through_xcb() {
    let game = game();
    let (program, pictures) = (
        compile("crates/capi/tests/c/host_window.c", "-lmaquette_c -lX11 -lxcb", game.root()),
        pictures(&game),
    );
    for system in ["xlib", "xcb"] {
        let desktop = Desktop::start();
        assert_plays(&desktop, on(&desktop, &program, &game).arg(system), &pictures);
    }
}

#[test]
fn windows_open_side_by_side_close_and_open_again_on_one_thread() {
    let (game, desktop) = (game(), Desktop::start());
    let program = compile("crates/capi/tests/c/two_windows.c", "-lmaquette_c -pthread", game.root());
    let log = game.root().join("log");
    let mut running =
        Running(on(&desktop, &program, &game).stdout(fs::File::create(&log).unwrap()).spawn().unwrap());
    let find = |title: &str| desktop.xdotool(&format!("search --onlyvisible --name ^{title}$"));
    let has_said = |words: &str| fs::read_to_string(&log).unwrap().contains(words).then_some(());

    wait_for("the program to resize its first window", || has_said("0: [90,70]"));
    let second = wait_for("the second window", || find("second"));
    desktop.xdotool(&format!("windowsize {second} 50 40")).unwrap();
    wait_for("the resize", || has_said("1: [50,40]"));
    assert!(has_said("0: [50,40]").is_none());
    desktop.xdotool(&format!("windowclose {second}")).unwrap();
    let again = wait_for("the window in its place", || find("again"));
    wait_for("the first window to go", || find("first").is_none().then_some(()));
    desktop.xdotool(&format!("windowclose {again}")).unwrap();
    assert!(wait_for("the end", || running.0.try_wait().unwrap()).success());
}
