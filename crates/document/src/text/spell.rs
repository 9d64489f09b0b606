//! How values are written, and when two of them count as one.

use std::fmt::Write;

use foldhash::HashMap;
use maquette_format::{Problem, ProblemKind, Result, Value, limits};

pub(crate) fn key(name: &str) -> String {
    let is_bare = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    if !name.is_empty() && name.bytes().all(is_bare) { name.into() } else { quoted(name) }
}

pub(crate) fn dotted(path: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    path.into_iter().map(|name| key(name.as_ref())).collect::<Vec<_>>().join(".")
}

fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '\n' => quoted.push_str("\\n"),
            '\t' => quoted.push_str("\\t"),
            _ if character.is_control() => _ = write!(quoted, "\\u{:04X}", u32::from(character)),
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}

/// Whether the number is best explained as an `f32` that was widened.
fn is_single(number: f64) -> bool {
    f64::from(number as f32) == number && (number.fract() != 0.0 || number.abs() >= 1e15)
}

fn number(number: f64) -> String {
    match (number.abs(), is_single(number)) {
        (0.0, _) => "0".into(),
        (1e-5..1e15, true) => (number as f32).to_string(),
        (1e-5..1e15, false) => number.to_string(),
        (size, _) if size.is_nan() => "nan".into(),
        (_, true) => format!("{:e}", number as f32),
        (_, false) => format!("{number:e}"),
    }
}

/// On one line. A field that holds nothing is left out.
pub(crate) fn value(value: &Value) -> String {
    match value {
        Value::Bool(truth) => truth.to_string(),
        Value::Number(plain) => number(*plain),
        Value::Text(text) => quoted(text),
        Value::List(values) => format!("[{}]", values.iter().map(self::value).collect::<Vec<_>>().join(", ")),
        _ => match pairs(value).collect::<Vec<_>>().join(", ") {
            pairs if pairs.is_empty() => "{}".into(),
            pairs => format!("{{ {pairs} }}"),
        },
    }
}

/// `key = value` for each field of a table.
pub(crate) fn pairs(table: &Value) -> impl Iterator<Item = String> {
    fields(table).map(|(name, field)| format!("{} = {}", key(name), value(field)))
}

/// The fields of a table that hold something.
pub(crate) fn fields(table: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let fields = if let Value::Table(fields) = table { Some(fields.iter()) } else { None };
    fields.into_iter().flatten().filter(|(_, field)| **field != Value::Nil)
}

/// Fails for a value that no authored file may hold, `depth` tables down.
pub(crate) fn check(value: &Value, depth: usize) -> Result<()> {
    match value {
        _ if depth > 2 * limits::VALUE_DEPTH => {
            Err(Problem::new(ProblemKind::Limit, "the value nests too deeply", "flatten it"))
        }
        Value::Number(number) if !number.is_finite() => {
            Err(Problem::invalid(format!("{number} is not a finite number"), "use an ordinary number"))
        }
        Value::List(values) if values.contains(&Value::Nil) => {
            Err(Problem::invalid("a list cannot have a gap", "give each element a value"))
        }
        Value::List(values) => values.iter().try_for_each(|element| check(element, depth + 1)),
        _ => fields(value).try_for_each(|(_, field)| check(field, depth + 1)),
    }
}

/// Whether the values are equal, in whatever order their tables are.
pub(crate) fn same(a: &Value, b: &Value) -> bool {
    alike(a, b, |a, b| a == b || (a.is_nan() && b.is_nan()))
}

/// Whether a file that has `written` needs no change to hold `new`, which may have been through an `f32`.
pub(crate) fn stands_for(written: &Value, new: &Value) -> bool {
    alike(written, new, |written, new| written == new || (is_single(new) && written as f32 == new as f32))
}

fn alike(a: &Value, b: &Value, numbers: fn(f64, f64) -> bool) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => numbers(*a, *b),
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| alike(a, b, numbers))
        }
        (Value::Table(_), Value::Table(_)) if fields(a).count() == fields(b).count() => {
            let others: HashMap<_, _> = fields(b).collect();
            fields(a).all(|(name, a)| others.get(name).is_some_and(|b| alike(a, b, numbers)))
        }
        _ => a == b,
    }
}

/// The value at `path` inside another.
pub(crate) fn at<'a>(value: &'a Value, path: &[&str]) -> Option<&'a Value> {
    path.iter().try_fold(value, |value, step| match value {
        Value::List(values) => values.get(step.parse::<usize>().ok()?),
        _ => value.get(step),
    })
}
