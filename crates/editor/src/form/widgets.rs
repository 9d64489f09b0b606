//! The pieces that panels are made of. Each is painted in a rectangle that its caller has laid out.

use egui::{
    Align, Color32, FontId, Id, Rect, Response, RichText, Role, Sense, TextEdit, Ui, UiBuilder, WidgetInfo,
    pos2, text::LayoutJob, vec2,
};
use maquette_format::Problem;

use crate::theme::{self, ACCENT, CONTROL, FAINT, HOVERED, Icon, RAISED, ROW, TEXT};

pub const GAP: f32 = 3.0;
pub const RADIUS: f32 = 4.0;
/// The width of the columns for folding and for taking back.
pub const GUTTER: f32 = 18.0;

/// One line, cut short with an ellipsis. Returns its width.
pub fn paint_text(ui: &Ui, rect: Rect, align: Align, text: &str, color: Color32) -> f32 {
    let mut job = LayoutJob::simple_singleline(text.into(), FontId::proportional(12.0), color);
    job.wrap = egui::text::TextWrapping::truncate_at_width(rect.width().max(1.0));
    let galley = ui.painter().layout_job(job);
    let size = galley.size();
    let left = rect.left() + (rect.width() - size.x) * align.to_factor();
    ui.painter().galley(pos2(left, rect.center().y - size.y / 2.0), galley, color);
    size.x
}

/// The left edge of the fields, in a panel whose rows span `whole`.
pub fn field_edge(whole: Rect) -> f32 {
    whole.left() + (whole.width() * 0.42).clamp(84.0, 190.0).round()
}

pub fn next_line(ui: &mut Ui, height: f32) -> Rect {
    ui.allocate_space(vec2(ui.available_width(), height)).1
}

/// `count` cells side by side.
pub fn cells(rect: Rect, count: usize) -> impl Iterator<Item = Rect> {
    let step = (rect.width() + GAP) / count as f32;
    let edge = move |index: usize| (rect.left() + step * index as f32).round();
    (0..count).map(move |index| Rect::from_x_y_ranges(edge(index)..=edge(index + 1) - GAP, rect.y_range()))
}

/// Cuts a square off the right end.
pub fn take_end(rect: &mut Rect) -> Rect {
    let end = rect.with_min_x(rect.right() - GUTTER);
    rect.max.x -= GUTTER + 1.0;
    end
}

pub fn small_button(ui: &Ui, id: Id, rect: Rect, icon: Icon, name: &str) -> Response {
    let response = ui.interact(rect, id, Sense::CLICK);
    if response.hovered() {
        ui.painter().rect_filled(rect, RADIUS, HOVERED);
    }
    theme::paint_icon(
        ui.painter(),
        rect.center(),
        icon,
        11.0,
        if response.hovered() { Color32::WHITE } else { FAINT },
    );
    theme::named(response, name)
}

/// A button that fills `rect`, with words on the left and perhaps an icon on the right.
pub fn field_button(
    ui: &Ui,
    id: Id,
    mut rect: Rect,
    (text, color): (&str, Color32),
    end: Option<Icon>,
) -> Response {
    let response = ui.interact(rect, id, Sense::click());
    ui.painter().rect_filled(
        rect,
        RADIUS,
        if response.hovered() || response.has_focus() { HOVERED } else { CONTROL },
    );
    if let Some(icon) = end {
        theme::paint_icon(ui.painter(), take_end(&mut rect).center(), icon, 11.0, FAINT);
        rect.max.x += 5.0;
    }
    paint_text(ui, rect.shrink2(vec2(6.0, 0.0)), Align::Min, text, color);
    response
}

/// A line of text that fills `rect`.
pub fn text_field(
    ui: &mut Ui,
    id: Id,
    rect: Rect,
    text: &mut String,
    (hint, color): (&str, Color32),
) -> Response {
    let field = TextEdit::singleline(text).id(id).hint_text(hint).text_color(color).margin(vec2(6.0, 3.0));
    let mut inner = ui.new_child(UiBuilder::new().max_rect(rect).id_salt(id));
    inner.add(field.desired_width(rect.width()).min_size(rect.size()).align(egui::Align2::LEFT_CENTER))
}

