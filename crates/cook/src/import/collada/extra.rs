//! `<extra>` as custom properties.
//!
//! Exporters nest an artist's properties in elements of their own, so every innermost element counts, by its name.

use std::collections::HashSet;

use maquette_format::{Named, Result, Value, limits};

use super::{
    Reader,
    fields::{Field, Output, color},
    xml::{Element, Query},
};
use crate::model::{source::Target, within_limit};

/// What exporters write for their own use, and what is read as part of a material.
const NOT_THE_ARTISTS: [&str; 16] = [
    "originalMayaNodeId",
    "segment_scale_compensate",
    "connect",
    "layer",
    "collections",
    "roll",
    "tip_x",
    "tip_y",
    "tip_z",
    "max_creation_matrix",
    "double_sided",
    "bump",
    "texture",
    "helper",
    "extended_shader",
    "shader",
];

/// The innermost elements of `owner`'s extras, without those inside what `skipped` names.
pub fn leaves<'a>(owner: Element<'a>, skipped: &[&str]) -> Vec<Element<'a>> {
    let mut pending: Vec<_> = owner.grandchildren("extra", "technique").flat_map(Query::elements).collect();
    let mut leaves = Vec::new();
    pending.reverse();
    while let Some(element) = pending.pop() {
        if skipped.contains(&element.tag()) {
            continue;
        }
        match element.elements().next() {
            Some(_) => pending.extend(element.elements().rev()),
            None => leaves.push(element),
        }
    }
    leaves
}

impl<'a> Reader<'a> {
    /// The properties, and the indices of the numeric ones among the things that channels can drive.
    pub(super) fn custom(&mut self, owner: Element<'a>) -> Result<(Named<Value>, Vec<usize>)> {
        let (mut found, mut animatables) = (Vec::new(), Vec::new());
        for leaf in leaves(owner, &NOT_THE_ARTISTS) {
            let text = leaf.words();
            self.file.spend(leaf, text.len() + 16)?;
            if leaf.tag() == "user_properties" {
                // 3ds Max has one block of text, with a `name = value` on each line.
                let lines = text.lines().map(|line| line.split_once('=').unwrap_or((line, "true")));
                found.extend(lines.map(|(name, text)| (name.trim().to_owned(), value(text.trim(), None))));
                continue;
            }
            let is_generic = matches!(leaf.tag(), "param" | "float" | "int" | "bool" | "string" | "color");
            let holder =
                leaf.parent_element().filter(|_| is_generic && leaf.title().is_empty()).unwrap_or(leaf);
            let name = if is_generic && !holder.title().is_empty() { holder.title() } else { holder.tag() };
            if let Some(numbers) = numbers(&text).filter(|numbers| numbers.len() <= 4) {
                let (name, width) = (name.to_owned(), numbers.len());
                let read = |fields: &[Field]| color(fields, "value").unwrap_or_default();
                let output =
                    Output::new(move |node| Target::Param(node, name.clone()), width, &["value"], read);
                let numbers = numbers.into_iter().map(|number| number as f32).collect();
                animatables.push(
                    self.animatables.add(vec![Field { element: leaf, tag: "value", numbers }], vec![output]),
                );
            }
            if !text.is_empty() {
                found.push((name.to_owned(), value(&text, leaf.attribute("type"))));
            }
        }
        let mut seen = HashSet::new();
        found.retain(|(name, _)| !name.is_empty() && seen.insert(name.clone()));
        within_limit("custom properties on one thing", found.len(), limits::TABLE_ENTRIES)
            .map_err(|problem| self.file.locate(owner, problem))?;
        Ok((found.iter().map(|(name, value)| (name.as_str(), value.clone())).collect(), animatables))
    }
}

fn numbers(text: &str) -> Option<Vec<f64>> {
    let number = |word: &str| word.parse::<f64>().ok().filter(|number| (*number as f32).is_finite());
    text.split_ascii_whitespace()
        .map(number)
        .collect::<Option<Vec<_>>>()
        .filter(|numbers| !numbers.is_empty())
}

fn value(text: &str, kind: Option<&str>) -> Value {
    match (kind, numbers(text).as_deref()) {
        (Some("string"), _) => Value::Text(text.into()),
        (Some("bool"), Some(&[number])) => Value::Bool(number != 0.0),
        (_, Some(&[number])) => Value::Number(number),
        (_, Some(several)) => Value::List(several.iter().copied().map(Value::Number).collect()),
        _ => text
            .to_ascii_lowercase()
            .parse()
            .map_or_else(|_| Value::Text(text.trim_matches('"').into()), Value::Bool),
    }
}
