//! What all rows share: a label, a field, a button that takes the value back, and remarks below.

use egui::{Align, Color32, Rect, RichText, Role, Sense, Stroke, Ui, WidgetInfo, vec2};
use maquette_format::{Problem, ProblemKind, Value};

use super::{
    Form, MIXED, RADIUS, Shape, Slot, Spec, Wish, keys_of, next_line, paint_text, problem_card, small_button,
    take_end,
    widgets::{GAP, GUTTER, field_edge, folded, paint_fold},
};
use crate::theme::{self, ACCENT, CONTROL, FAINT, Icon, ROW, TEXT, WELL};

const INDENT: f32 = 10.0;
pub struct Row {
    pub field: Rect,
    pub is_open: bool,
}

/// A value as a file would write it, in short.
pub fn brief(value: &Value) -> String {
    let all = |parts: Vec<String>| parts.join(", ");
    match value {
        Value::Bool(truth) => truth.to_string(),
        Value::Number(number) => (*number as f32).to_string(),
        Value::Text(text) => format!("{text:?}"),
        Value::List(values) => format!("[{}]", all(values.iter().take(16).map(brief).collect())),
        Value::Table(fields) => {
            format!(
                "{{ {} }}",
                all(fields.iter().take(16).map(|(name, it)| format!("{name} = {}", brief(it))).collect())
            )
        }
        _ => "unset".into(),
    }
}

