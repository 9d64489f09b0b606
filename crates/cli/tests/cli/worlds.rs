//! Voxel worlds in the tools: `inspect`, `[sources]`, the cache, watching, moving and packing.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use maquette_cook::{Drafts, Project, Watch};
use maquette_format::{AssetName, decode};
use maquette_testing::saves::{Layout, Save};
use maquette_voxel::{BlockState, Region, Voxels};
use serde_json::{Value, json};

use crate::game::{Game, LEVEL, Ran, maquette};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// Two regions, of which the second has `block`.
fn write_save(folder: &Path, block: &str) {
    Save::default().set([1, 2, 3], "stone").set([-1, 2, 3], block).write(folder, Layout::Modern);
}

fn showing(world: &str) -> Game {
    let game = Game::new();
    game.write(LEVEL, format!("[nodes.land]\nvoxels = '{world}'"));
    game
}

fn first_state(region: &Region) -> String {
    region.states.first().unwrap_or(&BlockState::Air).to_string().replace("minecraft:", "")
}

fn snapshot(folder: &Path) -> BTreeMap<PathBuf, (SystemTime, Vec<u8>)> {
    let own = (folder.metadata().unwrap().modified().unwrap(), fs::read(folder).unwrap_or_default());
    let below = fs::read_dir(folder).into_iter().flatten().flat_map(|entry| snapshot(&entry.unwrap().path()));
    below.chain([(folder.into(), own)]).collect()
}

#[test]
fn every_world_of_the_corpus_is_exact() {
    let Some(folder) = maquette_testing::corpus().map(|corpus| corpus.join("worlds")) else { return };
    let expected: Value = serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
    let worlds = expected["worlds"].as_array().unwrap();
    assert_eq!(worlds.len(), 19);
    for world in worlds {
        let (name, probes) = (world["path"].as_str().unwrap(), world["probes"].as_array().unwrap());
        let mut command = maquette();
        command.args(["inspect", "--json"]).arg(folder.join(name));
        command.args(probes.iter().map(|it| format!("--block={},{},{}", it["x"], it["y"], it["z"])));
        let ran = Ran::from(command.output().unwrap());
        assert_eq!((ran.code, &*ran.stderr), (0, ""), "{name}");
        let found: Value = serde_json::from_str(&ran.stdout).unwrap();
        let fields =
            "format chunks blocks bounds position_sum histogram torches air_faces exposed_blocks spawn";
        fields.split(' ').for_each(|field| assert_eq!(found[field], world[field], "{name}: {field}"));
        for (at, probe) in probes.iter().enumerate() {
            let wanted =
                json!({ "x": probe["x"], "y": probe["y"], "z": probe["z"], "block": probe["block"] });
            assert_eq!(found["probes"][at], wanted, "{name}");
            match found["states"][at].as_str().unwrap().parse().unwrap() {
                BlockState::Numeric { data, .. } => assert_eq!(probe["data"], data, "{name}: {probe}"),
                BlockState::Named { properties, .. } => {
                    assert_eq!(
                        probe["properties"],
                        json!(BTreeMap::from_iter(properties)),
                        "{name}: {probe}"
                    );
                }
                _ => {}
            }
        }
    }
}

#[test]
fn the_largest_world_of_the_corpus_packs_into_8_mb() {
    let Some(corpus) = maquette_testing::corpus() else { return };
    let game = showing("big");
    game.write("maquette.toml", format!("sources.big = '{}'", corpus.join("worlds/beta_server").display()));
    assert_eq!(game.run(&["pack", "--out", "game.bundle"]).code, 0);
    assert_eq!(game.cooked::<Voxels>("big").columns, 3147);
    assert!(game.root().join("game.bundle").metadata().unwrap().len() <= 8_000_000);
}

