//! `maquette pack --patch-of`, and playing what it makes.

use serde_json::json;

use super::*;
use crate::game::maquette;

fn flat(grey: u8) -> Vec<u8> {
    grey_png(2, || grey)
}

#[test]
fn a_patch_is_the_size_of_what_changed_and_removes_what_was_deleted() {
    let (game, mut random) = (staged(), fastrand::Rng::with_seed(1));
    for at in 0..20 {
        game.write(&format!("noise/{at}.png"), grey_png(32, || random.u8(..)));
    }
    game.write("old.level.toml", STAGE);
    done(&game, "pack --out dist");
    assert!(done(&game, "pack --patch-of dist --out none.bundle").stderr.contains("nothing differs"));

    game.write("noise/3.png", grey_png(32, || random.u8(..))).write_image("art/a.png", 150);
    fs::remove_file(game.path("old.level.toml")).unwrap();
    done(&game, "pack assets/art --patch-of dist --out one.bundle");
    let listing = inspected(&game, "one.bundle");
    assert_eq!(names(&listing, "assets"), ["art/a.png", "noise/3.png"]);
    assert_eq!(
        (names(&listing, "removed"), &listing["mounts"][0]["role"]),
        (vec!["old.level.toml"], &json!("patch"))
    );
    let size = |path: PathBuf| path.metadata().unwrap().len();
    let changed = size(game.cooked_path("art/a.png")) + size(game.cooked_path("noise/3.png"));
    assert!(size(game.root().join("one.bundle")) < changed + 300);

    let (dist, patch) = (game.root().join("dist"), game.root().join("one.bundle"));
    let (ran, _) = play(player_in(&dist).args(["--level", "old.level.toml", "--mod"]).arg(&patch));
    assert_refused(&ran, &["old.level.toml", "one.bundle removes it"]);

    // Beside the game, a patch is part of the release, and the next one is made on top of it.
    fs::rename(patch, dist.join("one.bundle")).unwrap();
    game.write_image("art/b.png", 200);
    done(&game, "pack --patch-of dist --out dist/another.bundle");
    done(&game, "pack --patch-of dist --out dist/another.bundle");
    assert_eq!(names(&inspected(&game, "dist/another.bundle"), "assets"), ["art/b.png"]);
    assert_eq!(looks(&play(&mut player_in(&dist))), [150, 200]);

    game.write_image("art/a.png", 20);
    done(&game, "pack --out dist");
    let overtaken = play(&mut player_in(&dist));
    assert_eq!((looks(&overtaken), overtaken.0.problems().len()), ([20, 200], 2));
}

#[test]
fn mods_need_only_the_release_and_the_last_one_wins() {
    let (game, sources) = (staged(), tempfile::tempdir().unwrap());
    done(&game, "pack --out dist");
    let move_sources = |from: &Path, to: &Path| {
        ["assets", "maquette.toml", ".maquette"]
            .map(|name| fs::rename(from.join(name), to.join(name)).unwrap())
    };
    move_sources(game.root(), sources.path());
    put(&game, "first/ART/a.png", flat(150));
    put(&game, "first/b.material.toml", showing("art/a.png"));
    put(&game, "second/assets/art/a.png", flat(200));
    put(&game, "third/a.material.toml", showing("art/b.png"));
    done(&game, "pack first --patch-of dist --out dist/mods/1.bundle");
    done(&game, "pack second --patch-of dist --out dist/mods/2.bundle");
    done(&game, "pack third --patch-of dist --out third.bundle");
    assert_eq!(files_in(&game.root().join("third")).len(), 1, "nothing is written into a mod's folder");

    let dist = game.root().join("dist");
    assert_eq!(looks(&play(&mut player_in(&dist))), [200, 200]);
    let mods = ["--mod", "third.bundle", "--mod", "dist/mods/1.bundle"];
    assert_eq!(looks(&play(player_in(&dist).args(mods).current_dir(game.root()))), [100, 150]);
    assert_eq!(
        looks(&play(maquette().arg("run").arg(sources.path()).args(mods).current_dir(game.root()))),
        [100, 150]
    );

    let listing = inspected(&game, "dist --mod third.bundle --asset Art\\A.png");
    let (asset, below) = (&listing["assets"][0], Path::new("mods").join("1.bundle"));
    assert_eq!(
        (&asset["mount"], &asset["hides"]),
        (&json!(Path::new("mods").join("2.bundle")), &json!(["game.bundle", below]))
    );
    assert_eq!((names(&listing, "assets").len(), listing["mounts"].as_array().unwrap().len()), (1, 4));
    assert!(done(&game, "inspect dist").stdout.contains("2.bundle, over game.bundle"));
    refused(&game, "inspect dist --asset art/c.png", &["did you mean"]);

    // In an asset that nothing loads, because a later mod hides it.
    let mut damaged = fs::read(dist.join("mods/1.bundle")).unwrap();
    damaged[100] ^= 1;
    put(&game, "dist/mods/1.bundle", damaged);
    assert_refused(&play(&mut player_in(&dist)).0, &["1.bundle", "damaged"]);
    assert_refused(
        &play(maquette().arg("run").arg(sources.path()).args(mods).current_dir(game.root())).0,
        &["1.bundle"],
    );
    refused(&game, "inspect dist/mods/1.bundle", &["1.bundle", "damaged"]);
}

