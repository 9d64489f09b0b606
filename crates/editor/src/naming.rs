//! The frame of a dialog, and the dialog that asks for the name of a file.

use std::path::{Component, Path};

use egui::{Align, Color32, Context, Id, Key, Layout, Modal, Ui, text::CCursor};
use maquette_format::{Problem, Result};

use crate::{form, theme};

/// No system allows these in a name, or levels could not spell it.
const FORBIDDEN: [char; 10] = ['/', '\\', ':', '#', '*', '?', '"', '<', '>', '|'];

pub fn check_name(name: &str) -> Result<()> {
    let is_unfit = name.is_empty() || name.starts_with(['.', '~']) || name.ends_with(['.', '~', ' ']);
    if is_unfit || name.contains(FORBIDDEN) || name.contains(char::is_control) {
        let fix = "leave out / \\ : # * ? \" < > |, and neither start nor end it with . or ~";
        return Err(Problem::invalid(format!("{name:?} cannot be the name of an asset"), fix));
    }
    Ok(())
}

pub fn check_inside(path: &str) -> Result<()> {
    if Path::new(path).components().all(|step| matches!(step, Component::Normal(_))) {
        return Ok(());
    }
    Err(Problem::invalid("it would leave the game's assets", "give a path from assets/"))
}

/// Whether a new asset can have this path from `assets/`.
pub fn check_path(path: &str) -> Result<()> {
    check_inside(path)?;
    path.split('/').try_for_each(check_name)
}

/// Gives what `contents` does, and whether Escape or a click outside has dismissed it.
pub fn dialog<T>(ctx: &Context, title: &str, width: f32, contents: impl FnOnce(&mut Ui) -> T) -> (T, bool) {
    let modal = Modal::new(Id::unique(title)).show(ctx, |ui| {
        ui.set_width(width);
        ui.spacing_mut().item_spacing.y = 8.0;
        ui.heading(title);
        contents(ui)
    });
    let is_dismissed = modal.should_close();
    (modal.inner, is_dismissed)
}

/// The last row of a dialog, laid out from the right.
pub fn buttons<T>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> T) -> T {
    ui.add_space(4.0);
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), add).inner).inner
}

/// Whether it is clicked, or Enter is pressed while no other button has the keyboard.
pub fn default_button(ui: &mut Ui, text: &str) -> bool {
    let is_entered = ui.memory(|it| it.focused().is_none()) && ui.input(|it| it.key_pressed(Key::Enter));
    theme::main_button(ui, text).clicked() || is_entered
}

pub struct Naming {
    text: String,
    refusal: Option<Problem>,
    is_new: bool,
}

impl Naming {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), refusal: None, is_new: true }
    }

    /// Stays open, with the reason, while `carry_out` refuses the name. When it closes: what that gave, if anything.
    pub fn show<T>(
        &mut self,
        ctx: &Context,
        [title, help, verb]: [&str; 3],
        carry_out: impl FnOnce(&str) -> Result<T>,
    ) -> Option<Option<T>> {
        let ((is_entered, is_cancelled), is_dismissed) = dialog(ctx, title, 380.0, |ui| {
            ui.weak(help);
            let (id, line) = (ui.scope_id().with("name"), form::next_line(ui, theme::ROW + 2.0));
            if std::mem::take(&mut self.is_new) {
                select_stem(ctx, id, &self.text);
            }
            let field = form::text_field(ui, id, line, &mut self.text, ("Name", Color32::WHITE))
                .accessible_name("Name of the asset");
            let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if ui.memory(|memory| memory.focused().is_none()) {
                field.request_focus();
            }
            self.refusal.iter().for_each(|problem| form::problem_card(ui, problem));
            buttons(ui, |ui| {
                (theme::main_button(ui, verb).clicked() || is_entered, ui.button("Cancel").clicked())
            })
        });
        if is_entered {
            return carry_out(self.text.trim())
                .map_err(|problem| self.refusal = Some(problem))
                .ok()
                .map(Some);
        }
        (is_cancelled || is_dismissed).then_some(None)
    }
}

/// Selects the file's own name without its endings, which is what is most often changed.
fn select_stem(ctx: &Context, id: Id, path: &str) {
    let start = path.rfind('/').map_or(0, |slash| slash + 1);
    let end = path[start..].find('.').map_or(path.len(), |dot| start + dot);
    let [start, end] = [start, end].map(|at| CCursor::new(path[..at].chars().count()));
    let mut state = egui::TextEdit::load_state(ctx, id).unwrap_or_default();
    state.cursor.set_char_range(Some(egui::text::CCursorRange::two(start, end)));
    state.store(ctx, id);
    ctx.memory_mut(|memory| memory.request_focus(id));
}
