//! The type definitions and the reference, written from what `api/` declares and from the table of properties.

use std::collections::BTreeMap;

use maquette_format::{
    Environment, NodeDesc,
    property::{Field, Property, Type},
};
use maquette_runtime::Engine;

use crate::{declare::Entry, host::Machine};

fn entries() -> Vec<Entry> {
    let watcher = Engine::new().scene().watch(|_| false);
    Machine::declared(watcher).expect("the engine's own Luau loads").1
}

/// The page `docs/script-reference.md`.
pub fn reference() -> String {
    let mut text = String::from(
        "# Script reference\n\nEverything that a script can call. [Scripting](scripting.md) explains it. A node also has every \
         property of\n[a level's nodes](reference.md#node), under the same name.\n",
    );
    for section in entries().chunk_by(|a, b| a.section == b.section) {
        text += &format!("\n## {}\n\n| name | meaning |\n| --- | --- |\n", section[0].section);
        for &Entry { doc: (name, kind, help), .. } in section {
            let joint = if kind.starts_with(['(', '<']) { "" } else { ": " };
            text += &format!("| `{name}{joint}{}` | {help} |\n", kind.replace('|', "\\|"));
        }
    }
    text
}

type Components = BTreeMap<&'static str, Vec<Field>>;

/// The Luau type of a property as it `is_read`, or as it may be given.
fn luau_type(kind: &Type, is_read: bool, components: &mut Components) -> String {
    let either = |read: &str, given: &str| if is_read { read } else { given }.to_owned();
    match kind {
        Type::Bool => "boolean".into(),
        Type::Number | Type::Integer => "number".into(),
        Type::Text | Type::Asset(_) => "string".into(),
        Type::Vector(4) | Type::Color => either("Color", "Color | vector | number | { number }"),
        Type::Vector(_) => either("vector", "vector | { number }"),
        Type::Scale => either("vector", "vector | number | { number }"),
        Type::Rotation => either("Quaternion", "Quaternion | vector | { number }"),
        Type::Choice(words) => Vec::from_iter(words.iter().map(|word| format!("{word:?}"))).join(" | "),
        Type::Optional(inner) if is_read => format!("({})?", luau_type(inner, is_read, components)),
        Type::Optional(inner) => format!("{} | boolean", luau_type(inner, is_read, components)),
        Type::List(inner) if is_read => format!("{{ {} }}", luau_type(inner, is_read, components)),
        Type::List(inner) => format!("{{ {0} }} | {0}", luau_type(inner, is_read, components)),
        Type::Named(inner) => format!("{{ [string]: {} }}", luau_type(inner, is_read, components)),
        Type::Component { name, fields } => {
            components.entry(name).or_insert_with(fields);
            either(&format!("{name}Properties"), &format!("{name}Fields | string"))
        }
        _ => "any".into(),
    }
}

fn fields_of(fields: &[Field], is_read: bool, components: &mut Components) -> String {
    let line = |field: &Field| {
        let kind = luau_type(&field.kind, is_read, components);
        let kind = if is_read { kind } else { format!("({kind})?") };
        format!("    --- {}\n    {}: {kind},\n", field.help, field.name)
    };
    fields.iter().map(line).collect()
}

/// `(a: A): R` as the type of a value, `(a: A) -> R`.
fn function_type(signature: &str, first: &str) -> String {
    let mut depth = 0;
    let closes = |(_, letter): &(usize, char)| {
        depth += i32::from(*letter == '(') - i32::from(*letter == ')');
        *letter == ')' && depth == 0
    };
    let (Some(open), Some((close, _))) = (signature.find('('), signature.char_indices().find(closes)) else {
        return signature.into();
    };
    let parameters =
        Vec::from_iter([first, &signature[open + 1..close]].into_iter().filter(|part| !part.is_empty()));
    let result = signature[close + 1..].strip_prefix(": ").unwrap_or("()");
    format!("{}({}) -> {result}", &signature[..open], parameters.join(", ").replace("...: ", "..."))
}

/// A definition file for luau-lsp.
pub fn type_definitions() -> String {
    let (mut text, mut components) =
        (String::from("-- Maquette's script API. `maquette types` writes this file.\n"), Components::new());
    let (mut tables, mut globals) = (BTreeMap::<&str, String>::new(), String::new());
    for Entry { doc: (name, kind, help), .. } in entries() {
        let value_type =
            |first: &str| if kind.starts_with(['(', '<']) { function_type(kind, first) } else { kind.into() };
        match (name.split_once(':'), name.split_once('.')) {
            (Some(("Script", _)), _) | (_, Some(("math" | "os", _))) => {}
            (Some((class, member)), _) => {
                *tables.entry(class).or_default() +=
                    &format!("    --- {help}\n    {member}: {},\n", value_type(&format!("self: {class}")));
            }
            (_, Some((table, member))) => {
                *tables.entry(table).or_default() +=
                    &format!("    --- {help}\n    {member}: {},\n", value_type(""))
            }
            _ if name.starts_with(char::is_uppercase) => {
                text += &format!("\n--- {help}\nexport type {name} = {kind}\n")
            }
            _ if ["print", "require"].contains(&name) => {}
            _ => globals += &format!("\n--- {help}\ndeclare {name}: {}\n", value_type("")),
        }
    }
    [NodeDesc::kind(), Environment::kind()]
        .iter()
        .for_each(|kind| _ = luau_type(kind, true, &mut components));
    let mut done = Vec::new();
    while let Some((name, fields)) = components
        .iter()
        .find(|(name, _)| !done.contains(*name))
        .map(|(name, fields)| (*name, fields.clone()))
    {
        done.push(name);
        let [read, given] = [true, false].map(|is_read| fields_of(&fields, is_read, &mut components));
        if name == "NodeDesc" {
            *tables.entry("Node").or_default() += &read;
            text += &format!("\nexport type NodeFields = {{\n    parent: (Node | string)?,\n{given}}}\n");
        } else {
            text += &format!(
                "\nexport type {name}Properties = {{\n{read}}}\n\nexport type {name}Fields = {{\n{given}}}\n"
            );
        }
    }
    for (name, members) in tables {
        let extern_type = |operators| {
            format!("\ndeclare extern type {name} with\n{}{operators}end\n", members.replace(",\n", "\n"))
        };
        text += &match name {
            "Node" | "Signal" => extern_type(""),
            "Quaternion" | "Color" => extern_type("    function __mul(self, other: any): any\n"),
            _ if name.starts_with(char::is_uppercase) => format!("\nexport type {name} = {{\n{members}}}\n"),
            _ => format!("\ndeclare {name}: {{\n{members}}}\n"),
        };
    }
    text + &globals
}
