//! Selecting with a click or a box.

use egui::{Pos2, Rect};
use glam::Vec3;
use maquette_core::{Bounds, Handle};
use maquette_scene::{Node, Scene};

use super::{
    Projector,
    signs::{self, Sign},
};
use crate::Studio;

/// The innermost node at a point: an icon's, or else a mesh's.
pub fn node_at(at: Pos2, projector: &Projector, signs: &[Sign], scene: &mut Scene) -> Option<Handle<Node>> {
    let sign = signs.iter().rev().find(|sign| sign.at.distance(at) <= signs::RADIUS);
    sign.map(|sign| sign.node).or_else(|| Some(scene.raycast(projector.ray(at), f32::INFINITY)?.part))
}

pub fn click(node: Option<Handle<Node>>, toggles: bool, studio: &mut Studio) {
    match node.and_then(|node| studio.stage.id_of(node)) {
        Some(id) if toggles => studio.selection.toggle(&id),
        None if toggles => {}
        id if studio.selection.is_only(id.as_slice()) => {}
        id => studio.selection.set(id),
    }
}

/// Selects the node itself, where it lies inside a model or a construct.
pub fn enter(node: Handle<Node>, studio: &mut Studio) {
    let Some((id, holder)) =
        studio.stage.id_of(node).and_then(|id| Some((id.clone(), studio.stage.handle(&id)?)))
    else {
        return;
    };
    let scene = &*studio.stage.scene();
    let inside =
        std::iter::successors(Some(node), |&node| scene.parent(node)).take_while(|&above| above != holder);
    // A construct's nodes are named by their ids alone, however they nest; only an instance adds a step.
    let mut steps: Vec<&str> = Vec::new();
    let mut is_named_in = None;
    for above in inside {
        let Some(desc) = scene.desc(above) else { return };
        let holds_the_last = match is_named_in {
            None => true,
            Some(true) => desc.construct.is_some(),
            Some(false) => desc.model.is_some(),
        };
        if holds_the_last {
            steps.insert(0, scene.id(above).unwrap_or(&desc.name));
            is_named_in = Some(scene.id(above).is_some());
        }
    }
    let path = steps.join("/");
    if !path.is_empty() && scene.find_below(holder, &path) == Some(node) {
        studio.selection.set_part(&id, path);
    }
}

/// Selects the icons in the box, and the meshes that lie mostly in it.
pub fn in_box(area: Rect, projector: &Projector, signs: &[Sign], adds: bool, studio: &mut Studio) {
    let is_inside = |point: Vec3| projector.project(point).is_some_and(|at| area.contains(at));
    let is_mostly_inside = |bounds: &Bounds| {
        let middle = Vec3::from(bounds.center());
        is_inside(middle) && bounds.corners().into_iter().all(|corner| is_inside(middle.midpoint(corner)))
    };
    let mut nodes = studio.stage.scene().nodes_in(&projector.frustum(), is_mostly_inside);
    nodes.extend(signs.iter().filter(|sign| area.contains(sign.at)).map(|sign| sign.node));
    nodes.sort_unstable_by_key(|node| node.slot());
    if !adds {
        studio.selection.clear();
    }
    studio.selection.add(nodes.into_iter().filter_map(|node| studio.stage.id_of(node)));
}
