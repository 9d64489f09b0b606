//! Recordings of a small game that takes in everything that can come from outside.

use std::{fs, path::Path};

use maquette::{
    Camera, Engine, Game, NodeDesc, ProblemKind, Value,
    glam::{Vec3, vec2, vec3},
};

use crate::saves::engine_in;

const TICKS: u64 = 24;

fn set_up(engine: &mut Engine) {
    engine.input().define("go", "key:w").unwrap();
    engine.scene().spawn(NodeDesc::new().camera(Camera::default()).position(Vec3::Z * -3.0)).unwrap();
    engine.scene().spawn(NodeDesc::new().name("box").mesh("builtin:cube")).unwrap();
}

/// One tick. Returns all that it learnt, which also goes into the scene.
fn step(engine: &mut Engine, picks: bool) -> String {
    engine.tick();
    let input = engine.input();
    let controls =
        (input.held("go"), input.axis("pad:left_stick"), input.mouse_motion(), input.mouse_wheel());
    let mut learnt = format!("{controls:?} {} {} {}", engine.random(), engine.clock(), engine.size());
    if engine.ticks() % 8 == 3 {
        let read = ["old", "bad", "new"].map(|slot| engine.read_save(slot).map_err(|problem| problem.kind()));
        let written = ["new", "blocked"]
            .map(|slot| engine.write_save(slot, &engine.ticks().to_string().into()).is_ok());
        learnt += &format!("{read:?} {written:?} {:?} {:?}", engine.save_slots(), engine.setting("volume"));
        engine.set_setting("volume", engine.ticks() as u32).unwrap();
    }
    if picks && engine.ticks() % 8 == 1 {
        engine.request_pick(8, 8);
        learnt += &format!("{:?}", engine.pick(0, 0).unwrap());
    }
    learnt += &format!("{:?}", engine.take_picks());
    let node = engine.scene().find("box").unwrap();
    engine.scene().set(node, "custom.learnt", learnt.as_str()).unwrap();
    learnt
}

/// Plays as a window would, and returns what each tick learnt.
fn play_live(engine: &mut Engine, picks: bool) -> Vec<String> {
    let tick = |tick: u64| {
        engine.set_size(16 + tick as u32 / 10, 16);
        engine.input().send("key:j", tick % 5 < 2);
        engine.input().send_axis("pad1:left_stick", vec2(0.04 * tick as f32, 0.1));
        engine.input().send_mouse_position(vec2(0.3, 1.0) * (tick * tick) as f32);
        engine.input().send_mouse_wheel((tick % 2) as f32);
        step(engine, picks)
    };
    (0..TICKS).map(tick).collect()
}

fn record(path: &Path, finish: bool) -> Vec<String> {
    let mut engine = Engine::new();
    set_up(&mut engine);
    engine.record(path).unwrap();
    let learnt = play_live(&mut engine, false);
    finish.then(|| engine.finish_recording().unwrap());
    learnt
}

fn replay(engine: &mut Engine, path: &Path, picks: bool, mut meddle: impl FnMut(&mut Engine)) -> Vec<String> {
    engine.replay(path).unwrap();
    set_up(engine);
    let mut learnt = Vec::new();
    while engine.is_replaying() {
        // None of this may reach the game.
        engine.input().send("key:w", true);
        engine.set_size(5, 5);
        learnt.push(step(engine, picks));
        meddle(engine);
    }
    learnt
}

#[test]
fn all_that_a_window_brought_comes_back_and_the_players_files_are_not_touched() {
    let folder = tempfile::tempdir().unwrap();
    let (data, saves) = (folder.path(), folder.path().join("saves"));
    let mut earlier = engine_in(data);
    set_up(&mut earlier);
    earlier.write_save("old", &"gold".into()).and(earlier.rebind("go", "key:j")).unwrap();
    earlier.set_setting("volume", 0.25).unwrap();
    drop(earlier);
    fs::write(saves.join("bad.save"), "?").unwrap();
    // The place of the draft is taken, so the write fails.
    fs::create_dir(saves.join(format!("blocked.save.{}.new", std::process::id()))).unwrap();

    let mut live = engine_in(data);
    set_up(&mut live);
    let path = live.go_live(&Game::default()).unwrap();
    let learnt = play_live(&mut live, true);
    live.finish_recording().unwrap();
    for sign in ["(true, ", "gold", "Err(Invalid)", "[true, false]", "0.25", "Some(Hit", "[18, 16]"] {
        assert!(learnt.iter().any(|tick| tick.contains(sign)), "{sign}\n{learnt:#?}");
    }
    assert!(live.seed() != 0 && live.clock() > 1.7e9);

    fs::remove_dir_all(&saves).unwrap();
    let settings = fs::read(data.join("settings.save")).unwrap();
    let mut again = engine_in(data);
    assert_eq!(replay(&mut again, &path, true, |_| ()), learnt);
    assert_eq!((again.finish_recording(), again.state_hash()), (Ok(()), live.state_hash()));
    again.use_data_folder(data);
    again.write_save("late", &Value::Nil).and(again.set_setting("volume", 9)).unwrap();
    again.tick();
    assert!(!again.input().held("go") && again.input().axis("pad:left_stick").x == 0.0);
    drop(again);
    assert!(!saves.exists() && fs::read(data.join("settings.save")).unwrap() == settings);
}

