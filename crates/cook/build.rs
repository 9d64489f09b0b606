//! Hashes the code that decides what is cooked, so that a cache never outlives a change to it.

use std::{
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    path::Path,
};

fn hash_files(path: &Path, hasher: &mut DefaultHasher) {
    let Ok(entries) = fs::read_dir(path) else { return fs::read(path).ok().hash(hasher) };
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths.iter().for_each(|path| hash_files(path, hasher));
}

fn main() {
    let mut hasher = DefaultHasher::new();
    // A published crate has no neighbours; its version number stands for them.
    for folder in ["src", "../format/src", "../core/src", "../text/src", "../voxel/src"]
        .into_iter()
        .filter(|folder| Path::new(folder).exists())
    {
        println!("cargo::rerun-if-changed={folder}");
        hash_files(Path::new(folder), &mut hasher);
    }
    println!("cargo::rustc-env=MAQUETTE_COOKER_HASH={:016x}", hasher.finish());
}
