//! Whole nodes and whole tables as text: lifting them out of one file, and putting them into another.

use maquette_format::{Problem, Result, Value};

use super::{
    Layout, Place, Sheet, Splice, last_blank_line,
    rewrite::heading,
    sheet::Nodes,
    spell,
    view::{Kind, Site, View, Within},
};

/// Where the comments that are about a statement begin, with the blank line above them.
fn own_lead(site: &Site) -> usize {
    site.lead + last_blank_line(&site.text[site.lead..site.span.start]).unwrap_or(0)
}

/// The comments above an item of an inline table, and the one beside it, around `line`.
fn with_comments(view: &View, site: &Site, from: usize, line: &str) -> String {
    let comments = || view.comments.iter().filter(|comment| comment.place == site.place);
    let above = comments().filter(|comment| (from..site.span.start).contains(&comment.span.start));
    let beside = comments().filter(|comment| (site.span.end..site.end).contains(&comment.span.start));
    let above: String = above.map(|comment| format!("{}\n", comment.text())).collect();
    let beside: String = beside.map(|comment| format!(" {}", comment.text())).collect();
    format!("{above}{line}{beside}\n")
}

impl Sheet {
    /// A node under headings and with the id `new_id`, with its comments and its spellings. `with_loose` takes in the
    /// comments above it that a blank line sets off.
    pub fn block(&self, id: &str, new_id: &str, with_loose: bool) -> Result<String> {
        let (view, key) = (self.view(Some(id))?, spell::key(new_id));
        let (mut bare, mut headed) = (String::new(), String::new());
        for sites in view.outermost(&[]).chunk_by(|a, b| a.place == b.place) {
            let mut from = if with_loose { sites[0].lead } else { own_lead(sites[0]) };
            if self.piece(sites[0].place).layout == Layout::Headed {
                for site in sites.iter().filter(|site| site.kind == Kind::Heading && id != new_id) {
                    let [open, close] = if site.text[site.span.clone()].starts_with("[[") {
                        ["[[", "]]"]
                    } else {
                        ["[", "]"]
                    };
                    let deeper = &heading(site, site.path.len())["nodes.".len() + spell::key(id).len()..];
                    headed.extend([&site.text[from..site.span.start], open, "nodes.", &key, deeper, close]);
                    from = site.span.end;
                }
                headed += &sites[0].text[from..];
                continue;
            }
            for site in sites {
                let line =
                    |site: &Site| format!("{} = {}", spell::dotted(&site.names()[2..]), site.written_value());
                let from = from.max(site.lead);
                if site.path.len() > 2 {
                    if bare.is_empty() {
                        bare = format!("\n[nodes.{key}]\n");
                    }
                    bare += &with_comments(&view, site, from, &line(site));
                    continue;
                }
                bare = format!("\n{}", with_comments(&view, site, from, &format!("[nodes.{key}]")));
                let is_field = |field: &&Site| field.within == Within::Site(0) && site.kind == Kind::Table;
                for field in view.sites.iter().filter(is_field) {
                    bare += &with_comments(&view, field, field.lead, &line(field));
                }
            }
        }
        let text = bare + &headed;
        Ok(if with_loose || text.starts_with(['\n', '\r']) { text } else { format!("\n{text}") })
    }

    /// Adds a node from its `block`: behind the node `after`, or else last.
    pub fn add_block(&mut self, id: &str, block: &str, after: Option<Place>) -> Result<()> {
        match self.kind_of_nodes {
            Nodes::Open => self.insert_headed(after.unwrap_or_else(|| self.before_tail()), Some(id), block),
            Nodes::Closed(brace) => self.add_inline(id, block, brace)?,
            Nodes::NoTable => {
                return Err(Problem::invalid(
                    "the file's `nodes` is not a table",
                    "start each node with [nodes.ID]",
                ));
            }
        }
        Ok(())
    }

