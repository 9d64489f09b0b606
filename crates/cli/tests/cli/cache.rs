//! Cooking only what has changed, and never being misled by the cache.

use std::{fs, process::Stdio};

use maquette_format::{Image, Mesh, Shader};
use serde_json::json;

use crate::game::{Game, LEVEL, Ran, maquette};

const SHADER: &str =
    "#import \"k.wgsl\"\nstruct Params { k: f32 }\nfn post(uv: vec2f) -> vec4f { return vec4f(); }";

/// Five sources: a level, an image, a model, a shader and its library.
fn small_game() -> Game {
    let game = Game::new();
    game.write_image("a.png", 1).write_model("fox", json!({}));
    game.write("fx/a.wgsl", SHADER).write("fx/k.wgsl", "const default_k = 1;");
    game
}

#[test]
fn only_what_changed_is_cooked_again() {
    let game = small_game();
    assert_eq!(game.cook().counts(), [5, 0, 0]);
    assert_eq!(game.cook().counts(), [0, 5, 0]);
    assert_eq!(game.write_image("a.png", 1).cook().counts(), [0, 5, 0], "saved with the same bytes");

    assert_eq!(game.write_image("a.png", 2).cook().counts(), [1, 4, 0]);
    assert_eq!(game.cooked::<Image>("a.png").mips[0][0], 2);

    assert_eq!(game.write("maquette.toml", "import.'*.gltf'.scale = 2").cook().counts(), [1, 4, 0]);
    let mut buffer = fs::read(game.path("fox.bin")).unwrap();
    buffer[12..16].copy_from_slice(&3_f32.to_le_bytes());
    assert_eq!(game.write("fox.bin", buffer).cook().counts(), [1, 4, 0]);
    assert_eq!(game.cooked::<Mesh>("fox.gltf#mesh/Body").bounds().max.x, 6.0);

    assert_eq!(game.write("fx/k.wgsl", "const default_k = 2;").cook().counts(), [2, 3, 0]);
    assert_eq!(game.cooked::<Shader>("fx/a.wgsl").params[0].default, [2.0]);
    game.write("K.wgsl", "const default_k = 3;").cook();
    assert_eq!(
        game.cooked::<Shader>("fx/a.wgsl").params[0].default,
        [3.0],
        "a new file hides the old import"
    );
}

#[test]
fn an_edit_that_keeps_the_size_and_the_time_is_noticed() {
    let game = Game::new();
    let set_old_time = || {
        let file = fs::File::options().write(true).open(game.path(LEVEL)).unwrap();
        file.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 30)).unwrap();
    };
    for text in ["[nodes.a]", "[nodes.b]"] {
        game.write(LEVEL, text);
        set_old_time();
        assert_eq!(game.cook().counts(), [1, 0, 0]);
    }
}

#[test]
fn warnings_and_errors_are_repeated_until_they_are_mended() {
    let game = Game::new();
    game.write(LEVEL, "[nodes.a]\npostion = 1\nmodel = 'fox.gltf'");
    let (first, second) = (game.cook(), game.cook());
    assert_eq!((first.counts(), first.problems().len()), ([0, 0, 1], 2));
    assert_eq!(second.stderr, first.stderr);
    let mended = game.write_model("fox", json!({})).cook();
    assert_eq!((mended.counts(), mended.problems().len()), ([1, 1, 0], 1));
}

#[test]
fn a_bad_file_fails_alone_and_loses_its_outputs() {
    let game = small_game();
    game.write(LEVEL, "nodes.a.model = 'fox.gltf'").cook();
    let ran = game.write("fox.gltf", "{\"asset\": ").cook();
    assert!(ran.counts() == [0, 4, 1] && ran.problems()[0].starts_with("error: fox.gltf"), "{}", ran.stderr);
    assert!(!game.cooked_path("fox.gltf#mesh/Body").exists());

    fs::remove_file(game.path("a.png")).unwrap();
    game.cook();
    let mut left = [LEVEL, "fx/a.wgsl", "game:settings"]
        .map(|name| game.cooked_path(name).file_name().unwrap().to_owned());
    left.sort();
    assert_eq!(Vec::from_iter(game.cooked_files().into_keys()), left);
}

