//! The open documents: which level is in view, and undo across them.
//!
//! Every document has a file from the start, so each edit is journalled. None is closed with unsaved edits unless the
//! user says so.

mod conflicts;
mod disk;
mod notices;
mod paths;
mod questions;
mod recovering;

use std::path::{Path, PathBuf};

use disk::{Fault, Trouble};
use foldhash::HashMap;
use maquette_document::{Document, Recovery, git};
use maquette_format::{AssetName, Game, Problem, Result};
pub(crate) use paths::CONSTRUCT;
use paths::{LEVEL, SETTINGS, is_scene};
use questions::{Purpose, Question};

use crate::{Message, Request};

struct Open {
    name: AssetName,
    document: Document,
    trouble: Option<Trouble>,
}

pub struct Files {
    root: PathBuf,
    /// In the order in which they were opened.
    open: Vec<Open>,
    /// The level or construct in view.
    shown: AssetName,
    /// Files that did not open. They are tried again when something on the disk has changed.
    refused: HashMap<AssetName, Fault>,
    /// Stands in for a level that did not open.
    blank: Document,
    question: Option<Question>,
    /// Edits that a crash left, and that are neither recovered nor discarded yet.
    recoveries: Vec<Recovery>,
    git_advice: Option<Problem>,
    messages: Vec<Message>,
    /// A look at the disk has been put off.
    is_behind: bool,
    may_close: bool,
}

fn blank() -> Document {
    Document::parse("").expect("an empty file parses")
}

impl Files {
    /// Opens the game's `start` level. Whatever is wrong with the game's files, it succeeds.
    pub fn open(root: &Path) -> Self {
        let ((recoveries, damaged), git_advice) = (Recovery::find(root), git::advice(root));
        let mut files = Self {
            root: root.into(),
            open: Vec::new(),
            shown: AssetName::default(),
            refused: HashMap::default(),
            blank: blank(),
            question: (!recoveries.is_empty()).then_some(Question::Recover),
            recoveries,
            messages: damaged.into_iter().chain(git_advice.clone()).map(Message::Problem).collect(),
            git_advice,
            is_behind: false,
            may_close: false,
        };
        files.show_start();
        files
    }

    /// A start level that is not there yet is shown empty, and saving makes it.
    fn show_start(&mut self) {
        let game = self.other(SETTINGS).map(|settings| settings.read::<Game>(&[]).0).ok();
        let is_fit = |start: &AssetName| is_scene(start) && paths::locate(&self.root, start).is_ok();
        let start = game.map(|game| game.start.name().clone()).filter(is_fit);
        let start = start.unwrap_or_else(|| Game::default().start.name().clone());
        if let Some(path) = paths::locate(&self.root, &start).ok().filter(|path| !path.exists()) {
            let unwritten = Document::unwritten(&self.root, &path);
            _ = unwritten.map(|document| self.keep(document));
            self.shown = start.clone();
            self.sync();
        }
        self.bring_into_view(start);
    }

    fn bring_into_view(&mut self, name: AssetName) {
        if name != self.shown {
            self.level_mut().end();
        }
        self.refused.remove(&name);
        if let Err(problem) = self.load(&name) {
            self.report(problem);
        }
        self.shown = name;
    }

    fn index_of(&self, name: &AssetName) -> Option<usize> {
        self.open.iter().position(|open| open.name == *name)
    }

    fn keep(&mut self, document: Document) -> usize {
        let name = AssetName::new(&document.name());
        self.refused.remove(&name);
        self.open.push(Open { name, document, trouble: None });
        self.open.len() - 1
    }

    fn load(&mut self, name: &AssetName) -> Result<usize> {
        if let Some(fault) = self.refused.get(name) {
            return Err(fault.problem.clone());
        }
        if let Some(index) = self.index_of(name) {
            return Ok(index);
        }
        let opened = paths::locate(&self.root, name).and_then(|path| Document::open(&self.root, &path));
        opened.map(|document| self.keep(document)).inspect_err(|problem| {
            self.refused.insert(name.clone(), Fault::new(problem.clone(), &self.root, name));
        })
    }

    /// The level or construct in view. It is empty and has no name while that is [broken](Self::broken).
    pub fn level(&self) -> &Document {
        self.index_of(&self.shown).map_or(&self.blank, |index| &self.open[index].document)
    }

    pub fn level_mut(&mut self) -> &mut Document {
        match self.index_of(&self.shown) {
            Some(index) => &mut self.open[index].document,
            None => &mut self.blank,
        }
    }

