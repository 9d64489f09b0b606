//! What the viewport shows when it has no picture.

use egui::{Label, RichText, Ui};
use maquette_format::Problem;

use crate::{
    Files,
    theme::{self, Icon},
};

fn notice<T>(ui: &mut Ui, icon: Icon, heading: &str, rest: impl FnOnce(&mut Ui) -> T) -> T {
    let column = ui.vertical_centered(|ui| {
        ui.set_max_width(520.0_f32.min(ui.available_width()));
        ui.add_space((ui.available_height() / 2.0 - 90.0).max(8.0));
        ui.spacing_mut().item_spacing.y = 10.0;
        ui.label(RichText::new(theme::glyph(icon)).size(32.0).color(theme::ERROR));
        ui.heading(heading);
        rest(ui)
    });
    column.inner
}

pub fn broken_file(ui: &mut Ui, problem: &Problem, files: &Files) {
    notice(ui, Icon::FileX, "This file cannot be opened", |ui| {
        ui.add(Label::new(RichText::new(problem.to_string()).monospace()).selectable(true));
        files.show_broken_lines(ui);
        ui.weak("The editor leaves it as it is, and opens it once it has been mended.");
    });
}

/// Returns whether the user wants the picture all the same.
pub fn unfinished_picture(ui: &mut Ui) -> bool {
    notice(ui, Icon::MonitorX, "Last time, the editor stopped while drawing", |ui| {
        ui.weak(
            "An asset may be too much for the GPU, such as a shader whose loop never ends. \
             The other panels work, so you can hide its node or mend it first.",
        );
        theme::main_button(ui, "Draw the level").clicked()
    })
}
