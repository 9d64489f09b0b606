//! Fonts from their files to the picture, and the manual's page on the HUD.

use std::fs;

use maquette_testing::fonts::FontFile;

use crate::{
    game::{Game, LEVEL},
    pictures::shoot,
};

fn font(height: i32) -> FontFile {
    FontFile::default().glyphs("a", 500, [0, 0, 500, height])
}

#[test]
fn both_kinds_of_font_are_cooked_and_drawn() {
    let game = Game::new();
    game.write("fonts/a.ttf", font(600).ttf()).write("fonts/b.OTF", font(200).otf());
    for (name, height) in [("fonts/a.ttf", 12), ("fonts/b.OTF", 4)] {
        let level = format!(
            "environment.background = [0, 0, 0]\nnodes.eye.camera = {{}}
            nodes.title.text = {{ value = 'aaa', font = '{name}', size = 80 }}"
        );
        game.write(LEVEL, level).assert_clean();
        let shot = shoot(&game, "320x180", &["--ticks", "0"]);
        assert_eq!(shot.pixels.iter().filter(|pixel| **pixel == [255; 3]).count(), 3 * 10 * height);
    }
}

#[test]
fn a_font_that_cannot_be_used_is_refused_by_name() {
    let whole = font(600).ttf();
    let renamed = |tag: &[u8]| {
        let (mut file, at) = (whole.clone(), whole.windows(4).position(|bytes| bytes == tag).unwrap());
        file[at + 3] += 1;
        file
    };
    for (bytes, words) in [
        (Vec::new(), "not a TrueType or OpenType font"),
        (b"wOF2 and so on".into(), "web font"),
        (b"ttcf and so on".into(), "collection"),
        (whole[..whole.len() - 1].into(), "cut short"),
        (renamed(b"glyf"), "no outlines"),
        (renamed(b"cmap"), "no Unicode"),
    ] {
        let ran = Game::new().write("bad.ttf", bytes).cook();
        let problems = ran.problems();
        let fits = |problem: &String| problem.starts_with("error: bad.ttf") && problem.contains(words);
        assert!(ran.code == 1 && problems.len() == 1 && fits(&problems[0]), "{words}: {}", ran.stderr);
    }
    let mut shrunken = font(30_000).ttf();
    let em = shrunken.windows(2).rposition(|bytes| bytes == 1000_u16.to_be_bytes()).unwrap();
    shrunken[em] = 0;
    let ran = Game::new().write("odd.ttf", shrunken).cook();
    assert!(ran.code == 0 && ran.stderr.contains("1 of its glyphs cannot be read"), "{}", ran.stderr);
}

#[test]
fn a_wrong_name_of_a_font_or_an_image_is_found_on_its_line() {
    let game = Game::new();
    game.write("title.ttf", font(600).ttf()).write_image("heart.png", 9);
    game.assert_problem(LEVEL, "nodes.a.text = { §font = 'titel.ttf' }", &["error", "title.ttf"]);
    game.assert_problem(LEVEL, "nodes.a.text = { §font = 'builtin:bolt' }", &["error", "builtin:bold"]);
    game.assert_problem(LEVEL, "nodes.a.§image = 'hart.png'", &["error", "heart.png"]);
}

#[test]
fn moving_a_font_or_an_image_rewrites_the_elements_that_name_it() {
    let game = Game::new();
    game.write("a.ttf", font(600).ttf()).write_image("a.png", 9);
    game.write(
        LEVEL,
        "nodes.a = { text.font = ['builtin:bold', 'a.ttf'], image = 'a.png' }\nnodes.b.text.font = 'a.ttf'",
    );
    for kind in ["ttf", "png"] {
        assert_eq!(game.run(&["mv", &format!("assets/a.{kind}"), &format!("assets/ui/b.{kind}")]).code, 0);
    }
    assert_eq!(fs::read_to_string(game.path(LEVEL)).unwrap().matches("ui/b.").count(), 3);
    game.assert_clean();
}

#[test]
fn the_examples_in_the_page_on_the_hud_make_a_game_that_passes_its_test() {
    let (game, page) =
        (Game::new(), fs::read_to_string(maquette_testing::workspace().join("docs/hud.md")).unwrap());
    let blocks = |language: &str| {
        let starts = page.split("```").filter_map(|block| block.strip_prefix(language));
        Vec::from_iter(starts.map(String::from))
    };
    let [script, test] = &blocks("lua")[..] else { panic!("the page shows a script and a test") };
    game.write("fonts/title.otf", font(600).otf()).write_image("ui/frame.png", 9);
    game.write(LEVEL, blocks("toml").concat()).write("pause.luau", script).assert_clean();
    fs::create_dir(game.root().join("tests")).unwrap();
    fs::write(game.root().join("tests/pause.luau"), test).unwrap();
    let ran = game.run(&["test"]);
    assert_eq!(ran.code, 0, "{}", ran.stderr);
}
