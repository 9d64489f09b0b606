//! One line of the console's list.

use egui::{Align, Color32, Role, Sense, Ui, WidgetInfo, vec2};
use maquette_format::Severity;

use super::Entry;
use crate::{
    form,
    theme::{self, CONTROL, FAINT, Icon, RAISED, ROW, SELECTED, TEXT},
};

/// No row shows more of a line, however wide the panel.
const MOST_LETTERS: usize = 400;

pub fn show(ui: &mut Ui, index: usize, entry: &Entry, count: u32, is_chosen: bool) -> egui::Response {
    let mut line = form::next_line(ui, ROW);
    let response = ui.interact(line, ui.scope_id().with(index), Sense::CLICK);
    let stripe = if index % 2 == 1 { Color32::from_white_alpha(2) } else { Color32::TRANSPARENT };
    ui.painter().rect_filled(
        line,
        2.0,
        if is_chosen {
            SELECTED
        } else if response.hovered() {
            RAISED
        } else {
            stripe
        },
    );
    let (icon, color) = theme::of_severity(entry.severity);
    theme::paint_icon(
        ui.painter(),
        line.left_center() + vec2(11.0, 0.0),
        if entry.is_printed { Icon::ChevronRight } else { icon },
        12.0,
        color,
    );
    (line.min.x, line.max.x) = (line.left() + 24.0, line.right() - 12.0);
    if count > 1 {
        let words = if count > 9999 { "9999+".into() } else { count.to_string() };
        let pill = line.with_min_x(line.right() - 12.0 - 7.5 * words.len() as f32).shrink2(vec2(0.0, 3.0));
        ui.painter().rect_filled(pill, 8.0, CONTROL);
        form::paint_text(ui, pill, Align::Center, &words, TEXT);
        line.max.x = pill.left() - 6.0;
    }
    let place = entry.place();
    let short = place.rsplit(['/', '\\']).next().unwrap_or_default();
    line.max.x -=
        form::paint_text(ui, line.with_min_x(line.right() - line.width() * 0.4), Align::Max, short, FAINT)
            + 8.0;
    let first = entry.text.lines().next().unwrap_or_default();
    let first = &first[..first.floor_char_boundary(MOST_LETTERS)];
    form::paint_text(
        ui,
        line,
        Align::Min,
        first,
        if entry.severity == Severity::Note || is_chosen { TEXT } else { color },
    );
    response.widget_info(|| {
        WidgetInfo::selected(Role::Row, true, is_chosen, format!("{first} ({place}) ×{count}"))
    });
    response
}
