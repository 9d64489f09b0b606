//! Typing a node's name in its row.

use egui::{
    Color32, Context, Key, Rect, TextEdit, Ui,
    text::{CCursor, CCursorRange},
};

use super::{Hierarchy, keys_id};
use crate::{Studio, form};

pub struct Renaming {
    id: String,
    text: String,
    /// The last pass in which its field was shown.
    shown_in: Option<u64>,
}

impl Renaming {
    pub fn of(id: &str, studio: &Studio) -> Self {
        Self { id: id.into(), text: studio.files.level().label(id).into(), shown_in: None }
    }

    fn finish(self, studio: &mut Studio) {
        let level = studio.files.level_mut();
        if level.has_node(&self.id) && level.label(&self.id) != self.text {
            let renamed = level.rename(&self.id, self.text.trim());
            studio.log.check(renamed);
        }
    }
}

impl Hierarchy {
    /// Returns whether this node is being renamed.
    pub(super) fn show_renaming(&mut self, ui: &mut Ui, node: &str, rect: Rect, studio: &mut Studio) -> bool {
        let Some(renaming) = self.renaming.as_mut().filter(|renaming| renaming.id == node) else {
            return false;
        };
        let id = keys_id().with("name");
        if renaming.shown_in.replace(ui.ctx().cumulative_pass_nr()).is_none() {
            let (mut state, end) =
                (TextEdit::load_state(ui.ctx(), id).unwrap_or_default(), renaming.text.chars().count());
            state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(end))));
            state.clear_undoer();
            state.store(ui.ctx(), id);
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let rect = rect.with_min_x(rect.left() - 6.0).shrink2(egui::vec2(0.0, 1.0));
        form::text_field(ui, id, rect, &mut renaming.text, (node, Color32::WHITE))
            .accessible_name("Name of the node");
        if !ui.memory(|memory| memory.has_focus(id)) {
            let [is_escaped, is_entered] =
                [Key::Escape, Key::Enter].map(|key| ui.input(|input| input.key_pressed(key)));
            self.renaming
                .take()
                .filter(|_| !is_escaped)
                .into_iter()
                .for_each(|renaming| renaming.finish(studio));
            if is_escaped || is_entered {
                ui.memory_mut(|memory| memory.request_focus(keys_id()));
            }
            ui.ctx().request_repaint();
        }
        true
    }

    pub fn finish_renaming(&mut self, studio: &mut Studio) {
        self.renaming.take().into_iter().for_each(|renaming| renaming.finish(studio));
    }

    /// What is typed stands if its row has been scrolled or folded away.
    pub(super) fn leave_hidden_renaming(&mut self, ctx: &Context, studio: &mut Studio) {
        let hidden = self.renaming.take_if(|renaming| renaming.shown_in != Some(ctx.cumulative_pass_nr()));
        hidden.into_iter().for_each(|renaming| renaming.finish(studio));
    }
}
