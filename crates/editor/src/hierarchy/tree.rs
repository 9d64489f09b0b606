//! The level's nodes in the order of the tree, and the rows that folding and searching leave of them.
//!
//! The tree is built again only when a node comes, goes or changes its parent. Each entry knows where its
//! descendants end, so a folded branch is stepped over.

use std::rc::Rc;

use foldhash::HashMap;
use maquette_document::{Document, Revision};
use maquette_format::Value;

use super::{
    parts::{self, Inner},
    search::Search,
};
use crate::Stage;

/// A level with more nodes than this starts folded.
const FEW_NODES: usize = 200;

pub struct Entry {
    pub id: Rc<str>,
    pub parent: Option<usize>,
    pub depth: usize,
    /// The index after its last descendant.
    pub end: usize,
    pub is_open: bool,
    /// By its own `visible`.
    pub is_hidden: bool,
    pub is_instance: bool,
}

impl Entry {
    fn read(&mut self, node: Option<&Value>) {
        let field = |name| node.and_then(|node| node.get(name));
        self.is_hidden = field("visible") == Some(&false.into());
        self.is_instance = field("construct").or(field("model")).is_some();
    }
}

#[derive(Clone)]
pub struct Row {
    pub entry: usize,
    /// For a node inside the entry's model or construct.
    pub inner: Option<Rc<Inner>>,
    pub depth: usize,
    /// Whether it is open, if it can be.
    pub fold: Option<bool>,
    /// It is shown only because something below it matches the search.
    pub is_context: bool,
}

impl Row {
    pub fn path(&self) -> Option<&str> {
        self.inner.as_ref().map(|inner| &*inner.path)
    }
}

#[derive(Default)]
pub struct Tree {
    pub entries: Vec<Entry>,
    indices: HashMap<Rc<str>, usize>,
    /// In the order of their entries.
    pub rows: Vec<Row>,
    /// What the user has opened or folded, by id.
    folds: HashMap<Rc<str>, bool>,
    /// The open nodes inside instances, by the instance's id and their own path.
    open_parts: foldhash::HashSet<(Rc<str>, String)>,
    starts_open: Option<bool>,
    seen: Revision,
    /// Whether the rows are behind the entries, the folds or the search.
    pub is_stale: bool,
}

impl Tree {
    pub fn follow(&mut self, level: &Document) {
        if self.seen == level.revision() {
            return;
        }
        let changes = level.changes_since(std::mem::replace(&mut self.seen, level.revision()));
        self.is_stale |= changes.outline;
        let has_moved = |id: &String| match self.index_of(id) {
            Some(at) => {
                !level.has_node(id)
                    || self.entries[at].parent.map(|up| &*self.entries[up].id) != level.parent(id)
            }
            None => level.has_node(id),
        };
        if changes.all || changes.outline && (changes.settings || changes.nodes.iter().any(has_moved)) {
            return self.build(level);
        }
        for id in &changes.nodes {
            self.index_of(id).into_iter().for_each(|at| self.entries[at].read(level.node(id)));
        }
    }

    fn build(&mut self, level: &Document) {
        let starts_open = *self.starts_open.get_or_insert(level.node_count() <= FEW_NODES);
        self.entries.clear();
        self.indices.clear();
        self.indices.reserve(level.node_count());
        level.ids().filter(|id| level.parent(id).is_none()).for_each(|root| self.add_branch(root, level));
        // The rest hang from cycles, each of which is shown from one of its nodes down.
        if self.entries.len() < level.node_count() {
            for id in level.ids() {
                if !self.indices.contains_key(id) {
                    self.add_branch(level.ancestors(id).last().unwrap_or(id), level);
                }
            }
        }
        for at in (0..self.entries.len()).rev() {
            let entry = &mut self.entries[at];
            entry.is_open = self.folds.get(&entry.id).copied().unwrap_or(starts_open && entry.end > at + 1);
            if let (Some(parent), end) = (entry.parent, entry.end) {
                self.entries[parent].end = self.entries[parent].end.max(end);
            }
        }
    }

    fn add_branch(&mut self, top: &str, level: &Document) {
        let mut waiting = vec![(top, None::<usize>)];
        while let Some((id, parent)) = waiting.pop() {
            let (at, depth) = (self.entries.len(), parent.map_or(0, |parent| self.entries[parent].depth + 1));
            let mut entry = Entry {
                id: id.into(),
                parent,
                depth,
                end: at + 1,
                is_open: false,
                is_hidden: false,
                is_instance: false,
            };
            entry.read(level.node(id));
            self.indices.insert(entry.id.clone(), at);
            self.entries.push(entry);
            waiting.extend(
                level.children(id).rev().filter(|child| *child != top).map(|child| (child, Some(at))),
            );
        }
    }

