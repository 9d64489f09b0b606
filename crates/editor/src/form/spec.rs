//! The table of properties as a form needs it: for each row, the shape of its editor.

use std::{ops::RangeInclusive, rc::Rc};

use glam::Quat;
use maquette_core::rotation_to_degrees;
use maquette_format::{
    Kind, Param, Texture, Value,
    property::{Field, Property, Subject, Type},
};

#[derive(Clone)]
pub enum Shape {
    Bool,
    Number,
    Text,
    Numbers(usize),
    /// Of three or four numbers.
    Color(usize),
    Rotation,
    Choice(&'static [&'static str]),
    Asset(Kind),
    Ramp,
    Gradient,
    /// A shader parameter that no shader is known to ask for. Its value tells its shape.
    Param,
    /// The same for any value.
    Any,
    Override,
    List(Rc<Spec>),
    Named(Rc<Spec>),
    Component(Rc<[Rc<Spec>]>),
}

/// What one row holds.
#[derive(Clone)]
pub struct Spec {
    pub name: String,
    pub shape: Shape,
    pub is_optional: bool,
    pub default: Value,
    pub range: RangeInclusive<f64>,
    pub is_whole: bool,
    pub names: Option<Subject>,
    pub help: String,
}

/// What an `f32` can hold, in round figures.
const ANY_NUMBER: RangeInclusive<f64> = -3e38..=3e38;

impl Spec {
    pub fn new(name: &str, shape: Shape, default: Value) -> Self {
        let (name, range, help) = (name.into(), ANY_NUMBER, String::new());
        Self { name, shape, is_optional: false, default, range, is_whole: false, names: None, help }
    }

    /// A whole file, or a whole node.
    pub fn of<T: Property>() -> Self {
        Self::of_type("", &T::kind(), empty_table())
    }

    pub fn of_type(name: &str, kind: &Type, default: Value) -> Self {
        let mut spec = Self::new(name, Shape::Any, default);
        spec.take_shape(kind);
        spec
    }

    fn of_field(field: Field) -> Self {
        let Field { name, kind, default, range, help, is_whole, names } = field;
        let usual = match kind {
            Type::Integer => 0.0..=f64::from(u32::MAX),
            Type::Optional(ref inner) if matches!(**inner, Type::Integer) => 0.0..=f64::from(u32::MAX),
            _ if is_whole => f64::from(i32::MIN)..=f64::from(i32::MAX),
            _ => ANY_NUMBER,
        };
        let range =
            range.map_or(usual.clone(), |own| own.start().max(*usual.start())..=own.end().min(*usual.end()));
        let mut spec =
            Self { range, is_whole, names, help: help.into(), ..Self::new(name, Shape::Any, default) };
        spec.take_shape(&kind);
        spec
    }

    fn take_shape(&mut self, kind: &Type) {
        let inner = |kind: &Type| {
            let mut inner = Self { default: Value::Nil, is_optional: false, ..self.clone() };
            inner.take_shape(kind);
            Rc::new(inner)
        };
        self.shape = match kind {
            Type::Optional(inner) => {
                self.is_optional = true;
                return self.take_shape(inner);
            }
            Type::Bool => Shape::Bool,
            Type::Number | Type::Integer => Shape::Number,
            Type::Text => Shape::Text,
            // In the table, four numbers are always a colour.
            Type::Vector(4) => Shape::Color(4),
            Type::Vector(count) => Shape::Numbers(*count),
            Type::Color => Shape::Color(3),
            Type::Scale => Shape::Numbers(3),
            Type::Rotation => Shape::Rotation,
            Type::Choice(words) => Shape::Choice(words),
            Type::Asset(kind) => Shape::Asset(*kind),
            Type::Param => Shape::Param,
            Type::Override => Shape::Override,
            Type::Any => Shape::Any,
            Type::List(element) => match **element {
                Type::Number => Shape::Ramp,
                Type::Vector(4) => Shape::Gradient,
                _ => Shape::List(inner(element)),
            },
            Type::Named(entry) => Shape::Named(inner(entry)),
            Type::Component { fields, .. } => {
                Shape::Component(fields().into_iter().map(|field| Rc::new(Self::of_field(field))).collect())
            }
        };
    }

