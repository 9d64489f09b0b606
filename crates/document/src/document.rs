//! An authored file that is being edited: its values, its history, and the feed of what changed.

use std::collections::VecDeque;

use foldhash::HashSet;
use maquette_format::{Problem, Result, Value};

use crate::{
    disk::{File, Form},
    history::{History, next_moment},
    text::{Id, Sheet, Touch, lines, spell},
};

/// A reader of the feed that is further behind than this is told that everything has changed.
const FEED_LENGTH: usize = 1 << 18;

/// A state of one document. The default is of none.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Revision {
    document: u64,
    touches: usize,
}

/// What differs between a [`Revision`] and now.
#[derive(Clone, PartialEq, Debug, Default)]
pub struct Changes {
    /// Anything may have changed, and the other fields say nothing.
    pub all: bool,
    /// The nodes that were added, changed or deleted.
    pub nodes: Vec<String>,
    /// Something outside the nodes, such as the environment.
    pub settings: bool,
    /// A node came or went, or has another parent, name, asset or set of components.
    pub outline: bool,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        !self.all && !self.settings && self.nodes.is_empty()
    }
}

/// A level, construct, material, input map or `maquette.toml`.
///
/// A path leads from the root of the file, as in `["nodes", "sun", "light", "intensity"]`; the elements of a list are
/// `"0"`, `"1"` and so on. Each edit is one step of undo unless a group is open, and one that fails changes nothing.
pub struct Document {
    pub(crate) sheet: Sheet,
    pub(crate) form: Form,
    pub(crate) file: Option<File>,
    pub(crate) history: History,
    revision: Revision,
    feed: VecDeque<Touch>,
    is_in_step: bool,
}

impl Document {
    /// A document that has no file.
    pub fn parse(text: &str) -> Result<Self> {
        Self::from_bytes(text.as_bytes())
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (form, text) = Form::decode(bytes)?;
        let revision = Revision { document: next_moment(), touches: 0 };
        let (file, history, feed) = Default::default();
        Ok(Self { sheet: form.parse(&text)?, form, file, history, revision, feed, is_in_step: false })
    }

    /// What saving would write.
    pub fn bytes(&self) -> Vec<u8> {
        self.form.encode(&self.sheet.text())
    }

    /// The same as text, without a byte-order mark.
    pub fn text(&self) -> String {
        self.form.trim(&self.sheet.text()).into()
    }

    /// The value as it is written, whether or not it fits its property. There are no defaults.
    pub fn get(&self, path: &[&str]) -> Option<&Value> {
        self.sheet.get(path)
    }

    /// The line of `path`, from 1, or else of the nearest table above it.
    pub fn line_of(&self, path: &[&str]) -> Option<u32> {
        let view = self.sheet.view(self.sheet.owner_of(path)).ok()?;
        let site = view.sites.iter().rev().max_by_key(|site| site.shared(path))?;
        let above = self.sheet.pieces().take_while(|(place, _)| *place < site.place);
        let texts =
            above.map(|(_, piece)| piece.layout.written(&piece.text)).chain([&site.text[..site.span.start]]);
        Some(texts.flat_map(lines).filter(|line| crate::text::ends_line(line)).count() as u32 + 1)
    }

    /// Makes the tables on the way, and rewrites only what differs. [`Value::Nil`] removes.
    pub fn set(&mut self, path: &[&str], value: impl Into<Value>) -> Result<()> {
        let value = value.into();
        spell::check(&value, path.len())?;
        let owner = self.sheet.owner_of(path);
        match (path, owner, &value) {
            ([] | ["nodes"], ..) => {
                return Err(Problem::invalid("that is too much to set at once", "set each field"));
            }
            (_, Some(id), _) => self.require(id)?,
            _ => {}
        }
        match (path, owner, &value) {
            ([_, _], Some(id), Value::Nil) => self.delete(&[id]),
            ([_, _], Some(_), value) if !matches!(value, Value::Table(_)) => {
                Err(Problem::invalid("a node is a table", "set its fields"))
            }
            ([.., last], ..) => {
                let verb = if value == Value::Nil { "Remove" } else { "Set" };
                self.step(&format!("{verb} {last}"), |document| document.sheet.set(path, &value))
            }
            _ => Ok(()),
        }
    }

