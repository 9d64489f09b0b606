//! Mounts a game, packed or cooked, with its mods on top.

use std::path::PathBuf;

use maquette::{Engine, Game, Problem, Result};
use maquette_assets::BundleMount;
use maquette_bundle::Stack;

/// Mounts the packed game that this executable belongs to, and returns its settings and its bundles.
pub fn mount_packed(engine: &mut Engine, mods: &[PathBuf]) -> Result<(Game, Stack)> {
    // Through any link, such as one on a desktop.
    let executable = std::env::current_exe().and_then(|path| path.canonicalize());
    let executable = executable.map_err(|error| Problem::io("find", "this program".as_ref(), &error))?;
    let mut stack = Stack::of_installed(executable.parent().unwrap_or(&executable))?;
    stack.push_mods(mods)?;
    Ok((mount_stack(engine, &stack)?, stack))
}

/// Mounts mods over a game that is mounted already, and returns its settings.
pub fn mount_mods(engine: &mut Engine, mods: &[PathBuf]) -> Result<Game> {
    let mut stack = Stack::default();
    stack.push_mods(mods)?;
    mount_stack(engine, &stack)
}

fn mount_stack(engine: &mut Engine, stack: &Stack) -> Result<Game> {
    stack.warnings.iter().for_each(Problem::print);
    let assets = engine.scene().assets();
    stack.bundles.iter().for_each(|bundle| assets.push_mount(BundleMount(bundle.clone())));
    Ok(Game::clone(&*assets.load(Game::ASSET)?.get()))
}
