//! Merges the fields of one node, or of the settings.

use foldhash::HashMap;
use maquette_format::{Result, Value};

use super::{Clash, Fix, Merge, OTHER, owned, same_text, same_value};
use crate::text::{Owner, View, same_lines, spell};

/// Something of the base, of the host and of the other side.
pub(super) type Three<T> = [T; 3];

/// A value is cut short in a conflict's words.
const MOST_SHOWN: usize = 120;

pub(super) fn shown(value: Option<&Value>) -> String {
    let Some(text) = value.map(spell::value) else { return "removed".into() };
    if text.len() <= MOST_SHOWN {
        text
    } else {
        format!("{}…", &text[..text.floor_char_boundary(MOST_SHOWN)])
    }
}

/// Whether `whole` has all that `part` has.
fn includes(whole: &Value, part: &Value) -> bool {
    let (Value::Table(_), Value::Table(_)) = (whole, part) else { return spell::same(whole, part) };
    spell::fields(part).all(|(name, part)| whole.get(name).is_some_and(|whole| includes(whole, part)))
}

/// Whether three lists are of the same scripts in the same order, and so merge element by element.
fn are_aligned([base, host, other]: Three<&[Value]>) -> bool {
    let is_aligned = |side: &[Value]| {
        let is_same = |(a, b): (&Value, &Value)| a.get("path").is_some() && a.get("path") == b.get("path");
        side.len() == base.len() && base.iter().zip(side).all(is_same)
    };
    is_aligned(host) && is_aligned(other)
}

impl Merge<'_> {
    pub(super) fn merge_owner(&mut self, owner: Owner) -> Result<()> {
        let (base, [host, other]) = (self.base, self.sides);
        if same_text(base, other, owner) || same_text(host, other, owner) {
            return Ok(());
        }
        let (values, path) =
            ([base, host, other].map(|sheet| sheet.value(owner)), owner.map(|id| ["nodes", id]));
        let path: &[&str] = path.as_ref().map_or(&[], |path| path);
        if let Some(id) = owner {
            if same_text(base, host, owner) && self.merged.copy_text_of(other, id) {
                return Ok(());
            }
            // Two new nodes that happen to have one id are not one node with the fields of both.
            if let [None, Some(host), Some(other)] = values
                && !includes(host, other)
                && !includes(other, host)
            {
                self.clash(path, values);
                return Ok(());
            }
        }
        let views = [base.view(owner)?, host.view(owner)?, other.view(owner)?];
        self.merge_value(path, values, &views)?;
        self.merge_comments(owner, &views)
    }

    fn merge_value(
        &mut self,
        path: &[&str],
        values: Three<Option<&Value>>,
        views: &Three<View>,
    ) -> Result<()> {
        let [base, host, other] = values;
        if let [Some(in_base), Some(in_host), Some(in_other)] =
            views.each_ref().map(|view| view.written(path))
        {
            if same_lines(in_base, in_other) {
                return Ok(());
            }
            if same_lines(in_base, in_host) {
                return self.merged.put(path, in_other);
            }
        }
        match values {
            [_, Some(Value::Table(_)), Some(Value::Table(_))]
                if base.is_none_or(|base| matches!(base, Value::Table(_))) =>
            {
                let fields =
                    values.map(|table| table.into_iter().flat_map(spell::fields).collect::<HashMap<_, _>>());
                let gone = host
                    .into_iter()
                    .flat_map(spell::fields)
                    .filter(|(name, _)| !fields[2].contains_key(name));
                for (name, _) in other.into_iter().flat_map(spell::fields).chain(gone) {
                    let values = fields.each_ref().map(|fields| fields.get(name).copied());
                    self.merge_value(&[path, &[name]].concat(), values, views)?;
                }
            }
            _ if same_value(base, other) || same_value(host, other) => {}
            [Some(Value::List(base)), Some(Value::List(host)), Some(Value::List(other))]
                if are_aligned([base, host, other]) =>
            {
                for at in 0..base.len() {
                    let values = [base, host, other].map(|list| list.get(at));
                    self.merge_value(&[path, &[&at.to_string()]].concat(), values, views)?;
                }
            }
            _ if same_value(base, host) => self.take(path)?,
            _ => self.clash(path, values),
        }
        Ok(())
    }

    fn clash(&mut self, path: &[&str], [_, host, other]: Three<Option<&Value>>) {
        let subject = match (self.merged.owner_of(path), path.len()) {
            (Some(id), 2) => format!("node {id:?}"),
            (Some(id), _) => format!("node {id:?}: `{}`", spell::dotted(&path[2..])),
            (None, _) => format!("`{}`", spell::dotted(path)),
        };
        let sides = [(shown(host), Vec::new()), (shown(other), vec![Fix::Take(owned(path))])];
        self.clashes.push(Clash { subject, sides });
    }

    /// Gives `path` what the other side has there, in that side's spelling as far as it fits.
    pub(super) fn take(&mut self, path: &[&str]) -> Result<()> {
        let (other, owner) = (self.sides[OTHER], self.merged.owner_of(path));
        let (Some(value), view) = (other.get(path), other.view(owner)?) else { return self.merged.cut(path) };
        if let Some(written) = view.written(path) {
            return self.merged.put(path, written);
        }
        self.merged.cut(path)?;
        if self.merged.graft(&view, path)? {
            return Ok(());
        }
        let sites = view.outermost(path);
        if sites.iter().flat_map(|site| &site.path[path.len()..]).any(|step| step.is_index) {
            return self.merged.put(path, &spell::value(value));
        }
        self.merged.put(path, "{}")?;
        sites.iter().filter(|site| site.path.len() > path.len()).try_for_each(|site| {
            let names = site.names();
            match view.written(&names) {
                Some(written) => self.merged.put(&names, written),
                None if spell::fields(other.get(&names).unwrap_or(&Value::Nil)).count() == 0 => {
                    self.merged.put(&names, "{}")
                }
                None => Ok(()),
            }
        })
    }
}
