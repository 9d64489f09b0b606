//! What a run in a window has and others lack: a new seed, the real clock, and a recording that nobody asked for.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::OnceLock,
    time::SystemTime,
};

use maquette_format::{Game, Problem, Result};

use super::file::{Entry, Writer};
use crate::Engine;

const RUNS_KEPT: usize = 5;

static BUILD: OnceLock<String> = OnceLock::new();

/// Names this build, for programs that play alike though their executables differ.
pub fn set_build(name: &str) {
    _ = BUILD.set(name.into());
}

/// Unless it has a name, a build is its executable: a game written in Rust is part of it.
pub fn build() -> &'static str {
    BUILD.get_or_init(|| {
        let mut hasher = blake3::Hasher::new();
        match std::env::current_exe().and_then(fs::File::open).and_then(|file| hasher.update_reader(file)) {
            Ok(hasher) => hasher.finalize().to_hex()[..16].into(),
            Err(_) => format!("unknown {:x}", fastrand::u64(..)),
        }
    })
}

/// Starts the file after the newest in `folder`, and removes the oldest.
fn next_run(folder: &Path) -> Result<Writer> {
    let failed = |error| Problem::io("write", folder, &error);
    let path = |number: u64| folder.join(format!("run-{number:06}.replay"));
    let number = |name: &str| name.strip_prefix("run-")?.strip_suffix(".replay")?.parse::<u32>().ok();
    let files = fs::create_dir_all(folder).and_then(|()| folder.read_dir()).map_err(failed)?;
    let mut runs: Vec<u64> =
        files.flatten().filter_map(|file| number(file.file_name().to_str()?)).map(u64::from).collect();
    runs.sort_unstable();
    runs.iter().rev().skip(RUNS_KEPT - 1).for_each(|&old| _ = fs::remove_file(path(old)));
    let mut next = runs.last().map_or(1, |last| last + 1);
    loop {
        match fs::File::create_new(path(next)) {
            // Another window of the same game was quicker.
            Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists => next += 1,
            made => return Ok(Writer::new(made.map_err(failed)?, path(next))),
        }
    }
}

impl Engine {
    /// Readies the engine for a player at a window. Returns the file that the run is recorded to.
    #[doc(hidden)]
    pub fn go_live(&mut self, game: &Game) -> Option<PathBuf> {
        self.journal.is_live = true;
        if self.store.folder.is_none() {
            self.use_data_folder_of(game);
        }
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        self.journal.waiting.push(Entry::Clock(now.as_secs_f64()));
        if !self.chance.is_chosen {
            // Scripts' numbers hold 53 bits. A seed that has been sent comes after this one, and wins.
            self.journal.waiting.insert(0, Entry::Seed(fastrand::u64(..1 << 53)));
        }
        if let Some(folder) = self.store.folder.as_ref().filter(|_| self.journal.writer.is_none()) {
            let started =
                next_run(&folder.join("recordings")).and_then(|run| self.start_recording(run, false));
            started.unwrap_or_else(|problem| {
                self.scene.report(problem.within("this run is not recorded").warning())
            });
        }
        self.journal.writer.as_ref().map(|writer| writer.path.clone())
    }
}
