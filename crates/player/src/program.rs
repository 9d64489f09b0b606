//! The `main` of a game: the player that `maquette pack` copies, or a program written in Rust.

use std::{hint::black_box, process::ExitCode};

use clap::Parser;
use maquette_bundle::{GAME_BUNDLE, PLAYER_MARK, Stack};
use maquette_format::Result;
use maquette_runtime::Engine;

use crate::{Flags, console, cooked::Cooked, log_crashes, mounts, name_build, play, prepare, quiet_driver};

/// Plays the game.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(flatten)]
    flags: Flags,
}

/// Plays the game whose bundles lie beside the executable.
pub fn main() -> ExitCode {
    name_build();
    run(false, |_| Ok(|_: &mut Engine| Ok(())))
}

/// The same with game code, which makes the executable a build of its own. Until it is packed, it plays the cooked
/// files of its game's folder.
pub fn main_with<Update: FnMut(&mut Engine) -> Result<()>>(
    start: impl FnOnce(&mut Engine) -> Result<Update>,
) -> ExitCode {
    run(true, start)
}

fn run<Update: FnMut(&mut Engine) -> Result<()>>(
    may_be_unpacked: bool,
    start: impl FnOnce(&mut Engine) -> Result<Update>,
) -> ExitCode {
    black_box(PLAYER_MARK);
    console::attach();
    quiet_driver();
    log_crashes();
    let Arguments { flags } = Arguments::parse();
    let engine = &mut Engine::new();
    let played = mounts::own_folder().and_then(|folder| {
        let is_unpacked = may_be_unpacked && !folder.join(GAME_BUNDLE).exists();
        let (mut cooked, mut bundles) = match is_unpacked.then(Cooked::find_game).flatten() {
            Some(game) => (Some(Cooked::mount(&game, engine)?), Stack::default()),
            None => (None, Stack::of_installed(&folder)?),
        };
        bundles.push_mods(&flags.mods)?;
        let game = mounts::mount_stack(engine, &bundles)?;
        let level = prepare(engine, &game, &flags)?;
        engine.scene().load_level(level.as_deref().unwrap_or(game.start.as_str()))?;
        let mut update = start(engine)?;
        // A damaged texture ends the game too: a placeholder would pass for the game's own look.
        bundles.health()?;
        play(engine, &game, &flags, &mut |engine| {
            cooked.iter_mut().for_each(|cooked| cooked.reload(engine));
            bundles.health().and_then(|()| update(engine))
        })?;
        bundles.health()
    });
    let Err(problem) = played else { return ExitCode::SUCCESS };
    problem.print();
    if !flags.headless {
        console::alert(&problem);
    }
    ExitCode::FAILURE
}
