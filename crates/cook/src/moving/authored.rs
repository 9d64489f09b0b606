//! The names of assets in TOML files and in shaders' imports, and what they become.

use maquette_format::{AssetName, Problem, Result, shader_form};
use toml_edit::{Item, TableLike, Value};

use super::{Edit, moves::Moves};

/// Any text that names a file is taken for a reference, so that those in `custom` and in scripts' properties
/// follow too. These fields of a node hold other names.
const NOT_ASSETS: [&str; 3] = ["name", "parent", "joint"];

/// `folder` is the old and the new name of a folder that moved as a whole.
pub(super) fn toml_edits(
    text: &str,
    moves: &Moves,
    folder: Option<&(AssetName, AssetName)>,
) -> Result<Vec<Edit>> {
    let document = toml_edit::Document::parse(text).map_err(|error| {
        let cause = format!("it may name a file that moves, but it cannot be read: {}", error.message());
        Problem::invalid(cause, "mend it first").at_offset(text, error.span().map_or(0, |span| span.start))
    })?;
    let mut edits = Vec::new();
    let mut visit = |value: &Value| {
        let Some((typed, span)) = value.as_str().map(AssetName::new).zip(value.span()) else { return };
        let file = typed.split().0;
        if let Some(new) = moves.changed(&file.into()) {
            edits.push((
                span.clone(),
                quoted(&format!("{new}{}", &typed.as_str()[file.len()..]), &text[span]),
            ));
        }
    };
    for (key, item) in document.iter().filter(|(key, _)| *key != "name") {
        match item.as_table_like().filter(|_| key == "nodes") {
            Some(nodes) => {
                let fields =
                    nodes.iter().filter_map(|(_, node)| node.as_table_like()).flat_map(TableLike::iter);
                fields
                    .filter(|(key, _)| !NOT_ASSETS.contains(key))
                    .for_each(|(_, item)| walk(item, &mut visit));
            }
            None => walk(item, &mut visit),
        }
    }
    edits.extend(glob_edits(&document, moves, folder));
    Ok(edits)
}

/// Import settings that name the file itself, or a place inside the folder, go along with it.
fn glob_edits(
    document: &toml_edit::Document<&str>,
    moves: &Moves,
    folder: Option<&(AssetName, AssetName)>,
) -> Vec<Edit> {
    let Some(rules) = document.get("import").and_then(Item::as_table_like) else { return Vec::new() };
    let renamed = |glob: &str| {
        let glob = AssetName::new(glob);
        let in_folder = folder.and_then(|(old, new)| {
            let depth = old.as_str().split('/').count();
            let end =
                glob.as_str().match_indices('/').nth(depth - 1).map_or(glob.as_str().len(), |(at, _)| at);
            let (start, rest) = glob.as_str().split_at(end);
            (AssetName::new(start) == *old).then(|| format!("{new}{rest}"))
        });
        moves.changed(&glob).map(AssetName::to_string).or(in_folder)
    };
    // A key is written again in each heading and dotted key below it, and the parser keeps only one of its places.
    let mut edits = Vec::new();
    for (glob, _) in rules.iter() {
        let Some((new, span)) = renamed(glob).zip(rules.key(glob).and_then(|key| key.span())) else {
            continue;
        };
        let (text, written) = (document.raw(), &document.raw()[span.clone()]);
        let repeats = text.match_indices(written).map(|(at, _)| at..at + written.len()).filter(|other| {
            let (before, after) = (text[..other.start].trim_end(), text[other.end..].trim_start());
            *other == span || (before.ends_with("import.") && after.starts_with(['.', ']']))
        });
        edits.extend(repeats.map(|span| (span, quoted(&new, written))));
    }
    edits
}

/// The parser limits how deep values nest, and so how deep this recurses.
fn walk(item: &Item, visit: &mut dyn FnMut(&Value)) {
    fn walk_value(value: &Value, visit: &mut dyn FnMut(&Value)) {
        match value {
            Value::Array(values) => values.iter().for_each(|value| walk_value(value, visit)),
            Value::InlineTable(table) => table.iter().for_each(|(_, value)| walk_value(value, visit)),
            plain => visit(plain),
        }
    }
    match item {
        Item::None => {}
        Item::Value(value) => walk_value(value, visit),
        Item::Table(table) => table.iter().for_each(|(_, item)| walk(item, visit)),
        Item::ArrayOfTables(tables) => tables.iter().flatten().for_each(|(_, item)| walk(item, visit)),
    }
}

/// In the kind of quotes that `old` has, where those will do.
fn quoted(text: &str, old: &str) -> Vec<u8> {
    let is_plain = !text.contains(|c: char| c == '\'' || c.is_control());
    // A JSON string is a TOML string too, but for the delete character.
    let double = || serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f");
    if old.starts_with('\'') && is_plain { format!("'{text}'") } else { double() }.into()
}

/// An import changes only if it would no longer find the same file.
pub(super) fn shader_edits(text: &str, file: &AssetName, moves: &Moves) -> Result<Vec<Edit>> {
    let (old, new) = moves.both(file);
    let mut edits = Vec::new();
    for span in shader_form::imported_paths(text) {
        let path = &text[span.clone()];
        let Some(target) =
            shader_form::import_candidates(old, path).iter().find_map(|name| moves.after(name))
        else {
            continue;
        };
        if shader_form::import_candidates(new, path).iter().find(|name| moves.is_taken(name)) == Some(target)
        {
            continue;
        }
        if target.as_str().contains(|c: char| c == '"' || c.is_control()) {
            let cause = format!("an import cannot spell the name {target:?}");
            return Err(Problem::invalid(cause, "pick a name without quotes").at_offset(text, span.start));
        }
        let quote = if text[..span.start].ends_with('"') { "" } else { "\"" };
        edits.push((span, format!("{quote}{target}{quote}").into()));
    }
    Ok(edits)
}
