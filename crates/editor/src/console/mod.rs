//! What scripts have printed and what has gone wrong. A click on a row leads to its file and line, or to its node.

mod details;
mod entries;
mod entry;
mod outside;
mod row;
mod source;

use details::Details;
use egui::{Align, Color32, Layout, Rect, RichText, ScrollArea, Ui, UiBuilder, vec2};
use entries::{Entries, Filter, Row};
use entry::Entry;
use maquette_format::Severity;
use source::text_file;

use crate::{
    Part, Studio,
    theme::{self, Icon, RAISED, ROW},
};

/// In a panel narrower than this, a row's details take the place of the list.
const ROOM_FOR_BOTH: f32 = 620.0;

#[derive(Default)]
pub struct Console {
    filter: Filter,
    entries: Entries,
    chosen: Option<Details>,
}

/// Opens one of the game's text files in the user's own editor.
pub fn open_outside(studio: &mut Studio, file: &str, line: u32) {
    if let Some(path) = text_file(studio, file) {
        studio.log.check(outside::open(&path, line));
    }
}

impl Console {
    fn toolbar(&mut self, ui: &mut Ui, studio: &mut Studio) {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.selectable_value(&mut self.filter.is_standing, false, "Log")
            .on_hover_text("All that has happened");
        ui.selectable_value(&mut self.filter.is_standing, true, "Problems")
            .on_hover_text("What is wrong now");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if !self.filter.is_standing && theme::icon_button(ui, Icon::Trash2, "Clear the log").clicked() {
                studio.log.clear();
                self.chosen = None;
            }
            for (severity, name) in [
                (Severity::Note, "Show notes"),
                (Severity::Warning, "Show warnings"),
                (Severity::Error, "Show errors"),
            ] {
                let ((icon, color), shows) =
                    (theme::of_severity(severity), &mut self.filter.shows[severity as usize]);
                let words = format!("{} {}", theme::glyph(icon), self.entries.counts[severity as usize]);
                let button = egui::Button::new(RichText::new(words).color(if *shows {
                    color
                } else {
                    theme::HOVERED
                }));
                *shows ^= theme::named(
                    ui.add(button.fill(if *shows { RAISED } else { Color32::TRANSPARENT })),
                    name,
                )
                .on_hover_text(name)
                .clicked();
            }
            ui.add_space(4.0);
            let size = vec2((ui.available_width() - 8.0).min(240.0), ROW);
            if size.x > 40.0 {
                ui.allocate_ui(size, |ui| {
                    theme::search_field(ui, &mut self.filter.words, "Search the console")
                });
            }
        });
    }

    fn list(&mut self, ui: &mut Ui, studio: &mut Studio) {
        let rows = &self.entries.rows;
        if rows.is_empty() {
            return match self.entries.counts == [0; 3] {
                true if self.filter.is_standing => theme::empty_state(ui, Icon::CircleCheck, "No problems"),
                true => {
                    theme::empty_state(ui, Icon::Terminal, "What scripts print shows here, and so do errors")
                }
                false => theme::empty_state(ui, Icon::ListFilter, "Nothing passes the filters"),
            };
        }
        let mut clicked = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical()
            .id_salt(self.filter.is_standing)
            .auto_shrink(false)
            .min_scrolled_height(0.0);
        area.stick_to_bottom(!self.filter.is_standing).show_rows(ui, ROW, rows.len(), |ui, range| {
            for index in range {
                let Row { entry, count, .. } = &rows[index];
                let is_chosen = self.chosen.as_ref().is_some_and(|chosen| chosen.entry == *entry);
                let response = row::show(ui, index, entry, *count, is_chosen);
                if response.clicked() {
                    clicked = Some((entry.clone(), response.double_clicked()));
                }
            }
        });
        if let Some((entry, is_double)) = clicked {
            entry
                .file
                .iter()
                .filter(|_| is_double)
                .for_each(|file| open_outside(studio, file, entry.line.unwrap_or(1)));
            self.chosen = Some(Details::open(entry, studio));
        }
    }
}

impl Part for Console {
    fn show(&mut self, ui: &mut Ui, studio: &mut Studio) {
        studio.follow_edits();
        self.entries.keep_current(studio, &self.filter);
        let whole = ui.available_rect_before_wrap();
        let inside = |ui: &mut Ui, rect: Rect, name: &str| {
            let mut inner = ui.new_child(UiBuilder::new().max_rect(rect).id_salt(name));
            inner.shrink_clip_rect(rect);
            inner
        };
        let (left, right) = match &self.chosen {
            None => (Some(whole), whole),
            Some(_) if whole.width() < ROOM_FOR_BOTH => (None, whole),
            Some(_) => {
                (Some(whole.with_max_x(whole.center().x - 6.0)), whole.with_min_x(whole.center().x + 6.0))
            }
        };
        self.chosen.take_if(|chosen| !chosen.show(&mut inside(ui, right, "details"), studio));
        if let Some(left) = left {
            let ui = &mut inside(ui, left, "list");
            ui.horizontal(|ui| self.toolbar(ui, studio));
            self.entries.keep_current(studio, &self.filter);
            self.list(ui, studio);
        }
    }
}
