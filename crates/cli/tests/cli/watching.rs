//! `cook --watch` and `run` as processes: what they say, what they leave, and how they end.
#![cfg(unix)]

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

use maquette_format::Image;
use serde_json::{Value, json};

use crate::game::{Game, LEVEL, maquette};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);
const RUN: &str = "run --headless --size 16x16 --report report.json --pick 8,8";

struct Running {
    child: Child,
    lines: Receiver<String>,
}

impl Running {
    fn start(game: &Game, line: &str, polls: bool) -> Self {
        let mut command = maquette();
        command
            .args(line.split(' '))
            .current_dir(game.root())
            .env("MAQUETTE_POLL", u8::from(polls).to_string());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (stderr, (sender, lines)) = (BufReader::new(child.stderr.take().unwrap()), mpsc::channel());
        thread::spawn(move || stderr.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { child, lines }
    }

    /// Waits for a line that holds `words`, and returns those before it.
    #[track_caller]
    fn hear(&self, words: &str) -> String {
        let mut before = String::new();
        loop {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(line) if line.contains(words) => return before,
                Ok(line) => before += &(line + "\n"),
                Err(_) => panic!("{words:?} never came, only:\n{before}"),
            }
        }
    }

    /// Returns the exit status and standard output.
    fn stop(mut self, signal: &str) -> (Option<i32>, String) {
        Command::new("sh").args(["-c", &format!("kill -{signal} {}", self.child.id())]).status().unwrap();
        let stdout = std::io::read_to_string(self.child.stdout.take().unwrap()).unwrap();
        (self.child.wait().unwrap().code(), stdout)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[track_caller]
fn eventually(holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE);
        thread::sleep(Duration::from_millis(10));
    }
}

fn report(game: &Game) -> Value {
    serde_json::from_slice(&fs::read(game.root().join("report.json")).unwrap()).unwrap()
}

#[test]
fn a_watch_leaves_what_a_cook_would_and_a_save_only_appends_to_the_index() {
    let game = Game::new();
    game.write_image("a.png", 1).write_image("old/b.png", 2).write_model("fox", json!({}));
    let watch = Running::start(&game, "cook --watch --json", false);
    watch.hear("watching");
    let index = || fs::read(game.root().join(".maquette/index")).unwrap();
    let before = index();
    game.write_image("a.png", 3);
    assert_eq!(watch.hear("cooked a.png"), "");
    assert_eq!(game.cooked::<Image>("a.png").mips[0][0], 3);
    assert!(index().starts_with(&before) && index().len() < before.len() + 512);

    fs::rename(game.path("old"), game.path("new")).unwrap();
    watch.hear("cooked new/b.png");
    eventually(|| !game.cooked_path("old/b.png").exists());
    game.write_image("new/b.png", 4).write_image("new/deep/er/c.png", 5);
    eventually(|| {
        game.cooked_path("new/deep/er/c.png").exists() && game.cooked::<Image>("new/b.png").mips[0][0] == 4
    });

    game.write("maquette.toml", "import.'*.gltf'.scale = 2");
    watch.hear("cooked fox.gltf");
    let watched = game.cooked_files();
    assert_eq!(game.cook().counts(), [0, 5, 0], "another cooker gets its turn, and has nothing to do");
    assert!(game.cooked_files() == watched);

    fs::rename(game.root().join(".maquette"), game.root().join("gone")).unwrap();
    eventually(|| watched.keys().all(|file| game.root().join(".maquette/cooked").join(file).exists()));
    assert_eq!(watch.stop("INT"), (Some(0), "{\"cooked\": 4, \"fresh\": 0, \"failed\": 0}\n".into()));
}

#[test]
fn a_watch_says_what_a_save_broke_and_keeps_the_last_good_output() {
    let game = Game::new();
    game.write("maquette.toml", "name = ").write_image("a.png", 1);
    let watch = Running::start(&game, "cook --watch", false);
    assert!(watch.hear("waiting for maquette.toml").starts_with("error: maquette.toml:1"));
    game.write("maquette.toml", "");
    watch.hear("watching");

    game.write("a.png", "junk");
    watch.hear("error: a.png");
    assert_eq!(game.cooked::<Image>("a.png").mips[0][0], 1);
    game.write("m.material.toml", "textures.base_color_texture = 'b.png'");
    watch.hear("error: m.material.toml:1:10: there is no image \"b.png\"");
    game.write_image("b.png", 2);
    watch.hear("cooked b.png");
    game.write("a.png", "more junk");
    assert_eq!(watch.hear("error: a.png"), "");
    game.write("maquette.toml", "name = ");
    assert!(!watch.hear("error: maquette.toml:1").contains("error"));
    fs::remove_file(game.path("b.png")).unwrap();
    watch.hear("error: m.material.toml:1:10");

    if cfg!(target_os = "linux") {
        game.write("M.material.toml", "");
        watch.hear("only in letter case");
        fs::remove_file(game.path("m.material.toml")).unwrap();
        watch.hear("cooked M.material.toml");
    }
}

