//! Numbers that are dragged or typed.

use std::ops::RangeInclusive;

use egui::{
    Align, Color32, CursorIcon, Id, Key, Rect, Role, Sense, TextEdit, Ui, WidgetInfo, text::CCursor, vec2,
};
use maquette_format::Value;

use super::{Form, MIXED, RADIUS, Shape, Slot, cells, paint_text, text_field};
use crate::theme::{AXES, CONTROL, RAISED, ROW, SELECTED, WELL};

/// A range no wider than this is shown as a bar, and is crossed by a drag of a few hundred points.
const WIDEST_BAR: f64 = 400.0;
/// Numbers that would get less room than this beside their label go on a line of their own.
pub const NARROWEST: f32 = 44.0;

struct NumberField {
    id: Id,
    name: String,
    /// Nothing where the selected nodes differ.
    value: Option<f64>,
    /// Where a drag or an arrow key starts from: the value of the node that was chosen last.
    start: f64,
    range: RangeInclusive<f64>,
    is_whole: bool,
    /// What a drag of one point adds; unset, it follows the value and the range.
    step: Option<f64>,
    suffix: &'static str,
    color: Color32,
    stripe: Option<Color32>,
}

/// Takes a decimal comma, and one operation, as in `1/3` or `90 + 45`.
fn parse(text: &str) -> Option<f64> {
    let text = text.replace(',', ".").replace('−', "-").replace([' ', '°'], "");
    let worked_out = |(at, sign): (usize, &str)| {
        let (left, right): (f64, f64) = (text[..at].parse().ok()?, text[at + 1..].parse().ok()?);
        Some(match sign {
            "+" => left + right,
            "-" => left - right,
            "*" => left * right,
            _ => left / right,
        })
    };
    let number = text.parse().ok().or_else(|| text.match_indices(['+', '-', '*', '/']).find_map(worked_out));
    number.filter(|number| number.is_finite())
}

/// With as many of its digits as there is room for.
fn shortened(number: f64, letters: usize) -> String {
    let number = number as f32 + 0.0;
    let rounded = (0..=3).rev().map(|decimals| format!("{number:.decimals$}"));
    let tidy = |text: String| {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
    };
    let mut forms = std::iter::once(number.to_string()).filter(|all| all.len() <= 7).chain(rounded.map(tidy));
    let fitting = forms
        .find(|text| text.len() <= letters && (number == 0.0 || text.contains(|c| ('1'..='9').contains(&c))));
    fitting.unwrap_or_else(|| format!("{number:.0e}"))
}

impl NumberField {
    fn span(&self) -> Option<f64> {
        Some(self.range.end() - self.range.start()).filter(|span| *span > 0.0 && *span <= WIDEST_BAR)
    }

    fn allowed(&self, number: f64) -> f64 {
        (if self.is_whole { number.round() } else { number }).clamp(*self.range.start(), *self.range.end())
    }

    /// Returns the number that the user has just given.
    fn show(&self, ui: &mut Ui, rect: Rect) -> Option<f64> {
        // Asking for the focus before the widget exists lets Tab go straight into typing.
        ui.memory_mut(|memory| memory.interested_in_focus(self.id, ui.layer_id()));
        let new = if ui.memory(|memory| memory.has_focus(self.id)) {
            self.typed(ui, rect)
        } else {
            self.dragged(ui, rect)
        };
        new.map(|number| self.allowed(number)).filter(|&number| Some(number) != self.value)
    }

    fn typed(&self, ui: &mut Ui, rect: Rect) -> Option<f64> {
        let mut text = ui.data(|data| data.get_temp::<String>(self.id)).unwrap_or_else(|| {
            let all = self.value.map_or(String::new(), |it| {
                if self.is_whole { it.to_string() } else { (it as f32).to_string() }
            });
            let mut state = TextEdit::load_state(ui.ctx(), self.id).unwrap_or_default();
            state.cursor.set_char_range(Some(egui::text::CCursorRange::two(
                CCursor::new(0),
                CCursor::new(all.len()),
            )));
            state.store(ui.ctx(), self.id);
            all
        });
        let response =
            text_field(ui, self.id, rect, &mut text, ("", Color32::WHITE)).accessible_name(&self.name);
        let presses = |key| ui.input(|input| input.num_presses(key)) as f64;
        let nudge = (presses(Key::ArrowUp) - presses(Key::ArrowDown))
            * self.step_at(self.start).max(f64::from(self.is_whole));
        if nudge != 0.0 {
            ui.data_mut(|data| data.remove::<String>(self.id));
            return Some(self.start + nudge);
        }
        let number = parse(&text).filter(|_| response.changed());
        ui.data_mut(|data| data.insert_temp(self.id, text));
        number
    }

    /// A power of ten.
    fn step_at(&self, number: f64) -> f64 {
        let rough = self.span().map_or((number.abs() / 100.0).max(0.01), |span| span / 100.0);
        self.step.unwrap_or(10f64.powf(rough.log10().floor()))
    }

