//! Walks the table of properties, edits each through its control, and reads it back as the engine would.

use egui::{Key, Modifiers};
use glam::Vec3;
use maquette_core::rotation_from_degrees;
use maquette_editor::Panel;
use maquette_format::{
    Environment, Game, Kind, Material, NodeDesc, Value,
    property::{self, Field, Property, Type},
};

use crate::desk::{Desk, LEVEL};

const FILES: [(&str, &str); 6] = [
    ("assets/a.luau", "return {}"),
    ("assets/a.material.toml", ""),
    ("assets/a.construct.toml", "[nodes.inner]\n"),
    ("assets/a.level.toml", ""),
    ("assets/a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"),
    ("assets/edited.material.toml", ""),
];

/// Where there is no such file, the name is taken as typed.
fn asset_of(kind: Kind) -> &'static str {
    match kind {
        Kind::Mesh => "builtin:sphere",
        Kind::Shader => "builtin:unlit",
        Kind::Font => "builtin:mono",
        Kind::Model => "a.obj",
        Kind::Script => "a.luau",
        Kind::Material => "a.material.toml",
        Kind::Construct => "a.construct.toml",
        Kind::Level => "a.level.toml",
        _ => "typed/by.hand",
    }
}

fn fields_of(kind: &Type) -> Vec<Field> {
    if let Type::Component { fields, .. } = kind { fields() } else { Vec::new() }
}

/// The asset that a value of this type starts with.
fn needed_asset(kind: &Type) -> Option<Kind> {
    if let Type::Asset(kind) = kind { Some(*kind) } else { needed_asset(&fields_of(kind).first()?.kind) }
}

/// In the field's range, and not its default.
fn number_for(field: &Field, index: usize) -> f32 {
    let range = field.range.clone().unwrap_or(-1e3..=1e3);
    let candidates = if field.is_whole { [3.0, 5.0, 7.0, 300.0] } else { [0.375, 0.625, 0.875, 0.125] };
    let fitting = Vec::from_iter(candidates.into_iter().filter(|number| range.contains(number)));
    fitting[index % fitting.len()] as f32
}

struct Walk<'a> {
    desk: &'a mut Desk,
    /// All of the root, as the engine reads it.
    read: &'a dyn Fn(&mut Desk) -> Value,
    checked: usize,
}

impl Walk<'_> {
    #[track_caller]
    fn expect(&mut self, path: &str, expected: Value) {
        let root = (self.read)(self.desk);
        let step = |value: Value, key: &str| {
            value.get(key).or_else(|| value.as_list()?.get(key.parse::<usize>().ok()?)).cloned()
        };
        assert_eq!(path.split('.').try_fold(root.clone(), step), Some(expected), "`{path}` in {root:?}");
        self.checked += 1;
    }

    fn numbers(&mut self, path: &str, field: &Field, count: usize) -> Value {
        let numbers = Vec::from_iter((0..count).map(|index| number_for(field, index)));
        (0..count).for_each(|index| self.desk.fill(&format!("{path}.{index}"), &numbers[index].to_string()));
        Value::List(numbers.into_iter().map(Value::from).collect())
    }

    fn color(&mut self, path: &str, field: &Field, count: usize) -> Value {
        self.desk.click(path);
        let color = self.numbers(path, field, count);
        self.desk.press(Modifiers::NONE, Key::Escape);
        color
    }

    fn fields(&mut self, path: &str, kind: &Type) {
        let fields = fields_of(kind);
        let decider = fields.iter().find(|field| ["kind", "shape", "projection"].contains(&field.name));
        for field in &fields {
            // Some rows show only for one kind of light, camera or collider.
            if let Some(Field { name, kind: Type::Choice(words), .. }) = decider {
                for word in *words {
                    if !self.desk.has(&format!("Row {path}{}", field.name)) {
                        self.choose(&format!("{path}{name}"), word);
                    }
                }
            }
            self.edit(&format!("{path}{}", field.name), &field.kind, field);
        }
    }

    fn choose(&mut self, path: &str, word: &str) {
        self.desk.click(path);
        self.desk.choose(&(word[..1].to_uppercase() + &word[1..].replace('_', " ")));
    }

    fn edit(&mut self, path: &str, kind: &Type, field: &Field) {
        if matches!(kind, Type::Color) && self.desk.has(&format!("Set {path}")) {
            self.desk.click(&format!("Set {path}"));
        }
        let expected = match kind {
            Type::Optional(inner) if matches!(**inner, Type::Bool) => {
                self.desk.click(path);
                self.desk.choose("Off");
                false.into()
            }
            Type::Optional(inner) => {
                let is_off = matches!(**inner, Type::Component { .. }) && field.default == Value::Nil;
                let switch = if is_off { path.into() } else { format!("Set {path}") };
                if self.desk.has(&switch) {
                    self.desk.click(&switch);
                }
                return self.edit(path, inner, field);
            }
            Type::Bool => {
                self.desk.click(path);
                (field.default != true.into()).into()
            }
            Type::Number | Type::Integer => {
                self.desk.fill(path, &number_for(field, 0).to_string());
                number_for(field, 0).into()
            }
            Type::Param | Type::Any => {
                self.desk.fill(path, "2.5");
                2.5.into()
            }
            Type::Text => {
                self.desk.fill(path, "größe \"7\"");
                "größe \"7\"".into()
            }
            Type::Color => self.color(path, field, 3),
            Type::Vector(4) => self.color(path, field, 4),
            Type::Vector(count) => self.numbers(path, field, *count),
            Type::Scale => self.numbers(path, field, 3),
            Type::Rotation => {
                self.numbers(path, field, 3);
                rotation_from_degrees(Vec3::from_array([0, 1, 2].map(|index| number_for(field, index))))
                    .into()
            }
            Type::Choice(words) => {
                let word = *words.iter().rfind(|&&word| field.default != word.into()).unwrap();
                self.choose(path, word);
                word.into()
            }
            Type::Asset(kind) => {
                self.desk.fill(path, asset_of(*kind));
                asset_of(*kind).into()
            }
            Type::Component { fields, .. } => {
                let first = &fields()[0];
                if needed_asset(kind) == Some(Kind::Image)
                    && !self.desk.has(&format!("Row {path}.{}", first.name))
                {
                    self.edit(&format!("{path}.{}", first.name), &first.kind, first);
                    if !self.desk.has(&format!("Row {path}.{}", fields()[1].name)) {
                        self.desk.click(&format!("Row {path}"));
                    }
                }
                return self.fields(&format!("{path}."), kind);
            }
            Type::List(element) if let Type::Choice(words) = **element => {
                self.desk.click(&format!("{path}.{}", words[1]));
                [words[1]].into()
            }
            Type::List(element) => {
                self.desk.click(&format!("Add to {path}"));
                needed_asset(element).into_iter().for_each(|kind| self.desk.enter(asset_of(kind)));
                let index = field.default.as_list().map_or(0, <[_]>::len);
                return self.edit(&format!("{path}.{index}"), element, field);
            }
            Type::Named(entry) if matches!(**entry, Type::Override) => {
                self.desk.fill("Change a node inside", "inner");
                self.desk.fill("position.1", "2");
                self.desk.click("Back to the instance");
                return self.expect(&format!("{path}.inner.position"), [0, 2, 0].into());
            }
            Type::Named(entry) => {
                self.desk.click(&format!("Add to {path}"));
                self.desk.type_text("own");
                match needed_asset(entry) {
                    Some(kind) => self.desk.fill("Search the list", asset_of(kind)),
                    None => self.desk.press(Modifiers::NONE, Key::Enter),
                }
                return self.edit(&format!("{path}.own"), entry, field);
            }
            Type::Override => unreachable!("overrides come only by name"),
        };
        self.expect(path, expected);
    }
}

