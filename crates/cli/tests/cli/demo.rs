//! The demo game: its play tests, its title screen, and its mod.

use std::{fs, path::PathBuf};

use crate::{
    examples::example,
    game::{Game, LEVEL, Ran},
    pictures::{Shot, shoot},
};

fn source(path: &str) -> PathBuf {
    maquette_testing::workspace().join("examples/demo").join(path)
}

#[track_caller]
fn succeed(game: &Game, arguments: &[&str]) -> Ran {
    let ran = game.run(arguments);
    assert_eq!((ran.code, ran.problems()), (0, Vec::new()), "{}", ran.stderr);
    ran
}

#[test]
fn the_demo_is_played_to_its_end() {
    let game = example("demo");
    fs::create_dir(game.root().join("tests")).unwrap();
    fs::copy(source("tests/story.luau"), game.root().join("tests/story.luau")).unwrap();
    let ran = succeed(&game, &["test"]);
    assert!((ran.stdout + &ran.stderr).contains("the game can be finished"));
}

#[test]
fn the_packed_mod_turns_the_fires_green_and_changes_the_pages() {
    let game = example("demo");
    succeed(&game, &["pack", "--out", "dist"]);
    let folder = source("mod");
    succeed(&game, &["pack", folder.to_str().unwrap(), "--patch-of", "dist", "--out", "witchfire.bundle"]);

    let [plain, modded] = [&[][..], &["--mod", "witchfire.bundle"]]
        .map(|mods| shoot(&game, "160x90", &[&["--ticks", "2"], mods].concat()));
    assert!(plain.problems.is_empty() && modded.problems.is_empty());
    let green = |shot: &Shot| {
        let is_green = |[red, green, blue]: &&[u8; 3]| green.saturating_sub(*red.max(blue)) > 30;
        shot.pixels.iter().filter(is_green).count()
    };
    assert!(green(&modded) > 100 + 10 * green(&plain), "{} and {}", green(&plain), green(&modded));

    game.write("count.luau", "return { start = function() print(#scene.tagged('page')) end }");
    game.write(LEVEL, "nodes.pages = { construct = 'parts/pages.construct.toml', script = 'count.luau' }");
    let pages =
        |mods: &[&str]| succeed(&game, &[&["run", "--headless", "--ticks", "1"], mods].concat()).stdout;
    assert_eq!([pages(&[]).trim(), pages(&["--mod", "witchfire.bundle"]).trim()], ["5", "3"]);
}