    /// A material, an input map or `maquette.toml`, which is opened if need be.
    pub fn other(&mut self, name: &str) -> Result<&mut Document> {
        self.load(&name.into()).map(|index| &mut self.open[index].document)
    }

    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        self.open.iter().map(|open| &open.document)
    }

    /// Why the level in view did not open, if it did not.
    pub fn broken(&self) -> Option<&Problem> {
        self.refused.get(&self.shown).map(|fault| &fault.problem)
    }

    /// Whether anything has unsaved edits.
    pub fn is_dirty(&self) -> bool {
        self.documents().any(Document::is_dirty)
    }

    /// Whether the user has asked to quit, and has said what becomes of the unsaved edits.
    pub fn may_close(&self) -> bool {
        self.may_close
    }

    pub fn title(&self) -> String {
        let (mark, game) =
            (if self.is_dirty() { "• " } else { "" }, self.root.file_name().unwrap_or_default());
        format!("{mark}{} - {} - Maquette", self.shown, game.display())
    }

    /// Waits until the journals hold every edit.
    pub fn flush(&self) {
        self.documents().filter_map(|document| document.flush().err()).for_each(|problem| problem.print());
    }

    /// Undo and Save reach the level in view and the files that panels edit, but no level that is out of sight.
    fn is_at_hand(&self, open: &Open) -> bool {
        open.name == self.shown || !is_scene(&open.name)
    }

    fn latest(&self, moment: fn(&Document) -> Option<u64>) -> Option<usize> {
        let at_hand = self.open.iter().enumerate().filter(|(_, open)| self.is_at_hand(open));
        at_hand
            .filter_map(|(index, open)| Some((moment(&open.document)?, index)))
            .max()
            .map(|(_, index)| index)
    }

    pub fn undo_label(&self) -> Option<&str> {
        self.open[self.latest(Document::undo_moment)?].document.undo_label()
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.open[self.latest(Document::redo_moment)?].document.redo_label()
    }

    fn travel(&mut self, index: Option<usize>, verb: &str, go: fn(&mut Document) -> bool) {
        let Some(open) = index.map(|index| &mut self.open[index]) else { return };
        // What changes in another file may be out of sight.
        if go(&mut open.document) && open.name != self.shown {
            self.messages.push(Message::Note(format!("{verb} an edit of {}", open.name)));
        }
    }

    pub fn handle(&mut self, request: &Request) {
        match request {
            Request::NewLevel => self.ask_for_name(Purpose::New(LEVEL)),
            Request::NewConstruct => self.ask_for_name(Purpose::New(CONSTRUCT)),
            Request::ChooseFile => self.question = Some(Question::Choose(paths::scenes(&self.root))),
            Request::Open(name) if is_scene(name) => self.bring_into_view(name.clone()),
            Request::Save | Request::SaveAll => {
                let is_wanted = |open: &&Open| match request {
                    Request::Save => {
                        open.name == self.shown || self.is_at_hand(open) && open.document.is_dirty()
                    }
                    _ => open.document.is_dirty(),
                };
                let names = Vec::from_iter(self.open.iter().filter(is_wanted).map(|open| open.name.clone()));
                self.save(&names);
            }
            Request::SaveAs if self.broken().is_none() => self.ask_for_name(Purpose::SaveAs),
            Request::Close(name) => self.ask_to_close(Some(name.clone())),
            Request::Quit => self.ask_to_close(None),
            Request::Undo => self.travel(self.latest(Document::undo_moment), "Undid", Document::undo),
            Request::Redo => self.travel(self.latest(Document::redo_moment), "Redid", Document::redo),
            _ => {}
        }
    }

    /// The files with unsaved edits that closing this one, or else the editor, would lose.
    fn at_stake(&self, closing: Option<&AssetName>) -> Vec<AssetName> {
        let dirty = self.open.iter().filter(|open| open.document.is_dirty()).map(|open| open.name.clone());
        dirty.filter(|name| closing.is_none_or(|closing| closing == name)).collect()
    }

    fn ask_to_close(&mut self, closing: Option<AssetName>) {
        if self.at_stake(closing.as_ref()).is_empty() {
            self.close(closing);
        } else {
            self.question = Some(Question::Close(closing));
        }
    }

    /// Gives up the unsaved edits.
    fn close(&mut self, closing: Option<AssetName>) {
        let goes =
            |open: &mut Open| closing.as_ref().map_or(open.document.is_dirty(), |name| *name == open.name);
        self.open.extract_if(.., goes).for_each(|open| open.document.discard());
        self.may_close |= closing.is_none();
        if closing.is_some_and(|name| name == self.shown) {
            match self.open.iter().rfind(|open| is_scene(&open.name)) {
                Some(last) => self.shown = last.name.clone(),
                None => self.show_start(),
            }
        }
    }

    fn report(&mut self, problem: Problem) {
        self.messages.push(Message::Problem(problem));
    }

    fn note(&mut self, text: String) {
        self.messages.push(Message::Note(text));
    }

    /// The question that is being asked, and what is amiss with the files.
    pub(crate) fn show(&mut self, ctx: &egui::Context) {
        self.show_notices(ctx);
        self.show_question(ctx);
    }

    /// What there is to tell since the last call.
    pub(crate) fn take_messages(&mut self) -> Vec<Message> {
        if self.is_behind {
            self.sync();
        }
        if self.blank.is_dirty() {
            self.blank = blank();
            let problem =
                Problem::invalid("it is not open, so it cannot be edited", "mend it in a text editor");
            self.report(problem.in_file(&self.shown));
        }
        std::mem::take(&mut self.messages)
    }
}
