//! A file's text as ordered pieces, with the value of each node and of the settings.
//!
//! A piece is never removed, only emptied, so a [`Place`] stays good for undo and for the journal.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Bound,
    sync::Arc,
};

use foldhash::HashMap;
use maquette_format::{Problem, Result, Value};

use super::{Splice, View, spell, with_newlines};

pub(crate) type Id = Arc<str>;

/// A node's id, or nothing for the settings: all that is not a node.
pub(crate) type Owner<'a> = Option<&'a str>;

/// Orders the pieces: the number of one that was read, then a count of those that were put in behind it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default)]
pub(crate) struct Place(pub(super) u32, pub(super) u32);

/// What a piece's statements stand in.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Layout {
    /// It begins with a heading. Every other kind has none.
    Headed,
    /// Above the first heading.
    Root,
    /// Below `[nodes]`.
    UnderNodes,
    /// Inside `nodes = { … }`. Its text is kept between braces, which are not written.
    Inline,
    /// The start or the end of that.
    Brace,
    /// The comments that end the file.
    Tail,
}

impl Layout {
    /// Whether a heading before such a piece would take over its statements.
    pub(super) fn continues(self) -> bool {
        !matches!(self, Self::Headed | Self::Tail)
    }

    pub fn written(self, text: &str) -> &str {
        if self == Self::Inline && !text.is_empty() { &text[1..text.len() - 1] } else { text }
    }
}

#[derive(Clone)]
pub(crate) struct Piece {
    pub(super) owner: Option<Id>,
    pub layout: Layout,
    pub text: Arc<str>,
    /// Its text when the file was last read or written.
    pub saved: Arc<str>,
}

/// A node, which may have been deleted, or the settings.
#[derive(Clone, Default)]
pub(super) struct Holding {
    pub places: Vec<Place>,
    /// Where its first statement is.
    pub first: Place,
    pub value: Option<Arc<Value>>,
}

/// How a file has its `nodes`.
#[derive(Clone, Copy, PartialEq, Default)]
pub(super) enum Nodes {
    /// A heading can add one.
    #[default]
    Open,
    /// As one inline table, which ends at this place.
    Closed(Place),
    /// As something other than a table, which then counts as a setting.
    NoTable,
}

/// What an edit did to a node or to the settings.
pub(crate) struct Touch {
    pub owner: Option<Id>,
    /// Whether the node came or went, or has another parent, name or set of fields.
    pub is_outline: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Sheet {
    pub(super) pieces: BTreeMap<Place, Piece>,
    pub(super) nodes: HashMap<Id, Holding>,
    pub(super) settings: Holding,
    pub(super) kind_of_nodes: Nodes,
    /// The last piece of each run that has no headings: at the root, and below `[nodes]`.
    pub(super) run_ends: Vec<Place>,
    order: BTreeMap<Place, Id>,
    /// By the text of `parent`, whether or not it names a node.
    children: HashMap<Id, BTreeMap<Place, Id>>,
    pub newline: &'static str,
    inserted: u32,
    /// Owners whose text has changed since their value was read.
    stale: Vec<Option<Id>>,
    /// Each piece that was rewritten, with what it held before.
    pub log: Vec<(Place, Arc<str>)>,
    unsaved: BTreeSet<Place>,
}

/// The owner of a path, and how many of its steps name that.
fn owner_in<'a>(nodes: Nodes, path: &[&'a str]) -> (Owner<'a>, usize) {
    match path {
        ["nodes", id, ..] if nodes != Nodes::NoTable => (Some(id), 2),
        _ => (None, 0),
    }
}

fn parent_in(node: &Value) -> Option<&str> {
    node.get("parent")?.as_text()
}

impl Sheet {
    pub fn text(&self) -> String {
        self.pieces.values().map(|piece| piece.layout.written(&piece.text)).collect()
    }

    pub fn saved_text(&self) -> String {
        self.pieces.values().map(|piece| piece.layout.written(&piece.saved)).collect()
    }

    pub fn pieces(&self) -> impl Iterator<Item = (Place, &Piece)> {
        self.pieces.iter().map(|(place, piece)| (*place, piece))
    }

