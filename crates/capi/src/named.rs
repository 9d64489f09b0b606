//! Properties by name. Those of nodes and of the environment are the one table's; the few here are worked out from
//! them, or are the engine's and an asset's own.

use glam::{Mat4, UVec2};
use maquette::{Handle, Node, Param, Scene};
use maquette_core::{Transform, rotation_from_degrees, rotation_to_degrees};
use maquette_format::{
    Value, limits,
    property::{self, Misfit},
};

use crate::{
    boundary::{Outcome, refuse},
    engines::Object,
    maq_result::*,
    session::Session,
    values::{merge, typed},
};

const OF_ENGINE: &[&str] = &[
    "size",
    "environment",
    "paused",
    "time_scale",
    "seed",
    "mouse_captured",
    "actions",
    "data_folder",
    "time",
    "ticks",
    "level",
    "nodes",
    "stats",
    "state_hash",
    "gpu",
    "version",
];
const STATS: &[&str] = &["visible", "draw_calls", "triangles"];
const OF_ASSET: &[&str] = &["name", "progress"];
/// Whole numbers up to here are exact in a `double`.
const LARGEST_SEED: f64 = (1_u64 << 53) as f64;

fn unknown<T>(path: &str, known: &[&str]) -> Outcome<T> {
    Err(Misfit::unknown(path, known).into())
}

fn read_only(path: &str) -> Outcome {
    refuse(MAQ_ERROR_PROPERTY, format!("`{path}` can only be read"), "set what it follows from")
}

/// Each step becomes a table inside the last, and those are walked by recursion.
fn check_depth(path: &str) -> Outcome {
    if path.split('.').nth(limits::VALUE_DEPTH).is_some() {
        let cause = format!("the path has more than {} steps", limits::VALUE_DEPTH);
        return refuse(MAQ_ERROR_LIMIT, cause, "name a property such as `light.intensity`");
    }
    Ok(())
}

pub fn get(session: &mut Session, object: Object, path: &str) -> Outcome<Value> {
    check_depth(path)?;
    match object {
        Object::Engine => get_of_engine(session, path),
        Object::Node(node) => get_of_node(session.engine.scene(), node, path),
        Object::Asset(asset) => {
            let kept = &session.assets[asset.slot()];
            match path {
                "name" => Ok(kept.name.as_str().into()),
                "progress" => Ok(kept.preload.as_ref().map_or(1.0, |preload| preload.progress()).into()),
                _ => unknown(path, OF_ASSET),
            }
        }
    }
}

pub fn set(session: &mut Session, object: Object, path: &str, value: Value) -> Outcome {
    check_depth(path)?;
    match object {
        Object::Engine => set_of_engine(session, path, value),
        Object::Node(node) => set_of_node(session.engine.scene(), node, path, value),
        Object::Asset(_) => get(session, object, path).and_then(|_| read_only(path)),
    }
}

fn get_of_node(scene: &mut Scene, node: Handle<Node>, path: &str) -> Outcome<Value> {
    let world = || scene.world_transform(node).unwrap_or_default();
    let direction = |axis| world().transform_vector3(axis).normalize_or_zero().into();
    Ok(match path {
        "" => scene.desc(node).and_then(|desc| property::get(desc, &[])).unwrap_or_default(),
        "id" => scene.id(node).map_or(Value::Nil, Value::from),
        "euler" => scene.desc(node).map_or(Value::Nil, |desc| rotation_to_degrees(desc.rotation).into()),
        "world_position" => world().translation.to_array().into(),
        "world_rotation" => Transform::from_affine(&world()).rotation.into(),
        "world_matrix" => Mat4::from(world()).to_cols_array().into(),
        "forward" => direction(glam::Vec3::Z),
        "right" => direction(glam::Vec3::NEG_X),
        "up" => direction(glam::Vec3::Y),
        "bounds" => {
            let bounds = Some(scene.bounds(node)).filter(|bounds| !bounds.is_empty());
            bounds.map_or(Value::Nil, |bounds| [bounds.min.to_array(), bounds.max.to_array()].into())
        }
        "clips" => {
            let model = scene.model(node).map(|model| model.get());
            Value::List(model.iter().flat_map(|model| model.clip_names()).map(Value::from).collect())
        }
        _ => scene.get(node, path)?,
    })
}