#[test]
fn a_mod_is_cooked_and_checked_as_part_of_the_release() {
    let game = staged();
    game.write(
        "maquette.toml",
        "name = 'Two cubes'\nwindow.vsync = false\nimport.'art/*'.filter = 'nearest'",
    );
    game.write_model("fox", json!({}))
        .write("fox.level.toml", "[nodes.x]\nmodel = 'fox.gltf'\nanimation = 'Run'");
    done(&game, "pack --out game.bundle");
    let pack = |folder: &str| format!("pack {folder} --patch-of game.bundle --out mod.bundle");

    put(&game, "new/art/b.png", fs::read(game.path("art/b.png")).unwrap());
    put(
        &game,
        "new/models/flag.obj",
        "mtllib flag.mtl\nusemtl cloth\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1",
    );
    put(&game, "new/models/flag.mtl", "newmtl cloth\nmap_Kd ../art/a.png");
    put(&game, "new/my.level.toml", "[nodes.x]\nmodel = 'fox.gltf'\nmaterials.fur = 'a.material.toml'");
    put(&game, "new/maquette.toml", "start = 'my.level.toml'");
    assert_eq!(done(&game, &pack("new")).problems(), [""; 0]);
    let listing = inspected(&game, "mod.bundle");
    assert!(
        !names(&listing, "assets").contains(&"art/b.png"),
        "with the game's import settings it is the same"
    );
    assert!(names(&listing, "removed").is_empty());
    let mut assets = maquette::Assets::default();
    ["game.bundle", "mod.bundle"].into_iter().for_each(|file| assets.mount(game.root().join(file)).unwrap());
    let settings = assets.load::<maquette::Game>(maquette::Game::ASSET).unwrap().get();
    assert_eq!(
        (&*settings.name, settings.start.as_str(), settings.window.vsync),
        ("Two cubes", "my.level.toml", false)
    );
    let cloth = assets.load::<maquette::Material>("models/flag.obj#material/cloth").unwrap().get();
    assert_eq!(cloth.textures.get("base_color_texture").unwrap().image.as_str(), "art/a.png");

    put(&game, "typo/a.material.toml", showing("art/bb.png"));
    refused(&game, &pack("typo"), &["a.material.toml:2", "did you mean \"art/b.png\""]);
    put(&game, "still/fox.bin", fs::read(game.path("fox.bin")).unwrap());
    put(&game, "still/fox.gltf", fs::read_to_string(game.path("fox.gltf")).unwrap().replace("Run", "Walk"));
    refused(&game, &pack("still"), &["fox.level.toml: with this mod", "no clip \"Run\""]);
    put(&game, "astray/a.png", flat(1));
    assert!(done(&game, &pack("astray")).problems()[0].contains("to replace \"art/a.png\""));
    put(&game, "empty/readme.txt", "");
    refused(&game, &pack("empty"), &["no file"]);
    refused(&game, "pack astray --patch-of mod.bundle --out x.bundle", &["not a whole game"]);
    refused(&game, "pack astray --patch-of assets --out x.bundle", &["not a packed game"]);
}

#[test]
fn only_the_whole_game_removes() {
    let game = staged();
    done(&game, "pack --out game.bundle");
    refused(&game, "pack --patch-of game.bundle --out 1.2", &["end the name with .bundle"]);
    let role_of = |arguments: &str| {
        done(&game, &format!("pack {arguments} --patch-of game.bundle --out x.bundle"));
        let listing = inspected(&game, "x.bundle");
        (listing["mounts"][0]["role"].as_str().unwrap().to_owned(), names(&listing, "removed").len())
    };
    put(&game, "other/maquette.toml", "name = 'Two cubes'");
    put(&game, "other/assets/art/a.png", flat(9));
    assert_eq!(role_of("other"), ("mod".into(), 0));

    put(&game, "other/assets/main.level.toml", STAGE);
    refused(&game, "pack other --patch-of game.bundle --out x.bundle", &["a.material.toml", "--as mod"]);
    assert_eq!(role_of("other --as mod"), ("mod".into(), 0));

    put(&game, "other/assets/main.level.toml", "");
    assert_eq!(role_of("other"), ("patch".into(), 3));
    put(&game, "other/maquette.toml", "name = 'Another'");
    assert_eq!(role_of("other"), ("mod".into(), 0));
    assert_eq!(role_of("other --as patch"), ("patch".into(), 3));
}

#[test]
fn packing_says_when_an_old_patch_will_apply_and_when_a_mods_file_cannot() {
    let game = staged();
    done(&game, "pack --out dist");
    done(game.write_image("art/a.png", 200), "pack --patch-of dist --out dist/1.bundle");
    let warnings = done(game.write_image("art/a.png", 50), "pack --out dist").problems();
    assert!(warnings.len() == 1 && warnings[0].contains("1.bundle: this older patch"), "{warnings:?}");

    for (folder, file, text) in [("one", "noise.wgsl", "const A = 1;"), ("two", "a.mtl", "newmtl a")] {
        put(&game, &format!("{folder}/{file}"), text);
        let warnings = done(&game, &format!("pack {folder} --patch-of dist --out mod.bundle")).problems();
        assert!(
            warnings.len() == 1 && warnings[0].contains(&format!("{file}: it changes nothing")),
            "{warnings:?}"
        );
    }
}
