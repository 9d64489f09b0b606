//! Merges comments line by line: those that the other side wrote come, and those that it removed go.

use foldhash::{HashMap, HashSet};
use maquette_format::Result;

use super::{Fix, HOST, Merge, OTHER, same_text, values::Three};
use crate::text::{Comment, Layout, Owner, Place, Sheet, Site, Splice, View, lines};

/// The statement that a comment is about: the one on whose line it is, or else the next.
fn subject<'v, 'a>(view: &'v View<'a>, comment: &Comment) -> Option<&'v Site<'a>> {
    let at = comment.span.start;
    let mut sites = view.sites.iter().filter(|site| site.place == comment.place);
    if comment.has_own_line() {
        sites.find(|site| site.span.start > at)
    } else {
        sites.rfind(|site| site.span.start < at && at < site.end)
    }
}

/// The comments of `side` that are more than `base` has of the same words. Of several alike, the ones about another
/// statement than in `base` count first.
fn surplus<'v, 'a>(side: &'v View<'a>, base: &View) -> Vec<&'v Comment<'a>> {
    let about = |view, comment| subject(view, comment).map(Site::names).unwrap_or_default();
    let (mut counts, mut placed) = (HashMap::<&str, usize>::default(), HashSet::default());
    for comment in &base.comments {
        *counts.entry(comment.text()).or_default() += 1;
        placed.insert((comment.text(), subject(base, comment).map(Site::names).unwrap_or_default()));
    }
    let mut comments: Vec<&Comment> = side.comments.iter().collect();
    comments.sort_by_cached_key(|comment| !placed.contains(&(comment.text(), about(side, comment))));
    comments.retain(|comment| {
        counts.get_mut(comment.text()).filter(|left| **left > 0).map(|left| *left -= 1).is_none()
    });
    comments.sort_by_key(|comment| (comment.place, comment.span.start));
    comments
}

fn count(view: &View, text: &str) -> usize {
    view.comments.iter().filter(|comment| comment.text() == text).count()
}

/// The lines from a comment's own on.
fn lines_from<'a>(comment: &Comment<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    lines(&comment.piece[comment.span.start..])
}

fn removal(comment: &Comment) -> Splice {
    if !comment.has_own_line() {
        return Splice::new(comment.place, comment.start()..comment.span.end, "");
    }
    let (start, mut lines) = (comment.start(), lines_from(comment));
    let mut end = comment.span.start + lines.next().map_or(0, str::len);
    // A paragraph of one line takes one of the blank lines around it along.
    if crate::text::lines(&comment.piece[..start]).last().is_none_or(|above| above.trim().is_empty()) {
        end += lines.next().filter(|below| below.trim().is_empty()).map_or(0, str::len);
    }
    Splice::new(comment.place, start..end, "")
}

/// Where a comment of the view `from` goes in the view `to`, which is of `sheet`.
fn insertion(sheet: &Sheet, owner: Owner, to: &View, from: &View, comment: &Comment) -> Splice {
    let (text, mut below) = (comment.text(), lines_from(comment).skip(1));
    let next = below.next();
    let line = format!("{text}\n{}", if next.is_some_and(|next| next.trim().is_empty()) { "\n" } else { "" });
    let next = next.filter(|_| comment.has_own_line()).map(str::trim);
    if let Some(next) = to.comments.iter().find(|other| Some(other.text()) == next && other.has_own_line()) {
        let indent = &next.piece[next.start()..next.span.start];
        return Splice::insertion(next.place, next.start(), format!("{indent}{line}"));
    }
    let path = subject(from, comment).map(Site::names);
    let nearest = path.as_ref().and_then(|path| {
        let starting_lines = to.sites.iter().rev().filter(|site| site.indent().is_some());
        starting_lines.max_by_key(|site| (site.shared(path), site.is_at(path)))
    });
    let ends = || to.sites.iter().filter(|site| site.ends_line());
    match nearest {
        Some(site)
            if !comment.has_own_line()
                && site.ends_line()
                && path.as_ref().is_some_and(|path| site.is_at(path)) =>
        {
            let end = site.text[..site.end].trim_end().len();
            if !site.text[site.span.end..end].contains('#') {
                return Splice::insertion(site.place, end, &comment.piece[comment.start()..comment.span.end]);
            }
            Splice::insertion(site.place, site.start(), format!("{}{text}\n", site.indent().unwrap_or("")))
        }
        Some(site) => {
            Splice::insertion(site.place, site.start(), format!("{}{line}", site.indent().unwrap_or("")))
        }
        None if owner.is_none() && comment.place == Place::default() => {
            let first = &sheet.piece(comment.place).text;
            Splice::insertion(
                comment.place,
                if to.sites.iter().any(|site| site.place == comment.place) { 0 } else { first.len() },
                line,
            )
        }
        None => match ends().next_back().filter(|_| owner.is_some()) {
            Some(last) => Splice::insertion(last.place, last.end, format!("{text}\n")),
            None => {
                let tail = *sheet.places(None).last().unwrap_or(&Place::default());
                Splice::insertion(tail, 0, format!("{text}\n"))
            }
        },
    }
}

