//! What a shipped game reads.

use std::{
    borrow::Cow,
    cell::RefCell,
    fs,
    sync::{LazyLock, Mutex},
};

use maquette::{Backend, Engine, Result};
use maquette_assets::Mount;
use maquette_bundle::Bundle;
use maquette_format::AssetName;

use crate::{Target, fixture, read, scratch, write};

static GAME: LazyLock<Bundle> = LazyLock::new(|| Bundle::open(&fixture("packed/game.bundle")).unwrap());
static REPLACEMENT: Mutex<Option<(AssetName, Vec<u8>)>> = Mutex::new(None);

struct Replacing;

impl Mount for Replacing {
    fn read(&self, name: &AssetName) -> Result<Option<Cow<'_, [u8]>>> {
        Ok(REPLACEMENT.lock().unwrap().clone().filter(|it| it.0 == *name).map(|it| it.1.into()))
    }
}

/// A byte that picks an asset of the fixture game, and the bytes that replace it. The level is then played and drawn.
pub const ASSETS: Target = Target {
    seeds: || {
        let entries = GAME.entries().map(Result::unwrap).enumerate();
        entries.map(|(index, entry)| [&[index as u8], &*entry.read().unwrap()].concat()).collect()
    },
    feed: |bytes| {
        let Some((index, bytes)) = bytes.split_first() else { return Ok(()) };
        let Some(entry) = GAME.entries().nth(usize::from(*index)) else { return Ok(()) };
        thread_local!(static ENGINE: RefCell<Engine> = fixture_engine().into());
        ENGINE.with_borrow_mut(|engine| play_with(engine, entry?.name(), bytes))
    },
};

fn fixture_engine() -> Engine {
    let mut engine = Engine::with_backend(Backend::Noop);
    engine.set_size(16, 16);
    engine.scene().assets().mount(GAME.path()).unwrap();
    engine.scene().assets().push_mount(Replacing);
    engine.scene().load_level("main.level.toml").unwrap();
    engine.draw().unwrap();
    engine
}

fn play_with(engine: &mut Engine, name: AssetName, bytes: &[u8]) -> Result<()> {
    *REPLACEMENT.lock().unwrap() = Some((name.clone(), bytes.into()));
    let mut play = || {
        engine.scene().assets().reload(&name)?;
        engine.tick();
        engine.draw()
    };
    let outcome = play();
    *REPLACEMENT.lock().unwrap() = None;
    engine.scene().assets().reload(&name).unwrap();
    engine.scene().take_problems();
    outcome
}

pub const BUNDLES: Target = Target {
    seeds: || vec![read(fixture("packed/mods/green.bundle")), read(fixture("packed/game.bundle"))],
    feed: |bytes| {
        let mut bytes = bytes.to_vec();
        if let Some(header) = bytes.first_chunk::<72>() {
            let index_at = u64::from_le_bytes(header[24..32].try_into().unwrap()) as usize;
            let covered = [&header[16..], bytes.get(index_at..).unwrap_or_default()].concat();
            bytes[12..16].copy_from_slice(&crc32fast::hash(&covered).to_le_bytes());
        }
        let bundle = Bundle::open(&write("a.bundle", &bytes))?;
        for entry in bundle.entries().flatten() {
            _ = (bundle.find(&entry.name()), entry.kind(), entry.read());
        }
        bundle.verify()
    },
};

pub const SAVES: Target = Target {
    seeds: || {
        ["saves/auto", "settings", "bindings"].map(|name| read(fixture(&format!("data/{name}.save")))).into()
    },
    feed: |bytes| {
        let mut bytes = bytes.to_vec();
        if let Some((header, data)) = bytes.split_first_chunk_mut::<16>() {
            header[12..].copy_from_slice(&crc32fast::hash(data).to_le_bytes());
        }
        _ = fs::remove_dir_all(scratch().join("data"));
        for name in ["saves/a", "settings", "bindings"] {
            write(&format!("data/{name}.save"), &bytes);
        }
        let mut engine = Engine::with_backend(Backend::Noop);
        engine.use_data_folder(scratch().join("data"));
        engine.tick();
        engine.setting("volume");
        engine.read_save("a").map(drop)
    },
};

pub const RECORDINGS: Target = Target {
    seeds: || vec![read(fixture("game/tests/run.replay"))],
    feed: |bytes| {
        let mut engine = Engine::with_backend(Backend::Noop);
        engine.replay(write("a.replay", &with_checksums(bytes.into())))?;
        _ = (engine.read_save("auto"), engine.save_slots());
        while engine.is_replaying() {
            engine.tick();
        }
        Ok(())
    },
};

/// A recording's length, and the running checksum after each entry.
fn with_checksums(mut bytes: Vec<u8>) -> Vec<u8> {
    let length = (bytes.len() as u64).to_le_bytes();
    bytes
        .get_mut(12..20)
        .filter(|stated| **stated != [0; 8])
        .into_iter()
        .for_each(|stated| stated.copy_from_slice(&length));
    let (mut rest, mut checksum) = (bytes.get_mut(20..).unwrap_or_default(), crc32fast::Hasher::new());
    while let Some(last) = rest.iter().take(3).position(|byte| *byte < 128) {
        let length = rest[..=last].iter().rev().fold(0, |length, byte| length << 7 | usize::from(byte & 127));
        let Some((entry, after)) = rest[last + 1..].split_at_mut_checked(length + 2) else { break };
        checksum.update(&entry[..length]);
        entry[length..].copy_from_slice(&(checksum.clone().finalize() as u16).to_le_bytes());
        rest = after;
    }
    bytes
}
