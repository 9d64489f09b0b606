//! Characters, bodies, casts, and the callbacks for contacts and triggers.

use glam::{Quat, Vec2};
use maquette_core::Ray;
use maquette_format::{
    Collider, Problem, ProblemKind, nearest_name,
    property::{self, Property},
};
use maquette_physics::{Contact, PhysicsEvent, PhysicsEventKind, Query};
use mlua::{FromLua, Lua, Value};

use super::rays::{cell, hit};
use crate::{
    convert::{Id, Real, Record, Turn, V3, expected, record},
    declare::Api,
    host::{Host, fail, refuse},
};

const STEPS_TO_CAST: usize = 100;
const STEPS_TO_MOVE: usize = 400;
const QUERY_FIELDS: [&str; 4] = ["layers", "ignore", "triggers", "rotation"];

/// What a cast may find, and how its shape is turned.
struct Options(Query, Quat);

fn one_or_many<T: FromLua>(value: Value, lua: &Lua) -> mlua::Result<Vec<T>> {
    if value.is_table() { Vec::from_lua(value, lua) } else { T::from_lua(value, lua).map(|one| vec![one]) }
}

impl FromLua for Options {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        let (mut query, mut rotation) = (Query::new(), Quat::IDENTITY);
        let fields = match value {
            Value::Nil => return Ok(Self(query, rotation)),
            Value::Table(fields) => fields,
            other => return expected("a table", &other, "write something like { ignore = self.node }"),
        };
        for field in fields.pairs::<String, Value>() {
            let (name, value) = field?;
            match name.as_str() {
                "layers" => {
                    let layers = one_or_many::<String>(value, lua)?;
                    query = query.layers(&Vec::from_iter(layers.iter().map(String::as_str)));
                }
                "ignore" => {
                    query =
                        one_or_many(value, lua)?.into_iter().fold(query, |query, Id(node)| query.ignore(node))
                }
                "triggers" => query = query.triggers(bool::from_lua(value, lua)?),
                "rotation" => rotation = Turn::from_lua(value, lua)?.0,
                _ => {
                    let fix = match nearest_name(&name, QUERY_FIELDS) {
                        Some(nearest) => format!("did you mean `{nearest}`?"),
                        None => format!("it may have {}", QUERY_FIELDS.join(", ")),
                    };
                    return Err(fail(Problem::new(
                        ProblemKind::Unknown,
                        format!("a query has no `{name}`"),
                        fix,
                    )));
                }
            }
        }
        Ok(Self(query, rotation))
    }
}

fn shape(host: &Host, value: &Value) -> mlua::Result<Collider> {
    let mut unknown = Vec::new();
    let shape = property::parse(&host.plain(value, &Collider::kind())?, &mut unknown);
    unknown.pop().map_or(shape, Err).map_err(|misfit| fail(misfit.under("shape").into()))
}

fn contact(contact: Contact) -> Record {
    record! {
        node = Id(contact.node),
        position = V3(contact.position),
        normal = V3(contact.normal),
        block = contact.block.map(cell),
    }
}

pub fn declare(api: &mut Api) -> mlua::Result<()> {
    api.section("Physics");
    characters(api)?;
    bodies(api)?;
    queries(api)?;
    events(api);
    Ok(())
}

fn characters(api: &mut Api) -> mlua::Result<()> {
    api.describe((
        "Contact",
        "{ node: Node, position: vector, normal: vector, block: Cell? }",
        "Something that a character touched. `normal` points at the character.",
    ));
    api.describe((
        "Moved",
        "{ position: vector, ground: Contact?, obstacle: Contact?, ceiling: Contact? }",
        "Where a character ended up, what it stands on, and the last wall or ceiling in its way.",
    ));
    let doc = (
        "Node:move",
        "(motion: vector): Moved",
        "Moves a `character` in world space, at once, sliding along what it hits.",
    );
    api.with_host(doc, |host, _, (Id(node), V3(motion)): (Id, V3)| {
        // A long move on the ground is many strides.
        host.budget.charge(STEPS_TO_MOVE * (1 + (motion.length() * 10.0).min(256.0) as usize));
        let moved = host.engine().physics().move_character(node, motion).map_err(fail)?;
        Ok(record! {
            position = V3(moved.position),
            ground = moved.ground.map(contact),
            obstacle = moved.obstacle.map(contact),
            ceiling = moved.ceiling.map(contact),
        })
    })?;
    let doc = (
        "Node:look",
        "(right: number, up: number)",
        "Turns a `follow` camera by degrees, within its limits.",
    );
    api.with_host(doc, |host, _, (Id(node), Real(right), Real(up))| {
        let mut engine = host.engine();
        if engine.scene().desc(node).is_some_and(|desc| desc.follow.is_none()) {
            return refuse(
                "the node has no `follow`",
                "give it `follow = { target = … }`, or set its rotation",
            );
        }
        let degrees = Vec2::new(right, up);
        engine
            .scene()
            .edit(node, |desc| desc.follow.iter_mut().for_each(|follow| follow.turn(degrees)))
            .map_err(fail)
    })
}

