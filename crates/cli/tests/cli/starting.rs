//! `maquette new`, `doctor` and `completions`.

use std::{collections::HashSet, fs, path::Path, process::Command};

use serde_json::Value;

use crate::{
    game::{Game, Ran, maquette},
    pictures::shoot,
};

fn run_in(folder: &Path, arguments: &[&str]) -> Ran {
    maquette().args(arguments).current_dir(folder).output().unwrap().into()
}

/// With the built `maquette` on its path.
pub fn try_git(folder: &Path, line: &str) -> Ran {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]);
    let programs = Path::new(env!("CARGO_BIN_EXE_maquette")).with_file_name("");
    let others = std::env::var_os("PATH").unwrap_or_default();
    git.env(
        "PATH",
        std::env::join_paths([programs].into_iter().chain(std::env::split_paths(&others))).unwrap(),
    );
    git.args(line.split(' ')).current_dir(folder).output().unwrap().into()
}

pub fn git(folder: &Path, line: &str) -> String {
    let ran = try_git(folder, line);
    assert_eq!(ran.code, 0, "git {line}\n{}{}", ran.stdout, ran.stderr);
    ran.stdout
}

fn assert_playable(template: &str, least_cases: usize) {
    let game = Game::without_files();
    assert_eq!(game.run(&["new", ".", "--template", template]).code, 0);
    game.assert_clean();
    let tested = game.run(&["test"]);
    let read =
        |entry: std::io::Result<fs::DirEntry>| fs::read_to_string(entry.unwrap().path()).unwrap_or_default();
    let tests: String = fs::read_dir(game.root().join("tests")).unwrap().map(read).collect();
    assert!(tested.code == 0 && tests.matches("test.case(").count() >= least_cases, "{}", tested.stderr);

    let shot = shoot(&game, "96x54", &["--ticks", "10", "--pick", "20,44"]);
    assert_eq!(shot.problems, [""; 0]);
    assert!(shot.picked() != [""] && HashSet::<_>::from_iter(&shot.pixels).len() > 50);
}

#[test]
fn the_first_person_template_is_playable() {
    assert_playable("first-person", 3);
}

#[test]
fn the_third_person_template_is_playable() {
    assert_playable("third-person", 3);
}

#[test]
fn the_voxel_template_is_playable() {
    assert_playable("voxel", 3);
}

#[test]
fn the_empty_template_is_playable() {
    assert_playable("empty", 1);
}

#[test]
fn a_game_in_any_folder_has_its_name_and_is_found_from_inside() {
    let place = tempfile::tempdir().unwrap();
    let name = if cfg!(unix) { "Zoë's \"竜\" \\ game" } else { "Zoë's 竜 game" };
    let root = place.path().join("new földer").join(name);
    let made = run_in(place.path(), &["new", &format!("new földer/{name}")]);
    assert_eq!(made.code, 0);
    if cfg!(unix) {
        let pasted = made.stderr.lines().find_map(|line| line.split_once("maquette run ")).unwrap().1;
        let mut shell = Command::new("sh");
        assert!(shell.args(["-c", &format!("cd {pasted}")]).current_dir(&place).status().unwrap().success());
    }
    let first_person = maquette_testing::workspace().join("templates/first-person/assets/main.level.toml");
    assert_eq!(fs::read(root.join("assets/main.level.toml")).unwrap(), fs::read(first_person).unwrap());

    let commands = ["check", "cook", "test", "run --headless --ticks 1", "pack --out ../../out"];
    for words in commands.map(|line| Vec::from_iter(line.split(' '))) {
        let inside = run_in(&root.join("assets"), &words);
        assert_eq!((inside.code, inside.problems()), (0, Vec::new()), "{words:?}\n{}", inside.stderr);
    }
    for words in commands.iter().chain(&["edit"]).map(|line| Vec::from_iter(line.split(' '))) {
        let outside = run_in(place.path(), &words);
        let says_so = ["not a game", "maquette new"].iter().all(|words| outside.stderr.contains(words));
        assert!(outside.code == 1 && says_so, "{words:?}\n{}", outside.stderr);
    }
    let in_packed = run_in(&root.with_file_name("out"), &["run"]);
    assert!(
        in_packed.code == 1 && in_packed.stderr.contains("start the program in it"),
        "{}",
        in_packed.stderr
    );
    let settings = maquette_format::AssetName::new(maquette::Game::ASSET);
    let cooked = fs::read(root.join(".maquette/cooked").join(settings.cooked_file_name())).unwrap();
    assert_eq!(maquette_format::decode::<maquette::Game>(&settings, &cooked).unwrap().name, name);
    let mut packed = Command::new(root.with_file_name("out").join("Zoës 竜 game"));
    let played =
        Ran::from(packed.args(["--headless", "--ticks", "1", "--data"]).arg(place.path()).output().unwrap());
    assert_eq!((played.code, &*played.stderr), (0, ""));
}

