//! A document and its file: opening, saving, and taking in what others do to it.
//!
//! A document knows the bytes that it was made from, and replaces no others.

mod form;
mod journal;
mod recovery;
mod write;

use std::{
    fs, io,
    path::{Component, Path, PathBuf},
    time::{Duration, SystemTime},
};

pub(crate) use form::Form;
use journal::Journal;
use maquette_format::{AssetName, Problem, ProblemKind, Result};
pub use recovery::Recovery;
pub(crate) use write::{replace, write_new};

use crate::{
    Conflict, Document, Revision, Side,
    history::History,
    merge::Merge,
    text::{Sheet, Touch, spell},
};

/// A file can change again without a new time for this long, on the coarsest file systems.
const COARSEST_TIME: Duration = Duration::from_secs(2);

/// What [`Document::sync`] found.
#[derive(Clone, PartialEq, Debug)]
pub enum Synced {
    /// The file is as it was read or written.
    Same,
    /// It has changed, and the document, which had no unsaved edits, with it.
    Reloaded,
    /// The unsaved edits now lie on top of its changes, as one step of undo.
    Merged,
    /// Nothing was done, and the document cannot be saved until each of these has a side.
    Conflicts(Vec<Conflict>),
    /// It cannot be read. The document is as it was, and cannot be saved over it.
    Broken(Problem),
    /// It is gone. The document is as it was, and saving makes the file again.
    Vanished,
}

pub(crate) struct File {
    root: PathBuf,
    path: PathBuf,
    /// Of the bytes that the document was made from; nothing once it is known that the file is gone.
    hash: Option<blake3::Hash>,
    /// What was last found, which holds while the file has that size and time, and the document that revision.
    looked: Option<((u64, SystemTime), Revision, Synced)>,
    journal: Option<Journal>,
}

impl File {
    fn new(root: &Path, path: &Path, bytes: Option<&[u8]>) -> Self {
        Self {
            root: root.into(),
            path: path.into(),
            hash: bytes.map(blake3::hash),
            looked: None,
            journal: None,
        }
    }

    /// From the game's folder, with forward slashes.
    fn relative(&self) -> String {
        let relative = self.path.strip_prefix(&self.root).unwrap_or(&self.path);
        relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    fn name(&self) -> String {
        let relative = self.relative();
        relative.strip_prefix("assets/").unwrap_or(&relative).into()
    }

    fn drop_journal(&mut self) {
        self.journal.take().into_iter().for_each(Journal::discard);
    }
}

/// Nothing if there is no such file.
pub(crate) fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    let limited = || -> io::Result<Vec<u8>> {
        let (metadata, mut bytes) = (path.metadata()?, Vec::new());
        if !metadata.is_file() && !metadata.is_dir() && metadata.len() == 0 {
            // A pipe or a device could keep us waiting.
            return Ok(bytes);
        }
        let most = maquette_cook::MAX_TOML_BYTES as u64 + 1;
        bytes.reserve(metadata.len().min(most) as usize);
        io::Read::read_to_end(&mut io::Read::take(fs::File::open(path)?, most), &mut bytes).map(|_| bytes)
    };
    match limited() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(|error| Problem::io("read", path, &error)),
    }
}

pub(crate) fn read_existing(path: &Path) -> Result<Vec<u8>> {
    read(path)?.ok_or_else(|| Problem::io("read", path, &io::ErrorKind::NotFound.into()))
}

impl Document {
    /// `game` is the folder that holds `maquette.toml`, where the journal is kept.
    pub fn open(game: &Path, path: &Path) -> Result<Self> {
        let bytes = read_existing(path)?;
        Self::of_file(File::new(game, path, Some(&bytes)), &bytes)
    }

    /// Writes a file that must not be there yet, and opens it.
    pub fn create(game: &Path, path: &Path, text: &str) -> Result<Self> {
        let document = Self::of_file(File::new(game, path, Some(text.as_bytes())), text.as_bytes())?;
        write_new(path, text.as_bytes()).map(|()| document)
    }

    /// An empty document for a file that is not there. Saving makes it.
    pub fn unwritten(game: &Path, path: &Path) -> Result<Self> {
        Self::of_file(File::new(game, path, None), &[])
    }

