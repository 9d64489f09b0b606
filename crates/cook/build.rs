//! Hashes the code that decides what is cooked, so that a cache never outlives a change to it.

#[path = "../core/hash_sources.rs"]
mod hash_sources;

use std::hash::Hasher;

fn main() {
    let crates = ["cook", "format", "core", "text", "voxel"];
    let hasher = hash_sources::hash_sources(crates.map(|name| format!("../{name}/src")));
    println!("cargo::rustc-env=MAQUETTE_COOKER_HASH={:016x}", hasher.finish());
}
