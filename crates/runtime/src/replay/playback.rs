//! Playing a recording, and finding the first tick at which the game does not do as it did.

use std::{collections::BTreeMap, iter::Peekable, path::Path};

use glam::UVec2;
use maquette_format::{Problem, Result, Severity, Value};

use super::{
    file::{Entry, Reader},
    live,
};
use crate::{Engine, store::Store};

pub struct Playback {
    entries: Peekable<Reader>,
    file: String,
    /// Whether this build wrote it, and all hashes so far have agreed.
    pub compares: bool,
    played: u64,
    length: u64,
    last_hash: Option<String>,
    reloaded_at: Option<u64>,
    size: Option<UVec2>,
    answers: BTreeMap<(String, u32), Value>,
}

impl Playback {
    pub fn answer(&mut self, question: &str, before: u32) -> Value {
        self.answers.remove(&(question.into(), before)).unwrap_or_default()
    }

    fn read_until_next_tick(&mut self, input: &mut Vec<Entry>) {
        self.answers.clear();
        while let Some(entry) = self.entries.next_if(|entry| !matches!(entry, Entry::Tick(_))) {
            match entry {
                Entry::Answer(question, before, value) => _ = self.answers.insert((question, before), value),
                Entry::Size(size) => self.size = Some(size),
                Entry::Input(_) | Entry::Seed(_) | Entry::Clock(_) => input.push(entry),
                _ => {}
            }
        }
    }
}

impl Engine {
    /// Takes input, size, seed, clock, saves and picks from a recording, until its ticks are used up. From now on
    /// nothing is read from the data folder or written to it. Returns the level at which the recording began, if any,
    /// for the caller to load. The engine must be new, and then be set up as the recorded one was.
    pub fn replay(&mut self, path: impl AsRef<Path>) -> Result<Option<String>> {
        let (file, mut store) = (path.as_ref().display().to_string(), Store::default());
        let (mut start, mut length, mut last_hash, mut reloaded_at) = Default::default();
        let reader = Reader::open(path.as_ref(), |entry| match entry {
            Entry::Start { build, level } => start = (build == live::build(), level),
            Entry::Tick(_) => length += 1,
            Entry::Reloaded => reloaded_at = Option::or(reloaded_at, Some(u64::saturating_sub(length, 1))),
            Entry::File(name, content) => _ = store.files.entry(name).or_insert(content),
            Entry::Slots(slots) => _ = store.slots.get_or_insert(slots),
            Entry::End(hash) => last_hash = Some(hash),
            _ => {}
        })?;
        let (compares, level) = start;
        let mut remark = |cause: String| {
            self.scene.report(Problem::invalid(cause, "").with_severity(Severity::Note).in_file(&file));
        };
        if !compares {
            remark(
                "another build recorded this, so its input is played and its hashes are not compared".into(),
            );
        }
        if last_hash.is_none() {
            remark(format!("the recorded run was cut off in tick {length}"));
        }
        let (entries, (played, size, answers)) = (reader.peekable(), Default::default());
        let mut playback =
            Playback { entries, file, compares, played, length, last_hash, reloaded_at, size, answers };
        playback.read_until_next_tick(&mut Vec::new());
        self.replace_store(store);
        self.scene.forget_digests();
        let journal = &mut self.journal;
        (journal.playback, journal.has_replayed, journal.divergence) = (Some(playback), true, None);
        journal.asked.clear();
        Ok(level)
    }

    #[doc(hidden)]
    pub fn has_replayed(&self) -> bool {
        self.journal.has_replayed
    }

    /// Whether a recording has ticks left to play.
    pub fn is_replaying(&self) -> bool {
        self.journal.playback.as_ref().is_some_and(|playback| playback.played < playback.length)
    }

    /// The first tick of a replay after which the state was not the recorded one; 0 if they differed from the start.
    /// The last tick is compared by [`finish_recording`](Self::finish_recording). A recording from another build is
    /// not compared.
    pub fn divergence(&self) -> Option<u64> {
        self.journal.divergence
    }

    pub(super) fn replay_tick(&mut self, hash: u16, input: &mut Vec<Entry>) {
        self.compare_next(hash);
        let Some(playback) = &mut self.journal.playback else { return };
        playback.entries.next();
        playback.played += 1;
        playback.read_until_next_tick(input);
        // Whatever a window has made of it since.
        self.drawing.size = playback.size.unwrap_or(self.drawing.size);
    }

    fn compare_next(&mut self, hash: u16) {
        let Some(playback) = self.journal.playback.as_mut().filter(|playback| playback.compares) else {
            return;
        };
        if playback.entries.peek() != Some(&Entry::Tick(hash)) {
            self.diverge();
        }
    }

    pub(super) fn end_replay(&mut self) {
        let Some(playback) = &self.journal.playback else { return };
        match (playback.compares, playback.last_hash.clone()) {
            (true, _) if self.is_replaying() => {
                let hash = self.running_hash() as u16;
                self.compare_next(hash);
            }
            (true, Some(hash)) if hash != self.state_hash() => self.diverge(),
            _ => {}
        }
        if let Some(Playback { played, length, file, .. }) = self.journal.playback.take()
            && played < length
            && self.is_quitting()
        {
            let cause = format!("the game quit in tick {played} of the recording's {length}");
            self.scene.report(Problem::invalid(cause, "").warning().in_file(file));
        }
        self.input.resume();
    }

    fn diverge(&mut self) {
        let Some(playback) = &mut self.journal.playback else { return };
        let tick = playback.played;
        let cause = match tick {
            0 => "the replay diverges at tick 0: the game does not start as the recorded one did".into(),
            _ => format!("the replay diverges at tick {tick}: after it, the state is not the recorded one"),
        };
        let fix = match playback.reloaded_at {
            Some(at) => format!(
                "files were reloaded in tick {at} of the recording; record again without changing any"
            ),
            None => "play it with the assets, mods and level that it was recorded with".into(),
        };
        (playback.compares, self.journal.divergence) = (false, Some(tick));
        self.journal.failure = Some(Problem::invalid(cause, fix).in_file(&playback.file));
    }
}