#[test]
fn damage_to_the_cache_is_repaired() {
    let game = small_game();
    game.cook();
    let (whole, index) = (game.cooked_files(), game.root().join(".maquette/index"));
    let flip = |path: &std::path::Path| {
        let mut bytes = fs::read(path).unwrap();
        *bytes.last_mut().unwrap() ^= 1;
        fs::write(path, bytes).unwrap();
    };
    flip(&game.cooked_path("a.png"));
    fs::remove_file(game.cooked_path("fox.gltf#clip/Run")).unwrap();
    fs::write(game.cooked_path("stray"), "").unwrap();
    assert_eq!(game.cook().counts(), [2, 3, 0]);
    assert!(game.cooked_files() == whole);
    flip(&index);
    assert!(game.cook().counts()[0] <= 1, "only the last record is lost");
    let mut random = fastrand::Rng::with_seed(6);
    for round in 0..10 {
        let mut bytes = fs::read(&index).unwrap();
        let at = random.usize(..bytes.len());
        bytes[at] ^= random.u8(1..);
        fs::write(&index, if round % 2 == 0 { &bytes } else { &bytes[..at] }).unwrap();
        assert_eq!([game.cook().counts()[2], game.cook().counts()[0]], [0, 0]);
        assert!(game.cooked_files() == whole);
    }
}

#[test]
fn a_moved_game_stays_fresh() {
    let (game, elsewhere) = (small_game(), tempfile::tempdir().unwrap());
    game.cook();
    let moved = elsewhere.path().join("my game");
    fs::rename(game.root(), &moved).unwrap();
    assert_eq!(
        Ran::from(maquette().args(["cook", "--json"]).arg(moved).output().unwrap()).counts(),
        [0, 5, 0]
    );
}

#[test]
fn cookers_that_run_at_once_or_are_killed_leave_the_same_bytes_as_one_thread() {
    let fill = |game: &Game, round: u8| {
        (0..100).for_each(|at| _ = game.write_image(&format!("{at}.png"), at + round))
    };
    let (game, reference) = (small_game(), small_game());
    let start = || {
        let mut command = maquette();
        command
            .args(["cook", "--json"])
            .current_dir(game.root())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        command.spawn().unwrap()
    };
    fill(&game, 0);
    let cooked =
        [start(), start(), start()].map(|cooker| Ran::from(cooker.wait_with_output().unwrap()).counts()[0]);
    assert_eq!(cooked.iter().sum::<u64>(), 105);

    fill(&reference, 0);
    maquette().arg("cook").arg(reference.root()).env("RAYON_NUM_THREADS", "1").output().unwrap();
    let (mut random, whole) = (fastrand::Rng::with_seed(6), reference.cooked_files());
    for round in 1..=12 {
        // Killed at some moment after a random output has changed; then some of the sources go back.
        let watched = game.cooked_path(&format!("{}.png", random.u8(..100)));
        let before = fs::read(&watched).unwrap();
        fill(&game, round);
        let mut cooker = start();
        while round % 4 != 0 && fs::read(&watched).unwrap() == before && cooker.try_wait().unwrap().is_none()
        {
        }
        std::thread::sleep(std::time::Duration::from_micros(
            random.u64(..if round % 4 == 0 { 20_000 } else { 500 }),
        ));
        cooker.kill().unwrap();
        cooker.wait().unwrap();
        let greys = Vec::from_iter((0..100).map(|at| if random.bool() { at } else { at + round }));
        greys.iter().enumerate().for_each(|(at, &grey)| _ = game.write_image(&format!("{at}.png"), grey));
        assert_eq!(game.cook().counts()[2], 0);
        assert!(
            greys
                .iter()
                .enumerate()
                .all(|(at, &grey)| game.cooked::<Image>(&format!("{at}.png")).mips[0][0] == grey)
        );
        fill(&game, 0);
        game.cook();
        assert!(game.cooked_files() == whole);
    }
    let size = |game: &Game| fs::metadata(game.root().join(".maquette/index")).unwrap().len();
    assert!(size(&game) < 2 * size(&reference), "the index is written afresh before it grows far");
}

