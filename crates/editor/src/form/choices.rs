//! Values that are one of a few: truths, choices, and sets of choices.

use egui::{Align, Color32, Popup, Rect, Role, Sense, Stroke, Ui, WidgetInfo, vec2};
use maquette_format::Value;

use super::{Form, MIXED, RADIUS, Slot, cells, field_button, paint_text, title};
use crate::theme::{self, CONTROL, FAINT, HOVERED, Icon, ROW, SELECTED, WELL};

impl Form<'_> {
    pub fn check_box(&mut self, ui: &mut Ui, slot: &Slot, field: Rect) {
        if let Some(is_on) = self.tick(ui, slot, field, slot.value == Value::Bool(true)) {
            self.set(slot, is_on);
        }
    }

    /// Returns the new state when it is clicked.
    pub(super) fn tick(&self, ui: &Ui, slot: &Slot, field: Rect, is_on: bool) -> Option<bool> {
        let response = ui.interact(field.with_max_x(field.left() + ROW), self.id_of(slot), Sense::click());
        let square = Rect::from_center_size(field.left_center() + vec2(8.0, 0.0), vec2(16.0, 16.0));
        let (is_mixed, is_lit) = (self.is_mixed(slot), response.hovered() || response.has_focus());
        let fill = if is_on && slot.is_written() { theme::SELECTED } else { WELL };
        ui.painter().rect(
            square,
            3.0,
            fill,
            Stroke::new(1.0, if is_lit { FAINT } else { HOVERED }),
            egui::StrokeKind::Inside,
        );
        if is_on || is_mixed {
            theme::paint_icon(
                ui.painter(),
                square.center(),
                if is_mixed { Icon::Minus } else { Icon::Check },
                11.0,
                self.ink(slot),
            );
        }
        response.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, is_on, slot.path()));
        response.clicked().then_some(is_mixed || !is_on)
    }

    /// One of `words`, or without any a truth that may be unset.
    pub(super) fn choice(&mut self, ui: &mut Ui, slot: &Slot, rect: Rect, words: &[&str]) {
        let label = |value: &Value| match value {
            Value::Text(word) => title(word),
            Value::Bool(truth) => if *truth { "On" } else { "Off" }.into(),
            _ => "Unset".into(),
        };
        let shown = if self.is_mixed(slot) { MIXED.into() } else { label(&slot.value) };
        let response =
            field_button(ui, self.id_of(slot), rect, (&shown, self.ink(slot)), Some(Icon::ChevronDown));
        let response = theme::named(response, &slot.path());
        Popup::menu(&response).width(rect.width()).show(|ui| {
            let truths = [true, false].into_iter().filter(|_| words.is_empty()).map(Value::from);
            let unset = slot.spec().is_optional.then_some(Value::Nil);
            for value in unset.into_iter().chain(truths).chain(words.iter().map(|&word| word.into())) {
                if ui.selectable_label(value == slot.value, label(&value)).clicked() {
                    self.set(slot, value);
                }
            }
        });
    }

    /// A list of choices, as a button for each that is in it or not.
    pub(super) fn toggles(&mut self, ui: &mut Ui, slot: &Slot, rect: Rect, words: &[&str]) {
        let is_in = |word: &str| {
            slot.value
                .as_list()
                .unwrap_or_default()
                .iter()
                .any(|it| it.as_text().is_some_and(|it| it.eq_ignore_ascii_case(word)))
        };
        for (&word, cell) in words.iter().zip(cells(rect, words.len())) {
            let response = ui.interact(cell, self.id_of(slot).with(word), Sense::click());
            response.widget_info(|| {
                WidgetInfo::selected(Role::CheckBox, true, is_in(word), format!("{}.{word}", slot.path()))
            });
            ui.painter().rect_filled(cell, RADIUS, if is_in(word) { SELECTED } else { CONTROL });
            paint_text(
                ui,
                cell,
                Align::Center,
                &title(word),
                if is_in(word) || response.hovered() { Color32::WHITE } else { FAINT },
            );
            if response.clicked() {
                let kept = words.iter().filter(|&&other| is_in(other) != (other == word));
                self.set(slot, Value::List(kept.map(|&word| word.into()).collect()));
            }
        }
    }
}
