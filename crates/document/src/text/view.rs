//! One node's text, or the settings', as a flat list of all that is written there, inline or not.

use std::ops::Range;

use maquette_format::Value;

use super::{
    Layout, Place, Sheet, line_start,
    syntax::{Body, Fault, Literal, Shape, Statement, Step, scan, scan_literal},
    tree::Tree,
};

/// New text for a range of a piece.
pub(crate) struct Splice {
    pub place: Place,
    pub range: Range<usize>,
    pub text: String,
}

impl Splice {
    pub fn new(place: Place, range: Range<usize>, text: impl Into<String>) -> Self {
        Self { place, range, text: text.into() }
    }

    pub fn insertion(place: Place, at: usize, text: impl Into<String>) -> Self {
        Self::new(place, at..at, text)
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Kind {
    Heading,
    Scalar,
    List,
    Table,
}

/// What a statement stands in.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Within {
    Lines,
    /// A piece of `nodes = { … }`.
    Piece,
    /// The inline table or list of the site with this number.
    Site(usize),
}

/// Where something is written.
pub(crate) struct Site<'a> {
    pub place: Place,
    /// The whole piece, which the offsets count in.
    pub text: &'a str,
    /// From the root of the file.
    pub path: Vec<Step<'a>>,
    /// How many steps of `path` come from the heading above it or from the brackets around it.
    pub depth: usize,
    pub kind: Kind,
    pub within: Within,
    /// Where the statement before it ended.
    pub lead: usize,
    /// The heading, or from the key to the end of the value.
    pub span: Range<usize>,
    /// Where the value starts.
    pub value: usize,
    pub comma: Option<usize>,
    /// Past the comma, and past the end of the line if only a comment follows.
    pub end: usize,
}

impl<'a> Site<'a> {
    /// How many steps its path and `path` have in common.
    pub fn shared(&self, path: &[&str]) -> usize {
        self.path.iter().zip(path).take_while(|(own, other)| own.name == **other).count()
    }

    pub fn is_at(&self, path: &[&str]) -> bool {
        self.path.len() == path.len() && self.is_at_or_below(path)
    }

    pub fn is_at_or_below(&self, path: &[&str]) -> bool {
        self.shared(path) == path.len()
    }

    pub fn names(&self) -> Vec<&str> {
        self.path.iter().map(|step| &*step.name).collect()
    }

    pub fn written_value(&self) -> &'a str {
        &self.text[self.value..self.span.end]
    }

    /// The blanks before it, if it is the first thing on its line.
    pub fn indent(&self) -> Option<&'a str> {
        let start = line_start(self.text, self.span.start).max(usize::from(self.text.starts_with('{')));
        Some(&self.text[start..self.span.start]).filter(|before| before.trim().is_empty())
    }

    pub fn ends_line(&self) -> bool {
        super::ends_line(&self.text[..self.end])
    }

    /// Where its line starts, or else where it does.
    pub fn start(&self) -> usize {
        self.span.start - self.indent().map_or(0, str::len)
    }
}

pub(crate) struct Comment<'a> {
    pub place: Place,
    /// The whole piece.
    pub piece: &'a str,
    pub span: Range<usize>,
}

impl<'a> Comment<'a> {
    pub fn text(&self) -> &'a str {
        self.piece[self.span.clone()].trim_end()
    }

    /// Where the blanks before it start.
    pub fn start(&self) -> usize {
        self.piece[..self.span.start].trim_end_matches([' ', '\t']).len()
    }

    pub fn has_own_line(&self) -> bool {
        let before = &self.piece[..self.start()];
        before.is_empty() || before == "{" || super::ends_line(before)
    }
}

pub(crate) struct View<'a> {
    /// In the order of the text, each before those inside it.
    pub sites: Vec<Site<'a>>,
    pub comments: Vec<Comment<'a>>,
    is_node: bool,
    tree: Tree<'a>,
}

