//! Sets and removes values by changing as few characters as will do, in the spelling that is already there.

use maquette_format::{Problem, ProblemKind, Result, Value};

use super::{
    Place, Sheet, Splice, View, spell,
    view::{Kind, Site, Within},
};

/// A list with more elements to change than this is written anew.
const MOST_CHANGES: usize = 32;

impl Sheet {
    /// Gives `path` a value, or removes it for `Nil`. A node that the path leads into must exist, and be settled.
    pub fn set(&mut self, path: &[&str], new: &Value) -> Result<()> {
        let old = self.get(path).cloned();
        for (steps, step) in path.iter().enumerate().skip(1).filter(|_| *new != Value::Nil) {
            let (list, below) = (&path[..steps], &path[steps + 1..]);
            let (Some(Value::List(items)), Ok(at)) = (self.get(list), step.parse::<usize>()) else {
                continue;
            };
            // A `[[list]]` has only tables, so an element that comes or is replaced is a change to the whole list.
            if at == items.len() || (at < items.len() && below.is_empty()) {
                let nest = |inner, name| Value::Table([(name, inner)].into_iter().collect());
                let (old, mut items) = (items.clone(), items.clone());
                items
                    .splice(at..old.len().min(at + 1), [below.iter().copied().rev().fold(new.clone(), nest)]);
                return self.change_list(list, &old, &items);
            }
        }
        self.change(&mut path.to_vec(), old.as_ref(), new)
    }

    fn change(&mut self, path: &mut Vec<&str>, old: Option<&Value>, new: &Value) -> Result<()> {
        match (old, new) {
            (None, Value::Nil) => Ok(()),
            (Some(_), Value::Nil) => self.cut(path),
            (Some(old), _) if spell::stands_for(old, new) => Ok(()),
            (Some(old @ Value::Table(_)), Value::Table(_)) => self.change_table(path, old, new),
            (Some(Value::List(old)), Value::List(new)) => self.change_list(path, old, new),
            (None, Value::Table(_)) if self.open_table(path)? => self.change_table(path, &Value::Nil, new),
            _ => self.put(path, &spell::value(new)),
        }
    }

    fn change_below(&mut self, path: &[&str], step: &str, old: Option<&Value>, new: &Value) -> Result<()> {
        self.change(&mut [path, &[step]].concat(), old, new)
    }

    fn change_table(&mut self, path: &[&str], old: &Value, new: &Value) -> Result<()> {
        for (name, field) in spell::fields(new) {
            self.change_below(path, name, old.get(name), field)?;
        }
        let gone = spell::fields(old).filter(|(name, _)| new.get(name).is_none_or(|new| *new == Value::Nil));
        gone.into_iter().try_for_each(|(name, _)| self.cut(&[path, &[name]].concat()))
    }

    fn change_list(&mut self, path: &[&str], old: &[Value], new: &[Value]) -> Result<()> {
        let alike = old.iter().zip(new).take_while(|(old, new)| spell::stands_for(old, new)).count();
        let surplus = alike..alike + old.len().saturating_sub(new.len());
        let kept: Vec<&Value> = old[..surplus.start].iter().chain(&old[surplus.end..]).collect();
        let differs = |at: &usize| kept.get(*at).is_none_or(|old| !spell::stands_for(old, &new[*at]));
        let changed: Vec<usize> = (0..new.len()).filter(differs).collect();
        let is_table = |value: &Value| matches!(value, Value::Table(_));

        let view = self.view(self.owner_of(path))?;
        let is_headed = view.at(path).is_none();
        if surplus.len() + changed.len() > MOST_CHANGES || (is_headed && !new.iter().all(is_table)) {
            return self.put(path, &spell::value(&Value::List(new.into())));
        }
        if old.len() == new.len() && changed.iter().all(|at| new[*at].as_number().is_some()) && !is_headed {
            // What a drag does: all at once.
            let is_element = |site: &&Site| site.path.len() == path.len() + 1 && site.is_at_or_below(path);
            let elements: Vec<&Site> = view.sites.iter().filter(is_element).collect();
            let splices =
                changed.iter().map(|at| new_value(elements[*at], spell::value(&new[*at]))).collect();
            self.splice(splices);
            return Ok(());
        }
        for at in surplus.rev() {
            self.cut(&[path, &[&at.to_string()]].concat())?;
        }
        changed
            .into_iter()
            .try_for_each(|at| self.change_below(path, &at.to_string(), kept.get(at).copied(), &new[at]))
    }

