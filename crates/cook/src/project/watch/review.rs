//! What waits until saving has paused: clearing away outputs, checking what was saved, and saying what is wrong.
//!
//! A file that is deleted and written anew, or written in pieces, is whole again by then.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
    time::Instant,
};

use maquette_format::{AssetName, Problem, Result};

use super::{SETTLING, Shelf, sources::Sources};
use crate::{
    check::{self, Catalog, Verdict},
    project::{cooker::Cooker, index::Record, ledger::Row, report::distinct, store::Store},
};

#[derive(Default)]
pub(super) struct Review {
    pub due: Option<Instant>,
    pub verdict: Verdict,
    /// Sources that were cooked, well or not.
    saved: BTreeSet<AssetName>,
    /// Whether one of them may have mended another file's problem.
    may_have_mended: bool,
    gone: BTreeMap<AssetName, Row>,
    /// Outputs that their source no longer makes.
    lost: Vec<AssetName>,
    pub checks_everything: bool,
}

impl Review {
    pub fn new(verdict: Verdict) -> Self {
        Self { verdict, ..Self::default() }
    }

    pub fn postpone(&mut self) {
        self.due = Some(Instant::now() + SETTLING);
    }

    pub fn note_saved(&mut self, name: &AssetName, may_have_mended: bool) {
        self.saved.insert(name.clone());
        self.may_have_mended |= may_have_mended;
        self.postpone();
    }

    pub fn note_gone(&mut self, row: Row) {
        self.gone.insert(row.source.name.clone(), row);
        self.postpone();
    }

    pub fn note_lost(&mut self, outputs: Vec<AssetName>) {
        if !outputs.is_empty() {
            self.lost.extend(outputs);
            self.postpone();
        }
    }

    /// Returns what the user should be told.
    pub fn run(&mut self, cooker: &Cooker, sources: &Sources, shelf: &Shelf) -> Vec<Problem> {
        self.due = None;
        let cleared = self.clear_away(cooker, sources, shelf);
        let mut problems = self.check(cooker, sources, shelf);
        problems.extend(cleared.err());
        problems
    }

    fn clear_away(&mut self, cooker: &Cooker, sources: &Sources, shelf: &Shelf) -> Result<()> {
        self.gone.retain(|name, _| !sources.ledger.rows.contains_key(name));
        let gone: Vec<_> =
            self.gone.extract_if(.., |_, row| !sources.events.is_pending(&row.source.path)).collect();
        if !self.gone.is_empty() {
            self.postpone();
        }
        let mut lost = mem::take(&mut self.lost);
        // Nothing records who names a file or a clip, so only these take a check of the whole game.
        let is_clip = |name: &AssetName| name.split().1.is_some_and(|(kind, _)| kind == "clip");
        self.checks_everything |= !gone.is_empty() || lost.iter().any(is_clip);
        gone.iter().for_each(|(name, _)| shelf.note_fault(name, &[]));
        lost.extend(gone.iter().flat_map(|(name, _)| shelf.stock(name, Vec::new()).1));
        if (lost.is_empty() && gone.is_empty()) || !cooker.cooked.is_dir() {
            return Ok(());
        }
        let store = Store::open(&cooker.project, &|_| {})?;
        for name in lost.iter().filter(|name| shelf.item(name).is_none()) {
            store.remove(&cooker.output_path(name))?;
        }
        store.append(gone.iter().filter_map(|(_, row)| {
            Some(Record::Vanished(row.source.name.as_str().into(), row.entry.content()?))
        }))
    }

    /// Checks the files that were saved, and those that had problems. All problems of the first are told, since
    /// the user is working on them, and only the new ones of the rest.
    fn check(&mut self, cooker: &Cooker, sources: &Sources, shelf: &Shelf) -> Vec<Problem> {
        let (ledger, saved) = (&sources.ledger, mem::take(&mut self.saved));
        let load = |name: &AssetName| shelf.read_unchecked(name).ok().flatten();
        let troubled = self.verdict.problems.keys().filter(|_| self.may_have_mended);
        let scope: BTreeSet<_> = saved.iter().chain(troubled).cloned().collect();
        let is_whole = mem::take(&mut self.checks_everything);
        let found = if is_whole {
            check::run(&Catalog::new(ledger.files(), ledger, &load), &cooker.game, None)
        } else {
            let files = scope.iter().filter_map(|name| ledger.file(name));
            check::run(&Catalog::new(files, ledger, &load), &cooker.game, Some(&self.verdict))
        };

        let own = saved.iter().filter_map(|name| ledger.rows.get(name)).flat_map(|row| &row.entry.problems);
        let news = found.problems.iter().flat_map(|(name, problems)| {
            let told = self.verdict.problems.get(name).filter(|_| !saved.contains(name));
            problems.iter().filter(move |problem| told.is_none_or(|told| !told.contains(problem)))
        });
        let problems = distinct(own.chain(news));

        let mut standing = mem::replace(&mut self.verdict, found).problems;
        standing.retain(|name, _| !(is_whole || scope.contains(name) && ledger.rows.contains_key(name)));
        self.verdict.problems.extend(standing);
        self.may_have_mended = false;
        problems
    }
}