/// The properties that hold a value and no others, however deep.
fn leaves(kind: &Type) -> usize {
    match kind {
        Type::Optional(inner) | Type::List(inner) | Type::Named(inner) => leaves(inner),
        Type::Component { fields, .. } => fields().iter().map(|field| leaves(&field.kind)).sum(),
        _ => 1,
    }
}

/// From the text, as a game that is cooked would get it.
fn read_text<T: Property + Default>(text: &str, path: &[&str]) -> Value {
    let written = maquette_document::Document::parse(text).unwrap().get(path).cloned().unwrap();
    let mut unknown = Vec::new();
    let read = property::parse::<T>(&written, &mut unknown).unwrap();
    assert!(unknown.is_empty(), "{unknown:?}");
    read.to_value()
}

#[test]
fn every_property_of_a_node_can_be_edited_and_reads_back() {
    let fields = fields_of(&NodeDesc::kind());
    let node = |field: &Field| {
        let more = match field.name {
            "joint" => "parent = \"holder\"",
            "overrides" => "construct = \"a.construct.toml\"",
            _ => "",
        };
        format!("[nodes.of_{}]\n{more}\n", field.name)
    };
    let level = String::from_iter(fields.iter().map(node)) + "[nodes.holder]\nmodel = \"a.obj\"\n";
    let mut desk = Desk::new(&[&FILES[..], &[(LEVEL, &level)]].concat()).tall();
    for field in &fields {
        let id = format!("of_{}", field.name);
        desk.select(&[&id]);
        if !desk.has(field.name) && !desk.has(&format!("Row {}", field.name)) && field.name != "overrides" {
            desk.fill("Add component", field.name);
        }
        let read = |desk: &mut Desk| {
            let (desc, problems) = desk.level().node_desc(&id).unwrap();
            assert!(problems.is_empty(), "{problems:?}");
            desc.to_value()
        };
        let mut walk = Walk { desk: &mut desk, read: &read, checked: 0 };
        walk.edit(field.name, &field.kind, field);
        assert!(walk.checked >= leaves(&field.kind), "{}", field.name);
    }
    while desk.studio().files.undo_label().is_some() {
        desk.studio().files.handle(&maquette_editor::Request::Undo);
    }
    assert_eq!(desk.level().text(), level);
}

#[test]
fn so_can_every_property_of_the_environment_a_material_and_the_game() {
    let mut desk = Desk::new(&[&FILES[..], &[(LEVEL, "")]].concat()).tall();
    let walk = |desk: &mut Desk, kind: Type, read: &dyn Fn(&mut Desk) -> Value| {
        let mut walk = Walk { desk, read, checked: 0 };
        walk.fields("", &kind);
        assert!(walk.checked >= leaves(&kind));
    };
    let other = |desk: &mut Desk, name| desk.studio().files.other(name).unwrap().text();
    walk(&mut desk, Environment::kind(), &|desk| {
        read_text::<Environment>(&desk.level().text(), &["environment"])
    });
    let written = desk.level().environment().0;
    assert_eq!(*desk.studio().stage.scene().environment(), written);

    desk.click("edited.material.toml");
    walk(&mut desk, Material::kind(), &|desk| {
        read_text::<Material>(&other(desk, "edited.material.toml"), &[])
    });
    desk.show(Panel::Settings);
    walk(&mut desk, Game::kind(), &|desk| read_text::<Game>(&other(desk, "maquette.toml"), &[]));
}
