//! `game`: time, levels and the end of the run.

use maquette_runtime::Engine;
use mlua::IntoLuaMulti;

use crate::{
    convert::{Real, V3},
    declare::{Api, Doc},
};

const STEPS_TO_PRELOAD: usize = 10_000;

fn reading<R: IntoLuaMulti + 'static>(api: &mut Api, doc: Doc, read: fn(&Engine) -> R) -> mlua::Result<()> {
    api.function(doc, move |engine, ()| Ok(read(engine)))
}

pub fn declare(api: &mut Api) -> mlua::Result<()> {
    api.section("The game");
    let doc = (
        "game.quit",
        "(status: number?)",
        "Ends the run after this tick. With a status other than 0, the program exits with 1.",
    );
    api.function(doc, |engine, status: Option<Real>| {
        if status.is_some_and(|Real(status)| status != 0.0) {
            engine.quit_with_failure()
        } else {
            engine.quit()
        }
        Ok(())
    })?;
    reading(api, ("game.time", "(): number", "The seconds of game time so far."), Engine::time)?;
    reading(api, ("game.ticks", "(): number", "How many ticks have begun, paused ones too."), |engine| {
        engine.ticks() as f64
    })?;
    let doc = (
        "game.set_paused",
        "(paused: boolean)",
        "Stops game time from the next tick, or lets it run. Input and the HUD go on.",
    );
    api.function(doc, |engine, paused: bool| {
        engine.set_paused(paused);
        Ok(())
    })?;
    reading(api, ("game.is_paused", "(): boolean", "What `set_paused` last asked for."), Engine::is_paused)?;
    let doc = (
        "game.set_time_scale",
        "(scale: number)",
        "How fast game time runs from the next tick, from 0 to 16.",
    );
    api.function(doc, |engine, Real(scale)| engine.set_time_scale(scale))?;
    reading(api, ("game.time_scale", "(): number", "1 at first."), Engine::time_scale)?;
    reading(api, ("game.size", "(): vector", "The picture's width and height in pixels."), |engine| {
        V3(engine.size().as_vec2().extend(0.0))
    })?;

    api.function(("game.level", "(): string?", "The level's path from `assets/`."), |engine, ()| {
        Ok(engine.scene().level_name().map(String::from))
    })?;
    let doc = (
        "game.change_level",
        "(level: string)",
        "Replaces every node before the next tick. If the level cannot be loaded, the old one stays.",
    );
    api.function(doc, |engine, level: String| {
        engine.change_level(level);
        Ok(())
    })?;
    let doc = (
        "game.preload_level",
        "(level: string)",
        "Starts to read a level in the background, so that changing to it is quick.",
    );
    api.with_host(doc, |host, _, level: String| {
        host.budget.charge(STEPS_TO_PRELOAD);
        host.engine().preload_level(level);
        Ok(())
    })?;
    reading(
        api,
        ("game.preload_progress", "(): number", "How much of it has been read, from 0 to 1."),
        Engine::preload_progress,
    )
}
