//! Keeps unsaved edits on disk, from a thread of its own: the saved text once, and how the document differs from it.
//!
//! Each journal has a folder to itself, and holds a lock there while its editor lives. So two editors share nothing,
//! and a journal whose lock can be taken was left by a crash.

use std::{
    collections::BTreeMap,
    fs,
    io::{self, Write},
    ops::Range,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread::JoinHandle,
    time::{Duration, Instant},
};

use maquette_format::{Problem, Result, files};
use serde::{Deserialize, Serialize};

use crate::text::{Layout, Place, Sheet};

pub(super) const VERSION: u32 = 1;
pub(super) const BASE: &str = "base.toml";
pub(super) const EDITS: &str = "edits.json";

/// The least time between two writes.
const PACE: Duration = Duration::from_millis(200);
/// After this long without an edit, the disk is made to keep the journal through a power cut too.
const REST: Duration = Duration::from_secs(2);

pub(super) fn folder_of_journals(game: &Path) -> PathBuf {
    game.join(".maquette").join("journal")
}

#[derive(Serialize, Deserialize)]
pub(super) struct Edits {
    pub version: u32,
    /// From the game's folder.
    pub file: String,
    /// Of the saved text and the other fields, so that damage is never taken for an edit.
    pub digest: String,
    /// Each a range of its bytes, in rising order, and what takes their place.
    pub splices: Vec<(usize, usize, String)>,
}

impl Edits {
    pub fn digest_with(&self, base: blake3::Hash) -> String {
        let mut hasher = blake3::Hasher::new_keyed(base.as_bytes());
        hasher.update(&self.version.to_le_bytes()).update(self.file.as_bytes());
        for (start, end, text) in &self.splices {
            hasher
                .update([*start, *end].map(|at| (at as u64).to_le_bytes()).as_flattened())
                .update(text.as_bytes());
        }
        hasher.finalize().to_string()
    }
}

type Text = (Place, Layout, Arc<str>);

enum Message {
    Texts(Vec<Text>),
    Flush(Sender<()>),
    Discard,
}

pub(super) struct Journal {
    running: Option<(Sender<Message>, JoinHandle<()>)>,
    problem: Arc<Mutex<Option<Problem>>>,
}

impl Journal {
    pub fn start(game: &Path, file: String, sheet: &Sheet) -> Self {
        let saved: Vec<Text> =
            sheet.pieces().map(|(place, piece)| (place, piece.layout, piece.saved.clone())).collect();
        let (folder, (sender, receiver)) =
            (folder_of_journals(game).join(super::write::random_name()), mpsc::channel());
        let mut journal = Self { running: None, problem: Arc::default() };
        let (own_folder, problem) = (folder.clone(), journal.problem.clone());
        let work = move || Writer::new(own_folder, file, &saved, problem).run(&receiver);
        match std::thread::Builder::new().name("journal".into()).spawn(work) {
            Ok(thread) => journal.running = Some((sender, thread)),
            Err(error) => journal.problem = Arc::new(Mutex::new(Some(unwritten(&folder, &error)))),
        }
        journal.update(sheet, sheet.unsaved().iter().copied());
        journal
    }

    fn send(&self, message: Message) {
        if let Some((sender, _)) = &self.running {
            _ = sender.send(message);
        }
    }

    pub fn update(&self, sheet: &Sheet, places: impl Iterator<Item = Place>) {
        let text = |place| (place, sheet.piece(place).layout, sheet.piece(place).text.clone());
        self.send(Message::Texts(places.map(text).collect()));
    }

    pub fn flush(&self) -> Result<()> {
        let (sender, done) = mpsc::channel();
        self.send(Message::Flush(sender));
        _ = done.recv();
        self.problem().map_or(Ok(()), Err)
    }

    pub fn problem(&self) -> Option<Problem> {
        self.problem.lock().ok()?.clone()
    }

    pub fn discard(self) {
        self.send(Message::Discard);
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.running.take() {
            drop(sender);
            _ = thread.join();
        }
    }
}

fn unwritten(folder: &Path, error: &io::Error) -> Problem {
    Problem::io("write", folder, error).within("unsaved edits would not survive a crash").warning()
}

/// The edits go first, so that what is left after a crash here is no journal.
pub(super) fn remove(folder: &Path, lock: Option<fs::File>) {
    _ = fs::remove_file(folder.join(EDITS));
    drop(lock);
    _ = fs::remove_dir_all(folder);
}