#[test]
fn inspect_counts_a_world_and_says_what_is_at_a_block() {
    let game = Game::new();
    let mut save =
        Save { spawn: [1, 2, 3], signs: vec![([0, 17, 0], ["Top", "", "", ""])], ..Save::default() };
    save.fill([-2, 14, -2], [1, 16, 2], "1").set([0, 17, 0], "50:5").write(&game.path("w"), Layout::McRegion);
    let ran = game.run(&[
        "inspect",
        "assets/w/",
        "--json",
        "--block",
        "-2,14,2",
        "--block=0,17,0",
        "--block=0,-2147483648,0",
    ]);
    let expected = json!({
        "format": "mcregion",
        "chunks": 4,
        "blocks": 4 * 3 * 5 + 1,
        "bounds": { "min": [-2, 14, -2], "max": [1, 17, 2] },
        "position_sum": [-2 * 15, 45 * 20 + 17, 0],
        "histogram": { "1": 60, "50": 1 },
        "torches": 1,
        "air_faces": 2 * (4 * 3 + 3 * 5 + 4 * 5) + 4,
        "exposed_blocks": 60 - 2 * 3,
        "origin": [0, 0, 0],
        "spawn": [1, 2, 3],
        "signs": [{ "block": [0, 17, 0], "lines": ["Top"] }],
        "probes": [
            { "x": -2, "y": 14, "z": 2, "block": 1 },
            { "x": 0, "y": 17, "z": 0, "block": 50 },
            { "x": 0, "y": i32::MIN, "z": 0, "block": 0 },
        ],
        "states": ["1:0", "50:5", "minecraft:air"],
    });
    assert_eq!(serde_json::from_str::<Value>(&ran.stdout).unwrap(), expected);

    let here = maquette().args(["inspect", ".", "--block=0,17,0"]).current_dir(game.path("w")).output();
    let words = Ran::from(here.unwrap()).stdout;
    for part in ["w: mcregion", "60  1 (stone)", "[0, 17, 0] Top", "50:5 (minecraft:torch)"] {
        assert!(words.contains(part), "{part} is not in:\n{words}");
    }
    game.write_image("a.png", 0);
    for (line, code) in
        [("assets/w --block=1,2", 2), ("assets/w --clip 0", 1), ("assets/a.png --block=1,2,3", 1)]
    {
        assert_eq!(
            game.run(&Vec::from_iter(["inspect"].into_iter().chain(line.split(' ')))).code,
            code,
            "{line}"
        );
    }
}

#[test]
fn a_save_is_one_source_and_a_change_rewrites_only_its_region() {
    let game = showing("worlds/a");
    write_save(&game.path("worlds/a"), "dirt");
    game.write("worlds/a/icon.png", "no image")
        .write("pack/pack.mcmeta", "")
        .write("pack/assets/a.png", "no image");
    assert_eq!(game.cook().counts(), [2, 0, 0]);
    assert_eq!(game.cook().counts(), [0, 2, 0]);
    let before = game.cooked_files();

    write_save(&game.path("worlds/a"), "sand");
    assert_eq!(game.cook().counts(), [1, 1, 0]);
    let changed =
        Vec::from_iter(game.cooked_files().into_iter().filter(|(file, bytes)| before[file] != *bytes));
    assert!(changed.len() <= 2 && first_state(&game.cooked("worlds/a#region/-1.0")) == "sand");
    assert!(changed.iter().all(|(file, _)| !game.cooked_path("worlds/a#region/0.0").ends_with(file)));

    fs::remove_file(game.path("worlds/a/region/r.-1.0.mca")).unwrap();
    assert_eq!(game.cook().counts(), [1, 1, 0]);
    assert!(
        game.cooked::<Voxels>("worlds/a").regions.len() == 1
            && !game.cooked_path("worlds/a#region/-1.0").exists()
    );

    // A warning stays for as long as its cause does.
    game.write("worlds/a/region/r.5.5.mca", "junk");
    assert!(game.cook().problems()[0].starts_with("warning: worlds/a/region/r.5.5.mca: "));
    write_save(&game.path("worlds/a"), "clay");
    assert_eq!(game.cook().problems().len(), 1);
    let kept = game.cooked_files();
    fs::remove_dir_all(game.root().join(".maquette")).unwrap();
    assert!(game.cook().counts() == [2, 0, 0] && game.cooked_files() == kept);
}

#[test]
fn a_level_that_names_a_world_wrongly_is_told_the_right_way() {
    let game = Game::new();
    write_save(&game.path("worlds/castle"), "dirt");
    game.assert_problem(
        LEVEL,
        "[nodes.a]\n§voxels = 'worlds/castel'",
        &["error", "did you mean \"worlds/castle\""],
    );
    assert_eq!(game.run(&["run", "--headless", "--ticks", "0"]).code, 1);
    game.assert_problem(LEVEL, "[nodes.a]\n§model = 'worlds/castle'", &["error", "write `voxels = "]);
    game.assert_problem(LEVEL, "[nodes.a]\n§voxels = 'a.mcworld'", &["error", "Bedrock"]);
    game.write(LEVEL, "").write("phone/db/CURRENT", "").write("phone/level.dat", "");
    assert!(
        game.cook().problems()[0].starts_with("error: phone: it is a world of Minecraft Bedrock Edition")
    );
}

