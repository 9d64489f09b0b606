//! `input`: actions, keys, the mouse and gamepads.

use glam::Vec2;
use maquette_runtime::Input;
use mlua::{IntoLua, IntoLuaMulti};

use crate::{
    convert::{Data, V3},
    declare::{Api, Doc},
    host::fail,
};

/// For what looks for a near name, or lists every action anew.
const STEPS_TO_SEARCH: usize = 2000;

fn flat(vector: Vec2) -> V3 {
    V3(vector.extend(0.0))
}

/// A control that does not exist is an error. An action that does not is a warning, as its map may be yet to come.
fn by_name<R: IntoLua + 'static>(api: &mut Api, doc: Doc, read: fn(&Input, &str) -> R) -> mlua::Result<()> {
    api.with_host(doc, move |host, _, name: mlua::LuaString| {
        let (mut engine, name) = (host.engine(), name.to_str()?);
        match engine.input().check(&name) {
            Ok(()) => {}
            Err(problem) if name.contains(':') => return Err(fail(problem)),
            Err(problem) => {
                host.budget.charge(STEPS_TO_SEARCH);
                engine.scene().report(problem.warning());
            }
        }
        Ok(read(engine.input(), &name))
    })
}

fn reading<R: IntoLuaMulti + 'static>(api: &mut Api, doc: Doc, read: fn(&Input) -> R) -> mlua::Result<()> {
    api.function(doc, move |engine, ()| Ok(read(engine.input())))
}

pub fn declare(api: &mut Api) -> mlua::Result<()> {
    api.section("Input");
    let doc = (
        "input.pressed",
        "(name: string): boolean",
        "True for the one tick in which an action, or a control such as `\"key:w\"`, goes down.",
    );
    by_name(api, doc, Input::pressed)?;
    by_name(
        api,
        ("input.released", "(name: string): boolean", "True for the one tick in which it comes up."),
        Input::released,
    )?;
    by_name(api, ("input.held", "(name: string): boolean", "Whether it is down."), Input::held)?;
    let doc = (
        "input.axis",
        "(name: string): vector",
        "How far it is pushed: `x` to the right and `y` up. A button or a trigger has only `x`.",
    );
    by_name(api, doc, |input, name| flat(input.axis(name)))?;
    let doc = (
        "input.any_pressed",
        "(): string?",
        "A control that went down in this tick, for a menu that asks for a new binding.",
    );
    reading(api, doc, |input| input.any_pressed().map(String::from))?;
    reading(api, ("input.pad_count", "(): number", "How many gamepads are connected."), Input::pad_count)?;

    let doc = ("input.mouse_position", "(): vector", "In pixels from the picture's top left.");
    reading(api, doc, |input| flat(input.mouse_position()))?;
    let doc =
        ("input.mouse_motion", "(): vector", "The pixels that it moved since the last tick, with `y` down.");
    reading(api, doc, |input| flat(input.mouse_motion()))?;
    reading(
        api,
        (
            "input.mouse_wheel",
            "(): number",
            "The notches since the last tick; away from the player is positive.",
        ),
        Input::mouse_wheel,
    )?;
    let doc = (
        "input.capture_mouse",
        "(captured: boolean?)",
        "Hides the pointer and keeps it in the window; `false` lets it go.",
    );
    api.function(doc, |engine, captured: Option<bool>| {
        engine.input().set_mouse_captured(captured.unwrap_or(true));
        Ok(())
    })?;
    reading(
        api,
        ("input.is_mouse_captured", "(): boolean", "What `capture_mouse` last asked for."),
        Input::is_mouse_captured,
    )?;

    let doc = (
        "input.set_map_active",
        "(map: string, active: boolean)",
        "Turns a `*.input.toml` on or off from the next tick.",
    );
    api.function(doc, |engine, (map, active): (String, bool)| engine.input().set_map_active(&map, active))?;
    let doc = ("input.actions", "(): { string }", "The names of all actions, in alphabetical order.");
    reading(api, doc, |input| Vec::from_iter(input.actions().map(String::from)))?;
    let doc =
        ("input.bindings", "(action: string): { any }", "What it is bound to, as an input map writes it.");
    api.function(doc, |engine, action: String| engine.input().bindings(&action).map(Data))?;
    let doc =
        ("input.rebind", "(action: string, bindings: any)", "Replaces that, for this run and later ones.");
    api.with_host(doc, |host, _, (action, Data(bindings)): (String, Data)| {
        host.budget.charge(STEPS_TO_SEARCH);
        host.engine().rebind(&action, bindings).map_err(fail)
    })?;
    let doc = ("input.reset_binding", "(action: string)", "Gives it back the bindings of its maps.");
    api.with_host(doc, |host, _, action: String| {
        host.budget.charge(STEPS_TO_SEARCH);
        host.engine().reset_binding(&action).map_err(fail)
    })
}
