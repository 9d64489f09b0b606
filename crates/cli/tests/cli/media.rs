//! Sounds and particles as files of a game: their pages in the manual, their mistakes, reloading and shipping.

use std::{fs, process::Command, time::Duration};

use maquette::Engine;
use maquette_cli::live::Live;
use maquette_cook::{Drafts, Project};

use crate::{
    game::{Game, LEVEL, Ran},
    pictures::shoot,
};

/// A quarter of a second: a sine of 0.5 on the left, and one of 0.25 on the right.
pub fn tone(extension: &str) -> Vec<u8> {
    fs::read(maquette_testing::workspace().join(format!("crates/cook/tests/cook/sounds/tone.{extension}")))
        .unwrap()
}

/// Writes each file that a page shows.
fn follow(page: &str, game: &Game) {
    let page =
        fs::read_to_string(maquette_testing::workspace().join("docs").join(page)).unwrap().replace('\r', "");
    for (language, code) in page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
        if !language.is_empty() {
            game.write(&format!("../{}", code.split_whitespace().nth(1).unwrap()), code);
        }
    }
    game.assert_clean();
}

fn press_space_and(game: &Game, assertion: &str) {
    game.write("../tests/space.luau", format!("test.ticks(2)\ntest.press('key:space')\nassert({assertion})"));
    let ran = game.run(&["test"]);
    assert_eq!((ran.code, ran.problems()), (0, Vec::new()), "{}", ran.stderr);
}

#[test]
fn the_page_on_audio_works() {
    let game = Game::new();
    game.write("sounds/water.ogg", tone("ogg"))
        .write("sounds/bell.flac", tone("flac"))
        .write("music/theme.mp3", tone("mp3"));
    follow("audio.md", &game);
    press_space_and(&game, "scene.find('bell').sound.playing");
}

#[test]
fn the_page_on_particles_works_and_lists_every_stream() {
    let game = Game::new();
    follow("particles.md", &game);
    press_space_and(&game, "scene.find('sparks'):particle_count() > 550");
    let fire = shoot(&game, "96x54", &["--ticks", "0"]);
    assert!(
        fire.problems.is_empty() && fire.at(30, 42)[0] > 200 && fire.at(2, 2)[0] < 60,
        "{:?}",
        fire.problems
    );
    let pond = shoot(&game, "16x16", &["--ticks", "0", "--level", "pond.level.toml"]);
    assert_eq!(pond.problems, Vec::<String>::new());

    let page = fs::read_to_string(maquette_testing::workspace().join("docs/particles.md")).unwrap();
    assert!(
        maquette_format::builtin::PARTICLE_STREAMS.iter().all(|stream| page.contains(&format!("`{stream}`")))
    );
}

#[test]
fn mistakes_are_named_where_they_are_written() {
    let game = Game::new();
    game.write("sounds/bell.flac", tone("flac"))
        .write_image("bell.png", 0)
        .write("hot.material.toml", "shader = 'hot.wgsl'");
    game.write(
        "hot.wgsl",
        "struct Streams { heat: f32 }\nfn surface(in: Streams) -> Surface { return default_surface(); }",
    );
    let mistakes: [(&str, &[&str]); 5] = [
        ("§sound = 'bell.wav'", &["error", "did you mean \"sounds/bell.flac\""]),
        ("sound = { §audio = 'bell.png' }", &["error", ".wav"]),
        ("particles = { §size = [] }", &["error", "0 keys"]),
        ("particles = { §color = [1, 0] }", &["error", "a colour or a list of colours"]),
        ("particles = { §material = 'hot.material.toml' }", &["error", "`heat`, which particles lack"]),
    ];
    for (line, words) in mistakes {
        game.assert_problem(LEVEL, &format!("[nodes.a]\n{line}"), words);
    }
    game.write(LEVEL, "").write("text.wav", "not a sound");
    let problems = game.cook().problems();
    assert!(problems.len() == 1 && problems[0].starts_with("error: text.wav: "), "{problems:?}");
}

#[test]
fn a_saved_recording_changes_under_its_voice() {
    let game = Game::new();
    game.write("a.flac", tone("flac"))
        .write(LEVEL, "nodes.a.sound = { audio = 'a.flac', looping = true, positioned = false }");
    let (watch, _) = Project::find(game.root()).unwrap().watch(Drafts::Wanted, &|_| {}).unwrap();
    let mut engine = Engine::new();
    let live = Live::mount(watch, &mut engine);
    engine.scene().load_level(LEVEL).unwrap();
    let right_peak = |engine: &mut Engine| {
        engine.audio().start_capture();
        (0..5).for_each(|_| engine.tick());
        engine.audio().take_capture().iter().fold(0.0, |peak, frame| frame[1].max(peak))
    };
    assert!((right_peak(&mut engine) - 0.25).abs() < 0.01);

    game.write(
        "a.flac",
        fs::read(maquette_testing::workspace().join("crates/cli/tests/luau/assets/beep.flac")).unwrap(),
    );
    while right_peak(&mut engine) < 0.49 {
        live.reload(&mut engine, Duration::from_secs(60)).expect("the save is seen");
    }
}

#[test]
fn a_packed_game_has_the_sounds_that_only_a_script_names() {
    let game = Game::new();
    game.write("a.ogg", tone("ogg")).write(LEVEL, "nodes.a = { script = 'a.luau', particles = {} }");
    let script = "return { start = function(self) self.voice = audio.play('a.ogg') end,
        update = function(self) self.ticks = (self.ticks or 0) + 1
            if not audio.is_playing(self.voice) then print(self.ticks); game.quit() end end }";
    game.write("a.luau", script);
    assert_eq!(game.run(&["pack", "--out", "out"]).code, 0);
    let files = fs::read_dir(game.root().join("out")).unwrap().map(|entry| entry.unwrap().path());
    let is_player =
        |path: &std::path::PathBuf| path.is_file() && path.extension().is_none_or(|it| it == "exe");
    let player = files.filter(is_player).max_by_key(|path| path.metadata().unwrap().len()).unwrap();
    let ran = Ran::from(Command::new(player).args(["--headless", "--ticks", "99"]).output().unwrap());
    // A quarter of a second is fifteen ticks after the first.
    assert_eq!((ran.code, ran.stdout.trim()), (0, "16"), "{}", ran.stderr);
}