#[cfg(unix)]
#[test]
fn a_full_disk_is_an_error_that_leaves_a_source_all_of_its_old_outputs() {
    let game = Game::new();
    game.write_model("fox", json!({})).cook();
    let before = game.cooked_files();
    // Its meshes would fit, and the model with this custom property does not.
    game.write_model("fox", json!({ "story": "long ".repeat(20_000) }))
        .write("maquette.toml", "import.'*'.scale = 2");
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 64; exec \"$0\" cook", env!("CARGO_BIN_EXE_maquette")]);
    let ran = Ran::from(limited.current_dir(game.root()).output().unwrap());
    assert!(ran.code == 1 && ran.stderr.contains(".cbor: cannot write"), "{}", ran.stderr);
    assert!(game.cooked_files() == before);
    assert_eq!(fs::read_dir(game.root().join(".maquette/unfinished")).unwrap().count(), 0);
    assert_eq!(game.cook().counts(), [1, 1, 0]);
}

#[test]
fn a_moved_file_is_known_by_its_content_through_later_cooks() {
    let game = small_game();
    game.write_image("b.png", 2).write_image("twin.png", 1).write_image("lost.png", 3).cook();
    fs::create_dir(game.path("art")).unwrap();
    fs::rename(game.path("a.png"), game.path("art/a.png")).unwrap();
    fs::rename(game.path("b.png"), game.path("c.png")).unwrap();
    fs::remove_file(game.path("lost.png")).unwrap();
    let moved = || maquette_cook::Project::find(game.root()).unwrap().moved_files().unwrap();
    let expected = [("a.png".into(), "art/a.png".into()), ("b.png".into(), "c.png".into())];
    for round in 0..8 {
        assert_eq!(moved(), expected);
        game.write("maquette.toml", format!("import.'*'.scale = {}", round + 2)).cook();
    }
    game.write_image("b.png", 4);
    assert_eq!(moved(), expected[..1]);
}

#[test]
fn hidden_files_backups_and_unknown_kinds_are_skipped() {
    let game = Game::new();
    for name in [
        ".a.png",
        "._a.glb",
        ".git/a.png",
        "a.png~",
        "#a.level.toml#",
        "~$a.obj",
        "__MACOSX/a.png",
        "a.blend",
        "a.toml",
    ] {
        game.write(name, "junk");
    }
    assert_eq!(game.cook().counts(), [1, 0, 0]);
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_differ_only_in_case_are_an_error() {
    let ran = Game::new().write_image("art/a.png", 0).write_image("Art/A.png", 1).cook();
    assert!(ran.counts() == [1, 0, 2] && ran.stderr.contains("letter case"), "{}", ran.stderr);
}

#[cfg(unix)]
#[test]
fn links_are_followed_only_inside_the_game() {
    use std::os::unix::fs::symlink;
    let (game, other) = (Game::new(), Game::new());
    game.write_image("../art/a.png", 0);
    other.write_image("b.png", 0);
    symlink("../art", game.path("inside")).unwrap();
    symlink(".", game.path("ring")).unwrap();
    symlink(other.path(""), game.path("outside")).unwrap();
    let ran = game.cook();
    assert_eq!((ran.counts(), ran.problems().len()), ([2, 0, 0], 2));
    assert!(game.cooked_path("inside/a.png").exists());

    let cooked = game.root().join(".maquette/cooked");
    fs::remove_dir_all(&cooked).unwrap();
    symlink(other.path(""), cooked).unwrap();
    assert_eq!(game.cook().counts(), [0, 0, 1]);
    assert!(other.path("b.png").exists());
}

#[test]
fn a_cache_that_cannot_be_written_is_an_error_that_names_it() {
    let game = Game::new();
    fs::write(game.root().join(".maquette"), "").unwrap();
    let ran = game.cook();
    assert!(
        ran.code == 1 && ran.stderr.contains("cannot write") && ran.stderr.contains(".maquette"),
        "{}",
        ran.stderr
    );
}
