//! Plays the game in a real window.
#![cfg(target_os = "linux")]

use std::process::Command;

use maquette_testing::desktop::{Desktop, Running, wait_for};

#[test]
fn rolling_onto_the_coin_moves_it() {
    let (desktop, home) = (Desktop::sized(1280, 720), tempfile::tempdir().unwrap());
    let mut game = Command::new(env!("CARGO_BIN_EXE_coins"));
    game.env("DISPLAY", &desktop.display).env_remove("WAYLAND_DISPLAY").env("XDG_DATA_HOME", home.path());
    let _game = Running(game.spawn().unwrap());
    let coin_at = || {
        let pixels = desktop.pixels(1280, 720);
        pixels.chunks(3).position(|rgb| rgb[0] > 120 && rgb[2] < rgb[0] / 2).map(|at| (at % 1280, at / 1280))
    };
    let (x, y) = wait_for("the coin", coin_at);
    assert!(x.abs_diff(640) < 30 && y < 360, "it starts straight ahead, and is at {x}, {y}");

    desktop.xdotool("search --name Coins windowfocus --sync keydown Up").unwrap();
    wait_for("the coin to move", || coin_at().filter(|(_, now)| *now > y + 15));
}
