//! Saved games and settings, in a folder of the test's own.

use std::{fs, path::Path};

use maquette::{Engine, ProblemKind, Value};

pub fn engine_in(folder: &Path) -> Engine {
    let mut engine = Engine::new();
    engine.use_data_folder(folder);
    engine
}

fn progress() -> Value {
    Value::Table(
        [("gold", 0.1.into()), ("bag", ["rope", "épée"].into()), ("won", false.into())].into_iter().collect(),
    )
}

fn files(folder: &Path) -> Vec<String> {
    let mut names =
        Vec::from_iter(folder.read_dir().unwrap().map(|it| it.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

#[test]
fn saves_and_settings_reach_the_next_run() {
    let folder = tempfile::tempdir().unwrap();
    let mut first = engine_in(folder.path());
    for slot in ["Slot 1", "auto", "auto", "old"] {
        first.write_save(slot, &progress()).unwrap();
    }
    first.delete_save("old").and(first.delete_save("never")).unwrap();
    first.set_setting("volume", 0.5).unwrap();
    (0..30).for_each(|_| first.tick());

    let mut second = engine_in(folder.path());
    assert_eq!(second.save_slots(), ["auto", "slot 1"]);
    assert_eq!((second.read_save("SLOT 1"), second.read_save("old")), (Ok(Some(progress())), Ok(None)));
    assert_eq!((second.setting("volume"), second.setting("other")), (0.5.into(), Value::Nil));
    assert_eq!(files(&folder.path().join("saves")), ["auto.save", "slot 1.save"]);
    second.set_setting("volume", Value::Nil).unwrap();
    drop(second);
    assert_eq!(engine_in(folder.path()).setting("volume"), Value::Nil);
}

#[test]
fn what_cannot_be_kept_is_refused_and_nothing_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let mut engine = engine_in(&folder.path().join("data"));
    for slot in
        ["", "..", "../a", "a/b", "a\\b", "/a", "c:a", "a.b", " a", "CON", "com1", "a\0", &"a".repeat(65)]
    {
        assert_eq!(engine.write_save(slot, &progress()).unwrap_err().kind(), ProblemKind::Invalid, "{slot}");
        assert!(engine.read_save(slot).is_err() && engine.delete_save(slot).is_err());
    }
    let deep = (0..40).fold(Value::Nil, |inner, _| [inner].into());
    for value in [deep, [f64::NAN].into(), "x".repeat(9 << 20).into()] {
        assert!(engine.write_save("a", &value).is_err() && engine.set_setting("a", value).is_err());
    }
    drop(engine);
    assert!(files(folder.path()).is_empty());

    let mut in_memory = Engine::new();
    let written = (0..2000).take_while(|slot| in_memory.write_save(&slot.to_string(), &Value::Nil).is_ok());
    assert_eq!(written.count(), 1000);
    assert!(in_memory.write_save("7", &progress()).is_ok());
}

#[test]
fn a_damaged_save_is_reported_and_left_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saves/a.save");
    engine_in(folder.path()).write_save("a", &progress()).unwrap();
    let whole = fs::read(&path).unwrap();
    let altered = (0..whole.len()).map(|at| [&whole[..at], &[whole[at] ^ 4], &whole[at + 1..]].concat());
    for damaged in (0..whole.len()).map(|length| whole[..length].to_vec()).chain(altered) {
        fs::write(&path, &damaged).unwrap();
        let mut engine = engine_in(folder.path());
        assert_eq!(engine.read_save("a").unwrap_err().file().map(Path::new), Some(&*path));
        assert!(engine.write_save("a", &progress()).is_err());
        assert_eq!(fs::read(&path).unwrap(), damaged);
    }
    let (damaged, mut engine) = (fs::read(&path).unwrap(), engine_in(folder.path()));
    engine.delete_save("a").and(engine.write_save("a", &progress())).unwrap();
    assert_eq!(fs::read(folder.path().join("saves/a.save.damaged1")).unwrap(), damaged);

    fs::write(folder.path().join("settings.save"), "volume = 3").unwrap();
    engine.set_setting("volume", 1).unwrap();
    assert!(engine.scene().take_problems()[0].file().unwrap().ends_with("settings.save"));
    assert_eq!(engine.setting("volume"), 1.into());
    drop(engine);
    assert_eq!(fs::read(folder.path().join("settings.save")).unwrap(), b"volume = 3");
}
