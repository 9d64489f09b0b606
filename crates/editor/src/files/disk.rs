//! Saving, and taking in what others have done to the files.

use std::{fs, io::Read, path::Path};

use maquette_cook::{Encoding, MAX_TOML_BYTES, Moved};
use maquette_document::{Conflict, Document, Side, Synced};
use maquette_format::{AssetName, Problem, Result, Value};

use super::{CONSTRUCT, Files, LEVEL, conflicts::Choosing, paths, questions::Question};

const NEW_LEVEL: &str = include_str!("new.level.toml");
/// The lines that are shown on each side of one that does not parse.
const LINES_AROUND: usize = 2;
const MOST_COLUMNS: usize = 120;

/// Why a file cannot be read.
#[derive(PartialEq)]
pub(super) struct Fault {
    pub problem: Problem,
    /// The line at fault and its neighbours, each with its number.
    pub lines: Vec<(usize, String)>,
}

impl Fault {
    pub fn new(problem: Problem, root: &Path, name: &AssetName) -> Self {
        let excerpt = || {
            let (line, mut bytes) = (problem.position()?.0 as usize, Vec::new());
            let file = fs::File::open(paths::locate(root, name).ok()?).ok()?;
            file.take(MAX_TOML_BYTES as u64).read_to_end(&mut bytes).ok()?;
            let text = Encoding::of(&bytes)
                .decode(&bytes)
                .unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into());
            let shown = |text: &str| text.replace('\t', "    ").chars().take(MOST_COLUMNS).collect();
            let lines = (1_usize..).zip(text.trim_start_matches('\u{feff}').lines());
            let near = lines.filter(|(number, _)| number.abs_diff(line) <= LINES_AROUND);
            Some(near.map(|(number, text)| (number, shown(text))).collect())
        };
        Self { lines: excerpt().unwrap_or_default(), problem }
    }
}

/// What stands between an open document and its file.
#[derive(PartialEq)]
pub(super) enum Trouble {
    Conflicts(Vec<Conflict>),
    Broken(Fault),
    Vanished,
    NotSaved(Problem),
}

impl Files {
    /// Takes in what has happened to the open files, and tries again those that did not open.
    pub fn sync(&mut self) {
        // A drag would lose its step.
        self.is_behind = self.open.iter().any(|open| open.document.is_grouping());
        if self.is_behind {
            return;
        }
        (0..self.open.len()).for_each(|index| self.sync_one(index, &[]));
        // Panels then hear what is wrong with the file, and do not show values that it no longer has.
        self.open.retain(|open| {
            let is_lost = matches!(open.trouble, Some(Trouble::Broken(_) | Trouble::Vanished));
            !is_lost || open.document.is_dirty() || open.name == self.shown
        });
        let was_broken = self.refused.remove(&self.shown).is_some();
        self.refused.clear();
        if was_broken && self.load(&self.shown.clone()).is_ok() {
            self.note(format!("Opened {}", self.shown));
        }
    }

    pub(super) fn sync_one(&mut self, index: usize, choices: &[(Conflict, Side)]) {
        let open = &mut self.open[index];
        let (name, mut news) = (open.name.clone(), None);
        let trouble = match open.document.resolve(choices) {
            Synced::Same => open
                .trouble
                .take()
                .filter(|was| matches!(was, Trouble::NotSaved(_)) && open.document.is_dirty()),
            Synced::Reloaded => {
                news = Some(format!("Reloaded {name}, which changed on disk"));
                None
            }
            Synced::Merged => {
                news = Some(format!("Merged the changes to {name} on disk with your unsaved edits"));
                None
            }
            Synced::Conflicts(conflicts) => Some(Trouble::Conflicts(conflicts)),
            Synced::Broken(problem) => match &open.trouble {
                Some(Trouble::Broken(fault)) if fault.problem == problem => return,
                _ => Some(Trouble::Broken(Fault::new(problem, &self.root, &name))),
            },
            Synced::Vanished => Some(Trouble::Vanished),
        };
        let is_new = trouble != open.trouble;
        open.trouble = trouble;
        news.into_iter().for_each(|news| self.note(news));
        if is_new && self.question.is_none() {
            self.ask_for_sides(index);
        }
    }

    /// Does nothing unless it has conflicts.
    pub(super) fn ask_for_sides(&mut self, index: usize) {
        let open = &self.open[index];
        if let Some(Trouble::Conflicts(conflicts)) = &open.trouble {
            self.question = Some(Question::Sides(Choosing::new(open.name.clone(), conflicts.clone(), None)));
        }
    }

