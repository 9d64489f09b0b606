//! Plays or scrubs a model's clips in the viewport. It poses the stage's node, and leaves the level as it is.

use egui::{Color32, Rect, Role, Sense, Ui, WidgetInfo, vec2};
use maquette_format::{Animation, AssetName, Clip, Model};

use crate::{
    Studio, form,
    theme::{self, ACCENT, Icon, ROW, SELECTED, WELL},
};

#[derive(Default)]
pub struct Preview {
    /// The selection's revision when all below was chosen.
    selection: u64,
    clip: Option<AssetName>,
    duration: f32,
    time: f32,
    is_playing: bool,
    /// Whether the user has played or scrubbed, and not stopped.
    is_on: bool,
    /// The node that is posed.
    posed: Option<String>,
}

impl Preview {
    pub fn update(&mut self, studio: &mut Studio) {
        if self.selection != studio.selection.revision() {
            *self =
                Self { selection: studio.selection.revision(), posed: self.posed.take(), ..Self::default() };
        }
        let clip = self.clip.clone().and_then(|name| studio.stage.scene().assets().load::<Clip>(name).ok());
        self.duration = clip.map_or(0.0, |clip| clip.get().duration);
        if self.is_playing && self.duration > 0.0 && studio.play.is_none() {
            self.time = (self.time + studio.ctx.input(|input| input.stable_dt.min(0.1))) % self.duration;
            studio.ctx.request_repaint();
        }
        let (id, animation) = match studio.selection.primary().zip(self.clip.as_ref()).filter(|_| self.is_on)
        {
            Some((id, clip)) => {
                let pose = Animation::new(form::file_name(clip)).time(self.time).looping(false);
                (self.posed.insert(id.into()).clone(), Some(Box::new(pose)))
            }
            None => {
                let Some(id) = self.posed.take() else { return };
                let written = studio.files.level().node_desc(&id).and_then(|(desc, _)| desc.animation);
                (id, written)
            }
        };
        let (node, scene) = (studio.stage.handle(&id), studio.stage.scene());
        if let Some(node) =
            node.filter(|&node| scene.desc(node).is_some_and(|desc| desc.animation != animation))
        {
            // The model may just have lost the clip, which is no fault of the level's.
            _ = scene.edit(node, |desc| desc.animation = animation);
            studio.stage.redraw();
        }
    }

    /// `model` must have clips.
    pub fn show(&mut self, ui: &mut Ui, model: &Model) {
        if !form::header(ui, Icon::CirclePlay, "Clip preview", "It changes nothing in the level.", false)
            .is_open
        {
            return;
        }
        let before = (self.clip.clone(), self.time, self.is_playing, self.is_on);
        let clip = self
            .clip
            .take()
            .filter(|clip| model.clips.contains(clip))
            .unwrap_or_else(|| model.clips[0].clone());
        let (id, mut line) = (ui.scope_id().with("preview"), form::next_line(ui, ROW));
        let mut button = |icon, name: &str| {
            let cell = line.with_max_x(line.left() + ROW);
            line.min.x += ROW + 2.0;
            form::small_button(ui, id.with(name), cell, icon, name).on_hover_text(name).clicked()
        };
        if button(if self.is_playing { Icon::Pause } else { Icon::Play }, "Play or pause the clip") {
            (self.is_playing, self.is_on) = (!self.is_playing, true);
        }
        if button(Icon::Square, "End the preview") {
            (self.is_playing, self.is_on, self.time) = (false, false, 0.0);
        }
        let chooser = form::field_button(
            ui,
            id,
            line,
            (form::file_name(&clip), Color32::WHITE),
            Some(Icon::ChevronDown),
        );
        let list = |ui: &mut Ui| {
            form::search_list(ui, || form::Choice::all(Icon::Clapperboard, model.clip_names()), true)
        };
        let picked =
            form::popup(&theme::named(chooser, "Clip to preview")).show(list).and_then(|it| it.inner);
        let picked = picked.and_then(|name| model.clips.iter().find(|clip| form::file_name(clip) == name));
        if picked.is_some() {
            (self.time, self.is_on) = (0.0, true);
        }
        self.clip = Some(picked.cloned().unwrap_or(clip));
        let bar = form::next_line(ui, ROW);
        self.scrubber(ui, bar);
        if before != (self.clip.clone(), self.time, self.is_playing, self.is_on) {
            ui.ctx().request_repaint();
        }
    }

    fn scrubber(&mut self, ui: &Ui, bar: Rect) {
        let response = ui.interact(bar, ui.scope_id().with("scrubber"), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo {
            value: Some(self.time.into()),
            ..WidgetInfo::labeled(Role::Slider, true, "Time in the clip")
        });
        if let Some(pointer) = response.interact_pointer_pos() {
            self.time = ((pointer.x - bar.left()) / bar.width()).clamp(0.0, 1.0) * self.duration;
            (self.is_playing, self.is_on) = (false, true);
        }
        let (painter, x) =
            (ui.painter(), bar.left() + bar.width() * (self.time / self.duration.max(1e-6)).min(1.0));
        painter.rect_filled(bar, form::RADIUS, WELL);
        if self.is_on {
            painter.with_clip_rect(bar.with_max_x(x)).rect_filled(bar, form::RADIUS, SELECTED);
            painter.rect_filled(
                Rect::from_center_size(egui::pos2(x, bar.center().y), vec2(2.0, ROW)),
                1.0,
                ACCENT,
            );
        }
        let words = format!("{:.2} / {:.2} s", self.time, self.duration);
        form::paint_text(
            ui,
            bar,
            egui::Align::Center,
            &words,
            if self.is_on { Color32::WHITE } else { theme::FAINT },
        );
    }
}
