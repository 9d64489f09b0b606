//! Values as JSON, and the options that functions take in it.

use std::ffi::c_char;

use maquette_format::{
    Named, Value, nearest_name,
    property::{self, Misfit, Property},
};
use serde_json::Value as Json;

use crate::{
    boundary::{Outcome, refuse},
    maq_result::*,
    pointers::optional_text,
};

pub fn from_json(argument: &str, json: &str) -> Outcome<Value> {
    serde_json::from_str(json.trim_start_matches('\u{feff}')).or_else(|error| {
        let fix = r#"write something like {"name": "box", "position": [0, 1, 0]}, with keys and texts in double quotes"#;
        refuse(MAQ_ERROR_VALUE, format!("`{argument}` is not JSON: {error}"), fix)
    })
}

pub fn to_json(value: &Value) -> Json {
    match *value {
        Value::Bool(truth) => truth.into(),
        Value::Number(number) if number as i64 as f64 == number && number.abs() < 9e15 => {
            (number as i64).into()
        }
        // 0.1, and not the 0.10000000149011612 that a property keeps of it.
        Value::Number(number) if f64::from(number as f32) == number => {
            (number as f32).to_string().parse().unwrap_or(number).into()
        }
        Value::Number(number) => number.into(),
        Value::Text(ref text) => text.as_str().into(),
        Value::List(ref values) => values.iter().map(to_json).collect(),
        Value::Table(ref fields) => fields.iter().map(|(name, value)| (name, to_json(value))).collect(),
        _ => Json::Null,
    }
}

/// Takes `value` into `target`. A field that does not exist is an error, where a level would only warn.
pub fn merge<T: Property>(mut target: T, value: &Value) -> Outcome<T> {
    let mut unknown = Vec::new();
    target.read(value, &mut unknown)?;
    unknown.pop().map_or_else(|| target.check(), Err)?;
    Ok(target)
}

/// The value of what is called `name`.
pub fn typed<T: Property + Default>(name: &str, value: &Value) -> Outcome<T> {
    let mut unknown = Vec::new();
    let parsed = property::parse(value, &mut unknown);
    Ok(unknown.pop().map_or(parsed, Err).map_err(|misfit| misfit.under(name))?)
}

/// The error for a `word` that is none of `words`.
pub fn unknown_word<T>(argument: &str, word: &str, words: &[&str]) -> Outcome<T> {
    let fix = match nearest_name(word, words.iter().copied()) {
        Some(nearest) => format!("did you mean {nearest:?}?"),
        None => format!("use one of: {}", words.join(", ")),
    };
    refuse(
        MAQ_ERROR_VALUE,
        format!("`{argument}` cannot be {:?}", &word[..word.floor_char_boundary(60)]),
        fix,
    )
}

/// A JSON object; a null pointer stands for an empty one.
pub unsafe fn object(argument: &str, json: *const c_char) -> Outcome<Named<Value>> {
    match unsafe { optional_text(argument, json) }?.map(|json| from_json(argument, json)).transpose()? {
        None => Ok(Named::new()),
        Some(Value::Table(fields)) => Ok(fields),
        Some(other) => Err(Misfit::expected("an object", &other, r#"{"name": 1}"#).under(argument).into()),
    }
}

pub struct Options(Named<Value>);

impl Options {
    pub unsafe fn read(json: *const c_char, known: &[&str]) -> Outcome<Self> {
        let fields = unsafe { object("options", json) }?;
        if let Some(name) = fields.names().find(|name| !known.contains(name)) {
            return Err(Misfit::unknown(name, known).under("options").into());
        }
        Ok(Self(fields))
    }

    pub fn get<T: Property + Default>(&self, name: &str) -> Outcome<Option<T>> {
        self.iter().find(|option| option.0 == name).map(|(_, value)| typed(name, value)).transpose()
    }

    /// `null` counts as left out.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().filter(|option| *option.1 != Value::Nil)
    }
}
