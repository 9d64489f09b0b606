//! The types that cross between Luau and the engine. Each refuses what is not finite.

use glam::{Quat, Vec3, Vec4};
use maquette_core::{Handle, rotation_from_degrees};
use maquette_format::{Problem, ProblemKind, Value as Plain, limits, property::Type};
use maquette_scene::Node;
use mlua::{FromLua, IntoLua, LightUserData, Lua, Table, Value, Vector};

use crate::{
    api::maths::{Color, Rotation},
    host::{Host, fail, refuse},
    properties::Proxy,
};

/// The name of a value's type, as `typeof` gives it.
pub fn type_of(value: &Value) -> String {
    match value {
        Value::LightUserData(_) => "Node".into(),
        Value::Integer(_) => "number".into(),
        Value::UserData(data) => data.type_name().map_or("userdata".into(), |name| name.to_string_lossy()),
        other => other.type_name().into(),
    }
}

pub fn expected<T>(what: &str, found: &Value, fix: &str) -> mlua::Result<T> {
    refuse(format!("expected {what}, found {}", type_of(found)), fix)
}

pub fn not_finite<T>() -> mlua::Result<T> {
    refuse(
        "a number is NaN or infinite, so it is not finite",
        "look for a division by zero, or a zero vector normalized",
    )
}

/// A node. In Luau it is its handle's bits, as a light userdata: so it makes no garbage, equals itself however it
/// was found, and has the same place as a table's key in every run.
#[derive(Clone, Copy)]
pub struct Id(pub Handle<Node>);

const _: () = assert!(usize::BITS >= u64::BITS, "a handle must fit in a pointer");

impl IntoLua for Id {
    #[inline]
    fn into_lua(self, _: &Lua) -> mlua::Result<Value> {
        Ok(Value::LightUserData(LightUserData(std::ptr::without_provenance_mut(self.0.to_bits() as usize))))
    }
}

impl FromLua for Id {
    #[inline]
    fn from_lua(value: Value, _: &Lua) -> mlua::Result<Self> {
        match value.as_light_userdata().and_then(|bits| Handle::from_bits(bits.0.addr() as u64)) {
            Some(node) => Ok(Self(node)),
            None => expected(
                "a node",
                &value,
                "call a node's functions with a colon; scene.find gives nil for no match",
            ),
        }
    }
}

pub fn removed() -> Problem {
    Problem::new(ProblemKind::StaleHandle, "the node has been destroyed", "ask `node.exists` first")
}

/// A finite number.
#[derive(Clone, Copy)]
pub struct Real(pub f32);

impl FromLua for Real {
    fn from_lua(value: Value, _: &Lua) -> mlua::Result<Self> {
        match number_of(&value).map(|number| number as f32) {
            Some(number) if number.is_finite() => Ok(Self(number)),
            Some(_) => not_finite(),
            None => expected("a number", &value, "pass a number"),
        }
    }
}

pub fn number_of(value: &Value) -> Option<f64> {
    value.as_number().or(value.as_integer().map(|whole| whole as f64))
}

/// A vector, which a script may also give as a list of three numbers.
#[derive(Clone, Copy)]
pub struct V3(pub Vec3);

impl IntoLua for V3 {
    #[inline]
    fn into_lua(self, _: &Lua) -> mlua::Result<Value> {
        Ok(Value::Vector(Vector::new(self.0.x, self.0.y, self.0.z)))
    }
}

impl FromLua for V3 {
    #[inline]
    fn from_lua(value: Value, _: &Lua) -> mlua::Result<Self> {
        let vector = match &value {
            Value::Vector(vector) => Vec3::new(vector.x(), vector.y(), vector.z()),
            Value::Table(list) if list.raw_len() == 3 => {
                let [x, y, z] = [1, 2, 3].map(|at| list.raw_get::<Real>(at));
                Vec3::new(x?.0, y?.0, z?.0)
            }
            Value::LightUserData(_) => {
                return expected("a vector", &value, "give the node's `world_position`");
            }
            _ => return expected("a vector", &value, "write something like vector.create(0, 1, 0)"),
        };
        if vector.is_finite() { Ok(Self(vector)) } else { not_finite() }
    }
}

