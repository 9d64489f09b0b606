//! Offers back the edits that a crash left in a journal.

use std::{
    fs,
    io::Read,
    path::{Component, Path, PathBuf},
    time::SystemTime,
};

use maquette_format::{Problem, ProblemKind, Result};

use super::{
    File,
    journal::{self, BASE, EDITS, Edits, VERSION},
};
use crate::{Conflict, Document, Side, merge::Merge, text::Sheet};

/// One file's unsaved edits. No other editor is offered them while this lives, and they stay on disk when it is dropped.
pub struct Recovery {
    file: File,
    folder: PathBuf,
    lock: fs::File,
    base: String,
    text: String,
    time: SystemTime,
}

impl Recovery {
    /// The journals of a game whose editors are gone, oldest first. One that cannot be read is left where it is.
    pub fn find(game: &Path) -> (Vec<Self>, Vec<Problem>) {
        let (mut found, mut problems) = (Vec::new(), Vec::new());
        for folder in fs::read_dir(journal::folder_of_journals(game)).into_iter().flatten().flatten() {
            let folder = folder.path();
            // A journal takes its lock before it writes its edits.
            let Ok(time) = folder.join(EDITS).metadata().and_then(|metadata| metadata.modified()) else {
                continue;
            };
            match Self::read(game, &folder, time) {
                Ok(Some(recovery)) if recovery.is_saved() => recovery.discard(),
                Ok(recovery) => found.extend(recovery),
                Err(problem) => problems.push(problem.in_file(folder.display()).warning()),
            }
        }
        found.sort_by_key(|recovery: &Self| recovery.time);
        (found, problems)
    }

    fn read(game: &Path, folder: &Path, time: SystemTime) -> Result<Option<Self>> {
        let damaged = || {
            Problem::invalid(
                "this journal of unsaved edits is damaged",
                "copy what you need from it, and delete it",
            )
        };
        let mut lock =
            fs::File::options().read(true).write(true).open(folder.join(BASE)).map_err(|_| damaged())?;
        if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
            return Ok(None);
        }
        let Ok(edits) = fs::read(folder.join(EDITS)) else { return Ok(None) };
        let edits: serde_json::Value = serde_json::from_slice(&edits).map_err(|_| damaged())?;
        if let Some(newer) = edits["version"].as_u64().filter(|version| *version > VERSION.into()) {
            let cause = format!(
                "this journal of unsaved edits has version {newer}, and this build reads up to {VERSION}"
            );
            return Err(Problem::new(ProblemKind::Unsupported, cause, "recover them with a newer Maquette"));
        }
        let (edits, mut base): (Edits, _) =
            (serde_json::from_value(edits).map_err(|_| damaged())?, String::new());
        lock.read_to_string(&mut base).map_err(|_| damaged())?;
        let is_in_game = Path::new(&edits.file).components().all(|step| matches!(step, Component::Normal(_)));
        let is_sound = is_in_game && edits.digest_with(blake3::hash(base.as_bytes())) == edits.digest;
        let text = spliced(&base, &edits.splices).filter(|_| is_sound).ok_or_else(damaged)?;
        let file = File::new(game, &game.join(&edits.file), None);
        Ok(Some(Self { file, folder: folder.into(), lock, base, text, time }))
    }

    /// As after a crash between saving the file and removing the journal.
    fn is_saved(&self) -> bool {
        let on_disk =
            super::read(&self.file.path).ok().flatten().and_then(|bytes| super::Form::decode(&bytes).ok());
        self.text == self.base || on_disk.is_some_and(|(_, text)| text == self.text)
    }

    /// As [`Document::name`].
    pub fn name(&self) -> String {
        self.file.name()
    }

    /// Of the last edit.
    pub fn time(&self) -> SystemTime {
        self.time
    }

    /// The file with the edits.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Opens the file that the edits belong to. If it is gone, the document has the text that it last had.
    pub fn open(&self) -> Result<Document> {
        let File { root, path, .. } = &self.file;
        let bytes = super::read(path)?;
        Document::of_file(
            File::new(root, path, bytes.as_deref()),
            bytes.as_deref().unwrap_or(self.base.as_bytes()),
        )
    }

    pub fn discard(self) {
        journal::remove(&self.folder, Some(self.lock));
    }
}

fn spliced(base: &str, splices: &[(usize, usize, String)]) -> Option<String> {
    let (mut text, mut from) = (String::new(), 0);
    for (start, end, new) in splices {
        base.get(*start..*end)?;
        text.extend([base.get(from..*start)?, new]);
        from = *end;
    }
    Some(text + &base[from..])
}

impl Document {
    /// Makes the recovered edits again, as one step, on top of whatever the file has become. Ours is their side, and
    /// theirs the file's. If conflicts lack a side, it gives those and does nothing; if not, discard `recovery`.
    pub fn recover(&mut self, recovery: &Recovery, choices: &[(Conflict, Side)]) -> Result<Vec<Conflict>> {
        let (base, edited) = (Sheet::parse(&recovery.base)?, Sheet::parse(&recovery.text)?);
        let merged = match Merge::onto(&base, &self.sheet, &edited)?.decide_for_other(choices)? {
            Ok(merged) => merged,
            Err(conflicts) => return Ok(conflicts),
        };
        self.end();
        self.step("Recover", |document| {
            document.replace_sheet(merged);
            Ok(())
        })?;
        Ok(Vec::new())
    }
}
