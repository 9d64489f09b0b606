//! The notices that a packed game carries, and `pack --player`.

use super::*;

const LICENSES: &str = "maquette-licenses.txt";

/// Enough of an executable to be told for one, of this version unless another is given.
fn executable(magic: &str, version: Option<&str>) -> String {
    format!("{magic}\0Maquette player, version {};", version.unwrap_or(env!("CARGO_PKG_VERSION")))
}

#[test]
fn a_packed_game_names_the_crates_libraries_and_fonts_in_its_player() {
    let game = staged();
    assert_eq!(done(&game, "pack --out dist").problems(), [""; 0]);
    let notices = fs::read_to_string(game.root().join("dist").join(LICENSES)).unwrap();
    for holder in [
        "\nMaquette\n",
        "\nwgpu ",
        "\nrapier3d ",
        "Roblox",
        "PUC-Rio",
        "Meta Platforms",
        "Bitstream",
        "Rust Project",
    ] {
        assert!(notices.contains(holder), "{holder}");
    }

    // The compiler leaves the paths of a crate's sources in the player, which is a second opinion on what it links.
    let player = fs::read(game.root().join(format!("dist/Two cubes{EXE_SUFFIX}"))).unwrap();
    let player = String::from_utf8_lossy(&player);
    let paths = player.split("registry").map(|path| path.split(['/', '\\']));
    let crates = paths.filter_map(|mut steps| steps.nth(1).filter(|step| *step == "src").and(steps.nth(1)));
    let mut crates = std::collections::BTreeSet::from_iter(crates);
    assert!(crates.iter().any(|folder| folder.starts_with("wgpu-core-")), "{crates:?}");
    let listed = notices.replace(' ', "-");
    crates.retain(|folder| folder.contains('.') && !listed.contains(&format!("\n{folder}")));
    assert_eq!(crates, [].into());
}

#[test]
fn another_systems_player_comes_from_its_archive_or_folder_and_is_named_for_it() {
    let game = staged();
    let systems = [("windows", "MZ", ".exe"), ("linux", "\x7fELF", "")];
    for (system, magic, suffix) in systems {
        put(&game, &format!("{system}/maquette-0/maquette{suffix}"), "the tools");
        put(&game, &format!("{system}/maquette-0/maquette-player{suffix}"), executable(magic, None));
        put(&game, &format!("{system}/maquette-0/{LICENSES}"), system);
        let mut tar = Command::new("tar");
        tar.args(["-czf", "a.tar.gz", "maquette-0"]).current_dir(game.root().join(system));
        assert!(tar.status().unwrap().success());
        let mut zip = Command::new(if cfg!(windows) { "python" } else { "python3" });
        zip.args(["-m", "zipfile", "-c", "a.zip", "maquette-0"]).current_dir(game.root().join(system));
        assert!(zip.status().unwrap().success());

        for source in ["", "/maquette-0", "/a.tar.gz", "/a.zip"] {
            let packed = done(&game, &format!("pack --out dist --player {system}{source}"));
            assert_eq!(
                packed.problems().len(),
                usize::from(cfg!(windows) && suffix.is_empty()),
                "{}",
                packed.stderr
            );
            let mut files = files_in(&game.root().join("dist"));
            assert!(files.remove(Path::new("game.bundle")).is_some());
            let player = (format!("Two cubes{suffix}").into(), executable(magic, None).into());
            assert_eq!(files, [player, (LICENSES.into(), system.into())].into(), "{source}");
        }
    }
    for archive in ["a.tar.gz", "a.zip"] {
        let whole = fs::read(game.root().join("linux").join(archive)).unwrap();
        for cut in [3, whole.len() / 2, whole.len() - 4] {
            put(&game, "cut", &whole[..cut]);
            refused(&game, "pack --out other --player cut", &["cut: this archive is damaged"]);
        }
    }
    assert!(!game.root().join("other").exists());
}

#[test]
fn what_is_no_player_or_another_versions_is_told() {
    let game = staged();
    refused(&game, "pack --out dist --player nowhere", &["nowhere: cannot read"]);
    for wrong in ["assets", "maquette.toml"] {
        refused(&game, &format!("pack --out dist --player {wrong}"), &[wrong, "holds no maquette-player"]);
    }
    assert!(!game.root().join("dist").exists());
    assert_eq!(game.run(&["pack", "--out", "a.bundle", "--player", "any"]).code, 2);

    put(&game, "old.exe", executable("MZ", Some("0.0.1")));
    assert!(done(&game, "pack --out dist --player old.exe").stderr.contains("Maquette 0.0.1"));
    let tools = game.run(&["pack", "--out", "dist", "--player", env!("CARGO_BIN_EXE_maquette")]);
    assert!(tools.stderr.contains("is no player"), "{}", tools.stderr);
}