fn bodies(api: &mut Api) -> mlua::Result<()> {
    let doc = (
        "Node:apply_force",
        "(force: vector, at: vector?)",
        "Pushes a dynamic body with newtons during the next step, at a point or at its centre of mass.",
    );
    api.function(doc, |engine, (Id(node), V3(force), at): (Id, V3, Option<V3>)| {
        engine.physics().apply_force(node, force, at.map(|at| at.0))
    })?;
    let doc = (
        "Node:apply_impulse",
        "(impulse: vector, at: vector?)",
        "Changes its momentum at once, by newton-seconds.",
    );
    api.function(doc, |engine, (Id(node), V3(impulse), at): (Id, V3, Option<V3>)| {
        engine.physics().apply_impulse(node, impulse, at.map(|at| at.0))
    })?;
    let doc = ("Node:apply_torque", "(torque: vector)", "Turns it with newton-metres during the next step.");
    api.function(doc, |engine, (Id(node), V3(torque))| engine.physics().apply_torque(node, torque))?;
    let doc = ("Node:apply_angular_impulse", "(impulse: vector)", "Changes its angular momentum at once.");
    api.function(doc, |engine, (Id(node), V3(impulse))| {
        engine.physics().apply_angular_impulse(node, impulse)
    })?;
    let doc = ("Node:is_sleeping", "(): boolean", "Whether it is a dynamic body that has come to rest.");
    api.function(doc, |engine, Id(node)| Ok(engine.physics().is_sleeping(node)))
}

fn queries(api: &mut Api) -> mlua::Result<()> {
    api.describe((
        "Query",
        "{ layers: (string | { string })?, ignore: (Node | { Node })?, triggers: boolean?, rotation: (Quaternion | vector)? }",
        "The layers to find, nodes to leave out with all below them, whether triggers count, and how the shape is turned.",
    ));
    api.describe((
        "Shape",
        "{ shape: string?, size: (vector | number)?, radius: number?, height: number? }",
        "A box, a sphere or a capsule, written as a `collider` is.",
    ));
    let doc = (
        "physics.raycast",
        "(origin: vector, direction: vector, distance: number?, query: Query?): Hit?",
        "The first solid thing along a ray. `node` is the body, and `part` the collider's own node.",
    );
    api.with_host(
        doc,
        |host,
         _,
         (V3(origin), V3(direction), distance, Options(query, _)): (V3, V3, Option<f32>, Options)| {
            host.budget.charge(STEPS_TO_CAST);
            let found = host.engine().physics().raycast(
                Ray::new(origin, direction),
                distance.unwrap_or(f32::INFINITY),
                &query,
            );
            Ok(found.map_err(fail)?.map(hit))
        },
    )?;
    let doc = (
        "physics.shape_cast",
        "(shape: Shape, from: vector, motion: vector, query: Query?): Hit?",
        "The first thing that a shape would touch on its way. `distance` is how far it would get.",
    );
    api.with_host(
        doc,
        |host, _, (written, V3(from), V3(motion), Options(query, rotation)): (Value, V3, V3, Options)| {
            host.budget.charge(STEPS_TO_CAST * 2);
            let shape = shape(host, &written)?;
            Ok(host
                .engine()
                .physics()
                .shape_cast(&shape, from, rotation, motion, &query)
                .map_err(fail)?
                .map(hit))
        },
    )?;
    let doc = (
        "physics.overlap",
        "(shape: Shape, at: vector, query: Query?): { Node }",
        "All that a shape overlaps, each once.",
    );
    api.with_host(doc, |host, _, (written, V3(at), Options(query, rotation)): (Value, V3, Options)| {
        let shape = shape(host, &written)?;
        let found = host.engine().physics().overlap(&shape, at, rotation, &query).map_err(fail)?;
        host.budget.charge(STEPS_TO_CAST + found.len() * 20);
        Ok(Vec::from_iter(found.into_iter().map(Id)))
    })
}

fn events(api: &mut Api) {
    api.describe((
        "Script:on_contact",
        "(other: Node, contact: { position: vector, normal: vector, speed: number })",
        "Called when its node begins to touch another. `normal` points at its own node.",
    ));
    api.describe((
        "Script:on_contact_end",
        "(other: Node)",
        "Called when they part. `other` may have been destroyed.",
    ));
    api.describe((
        "Script:on_trigger_enter",
        "(other: Node)",
        "Called on a trigger and on what enters it, each with the other.",
    ));
    api.describe((
        "Script:on_trigger_exit",
        "(other: Node)",
        "Called on both when it leaves. `other` may have been destroyed.",
    ));
    api.events(|host| {
        let events = host.engine().physics().events().to_vec();
        for event in events.into_iter().flat_map(|event| [event, event.reversed()]) {
            let PhysicsEvent { kind, node, other, position, normal, speed, .. } = event;
            match kind {
                PhysicsEventKind::Contact => {
                    let contact = record! { position = V3(position), normal = V3(normal), speed = speed };
                    host.send(node, "on_contact", (Id(other), contact))
                }
                PhysicsEventKind::ContactEnd => host.send(node, "on_contact_end", Id(other)),
                PhysicsEventKind::TriggerEnter => host.send(node, "on_trigger_enter", Id(other)),
                PhysicsEventKind::TriggerExit => host.send(node, "on_trigger_exit", Id(other)),
                _ => Ok(false),
            }?;
        }
        Ok(())
    });
}
