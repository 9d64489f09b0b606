//! Values without a static type: what level files, custom properties and scripts hold.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Named, limits};

/// A value as a level file writes it.
///
/// ```
/// # use maquette::{glam::*, *};
/// let spot = Value::Table([("at", Value::from(Vec3::Y)), ("name", "well".into())].into_iter().collect());
/// assert_eq!(spot.get("name").and_then(Value::as_text), Some("well"));
/// assert_eq!(spot.get("at").and_then(Value::as_list).map(<[_]>::len), Some(3));
/// ```
#[derive(Clone, PartialEq, Debug, Default)]
#[non_exhaustive]
pub enum Value {
    #[default]
    Nil,
    Bool(bool),
    Number(f64),
    Text(String),
    List(Vec<Value>),
    Table(Named<Value>),
}

impl Value {
    /// The truth, if it is one.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = self { Some(*value) } else { None }
    }

    /// The number, if it is one.
    pub fn as_number(&self) -> Option<f64> {
        if let Self::Number(value) = self { Some(*value) } else { None }
    }

    /// The text, if it is one.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(value) = self { Some(value) } else { None }
    }

    /// In linear light, if it is a text such as `"#ff8800"`.
    pub(crate) fn as_hex_color(&self) -> Option<glam::Vec4> {
        maquette_core::color::from_hex(self.as_text()?.strip_prefix('#')?)
    }

    /// The items, if it is a list.
    pub fn as_list(&self) -> Option<&[Value]> {
        if let Self::List(values) = self { Some(values) } else { None }
    }

    /// A field of a table.
    pub fn get(&self, name: &str) -> Option<&Value> {
        if let Self::Table(fields) = self { fields.get(name) } else { None }
    }

    #[doc(hidden)]
    pub fn to_cbor(&self) -> Vec<u8> {
        minicbor_serde::to_vec(self).expect("writing to memory cannot fail")
    }

    /// The value in a few words, for messages.
    pub(crate) fn describe(&self) -> String {
        match self {
            Self::Nil => "nothing".into(),
            Self::Bool(value) => value.to_string(),
            Self::Number(value) => format!("the number {value}"),
            Self::Text(text) => format!("the text {:?}", &text[..text.floor_char_boundary(60)]),
            Self::List(values) => match values.iter().find(|value| value.as_number().is_none()) {
                None => format!("a list of {}", values.len()),
                Some(other) => format!("a list that holds {}", other.describe()),
            },
            Self::Table(_) => "a table".into(),
        }
    }
}

macro_rules! value_from {
    ($($source:ty => |$value:ident| $made:expr;)*) => {$(
        impl From<$source> for Value {
            fn from($value: $source) -> Self {
                $made
            }
        }
    )*};
}

value_from! {
    bool => |value| Self::Bool(value);
    f64 => |value| Self::Number(value);
    f32 => |value| Self::Number(value.into());
    i32 => |value| Self::Number(value.into());
    u32 => |value| Self::Number(value.into());
    &str => |value| Self::Text(value.into());
    String => |value| Self::Text(value);
    glam::Vec2 => |value| value.to_array().into();
    glam::Vec3 => |value| value.to_array().into();
    glam::Vec4 => |value| value.to_array().into();
    glam::Quat => |value| value.to_array().into();
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(values: [T; N]) -> Self {
        Self::List(values.map(Into::into).into())
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Nil => serializer.serialize_none(),
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Number(value) if f64::from(*value as f32) == *value => {
                serializer.serialize_f32(*value as f32)
            }
            Self::Number(value) => serializer.serialize_f64(*value),
            Self::Text(text) => serializer.serialize_str(text),
            Self::List(values) => values.serialize(serializer),
            Self::Table(fields) => fields.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Twice the limit leaves room for the tables of the component that holds the value.
        de::DeserializeSeed::deserialize(Nested { depth_left: 2 * limits::VALUE_DEPTH }, deserializer)
    }
}

#[derive(Clone, Copy)]
struct Nested {
    depth_left: usize,
}

impl<'de> de::DeserializeSeed<'de> for Nested {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        let depth_left =
            self.depth_left.checked_sub(1).ok_or_else(|| de::Error::custom("values nest too deeply"))?;
        deserializer.deserialize_any(Self { depth_left })
    }
}

macro_rules! visit_scalars {
    ($($method:ident($($name:ident: $source:ty)?) => $made:expr;)*) => {$(
        fn $method<E>(self $(, $name: $source)?) -> Result<Value, E> {
            Ok($made)
        }
    )*};
}

impl<'de> de::Visitor<'de> for Nested {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    visit_scalars! {
        visit_none() => Value::Nil;
        visit_unit() => Value::Nil;
        visit_bytes(_of_a_later_version: &[u8]) => Value::Nil;
        visit_bool(value: bool) => Value::Bool(value);
        visit_i64(value: i64) => Value::Number(value as f64);
        visit_u64(value: u64) => Value::Number(value as f64);
        visit_f64(value: f64) => Value::Number(value);
        visit_str(text: &str) => Value::Text(text.into());
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| list.next_element_seed(self).transpose())
            .collect::<Result<_, _>>()
            .map(Value::List)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let entries =
            std::iter::from_fn(|| map.next_entry_seed(std::marker::PhantomData::<String>, self).transpose());
        entries.collect::<Result<_, _>>().map(Value::Table)
    }
}
