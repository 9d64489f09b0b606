//! Numbers and colours that are spaced evenly from 0 to 1, with straight lines between them.

use glam::Vec4;

use crate::{
    Value, limits,
    property::{Fit, Misfit, Property, Type, types::finite},
};

/// One or more numbers, spaced evenly from 0 to 1. It converts from a number or an array.
///
/// ```
/// # use maquette::{glam::*, *};
/// assert_eq!(Ramp::from([0.0, 4.0, 2.0]).at(0.75), 3.0);
/// ```
#[derive(Clone, PartialEq, Debug)]
pub struct Ramp(Vec<f32>);

/// One or more linear RGBA colours, spaced evenly from 0 to 1. It converts from a colour or an array of them.
///
/// ```
/// # use maquette::{glam::*, *};
/// let fire = Gradient::from([Vec4::new(1.0, 0.8, 0.2, 1.0), Vec4::new(1.0, 0.1, 0.0, 0.0)]);
/// assert_eq!(fire.keys().len(), 2);
/// ```
#[derive(Clone, PartialEq, Debug)]
pub struct Gradient(Vec<Vec4>);

impl Ramp {
    /// The numbers, from first to last.
    pub fn keys(&self) -> &[f32] {
        &self.0
    }

    /// The number at `fraction` of the way from the first key to the last.
    #[inline]
    pub fn at(&self, fraction: f32) -> f32 {
        let Some(last) = self.0.len().checked_sub(1) else { return 0.0 };
        let place = fraction.clamp(0.0, 1.0) * last as f32;
        let (before, after) = (self.0[place as usize], self.0[last.min(place as usize + 1)]);
        before + (after - before) * (place - place as usize as f32)
    }
}

impl Gradient {
    /// The colours, from first to last.
    pub fn keys(&self) -> &[Vec4] {
        &self.0
    }
}

fn check_count(keys: usize) -> Fit {
    if (1..=limits::RAMP_KEYS).contains(&keys) {
        return Ok(());
    }
    Err(Misfit::new(format!("it has {keys} keys"), format!("give it from 1 to {}", limits::RAMP_KEYS)))
}

fn numbers(value: &Value) -> Option<Vec<f32>> {
    let list = value.as_list().unwrap_or(std::slice::from_ref(value));
    list.iter().map(|value| value.as_number().map(|number| number as f32)).collect()
}

fn color(value: &Value) -> Option<Vec4> {
    match numbers(value)?[..] {
        [grey] => Some(Vec4::new(grey, grey, grey, 1.0)),
        [r, g, b] => Some(Vec4::new(r, g, b, 1.0)),
        [r, g, b, a] => Some(Vec4::new(r, g, b, a)),
        _ => None,
    }
}

fn read_ramp(value: &Value) -> Result<Vec<f32>, Misfit> {
    numbers(value).ok_or_else(|| Misfit::expected("a number or a list of numbers", value, "1 or [0.5, 2]"))
}

fn read_gradient(value: &Value) -> Result<Vec<Vec4>, Misfit> {
    let several = value.as_list().filter(|list| list.iter().all(|key| key.as_list().is_some()));
    let keys: Option<_> = several.unwrap_or(std::slice::from_ref(value)).iter().map(color).collect();
    keys.ok_or_else(|| Misfit::expected("a colour or a list of colours", value, "[[1, 1, 0], [1, 0, 0, 0]]"))
}

macro_rules! keyed {
    ($name:ident of $key:ty, $kind:expr, $read:ident, $write:expr) => {
        impl From<$key> for $name {
            fn from(key: $key) -> Self {
                Self(vec![key])
            }
        }

        impl<const N: usize> From<[$key; N]> for $name {
            fn from(keys: [$key; N]) -> Self {
                Self(keys.into())
            }
        }

        impl From<Vec<$key>> for $name {
            fn from(keys: Vec<$key>) -> Self {
                Self(keys)
            }
        }

        impl Property for $name {
            fn kind() -> Type {
                Type::List(Box::new($kind))
            }

            fn read(&mut self, value: &Value, _: &mut Vec<Misfit>) -> Fit {
                self.0 = $read(value)?;
                Ok(())
            }

            fn to_value(&self) -> Value {
                Value::List(self.0.iter().map($write).collect())
            }

            fn check(&self) -> Fit {
                check_count(self.0.len()).and_then(|()| finite(bytemuck::cast_slice(&self.0)))
            }

            fn numbers(&self, visit: &mut dyn FnMut(f64)) {
                bytemuck::cast_slice::<_, f32>(&self.0).iter().for_each(|&number| visit(number.into()));
            }
        }
    };
}

keyed!(Ramp of f32, Type::Number, read_ramp, |&key| key.into());
keyed!(Gradient of Vec4, Type::Vector(4), read_gradient, |key| key.to_array().into());