/// A rotation, which a script gives as a quaternion or as degrees.
#[derive(Clone, Copy)]
pub struct Turn(pub Quat);

impl FromLua for Turn {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        match &value {
            Value::UserData(data) if data.is::<Rotation>() => Ok(Self(data.borrow::<Rotation>()?.0)),
            Value::Table(list) if list.raw_len() == 4 => {
                let [x, y, z, w] = [1, 2, 3, 4].map(|at| list.raw_get::<Real>(at));
                Rotation::new(Vec4::new(x?.0, y?.0, z?.0, w?.0)).map(|rotation| Self(rotation.0))
            }
            Value::Vector(_) | Value::Table(_) => {
                Ok(Self(rotation_from_degrees(V3::from_lua(value, lua)?.0)))
            }
            _ => expected(
                "a quaternion or a vector of degrees",
                &value,
                "write something like vector.create(0, 90, 0)",
            ),
        }
    }
}

/// Anything that a level could hold.
pub struct Data(pub Plain);

impl FromLua for Data {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        Host::of(lua).plain(&value, &Type::Any).map(Self)
    }
}

impl IntoLua for Data {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        to_lua(lua, &self.0, false)
    }
}

/// A copy. It is `frozen` where changing it would seem to change the engine's value.
pub fn to_lua(lua: &Lua, value: &Plain, frozen: bool) -> mlua::Result<Value> {
    let table = match value {
        Plain::Bool(truth) => return Ok(Value::Boolean(*truth)),
        Plain::Number(number) => return Ok(Value::Number(*number)),
        Plain::Text(text) => return text.as_str().into_lua(lua),
        Plain::List(values) => {
            let list = lua.create_table_with_capacity(values.len(), 0)?;
            values
                .iter()
                .zip(1..)
                .try_for_each(|(value, at)| list.raw_seti(at, to_lua(lua, value, frozen)?))?;
            list
        }
        Plain::Table(fields) => {
            let table = lua.create_table()?;
            fields.iter().try_for_each(|(name, field)| table.raw_set(name, to_lua(lua, field, frozen)?))?;
            table
        }
        _ => return Ok(Value::Nil),
    };
    table.set_readonly(frozen);
    Ok(Value::Table(table))
}

pub fn numbers_of(value: &Plain) -> Option<Vec<f32>> {
    value.as_list()?.iter().map(|number| number.as_number().map(|number| number as f32)).collect()
}

/// A prop, as the same type as the script's default for it.
pub fn like(lua: &Lua, value: &Plain, default: &Value) -> mlua::Result<Value> {
    let numbers = numbers_of(value).unwrap_or_default();
    match (default, &numbers[..]) {
        (Value::Vector(_), &[x, y]) => V3(Vec3::new(x, y, 0.0)).into_lua(lua),
        (Value::Vector(_), &[x, y, z]) => V3(Vec3::new(x, y, z)).into_lua(lua),
        (Value::UserData(data), &[r, g, b]) if data.is::<Color>() => {
            Color(Vec4::new(r, g, b, 1.0)).into_lua(lua)
        }
        (Value::UserData(data), &[r, g, b, a]) if data.is::<Color>() => {
            Color(Vec4::new(r, g, b, a)).into_lua(lua)
        }
        (Value::UserData(data), [_, _, _] | [_, _, _, _]) if data.is::<Rotation>() => {
            Rotation(Turn::from_lua(to_lua(lua, value, false)?, lua)?.0).into_lua(lua)
        }
        _ => to_lua(lua, value, false),
    }
}

/// A table with the given fields, for a function to return.
macro_rules! record {
    ($($name:ident = $value:expr),* $(,)?) => {{
        let ($($name,)*) = ($($value,)*);
        $crate::convert::Record(Box::new(move |table: &mlua::Table| {
            $(table.raw_set(stringify!($name), $name)?;)*
            Ok(())
        }))
    }};
}
pub(crate) use record;

type Fill = dyn FnOnce(&Table) -> mlua::Result<()>;