#[test]
fn new_refuses_what_is_there_and_touches_nothing() {
    let place = tempfile::tempdir().unwrap();
    fs::create_dir(place.path().join("full")).unwrap();
    fs::write(place.path().join("full/.hidden"), "mine").unwrap();
    for (target, cause) in [
        ("full", "not empty"),
        (".", "not empty"),
        ("full/.hidden", "a file"),
        ("full/.hidden/a", "cannot make"),
    ] {
        let ran = run_in(place.path(), &["new", target]);
        assert!(ran.code == 1 && ran.stderr.contains(cause), "{target}: {}", ran.stderr);
    }
    assert_eq!(run_in(place.path(), &["new", "missing/../full"]).code, 1);
    let mistyped = run_in(place.path(), &["new", "other", "--template", "voxels"]);
    assert!(mistyped.code == 2 && mistyped.stderr.contains("third-person"), "{}", mistyped.stderr);
    assert_eq!(["", "full"].map(|folder| place.path().join(folder).read_dir().unwrap().count()), [1, 1]);
    assert_eq!(fs::read(place.path().join("full/.hidden")).unwrap(), b"mine");
}

/// A limit on the size of files fails a write part of the way through, as a full disk does.
#[cfg(unix)]
#[test]
fn a_game_that_cannot_be_written_whole_is_taken_away() {
    let place = tempfile::tempdir().unwrap();
    let mut limited = Command::new("sh");
    limited
        .args(["-c", r#"trap '' XFSZ; ulimit -f 20; exec "$0" new deep/game"#])
        .arg(maquette().get_program());
    let ran = Ran::from(limited.current_dir(place.path()).output().unwrap());
    assert!(ran.code == 1 && ran.stderr.contains("cannot write"), "{}", ran.stderr);
    assert_eq!(place.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_new_game_is_set_up_for_git_and_for_luau_lsp() {
    let game = Game::without_files();
    game.run(&["new", ".", "--template", "empty"]);
    game.run(&["pack", "--out", "dist"]);
    let (root, level) = (game.root(), game.path("main.level.toml"));
    git(root, "add .");
    git(root, "commit -m first");
    assert!(
        !git(root, "ls-files").lines().any(|file| file.starts_with(".maquette") || file.starts_with("dist"))
    );

    // Both add a node at the end of the file, which git's own merge takes for a conflict.
    let first = fs::read_to_string(&level).unwrap();
    for (step, id) in [("checkout -b theirs", "lamp"), ("checkout -", "door")] {
        git(root, step);
        fs::write(&level, format!("{first}\n[nodes.{id}]\nscale = 2\n")).unwrap();
        git(root, "commit -am more");
    }
    git(root, "merge --no-edit theirs");
    assert!(
        ["[nodes.lamp]", "[nodes.door]"]
            .iter()
            .all(|node| fs::read_to_string(&level).unwrap().contains(node))
    );

    let settings: Value =
        serde_json::from_slice(&fs::read(root.join(".vscode/settings.json")).unwrap()).unwrap();
    let definitions = root.join(settings["luau-lsp.types.definitionFiles"]["@maquette"].as_str().unwrap());
    assert_eq!(fs::read_to_string(definitions).unwrap().trim(), game.run(&["types"]).stdout.trim());
}

#[test]
fn new_needs_no_git() {
    let game = Game::without_files();
    let ran = Ran::from(maquette().arg("new").arg(game.root()).env("PATH", "").output().unwrap());
    assert_eq!((ran.code, ran.problems()), (0, Vec::new()));
    assert!(game.root().join(".gitattributes").is_file() && !game.root().join(".git").exists());
}

#[test]
fn the_doctor_reports_each_device_and_fails_only_without_a_gpu() {
    let well = Ran::from(maquette().args(["doctor", "--json"]).output().unwrap());
    let report: Value = serde_json::from_str(&well.stdout).unwrap();
    assert_eq!((well.code, &report["drawing"]), (0, &"works".into()), "{}", well.stderr);
    assert!(Path::new(report["player"].as_str().unwrap()).is_file() && report["driver"].is_string());
    let missing = report.as_object().unwrap().values().filter(|value| value.is_null()).count();
    assert_eq!([well.problems().len(), report["problems"].as_array().unwrap().len()], [missing; 2]);

    // No build has this backend.
    let ill = Ran::from(maquette().arg("doctor").env("WGPU_BACKEND", "gl").output().unwrap());
    assert!(ill.code == 1 && ill.stderr.matches("no usable GPU driver").count() == 1, "{}", ill.stderr);
    let named: Vec<_> = ill.stdout.lines().filter_map(|line| line.split(' ').next()).collect();
    assert!(
        ["gpu", "driver", "audio", "gamepads"].iter().all(|device| named.contains(device)),
        "{}",
        ill.stdout
    );
}

#[test]
fn shells_complete_commands_and_flags() {
    let game = Game::without_files();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = game.run(&["completions", shell]).stdout;
        assert!(script.contains("doctor") && script.contains("patch-of"), "{shell}");
    }
    if cfg!(target_os = "linux") {
        let ask = r#"source <("$0" completions bash); COMP_WORDS=(maquette new --template th); COMP_CWORD=3
                     _maquette maquette th --template; echo "${COMPREPLY[@]}""#;
        let answer = Command::new("bash").args(["-c", ask]).arg(maquette().get_program()).output().unwrap();
        assert_eq!(Ran::from(answer).stdout, "third-person\n");
    }
}
