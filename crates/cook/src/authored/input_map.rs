//! `*.input.toml`.

use maquette_format::{Binding, InputMap};

use super::document::{Document, table, unknown_keys, value_of};
use crate::findings::Findings;

pub(super) fn read(document: &Document, findings: &mut Findings) -> InputMap {
    let root = document.root();
    unknown_keys(root, &["version", "actions"]).into_iter().for_each(|misfit| findings.misfit(&[], misfit));
    let mut actions = Vec::new();
    let written = root.get("actions").and_then(|item| table(item, &["actions"], findings));
    for (name, item) in written.into_iter().flat_map(|table| table.iter()) {
        let read = InputMap::check_action_name(name).and_then(|()| Binding::read_all(&value_of(item)?));
        match read {
            Ok(bindings) => actions.push((name, bindings)),
            Err(misfit) => findings.misfit(&["actions"], misfit.under(name)),
        }
    }
    InputMap { actions: actions.into_iter().collect() }
}