pub struct Record(pub Box<Fill>);

impl IntoLua for Record {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        let table = lua.create_table()?;
        self.0(&table).map(|()| Value::Table(table))
    }
}

impl Host {
    /// What a level would write for `value`, in a property of the type `kind`.
    pub fn plain(&self, value: &Value, kind: &Type) -> mlua::Result<Plain> {
        self.plain_within(value, kind, limits::VALUE_DEPTH, &mut { limits::SCRIPT_VALUES })
    }

    fn plain_within(
        &self,
        value: &Value,
        kind: &Type,
        depth: usize,
        left: &mut usize,
    ) -> mlua::Result<Plain> {
        let size = 1 + value.as_string().map_or(0, |text| text.as_bytes().len() / 64);
        self.budget.charge(size * 4);
        let (Some(depth), Some(rest)) = (depth.checked_sub(1), left.checked_sub(size)) else {
            let (deep, many) = (limits::VALUE_DEPTH, limits::SCRIPT_VALUES);
            let cause = format!("the table nests more than {deep} deep, or has more than {many} values");
            return refuse(cause, "leave out tables that refer back to one another");
        };
        *left = rest;
        let kind = if let Type::Optional(inner) = kind { inner } else { kind };
        Ok(match value {
            Value::Nil => Plain::Nil,
            Value::Boolean(truth) => (*truth).into(),
            Value::Integer(whole) => (*whole as f64).into(),
            Value::Number(number) if number.is_finite() => (*number).into(),
            Value::Number(_) => return not_finite(),
            Value::String(text) => text.to_string_lossy().into(),
            Value::Vector(_) => match (V3::from_lua(value.clone(), &self.lua())?.0, kind) {
                (vector, Type::Vector(2)) => vector.truncate().into(),
                (vector, _) => vector.into(),
            },
            Value::UserData(data) if data.is::<Color>() => match (data.borrow::<Color>()?.0, kind) {
                (color, Type::Color | Type::Vector(3)) => color.truncate().into(),
                (color, Type::Param) => {
                    maquette_format::property::Property::to_value(&maquette_format::Param::color(color))
                }
                (color, _) => color.into(),
            },
            Value::UserData(data) if data.is::<Rotation>() => data.borrow::<Rotation>()?.0.into(),
            Value::UserData(data) if data.is::<Proxy>() => {
                self.read_plain(&*data.borrow::<Proxy>()?).map_err(fail)?
            }
            Value::Table(table) => self.plain_table(table, kind, depth, left)?,
            Value::LightUserData(_) => {
                return refuse("a node cannot be stored here", "store its id or its name");
            }
            other => {
                return refuse(
                    format!("a {} cannot be stored here", type_of(other)),
                    "keep it in the script's own fields",
                );
            }
        })
    }

    fn plain_table(&self, table: &Table, kind: &Type, depth: usize, left: &mut usize) -> mlua::Result<Plain> {
        let (length, mut fields, mut listed) = (table.raw_len(), Vec::new(), 0);
        let element = if let Type::List(element) = kind { element } else { kind };
        table.for_each(|key: Value, field: Value| {
            let Some(name) = key.as_string().map(|name| name.to_string_lossy()) else {
                listed += 1;
                return Ok(());
            };
            let kind = self.schema.below(element, &name).unwrap_or(Type::Any);
            fields.push((name, self.plain_within(&field, &kind, depth, left)?));
            Ok(())
        })?;
        if listed != length || (length > 0 && !fields.is_empty()) {
            let fix = "use a list without gaps, or a table whose keys are all strings";
            return refuse("this table cannot be stored, because of its keys", fix);
        }
        if length == 0 && !(fields.is_empty() && matches!(kind, Type::List(_))) {
            fields.sort_by(|a, b| a.0.cmp(&b.0));
            return Ok(Plain::Table(fields.into_iter().collect()));
        }
        let each = (1..=length).map(|at| self.plain_within(&table.raw_get(at)?, element, depth, left));
        each.collect::<mlua::Result<_>>().map(Plain::List)
    }
}