#[test]
fn sources_reach_outside_the_game_say_so_and_write_nothing_there() {
    let (game, home) = (showing("worlds/castle"), tempfile::tempdir().unwrap());
    let run = |line: &str| {
        let mut command = maquette();
        command
            .args(line.split(' '))
            .current_dir(game.root())
            .env("HOME", home.path())
            .env("USERPROFILE", home.path());
        Ran::from(command.output().unwrap())
    };
    game.write("maquette.toml", "[sources]\n'worlds/castle' = '~/saves/My Castle'");
    let missing = run("cook --json");
    assert_eq!(missing.counts(), [1, 0, 1]);
    assert!(missing.problems()[0].contains("there is nothing at") && missing.stderr.contains("[sources]"));

    write_save(&home.path().join("saves/My Castle"), "dirt");
    let before = snapshot(home.path());
    for line in ["check", "cook", "cook", "pack --out game.bundle", "run --headless --ticks 0"] {
        let ran = run(line);
        let is_told =
            |line: &str| line.starts_with("note: worlds/castle: reading") && line.contains("My Castle");
        assert!(
            ran.code == 0 && ran.problems().is_empty() && ran.stderr.lines().any(is_told),
            "{line}: {}",
            ran.stderr
        );
    }
    assert_eq!(run("cook --json").counts(), [0, 2, 0]);
    assert!(snapshot(home.path()) == before);

    write_save(&home.path().join("saves/My Castle"), "sand");
    assert_eq!(run("cook --json").counts(), [1, 1, 0]);
    assert_eq!(first_state(&game.cooked("worlds/castle#region/-1.0")), "sand");
    assert_eq!(run("pack --patch-of game.bundle --out patch.bundle").code, 0);
    let patch = run("inspect patch.bundle").stdout;
    assert!(patch.contains("region/-1.0") && !patch.contains("region/0.0"), "{patch}");

    write_save(&home.path().join("saves/Other"), "clay");
    game.write("maquette.toml", "[sources]\n'worlds/castle' = '~/saves/Other'");
    assert_eq!(run("cook --json").counts(), [1, 1, 0]);
    assert_eq!(first_state(&game.cooked("worlds/castle#region/-1.0")), "clay");
}

#[test]
fn a_folder_of_sources_may_hold_any_assets() {
    let (game, library) = (Game::new(), Game::new());
    library.write_model("fox", json!({})).write_image("a.png", 9).write("lib.wgsl", "const GLOW = 1.0;");
    write_save(&library.path("saves/one"), "dirt");
    game.write("maquette.toml", format!("sources.shared = '{}'", library.path("").display()));
    game.write("a.wgsl", "#import \"shared/lib.wgsl\"");
    game.write(LEVEL, "nodes.a = { model = 'shared/fox.gltf', params.base_color_texture = 'shared/a.png' }\nnodes.b.voxels = 'shared/saves/one'");
    game.assert_clean();
    assert_eq!(game.cook().counts(), [0, 7, 0]);
    library.write("lib.wgsl", "const GLOW = 2.0;").write("fox.bin", [0; 48]);
    assert_eq!(game.cook().counts(), [3, 4, 0]);
    assert!(game.write_image("shared/a.png", 1).cook().problems()[0].contains("has this name too"));
}

/// Waits until a world's second region has `block`, and returns the regions that changed on the way.
#[track_caller]
fn until(watch: &Watch, world: &str, block: &str) -> Vec<String> {
    let (name, mut changed) = (AssetName::new(world).with_part("region", "-1.0"), Vec::new());
    let is_there = || {
        watch
            .shelf()
            .read(&name)
            .unwrap()
            .is_some_and(|it| first_state(&decode(&name, &it).unwrap()) == block)
    };
    while !(changed.contains(&name) && is_there()) {
        changed.extend(watch.next(PATIENCE).expect("an update").assets);
    }
    changed.iter().filter_map(|asset| Some(asset.split().1?.1.into())).collect()
}

