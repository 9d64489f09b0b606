//! Cards in the corner of the window, which stay for as long as someone's work is at risk.

use egui::{Align2, Area, Color32, Context, Frame, Id, Label, Order, RichText, Stroke, Ui};
use maquette_document::git;
use maquette_format::Severity;

use super::{Fault, Files, Request, Trouble, questions::Question};
use crate::theme;

const WIDTH: f32 = 400.0;
/// Any more wait until one of these is dealt with.
const MOST_FILES: usize = 3;

/// Returns the button that was clicked.
fn card<'a>(
    ui: &mut Ui,
    (severity, title): (Severity, &str),
    body: impl FnOnce(&mut Ui),
    buttons: &[&'a str],
) -> Option<&'a str> {
    let (icon, color) = theme::of_severity(severity);
    let frame = Frame::popup(ui.style()).inner_margin(12).stroke(Stroke::new(1.0, color.gamma_multiply(0.6)));
    let contents = |ui: &mut Ui| {
        ui.set_width(WIDTH);
        ui.horizontal(|ui| {
            ui.colored_label(color, theme::glyph(icon));
            ui.add(Label::new(theme::bold(title)).truncate());
        });
        body(ui);
        let mut row = buttons.iter().copied();
        (!buttons.is_empty())
            .then(|| ui.horizontal(|ui| row.find(|words| ui.button(*words).clicked())).inner)?
    };
    frame.show(ui, contents).inner
}

fn words(text: impl Into<String>) -> impl FnOnce(&mut Ui) {
    move |ui| _ = ui.add(Label::new(RichText::new(text).color(theme::FAINT)).wrap().selectable(true))
}

impl Fault {
    fn show_lines(&self, ui: &mut Ui) {
        let Some((at_fault, _)) = self.problem.position().filter(|_| !self.lines.is_empty()) else { return };
        Frame::new().fill(theme::WELL).corner_radius(4).inner_margin(8).show(ui, |ui| {
            ui.with_layout(egui::Layout::top_down_justified(egui::Align::Min), |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                for (number, text) in &self.lines {
                    let color: Color32 =
                        if *number == at_fault as usize { theme::ERROR } else { theme::FAINT };
                    ui.add(
                        Label::new(RichText::new(format!("{number:>4}  {text}")).monospace().color(color))
                            .truncate(),
                    );
                }
            });
        });
    }
}

impl Files {
    /// The lines around the one that keeps the level in view from opening.
    pub(crate) fn show_broken_lines(&self, ui: &mut Ui) {
        self.refused.get(&self.shown).into_iter().for_each(|fault| fault.show_lines(ui));
    }

    pub(super) fn show_notices(&mut self, ctx: &Context) {
        let is_troubled = |index: &usize| self.open[*index].trouble.is_some();
        let troubled = Vec::from_iter((0..self.open.len()).filter(is_troubled).take(MOST_FILES));
        let unjournalled = self.documents().find_map(|document| document.journal_problem());
        let is_calm = troubled.is_empty()
            && unjournalled.is_none()
            && self.recoveries.is_empty()
            && self.git_advice.is_none();
        if is_calm || self.question.is_some() {
            return;
        }
        Area::new(Id::unique("notices"))
            .order(Order::Middle)
            .anchor(Align2::RIGHT_BOTTOM, [-12.0, -34.0])
            .show(ctx, |ui| {
                ui.spacing_mut().item_spacing.y = 6.0;
                troubled.into_iter().for_each(|index| self.show_trouble(ui, index));
                if let Some(problem) = unjournalled {
                    card(
                        ui,
                        (Severity::Warning, "The journal cannot be written"),
                        words(problem.to_string()),
                        &[],
                    );
                }
                let body = words("They are kept until you recover or discard them.");
                let title = (Severity::Warning, "There are unsaved edits from before a crash");
                if !self.recoveries.is_empty() && card(ui, title, body, &["Show them…"]).is_some() {
                    self.question = Some(Question::Recover);
                }
                self.show_git_advice(ui);
            });
    }

    fn show_trouble(&mut self, ui: &mut Ui, index: usize) {
        let (name, Some(trouble)) = (self.open[index].name.clone(), &self.open[index].trouble) else {
            return;
        };
        let save_as: &[&str] = if name == self.shown { &["Save as…"] } else { &[] };
        let clicked = match trouble {
            Trouble::Conflicts(_) => {
                let body = words(
                    "Some of its changes conflict with your unsaved edits. It cannot be saved until you choose between them.",
                );
                card(ui, (Severity::Warning, &format!("{name} has changed on disk")), body, &["Choose…"])
            }
            Trouble::Broken(fault) => {
                let body = |ui: &mut Ui| {
                    words(fault.problem.to_string())(ui);
                    fault.show_lines(ui);
                    words("Nothing is saved over it. Once it is mended, it is merged with your edits.")(ui);
                };
                card(ui, (Severity::Error, &format!("{name} on disk cannot be read")), body, save_as)
            }
            Trouble::Vanished => {
                let body = words("Saving writes it as it is here.");
                card(ui, (Severity::Warning, &format!("{name} is not on disk")), body, &["Write it"])
            }
            Trouble::NotSaved(problem) => {
                let buttons = [&["Try again"], save_as].concat();
                card(
                    ui,
                    (Severity::Error, &format!("{name} was not saved")),
                    words(problem.to_string()),
                    &buttons,
                )
            }
        };
        match clicked {
            Some("Choose…") => self.ask_for_sides(index),
            Some("Save as…") => self.handle(&Request::SaveAs),
            Some(_) => _ = self.save(&[name]),
            None => {}
        }
    }

    fn show_git_advice(&mut self, ui: &mut Ui) {
        let Some(advice) = &self.git_advice else { return };
        let body = words(format!("To have it merge them by node and property, {}", advice.fix()));
        let title = (Severity::Note, "In this clone, git merges levels by line");
        let Some(clicked) = card(ui, title, body, &["Set it up", "Not now"]) else { return };
        self.git_advice = None;
        match (clicked == "Set it up").then(|| git::set_up(&self.root)) {
            Some(Ok(())) => self.note("Git now merges levels by node and property".into()),
            Some(Err(problem)) => self.report(problem),
            None => {}
        }
    }
}
