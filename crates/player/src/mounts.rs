//! Mounts a game, packed or cooked, with its mods on top.

use std::path::PathBuf;

use maquette_assets::BundleMount;
use maquette_bundle::Stack;
use maquette_format::{Game, Problem, Result};
use maquette_runtime::Engine;

/// The folder that this executable lies in, through any link, such as one on a desktop.
pub fn own_folder() -> Result<PathBuf> {
    let executable = std::env::current_exe().and_then(|path| path.canonicalize());
    let executable = executable.map_err(|error| Problem::io("find", "this program".as_ref(), &error))?;
    Ok(executable.parent().unwrap_or(&executable).into())
}

/// Mounts mods over a game that is mounted already, and returns its settings.
pub fn mount_mods(engine: &mut Engine, mods: &[PathBuf]) -> Result<Game> {
    let mut stack = Stack::default();
    stack.push_mods(mods)?;
    mount_stack(engine, &stack)
}

pub fn mount_stack(engine: &mut Engine, stack: &Stack) -> Result<Game> {
    stack.warnings.iter().for_each(Problem::print);
    let assets = engine.scene().assets();
    stack.bundles.iter().for_each(|bundle| assets.push_mount(BundleMount(bundle.clone())));
    Ok(Game::clone(&*assets.load(Game::ASSET)?.get()))
}
