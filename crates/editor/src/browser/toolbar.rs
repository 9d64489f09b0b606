//! The browser's top row: the way to the folder in view, the search, the filter and the menu of new files.

use egui::{Align, Layout, Ui, vec2};
use maquette_format::{AssetName, Kind};

use super::{Browser, dialog::Dialog, dragging::take_drop, files::NEW_FILES, listing::holder_of};
use crate::{
    Studio, form,
    theme::{self, Icon},
};

const FILTERS: [Kind; 13] = {
    use Kind::*;
    [Model, Mesh, Material, Image, Construct, Level, Voxels, Script, Shader, Audio, Clip, Font, Input]
};

impl Browser {
    pub(super) fn new_menu(&mut self, ui: &mut Ui, studio: &Studio) {
        ui.set_min_width(130.0);
        let files =
            NEW_FILES.into_iter().map(|(kind, name, ..)| (Some(kind), form::icon_of(Some(kind)), name));
        for (kind, icon, name) in [(None, Icon::Folder, "Folder")].into_iter().chain(files) {
            if theme::button(ui, icon, &format!("New {}", name.to_lowercase())).clicked() {
                self.dialog = Some(Dialog::to_make(self.folder(studio), kind));
            }
        }
    }

    pub(super) fn toolbar(&mut self, ui: &mut Ui, studio: &mut Studio) {
        let search_width = (ui.available_width() * 0.3).clamp(70.0, 240.0);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            egui::Popup::menu(&theme::icon_button(ui, Icon::Plus, "New asset"))
                .show(|ui| self.new_menu(ui, studio));
            let icon = self.query.kind.map_or(Icon::ListFilter, |kind| form::icon_of(Some(kind)));
            egui::Popup::menu(&theme::icon_toggle(ui, icon, "Filter by kind", self.query.kind.is_some()))
                .show(|ui| {
                    ui.selectable_value(&mut self.query.kind, None, "All kinds");
                    for kind in FILTERS {
                        let words = theme::titled(form::icon_of(Some(kind)), &form::title(kind.as_str()));
                        theme::named(
                            ui.selectable_value(&mut self.query.kind, Some(kind), words),
                            &format!("Only {kind}"),
                        );
                    }
                });
            ui.allocate_ui(vec2(search_width, theme::ROW), |ui| {
                theme::search_field(ui, &mut self.query.words, "Search assets")
            });
            if self.arrivals.is_copying() {
                ui.weak("Copying…");
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.breadcrumbs(ui, studio));
        });
    }

    fn breadcrumbs(&mut self, ui: &mut Ui, studio: &mut Studio) {
        ui.shrink_clip_rect(ui.max_rect());
        ui.spacing_mut().item_spacing.x = 0.0;
        if self.query.is_search() {
            ui.weak(format!("  {} found", self.listing.tiles.len()));
            return;
        }
        let place = self.query.place.clone();
        if ui
            .add_enabled_ui(!place.as_str().is_empty(), |ui| {
                theme::icon_button(ui, Icon::ArrowUp, "Up one folder")
            })
            .inner
            .clicked()
        {
            self.go_to(holder_of(&place).into());
        }
        let ends = place.as_str().match_indices('/').map(|(slash, _)| slash).chain([place.as_str().len()]);
        for end in [0].into_iter().chain(ends.filter(|&end| end > 0)) {
            let step = AssetName::new(&place.as_str()[..end]);
            if end > 0 {
                ui.weak(theme::glyph(Icon::ChevronRight));
            }
            let button = egui::Button::new(if end == 0 { "assets" } else { form::file_name(&step) });
            let response = ui.add(button.frame_when_inactive(false));
            if step != place {
                take_drop(ui, response.rect, &step, studio);
            }
            if response.clicked() {
                self.go_to(step);
            }
        }
    }
}
