//! Every source of a game with what became of it: what a pass leaves, a watch keeps current, and the checks read.

use std::collections::{BTreeMap, BTreeSet};

use maquette_format::AssetName;

use super::{entry::Entry, walk::Source};
use crate::check::{File, Summary};

pub(crate) struct Ledger {
    pub(super) rows: BTreeMap<AssetName, Row>,
    /// Files of no kind that the cooker takes.
    pub(super) others: BTreeSet<AssetName>,
}

pub(super) struct Row {
    pub source: Source,
    pub entry: Entry,
    pub origin: Origin,
}

/// Where a row's entry comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Index,
    /// The index too, but with newer stamps than it has.
    Renewed,
    Cooked,
    /// Cooked, but not into the cooked folder.
    Memory,
}

impl Row {
    pub fn file(&self) -> File<'_> {
        let Source { name, path, kind, .. } = &self.source;
        File { name, path, kind: *kind, failed: self.entry.failed() }
    }
}

impl Ledger {
    pub fn file(&self, name: &AssetName) -> Option<File<'_>> {
        self.rows.get(name).map(Row::file)
    }

    /// In name order.
    pub fn files(&self) -> impl ExactSizeIterator<Item = File<'_>> {
        self.rows.values().map(Row::file)
    }

    pub fn asset(&self, name: &AssetName) -> Option<&Summary> {
        self.rows.get(&name.split().0.into()).or_else(|| self.rows.get(name))?.entry.output(name)
    }

    pub fn has_uncooked_file(&self, name: &AssetName) -> bool {
        self.others.contains(name)
    }
}
