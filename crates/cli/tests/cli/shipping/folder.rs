//! `maquette pack` on a whole game.

use serde_json::json;

use super::*;
use crate::game::maquette;

#[test]
fn a_packed_game_runs_elsewhere_and_draws_what_its_loose_files_do() {
    let (game, elsewhere) = (staged(), tempfile::tempdir().unwrap());
    let fox = "fox = { model = 'fox.gltf', position = [0, 0, -0.7], scale = 0.1, cull = 'none', animation = 'Run' }";
    game.write_model("fox", json!({})).write(LEVEL, format!("{STAGE}{fox}"));
    let loose = play(maquette().arg("run").arg(game.root()));
    done(&game, "pack --out dist/linux");
    let moved = elsewhere.path().join("a new place");
    fs::rename(game.root().join("dist/linux"), &moved).unwrap();
    drop(game);

    let packed = play(player_in(&moved).current_dir(elsewhere.path()));
    assert_eq!((looks(&packed), &*packed.0.stderr), ([50, 100], ""));
    assert!(packed.1 == loose.1);
    assert_eq!(files_in(&moved).len(), 3);

    let bundle = moved.join("game.bundle");
    let whole = fs::read(&bundle).unwrap();
    let altered = |at: usize| [&whole[..at], &[whole[at] ^ 2], &whole[at + 1..]].concat();
    for (bytes, cause) in [
        (whole[..whole.len() - 1].to_vec(), "cut short"),
        (altered(whole.len() / 2), "checksum"),
        (altered(8), "format 3"),
    ] {
        fs::write(&bundle, bytes).unwrap();
        assert_refused(&play(&mut player_in(&moved)).0, &["game.bundle", cause]);
    }
    fs::remove_file(bundle).unwrap();
    assert_refused(&play(&mut player_in(&moved)).0, &["no game.bundle"]);
}

#[test]
fn assets_lie_in_load_order_with_duplicates_once_and_always_as_the_same_bytes() {
    let [game, twin] = [(); 2].map(|()| {
        let game = staged();
        game.write("a.level.toml", "[nodes.x]\nmodel = 'fox.gltf'\nmaterial = 'b.material.toml'");
        game.write_model("fox", json!({})).write_image("A copy.png", 50).write_image("a.png", 1);
        game
    });
    done(&game, "pack --out game.bundle");
    let alone = maquette()
        .args(["pack", "--out", "game.bundle"])
        .current_dir(twin.root())
        .env("RAYON_NUM_THREADS", "1")
        .output();
    assert!(alone.unwrap().status.success());
    assert!(
        fs::read(game.root().join("game.bundle")).unwrap()
            == fs::read(twin.root().join("game.bundle")).unwrap()
    );

    let listing = inspected(&game, "game.bundle");
    let order = names(&listing, "assets");
    let start = ["game:settings", LEVEL, "a.material.toml", "art/a.png", "b.material.toml", "art/b.png"];
    assert_eq!(order[..6], start);
    assert_eq!(order[6..10], ["a.level.toml", "fox.gltf", "fox.gltf#mesh/Body", "fox.gltf#mesh/Eye"]);
    assert_eq!(order[order.len() - 2..], ["A copy.png", "a.png"]);
    assert_eq!(order.len(), game.cooked_files().len());
    let offset = |at: usize| listing["assets"][at]["offset"].as_u64().unwrap();
    assert!(
        (0..10).map(offset).is_sorted() && offset(order.len() - 2) == offset(3) && offset(3) != offset(5)
    );
}

#[test]
fn a_game_that_fails_its_check_is_not_packed() {
    let game = staged();
    game.write("a.material.toml", showing("art/typo.png"));
    refused(&game, "pack --out dist", &["a.material.toml:2", "art/typo.png", "nothing is packed"]);
    game.write("a.material.toml", "");
    fs::remove_file(game.path(LEVEL)).unwrap();
    refused(&game, "pack --out dist", &["error: maquette.toml", LEVEL]);
    assert!(!game.root().join("dist").exists());
}

#[test]
fn packing_replaces_only_what_it_made() {
    let game = staged();
    put(&game, "mine/game.bundle", "precious");
    for out in ["mine", "mine/game.bundle", "maquette.toml", "."] {
        refused(&game, &format!("pack --out {out}"), &["did not make"]);
    }
    refused(&game, "pack --out assets/dist", &["among the game's assets"]);
    assert_eq!(files_in(&game.root().join("mine")), [("game.bundle".into(), b"precious".into())].into());

    put(&game, "dist/.maquette-unfinished-1-0", "what a killed pack left");
    done(&game, "pack --out dist");
    ["dist/mods/theirs.bundle", "dist/notes"].into_iter().for_each(|path| put(&game, path, "precious"));
    refused(&game, "pack --patch-of dist --out dist/game.bundle", &["would be lost"]);
    game.write("maquette.toml", "name = '../New: name'");
    done(&game, "pack --out dist");
    let kept = Vec::from_iter(files_in(&game.root().join("dist")).into_keys());
    assert_eq!(
        kept,
        [&format!("New name{EXE_SUFFIX}"), "game.bundle", "maquette-licenses.txt", "mods", "notes"]
            .map(PathBuf::from)
    );
    assert_eq!(fs::read(game.root().join("dist/mods/theirs.bundle")).unwrap(), b"precious");

    put(&game, &format!("dist/tool{EXE_SUFFIX}"), "precious");
    game.write("maquette.toml", "name = 'tool'");
    refused(&game, "pack --out dist", &["tool", "move it away"]);
}

/// A limit on the size of files fails a write part of the way through, as a full disk does.
#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_old_output_whole() {
    let game = staged();
    done(&game, "pack --out dist");
    let before = files_in(&game.root().join("dist"));
    game.write_image("art/a.png", 200).cook();
    for out in ["dist", "new/dist"] {
        let mut limited = Command::new("sh");
        limited.args(["-c", r#"trap '' XFSZ; ulimit -f 2000; exec "$0" pack --out "$1""#]);
        let ran = limited.arg(maquette().get_program()).arg(out).current_dir(game.root()).output().unwrap();
        assert_refused(&ran.into(), &["Two cubes", "cannot write"]);
    }
    assert!(files_in(&game.root().join("dist")) == before && !game.root().join("new").exists());
    refused(&game, "pack --out maquette.toml/dist", &["cannot write"]);
}
