//! `scene`: finding and making nodes.

use maquette_core::Handle;
use maquette_format::{
    NodeDesc, Problem, ProblemKind, Severity, limits,
    property::{self, Property},
};
use maquette_scene::Node;
use mlua::{FromLua, Lua, Table, Value};

use crate::{
    convert::{Id, V3},
    declare::Api,
    host::{Host, fail, refuse},
    properties::Proxy,
};

const STEPS_TO_SPAWN: usize = 40;

/// Makes nodes with `make`, within the limit and at their cost.
pub fn add_nodes(
    host: &Host,
    make: impl FnOnce(&mut maquette_scene::Scene) -> maquette_format::Result<Handle<Node>>,
) -> mlua::Result<Id> {
    let mut engine = host.engine();
    let scene = engine.scene();
    let before = scene.slots_in_use();
    if before >= limits::SCRIPT_NODES {
        let cause = format!("a script cannot add to a scene of {} nodes", limits::SCRIPT_NODES);
        return Err(fail(Problem::new(ProblemKind::Limit, cause, "destroy nodes that are no longer needed")));
    }
    let node = make(scene).map_err(fail)?;
    host.budget.charge(STEPS_TO_SPAWN * scene.slots_in_use().saturating_sub(before));
    host.spawned.borrow_mut().push(node);
    Ok(Id(node))
}

/// A node, or the path of one, as a level names its parent.
pub fn parent_of(host: &Host, lua: &Lua, value: Value) -> mlua::Result<Option<Handle<Node>>> {
    let Some(path) = value.as_string().map(|path| path.to_string_lossy()) else {
        return Ok(Option::<Id>::from_lua(value, lua)?.map(|Id(node)| node));
    };
    let found = host.engine().scene().find(&path);
    found.map_or_else(
        || refuse(format!("the parent {path:?} is not in the scene"), "check its id"),
        |node| Ok(Some(node)),
    )
}

/// Reads a table of a node's properties over `desc`, and returns its `parent`.
pub fn read_fields(
    host: &Host,
    lua: &Lua,
    fields: &Table,
    desc: &mut NodeDesc,
) -> mlua::Result<Option<Handle<Node>>> {
    let (parent, rest) = (parent_of(host, lua, fields.raw_get("parent")?)?, lua.create_table()?);
    fields.for_each(|key: Value, field: Value| rest.raw_set(key, field))?;
    rest.raw_remove("parent")?;
    let mut unknown = Vec::new();
    let read = desc.read(&host.plain(&Value::Table(rest), &NodeDesc::kind())?, &mut unknown);
    let misfit: Option<property::Misfit> = read.err().or(unknown.pop());
    misfit.map_or(Ok(parent), |misfit| Err(fail(Problem::from(misfit).with_severity(Severity::Error))))
}

pub fn declare(api: &mut Api) -> mlua::Result<()> {
    api.section("The scene");
    let doc = (
        "scene.find",
        "(path: string): Node?",
        "The node with this id, or else the oldest with this name. `\"door/handle\"` looks inside `door`.",
    );
    api.function(doc, |engine, path: String| Ok(engine.scene().find(&path).map(Id)))?;

    let doc = ("scene.tagged", "(tag: string): { Node }", "The nodes that have this tag, oldest first.");
    api.with_host(doc, |host, _, tag: String| {
        let nodes = Vec::from_iter(host.engine().scene().tagged(&tag).map(Id));
        host.budget.charge(nodes.len());
        Ok(nodes)
    })?;

    let doc = (
        "scene.spawn",
        "(fields: NodeFields?): Node",
        "Makes a node of whatever a level's node takes. Its scripts start in this tick.",
    );
    api.with_host(doc, |host, lua, fields: Option<Table>| {
        let mut desc = NodeDesc::new();
        let parent = fields.map(|fields| read_fields(host, lua, &fields, &mut desc)).transpose()?.flatten();
        add_nodes(host, |scene| match parent {
            Some(parent) => scene.spawn_child(parent, desc),
            None => scene.spawn(desc),
        })
    })?;

    let doc = ("scene.camera", "(): Node?", "The camera that draws the picture.");
    api.function(doc, |engine, ()| Ok(engine.scene().main_camera().map(Id)))?;

    let doc = (
        "scene.environment",
        "EnvironmentProperties",
        "The level's [environment](reference.md#environment); its fields write through.",
    );
    api.value(doc, Proxy::of_environment())?;

    let doc = (
        "scene.draw_line",
        "(from: vector, to: vector, tint: Color?)",
        "Draws a line in world space until the next tick.",
    );
    api.function(doc, |engine, (V3(from), V3(to), tint): (V3, V3, Option<super::maths::Color>)| {
        engine.scene().draw_line(from, to, tint.map_or(glam::Vec3::ONE, |tint| tint.0.truncate()));
        Ok(())
    })
}