#[test]
fn a_watch_follows_saves_inside_and_outside_the_game() {
    let (game, outside) = (Game::new(), tempfile::tempdir().unwrap());
    let [first, late] = ["first", "later/on"].map(|name| outside.path().join(name));
    write_save(&first, "dirt");
    write_save(&game.path("inside"), "dirt");
    let sources = format!("[sources]\nfirst = '{}'\n", first.display());
    game.write("maquette.toml", &sources);
    let (watch, _) = Project::find(game.root()).unwrap().watch(Drafts::Wanted, &|_| {}).unwrap();
    let (lone, ..) = Watch::lone_file(&first).unwrap();

    write_save(&first, "sand");
    assert_eq!(until(&watch, "first", "sand"), ["-1.0"]);
    assert_eq!(until(&lone, "first", "sand"), ["-1.0"]);
    game.write_image("inside/icon.png", 1);
    write_save(&game.path("inside"), "sand");
    assert_eq!(until(&watch, "inside", "sand"), ["-1.0"]);
    assert_eq!(watch.shelf().read(&"inside/icon.png".into()), Ok(None));

    write_save(&game.path("worlds/new"), "clay");
    until(&watch, "worlds/new", "clay");
    game.write("maquette.toml", format!("{sources}late = '{}'", late.display()));
    while !watch.next(PATIENCE).unwrap().problems.iter().any(|it| it.cause().contains("nothing at")) {}
    write_save(&late, "gravel");
    until(&watch, "late", "gravel");

    // A backup is put in its place.
    write_save(&outside.path().join("backup"), "ice");
    fs::rename(&first, outside.path().join("old")).unwrap();
    fs::rename(outside.path().join("backup"), &first).unwrap();
    until(&watch, "first", "ice");
    until(&lone, "first", "ice");
    write_save(&first, "snow");
    until(&watch, "first", "snow");
}

#[test]
fn mv_carries_a_save_its_settings_its_table_and_their_textures() {
    let game = showing("a");
    write_save(&game.path("a"), "mod:marble");
    game.write_image("marble.png", 9).write("my.blocks.toml", "blocks.'mod:marble'.texture = 'marble.png'");
    game.write("maquette.toml", "[import.a]\nblocks = 'my.blocks.toml'");
    game.assert_clean();
    for (from, to) in
        [("a", "worlds/b"), ("my.blocks.toml", "worlds/b.blocks.toml"), ("marble.png", "art/m.png")]
    {
        assert_eq!(game.run(&["mv", &format!("assets/{from}"), &format!("assets/{to}")]).code, 0);
        game.assert_clean();
    }
    game.write_image("art/m.png", 200);
    assert_eq!(game.cook().counts(), [2, 1, 0]);
}

#[test]
fn a_mod_can_place_the_games_world_or_replace_it() {
    let game = showing("a");
    write_save(&game.path("a"), "dirt");
    assert_eq!(game.run(&["pack", "--out", "game.bundle"]).code, 0);
    let (of_level, of_world) = (showing("a"), tempfile::tempdir().unwrap());
    of_level.write("more.level.toml", "nodes.b.voxels = 'a'");
    write_save(&of_world.path().join("a"), "sand");
    for (folder, wanted) in
        [(of_level.path(""), "more.level.toml"), (of_world.path().into(), "a#region/-1.0")]
    {
        let ran = game.run(&[
            "pack",
            folder.to_str().unwrap(),
            "--patch-of=game.bundle",
            "--as=mod",
            "--out=mod.bundle",
        ]);
        assert!(ran.code == 0 && ran.problems().is_empty(), "{}", ran.stderr);
        assert!(game.run(&["inspect", "mod.bundle"]).stdout.contains(wanted));
    }
}

#[test]
fn the_files_shown_in_the_page_on_voxels_make_a_game() {
    let (game, home) = (Game::new(), tempfile::tempdir().unwrap());
    let page =
        fs::read_to_string(maquette_testing::workspace().join("docs/voxels.md")).unwrap().replace('\r', "");
    let page = page.replace("```lua\n-- ", "```toml\n# ");
    for block in page.split("```toml\n# ").skip(1).map(|block| block.split("```").next().unwrap()) {
        let (name, text) = block.split_once('\n').unwrap();
        game.write(
            name.trim_start_matches("assets/"),
            text.replace('~', &home.path().to_string_lossy().replace('\\', "/")),
        );
    }
    let mut save = Save::default();
    save.set([0, 40, 0], "300")
        .set([0, 39, 0], "1")
        .write(&home.path().join(".minecraft/saves/Castle"), Layout::Numeric);
    game.write_image("images/treasure.png", 200).assert_clean();
    let Voxels { table, regions, .. } = game.cooked("worlds/castle");
    assert_eq!(regions[0].bounds.unwrap().min.y, 40);
    assert_eq!(table.kinds[table.find("mymod:granite_pillar").unwrap()].boxes.len(), 1);

    let test = "scene.spawn { position = { 0.5, 43, 0.5 }, rotation = { 90, 0, 0 }, script = 'bridge.luau' }
        test.press('mouse:left'); test.equal(scene.find('castle'):block(vector.create(8, 41, 0)), 'minecraft:oak_planks')";
    let played = game.write("../tests/bridge.luau", test).run(&["test"]);
    assert_eq!(played.code, 0, "{}", played.stderr);
}