/// The comments at the two ends of `nodes = { … }`, which belong to no node.
fn at_braces(sheet: &Sheet) -> impl Iterator<Item = &str> {
    let braces = sheet.pieces().filter(|(_, piece)| piece.layout == Layout::Brace);
    braces
        .flat_map(|(_, piece)| lines(&piece.text))
        .filter_map(|line| Some(line[line.find('#')?..].trim_end()))
}

impl Merge<'_> {
    /// Follows the merging of the owner's values, which has carried some of the comments along.
    pub(super) fn merge_comments(&mut self, owner: Owner, [base, host, other]: &Three<View>) -> Result<()> {
        // Where both sides made the same change, it counts once.
        let wanted = |text: &str| {
            let [base, host, other] = [base, host, other].map(|view| count(view, text));
            match (host.cmp(&base), other.cmp(&base)) {
                (ours, theirs) if ours == theirs && ours.is_gt() => host.max(other),
                (ours, theirs) if ours == theirs => host.min(other),
                _ => (host + other).saturating_sub(base),
            }
        };
        for gone in surplus(base, other) {
            let view = self.merged.view(owner)?;
            let about = subject(base, gone).map(Site::names);
            let alike = view.comments.iter().filter(|comment| comment.text() == gone.text());
            let nearest = alike.max_by_key(|comment| subject(&view, comment).map(Site::names) == about);
            let splice = nearest.filter(|_| count(&view, gone.text()) > wanted(gone.text())).map(removal);
            self.merged.splice(splice.into_iter().collect());
        }
        // From the last, so that each line of a paragraph finds the one below it.
        for (from, comment) in [other, host]
            .into_iter()
            .flat_map(|from| surplus(from, base).into_iter().rev().map(move |new| (from, new)))
        {
            let view = self.merged.view(owner)?;
            if count(&view, comment.text()) < wanted(comment.text()) {
                let splice = insertion(&self.merged, owner, &view, from, comment);
                self.merged.splice(vec![splice]);
            }
        }
        Ok(())
    }

    /// Takes the other side's value, and brings back its comments that had been merged into the lines which that replaces.
    pub(super) fn take_and_keep_comments(&mut self, path: &[&str]) -> Result<()> {
        let owner = self.merged.owner_of(path);
        let (other, before) = (self.sides[OTHER].view(owner)?, self.merged.view(owner)?);
        let wanted = |comment: &Comment| count(&before, comment.text()).min(count(&other, comment.text()));
        let wanted = Vec::from_iter(other.comments.iter().map(|comment| (comment, wanted(comment))));
        self.take(path)?;
        for (comment, wanted) in wanted.into_iter().rev() {
            let view = self.merged.view(owner)?;
            if count(&view, comment.text()) < wanted {
                let splice = insertion(&self.merged, owner, &view, &other, comment);
                self.merged.splice(vec![splice]);
            }
        }
        Ok(())
    }

    /// Deletes a node, but not the loose comments above it if the other side has one that stands nowhere else.
    pub(super) fn delete_and_keep_comments(&mut self, id: &str) -> Result<()> {
        let copies = |sheet: &Sheet, text: &str| {
            let lines = sheet.pieces().flat_map(|(_, piece)| lines(&piece.text));
            lines.filter(|line| line.trim_end().ends_with(text)).count()
        };
        let view = self.merged.view(Some(id))?;
        let would_lose_one =
            view.comments.iter().map(Comment::text).any(|text| {
                copies(&self.merged, text) < copies(self.sides[OTHER], text) + count(&view, text)
            });
        self.merged.remove_node(id, would_lose_one)
    }

    /// Brings back, near where it was, each comment that neither side removed but that went with a deleted node or field.
    pub(super) fn rescue_comments(&mut self) -> Result<()> {
        let (base, sides) = (self.base, self.sides);
        let ids = sides[0].ids().chain(sides[1].ids().filter(|id| sides[0].node(id).is_none()));
        let differs = |owner: &Owner| sides.iter().any(|side| !same_text(base, side, *owner));
        let owners: Vec<Owner> =
            [None].into_iter().chain(ids.map(|id| Some(&**id))).filter(differs).collect();
        let words = |sheet: &Sheet, owners: &[Owner]| -> Result<HashSet<String>> {
            let mut words = HashSet::default();
            for owner in
                owners.iter().filter(|owner| sheet.texts(**owner).any(|(.., text)| text.contains('#')))
            {
                words.extend(sheet.view(*owner)?.comments.iter().map(|comment| comment.text().to_owned()));
            }
            Ok(words)
        };
        let gone: Vec<Owner> = base
            .ids()
            .filter(|id| sides.iter().all(|side| side.node(id).is_none()))
            .map(|id| Some(&**id))
            .collect();
        let in_base = words(base, &[&*owners, &gone].concat())?;
        let (in_sides, mut present) =
            ([words(sides[0], &owners)?, words(sides[1], &owners)?], words(&self.merged, &owners)?);
        let taken: HashSet<String> = (self.clashes.iter().flat_map(|clash| &clash.sides[OTHER].1))
            .filter_map(|fix| {
                if let Fix::Take(path) = fix { (path.len() == 2).then(|| path[1].clone()) } else { None }
            })
            .collect();
        for (owner, side) in owners.iter().flat_map(|owner| sides.map(|side| (*owner, side))) {
            if owner.is_some_and(|id| taken.contains(id))
                || !side.texts(owner).any(|(.., text)| text.contains('#'))
            {
                continue;
            }
            let is_wanted =
                |text: &&str| !in_base.contains(*text) || in_sides.iter().all(|side| side.contains(*text));
            let view = side.view(owner)?;
            let lost = view
                .comments
                .iter()
                .map(Comment::text)
                .filter(is_wanted)
                .filter(|text| present.insert((*text).into()));
            let lost: String = lost.map(|text| format!("{text}\n")).collect();
            if !lost.is_empty() {
                let own = self
                    .merged
                    .places(owner)
                    .iter()
                    .rfind(|place| self.merged.piece(**place).layout != Layout::Tail);
                let near = own.or_else(|| self.anchors.get(owner?)).copied().unwrap_or_default();
                self.merged.insert_headed(near, None, &format!("\n{lost}"));
            }
        }
        let known: HashSet<&str> = at_braces(base).chain(at_braces(sides[HOST])).collect();
        let new = at_braces(sides[OTHER]).filter(|text| !known.contains(text) && !in_base.contains(*text));
        let lost: String =
            new.filter(|text| !present.contains(*text)).map(|text| format!("{text}\n")).collect();
        if !lost.is_empty() {
            self.merged.insert_headed(self.merged.before_tail(), None, &format!("\n{lost}"));
        }
        Ok(())
    }
}
