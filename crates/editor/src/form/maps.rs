//! Rows for the entries of a map: those that are offered, and those that are written.

use std::rc::Rc;

use egui::{Color32, Rect, Response, Ui};

use super::{
    Form, Shape, Slot, Spec, Wish, collections::MOST_SHOWN, field_button, keys_of, link, next_line, popup,
    text_field,
};
use crate::theme::{self, Icon, ROW};

impl Form<'_> {
    pub(super) fn map(&mut self, ui: &mut Ui, slot: &Slot, label: &str) {
        let offered = self.context.offers.get(&slot.path()).map_or(0, Vec::len);
        let (is_open, _, add) = self.counted(ui, slot, label, slot.keys().len().max(offered));
        self.new_entry(slot, &add);
        if is_open {
            self.indented(ui, |form, ui| form.entry_rows(ui, slot));
        }
    }

    /// A map without a row of its own, and then a line that adds to it.
    pub fn entries(&mut self, ui: &mut Ui, slot: &Slot, adding: &str) {
        self.entry_rows(ui, slot);
        let rect = self.extra_line(ui, ROW - 4.0, true);
        let add = link(
            ui,
            self.id_of(slot).with("add"),
            rect,
            &theme::titled(Icon::Plus, adding),
            &format!("Add to {}", slot.path()),
        );
        self.new_entry(slot, &add);
        self.remarks(ui, slot);
    }

    /// First those that are offered, in their order, and then whatever else is written.
    pub fn entry_rows(&mut self, ui: &mut Ui, slot: &Slot) {
        let Shape::Named(usual) = &slot.spec().shape else { return };
        let offers = self.context.offers.get(&slot.path()).map_or(&[][..], Vec::as_slice);
        let (shows_all, keys) = (self.shows_all(ui, slot), slot.keys());
        let others = keys.iter().filter(|key| offers.iter().all(|offer| offer.spec.name != **key));
        let rows = offers
            .iter()
            .map(|offer| (&offer.spec.name, &offer.spec, offer.is_minor && !keys.contains(&offer.spec.name)));
        let (mut shown, mut hidden) = (0, 0);
        for (key, spec, is_minor) in rows.chain(others.map(|key| (key, usual, false))) {
            if shows_all || (!is_minor && shown < MOST_SHOWN) {
                let named = Rc::new(Spec { name: key.clone(), ..(**spec).clone() });
                self.labelled(ui, &slot.child(key, &named), key);
                shown += 1;
            } else {
                hidden += 1;
            }
        }
        self.offer_more(ui, slot, hidden);
    }

    /// Asks for a name and a value when `button` is clicked.
    pub fn new_entry(&mut self, slot: &Slot, button: &Response) {
        let (Shape::Named(entry), id) = (&slot.spec().shape, self.id_of(slot).with("new name")) else {
            return;
        };
        if button.clicked() {
            button.ctx.data_mut(|data| data.remove::<String>(id));
        }
        popup(button).width(200.0).show(|ui| {
            let mut name = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_default();
            let line = next_line(ui, ROW);
            let field = text_field(ui, id, line, &mut name, ("Name", Color32::WHITE))
                .accessible_name("Name of the new entry");
            if name.is_empty() && ui.memory(|memory| memory.focused().is_none()) {
                field.request_focus();
            }
            let key = name.trim();
            if slot.value.get(key).is_some() {
                ui.weak("There is one of that name.");
            } else if !key.is_empty()
                && let Some(value) = self.new_value(ui, entry, false)
            {
                self.set(&slot.child(key, entry), value);
            }
            ui.data_mut(|data| data.insert_temp(id, name));
        });
    }

    /// What an instance changes in one node inside it. A click shows that node.
    pub(super) fn override_summary(&mut self, ui: &mut Ui, slot: &Slot, rect: Rect) {
        let fields = keys_of(&slot.value).join(", ");
        let response =
            field_button(ui, self.id_of(slot), rect, (&fields, self.ink(slot)), Some(Icon::ArrowRight));
        if theme::named(response, &slot.path()).on_hover_text("Show this node").clicked() {
            self.wishes.push(Wish::SelectPart(slot.step().key.clone()));
        }
    }
}