    /// Each file's changes are taken in first. Returns whether all were saved.
    pub(super) fn save(&mut self, names: &[AssetName]) -> bool {
        let indices = Vec::from_iter(names.iter().filter_map(|name| self.index_of(name)));
        let failures = Vec::from_iter(indices.into_iter().filter_map(|index| self.save_one(index).err()));
        let are_saved = failures.is_empty();
        if are_saved && !names.is_empty() {
            self.note(format!("Saved {}", Vec::from_iter(names.iter().map(AssetName::as_str)).join(", ")));
        }
        failures.into_iter().for_each(|problem| self.report(problem));
        are_saved
    }

    fn save_one(&mut self, index: usize) -> Result<()> {
        self.sync_one(index, &[]);
        self.ask_for_sides(index);
        let open = &mut self.open[index];
        let refusal = |cause: &str, fix: &str| {
            Err(Problem::invalid(format!("it was not saved, because {cause}"), fix).in_file(&open.name))
        };
        match &open.trouble {
            Some(Trouble::Conflicts(_)) => {
                refusal("it has changed on disk too", "choose a side for each conflict")
            }
            Some(Trouble::Broken(_)) => refusal(
                "the file on disk cannot be read",
                "mend that in a text editor, or save under another name",
            ),
            _ => {
                let saved = open.document.save();
                open.trouble = saved.clone().err().map(Trouble::NotSaved);
                saved
            }
        }
    }

    pub(super) fn ending_in_view(&self) -> &'static str {
        if self.shown.key().ends_with(CONSTRUCT) { CONSTRUCT } else { LEVEL }
    }

    /// The name for a new file, from what was typed. Nothing has it, on the disk or among the open files.
    pub(crate) fn vacant(&self, typed: &str, ending: &str) -> Result<(AssetName, std::path::PathBuf)> {
        let (name, path) = paths::vacant(&self.root, typed, ending)?;
        match self.index_of(&name) {
            Some(_) => Err(Problem::invalid(format!("a file {name:?} is open"), "pick another name")),
            None => Ok((name, path)),
        }
    }

    pub(super) fn create(&mut self, typed: &str, ending: &str) -> Result<()> {
        let (name, path) = self.vacant(typed, ending)?;
        self.keep(Document::create(&self.root, &path, if ending == LEVEL { NEW_LEVEL } else { "" })?);
        self.bring_into_view(name);
        Ok(())
    }

    pub(super) fn save_as(&mut self, typed: &str) -> Result<()> {
        let Some(index) = self.index_of(&self.shown) else { return Ok(()) };
        if AssetName::new(typed) == self.shown {
            self.save_one(index)?;
        } else {
            let ((name, path), open) = (self.vacant(typed, self.ending_in_view())?, &mut self.open[index]);
            open.document.save_as(&path)?;
            self.refused.remove(&name);
            (open.name, open.trouble, self.shown) = (name.clone(), None, name);
        }
        self.note(format!("Saved {}", self.shown));
        Ok(())
    }

    /// Has the open files follow a move, in their own names and in those that their unsaved edits hold.
    /// They were in step with the disk just before it.
    pub(crate) fn follow_move(&mut self, moved: &Moved) {
        let new_name =
            |name: &AssetName| moved.files.iter().find(|(old, _)| old == name).map(|(_, new)| new.clone());
        self.shown = new_name(&self.shown).unwrap_or(self.shown.clone());
        let mut problems = Vec::new();
        for open in &mut self.open {
            if let Some(name) = new_name(&open.name) {
                open.document.moved_to(&self.root.join("assets").join(name.as_str()));
                open.name = name;
            }
            if open.document.is_dirty() {
                problems.extend(rewrite_names(&mut open.document, moved).err());
            }
            // Where the move rewrote a value that the user has since replaced, the user's stands.
            if !matches!(open.trouble, Some(Trouble::Conflicts(_)))
                && let Synced::Conflicts(conflicts) = open.document.sync()
            {
                open.document.resolve(&Vec::from_iter(conflicts.into_iter().map(|it| (it, Side::Ours))));
            }
        }
        problems.into_iter().for_each(|problem| self.report(problem));
        self.sync();
    }
}

fn rewrite_names(document: &mut Document, moved: &Moved) -> Result<()> {
    let Some(text) = moved.rewritten_toml(&document.text())? else { return Ok(()) };
    let new = Document::parse(&text)?;
    let settings = if let Some(Value::Table(fields)) = new.get(&[]) { Some(fields.names()) } else { None };
    let paths =
        settings.into_iter().flatten().map(|name| vec![name]).chain(new.ids().map(|id| vec!["nodes", id]));
    document.step("Follow a move", |document| {
        for path in paths {
            if let Some(value) = new.get(&path).filter(|value| document.get(&path) != Some(value)) {
                document.set(&path, value.clone())?;
            }
        }
        Ok(())
    })
}
