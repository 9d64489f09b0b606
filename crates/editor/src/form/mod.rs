//! Rows of editors for any value that the table of properties describes.
//!
//! A form changes nothing. It shows one value and gathers [`Edit`]s, which [`Writer`] then makes in a document. Each
//! control is named by its path, as `light.color.0`, for screen readers and tests.

mod assets;
mod choices;
mod collections;
mod color;
mod edit;
mod keys;
mod maps;
mod number;
mod palette;
mod relevance;
mod rows;
mod search;
mod slot;
mod spec;
mod text;
mod widgets;
mod writer;

use std::rc::Rc;

pub use assets::{file_name, icon_of, stocked};
pub use edit::{Change, Edit};
use egui::{Id, Rect, Ui};
use foldhash::{HashMap, HashSet};
use maquette_cook::Inventory;
use maquette_format::{AssetName, Problem, Value, property::Subject};
pub use search::{Choice, list_item, popup, search_list};
pub use slot::{Slot, keys_of};
pub use spec::{Shape, Spec, empty_table, shape_of_numbers, title};
pub use widgets::{
    RADIUS, cells, fact, field_button, header, link, next_line, paint_text, problem_card, small_button,
    take_end, text_field,
};
pub use writer::{MOST_LIVE, Target, Writer, fits};

/// Stands for values that differ between the selected nodes.
const MIXED: &str = "—";

/// An entry that a map has a row for before it is written: a script's prop, a shader's parameter, a model's slot.
#[derive(Clone)]
pub struct Offer {
    pub spec: Rc<Spec>,
    /// Seldom wanted, so it is hidden until it is set or all are asked for.
    pub is_minor: bool,
}

/// The node that a row's value comes from.
#[derive(Clone)]
pub struct Supplier {
    pub id: String,
    pub label: String,
}

/// What a form is told beside the value, each by path.
#[derive(Default)]
pub struct Context {
    pub offers: HashMap<String, Vec<Offer>>,
    pub suppliers: HashMap<String, Supplier>,
    pub problems: HashMap<String, Problem>,
    /// Where the selected nodes differ.
    pub mixed: HashSet<String>,
}

impl Context {
    /// Marks each problem that names a field on that field. Returns the others.
    pub fn mark(&mut self, problems: impl IntoIterator<Item = Problem>) -> Vec<Problem> {
        let unmarked = |problem: Problem| {
            let Some(path) = field_of(&problem) else { return Some(problem) };
            self.problems.insert(path.into(), problem);
            None
        };
        problems.into_iter().filter_map(unmarked).collect()
    }
}

/// From a cause such as "node "a": `light.color`: …".
fn field_of(problem: &Problem) -> Option<&str> {
    let (before, rest) = problem.cause().split_once('`')?;
    Some(rest.split_once("`: ")?.0)
        .filter(|path| (before.is_empty() || before.ends_with(": ")) && !path.contains('`'))
}

/// What the user has asked for that is no edit.
pub enum Wish {
    Reveal(AssetName),
    Inspect(AssetName),
    SelectNode(String),
    /// A node inside the instance.
    SelectPart(String),
    /// A new file, which the slot then names.
    NewMaterial(Slot),
}

pub struct Form<'a> {
    /// Differs with what is shown, so that half-typed text never reaches another node.
    pub id: Id,
    pub context: &'a Context,
    pub inventory: &'a Inventory,
    /// The names that a text may be. It is asked when their list opens.
    pub names: &'a dyn Fn(Subject) -> Vec<Choice>,
    pub edits: Vec<Edit>,
    pub wishes: Vec<Wish>,
    depth: u8,
}

impl<'a> Form<'a> {
    pub fn new(id: Id, context: &'a Context, inventory: &'a Inventory) -> Self {
        Self {
            id,
            context,
            inventory,
            names: &|_| Vec::new(),
            edits: Vec::new(),
            wishes: Vec::new(),
            depth: 0,
        }
    }

