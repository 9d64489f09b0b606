//! Nodes that are dragged to another parent, and assets that are dropped on rows.

use std::time::Duration;

use egui::{
    Area, Context, DragAndDrop, Frame, Id, Order, PointerButton, Rect, Response, Stroke, StrokeKind, Ui, vec2,
};
use maquette_format::Kind;

use super::{Hierarchy, edits, tree::Row};
use crate::{
    DraggedAsset, DraggedNodes, Request, Studio, creating, form,
    theme::{self, ROW},
};

/// A folded row opens when something has been held over it for this long.
const LINGER: Duration = Duration::from_millis(700);
/// Points a second, with the pointer at the very edge of the list.
const SCROLL_SPEED: f32 = 700.0;

/// The selection does not change, so that a node can be carried to a field of the inspector.
pub fn pick_up(response: &Response, id: &str, studio: &Studio) {
    if response.drag_started_by(PointerButton::Primary) {
        let ids = if studio.selection.contains(id) { studio.selection.ids().into() } else { vec![id.into()] };
        DragAndDrop::set_payload(&response.ctx, DraggedNodes(ids));
    }
}

/// Names what is being carried, beside the pointer.
pub fn show_load(ctx: &Context, studio: &Studio) {
    let Some((nodes, pointer)) = DragAndDrop::payload::<DraggedNodes>(ctx).zip(ctx.pointer_latest_pos())
    else {
        return;
    };
    let words = match &*nodes.0 {
        [only] => studio.files.level().label(only).chars().take(60).collect(),
        all => format!("{} nodes", all.len()),
    };
    let area = Area::new(Id::unique("dragged nodes")).order(Order::Tooltip).interactable(false);
    area.fixed_pos(pointer + vec2(14.0, 10.0))
        .show(ctx, |ui| Frame::popup(ui.style()).show(ui, |ui| ui.add(egui::Label::new(words).extend())));
}

/// The list's next offset, while something is held near its top or its bottom.
pub fn scroll_at_edges(ui: &Ui, whole: Rect, view: Rect) -> Option<f32> {
    let pointer = ui
        .ctx()
        .pointer_latest_pos()
        .filter(|at| DragAndDrop::has_any_payload(ui.ctx()) && whole.contains(*at))?;
    let inner = whole.shrink((0.8 * ROW).min(whole.size().min_elem() / 2.0));
    let push = (pointer.y - pointer.y.clamp(inner.top(), inner.bottom())) / ROW;
    (push != 0.0).then(|| {
        ui.ctx().request_repaint();
        view.top() + push * SCROLL_SPEED * ui.input(|input| input.stable_dt.min(0.1))
    })
}

impl Hierarchy {
    /// `row` is the parent of what is dropped; nothing for the level's root.
    pub(super) fn take_drop(&mut self, ui: &Ui, response: &Response, row: Option<&Row>, studio: &mut Studio) {
        let (nodes, asset) =
            (response.dnd_hover_payload::<DraggedNodes>(), response.dnd_hover_payload::<DraggedAsset>());
        let parent = row.map(|row| self.tree.id(row).clone());
        let parent = parent.as_deref();
        let is_welcome = match (&nodes, &asset) {
            (Some(nodes), _) => studio.files.level().can_reparent(&nodes.0, parent),
            (_, Some(asset)) => match asset.kind {
                Kind::Material | Kind::Image | Kind::Script => parent.is_some(),
                kind => kind == Kind::Level || creating::fields_for(asset).is_some(),
            },
            _ => return,
        };
        if !is_welcome {
            return ui.ctx().set_cursor_icon(egui::CursorIcon::NotAllowed);
        }
        let (fill, stroke) = (theme::ACCENT.gamma_multiply(0.12), Stroke::new(1.0, theme::ACCENT));
        ui.painter().rect(response.rect, form::RADIUS, fill, stroke, StrokeKind::Inside);
        if !ui.input(|input| input.pointer.any_released()) {
            return self.linger(ui.ctx(), row);
        }
        DragAndDrop::clear_payload(ui.ctx());
        self.lingering = None;
        match (nodes, asset) {
            (Some(nodes), _) => edits::reparent(&nodes.0, parent, studio),
            (_, Some(asset)) => drop_asset(&asset, parent, studio),
            _ => {}
        }
    }

    fn linger(&mut self, ctx: &Context, row: Option<&Row>) {
        let (Some(row), now) = (row.filter(|row| row.fold == Some(false)), ctx.input(|input| input.time))
        else {
            return self.lingering = None;
        };
        self.lingering.take_if(|(entry, _)| *entry != row.entry);
        if now - self.lingering.get_or_insert((row.entry, now)).1 >= LINGER.as_secs_f64() {
            self.tree.open_row(row, true);
        }
        ctx.request_repaint_after(LINGER / 4);
    }
}

fn drop_asset(asset: &DraggedAsset, parent: Option<&str>, studio: &mut Studio) {
    match (parent, creating::fields_for(asset)) {
        _ if asset.kind == Kind::Level => studio.ask(Request::Open(asset.name.clone())),
        (Some(_), Some(fields)) => {
            _ = creating::add(studio, creating::stem_of(&asset.name), parent, None, fields)
        }
        (Some(id), None) => _ = creating::give(studio, id, asset),
        (None, _) => studio.ask(Request::Place(asset.clone())),
    }
}