    fn add_inline(&mut self, id: &str, block: &str, brace: Place) -> Result<()> {
        let inside =
            || self.pieces.range(..brace).rev().take_while(|(_, piece)| piece.layout == Layout::Inline);
        let (mut indent, mut comma) = (None, None);
        for (place, piece) in inside() {
            let view = self.view(piece.owner.as_deref())?;
            if let Some(last) = view.outermost(&[]).into_iter().rfind(|site| site.place == *place) {
                indent = last.indent().filter(|_| last.ends_line()).map(String::from);
                comma = last.comma.is_none().then(|| Splice::insertion(*place, last.span.end, ","));
                break;
            }
        }
        self.splice(comma.into_iter().collect());
        let alone = Sheet::parse(&format!("\n{block}"))?;
        let (view, margin) = (alone.view(Some(id))?, indent.as_deref().unwrap_or(" "));
        let comments: String =
            view.comments.iter().map(|comment| format!("{margin}{}\n", comment.text())).collect();
        let value = spell::value(alone.node(id).unwrap_or(&Value::Nil));
        let end = if indent.is_some() { "\n" } else { "" };
        let text = format!("{{{comments}{margin}{} = {value},{end}}}", spell::key(id));
        self.insert(Place(brace.0 - 1, 0), Some(id), Layout::Inline, &text);
        Ok(())
    }

    /// Removes a node with its comments. `keeps_loose` spares those above it that a blank line sets off.
    pub fn remove_node(&mut self, id: &str, keeps_loose: bool) -> Result<()> {
        let mut left: Vec<(Place, String)> = Vec::new();
        for sites in self.view(Some(id))?.outermost(&[]).chunk_by(|a, b| a.place == b.place) {
            let (first, end) = (sites[0], own_lead(sites[0]));
            let closing = if first.within == Within::Piece { "}" } else { "" };
            let is_kept = keeps_loose && first.text[..end].contains('#');
            left.push((
                first.place,
                if is_kept { format!("{}{closing}", &first.text[..end]) } else { String::new() },
            ));
        }
        left.into_iter().for_each(|(place, text)| self.write(place, text.into()));
        Ok(())
    }

    /// Gives a node the text that it has in `other`, in the place that it has here. False if that spelling does not fit.
    pub fn copy_text_of(&mut self, other: &Sheet, id: &str) -> bool {
        let [own, new] = [&*self, other].map(|sheet| sheet.texts(Some(id)).collect::<Vec<_>>());
        let are_headed = own.iter().chain(&new).all(|(_, layout, _)| *layout == Layout::Headed);
        // A piece of an inline table has a comma or not by what follows it.
        let are_alike =
            own.len() == new.len() && own.iter().zip(&new).all(|(a, b)| a.1 == b.1 && a.1 != Layout::Inline);
        if !are_alike && (own.is_empty() || !are_headed) {
            return false;
        }
        let splice = |(at, (place, _, old)): (usize, &(Place, Layout, &str))| {
            let share = new.iter().skip(at).take(if at + 1 == own.len() { usize::MAX } else { 1 });
            Splice::new(*place, 0..old.len(), share.map(|(.., text)| *text).collect::<String>())
        };
        self.splice(own.iter().enumerate().map(splice).collect());
        true
    }

    /// Adds the table or `[[list]]` at `path` as `other` has it, if that is all under headings and can be so here.
    pub fn graft(&mut self, other: &View, path: &[&str]) -> Result<bool> {
        let (owner, sites) = (self.owner_of(path), other.outermost(path));
        let view = self.view(owner)?;
        let is_headed = |site: &&Site| site.within == Within::Lines && site.depth >= path.len();
        let is_closed = |site: &Site| {
            site.within == Within::Piece
                || (site.kind != Kind::Heading && site.shared(path) == site.path.len())
        };
        let is_in_list =
            sites.first().is_none_or(|site| site.path.iter().take(path.len()).any(|step| step.is_index));
        if is_in_list || !sites.iter().all(is_headed) || view.sites.iter().any(is_closed) {
            return Ok(false);
        }
        let text: String = sites.iter().map(|site| &site.text[own_lead(site)..site.end]).collect();
        let after = view
            .sites
            .iter()
            .rfind(|site| !site.is_at(&["nodes"]))
            .map_or(Place::default(), |site| site.place);
        self.insert_headed(after, owner, &text);
        Ok(true)
    }
}
