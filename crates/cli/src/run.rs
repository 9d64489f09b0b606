//! `maquette run`.

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
    time::Duration,
};

use maquette::{DebugView, Engine, Game};
use maquette_cook::{Drafts, Project, Report, Watch};
use maquette_format::{AssetName, Problem, ProblemKind, Result};
use maquette_player::{Flags, is_interrupted, mount_mods, play, prepare};

use crate::{
    cook::{NAP, start_watch},
    live::{Live, announce},
    viewer::Viewer,
    walker::Walker,
};

#[derive(clap::Args)]
pub struct Args {
    /// A game's folder or any folder inside it, one of its levels, or a lone model, Minecraft save or .vox file
    #[arg(default_value = ".", value_name = "DIR | FILE")]
    path: PathBuf,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(Args { path, flags }: Args) -> Result<ExitCode> {
    path.metadata().map_err(|error| Problem::io("read", &path, &error))?;
    let ends_in = |wanted| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted));
    let is_world = if path.is_dir() { maquette_cook::is_save(&path) } else { ends_in("vox") };
    if !is_world && (path.is_dir() || ends_in("toml")) {
        return run_game(&path, &flags);
    }
    if flags.level.is_some() || !flags.mods.is_empty() {
        let usage = "--level and --mod need a game's folder, and this is a lone file\n";
        clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, usage).exit();
    }
    let (watch, name, warnings) = Watch::lone_file(&path)?;
    warnings.iter().for_each(Problem::print);
    let mut engine = Engine::new();
    let live = Live::mount(watch, &mut engine);
    prepare(&mut engine, &Game::default().name("Viewer"), &flags)?;
    if is_world {
        let game = Game::default().name(name.as_str());
        let mut walker = Walker::open(&name, flags.size.unwrap_or(game.window.size), &mut engine)?;
        play(&mut engine, &game, &flags, &mut |engine| {
            reload(&live, engine);
            walker.update(engine).and_then(|()| debug_keys(engine))
        })?;
        return Ok(ExitCode::SUCCESS);
    }
    let mut viewer = Viewer::open(&name, &mut engine)?;
    play(&mut engine, &Game::default().name(name.as_str()), &flags, &mut |engine| {
        if reload(&live, engine) {
            viewer.take_stock(engine)?;
        }
        viewer.update(engine).and_then(|()| debug_keys(engine))
    })?;
    Ok(ExitCode::SUCCESS)
}

fn run_game(path: &Path, flags: &Flags) -> Result<ExitCode> {
    let path = path.canonicalize().map_err(|error| Problem::io("read", path, &error))?;
    let project = Project::find(path.parent().filter(|_| path.is_file()).unwrap_or(&path))?;
    crate::merge::advise(&project);
    // A run of a set length is a script's, and nobody is there to mend anything.
    let is_patient = flags.ticks.is_none() && flags.replay.is_none();
    let (watch, report) = start_watch(&project, Drafts::Wanted, is_patient)?;

    let mut engine = Engine::new();
    let live = Live::mount(watch, &mut engine);
    live.told.print(&report.problems);
    live.told.sift(&mut engine);
    crate::live::show_script_errors(&report.problems, &mut engine);
    let mut game = mount_mods(&mut engine, &flags.mods)?;
    let named_by_path =
        path.strip_prefix(project.assets_folder()).ok().filter(|_| path.is_file()).map(Path::to_string_lossy);
    let recorded = prepare(&mut engine, &game, flags)?;
    let chosen =
        flags.level.as_deref().or(named_by_path.as_deref()).or(recorded.as_deref()).map(AssetName::new);
    let level = chosen.as_ref().unwrap_or(game.start.name());
    let is_start = chosen.is_none();
    if let Err(problem) = load(level, &report, flags, &mut engine) {
        if !report.problems.contains(&problem) {
            problem.print();
        }
        let is_mistyped = chosen.as_ref().is_some_and(|level| !report.has_level(level));
        let mended = (is_patient && !is_mistyped).then(|| wait_for_level(chosen, &live, &mut engine));
        let Some(mended) = mended.transpose()?.flatten() else { return Ok(ExitCode::FAILURE) };
        game = mended;
    }
    let mut followed = is_start.then(|| game.start.name().clone());
    play(&mut engine, &game, flags, &mut |engine| {
        if reload(&live, engine) {
            live.follow_level(&mut followed, engine)?;
        }
        debug_keys(engine)
    })?;
    Ok(ExitCode::SUCCESS)
}

fn load(level: &AssetName, report: &Report, flags: &Flags, engine: &mut Engine) -> Result<()> {
    // A mod may bring the level, or what it lacks.
    let fault = report.fatal_to(level).filter(|_| flags.mods.is_empty());
    fault.map_or_else(|| engine.scene().load_level(level.clone()), Err)
}

/// Loads the level, or else the game's `start`, as soon as it can be played. Returns the game's settings by then,
/// or nothing if the user gives up.
fn wait_for_level(chosen: Option<AssetName>, live: &Live, engine: &mut Engine) -> Result<Option<Game>> {
    is_interrupted();
    crate::say("waiting for the level to be mended; Ctrl-C stops");
    while !is_interrupted() {
        let Some(update) = live.reload(engine, NAP).filter(|update| !update.assets.is_empty()) else {
            continue;
        };
        let game = Game::clone(&*engine.scene().assets().load(Game::ASSET)?.get());
        match engine.scene().load_level(chosen.as_ref().unwrap_or(game.start.name()).clone()) {
            Ok(()) => {
                announce("reloaded", &update.sources);
                return Ok(Some(game));
            }
            // The checks have better words for what is missing.
            Err(problem) if problem.kind() == ProblemKind::NotFound || live.told.has_exactly(&problem) => {}
            Err(problem) => problem.print(),
        }
    }
    Ok(None)
}

/// Returns whether any asset has changed.
fn reload(live: &Live, engine: &mut Engine) -> bool {
    let update = live.reload(engine, Duration::ZERO);
    update
        .inspect(|update| announce("reloaded", &update.sources))
        .is_some_and(|update| !update.assets.is_empty())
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