    /// Gives a new table a heading, if it is at the root of the file or the next of a `[[list]]`.
    fn open_table(&mut self, path: &[&str]) -> Result<bool> {
        let Some((step, list)) = path.split_last() else { return Ok(false) };
        if list.is_empty() {
            let view = self.view(None)?;
            let headings =
                view.sites.iter().filter(|site| site.kind == Kind::Heading && !site.is_at(&["nodes"]));
            let after = headings.map(|site| site.place).next_back().unwrap_or_default();
            self.insert_headed(after, None, &format!("\n[{}]\n", spell::key(step)));
            return Ok(true);
        }
        let view = self.view(self.owner_of(path))?;
        let Some(last) = view.outermost(list).pop().filter(|last| is_in_headed_list(last, list.len())) else {
            return Ok(false);
        };
        if last.path[list.len()].name.parse::<usize>().ok().map(|last| last + 1) != step.parse().ok() {
            return Err(no_element(path));
        }
        self.splice(vec![Splice::insertion(
            last.place,
            last.end,
            format!("\n[[{}]]\n", heading(last, list.len())),
        )]);
        Ok(true)
    }

    /// Writes `text` as the value at `path`.
    pub fn put(&mut self, path: &[&str], text: &str) -> Result<()> {
        let view = self.view(self.owner_of(path))?;
        let known = view.sites.iter().map(|site| site.shared(path)).max().unwrap_or(0);
        let (table, rest) = path.split_at(known);
        let holder = view.at(table);
        let splices = match holder {
            Some(site) if site.kind != Kind::Heading && rest.is_empty() => vec![new_value(site, text)],
            Some(site) if site.kind == Kind::Scalar => {
                vec![new_value(site, format!("{{ {} }}", pair(&[], rest, text)))]
            }
            _ if rest.is_empty() => return self.cut(path).and_then(|()| self.put(path, text)),
            Some(list) if list.kind == Kind::List => add_element(&view, list, path, text)?,
            _ if known == 0 && rest.len() > 1 => {
                return self.open_table(&path[..1]).and_then(|_| self.put(path, text));
            }
            _ => match add_field(&view, path, known, text)? {
                Some(splices) => splices,
                None => {
                    let first = &self.piece(Place::default()).text;
                    let (above, below) =
                        (if first.is_empty() { "" } else { "\n" }, self.gap_before(Place(1, 0)));
                    vec![Splice::insertion(
                        Place::default(),
                        first.len(),
                        format!("{above}{}\n{below}", pair(&[], rest, text)),
                    )]
                }
            },
        };
        self.splice(splices);
        Ok(())
    }

    /// Removes what is at `path`. The table that held it stays, and so do comments on lines of their own.
    pub fn cut(&mut self, path: &[&str]) -> Result<()> {
        let parent = &path[..path.len() - 1];
        loop {
            let view = self.view(self.owner_of(path))?;
            let sites = view.outermost(path);
            let Some(&last) = sites.last() else { return Ok(()) };
            let holds_more = view.sites.iter().any(|site| site.shared(path) == parent.len());
            if parent.is_empty() || holds_more || sites.len() > 1 {
                // An element's number passes to the next one, so the statement that is exactly there is the last to go.
                let is_done = sites.len() == 1;
                self.splice(removal(&view, last));
                if is_done {
                    return Ok(());
                }
            } else if is_in_headed_list(last, parent.len()) {
                return self.cut(parent).and_then(|()| self.put(parent, "[]"));
            } else {
                let emptied = match last.kind {
                    Kind::Heading => format!("[{}]", heading(last, parent.len())),
                    _ => format!("{} = {{}}", spell::dotted(&parent[last.depth..])),
                };
                self.splice(vec![Splice::new(last.place, last.span.clone(), emptied)]);
                return Ok(());
            }
        }
    }
}

/// Whether the first `steps` of the site's path name a list that is written as `[[headings]]`.
fn is_in_headed_list(site: &Site, steps: usize) -> bool {
    site.within == Within::Lines && site.path.get(steps).is_some_and(|step| step.is_index)
}

/// The first `steps` of the site's path, as a heading has them.
pub(super) fn heading(site: &Site, steps: usize) -> String {
    spell::dotted(site.path[..steps].iter().filter(|step| !step.is_index).map(|step| &step.name))
}

fn new_value(site: &Site, text: impl Into<String>) -> Splice {
    Splice::new(site.place, site.value..site.span.end, text)
}

/// A statement below the dotted tables `way`. One new table is written inline, and more of them with dots.
fn pair(way: &[&str], new: &[&str], text: &str) -> String {
    match new {
        [table, field] if way.is_empty() => {
            format!("{} = {{ {} = {text} }}", spell::key(table), spell::key(field))
        }
        _ => format!("{} = {text}", spell::dotted(way.iter().chain(new))),
    }
}

fn no_element(path: &[&str]) -> Problem {
    let cause = format!("`{}` is not an element of its list", path.join("."));
    Problem::new(ProblemKind::NotFound, cause, "set the whole list")
}

