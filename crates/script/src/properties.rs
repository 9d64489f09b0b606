//! Every property in the table, by the name that it has in a level.
//!
//! A component reads as a proxy that holds only its node and its path, so `node.light.intensity = 5` writes through.

use std::cell::RefCell;

use foldhash::HashMap;
use glam::{Vec3, Vec4};
use maquette_core::Handle;
use maquette_format::{
    Environment, NodeDesc, Problem, ProblemKind, Result, Value as Plain, nearest_name,
    property::{self, Field, Property, Type},
};
use maquette_scene::Node;
use mlua::{FromLua, IntoLua, Lua, MetaMethod, UserData, UserDataFields, UserDataMethods, Value};

use crate::{
    api::maths::{Color, Rotation},
    convert::{Turn, V3, numbers_of, removed, to_lua},
    host::{Host, fail},
};

/// The steps that a change by name costs: it copies, checks and compares all of a node's properties.
const STEPS_TO_SET: usize = 64;

/// The fields of each component, which are listed once.
#[derive(Default)]
pub struct Schema(RefCell<HashMap<&'static str, Vec<Field>>>);

impl Schema {
    /// The type of the field or the entry `name` in a value of the type `kind`.
    pub fn below(&self, kind: &Type, name: &str) -> Option<Type> {
        match kind {
            Type::Optional(inner) => self.below(inner, name),
            Type::Named(entry) => Some((**entry).clone()),
            Type::Override => self.below(&NodeDesc::kind(), name),
            Type::Component { name: component, fields } => {
                let mut known = self.0.borrow_mut();
                let fields = known.entry(component).or_insert_with(fields);
                fields.iter().find(|field| field.name == name).map(|field| field.kind.clone())
            }
            _ => None,
        }
    }
}

/// A place in a node's properties, or with no node in the environment.
#[derive(Clone)]
pub struct Proxy {
    node: Option<Handle<Node>>,
    path: Vec<String>,
    kind: Type,
}

impl Proxy {
    pub fn of_node(node: Handle<Node>) -> Self {
        Self { node: Some(node), path: Vec::new(), kind: NodeDesc::kind() }
    }

    pub fn of_environment() -> Self {
        Self { node: None, path: Vec::new(), kind: Environment::kind() }
    }

    pub fn kind(&self) -> &Type {
        &self.kind
    }

    fn field_names(&self) -> Vec<&'static str> {
        let kind = if let Type::Optional(inner) = &self.kind { inner } else { &self.kind };
        let Type::Component { fields, .. } = kind else { return Vec::new() };
        fields().iter().map(|field| field.name).collect()
    }

    /// `others` are further names that the script may have meant.
    pub fn below(&self, host: &Host, name: &str, others: &[&'static str]) -> mlua::Result<Self> {
        let path = self.path.iter().cloned().chain([name.into()]).collect::<Vec<String>>();
        let Some(kind) = host.schema.below(&self.kind, name) else {
            let known = self.field_names();
            // Every name of two letters is near every other.
            let nearest = nearest_name(name, known.iter().chain(others).copied()).filter(|_| name.len() > 2);
            let fix = match nearest {
                _ if known.is_empty() => {
                    format!("`{}` has no fields; give it a whole value", self.path.join("."))
                }
                Some(nearest) => format!("did you mean `{nearest}`?"),
                None => "keep a script's own values in `self`, or in `node.custom`".into(),
            };
            let owner = if self.node.is_some() { "a node" } else { "the environment" };
            return Err(fail(Problem::new(
                ProblemKind::Unknown,
                format!("{owner} has no `{}`", path.join(".")),
                fix,
            )));
        };
        Ok(Self { node: self.node, path, kind })
    }
}

impl UserData for Proxy {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        fields.add_meta_field("__type", "Properties");
    }

    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_meta_method(MetaMethod::Index, |lua, this, name: String| {
            let host = Host::of(lua);
            host.read(lua, this.below(&host, &name, &[])?)
        });
        methods.add_meta_method(MetaMethod::NewIndex, |lua, this, (name, value): (String, Value)| {
            let host = Host::of(lua);
            host.write(&this.below(&host, &name, &[])?, &value)
        });
        methods.add_meta_method(MetaMethod::Iter, |lua, this, ()| {
            let (host, mut names) =
                (Host::of(lua), Vec::from_iter(this.field_names().into_iter().map(String::from)));
            if let (true, Plain::Table(entries)) = (names.is_empty(), host.read_plain(this).map_err(fail)?) {
                names.extend(entries.names().map(String::from));
            }
            let (this, mut names) = (this.clone(), names.into_iter());
            lua.create_function_mut(move |lua, ()| {
                let Some(name) = names.next() else { return Ok((None, Value::Nil)) };
                let value = host.read(lua, this.below(&host, &name, &[])?)?;
                Ok((Some(name), value))
            })
        });
        methods.add_meta_method(MetaMethod::ToString, |_, this, ()| {
            Ok(format!("Properties({})", this.path.join(".")))
        });
    }
}

