//! A real window, on an X server of the test's own.

#![cfg(target_os = "linux")]

mod crash;
mod sound;
mod walking;

use maquette_testing::desktop::{Desktop, Running, wait_for};

use crate::{
    game::{Game, LEVEL, maquette},
    playing::read_png,
};

/// Starts `maquette run`, and returns it with its window's id.
fn play(desktop: &Desktop, game: &Game, flags: &[&str], scale: &str) -> (Running, String) {
    let mut command = maquette();
    command.arg("run").args(flags).current_dir(game.root()).env_remove("WAYLAND_DISPLAY");
    let player = Running(
        command.env("DISPLAY", &desktop.display).env("WINIT_X11_SCALE_FACTOR", scale).spawn().unwrap(),
    );
    (player, wait_for("the window", || desktop.xdotool("search --onlyvisible --name .")))
}

fn headless(game: &Game, flags: &str) -> (u32, u32, Vec<u8>) {
    game.report(&format!("--ticks 0 --screenshot a.png {flags}"));
    read_png(&game.root().join("a.png"))
}

#[test]
fn a_window_shows_the_headless_picture_at_each_size_and_after_being_hidden() {
    let (game, desktop) = (Game::new(), Desktop::start());
    game.write("maquette.toml", "name = 'Box'\nwindow = { size = [80, 60] }");
    game.write(LEVEL, "[nodes]\neye = { position = [1, 1, -3], camera = {} }\nbox.mesh = 'builtin:cube'");
    let [first, wide, tiny] =
        ["160x120", "300x90", "1x1"].map(|size| headless(&game, &format!("--size {size}")));

    let (mut player, window) = play(&desktop, &game, &[], "2");
    assert_eq!(desktop.xdotool(&format!("getwindowname {window}")).unwrap(), "Box");
    wait_for("the first picture, at the screen's scale", || desktop.shows(&first).then_some(()));
    for picture in [&wide, &tiny, &first] {
        desktop.xdotool(&format!("windowsize {window} {} {}", picture.0, picture.1)).unwrap();
        wait_for("the resized picture", || desktop.shows(picture).then_some(()));
    }
    desktop.xdotool(&format!("windowunmap {window}")).unwrap();
    wait_for("the window to go", || (!desktop.shows(&first)).then_some(()));
    desktop.xdotool(&format!("windowmap {window}")).unwrap();
    wait_for("the picture to come back", || desktop.shows(&first).then_some(()));
    assert!(player.0.try_wait().unwrap().is_none());
}

#[test]
fn the_mouse_orbits_a_lone_model_and_escape_closes_it() {
    let (game, desktop) = (Game::new(), Desktop::start());
    game.write("wedge.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    let framed = headless(&game, "assets/wedge.obj --size 120x90");

    let (mut player, window) = play(&desktop, &game, &["assets/wedge.obj", "--size", "120x90"], "1");
    wait_for("the framed model", || desktop.shows(&framed).then_some(()));
    desktop.xdotool("mousemove 10 40 sleep 0.2 mousedown 1 mousemove 110 40 mouseup 1").unwrap();
    wait_for("the view to turn", || (!desktop.shows(&framed)).then_some(()));
    desktop.xdotool(&format!("windowfocus {window} sleep 0.2 key Escape")).unwrap();
    assert!(wait_for("the window to close", || player.0.try_wait().unwrap()).success());
}