#[test]
fn without_events_it_polls() {
    let game = Game::new();
    game.write_image("a.png", 1).write_image("b.png", 1);
    let watch = Running::start(&game, "cook --watch", true);
    watch.hear("every 3 seconds");
    fs::remove_file(game.path("b.png")).unwrap();
    game.write_image("a.png", 2);
    watch.hear("cooked a.png");
    eventually(|| game.cooked::<Image>("a.png").mips[0][0] == 2 && !game.cooked_path("b.png").exists());
}

#[test]
fn a_run_waits_for_its_level_reloads_it_and_ends_cleanly_on_a_signal() {
    let level = |id| {
        format!("nodes.eye.camera = {{}}\nnodes.{id} = {{ mesh = 'builtin:cube', position = [0, 0, 3] }}")
    };
    let game = Game::new();
    game.write(LEVEL, "nodes.a.model = 'missing.glb'");
    let run = Running::start(&game, RUN, false);
    assert!(run.hear("waiting for the level").starts_with("error: main.level.toml:1"));
    assert_eq!(run.stop("INT").0, Some(1));

    fs::remove_file(game.path(LEVEL)).unwrap();
    let run = Running::start(&game, &format!("{RUN} --screenshot last.png"), false);
    run.hear("waiting for the level");
    game.write(LEVEL, level("first"));
    run.hear("reloaded main.level.toml");
    game.write(LEVEL, level("second"));
    run.hear("reloaded main.level.toml");
    game.write(LEVEL, "[nodes");
    run.hear("error: main.level.toml:1");
    assert_eq!(run.stop("TERM").0, Some(0));
    let report = report(&game);
    assert!(report["picks"][0]["node"] == "second" && report["ticks"] != 0, "{report}");
    assert!(game.root().join("last.png").exists());
    assert_eq!(game.run(&["run", "--headless", "--level", "mian.level.toml"]).code, 1);
}

#[test]
fn a_lone_file_is_reloaded_and_nothing_is_written_beside_it() {
    let (game, folder) = (Game::new(), tempfile::tempdir().unwrap());
    game.write_model("fox", json!({}));
    let copy = |name: &str| fs::copy(game.path(name), folder.path().join(name)).unwrap();
    let rewrite =
        |path: &Path, from, to| fs::write(path, fs::read_to_string(path).unwrap().replace(from, to)).unwrap();
    _ = ["fox.gltf", "fox.bin"].map(copy);
    let model = folder.path().join("fox.gltf");
    let run = Running::start(&game, &format!("{RUN} {}", model.display()), false);
    run.hear("@0 Run");
    fs::remove_file(folder.path().join("fox.bin")).unwrap();
    run.hear("fox.bin");
    copy("fox.bin");
    run.hear("reloaded fox.gltf");
    rewrite(&model, "Run", "Walk");
    run.hear("@0 Walk");
    rewrite(&model, "\"nodes\":[0,1]", "\"nodes\":[0]");
    run.hear("reloaded fox.gltf");
    assert_eq!(run.stop("INT").0, Some(0));
    assert_eq!((&report(&game)["visible"], fs::read_dir(folder.path()).unwrap().count()), (&json!(1), 2));
}

#[test]
fn a_run_follows_its_start_level_when_that_moves() {
    let level = |id| format!("nodes.{id}.mesh = 'builtin:cube'");
    let game = Game::new();
    game.write("maquette.toml", format!("start = '{LEVEL}'")).write(LEVEL, level("first"));
    game.write("a.material.toml", "misspelt = 1");
    let runs = [RUN, "run --headless --size 16x16 --level main.level.toml"]
        .map(|line| Running::start(&game, line, false));
    runs.iter().for_each(|run| _ = run.hear("misspelt"));
    // Once this is answered, the level has been loaded.
    game.write("a.material.toml", "");
    runs.iter().for_each(|run| _ = run.hear("reloaded a.material.toml"));
    let [run, chosen] = runs;

    assert_eq!(game.run(&["mv", "assets/main.level.toml", "assets/one.level.toml"]).code, 0);
    run.hear("playing \"one.level.toml\"");
    eventually(|| !game.cooked_path(LEVEL).exists());
    game.write("one.level.toml", level("second"));
    run.hear("reloaded one.level.toml");
    // Each run clears the old level away in its own time, and says so at the next save.
    let start = Instant::now();
    eventually(|| {
        game.write("a.material.toml", format!("params.metallic = {}", start.elapsed().as_secs_f32()));
        thread::sleep(Duration::from_millis(400));
        chosen.lines.try_iter().any(|line| line.contains("no save reaches it"))
    });
    assert_eq!(run.stop("INT").0, Some(0));
    assert_eq!(report(&game)["picks"][0]["node"], "second");
}