struct Writer {
    folder: PathBuf,
    edits: Edits,
    base: String,
    hash: blake3::Hash,
    /// Where each piece starts in `base`.
    starts: Vec<(Place, usize)>,
    changed: BTreeMap<Place, (Layout, Arc<str>)>,
    /// The open file of `base`.
    lock: Option<fs::File>,
    problem: Arc<Mutex<Option<Problem>>>,
}

impl Writer {
    fn new(folder: PathBuf, file: String, saved: &[Text], problem: Arc<Mutex<Option<Problem>>>) -> Self {
        let (mut base, mut starts) = (String::new(), Vec::with_capacity(saved.len()));
        for (place, layout, text) in saved {
            starts.push((*place, base.len()));
            base += layout.written(text);
        }
        let edits = Edits { version: VERSION, file, digest: String::new(), splices: Vec::new() };
        let hash = blake3::hash(base.as_bytes());
        Self { folder, edits, base, hash, starts, changed: BTreeMap::new(), lock: None, problem }
    }

    fn run(mut self, messages: &Receiver<Message>) {
        let (mut next_write, mut is_behind) = (Instant::now(), false);
        loop {
            let wait = if is_behind { next_write.saturating_duration_since(Instant::now()) } else { REST };
            let mut message = messages.recv_timeout(wait);
            if !is_behind && matches!(message, Err(RecvTimeoutError::Timeout)) {
                self.make_lasting();
                message = messages.recv().map_err(Into::into);
            }
            let (is_last, mut waiting) = (matches!(message, Err(RecvTimeoutError::Disconnected)), Vec::new());
            for message in message.into_iter().chain(messages.try_iter()) {
                match message {
                    Message::Texts(texts) => {
                        self.changed
                            .extend(texts.into_iter().map(|(place, layout, text)| (place, (layout, text))));
                        is_behind = true;
                    }
                    Message::Flush(sender) => waiting.push(sender),
                    Message::Discard => return remove(&self.folder, self.lock),
                }
            }
            if is_last || !waiting.is_empty() || (is_behind && Instant::now() >= next_write) {
                next_write = Instant::now() + PACE;
                let problem = self.write().err().map(|error| unwritten(&self.folder, &error));
                // A disk that was full may have room later.
                is_behind = problem.is_some();
                next_write += if is_behind { REST } else { Duration::ZERO };
                _ = self.problem.lock().map(|mut told| *told = problem);
            }
            if is_last {
                return;
            }
        }
    }

    /// Empty for a piece that is newer than the saved text.
    fn range_of(&self, place: Place) -> Range<usize> {
        let start = |at: usize| self.starts.get(at).map_or(self.base.len(), |(_, start)| *start);
        match self.starts.binary_search_by_key(&place, |(place, _)| *place) {
            Ok(at) => start(at)..start(at + 1),
            Err(at) => start(at)..start(at),
        }
    }

    fn write(&mut self) -> io::Result<()> {
        // People are told that `.maquette` is safe to delete.
        if self.lock.is_none() || !self.folder.join(BASE).exists() {
            self.lock = None;
            fs::create_dir_all(&self.folder)?;
            let mut file = fs::File::create(self.folder.join(BASE))?;
            // Where there are no locks, a journal is still worth more than none.
            _ = file.lock();
            file.write_all(self.base.as_bytes())?;
            self.lock = Some(file);
            _ = fs::write(self.folder.with_file_name(".gitignore"), "*\n");
        }
        let splices =
            self.changed.iter().map(|(place, (layout, text))| (self.range_of(*place), layout.written(text)));
        let differing = splices.filter(|(range, text)| self.base[range.clone()] != **text);
        self.edits.splices = differing.map(|(range, text)| (range.start, range.end, text.into())).collect();
        self.edits.digest = self.edits.digest_with(self.hash);
        let draft = self.folder.join("edits.new");
        fs::write(&draft, serde_json::to_vec(&self.edits)?)?;
        files::rename(&draft, self.folder.join(EDITS))
    }

    /// On another thread, because a busy disk can take seconds over it, and the next edit must not wait.
    fn make_lasting(&self) {
        let paths = [BASE, EDITS].map(|name| self.folder.join(name));
        let sync =
            |path: PathBuf| _ = fs::File::options().append(true).open(path).and_then(|file| file.sync_all());
        _ = std::thread::Builder::new().spawn(move || paths.map(sync));
    }
}
