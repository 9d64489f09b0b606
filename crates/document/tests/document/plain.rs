//! What a file holds by `toml_edit`, the cooker's reader, as JSON whose numbers are all floats.

use std::collections::BTreeSet;

use maquette_document::Document;
use maquette_format::Value;
pub use serde_json::{Value as Json, json};
use toml_edit::Item;

pub type Path = Vec<String>;

pub fn steps(path: &[String]) -> Vec<&str> {
    path.iter().map(String::as_str).collect()
}

pub fn path(steps: &[&str]) -> Path {
    steps.iter().copied().map(String::from).collect()
}

pub fn value(json: Json) -> Value {
    serde_json::from_value(json).unwrap()
}

/// It always has `nodes`.
pub fn try_read(text: &str) -> Result<Json, toml_edit::TomlError> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let mut json = json_of(text.parse::<toml_edit::DocumentMut>()?.as_item());
    json.as_object_mut().unwrap().entry("nodes").or_insert(json!({}));
    Ok(json)
}

pub fn read(text: &str) -> Json {
    try_read(text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn json_of(item: &Item) -> Json {
    if let Some(table) = item.as_table_like() {
        table.iter().map(|(name, field)| (name, json_of(field))).collect()
    } else if let Some(tables) = item.as_array_of_tables() {
        tables.iter().map(|table| json_of(&Item::Table(table.clone()))).collect()
    } else if let Some(list) = item.as_array() {
        list.iter().map(|element| json_of(&Item::Value(element.clone()))).collect()
    } else if let Some(number) = item.as_float().or(item.as_integer().map(|whole| whole as f64)) {
        number.into()
    } else if let Some(truth) = item.as_bool() {
        truth.into()
    } else {
        item.as_str().map_or_else(|| item.as_datetime().unwrap().to_string(), String::from).into()
    }
}

/// The same, by the document's own account.
pub fn held(document: &Document) -> Json {
    let json = |value| serde_json::to_value(value).unwrap();
    let mut all = json(document.get(&[]));
    all["nodes"] = document.ids().map(|id| (id, json(document.node(id)))).collect();
    all
}

pub fn at<'a>(json: &'a Json, path: &[String]) -> Option<&'a Json> {
    path.iter().try_fold(json, |json, step| match json {
        Json::Array(list) => list.get(step.parse::<usize>().ok()?),
        _ => json.get(step),
    })
}

/// Makes the tables on the way. `null` removes.
pub fn set(json: &mut Json, path: &[String], new: Json) {
    match (json, path) {
        (json, []) => *json = new,
        (Json::Array(list), [at]) if new.is_null() => _ = list.remove(at.parse().unwrap()),
        (Json::Object(table), [name]) if new.is_null() => _ = table.remove(name),
        (Json::Array(list), [at, deeper @ ..]) => {
            let at: usize = at.parse().unwrap();
            list.resize(list.len().max(at + 1), Json::Null);
            set(&mut list[at], deeper, new);
        }
        (json, [name, deeper @ ..]) => {
            if !json.is_object() {
                *json = json!({});
            }
            set(&mut json[name], deeper, new);
        }
    }
}

/// The path of all that is inside `json`.
pub fn paths(json: &Json) -> Vec<Path> {
    let inside: Vec<(String, &Json)> = match json {
        Json::Object(table) => table.iter().map(|(name, field)| (name.clone(), field)).collect(),
        Json::Array(list) => list.iter().enumerate().map(|(at, element)| (at.to_string(), element)).collect(),
        _ => Vec::new(),
    };
    let from = |(step, inner): (String, &Json)| {
        [vec![]].into_iter().chain(paths(inner)).map(move |rest| [vec![step.clone()], rest].concat())
    };
    inside.into_iter().flat_map(from).collect()
}

/// Whether every node's parents lead to a root.
pub fn is_tree(level: &Json) -> bool {
    let nodes = level["nodes"].as_object().unwrap();
    nodes.keys().all(|id| {
        let line = std::iter::successors(Some(&**id), |id| nodes.get(*id)?.get("parent")?.as_str());
        line.enumerate().all(|(depth, id)| depth < nodes.len() && nodes.contains_key(id))
    })
}

/// The numbers of the comments `# note 12;`.
pub fn notes(text: &str) -> BTreeSet<usize> {
    text.split("# note ").skip(1).map(|rest| rest.split(';').next().unwrap().parse().unwrap()).collect()
}
