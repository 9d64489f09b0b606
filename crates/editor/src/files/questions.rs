//! The dialogs of the File menu, and what their answers do. One is open at a time.

use egui::{Context, Frame, Label, RichText, ScrollArea, Ui};
use maquette_format::AssetName;

use super::{Files, LEVEL, conflicts::Choosing, paths};
use crate::{
    creating, form,
    naming::{self, Naming},
    theme::{self, Icon},
};

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    /// With the file's ending.
    New(&'static str),
    SaveAs,
}

pub(super) enum Question {
    Name(Purpose, Naming),
    /// Which of these to open.
    Choose(Vec<AssetName>),
    /// Whether to save before this file, or else the editor, is closed.
    Close(Option<AssetName>),
    Sides(Choosing),
    Recover,
}

fn icon_of(name: &str) -> Icon {
    creating::stem_of_scene(name).map_or(Icon::FileCog, |(icon, _)| icon)
}

/// Each with a remark.
pub(super) fn list_files(ui: &mut Ui, files: impl Iterator<Item = (String, String)>) {
    Frame::new().fill(theme::PANEL).corner_radius(4).inner_margin(8).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().max_height(220.0).min_scrolled_height(0.0).show(ui, |ui| {
            for (name, remark) in files {
                let name = |ui: &mut Ui| ui.add(Label::new(theme::titled(icon_of(&name), &name)).truncate());
                egui::Sides::new()
                    .shrink_left()
                    .show(ui, name, |ui| ui.label(RichText::new(remark).color(theme::FAINT)));
            }
        });
    });
}

impl Files {
    /// A name beside the level in view that no file has.
    pub(crate) fn free_name(&self, stem: &str, ending: &str) -> String {
        let folder = self.shown.as_str().rfind('/').map_or("", |slash| &self.shown.as_str()[..=slash]);
        let name = |number| {
            if number == 1 {
                format!("{folder}{stem}{ending}")
            } else {
                format!("{folder}{stem}-{number}{ending}")
            }
        };
        (1..1000).map(name).find(|name| self.vacant(name, ending).is_ok()).unwrap_or_else(|| name(1))
    }

    pub(super) fn ask_for_name(&mut self, purpose: Purpose) {
        let name = match purpose {
            Purpose::New(ending) => self.free_name("new", ending),
            Purpose::SaveAs => self.free_name(creating::stem_of(&self.shown), self.ending_in_view()),
        };
        self.question = Some(Question::Name(purpose, Naming::new(name)));
    }

    pub(super) fn show_question(&mut self, ctx: &Context) {
        let Some(mut question) = self.question.take() else { return };
        // A widget behind the dialog would keep Enter from it.
        if ctx.memory(|memory| memory.top_modal_layer().is_none()) {
            ctx.memory_mut(|memory| memory.stop_text_input());
        }
        let is_answered = match &mut question {
            Question::Name(purpose, naming) => self.name(ctx, *purpose, naming),
            Question::Choose(scenes) => self.choose(ctx, scenes),
            Question::Close(closing) => self.confirm_closing(ctx, closing),
            Question::Sides(choosing) => self.take_sides(ctx, choosing),
            Question::Recover => self.offer_recovery(ctx),
        };
        if is_answered {
            ctx.request_repaint();
        } else {
            self.question.get_or_insert(question);
        }
    }

    fn name(&mut self, ctx: &Context, purpose: Purpose, naming: &mut Naming) -> bool {
        let help = "Its path from assets/. Folders are made as they are needed.";
        let answer = match purpose {
            Purpose::New(ending) => {
                let title = if ending == LEVEL { "New level" } else { "New construct" };
                naming.show(ctx, [title, help, "Create"], |typed| self.create(typed, ending))
            }
            Purpose::SaveAs => naming.show(ctx, ["Save as", help, "Save"], |typed| self.save_as(typed)),
        };
        answer.is_some()
    }

    fn choose(&mut self, ctx: &Context, scenes: &[AssetName]) -> bool {
        let (chosen, is_dismissed) = naming::dialog(ctx, "Open a level or a construct", 280.0, |ui| {
            let choice = |name: &AssetName| form::Choice::new(icon_of(name.as_str()), name.as_str());
            form::search_list(ui, || scenes.iter().map(choice).collect(), true)
        });
        // Words that match nothing come back as they were typed.
        let chosen = chosen.map(|name| AssetName::new(&name)).filter(paths::is_scene);
        chosen.map(|name| self.bring_into_view(name)).is_some() || is_dismissed
    }

    fn confirm_closing(&mut self, ctx: &Context, closing: &Option<AssetName>) -> bool {
        let names = self.at_stake(closing.as_ref());
        let title = if closing.is_some() { "Save before closing?" } else { "Save before quitting?" };
        let ([saves, is_cancelled, discards], is_dismissed) = naming::dialog(ctx, title, 380.0, |ui| {
            ui.weak("These have edits that are not saved.");
            list_files(ui, names.iter().map(|name| (name.to_string(), String::new())));
            naming::buttons(ui, |ui| {
                let saves = naming::default_button(ui, "Save");
                [saves, ui.button("Cancel").clicked(), ui.button("Don't save").clicked()]
            })
        });
        if discards || saves && self.save(&names) {
            self.close(closing.clone());
        }
        saves || is_cancelled || discards || is_dismissed
    }

    fn take_sides(&mut self, ctx: &Context, choosing: &mut Choosing) -> bool {
        let index = self.index_of(&choosing.name);
        let stands = |index: usize| matches!(self.open[index].trouble, Some(super::Trouble::Conflicts(_)));
        // The file may have been put back meanwhile.
        let Some(index) = index.filter(|index| choosing.recovery.is_some() || stands(*index)) else {
            return true;
        };
        let Some(answer) = choosing.show(ctx) else { return false };
        match (answer, choosing.recovery) {
            (Some(choices), Some(at)) => self.recover_from(at, &choices),
            (Some(choices), None) => {
                self.sync_one(index, &choices);
                self.ask_for_sides(index);
            }
            (None, _) => {}
        }
        true
    }
}
