//! Undo and redo. A step holds the other text of each piece that it changed, and taking it swaps the two.

use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use crate::text::{Place, Sheet};

/// A number that is larger than all before it, in whichever document.
pub(crate) fn next_moment() -> u64 {
    static CLOCK: AtomicU64 = AtomicU64::new(1);
    CLOCK.fetch_add(1, Ordering::Relaxed)
}

pub(crate) struct Step {
    pub label: String,
    /// When it was last done or undone.
    pub moment: u64,
    texts: BTreeMap<Place, Arc<str>>,
}

impl Step {
    pub fn swap(mut self, sheet: &mut Sheet) -> Self {
        for (place, text) in &mut self.texts {
            let current = sheet.piece(*place).text.clone();
            sheet.write(*place, std::mem::replace(text, current));
        }
        Self { moment: next_moment(), ..self }
    }
}

#[derive(Default)]
pub(crate) struct History {
    pub done: Vec<Step>,
    pub undone: Vec<Step>,
    /// The step that edits are being gathered in.
    pub open: Option<Step>,
}

impl History {
    pub fn begin(&mut self, label: &str) {
        self.open.get_or_insert_with(|| Step { label: label.into(), moment: 0, texts: BTreeMap::new() });
    }

    pub fn record(&mut self, olds: Vec<(Place, Arc<str>)>) {
        let Some(open) = &mut self.open else { return };
        open.moment = next_moment();
        olds.into_iter().for_each(|(place, old)| _ = open.texts.entry(place).or_insert(old));
    }

    /// A step that has come to nothing is dropped.
    pub fn end(&mut self, sheet: &Sheet) {
        let Some(mut step) = self.open.take() else { return };
        step.texts.retain(|place, old| sheet.piece(*place).text != *old);
        if !step.texts.is_empty() {
            self.undone.clear();
            self.done.push(step);
        }
    }

    /// The step that undo would take back.
    pub fn last(&self) -> Option<&Step> {
        self.open.as_ref().filter(|open| !open.texts.is_empty()).or(self.done.last())
    }
}
