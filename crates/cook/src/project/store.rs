//! Writes the `.maquette` folder. Each file appears whole or not at all, and one cooker writes at a time.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::atomic::{AtomicU64, Ordering},
};

use foldhash::HashSet;
use maquette_format::{Problem, Result, files};

use super::{Progress, Project, index::Record};

/// Holds the folder's lock until it is dropped.
pub(super) struct Store {
    /// Where files are written before they are moved into place.
    unfinished: PathBuf,
    written: AtomicU64,
    index_path: PathBuf,
    index: File,
    _lock: File,
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> Problem {
    move |error| Problem::io("write", path, &error)
}

impl Store {
    /// Waits for any other cooker of the same game.
    pub fn open(project: &Project, progress: &dyn Fn(Progress)) -> Result<Self> {
        let (cache, cooked) = (&project.cache_folder(), &project.cooked_folder());
        let (unfinished, lock_path, index_path) =
            (cache.join("unfinished"), cache.join("lock"), project.index_path());
        // Files get deleted in these, so a link that came with a downloaded game must not lead elsewhere.
        if let Some(link) =
            [cache, cooked, &unfinished, &lock_path, &index_path].into_iter().find(|path| path.is_symlink())
        {
            let problem =
                Problem::invalid("it is a link, and the cooker writes only inside the game", "remove it");
            return Err(problem.in_file(link.display()));
        }
        fs::create_dir_all(cooked).map_err(unwritable(cooked))?;
        // Not emptied as it is opened, since on Windows another cooker's lock forbids writing.
        let lock = File::options().create(true).truncate(false).write(true).open(&lock_path);
        let lock = lock.map_err(unwritable(&lock_path))?;
        // Some network file systems have no locks, and cooking without one beats not cooking.
        if lock.try_lock().inspect_err(|_| progress(Progress::Waiting)).is_err()
            && let Err(error) = lock.lock()
            && error.kind() != io::ErrorKind::Unsupported
        {
            return Err(Problem::io("lock", &lock_path, &error));
        }
        fs::create_dir_all(&unfinished).map_err(unwritable(&unfinished))?;
        if !index_path.is_file() {
            // Opening a pipe of that name would wait for ever.
            _ = fs::remove_file(&index_path);
        }
        let index =
            File::options().create(true).append(true).open(&index_path).map_err(unwritable(&index_path))?;
        let store = Self { unfinished, written: AtomicU64::new(0), index_path, index, _lock: lock };
        store.remove_all_but(&store.unfinished, &HashSet::default())?;
        store.write([(cache.join(".gitignore"), &b"*\n"[..])])?;
        Ok(store)
    }

    /// Writes all the files before it moves any into place, so a full disk changes none. A file that already
    /// holds its bytes is left alone, so whatever watches it is not woken.
    pub fn write<'a>(&self, files: impl IntoIterator<Item = (PathBuf, &'a [u8])>) -> Result<()> {
        let mut moves = Vec::new();
        let written = files.into_iter().try_for_each(|(path, bytes)| {
            let same_size =
                fs::metadata(&path).is_ok_and(|facts| facts.is_file() && facts.len() == bytes.len() as u64);
            if same_size && fs::read(&path).is_ok_and(|old| old == bytes) {
                return Ok(());
            }
            let temporary = self.unfinished.join(self.written.fetch_add(1, Ordering::Relaxed).to_string());
            let written = fs::write(&temporary, bytes).map_err(unwritable(&path));
            moves.push((temporary, path));
            written
        });
        written
            .and_then(|()| {
                moves.iter().try_for_each(|(from, to)| files::rename(from, to).map_err(unwritable(to)))
            })
            // If this fails too, the next cook clears them away.
            .inspect_err(|_| moves.iter().for_each(|(temporary, _)| _ = fs::remove_file(temporary)))
    }

    /// Appends to the index in one write, which the system does not mix with another thread's.
    pub fn append<'a>(&self, records: impl IntoIterator<Item = Record<'a>>) -> Result<()> {
        let bytes = records.into_iter().map(|record| record.encode()).collect::<Vec<_>>().concat();
        (&self.index).write_all(&bytes).map_err(unwritable(&self.index_path))
    }

    pub fn index_size(&self) -> u64 {
        self.index.metadata().map_or(0, |facts| facts.len())
    }

    pub fn replace_index<'a>(self, records: impl Iterator<Item = Record<'a>>) -> Result<()> {
        let bytes = records.map(|record| record.encode()).collect::<Vec<_>>().concat();
        self.write([(self.index_path.clone(), &bytes[..])])
    }

    pub fn remove(&self, path: &Path) -> Result<()> {
        match fs::remove_file(path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(Problem::io("remove", path, &error)),
            _ => Ok(()),
        }
    }

    pub fn remove_all_but(&self, folder: &Path, kept: &HashSet<String>) -> Result<()> {
        for entry in fs::read_dir(folder).map_err(unwritable(folder))? {
            let entry = entry.map_err(unwritable(folder))?;
            if !kept.contains(&*entry.file_name().to_string_lossy()) && !entry.path().is_dir() {
                self.remove(&entry.path())?;
            }
        }
        Ok(())
    }
}
