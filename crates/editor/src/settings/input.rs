//! Input maps: each action with its bindings.

use std::rc::Rc;

use egui::{Color32, Id, Rect, Ui};
use maquette_format::{AssetName, Binding, InputMap, Kind, Problem, Value, controls, property::Fit};

use super::binding::{Listener, icon_of};
use crate::{
    Studio, browser,
    form::{self, Change, Context, Edit, Form, Shape, Slot, Spec, Target, Writer, empty_table},
    theme::{self, ERROR, FAINT, Icon},
};

const DIRECTIONS: [&str; 4] = ["up", "down", "left", "right"];
/// The sets of directions that a new binding can start as.
const SETS: [(&str, [&str; 4]); 2] =
    [("W, A, S and D", ["w", "s", "a", "d"]), ("The arrow keys", DIRECTIONS)];

/// A slot that waits for a control.
struct Wanted {
    map: AssetName,
    slot: Slot,
    listener: Listener,
}

pub struct InputMaps {
    binding: Rc<Spec>,
    wanted: Option<Wanted>,
}

impl Default for InputMaps {
    fn default() -> Self {
        let control = |name| Spec { is_optional: true, ..Spec::new(name, Shape::Text, Value::Nil) };
        let scale = Spec {
            range: -1e6..=1e6,
            help: "Multiplies its two axes.".into(),
            ..Spec::new("scale", Shape::Numbers(2), [1, 1].into())
        };
        let help = "The share of a stick's or a trigger's travel that counts as rest.".into();
        let dead_zone = Spec {
            range: 0.0..=0.99,
            help,
            ..Spec::new("dead_zone", Shape::Number, Binding::DEAD_ZONE.into())
        };
        let fields =
            ["control"].into_iter().chain(DIRECTIONS).map(control).chain([scale, dead_zone]).map(Rc::new);
        Self { binding: Rc::new(Spec::new("", Shape::Component(fields.collect()), Value::Nil)), wanted: None }
    }
}

fn check_action(name: &str, bindings: &Value) -> Fit {
    InputMap::check_action_name(name)
        .and_then(|()| Binding::read_all(bindings).map(drop))
        .map_err(|it| it.under(name).under("actions"))
}

fn target(map: &AssetName) -> Target {
    let check = |fields: &Value| {
        let Some(Value::Table(actions)) = fields.get("actions") else { return Ok(()) };
        actions.iter().try_for_each(|(name, bindings)| check_action(name, bindings))
    };
    Target { file: Some(map.to_string()), roots: [Vec::new()].into(), check }
}

fn with_binding(action: &Slot, binding: Value) -> Value {
    Value::List([action.value.as_list().unwrap_or_default(), &[binding]].concat())
}

pub fn offer_first_map(ui: &mut Ui, studio: &mut Studio) {
    if studio.cooking.is_ready()
        && form::header(ui, Icon::Gamepad2, "Input", "", false).is_open
        && theme::button(ui, Icon::Plus, "New input map").clicked()
    {
        studio.log.check(browser::new_file(&studio.project, "", "controls", Kind::Input));
    }
}

impl InputMaps {
    pub fn update(&mut self, studio: &mut Studio, writer: &mut Writer) {
        let answer = self.wanted.as_mut().and_then(|it| it.listener.show(&studio.ctx, &it.slot.steps[2].key));
        let Some((control, Wanted { map, slot, .. })) =
            answer.and_then(|control| control.zip(self.wanted.take()))
        else {
            return;
        };
        let is_action = matches!(slot.spec().shape, Shape::List(_));
        let value = if is_action { with_binding(&slot, control.into()) } else { control.into() };
        writer.write(studio, &target(&map), &[Edit::new(&slot, Change::Set(value))]);
    }

    pub fn show(&mut self, ui: &mut Ui, map: &AssetName, studio: &mut Studio, writer: &mut Writer) {
        ui.push_id(map.key(), |ui| {
            if !form::header(
                ui,
                Icon::Gamepad2,
                &format!("Input: {}", map.as_str().trim_end_matches(".input.toml")),
                map.as_str(),
                false,
            )
            .is_open
            {
                return;
            }
            match studio
                .files
                .other(map.as_str())
                .map(|document| document.get(&[]).cloned().unwrap_or_default())
            {
                Ok(written) => {
                    let edits = self.actions(ui, map, written, studio);
                    writer.write(studio, &target(map), &edits);
                }
                Err(problem) => form::problem_card(ui, &problem),
            }
        });
    }