fn set_of_node(scene: &mut Scene, node: Handle<Node>, path: &str, value: Value) -> Outcome {
    // What changes in each frame does not go through a copy of all the node's properties.
    let param = path.strip_prefix("params.").filter(|name| !name.contains('.'));
    if let Some(name) = param
        && scene.desc(node).is_some_and(|desc| desc.params.len() < limits::TABLE_ENTRIES)
        && let Some(param) = Param::from_numeric(&value)
    {
        return Ok(scene.set_param(node, name, param)?);
    }
    Ok(match path {
        "position" => scene.set_position(node, typed(path, &value)?),
        "rotation" => scene.set_rotation(node, typed(path, &value)?),
        "scale" => scene.set_scale(node, typed(path, &property::widen(&value))?),
        "euler" => scene.set_rotation(node, rotation_from_degrees(typed(path, &value)?)),
        "world_position" => scene.set_world_position(node, typed(path, &value)?),
        "id" | "world_rotation" | "world_matrix" | "forward" | "right" | "up" | "bounds" | "clips" => {
            return read_only(path);
        }
        "" => {
            let merged = merge(scene.desc(node).cloned().unwrap_or_default(), &value)?;
            scene.edit(node, |desc| *desc = merged)
        }
        _ => scene.set(node, path, value),
    }?)
}

fn get_of_engine(session: &mut Session, path: &str) -> Outcome<Value> {
    let engine = &mut session.engine;
    let count = |count: u64| Value::Number(count as f64);
    Ok(match Vec::from_iter(path.split('.'))[..] {
        ["size"] => engine.size().to_array().into(),
        ["environment", ref steps @ ..] => match property::get(engine.scene().environment(), steps) {
            Some(value) => value,
            None => {
                // Setting finds the step that is wrong, and the nearest name for it.
                property::set(&mut engine.scene().environment().clone(), &steps.join("."), Value::Nil)?;
                return unknown(path, OF_ENGINE);
            }
        },
        ["paused"] => engine.is_paused().into(),
        ["time_scale"] => engine.time_scale().into(),
        ["seed"] => count(engine.seed()),
        ["mouse_captured"] => engine.input().is_mouse_captured().into(),
        ["actions"] => {
            let input = &*engine.input();
            let each = input.actions().map(|action| Ok((action, input.bindings(action)?)));
            Value::Table(each.collect::<Outcome<_>>()?)
        }
        ["actions", action] => engine.input().bindings(action)?,
        ["data_folder"] => session.data_folder.clone().map_or(Value::Nil, Value::from),
        ["time"] => engine.time().into(),
        ["ticks"] => count(engine.ticks()),
        ["level"] => engine.scene().level_name().map_or(Value::Nil, Value::from),
        ["nodes"] => count(engine.scene().node_count() as u64),
        ["stats"] | ["stats", _] => {
            let stats = engine.stats();
            let all =
                STATS.iter().copied().zip([stats.visible, stats.draw_calls, stats.triangles].map(count));
            let all = Value::Table(all.collect());
            let Some(name) = path.strip_prefix("stats.") else { return Ok(all) };
            all.get(name).cloned().map_or_else(|| unknown(name, STATS), Ok)?
        }
        ["state_hash"] => engine.state_hash().into(),
        ["gpu"] => engine.open_gpu()?.into(),
        ["version"] => env!("CARGO_PKG_VERSION").into(),
        _ => return unknown(path, OF_ENGINE),
    })
}

/// A picture's width and height.
pub fn size(value: &Value) -> Outcome<UVec2> {
    let size: UVec2 = typed("size", value)?;
    property::check_range(&size, 1.0..=limits::IMAGE_SIDE.into()).map_err(|misfit| misfit.under("size"))?;
    Ok(size)
}

fn set_of_engine(session: &mut Session, path: &str, value: Value) -> Outcome {
    let engine = &mut session.engine;
    match Vec::from_iter(path.split('.'))[..] {
        ["size"] => session.resize(size(&value)?),
        ["environment", ref steps @ ..] => {
            let nested = steps
                .iter()
                .rev()
                .fold(value, |inner, &name| Value::Table([(name, inner)].into_iter().collect()));
            let environment = merge(engine.scene().environment().clone(), &nested)?;
            engine.scene().set_environment(environment)?;
        }
        ["paused"] => engine.set_paused(typed(path, &value)?),
        ["time_scale"] => engine.set_time_scale(typed(path, &value)?)?,
        ["seed"] => {
            let seed =
                value.as_number().filter(|seed| seed.fract() == 0.0 && (0.0..=LARGEST_SEED).contains(seed));
            let expected = || Misfit::expected("a whole number from 0 to 2^53", &value, "7").under(path);
            engine.set_seed(seed.ok_or_else(expected)? as u64);
        }
        ["mouse_captured"] => engine.input().set_mouse_captured(typed(path, &value)?),
        ["actions"] => {
            for (action, bindings) in typed::<maquette::Named<Value>>(path, &value)?.iter() {
                engine.input().define(action, bindings.clone())?;
            }
        }
        ["actions", action] => engine.input().define(action, value)?,
        ["data_folder"] => engine.use_data_folder(&*session.data_folder.insert(typed(path, &value)?)),
        _ if OF_ENGINE.contains(&path) || path.starts_with("stats.") => return read_only(path),
        _ => return unknown(path, OF_ENGINE),
    }
    Ok(())
}
