//! Turns the system's file events into paths that are ready to be read, and polls where there are no events.

use std::{
    env, fs,
    path::{Path, PathBuf},
    sync::mpsc::Sender,
    time::{Duration, Instant},
};

use foldhash::HashMap;
use maquette_format::{Problem, ProblemKind, Severity};
use notify::{
    Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher,
    event::{AccessKind, CreateKind, ModifyKind},
};

use super::Notice;

pub(super) const POLL_PERIOD: Duration = Duration::from_secs(3);
/// Set to 1, it makes a watch poll and not listen.
const POLL_VARIABLE: &str = "MAQUETTE_POLL";
/// After a file is closed or moved into place: long enough for the rest of the same save to follow.
const AFTER_CLOSING: Duration = Duration::from_millis(10);
/// After a file has gone: it may be about to be written anew, and what takes it in should not be cooked without it.
const AFTER_REMOVING: Duration = Duration::from_millis(250);
/// After a write. Linux says when the writer closes the file, so there this only covers one that never does.
const AFTER_WRITING: Duration = Duration::from_millis(if cfg!(target_os = "linux") { 2000 } else { 50 });

/// What may have changed.
#[derive(Default)]
pub(super) struct Changes {
    /// Files, or folders with all that is in them.
    pub paths: Vec<PathBuf>,
    pub anything: bool,
}

pub(super) struct Events {
    watcher: Option<RecommendedWatcher>,
    folders: HashMap<PathBuf, RecursiveMode>,
    /// When each path that has had an event is due to be read.
    pending: HashMap<PathBuf, Instant>,
    /// When to look at everything.
    next_look: Option<Instant>,
    is_polling: bool,
    /// Why polling began, until the user has been told.
    pub notes: Vec<Problem>,
}

impl Events {
    pub fn new(place: &Path, notices: Sender<Notice>) -> Self {
        let (folders, pending, notes) = Default::default();
        let mut events = Self { watcher: None, folders, pending, next_look: None, is_polling: false, notes };
        if env::var_os(POLL_VARIABLE).is_some_and(|value| value == "1") {
            events.start_polling(&format!("{POLL_VARIABLE} is set"));
            return events;
        }
        let kinds = EventKindMask::CORE | EventKindMask::ACCESS_CLOSE;
        let config = Config::default().with_follow_symlinks(false).with_event_kinds(kinds);
        match RecommendedWatcher::new(move |event| _ = notices.send(Notice::Event(event)), config) {
            Ok(watcher) => events.watcher = Some(watcher),
            Err(error) => events.start_polling(&format!("the system gives no file events ({error})")),
        }
        if let Some(kind) =
            shared_file_system(&fs::read_to_string("/proc/self/mounts").unwrap_or_default(), place)
        {
            events.start_polling(&format!("a {kind} file system does not report what other machines write"));
        }
        events
    }

    fn start_polling(&mut self, reason: &str) {
        if !std::mem::replace(&mut self.is_polling, true) {
            self.next_look = Some(Instant::now() + POLL_PERIOD);
            let cause =
                format!("looking for changes every {} seconds, because {reason}", POLL_PERIOD.as_secs());
            self.notes.push(Problem::new(ProblemKind::Io, cause, "").with_severity(Severity::Note));
        }
    }

    /// Listens to a folder from now on, even if it does not exist yet or is replaced. Returns whether that is new.
    pub fn listen(&mut self, folder: &Path, mode: RecursiveMode) -> bool {
        let is_deep = |above: &Path| self.folders.get(above) == Some(&RecursiveMode::Recursive);
        if folder.ancestors().any(is_deep) || self.folders.get(folder) == Some(&mode) {
            return false;
        }
        self.folders.insert(folder.into(), mode);
        self.subscribe(folder, mode);
        true
    }

    /// Listens to a file, or to all that is in a folder, and to its coming and going.
    pub fn listen_to_all(&mut self, path: &Path) {
        path.parent().into_iter().for_each(|parent| _ = self.listen(parent, RecursiveMode::NonRecursive));
        if !path.is_file() {
            self.listen(path, RecursiveMode::Recursive);
        }
    }

    /// Listens to a file or folder that has been read. It may have changed in between, so it is looked at again.
    pub fn listen_to_input(&mut self, path: &Path) {
        let folder = if path.is_dir() { Some(path) } else { path.parent() };
        if folder.is_some_and(|folder| self.listen(folder, RecursiveMode::NonRecursive)) {
            self.look_at(path.into(), Duration::ZERO);
        }
    }