    pub fn fields(&self) -> &[Rc<Self>] {
        if let Shape::Component(fields) = &self.shape { fields } else { &[] }
    }

    /// Whether it takes what it leaves out from its fallback, as the table's components and maps do.
    pub fn is_partial(&self) -> bool {
        match self.shape {
            Shape::Component(_) => self.default == Value::Nil || self.default == empty_table(),
            Shape::Named(_) => self.default == empty_table(),
            _ => false,
        }
    }

    /// The kind of asset that this is, or that it cannot do without, as a texture its image.
    pub fn main_asset(&self) -> Option<Kind> {
        match (&self.shape, self.fields().first()) {
            (Shape::Asset(kind), _) => Some(*kind),
            (_, Some(first)) if !first.is_optional => first.main_asset(),
            _ => None,
        }
    }

    /// For a row whose value tells its shape: the row that edits `value`.
    pub fn fitted_to(&self, value: &Value) -> Option<Self> {
        let any = || Rc::new(Self::new("", Shape::Any, Value::Nil));
        let count = Param::from_numeric(value).map(|param| param.numbers().len());
        let is_flat = value.as_list().is_some_and(|list| list.iter().all(|it| it.as_number().is_some()));
        let shape = match (&self.shape, value, count) {
            (Shape::Param | Shape::Any, Value::Bool(_), _) => Shape::Bool,
            (Shape::Param | Shape::Any, Value::Number(_), _) => Shape::Number,
            (Shape::Param, _, Some(count)) => shape_of_numbers(&self.name, count),
            (Shape::Param, ..) if value.get("color").is_some() => Shape::Color(4),
            (Shape::Param, ..) => Self::of::<Texture>().shape,
            (Shape::Any, _, Some(count @ 2..=4)) if is_flat => shape_of_numbers(&self.name, count),
            (Shape::Any, Value::List(_), _) => Shape::List(any()),
            (Shape::Any, Value::Table(_), _) => Shape::Named(any()),
            (Shape::Any, ..) => Shape::Text,
            _ => return None,
        };
        Some(Self { shape, ..self.clone() })
    }

    /// What a row gets when it is first given a value.
    pub fn first_value(&self) -> Value {
        let near = |number: f64| Value::from(number.clamp(*self.range.start(), *self.range.end()));
        match &self.shape {
            Shape::Bool => true.into(),
            Shape::Number | Shape::Param | Shape::Any | Shape::Ramp => near(1.0),
            Shape::Text | Shape::Asset(_) => "".into(),
            Shape::Numbers(count) => Value::List(vec![near(0.0); *count]),
            Shape::Rotation => [0; 3].into(),
            Shape::Color(count) => Value::List(vec![near(1.0); *count]),
            Shape::Gradient => [1; 4].into(),
            Shape::Choice(words) => words[0].into(),
            Shape::List(_) => Value::List(Vec::new()),
            Shape::Override | Shape::Named(_) | Shape::Component(_) => empty_table(),
        }
    }

