//! Ramps and gradients: numbers or colours that are spaced evenly from 0 to 1.

use std::rc::Rc;

use egui::{Mesh, Rect, Role, Sense, Stroke, Ui, WidgetInfo, emath::remap, pos2, vec2};
use maquette_format::{Value, limits};

use super::{
    Form, RADIUS, Shape, Slot, Spec, cells, color::on_screen, number::NARROWEST, small_button,
    spec::numbers_in, take_end,
};
use crate::theme::{ACCENT, Icon, ROW, WELL};

const PLOT_HEIGHT: f32 = 44.0;

impl Form<'_> {
    /// The row, the buttons that add and remove a key, and a cell for each key.
    fn keyed(
        &mut self,
        ui: &mut Ui,
        slot: &Slot,
        label: &str,
        mut key: impl FnMut(&mut Self, &mut Ui, usize, Rect),
    ) {
        let (keys, id, path) = (slot.value.as_list().unwrap_or_default(), self.id_of(slot), slot.path());
        let mut field = self.row(ui, slot, label, None).field;
        let more =
            small_button(ui, id.with("more"), take_end(&mut field), Icon::Plus, &format!("Add to {path}"));
        if more.on_hover_text("Add a key").clicked() && keys.len() < limits::RAMP_KEYS {
            self.set(slot, Value::List([keys, &keys[keys.len() - 1..]].concat()));
        }
        if keys.len() > 1 {
            let less = small_button(
                ui,
                id.with("less"),
                take_end(&mut field),
                Icon::Minus,
                &format!("Take from {path}"),
            );
            if less.on_hover_text("Remove the last key").clicked() {
                self.set(slot, Value::List(keys[..keys.len() - 1].into()));
            }
        }
        let fits = |line: Rect| ((line.width() / NARROWEST) as usize).max(1);
        let mut done = 0;
        while done < keys.len() {
            let line = if keys.len() <= fits(field) { field } else { self.extra_line(ui, ROW, true) };
            let across = fits(line).min(keys.len());
            (done..keys.len()).zip(cells(line, across)).for_each(|(index, cell)| key(self, ui, index, cell));
            done += across;
        }
    }

    pub(super) fn ramp(&mut self, ui: &mut Ui, slot: &Slot, label: &str) {
        self.keyed(ui, slot, label, |form, ui, index, cell| form.number(ui, &slot.number(index), cell, None));
        let Some(keys) = numbers_in(&slot.value).filter(|keys| keys.len() > 1) else { return };
        let (plot, id, range) =
            (self.extra_line(ui, PLOT_HEIGHT, false), self.id_of(slot).with("plot"), &slot.spec().range);
        let response = ui.interact(plot, id, Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, format!("Curve of {}", slot.path())));
        // The scale stands still during a drag.
        let kept = ui.data(|data| data.get_temp::<(f64, f64)>(id)).filter(|_| response.dragged());
        let (low, high) = kept.unwrap_or_else(|| {
            let (low, high) = keys.iter().fold((0.0, 0.0), |(low, high), &key| (key.min(low), key.max(high)));
            (low, if high > low { high } else { low + 1.0 })
        });
        ui.data_mut(|data| data.insert_temp(id, (low, high)));

        let (inner, last) = (plot.shrink(6.0), (keys.len() - 1) as f32);
        let height_of = |key: f64| inner.bottom() - inner.height() * ((key - low) / (high - low)) as f32;
        let point = |(index, &key)| pos2(inner.left() + inner.width() * index as f32 / last, height_of(key));
        let (points, painter) = (Vec::from_iter(keys.iter().enumerate().map(point)), ui.painter_at(plot));
        painter.rect_filled(plot, RADIUS, WELL);
        points.iter().for_each(|&point| _ = painter.circle_filled(point, 3.0, ACCENT));
        painter.line(points, Stroke::new(1.5, ACCENT));

        let grip = ui.input(|input| input.pointer.press_origin()).zip(response.interact_pointer_pos());
        if let Some((origin, pointer)) = grip.filter(|_| response.drag_delta() != vec2(0.0, 0.0)) {
            let index = remap(origin.x, inner.x_range(), 0.0..=last).round().clamp(0.0, last) as usize;
            let key = low + (high - low) * f64::from((inner.bottom() - pointer.y) / inner.height());
            self.set(&slot.number(index), ((key * 1e3).round() / 1e3).clamp(*range.start(), *range.end()));
        }
    }

    pub(super) fn gradient(&mut self, ui: &mut Ui, slot: &Slot, label: &str) {
        let color = Rc::new(Spec { shape: Shape::Color(4), default: Value::Nil, ..slot.spec().clone() });
        self.keyed(ui, slot, label, |form, ui, index, cell| {
            form.color(ui, &slot.child(&index.to_string(), &color), cell)
        });
        let Some(keys) = slot.value.as_list().filter(|keys| keys.len() > 1) else { return };
        let (bar, mut strip) = (self.extra_line(ui, 10.0, false), Mesh::default());
        for (index, key) in (0u32..).zip(keys) {
            let x = bar.left() + bar.width() * index as f32 / (keys.len() - 1) as f32;
            [bar.top(), bar.bottom()]
                .into_iter()
                .for_each(|y| strip.colored_vertex(pos2(x, y), on_screen(key)));
            if let Some(first) = (2 * index).checked_sub(2) {
                strip.indices.extend([0, 1, 2, 2, 1, 3].map(|corner| first + corner));
            }
        }
        ui.painter().rect_filled(bar, 0.0, WELL);
        ui.painter().add(strip);
    }
}