    pub fn index_of(&self, id: &str) -> Option<usize> {
        self.indices.get(id).copied()
    }

    /// From the parent up.
    pub fn ancestors(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.entries[at].parent, |&above| self.entries[above].parent)
    }

    pub fn id(&self, row: &Row) -> &Rc<str> {
        &self.entries[row.entry].id
    }

    /// The row of a node, or of the node at `path` inside it.
    pub fn row_of(&self, id: &str, path: Option<&str>) -> Option<usize> {
        let at = self.index_of(id)?;
        let first = self.rows.partition_point(|row| row.entry < at);
        let mut own = self.rows[first..].iter().take_while(|row| row.entry == at);
        own.position(|row| row.path() == path).map(|offset| first + offset)
    }

    pub fn open_entry(&mut self, at: usize, is_open: bool) {
        let entry = &mut self.entries[at];
        self.is_stale |= std::mem::replace(&mut entry.is_open, is_open) != is_open;
        self.folds.insert(entry.id.clone(), is_open);
    }

    /// Opens or folds every node in the range that has children.
    pub fn open_all(&mut self, entries: std::ops::Range<usize>, is_open: bool) {
        for at in entries {
            let entry = &self.entries[at];
            if entry.is_open != is_open && (entry.end > at + 1 || !is_open) {
                self.open_entry(at, is_open);
            }
        }
    }

    pub fn open_row(&mut self, row: &Row, is_open: bool) {
        let Some(path) = row.path() else { return self.open_entry(row.entry, is_open) };
        let key = (self.id(row).clone(), path.to_owned());
        self.is_stale |= if is_open { self.open_parts.insert(key) } else { self.open_parts.remove(&key) };
    }

    /// Opens all that is above a node, or above the node at `path` inside it.
    pub fn uncover(&mut self, id: &str, path: Option<&str>, stage: &mut Stage) {
        let Some(at) = self.index_of(id) else { return };
        Vec::from_iter(self.ancestors(at)).into_iter().for_each(|above| self.open_entry(above, true));
        let Some(path) = path else { return };
        self.open_entry(at, true);
        let mut upwards = parts::inside(id, stage).into_iter().rev().skip_while(|inner| inner.path != path);
        let Some(mut depth) = upwards.next().map(|inner| inner.depth) else { return };
        for inner in upwards {
            if inner.depth < depth {
                depth = inner.depth;
                self.is_stale |= self.open_parts.insert((self.entries[at].id.clone(), inner.path));
            }
        }
    }

    pub fn list_rows(&mut self, search: &str, level: &Document, stage: &mut Stage) {
        if std::mem::take(&mut self.is_stale) {
            self.rows.clear();
            match Search::of(search) {
                Some(search) => self.list_matches(&search, level),
                None => self.list_open(stage),
            }
        }
    }

    fn list_open(&mut self, stage: &mut Stage) {
        let mut at = 0;
        while let Some(entry) = self.entries.get(at) {
            let fold = (entry.end > at + 1 || entry.is_instance).then_some(entry.is_open);
            self.rows.push(Row { entry: at, inner: None, depth: entry.depth, fold, is_context: false });
            let inside =
                if entry.is_open && entry.is_instance { parts::inside(&entry.id, stage) } else { Vec::new() };
            let mut deepest = 1;
            for inner in inside {
                if inner.depth <= deepest {
                    let is_open = self.open_parts.contains(&(entry.id.clone(), inner.path.clone()));
                    let (depth, fold) = (entry.depth + inner.depth, inner.has_children.then_some(is_open));
                    deepest = inner.depth + usize::from(is_open);
                    self.rows.push(Row {
                        entry: at,
                        inner: Some(inner.into()),
                        depth,
                        fold,
                        is_context: false,
                    });
                }
            }
            at = if entry.is_open { at + 1 } else { entry.end };
        }
    }

    fn list_matches(&mut self, search: &Search, level: &Document) {
        let mut next_match = usize::MAX;
        for (at, entry) in self.entries.iter().enumerate().rev() {
            let is_match = search.finds(&entry.id, level);
            if is_match || next_match < entry.end {
                self.rows.push(Row {
                    entry: at,
                    inner: None,
                    depth: entry.depth,
                    fold: None,
                    is_context: !is_match,
                });
            }
            next_match = if is_match { at } else { next_match };
        }
        self.rows.reverse();
    }
}