    fn actions(&mut self, ui: &mut Ui, map: &AssetName, written: Value, studio: &Studio) -> Vec<Edit> {
        let action = Rc::new(Spec::new("", Shape::List(self.binding.clone()), Value::Nil));
        let actions = Rc::new(Spec::new("actions", Shape::Named(action.clone()), empty_table()));
        let root = Slot::root(
            Rc::new(Spec::new("", Shape::Component([actions.clone()].into()), empty_table())),
            written,
            empty_table(),
        );
        let (actions, mut context) = (root.child("actions", &actions), Context::default());
        let slots = Vec::from_iter(actions.keys().iter().map(|name| actions.child(name, &action)));
        let fault = |slot: &Slot| {
            Some((slot.path(), Problem::from(check_action(&slot.step().key, &slot.written).err()?)))
        };
        context.problems.extend(slots.iter().filter_map(fault));
        let mut form = Form::new(Id::unique(("input", map.key())), &context, &studio.cooking.inventory);
        let mut wanted = None;
        for slot in &slots {
            let mut row = form.row(ui, slot, &slot.step().key, Some(true));
            let add = form::small_button(
                ui,
                form.id_of(slot),
                form::take_end(&mut row.field),
                Icon::Plus,
                &format!("Add to {}", slot.path()),
            );
            egui::Popup::menu(&add.on_hover_text("Add a binding")).show(|ui| {
                if ui.button("One control…").clicked() {
                    wanted = Some(slot.clone());
                }
                for (_, keys) in SETS.into_iter().filter(|set| ui.button(set.0).clicked()) {
                    let set = DIRECTIONS.into_iter().zip(keys.map(|key| Value::from(format!("key:{key}"))));
                    form.set(slot, with_binding(slot, Value::Table(set.collect())));
                }
            });
            let bindings = slot
                .keys()
                .into_iter()
                .filter(|_| row.is_open)
                .map(|index| slot.child(&index, &self.binding));
            form.indented(ui, |form, ui| {
                bindings.for_each(|binding| show_binding(ui, form, &binding, &mut wanted))
            });
            form.remarks(ui, slot);
        }
        let line = form.extra_line(ui, theme::ROW - 4.0, true);
        form.new_entry(
            &actions,
            &form::link(
                ui,
                form.id,
                line,
                &theme::titled(Icon::Plus, "Add an action"),
                &format!("Add an action to {map}"),
            ),
        );
        form.unknown_fields(ui, &root, &["version"]);
        if let Some(slot) = wanted {
            self.wanted = Some(Wanted { map: map.clone(), slot, listener: Listener::start() });
        }
        form.edits
    }
}

/// Returns whether it was clicked.
fn control_button(ui: &Ui, form: &Form, slot: &Slot, rect: Rect) -> bool {
    let (words, color) = match slot.value.as_text() {
        Some(control) if controls::exists(control) => (
            theme::titled(icon_of(control), &form::title(control.split_once(':').map_or(control, |it| it.1))),
            Color32::WHITE,
        ),
        Some(unknown) => (unknown.into(), ERROR),
        None => ("None".into(), FAINT),
    };
    let button = form::field_button(ui, form.id_of(slot), rect, (&words, color), None);
    theme::named(button, &slot.path())
        .on_hover_text(format!("{}\nClick to bind another", slot.value.as_text().unwrap_or("None")))
        .clicked()
}

fn show_binding(ui: &mut Ui, form: &mut Form, binding: &Slot, wanted: &mut Option<Slot>) {
    let directions = Vec::from_iter(DIRECTIONS.into_iter().filter_map(|name| binding.field(name)));
    let is_set = directions.iter().any(Slot::is_written);
    let row = form.row(ui, binding, if is_set { "Directions" } else { "Control" }, Some(is_set));
    if let Some(control) =
        binding.field("control").filter(|control| !is_set && control_button(ui, form, control, row.field))
    {
        // A control that is written alone stays so.
        *wanted = Some(if binding.written.as_text().is_some() { binding.clone() } else { control });
    }
    if row.is_open {
        form.indented(ui, |form, ui| {
            for direction in directions.iter().filter(|_| is_set) {
                let field = form.row(ui, direction, &form::title(&direction.step().key), None).field;
                if control_button(ui, form, direction, field) {
                    *wanted = Some(direction.clone());
                }
            }
            ["scale", "dead_zone"]
                .into_iter()
                .filter_map(|name| binding.field(name))
                .for_each(|slot| form.property(ui, &slot));
        });
    }
}
