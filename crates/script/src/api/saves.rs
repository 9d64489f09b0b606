//! `saves` and `settings`.

use maquette_format::{Result, Value};

use crate::{
    convert::{Data, like},
    declare::Api,
    host::{Host, fail},
};

/// A script that waits for the disk in an endless loop is stopped after a few hundred files.
const STEPS_FOR_A_FILE: usize = 50_000;
const STEPS_FOR_A_LIST: usize = 2000;

/// A problem with a file is the player's: it is reported and handed back. Any other is the script's, and is raised.
fn outcome<T>(host: &Host, result: Result<T>) -> mlua::Result<(Option<T>, Option<String>)> {
    match result {
        Ok(value) => Ok((Some(value), None)),
        Err(problem) if problem.file().is_none() => Err(fail(problem)),
        Err(problem) => {
            let cause = problem.cause().into();
            host.engine().scene().report(problem.warning());
            Ok((None, Some(cause)))
        }
    }
}

fn count(value: &Value) -> usize {
    match value {
        Value::List(values) => 1 + values.iter().map(count).sum::<usize>(),
        Value::Table(fields) => 1 + fields.iter().map(|(_, value)| count(value)).sum::<usize>(),
        Value::Text(text) => 1 + text.len() / 64,
        _ => 1,
    }
}

pub fn declare(api: &mut Api) -> mlua::Result<()> {
    api.section("Saved games and settings");
    let doc = (
        "saves.write",
        "(slot: string, data: any): (boolean, string?)",
        "Saves tables, numbers, strings and booleans; vectors, colours and rotations become lists. Gives `false` and why if it cannot.",
    );
    api.with_host(doc, |host, _, (slot, Data(data)): (String, Data)| {
        host.budget.charge(STEPS_FOR_A_FILE);
        let written = host.engine().write_save(&slot, &data);
        outcome(host, written).map(|(done, why)| (done.is_some(), why))
    })?;
    let doc = (
        "saves.read",
        "(slot: string): (any, string?)",
        "The data, or `nil` for an empty slot, or `nil` and why for a damaged one.",
    );
    api.with_host(doc, |host, _, slot: String| {
        let read = host.engine().read_save(&slot);
        let (data, why) = outcome(host, read)?;
        let data = data.flatten().unwrap_or_default();
        host.budget.charge(if why.is_some() {
            STEPS_FOR_A_FILE
        } else {
            STEPS_FOR_A_LIST + count(&data) * 4
        });
        Ok((Data(data), why))
    })?;
    let doc = (
        "saves.delete",
        "(slot: string): (boolean, string?)",
        "Empties a slot. A damaged file is kept under another name.",
    );
    api.with_host(doc, |host, _, slot: String| {
        host.budget.charge(STEPS_FOR_A_FILE);
        let deleted = host.engine().delete_save(&slot);
        outcome(host, deleted).map(|(done, why)| (done.is_some(), why))
    })?;
    api.with_host(
        ("saves.list", "(): { string }", "The slots that hold something, in alphabetical order."),
        |host, _, ()| {
            host.budget.charge(STEPS_FOR_A_LIST);
            Ok(host.engine().save_slots())
        },
    )?;

    let doc = (
        "settings.get",
        "(name: string, default: any): any",
        "One of the player's settings, or `default` if it has not been set.",
    );
    api.with_host(doc, |host, lua, (name, default): (String, mlua::Value)| {
        let value = host.engine().setting(&name);
        host.budget.charge(count(&value) * 4);
        if value == Value::Nil { Ok(default) } else { like(lua, &value, &default) }
    })?;
    let doc = (
        "settings.set",
        "(name: string, value: any)",
        "Changes it for this run and later ones; `nil` removes it.",
    );
    api.function(doc, |engine, (name, Data(value)): (String, Data)| engine.set_setting(&name, value))
}
