//! `test`, for play tests.

use std::rc::Rc;

use glam::{UVec2, Vec2};
use maquette_format::Result;
use maquette_runtime::{Engine, TICK};
use mlua::{FromLua, FromLuaMulti, Function, IntoLuaMulti, Lua, Table, Value};

use super::maths::{Color, Rotation, degrees_between};
use crate::{
    convert::{Real, Turn, V3, number_of},
    declare::{Api, Doc},
    host::{fail, refuse},
    play_test::{Session, Shot},
};

const SIZE: UVec2 = UVec2::new(320, 180);
const TOLERANCE: f32 = 0.002;

const IN_LUAU: &str = r#"
local want, distance, begin_replay, is_replaying, rate = ...
local yield = coroutine.yield
local function ticks(count) want(count or 1); yield() end
local function show(value, depth)
    if type(value) == "string" then return string.format("%q", value) end
    if type(value) ~= "table" then return tostring(value) end
    if depth > 3 then return "{…}" end
    local parts = {}
    for key, field in pairs(value) do
        if #parts == 12 then table.insert(parts, "…"); break end
        table.insert(parts, (if key == #parts + 1 then "" else `{key} = `) .. show(field, depth + 1))
    end
    return `\{ {table.concat(parts, ", ")} }`
end
local function same(a, b, depth)
    if a == b then return true end
    if type(a) ~= "table" or type(b) ~= "table" or depth > 32 then return false end
    for key, field in pairs(a) do if not same(field, b[key], depth + 1) then return false end end
    for key in pairs(b) do if a[key] == nil then return false end end
    return true
end
local function miss(cause) error(`{cause}\n  fix: correct the game, or the test`, 3) end
return {
    ticks = ticks,
    seconds = function(seconds) ticks(math.round(seconds * rate)) end,
    press = function(control) test.hold(control); ticks(1); test.release(control) end,
    wait_for = function(is_done, seconds)
        for _ = 1, math.round((seconds or 10) * rate) do
            if is_done() then return end
            ticks(1)
        end
        if not is_done() then miss(`it did not happen within {seconds or 10} seconds`) end
    end,
    replay = function(path)
        begin_replay(path)
        while is_replaying() do ticks(1) end
    end,
    equal = function(found, expected)
        if not same(found, expected, 0) then miss(`expected {show(expected, 0)}, found {show(found, 0)}`) end
    end,
    near = function(found, expected, tolerance)
        tolerance = tolerance or 0.001
        if not (distance(found, expected) <= tolerance) then miss(`expected {expected} within {tolerance}, found {found}`) end
    end,
    fails = function(f, words)
        local ok, problem = pcall(f)
        if ok then miss("expected an error, and there was none") end
        if words and not string.find(tostring(problem), words, 1, true) then miss(`expected an error about "{words}", found: {problem}`) end
    end,
}
"#;

fn session(lua: &Lua) -> mlua::Result<Rc<Session>> {
    let session = lua.app_data_ref::<Rc<Session>>().map(|session| session.clone());
    session.map_or_else(
        || refuse("`test` works only in a play test", "put this file in tests/ and run `maquette test`"),
        Ok,
    )
}

fn in_test<A: FromLuaMulti, R: IntoLuaMulti>(
    api: &mut Api,
    doc: Doc,
    function: impl Fn(&Session, &mut Engine, A) -> Result<R> + 'static,
) -> mlua::Result<()> {
    api.with_host(doc, move |host, lua, arguments| {
        function(&*session(lua)?, &mut host.engine(), arguments).map_err(fail)
    })
}

/// How far apart two numbers, vectors, colours or rotations are; NaN for anything else.
fn distance(lua: &Lua, found: Value, expected: Value) -> mlua::Result<f64> {
    Ok(match (&found, number_of(&found), number_of(&expected)) {
        (_, Some(found), Some(expected)) => (found - expected).abs(),
        (Value::Vector(_), _, None) => {
            V3::from_lua(found, lua)?.0.distance(V3::from_lua(expected, lua)?.0).into()
        }
        (Value::UserData(data), ..) if data.is::<Color>() => {
            Color::from_lua(found, lua)?.0.distance(Color::from_lua(expected, lua)?.0).into()
        }
        (Value::UserData(data), ..) if data.is::<Rotation>() => {
            degrees_between(Turn::from_lua(found, lua)?.0, Turn::from_lua(expected, lua)?.0).into()
        }
        _ => f64::NAN,
    })
}

fn send(engine: &mut Engine, control: &str, down: bool) -> Result<()> {
    engine.input().check(control).map(|()| engine.input().send(control, down))
}

pub fn declare(api: &mut Api) -> mlua::Result<()> {
    api.section("Play tests");
    let doc = (
        "test.case",
        "(name: string, f: () -> ...any)",
        "Declares a test, which starts in a fresh game. A file without any is one test.",
    );
    in_test(api, doc, |session, _, case: (String, Function)| {
        session.cases.borrow_mut().push(case);
        Ok(())
    })?;
    let doc = (
        "test.load",
        "(level: string)",
        "Loads another level than `start`, at once. Its scripts start at the next tick.",
    );
    in_test(api, doc, |_, engine, level: String| engine.scene().load_level(level))?;
    let doc = (
        "test.hold",
        "(control: string)",
        "Presses an action or a control such as `\"key:w\"`, from the next tick.",
    );
    in_test(api, doc, |_, engine, control: String| send(engine, &control, true))?;
    in_test(api, ("test.release", "(control: string)", "Lets it go."), |_, engine, control: String| {
        send(engine, &control, false)
    })?;
    let doc =
        ("test.axis", "(control: string, x: number, y: number?)", "Holds an action or a stick at a value.");
    in_test(api, doc, |_, engine, (control, Real(x), y): (String, Real, Option<Real>)| {
        engine
            .input()
            .check(&control)
            .map(|()| engine.input().send_axis(&control, Vec2::new(x, y.map_or(0.0, |y| y.0))))
    })?;
    in_test(
        api,
        ("test.mouse", "(x: number, y: number)", "Moves the mouse to a pixel."),
        |_, engine, (Real(x), Real(y))| {
            engine.input().send_mouse_position(Vec2::new(x, y));
            Ok(())
        },
    )?;

    let doc = (
        "test.screenshot",
        "(name: string, options: { width: number?, height: number?, tolerance: number? }?)",
        "Compares the picture with `tests/screenshots/NAME.png`. `tolerance` is the share of pixels that may differ.",
    );
    api.with_host(doc, |host, lua, (name, options): (String, Option<Table>)| {
        let options = options.map_or_else(|| lua.create_table(), Ok)?;
        let side = |name, usual| options.get::<Option<u32>>(name).map(|side| side.unwrap_or(usual));
        let size = UVec2::new(side("width", SIZE.x)?, side("height", SIZE.y)?);
        let tolerance = options.get::<Option<Real>>("tolerance")?.map_or(TOLERANCE, |share| share.0);
        let compared = session(lua)?.rig.compare(&mut host.engine(), &Shot { name, size, tolerance });
        host.budget.forgive_time();
        compared.map_err(fail)
    })?;

    let capture = api.wrap(|host, lua, ()| session(lua).map(|_| host.engine().audio().start_capture()))?;
    super::audio::declare_listening(api, capture)?;

    let want = api.wrap(|_, lua, count: u64| {
        let session = session(lua)?;
        if session.thread.borrow().as_ref() != Some(&lua.current_thread()) {
            return refuse(
                "only the test itself can let ticks pass",
                "move this out of the task or coroutine",
            );
        }
        session.ticks_wanted.set(count);
        Ok(())
    })?;
    let begin_replay = api
        .wrap(|host, lua, path: String| session(lua)?.rig.replay(&mut host.engine(), &path).map_err(fail))?;
    let is_replaying = api.wrap(|host, _, ()| {
        let mut engine = host.engine();
        if engine.is_replaying() && !engine.is_quitting() {
            return Ok(true);
        }
        engine.finish_recording().map(|()| false).map_err(fail)
    })?;
    let distance = api.wrap(|_, lua, (found, expected)| distance(lua, found, expected))?;
    let made: Table = api
        .lua
        .unpack(api.luau(IN_LUAU, (want, distance, begin_replay, is_replaying, TICK.recip().round()))?)?;
    for doc in [
        ("test.press", "(control: string)", "Holds it for one tick, which passes."),
        ("test.ticks", "(count: number?)", "Lets so many ticks pass."),
        ("test.seconds", "(seconds: number)", "The same, at 60 a second."),
        (
            "test.wait_for",
            "(is_done: () -> any, seconds: number?)",
            "Lets ticks pass until `is_done` is true, and fails after 10 seconds or those given.",
        ),
        (
            "test.replay",
            "(path: string)",
            "Plays a recording, by its path from `tests/`, to its end. It must come before any tick.",
        ),
        (
            "test.equal",
            "(found: any, expected: any)",
            "Fails unless they are equal; tables are compared by what they hold.",
        ),
        (
            "test.near",
            "(found: any, expected: any, tolerance: number?)",
            "The same within 0.001, for numbers, vectors, colours, and rotations in degrees.",
        ),
        (
            "test.fails",
            "(f: () -> ...any, words: string?)",
            "Fails unless `f` raises an error that has these words.",
        ),
    ] {
        api.value(doc, made.get::<Function>(doc.0.trim_start_matches("test."))?)?;
    }
    Ok(())
}
