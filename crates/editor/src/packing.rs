//! Packs the game from the menu, on another thread.

use std::{cell::RefCell, path::PathBuf};

use egui::{TextEdit, Ui};
use maquette_cook::{Player, Project, pack_folder};
use maquette_format::{Problem, Result, Severity};

use crate::{Panel, Request, Studio, naming, task::Task, theme};

/// What the thread ends with: a line for the console, or all that kept the game from being packed.
type Outcome = Result<String, Vec<Problem>>;

pub struct Packing {
    player: fn() -> Result<Player>,
    /// As it is typed: absolute, or from the game's folder.
    folder: String,
    is_asking: bool,
    under_way: Task<Outcome>,
}

fn pack(project: &Project, player: fn() -> Result<Player>, out: PathBuf) -> Outcome {
    let errors = RefCell::new(Vec::new());
    let cook = |project: &Project| {
        let report = project.cook()?;
        errors
            .borrow_mut()
            .extend(report.problems.iter().filter(|it| it.severity() == Severity::Error).cloned());
        Ok(report)
    };
    match player().and_then(|player| pack_folder(project, &player, &out, &cook)) {
        Ok(packed) => Ok(format!(
            "Packed the player and {} assets of {} in {}",
            packed.added,
            crate::inspector::in_bytes(packed.bytes),
            out.display()
        )),
        Err(problem) => Err(errors.take().into_iter().chain([problem]).collect()),
    }
}

impl Packing {
    pub fn new(player: fn() -> Result<Player>) -> Self {
        Self { player, folder: "dist".into(), is_asking: false, under_way: Task::default() }
    }

    pub fn is_under_way(&self) -> bool {
        self.under_way.is_running()
    }

    pub fn handle(&mut self, request: &Request) {
        self.is_asking |= *request == Request::Pack && !self.is_under_way();
    }

    pub fn show(&mut self, studio: &mut Studio) {
        let (was_under_way, outcome) = (self.is_under_way(), self.under_way.take());
        if was_under_way && !self.is_under_way() {
            let crashed = || Err(vec![Problem::invalid("packing has crashed", "please report it")]);
            match outcome.unwrap_or_else(crashed) {
                Ok(summary) => studio.log.note(summary),
                Err(problems) => {
                    problems.into_iter().for_each(|problem| studio.log.report(problem));
                    studio.ask(Request::Show(Panel::Console));
                }
            }
            studio.ctx.request_repaint();
        }
        if self.is_asking {
            let ctx = studio.ctx.clone();
            self.is_asking = !naming::dialog(&ctx, "Pack the game", 400.0, |ui| self.ask(ui, studio)).1;
        }
    }

    fn ask(&mut self, ui: &mut Ui, studio: &mut Studio) {
        ui.weak("Makes a folder that runs alone, with one executable and the game's bundle.");
        ui.horizontal(|ui| {
            let label = ui.label("Folder");
            ui.add(TextEdit::singleline(&mut self.folder).desired_width(f32::INFINITY)).labelled_by(label.id);
        });
        let out = studio.project.root().join(self.folder.trim());
        ui.weak(out.display().to_string());
        naming::buttons(ui, |ui| {
            let words = if studio.files.is_dirty() { "Save and pack" } else { "Pack" };
            if ui
                .add_enabled(!self.folder.trim().is_empty(), |ui: &mut Ui| theme::main_button(ui, words))
                .clicked()
            {
                self.start(studio, out);
                ui.close();
            }
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
    }

    fn start(&mut self, studio: &mut Studio, out: PathBuf) {
        studio.files.handle(&Request::SaveAll);
        if studio.files.is_dirty() {
            return studio.log.report(Problem::invalid("the game was not packed", "save its files first"));
        }
        let (project, player) = (studio.project.clone(), self.player);
        self.under_way = Task::start(&studio.ctx, move || pack(&project, player, out));
    }
}
