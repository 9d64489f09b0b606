//! The camera of a scene that has none: it frames everything, and the mouse steers it.

use glam::{Affine3A, Quat, UVec2, Vec2, Vec3};
use maquette_core::{Bounds, Lens, rotation_from_degrees};
use maquette_frame::View;

use crate::Input;

const FOV: f32 = 35.0 * std::f32::consts::PI / 180.0;
/// From the front, a little to the model's left and a little above.
const PITCH_AND_YAW: Vec2 = Vec2::new(16.0, 222.0);
/// The share of the picture that the scene's box fills.
const FILL: f32 = 0.92;
const DEGREES_A_PIXEL: f32 = 0.35;
const ZOOM_A_NOTCH: f32 = 0.88;

pub struct Orbit {
    target: Vec3,
    pitch_and_yaw: Vec2,
    distance: f32,
}

impl Orbit {
    pub fn framing(bounds: &Bounds, size: UVec2) -> Self {
        let mut orbit = Self { target: Vec3::ZERO, pitch_and_yaw: PITCH_AND_YAW, distance: 5.0 };
        if bounds.size().max_element() > 0.0 {
            orbit.target = bounds.center().into();
            let reach = Vec2::new(size.x as f32 / size.y as f32, 1.0) * (FOV / 2.0).tan() * FILL;
            let corners = bounds.corners().map(|corner| orbit.rotation().inverse() * (corner - orbit.target));
            let needed = corners.map(|corner| (corner.truncate().abs() / reach).max_element() - corner.z);
            orbit.distance = needed.into_iter().fold(f32::MIN_POSITIVE, f32::max);
        }
        orbit
    }

    fn rotation(&self) -> Quat {
        rotation_from_degrees(self.pitch_and_yaw.extend(0.0))
    }

    /// The left button turns, the right or middle one pans, and the wheel zooms.
    pub fn steer(&mut self, input: &Input, size: UVec2) {
        // A short drag can begin and end between two ticks.
        let dragged = |button: &str| input.held(button) || input.released(button);
        let motion = input.mouse_motion();
        if dragged("mouse:left") {
            self.pitch_and_yaw += Vec2::new(motion.y, -motion.x) * DEGREES_A_PIXEL;
            self.pitch_and_yaw.x = self.pitch_and_yaw.x.clamp(-89.0, 89.0);
        } else if dragged("mouse:right") || dragged("mouse:middle") {
            let metres_a_pixel = 2.0 * (FOV / 2.0).tan() * self.distance / size.y as f32;
            self.target += self.rotation() * motion.extend(0.0) * metres_a_pixel;
        }
        self.distance = (self.distance * ZOOM_A_NOTCH.powf(input.mouse_wheel())).clamp(1e-6, 1e9);
    }

    pub fn view(&self) -> View {
        let eye = self.target - self.rotation() * Vec3::Z * self.distance;
        View {
            world_from_view: Affine3A::from_rotation_translation(self.rotation(), eye),
            lens: Lens::Perspective { fov: FOV, near: self.distance / 200.0 },
            culling: true,
            post: Vec::new(),
        }
    }
}
