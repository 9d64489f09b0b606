//! The chosen row in full: its message, its fix, its stack and its file.

use std::rc::Rc;

use egui::{Align, Layout, RichText, ScrollArea, Ui};
use maquette_format::{AssetName, Severity};

use super::{
    Entry, open_outside,
    source::{Source, text_file},
};
use crate::{
    Request, Studio, form,
    theme::{self, FAINT, Icon},
};

const MOST_LETTERS: usize = 40_000;

pub struct Details {
    pub entry: Rc<Entry>,
    source: Option<Source>,
}

/// The entry's node, if that is one of the level in view.
fn node_of(entry: &Entry, studio: &Studio) -> Option<String> {
    let (level, file) = (studio.files.level(), AssetName::new(entry.file.as_deref().unwrap_or_default()));
    let is_of_another = [".level.toml", ".construct.toml"].iter().any(|it| file.key().ends_with(it))
        && file != AssetName::new(&level.name());
    entry.node().filter(|id| !is_of_another && level.has_node(id)).map(String::from)
}

impl Details {
    /// It also selects the entry's node.
    pub fn open(entry: Rc<Entry>, studio: &mut Studio) -> Self {
        let file = entry.file.as_ref().filter(|file| text_file(studio, file).is_some());
        let source = file.zip(entry.line).map(|(file, line)| Source::new(file, line));
        node_of(&entry, studio).into_iter().for_each(|id| studio.selection.set([id]));
        studio.ctx.request_repaint();
        Self { entry, source }
    }

    /// Returns whether it stays open.
    pub fn show(&mut self, ui: &mut Ui, studio: &mut Studio) -> bool {
        let (entry, mut stays) = (&*self.entry, true);
        let shown = self.source.as_ref().map(|source| (source.file.clone(), source.line));
        let (file, line) = shown.unwrap_or((entry.file.clone().unwrap_or_default(), entry.line.unwrap_or(1)));
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                stays = !theme::icon_button(ui, Icon::X, "Close the details").clicked();
                if theme::icon_button(ui, Icon::Copy, "Copy the message").clicked() {
                    ui.copy_text(
                        format!("{}: {}\n{}", entry.place(), entry.text, entry.fix)
                            .trim_matches([':', ' ', '\n'])
                            .into(),
                    );
                }
                if text_file(studio, &file).is_some()
                    && theme::icon_button(ui, Icon::ExternalLink, "Open in your editor").clicked()
                {
                    open_outside(studio, &file, line);
                }
                let name = AssetName::new(&file);
                if form::stocked(&studio.cooking.inventory, &name).is_some()
                    && theme::icon_button(ui, Icon::Locate, "Find in the assets").clicked()
                {
                    studio.ask(Request::Reveal(name));
                }
                if let Some(id) = node_of(entry, studio)
                    .filter(|_| theme::icon_button(ui, Icon::Focus, "Go to the node").clicked())
                {
                    studio.selection.set([id]);
                    studio.ask(Request::Focus);
                }
                let place = if self.source.is_some() { format!("{file}:{line}") } else { entry.place() };
                form::paint_text(ui, ui.available_rect_before_wrap(), Align::Min, &place, theme::ACCENT);
            });
        });
        let most = ui.available_height() * if self.source.is_some() { 0.42 } else { 1.0 };
        ScrollArea::vertical()
            .id_salt("message")
            .max_height(most)
            .min_scrolled_height(0.0)
            .auto_shrink([false, true])
            .show(ui, |ui| {
                (ui.spacing_mut().interact_size.y, ui.spacing_mut().item_spacing.y) = (0.0, 2.0);
                let frames =
                    Vec::from_iter(entry.frames().filter(|frame| text_file(studio, frame.0).is_some()));
                let text = if frames.is_empty() {
                    &entry.text
                } else {
                    entry.text.split("\n    at ").next().unwrap_or_default()
                };
                ui.add(
                    egui::Label::new(&text[..text.floor_char_boundary(MOST_LETTERS)]).wrap().selectable(true),
                );
                if !entry.fix.is_empty() {
                    ui.add(egui::Label::new(RichText::new(&entry.fix).color(FAINT)).wrap().selectable(true));
                }
                ui.horizontal_wrapped(|ui| {
                    for &(file, line) in frames.iter().filter(|_| frames.len() > 1) {
                        if ui.link(format!("at {file}:{line}")).clicked() {
                            self.source = Some(Source::new(file, line));
                        }
                    }
                });
            });
        let color = if entry.severity == Severity::Note {
            theme::ACCENT
        } else {
            theme::of_severity(entry.severity).1
        };
        self.source.iter_mut().for_each(|source| source.show(ui, studio, color));
        stays
    }
}
