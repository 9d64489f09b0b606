//! The manual: `docs/reference.md` is written from the table of properties, and the examples of levels cook.

use std::{env, fs};

use maquette_cook::ImportSettings;
use maquette_format::{
    Cooked, Environment, Kind, Material, NodeDesc, Texture, Value,
    property::{Field, Property, Type},
};

use crate::game::Game;

const REWRITE: &str = "MAQUETTE_REWRITE_DOCS";

fn page(name: &str) -> String {
    fs::read_to_string(maquette_testing::workspace().join("docs").join(name))
        .unwrap_or_default()
        .replace("\r\n", "\n")
}

/// What a type is called. Each component that it holds is added to `components`, once.
fn describe(kind: &Type, components: &mut Vec<(&'static str, Vec<Field>)>) -> String {
    match kind {
        Type::Bool => "bool".into(),
        Type::Number => "number".into(),
        Type::Integer => "whole number".into(),
        Type::Text => "text".into(),
        Type::Vector(count) => format!("{count} numbers"),
        Type::Color => "colour".into(),
        Type::Scale => "1 or 3 numbers".into(),
        Type::Rotation => "3 angles or a quaternion".into(),
        Type::Choice(words) => words.iter().map(|word| format!("`{word:?}`")).collect::<Vec<_>>().join(", "),
        Type::Asset(kind) => format!("{kind} name"),
        Type::Param => format!("1 to 4 numbers, 16 numbers or {}", describe(&Texture::kind(), components)),
        Type::Override => "some fields of a [Node](#node)".into(),
        Type::Any => "anything".into(),
        Type::Optional(inner) => describe(inner, components),
        Type::List(inner) => format!("list, each: {}", describe(inner, components)),
        Type::Named(inner) => format!("table, each: {}", describe(inner, components)),
        Type::Component { name, fields } => {
            let name = name.trim_end_matches("Desc");
            if components.iter().all(|known| known.0 != name) {
                components.push((name, fields()));
            }
            format!("[{name}](#{})", name.to_lowercase())
        }
    }
}

fn written(value: &Value) -> String {
    match value {
        Value::Bool(truth) => truth.to_string(),
        Value::Number(number) => short(*number),
        Value::Text(text) => format!("{text:?}"),
        Value::List(values) => format!("[{}]", values.iter().map(written).collect::<Vec<_>>().join(", ")),
        _ => "{}".into(),
    }
}

fn short(number: f64) -> String {
    let number = number as f32;
    if number == 0.0 || (1e-3..1e6).contains(&number.abs()) {
        number.to_string()
    } else {
        format!("{number:e}")
    }
}

fn reference() -> String {
    let mut text = String::from(
        "# Reference\n\n\
         Every field of a level, a material and `maquette.toml`. [Levels](levels.md) explains the files.\n\n\
         | where | fields |\n| --- | --- |\n",
    );
    let mut components = Vec::new();
    for (place, kind, besides) in [
        ("`[nodes.ID]` in a level", NodeDesc::kind(), ", and `parent`"),
        ("`[environment]` in a level", Environment::kind(), ""),
        ("a `*.material.toml`", Material::kind(), ""),
        ("`maquette.toml`", maquette_format::Game::kind(), ""),
        ("`[import.\"GLOB\"]` in `maquette.toml`", ImportSettings::kind(), ""),
        ("`[blocks.NAME]` in a `*.blocks.toml`", maquette_cook::BlockRow::kind(), ""),
        ("`[ids.NUMBER]` in a `*.blocks.toml`", maquette_cook::IdRow::kind(), ""),
    ] {
        text += &format!("| {place} | {}{besides} |\n", describe(&kind, &mut components));
    }
    text += "\nA colour is linear RGB, or one number for a grey. An asset's name is its path from `assets/`. \
             Where a table is unset\nby default, `true` switches it on with its own defaults; `false` switches it off.\n";
    let mut next = 0;
    while let Some((name, fields)) = components.get(next).cloned() {
        text += &format!("\n## {name}\n\n| field | type | default | meaning |\n| --- | --- | --- | --- |\n");
        for field in fields {
            let range = match field.range.map(|range| range.into_inner()) {
                Some((low, f64::INFINITY)) => format!(", from {}", short(low)),
                Some((low, high)) => format!(", {} to {}", short(low), short(high)),
                None => String::new(),
            };
            let default = if field.default == Value::Nil {
                "unset".into()
            } else {
                format!("`{}`", written(&field.default))
            };
            let kind = describe(&field.kind, &mut components);
            text += &format!("| `{}` | {kind}{range} | {default} | {} |\n", field.name, field.help);
        }
        next += 1;
    }
    text + &format!(
        "\nThis page is generated from the engine's table of properties by\n`{REWRITE}=1 cargo test --workspace --test cli docs`.\n"
    )
}

#[test]
fn the_references_are_current() {
    let scripts = maquette_script::reference()
        + &format!(
            "\nThis page is generated from the API's declarations by\n`{REWRITE}=1 cargo test --workspace --test cli docs`.\n"
        );
    for (name, text) in [("reference.md", reference()), ("script-reference.md", scripts)] {
        if env::var_os(REWRITE).is_some() {
            fs::write(maquette_testing::workspace().join("docs").join(name), &text).unwrap();
        }
        assert!(page(name) == text, "docs/{name} is stale; run this test with {REWRITE}=1");
    }
}

#[test]
fn the_files_shown_in_the_page_on_levels_make_a_game() {
    let (game, page) = (Game::new(), page("levels.md"));
    game.write_model("models/fox", serde_json::json!({}))
        .write_image("images/bricks.png", 0)
        .write_image("ui/a.png", 0);
    let blocks = page.split("```toml\n# ").skip(1).map(|block| block.split("```").next().unwrap());
    let written = blocks
        .map(|block| block.split_once('\n').unwrap())
        .map(|(name, text)| game.write(name.trim_start_matches("assets/"), text));
    assert_eq!(written.count(), 5);
    game.assert_clean();
}

#[test]
fn the_page_on_formats_has_every_kind_and_field() {
    use maquette_format::{Clip, Image, Level, Mesh, Model, Shader, Skeleton, Sky};
    fn assert_listed<T: Cooked + Default>() -> Kind {
        let (page, heading) = (page("formats.md"), format!("## `{}`, version {}\n", T::KIND, T::VERSION));
        let section = page.split(&heading).nth(1).expect(&heading).split("\n## ").next().unwrap();
        for field in serde_json::to_value(T::default()).unwrap().as_object().unwrap().keys() {
            assert!(section.contains(&format!("`{field}`")), "{heading} lacks {field}");
        }
        T::KIND
    }
    let primitives = [
        assert_listed::<Mesh>,
        assert_listed::<Image>,
        assert_listed::<Sky>,
        assert_listed::<Shader>,
        assert_listed::<Skeleton>,
        assert_listed::<Clip>,
        assert_listed::<maquette_format::Font>,
        assert_listed::<maquette_format::Audio>,
    ];
    let aggregates = [
        assert_listed::<Material>,
        assert_listed::<Model>,
        assert_listed::<maquette_format::Construct>,
        assert_listed::<maquette_voxel::Voxels>,
        assert_listed::<maquette_voxel::Region>,
        assert_listed::<maquette_format::Script>,
        assert_listed::<Level>,
        assert_listed::<maquette_format::Game>,
        assert_listed::<maquette_format::InputMap>,
    ];
    assert_eq!(Vec::from_iter(primitives.iter().chain(&aggregates).map(|check| check())), Kind::ALL);
}
