//! Internal to Maquette: the main function of a shipped game, and the flags that it shares with `maquette run`.

mod flags;
mod report;

use std::{path::Path, process::ExitCode};

use clap::Parser;
pub use flags::Flags;
use maquette::{Engine, Game, Problem, ProblemKind, Result, Severity};
use maquette_window::Overrides;

/// Plays a cooked game.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(flatten)]
    flags: Flags,
}

/// Plays the game whose cooked folder lies beside the executable, or else in the current folder.
pub fn main() -> ExitCode {
    quiet_driver();
    let Arguments { flags } = Arguments::parse();
    let beside = std::env::current_exe().ok().and_then(|path| Some(path.parent()?.join(COOKED)));
    let folder = beside.filter(|folder| folder.is_dir()).unwrap_or_else(|| COOKED.into());
    let mut engine = Engine::new();
    let played = mount_game(&mut engine, &folder).and_then(|game| {
        engine.scene().load_level(flags.level.as_deref().unwrap_or(game.start.as_str()))?;
        play(&mut engine, &game, &flags, &mut |_| Ok(()))
    });
    played.map_or_else(|problem| (problem.print(), ExitCode::FAILURE).1, |()| ExitCode::SUCCESS)
}

const COOKED: &str = ".maquette/cooked";

/// Outside a desktop, Mesa's layer that ranks GPUs looks for a Wayland server and prints an "error" that means
/// nothing. This switches the layer off there, if the program has not started a second thread yet.
pub fn quiet_driver() {
    let is_unset = |name: &&str| std::env::var_os(name).is_none();
    let is_alone = || std::fs::read_dir("/proc/self/task").is_ok_and(|threads| threads.count() == 1);
    if ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"].iter().all(is_unset) && is_alone() {
        // SAFETY: no other thread exists that could be reading the environment.
        #[expect(unsafe_code)]
        unsafe {
            std::env::set_var("NODEVICE_SELECT", "1");
        }
    }
}

/// Mounts a game's cooked folder and returns its settings.
pub fn mount_game(engine: &mut Engine, folder: &Path) -> Result<Game> {
    let assets = engine.scene().assets();
    assets.mount(folder).map_err(|problem| {
        let fix = "run `maquette cook` in the game's folder";
        Problem::new(problem.kind(), "there is no cooked game here", fix).in_file(folder.display())
    })?;
    Ok(Game::clone(&*assets.load(Game::ASSET)?.get()))
}

/// Runs the engine as the flags say, calling `update` once a tick, and writes what they ask for of the last frame.
pub fn play(
    engine: &mut Engine,
    game: &Game,
    flags: &Flags,
    update: &mut dyn FnMut(&mut Engine) -> Result<()>,
) -> Result<()> {
    let size = flags.size.unwrap_or(game.window.size);
    engine.set_size(size.x, size.y);
    let outcome = if flags.headless {
        run_headless(engine, flags.ticks, update)
    } else {
        maquette_window::run(engine, game, &Overrides { size: flags.size, ticks: flags.ticks }, update)
    };
    let looks_at_last_frame =
        flags.headless || flags.screenshot.is_some() || flags.report.is_some() || !flags.picks.is_empty();
    let outcome = outcome
        .and_then(|()| if looks_at_last_frame { report::write_last_frame(engine, flags) } else { Ok(()) });
    engine.scene().take_problems().iter().for_each(Problem::print);
    outcome
}

/// Ticks that nobody looks at are not drawn.
fn run_headless(
    engine: &mut Engine,
    ticks: Option<u64>,
    update: &mut dyn FnMut(&mut Engine) -> Result<()>,
) -> Result<()> {
    if ticks.is_none() {
        let cause = "nothing in this game can quit, so the run ends with the level as loaded";
        Problem::new(ProblemKind::NotFound, cause, "say how long to run with --ticks N")
            .with_severity(Severity::Note)
            .print();
    }
    while engine.ticks() < ticks.unwrap_or(0) && !engine.is_quitting() {
        engine.tick();
        update(engine)?;
    }
    Ok(())
}
