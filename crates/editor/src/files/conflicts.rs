//! The dialog in which the user gives each conflict to a side.

use egui::{Button, Context, Label, RichText, ScrollArea, Ui, vec2};
use maquette_document::{Conflict, Side};
use maquette_format::AssetName;

use crate::{naming, theme};

const WIDTH: f32 = 560.0;
const ROW: f32 = 54.0;
const SIDES: [(Side, &str); 2] = [(Side::Ours, "Mine"), (Side::Theirs, "The file's")];

pub(super) struct Choosing {
    pub name: AssetName,
    /// Which of the recoveries has our side, unless the open document has it.
    pub recovery: Option<usize>,
    conflicts: Vec<(Conflict, Option<Side>)>,
}

impl Choosing {
    pub fn new(name: AssetName, conflicts: Vec<Conflict>, recovery: Option<usize>) -> Self {
        Self { name, recovery, conflicts: conflicts.into_iter().map(|conflict| (conflict, None)).collect() }
    }

    /// When it closes: the side of each conflict, unless that was put off.
    pub fn show(&mut self, ctx: &Context) -> Option<Option<Vec<(Conflict, Side)>>> {
        let (answer, is_dismissed) = naming::dialog(
            ctx,
            &format!("{} has changed on disk", self.name),
            WIDTH,
            |ui| {
                ui.weak("Its changes merge with your unsaved edits, except for these. Choose what to keep of each.");
                let count = self.conflicts.len();
                let height = (ROW + ui.spacing().item_spacing.y) * (count as f32).min(4.5);
                ScrollArea::vertical().max_height(height).min_scrolled_height(height).show_rows(
                    ui,
                    ROW,
                    count,
                    |ui, rows| {
                        self.conflicts[rows].iter_mut().for_each(|(conflict, side)| row(ui, conflict, side));
                    },
                );
                naming::buttons(ui, |ui| self.buttons(ui))
            },
        );
        answer.or(is_dismissed.then_some(None))
    }

    fn buttons(&mut self, ui: &mut Ui) -> Option<Option<Vec<(Conflict, Side)>>> {
        let is_decided = self.conflicts.iter().all(|(_, side)| side.is_some());
        let merges = ui.add_enabled(is_decided, |ui: &mut Ui| theme::main_button(ui, "Merge")).clicked();
        let is_put_off = ui.button("Later").clicked();
        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
            for (side, words) in [(Side::Ours, "All mine"), (Side::Theirs, "All the file's")] {
                if ui.button(words).clicked() {
                    self.conflicts.iter_mut().for_each(|(_, chosen)| *chosen = Some(side));
                }
            }
        });
        let choices =
            || self.conflicts.iter().filter_map(|(conflict, side)| Some((conflict.clone(), (*side)?)));
        (merges || is_put_off).then(|| merges.then(|| choices().collect()))
    }
}

fn row(ui: &mut Ui, conflict: &Conflict, chosen: &mut Option<Side>) {
    ui.allocate_ui(vec2(ui.available_width(), ROW), |ui| {
        ui.set_min_height(ROW);
        ui.spacing_mut().item_spacing.y = 4.0;
        ui.add(Label::new(theme::bold(conflict.subject.replace('`', ""))).truncate());
        ui.columns(2, |columns| {
            for ((ui, (side, whose)), has) in
                columns.iter_mut().zip(SIDES).zip([&conflict.ours, &conflict.theirs])
            {
                let has = String::from_iter(has.replace(char::is_control, " ").chars().take(400));
                let words = (
                    RichText::new(whose).color(theme::FAINT),
                    RichText::new(&has).monospace(),
                    egui::Atom::grow(),
                );
                let button = Button::new(words).selected(*chosen == Some(side)).gap(10.0).truncate();
                let response = ui.add(button.min_size(vec2(ui.available_width(), 28.0))).on_hover_text(&has);
                if theme::named(response, &format!("{whose}: {has}")).clicked() {
                    *chosen = Some(side);
                }
            }
        });
    });
}
