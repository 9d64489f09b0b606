//! What every node has besides its properties, and the fast ways to its transform.

use maquette_core::{Handle, rotation_from_degrees, rotation_to_degrees};
use maquette_format::{
    AssetName, NodeDesc, Param, Value as Plain,
    property::{self, Property, Type},
};
use maquette_runtime::Engine;
use maquette_scene::{Ease, Node};
use mlua::{FromLua, IntoLua, Lua, MultiValue, Table, Value};

use super::{
    maths::Rotation,
    scene::{add_nodes, parent_of, read_fields},
};
use crate::{
    convert::{Id, Real, Turn, V3, number_of, removed},
    declare::{Api, NodeField},
    host::{fail, refuse},
    properties::{Proxy, typed},
};

#[inline]
fn desc(engine: &mut Engine, node: Handle<Node>) -> mlua::Result<&NodeDesc> {
    engine.scene().desc(node).ok_or_else(|| fail(removed()))
}

fn world(engine: &mut Engine, node: Handle<Node>) -> mlua::Result<glam::Affine3A> {
    engine.scene().world_transform(node).ok_or_else(|| fail(removed()))
}

fn read_only(get: fn(&mut Engine, &Lua, Handle<Node>) -> mlua::Result<Value>) -> NodeField {
    NodeField { get, set: None }
}

pub fn declare(api: &mut Api) -> mlua::Result<()> {
    api.section("Nodes");
    place(api)?;
    family(api)?;
    state(api)?;
    scripts(api)
}

fn place(api: &mut Api) -> mlua::Result<()> {
    api.node_field(
        ("Node.position", "", ""),
        NodeField {
            get: |engine, lua, node| V3(desc(engine, node)?.position).into_lua(lua),
            set: Some(|host, lua, node, value| {
                host.engine().scene().set_position(node, V3::from_lua(value, lua)?.0).map_err(fail)
            }),
        },
    );
    api.node_field(
        ("Node.rotation", "", ""),
        NodeField {
            get: |engine, lua, node| Rotation(desc(engine, node)?.rotation).into_lua(lua),
            set: Some(|host, lua, node, value| {
                host.engine().scene().set_rotation(node, Turn::from_lua(value, lua)?.0).map_err(fail)
            }),
        },
    );
    api.node_field(
        ("Node.scale", "", ""),
        NodeField {
            get: |engine, lua, node| V3(desc(engine, node)?.scale).into_lua(lua),
            set: Some(|host, lua, node, value| {
                let scale = match number_of(&value) {
                    Some(all) => glam::Vec3::splat(all as f32),
                    None => V3::from_lua(value, lua)?.0,
                };
                host.engine().scene().set_scale(node, scale).map_err(fail)
            }),
        },
    );
    api.node_field(
        ("Node.euler", "vector", "`rotation` in degrees about X, Y and Z."),
        NodeField {
            get: |engine, lua, node| V3(rotation_to_degrees(desc(engine, node)?.rotation)).into_lua(lua),
            set: Some(|host, lua, node, value| {
                host.engine()
                    .scene()
                    .set_rotation(node, rotation_from_degrees(V3::from_lua(value, lua)?.0))
                    .map_err(fail)
            }),
        },
    );
    api.node_field(
        ("Node.world_position", "vector", "Its place in world space; it can be set."),
        NodeField {
            get: |engine, lua, node| V3(world(engine, node)?.translation.into()).into_lua(lua),
            set: Some(|host, lua, node, value| {
                host.engine().scene().set_world_position(node, V3::from_lua(value, lua)?.0).map_err(fail)
            }),
        },
    );
    api.node_field(
        ("Node.world_rotation", "Quaternion", "Its rotation in world space."),
        read_only(|engine, lua, node| {
            Rotation(maquette_core::Transform::from_affine(&world(engine, node)?).rotation).into_lua(lua)
        }),
    );
    api.node_field(
        ("Node.forward", "vector", "Its +Z in world space, of length 1."),
        read_only(|engine, lua, node| {
            V3(world(engine, node)?.z_axis.normalize_or_zero().into()).into_lua(lua)
        }),
    );
    api.node_field(
        ("Node.right", "vector", "Its −X."),
        read_only(|engine, lua, node| {
            V3((-world(engine, node)?.x_axis.normalize_or_zero()).into()).into_lua(lua)
        }),
    );
    api.node_field(
        ("Node.up", "vector", "Its +Y."),
        read_only(|engine, lua, node| {
            V3(world(engine, node)?.y_axis.normalize_or_zero().into()).into_lua(lua)
        }),
    );

    let doc = ("Node:look_at", "(target: vector)", "Turns its +Z towards a point in world space.");
    api.function(doc, |engine, (Id(node), V3(target)): (Id, V3)| engine.scene().look_at(node, target))?;
    let doc = ("Node:teleport", "(to: vector)", "Sets `world_position`, and draws no movement on the way.");
    api.function(doc, |engine, (Id(node), V3(to)): (Id, V3)| engine.scene().teleport(node, to))?;
    let doc = ("Node:to_world", "(point: vector): vector", "A point of its own space, in world space.");
    api.with_host(doc, |host, _, (Id(node), V3(point)): (Id, V3)| {
        Ok(V3(world(&mut host.engine(), node)?.transform_point3(point)))
    })?;
    let doc = ("Node:to_local", "(point: vector): vector", "A point of world space, in its own.");
    api.with_host(doc, |host, _, (Id(node), V3(point)): (Id, V3)| {
        Ok(V3(world(&mut host.engine(), node)?.inverse().transform_point3(point)))
    })?;
    let doc = (
        "Node:bounds",
        "(): (vector?, vector?)",
        "The lowest and highest corners of the box around its meshes and those below it.",
    );
    api.function(doc, |engine, Id(node): Id| {
        let bounds = Some(engine.scene().bounds(node)).filter(|bounds| !bounds.is_empty());
        Ok((bounds.map(|it| V3(it.min.into())), bounds.map(|it| V3(it.max.into()))))
    })
}

