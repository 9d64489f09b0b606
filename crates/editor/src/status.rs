//! The bar along the bottom: the latest message, what runs in the background, and how many problems stand.

use egui::{Align, Button, Frame, Label, Layout, Margin, ProgressBar, RichText, Sense, Ui};
use maquette_format::Severity;

use crate::{
    CookState, Message, Panel, Request, Studio,
    packing::Packing,
    theme::{self, Icon},
};

pub fn show(ui: &mut Ui, studio: &mut Studio, packing: &Packing) {
    let frame = Frame::NONE.fill(theme::WELL).inner_margin(Margin::symmetric(10, 1));
    egui::Panel::bottom("status").frame(frame).show_separator_line(false).exact_size(24.0).show(ui, |ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 12.0;
            problem_counts(ui, studio);
            let (nodes, chosen) = (studio.files.level().node_count(), studio.selection.ids().len());
            let unit = if nodes == 1 { "node" } else { "nodes" };
            ui.weak(if chosen > 0 {
                format!("{chosen} of {nodes} {unit}")
            } else {
                format!("{nodes} {unit}")
            });
            if packing.is_under_way() {
                ui.label(theme::titled(Icon::Archive, "Packing…"));
            }
            cook_state(ui, studio.cooking.state());
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| latest_line(ui, studio));
        });
    });
}

fn problem_counts(ui: &mut Ui, studio: &mut Studio) {
    for (severity, name) in [(Severity::Warning, "Warnings"), (Severity::Error, "Errors")] {
        let count = studio.cooking.inventory.problems.iter().filter(|it| it.severity() == severity).count();
        let (icon, color) = theme::of_severity(severity);
        let text = RichText::new(format!("{} {count}", theme::glyph(icon)));
        let button = Button::new(text.color(if count > 0 { color } else { theme::FAINT })).frame(false);
        if theme::named(ui.add(button), &format!("{name}: {count}")).clicked() {
            studio.ask(Request::Show(Panel::Console));
        }
    }
}

fn cook_state(ui: &mut Ui, state: &CookState) {
    match state {
        CookState::Starting => ui.weak("Looking for changes…"),
        CookState::Waiting => ui.weak("Waiting for another program's cook…"),
        CookState::Blocked => ui.colored_label(theme::ERROR, "Nothing can be cooked"),
        CookState::Cooking { done, total, file } => {
            let bar = ProgressBar::new(*done as f32 / *total as f32).fill(theme::ACCENT);
            ui.add(bar.desired_width(120.0).desired_height(6.0));
            ui.label(format!("Cooking {done} of {total}")).on_hover_text(file.as_str())
        }
        CookState::Watching => return,
    };
}

fn latest_line(ui: &mut Ui, studio: &mut Studio) {
    let Some(line) = studio.log.lines().back() else { return };
    let text = match &line.message {
        Message::Printed { text, .. } | Message::Note(text) => text.clone(),
        Message::Problem(problem) => problem.to_string(),
    };
    let (icon, color) = theme::of_severity(line.severity());
    let first = text.lines().next().unwrap_or_default();
    let text = RichText::new(theme::titled(icon, &first[..first.floor_char_boundary(400)])).color(color);
    if theme::named(ui.add(Label::new(text).truncate().sense(Sense::click())), "Latest message").clicked() {
        studio.ask(Request::Show(Panel::Console));
    }
}
