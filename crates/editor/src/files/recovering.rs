//! Offers back the edits that a crash left in the journals.

use std::time::SystemTime;

use egui::Context;
use maquette_document::{Conflict, Recovery, Side};
use maquette_format::{AssetName, Result};

use super::{
    Files,
    conflicts::Choosing,
    paths::is_scene,
    questions::{Question, list_files},
};
use crate::naming;

fn age(time: SystemTime) -> String {
    let minutes = time.elapsed().unwrap_or_default().as_secs() / 60;
    let units = [(24 * 60, "day"), (60, "hour"), (1, "minute")];
    match units.into_iter().find(|(length, _)| minutes >= *length) {
        Some((length, unit)) if minutes < 2 * length => format!("edited 1 {unit} ago"),
        Some((length, unit)) => format!("edited {} {unit}s ago", minutes / length),
        None => "edited just now".into(),
    }
}

impl Files {
    /// Returns whether it is answered.
    pub(super) fn offer_recovery(&mut self, ctx: &Context) -> bool {
        let ([recovers, is_put_off, discards], is_dismissed) = naming::dialog(
            ctx,
            "Recover unsaved edits?",
            420.0,
            |ui| {
                ui.weak("The editor ended before these files were saved. Your edits are made again on top of what the files hold now.");
                list_files(ui, self.recoveries.iter().map(|it| (it.name(), age(it.time()))));
                naming::buttons(ui, |ui| {
                    [
                        naming::default_button(ui, "Recover"),
                        ui.button("Later").clicked(),
                        ui.button("Discard them").clicked(),
                    ]
                })
            },
        );
        if recovers {
            self.recover_from(0, &[]);
        } else if discards {
            self.recoveries.drain(..).for_each(Recovery::discard);
        }
        recovers || is_put_off || discards || is_dismissed
    }

    /// Stops at one that has conflicts, to ask. One that fails is kept for another try.
    pub(super) fn recover_from(&mut self, mut at: usize, mut choices: &[(Conflict, Side)]) {
        while let Some(name) = self.recoveries.get(at).map(|recovery| AssetName::new(&recovery.name())) {
            match self.recover(at, &name, std::mem::take(&mut choices)) {
                Ok(conflicts) if conflicts.is_empty() => {
                    self.recoveries.remove(at).discard();
                    self.note(format!("Recovered the unsaved edits of {name}"));
                    if is_scene(&name) {
                        self.bring_into_view(name);
                    }
                }
                Ok(conflicts) => {
                    return self.question = Some(Question::Sides(Choosing::new(name, conflicts, Some(at))));
                }
                Err(problem) => {
                    self.report(problem.within("its unsaved edits cannot be recovered yet"));
                    at += 1;
                }
            }
        }
    }

    fn recover(
        &mut self,
        at: usize,
        name: &AssetName,
        choices: &[(Conflict, Side)],
    ) -> Result<Vec<Conflict>> {
        let index = match self.index_of(name) {
            Some(index) => index,
            None => self.keep(self.recoveries[at].open()?),
        };
        self.sync_one(index, &[]);
        let open = &mut self.open[index];
        // A start level that is gone was opened empty, and the edits belong on the text that it last had.
        if open.trouble == Some(super::Trouble::Vanished) && !open.document.is_dirty() {
            open.document = self.recoveries[at].open()?;
        }
        let conflicts = open.document.recover(&self.recoveries[at], choices)?;
        // The old journal goes only once the new one is written.
        open.document.flush().map(|()| conflicts)
    }
}
