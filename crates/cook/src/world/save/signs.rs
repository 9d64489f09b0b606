//! Signs, as markers.

use glam::{IVec2, IVec3};
use maquette_voxel::{Marker, MarkerKind, WorldFormat};
use serde_json::Value;

use super::{
    chunk::Column,
    nbt::{Compound, Tag},
};

/// From Minecraft 1.21.5, formatted text is NBT and no longer JSON.
const FIRST_NBT_TEXT_VERSION: i32 = 4325;
const LONGEST_LINE: usize = 384;
/// Of the parts of formatted text inside one another.
const MOST_DEPTH: usize = 16;

/// Those that have any text, of the column at `position`.
pub fn of<'a>(column: &'a Column, position: IVec2) -> impl Iterator<Item = Marker> + 'a {
    let is_json = column.format != WorldFormat::McRegion && column.version < FIRST_NBT_TEXT_VERSION;
    column.block_entities.iter().filter_map(move |entity| sign(entity.compound()?, position, is_json))
}

fn sign(entity: Compound, column: IVec2, is_json: bool) -> Option<Marker> {
    let [id, x, y, z, front, back, old_lines @ ..] =
        entity.pick(["id", "x", "y", "z", "front_text", "back_text", "Text1", "Text2", "Text3", "Text4"]);
    id?.text()?.to_lowercase().ends_with("sign").then_some(())?;
    let side = |side: Option<Tag<'_>>| {
        let messages = side.and_then(|side| side.compound()?.get("messages")?.list());
        lines_of(messages.unwrap_or_default().iter().take(4), is_json)
    };
    let sides = [lines_of(old_lines.into_iter().flatten(), is_json), side(front), side(back)];
    let lines = sides.into_iter().find(|lines| !lines.is_empty())?;
    // As for its blocks, the column's place in its file decides where it is.
    let block = IVec3::new(column.x * 16 + (x?.int()? & 15), y?.int()?, column.y * 16 + (z?.int()? & 15));
    Some(Marker { kind: MarkerKind::Sign, name: lines[0].clone(), block, lines })
}

fn lines_of<'a>(tags: impl Iterator<Item = Tag<'a>>, is_json: bool) -> Vec<String> {
    let line = |tag: Tag| {
        let mut text = String::new();
        // Until Minecraft 1.8 the text is plain, and nothing else in the chunk says so.
        match tag.text().filter(|_| is_json).and_then(|json| serde_json::from_str(&json).ok()) {
            None | Some(Value::Number(_) | Value::Bool(_)) => add_nbt(tag, &mut text, 0),
            Some(json) => add_json(&json, &mut text),
        }
        without_codes(&text)
    };
    tags.map(line).filter(|line| !line.is_empty()).collect()
}

/// The parser limits how deep this recurses.
fn add_json(part: &Value, out: &mut String) {
    match part {
        Value::String(text) => *out += text,
        Value::Array(parts) => parts.iter().for_each(|part| add_json(part, out)),
        Value::Object(_) => ["text", "extra"].iter().for_each(|key| add_json(&part[key], out)),
        _ => {}
    }
}

fn add_nbt(part: Tag, out: &mut String, depth: usize) {
    let mut add = |inner| add_nbt(inner, out, depth + 1);
    match part {
        _ if depth > MOST_DEPTH => {}
        Tag::List(parts) => parts.iter().for_each(add),
        Tag::Compound(fields) => fields.pick(["", "text", "extra"]).into_iter().flatten().for_each(&mut add),
        _ => *out += &part.text().unwrap_or_default(),
    }
}

/// `§` and the letter after it choose a colour or a style.
fn without_codes(text: &str) -> String {
    let mut stretches = text.split('§');
    let first = stretches.next().unwrap_or_default().chars();
    let plain = first.chain(stretches.flat_map(|stretch| stretch.chars().skip(1)));
    String::from_iter(plain.filter(|letter| !letter.is_control()).take(LONGEST_LINE)).trim().into()
}
