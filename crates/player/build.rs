//! Names the build by its code, so that `maquette` and the games that it packs compare hashes with one another.

#[path = "../core/hash_sources.rs"]
mod hash_sources;

use std::{
    env,
    hash::{Hash, Hasher},
};

/// What can change how a game plays.
const CRATES: &str = "core format voxel assets animation scene physics audio text hud runtime script";

fn main() {
    let paths = CRATES.split(' ').map(|name| format!("../{name}/src")).chain(["../../Cargo.lock".into()]);
    let mut hasher = hash_sources::hash_sources(paths);
    let compiler = std::process::Command::new(env::var_os("RUSTC").unwrap_or_default()).arg("-V").output();
    compiler.map(|output| output.stdout).ok().hash(&mut hasher);
    ["TARGET", "PROFILE", "CARGO_ENCODED_RUSTFLAGS"].map(env::var_os).hash(&mut hasher);
    println!("cargo::rustc-env=MAQUETTE_BUILD={}+{:016x}", env!("CARGO_PKG_VERSION"), hasher.finish());
}
