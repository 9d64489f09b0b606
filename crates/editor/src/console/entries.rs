//! The console's rows: the log or the standing problems, with repeats folded and the filters applied.
//!
//! The log is followed at the cost of its new lines, since a script may print at every tick.

use std::{collections::VecDeque, rc::Rc};

use foldhash::HashMap;
use maquette_document::Revision;
use maquette_format::Problem;

use super::Entry;
use crate::{Log, Studio};

/// Different entries that are kept.
const MOST_ROWS: usize = 10_000;

#[derive(Clone, PartialEq)]
pub struct Filter {
    /// What is wrong now, in place of all that has happened.
    pub is_standing: bool,
    /// By severity, the mildest first.
    pub shows: [bool; 3],
    pub words: String,
}

impl Default for Filter {
    fn default() -> Self {
        Self { is_standing: false, shows: [true; 3], words: String::new() }
    }
}

impl Filter {
    fn passes(&self, entry: &Entry) -> bool {
        let has_words = || {
            format!("{} {}", entry.text, entry.place()).to_lowercase().contains(&self.words.to_lowercase())
        };
        self.shows[entry.severity as usize] && (self.words.is_empty() || has_words())
    }
}

#[derive(Clone)]
pub struct Row {
    /// Rises from row to row.
    serial: u64,
    pub entry: Rc<Entry>,
    /// How often it came.
    pub count: u32,
}

#[derive(Default)]
pub struct Entries {
    /// Those that pass the filter, in the order in which they last came.
    pub rows: VecDeque<Row>,
    /// Of the different entries of each severity, whatever the filters.
    pub counts: [usize; 3],
    all: VecDeque<Row>,
    serials: HashMap<Rc<Entry>, u64>,
    filter: Filter,
    log_revision: u64,
    /// The revisions of the assets and the level whose standing problems these are.
    standing_at: Option<(u64, Revision)>,
}

/// The saved files' problems, but for the nodes of the level in view as they are now.
fn standing(studio: &Studio) -> Vec<Entry> {
    let level = studio.files.level();
    let saved = studio.cooking.inventory.problems.iter().chain(studio.files.broken()).map(Entry::of_problem);
    if !level.is_dirty() {
        return saved.collect();
    }
    let (name, mut troubled) = (level.name(), Vec::from_iter(studio.stage.troubled()));
    troubled.sort_unstable();
    let of_node = |id, problem: &Problem| {
        let entry = Entry::of_problem(problem);
        let is_own = entry.file.as_ref().is_none_or(|file| *file == name);
        let text =
            if entry.node().is_some() { entry.text.clone() } else { format!("node {id:?}: {}", entry.text) };
        is_own.then(|| Entry { text, file: Some(name.clone()), line: None, ..entry })
    };
    let unsaved =
        troubled.iter().flat_map(|id| studio.stage.problems(id).iter().filter_map(|it| of_node(*id, it)));
    saved
        .filter(|entry| entry.file.as_ref() != Some(&name) || entry.node().is_none())
        .chain(unsaved)
        .collect()
}

fn take_row(rows: &mut VecDeque<Row>, serial: u64) -> Option<Row> {
    rows.remove(rows.binary_search_by_key(&serial, |row| row.serial).ok()?)
}

impl Entries {
    pub fn keep_current(&mut self, studio: &Studio, filter: &Filter) {
        if filter.is_standing != self.filter.is_standing {
            self.clear();
        }
        if *filter != self.filter {
            self.filter = filter.clone();
            self.rows = self.all.iter().filter(|row| filter.passes(&row.entry)).cloned().collect();
        }
        if !filter.is_standing {
            return self.follow(&studio.log);
        }
        let now = Some((studio.cooking.revision(), studio.files.level().revision()));
        let is_dragging = studio.files.documents().any(|document| document.is_grouping());
        if self.standing_at.is_none() || (self.standing_at != now && !is_dragging) {
            self.clear();
            self.standing_at = now;
            standing(studio).into_iter().for_each(|entry| self.add(entry, 0));
        }
    }

    fn clear(&mut self) {
        *self = Self { filter: self.filter.clone(), ..Self::default() };
    }

    /// The log's revision rises by one with each message, so the new ones are counted off from its end.
    fn follow(&mut self, log: &Log) {
        let (mut unseen, mut new) = (log.revision() - self.log_revision, Vec::new());
        for line in log.lines().iter().rev() {
            let count = unseen.min(line.count.into());
            if count == 0 {
                break;
            }
            unseen -= count;
            new.push((Entry::of(&line.message), count as u32));
        }
        // It has been cleared, or has dropped all that was seen.
        if unseen > 0 {
            self.clear();
        }
        self.log_revision = log.revision();
        new.into_iter().rev().for_each(|(entry, count)| self.add(entry, count));
    }

    fn add(&mut self, entry: Entry, count: u32) {
        let serial = self.all.back().map_or(0, |last| last.serial + 1);
        let earlier = self.serials.get(&entry).copied().and_then(|serial| self.remove(serial));
        let count = earlier.map_or(count, |row| row.count.saturating_add(count)).max(1);
        let row = Row { serial, entry: entry.into(), count };
        self.counts[row.entry.severity as usize] += 1;
        self.serials.insert(row.entry.clone(), serial);
        self.rows.extend(self.filter.passes(&row.entry).then(|| row.clone()));
        self.all.push_back(row);
        if self.all.len() > MOST_ROWS {
            self.remove(self.all[0].serial);
        }
    }

    fn remove(&mut self, serial: u64) -> Option<Row> {
        take_row(&mut self.rows, serial);
        let row = take_row(&mut self.all, serial)?;
        self.serials.remove(&row.entry);
        self.counts[row.entry.severity as usize] -= 1;
        Some(row)
    }
}
