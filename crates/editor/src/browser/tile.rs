//! One folder, file or part of a file, as the browser shows it.

use std::path::PathBuf;

use egui::{Align, Color32, Rect, Response, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use maquette_cook::{Inventory, Stocked};
use maquette_format::{AssetName, Kind, Severity};

use crate::{
    Studio, form,
    theme::{self, FAINT, Icon, RAISED, SELECTED, TEXT},
};

/// What the engine's thumbnails have behind them.
pub const BACKDROP: Color32 = Color32::from_rgb(43, 45, 50);
pub const TILE: egui::Vec2 = vec2(96.0, 102.0);
const FOLDER: Color32 = Color32::from_rgb(0xd9, 0xb2, 0x6a);

#[derive(Clone, PartialEq)]
pub struct Tile {
    pub name: AssetName,
    /// Nothing for a folder, or a file that is not cooked by itself.
    pub kind: Option<Kind>,
    pub is_folder: bool,
    /// Nothing for a folder or a part.
    pub path: Option<PathBuf>,
    pub has_parts: bool,
}

impl Tile {
    pub fn of_folder(name: &AssetName) -> Self {
        Self { name: name.clone(), kind: None, is_folder: true, path: None, has_parts: false }
    }

    pub fn of_file(file: &Stocked) -> Self {
        let has_parts = file.kind == Some(Kind::Model) && file.outputs.len() > 1;
        Self {
            kind: file.kind,
            is_folder: false,
            path: Some(file.path.clone()),
            has_parts,
            ..Self::of_folder(&file.name)
        }
    }

    pub fn of_part((name, kind): &(AssetName, Kind)) -> Self {
        Self { kind: Some(*kind), is_folder: false, ..Self::of_folder(name) }
    }

    pub fn of(inventory: &Inventory, name: &AssetName) -> Option<Self> {
        let file = form::stocked(inventory, name)?;
        if file.name == *name {
            Some(Self::of_file(file))
        } else {
            file.outputs.iter().find(|it| it.0 == *name).map(Self::of_part)
        }
    }

    pub fn is_part(&self) -> bool {
        self.path.is_none() && !self.is_folder
    }

    pub fn kind_name(&self) -> String {
        self.kind
            .map_or(if self.is_folder { "Folder" } else { "File" }.into(), |kind| form::title(kind.as_str()))
    }

    /// Its icon says what an authored file's two endings would.
    fn label(&self) -> &str {
        let name = form::file_name(&self.name);
        let stem = name.strip_suffix(".toml").and_then(|rest| rest.rsplit_once('.'));
        stem.filter(|_| self.kind.is_some()).map_or(name, |(stem, _)| stem)
    }

    fn tint(&self) -> Color32 {
        match self.kind {
            _ if self.is_folder => FOLDER,
            Some(Kind::Level | Kind::Construct) => theme::ACCENT,
            Some(Kind::Script | Kind::Shader) => theme::GOOD,
            Some(Kind::Audio | Kind::Clip) => Color32::from_rgb(0xc9, 0xa7, 0xf5),
            _ => FAINT,
        }
    }

    /// Its thumbnail or, until there is one, its icon. Returns whether it was the thumbnail.
    pub fn paint_picture(&self, ui: &Ui, square: Rect, studio: &mut Studio) -> bool {
        let thumbnails = studio.thumbnails.as_mut().zip(self.kind).filter(|_| ui.is_rect_visible(square));
        let Some(texture) =
            thumbnails.and_then(|(all, kind)| all.get(&self.name, kind, self.path.as_deref()))
        else {
            let icon = if self.is_folder { Icon::Folder } else { form::icon_of(self.kind) };
            theme::paint_icon(ui.painter(), square.center(), icon, square.height() * 0.42, self.tint());
            return false;
        };
        let size = texture.size_vec2() * (square.height() / texture.size_vec2().max_elem());
        let picture = egui::epaint::RectShape::filled(
            Rect::from_center_size(square.center(), size),
            form::RADIUS,
            Color32::WHITE,
        );
        ui.painter()
            .add(picture.with_texture(texture.id(), Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0))));
        true
    }

    pub fn show(
        &self,
        ui: &Ui,
        rect: Rect,
        (is_selected, severity): (bool, Option<Severity>),
        studio: &mut Studio,
    ) -> Response {
        let response = ui.interact(rect, ui.scope_id().with(self.name.key()), Sense::CLICK | Sense::DRAG);
        let painter = ui.painter();
        if is_selected || response.hovered() {
            painter.rect_filled(rect, 6.0, if is_selected { SELECTED } else { theme::CONTROL });
        }
        let frame = Rect::from_min_max(rect.min + vec2(4.0, 4.0), rect.max - vec2(4.0, 22.0));
        if !self.is_folder {
            painter.rect_filled(
                frame,
                form::RADIUS,
                if self.kind.is_some_and(super::has_picture) { BACKDROP } else { RAISED },
            );
        }
        let has_picture = self.paint_picture(
            ui,
            Rect::from_center_size(frame.center(), egui::Vec2::splat(frame.height())),
            studio,
        );
        let badge = |corner: egui::Pos2, icon, color| {
            painter.circle_filled(corner, 8.5, Color32::from_black_alpha(170));
            theme::paint_icon(painter, corner, icon, 10.0, color);
        };
        if has_picture {
            badge(frame.left_bottom() + vec2(10.0, -10.0), form::icon_of(self.kind), TEXT);
        }
        if let Some((icon, color)) = severity.map(theme::of_severity) {
            badge(frame.right_top() + vec2(-10.0, 10.0), icon, color);
        }
        let line = Rect::from_min_max(pos2(rect.left() + 2.0, frame.bottom()), rect.max - vec2(2.0, 2.0));
        form::paint_text(
            ui,
            line,
            Align::Center,
            self.label(),
            if is_selected { Color32::WHITE } else { TEXT },
        );
        response.widget_info(|| WidgetInfo::selected(Role::ListItem, true, is_selected, self.name.as_str()));
        // A picture's presence is told too, for those who cannot see it.
        ui.ctx().accesskit_node_builder(response.id, |node| {
            node.set_description(format!(
                "{}{}",
                self.kind_name(),
                if has_picture { ", with a thumbnail" } else { "" }
            ))
        });
        response.on_hover_text(format!("{}\n{}", self.name, self.kind_name()))
    }
}
