//! Asks before a file is made, moved or deleted.

use egui::Key;
use maquette_format::{AssetName, Kind, Problem};

use super::files::{self, NEW_FILES};
use crate::{
    Studio, form,
    naming::{self, Naming},
    theme,
};

pub enum Dialog {
    /// In a folder: a file of this kind, or else a folder.
    Make(AssetName, Option<Kind>, Naming),
    Move(AssetName, Naming),
    /// With why it was refused.
    Delete(AssetName, Option<Problem>),
}

impl Dialog {
    pub fn to_make(folder: AssetName, kind: Option<Kind>) -> Self {
        Self::Make(folder, kind, Naming::new(""))
    }

    pub fn to_move(name: &AssetName) -> Self {
        Self::Move(name.clone(), Naming::new(name.as_str()))
    }

    pub fn to_delete(name: &AssetName) -> Self {
        Self::Delete(name.clone(), None)
    }

    /// When it closes: what was made or moved, if anything.
    pub fn show(&mut self, studio: &mut Studio) -> Option<Option<AssetName>> {
        let ctx = studio.ctx.clone();
        match self {
            Self::Make(folder, kind, naming) => {
                let what =
                    NEW_FILES.into_iter().find(|new| Some(new.0) == *kind).map_or("Folder", |new| new.1);
                let (title, help) = (format!("New {}", what.to_lowercase()), format!("In assets/{folder}"));
                naming.show(&ctx, [&title, &help, "Create"], |typed| {
                    files::make(&studio.project, folder, typed, *kind)
                })
            }
            Self::Move(from, naming) => {
                let words = [
                    "Rename or move",
                    "Its path from assets/. Every file that names it is rewritten.",
                    "Move",
                ];
                naming.show(&ctx, words, |typed| files::move_to(studio, from, typed).map(|()| typed.into()))
            }
            Self::Delete(name, refusal) => confirm_deletion(name, refusal, studio).then_some(None),
        }
    }
}

/// Returns whether the dialog has closed.
fn confirm_deletion(name: &AssetName, refusal: &mut Option<Problem>, studio: &mut Studio) -> bool {
    let title = format!("Delete {}?", form::file_name(name));
    let ((is_confirmed, is_cancelled), is_dismissed) = naming::dialog(&studio.ctx, &title, 380.0, |ui| {
        ui.weak("It is kept in .maquette/trash. Whatever names it will be marked as broken.");
        refusal.iter().for_each(|problem| form::problem_card(ui, problem));
        let is_entered =
            ui.input(|input| input.key_pressed(Key::Enter)) && ui.memory(|it| it.focused().is_none());
        naming::buttons(ui, |ui| {
            (
                theme::main_button(ui, "Move to the trash").clicked() || is_entered,
                ui.button("Cancel").clicked(),
            )
        })
    });
    if is_confirmed {
        *refusal = files::delete(studio, name).err();
    }
    is_cancelled || is_dismissed || (is_confirmed && refusal.is_none())
}
