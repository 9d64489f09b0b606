//! Input maps, saves and recordings, through the command and the packed player.

use std::{fs, process::Command, time::Duration};

use maquette::Engine;
use maquette_cli::live::Live;
use maquette_cook::{Drafts, Project};

use crate::game::{Game, LEVEL, Ran, maquette};

const MAP: &str = "controls.input.toml";

fn scripted(body: &str) -> Game {
    let game = Game::new();
    game.write(LEVEL, "nodes.eye.camera = {}\nnodes.a.script = 'a.luau'");
    game.write("a.luau", format!("local A = {{}}\nfunction A:update(dt) {body} end\nreturn A"));
    game
}

fn headless(game: &Game, flags: &str) -> Ran {
    game.run(&format!("run --headless --size 8x8 {flags}").split(' ').collect::<Vec<_>>())
}

#[test]
fn mistakes_in_a_map_are_shown_where_they_are() {
    let game = Game::new();
    for (marked, words) in [
        ("jump = ['key:w', §'key:spcae']", &["error", "\"key:space\""][..]),
        ("§jump = 'space'", &["error", "\"key:space\""]),
        ("jump = [§'gamepad:south']", &["error", "\"pad:south\""]),
        ("move = [{ up = 'key:w', §dwon = 'key:s' }]", &["error", "`down`"]),
        ("move = [§{ up = 'key:w', control = 'key:s' }]", &["error", "either"]),
        ("look = { control = 'pad:right_stick', §dead_zone = 1 }", &["error", "under 1"]),
        ("jump = [§3]", &["error", "a control"]),
        ("§'key:w' = 'key:s'", &["error", "colon"]),
    ] {
        game.assert_problem(MAP, &format!("[actions]\n{marked}"), words);
    }
    game.assert_problem(MAP, "[§action]\njump = 'key:w'", &["warning", "`actions`"]);
}

#[test]
fn maps_that_are_saved_added_or_deleted_reach_the_running_game() {
    let (game, mut engine) = (Game::new(), Engine::new());
    game.write(MAP, "actions.jump = 'key:a'");
    let (watch, _) = Project::find(game.root()).unwrap().watch(Drafts::Wanted, &|_| {}).unwrap();
    let live = Live::mount(watch, &mut engine);
    engine.input().send("key:b", true);
    let mut wait_for = |held: [bool; 2]| loop {
        engine.tick();
        if ["jump", "dash"].map(|action| engine.input().held(action)) == held {
            break;
        }
        live.reload(&mut engine, Duration::from_secs(60)).unwrap();
    };
    wait_for([false, false]);
    game.write(MAP, "actions.jump = 'key:b'");
    wait_for([true, false]);
    game.write("more/b.input.toml", "actions.dash = 'key:b'");
    wait_for([true, true]);
    fs::remove_file(game.path(MAP)).unwrap();
    wait_for([false, true]);

    let mut mounted = Engine::new();
    game.assert_clean();
    mounted.scene().assets().mount(game.root().join(".maquette/cooked")).unwrap();
    assert!(mounted.input().actions().eq(["dash"]));
}

#[test]
fn a_packed_game_has_its_maps_and_its_mods_and_its_recordings_are_compared_by_the_command() {
    let game = scripted(
        "self.node.position += vector.one * math.random(); print(table.concat(input.actions(), ' '))",
    );
    game.write("maquette.toml", "name = 'Packed'").write(MAP, "actions.jump = 'key:a'");
    game.write("../mod/extra.input.toml", "actions.dash = 'key:b'");
    for line in ["pack --out dist", "pack mod --patch-of dist --out a.bundle"] {
        assert_eq!(game.run(&line.split(' ').collect::<Vec<_>>()).code, 0);
    }
    let flags = "--headless --size 8x8 --ticks 2 --seed 5 --data data --mod a.bundle --record a.replay";
    let mut player = Command::new(game.root().join(format!("dist/Packed{}", std::env::consts::EXE_SUFFIX)));
    let packed = Ran::from(player.args(flags.split(' ')).current_dir(game.root()).output().unwrap());
    assert_eq!((packed.code, &*packed.stdout), (0, "dash jump\ndash jump\n"), "{}", packed.stderr);
    let again = headless(&game, "--replay a.replay --mod a.bundle");
    assert!(
        again.code == 0 && again.stdout == packed.stdout && !again.stderr.contains("build"),
        "{}",
        again.stderr
    );
}