fn family(api: &mut Api) -> mlua::Result<()> {
    api.node_field(
        ("Node.id", "string?", "Its key in its level or construct."),
        read_only(|engine, lua, node| {
            desc(engine, node).map(drop).and_then(|()| engine.scene().id(node).into_lua(lua))
        }),
    );
    api.node_field(
        ("Node.exists", "boolean", "False once it is destroyed. Anything else is then an error."),
        read_only(|engine, _, node| Ok(Value::Boolean(engine.scene().contains(node)))),
    );
    api.node_field(
        ("Node.parent", "Node?", "Setting it keeps the local transform."),
        NodeField {
            get: |engine, lua, node| {
                desc(engine, node).map(drop).and_then(|()| engine.scene().parent(node).map(Id).into_lua(lua))
            },
            set: Some(|host, lua, node, value| {
                let parent = parent_of(host, lua, value)?;
                host.budget.charge(32);
                host.engine().scene().set_parent(node, parent).map_err(fail)
            }),
        },
    );
    api.node_field(
        ("Node.instance", "Node?", "The node that places the construct in which it is written."),
        read_only(|engine, lua, node| {
            desc(engine, node).map(drop).and_then(|()| engine.scene().instance(node).map(Id).into_lua(lua))
        }),
    );
    let doc =
        ("Node:children", "(): { Node }", "In the order in which they came, its model's objects among them.");
    api.function(doc, |engine, Id(node): Id| Ok(Vec::from_iter(engine.scene().children(node).map(Id))))?;
    let doc = ("Node:find", "(path: string): Node?", "A node below it, by id or name.");
    api.function(doc, |engine, (Id(node), path): (Id, String)| {
        Ok(engine.scene().find_below(node, &path).map(Id))
    })?;

    let doc = (
        "Node:clone",
        "(fields: NodeFields?): Node",
        "Copies it and all below it, with `fields` changed. The copies' scripts start afresh.",
    );
    api.with_host(doc, |host, lua, (Id(node), fields): (Id, Option<Table>)| {
        let mut changed = desc(&mut host.engine(), node)?.clone();
        let parent =
            fields.map(|fields| read_fields(host, lua, &fields, &mut changed)).transpose()?.flatten();
        add_nodes(host, |scene| {
            let copy = scene.clone_node(node)?;
            let placed = parent.into_iter().try_for_each(|parent| scene.set_parent(copy, parent));
            let edited = placed.and_then(|()| scene.edit(copy, |desc| *desc = changed));
            edited.map(|()| copy).inspect_err(|_| _ = scene.despawn(copy))
        })
    })?;

    let doc = ("Node:destroy", "()", "Removes it and all below it, at once.");
    api.with_host(doc, |host, _, Id(node): Id| {
        desc(&mut host.engine(), node)?;
        let mut doomed = vec![node];
        while let Some(next) = doomed.pop() {
            host.budget.charge(8);
            host.instances_of(next).iter().for_each(|instance| host.end_instance(instance));
            doomed.extend(host.engine().scene().children(next));
        }
        // One of those scripts may have destroyed it already.
        _ = host.engine().scene().despawn(node);
        host.catch_up();
        Ok(())
    })
}

