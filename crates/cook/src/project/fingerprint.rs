//! Knows whether a file is still what it was: by content, with size and times as a short cut.

use std::{
    fs::{self, File, Metadata},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::Elsewhere;
use crate::job::MAX_SOURCE_BYTES;

/// The first 128 bits of a BLAKE3 hash.
pub(crate) type Digest = [u64; 2];

pub(crate) fn digest(bytes: &[u8]) -> Digest {
    shorten(blake3::hash(bytes))
}

fn shorten(hash: blake3::Hash) -> Digest {
    bytemuck::pod_read_unaligned(&hash.as_bytes()[..16])
}

/// Some file systems keep times only this exactly, so a file this young could change without its time changing.
const CLOCK_STEP: Duration = Duration::from_secs(2);

/// A size, and nanoseconds since 1970 of the last change.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stamp(u64, u64);

impl Stamp {
    fn of(facts: &Metadata) -> Option<Self> {
        // Unlike the modification time, no program can set this one back.
        #[cfg(unix)]
        let changed = {
            use std::os::unix::fs::MetadataExt;
            Duration::new(facts.ctime().try_into().ok()?, facts.ctime_nsec().try_into().ok()?)
        };
        #[cfg(not(unix))]
        let changed = facts.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
        Some(Self(facts.len(), changed.as_nanos().try_into().ok()?))
    }

    pub fn now(path: &Path) -> Option<Self> {
        Self::of(&fs::metadata(path).ok()?)
    }

    pub fn changed_at(&self) -> u64 {
        self.1
    }

    fn was_settled_at(&self, time: SystemTime) -> bool {
        UNIX_EPOCH + Duration::from_nanos(self.1) + CLOCK_STEP < time
    }
}

/// What a job knew of a file or folder that it depends on.
#[derive(Clone, Copy)]
pub(crate) enum Sighting {
    /// The digest of the bytes that it read.
    Read(Digest),
    /// The stamp from before it looked, where it only listed a folder or asked whether a file is there.
    Glanced(Option<Stamp>),
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Fingerprint {
    /// Of a file's bytes or a folder's names; nothing where there is neither.
    pub content: Option<Digest>,
    /// While the file has this, it has that content.
    pub stamp: Option<Stamp>,
}

impl Fingerprint {
    /// Of something that a job used after `started`, and that may have been replaced since.
    pub fn of_input(path: &Path, root: &Path, seen: Sighting, started: SystemTime) -> Self {
        let content = if let Sighting::Read(digest) = seen { Some(digest) } else { content_of(path, root) };
        let stamp = Stamp::now(path);
        match seen {
            // Nobody knows which version the job saw, so none may match.
            Sighting::Glanced(before) if before != stamp => Self { content: Some([0; 2]), stamp: None },
            _ => Self { content, stamp: stamp.filter(|stamp| stamp.was_settled_at(started)) },
        }
    }

    /// Whether `path` still has this content. If that takes reading it, the stamp is renewed for next time.
    pub fn still_holds(&mut self, path: &Path, disk: &Inspector) -> bool {
        if self.stamp.is_some() && self.stamp == Stamp::now(path) {
            return true;
        }
        let current = disk.fingerprint(path);
        self.stamp = current.stamp.filter(|_| current.content == self.content);
        current.content == self.content
    }
}

/// One look at the disk, in which a file or folder is read once however many sources depend on it.
pub(super) struct Inspector<'a> {
    /// Nothing outside this folder and those `elsewhere` is read.
    pub root: &'a Path,
    elsewhere: &'a [Elsewhere],
    seen: Mutex<HashMap<PathBuf, Fingerprint>>,
}

impl<'a> Inspector<'a> {
    pub fn new(root: &'a Path) -> Self {
        Self::reaching(root, &[])
    }

    pub fn reaching(root: &'a Path, elsewhere: &'a [Elsewhere]) -> Self {
        Self { root, elsewhere, seen: Mutex::default() }
    }

    pub fn fingerprint(&self, path: &Path) -> Fingerprint {
        let seen = || self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = seen().get(path) {
            return *known;
        }
        let top = Elsewhere::top_of(path, self.root, self.elsewhere).unwrap_or(self.root);
        let (started, content) = (SystemTime::now(), content_of(path, top));
        let print =
            Fingerprint { content, stamp: Stamp::now(path).filter(|stamp| stamp.was_settled_at(started)) };
        seen().insert(path.into(), print);
        print
    }
}

fn content_of(path: &Path, root: &Path) -> Option<Digest> {
    let real = path.canonicalize().ok().filter(|real| real.starts_with(root))?;
    let mut hasher = blake3::Hasher::new();
    if let Some(Stamp(size, changed_at)) = Stamp::now(&real).filter(|stamp| stamp.0 > MAX_SOURCE_BYTES) {
        // It will be refused unread, and reading it here would hold that up for seconds.
        hasher.update(bytemuck::bytes_of(&[size, changed_at]));
    } else if real.is_file() {
        hasher.update_reader(File::open(real).ok()?).ok()?;
    } else {
        let mut names: Vec<_> = fs::read_dir(real).ok()?.flatten().map(|entry| entry.file_name()).collect();
        names.sort();
        for name in names.iter().map(|name| name.as_encoded_bytes()).filter(|name| !name.starts_with(b".")) {
            hasher.update(name).update(b"/");
        }
    }
    Some(shorten(hasher.finalize()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_file_that_had_settled_is_judged_by_its_stamp() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let path = root.join("a");
        fs::write(&path, "new").unwrap();
        // The job read other bytes than the file holds, which only reading it again can show.
        let taken = |started| Fingerprint::of_input(&path, &root, Sighting::Read(digest(b"old")), started);
        assert!(!taken(SystemTime::now() - CLOCK_STEP).still_holds(&path, &Inspector::new(&root)));
        let mut settled = taken(SystemTime::now() + 2 * CLOCK_STEP);
        assert!(settled.still_holds(&path, &Inspector::new(&root)));
        fs::write(&path, "newer").unwrap();
        assert!(!settled.still_holds(&path, &Inspector::new(&root)));
    }

    #[test]
    fn a_file_that_appears_while_a_job_looks_for_it_leaves_the_job_stale() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let path = root.join("a");
        let holds = |seen| {
            Fingerprint::of_input(&path, &root, seen, SystemTime::now())
                .still_holds(&path, &Inspector::new(&root))
        };
        let missing = Sighting::Glanced(Stamp::now(&path));
        assert!(holds(missing));
        fs::write(&path, "late").unwrap();
        assert!(!holds(missing) && holds(Sighting::Glanced(Stamp::now(&path))));
    }
}
