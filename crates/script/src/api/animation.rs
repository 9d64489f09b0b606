//! A model's clips, on its node.

use maquette_format::Result;
use maquette_runtime::Engine;
use maquette_scene::Animator;
use mlua::{FromLua, Lua, Table, Value};

use super::maths::Rotation;
use crate::{
    convert::{Id, Real, V3, record},
    declare::Api,
    host::refuse,
};

#[derive(Default)]
struct Options {
    layer: u32,
    fade: f32,
    speed: Option<f32>,
    time: Option<f32>,
    looping: Option<bool>,
    weight: Option<f32>,
    synced: Option<bool>,
    mask: Option<Vec<String>>,
}

impl FromLua for Options {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        let mut options = Self::default();
        for pair in Option::<Table>::from_lua(value, lua)?.iter().flat_map(Table::pairs::<String, Value>) {
            let (name, value) = pair?;
            match name.as_str() {
                "layer" => options.layer = lua.unpack(value)?,
                "fade" => options.fade = Real::from_lua(value, lua)?.0,
                "speed" => options.speed = Some(Real::from_lua(value, lua)?.0),
                "time" => options.time = Some(Real::from_lua(value, lua)?.0),
                "weight" => options.weight = Some(Real::from_lua(value, lua)?.0),
                "looping" => options.looping = lua.unpack(value)?,
                "synced" => options.synced = lua.unpack(value)?,
                "mask" => options.mask = lua.unpack(value)?,
                _ => {
                    return refuse(
                        format!("`{name}` is not an option"),
                        "use layer, fade, speed, time, looping, weight, synced or mask",
                    );
                }
            }
        }
        Ok(options)
    }
}

impl Options {
    /// Does `change` on the chosen layer, and then sets the rest.
    fn around(
        &self,
        engine: &mut Engine,
        Id(node): Id,
        change: impl FnOnce(&mut Animator) -> Result<()>,
    ) -> Result<()> {
        let mut animator = engine.scene().animator(node)?;
        change(animator.layer(self.layer))?;
        self.speed.map(|speed| animator.speed(speed));
        self.looping.map(|looping| animator.looping(looping));
        self.time.map(|time| animator.seek(time));
        self.weight.map(|weight| animator.weight(weight));
        self.synced.map(|synced| animator.synced(synced));
        let mask = self.mask.as_ref().map(|joints| Vec::from_iter(joints.iter().map(String::as_str)));
        mask.map_or(Ok(()), |joints| animator.mask(&joints).map(drop))
    }
}

pub fn declare(api: &mut Api) -> mlua::Result<()> {
    api.section("Animation");
    api.describe((
        "ClipOptions",
        "{ layer: number?, fade: number?, speed: number?, time: number?, looping: boolean?, weight: number?, synced: boolean?, mask: { string }? }",
        "As in [Animation](animation.md). `fade` is in seconds; `weight`, `synced` and `mask` are the layer's.",
    ));
    let doc = (
        "Node:play",
        "(clip: string, options: ClipOptions?)",
        "Cross-fades its model to a clip. One that is playing carries on.",
    );
    api.function(doc, |engine, (node, clip, options): (Id, String, Options)| {
        options.around(engine, node, |animator| animator.play(&clip, options.fade).map(drop))
    })?;
    let doc = (
        "Node:blend_clips",
        "(weights: { [string]: number }, options: ClipOptions?)",
        "Fades to these clips at these weights.",
    );
    api.function(
        doc,
        |engine, (node, weights, options): (Id, std::collections::BTreeMap<String, Real>, Options)| {
            let weights = Vec::from_iter(weights.iter().map(|(clip, weight)| (clip.as_str(), weight.0)));
            options.around(engine, node, |animator| animator.blend(&weights, options.fade).map(drop))
        },
    )?;
    api.function(
        ("Node:stop_clips", "(options: ClipOptions?)", "Fades out a layer's clips."),
        |engine, (node, options): (Id, Options)| {
            options.around(engine, node, |animator| {
                animator.stop(options.fade);
                Ok(())
            })
        },
    )?;
    let doc = (
        "Node:clip_time",
        "(layer: number?): (number?, boolean)",
        "Seconds into a layer's clip, and whether that has ended.",
    );
    api.function(doc, |engine, (Id(node), layer): (Id, Option<u32>)| {
        let mut animator = engine.scene().animator(node)?;
        animator.layer(layer.unwrap_or(0));
        Ok((animator.time(), animator.is_finished()))
    })?;
    let doc = ("Node:clips", "(): { string }", "The names of its model's clips.");
    api.function(doc, |engine, Id(node): Id| {
        let model = engine.scene().model(node).map(|model| model.get());
        Ok(Vec::from_iter(model.iter().flat_map(|model| model.clip_names()).map(String::from)))
    })?;
    let doc =
        ("Node:add_clip_event", "(clip: string, name: string, seconds: number)", "Names a moment of a clip.");
    api.function(doc, |engine, (Id(node), clip, name, Real(seconds)): (Id, String, String, Real)| {
        engine.scene().animator(node)?.add_event(&clip, &name, seconds).map(drop)
    })?;
    let doc = (
        "Node:root_motion",
        "(joint: string?, turning: boolean?)",
        "Takes a joint's travel out of the pose; `nil` puts it back.",
    );
    api.function(doc, |engine, (Id(node), joint, turning): (Id, Option<String>, bool)| {
        engine.scene().animator(node)?.root_motion(joint.as_deref(), turning).map(drop)
    })?;
    let doc = (
        "Node:take_root_motion",
        "(): (vector, Quaternion)",
        "That travel since the last call, in its own space, and the turn after it.",
    );
    api.function(doc, |engine, Id(node): Id| {
        let (step, turn) = engine.scene().animator(node)?.take_root_motion();
        Ok((V3(step), Rotation(turn)))
    })?;
    let doc = (
        "Node:joint_place",
        "(joint: string): (vector, Quaternion)",
        "A joint's position and rotation in world space.",
    );
    api.function(doc, |engine, (Id(node), joint): (Id, String)| {
        let place = maquette_core::Transform::from_affine(&engine.scene().joint_transform(node, &joint)?);
        Ok((V3(place.position), Rotation(place.rotation)))
    })?;

    api.describe((
        "Script:on_clip_event",
        "(event: { name: string, clip: string, weight: number })",
        "Called when its node's clip passes a named moment.",
    ));
    api.describe((
        "Script:on_clip_end",
        "(clip: string)",
        "Called when a clip that does not loop has ended.",
    ));
    api.events(|host| {
        let events = host.engine().scene().animation_events().to_vec();
        for event in events {
            match event.name {
                Some(name) => host.send(
                    event.node,
                    "on_clip_event",
                    record! { name = name, clip = event.clip, weight = event.weight },
                )?,
                None => host.send(event.node, "on_clip_end", event.clip)?,
            };
        }
        Ok(())
    });
    Ok(())
}
