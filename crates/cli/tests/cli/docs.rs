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
    let (plain, power) = (number.to_string(), format!("{number:e}"));
    if (1e-3..1e6).contains(&number.abs()) || plain.len() <= power.len() { plain } else { power }
}

fn reference() -> String {
    let mut text = String::from(
        "# Reference\n\n\
         The fields of a level, a material and `maquette.toml`. [Levels](levels.md) explains the files, `version` and `[sources]`.\n\n\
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

fn command_reference() -> String {
    let mut text = String::from(
        "# Command reference\n\n\
         Every command of `maquette` with its flags, as `--help` gives them. [Commands](commands.md) has what they print\n\
         and write. A packed game takes the flags of `run`.\n",
    );
    let mut all = maquette_cli::commands();
    all.build();
    let cell = |words: String| words.replace('|', "\\|");
    for command in all.get_subcommands_mut().filter(|command| command.get_name() != "help") {
        let usage = command.render_usage().to_string().replace("Usage: ", "");
        let about = command.get_about().expect("a command has help");
        text += &format!("\n## {}\n\n{about}.\n\n```\n{usage}\n```\n", command.get_name());
        let mut heading = "\n| argument | meaning |\n| --- | --- |\n";
        for argument in command.get_arguments().filter(|argument| argument.get_id() != "help") {
            let mut meaning = format!("{}.", argument.get_help().expect("an argument has help"));
            if argument.get_action().takes_values() {
                let choice = |value: &clap::builder::PossibleValue| match value.get_help() {
                    Some(help) => format!("<br>`{}`: {help}.", value.get_name()),
                    None => format!("<br>`{}`", value.get_name()),
                };
                let default =
                    |value: &clap::builder::OsStr| format!(" The default is `{}`.", value.display());
                meaning.extend(argument.get_default_values().iter().map(default));
                meaning.extend(argument.get_possible_values().iter().map(choice));
            }
            text += &format!(
                "{}| `{}` | {} |\n",
                std::mem::take(&mut heading),
                cell(argument.to_string()),
                cell(meaning)
            );
        }
    }
    text + &format!(
        "\nThis page is generated from the command line's declarations by\n`{REWRITE}=1 cargo test --workspace --test cli docs`.\n"
    )
}

/// The place in a page that a link's `#anchor` leads to is a heading, as GitHub spells it.
fn has_anchor(page: &str, anchor: &str) -> bool {
    let is_kept = |letter: &char| letter.is_alphanumeric() || " -_".contains(*letter);
    let spell =
        |heading: &str| heading.trim_start_matches('#').trim().chars().filter(is_kept).collect::<String>();
    page.lines().any(|line| line.starts_with('#') && spell(line).to_lowercase().replace(' ', "-") == anchor)
}

#[test]
fn every_link_leads_somewhere_and_the_index_has_every_page() {
    let docs = maquette_testing::workspace().join("docs");
    let files = docs.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let (pages, index): (Vec<_>, _) =
        (files.filter(|name| name.ends_with(".md")).collect(), page("README.md"));
    let is_unlisted = |name: &&String| *name != "README.md" && !index.contains(&format!("]({name})"));
    let mut faults: Vec<_> =
        pages.iter().filter(is_unlisted).map(|name| format!("the index lacks {name}")).collect();
    for name in pages.iter().map(String::as_str).chain(["../README.md", "../CONTRIBUTING.md"]) {
        let prose: String = page(name).split("```").step_by(2).collect();
        for link in prose
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next())
            .filter(|link| !link.contains("://"))
        {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let path =
                if file.is_empty() { docs.join(name) } else { docs.join(name).with_file_name("").join(file) };
            if !(path.exists()
                && (anchor.is_empty() || has_anchor(&fs::read_to_string(path).unwrap(), anchor)))
            {
                faults.push(format!("{name}: {link}"));
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn the_references_are_current() {
    let scripts = maquette_script::reference()
        + &format!(
            "\nThis page is generated from the API's declarations by\n`{REWRITE}=1 cargo test --workspace --test cli docs`.\n"
        );
    for (name, text) in [
        ("reference.md", reference()),
        ("script-reference.md", scripts),
        ("command-reference.md", command_reference()),
    ] {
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
