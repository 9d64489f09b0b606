//! The tree of folders beside the tiles.

use std::sync::Arc;

use egui::{Align, Color32, Response, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use foldhash::HashSet;
use maquette_cook::Inventory;
use maquette_format::AssetName;

use super::listing::with_holders;
use crate::{
    form,
    theme::{self, FAINT, Icon, RAISED, ROW, SELECTED, TEXT},
};

const INDENT: f32 = 12.0;

/// Each folder, and its depth.
type Rows = Vec<(AssetName, usize)>;

#[derive(Default)]
pub struct Folders {
    unfolded: HashSet<AssetName>,
    /// The rows, and the inventory that they are of.
    listed: Option<(Rows, Arc<Inventory>)>,
}

/// The folders that lie in `folder` and below it. `all` is in name order.
fn below<'a>(all: &'a [AssetName], folder: &AssetName) -> &'a [AssetName] {
    let prefix = if folder.as_str().is_empty() { String::new() } else { format!("{}/", folder.key()) };
    let rest = &all[all.partition_point(|name| name.key() < &*prefix)..];
    &rest[..rest.partition_point(|name| name.key().starts_with(&prefix))]
}

impl Folders {
    pub fn unfold_above(&mut self, name: &AssetName) {
        self.unfolded.extend(with_holders(name.clone()).skip(1));
        self.listed = None;
    }

    /// Each folder in view, with its depth.
    fn rows(&self, all: &[AssetName]) -> Vec<(AssetName, usize)> {
        let (mut rows, mut waiting) = (Vec::new(), vec![(AssetName::default(), 0)]);
        while let Some((folder, depth)) = waiting.pop() {
            if depth == 0 || self.unfolded.contains(&folder) {
                let children =
                    below(all, &folder).iter().filter(|name| name.key().matches('/').count() == depth);
                waiting.extend(children.rev().map(|child| (child.clone(), depth + 1)));
            }
            rows.push((folder, depth));
        }
        rows
    }

    /// `react` gets each row in view.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        inventory: &Arc<Inventory>,
        current: &AssetName,
        react: &mut dyn FnMut(&Ui, &AssetName, Response),
    ) {
        let kept = self.listed.take().filter(|listed| Arc::ptr_eq(&listed.1, inventory));
        let rows = kept.map_or_else(|| self.rows(&inventory.folders), |listed| listed.0);
        let unfolded = self.unfolded.len();
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical().id_salt("folders").auto_shrink(false).min_scrolled_height(0.0);
        area.show_rows(ui, ROW, rows.len(), |ui, range| {
            for (folder, depth) in &rows[range] {
                let can_unfold = *depth > 0 && !below(&inventory.folders, folder).is_empty();
                let response = self.row(ui, folder, *depth, can_unfold, folder == current);
                react(ui, folder, response);
            }
        });
        self.listed = (unfolded == self.unfolded.len()).then(|| (rows, inventory.clone()));
    }

    fn row(
        &mut self,
        ui: &mut Ui,
        folder: &AssetName,
        depth: usize,
        can_unfold: bool,
        is_current: bool,
    ) -> Response {
        let (mut line, id) = (form::next_line(ui, ROW), ui.scope_id().with(folder.key()));
        let response = ui.interact(line, id, Sense::CLICK);
        if is_current || response.hovered() {
            ui.painter().rect_filled(line, form::RADIUS, if is_current { SELECTED } else { RAISED });
        }
        line.min.x += INDENT * depth.saturating_sub(1) as f32;
        if can_unfold {
            let icon = if self.unfolded.contains(folder) { Icon::ChevronDown } else { Icon::ChevronRight };
            let cell = line.with_max_x(line.left() + 16.0);
            let fold = form::small_button(ui, id.with("fold"), cell, icon, &format!("Unfold {folder}"));
            if fold.clicked() && !self.unfolded.remove(folder) {
                self.unfolded.insert(folder.clone());
            }
        }
        line.min.x += if depth > 0 { 16.0 } else { 4.0 };
        let (icon, name) =
            if depth == 0 { (Icon::House, "assets") } else { (Icon::Folder, form::file_name(folder)) };
        let (of_icon, of_name) = if is_current { (TEXT, Color32::WHITE) } else { (FAINT, TEXT) };
        theme::paint_icon(ui.painter(), line.left_center() + vec2(8.0, 0.0), icon, 12.0, of_icon);
        form::paint_text(ui, line.with_min_x(line.left() + 20.0), Align::Min, name, of_name);
        response.widget_info(|| {
            WidgetInfo::selected(Role::TreeItem, true, is_current, format!("assets/{folder}"))
        });
        response
    }
}
