//! Colours. Files hold them in linear light, where they may be brighter than white.

use egui::{
    Align, Color32, Rect, Response, Rgba, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo,
    ecolor::{Hsva, HsvaGamma},
};
use maquette_format::Value;

use super::{
    Form, MIXED, RADIUS, Shape, Slot, cells, next_line, paint_text, palette::palette, popup, spec::color_in,
    text_field,
};
use crate::theme::{AXES, CONTROL, FAINT, HOVERED, ROW, WELL};

const PICKER_WIDTH: f32 = 232.0;

/// The colour within what a screen shows, and the factor by which it is brighter.
fn split_brightness(value: &Value) -> ([f32; 4], f32) {
    let [r, g, b, a] = color_in(value).unwrap_or([1.0; 4]).map(|part| part.max(0.0) as f32);
    let brightness = r.max(g).max(b).max(1.0);
    ([r / brightness, g / brightness, b / brightness, a.min(1.0)], brightness)
}

pub fn on_screen(value: &Value) -> Color32 {
    let ([r, g, b, a], _) = split_brightness(value);
    Color32::from(Rgba::from_rgb(r, g, b)).gamma_multiply(a)
}

impl Form<'_> {
    pub(super) fn color(&mut self, ui: &mut Ui, slot: &Slot, rect: Rect) {
        let response = self.swatch(ui, slot, rect);
        popup(&response).width(PICKER_WIDTH).show(|ui| self.color_picker(ui, slot));
    }

    fn swatch(&self, ui: &Ui, slot: &Slot, rect: Rect) -> Response {
        let response = ui.interact(rect, self.id_of(slot), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::ColorWell, true, slot.path()));
        let (([r, g, b, alpha], brightness), painter) = (split_brightness(&slot.value), ui.painter());
        if self.is_mixed(slot) {
            painter.rect_filled(rect, RADIUS, CONTROL);
            paint_text(ui, rect, Align::Center, MIXED, FAINT);
            return response;
        }
        painter.rect_filled(rect, RADIUS, Color32::from(Rgba::from_rgb(r, g, b)));
        if alpha < 1.0 {
            let bar = rect.with_min_y(rect.bottom() - 4.0);
            painter.with_clip_rect(bar).rect_filled(rect, RADIUS, WELL);
            painter
                .with_clip_rect(bar.with_max_x(bar.left() + bar.width() * alpha))
                .rect_filled(rect, RADIUS, FAINT);
        }
        if brightness > 1.0 {
            paint_text(ui, rect, Align::Center, &format!("× {brightness:.1}"), Color32::BLACK);
        }
        let is_lit = response.hovered() || response.has_focus();
        painter.rect_stroke(
            rect,
            RADIUS,
            Stroke::new(1.0, if is_lit { Color32::WHITE } else { HOVERED }),
            StrokeKind::Inside,
        );
        response
    }

    fn color_picker(&mut self, ui: &mut Ui, slot: &Slot) {
        let (id, count) =
            (self.id_of(slot), if let Shape::Color(count) = slot.spec().shape { count } else { 4 });
        let ([r, g, b, a], brightness) = split_brightness(&slot.value);
        let mut picked = None;
        // Grey has no hue, so the one that the picker had is kept beside it.
        let linear = |color: HsvaGamma| Hsva::from(color).to_rgba_unmultiplied();
        let is_same =
            |kept: &HsvaGamma| linear(*kept).iter().zip([r, g, b, a]).all(|(x, y)| (x - y).abs() < 2e-4);
        let kept = ui.data(|data| data.get_temp(id)).filter(is_same);
        let mut color = kept.unwrap_or(Hsva::from_rgba_unmultiplied(r, g, b, a).into());
        ui.set_width(PICKER_WIDTH);
        if palette(ui, (id, &slot.path()), &mut color, count == 4) {
            ui.data_mut(|data| data.insert_temp(id, color));
            picked = Some(linear(color));
        }

        ui.weak("Linear, as the file has it");
        for (index, cell) in cells(next_line(ui, ROW), count).enumerate() {
            self.number(ui, &slot.number(index), cell, AXES.get(index).copied());
        }
        let (hex_id, shown) = (id.with("hex"), Color32::from(Rgba::from_rgb(r, g, b)));
        let typing =
            ui.data(|data| data.get_temp::<String>(hex_id)).filter(|_| ui.memory(|it| it.has_focus(hex_id)));
        let mut hex = typing.unwrap_or_else(|| shown.to_hex()[..7].to_uppercase());
        let line = next_line(ui, ROW);
        let response = text_field(ui, hex_id, line, &mut hex, ("#RRGGBB", Color32::WHITE));
        let typed = Color32::from_hex(&format!("#{}", hex.trim().trim_start_matches('#'))).ok();
        if let Some(typed) =
            typed.filter(|_| response.accessible_name(format!("{} as sRGB", slot.path())).changed())
        {
            picked = Some([Rgba::from(typed).r(), Rgba::from(typed).g(), Rgba::from(typed).b(), a]);
        }
        ui.data_mut(|data| data.insert_temp(hex_id, hex));

        if let Some([r, g, b, a]) = picked {
            let parts = [r * brightness, g * brightness, b * brightness, a].into_iter().take(count);
            self.set(
                slot,
                Value::List(parts.map(|part| ((f64::from(part) * 1e4).round() / 1e4).into()).collect()),
            );
        }
    }
}
