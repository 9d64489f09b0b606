//! What the first release wrote and ran, which `tests/compat/` keeps, still opens and runs.

use std::{env::consts::EXE_SUFFIX, fs, path::PathBuf, process::Command};

use maquette_testing::{copy_game, workspace};

use crate::{
    game::{Game, Ran},
    pictures::Shot,
};

#[path = "../../../../tests/compat/0.1/main.rs"]
#[rustfmt::skip]
mod program;

const FLAGS: &str =
    "--headless --ticks 999 --size 160x90 --data data --screenshot shot.png --report report.json";
/// What `hero.luau` prints of the level, which follows from the level's own numbers.
const OF_THE_LEVEL: &str =
    "hand: 2.00\nbulb: 7.00\nposts: 1.00\nshare: 0.50\nbeep: 0.25\nblock: true\nray: 3.50\nball: 0.5\n";

fn fixture(path: &str) -> PathBuf {
    workspace().join("tests/compat/0.1").join(path)
}

fn authored() -> Game {
    let game = Game::without_files();
    copy_game(&fixture("game"), game.root());
    game
}

/// Plays from the authored files and from the bundle, and gives what each printed.
fn play(data: Option<&str>, flags: &[&str]) -> [String; 2] {
    let (loose, packed) = (authored(), Game::without_files());
    let player = packed.root().join(format!("Compat{EXE_SUFFIX}"));
    copy_game(&fixture("packed"), packed.root());
    // A link, since a program that has just been written may still be open in another test's child.
    fs::hard_link(env!("CARGO_BIN_EXE_maquette-player"), &player)
        .or_else(|_| fs::copy(env!("CARGO_BIN_EXE_maquette-player"), &player).map(drop))
        .unwrap();
    let mut run = crate::game::maquette();
    run.arg("run");

    // The mod turns the sign from red to green.
    [(loose, run, 0), (packed, Command::new(player), 1)].map(|(game, mut command, hue)| {
        data.inspect(|data| copy_game(&fixture(data), &game.root().join("data")));
        let ran: Ran =
            command.args(FLAGS.split(' ')).args(flags).current_dir(game.root()).output().unwrap().into();
        let shot = Shot::left_by(&game, &ran);
        assert_eq!(shot.problems, [""; 0]);
        for (pixel, hue) in [(shot.at(80, 45), hue), (shot.at(2, 45), 2)] {
            assert!((0..3).all(|channel| (pixel[channel] > 128) == (channel == hue)), "{pixel:?}");
        }
        ran.stdout
    })
}

fn printed(visit: u32, volume: f32, jump: &str, walked: &str, jumps: u32) -> [String; 2] {
    let start = format!("visit: {visit}.00\nbag: rope, épée\nvolume: {volume:.2}\njump: key:{jump}\n");
    [(); 2].map(|()| format!("{start}{OF_THE_LEVEL}walked: {walked}\njumps: {jumps}.00\n"))
}

#[test]
fn authored_files_and_bundles_play() {
    assert_eq!(play(None, &[]), printed(1, 1.0, "space", "0.00", 0));
}

#[test]
fn a_save_settings_and_bindings_are_read() {
    assert_eq!(play(Some("data"), &[]), printed(2, 0.25, "j", "0.00", 0));
}

#[test]
fn a_recording_plays_with_the_saves_that_it_holds() {
    let recording = fixture("game/tests/run.replay");
    assert_eq!(play(None, &["--replay", recording.to_str().unwrap()]), printed(2, 0.25, "j", "2.25", 2));
}

#[test]
fn play_tests_pass() {
    let ran = authored().run(&["test"]);
    assert_eq!((ran.code, ran.problems()), (0, Vec::new()), "{}", ran.stderr);
}

#[test]
fn a_program_in_rust_runs() {
    program::main(&fixture("")).unwrap();
}