fn state(api: &mut Api) -> mlua::Result<()> {
    let doc = ("Node:has_tag", "(tag: string): boolean", "Whether `tags` has it.");
    api.with_host(doc, |host, _, (Id(node), tag): (Id, String)| {
        Ok(desc(&mut host.engine(), node)?.tags.contains(&tag))
    })?;
    let doc = ("Node:set_tag", "(tag: string, on: boolean?)", "Adds a tag, or with `false` takes it away.");
    api.function(doc, |engine, (Id(node), tag, on): (Id, String, Option<bool>)| {
        engine.scene().edit(node, |desc| {
            desc.tags.retain(|other| *other != tag);
            desc.tags.extend((on != Some(false)).then_some(tag));
        })
    })?;

    let doc = (
        "Node:set_param",
        "(name: string, value: any)",
        "Sets a shader parameter for all below it; `nil` clears it. A colour fits a `vec3f` or a `vec4f`.",
    );
    api.with_host(doc, |host, _, (Id(node), name, value): (Id, String, Value)| {
        let param = match host.plain(&value, &Type::Param)? {
            Plain::Nil => return host.engine().scene().clear_param(node, &name).map_err(fail),
            plain => property::parse::<Param>(&plain, &mut Vec::new())
                .map_err(|misfit| fail(misfit.under(&name).into()))?,
        };
        host.engine().scene().set_param(node, &name, param).map_err(fail)
    })?;
    let doc = (
        "Node:param",
        "(name: string): (any, Node?)",
        "The parameter as it reaches this node, and the node that sets it.",
    );
    api.with_host(doc, |host, lua, (Id(node), name): (Id, String)| {
        let Some((param, from)) = host.engine().scene().param(node, &name) else {
            return Ok((Value::Nil, None));
        };
        Ok((typed(lua, &param.to_value(), &Type::Param)?, Some(Id(from))))
    })?;

    api.describe((
        "Ease",
        r#""linear" | "in" | "out" | "in_out" | "back" | "elastic" | "bounce""#,
        "How a tween's speed changes; `\"in_out\"` unless given.",
    ));
    let doc = (
        "Node:tween",
        "(path: string, to: any, seconds: number, ease: Ease?)",
        "Moves a property such as `\"position\"` or `\"light.intensity\"` to a value over time, in place of any tween of it.",
    );
    api.with_host(
        doc,
        |host, _, (Id(node), path, to, Real(seconds), ease): (Id, String, Value, Real, Option<String>)| {
            let is_euler = path == "euler";
            let place = path
                .split('.')
                .filter(|_| !is_euler)
                .try_fold(Proxy::of_node(node), |place, step| place.below(host, step, &[]))?;
            if !is_euler && matches!(place.kind(), Type::Component { .. }) {
                return refuse(
                    format!("`{path}` is not a number"),
                    "name one of its fields, as in \"light.intensity\"",
                );
            }
            let to = host.plain(&to, place.kind())?;
            let ease = ease.map(|word| property::parse::<Ease>(&word.into(), &mut Vec::new())).transpose();
            let ease = ease.map_err(|misfit| fail(misfit.into()))?.unwrap_or_default();
            host.engine().scene().tween(node, &path, to, seconds, ease).map_err(fail)
        },
    )?;
    let doc = ("Node:stop_tweens", "()", "Leaves its properties where their tweens have got to.");
    api.function(doc, |engine, Id(node): Id| engine.scene().stop_tweens(node))
}

fn scripts(api: &mut Api) -> mlua::Result<()> {
    let doc = (
        "Node:get_script",
        "(path: string?): any",
        "The `self` of its script from this file, or of its first; `nil` if it has none.",
    );
    api.with_host(doc, |host, _, (Id(node), path): (Id, Option<String>)| {
        let names = path.map(|path| [AssetName::new(&format!("{path}.luau")), AssetName::new(&path)]);
        let mut instances = host.instances_of(node).into_iter();
        let found = instances
            .find(|instance| names.as_ref().is_none_or(|names| names.contains(&instance.owner.file)));
        Ok(found.map(|instance| instance.table.clone()))
    })?;
    let doc = (
        "Node:send",
        "(name: string, ...: any): boolean",
        "Calls this function in each of its scripts that has it, and says whether any had. An error there stops only that script.",
    );
    api.with_host(doc, |host, _, (Id(node), name, arguments): (Id, String, MultiValue)| {
        host.send(node, &name, arguments)
    })
}