#[test]
fn only_the_last_few_runs_are_kept() {
    let folder = tempfile::tempdir().unwrap();
    let runs = Vec::from_iter((0..8).map(|_| engine_in(folder.path()).go_live(&Game::default()).unwrap()));
    assert!(runs.iter().map(|run| run.exists()).eq((0..8).map(|run| run >= 3)));
}

#[test]
fn a_replay_that_diverges_says_at_which_tick() {
    let file = tempfile::NamedTempFile::new().unwrap();
    record(file.path(), true);
    for tick in [1, 13, TICKS] {
        let mut engine = Engine::new();
        replay(&mut engine, file.path(), false, |engine| {
            let node = engine.scene().find("box").filter(|_| engine.ticks() == tick);
            node.into_iter()
                .for_each(|node| engine.scene().set_position(node, vec3(0.0, 1e-30, 0.0)).unwrap());
        });
        assert!(
            engine.finish_recording().unwrap_err().cause().contains(&format!("diverges at tick {tick}:"))
        );
        assert_eq!(engine.divergence(), Some(tick));
    }
}

#[test]
fn a_run_that_crashed_plays_as_far_as_it_came() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (learnt, mut engine) = (record(file.path(), false), Engine::new());
    assert_eq!(replay(&mut engine, file.path(), false, |_| ()), learnt);
    assert!(
        engine.finish_recording().is_ok() && engine.scene().take_problems()[0].cause().contains("cut off")
    );

    let bytes = fs::read(file.path()).unwrap();
    fs::write(file.path(), &bytes[..bytes.len() / 2]).unwrap();
    let half = replay(&mut Engine::new(), file.path(), false, |_| ());
    assert!(half.len() > 5 && half[..half.len() - 1] == learnt[..half.len() - 1]);
}

#[test]
fn every_cut_and_every_altered_byte_of_a_finished_recording_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    record(file.path(), true);
    let whole = fs::read(file.path()).unwrap();
    let altered =
        (0..whole.len()).map(|at| [&whole[..at], &[whole[at] ^ 1 << (at % 8)], &whole[at + 1..]].concat());
    for damaged in (0..whole.len()).map(|length| whole[..length].to_vec()).chain(altered) {
        // Some file systems wait for the disk when a file is written over.
        fs::remove_file(file.path()).and_then(|()| fs::write(file.path(), &damaged)).unwrap();
        let problem = Engine::new().replay(file.path()).unwrap_err();
        assert!(matches!(problem.kind(), ProblemKind::Invalid | ProblemKind::Unsupported), "{problem}");
        assert_eq!(
            (problem.file().map(Path::new), fs::read(file.path()).unwrap()),
            (Some(file.path()), damaged)
        );
    }
}

/// Written here by the manual's description, so that no change to the engine's writer can hide one to its reader.
#[test]
fn a_version_1_recording_from_another_build_feeds_its_input() {
    let entries: [&[u8]; 8] = [
        b"\xa1\x65start\xa2\x65build\x63old\x65level\x61a",
        b"\xa1\x61t\x07",
        b"\xa1\x64seed\x18\x2a",
        b"\xa1\x64size\x82\x18\x40\x18\x20",
        b"\xa1\x61i\xa1\x61c\x82\x65key:w\x82\xfa\x3f\x80\0\0\xfa\0\0\0\0",
        b"\xa1\x61t\x08",
        b"\xa1\x61i\xa1\x61w\xfa\x40\0\0\0",
        b"\xa1\x63end\x61?",
    ];
    let (mut bytes, mut crc) = (b"MAQPLAY\n\x01\0\0\0\0\0\0\0\0\0\0\0".to_vec(), !0_u32);
    for entry in entries {
        for byte in entry {
            crc = (0..8).fold(crc ^ u32::from(*byte), |crc, _| crc >> 1 ^ ((crc & 1) * 0xedb8_8320));
        }
        bytes.extend([&[entry.len() as u8], entry, &(!crc as u16).to_le_bytes()].concat());
    }
    let (file, mut engine) = (tempfile::NamedTempFile::new().unwrap(), Engine::new());
    fs::write(file.path(), bytes).unwrap();
    assert_eq!(engine.replay(file.path()).unwrap().as_deref(), Some("a"));
    engine.tick();
    assert!(engine.input().pressed("key:w") && engine.seed() == 42 && engine.size() == (64, 32).into());
    engine.tick();
    assert!(engine.input().held("key:w") && engine.input().mouse_wheel() == 2.0 && !engine.is_replaying());
    assert!(
        engine.finish_recording().is_ok()
            && engine.scene().take_problems()[0].cause().contains("another build")
    );
}
