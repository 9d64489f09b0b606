//! What is along a ray, and what is under a pixel.

use glam::{IVec3, Vec2};
use maquette_core::Ray;
use maquette_scene::Hit;
use mlua::{Function, Table};

use crate::{
    convert::{Id, Real, Record, V3, record},
    declare::Api,
    host::refuse,
};

const STEPS_TO_CAST: usize = 40;
/// The registry's list of the listeners that wait for a pick, oldest first.
const PICKS: &str = "picks";

/// The registry's metatable of cells, and its source.
const CELL: &str = "cell";
const CELLS: &str = "local Cell = { __type = 'Cell' }
    local function sum(sign)
        return function(a, b) return setmetatable({ x = a.x + sign * b.x, y = a.y + sign * b.y, z = a.z + sign * b.z }, Cell) end
    end
    Cell.__add, Cell.__sub = sum(1), sum(-1)
    function Cell.__eq(a, b) return a.x == b.x and a.y == b.y and a.z == b.z end
    function Cell.__tostring(a) return `{a.x}, {a.y}, {a.z}` end
    return table.freeze(Cell)";

pub fn cell(at: IVec3) -> Record {
    Record(Box::new(move |table| {
        record! { x = at.x, y = at.y, z = at.z }.0(table)?;
        table.set_metatable(table.weak_lua().upgrade().named_registry_value(CELL)?)
    }))
}

pub fn hit(hit: Hit) -> Record {
    record! {
        node = Id(hit.node),
        part = Id(hit.part),
        position = V3(hit.position),
        normal = V3(hit.normal),
        distance = hit.distance,
        block = hit.block.map(cell),
        face = hit.face.map(cell),
    }
}

pub fn declare(api: &mut Api) -> mlua::Result<()> {
    api.section("Rays and picking");
    api.lua.set_named_registry_value(CELL, api.luau(CELLS, ())?)?;
    api.describe((
        "Hit",
        "{ node: Node, part: Node, position: vector, normal: vector, distance: number, block: Cell?, face: Cell? }",
        "`part` is the node inside `node`'s model or construct; from `physics`, `node` is the body and `part` the collider. On voxels, `block + face` is the cell in front.",
    ));
    let doc = (
        "scene.raycast",
        "(origin: vector, direction: vector, distance: number?): Hit?",
        "The nearest triangle or block that shows.",
    );
    api.with_host(doc, |host, _, (V3(origin), V3(direction), distance): (V3, V3, Option<f32>)| {
        host.budget.charge(STEPS_TO_CAST);
        Ok(host
            .engine()
            .scene()
            .raycast(Ray::new(origin, direction), distance.unwrap_or(f32::INFINITY))
            .map(hit))
    })?;
    let doc = (
        "scene.camera_ray",
        "(x: number, y: number): (vector, vector)",
        "The camera's ray through a pixel: its origin on the near plane, and its direction.",
    );
    api.with_host(doc, |host, _, (Real(x), Real(y))| {
        let mut engine = host.engine();
        let (size, scene) = (engine.size().as_vec2(), engine.scene());
        match scene.main_camera().and_then(|camera| scene.camera_ray(camera, Vec2::new(x, y), size)) {
            Some(ray) => Ok((V3(ray.origin), V3(ray.direction))),
            None => refuse("the scene has no camera", "give a node `camera = {}`"),
        }
    })?;

    api.lua.set_named_registry_value(PICKS, api.lua.create_table()?)?;
    let request = api.wrap(|host, lua, (Real(x), Real(y), answer): (Real, Real, Table)| {
        host.budget.charge(STEPS_TO_CAST * 100);
        // A pixel to the left or above is outside the picture, as a very large one is.
        let [x, y] = [x, y].map(|at| if at < 0.0 { u32::MAX } else { at as u32 });
        host.engine().request_pick(x, y);
        lua.named_registry_value::<Table>(PICKS)?.raw_push(answer)
    })?;
    let source = "local request = ...
        return function(x, y, f) local answer = signal.create(); answer:connect(f); request(x, y, answer) end";
    let doc = (
        "scene.pick",
        "(x: number, y: number, f: (Hit?) -> ...any)",
        "Calls `f` a few ticks later with what is drawn at a pixel: exact for displaced and cut-out meshes.",
    );
    api.value(doc, api.luau(source, request)?)?;
    api.events(|host| {
        let waiting: Table = host.lua().named_registry_value(PICKS)?;
        let picks = if waiting.is_empty() { Vec::new() } else { host.engine().take_picks() };
        for pick in picks {
            let Some(answer) = waiting.raw_get::<Option<Table>>(1)? else { break };
            waiting.raw_remove(1)?;
            host.spawn(&host.nobody(), answer.get::<Function>("emit")?, (answer, pick.hit.map(hit)));
        }
        Ok(())
    });
    Ok(())
}