impl Host {
    pub fn read_plain(&self, place: &Proxy) -> Result<Plain> {
        self.budget.charge(8);
        let (mut engine, path) = (self.engine(), Vec::from_iter(place.path.iter().map(String::as_str)));
        let value = match place.node {
            Some(node) => property::get(engine.scene().desc(node).ok_or_else(removed)?, &path),
            None => property::get(engine.scene().environment(), &path),
        };
        Ok(value.unwrap_or_default())
    }

    pub fn read(&self, lua: &Lua, place: Proxy) -> mlua::Result<Value> {
        let value = self.read_plain(&place).map_err(fail)?;
        let kind = if let Type::Optional(inner) = &place.kind { inner } else { &place.kind };
        match (kind, &value) {
            (Type::Component { .. } | Type::Named(_), Plain::Table(_)) => place.into_lua(lua),
            _ => typed(lua, &value, kind),
        }
    }

    pub fn write(&self, place: &Proxy, value: &Value) -> mlua::Result<()> {
        self.budget.charge(STEPS_TO_SET);
        let mut value = self.plain(value, &place.kind)?;
        // The engine reads a table as changes to the one that it has; an assignment also takes away the other entries.
        if let (Type::Named(_), Plain::Table(new), Plain::Table(old)) =
            (&place.kind, &mut value, self.read_plain(place).map_err(fail)?)
        {
            let gone = Vec::from_iter(old.names().filter(|name| new.get(name).is_none()));
            gone.into_iter().for_each(|name| _ = new.insert(name, Plain::Nil));
        }
        let mut engine = self.engine();
        let (scene, (first, rest)) =
            (engine.scene(), place.path.split_first().expect("a field is written, never the whole"));
        let value =
            rest.iter().rev().fold(value, |inner, name| Plain::Table([(name, inner)].into_iter().collect()));
        let outcome = match place.node {
            Some(node) => scene.set(node, first, value),
            None => {
                let mut environment = scene.environment().clone();
                property::set(&mut environment, first, value)
                    .and_then(|()| scene.set_environment(environment))
            }
        };
        outcome.map_err(fail)
    }
}

/// A property's value, with its vectors, colours and rotations as Luau's own.
pub fn typed(lua: &Lua, value: &Plain, kind: &Type) -> mlua::Result<Value> {
    if let Some(color) = value.get("color").filter(|_| matches!(kind, Type::Param)) {
        return typed(lua, color, kind);
    }
    match (kind, numbers_of(value).as_deref().unwrap_or_default()) {
        (Type::Rotation, [_, _, _, _]) => {
            Rotation(Turn::from_lua(to_lua(lua, value, false)?, lua)?.0).into_lua(lua)
        }
        (Type::Color, &[r, g, b]) => Color(Vec4::new(r, g, b, 1.0)).into_lua(lua),
        (Type::Color | Type::Vector(_) | Type::Param, &[r, g, b, a]) => {
            Color(Vec4::new(r, g, b, a)).into_lua(lua)
        }
        (Type::Vector(_) | Type::Scale | Type::Param, &[x, y, z]) => V3(Vec3::new(x, y, z)).into_lua(lua),
        (Type::Vector(_), &[x, y]) => V3(Vec3::new(x, y, 0.0)).into_lua(lua),
        (Type::List(element), _) if matches!(**element, Type::Vector(_)) => {
            let each = value.as_list().unwrap_or_default().iter().map(|value| typed(lua, value, element));
            let list = lua.create_sequence_from(each.collect::<mlua::Result<Vec<_>>>()?)?;
            list.set_readonly(true);
            Ok(Value::Table(list))
        }
        _ => to_lua(lua, value, true),
    }
}
