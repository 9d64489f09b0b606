//! Groups the table's properties into sections. One that is in no group gets a section of its own.

use std::rc::Rc;

use egui::Ui;
use maquette_format::Value;

use crate::{
    form::{self, Change, Edit, Form, Shape, Slot, Spec, title},
    theme::Icon,
};

type Group = (&'static str, &'static [&'static str]);

/// They are in the heading.
const IN_HEADING: [&str; 2] = ["name", "visible"];
pub const TRANSFORM: &str = "Transform";
pub const PARAMETERS: &str = "Shader parameters";
pub const OVERRIDES: &str = "Overrides";
pub const RENDERING: &str = "Rendering";
const GROUPS: [Group; 6] = [
    (TRANSFORM, &["position", "rotation", "scale", "joint"]),
    ("Model", &["model", "materials"]),
    (OVERRIDES, &["overrides"]),
    (PARAMETERS, &["params", "textures"]),
    ("Script", &["script", "props"]),
    ("More scripts", &["scripts"]),
];
const OF_ENVIRONMENT: [(Icon, Group); 3] = [
    (
        Icon::CloudSun,
        ("Sky and air", &["background", "ambient", "sky", "sky_intensity", "sky_rotation", "fog"]),
    ),
    (Icon::Aperture, ("Picture", &["exposure", "tonemap", "antialias", "bloom", "ssao"])),
    (Icon::Gauge, ("Cost", &["shadows", "max_lights", "lod_error", "render_scale", "quality"])),
];

pub struct Section {
    pub title: String,
    pub fields: Vec<Rc<Spec>>,
}

pub fn is_inherited(field: &Spec) -> bool {
    field.help.starts_with("Inherited")
}

/// In the table's order, but with the material above the parameters that its shader asks for.
pub fn of_node(node: &Spec) -> Vec<Section> {
    let mut sections: Vec<Section> = Vec::new();
    for field in node.fields().iter().filter(|field| !IN_HEADING.contains(&&*field.name)) {
        let group = GROUPS.iter().find(|group| group.1.contains(&&*field.name)).map(|group| group.0);
        let name = group
            .or(is_inherited(field).then_some(RENDERING))
            .map_or_else(|| title(&field.name), String::from);
        match sections.iter_mut().find(|section| section.title == name) {
            Some(section) => section.fields.push(field.clone()),
            None => sections.push(Section { title: name, fields: vec![field.clone()] }),
        }
    }
    sections.sort_by_key(|section| [RENDERING, PARAMETERS].iter().position(|last| *last == section.title));
    sections
}

impl Section {
    pub fn icon(&self) -> Icon {
        match &*self.fields[0].name {
            "position" => Icon::Move3d,
            "overrides" => Icon::Layers,
            "animation" => Icon::Clapperboard,
            "morphs" => Icon::Blend,
            "camera" => Icon::Video,
            "light" => Icon::Lightbulb,
            "character" => Icon::PersonStanding,
            "collider" => Icon::SquareDashed,
            "body" => Icon::Weight,
            "follow" => Icon::Crosshair,
            "hud" | "panel" | "bar" | "button" | "slider" | "label" => Icon::PanelTop,
            "text" => Icon::Type,
            "listener" => Icon::Ear,
            "particles" => Icon::Sparkles,
            "params" => Icon::SlidersHorizontal,
            "scripts" => Icon::FileCode,
            "tags" => Icon::Tag,
            _ => self.fields[0].main_asset().map_or(Icon::Puzzle, |kind| form::icon_of(Some(kind))),
        }
    }

    pub fn help(&self) -> &str {
        &self.fields[0].help
    }

    /// Its one field, if that is a component which a node has or lacks.
    fn component(&self, root: &Slot) -> Option<Slot> {
        let [field] = &self.fields[..] else { return None };
        matches!(field.shape, Shape::Component(_)).then(|| root.child(&field.name, field))
    }

    /// Whether every selected node has it.
    pub fn is_present(&self, form: &Form, root: &Slot) -> bool {
        if let Some(component) = self.component(root) {
            return !form.is_mixed(&component) && (component.value != Value::Nil || component.is_written());
        }
        let has = |field: &Rc<Spec>| {
            root.written.get(&field.name).or(root.step().fallback.get(&field.name)).is_some()
        };
        self.title == TRANSFORM || self.fields.iter().any(has)
    }

    /// A component is written at once. Other sections only come into view, until one of their rows is set.
    pub fn add(&self, form: &mut Form, root: &Slot) {
        form.edits
            .extend(self.component(root).map(|slot| Edit::new(&slot, Change::Provide(form::empty_table()))));
    }

    pub fn remove(&self, form: &mut Form, root: &Slot) {
        for slot in self.fields.iter().map(|field| root.child(&field.name, field)) {
            if slot.written == Value::Bool(false) { form.reset(&slot) } else { form.switch_off(&slot) }
        }
    }

    pub fn show_rows(&self, ui: &mut Ui, form: &mut Form, root: &Slot) {
        match (self.component(root), &self.fields[..]) {
            (Some(component), _) if component.value == Value::Nil => form.property(ui, &component),
            (Some(component), _) => {
                form.fields(ui, &component);
                form.remarks(ui, &component);
            }
            _ if self.title == PARAMETERS => show_parameters(ui, form, root),
            (None, [map]) if matches!(map.shape, Shape::Named(_)) => {
                form.entries(ui, &root.child(&map.name, map), "Add an entry")
            }
            (None, fields) => {
                fields.iter().for_each(|field| form.property(ui, &root.child(&field.name, field)))
            }
        }
    }
}

/// Of a node or of a material.
pub fn show_parameters(ui: &mut Ui, form: &mut Form, root: &Slot) {
    for (name, adding) in [("params", "Add a parameter"), ("textures", "Add a texture")] {
        root.field(name).into_iter().for_each(|map| form.entries(ui, &map, adding));
    }
}

pub fn show_environment(ui: &mut Ui, form: &mut Form, root: &Slot) {
    let group_of =
        |field: &Spec| OF_ENVIRONMENT.iter().position(|(_, group)| group.1.contains(&&*field.name));
    let groups =
        OF_ENVIRONMENT.iter().enumerate().map(|(index, (icon, group))| (Some(index), *icon, group.0));
    for (index, icon, name) in groups.chain([(None, Icon::Settings2, "Other")]) {
        if form::header(ui, icon, name, "", false).is_open {
            let fields = root.spec().fields().iter().filter(|field| group_of(field) == index);
            fields.for_each(|field| form.property(ui, &root.child(&field.name, field)));
        }
    }
    form.unknown_fields(ui, root, &[]);
}
