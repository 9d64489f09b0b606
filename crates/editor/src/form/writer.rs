//! Makes a form's edits in a document. All of one drag, or all that is typed in one field, is one step to undo.

use std::{ops::Range, rc::Rc};

use egui::{Id, Key};
use maquette_document::Document;
use maquette_format::{
    Result, Value,
    property::{Fit, Property},
};

use super::{Edit, edit::write_difference, empty_table, title};
use crate::Studio;

/// Roots that follow a drag, or typing, as it goes on. The rest get its last value when it ends.
pub const MOST_LIVE: usize = 100;

/// The tables that a form shows.
#[derive(Clone)]
pub struct Target {
    /// An asset's name or `maquette.toml`; nothing for the level in view.
    pub file: Option<String>,
    pub roots: Rc<[Vec<String>]>,
    /// Whether the engine would take these of a root's fields.
    pub check: fn(&Value) -> Fit,
}

pub fn fits<T: Property + Default>(value: &Value) -> Fit {
    maquette_format::property::parse::<T>(value, &mut Vec::new()).map(drop)
}

impl Target {
    pub fn new<T: Property + Default>(file: Option<String>, roots: Vec<Vec<String>>) -> Self {
        Self { file, roots: roots.into(), check: fits::<T> }
    }

    /// A value that fitted is never made into one that does not.
    fn make(&self, edit: &Edit, roots: Range<usize>, document: &mut Document) -> Result<()> {
        self.roots[roots].iter().try_for_each(|root| {
            let (root, key) = (Vec::from_iter(root.iter().map(String::as_str)), &*edit.steps[1].key);
            let field = document.get(&[&root[..], &[key]].concat()).map(|value| (key, value.clone()));
            let old = Value::Table(field.into_iter().collect());
            let new =
                Some(edit.applied_to(&old)).filter(|new| *new != Value::Nil).unwrap_or_else(empty_table);
            (self.check)(&new).or_else(|misfit| (self.check)(&old).map_or(Ok(()), |()| Err(misfit)))?;
            write_difference(document, &root, &old, &new)?;
            match root[..] {
                ["nodes", id, "overrides", part] if document.get(&root) == Some(&empty_table()) => {
                    document.revert_override(id, part, &[]).map(drop)
                }
                _ => Ok(()),
            }
        })
    }
}

/// What keeps a step open.
#[derive(Clone, Copy, PartialEq)]
enum Hold {
    Pointer,
    Focus(Id),
}

struct Gesture {
    target: Target,
    /// The name of the document that it began in.
    document: String,
    /// The last that was made.
    edit: Edit,
    hold: Hold,
}

#[derive(Default)]
pub struct Writer {
    open: Option<Gesture>,
}

fn document<'a>(studio: &'a mut Studio, file: &Option<String>) -> Result<&'a mut Document> {
    match file {
        Some(file) => studio.files.other(file),
        None => Ok(studio.files.level_mut()),
    }
}

fn hold_now(ctx: &egui::Context) -> Option<Hold> {
    let typing = ctx.memory(|memory| memory.focused()).filter(|_| ctx.text_edit_focused()).map(Hold::Focus);
    let (is_down, was_clicked) =
        ctx.input(|input| (input.pointer.primary_down(), input.pointer.any_released()));
    if is_down { Some(Hold::Pointer) } else { typing.filter(|_| !was_clicked) }
}

fn label_of(edit: &Edit) -> String {
    let name = edit.steps.iter().map(|step| &step.key).rfind(|key| key.parse::<usize>().is_err());
    format!("Edit {}", title(name.map_or("", String::as_str)).to_lowercase())
}

impl Writer {
    pub fn write(&mut self, studio: &mut Studio, target: &Target, edits: &[Edit]) {
        let Some(first) = edits.first() else { return };
        let hold = hold_now(&studio.ctx).filter(|_| edits.len() == 1);
        let goes_on = |open: &Gesture| open.target.file == target.file && open.edit.path() == first.path();
        if !self.open.as_ref().is_some_and(goes_on) {
            self.close(studio, false);
        }
        // The frame that ends a gesture may bring its last edit.
        let hold = hold.or(self.open.as_ref().map(|open| open.hold));
        let (label, count) = (label_of(first), target.roots.len());
        let roots = 0..if hold.is_some() { count.min(MOST_LIVE) } else { count };
        let made = document(studio, &target.file).and_then(|document| {
            let make =
                |document: &mut _| edits.iter().try_for_each(|it| target.make(it, roots.clone(), document));
            let Some(hold) = hold else { return document.step(&label, make) };
            document.begin(&label);
            let made = document.step(&label, make);
            if made.is_ok() {
                let (target, edit) = (target.clone(), first.clone());
                self.open = Some(Gesture { target, document: document.name(), edit, hold });
            } else if self.open.is_none() {
                document.end();
            }
            made
        });
        studio.log.check(made);
        studio.ctx.request_repaint();
    }

    fn close(&mut self, studio: &mut Studio, is_taken_back: bool) {
        let Some(Gesture { target, document: name, edit, .. }) = self.open.take() else { return };
        let Some(document) = document(studio, &target.file).ok().filter(|it| it.name() == name) else {
            return;
        };
        let rest = target.roots.len().min(MOST_LIVE)..target.roots.len();
        let made = if is_taken_back {
            Ok(())
        } else {
            document.step(&label_of(&edit), |it| target.make(&edit, rest, it))
        };
        if is_taken_back || made.is_err() {
            document.cancel();
        } else {
            document.end();
        }
        studio.log.check(made);
        studio.ctx.request_repaint();
    }

    /// Ends the step when its drag or its typing has ended. Escape takes it back. Call it at the start of each frame.
    pub fn update(&mut self, studio: &mut Studio) {
        let Some(hold) = self.open.as_ref().map(|open| open.hold) else { return };
        let (is_escaped, is_down, was_released) = studio.ctx.input(|input| {
            (input.key_pressed(Key::Escape), input.pointer.primary_down(), input.pointer.any_released())
        });
        let goes_on = match hold {
            // The frame of the release may bring the drag's last edit.
            Hold::Pointer => is_down || was_released,
            Hold::Focus(id) => !is_down && studio.ctx.memory(|memory| memory.has_focus(id)),
        };
        if is_escaped || !goes_on {
            self.close(studio, is_escaped);
        } else if was_released
            || studio.ctx.input(|input| input.key_pressed(Key::Enter) || input.key_pressed(Key::Tab))
        {
            studio.ctx.request_repaint();
        }
    }
}
