//! Exit status, and what goes to which stream.

use std::fs;

use crate::game::{Game, LEVEL, Ran, maquette};

#[test]
fn wrong_usage_exits_with_2_and_help_with_0() {
    let game = Game::new();
    for arguments in [&[][..], &["bake"], &["cook", "--jsn"], &["cook", "a", "b"]] {
        let ran = game.run(arguments);
        assert_eq!((ran.code, &*ran.stdout), (2, ""), "{arguments:?}");
    }
    assert!(game.run(&["--help"]).stdout.contains("cook"));
    assert!(game.run(&["--version"]).stdout.contains(env!("CARGO_PKG_VERSION")));
}

#[test]
fn the_game_is_found_from_any_folder_inside_it() {
    let game = Game::new();
    game.write("a/b/c.level.toml", "");
    let inside =
        Ran::from(maquette().args(["cook", "--json"]).current_dir(game.path("a/b")).output().unwrap());
    assert_eq!(inside.counts(), [2, 0, 0]);
    assert_eq!(game.run(&["cook", "--json", "assets/a"]).counts(), [0, 2, 0]);
    assert_eq!(game.run(&["cook"]).stdout, "");
}

#[test]
fn a_folder_that_is_no_game_is_left_alone() {
    let game = Game::new();
    fs::remove_file(game.path("maquette.toml")).unwrap();
    for (place, words) in [(".", "no maquette.toml"), ("nowhere", "nowhere: cannot open")] {
        let ran = game.run(&["cook", "--json", place]);
        assert!(ran.counts() == [0, 0, 1] && ran.stderr.contains(words), "{}", ran.stderr);
    }
    assert!(!game.root().join(".maquette").exists());
}

#[test]
fn check_writes_nothing() {
    let game = Game::new();
    assert_eq!(game.run(&["check"]).code, 0);
    assert!(!game.root().join(".maquette").exists());
    game.cook();
    let before = game.cooked_files();
    game.write(LEVEL, "nodes.a.mesh = 'builtin:cube'");
    assert_eq!(game.run(&["check"]).code, 0);
    assert_eq!(game.cooked_files(), before);
}

#[test]
fn closed_pipes_change_nothing() {
    let game = Game::new();
    game.write(LEVEL, "misspelt = 1");
    for arguments in [&["cook", "--json"][..], &["check"], &["--help"]] {
        let (_, closed) = std::io::pipe().unwrap();
        let mut command = maquette();
        command.args(arguments).current_dir(game.root()).stdout(closed.try_clone().unwrap()).stderr(closed);
        assert_eq!(command.status().unwrap().code(), Some(0), "{arguments:?}");
    }
}
