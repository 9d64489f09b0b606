//! A file that takes its name only once it is whole and on the disk. If it is dropped before, nothing is left.

use std::{
    ffi::OsStr,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::atomic::{AtomicU32, Ordering},
};

use maquette_format::{Problem, Result, files};

const PREFIX: &str = ".maquette-unfinished-";

static MADE: AtomicU32 = AtomicU32::new(0);

pub(super) struct Unfinished {
    file: File,
    temporary: PathBuf,
    target: PathBuf,
    /// Those that were made for it, innermost first.
    folders: Vec<PathBuf>,
}

pub(super) fn is_unfinished(file_name: &OsStr) -> bool {
    file_name.as_encoded_bytes().starts_with(PREFIX.as_bytes())
}

/// Removes what a killed pack left. A live one holds its files' locks.
fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_ours = is_unfinished(&entry.file_name()) && entry.file_type().is_ok_and(|kind| kind.is_file());
        if is_ours && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok()) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

impl Unfinished {
    pub fn create(target: &Path) -> Result<Self> {
        let failed = |error| Problem::io("write", target, &error);
        let absolute = std::path::absolute(target).map_err(failed)?;
        let folder = absolute.parent().unwrap_or(&absolute);
        let folders = folder.ancestors().take_while(|folder| !folder.exists()).map(PathBuf::from).collect();
        fs::create_dir_all(folder).map_err(failed)?;
        sweep(folder);
        let temporary =
            folder.join(format!("{PREFIX}{}-{}", std::process::id(), MADE.fetch_add(1, Ordering::Relaxed)));
        let file = File::create_new(&temporary).map_err(failed)?;
        // Where there are no locks, nothing is swept either.
        let _ = file.lock();
        Ok(Self { file, temporary, target: target.into(), folders })
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    pub fn failed(&self, error: &io::Error) -> Problem {
        Problem::io("write", &self.target, error)
    }

    /// Some file systems say only now that they are full.
    pub fn sync(&self) -> Result<()> {
        self.file.sync_all().map_err(|error| self.failed(&error))
    }

    pub fn finish(mut self) -> Result<()> {
        self.sync()?;
        let renamed = files::rename(&self.temporary, &self.target).or_else(|error| {
            if cfg!(windows) && self.target.is_file() { self.displace() } else { Err(error) }
        });
        renamed.map_err(|error| self.failed(&error))?;
        self.folders.clear();
        Ok(())
    }

    /// Windows does not replace the files of a game that is running, but lets them move. A later pack sweeps them up.
    fn displace(&self) -> io::Result<()> {
        let aside = self.temporary.with_added_extension("old");
        fs::rename(&self.target, &aside)?;
        fs::rename(&self.temporary, &self.target).inspect_err(|_| _ = fs::rename(&aside, &self.target))
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.temporary);
        self.folders.iter().for_each(|folder| _ = fs::remove_dir(folder));
    }
}
