//! The one table of properties.
//!
//! A component is declared once with [`component!`](crate::component): names, types, defaults, ranges and a line
//! of help. Its struct, its builder, the way it reads from a level, its CBOR and its reference docs all come
//! from that declaration.

mod declare;
pub(crate) mod types;

use std::ops::RangeInclusive;

use crate::{AssetName, Kind, Problem, ProblemKind, Value, nearest_name};

/// What a property holds.
#[derive(Clone, Debug)]
pub enum Type {
    Bool,
    Number,
    Integer,
    Text,
    Vector(usize),
    /// Linear RGB, or one number for a grey.
    Color,
    /// Three numbers, or one for all three.
    Scale,
    /// Three angles in degrees, or a quaternion.
    Rotation,
    Choice(&'static [&'static str]),
    Asset(Kind),
    /// A shader parameter: a number, a vector, a matrix or a texture.
    Param,
    /// Some of a node's properties.
    Override,
    Any,
    Optional(Box<Type>),
    List(Box<Type>),
    Named(Box<Type>),
    Component {
        name: &'static str,
        fields: fn() -> Vec<Field>,
    },
}

/// What a text property is the name of, so that an editor can offer a list.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Subject {
    Node,
    Joint,
    Clip,
    Action,
}

/// One row of the table.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: &'static str,
    pub kind: Type,
    pub default: Value,
    pub range: Option<RangeInclusive<f64>>,
    pub help: &'static str,
    /// Whether its numbers have no fractions.
    pub is_whole: bool,
    pub names: Option<Subject>,
}

/// A value that does not fit its property, with the way to it from the outermost table.
#[derive(Clone, Debug)]
pub struct Misfit {
    pub path: Vec<String>,
    fault: Fault,
}

#[derive(Clone, Debug)]
enum Fault {
    Worded(Problem),
    /// The last step of the path is none of these. Loading skips such fields, so the search for a near one waits.
    Unknown(&'static [&'static str]),
}

fn unknown_field(name: &str, known: &[&str]) -> Problem {
    let fix = match nearest_name(name, known.iter().copied()) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("remove it, or use one of: {}", known.join(", ")),
    };
    Problem::new(ProblemKind::Unknown, "unknown field", fix).warning()
}

impl Misfit {
    pub fn new(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { path: Vec::new(), fault: Fault::Worded(Problem::invalid(cause, fix)) }
    }

    pub fn expected(what: &str, found: &Value, example: &str) -> Self {
        let fix = match found.as_hex_color() {
            Some(color) => {
                let [r, g, b, a] = color.to_array().map(|share| (share * 1e4).round() / 1e4);
                format!(
                    "colours are linear numbers: write [{r}, {g}, {b}], or with alpha [{r}, {g}, {b}, {a}]"
                )
            }
            None => format!("write something like {example}"),
        };
        Self::new(format!("expected {what}, found {}", found.describe()), fix)
    }

    /// The warning for a field `name` that is none of `known`.
    pub fn unknown(name: &str, known: &[&str]) -> Self {
        Self { path: vec![name.into()], fault: Fault::Worded(unknown_field(name, known)) }
    }

    /// The same for a component's fields, at no cost until it is shown.
    pub fn undeclared(name: &str, declared: &'static [&'static str]) -> Self {
        Self { path: vec![name.into()], fault: Fault::Unknown(declared) }
    }

    /// The same misfit, seen from the table that holds it under `name`.
    pub fn under(mut self, name: &str) -> Self {
        self.path.insert(0, name.into());
        self
    }
}

#[doc(hidden)]
impl From<Misfit> for Problem {
    fn from(misfit: Misfit) -> Self {
        let problem = match misfit.fault {
            Fault::Worded(problem) => problem,
            Fault::Unknown(known) => unknown_field(misfit.path.last().map_or("", String::as_str), known),
        };
        if misfit.path.is_empty() {
            problem
        } else {
            problem.within(format_args!("`{}`", misfit.path.join(".")))
        }
    }
}

pub type Fit = Result<(), Misfit>;

/// Hears of each asset that a property names, with the way to it.
pub type AssetVisitor<'a> = dyn FnMut(&[&str], Kind, &AssetName) + 'a;

/// A type that a property can have.
pub trait Property: Clone + PartialEq {
    /// Whether its numbers have no fractions.
    const IS_WHOLE: bool = false;

    fn kind() -> Type;

