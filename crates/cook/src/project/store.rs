//! Writes the `.maquette` folder. Each file appears whole or not at all, and one cooker writes at a time.

use std::{
    collections::HashSet,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::atomic::{AtomicU64, Ordering},
};

use maquette_format::{Problem, Result};

/// Holds the folder's lock until it is dropped.
pub(super) struct Store {
    /// Where files are written before they are moved into place.
    unfinished: PathBuf,
    written: AtomicU64,
    _lock: File,
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> Problem {
    move |error| Problem::io("write", path, &error)
}

impl Store {
    /// Waits for any other cooker of the same game.
    pub fn open(cache: &Path, cooked: &Path) -> Result<Self> {
        let (unfinished, lock_path) = (cache.join("unfinished"), cache.join("lock"));
        // Files get deleted in these, so a link that came with a downloaded game must not lead elsewhere.
        if let Some(link) =
            [cache, cooked, &unfinished, &lock_path].into_iter().find(|path| path.is_symlink())
        {
            let problem =
                Problem::invalid("it is a link, and the cooker writes only inside the game", "remove it");
            return Err(problem.in_file(link.display()));
        }
        fs::create_dir_all(cooked).map_err(unwritable(cooked))?;
        let lock = File::create(&lock_path).map_err(unwritable(&lock_path))?;
        // Some network file systems have no locks, and cooking without one beats not cooking.
        if let Err(error) = lock.lock()
            && error.kind() != io::ErrorKind::Unsupported
        {
            return Err(Problem::io("lock", &lock_path, &error));
        }
        fs::create_dir_all(&unfinished).map_err(unwritable(&unfinished))?;
        let store = Self { unfinished, written: AtomicU64::new(0), _lock: lock };
        store.remove_all_but(&store.unfinished, &HashSet::new())?;
        store.write_if_changed(&cache.join(".gitignore"), b"*\n")?;
        Ok(store)
    }

    /// A file that already holds these bytes is left alone, so whatever watches it is not woken.
    pub fn write_if_changed(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        let same_size = fs::metadata(path).is_ok_and(|facts| facts.len() == bytes.len() as u64);
        if same_size && fs::read(path).is_ok_and(|old| old == bytes) {
            return Ok(());
        }
        let temporary = self.unfinished.join(self.written.fetch_add(1, Ordering::Relaxed).to_string());
        fs::write(&temporary, bytes).and_then(|()| fs::rename(&temporary, path)).map_err(|error| {
            // If this fails too, the next cook clears it away.
            let _ = fs::remove_file(&temporary);
            unwritable(path)(error)
        })
    }

    pub fn remove_all_but(&self, folder: &Path, kept: &HashSet<String>) -> Result<()> {
        for entry in fs::read_dir(folder).map_err(unwritable(folder))? {
            let entry = entry.map_err(unwritable(folder))?;
            if !kept.contains(&*entry.file_name().to_string_lossy()) && !entry.path().is_dir() {
                fs::remove_file(entry.path())
                    .map_err(|error| Problem::io("remove", &entry.path(), &error))?;
            }
        }
        Ok(())
    }
}
