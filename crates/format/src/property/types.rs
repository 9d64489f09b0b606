//! The plain types that properties have.

use glam::{IVec3, Quat, UVec2, Vec2, Vec3, Vec4};
use maquette_core::rotation_from_degrees;

use super::{AssetVisitor, Fit, Misfit, Property, Type, get, read_field};
use crate::{Cooked, Named, Ref, Value, limits};

pub(crate) fn finite(numbers: &[f32]) -> Fit {
    match numbers.iter().find(|number| !number.is_finite()) {
        Some(number) => Err(Misfit::new(
            format!("{number} is not a finite number"),
            "use an ordinary number between ±3e38",
        )),
        None => Ok(()),
    }
}

fn numbers<const N: usize>(value: &Value) -> Option<[f32; N]> {
    let list: &[Value; N] = value.as_list()?.try_into().ok()?;
    list.iter()
        .all(|value| value.as_number().is_some())
        .then(|| list.each_ref().map(|value| value.as_number().unwrap_or(0.0) as f32))
}

fn whole(value: &Value) -> Option<u32> {
    value.as_number().filter(|number| f64::from(*number as u32) == *number).map(|number| number as u32)
}

fn signed(value: &Value) -> Option<i32> {
    value.as_number().filter(|number| f64::from(*number as i32) == *number).map(|number| number as i32)
}

/// Implements [`Property`] for a type that is read in one piece.
macro_rules! plain {
    ($type:ty $(where $whole:ident)?: $kind:expr, $what:literal like $example:literal, $read:expr, $write:expr $(, $floats:expr)?) => {
        impl Property for $type {
            $(const $whole: bool = true;)?

            fn kind() -> Type {
                $kind
            }

            fn read(&mut self, value: &Value, _: &mut Vec<Misfit>) -> Fit {
                let read: fn(&Value) -> Option<$type> = $read;
                *self = read(value).ok_or_else(|| Misfit::expected($what, value, $example))?;
                Ok(())
            }

            fn to_value(&self) -> Value {
                let write: fn(&$type) -> Value = $write;
                write(self)
            }

            $(
                fn check(&self) -> Fit {
                    finite(&$floats(*self))
                }

                fn numbers(&self, visit: &mut dyn FnMut(f64)) {
                    $floats(*self).into_iter().for_each(|number| visit(number.into()));
                }
            )?
        }
    };
}

plain!(bool: Type::Bool, "true or false" like "true", Value::as_bool, |value| (*value).into());
plain!(String: Type::Text, "text" like "\"a name\"", |value| value.as_text().map(String::from), |text| text.as_str().into());
plain!(f32: Type::Number, "a number" like "1.5", |value| value.as_number().map(|number| number as f32),
    |value| (*value).into(), |value: f32| [value]);
plain!(u32 where IS_WHOLE: Type::Integer, "a whole number from 0 up" like "4", whole, |value| (*value).into(), |value: u32| [value as f32]);
plain!(Vec3: Type::Vector(3), "three numbers" like "[0, 1, 0]", |value| numbers(value).map(Vec3::from_array),
    |value| (*value).into(), |value: Vec3| value.to_array());
plain!(UVec2 where IS_WHOLE: Type::Vector(2), "two whole numbers" like "[1280, 720]",
    |value| if let [x, y] = value.as_list()? { Some(UVec2::new(whole(x)?, whole(y)?)) } else { None },
    |value| value.to_array().into(), |value: UVec2| value.as_vec2().to_array());
plain!(Vec2: Type::Vector(2), "two numbers" like "[16, 8]", |value| numbers(value).map(Vec2::from_array),
    |value| (*value).into(), |value: Vec2| value.to_array());
// Always a colour, which is opaque unless it has a fourth number.
plain!(Vec4: Type::Vector(4), "a colour of three or four numbers" like "[1, 0.5, 0, 1]",
    |value| numbers(value).map(Vec4::from_array).or_else(|| Some(Vec3::from_array(numbers(value)?).extend(1.0))),
    |value| (*value).into(), |value: Vec4| value.to_array());
plain!(IVec3 where IS_WHOLE: Type::Vector(3), "three whole numbers" like "[0, 64, -16]",
    |value| if let [x, y, z] = value.as_list()? { Some(IVec3::new(signed(x)?, signed(y)?, signed(z)?)) } else { None },
    |value| value.to_array().into(), |value: IVec3| value.as_vec3().to_array());

