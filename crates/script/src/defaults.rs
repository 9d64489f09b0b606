//! A script's defaults, for an editor to show. Only running the file's top level can tell them.

use maquette_format::{AssetName, Result, Value as Plain, property::Type};
use maquette_runtime::Engine;
use mlua::Value;

use crate::{
    Scripts,
    api::maths::{Color, Rotation},
    host::Owner,
    modules::data_fields,
};

/// A field of the table that a script returns, which a node may set.
#[derive(Clone, Debug)]
pub struct Prop {
    pub name: String,
    pub kind: Type,
    pub default: Plain,
}

fn kind_of(value: &Value) -> Type {
    match value {
        Value::Boolean(_) => Type::Bool,
        Value::Integer(_) | Value::Number(_) => Type::Number,
        Value::String(_) => Type::Text,
        Value::Vector(_) => Type::Vector(3),
        Value::UserData(data) if data.is::<Color>() => Type::Vector(4),
        Value::UserData(data) if data.is::<Rotation>() => Type::Rotation,
        _ => Type::Any,
    }
}

impl Scripts {
    /// The defaults of `script` that a level could hold, in name order. Its top level may do anything to `engine`,
    /// so give it one that is not used again.
    pub fn defaults(engine: &mut Engine, script: &AssetName) -> Result<Vec<Prop>> {
        Self::keep_prints(engine);
        Self::of(engine).machine().enter(engine, |host| {
            let owner = Owner::new(script.clone(), None);
            let read = host.attempt(&owner, || {
                let fields = data_fields(&host.module(script)?).into_iter();
                let props = fields.filter(|(name, _)| !name.starts_with("__")).filter_map(|(name, value)| {
                    Some(Prop { name, kind: kind_of(&value), default: host.plain(&value, &Type::Any).ok()? })
                });
                Ok(Vec::from_iter(props))
            });
            let mut props = read.map_err(|error| host.explain(&owner, &error))?;
            props.sort_by(|a, b| a.name.cmp(&b.name));
            Ok(props)
        })
    }
}