    /// Takes `value` in. A table changes only the fields that it names; those that do not exist go to `unknown`.
    fn read(&mut self, value: &Value, unknown: &mut Vec<Misfit>) -> Fit;

    /// What [`read`](Self::read) turns a default into `self` with. A component leaves out fields at their default.
    fn to_value(&self) -> Value;

    /// Checks what the type alone does not: that numbers are finite and in range.
    fn check(&self) -> Fit {
        Ok(())
    }

    /// Makes the changes that lead from `old` to `new`, and keeps whatever else `self` has come to differ in.
    fn follow(&mut self, old: &Self, new: &Self) {
        if old != new {
            self.clone_from(new);
        }
    }

    /// A field by name, at its default too; nothing for a type without fields.
    fn field(&self, _path: &[&str]) -> Option<Value> {
        None
    }

    fn visit_assets<'a>(&'a self, _path: &mut Vec<&'a str>, _visit: &mut AssetVisitor) {}

    /// The numbers that a declared range applies to.
    fn numbers(&self, _visit: &mut dyn FnMut(f64)) {}
}

/// Reads a whole value from its default and checks it.
pub fn parse<T: Property + Default>(value: &Value, unknown: &mut Vec<Misfit>) -> Result<T, Misfit> {
    let mut parsed = T::default();
    parsed.read(value, unknown)?;
    parsed.check()?;
    Ok(parsed)
}

/// The value at `path` inside `property`; the whole of it for an empty path.
pub fn get<T: Property>(property: &T, path: &[&str]) -> Option<Value> {
    if path.is_empty() { Some(property.to_value()) } else { property.field(path) }
}

/// Sets the value at a dotted path such as `light.intensity`. On failure `property` may be partly changed.
pub fn set<T: Property>(property: &mut T, path: &str, value: Value) -> crate::Result<()> {
    let nested =
        path.rsplit('.').fold(value, |inner, name| Value::Table([(name, inner)].into_iter().collect()));
    let mut unknown = Vec::new();
    property.read(&nested, &mut unknown)?;
    match unknown.pop() {
        Some(misfit) => Err(Problem::from(misfit).with_severity(crate::Severity::Error)),
        None => Ok(property.check()?),
    }
}

/// Reads the field `name` of a table, and puts that name on whatever goes wrong below it.
pub fn read_field<T: Property>(field: &mut T, name: &str, value: &Value, unknown: &mut Vec<Misfit>) -> Fit {
    let first_new = unknown.len();
    let result = field.read(value, unknown).map_err(|misfit| misfit.under(name));
    unknown[first_new..].iter_mut().for_each(|misfit| misfit.path.insert(0, name.into()));
    result
}

pub fn check_range<T: Property>(field: &T, range: RangeInclusive<f64>) -> Fit {
    let mut outside = None;
    // Compared as f32, the type in which they are kept, so that a bound itself is inside.
    let (low, high) = (*range.start() as f32, *range.end() as f32);
    field.numbers(&mut |number| {
        outside = outside.or((!(low..=high).contains(&(number as f32))).then_some(number as f32))
    });
    let Some(number) = outside else { return Ok(()) };
    let fix = if high.is_finite() {
        format!("use a number from {low} to {high}")
    } else {
        format!("use {low} or more")
    };
    Err(Misfit::new(format!("{number} is out of range"), fix))
}

/// Lets one number stand for all three of a colour or a scale.
pub fn widen(value: &Value) -> std::borrow::Cow<'_, Value> {
    match value {
        Value::Number(number) => std::borrow::Cow::Owned([*number; 3].into()),
        other => std::borrow::Cow::Borrowed(other),
    }
}

/// Which of `words` the value is. `false` stands for `"none"`.
pub fn choose(value: &Value, words: &[&str]) -> Result<usize, Misfit> {
    let typed = if *value == Value::Bool(false) { Some("none") } else { value.as_text() };
    typed.and_then(|typed| words.iter().position(|word| word.eq_ignore_ascii_case(typed))).ok_or_else(|| {
        let all = format!(
            "use one of {}",
            words.iter().map(|word| format!("{word:?}")).collect::<Vec<_>>().join(", ")
        );
        let fix = match typed.and_then(|typed| nearest_name(typed, words.iter().copied())) {
            Some(nearest) => format!("did you mean {nearest:?}? Otherwise {all}"),
            None => all,
        };
        Misfit::new(format!("{} is not one of its choices", value.describe()), fix)
    })
}
