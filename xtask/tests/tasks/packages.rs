//! The licence notices, and an archive of the programs that this build has made.

use std::{
    env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX},
    ffi::OsStr,
    fs,
    path::Path,
    process::Command,
};

const XTASK: &str = env!("CARGO_BIN_EXE_xtask");

/// Returns what it printed. The words of `line` hold no spaces.
fn run(program: impl AsRef<OsStr>, line: &str, folder: &Path) -> String {
    let ran = Command::new(program).args(line.split(' ')).current_dir(folder).output().unwrap();
    let said = String::from_utf8_lossy(&ran.stderr);
    assert!(ran.status.success() && !said.contains("warning"), "{line}\n{said}");
    String::from_utf8(ran.stdout).unwrap()
}

#[test]
fn the_players_notices_are_current() {
    run(XTASK, "licenses --check", Path::new("."));
}

#[test]
fn the_archive_makes_tests_and_packs_a_game_on_its_own() {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("xtask dist");
    let (built, elsewhere) = (root.join("built"), root.join("another machine"));
    let _ = fs::remove_dir_all(&root);
    [&built, &elsewhere].into_iter().for_each(|folder| fs::create_dir_all(folder).unwrap());
    for name in ["maquette", "maquette-player"].map(|name| format!("{name}{EXE_SUFFIX}")) {
        let made = Path::new(XTASK).with_file_name(&name);
        fs::copy(made, built.join(name)).expect("`cargo test --workspace` builds the programs");
    }
    // A dev build's libraries would only take long to compress.
    let shared = format!("{DLL_PREFIX}maquette_c{DLL_SUFFIX}");
    for name in [&shared, "libmaquette_c.a", "maquette_c.lib", "maquette_c.dll.lib"] {
        fs::write(built.join(name), name).unwrap();
    }
    let archive = run(XTASK, "dist --from built", &root);
    let name = Path::new(archive.trim()).file_name().unwrap().to_str().unwrap();
    fs::rename(archive.trim(), elsewhere.join(name)).unwrap();
    [built, root.join("dist")].into_iter().for_each(|folder| fs::remove_dir_all(folder).unwrap());

    run("tar", &format!("-xf {name}"), &elsewhere);
    let unpacked = elsewhere.join(name.trim_end_matches(".zip").trim_end_matches(".tar.gz"));
    let text = |name: &str| fs::read_to_string(unpacked.join(name)).expect(name);
    assert_eq!(text(&format!("lib/{shared}")), shared);
    assert!(
        text("include/maquette.h").contains("#ifndef") && text("docs/tutorial.md").contains("maquette new")
    );
    let pages = fs::read_dir(unpacked.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    for page in pages.filter_map(|path| fs::read_to_string(path).ok()) {
        for link in page.split("](../").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            assert!(unpacked.join(link).exists(), "the manual links to {link}");
        }
    }
    for work in ["\negui ", "\nufbx ", "meshoptimizer.h\n", "fonts/OFL.txt\n"] {
        assert!(
            text("tool-licenses.txt").contains(work) && !text("maquette-licenses.txt").contains(work),
            "{work}"
        );
    }
    for line in ["new game", "test game", &format!("pack game --out packed --player {name}")] {
        run(unpacked.join("maquette"), line, &elsewhere);
    }
    run(unpacked.join("maquette"), "run examples/hud --headless --ticks 1 --data data", &unpacked);
    fs::remove_dir_all(&unpacked).unwrap();
    run(
        elsewhere.join("packed/game"),
        "--headless --ticks 5 --size 64x36 --screenshot shot.png --data data",
        &elsewhere,
    );
    assert!(elsewhere.join("shot.png").is_file());
    fs::remove_dir_all(root).unwrap();
}
