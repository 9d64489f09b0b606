//! `cargo xtask bench`: builds the benchmarks and their peer, and has them compared.

use std::process::Command;

use crate::{Result, cargo, run, setup, target_folder, workspace};

pub fn compare(flags: &[&str]) -> Result {
    let shared = workspace().join("../shared");
    let (peer, built) = (shared.join("peers/bevy"), target_folder().join("peer"));
    if !peer.is_dir() {
        return Err(format!("{} is missing, and with it the peer to compare with", peer.display()));
    }
    setup::install_missing(setup::Purpose::Draw);
    run(cargo("build --locked --release --workspace --target-dir").arg(target_folder()))?;
    run(cargo("build --locked --release --target-dir").arg(&built).current_dir(&peer))?;

    let mut versus = Command::new(target_folder().join("release/maquette-bench"));
    versus.arg("versus").args(flags).arg("--peer").arg(peer.join("run.sh")).env("CARGO_TARGET_DIR", built);
    versus.arg("--fox").arg(shared.join("corpus/models/gltf/Fox.glb"));
    run(versus.arg("--pictures").arg(target_folder().join("pictures")))
}
