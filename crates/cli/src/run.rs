//! `maquette run`.

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use maquette::{DebugView, Engine, Game};
use maquette_cook::Project;
use maquette_format::{AssetName, Problem, Result};
use maquette_player::{Flags, mount_game, play};

use crate::viewer::Viewer;

#[derive(clap::Args)]
pub struct Args {
    /// A game's folder or any folder inside it, one of its levels, or a lone model
    #[arg(default_value = ".", value_name = "DIR | FILE")]
    path: PathBuf,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(Args { path, flags }: Args) -> Result<ExitCode> {
    path.metadata().map_err(|error| Problem::io("read", &path, &error))?;
    if path.is_dir() || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
        return run_game(&path, &flags);
    }
    if flags.level.is_some() {
        let usage = "--level needs a game's folder, and this is a lone file\n";
        clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, usage).exit();
    }
    let mut engine = Engine::new();
    let mut viewer = Viewer::open(&path, &mut engine)?;
    let game = Game::default().name(&path.file_name().unwrap_or_default().to_string_lossy());
    play(&mut engine, &game, &flags, &mut |engine| viewer.update(engine).and_then(|()| debug_keys(engine)))?;
    Ok(ExitCode::SUCCESS)
}

fn run_game(path: &Path, flags: &Flags) -> Result<ExitCode> {
    let path = path.canonicalize().map_err(|error| Problem::io("read", path, &error))?;
    let project = Project::find(path.parent().filter(|_| path.is_file()).unwrap_or(&path))?;
    let report = project.cook()?;
    report.print_problems();

    let mut engine = Engine::new();
    let game = match mount_game(&mut engine, &project.cooked_folder()) {
        // The settings did not cook, and the report has said why.
        Err(_) if report.failed > 0 => return Ok(ExitCode::FAILURE),
        other => other?,
    };
    let named_by_path =
        path.strip_prefix(project.assets_folder()).ok().filter(|_| path.is_file()).map(Path::to_string_lossy);
    let level =
        AssetName::new(flags.level.as_deref().or(named_by_path.as_deref()).unwrap_or(game.start.as_str()));
    match report.fatal_to(&level) {
        Some(problem) if report.problems.contains(&problem) => return Ok(ExitCode::FAILURE),
        Some(problem) => return Err(problem),
        None => engine.scene().load_level(level)?,
    }
    play(&mut engine, &game, flags, &mut debug_keys)?;
    Ok(ExitCode::SUCCESS)
}

/// F3 shows the overlay of times, and F4 steps through the debug views.
fn debug_keys(engine: &mut Engine) -> Result<()> {
    let (overlay, next_view) = (engine.input().pressed("key:f3"), engine.input().pressed("key:f4"));
    if !(overlay || next_view) {
        return Ok(());
    }
    let mut environment = engine.scene().environment().clone();
    environment.overlay ^= overlay;
    if next_view {
        environment.debug = DebugView::ALL[(environment.debug as usize + 1) % DebugView::ALL.len()];
        crate::say(&format!("debug view: {}", environment.debug.as_str()));
    }
    engine.scene().set_environment(environment)
}
