//! The numbers that channels can drive.
//!
//! A Collada channel drives one element of the file, such as a node's second `<rotate>` or a camera's `<xfov>`,
//! and not the engine's rotation or field of view. So whatever can be animated is kept as its *fields*, with the
//! functions that make the engine's values from them; the same functions give its value at rest.

use std::collections::HashMap;

use glam::Vec4;
use maquette_format::Result;
use roxmltree::NodeId;

use super::xml::{Element, File, Query};
use crate::model::source::Target;

/// An element that holds numbers.
#[derive(Clone)]
pub struct Field<'a> {
    pub element: Element<'a>,
    /// What it means to its owner: as a rule, the element's name.
    pub tag: &'a str,
    pub numbers: Vec<f32>,
}

impl<'a> Field<'a> {
    pub fn read(file: &File<'a>, element: Element<'a>, at_least: usize) -> Result<Self> {
        let numbers = file.floats(element)?;
        if numbers.len() < at_least {
            return Err(
                file.damaged(element, format!("it needs {at_least} numbers, and has {}", numbers.len()))
            );
        }
        Ok(Self { element, tag: element.tag(), numbers })
    }
}

/// The first number of the field called `tag`.
pub fn scalar(fields: &[Field], tag: &str) -> Option<f32> {
    color(fields, tag).map(|color| color.x)
}

/// The field called `tag`; numbers that it lacks are 1.
pub fn color(fields: &[Field], tag: &str) -> Option<Vec4> {
    let field = fields.iter().find(|field| field.tag == tag && !field.numbers.is_empty())?;
    Some(Vec4::from_array(std::array::from_fn(|at| field.numbers.get(at).copied().unwrap_or(1.0))))
}

type Formula = Box<dyn Fn(&[Field]) -> Vec4>;

/// One of the engine's values, as a function of some fields.
pub struct Output {
    /// From the index of a node or material that uses the fields.
    pub target: Box<dyn Fn(usize) -> Target>,
    pub width: usize,
    /// A channel on a field of one of these names always gives a curve; others only if they change the value.
    pub follows: &'static [&'static str],
    /// Set where it reads only this number of its one field.
    pub number: Option<usize>,
    pub value: Formula,
}

impl Output {
    pub fn new(
        target: impl Fn(usize) -> Target + 'static,
        width: usize,
        follows: &'static [&'static str],
        value: impl Fn(&[Field]) -> Vec4 + 'static,
    ) -> Self {
        Self { target: Box::new(target), width, follows, number: None, value: Box::new(value) }
    }
}

pub struct Animatable<'a> {
    pub fields: Vec<Field<'a>>,
    pub outputs: Vec<Output>,
    /// The nodes or materials that it applies to.
    pub users: Vec<usize>,
}

#[derive(Default)]
pub struct Animatables<'a> {
    pub list: Vec<Animatable<'a>>,
    /// For an element, each animatable that has it, and as which of its fields.
    pub by_element: HashMap<NodeId, Vec<(usize, usize)>>,
}

impl<'a> Animatables<'a> {
    pub fn add(&mut self, fields: Vec<Field<'a>>, outputs: Vec<Output>) -> usize {
        for (at, field) in fields.iter().enumerate() {
            self.by_element.entry(field.element.id()).or_default().push((self.list.len(), at));
        }
        self.list.push(Animatable { fields, outputs, users: Vec::new() });
        self.list.len() - 1
    }

    pub fn used_by(&mut self, animatables: &[usize], user: usize) {
        animatables.iter().for_each(|&animatable| self.list[animatable].users.push(user));
    }
}