    fn of_file(file: File, bytes: &[u8]) -> Result<Self> {
        let mut document = Self::from_bytes(bytes).map_err(|problem| problem.in_file(file.name()))?;
        document.file = Some(file);
        Ok(document)
    }

    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|file| &*file.path)
    }

    /// Its name as an asset, or `maquette.toml`; empty if it has no file.
    pub fn name(&self) -> String {
        self.file.as_ref().map(File::name).unwrap_or_default()
    }

    pub(crate) fn asset_path(&self, asset: &AssetName) -> Result<PathBuf> {
        let relative = Path::new(asset.as_str());
        if !relative.components().all(|step| matches!(step, Component::Normal(_))) {
            return Err(Problem::invalid(
                format!("{:?} is outside assets/", asset.as_str()),
                "choose a name inside it",
            ));
        }
        Ok(self.file.as_ref().ok_or_else(no_file)?.root.join("assets").join(relative))
    }

    pub fn is_dirty(&self) -> bool {
        !self.sheet.unsaved().is_empty()
    }

    /// Fails if the file has changed, until [`sync`](Self::sync) has taken that in.
    pub fn save(&mut self) -> Result<()> {
        // A change can keep the file's size and time.
        self.file.iter_mut().for_each(|file| file.looked = None);
        let (bytes, file) = (self.bytes(), self.file.as_ref().ok_or_else(no_file)?);
        let is_as_known = || {
            let cause = "it has changed on disk, so it was not saved";
            let changed =
                || Problem::new(ProblemKind::Io, cause, "take in those changes, or save under another name");
            let hash = read(&file.path)?.map(|bytes| blake3::hash(&bytes));
            if hash == file.hash { Ok(()) } else { Err(changed().in_file(file.name())) }
        };
        if file.hash == Some(blake3::hash(&bytes)) {
            is_as_known()?;
        } else {
            self.check_size(&bytes)?;
            replace(&file.path, &bytes, is_as_known)?;
        }
        self.adopt(File::new(&file.root, &file.path, Some(&bytes)));
        Ok(())
    }

    /// Goes on as the file at `path`, and leaves the old one as it is. A file that is there is replaced, if it parses.
    pub fn save_as(&mut self, path: &Path) -> Result<()> {
        let (bytes, old) = (self.bytes(), self.file.as_ref().ok_or_else(no_file)?);
        if path == old.path
            || path.canonicalize().is_ok_and(|real| old.path.canonicalize().ok() == Some(real))
        {
            return self.save();
        }
        let new = File::new(&old.root, path, Some(&bytes));
        let parses = || match read(path)? {
            Some(there) => Self::from_bytes(&there).map(drop).map_err(|problem| problem.in_file(new.name())),
            None => Ok(()),
        };
        self.check_size(&bytes)?;
        replace(path, &bytes, parses)?;
        self.adopt(new);
        Ok(())
    }

    fn check_size(&self, bytes: &[u8]) -> Result<()> {
        let is_readable = bytes.len() <= maquette_cook::MAX_TOML_BYTES;
        if is_readable {
            Ok(())
        } else {
            maquette_cook::check_toml(bytes).map_err(|problem| self.named(problem))
        }
    }

    /// The document's text is now that of `file`.
    fn adopt(&mut self, file: File) {
        self.sheet.mark_saved();
        self.file.replace(file).iter_mut().for_each(File::drop_journal);
    }

    /// Follows its file to where that was moved, with the unsaved edits.
    pub fn moved_to(&mut self, path: &Path) {
        let Some(file) = &mut self.file else { return };
        (file.path, file.looked) = (path.into(), None);
        self.restart_journal();
    }

    /// Takes in what has happened to the file. This is cheap while it stays the same.
    pub fn sync(&mut self) -> Synced {
        self.resolve(&[])
    }

    /// The same, with a side for each conflict: ours is this document's, and theirs the file's.
    pub fn resolve(&mut self, choices: &[(Conflict, Side)]) -> Synced {
        let revision = self.revision();
        let Some(file) = &mut self.file else { return Synced::Same };
        let stamp = file.path.metadata().and_then(|metadata| Ok((metadata.len(), metadata.modified()?))).ok();
        if let Some((_, then, found)) = file.looked.as_ref().filter(|(then, ..)| Some(*then) == stamp)
            && (!matches!(found, Synced::Conflicts(_)) || (*then == revision && choices.is_empty()))
        {
            return found.clone();
        }
        let is_settled = |(_, time): &(u64, SystemTime)| time.elapsed().is_ok_and(|age| age > COARSEST_TIME);
        let (stamp, name) = (stamp.filter(is_settled), file.name());
        let found = match read(&file.path) {
            Ok(None) => {
                file.hash = None;
                Synced::Vanished
            }
            Ok(Some(bytes)) if file.hash == Some(blake3::hash(&bytes)) => Synced::Same,
            Ok(Some(bytes)) => {
                self.take_in(&bytes, choices).unwrap_or_else(|problem| Synced::Broken(problem.in_file(name)))
            }
            Err(problem) => {
                // It may become readable with no new time.
                file.looked = None;
                return Synced::Broken(problem);
            }
        };
        let lasts = matches!(found, Synced::Same | Synced::Broken(_) | Synced::Conflicts(_));
        if let Some(file) = &mut self.file {
            file.looked = stamp.filter(|_| lasts).map(|stamp| (stamp, revision, found.clone()));
        }
        found
    }

    fn take_in(&mut self, bytes: &[u8], choices: &[(Conflict, Side)]) -> Result<Synced> {
        let ((form, text), base) = (Form::decode(bytes)?, self.sheet.saved_text());
        let mut found = Synced::Same;
        // Otherwise it is only back after being gone, or in another encoding, and the history is still good.
        if text != base {
            let mut sheet = form.parse(&text)?;
            found = if self.is_dirty() { Synced::Merged } else { Synced::Reloaded };
            if self.is_dirty() {
                match Merge::onto(&Sheet::parse(&base)?, &sheet, &self.sheet)?.decide_for_other(choices)? {
                    Ok(merged) => sheet = merged,
                    Err(conflicts) => return Ok(Synced::Conflicts(conflicts)),
                }
            }
            // Earlier steps would undo to a text from before the file's changes.
            self.history = History::default();
            self.history.begin("Unsaved edits");
            self.history.record(std::mem::take(&mut sheet.log));
            self.replace_sheet(sheet);
            self.end();
            self.restart_journal();
        }
        self.form = form;
        self.file.iter_mut().for_each(|file| file.hash = Some(blake3::hash(bytes)));
        Ok(found)
    }

    /// Tells the feed only of what differs.
    fn replace_sheet(&mut self, sheet: Sheet) {
        let (old, new) = (std::mem::replace(&mut self.sheet, sheet), &self.sheet);
        let ids = old.ids().filter(|id| new.node(id).is_none()).chain(new.ids());
        let differs = |owner| match (old.value(owner), new.value(owner)) {
            (Some(old), Some(new)) => old != new && !spell::same(old, new),
            _ => true,
        };
        let mut touches: Vec<Touch> = ids
            .filter(|id| differs(Some(id)))
            .map(|id| Touch { owner: Some(id.clone()), is_outline: true })
            .collect();
        if differs(None) || !old.ids().eq(new.ids()) {
            touches.push(Touch { owner: None, is_outline: true });
        }
        self.tell(touches);
    }

    /// Hands the journal the pieces that the sheet's log names.
    pub(crate) fn write_journal(&mut self) {
        let (is_dirty, sheet) = (self.is_dirty(), &self.sheet);
        let Some(file) = &mut self.file else { return };
        match &file.journal {
            _ if !is_dirty => file.drop_journal(),
            Some(journal) => journal.update(sheet, sheet.log.iter().map(|(place, _)| *place)),
            None => file.journal = Some(Journal::start(&file.root, file.relative(), sheet)),
        }
    }

    /// The old journal goes only once the new one is written.
    fn restart_journal(&mut self) {
        let Some(old) = self.file.as_mut().map(|file| file.journal.take()) else { return };
        self.write_journal();
        if self.flush().is_ok() {
            old.into_iter().for_each(Journal::discard);
        }
    }

    /// Waits until the journal holds every edit.
    pub fn flush(&self) -> Result<()> {
        self.file.iter().flat_map(|file| &file.journal).try_for_each(Journal::flush)
    }

    /// Why the journal could not be written the last time, if it could not.
    pub fn journal_problem(&self) -> Option<Problem> {
        self.file.as_ref()?.journal.as_ref()?.problem()
    }

    /// Gives up the unsaved edits. A document that is merely dropped leaves them to be recovered.
    pub fn discard(mut self) {
        self.file.iter_mut().for_each(File::drop_journal);
    }
}

fn no_file() -> Problem {
    Problem::new(ProblemKind::NotFound, "no file is open", "open a level, or make a new one")
}
