//! The one door through which the outside reaches a game, so that all that comes in can be recorded and replayed.
//!
//! Input, the window's size, the seed and the clock come in at the start of a tick. What game code asks in the middle
//! of one, such as a pick, goes through [`Engine::ask`].

mod file;
mod live;
mod playback;

use std::{collections::BTreeMap, fs, path::Path, sync::OnceLock};

pub use file::Entry;
use file::Writer;
use glam::UVec2;
pub use live::set_build;
use maquette_format::{Problem, Result, Value};
use playback::Playback;

use crate::{
    Engine,
    time::{Chance, TICKS_A_SECOND},
};

static WATCHER: OnceLock<fn(&Path, bool)> = OnceLock::new();

/// Has `watcher` told of each recording that starts, and whether it was asked for, so that a crash can name it.
pub fn watch_recordings(watcher: fn(&Path, bool)) {
    _ = WATCHER.set(watcher);
}

#[derive(Default)]
pub struct Journal {
    writer: Option<Writer>,
    /// Whether the user asked for the recording, so that losing it fails the run.
    is_asked_for: bool,
    failure: Option<Problem>,
    playback: Option<Playback>,
    pub has_replayed: bool,
    divergence: Option<u64>,
    /// Whether a player is there, whose machine's speed the game may feel.
    pub is_live: bool,
    /// For the next tick.
    waiting: Vec<Entry>,
    /// The last that was recorded.
    size: Option<UVec2>,
    /// How often each question has been asked in this tick.
    asked: BTreeMap<&'static str, u32>,
}

impl Engine {
    /// Writes all that reaches the game from now on to a file, which [`replay`](Self::replay) plays back. Call it
    /// once the scene is set up and before the first tick. The file is usable at any time, even after a crash.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let path = folder.path().join("run.replay");
    /// let mut first = Engine::new();
    /// first.record(&path)?;
    /// first.input().send("key:space", true);
    /// first.tick();
    /// first.finish_recording()?;
    ///
    /// let mut second = Engine::new();
    /// second.replay(&path)?;
    /// second.tick();
    /// assert!(second.input().pressed("key:space"));
    /// second.finish_recording()?;
    /// # Ok::<(), Problem>(())
    /// ```
    pub fn record(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let made =
            path.parent().into_iter().try_for_each(fs::create_dir_all).and_then(|()| fs::File::create(path));
        let file = made.map_err(|error| Problem::io("write", path, &error))?;
        self.start_recording(Writer::new(file, path.into()), true)
    }

    fn start_recording(&mut self, mut writer: Writer, is_asked_for: bool) -> Result<()> {
        self.write_settings();
        writer.add(&Entry::Start {
            build: live::build().into(),
            level: self.scene.level_name().map(Into::into),
        });
        self.store
            .files
            .iter()
            .for_each(|(name, content)| writer.add(&Entry::File(name.clone(), content.clone())));
        self.store.slots.iter().for_each(|slots| writer.add(&Entry::Slots(slots.clone())));
        writer.flush()?;
        WATCHER.get().into_iter().for_each(|watcher| watcher(&writer.path, is_asked_for));
        (self.journal.writer, self.journal.is_asked_for, self.journal.size) =
            (Some(writer), is_asked_for, None);
        self.journal.asked.clear();
        self.scene.forget_digests();
        Ok(())
    }

    /// Ends a recording or a replay, and writes settings that are waiting. It fails if the recording could not be
    /// written, or the replay has [diverged](Self::divergence).
    pub fn finish_recording(&mut self) -> Result<()> {
        self.write_settings();
        self.end_replay();
        if let Some(Err(problem)) = self.journal.writer.take().map(|writer| writer.finish(self.state_hash()))
        {
            self.lose_recording(problem);
        }
        self.journal.failure.take().map_or(Ok(()), Err)
    }

    fn lose_recording(&mut self, problem: Problem) {
        self.journal.writer = None;
        if self.journal.is_asked_for {
            self.journal.failure.get_or_insert(problem);
        } else {
            self.scene.report(problem.within("this run is no longer recorded").warning());
        }
    }

    /// Adds to the recording, if there is one.
    pub(crate) fn note(&mut self, entry: impl FnOnce() -> Entry) {
        let Some(writer) = &mut self.journal.writer else { return };
        writer.add(&entry());
        writer.flush().unwrap_or_else(|problem| self.lose_recording(problem));
    }

    /// Something that depends on the machine: what `find_out` says, or in a replay what it said. Nil costs nothing.
    pub(crate) fn ask(&mut self, question: &'static str, find_out: impl FnOnce(&mut Self) -> Value) -> Value {
        let count = self.journal.asked.entry(question).or_default();
        let before = std::mem::replace(count, count.wrapping_add(1));
        let answer = match &mut self.journal.playback {
            Some(playback) => playback.answer(question, before),
            None => find_out(self),
        };
        if answer != Value::Nil {
            self.note(|| Entry::Answer(question.into(), before, answer.clone()));
        }
        answer
    }

    /// Whether answers come from a recording just now.
    pub(crate) fn is_in_replay(&self) -> bool {
        self.journal.playback.is_some()
    }

    /// Lets in what has come for the tick that is about to begin.
    pub(crate) fn take_input(&mut self) {
        if !self.is_replaying() {
            self.end_replay();
        }
        let Journal { writer, playback, .. } = &self.journal;
        let is_hashed = writer.is_some() || playback.as_ref().is_some_and(|playback| playback.compares);
        let hash = if is_hashed { self.running_hash() as u16 } else { 0 };

        let mut entries = std::mem::take(&mut self.journal.waiting);
        if self.is_in_replay() {
            entries.clear();
            self.input.queue.discard();
            self.replay_tick(hash, &mut entries);
        } else {
            self.input.queue.take(|event| entries.push(Entry::Input(event)));
        }
        self.journal.asked.values_mut().for_each(|count| *count = 0);
        if let Some(writer) = &mut self.journal.writer {
            writer.add(&Entry::Tick(hash));
            entries.iter().for_each(|entry| writer.add(entry));
            if self.journal.size.replace(self.drawing.size) != Some(self.drawing.size) {
                writer.add(&Entry::Size(self.drawing.size));
            }
            writer.flush().unwrap_or_else(|problem| self.lose_recording(problem));
        }

        self.keep_maps_current();
        self.input.begin_tick();
        for entry in entries.drain(..) {
            match entry {
                Entry::Input(event) => self.input.apply(&event),
                Entry::Seed(seed) => self.chance = Chance { seed, ..Chance::default() },
                Entry::Clock(now) => {
                    self.time.origin = now - self.time.ticks as f64 / f64::from(TICKS_A_SECOND)
                }
                _ => {}
            }
        }
        self.journal.waiting = entries;
    }

    /// Sets the seed from outside the game, as input to the next tick.
    #[doc(hidden)]
    pub fn send_seed(&mut self, seed: u64) {
        self.journal.waiting.push(Entry::Seed(seed));
    }

    /// Says that files have been cooked again.
    #[doc(hidden)]
    pub fn note_reload(&mut self) {
        self.input.mounts_seen = None;
        self.journal.waiting.push(Entry::Reloaded);
    }
}