    fn dragged(&self, ui: &mut Ui, rect: Rect) -> Option<f64> {
        ui.data_mut(|data| data.remove::<String>(self.id));
        let response = ui
            .interact(rect, self.id, Sense::click_and_drag())
            .on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        response.widget_info(|| WidgetInfo {
            value: self.value,
            ..WidgetInfo::labeled(Role::SpinButton, true, &self.name)
        });
        self.paint(ui, rect, response.hovered() || response.dragged());
        if response.clicked() {
            response.request_focus();
        }
        if !response.dragged() {
            return None;
        }
        // The exact number and the step are kept for the whole drag, so that slow movements add up.
        let kept = ui.data(|data| data.get_temp::<(f64, f64)>(self.id)).filter(|_| !response.drag_started());
        let (exact, step) = kept.unwrap_or((self.start, self.step_at(self.start)));
        let fine = if ui.input(|input| input.modifiers.shift) { step / 10.0 } else { step };
        let exact =
            (exact + f64::from(response.drag_delta().x) * fine).clamp(*self.range.start(), *self.range.end());
        ui.data_mut(|data| data.insert_temp(self.id, (exact, step)));
        let decimals = (-fine.log10()).ceil().clamp(0.0, 9.0) as usize;
        (response.drag_delta().x != 0.0).then(|| egui::emath::round_to_decimals(exact, decimals))
    }

    fn paint(&self, ui: &Ui, rect: Rect, is_lit: bool) {
        if !ui.is_rect_visible(rect) {
            return;
        }
        ui.painter().rect_filled(rect, RADIUS, if is_lit { RAISED } else { WELL });
        let paint_start = |width: f32, color| {
            ui.painter()
                .with_clip_rect(rect.with_max_x(rect.left() + width))
                .rect_filled(rect, RADIUS, color);
        };
        if let Some((span, value)) = self.span().zip(self.value) {
            let color = if self.color == Color32::WHITE { SELECTED } else { CONTROL };
            paint_start(rect.width() * ((value - self.range.start()) / span).clamp(0.0, 1.0) as f32, color);
        }
        self.stripe.into_iter().for_each(|color| paint_start(3.0, color));
        let letters = (((rect.width() - 6.0) / 7.2) as usize).saturating_sub(self.suffix.chars().count());
        let text = self.value.map_or(MIXED.into(), |value| shortened(value, letters.max(3)) + self.suffix);
        paint_text(ui, rect.shrink2(vec2(1.0, 0.0)), Align::Center, &text, self.color);
    }
}

impl Form<'_> {
    pub(super) fn number(&mut self, ui: &mut Ui, slot: &Slot, rect: Rect, stripe: Option<Color32>) {
        let (spec, holder) = (slot.spec(), &slot.steps[slot.steps.len() - 2].spec.shape);
        let is_angle = matches!(holder, Shape::Rotation) || spec.help.starts_with("Degrees");
        let field = NumberField {
            id: self.id_of(slot),
            name: slot.path(),
            value: slot.value.as_number().filter(|_| !self.is_mixed(slot)),
            start: slot.value.as_number().unwrap_or(0.0),
            range: spec.range.clone(),
            is_whole: spec.is_whole,
            step: is_angle
                .then_some(0.5)
                .or(matches!(holder, Shape::Numbers(_) if !spec.is_whole).then_some(0.02)),
            suffix: if is_angle { "°" } else { "" },
            color: self.ink(slot),
            stripe,
        };
        if let Some(number) = field.show(ui, rect) {
            self.set(slot, Value::Number(number));
        }
    }

    /// A vector, a rotation, or a matrix column by column.
    pub(super) fn numbers(&mut self, ui: &mut Ui, slot: &Slot, label: &str, count: usize) {
        let (field, across) = (self.row(ui, slot, label, None).field, count.min(4));
        let is_wide = field.width() < NARROWEST * across as f32;
        for first in (0..count).step_by(across) {
            let line = if first == 0 && !is_wide { field } else { self.extra_line(ui, ROW, is_wide) };
            for (index, cell) in (first..count).zip(cells(line, across)) {
                self.number(ui, &slot.number(index), cell, AXES.get(index).copied().filter(|_| count <= 3));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_numbers_may_be_sums_and_are_finite() {
        let cases = [
            ("1,5", 1.5),
            ("-2e-1", -0.2),
            ("90 + 45°", 135.0),
            ("-1/4", -0.25),
            ("2*-3", -6.0),
            ("-1-1", -2.0),
        ];
        cases.into_iter().for_each(|(text, number)| assert_eq!(parse(text), Some(number), "{text}"));
        ["", "-", "nan", "inf", "1/0", "1e999"]
            .into_iter()
            .for_each(|text| assert_eq!(parse(text), None, "{text}"));
    }

    #[test]
    fn a_number_loses_decimals_to_fit_and_never_looks_like_zero() {
        let cases = [
            (12.3456, 8, "12.3456"),
            (12.3456, 4, "12.3"),
            (100.0, 3, "100"),
            (1e-6, 5, "1e-6"),
            (-0.0, 5, "0"),
        ];
        cases.into_iter().for_each(|(number, letters, text)| assert_eq!(shortened(number, letters), text));
    }
}
