//! Bundles to test with.

use std::{fs, io::Cursor};

use fastrand::Rng;
use maquette_bundle::{Blob, Bundle, Role, Writer};
use maquette_format::Result;

/// A name and its bytes, or nothing for a removal.
pub type Asset<'a> = (&'a str, Option<&'a [u8]>);

pub fn noise(seed: u64, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

/// `base` and `state` stand for versions of a game.
pub fn versioned(role: Role, [base, state]: [u8; 2], assets: &[Asset]) -> Vec<u8> {
    let mut writer = Writer::new(Cursor::new(Vec::new()), role, [base; 16], [state; 16]).unwrap();
    for &(name, bytes) in assets {
        match bytes {
            Some(bytes) => writer.add(&name.into(), "image", &Blob::new(bytes.into())).unwrap().unwrap(),
            None => writer.remove(&name.into()).unwrap(),
        }
    }
    writer.finish().unwrap().into_inner()
}

pub fn bundle(assets: &[Asset]) -> Vec<u8> {
    versioned(Role::Mod, [0, 0], assets)
}

pub fn open(bytes: &[u8]) -> Result<Bundle> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("test.bundle");
    fs::write(&path, bytes).unwrap();
    Bundle::open(&path)
}

pub fn read(bundle: &Bundle, name: &str) -> Option<Vec<u8>> {
    Some(bundle.find(&name.into()).unwrap()?.read().unwrap().into())
}