    pub fn set(&mut self, slot: &Slot, value: impl Into<Value>) {
        self.edits.push(Edit::new(slot, Change::Set(value.into())));
    }

    pub fn reset(&mut self, slot: &Slot) {
        self.edits.push(Edit::new(slot, Change::Remove));
    }

    /// Leaves an optional value with none, which takes `false` where it would otherwise fall back on one.
    pub fn switch_off(&mut self, slot: &Slot) {
        let is_inherited = self.context.suppliers.contains_key(&slot.path());
        if slot.step().fallback == Value::Nil || is_inherited || !slot.spec().is_optional {
            self.reset(slot);
        } else {
            self.set(slot, false);
        }
    }

    pub fn is_mixed(&self, slot: &Slot) -> bool {
        !self.context.mixed.is_empty() && self.context.mixed.contains(&slot.path())
    }

    pub fn id_of(&self, slot: &Slot) -> Id {
        self.id.with(slot.path())
    }

    /// A row for each field of a component, and one for each that it does not know. A field that the component's
    /// kind ignores has one only while it is written.
    pub fn fields(&mut self, ui: &mut Ui, slot: &Slot) {
        for field in slot.spec().fields() {
            let child = slot.child(&field.name, field);
            let is_ignored =
                relevance::kind_ignoring(slot, &field.name).is_some_and(|kind| !self.is_mixed(&kind));
            if !is_ignored || child.is_written() || self.is_mixed(&child) {
                self.property(ui, &child);
            }
        }
        self.unknown_fields(ui, slot, &[]);
    }

    /// The row of a field, and those that fold out of it.
    pub fn property(&mut self, ui: &mut Ui, slot: &Slot) {
        self.labelled(ui, slot, &title(&slot.step().key));
    }

    fn labelled(&mut self, ui: &mut Ui, slot: &Slot, label: &str) {
        let spec = slot.spec();
        let shows_unset = match spec.shape {
            Shape::Bool | Shape::Choice(_) | Shape::Text | Shape::Asset(_) | Shape::Component(_) => false,
            _ => slot.value == Value::Nil,
        };
        match &spec.shape {
            _ if shows_unset => self.unset(ui, slot, label),
            Shape::Bool if !spec.is_optional => self.simple(ui, slot, label, Self::check_box),
            Shape::Bool => {
                self.simple(ui, slot, label, |form, ui, slot, rect| form.choice(ui, slot, rect, &[]))
            }
            Shape::Choice(words) => {
                self.simple(ui, slot, label, |form, ui, slot, rect| form.choice(ui, slot, rect, words))
            }
            Shape::Number => {
                self.simple(ui, slot, label, |form, ui, slot, rect| form.number(ui, slot, rect, None))
            }
            Shape::Text | Shape::Any | Shape::Param => self.simple(ui, slot, label, Self::text),
            Shape::Asset(_) => self.simple(ui, slot, label, Self::asset),
            Shape::Color(_) => self.simple(ui, slot, label, Self::color),
            Shape::Numbers(count) => self.numbers(ui, slot, label, *count),
            Shape::Rotation => self.numbers(ui, slot, label, 3),
            Shape::Ramp => self.ramp(ui, slot, label),
            Shape::Gradient => self.gradient(ui, slot, label),
            Shape::Override => self.simple(ui, slot, label, Self::override_summary),
            Shape::List(element) => self.list(ui, slot, label, element),
            Shape::Named(_) => self.map(ui, slot, label),
            Shape::Component(_) => self.component(ui, slot, label),
        }
        self.remarks(ui, slot);
    }

    fn simple(
        &mut self,
        ui: &mut Ui,
        slot: &Slot,
        label: &str,
        edit: impl FnOnce(&mut Self, &mut Ui, &Slot, Rect),
    ) {
        let field = self.row(ui, slot, label, None).field;
        edit(self, ui, slot, field);
    }

    pub fn indented(&mut self, ui: &mut Ui, rows: impl FnOnce(&mut Self, &mut Ui)) {
        self.depth += 1;
        rows(self, ui);
        self.depth -= 1;
    }
}
