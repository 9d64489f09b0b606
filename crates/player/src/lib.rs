//! Internal to Maquette: the main function of a shipped game, and the flags that it shares with `maquette run`.

mod console;
mod cooked;
mod crash;
mod flags;
mod interrupt;
mod mounts;
mod program;
mod report;

pub use crash::log_crashes;
pub use flags::Flags;
pub use interrupt::is_interrupted;
use maquette_format::{Game, Problem, Result};
use maquette_runtime::Engine;
use maquette_window::Overrides;
pub use mounts::{mount_mods, own_folder};
pub use program::{main, main_with};

/// Outside a desktop, Mesa's layer that ranks GPUs looks for a Wayland server and prints an "error" that means
/// nothing. This switches the layer off there, if the program has not started a second thread yet.
pub fn quiet_driver() {
    let is_unset = |name: &&str| std::env::var_os(name).is_none();
    let is_alone = || std::fs::read_dir("/proc/self/task").is_ok_and(|threads| threads.count() == 1);
    let choices = ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"];
    if cfg!(target_os = "linux") && choices.iter().all(is_unset) && is_alone() {
        // SAFETY: no other thread exists that could be reading the environment.
        #[expect(unsafe_code)]
        unsafe {
            std::env::set_var("NODEVICE_SELECT", "1");
        }
    }
}

/// Lets this program compare hashes with recordings from any other that was built from the same code.
pub fn name_build() {
    maquette_runtime::set_build(env!("MAQUETTE_BUILD"));
}

/// Gives a new engine its data folder, or the recording that it is to replay. Returns the level that the flags or
/// the recording name.
pub fn prepare(engine: &mut Engine, game: &Game, flags: &Flags) -> Result<Option<String>> {
    let recorded = flags.replay.as_ref().map(|path| engine.replay(path)).transpose()?.flatten();
    match &flags.data {
        Some(folder) => engine.use_data_folder(folder),
        None => engine.use_data_folder_of(game),
    }
    let data_folder = flags.data.clone().or_else(|| maquette_runtime::data_folder(&game.name));
    data_folder.iter().for_each(|folder| crash::keep_logs_in(folder));
    Ok(flags.level.clone().or(recorded))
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
    maquette_script::Scripts::of(engine);
    flags.seed.into_iter().for_each(|seed| engine.send_seed(seed));
    flags.record.iter().try_for_each(|path| engine.record(path))?;
    let update = &mut |engine: &mut Engine| {
        if is_interrupted() {
            engine.quit();
        }
        update(engine)
    };
    let outcome = if flags.headless {
        if flags.ticks.is_none() && flags.replay.is_none() {
            let note =
                Problem::invalid("it runs until the game quits, or Ctrl-C", "--ticks N stops it sooner");
            note.with_severity(maquette_format::Severity::Note).print();
        }
        run_headless(engine, flags.ticks, update)
    } else {
        let overrides =
            Overrides { size: flags.size, ticks: flags.ticks, frames: flags.fps, names_recording: true };
        maquette_window::run(engine, game, &overrides, update)
    };
    let recorded = engine.finish_recording();
    if let Some(size) = flags.size.filter(|_| flags.replay.is_some()) {
        // The game has seen the recording's size, and the last picture may have another.
        engine.set_size(size.x, size.y);
    }
    let is_wanted = flags.screenshot.is_some() || flags.report.is_some() || !flags.picks.is_empty();
    if !is_wanted {
        // Going through one frame still finds what is wrong with shaders and materials.
        engine.draw_nowhere();
    }
    let looks_at_last_frame = is_wanted || flags.headless;
    let outcome = outcome
        .and_then(|()| if looks_at_last_frame { report::write_last_frame(engine, flags) } else { Ok(()) });
    engine.scene().take_problems().iter().for_each(Problem::print);
    outcome.and(recorded)?;
    if engine.has_failed() {
        return Err(Problem::invalid("the run has failed", ""));
    }
    Ok(())
}

/// Ticks that nobody looks at are not drawn.
fn run_headless(
    engine: &mut Engine,
    ticks: Option<u64>,
    update: &mut dyn FnMut(&mut Engine) -> Result<()>,
) -> Result<()> {
    let goes_on = |engine: &Engine| match ticks {
        Some(last) => engine.ticks() < last,
        None => engine.is_replaying() || !engine.has_replayed(),
    };
    while goes_on(engine) && !engine.is_quitting() {
        engine.tick();
        update(engine)?;
        engine.answer_picks()?;
        engine.scene().take_problems().iter().for_each(Problem::print);
    }
    Ok(())
}
