//! Quaternions and colours. Like Luau's own vectors they cannot be changed, so sharing one is safe.

use glam::{Quat, Vec3, Vec4};
use maquette_core::{color::from_hex, rotation_from_degrees, rotation_to_degrees, rotation_towards};
use mlua::{FromLua, IntoLua, Lua, MetaMethod, UserData, UserDataFields, UserDataMethods, Value};

use crate::{
    convert::{Real, Turn, V3, expected, not_finite, number_of},
    declare::Api,
    host::refuse,
};

#[derive(Clone, Copy)]
pub struct Rotation(pub Quat);

/// Linear, with alpha.
#[derive(Clone, Copy)]
pub struct Color(pub Vec4);

impl Rotation {
    pub fn new(parts: Vec4) -> mlua::Result<Self> {
        match parts.try_normalize() {
            // Left alone when it is near enough, so that reading what was written changes no bit.
            Some(_) if (parts.length_squared() - 1.0).abs() < 1e-6 => Ok(Self(Quat::from_vec4(parts))),
            Some(unit) => Ok(Self(Quat::from_vec4(unit))),
            None => refuse("this quaternion has no direction", "use quaternion.identity for no rotation"),
        }
    }
}

impl UserData for Rotation {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        fields.add_meta_field("__type", "Quaternion");
        for (at, name) in ["x", "y", "z", "w"].into_iter().enumerate() {
            fields.add_field_method_get(name, move |_, this| Ok(this.0.to_array()[at]));
        }
    }

    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_meta_method(MetaMethod::Mul, |lua, this, other: Value| match other {
            Value::Vector(_) => V3(this.0 * V3::from_lua(other, lua)?.0).into_lua(lua),
            _ => Self((this.0 * Turn::from_lua(other, lua)?.0).normalize()).into_lua(lua),
        });
        methods.add_meta_method(MetaMethod::Eq, |_, this, other: mlua::AnyUserData| {
            Ok(other.borrow::<Self>().is_ok_and(|other| this.0 == other.0))
        });
        methods.add_meta_method(MetaMethod::ToString, |_, Self(it), ()| {
            Ok(format!("{}, {}, {}, {}", it.x, it.y, it.z, it.w))
        });
        methods.add_method("inverse", |_, this, ()| Ok(Self(this.0.inverse())));
        methods.add_method("slerp", |_, this, (Turn(to), Real(share)): (Turn, Real)| {
            Self::new(this.0.slerp(to, share).into())
        });
        methods.add_method("angle_to", |_, this, Turn(other): Turn| Ok(degrees_between(this.0, other)));
        methods.add_method("to_euler", |_, this, ()| Ok(V3(rotation_to_degrees(this.0))));
    }
}

/// By the arc tangent, which keeps its digits for small angles where the arc cosine does not.
pub fn degrees_between(from: Quat, to: Quat) -> f32 {
    let turn = from.inverse() * to;
    (2.0 * turn.xyz().length().atan2(turn.w.abs())).to_degrees()
}

impl Color {
    fn new(parts: Vec4) -> mlua::Result<Self> {
        if parts.is_finite() { Ok(Self(parts)) } else { not_finite() }
    }
}

impl FromLua for Color {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        match (&value, number_of(&value)) {
            (Value::UserData(data), _) if data.is::<Self>() => Ok(*data.borrow::<Self>()?),
            (Value::Table(list), _) if list.raw_len() == 4 => {
                Self::new(Vec4::new(list.raw_get(1)?, list.raw_get(2)?, list.raw_get(3)?, list.raw_get(4)?))
            }
            (Value::Vector(_) | Value::Table(_), _) => Self::new(V3::from_lua(value, lua)?.0.extend(1.0)),
            (_, Some(grey)) => Self::new(Vec3::splat(grey as f32).extend(1.0)),
            _ => expected("a colour", &value, "write something like color.create(1, 0.5, 0, 1)"),
        }
    }
}

