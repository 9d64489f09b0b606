//! `audio`, and the sounds of nodes.

use maquette_format::{Problem, Severity, Sound, property::Property};
use maquette_runtime::Voice;
use mlua::{FromLua, Function, IntoLua, Lua, Value};

use crate::{
    convert::{Id, Real, V3, expected, number_of},
    declare::Api,
    host::{Host, fail},
};

/// A recording's name, or the fields of a `sound`.
struct Described(Sound);

impl FromLua for Described {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        let (mut sound, mut unknown) = (Sound::default(), Vec::new());
        let read = sound.read(&Host::of(lua).plain(&value, &Sound::kind())?, &mut unknown);
        match read.err().or(unknown.pop()) {
            Some(misfit) => Err(fail(Problem::from(misfit).with_severity(Severity::Error))),
            None => Ok(Self(sound)),
        }
    }
}

/// A voice is a number, so it makes no garbage and has the same place as a table's key in every run.
struct Playing(Voice);

impl IntoLua for Playing {
    fn into_lua(self, _: &Lua) -> mlua::Result<Value> {
        Ok(Value::Number(self.0.to_bits() as f64))
    }
}

impl FromLua for Playing {
    fn from_lua(value: Value, _: &Lua) -> mlua::Result<Self> {
        match number_of(&value)
            .filter(|number| number.fract() == 0.0)
            .and_then(|number| Voice::from_bits(number as u64))
        {
            Some(voice) => Ok(Self(voice)),
            None => expected("a voice", &value, "pass what audio.play returned"),
        }
    }
}

fn or_at_once(seconds: Option<Real>) -> f32 {
    seconds.map_or(0.0, |seconds| seconds.0)
}

pub fn declare(api: &mut Api) -> mlua::Result<()> {
    api.section("Sound");
    api.describe((
        "Voice",
        "number",
        "One playing of a sound. Once it has ended, changing it does nothing. See [Audio](audio.md).",
    ));
    let doc = (
        "audio.play",
        "(sound: string | SoundFields): Voice",
        "Plays a sound that is heard alike everywhere, and through a change of level.",
    );
    api.function(doc, |engine, Described(sound): Described| engine.audio().play(sound).map(Playing))?;
    let doc = (
        "audio.play_at",
        "(sound: string | SoundFields, position: vector): Voice",
        "Plays a sound at a point in world space.",
    );
    api.function(doc, |engine, (Described(sound), V3(position)): (Described, V3)| {
        engine.audio().play_at(sound, position).map(Playing)
    })?;
    let doc = (
        "Node:play_sound",
        "(sound: (string | SoundFields)?): Voice",
        "Plays a sound that follows the node; with none, its own `sound` from the start.",
    );
    api.function(doc, |engine, (Id(node), sound): (Id, Option<Described>)| {
        let mut audio = engine.audio();
        if let Some(Described(sound)) = sound { audio.play_on(sound, node) } else { audio.restart(node) }
            .map(Playing)
    })?;
    let doc = ("Node:voice", "(): Voice?", "The voice that is playing its own `sound`.");
    api.function(doc, |engine, Id(node): Id| Ok(engine.audio().voice_of(node).map(Playing)))?;
    let doc = (
        "audio.is_playing",
        "(voice: Voice): boolean",
        "Whether it has yet to end, even if it is paused or out of earshot.",
    );
    api.function(doc, |engine, Playing(voice): Playing| Ok(engine.audio().is_playing(voice)))?;
    let doc = ("audio.time", "(voice: Voice): number?", "Seconds into its recording.");
    api.function(doc, |engine, Playing(voice): Playing| Ok(engine.audio().time(voice)))?;
    let doc = ("audio.seek", "(voice: Voice, time: number)", "Goes to that many seconds into its recording.");
    api.function(doc, |engine, (Playing(voice), Real(time)): (Playing, Real)| {
        engine.audio().seek(voice, time.into())
    })?;
    let doc = (
        "audio.set_volume",
        "(voice: Voice, volume: number, seconds: number?)",
        "Takes its volume there in a straight line.",
    );
    api.function(doc, |engine, (Playing(voice), Real(volume), seconds): (Playing, Real, Option<Real>)| {
        engine.audio().set_volume(voice, volume, or_at_once(seconds))
    })?;
    let doc = ("audio.set_pitch", "(voice: Voice, pitch: number)", "Sets its speed: 2 is an octave higher.");
    api.function(doc, |engine, (Playing(voice), Real(pitch)): (Playing, Real)| {
        engine.audio().set_pitch(voice, pitch)
    })?;
    let doc =
        ("audio.set_paused", "(voice: Voice, paused: boolean)", "Holds it where it is, or lets it go on.");
    api.function(doc, |engine, (Playing(voice), paused): (Playing, bool)| {
        engine.audio().set_paused(voice, paused);
        Ok(())
    })?;
    let doc = (
        "audio.stop",
        "(voice: Voice, seconds: number?)",
        "Fades it out, over its own `fade_out` unless told, and ends it.",
    );
    api.function(doc, |engine, (Playing(voice), seconds): (Playing, Option<Real>)| {
        engine.audio().stop(voice, seconds.map(|seconds| seconds.0))
    })?;
    let doc = (
        "audio.stop_bus",
        "(bus: string, seconds: number?)",
        "The same for every voice on a bus; on `\"master\"`, for all.",
    );
    api.function(doc, |engine, (bus, seconds): (String, Option<Real>)| {
        engine.audio().stop_bus(&bus, seconds.map(|seconds| seconds.0))
    })?;
    let doc =
        ("audio.bus_volume", "(bus: string): number", "A bus's volume, or the one that it is on its way to.");
    api.function(doc, |engine, bus: String| Ok(engine.audio().bus_volume(&bus)))?;
    let doc = (
        "audio.set_bus_volume",
        "(bus: string, volume: number, seconds: number?)",
        "Takes a bus's volume there in a straight line.",
    );
    api.function(doc, |engine, (bus, Real(volume), seconds): (String, Real, Option<Real>)| {
        engine.audio().set_bus_volume(&bus, volume, or_at_once(seconds))
    })?;
    let doc = ("audio.duration", "(recording: string): number", "A recording's length in seconds.");
    api.function(doc, |engine, name: String| {
        Ok(engine.scene().assets().load::<maquette_format::Audio>(name)?.get().duration())
    })
}

const LISTEN: &str = r#"
local begin, loudness = ...
return function(ticks)
    begin()
    test.ticks(ticks)
    return loudness()
end
"#;

/// `begin` starts a capture, if this is a play test.
pub fn declare_listening(api: &mut Api, begin: Function) -> mlua::Result<()> {
    let loudness = api.wrap(|host, _, ()| {
        let frames = host.engine().audio().take_capture();
        let power = |ear: usize| {
            frames.iter().map(|frame| f64::from(frame[ear]).powi(2)).sum::<f64>() / frames.len().max(1) as f64
        };
        Ok((power(0).sqrt(), power(1).sqrt()))
    })?;
    let doc = (
        "test.listen",
        "(ticks: number?): (number, number)",
        "Lets so many ticks pass, and gives the root mean square of the left and the right of their sound.",
    );
    let listen = api.luau(LISTEN, (begin, loudness))?;
    api.value(doc, listen)
}