    /// The table that held it stays, even if it is then empty.
    pub fn remove(&mut self, path: &[&str]) -> Result<()> {
        self.set(path, Value::Nil)
    }

    /// Makes several edits as one, and none of them if `edit` fails.
    pub fn step<T>(&mut self, label: &str, edit: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (mark, is_nested) = (self.sheet.log.len(), std::mem::replace(&mut self.is_in_step, true));
        let outcome = edit(self).and_then(|made| self.settle().map(|()| made));
        if outcome.is_err() {
            self.sheet.roll_back(mark);
            _ = self.settle();
        }
        self.is_in_step = is_nested;
        if !is_nested && !self.sheet.log.is_empty() {
            let is_alone = !self.is_grouping();
            self.write_journal();
            self.history.begin(label);
            self.history.record(std::mem::take(&mut self.sheet.log));
            if is_alone {
                self.end();
            }
        }
        outcome.map_err(|problem| self.named(problem))
    }

    pub(crate) fn settle(&mut self) -> Result<()> {
        let mut touches = Vec::new();
        let outcome = self.sheet.settle(|touch| touches.push(touch));
        self.tell(touches);
        outcome
    }

    pub(crate) fn tell(&mut self, touches: Vec<Touch>) {
        self.revision.touches += touches.len();
        self.feed.extend(touches);
        self.feed.drain(..self.feed.len().saturating_sub(FEED_LENGTH));
    }

    /// Gathers all edits up to [`end`](Self::end) into one step, as for a drag. Does nothing while a group is open.
    pub fn begin(&mut self, label: &str) {
        self.history.begin(label);
    }

    pub fn end(&mut self) {
        self.history.end(&self.sheet);
    }

    /// Takes back the open group, and leaves no step.
    pub fn cancel(&mut self) {
        if let Some(step) = self.history.open.take() {
            step.swap(&mut self.sheet);
            self.finish_swap();
        }
    }

    pub fn is_grouping(&self) -> bool {
        self.history.open.is_some()
    }

    pub fn undo(&mut self) -> bool {
        self.end();
        let Some(step) = self.history.done.pop() else { return false };
        self.history.undone.push(step.swap(&mut self.sheet));
        self.finish_swap();
        true
    }

    pub fn redo(&mut self) -> bool {
        self.end();
        let Some(step) = self.history.undone.pop() else { return false };
        self.history.done.push(step.swap(&mut self.sheet));
        self.finish_swap();
        true
    }

    fn finish_swap(&mut self) {
        // These texts have been read before.
        _ = self.settle();
        self.write_journal();
        self.sheet.log.clear();
    }

    pub fn undo_label(&self) -> Option<&str> {
        self.history.last().map(|step| &*step.label)
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.history.undone.last().map(|step| &*step.label)
    }

    /// Of several documents, the one with the largest was edited last.
    pub fn undo_moment(&self) -> Option<u64> {
        self.history.last().map(|step| step.moment)
    }

    /// Of several documents, the one with the largest was undone in last.
    pub fn redo_moment(&self) -> Option<u64> {
        self.history.undone.last().map(|step| step.moment)
    }

    pub fn revision(&self) -> Revision {
        self.revision
    }

    pub fn changes_since(&self, earlier: Revision) -> Changes {
        let behind = self.revision.touches.checked_sub(earlier.touches);
        let start = behind.and_then(|behind| self.feed.len().checked_sub(behind));
        let Some(start) = start.filter(|_| earlier.document == self.revision.document) else {
            return Changes { all: true, outline: true, ..Changes::default() };
        };
        let (mut changes, mut seen) = (Changes::default(), HashSet::<&Id>::default());
        for touch in self.feed.range(start..) {
            changes.outline |= touch.is_outline;
            match &touch.owner {
                Some(id) => changes.nodes.extend(seen.insert(id).then(|| id.to_string())),
                None => changes.settings = true,
            }
        }
        changes
    }

    pub(crate) fn named(&self, problem: Problem) -> Problem {
        if self.file.is_some() { problem.in_file(self.name()) } else { problem }
    }
}