    pub fn piece(&self, place: Place) -> &Piece {
        &self.pieces[&place]
    }

    pub fn unsaved(&self) -> &BTreeSet<Place> {
        &self.unsaved
    }

    pub fn mark_saved(&mut self) {
        for place in std::mem::take(&mut self.unsaved) {
            self.pieces.entry(place).and_modify(|piece| piece.saved = piece.text.clone());
        }
    }

    pub fn owner_of<'a>(&self, path: &[&'a str]) -> Owner<'a> {
        owner_in(self.kind_of_nodes, path).0
    }

    fn holding(&self, owner: Owner) -> Option<&Holding> {
        owner.map_or(Some(&self.settings), |id| self.nodes.get(id))
    }

    pub fn places(&self, owner: Owner) -> &[Place] {
        self.holding(owner).map_or(&[], |holding| &holding.places)
    }

    pub fn value(&self, owner: Owner) -> Option<&Value> {
        self.holding(owner)?.value.as_deref()
    }

    pub fn get(&self, path: &[&str]) -> Option<&Value> {
        let (owner, steps) = owner_in(self.kind_of_nodes, path);
        spell::at(self.value(owner)?, &path[steps..])
    }

    pub fn node(&self, id: &str) -> Option<&Value> {
        self.value(Some(id))
    }

    /// The sheet's own copy of an id, and the place that orders its node.
    pub fn find(&self, id: &str) -> Option<(&Id, Place)> {
        let (id, holding) = self.nodes.get_key_value(id)?;
        holding.value.is_some().then_some((id, holding.first))
    }

    /// In the file's order.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = &Id> + ExactSizeIterator {
        self.order.values()
    }

    /// What the node's `parent` says.
    pub fn parent(&self, id: &str) -> Option<&str> {
        parent_in(self.node(id)?)
    }

    pub fn children(&self, id: &str) -> impl DoubleEndedIterator<Item = &Id> + use<'_> {
        self.children.get(id).into_iter().flat_map(BTreeMap::values)
    }

    /// The pieces of `owner` that are not empty.
    pub fn texts(&self, owner: Owner) -> impl Iterator<Item = (Place, Layout, &str)> + use<'_> {
        let pieces = self.places(owner).iter().map(|place| (*place, self.piece(*place)));
        pieces
            .filter(|(_, piece)| !piece.text.is_empty())
            .map(|(place, piece)| (place, piece.layout, &*piece.text))
    }

    pub fn view(&self, owner: Owner) -> Result<View<'_>> {
        View::read(self, owner.is_some(), self.places(owner)).map_err(|_| spoilt())
    }

    /// The value is read again by [`settle`](Self::settle).
    pub fn write(&mut self, place: Place, text: Arc<str>) {
        let Some(piece) = self.pieces.get_mut(&place).filter(|piece| piece.text != text) else { return };
        if text == piece.saved {
            self.unsaved.remove(&place);
        } else {
            self.unsaved.insert(place);
        }
        self.log.push((place, std::mem::replace(&mut piece.text, text)));
        if self.stale.last() != Some(&piece.owner) {
            self.stale.push(piece.owner.clone());
        }
    }

    /// The ranges must not overlap. New text gets the file's line endings.
    pub fn splice(&mut self, mut splices: Vec<Splice>) {
        splices.sort_by_key(|splice| (splice.place, splice.range.start, splice.range.end));
        for splices in splices.chunk_by(|a, b| a.place == b.place) {
            let mut text = self.piece(splices[0].place).text.to_string();
            for splice in splices.iter().rev() {
                text.replace_range(splice.range.clone(), &with_newlines(&splice.text, self.newline));
            }
            self.write(splices[0].place, text.into());
        }
    }

    /// Puts a piece behind the one at `after`, and behind all that were put there before.
    pub(super) fn insert(&mut self, after: Place, owner: Owner, layout: Layout, text: &str) {
        self.inserted += 1;
        let place = Place(after.0, self.inserted);
        let owner =
            owner.map(|id| self.nodes.get_key_value(id).map_or_else(|| id.into(), |(id, _)| id.clone()));
        let places = &mut self.holding_mut(owner.clone()).places;
        places.insert(places.partition_point(|other| *other < place), place);
        self.pieces.insert(place, Piece { owner, layout, text: Arc::default(), saved: Arc::default() });
        self.write(place, with_newlines(text, self.newline).into());
    }

    /// Inserts a text that begins with a heading, at the first place behind `after` where it takes over no statement.
    pub fn insert_headed(&mut self, after: Place, owner: Owner, text: &str) {
        let next = self.pieces.range((Bound::Excluded(after), Bound::Unbounded)).next();
        let is_in_run = next.is_some_and(|(_, piece)| piece.layout.continues());
        let run_end = self.run_ends.iter().find(|end| is_in_run && **end > after);
        let after = run_end.map_or(after, |end| *end).min(self.before_tail());
        let behind = Place(after.0 + 1, 0);
        if self.pieces.range(..behind).rev().any(|(_, piece)| !piece.text.is_empty()) {
            return self.insert(after, owner, Layout::Headed, text);
        }
        // It opens the file, so its blank line goes below it.
        let text = [text.trim_start_matches(['\r', '\n']), self.gap_before(behind)].concat();
        self.insert(after, owner, Layout::Headed, &text);
    }

    /// A blank line, if the piece at `place` begins with a heading or with its comment.
    pub(super) fn gap_before(&self, place: Place) -> &'static str {
        let is_tight = |piece: &Piece| piece.layout == Layout::Headed && piece.text.starts_with(['[', '#']);
        if self.pieces.get(&place).is_some_and(is_tight) { "\n" } else { "" }
    }

    pub fn before(&self, place: Place) -> Option<Place> {
        self.pieces.range(..place).next_back().map(|(place, _)| *place)
    }

    pub fn before_tail(&self) -> Place {
        self.pieces.keys().nth_back(1).copied().unwrap_or_default()
    }

    pub(super) fn holding_mut(&mut self, owner: Option<Id>) -> &mut Holding {
        match owner {
            Some(id) => self.nodes.entry(id).or_default(),
            None => &mut self.settings,
        }
    }

    /// Takes back all but the first `length` entries of the log.
    pub fn roll_back(&mut self, length: usize) {
        for (place, text) in self.log.split_off(length).into_iter().rev() {
            self.write(place, text);
        }
        self.log.truncate(length);
    }

    /// Reads the values of all that was rewritten. After a failure, roll back and settle again.
    pub fn settle(&mut self, mut touched: impl FnMut(Touch)) -> Result<()> {
        for owner in std::mem::take(&mut self.stale) {
            let (first, value) = self.view(owner.as_deref())?.into_value();
            let is_outline = self.hold(owner.clone(), first, value);
            touched(Touch { owner, is_outline });
        }
        Ok(())
    }

    /// Gives an owner its value, and tells whether the outline changes by that.
    pub(super) fn hold(&mut self, owner: Option<Id>, first: Place, mut value: Option<Value>) -> bool {
        if let (None, Some(Value::Table(fields)), true) =
            (&owner, &mut value, self.kind_of_nodes != Nodes::NoTable)
        {
            fields.remove("nodes");
        }
        let (new, holding) = (value.map(Arc::new), self.holding_mut(owner.clone()));
        let was_first = std::mem::replace(&mut holding.first, first);
        let old = std::mem::replace(&mut holding.value, new.clone());
        let Some(id) = owner else { return false };
        if let (Some(old), Some(new)) = (&old, &new)
            && was_first == first
            && parent_in(old) == parent_in(new)
        {
            let outline = |node| spell::fields(node).map(|(name, field)| (name, field.as_text()));
            return !outline(old).eq(outline(new));
        }
        if let Some(old) = old {
            self.order.remove(&was_first);
            parent_in(&old).and_then(|parent| self.children.get_mut(parent)?.remove(&was_first));
        }
        if let Some(new) = new {
            self.order.insert(first, id.clone());
            if let Some(parent) = parent_in(&new) {
                self.children.entry(parent.into()).or_default().insert(first, id);
            }
        }
        true
    }
}

fn spoilt() -> Problem {
    Problem::invalid(
        "the edit would leave a file that is not TOML, so it was not made",
        "make it in a text editor",
    )
}
