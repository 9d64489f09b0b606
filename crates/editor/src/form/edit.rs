//! An edit of one slot, and the smallest change to a file that makes it.
//!
//! An edit names a way from the root, and not a new value for the whole. So one edit fits every selected node, and
//! what it does not name stays as each has written it.

use std::rc::Rc;

use maquette_document::Document;
use maquette_format::{Result, Value};

use super::{
    Slot, empty_table, keys_of,
    slot::{Step, inside, path_of},
};

#[derive(Clone)]
pub enum Change {
    Set(Value),
    /// Only where nothing holds yet, as for a component that some of the selected nodes have already.
    Provide(Value),
    Remove,
}

#[derive(Clone)]
pub struct Edit {
    pub steps: Vec<Rc<Step>>,
    pub change: Change,
}

impl Edit {
    pub fn new(slot: &Slot, change: Change) -> Self {
        Self { steps: slot.steps.clone(), change }
    }

    pub fn path(&self) -> String {
        path_of(&self.steps)
    }

    /// The root `written` after this edit.
    pub fn applied_to(&self, written: &Value) -> Value {
        changed(written, &self.steps, &self.change)
    }
}

fn changed(written: &Value, steps: &[Rc<Step>], change: &Change) -> Value {
    let (step, Some(next)) = (&steps[0], steps.get(1)) else {
        return match change {
            Change::Provide(_) if steps[0].spec.spelt_out(written).is_some_and(|it| it != Value::Nil) => {
                written.clone()
            }
            Change::Set(value) | Change::Provide(value) => value.clone(),
            Change::Remove => Value::Nil,
        };
    };
    let is_partial = step.spec.is_partial();
    let whole = if is_partial { step.spec.spelt_out(written) } else { Some(step.value_with(written)) };
    match whole.filter(|whole| *whole != Value::Nil).unwrap_or_else(empty_table) {
        Value::List(mut elements) => {
            let Some(index) = next.key.parse().ok().filter(|&index: &usize| index < elements.len()) else {
                return written.clone();
            };
            match changed(&elements[index], &steps[1..], change) {
                Value::Nil => drop(elements.remove(index)),
                element => elements[index] = element,
            }
            if elements.is_empty() && step.fallback == Value::List(Vec::new()) {
                Value::Nil
            } else {
                Value::List(elements)
            }
        }
        Value::Table(mut entries) => {
            match changed(entries.get(&next.key).unwrap_or(&Value::Nil), &steps[1..], change) {
                Value::Nil => drop(entries.remove(&next.key)),
                entry => drop(entries.insert(&next.key, entry)),
            }
            let is_short = written.get(&next.key).is_none() && steps.len() == 2 && entries.len() == 1;
            match entries.get(&next.key) {
                None if entries.is_empty() && is_partial && matches!(step.fallback, Value::Table(_)) => {
                    Value::Nil
                }
                None if *written == Value::Nil && is_partial => Value::Nil,
                // An asset's name alone stays as short as people write it.
                Some(name @ Value::Text(_))
                    if is_short
                        && !matches!(written, Value::Table(_))
                        && step.spec.main_asset().is_some()
                        && step.spec.fields()[0].name == next.key =>
                {
                    name.clone()
                }
                _ => Value::Table(entries),
            }
        }
        _ => written.clone(),
    }
}

/// Makes `old`, which is at `path`, into `new` with the fewest and smallest changes to the file.
pub fn write_difference(document: &mut Document, path: &[&str], old: &Value, new: &Value) -> Result<()> {
    let below = |document: &mut Document, key: &str| {
        let [old, new] = [old, new].map(|value| inside(value, key).unwrap_or(&Value::Nil));
        write_difference(document, &[path, &[key]].concat(), old, new)
    };
    match (old, new) {
        _ if old == new => Ok(()),
        (Value::Table(_), Value::Table(_)) => {
            let gone = keys_of(old).into_iter().filter(|key| new.get(key).is_none());
            keys_of(new).into_iter().chain(gone).try_for_each(|key| below(document, &key))
        }
        (Value::List(olds), Value::List(news))
            if olds.len() == news.len() && olds.iter().any(|it| matches!(it, Value::Table(_))) =>
        {
            (0..news.len()).try_for_each(|index| below(document, &index.to_string()))
        }
        (_, Value::Nil) => document.remove(path).map(drop),
        _ => document.set(path, new.clone()).map(drop),
    }
}
