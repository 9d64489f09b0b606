//! For the build scripts of `cook` and `player`, which name a build by its code. It is no part of `core` itself.

use std::{
    fs,
    hash::{DefaultHasher, Hash},
    path::Path,
};

/// Hashes these files and folders, and has Cargo run the build script again when one changes.
pub fn hash_sources(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> DefaultHasher {
    let mut hasher = DefaultHasher::new();
    for path in paths.into_iter().filter(|path| path.as_ref().exists()) {
        println!("cargo::rerun-if-changed={}", path.as_ref().display());
        hash_files(path.as_ref(), &mut hasher);
    }
    hasher
}

fn hash_files(path: &Path, hasher: &mut DefaultHasher) {
    let Ok(entries) = fs::read_dir(path) else { return fs::read(path).ok().hash(hasher) };
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths.iter().for_each(|path| hash_files(path, hasher));
}
