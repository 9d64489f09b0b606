//! Assets and nodes that are dragged into the viewport.

use egui::Response;
use glam::Vec3;
use maquette_core::{BitSet, Bounds, Handle};
use maquette_format::{Kind, NodeDesc, property};
use maquette_scene::Node;

use super::{
    Projector,
    moving::{Change, Subjects},
    picking,
    surfaces::{self, Spot},
};
use crate::{DraggedAsset, DraggedNodes, Request, Studio, creating};

/// Stands in the scene for an asset that has not been let go yet. The document knows nothing of it.
struct Ghost {
    node: Handle<Node>,
    instances: BitSet,
    /// When it is at the origin.
    bounds: Bounds,
}

impl Ghost {
    fn of(asset: &DraggedAsset, studio: &mut Studio) -> Option<Self> {
        let desc: NodeDesc = property::parse(&creating::fields_for(asset)?, &mut Vec::new()).ok()?;
        let (scene, mut instances) = (studio.stage.scene(), BitSet::default());
        // One that does not load is still placed, and then marked.
        let node = scene.spawn(desc).or_else(|_| scene.spawn(NodeDesc::new())).ok()?;
        scene.list_instances(node, &mut instances);
        Some(Self { node, instances, bounds: scene.bounds(node) })
    }

    fn remove(self, studio: &mut Studio) {
        _ = studio.stage.scene().despawn(self.node);
        studio.stage.redraw();
    }

    fn make_real(self, asset: &DraggedAsset, place: Vec3, studio: &mut Studio) {
        let fields = creating::fields_for(asset).unwrap_or_default();
        creating::add(studio, creating::stem_of(&asset.name), None, Some(place), fields);
        // In this order, so that the asset stays loaded.
        studio.follow_edits();
        self.remove(studio);
    }
}

#[derive(Default)]
pub struct Dropping(Option<Ghost>);

/// Puts an asset down on the surface in the middle of the view, or gives it to the selected node.
pub fn place(asset: &DraggedAsset, studio: &mut Studio) {
    match Ghost::of(asset, studio) {
        Some(ghost) => {
            let place = Spot { position: studio.spot, normal: Vec3::Y }.rest(&ghost.bounds, Vec3::ZERO, None);
            ghost.make_real(asset, place, studio);
        }
        None => give(asset, studio.selection.primary().map(Into::into), studio),
    }
}

fn give(asset: &DraggedAsset, id: Option<String>, studio: &mut Studio) {
    if asset.kind == Kind::Level {
        studio.ask(Request::Open(asset.name.clone()));
    } else if !id.is_some_and(|id| creating::give(studio, &id, asset)) {
        studio.log.note("Models, constructs, worlds and sounds can be placed. A material, an image or a script goes on a node.");
    }
}

impl Dropping {
    /// `step` is that of snapping, and `fallback` the metres at which things land where there is no surface.
    pub fn follow(
        &mut self,
        response: &Response,
        projector: &Projector,
        (step, fallback): (Option<f32>, f32),
        studio: &mut Studio,
    ) {
        let pointer = response.ctx.pointer_latest_pos().unwrap_or_default();
        let ray = projector.ray(pointer);
        if response.dnd_hover_payload::<DraggedNodes>().is_some()
            && let Some(dragged) = response.dnd_release_payload::<DraggedNodes>()
        {
            let mut subjects = Subjects::of(studio.files.level().topmost(&dragged.0), None, studio);
            let (middle, spot) = (
                subjects.bounds.center().into(),
                surfaces::spot(studio.stage.scene(), &ray, &subjects.instances, fallback),
            );
            subjects.change(
                Change::Shift(spot.rest(&subjects.bounds, middle, step) - middle),
                middle,
                studio,
            );
            studio.files.level_mut().end();
        }
        let Some(asset) = response.dnd_hover_payload::<DraggedAsset>() else {
            return self.0.take().into_iter().for_each(|ghost| ghost.remove(studio));
        };
        let is_let_go = response.dnd_release_payload::<DraggedAsset>().is_some();
        let Some(ghost) = self.0.take().or_else(|| Ghost::of(&asset, studio)) else {
            if is_let_go {
                let under = picking::node_at(pointer, projector, &[], studio.stage.scene());
                give(&asset, under.and_then(|node| studio.stage.id_of(node)), studio);
            }
            return;
        };
        let scene = studio.stage.scene();
        let place =
            surfaces::spot(scene, &ray, &ghost.instances, fallback).rest(&ghost.bounds, Vec3::ZERO, step);
        if is_let_go {
            return ghost.make_real(&asset, place, studio);
        }
        _ = scene.set_position(ghost.node, place);
        studio.stage.redraw();
        self.0 = Some(ghost);
    }

    pub fn instances(&self) -> impl Iterator<Item = usize> {
        self.0.iter().flat_map(|ghost| ghost.instances.iter())
    }
}
