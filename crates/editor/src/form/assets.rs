//! Fields that name an asset, which is picked from a list or dropped on them.

use egui::{Color32, Rect, Stroke, StrokeKind, Ui};
use maquette_cook::{Inventory, Stocked};
use maquette_format::{AssetName, Kind, builtin};

use super::{
    Choice, Form, MIXED, RADIUS, Slot, Wish, field_button, list_item, popup, search_list, small_button,
    take_end,
};
use crate::{
    DraggedAsset,
    theme::{self, ACCENT, ERROR, FAINT, Icon},
};

pub fn icon_of(kind: Option<Kind>) -> Icon {
    match kind {
        Some(Kind::Mesh) => Icon::Box,
        Some(Kind::Image) => Icon::Image,
        Some(Kind::Sky) => Icon::CloudSun,
        Some(Kind::Shader) => Icon::Braces,
        Some(Kind::Skeleton) => Icon::Bone,
        Some(Kind::Clip) => Icon::Clapperboard,
        Some(Kind::Font) => Icon::Type,
        Some(Kind::Audio) => Icon::Music,
        Some(Kind::Material) => Icon::Palette,
        Some(Kind::Model) => Icon::Shapes,
        Some(Kind::Construct) => Icon::Package,
        Some(Kind::Voxels | Kind::Region) => Icon::Blocks,
        Some(Kind::Script) => Icon::FileCode,
        Some(Kind::Level) => Icon::Map,
        Some(Kind::Game) => Icon::Settings,
        Some(Kind::Input) => Icon::Gamepad2,
        None => Icon::File,
    }
}

/// The last step of a path, or a part's own name.
pub fn file_name(name: &AssetName) -> &str {
    let (file, part) = name.split();
    part.map_or_else(|| file.rsplit('/').next().unwrap_or(file), |(_, part)| part)
}

/// The file that is the asset, or that holds it.
pub fn stocked<'a>(inventory: &'a Inventory, name: &AssetName) -> Option<&'a Stocked> {
    let file = AssetName::new(name.split().0);
    inventory.files.binary_search_by(|it| it.name.cmp(&file)).ok().map(|at| &inventory.files[at])
}

/// The name by which a property of this kind would take the asset: a panorama stands for its sky, and a model with
/// one mesh or clip for that.
pub fn as_kind(inventory: &Inventory, name: &AssetName, kind: Kind) -> Option<AssetName> {
    if name.is_builtin() {
        return builtin::names(kind).contains(&name.key()).then(|| name.clone());
    }
    let mut fitting =
        stocked(inventory, name)?.outputs.iter().filter(|output| output.1 == kind).map(|it| &it.0);
    let is_numbered = name.split().1.is_some_and(|(_, part)| part.starts_with('@'));
    if fitting.clone().any(|output| output == name || is_numbered || kind == Kind::Sky) {
        return Some(name.clone());
    }
    fitting.next().filter(|_| fitting.next().is_none() && name.split().1.is_none()).cloned()
}

fn assets_of_kind(inventory: &Inventory, kind: Kind) -> Vec<String> {
    let outputs = inventory.files.iter().flat_map(|file| &file.outputs).filter(|output| output.1 == kind);
    let name = |(name, _): &(AssetName, Kind)| {
        if kind == Kind::Sky { name.split().0.into() } else { name.to_string() }
    };
    let built_in =
        builtin::names(kind).into_iter().filter(|name| *name != builtin::PLACEHOLDER).map(String::from);
    let (files, parts): (Vec<String>, Vec<String>) = outputs.map(name).partition(|name| !name.contains('#'));
    files.into_iter().chain(built_in).chain(parts).collect()
}