impl Form<'_> {
    pub(super) fn ink(&self, slot: &Slot) -> Color32 {
        if slot.is_written() { Color32::WHITE } else { FAINT }
    }

    fn label_edge(&self, whole: Rect) -> f32 {
        whole.left() + INDENT * f32::from(self.depth.min(4))
    }

    /// A line without a label, in the column of the fields or, if `is_wide`, across both.
    pub fn extra_line(&self, ui: &mut Ui, height: f32, is_wide: bool) -> Rect {
        let mut whole = next_line(ui, height);
        let left = if is_wide { self.label_edge(whole) + GUTTER } else { field_edge(whole) };
        take_end(&mut whole);
        whole.with_min_x(left)
    }

    /// Draws all of a row but its field. With `starts_open` it folds.
    pub fn row(&mut self, ui: &mut Ui, slot: &Slot, label: &str, starts_open: Option<bool>) -> Row {
        let (id, path, whole) = (self.id_of(slot), slot.path(), next_line(ui, ROW));
        let (left, mut field) = whole.split_left_right_at_x(field_edge(whole));
        let left = left.with_min_x(self.label_edge(whole));
        let response = ui.interact(left, id.with("label"), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("Row {path}")));
        let is_open = starts_open.is_some_and(|starts_open| {
            let is_open = folded(ui, ui.scope_id().with(("fold", &path)), &response, starts_open);
            paint_fold(ui, left, is_open);
            is_open
        });
        let color = match self.context.problems.get(&path) {
            Some(problem) => theme::of_severity(problem.severity()).1,
            None if slot.is_written() => TEXT,
            None => FAINT,
        };
        paint_text(
            ui,
            Rect::from_x_y_ranges(left.left() + GUTTER..=left.right() - GAP, left.y_range()),
            Align::Min,
            label,
            color,
        );
        let response = response.on_hover_ui(|ui| explain(ui, slot));
        response.context_menu(|ui| self.row_menu(ui, slot));

        let end = take_end(&mut field);
        if slot.is_written() || self.is_mixed(slot) {
            let is_entry = slot.step().fallback == Value::Nil && !slot.spec().is_optional;
            let (icon, verb) = if is_entry { (Icon::X, "Remove") } else { (Icon::Undo2, "Reset") };
            let tip =
                if is_entry { verb.into() } else { format!("Reset to {}", brief(&slot.step().fallback)) };
            if small_button(ui, id.with("reset"), end, icon, &format!("{verb} {path}"))
                .on_hover_text(tip)
                .clicked()
            {
                self.reset(slot);
            }
        }
        Row { field, is_open }
    }

    fn row_menu(&mut self, ui: &mut Ui, slot: &Slot) {
        if ui.add_enabled(slot.is_written(), egui::Button::new("Reset")).clicked() {
            self.reset(slot);
        }
        let can_be_off =
            slot.spec().is_optional && !matches!(slot.spec().shape, Shape::Bool | Shape::Choice(_));
        if can_be_off && slot.value != Value::Nil && ui.button("Unset").clicked() {
            self.switch_off(slot);
        }
        if ui.button("Copy value").clicked() {
            ui.copy_text(brief(&slot.value));
        }
        if ui.button("Copy path").clicked() {
            ui.copy_text(slot.path());
        }
    }

    /// What follows a row: the node that its value comes from, and what is wrong with it.
    pub fn remarks(&mut self, ui: &mut Ui, slot: &Slot) {
        let path = slot.path();
        if let Some(supplier) = self.context.suppliers.get(&path).filter(|_| !slot.is_written()) {
            let rect = self.extra_line(ui, 13.0, false);
            let response = ui.interact(rect, self.id_of(slot).with("supplier"), Sense::CLICK);
            let color = if response.hovered() { Color32::WHITE } else { ACCENT };
            paint_text(
                ui,
                rect,
                Align::Min,
                &theme::titled(Icon::CornerLeftUp, &format!("from {}", supplier.label)),
                color,
            );
            if theme::named(response, &format!("{path} from {}", supplier.label))
                .on_hover_text("Select it")
                .clicked()
            {
                self.wishes.push(Wish::SelectNode(supplier.id.clone()));
            }
        }
        self.context.problems.get(&path).into_iter().for_each(|problem| problem_card(ui, problem));
    }

    /// The fields that are written and that nothing reads. They stay in the file until they are removed here.
    pub fn unknown_fields(&mut self, ui: &mut Ui, slot: &Slot, also_known: &[&str]) {
        let known = Vec::from_iter(
            slot.spec().fields().iter().map(|field| &*field.name).chain(also_known.iter().copied()),
        );
        for key in keys_of(&slot.written).iter().filter(|key| !known.contains(&key.as_str())) {
            let unknown = slot.child(key, &Spec::new(key, Shape::Any, Value::Nil).into());
            let field = self.row(ui, &unknown, key, None).field;
            ui.painter().rect_filled(field, RADIUS, WELL);
            paint_text(ui, field.shrink2(vec2(6.0, 0.0)), Align::Min, &brief(&unknown.written), FAINT);
            let fix = maquette_format::nearest_name(key, known.iter().copied())
                .map_or("It stays in the file until you remove it.".into(), |near| {
                    format!("did you mean `{near}`?")
                });
            problem_card(
                ui,
                &Problem::new(ProblemKind::Unknown, format!("`{}`: unknown field", unknown.path()), fix)
                    .warning(),
            );
        }
    }

    /// An optional value that has none.
    pub(super) fn unset(&mut self, ui: &mut Ui, slot: &Slot, label: &str) {
        let field = self.row(ui, slot, label, None).field;
        let response = ui.interact(field, self.id_of(slot).with("set"), Sense::click());
        let is_lit = response.hovered() || response.has_focus();
        let stroke = Stroke::new(1.0, if is_lit { FAINT } else { CONTROL });
        ui.painter().rect_stroke(field, RADIUS, stroke, egui::StrokeKind::Inside);
        let words = if is_lit {
            "Set"
        } else if self.is_mixed(slot) {
            MIXED
        } else {
            "Unset"
        };
        paint_text(ui, field.shrink(2.0), Align::Center, words, FAINT);
        if theme::named(response, &format!("Set {}", slot.path())).clicked() {
            self.set(slot, slot.spec().first_value());
        }
    }
}

fn explain(ui: &mut Ui, slot: &Slot) {
    let spec = slot.spec();
    ui.set_max_width(320.0);
    ui.label(RichText::new(slot.path()).monospace().color(ACCENT));
    if !spec.help.is_empty() {
        ui.label(&spec.help);
    }
    let (low, high) = (*spec.range.start() as f32, *spec.range.end() as f32);
    match (low > -2e9, high < 2e9) {
        (true, true) => drop(ui.weak(format!("From {low} to {high}"))),
        (true, false) => drop(ui.weak(format!("{low} or more"))),
        _ => {}
    }
    if spec.default != Value::Nil {
        ui.weak(format!("Default: {}", brief(&spec.spelt_out(&spec.default).unwrap_or_default())));
    }
}