impl Property for Quat {
    fn kind() -> Type {
        Type::Rotation
    }

    fn read(&mut self, value: &Value, _: &mut Vec<Misfit>) -> Fit {
        if let Some(degrees) = numbers::<3>(value) {
            finite(&degrees)?;
            *self = rotation_from_degrees(degrees.into());
            return Ok(());
        }
        let expected = || Misfit::expected("three angles in degrees or a quaternion", value, "[0, 90, 0]");
        let given = Quat::from_array(numbers(value).ok_or_else(expected)?);
        given.check()?;
        // Left alone when it is near enough, so that reading what was written changes no bit.
        *self = if (given.length_squared() - 1.0).abs() < 1e-6 { given } else { given.normalize() };
        Ok(())
    }

    fn to_value(&self) -> Value {
        (*self).into()
    }

    fn check(&self) -> Fit {
        finite(&self.to_array())?;
        if Vec4::from(*self).length_squared().is_normal() {
            return Ok(());
        }
        Err(Misfit::new("this quaternion has no direction", "use [0, 0, 0, 1] for no rotation"))
    }
}

impl<T: Cooked> Property for Ref<T> {
    fn kind() -> Type {
        Type::Asset(T::KIND)
    }

    fn read(&mut self, value: &Value, _: &mut Vec<Misfit>) -> Fit {
        let expected = || {
            Misfit::expected(&format!("the name of a {}", T::KIND), value, "a path from assets/, in quotes")
        };
        *self = value.as_text().filter(|text| !text.is_empty()).ok_or_else(expected)?.into();
        Ok(())
    }

    fn to_value(&self) -> Value {
        self.as_str().into()
    }

    fn visit_assets<'a>(&'a self, path: &mut Vec<&'a str>, visit: &mut AssetVisitor) {
        visit(path, T::KIND, self.name());
    }
}

impl Property for Value {
    fn kind() -> Type {
        Type::Any
    }

    fn read(&mut self, value: &Value, _: &mut Vec<Misfit>) -> Fit {
        self.clone_from(value);
        Ok(())
    }

    fn to_value(&self) -> Value {
        self.clone()
    }

    fn check(&self) -> Fit {
        fn shallow(value: &Value, depth_left: usize) -> bool {
            match value {
                Value::List(values) => {
                    depth_left > 0 && values.iter().all(|value| shallow(value, depth_left - 1))
                }
                Value::Table(fields) => {
                    depth_left > 0 && fields.iter().all(|(_, value)| shallow(value, depth_left - 1))
                }
                _ => true,
            }
        }
        if shallow(self, limits::VALUE_DEPTH) {
            return Ok(());
        }
        Err(Misfit::new(format!("values nest more than {} deep", limits::VALUE_DEPTH), "flatten them"))
    }

    fn field(&self, path: &[&str]) -> Option<Value> {
        path.iter().try_fold(self, |value, name| value.get(name)).cloned()
    }
}

/// `false` switches a part off, and `true` switches a component on with its defaults.
impl<T: Property + Default> Property for Option<T> {
    const IS_WHOLE: bool = T::IS_WHOLE;

    fn kind() -> Type {
        Type::Optional(Box::new(T::kind()))
    }

    fn read(&mut self, value: &Value, unknown: &mut Vec<Misfit>) -> Fit {
        match (value, T::kind()) {
            (Value::Bool(_), Type::Bool | Type::Choice(_)) => {
                return self.get_or_insert_default().read(value, unknown);
            }
            (Value::Nil | Value::Bool(false), _) => *self = None,
            (Value::Bool(true), Type::Component { .. }) => *self = Some(self.take().unwrap_or_default()),
            _ => return self.get_or_insert_default().read(value, unknown),
        }
        Ok(())
    }

    fn to_value(&self) -> Value {
        self.as_ref().map_or(Value::Nil, T::to_value)
    }

    fn check(&self) -> Fit {
        self.as_ref().map_or(Ok(()), T::check)
    }

    fn follow(&mut self, old: &Self, new: &Self) {
        match (self.as_mut(), old, new) {
            (Some(own), Some(old), Some(new)) => own.follow(old, new),
            _ if old != new => self.clone_from(new),
            _ => {}
        }
    }

