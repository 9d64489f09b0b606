//! The editor's own camera, and the mouse and keys that steer it.

use egui::{Key, PointerButton, Rect, Response};
use glam::{Affine3A, Quat, Vec2, Vec3};
use maquette_core::{Bounds, Lens, rotation_from_degrees, rotation_to_degrees};
use maquette_frame::View;

use super::Projector;

const DEGREES_A_POINT: f32 = 0.3;
/// The wheel's points that halve the distance.
const SCROLL_A_HALVING: f32 = 200.0;
/// An orthographic view stands back at least this far, so that zooming in cuts nothing away.
const FLAT_STANDOFF: f32 = 40.0;

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Eye {
    /// What it turns about.
    pub pivot: Vec3,
    pub rotation: Quat,
    pub distance: f32,
    /// Vertical, in radians.
    fov: f32,
    pub is_flat: bool,
}

impl Default for Eye {
    fn default() -> Self {
        let rotation = rotation_from_degrees(Vec3::new(22.0, 222.0, 0.0));
        Self { pivot: Vec3::ZERO, rotation, distance: 8.0, fov: 50_f32.to_radians(), is_flat: false }
    }
}

impl Eye {
    /// Sees what a camera does. `depth` is how far away the middle of its picture is.
    pub fn of_camera(view: &View, depth: f32) -> Self {
        let (usual, world) = (Self::default(), view.world_from_view);
        let (fov, distance, is_flat) = match view.lens {
            Lens::Perspective { fov, .. } => (fov, depth, false),
            Lens::Orthographic { height, .. } => (usual.fov, height / 2.0 / (usual.fov / 2.0).tan(), true),
        };
        let (pivot, rotation) = (world.transform_point3(Vec3::Z * depth), Quat::from_affine3a(&world));
        Self { pivot, rotation, distance, fov, is_flat }
    }

    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::Z
    }

    pub fn position(&self) -> Vec3 {
        self.pivot - self.forward() * self.distance
    }

    pub fn projector(&self, rect: Rect) -> Projector {
        let (near, height) =
            ((self.distance / 100.0).clamp(1e-4, 0.1), 2.0 * (self.fov / 2.0).tan() * self.distance);
        let (lens, back) = match self.is_flat {
            true => (
                Lens::Orthographic { height, near, far: 4.0 * self.distance.max(500.0) },
                self.distance.max(FLAT_STANDOFF),
            ),
            false => (Lens::Perspective { fov: self.fov, near }, self.distance),
        };
        let world_from_view =
            Affine3A::from_rotation_translation(self.rotation, self.pivot - self.forward() * back);
        Projector { world_from_view, lens, rect }
    }

    /// Keeps its direction, and has the whole box in view.
    pub fn frame(&mut self, bounds: &Bounds, aspect: f32) {
        if bounds.is_empty() || !(bounds.min + bounds.max).is_finite() {
            return;
        }
        let radius = Some(bounds.size().length() / 2.0).filter(|radius| *radius > 1e-5).unwrap_or(1.5);
        let half_angle = ((self.fov / 2.0).tan() * aspect.min(1.0)).atan();
        (self.pivot, self.distance) = (bounds.center().into(), 1.15 * radius / half_angle.sin());
    }

    fn turn(&mut self, points: Vec2) {
        let degrees =
            rotation_to_degrees(self.rotation) + Vec3::new(points.y, -points.x, 0.0) * DEGREES_A_POINT;
        self.rotation = rotation_from_degrees(Vec3::new(degrees.x.clamp(-89.5, 89.5), degrees.y, 0.0));
    }

    /// Returns whether a drag is steering it. `speed` is metres a second in flight, which the wheel then changes.
    pub fn steer(&mut self, response: &Response, speed: &mut f32) -> bool {
        let (held, scroll, pinch) =
            response.ctx.input(|input| (input.modifiers, input.smooth_scroll_delta().y, input.zoom_delta()));
        let motion = Vec2::new(response.drag_delta().x, response.drag_delta().y);
        let is_held = |button| {
            response.is_pointer_button_down_on() && response.ctx.input(|it| it.pointer.button_down(button))
        };
        if is_held(PointerButton::Secondary) {
            *speed = (*speed * (scroll / SCROLL_A_HALVING).exp2()).clamp(0.05, 500.0);
            self.fly(response, motion, *speed * if held.shift { 4.0 } else { 1.0 });
            return true;
        }
        let factor = (-scroll / SCROLL_A_HALVING).exp2() / pinch;
        if response.hovered() && factor != 1.0 {
            self.distance = (self.distance * factor).clamp(1e-3, 1e6);
        }
        let is_steered = is_held(PointerButton::Middle) || (is_held(PointerButton::Primary) && held.alt);
        if is_steered && held.shift {
            self.pivot +=
                self.rotation * motion.extend(0.0) * self.projector(response.rect).metres_a_point(self.pivot);
        } else if is_steered && motion != Vec2::ZERO {
            self.turn(motion);
        }
        is_steered
    }

    fn fly(&mut self, response: &Response, motion: Vec2, speed: f32) {
        if motion != Vec2::ZERO {
            let position = self.position();
            self.turn(motion * 0.6);
            self.pivot = position + self.forward() * self.distance;
        }
        let (way, seconds) = response.ctx.input(|input| {
            let axis = |more, less| f32::from(input.key_down(more)) - f32::from(input.key_down(less));
            let level = self.rotation * Vec3::new(axis(Key::A, Key::D), 0.0, axis(Key::W, Key::S));
            (level + Vec3::Y * axis(Key::E, Key::Q), input.stable_dt.min(0.25))
        });
        if let Some(way) = way.try_normalize() {
            self.pivot += way * speed * seconds;
            response.ctx.request_repaint();
        }
    }
}
