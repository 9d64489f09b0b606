//! Properties
//!
//! A `path` is a property's name, with dots for what is inside it. An `object` is one of these:
//!
//! a node     all that docs/reference.md lists: "position", "mesh", "light.intensity", "sound.playing", ...
//!            "params.NAME" is a parameter for every shader at or below the node. There are also "euler" and
//!            "world_position", and to read only: "world_rotation", "world_matrix", "forward", "right", "up",
//!            "bounds", "id", "clips". The path "" is all of its own properties, as one JSON object.
//! an engine  "size", "environment.NAME", "paused", "time_scale", "seed", "mouse_captured", "actions.NAME",
//!            "data_folder", and to read only: "time", "ticks", "level", "nodes", "stats.NAME", "state_hash", "gpu",
//!            "version"
//! an asset   to read only: "name", and "progress", from 0 to 1, of reading all that it names

use std::ffi::{c_char, c_int};

use maquette_format::{Value, property::Misfit};

use crate::{
    boundary::{Outcome, refuse},
    engines::with,
    handles::Kind,
    maq_handle,
    maq_result::{self, *},
    named,
    pointers::{Out, array, fill, text},
    session::Session,
    values::{from_json, to_json},
};

const OBJECTS: &[Kind] = &[Kind::Node, Kind::Engine, Kind::Asset];
const MOST_FLOATS: usize = 1 << 16;

unsafe fn set(
    object: maq_handle,
    path: *const c_char,
    value: impl FnOnce(&str) -> Outcome<Value>,
) -> maq_result {
    with(object, OBJECTS, |session, object| {
        let path = unsafe { text("path", path) }?;
        named::set(session, object, path, value(path)?)
    })
}

unsafe fn get(
    object: maq_handle,
    path: *const c_char,
    give: impl FnOnce(&mut Session, &str, Value) -> Outcome,
) -> maq_result {
    with(object, OBJECTS, |session, object| {
        let path = unsafe { text("path", path) }?;
        let value = named::get(session, object, path)?;
        give(session, path, value)
    })
}

/// Custom properties would take any number.
fn finite(path: &str, number: f64) -> Outcome<Value> {
    if number.is_finite() {
        return Ok(number.into());
    }
    refuse(MAQ_ERROR_VALUE, format!("`{path}`: {number} is not a finite number"), "use an ordinary number")
}

fn mismatch<T>(path: &str, wanted: &str, found: &Value) -> Outcome<T> {
    let fix = "read it with the function for its type, or with maq_get_json";
    if *found == Value::Nil {
        return refuse(
            MAQ_ERROR_NOT_FOUND,
            format!("`{path}` is unset"),
            "set it first; maq_get_json gives null for it",
        );
    }
    let worded = maquette::Problem::from(Misfit::expected(wanted, found, "").under(path));
    refuse(MAQ_ERROR_VALUE, worded.cause(), fix)
}

/// Sets a number. One number also stands for all three of a scale or a colour.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_set_number(object: maq_handle, path: *const c_char, value: f64) -> maq_result {
    unsafe { set(object, path, |path| finite(path, value)) }
}

/// Sets a bool, to false for 0. For a part such as "light", true switches it on with its defaults, and false off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_set_bool(object: maq_handle, path: *const c_char, value: c_int) -> maq_result {
    unsafe { set(object, path, |_| Ok((value != 0).into())) }
}

/// Sets a vector, a colour, a rotation (3 angles in degrees, or a quaternion x, y, z, w) or a matrix, by columns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_set_floats(
    object: maq_handle,
    path: *const c_char,
    values: *const f32,
    count: usize,
) -> maq_result {
    let value = |path: &str| match *unsafe { array("values", values, count, MOST_FLOATS) }? {
        [number] => finite(path, number.into()),
        ref numbers => {
            numbers.iter().map(|&number| finite(path, number.into())).collect::<Outcome<_>>().map(Value::List)
        }
    };
    unsafe { set(object, path, value) }
}

/// Sets a text, a choice such as "sun", or an asset by its name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_set_text(
    object: maq_handle,
    path: *const c_char,
    value: *const c_char,
) -> maq_result {
    unsafe { set(object, path, |_| Ok(text("value", value)?.into())) }
}

/// Sets anything. An object changes only the fields that it names, and null unsets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_set_json(
    object: maq_handle,
    path: *const c_char,
    json: *const c_char,
) -> maq_result {
    unsafe { set(object, path, |_| from_json("json", text("json", json)?)) }
}

/// Gets a number, or a bool as 1 or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_get_number(
    object: maq_handle,
    path: *const c_char,
    value: *mut f64,
) -> maq_result {
    let value = unsafe { Out::new("value", value) };
    let give = |_: &mut Session, path: &str, found: Value| {
        let (value, number) = (value?, found.as_number().or(found.as_bool().map(f64::from)));
        value.put(number.map_or_else(|| mismatch(path, "a number", &found), Ok)?);
        Ok(())
    };
    unsafe { get(object, path, give) }
}

/// Adds the numbers of `value` to `floats`, or says that it holds something else.
fn flatten(value: &Value, floats: &mut Vec<f32>) -> bool {
    match value {
        Value::Number(number) => floats.push(*number as f32),
        Value::List(values) => return values.iter().all(|value| flatten(value, floats)),
        _ => return false,
    }
    true
}

/// Gets a property that has exactly `count` numbers. A rotation is a quaternion.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_get_floats(
    object: maq_handle,
    path: *const c_char,
    values: *mut f32,
    count: usize,
) -> maq_result {
    let give = |_: &mut Session, path: &str, found: Value| {
        // A parameter that a script has set to a colour is a table that says so.
        let found = found.get("color").filter(|_| path.starts_with("params.")).unwrap_or(&found);
        let mut floats = Vec::new();
        if !flatten(found, &mut floats) || floats.len() != count {
            return mismatch(path, &format!("{count} numbers"), found);
        }
        unsafe { fill("values", values, &floats) }
    };
    unsafe { get(object, path, give) }
}

/// Gets a text, a choice or an asset's name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_get_text(
    object: maq_handle,
    path: *const c_char,
    value: *mut *const c_char,
) -> maq_result {
    let value = unsafe { Out::new("value", value) };
    let give = |session: &mut Session, path: &str, found: Value| {
        let (value, text) = (value?, found.as_text().map_or_else(|| mismatch(path, "text", &found), Ok)?);
        value.lend_text(&mut session.lent.text, text);
        Ok(())
    };
    unsafe { get(object, path, give) }
}

/// Gets anything. What is unset is null, and an object leaves out the fields that have their defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_get_json(
    object: maq_handle,
    path: *const c_char,
    json: *mut *const c_char,
) -> maq_result {
    let json = unsafe { Out::new("json", json) };
    let give = |session: &mut Session, _: &str, found: Value| {
        json.map(|json| json.lend_text(&mut session.lent.json, &to_json(&found).to_string()))
    };
    unsafe { get(object, path, give) }
}
