//! The tiles in view, and what clicks on them do.

use egui::{Rect, Response, ScrollArea, Sense, Ui, vec2};
use maquette_format::Kind;

use super::{
    Browser, Tile,
    dialog::Dialog,
    dragging::{self, take_drop},
    tile::TILE,
};
use crate::{
    DraggedAsset, Panel, Request, Studio, console, creating, form,
    theme::{self, Icon},
};

const GAP: f32 = 4.0;

/// What can be done with an asset, each as a button that `button` makes.
pub fn actions(
    ui: &mut Ui,
    tile: &Tile,
    studio: &mut Studio,
    button: &dyn Fn(&mut Ui, Icon, &str) -> Response,
) {
    let Some(kind) = tile.kind else { return };
    let asset = DraggedAsset { name: tile.name.clone(), kind };
    if matches!(kind, Kind::Level | Kind::Construct) && button(ui, Icon::FolderOpen, "Open").clicked() {
        studio.ask(Request::Open(tile.name.clone()));
    }
    if creating::fields_for(&asset).is_some() && button(ui, Icon::Plus, "Add to the level").clicked() {
        studio.ask(Request::Place(asset));
    }
    if matches!(kind, Kind::Script | Kind::Shader)
        && button(ui, Icon::ExternalLink, "Open in your editor").clicked()
    {
        console::open_outside(studio, tile.name.as_str(), 1);
    }
}

impl Browser {
    fn open(&mut self, tile: &Tile, studio: &mut Studio) {
        match tile.kind {
            _ if tile.is_folder || tile.has_parts => self.go_to(tile.name.clone()),
            Some(Kind::Level | Kind::Construct) => studio.ask(Request::Open(tile.name.clone())),
            Some(Kind::Script | Kind::Shader) => console::open_outside(studio, tile.name.as_str(), 1),
            Some(Kind::Input) => studio.ask(Request::Show(Panel::Settings)),
            _ => studio.ask(Request::Show(Panel::Inspector)),
        }
    }

    fn tile_menu(&mut self, ui: &mut Ui, tile: &Tile, studio: &mut Studio) {
        ui.set_min_width(170.0);
        actions(ui, tile, studio, &theme::button);
        if tile.has_parts && theme::button(ui, Icon::Boxes, "Show its parts").clicked() {
            self.go_to(tile.name.clone());
        }
        if self.query.is_search() && theme::button(ui, Icon::Locate, "Show in its folder").clicked() {
            self.point_at(&tile.name);
        }
        if !tile.is_part() && theme::button(ui, Icon::Pencil, "Rename or move").clicked() {
            self.dialog = Some(Dialog::to_move(&tile.name));
        }
        let is_file = tile.path.as_ref().is_some_and(|path| path.is_file());
        if is_file && theme::button(ui, Icon::CopyPlus, "Duplicate").clicked() {
            self.arrivals.duplicate(&tile.name, studio);
        }
        if theme::button(ui, Icon::Copy, "Copy its name").clicked() {
            ui.copy_text(tile.name.to_string());
        }
        if !tile.is_part() && theme::button(ui, Icon::Trash2, "Delete").clicked() {
            self.dialog = Some(Dialog::to_delete(&tile.name));
        }
    }

    fn tile(&mut self, ui: &Ui, tile: &Tile, rect: Rect, studio: &mut Studio) {
        let looks = (
            studio.selection.asset().or(self.pointed_at.as_ref()) == Some(&tile.name),
            self.listing.severities.get(&tile.name).copied(),
        );
        let response = tile.show(ui, rect, looks, studio);
        dragging::offer(&response, tile);
        if tile.is_folder {
            take_drop(ui, rect, &tile.name, studio);
        }
        // Not on the press, which may begin a drag to a field of the inspector.
        if response.clicked() && !tile.is_folder {
            studio.selection.set_asset(tile.name.clone());
            ui.ctx().request_repaint();
        }
        if response.double_clicked() {
            self.open(tile, studio);
        }
        response.context_menu(|ui| self.tile_menu(ui, tile, studio));
    }

    pub(super) fn tiles(&mut self, ui: &mut Ui, studio: &mut Studio) {
        let room = ui.available_rect_before_wrap();
        ui.interact(room, ui.scope_id().with("behind"), Sense::CLICK)
            .context_menu(|ui| self.new_menu(ui, studio));
        let is_new = self.listing.keep_current(&studio.cooking.inventory, &self.query);
        let tiles = std::mem::take(&mut self.listing.tiles);
        if tiles.is_empty() {
            let words = match () {
                _ if !studio.cooking.is_ready() => "Cooking…",
                _ if self.query.is_search() => "Nothing matches",
                _ => "Drop files here from your desktop",
            };
            return theme::empty_state(ui, Icon::FolderOpen, words);
        }
        let across = (((room.width() - 10.0) / (TILE.x + GAP)) as usize).max(1);
        ui.spacing_mut().item_spacing.y = GAP;
        let mut area = ScrollArea::vertical()
            .id_salt(("tiles", self.query.place.key(), &self.query.words))
            .auto_shrink(false);
        let wanted = self.wanted.as_ref().filter(|_| is_new);
        if let Some(index) = wanted.and_then(|wanted| tiles.iter().position(|tile| tile.name == *wanted)) {
            area = area.vertical_scroll_offset((index / across) as f32 * (TILE.y + GAP));
            self.pointed_at = self.wanted.take();
        }
        area.show_rows(ui, TILE.y, tiles.len().div_ceil(across), |ui, rows| {
            for row in tiles.chunks(across).take(rows.end).skip(rows.start) {
                let line = form::next_line(ui, TILE.y);
                for (index, tile) in row.iter().enumerate() {
                    self.tile(
                        ui,
                        tile,
                        Rect::from_min_size(line.min + vec2((TILE.x + GAP) * index as f32, 0.0), TILE),
                        studio,
                    );
                }
            }
        });
        self.listing.tiles = tiles;
    }
}
