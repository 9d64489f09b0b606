//! Rows that hold other rows: components and lists, and what maps share with them.

use std::rc::Rc;

use egui::{Align, Key, Rect, Response, Ui};
use maquette_format::{Kind, Value};

use super::{
    Form, MIXED, Shape, Slot, Spec, empty_table, link, list_item, paint_text, popup, small_button, take_end,
    widgets::field_edge,
};
use crate::theme::{self, FAINT, Icon, ROW};

/// Rows of one list or map that are shown until all are asked for.
pub const MOST_SHOWN: usize = 50;

/// The values to choose from for a new row whose value tells its shape.
fn samples(shape: &Shape) -> Vec<(Icon, &'static str, Value)> {
    let mut samples = vec![(Icon::Hash, "Number", 0.into()), (Icon::Move3d, "Three numbers", [0; 3].into())];
    match shape {
        Shape::Param => samples.extend([
            (Icon::Move, "Two numbers", [0; 2].into()),
            (Icon::Palette, "Four numbers", [1; 4].into()),
        ]),
        Shape::Any => samples.extend([
            (Icon::Type, "Text", "".into()),
            (Icon::SquareCheck, "True or false", true.into()),
            (Icon::List, "List", Value::List(Vec::new())),
            (Icon::Braces, "Table", empty_table()),
        ]),
        _ => samples.clear(),
    }
    samples
}

impl Form<'_> {
    pub(super) fn component(&mut self, ui: &mut Ui, slot: &Slot, label: &str) {
        let (spec, is_on) = (slot.spec(), slot.value != Value::Nil);
        let first = spec.main_asset().and_then(|_| slot.field(&spec.fields()[0].name));
        // A texture is mostly just its image.
        let starts_open = spec.main_asset() != Some(Kind::Image);
        let row = self.row(ui, slot, label, is_on.then_some(starts_open));
        if let Some(first) = &first {
            self.asset_within(ui, first, slot, row.field);
        } else if spec.is_optional {
            match self.tick(ui, slot, row.field, is_on) {
                Some(true) if slot.step().fallback != Value::Nil => self.reset(slot),
                Some(true) => self.set(slot, empty_table()),
                Some(false) => self.switch_off(slot),
                None => {}
            }
        }
        if row.is_open {
            self.indented(ui, |form, ui| {
                let rest = spec.fields().iter().skip(usize::from(first.is_some()));
                rest.for_each(|field| form.property(ui, &slot.child(&field.name, field)));
                form.unknown_fields(ui, slot, &[]);
            });
        }
    }

    /// Asks for the value of a new element or entry, inside a popup.
    pub(super) fn new_value(&self, ui: &mut Ui, spec: &Spec, is_first: bool) -> Option<Value> {
        if let Some(kind) = spec.main_asset() {
            return self.asset_list(ui, kind, is_first).map(Value::from);
        }
        let mut samples = samples(&spec.shape);
        if samples.is_empty() {
            samples.push((Icon::Plus, "Add", spec.first_value()));
        }
        let is_entered = ui.input(|input| input.key_pressed(Key::Enter));
        let entered = samples.first().filter(|_| is_entered).map(|sample| sample.2.clone());
        let clicked =
            samples.into_iter().filter(|(icon, name, _)| list_item(ui, *icon, name).clicked()).last();
        clicked.map(|sample| sample.2).or(entered).inspect(|_| ui.close())
    }

    /// A row that folds, with a count in its field.
    pub(super) fn counted(
        &mut self,
        ui: &mut Ui,
        slot: &Slot,
        label: &str,
        count: usize,
    ) -> (bool, Rect, Response) {
        let mut row = self.row(ui, slot, label, (count > 0).then_some(true));
        let whole = row.field;
        let add = small_button(
            ui,
            self.id_of(slot).with("add"),
            take_end(&mut row.field),
            Icon::Plus,
            &format!("Add to {}", slot.path()),
        );
        let words = match count {
            _ if self.is_mixed(slot) => MIXED.into(),
            0 => "Empty".into(),
            1 => "1 item".into(),
            _ => format!("{count} items"),
        };
        paint_text(ui, row.field, Align::Min, &words, FAINT);
        (row.is_open, whole, add.on_hover_text("Add"))
    }

    pub(super) fn list(&mut self, ui: &mut Ui, slot: &Slot, label: &str, element: &Rc<Spec>) {
        if let Shape::Choice(words) = element.shape {
            return self.simple(ui, slot, label, |form, ui, slot, rect| form.toggles(ui, slot, rect, words));
        }
        let elements = slot.value.as_list().unwrap_or_default();
        let (is_open, field, add) = self.counted(ui, slot, label, elements.len());
        let new = if element.main_asset().is_some() || matches!(element.shape, Shape::Any) {
            let dropped =
                element.main_asset().and_then(|kind| self.dropped_asset(ui, field, kind)).map(Value::from);
            popup(&add)
                .width(160.0)
                .show(|ui| self.new_value(ui, element, true))
                .and_then(|it| it.inner)
                .or(dropped)
        } else {
            add.clicked().then(|| element.first_value())
        };
        if let Some(new) = new {
            self.set(slot, Value::List([elements, &[new]].concat()));
        }
        if !is_open {
            return;
        }
        self.indented(ui, |form, ui| {
            let shown =
                if form.shows_all(ui, slot) { elements.len() } else { elements.len().min(MOST_SHOWN) };
            for index in 0..shown {
                let line = Rect::from_min_size(ui.cursor().min, egui::vec2(ui.available_width(), ROW));
                let line = line.with_max_x(field_edge(line) - 2.0);
                let child = slot.child(&index.to_string(), element);
                form.labelled(ui, &child, &(index + 1).to_string());
                // The order of scripts, effects and fonts matters.
                let raise = || {
                    small_button(
                        ui,
                        form.id_of(&child).with("up"),
                        take_end(&mut { line }),
                        Icon::ArrowUp,
                        &format!("Move up {}", child.path()),
                    )
                };
                if index > 0 && raise().on_hover_text("Move up").clicked() {
                    let mut swapped = elements.to_vec();
                    swapped.swap(index - 1, index);
                    form.set(slot, Value::List(swapped));
                }
            }
            form.offer_more(ui, slot, elements.len() - shown);
        });
    }

    pub(super) fn shows_all(&self, ui: &Ui, slot: &Slot) -> bool {
        ui.data(|data| data.get_temp(self.id_of(slot).with("all"))).unwrap_or(false)
    }

    pub(super) fn offer_more(&self, ui: &mut Ui, slot: &Slot, hidden: usize) {
        if hidden > 0 {
            let (rect, id) = (self.extra_line(ui, ROW - 4.0, true), self.id_of(slot).with("all"));
            if link(
                ui,
                id,
                rect,
                &theme::titled(Icon::Ellipsis, &format!("{hidden} more")),
                &format!("Show all of {}", slot.path()),
            )
            .clicked()
            {
                ui.data_mut(|data| data.insert_temp(id, true));
            }
        }
    }
}
