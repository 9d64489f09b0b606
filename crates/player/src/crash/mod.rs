//! A crash writes a log, and says where that and the recording of the run are.
//!
//! A fault in a driver leaves the program in any state, perhaps inside the allocator. So every path and text is
//! made beforehand, and [`report`] only opens files and writes.

mod faults;

use std::{
    backtrace::Backtrace,
    env,
    fmt::{self, Display},
    fs::{self, File},
    io::{self, Write},
    panic,
    path::{Path, PathBuf},
    process,
    sync::{
        OnceLock, RwLock,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::{Duration, Instant, SystemTime},
};

use crate::console;

/// No game's data folder can have this name, so that of the tools can lie beside them.
const FOLDER: &str = "crash_logs";
const LONGEST_WAIT: Duration = Duration::from_secs(10);

struct Program {
    /// Of its log, without the extension.
    stem: String,
    facts: String,
    /// For when no data folder can be written.
    spare_log: PathBuf,
}

struct Places {
    log: PathBuf,
    kept_recording: PathBuf,
}

static PROGRAM: OnceLock<Program> = OnceLock::new();
static PLACES: RwLock<Option<Places>> = RwLock::new(None);
/// The file, and whether the user asked for it.
static RECORDING: RwLock<Option<(PathBuf, bool)>> = RwLock::new(None);

/// From now on, a panic or a fault in native code writes a log.
pub fn log_crashes() {
    let started = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let stem = format!("crash-{started}-{}", process::id());
    let facts = format!(
        "Maquette {} on {} {}\ncommand: {:?}\nstarted: {started} s after 1970 began",
        env!("MAQUETTE_BUILD"),
        env::consts::OS,
        env::consts::ARCH,
        Vec::from_iter(env::args_os()),
    );
    let spare_log = env::temp_dir().join(format!("maquette-{stem}.log"));
    if PROGRAM.set(Program { stem, facts, spare_log }).is_err() {
        return;
    }
    maquette_runtime::data_of_all_games().iter().for_each(|folder| keep_logs_in(folder));
    maquette_runtime::watch_recordings(|path, is_asked_for| {
        if let Ok(mut recording) = RECORDING.write() {
            *recording = Some((absolute(path), is_asked_for));
        }
    });
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        usual(panic);
        report(&format_args!("{panic}\n\n{}", Backtrace::force_capture()));
    }));
    faults::catch();
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.into())
}

pub(crate) fn keep_logs_in(data_folder: &Path) {
    if let (Some(program), Ok(mut places)) = (PROGRAM.get(), PLACES.write()) {
        let path =
            |extension| absolute(data_folder).join(FOLDER).join(&program.stem).with_extension(extension);
        *places = Some(Places { log: path("log"), kept_recording: path("replay") });
    }
}

fn create(path: &Path) -> Option<(File, &Path)> {
    Some((fs::create_dir_all(path.parent()?).and_then(|()| File::create_new(path)).ok()?, path))
}

/// A signal may stop a thread in the middle of printing, and it then holds [`io::stderr`] for good.
fn standard_error() -> io::Result<impl Write> {
    cfg_select! {
        unix => std::os::fd::AsFd::as_fd(&io::stderr()).try_clone_to_owned().map(File::from),
        _ => Ok(io::stderr()),
    }
}

/// Only the first call counts: one crash often brings on another. Later ones wait for it, since they end the program.
fn report(cause: &dyn Display) {
    static HAS_CRASHED: AtomicBool = AtomicBool::new(false);
    static IS_TOLD: AtomicBool = AtomicBool::new(false);
    let Some(program) = PROGRAM.get() else { return };
    if HAS_CRASHED.swap(true, Ordering::SeqCst) {
        // Not for ever, since it may be the first report that has crashed.
        let started = Instant::now();
        while !IS_TOLD.load(Ordering::SeqCst) && started.elapsed() < LONGEST_WAIT {
            thread::sleep(Duration::from_millis(10));
        }
        return;
    }
    let (places, recording) = (PLACES.try_read().ok(), RECORDING.try_read().ok());
    let places = places.as_deref().and_then(Option::as_ref);
    let log = places.and_then(|places| create(&places.log)).or_else(|| create(&program.spare_log));

    // A window's own recordings are soon deleted to make room, so this one gets a second name beside the log.
    let recording = recording.as_deref().and_then(Option::as_ref).map(|(path, is_asked_for)| {
        let kept = places.map(|places| &places.kept_recording);
        kept.filter(|kept| !is_asked_for && fs::hard_link(path, kept).is_ok()).unwrap_or(path)
    });
    let replay = fmt::from_fn(|text| match recording {
        Some(path) => write!(text, "replay: {}", path.display()),
        None => write!(text, "replay: none, since nothing was being recorded"),
    });
    let log = log.filter(|(file, _)| writeln!(&*file, "{}\n{replay}\n\n{cause}", program.facts).is_ok());
    let farewell = fmt::from_fn(|text| {
        writeln!(text, "error: the program has crashed; please send these files with a report")?;
        match &log {
            Some((_, path)) => writeln!(text, "  log: {}", path.display())?,
            None => writeln!(text, "  log: none, since no folder could be written")?,
        }
        write!(text, "  {replay}")
    });
    _ = standard_error().and_then(|mut stream| writeln!(stream, "\n{farewell}"));
    IS_TOLD.store(true, Ordering::SeqCst);
    console::alert(&farewell);
}