#[test]
fn a_replay_has_its_recordings_level_and_seed_and_says_where_a_changed_game_diverges() {
    let script = |limit: u32| {
        format!("self.sum = (self.sum or 0) + math.random(); self.late = game.ticks() > {limit}")
    };
    let game = scripted(&script(50));
    fs::rename(game.path(LEVEL), game.path("other.level.toml")).unwrap();
    game.write(LEVEL, "");
    let flags = "--size 8x8 --level other.level.toml --ticks 30";
    let [plain, same] = [(); 2].map(|()| game.report(flags).1["state_hash"].clone());
    let recorded = game.report(&format!("{flags} --seed 7 --record runs/a.replay")).1;
    assert!(plain == same && plain != recorded["state_hash"]);
    assert_eq!(game.report("--replay runs/a.replay").1, recorded);
    assert_eq!(game.report(&format!("{flags} --seed 7")).1, recorded, "recording changes nothing");
    game.write(
        "../tests/a.luau",
        "test.replay('a.replay'); test.equal({ game.ticks(), game.level() }, { 30, 'other.level.toml' })",
    );
    fs::copy(game.root().join("runs/a.replay"), game.root().join("tests/a.replay")).unwrap();
    let tested = game.run(&["test"]);
    assert!(tested.code == 0 && !tested.stderr.contains("another build"), "{}", tested.stderr);
    assert_eq!(game.report("--replay runs/a.replay --ticks 4").1["ticks"], 4);

    game.write("a.luau", fs::read(scripted(&script(20)).path("a.luau")).unwrap());
    let diverged = headless(&game, "--replay runs/a.replay");
    assert!(diverged.code == 1 && diverged.stderr.contains("diverges at tick 21:"), "{}", diverged.stderr);

    let path = game.root().join("runs/a.replay");
    let cut = fs::read(&path).unwrap()[..200].to_vec();
    fs::write(&path, &cut).unwrap();
    let refused = headless(&game, "--replay runs/a.replay --record runs/a.replay");
    assert!(
        refused.code == 1 && refused.stderr.contains("a.replay: this recording is damaged"),
        "{}",
        refused.stderr
    );
    assert_eq!(fs::read(&path).unwrap(), cut);
}

#[test]
fn the_hash_does_not_depend_on_the_count_of_threads() {
    // Enough nodes under one that moves for their transforms to be shared among threads.
    let game = scripted(
        "if not self.last then for i = 1, 33000 do self.last = scene.spawn({ parent = self.node, position = { i, 0, 0 } }) end end
         self.node.euler += vector.one; scene.raycast(vector.zero, vector.one); self.seen = self.last.world_position",
    );
    for (threads, flags) in [("1", "--ticks 3 --record a.replay"), ("4", "--replay a.replay")] {
        let mut command = maquette();
        command
            .args(format!("run --headless --size 8x8 {flags}").split(' '))
            .env("RAYON_NUM_THREADS", threads);
        let ran = Ran::from(command.current_dir(game.root()).output().unwrap());
        assert!(ran.code == 0 && ran.problems().is_empty(), "{}", ran.stderr);
    }
}

#[test]
fn quitting_ends_a_run_with_the_status_that_the_game_gives() {
    for (status, code) in [("", 0), ("3", 1)] {
        let ran = headless(
            &scripted(&format!("print(1); if game.ticks() == 2 then game.quit({status}) end")),
            "--seed 1",
        );
        assert_eq!((ran.code, &*ran.stdout), (code, "1\n1\n"), "{}", ran.stderr);
    }
}

#[test]
fn the_pages_on_input_and_saves_make_a_game() {
    let game = Game::new();
    let page = |name| {
        fs::read_to_string(maquette_testing::workspace().join("docs").join(name)).unwrap().replace('\r', "")
    };
    let pages = page("input.md") + &page("playing.md");
    for (_, code) in pages.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
        code.lines().next().unwrap().split_once(" assets/").map(|(_, name)| game.write(name, code));
    }
    game.write(
        LEVEL,
        "[nodes]\neye = { camera = {}, script = 'hover.luau' }\na.script = 'progress.luau'
        b.script = 'rebind.luau'",
    );
    let test = "test.hold('key:d'); test.seconds(1); test.press('key:space'); test.near(scene.find('eye').position, { -4 * 61 / 60, 1, 0 })";
    game.write("../tests/hover.luau", test).assert_clean();
    let tested = game.run(&["test"]);
    assert_eq!(tested.code, 0, "{}", tested.stderr);

    let visit = |flags: &str| headless(&game, &format!("--data data {flags}"));
    let visits = ["--ticks 1", "--ticks 1 --record a.replay", "--ticks 1", "--replay a.replay", "--ticks 1"];
    assert_eq!(
        visits.map(|flags| visit(flags).stdout),
        [1, 2, 3, 2, 4].map(|count| format!("visit\t{count}\n"))
    );
    let save = game.root().join("data/saves/auto.save");
    fs::write(&save, "half a sa").unwrap();
    let ran = visit("--ticks 1");
    assert!(ran.code == 0 && ran.stdout.contains("starting anew") && ran.problems()[0].contains("auto.save"));
    assert_eq!(fs::read(save).unwrap(), b"half a sa");

    let is_in_a_range = |name: &&str| name.len() == 1 || name.ends_with(|last: char| last.is_ascii_digit());
    let controls = maquette_format::controls::DEVICES.iter().flat_map(|device| device.1.split(' '));
    assert_eq!(
        controls.filter(|name| !is_in_a_range(name)).find(|name| !pages.contains(&format!("`{name}`"))),
        None
    );
}
