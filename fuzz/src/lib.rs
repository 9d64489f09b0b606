//! Internal to Maquette: what each fuzz target does with its bytes, and the files that it starts from.
//!
//! Checksums and compression are put on after the fuzzer has made its changes, so that they do not hide the parser.

mod runtime;
mod sources;

use std::{
    fs,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use maquette::Result;
pub use runtime::{ASSETS, BUNDLES, RECORDINGS, SAVES};
pub use sources::{COLLADA, GLTF, LEVELS, OBJ, REGIONS, VOX};
use tempfile::TempDir;

pub struct Target {
    /// Files that `feed` accepts.
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// An error is a refusal. A panic, a hang or a huge allocation is a finding.
    pub feed: fn(&[u8]) -> Result<()>,
}

#[macro_export]
macro_rules! fuzz {
    ($target:ident) => {
        libfuzzer_sys::fuzz_target!(init: $crate::$target.sow(env!("CARGO_BIN_NAME")), |bytes: &[u8]| {
            _ = ($crate::$target.feed)(bytes);
        });
    };
}

impl Target {
    /// Writes the seeds where cargo-fuzz looks for them.
    pub fn sow(&self, name: &str) {
        let folder = maquette_testing::workspace().join("fuzz/corpus").join(name);
        fs::create_dir_all(&folder).unwrap();
        for (index, seed) in (self.seeds)().iter().enumerate() {
            fs::write(folder.join(format!("seed{index}")), seed).unwrap();
        }
    }
}

/// One of the compatibility fixtures, which have a small file of every kind.
fn fixture(path: &str) -> PathBuf {
    maquette_testing::workspace().join("tests/compat/0.1").join(path)
}

fn read(path: impl AsRef<Path>) -> Vec<u8> {
    fs::read(maquette_testing::workspace().join(path)).unwrap()
}

fn scratch() -> &'static Path {
    static FOLDER: LazyLock<(TempDir, PathBuf)> = LazyLock::new(|| {
        let folder = tempfile::tempdir().unwrap();
        let real = folder.path().canonicalize().unwrap();
        (folder, real)
    });
    &FOLDER.1
}

fn write(name: &str, bytes: &[u8]) -> PathBuf {
    let path = scratch().join(name);
    maquette_testing::saves::write_old(&path, bytes);
    path
}

#[test]
fn each_target_accepts_its_seeds_and_refuses_their_halves() {
    let all = [ASSETS, BUNDLES, COLLADA, GLTF, LEVELS, OBJ, RECORDINGS, REGIONS, SAVES, VOX];
    for (index, target) in all.iter().enumerate() {
        let seeds = (target.seeds)();
        seeds.iter().for_each(|seed| (target.feed)(seed).unwrap());
        let is_refused =
            |seed: &Vec<u8>| (target.feed)(&[&seed[..seed.len() / 2], b"\nf \xff"].concat()).is_err();
        assert!(seeds.iter().any(is_refused), "target {index}");
    }
    fs::remove_dir_all(scratch()).unwrap();
}
