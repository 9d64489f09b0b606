//! The blocks of a node's voxel world.

use glam::IVec3;
use mlua::{FromLua, Lua, Value};

use super::rays::cell;
use crate::{
    convert::{Id, V3, expected, not_finite},
    declare::Api,
    host::{fail, refuse},
};

const STEPS_TO_SET: usize = 4;
const LONGEST_LINE: i64 = 100_000;

/// A block's coordinates. A vector holds whole numbers only up to 16 million, so a table may stand for one.
struct Cell(IVec3);

impl FromLua for Cell {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        let at = match &value {
            Value::Vector(_) => V3::from_lua(value, lua)?.0.as_dvec3(),
            Value::Table(list) if list.raw_len() == 3 => {
                [list.raw_get(1)?, list.raw_get(2)?, list.raw_get(3)?].into()
            }
            Value::Table(named) => [named.get("x")?, named.get("y")?, named.get("z")?].into(),
            _ => return expected("a cell", &value, "write something like vector.create(0, 64, 0)"),
        };
        if at.is_finite() { Ok(Self(at.floor().as_ivec3())) } else { not_finite() }
    }
}

pub fn declare(api: &mut Api) -> mlua::Result<()> {
    api.section("Voxels");
    api.describe(("Cell", "{ x: number, y: number, z: number }", "A block's place in its save; cells and vectors can be added to it. A vector is taken too, and is exact up to 16 million."));
    let doc = (
        "Node:block",
        "(at: Cell | vector): (string?, string?)",
        "The block's name, and its whole state as `set_block` takes it; `nil` for air.",
    );
    api.function(doc, |engine, (Id(node), Cell(at))| {
        let block = engine.scene().block(node, at);
        Ok((block.map(|block| block.name().to_owned()), block.map(|block| block.to_string())))
    })?;
    let doc = (
        "Node:set_block",
        "(at: Cell | vector, block: string?)",
        "Such as `\"stone\"` or `\"oak_stairs[facing=east]\"`; `nil` for air.",
    );
    api.with_host(doc, |host, _, (Id(node), Cell(at), block): (Id, Cell, Option<String>)| {
        host.budget.charge(STEPS_TO_SET);
        host.engine().scene().set_block(node, at, block.as_deref().unwrap_or("air")).map_err(fail)
    })?;
    let doc = ("Node:block_at", "(point: vector): Cell?", "The cell that holds a point of world space.");
    api.function(doc, |engine, (Id(node), V3(point))| Ok(engine.scene().block_at(node, point).map(cell)))?;
    let doc = ("Node:block_center", "(at: Cell | vector): vector?", "The middle of a cell, in world space.");
    api.function(doc, |engine, (Id(node), Cell(at))| Ok(engine.scene().block_center(node, at).map(V3)))?;
    let doc = (
        "scene.block_line",
        "(from: Cell | vector, to: Cell | vector): { Cell }",
        "The cells of a straight line, with both ends; up to 100,000.",
    );
    api.with_host(doc, |host, _, (Cell(from), Cell(to))| {
        let length = (to.as_i64vec3() - from.as_i64vec3()).abs().max_element() + 1;
        if length > LONGEST_LINE {
            return refuse(
                format!("the line has {length} cells, and the limit is {LONGEST_LINE}"),
                "split it",
            );
        }
        host.budget.charge(length as usize * 8);
        Ok(Vec::from_iter(maquette_voxel::line(from, to).map(cell)))
    })
}
