//! A place in an authored file: what is written there, and what that comes to.

use std::rc::Rc;

use maquette_format::Value;

use super::spec::{Shape, Spec};

/// One step of the way to a slot.
#[derive(Clone)]
pub struct Step {
    pub key: String,
    pub spec: Rc<Spec>,
    /// What holds while nothing is written: a default, or the value of a construct, a material or an ancestor.
    pub fallback: Value,
}

#[derive(Clone)]
pub struct Slot {
    /// The root comes first.
    pub steps: Vec<Rc<Step>>,
    /// `Nil` if nothing is.
    pub written: Value,
    /// What it comes to, spelt out.
    pub value: Value,
    /// Whether `value` is what is written, and not the fallback.
    is_own: bool,
    /// The fallback, spelt out; `Nil` if what is written has taken its place as a whole.
    below: Value,
}

impl Step {
    pub fn value_with(&self, written: &Value) -> Value {
        self.spec.spelt_out(written).or_else(|| self.spec.spelt_out(&self.fallback)).unwrap_or_default()
    }
}

pub fn path_of(steps: &[Rc<Step>]) -> String {
    Vec::from_iter(steps[1..].iter().map(|step| step.key.as_str())).join(".")
}

pub fn inside<'a>(value: &'a Value, key: &str) -> Option<&'a Value> {
    value.get(key).or_else(|| value.as_list()?.get(key.parse::<usize>().ok()?))
}

impl Slot {
    pub fn root(spec: Rc<Spec>, written: Value, fallback: Value) -> Self {
        Self::after(&[], Step { key: String::new(), spec, fallback }, written)
    }

    fn after(steps: &[Rc<Step>], mut step: Step, written: Value) -> Self {
        let shown = if written == Value::Nil { &step.fallback } else { &written };
        if let Some(fitted) = step.spec.fitted_to(shown) {
            step.spec = Rc::new(fitted);
        }
        let (own, fallback) = (step.spec.spelt_out(&written), step.spec.spelt_out(&step.fallback));
        let below = fallback.clone().filter(|_| step.spec.is_partial() || written == Value::Nil);
        Self {
            steps: steps.iter().cloned().chain([Rc::new(step)]).collect(),
            written,
            is_own: own.is_some(),
            value: own.or(fallback).unwrap_or_default(),
            below: below.unwrap_or_default(),
        }
    }

    pub fn step(&self) -> &Step {
        &self.steps[self.steps.len() - 1]
    }

    pub fn spec(&self) -> &Spec {
        &self.step().spec
    }

    pub fn is_written(&self) -> bool {
        self.written != Value::Nil
    }

    /// A field, an entry or an element.
    pub fn child(&self, key: &str, spec: &Rc<Spec>) -> Self {
        self.child_with(key, spec, inside(&self.value, key).filter(|_| self.is_own))
    }

    /// The same, as it would be with something else written in it.
    pub fn child_with(&self, key: &str, spec: &Rc<Spec>, written: Option<&Value>) -> Self {
        let fallback = inside(&self.below, key).unwrap_or(&spec.default).clone();
        let step = Step { key: key.into(), spec: spec.clone(), fallback };
        Self::after(&self.steps, step, written.cloned().unwrap_or_default())
    }

    pub fn field(&self, name: &str) -> Option<Self> {
        self.spec().fields().iter().find(|field| field.name == name).map(|field| self.child(name, field))
    }

    /// One of the numbers of a vector, a colour or a ramp.
    pub fn number(&self, index: usize) -> Self {
        let spec =
            Spec { shape: Shape::Number, is_optional: false, default: Value::Nil, ..self.spec().clone() };
        self.child(&index.to_string(), &Rc::new(spec))
    }

    /// As in `light.color.0`, which is also how problems name it.
    pub fn path(&self) -> String {
        path_of(&self.steps)
    }

    /// The keys of what it holds, in a table those of its fallback too.
    pub fn keys(&self) -> Vec<String> {
        if let Value::List(elements) = &self.value {
            return (0..elements.len()).map(|index| index.to_string()).collect();
        }
        let mut keys = keys_of(&self.below);
        keys.extend(keys_of(&self.value).into_iter().filter(|key| self.below.get(key).is_none()));
        keys
    }

    /// Adds the paths at which `other`, the same slot of another node, comes to something else.
    pub fn differences(&self, other: &Self, found: &mut impl Extend<String>) {
        let both = |key: &str, spec: &Rc<Spec>, found: &mut _| {
            if inside(&self.value, key) != inside(&other.value, key) {
                self.child(key, spec).differences(&other.child(key, spec), found);
            }
        };
        match (&self.spec().shape, &self.value, &other.value) {
            (_, own, others) if own == others => {}
            (Shape::Component(fields), Value::Table(_), Value::Table(_)) => {
                fields.iter().for_each(|field| both(&field.name, field, found));
            }
            (Shape::Named(entry), Value::Table(_), Value::Table(_)) => {
                self.keys().iter().chain(&other.keys()).for_each(|key| both(key, entry, found));
            }
            (Shape::Numbers(_) | Shape::Rotation, Value::List(own), Value::List(others)) => {
                let differing = (0..own.len()).filter(|&index| own.get(index) != others.get(index));
                found.extend(differing.map(|index| format!("{}.{index}", self.path())));
            }
            _ => found.extend([self.path()]),
        }
    }
}

pub fn keys_of(value: &Value) -> Vec<String> {
    if let Value::Table(entries) = value { entries.names().map(String::from).collect() } else { Vec::new() }
}
