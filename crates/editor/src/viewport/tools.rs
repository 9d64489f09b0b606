//! What the left button does: it works the gizmo, or selects.

use egui::{Align2, Key, Painter, PointerButton, Pos2, Rect, Response, Stroke, StrokeKind, vec2};
use glam::{Quat, Vec3};
use maquette_core::Handle;
use maquette_scene::Node;

use super::{
    Tool, Viewport,
    drag::Drag,
    gizmo::Gizmo,
    moving::{Subjects, rotation_of},
    picking,
};
use crate::{Studio, theme};

/// Points that the pointer may stray in a click.
pub const CLICK: f32 = 4.0;

/// What the viewport knows of the selection. It is worked out when that or the scene has changed.
#[derive(Default)]
pub struct Selected {
    as_of: Option<[u64; 2]>,
    pub nodes: Vec<Handle<Node>>,
    /// The middle of their origins, and the last one's rotation.
    pose: Option<(Vec3, Quat)>,
    pub camera: Option<Handle<Node>>,
}

impl Selected {
    pub fn follow(&mut self, studio: &mut Studio) {
        let now = Some([studio.selection.revision(), studio.stage.revision()]);
        if std::mem::replace(&mut self.as_of, now) == now {
            return;
        }
        self.nodes = studio.stage.nodes_of(&studio.selection);
        let scene = &*studio.stage.scene();
        let sum: glam::DVec3 =
            self.nodes.iter().filter_map(|&node| Some(scene.world_position(node)?.as_dvec3())).sum();
        let last = self.nodes.last().and_then(|&node| scene.world_transform(node));
        self.pose = last.map(|world| ((sum / self.nodes.len() as f64).as_vec3(), rotation_of(&world)));
        self.camera =
            self.nodes.last().copied().filter(|&node| scene.desc(node).is_some_and(|it| it.camera.is_some()));
    }
}

#[derive(Default)]
pub enum Gesture {
    #[default]
    None,
    /// The button went down here, on no grip.
    Selecting(Pos2),
    Dragging(Box<Drag>),
}

impl Viewport {
    fn gizmo(&self) -> Option<Gizmo> {
        let ((origin, own), tool) = (self.selection.pose?, self.options.tool);
        // Scale has no other axes than the node's.
        Some(Gizmo {
            tool,
            origin,
            rotation: if self.options.is_local || tool == Tool::Scale { own } else { Quat::IDENTITY },
        })
    }

    pub(super) fn use_tool(&mut self, response: &Response, is_steering: bool, studio: &mut Studio) {
        let (ctx, projector) = (&response.ctx, self.projector());
        let (pointer, held) = ctx.input(|input| (input.pointer.clone(), input.modifiers));
        let Some(at) = pointer.interact_pos().or(pointer.latest_pos()) else {
            return self.end_gesture(studio);
        };
        if pointer.primary_pressed()
            && response.contains_pointer()
            && response.hovered()
            && !is_steering
            && !held.alt
        {
            self.end_gesture(studio);
            let start = pointer.press_origin().unwrap_or(at);
            self.gesture =
                match self.gizmo().and_then(|gizmo| Some((gizmo, gizmo.grip_at(start, &projector)?))) {
                    Some((gizmo, grip)) => {
                        Gesture::Dragging(Drag::new(gizmo, grip, Subjects::selected(studio), start).into())
                    }
                    None => Gesture::Selecting(start),
                };
        }
        if !matches!(self.gesture, Gesture::None)
            && ctx.input_mut(|input| input.consume_key(held, Key::Escape))
        {
            studio.files.level_mut().cancel();
            self.gesture = Gesture::None;
        }
        let (is_click, is_over) = (response.clicked_by(PointerButton::Primary), !pointer.primary_down());
        let adds = held.shift || held.command;
        match &mut self.gesture {
            Gesture::None => {}
            Gesture::Dragging(drag) if drag.has_begun(at) => {
                drag.follow(
                    at,
                    &projector,
                    (self.options.snaps != held.command).then_some(self.options.snap),
                    studio,
                );
            }
            Gesture::Selecting(start) if is_over && start.distance(at) > CLICK => {
                picking::in_box(Rect::from_two_pos(*start, at), &projector, &self.signs, adds, studio);
            }
            // A click on a grip is meant for what lies under it only if it is a second one, or adds.
            gesture
                if is_over
                    && (matches!(gesture, Gesture::Selecting(_))
                        || is_click && (adds || response.double_clicked())) =>
            {
                let node = picking::node_at(at, &projector, &self.signs, studio.stage.scene());
                picking::click(node, adds, studio);
                node.filter(|_| response.double_clicked() && !adds)
                    .into_iter()
                    .for_each(|node| picking::enter(node, studio));
            }
            _ => {}
        }
        if is_over {
            self.end_gesture(studio);
        }
    }

    pub(super) fn end_gesture(&mut self, studio: &mut Studio) {
        if let Gesture::Dragging(_) = std::mem::take(&mut self.gesture) {
            studio.files.level_mut().end();
        }
    }

    pub(super) fn paint_tool(&self, painter: &Painter, response: &Response, is_steering: bool) {
        let (projector, pointer) = (self.projector(), response.ctx.pointer_latest_pos().unwrap_or_default());
        match (&self.gesture, self.gizmo()) {
            (Gesture::Dragging(drag), Some(gizmo)) => {
                Gizmo { origin: gizmo.origin, ..drag.gizmo }.paint(
                    painter,
                    &projector,
                    Some(drag.grip),
                    true,
                );
                if !drag.readout.is_empty() {
                    super::plate(painter, pointer + vec2(16.0, 16.0), Align2::LEFT_TOP, &drag.readout, 12.0);
                }
            }
            (_, Some(gizmo)) => {
                let is_free = response.hovered() && !is_steering && matches!(self.gesture, Gesture::None);
                gizmo.paint(
                    painter,
                    &projector,
                    is_free.then(|| gizmo.grip_at(pointer, &projector)).flatten(),
                    false,
                );
            }
            _ => {}
        }
        if let Gesture::Selecting(start) = self.gesture
            && start.distance(pointer) > CLICK
        {
            let (fill, rim) = (theme::ACCENT.gamma_multiply(0.15), Stroke::new(1.0, theme::ACCENT));
            painter.rect(Rect::from_two_pos(start, pointer), 0, fill, rim, StrokeKind::Inside);
        }
    }
}
