//! Luau's own library, without what reaches outside the game or differs from run to run.

use std::io::Write;

use maquette_runtime::TICK;
use mlua::{Function, LuaString, Table, Value, Variadic};

use crate::{convert::number_of, declare::Api, faults::message_of, host::refuse};

/// Steps for a line that is printed.
const STEPS_TO_PRINT: usize = 200;

/// The engine's errors are objects, and scripts expect text from a protected call.
const CATCHING: &str = r#"
local describe = ...
local pcall, xpcall, resume = pcall, xpcall, coroutine.resume
local function told(ok, ...)
    if ok then return ok, ... end
    return ok, describe((...))
end
_G.pcall = function(...) return told(pcall(...)) end
_G.xpcall = function(f, handler, ...) return xpcall(f, function(problem) return handler(describe(problem)) end, ...) end
coroutine.resume = function(...) return told(resume(...)) end
"#;

/// These two can run for minutes without an interrupt, so they pay first.
const PAYING: &str = r#"
local charge = ...
local sort, move = table.sort, table.move
table.sort = function(list, is_less)
    if type(list) == "table" and not is_less then charge(rawlen(list) * math.log(rawlen(list) + 1) / 2) end
    return sort(list, is_less)
end
table.move = function(list, first, last, ...)
    if tonumber(first) and tonumber(last) then charge((last - first) / 4) end
    return move(list, first, last, ...)
end
"#;

pub fn declare(api: &mut Api) -> mlua::Result<()> {
    let globals = api.lua.globals();
    for name in ["collectgarbage", "gcinfo", "getfenv", "setfenv", "loadstring", "newproxy", "require"] {
        globals.raw_remove(name)?;
    }
    let describe = api.wrap(|_, lua, problem: Value| match problem {
        Value::Error(error) => lua.create_string(message_of(&error)).map(Value::String),
        other => Ok(other),
    })?;
    api.luau(CATCHING, describe)?;
    let charge = api.wrap(|host, _, steps: f64| {
        host.budget.charge(steps.min(u32::MAX.into()) as usize);
        Ok(())
    })?;
    api.luau(PAYING, charge)?;

    api.section("Scripts");
    for doc in [
        (
            "Script:start",
            "()",
            "Called before the first `update`, with every node of the level in place. It may wait.",
        ),
        ("Script:update", "(dt: number)", "Called at each tick, with the game's seconds. It cannot wait."),
        (
            "Script:paused_update",
            "(dt: number)",
            "Called in place of `update` while the game is paused, with real seconds.",
        ),
        (
            "Script:on_destroy",
            "()",
            "Called when the node or the script goes. After `Node:destroy` the node is still there.",
        ),
        ("Script:on_reload", "()", "Called when the file has been saved and run again."),
        (
            "require",
            "(path: string): any",
            "What another file returns: by its path from `assets/`, or from this file with `./`.",
        ),
    ] {
        api.describe(doc);
    }
    let to_string: Function = globals.get("tostring")?;
    let doc = ("print", "(...: any)", "Writes a line to standard output at once.");
    api.with_host(doc, move |host, _, values: Variadic<Value>| {
        let words = values.iter().map(|value| Ok(to_string.call::<LuaString>(value)?.as_bytes().to_vec()));
        let mut line = words.collect::<mlua::Result<Vec<_>>>()?.join(&b'\t');
        line.push(b'\n');
        host.budget.charge(STEPS_TO_PRINT + line.len());
        if let Some(kept) = &mut *host.prints.borrow_mut() {
            let stack = crate::host::stack_of(&host.lua());
            let (file, number, _) = crate::faults::frames(&stack).next().unwrap_or_default();
            let text = String::from_utf8_lossy(&line[..line.len() - 1]).into_owned();
            kept.push(crate::Printed { text, file: file.into(), line: number });
            return Ok(());
        }
        // A closed pipe means that the reader has seen enough.
        _ = std::io::stdout().write_all(&line);
        Ok(())
    })?;

    let doc = (
        "math.random",
        "(low: number?, high: number?): number",
        "As in Luau, but from the run's recorded seed.",
    );
    api.with_host(doc, |host, _, bounds: (Option<f64>, Option<f64>)| {
        let (low, high) = match bounds {
            (Some(low), Some(high)) => (low.trunc(), high.trunc()),
            (Some(high), None) => (1.0, high.trunc()),
            _ => return Ok(host.engine().random()),
        };
        if !(low <= high && (high - low).is_finite()) {
            return refuse(
                format!("there is no whole number from {low} to {high}"),
                "put the lower one first",
            );
        }
        Ok(low + (host.engine().random() * (high - low + 1.0)).floor())
    })?;
    let doc = (
        "math.randomseed",
        "(seed: number)",
        "Starts the random numbers anew, as for a level that is the same each time.",
    );
    api.function(doc, |engine, seed: f64| {
        engine.set_seed(seed as i64 as u64);
        Ok(())
    })?;

    let os: Table = globals.get("os")?;
    let (time, date): (Function, Function) = (os.get("time")?, os.get("date")?);
    let doc = ("os.clock", "(): number", "The seconds of all ticks so far, paused ones too.");
    api.function(doc, |engine, ()| Ok(engine.ticks() as f64 / f64::from(TICK.recip().round())))?;
    let doc = (
        "os.time",
        "(date: any?): number",
        "Seconds since 1970 by the recorded clock, which is fixed in a headless run.",
    );
    api.with_host(doc, move |host, _, date: Option<Table>| match date {
        Some(date) => time.call::<Option<f64>>(date),
        None => Ok(Some(host.engine().clock().floor())),
    })?;
    let doc =
        ("os.date", "(format: string?, time: number?): any", "As in Luau, by that clock, and always in UTC.");
    api.with_host(doc, move |host, _, (format, when): (Option<String>, Value)| {
        let when = number_of(&when).unwrap_or_else(|| host.engine().clock());
        date.call::<Value>((
            format!("!{}", format.as_deref().unwrap_or("%c").trim_start_matches('!')),
            when.floor(),
        ))
    })
}