    /// `value` with its short forms spelt out and its rotation in degrees; nothing if it does not fit.
    pub fn spelt_out(&self, value: &Value) -> Option<Value> {
        let list = |numbers: Vec<f64>| Value::List(numbers.into_iter().map(Value::from).collect());
        Some(match (&self.shape, value) {
            (_, Value::Nil) => return None,
            (Shape::Param | Shape::Any, _) | (Shape::Bool, Value::Bool(_)) => value.clone(),
            (Shape::Bool, Value::Number(number)) => (*number != 0.0).into(),
            (Shape::Choice(words), _) => words[maquette_format::property::choose(value, words).ok()?].into(),
            (_, Value::Bool(false)) if self.is_optional => Value::Nil,
            (Shape::Number, Value::Number(_)) | (Shape::Text | Shape::Asset(_), Value::Text(_)) => {
                value.clone()
            }
            (Shape::Numbers(count), _) => list(match numbers_in(value)?[..] {
                [one] => vec![one; *count],
                ref all if all.len() == *count => all.into(),
                _ => return None,
            }),
            (Shape::Color(count), _) => list(color_in(value)?[..*count].into()),
            (Shape::Rotation, _) => match numbers_in(value)?[..] {
                [_, _, _] => value.clone(),
                [x, y, z, w] => {
                    let turn = Quat::from_vec4(glam::DVec4::new(x, y, z, w).as_vec4().try_normalize()?);
                    list(
                        rotation_to_degrees(turn)
                            .to_array()
                            .map(|it| (f64::from(it) * 1e3).round() / 1e3 + 0.0)
                            .into(),
                    )
                }
                _ => return None,
            },
            (Shape::Ramp, _) => list(numbers_in(value).filter(|keys| !keys.is_empty())?),
            (Shape::Gradient, _) => {
                let several =
                    value.as_list().filter(|keys| keys.first().is_some_and(|it| it.as_list().is_some()));
                let keys = several.unwrap_or(std::slice::from_ref(value)).iter();
                Value::List(keys.map(|key| Some(color_in(key)?.into())).collect::<Option<_>>()?)
            }
            (Shape::List(_), Value::List(_)) => value.clone(),
            (Shape::List(_), lone) => Value::List(vec![lone.clone()]),
            (Shape::Override | Shape::Named(_) | Shape::Component(_), Value::Table(_)) => value.clone(),
            (Shape::Component(_), Value::Bool(true)) => empty_table(),
            // A lone text stands for a component's first field.
            (Shape::Component(fields), Value::Text(_)) => {
                Value::Table([(fields.first()?.name.as_str(), value.clone())].into_iter().collect())
            }
            _ => return None,
        })
    }
}

pub fn empty_table() -> Value {
    Value::Table(Default::default())
}

/// Nothing but its name says that a shader's or a script's numbers are a colour.
pub fn shape_of_numbers(name: &str, count: usize) -> Shape {
    const COLORS: [&str; 7] = ["color", "colour", "tint", "emissive", "glow", "albedo", "rgb"];
    let name = name.to_lowercase();
    match count {
        1 => Shape::Number,
        3 | 4 if COLORS.iter().any(|word| name.ends_with(word) || name.starts_with("colo")) => {
            Shape::Color(count)
        }
        _ => Shape::Numbers(count),
    }
}

/// Of a number, a list of them, a matrix's columns or a parameter's `{ color = … }`.
pub fn numbers_in(value: &Value) -> Option<Vec<f64>> {
    let value = value.get("color").unwrap_or(value);
    let outer = value.as_list().unwrap_or(std::slice::from_ref(value)).iter();
    outer.flat_map(|it| it.as_list().unwrap_or(std::slice::from_ref(it))).map(Value::as_number).collect()
}

pub fn color_in(value: &Value) -> Option<[f64; 4]> {
    match numbers_in(value)?[..] {
        [grey] => Some([grey, grey, grey, 1.0]),
        [r, g, b] => Some([r, g, b, 1.0]),
        [r, g, b, a] => Some([r, g, b, a]),
        _ => None,
    }
}

/// `cast_shadows` as "Cast shadows".
pub fn title(name: &str) -> String {
    let word = |word: &str| match word {
        "ssao" | "hud" | "fov" | "lod" | "fxaa" | "aces" | "uv" => word.to_uppercase(),
        _ => word.into(),
    };
    let spaced = Vec::from_iter(name.split('_').map(word)).join(" ");
    let mut letters = spaced.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
