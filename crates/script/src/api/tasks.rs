//! `task` and `signal`.

use std::rc::Rc;

use mlua::{Function, Lua, MultiValue, Table, Thread, UserData, UserDataRef, Value};

use crate::{
    convert::{expected, not_finite},
    declare::Api,
    host::{Host, Life, Owner, refuse},
    play_test::Session,
    tasks::{Due, Work},
};

/// Calls `enlist` with the running coroutine, and yields until the engine resumes it.
const WAITING: &str = r#"
local enlist = ...
local running, yield, isyieldable = coroutine.running, coroutine.yield, coroutine.isyieldable
return function(first)
    if not isyieldable() then error("attempt to yield here", 2) end
    enlist(running(), first)
    return yield()
end
"#;

/// In Luau, so that a signal and the scripts that hear it are collected together.
const SIGNALS: &str = r#"
local Signal, owner_now, is_live, deliver = ...
local metatable = table.freeze({ __index = Signal, __type = "Signal" })
local named = {}
local function create() return setmetatable({ listeners = {}, sweep_at = 8 }, metatable) end
local function sweep(self, unwanted)
    local kept = {}
    for _, listener in self.listeners do
        if listener.target == unwanted then listener.target = nil end
        if listener.target and is_live(listener.owner) then table.insert(kept, listener) end
    end
    self.listeners, self.sweep_at = kept, #kept * 2 + 8
end
local function connect(self, target)
    if type(target) ~= "function" and type(target) ~= "thread" then error("expected a function to call", 3) end
    if #self.listeners >= self.sweep_at then sweep(self) end
    table.insert(self.listeners, { target = target, owner = owner_now() })
    return target
end
return {
    create = create,
    named = function(name)
        named[name] = named[name] or create()
        return named[name]
    end,
    connect = connect,
    disconnect = sweep,
    emit = function(self, ...)
        local listeners, has_gaps = self.listeners, false
        for index = 1, #listeners do
            local listener = listeners[index]
            local target = listener.target
            if type(target) == "thread" then listener.target = nil end
            has_gaps = not (target and deliver(listener.owner, target, ...) and listener.target) or has_gaps
        end
        if has_gaps then sweep(self) end
    end,
}
"#;

struct Token(Rc<Owner>);

impl UserData for Token {}

fn seconds(given: Option<f64>) -> mlua::Result<f64> {
    given.map_or(Ok(0.0), |seconds| if seconds.is_finite() { Ok(seconds.max(0.0)) } else { not_finite() })
}

/// A play test's own coroutine is resumed by its runner, and by nothing else.
fn check_may_wait(lua: &Lua, thread: &Thread) -> mlua::Result<()> {
    if lua
        .app_data_ref::<Rc<Session>>()
        .is_some_and(|session| session.thread.borrow().as_ref() == Some(thread))
    {
        return refuse(
            "a test cannot wait as a script does",
            "use test.ticks, test.seconds or test.wait_for",
        );
    }
    Ok(())
}

fn waiting(api: &Api, due: fn(&Host, Option<f64>) -> mlua::Result<Due>) -> mlua::Result<Value> {
    let enlist = api.wrap(move |host, lua, (thread, length): (Thread, Option<f64>)| {
        check_may_wait(lua, &thread)?;
        host.schedule(due(host, length)?, Work::Resume(thread))
    })?;
    api.luau(WAITING, enlist)
}

pub fn declare(api: &mut Api) -> mlua::Result<()> {
    api.section("Tasks and signals");
    let wait = waiting(api, |host, length| Ok(host.after_seconds(seconds(length)?)))?;
    api.value(
        ("task.wait", "(seconds: number?)", "Waits for so much game time, and at least until the next tick."),
        wait,
    )?;
    let wait = waiting(api, |host, count| {
        Ok(Due::Tick(host.engine().ticks().saturating_add(seconds(count)?.max(1.0) as u64)))
    })?;
    api.value(("task.wait_ticks", "(count: number?)", "Waits for so many ticks, paused ones too."), wait)?;

    let doc = (
        "task.spawn",
        "(f: (...any) -> ...any, ...: any)",
        "Calls `f` at once, in a coroutine of its own, which may wait.",
    );
    api.with_host(doc, |host, _, (function, arguments): (Function, MultiValue)| {
        host.spawn(&host.current(), function, arguments);
        Ok(())
    })?;
    let doc = (
        "task.delay",
        "(seconds: number, f: () -> ...any): number",
        "Calls `f` later, and returns the timer's number.",
    );
    api.with_host(doc, |host, _, (length, function): (f64, Function)| {
        host.schedule(host.after_seconds(seconds(Some(length))?), Work::Call(function, None))
    })?;
    let doc = (
        "task.every",
        "(seconds: number, f: () -> ...any): number",
        "Calls `f` again and again, at most once a tick.",
    );
    api.with_host(doc, |host, _, (length, function): (f64, Function)| {
        let period = seconds(Some(length))?;
        host.schedule(host.after_seconds(period), Work::Call(function, Some(period)))
    })?;
    api.with_host(
        ("task.cancel", "(timer: number)", "Stops a timer, if it has not ended."),
        |host, _, number: u64| {
            host.tasks.borrow_mut().cancel(number);
            Ok(())
        },
    )?;
    signals(api)
}

fn signals(api: &mut Api) -> mlua::Result<()> {
    let owner_now = api.wrap(|host, _, ()| Ok(Token(host.current())))?;
    let is_live = api.wrap(|_, _, token: UserDataRef<Token>| Ok(token.0.life.get() != Life::Gone))?;
    let deliver =
        api.wrap(|host, _, (token, target, arguments): (UserDataRef<Token>, Value, MultiValue)| {
            let owner = token.0.clone();
            match target {
                _ if !owner.is_running() => {}
                Value::Function(function) => host.spawn(&owner, function, arguments),
                Value::Thread(thread) => host.resume(&owner, &thread, arguments),
                other => return expected("a function", &other, "leave a signal's fields alone"),
            }
            Ok(owner.life.get() != Life::Gone)
        })?;
    let made: Table =
        api.lua.unpack(api.luau(SIGNALS, (api.table("Signal")?, owner_now, is_live, deliver))?)?;
    for doc in [
        ("signal.create", "(): Signal", "A new signal."),
        ("signal.named", "(name: string): Signal", "The one signal of that name, which all scripts share."),
        (
            "Signal:connect",
            "(f: (...any) -> ...any): (...any) -> ...any",
            "Has `f` called at each `emit`, while this script lives. Returns `f`.",
        ),
        ("Signal:disconnect", "(f: (...any) -> ...any)", "Stops that."),
        (
            "Signal:emit",
            "(...: any)",
            "Calls the listeners at once, oldest first. An error in one stops only its own script.",
        ),
    ] {
        api.value(doc, made.get::<Function>(doc.0.rsplit([':', '.']).next())?)?;
    }
    let connect: Function = made.get("connect")?;
    let enlist = api.wrap(move |_, lua, (thread, signal): (Thread, Table)| {
        check_may_wait(lua, &thread)?;
        connect.call::<()>((signal, thread))
    })?;
    api.value(
        ("Signal:wait", "(): ...any", "Waits for the next `emit`, and returns its values."),
        api.luau(WAITING, enlist)?,
    )
}