fn add_element(view: &View, list: &Site, path: &[&str], text: &str) -> Result<Vec<Splice>> {
    let (table, rest) = path.split_at(list.path.len());
    let is_element = |site: &&Site| site.path.len() == table.len() + 1 && site.is_at_or_below(table);
    let elements: Vec<&Site> = view.sites.iter().filter(is_element).collect();
    if rest[0] != elements.len().to_string() {
        return Err(no_element(path));
    }
    let text = if rest.len() == 1 { text.into() } else { format!("{{ {} }}", pair(&[], &rest[1..], text)) };
    Ok(elements.last().map_or_else(|| fill(list, &text), |last| append(last, &text)))
}

/// Adds to the table that the first `known` steps of `path` name; nothing if that is a root without statements.
fn add_field(view: &View, path: &[&str], known: usize, text: &str) -> Result<Option<Vec<Splice>>> {
    let (table, new) = path.split_at(known);
    let is_field = |site: &&Site| {
        site.kind != Kind::Heading
            && site.depth <= known
            && site.path.len() > known
            && site.is_at_or_below(table)
    };
    let line_after = |site: &Site, line: String| {
        vec![Splice::insertion(site.place, site.end, format!("{}{line}\n", site.indent().unwrap_or("")))]
    };
    Ok(Some(match (view.sites.iter().rfind(is_field), view.at(table)) {
        (Some(last), _) => {
            let pair = pair(&table[last.depth..], new, text);
            match view.siblings(last).pop() {
                Some(last) if last.within != Within::Lines => append(last, &pair),
                _ => line_after(last, pair),
            }
        }
        (None, Some(site)) if site.kind == Kind::Heading => line_after(site, pair(&[], new, text)),
        (None, Some(site)) => fill(site, &format!(" {} ", pair(&[], new, text))),
        (None, None) => {
            // Only deeper headings have named the table so far.
            let Some(&first) = view.outermost(table).first().filter(|_| known > 0) else { return Ok(None) };
            if is_in_headed_list(first, known) {
                return Err(no_element(path));
            }
            let lines = format!("[{}]\n{}\n", heading(first, known), pair(&[], new, text));
            let blank = super::last_blank_line(&first.text[first.lead..first.span.start]);
            match blank {
                Some(blank) => vec![Splice::insertion(first.place, first.lead + blank, format!("\n{lines}"))],
                None => vec![Splice::insertion(first.place, first.lead, format!("{lines}\n"))],
            }
        }
    }))
}

/// Puts the first item between brackets.
fn fill(brackets: &Site, item: &str) -> Vec<Splice> {
    let inside = brackets.value + 1..brackets.span.end - 1;
    let start = if brackets.text[inside.clone()].contains('#') { inside.end } else { inside.start };
    vec![Splice::new(brackets.place, start..inside.end, item)]
}

/// Puts an item behind the last one between some brackets: on a line of its own if that has one.
fn append(last: &Site, item: &str) -> Vec<Splice> {
    let behind_value = |text: String| Splice::insertion(last.place, last.span.end, text);
    match (last.indent().filter(|_| last.ends_line()), last.comma) {
        (None, _) => vec![behind_value(format!(", {item}"))],
        (Some(indent), Some(_)) => {
            vec![Splice::insertion(last.place, last.end, format!("{indent}{item},\n"))]
        }
        (Some(indent), None) => {
            vec![
                behind_value(",".into()),
                Splice::insertion(last.place, last.end, format!("{indent}{item}\n")),
            ]
        }
    }
}

fn removal(view: &View, site: &Site) -> Vec<Splice> {
    let remove = |range| vec![Splice::new(site.place, range, "")];
    if site.within == Within::Lines {
        let has_only_blanks_above =
            site.kind == Kind::Heading && site.text[site.lead..site.span.start].trim().is_empty();
        return remove(if has_only_blanks_above { site.lead } else { site.start() }..site.end);
    }
    let siblings = view.siblings(site);
    if let (Within::Site(holder), [_]) = (site.within, &*siblings) {
        let inside = view.sites[holder].value + 1..view.sites[holder].span.end - 1;
        if !site.text[inside.start..site.span.start].contains('#')
            && !site.text[site.end..inside.end].contains('#')
        {
            return remove(inside);
        }
    }
    if site.indent().is_some() && site.ends_line() {
        return remove(site.start()..site.end);
    }
    let before = site.text[..site.span.start].trim_end_matches([' ', '\t']).len();
    match site.comma {
        Some(comma) if siblings.last().is_some_and(|last| last.span != site.span) && !site.ends_line() => {
            remove(
                site.span.start
                    ..site.text.len() - site.text[comma + 1..].trim_start_matches([' ', '\t']).len(),
            )
        }
        Some(comma) => remove(before..comma + 1),
        None => remove(before - usize::from(site.text[..before].ends_with(','))..site.span.end),
    }
}
