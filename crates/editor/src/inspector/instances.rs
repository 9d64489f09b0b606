//! What lies inside a node's model or construct: nodes to override, material slots and morph targets.

use std::rc::Rc;

use egui::Ui;
use maquette_assets::Assets;
use maquette_format::{Kind, Mesh, NodeDesc, Value, limits};

use crate::{
    form::{self, Context, Form, Offer, Shape, Slot, Spec, Wish},
    theme::{self, Icon, ROW},
};

/// Nodes inside one instance that are listed. Any other can be typed.
const MOST_PARTS: usize = 10_000;

/// The node at `path` inside an instance, as the instance has it.
pub fn inner_desc(instance: &NodeDesc, path: &str, assets: &mut Assets) -> Option<NodeDesc> {
    let construct = instance.construct.as_ref().and_then(|name| assets.load(name).ok()).map(|it| it.get());
    for node in construct.iter().flat_map(|construct| &construct.nodes) {
        let own = || node.properties.overridden(&node.id, &instance.overrides);
        let found = match path.strip_prefix(&node.id) {
            Some("") => Some(own().into_owned()),
            Some(rest) => rest.strip_prefix('/').and_then(|rest| inner_desc(&own(), rest, assets)),
            None => None,
        };
        if found.is_some() {
            return found;
        }
    }
    let model = assets.load(instance.model.as_ref()?).ok()?.get();
    let object = model.nodes.iter().find(|object| object.name == path)?;
    let place = object.transform;
    let desc = object.unplaced_desc().position(place.position).rotation(place.rotation).scale(place.scale);
    Some(instance.overrides.get(path).map_or(desc.clone(), |own| own.over(&desc)))
}

fn add_parts(desc: &NodeDesc, prefix: &str, depth: usize, assets: &mut Assets, found: &mut Vec<String>) {
    let model = desc.model.as_ref().and_then(|name| assets.load(name).ok()).map(|it| it.get());
    found
        .extend(model.iter().flat_map(|model| &model.nodes).map(|object| format!("{prefix}{}", object.name)));
    let construct = desc.construct.as_ref().and_then(|name| assets.load(name).ok()).map(|it| it.get());
    for node in construct.iter().flat_map(|construct| &construct.nodes) {
        if found.len() < MOST_PARTS && depth < limits::CONSTRUCT_DEPTH {
            found.push(format!("{prefix}{}", node.id));
            add_parts(&node.properties, &format!("{prefix}{}/", node.id), depth + 1, assets, found);
        }
    }
}

/// The paths that an instance's `overrides` can name.
pub fn parts(instance: &NodeDesc, assets: &mut Assets) -> Vec<String> {
    let mut found = Vec::new();
    add_parts(instance, "", 0, assets, &mut found);
    found
}

pub fn show_overrides(ui: &mut Ui, form: &mut Form, root: &Slot, parts: &[String]) {
    root.field("overrides").into_iter().for_each(|overrides| form.entry_rows(ui, &overrides));
    let (line, words) =
        (form.extra_line(ui, ROW - 4.0, true), theme::titled(Icon::Plus, "Change a node inside"));
    let button = form::link(ui, form.id.with("parts"), line, &words, "Change a node inside");
    let picked = form::popup(&button)
        .show(|ui| form::search_list(ui, || form::Choice::all(Icon::CircleDot, parts), true));
    form.wishes.extend(picked.and_then(|it| it.inner).map(Wish::SelectPart));
}

pub fn offer_slots_and_morphs(context: &mut Context, desc: &NodeDesc, assets: &mut Assets) {
    let offer = |name: &str, shape, default: Value| Offer {
        spec: Rc::new(Spec::new(name, shape, default)),
        is_minor: false,
    };
    let model = desc.model.as_ref().and_then(|name| assets.load(name).ok()).map(|it| it.get());
    let slots = model.iter().flat_map(|model| &model.slots).map(|slot| {
        let own = slot.replacement.as_ref().unwrap_or(&slot.material);
        offer(&slot.name, Shape::Asset(Kind::Material), own.as_str().into())
    });
    context.offers.insert("materials".into(), slots.collect());

    let objects = model.iter().flat_map(|model| model.nodes.iter().map(move |object| (model, object)));
    let of_model =
        objects.filter(|(_, object)| !object.morph_weights.is_empty()).filter_map(|(model, object)| {
            Some((&model.meshes[object.parts.first()?.mesh as usize], &object.morph_weights[..]))
        });
    let mut morphs: Vec<Offer> = Vec::new();
    for (mesh, weights) in of_model.chain(desc.mesh.iter().map(|mesh| (mesh.name(), &[][..]))) {
        let Ok(mesh) = assets.load::<Mesh>(mesh.clone()) else { continue };
        for (index, target) in mesh.get().morphs.iter().enumerate() {
            if morphs.iter().all(|known| known.spec.name != target.name) {
                morphs.push(offer(
                    &target.name,
                    Shape::Number,
                    weights.get(index).copied().unwrap_or(0.0).into(),
                ));
            }
        }
    }
    context.offers.insert("morphs".into(), morphs);
}