/// Words that can be clicked.
pub fn link(ui: &Ui, id: egui::Id, rect: Rect, words: &str, name: &str) -> Response {
    let response = ui.interact(rect, id, Sense::CLICK).on_hover_cursor(egui::CursorIcon::PointingHand);
    paint_text(ui, rect, Align::Min, words, if response.hovered() { Color32::WHITE } else { FAINT });
    theme::named(response, name)
}

/// A row that only tells.
pub fn fact(ui: &mut Ui, label: &str, value: &str) {
    let whole = next_line(ui, ROW - 4.0);
    let (left, right) = whole.split_left_right_at_x(field_edge(whole));
    paint_text(ui, left.with_min_x(left.left() + GUTTER), Align::Min, label, FAINT);
    paint_text(ui, right, Align::Min, value, TEXT);
    let response = ui.interact(whole, ui.scope_id().with(("fact", label)), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{label}: {value}")));
}

/// The cause and the fix, in the colour of the severity.
pub fn problem_card(ui: &mut Ui, problem: &Problem) {
    let (icon, color) = theme::of_severity(problem.severity());
    egui::Frame::new().fill(color.gamma_multiply(0.12)).corner_radius(RADIUS).inner_margin(6).show(
        ui,
        |ui| {
            ui.set_width(ui.available_width());
            ui.spacing_mut().interact_size.y = 0.0;
            ui.horizontal_top(|ui| {
                ui.label(RichText::new(theme::glyph(icon)).color(color));
                ui.vertical(|ui| {
                    if let Some((file, (line, _))) = problem.file().zip(problem.position()) {
                        ui.add(
                            egui::Label::new(RichText::new(format!("{file}:{line}")).size(11.5).color(color))
                                .wrap(),
                        );
                    }
                    ui.add(egui::Label::new(RichText::new(problem.cause()).size(11.5)).wrap());
                    if !problem.fix().is_empty() {
                        ui.add(egui::Label::new(RichText::new(problem.fix()).size(11.5).color(FAINT)).wrap());
                    }
                });
            });
        },
    );
}

pub fn folded(ui: &Ui, id: Id, response: &Response, starts_open: bool) -> bool {
    let is_open = ui.data(|data| data.get_temp(id)).unwrap_or(starts_open) != response.clicked();
    if response.clicked() {
        ui.data_mut(|data| data.insert_temp(id, is_open));
    }
    is_open
}

pub fn paint_fold(ui: &Ui, rect: Rect, is_open: bool) {
    let middle = pos2(rect.left() + GUTTER / 2.0, rect.center().y);
    theme::paint_icon(
        ui.painter(),
        middle,
        if is_open { Icon::ChevronDown } else { Icon::ChevronRight },
        11.0,
        FAINT,
    );
}

pub struct Header {
    pub is_open: bool,
    pub is_removed: bool,
}

/// The bar above a section. It stays folded or open from one node to the next.
pub fn header(ui: &mut Ui, icon: Icon, title: &str, help: &str, is_removable: bool) -> Header {
    ui.add_space(3.0);
    let (mut rect, id) = (next_line(ui, ROW + 2.0), ui.scope_id().with(("section", title)));
    let mut response = ui.interact(rect, id, Sense::CLICK);
    let is_open = folded(ui, id, &response, true);
    ui.painter().rect_filled(rect, RADIUS, if response.hovered() { CONTROL } else { RAISED });
    paint_fold(ui, rect, is_open);
    theme::paint_icon(ui.painter(), rect.left_center() + vec2(GUTTER + 8.0, 0.0), icon, 12.0, ACCENT);
    let words = egui::WidgetText::from(theme::bold(title).size(11.5));
    let words = words.into_galley(
        ui,
        Some(egui::TextWrapMode::Truncate),
        rect.width() - 3.5 * GUTTER,
        egui::TextStyle::Body,
    );
    ui.painter().galley(rect.left_center() + vec2(GUTTER + 21.0, -words.size().y / 2.0), words, TEXT);
    if !help.is_empty() {
        response = response.on_hover_text(help);
    }
    response.widget_info(|| WidgetInfo::selected(Role::DisclosureTriangle, true, is_open, title));
    let mut remove =
        || small_button(ui, id.with("remove"), take_end(&mut rect), Icon::X, &format!("Remove {title}"));
    Header { is_open, is_removed: is_removable && remove().on_hover_text("Remove").clicked() }
}
