//! Names the build by its code, so that `maquette` and the games that it packs compare hashes with one another.

use std::{
    env, fs,
    hash::{DefaultHasher, Hash, Hasher},
    path::Path,
};

/// What can change how a game plays. A published crate has no neighbours; its version number stands for them.
const CRATES: &str = "core format voxel assets animation scene physics audio text hud runtime script";

fn hash_files(path: &Path, hasher: &mut DefaultHasher) {
    let Ok(entries) = fs::read_dir(path) else { return fs::read(path).ok().hash(hasher) };
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths.iter().for_each(|path| hash_files(path, hasher));
}

fn main() {
    let mut hasher = DefaultHasher::new();
    let paths = CRATES.split(' ').map(|name| format!("../{name}/src")).chain(["../../Cargo.lock".into()]);
    for path in paths.filter(|path| Path::new(path).exists()) {
        println!("cargo::rerun-if-changed={path}");
        hash_files(Path::new(&path), &mut hasher);
    }
    let compiler = std::process::Command::new(env::var_os("RUSTC").unwrap_or_default()).arg("-V").output();
    compiler.map(|output| output.stdout).ok().hash(&mut hasher);
    ["TARGET", "PROFILE", "CARGO_ENCODED_RUSTFLAGS"].map(env::var_os).hash(&mut hasher);
    println!("cargo::rustc-env=MAQUETTE_BUILD={}+{:016x}", env!("CARGO_PKG_VERSION"), hasher.finish());
}
