//! Selecting rows, with the mouse and with the keyboard.

use egui::{EventFilter, Key, Modifiers, Ui};

use super::{Hierarchy, keys_id};
use crate::{Request, Studio};

impl Hierarchy {
    /// The row of the node that was chosen last.
    pub(super) fn cursor(&self, studio: &Studio) -> Option<usize> {
        self.tree.row_of(studio.selection.primary()?, studio.selection.part())
    }

    /// The folds and the anchor stay as they are, which they do not when another panel selects.
    fn keep_view(&mut self, studio: &Studio) {
        self.seen.0 = studio.selection.revision();
    }

    pub(super) fn choose(&mut self, at: usize, held: Modifiers, studio: &mut Studio) {
        let (row, selection) = (&self.tree.rows[at], &mut studio.selection);
        let (id, anchor) =
            (self.tree.id(row), self.anchor.as_ref().and_then(|id| self.tree.row_of(id, None)));
        if let Some(anchor) = anchor.filter(|_| held.shift) {
            let mut range = Vec::from_iter(&self.tree.rows[anchor.min(at)..=anchor.max(at)]);
            if at < anchor {
                range.reverse();
            }
            if !held.command {
                selection.clear();
            }
            let own = range.into_iter().filter(|row| row.inner.is_none() && !row.is_context);
            selection.add(own.map(|row| &**self.tree.id(row)));
        } else {
            match row.path() {
                Some(path) => selection.set_part(id, path),
                None if held.command => selection.toggle(id),
                None => selection.set([&**id]),
            }
            self.anchor = Some(id.to_string());
        }
        self.keep_view(studio);
    }

    /// Of a search, all that it has found.
    pub(super) fn select_all(&mut self, studio: &mut Studio) {
        self.follow(studio);
        if self.search.trim().is_empty() {
            studio.selection.set(studio.files.level().ids());
        } else {
            let found = self.tree.rows.iter().filter(|row| !row.is_context);
            studio.selection.set(found.map(|row| &**self.tree.id(row)));
        }
        self.keep_view(studio);
    }

    /// `page` is the number of rows in view.
    pub(super) fn take_keys(&mut self, ui: &Ui, page: usize, studio: &mut Studio) {
        let arrows = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(keys_id(), arrows));
        let press = |event: &egui::Event| match *event {
            egui::Event::Key { key, modifiers, pressed: true, .. } => Some((key, modifiers)),
            _ => None,
        };
        for (key, held) in ui.input(|input| Vec::from_iter(input.events.iter().filter_map(press))) {
            self.follow(studio);
            if let Some(to) = self.take_key(key, held, page, studio) {
                self.choose(to, if held.shift { Modifiers::SHIFT } else { Modifiers::NONE }, studio);
                self.reveals = true;
            }
        }
    }

    /// Returns the row to go to.
    fn take_key(&mut self, key: Key, held: Modifiers, page: usize, studio: &mut Studio) -> Option<usize> {
        let (last, cursor) = (self.tree.rows.len().checked_sub(1)?, self.cursor(studio));
        let step = |rows: isize| {
            let mut to = cursor.map_or(0, |at| at.saturating_add_signed(rows).min(last));
            // A range holds none of these, and would get no further.
            while held.shift && (self.tree.rows[to].inner.is_some() || self.tree.rows[to].is_context) {
                to = to.checked_add_signed(rows.signum()).filter(|to| *to <= last)?;
            }
            Some(to)
        };
        match key {
            Key::ArrowUp => step(-1),
            Key::ArrowDown => step(1),
            Key::PageUp => step(-(page as isize).max(1)),
            Key::PageDown => step((page as isize).max(1)),
            // End alone drops the selection to the surface.
            Key::Home => Some(0),
            Key::End if held.command => Some(last),
            Key::ArrowLeft | Key::ArrowRight => {
                let (at, opens) = (cursor?, key == Key::ArrowRight);
                let row = self.tree.rows[at].clone();
                if row.fold == Some(!opens) {
                    self.fold(&row, opens, held.alt);
                    None
                } else if opens {
                    Some(at + 1).filter(|&next| next <= last && self.tree.rows[next].depth > row.depth)
                } else {
                    self.tree.rows[..at].iter().rposition(|above| above.depth < row.depth)
                }
            }
            Key::Enter => {
                studio.ask(Request::Focus);
                None
            }
            Key::H if held.is_none() => {
                self.toggle_visible(&self.tree.rows[cursor?], studio);
                None
            }
            _ => None,
        }
    }

    pub(super) fn fold(&mut self, row: &super::tree::Row, opens: bool, is_deep: bool) {
        self.tree.open_row(row, opens);
        if is_deep && row.inner.is_none() {
            self.tree.open_all(row.entry..self.tree.entries[row.entry].end, opens);
        }
    }
}