impl<'a> View<'a> {
    pub(super) fn read(sheet: &'a Sheet, is_node: bool, places: &[Place]) -> Result<Self, Fault> {
        let mut view = Self { sites: Vec::new(), comments: Vec::new(), is_node, tree: Tree::default() };
        for &place in places {
            let (piece, mut comments) = (sheet.piece(place), Vec::new());
            let (text, mut lead) = (&*piece.text, usize::from(piece.layout == Layout::Inline));
            let mut take = |mut statement: Statement<'a>, within| {
                view.tree.add(&mut statement, usize::from(is_node))?;
                let lead = std::mem::replace(&mut lead, statement.end);
                view.flatten(place, text, statement, within, lead);
                Ok(())
            };
            if piece.layout != Layout::Inline {
                let table = Vec::from_iter((piece.layout == Layout::UnderNodes).then(|| Step::key("nodes")));
                scan(text, table, &mut comments, |statement| take(statement, Within::Lines))?;
            } else if !text.is_empty()
                && let Shape::Table(items) = scan_literal(text, &mut comments)?.shape
            {
                for mut item in items {
                    item.path.insert(0, Step::key("nodes"));
                    take(Statement { depth: 1, ..item }, Within::Piece)?;
                }
            }
            view.comments.extend(comments.into_iter().map(|span| Comment { place, piece: text, span }));
        }
        Ok(view)
    }

    fn flatten(
        &mut self,
        place: Place,
        text: &'a str,
        statement: Statement<'a>,
        within: Within,
        lead: usize,
    ) {
        let Statement { path, depth, body, span, comma, end } = statement;
        let (kind, value, items) = match body {
            Body::Heading | Body::ListHeading => (Kind::Heading, span.end, Vec::new()),
            Body::Value(Literal { span, shape: Shape::Scalar(_) }) => (Kind::Scalar, span.start, Vec::new()),
            Body::Value(Literal { span, shape: Shape::List(items) }) => (Kind::List, span.start, items),
            Body::Value(Literal { span, shape: Shape::Table(items) }) => (Kind::Table, span.start, items),
        };
        let (holder, mut inner_lead) = (self.sites.len(), value + 1);
        self.sites.push(Site { place, text, path, depth, kind, within, lead, span, value, comma, end });
        for (index, mut item) in items.into_iter().enumerate() {
            let way = &self.sites[holder].path;
            let own = item.path.into_iter().chain((kind == Kind::List).then(|| Step::index(index)));
            (item.path, item.depth) = (way.iter().cloned().chain(own).collect(), way.len());
            let lead = std::mem::replace(&mut inner_lead, item.end);
            self.flatten(place, text, item, Within::Site(holder), lead);
        }
    }

    /// The place of the first statement, and the value.
    pub(super) fn into_value(self) -> (Place, Option<Value>) {
        let first = self.sites.first().map_or(Place::default(), |site| site.place);
        (first, if self.is_node { self.tree.into_only_field() } else { Some(self.tree.into_value()) })
    }

    pub fn at(&self, path: &[&str]) -> Option<&Site<'a>> {
        self.sites.iter().find(|site| site.is_at(path))
    }

    /// The value at `path` as it is written, if that is in one run: not by headings or by dotted keys.
    pub fn written(&self, path: &[&str]) -> Option<&'a str> {
        self.at(path).filter(|site| site.kind != Kind::Heading).map(Site::written_value)
    }

    /// The statements between the same brackets as `site`, itself too.
    pub(super) fn siblings(&self, site: &Site) -> Vec<&Site<'a>> {
        self.sites.iter().filter(|other| (other.place, other.within) == (site.place, site.within)).collect()
    }

    /// The statements at or below `path`, without those that are inside another of them.
    pub fn outermost(&self, path: &[&str]) -> Vec<&Site<'a>> {
        let is_inside = |site: &Site| matches!(site.within, Within::Site(holder) if self.sites[holder].is_at_or_below(path));
        self.sites.iter().filter(|site| site.is_at_or_below(path) && !is_inside(site)).collect()
    }
}