    fn field(&self, path: &[&str]) -> Option<Value> {
        match self {
            Some(inner) => inner.field(path),
            None => T::default().field(path).map(|_| Value::Nil),
        }
    }

    fn visit_assets<'a>(&'a self, path: &mut Vec<&'a str>, visit: &mut AssetVisitor) {
        self.iter().for_each(|inner| inner.visit_assets(path, visit));
    }

    fn numbers(&self, visit: &mut dyn FnMut(f64)) {
        self.iter().for_each(|inner| inner.numbers(visit));
    }
}

/// For components that few nodes have, so that the others stay small.
impl<T: Property> Property for Box<T> {
    fn kind() -> Type {
        T::kind()
    }

    fn read(&mut self, value: &Value, unknown: &mut Vec<Misfit>) -> Fit {
        T::read(self, value, unknown)
    }

    fn to_value(&self) -> Value {
        T::to_value(self)
    }

    fn check(&self) -> Fit {
        T::check(self)
    }

    fn follow(&mut self, old: &Self, new: &Self) {
        T::follow(self, old, new);
    }

    fn field(&self, path: &[&str]) -> Option<Value> {
        T::field(self, path)
    }

    fn visit_assets<'a>(&'a self, path: &mut Vec<&'a str>, visit: &mut AssetVisitor) {
        T::visit_assets(self, path, visit);
    }
}

/// A lone value stands for a list of one.
impl<T: Property + Default> Property for Vec<T> {
    const IS_WHOLE: bool = T::IS_WHOLE;

    fn kind() -> Type {
        Type::List(Box::new(T::kind()))
    }

    fn read(&mut self, value: &Value, unknown: &mut Vec<Misfit>) -> Fit {
        self.clear();
        for (index, value) in value.as_list().unwrap_or(std::slice::from_ref(value)).iter().enumerate() {
            let mut element = T::default();
            read_field(&mut element, &index.to_string(), value, unknown)?;
            self.push(element);
        }
        Ok(())
    }

    fn to_value(&self) -> Value {
        Value::List(self.iter().map(T::to_value).collect())
    }

    fn check(&self) -> Fit {
        self.iter().enumerate().try_for_each(|(index, element)| {
            element.check().map_err(|misfit| misfit.under(&index.to_string()))
        })
    }

    fn visit_assets<'a>(&'a self, path: &mut Vec<&'a str>, visit: &mut AssetVisitor) {
        self.iter().for_each(|element| element.visit_assets(path, visit));
    }
}

/// Nothing, under a name, removes that entry.
impl<T: Property + Default> Property for Named<T> {
    fn kind() -> Type {
        Type::Named(Box::new(T::kind()))
    }

    fn read(&mut self, value: &Value, unknown: &mut Vec<Misfit>) -> Fit {
        let Value::Table(entries) = value else {
            return Err(Misfit::expected("a table", value, "{ name = … }"));
        };
        if self.len() + entries.len() > limits::TABLE_ENTRIES {
            return Err(Misfit::new(
                format!("the table has more than {} entries", limits::TABLE_ENTRIES),
                "split it",
            ));
        }
        for (name, value) in entries.iter() {
            if *value == Value::Nil {
                self.remove(name);
            } else {
                let mut entry = T::default();
                read_field(&mut entry, name, value, unknown)?;
                self.insert(name, entry);
            }
        }
        Ok(())
    }

    fn to_value(&self) -> Value {
        Value::Table(self.iter().map(|(name, entry)| (name, entry.to_value())).collect())
    }

    fn check(&self) -> Fit {
        self.iter().try_for_each(|(name, entry)| entry.check().map_err(|misfit| misfit.under(name)))
    }

    fn follow(&mut self, old: &Self, new: &Self) {
        old.names().filter(|name| new.get(name).is_none()).for_each(|name| _ = self.remove(name));
        for (name, entry) in new.iter().filter(|(name, entry)| old.get(name) != Some(entry)) {
            self.insert(name, entry.clone());
        }
    }

    fn field(&self, path: &[&str]) -> Option<Value> {
        self.get(path.first()?).map_or(Some(Value::Nil), |entry| get(entry, &path[1..]))
    }

    fn visit_assets<'a>(&'a self, path: &mut Vec<&'a str>, visit: &mut AssetVisitor) {
        for (name, entry) in self.iter() {
            path.push(name);
            entry.visit_assets(path, visit);
            path.pop();
        }
    }
}
