//! Reads a file in one pass, and cuts it into pieces where one node's statements give way to another's.
//!
//! Comments right below a node's last line are that node's, if a blank line follows them. All others go with the
//! statement after them, except for those that open and close the file.

use std::sync::Arc;

use foldhash::HashMap;
use maquette_format::{Problem, Result};

use super::{
    Id, Layout, Place, Sheet, ends_line, last_blank_line, lines,
    sheet::{Nodes, Piece},
    syntax::{Body, Fault, Literal, Shape, Statement, Step, scan},
    tree::Tree,
};

impl Sheet {
    /// `text` ends with a newline, or is empty.
    pub fn parse(text: &str) -> Result<Self> {
        let read = Splitter::new(text).run();
        let is_plain =
            |sheet: &Self| sheet.get(&["version"]).is_none_or(|version| version.as_number() == Some(1.0));
        if !read.as_ref().is_ok_and(is_plain) {
            // For the same words as every command has.
            maquette_cook::check_toml(text.as_bytes())?;
        }
        read.map_err(|Fault(at)| {
            Problem::invalid("this defines a table or a key again", "give each once").at_offset(text, at)
        })
    }
}

/// The commonest line ending.
pub(crate) fn newline_of(text: &str) -> &'static str {
    let [feeds, returns] = [b'\n', b'\r'].map(|wanted| text.bytes().filter(|byte| *byte == wanted).count());
    if returns * 2 <= feeds {
        "\n"
    } else if feeds * 2 < returns {
        "\r"
    } else {
        "\r\n"
    }
}

struct Splitter<'a> {
    text: &'a str,
    sheet: Sheet,
    settings: Tree<'a>,
    nodes: Vec<(Id, Place, Tree<'a>)>,
    numbers: HashMap<Id, usize>,
    /// The piece that is being read: its node by number, its layout, and where it starts.
    open: (Option<usize>, Layout, usize),
    /// Where the last statement ended.
    end: usize,
}

impl<'a> Splitter<'a> {
    fn new(text: &'a str) -> Self {
        let mut sheet = Sheet::default();
        sheet.newline = newline_of(text);
        let (settings, nodes, numbers) = Default::default();
        Self { text, sheet, settings, nodes, numbers, open: (None, Layout::Root, 0), end: 0 }
    }

    fn run(mut self) -> Result<Sheet, Fault> {
        scan(self.text, Vec::new(), &mut Vec::new(), |statement| self.take(statement))?;
        let all = self.text.len();
        self.begin(None, Layout::Tail, if self.end == 0 { all } else { self.boundary(all) });
        self.begin(None, Layout::Tail, all);
        self.sheet.hold(None, Place::default(), Some(self.settings.into_value()));
        for (id, first, tree) in self.nodes {
            self.sheet.hold(Some(id), first, tree.into_only_field());
        }
        Ok(self.sheet)
    }

    fn take(&mut self, mut statement: Statement<'a>) -> Result<(), Fault> {
        let (start, is_heading) = (statement.span.start, statement.literal().is_none());
        let is_in_nodes = statement.path.first().ok_or(Fault(start))?.name == "nodes";
        if is_in_nodes && statement.path.len() == 1 {
            match &statement.body {
                Body::Heading => {}
                Body::Value(Literal { shape: Shape::Table(_), .. }) => {
                    return self.take_inline_nodes(statement);
                }
                _ => self.sheet.kind_of_nodes = Nodes::NoTable,
            }
        }
        let is_node = is_in_nodes && statement.path.len() > 1 && self.sheet.kind_of_nodes != Nodes::NoTable;
        let layout = match statement.depth {
            0 => Layout::Root,
            1 if is_node && !is_heading => Layout::UnderNodes,
            _ => Layout::Headed,
        };
        if is_node {
            self.settings.enter(&statement.path[0], layout == Layout::Root).ok_or(Fault(start))?;
            return self.take_of_node(statement, layout);
        }
        if (None, layout) != (self.open.0, self.open.1) {
            self.begin(None, layout, self.boundary(start));
        }
        self.end = statement.end;
        self.settings.add(&mut statement, 0)
    }

    fn take_of_node(&mut self, mut statement: Statement<'a>, layout: Layout) -> Result<(), Fault> {
        let name = &*statement.path[1].name;
        let known = self.open.0.filter(|open| *self.nodes[*open].0 == *name);
        let node = known.or_else(|| self.numbers.get(name).copied()).unwrap_or_else(|| {
            let id = Id::from(name);
            self.numbers.insert(id.clone(), self.nodes.len());
            self.nodes.push((id, Place(self.sheet.pieces.len() as u32 + 1, 0), Tree::default()));
            self.nodes.len() - 1
        });
        if (Some(node), layout) != (self.open.0, self.open.1) {
            self.begin(Some(node), layout, self.boundary(statement.span.start));
        }
        self.end = statement.end;
        self.nodes[node].2.add(&mut statement, 1)
    }

    /// `nodes = { … }`
    fn take_inline_nodes(&mut self, mut whole: Statement<'a>) -> Result<(), Fault> {
        let Body::Value(Literal { span, shape: Shape::Table(items) }) = &mut whole.body else {
            return Ok(());
        };
        let (items, inside) = (std::mem::take(items), span.start + 1);
        self.settings.add(&mut whole, 0)?;
        self.begin(None, Layout::Brace, super::line_start(self.text, whole.span.start));
        let rest_of_line = lines(&self.text[inside..whole.span.end]).next().filter(|line| {
            ends_line(line) && items.first().is_none_or(|first| first.span.start >= inside + line.len())
        });
        self.end = inside + rest_of_line.map_or(0, str::len);
        for mut item in items {
            item.path.insert(0, Step::key("nodes"));
            item.depth = 1;
            self.take_of_node(item, Layout::Inline)?;
        }
        self.begin(None, Layout::Brace, self.end);
        self.sheet.kind_of_nodes = Nodes::Closed(Place(self.sheet.pieces.len() as u32, 0));
        self.end = whole.end;
        Ok(())
    }

    /// Where the open piece ends, if the next statement is at `next`.
    fn boundary(&self, next: usize) -> usize {
        let between = &self.text[self.end..next];
        if self.end == 0 {
            return last_blank_line(between).unwrap_or_else(|| super::line_start(between, next));
        }
        let is_comment = |line: &&str| line.trim_start().starts_with('#');
        let below: usize = lines(between).take_while(is_comment).map(str::len).sum();
        let is_set_off = next == self.text.len() || lines(&between[below..]).next().is_some_and(ends_line);
        self.end + if is_set_off && self.open.1 != Layout::Brace { below } else { 0 }
    }

    /// Closes the open piece at `at`, and opens another.
    fn begin(&mut self, node: Option<usize>, layout: Layout, at: usize) {
        let (node, layout, start) = std::mem::replace(&mut self.open, (node, layout, at));
        let (place, written) = (Place(self.sheet.pieces.len() as u32, 0), &self.text[start..at]);
        let text: Arc<str> =
            if layout == Layout::Inline { format!("{{{written}}}").into() } else { written.into() };
        let owner = node.map(|node| self.nodes[node].0.clone());
        if layout.continues() && !self.open.1.continues() {
            self.sheet.run_ends.push(place);
        }
        if layout != Layout::Brace {
            self.sheet.holding_mut(owner.clone()).places.push(place);
        }
        self.sheet.pieces.insert(place, Piece { owner, layout, saved: text.clone(), text });
    }
}
