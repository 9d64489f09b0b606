//! The game's assets, by folder or by search. Only the tiles in view cost anything.

mod arrivals;
mod dialog;
mod dragging;
mod files;
mod folders;
mod grid;
mod listing;
mod painter;
mod thumbnails;
mod tile;
mod toolbar;

use dialog::Dialog;
use dragging::take_drop;
use egui::{Align, Key, Modifiers, Stroke, Ui};
pub use files::new_file;
pub use grid::actions;
use listing::{Listing, Query, holder_of};
use maquette_format::AssetName;
use maquette_render::Backend;
pub use painter::has_picture;
pub use thumbnails::Thumbnails;
pub use tile::{BACKDROP, Tile};

use crate::{
    Panel, Part, Request, Studio, commands, form,
    theme::{self, ACCENT},
};

/// A panel narrower than this has no tree of folders.
const ROOM_FOR_TREE: f32 = 460.0;

#[derive(Default)]
pub struct Browser {
    query: Query,
    listing: Listing,
    folders: folders::Folders,
    dialog: Option<Dialog>,
    /// It is scrolled to once it is among the tiles.
    wanted: Option<AssetName>,
    /// It is lit while no asset is selected.
    pointed_at: Option<AssetName>,
    arrivals: arrivals::Arrivals,
}

impl Browser {
    fn go_to(&mut self, place: AssetName) {
        self.folders.unfold_above(&place);
        self.query = Query { place, ..Query::default() };
        (self.wanted, self.pointed_at) = (None, None);
    }

    /// Where new files go.
    fn folder(&self, studio: &Studio) -> AssetName {
        let place = &self.query.place;
        if form::stocked(&studio.cooking.inventory, place).is_some() {
            holder_of(place).into()
        } else {
            place.clone()
        }
    }

    fn point_at(&mut self, name: &AssetName) {
        self.go_to(holder_of(name).into());
        self.wanted = Some(name.clone());
        self.listing.forget();
    }
}

impl Part for Browser {
    fn update(&mut self, studio: &mut Studio) {
        if let (None, Some(shelf)) = (&studio.thumbnails, studio.cooking.shelf()) {
            let cache = studio.project.cooked_folder().with_file_name("thumbnails");
            let draws = studio.painter.gpu.adapter.get_info().backend != wgpu::Backend::Noop;
            let backend = if draws { Backend::Auto } else { Backend::Noop };
            studio.thumbnails = Some(Thumbnails::start(shelf.clone(), cache, backend, studio.ctx.clone()));
        }
        studio.thumbnails.iter_mut().for_each(|all| all.begin_frame(&studio.ctx, studio.cooking.revision()));
        self.arrivals.update(self.folder(studio), studio);
        let has_keys = studio.play.is_none() && commands::are_keys_free(&studio.ctx);
        if let Some(name) = studio.selection.asset().filter(|_| has_keys) {
            // Taken even for a part, or they would act on the nodes that were selected before.
            let take = |key| studio.ctx.input_mut(|input| input.consume_key(Modifiers::NONE, key));
            let moving = take(Key::F2).then(|| Dialog::to_move(name));
            let asked =
                moving.or((take(Key::Delete) || take(Key::Backspace)).then(|| Dialog::to_delete(name)));
            self.dialog = asked.filter(|_| name.split().1.is_none()).or(self.dialog.take());
        }
        if let Some(done) = self.dialog.as_mut().and_then(|dialog| dialog.show(studio)) {
            self.dialog = None;
            if let Some(name) = done {
                if maquette_cook::SourceKind::of(&name).is_some() {
                    studio.selection.set_asset(name.clone());
                }
                studio.ask(Request::Reveal(name));
            }
        }
    }

    fn show(&mut self, ui: &mut Ui, studio: &mut Studio) {
        let inventory = studio.cooking.inventory.clone();
        let place = &self.query.place;
        let is_there = place.as_str().is_empty()
            || inventory.folders.binary_search(place).is_ok()
            || form::stocked(&inventory, place).is_some();
        if !is_there && self.wanted.is_none() {
            self.query.place = holder_of(place).into();
        }
        if ui.available_width() > ROOM_FOR_TREE {
            let frame = egui::Frame::NONE.inner_margin(egui::Margin { right: 6, ..egui::Margin::ZERO });
            egui::Panel::left("folders")
                .frame(frame)
                .default_size(170.0)
                .size_range(90.0..=ui.available_width() / 2.0)
                .show(ui, |ui| {
                    let mut picked = None;
                    self.folders.show(ui, &inventory, &self.query.place, &mut |ui, folder, response| {
                        take_drop(ui, response.rect, folder, studio);
                        picked = picked.take().or(response.clicked().then(|| folder.clone()));
                    });
                    picked.into_iter().for_each(|folder| self.go_to(folder));
                });
        }
        let inner = ui.available_rect_before_wrap();
        let inner =
            inner.with_min_x(inner.left() + if inner.left() > ui.max_rect().left() { 6.0 } else { 0.0 });
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(inner).id_salt("tiles"));
        ui.horizontal(|ui| self.toolbar(ui, studio));
        self.tiles(ui, studio);
        if ui.input(|input| !input.raw.hovered_files.is_empty()) {
            ui.painter().rect(
                inner,
                6.0,
                theme::WELL.gamma_multiply(0.85),
                Stroke::new(2.0, ACCENT),
                egui::StrokeKind::Inside,
            );
            form::paint_text(
                ui,
                inner,
                Align::Center,
                &format!("Drop to copy into assets/{}", self.folder(studio)),
                theme::TEXT,
            );
        }
    }

    fn handle(&mut self, request: &Request, studio: &mut Studio) {
        if let Request::Reveal(name) = request {
            self.point_at(name);
            studio.ask(Request::Show(Panel::Assets));
        }
    }
}
