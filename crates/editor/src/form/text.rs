//! Text, which may be the name of a node, a joint, a clip or an action.

use egui::{Event, Key, Rect, Ui};
use maquette_format::{Kind, Value, property::Subject};

use super::{
    Form, MIXED, Slot,
    assets::{as_kind, dropped},
    popup, search_list, small_button, take_end, text_field,
};
use crate::{DraggedAsset, DraggedNodes, theme::Icon};

/// How a field of one line shows that its text has more.
const LINE_BREAK: &str = "↵";

fn type_line_break(event: &mut Event) {
    if matches!(event, Event::Key { key: Key::Enter, pressed: true, modifiers, .. } if modifiers.shift) {
        *event = Event::Text(LINE_BREAK.into());
    }
}

impl Form<'_> {
    pub fn text(&mut self, ui: &mut Ui, slot: &Slot, mut rect: Rect) {
        let (id, spec, is_mixed) = (self.id_of(slot), slot.spec(), self.is_mixed(slot));
        let mut new = None;
        if let Some(subject) = spec.names {
            let list = small_button(
                ui,
                id.with("list"),
                take_end(&mut rect),
                Icon::ChevronDown,
                &format!("Pick {}", slot.path()),
            );
            new = popup(&list)
                .show(|ui| search_list(ui, || (self.names)(subject), true))
                .and_then(|it| it.inner);
        }
        if ui.memory(|memory| memory.has_focus(id)) {
            ui.input_mut(|input| input.events.iter_mut().for_each(type_line_break));
        }
        let own = slot.value.as_text().filter(|_| !is_mixed).unwrap_or_default().replace('\n', LINE_BREAK);
        let typing = ui.data(|data| data.get_temp::<String>(id)).filter(|_| ui.memory(|it| it.has_focus(id)));
        let mut text = typing.unwrap_or(own);
        let hint = if is_mixed {
            MIXED
        } else if spec.is_optional {
            "Unset"
        } else {
            ""
        };
        if text_field(ui, id, rect, &mut text, (hint, self.ink(slot))).accessible_name(slot.path()).changed()
        {
            new = Some(text.replace(LINE_BREAK, "\n"));
        }
        ui.data_mut(|data| data.insert_temp(id, text));
        let clip =
            |DraggedAsset { name, .. }: &_| as_kind(self.inventory, name, Kind::Clip).map(String::from);
        match spec.names {
            Some(Subject::Node) => {
                new = new.or(dropped(ui, rect, |DraggedNodes(ids): &_| ids.first().cloned()))
            }
            Some(Subject::Clip) => new = new.or(dropped(ui, rect, clip)),
            _ => {}
        }
        match new {
            Some(text) if text.is_empty() && spec.is_optional => self.switch_off(slot),
            Some(text) if text.is_empty() && slot.step().fallback == Value::from("") => self.reset(slot),
            Some(text) => self.set(slot, text),
            None => {}
        }
    }
}
