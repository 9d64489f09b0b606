//! Tiles that are dragged, and folders that they are dropped on.

use egui::{DragAndDrop, Rect, Response, Stroke, Ui};
use maquette_format::AssetName;

use super::{Tile, files, listing::holder_of};
use crate::{
    DraggedAsset, Panel, Request, Studio, form,
    theme::{self, ACCENT},
};

/// The payload for what has no kind, and can only be dragged to another folder.
struct DraggedEntry(AssetName);

pub fn offer(response: &Response, tile: &Tile) {
    match tile.kind {
        Some(kind) => response.dnd_set_drag_payload(DraggedAsset { name: tile.name.clone(), kind }),
        None => response.dnd_set_drag_payload(DraggedEntry(tile.name.clone())),
    }
    if response.dragged() {
        let words = theme::titled(form::icon_of(tile.kind), form::file_name(&tile.name));
        let (ctx, anchor) = (response.ctx.clone(), egui::PopupAnchor::Pointer);
        let tip = egui::Tooltip::always_open(ctx, response.layer_id, response.id, anchor);
        tip.gap(16.0).show(|ui| ui.add(egui::Label::new(words).extend()));
    }
}

fn dragged(ctx: &egui::Context) -> Option<AssetName> {
    let asset = DragAndDrop::payload::<DraggedAsset>(ctx).map(|it| it.name.clone());
    asset.or_else(|| DragAndDrop::payload::<DraggedEntry>(ctx).map(|it| it.0.clone()))
}

/// Moves what is dropped on `rect` into `folder`.
pub fn take_drop(ui: &Ui, rect: Rect, folder: &AssetName, studio: &mut Studio) {
    let can_move = |name: &AssetName| {
        name.split().1.is_none() && name != folder && AssetName::new(holder_of(name)) != *folder
    };
    let Some(name) = dragged(ui.ctx()).filter(|name| can_move(name) && ui.rect_contains_pointer(rect)) else {
        return;
    };
    ui.painter().rect_stroke(rect, form::RADIUS, Stroke::new(1.5, ACCENT), egui::StrokeKind::Inside);
    if ui.input(|input| input.pointer.any_released()) {
        DragAndDrop::clear_payload(ui.ctx());
        let moved = files::move_to(studio, &name, &format!("{folder}/{}", form::file_name(&name)));
        if studio.log.check(moved).is_none() {
            studio.ask(Request::Show(Panel::Console));
        }
    }
}