    fn subscribe(&mut self, folder: &Path, mode: RecursiveMode) {
        let Some(watcher) = &mut self.watcher else { return };
        if !folder.is_dir() {
            // Its parent will say when it appears.
            return folder
                .parent()
                .into_iter()
                .for_each(|parent| _ = self.listen(parent, RecursiveMode::NonRecursive));
        }
        if let Err(error) = watcher.watch(folder, mode)
            && folder.is_dir()
        {
            self.start_polling(&format!("{} cannot be watched ({error})", folder.display()));
        }
    }

    pub fn look_at(&mut self, path: PathBuf, delay: Duration) {
        self.pending.insert(path, Instant::now() + delay);
    }

    pub fn note(&mut self, event: notify::Result<Event>) {
        let event = match event {
            Ok(event) if event.need_rescan() => return self.next_look = Some(Instant::now()),
            Ok(event) => event,
            Err(error) => return self.start_polling(&format!("file events have failed ({error})")),
        };
        for path in event.paths {
            match event.kind {
                EventKind::Modify(ModifyKind::Name(_)) | EventKind::Remove(_) if !path.exists() => {
                    self.look_at(path, AFTER_REMOVING);
                }
                EventKind::Access(AccessKind::Close(_)) | EventKind::Modify(ModifyKind::Name(_)) => {
                    self.look_at(path, AFTER_CLOSING);
                }
                EventKind::Access(_) => {}
                // What happens inside a folder has events of its own.
                EventKind::Modify(_) if path.is_dir() => {}
                // A writer may set times or permissions before it has finished.
                EventKind::Modify(ModifyKind::Metadata(_)) if self.is_pending(&path) => {}
                EventKind::Modify(ModifyKind::Metadata(_)) | EventKind::Create(CreateKind::Folder) => {
                    self.look_at(path, AFTER_CLOSING);
                }
                EventKind::Create(_) if path.is_symlink() => self.look_at(path, AFTER_CLOSING),
                EventKind::Remove(_) if path.is_dir() => self.look_at(path, AFTER_CLOSING),
                _ => self.look_at(path, AFTER_WRITING),
            }
        }
    }

    /// Whether the path will be among later changes, and should not be read before.
    pub fn is_pending(&self, path: &Path) -> bool {
        self.pending.contains_key(path)
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.pending.values().copied().chain(self.next_look).min()
    }

    pub fn take_due(&mut self) -> Changes {
        let now = Instant::now();
        let paths: Vec<_> = self.pending.extract_if(|_, due| *due <= now).map(|(path, _)| path).collect();
        let anything = self.next_look.is_some_and(|due| due <= now);
        if anything {
            self.next_look = self.is_polling.then(|| now + POLL_PERIOD);
        }
        // A folder that has been replaced is another folder to the system. Lost events may have said so.
        let may_be_new = |folder: &Path| {
            (anything && !self.is_polling) || paths.iter().any(|path| folder.starts_with(path))
        };
        let renewed: Vec<_> = self
            .folders
            .iter()
            .filter(|(folder, _)| may_be_new(folder))
            .map(|(folder, mode)| (folder.clone(), *mode))
            .collect();
        renewed.into_iter().for_each(|(folder, mode)| self.subscribe(&folder, mode));
        Changes { paths, anything }
    }
}

/// The type of the file system that `place` is on, from Linux's table of mounts, if other machines can write to it.
/// Such a one accepts listeners, and then tells them of local writes only.
fn shared_file_system<'a>(mounts: &'a str, place: &Path) -> Option<&'a str> {
    const SHARED: &[&str] =
        &["nfs", "cifs", "smb", "9p", "drvfs", "vboxsf", "virtiofs", "prl_fs", "ceph", "fuse."];
    let mounts = mounts.lines().filter_map(|line| {
        let mut fields = line.split(' ').skip(1);
        Some((fields.next()?.replace("\\040", " "), fields.next()?))
    });
    let (_, kind) =
        mounts.filter(|(folder, _)| place.starts_with(folder)).max_by_key(|(folder, _)| folder.len())?;
    SHARED.iter().any(|shared| kind.starts_with(shared)).then_some(kind)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_innermost_mount_decides_whether_to_poll() {
        let mounts = "/dev/a / ext4 rw 0 0\nC: /mnt/my\\040c 9p rw 0 0\ntmpfs /mnt/my\\040c/tmp tmpfs rw 0 0";
        let kinds = ["/mnt/my c/game", "/mnt/my c/tmp/game", "/mnt/my cat"]
            .map(|place| shared_file_system(mounts, place.as_ref()));
        assert_eq!(kinds, [Some("9p"), None, None]);
    }
}
