//! Every component, through what the table itself says of its fields.

use std::fmt::Debug;

use fastrand::Rng;
use glam::Vec3;
use maquette_format::{
    Environment, Game, Kind, Light, Material, NodeDesc, Problem, ProblemKind, Severity, Texture, Value,
    property::{self, Field, Property, Type},
};

pub fn table<const N: usize>(fields: [(&str, Value); N]) -> Value {
    Value::Table(fields.into_iter().collect())
}

/// A value that the table allows for `kind`, with numbers from `low` to `high`.
fn any_value(kind: &Type, (low, high): (f64, f64), random: &mut Rng) -> Value {
    let mut numbers = |count| -> Vec<Value> {
        (0..count).map(|_| random.u32(low.ceil() as u32..=high as u32).into()).collect()
    };
    match kind {
        Type::Number => (low + random.f64() * (high - low)).into(),
        Type::Integer => numbers(1).remove(0),
        Type::Vector(count) => Value::List(numbers(*count)),
        Type::Color | Type::Scale | Type::Rotation => Value::List(numbers(3)),
        Type::Bool => random.bool().into(),
        Type::Text | Type::Asset(_) | Type::Any => format!("é{}", random.u8(..)).into(),
        Type::Override => table([("visible", random.bool().into())]),
        Type::Choice(words) => words[random.usize(..words.len())].into(),
        Type::Param => match [0, 1, 2, 3, 4, 16][random.usize(..6)] {
            0 => any_value(&Texture::kind(), (low, high), random),
            count => any_value(&Type::Vector(count), (low, high), random),
        },
        Type::Optional(inner) => any_value(inner, (low, high), random),
        Type::List(inner) => Value::List((0..2).map(|_| any_value(inner, (low, high), random)).collect()),
        Type::Named(inner) => table(["b", "a"].map(|name| (name, any_value(inner, (low, high), random)))),
        Type::Component { fields, .. } => {
            let field = |field: Field| {
                let range = field
                    .range
                    .map_or((-9.0, 9.0), |range| (*range.start(), range.end().min(100.0 + range.start())));
                random.bool().then(|| (field.name, any_value(&field.kind, range, random)))
            };
            Value::Table(fields().into_iter().filter_map(field).collect())
        }
    }
}

pub fn any<T: Property + Default>(random: &mut Rng) -> T {
    let mut unknown = Vec::new();
    let component = property::parse(&any_value(&T::kind(), (0.0, 1.0), random), &mut unknown).unwrap();
    assert!(unknown.is_empty(), "{unknown:?}");
    component
}

fn check_component<T: Property + Default + PartialEq + Debug>() {
    let mut random = Rng::with_seed(1);
    for _ in 0..200 {
        let component: T = any(&mut random);
        assert_eq!(property::parse::<T>(&component.to_value(), &mut Vec::new()).unwrap(), component);
    }
    assert_eq!(T::default().to_value(), table([]));
    let Type::Component { fields, .. } = T::kind() else { panic!("not a component") };
    fields().into_iter().for_each(|field| check_field::<T>(field, ""));
}

/// It has help, reads as its default, and refuses what is out of range or not finite; so do its own fields.
fn check_field<T: Property + Default>(field: Field, prefix: &str) {
    let path = format!("{prefix}{}", field.name);
    assert!(field.help.ends_with('.'), "{path}");
    if prefix.is_empty() {
        assert_eq!(property::get(&T::default(), &[field.name]), Some(field.default));
    }
    let kind = if let Type::Optional(inner) = field.kind { *inner } else { field.kind };
    let set = |number: f64| {
        let value = if let Type::Vector(count) = kind {
            Value::List(vec![number.into(); count])
        } else {
            number.into()
        };
        property::set(&mut T::default(), &path, value)
    };
    if let Type::Component { fields, .. } = kind {
        fields().into_iter().for_each(|inner| check_field::<T>(inner, &format!("{path}.")));
    }
    for wrong in [f64::NAN, f64::INFINITY, 1e39] {
        assert!(set(wrong).unwrap_err().cause().contains(&path), "{path}");
    }
    if let Some((low, high)) = field.range.map(|range| range.into_inner()) {
        assert!(set(low).is_ok() && set(high.min(1e30)).is_ok(), "{path}");
        // Far from zero, an f32 cannot tell a step of one.
        assert!(set(low - (low.abs() * 1e-6).max(1.0)).is_err() && set(high * 2.0).is_err(), "{path}");
    }
}

#[test]
fn every_component_keeps_to_its_declaration() {
    check_component::<NodeDesc>();
    check_component::<Environment>();
    check_component::<Material>();
    check_component::<Texture>();
    check_component::<Game>();
}

#[test]
fn setting_one_field_keeps_its_neighbours() {
    let mut node = NodeDesc::new().light(Light::spot(5.0)).param("a", 1.0).param("b", 2.0);
    property::set(&mut node, "light.color", 0.5.into()).unwrap();
    property::set(&mut node, "params.a", Value::Nil).unwrap();
    assert_eq!(node, NodeDesc::new().light(Light::spot(5.0).color(Vec3::splat(0.5))).param("b", 2.0));
    assert_eq!(property::get(&node, &["light", "outer_angle"]), Some(45.0.into()));
    assert_eq!(property::get(&node, &["camera", "fov"]), Some(Value::Nil));
    assert_eq!(property::get(&node, &["camera", "zoom"]), None);
    property::set(&mut node, "light", false.into()).unwrap();
    assert_eq!(node.light, None);
}

#[test]
fn an_unknown_field_is_a_warning_in_a_file_and_an_error_in_code() {
    let mut unknown = Vec::new();
    let value = table([("light", table([("intensty", 2.into()), ("shadows", true.into())]))]);
    assert!(property::parse::<NodeDesc>(&value, &mut unknown).unwrap().light.unwrap().shadows);
    assert_eq!(unknown[0].path, ["light", "intensty"]);
    let warning = Problem::from(unknown.remove(0));
    assert_eq!((warning.severity(), warning.fix()), (Severity::Warning, "did you mean `intensity`?"));
    let error = property::set(&mut NodeDesc::new(), "light.intensty", 2.into()).unwrap_err();
    assert_eq!((error.severity(), error.kind()), (Severity::Error, ProblemKind::Unknown));
}

#[test]
fn every_asset_that_a_node_names_is_visited() {
    let node = NodeDesc::new().mesh("m").slot("fur", "f").param("p", Texture::new("i"));
    let mut found = Vec::new();
    node.visit_assets(&mut Vec::new(), &mut |path, kind, name| {
        found.push((path.join("."), kind, name.to_string()))
    });
    let expected = [
        ("mesh", Kind::Mesh, "m"),
        ("materials.fur", Kind::Material, "f"),
        ("params.p.image", Kind::Image, "i"),
    ];
    assert_eq!(found, expected.map(|(path, kind, name)| (path.into(), kind, name.into())));
}
