//! What the inspector knows of the node that was chosen last. It is worked out when something has changed.

use std::rc::Rc;

use maquette_core::Handle;
use maquette_format::{
    Material, NodeDesc, Problem, Value,
    property::{self, Property},
};
use maquette_scene::Node;

use super::{instances, scripts::Defaults, sections, shading};
use crate::{
    Selection, Studio,
    form::{Context, Shape, Slot, Spec, empty_table},
};

pub struct Survey {
    pub root: Slot,
    pub context: Context,
    /// Those that are on no one field.
    pub problems: Vec<Problem>,
    pub desc: NodeDesc,
    pub handle: Option<Handle<Node>>,
    /// All that draw it and the nodes below it.
    pub materials: Vec<Material>,
}

/// Where the fields of a selected node are written.
pub fn root_of(id: &str, selection: &Selection) -> Vec<String> {
    let inner = selection.part().into_iter().flat_map(|part| ["overrides", part]);
    ["nodes", id].into_iter().chain(inner).map(String::from).collect()
}

/// Gives each piece of render state that the node does not set the value of the nearest ancestor that does.
fn inherit(
    spec: &Spec,
    fallback: &mut Value,
    context: &mut Context,
    node: Handle<Node>,
    studio: &mut Studio,
) {
    let Value::Table(fallback) = fallback else { return };
    let is_state =
        |field: &&Rc<Spec>| sections::is_inherited(field) && !matches!(field.shape, Shape::Named(_));
    for field in spec.fields().iter().filter(is_state) {
        let scene = &*studio.stage.scene();
        let own =
            |above| property::get(scene.desc(above)?, &[&field.name]).filter(|value| *value != Value::Nil);
        let mut ancestors = std::iter::successors(scene.parent(node), |&node| scene.parent(node));
        let found = ancestors
            .find_map(|above| Some((above, own(above)?)))
            .filter(|_| fallback.get(&field.name).is_none());
        if let Some((above, value)) = found {
            fallback.insert(&field.name, value);
            context.suppliers.extend(shading::supplier(above, studio).map(|it| (field.name.clone(), it)));
        }
    }
}

impl Survey {
    /// `materials` are those of the last survey, if they still hold.
    pub fn new(
        spec: &Rc<Spec>,
        materials: Option<Vec<Material>>,
        defaults: &mut Defaults,
        studio: &mut Studio,
    ) -> Option<Self> {
        let (id, level) = (studio.selection.primary()?.to_owned(), studio.files.level());
        let path = root_of(&id, &studio.selection);
        let written =
            level.get(&Vec::from_iter(path.iter().map(String::as_str))).cloned().unwrap_or_default();
        let mut desc = level.node_desc(&id)?.0;
        let mut handle = studio.stage.handle(&id);
        let (mut context, mut fallback) = (Context::default(), empty_table());
        let mut problems = context.mark(studio.stage.problems(&id).iter().cloned());
        if let Some(part) = studio.selection.part() {
            let (own, scene) = (desc.overrides.remove(part), studio.stage.scene());
            let base = instances::inner_desc(&desc, part, scene.assets()).unwrap_or_default();
            fallback = base.to_value();
            handle = handle.and_then(|instance| scene.find_below(instance, part));
            desc = own.map_or(base.clone(), |own| own.over(&base));
            let (prefix, all) = (format!("overrides.{part}."), std::mem::take(&mut context.problems));
            context.problems.extend(
                all.into_iter().filter_map(|(path, it)| Some((path.strip_prefix(&prefix)?.into(), it))),
            );
        }
        let below = || handle.map(|node| shading::materials_below(node, studio.stage.scene()));
        let materials = materials.or_else(below).unwrap_or_default();
        shading::offer_to_node(&mut context, &written, &materials, studio.stage.scene().assets());
        if let Some(node) = handle.filter(|_| studio.selection.ids().len() == 1) {
            inherit(spec, &mut fallback, &mut context, node, studio);
            shading::name_suppliers(&mut context, node, studio);
        }
        instances::offer_slots_and_morphs(&mut context, &desc, studio.stage.scene().assets());
        for problem in defaults.offer(&mut context, &desc, studio) {
            problems.extend((!problems.contains(&problem)).then_some(problem));
        }
        Some(Self {
            root: Slot::root(spec.clone(), written, fallback),
            context,
            problems,
            desc,
            handle,
            materials,
        })
    }
}
