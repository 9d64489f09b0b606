//! A crash of the tools and of a packed game.

use std::{
    fs,
    io::{BufRead, BufReader, Read},
    os::unix::process::ExitStatusExt,
    path::Path,
    process::{Command, Stdio},
};

use maquette_testing::desktop::{Desktop, Running};

use crate::game::{Game, maquette};

fn crash(player: &Running) {
    Command::new("sh").args(["-c", &format!("kill -SEGV {}", player.0.id())]).status().unwrap();
}

#[test]
fn two_threads_that_crash_in_the_middle_of_printing_still_say_where_the_log_is() {
    let (game, mut command) = (Game::new(), maquette());
    // The error repeats this name, which is more than a pipe holds.
    command.args(["run", "--headless", "--level", &"a".repeat(120_000)]).current_dir(game.root());
    let mut player = Running(command.stderr(Stdio::piped()).spawn().unwrap());
    let (mut printed, mut rest) = (player.0.stderr.take().unwrap(), String::new());
    printed.read_exact(&mut [0; 1000]).unwrap();
    (0..2).for_each(|_| crash(&player));
    printed.read_to_string(&mut rest).unwrap();
    assert!(rest.contains("\n  log: /"), "{}", rest.trim_start_matches('a'));
    assert_eq!(player.0.wait().unwrap().signal(), Some(11));
}

#[test]
fn a_crash_in_native_code_leaves_a_log_and_a_replay_that_outlasts_later_runs() {
    let (game, desktop) = (Game::new(), Desktop::start());
    game.write("maquette.toml", "name = 'Box'\nwindow = { size = [80, 60] }");
    assert_eq!(game.run(&["pack", "--out", "dist"]).code, 0);
    let mut tools = maquette();
    tools.arg("run");
    for mut command in [tools, Command::new(game.root().join("dist/Box"))] {
        command.current_dir(game.root()).env("XDG_DATA_HOME", game.root()).env_remove("WAYLAND_DISPLAY");
        let mut player =
            Running(command.env("DISPLAY", &desktop.display).stderr(Stdio::piped()).spawn().unwrap());
        let mut lines = BufReader::new(player.0.stderr.take().unwrap()).lines().map(Result::unwrap);
        let mut after =
            |words: &str| lines.find_map(|line| Some(line.split_once(words)?.1.to_string())).expect(words);
        let recording = after("recorded in ");
        crash(&player);
        let (log, replay) = (after("  log: "), after("  replay: "));
        assert_eq!(player.0.wait().unwrap().signal(), Some(11));

        assert!(Path::new(&log).starts_with(game.root().join("maquette/box")), "{log}");
        assert!(["SIGSEGV", &replay].iter().all(|fact| fs::read_to_string(&log).unwrap().contains(fact)));
        fs::remove_file(recording).unwrap();
        assert_eq!(game.run(&["run", "--headless", "--replay", &replay]).code, 0);
    }
}
