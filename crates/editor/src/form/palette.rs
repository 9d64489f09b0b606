//! The gradients on which a colour is picked.

use egui::{Color32, Id, Mesh, Rect, Sense, Stroke, Ui, Vec2, ecolor::HsvaGamma, vec2};

use super::next_line;
use crate::theme::{self, ROW, WELL};

const SQUARE_HEIGHT: f32 = 160.0;
/// A multiple of six, so that the corners of the hue circle fall on the grid.
const STEPS: u32 = 24;

/// Returns whether the user has picked another colour. Its controls are named after `path`.
pub fn palette(ui: &mut Ui, (id, path): (Id, &str), color: &mut HsvaGamma, has_alpha: bool) -> bool {
    let (before, opaque) = (*color, HsvaGamma { a: 1.0, ..*color });
    let mut pick = |name: &str, height, now: Vec2, shade: &dyn Fn(Vec2) -> HsvaGamma| {
        let rect = next_line(ui, height);
        let response = ui.interact(rect, id.with(name), Sense::CLICK | Sense::DRAG);
        let pointer = theme::named(response, &format!("{name} of {path}")).interact_pointer_pos();
        paint_gradient(ui, rect, shade);
        for (radius, ink) in [(5.5, Color32::BLACK), (4.0, Color32::WHITE)] {
            ui.painter().circle_stroke(rect.lerp_inside(now), radius, Stroke::new(1.5, ink));
        }
        pointer.map(|at| (rect.clamp(at) - rect.min) / rect.size())
    };
    let shade = |at: Vec2| HsvaGamma { s: at.x, v: 1.0 - at.y, ..opaque };
    if let Some(at) = pick("Shade", SQUARE_HEIGHT, vec2(color.s, 1.0 - color.v), &shade) {
        *color = HsvaGamma { a: color.a, ..shade(at) };
    }
    let hue = |at: Vec2| HsvaGamma { h: at.x, s: 1.0, v: 1.0, a: 1.0 };
    color.h = pick("Hue", ROW, vec2(color.h, 0.5), &hue).map_or(color.h, |at| at.x);
    if has_alpha {
        let faded = |at: Vec2| HsvaGamma { a: at.x, ..opaque };
        color.a = pick("Alpha", ROW, vec2(color.a, 0.5), &faded).map_or(color.a, |at| at.x);
    }
    *color != before
}

fn paint_gradient(ui: &Ui, rect: Rect, shade: &dyn Fn(Vec2) -> HsvaGamma) {
    let mut mesh = Mesh::default();
    for (row, column) in (0..=STEPS).flat_map(|row| (0..=STEPS).map(move |column| (row, column))) {
        let (at, index) = (vec2(column as f32, row as f32) / STEPS as f32, mesh.vertices.len() as u32);
        mesh.colored_vertex(rect.lerp_inside(at), shade(at).into());
        if row > 0 && column > 0 {
            let above = index - STEPS - 1;
            mesh.add_triangle(index, index - 1, above);
            mesh.add_triangle(index - 1, above - 1, above);
        }
    }
    ui.painter().rect_filled(rect, 0.0, WELL);
    ui.painter().add(mesh);
}
