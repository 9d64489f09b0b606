//! The row of tools above the picture, their keys, and the compass in its corner.

use egui::{
    Align, Align2, Color32, ComboBox, DragValue, FontId, Key, KeyboardShortcut, Layout, Modifiers, Rect,
    Sense, Stroke, Ui, vec2,
};
use glam::Vec3;
use maquette_core::rotation_towards;
use maquette_format::DebugView;

use super::{Tool, Viewport, eye::Eye};
use crate::{
    Studio, commands,
    theme::{self, Icon},
};

const TOOLS: [(Tool, Icon, &str, Key); 4] = [
    (Tool::Select, Icon::MousePointer2, "Select (Q)", Key::Q),
    (Tool::Move, Icon::Move, "Move (W)", Key::W),
    (Tool::Rotate, Icon::RotateCw, "Rotate (E)", Key::E),
    (Tool::Scale, Icon::Scaling, "Scale (R)", Key::R),
];

fn switch(ui: &mut Ui, icon: Icon, name: &str, is_on: &mut bool) -> bool {
    let is_clicked = theme::icon_toggle(ui, icon, name, *is_on).clicked();
    *is_on ^= is_clicked;
    is_clicked
}

fn title_of(view: Option<DebugView>) -> String {
    let words = view.map_or("shaded", DebugView::as_str).replace('_', " ");
    words[..1].to_uppercase() + &words[1..]
}

/// Looks from the end of an axis, without perspective.
fn look_from(eye: &mut Eye, side: Vec3) {
    let up = if side.y == 0.0 { Vec3::Y } else { Vec3::Z * side.y };
    (eye.rotation, eye.is_flat) = (rotation_towards(-side, up), true);
}

impl Viewport {
    pub(super) fn take_tool_keys(&mut self, ctx: &egui::Context) {
        if !commands::are_keys_free(ctx) {
            return;
        }
        let pressed = |key| commands::take_press(ctx, KeyboardShortcut::new(Modifiers::NONE, key), false);
        TOOLS.into_iter().filter(|tool| pressed(tool.3)).for_each(|tool| self.options.tool = tool.0);
        self.options.is_local ^= pressed(Key::X);
        self.options.shows_grid ^= pressed(Key::G);
        self.eye.is_flat ^= pressed(Key::Num5);
        let sides = [(Key::Num1, Vec3::Z), (Key::Num3, Vec3::X), (Key::Num7, Vec3::Y)];
        sides.into_iter().filter(|side| pressed(side.0)).for_each(|side| look_from(&mut self.eye, side.1));
    }

    pub(super) fn toolbar(&mut self, ui: &mut Ui, studio: &mut Studio) {
        ui.spacing_mut().item_spacing.x = 3.0;
        let options = &mut self.options;
        for (tool, icon, name, _) in TOOLS {
            if theme::icon_toggle(ui, icon, name, options.tool == tool).clicked() {
                options.tool = tool;
            }
        }
        ui.separator();
        let (icon, axes) = if options.is_local { (Icon::Box, "Local") } else { (Icon::Globe, "World") };
        options.is_local ^= theme::button(ui, icon, axes).on_hover_text("The gizmo's axes (X)").clicked();
        switch(ui, Icon::Magnet, "Snap (hold Ctrl)", &mut options.snaps);
        let step = match options.tool {
            Tool::Rotate => {
                DragValue::new(&mut options.snap.degrees).range(0.1..=180.0).speed(0.5).suffix("°")
            }
            Tool::Scale => {
                DragValue::new(&mut options.snap.scale).range(0.001..=10.0).speed(0.01).prefix("× ")
            }
            _ => DragValue::new(&mut options.snap.metres).range(0.001..=1000.0).speed(0.02).suffix(" m"),
        };
        ui.add(step.max_decimals(3))
            .accessible_name("Step of snapping")
            .on_hover_text("The step of snapping");

        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let views = ComboBox::from_id_salt("debug view")
                .selected_text(title_of(self.debug))
                .width(96.0)
                .height(400.0);
            let views = views.show_ui(ui, |ui| {
                for view in
                    DebugView::ALL.iter().map(|&view| Some(view).filter(|view| *view != DebugView::None))
                {
                    ui.selectable_value(&mut self.debug, view, title_of(view));
                }
            });
            theme::named(views.response, "Debug view");
            ui.separator();
            let mut culls = self.culler.is_some();
            if switch(ui, Icon::ScanEye, "Cull by the selected camera", &mut culls) {
                self.culler = self.selection.camera.or(studio.stage.scene().main_camera()).filter(|_| culls);
                if culls && self.culler.is_none() {
                    studio.log.note("There is no camera to cull by");
                }
            }
            switch(ui, Icon::PictureInPicture2, "Preview the selected camera", &mut options.shows_preview);
            if switch(ui, Icon::Sparkles, "Animate particles and shaders", &mut self.animates)
                && !self.animates
            {
                studio.stage.reset();
                self.time = 0.0;
            }
            switch(ui, Icon::Aperture, "Camera effects", &mut options.shows_effects);
            switch(ui, Icon::PanelTop, "HUD", &mut options.shows_hud);
            switch(ui, Icon::Lightbulb, "Icons", &mut options.shows_icons);
            switch(ui, Icon::Grid3x3, "Grid (G)", &mut options.shows_grid);
        });
    }

    /// Shows which way the axes point. A click on an end looks from there.
    pub(super) fn compass(&mut self, ui: &mut Ui, picture: Rect) {
        let (middle, painter) = (picture.right_top() + vec2(-48.0, 48.0), ui.painter_at(picture));
        painter.circle_filled(middle, 38.0, theme::WELL.gamma_multiply(0.35));
        let mut ends =
            Vec::from_iter((0..3).flat_map(|axis| [1.0, -1.0].map(|sign| (axis, Vec3::AXES[axis] * sign))));
        let seen = |side: Vec3| self.eye.rotation.inverse() * side;
        ends.sort_by(|a, b| seen(b.1).z.total_cmp(&seen(a.1).z));
        let mut chosen = None;
        for (axis, side) in ends {
            let (at, color, letter) =
                (middle - vec2(seen(side).x, seen(side).y) * 27.0, theme::AXES[axis], ["X", "Y", "Z"][axis]);
            let name = format!("Look from {}{letter}", if side[axis] > 0.0 { "+" } else { "-" });
            let response = ui.interact(
                Rect::from_center_size(at, vec2(16.0, 16.0)),
                egui::Id::unique(&name),
                Sense::click(),
            );
            let rim = Stroke::new(1.0, if response.hovered() { Color32::WHITE } else { color });
            if side[axis] > 0.0 {
                painter.line_segment([middle, at], Stroke::new(2.0, color));
                painter.circle(at, 7.5, color, rim);
                painter.text(at, Align2::CENTER_CENTER, letter, FontId::proportional(10.0), theme::WELL);
            } else {
                painter.circle(at, 5.5, color.gamma_multiply(0.35), rim);
            }
            chosen = chosen.or(theme::named(response, &name).clicked().then_some(side));
        }
        chosen.into_iter().for_each(|side| look_from(&mut self.eye, side));
        let words = if self.eye.is_flat { "Orthographic" } else { "Perspective" };
        let plate = super::plate(&painter, middle + vec2(0.0, 44.0), Align2::CENTER_TOP, words, 10.0);
        let response = ui.interact(plate, egui::Id::unique("projection"), Sense::click());
        self.eye.is_flat ^= theme::named(response, words).clicked();
    }
}