/// Outlines a field that would take what is being dragged, and returns that when it is let go.
pub fn dropped<T: Send + Sync + 'static>(
    ui: &Ui,
    rect: Rect,
    accept: impl Fn(&T) -> Option<String>,
) -> Option<String> {
    let accepted = accept(&*egui::DragAndDrop::payload::<T>(ui.ctx())?)?;
    let is_over = ui.rect_contains_pointer(rect);
    ui.painter().rect_stroke(
        rect,
        RADIUS,
        Stroke::new(if is_over { 2.0 } else { 1.0 }, ACCENT),
        StrokeKind::Inside,
    );
    (is_over && ui.input(|input| input.pointer.any_released())).then(|| {
        egui::DragAndDrop::clear_payload(ui.ctx());
        accepted
    })
}

impl Form<'_> {
    pub(super) fn asset(&mut self, ui: &mut Ui, slot: &Slot, rect: Rect) {
        self.asset_within(ui, slot, slot, rect);
    }

    /// `holder` is what goes when the asset is cleared.
    pub(super) fn asset_within(&mut self, ui: &mut Ui, slot: &Slot, holder: &Slot, mut rect: Rect) {
        let (id, Some(kind)) = (self.id_of(slot), slot.spec().main_asset()) else { return };
        let is_mixed = self.is_mixed(slot) || self.is_mixed(holder);
        let name = slot.value.as_text().filter(|name| !name.is_empty() && !is_mixed).map(AssetName::new);
        let is_missing = name.as_ref().is_some_and(|name| {
            let is_known = name.key().starts_with("target:") || self.inventory.files.is_empty();
            !is_known && as_kind(self.inventory, name, kind).as_ref() != Some(name)
        });
        if let Some(name) = name.as_ref().filter(|name| stocked(self.inventory, name).is_some()) {
            let is_editable = kind == Kind::Material && name.split().1.is_none();
            let (icon, tip) = if is_editable { (Icon::Pencil, "Edit") } else { (Icon::Locate, "Find") };
            let button =
                small_button(ui, id.with("go"), take_end(&mut rect), icon, &format!("{tip} {}", slot.path()));
            if button.on_hover_text(format!("{tip} {name}")).clicked() {
                self.wishes.push(if is_editable {
                    Wish::Inspect(name.clone())
                } else {
                    Wish::Reveal(name.clone())
                });
            }
        }
        let (words, color): (String, Color32) = match &name {
            Some(name) if is_missing => (theme::titled(Icon::CircleX, file_name(name)), ERROR),
            Some(name) => (theme::titled(icon_of(Some(kind)), file_name(name)), self.ink(slot)),
            None => (if is_mixed { MIXED } else { "None" }.into(), FAINT),
        };
        let mut response =
            theme::named(field_button(ui, id, rect, (&words, color), Some(Icon::ChevronDown)), &slot.path());
        if let Some(name) = &name {
            let fault = if is_missing {
                format!("\nThere is no such {kind}, or it did not cook.")
            } else {
                String::new()
            };
            response = response.on_hover_text(format!("{name}{fault}"));
        }
        let picked = popup(&response).show(|ui| {
            let picked = self.asset_list(ui, kind, true);
            ui.add_space(4.0);
            if kind == Kind::Material && list_item(ui, Icon::Plus, "New material").clicked() {
                self.wishes.push(Wish::NewMaterial(slot.clone()));
                ui.close();
            }
            if (name.is_some() || is_mixed) && list_item(ui, Icon::X, "None").clicked() {
                self.switch_off(holder);
                ui.close();
            }
            picked
        });
        if let Some(name) = picked.and_then(|it| it.inner).or_else(|| self.dropped_asset(ui, rect, kind)) {
            self.set(slot, name);
        }
    }

    pub(super) fn asset_list(&self, ui: &mut Ui, kind: Kind, takes_focus: bool) -> Option<String> {
        search_list(
            ui,
            || Choice::all(icon_of(Some(kind)), assets_of_kind(self.inventory, kind)),
            takes_focus,
        )
    }

    pub(super) fn dropped_asset(&self, ui: &Ui, rect: Rect, kind: Kind) -> Option<String> {
        dropped(ui, rect, |DraggedAsset { name, .. }: &_| {
            as_kind(self.inventory, name, kind).map(String::from)
        })
    }
}