impl UserData for Color {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        fields.add_meta_field("__type", "Color");
        for (at, name) in ["r", "g", "b", "a"].into_iter().enumerate() {
            fields.add_field_method_get(name, move |_, this| Ok(this.0[at]));
        }
    }

    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_meta_function(MetaMethod::Mul, |_, (Self(a), Self(b)): (Self, Self)| Self::new(a * b));
        methods.add_meta_method(MetaMethod::Eq, |_, this, other: mlua::AnyUserData| {
            Ok(other.borrow::<Self>().is_ok_and(|other| this.0 == other.0))
        });
        methods.add_meta_method(MetaMethod::ToString, |_, Self(it), ()| {
            Ok(format!("{}, {}, {}, {}", it.x, it.y, it.z, it.w))
        });
        methods.add_method("lerp", |_, this, (Self(to), Real(share)): (Self, Real)| {
            Self::new(this.0.lerp(to, share))
        });
    }
}

pub fn declare(api: &mut Api) -> mlua::Result<()> {
    api.section("Quaternions and colours");
    api.value(
        (
            "quaternion.identity",
            "Quaternion",
            "No rotation. `a * b` turns by `b` and then `a`; `a * v` turns a vector.",
        ),
        Rotation(Quat::IDENTITY),
    )?;
    let doc = (
        "quaternion.create",
        "(x: number, y: number, z: number, w: number): Quaternion",
        "From its parts, made of length 1.",
    );
    api.with_host(doc, |_, _, (Real(x), Real(y), Real(z), Real(w))| Rotation::new(Vec4::new(x, y, z, w)))?;
    let doc =
        ("quaternion.euler", "(x: number, y: number, z: number): Quaternion", "From degrees, as in a level.");
    api.function(doc, |_, (Real(x), Real(y), Real(z))| {
        Ok(Rotation(rotation_from_degrees(Vec3::new(x, y, z))))
    })?;
    let doc = (
        "quaternion.axis_angle",
        "(axis: vector, degrees: number): Quaternion",
        "A right-handed turn about an axis.",
    );
    api.function(doc, |_, (V3(axis), Real(degrees))| {
        Ok(Rotation(
            axis.try_normalize()
                .map_or(Quat::IDENTITY, |axis| Quat::from_axis_angle(axis, degrees.to_radians())),
        ))
    })?;
    let doc = (
        "quaternion.looking",
        "(direction: vector, up: vector?): Quaternion",
        "Points +Z along `direction`.",
    );
    api.function(doc, |_, (V3(direction), up): (V3, Option<V3>)| {
        Ok(Rotation(rotation_towards(direction, up.map_or(Vec3::Y, |up| up.0))))
    })?;
    for doc in [
        ("Quaternion.x", "number", "Its first part."),
        ("Quaternion.y", "number", "Its second."),
        ("Quaternion.z", "number", "Its third."),
        ("Quaternion.w", "number", "Its real part."),
        ("Quaternion:inverse", "(): Quaternion", "The turn back."),
        (
            "Quaternion:slerp",
            "(to: Quaternion, share: number): Quaternion",
            "A share of the shortest way to another.",
        ),
        ("Quaternion:angle_to", "(other: Quaternion): number", "The degrees of that way."),
        ("Quaternion:to_euler", "(): vector", "Degrees about X, Y and Z."),
    ] {
        api.describe(doc);
    }

    let doc = (
        "color.create",
        "(r: number, g: number, b: number, a: number?): Color",
        "From linear numbers. Times a number, it is brighter with the same alpha.",
    );
    api.function(doc, |_, (Real(r), Real(g), Real(b), a): (Real, Real, Real, Option<Real>)| {
        Ok(Color(Vec4::new(r, g, b, a.map_or(1.0, |a| a.0))))
    })?;
    api.with_host(
        (
            "color.hex",
            "(text: string): Color",
            "From sRGB as paint programs write it, such as `\"#ff8800\"`.",
        ),
        |_, _, text: String| {
            from_hex(text.trim_start_matches('#')).map(Color).map_or_else(
                || refuse(format!("{text:?} is not a colour"), "write 3, 4, 6 or 8 hex digits"),
                Ok,
            )
        },
    )?;
    for doc in [
        ("Color.r", "number", "Red."),
        ("Color.g", "number", "Green."),
        ("Color.b", "number", "Blue."),
        ("Color.a", "number", "Alpha."),
        ("Color:lerp", "(to: Color, share: number): Color", "A share of the way to another."),
    ] {
        api.describe(doc);
    }
    Ok(())
}
