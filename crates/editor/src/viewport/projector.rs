//! Between the world and the viewport's place on the screen.

use egui::{Pos2, Rect, pos2};
use glam::{Affine3A, Vec2, Vec3};
use maquette_core::{Frustum, Lens, Ray};

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Projector {
    pub world_from_view: Affine3A,
    pub lens: Lens,
    /// In the interface's points.
    pub rect: Rect,
}

impl Projector {
    fn aspect(&self) -> f32 {
        self.rect.aspect_ratio()
    }

    fn in_view(&self, point: Vec3) -> Vec3 {
        self.world_from_view.matrix3.transpose() * (point - Vec3::from(self.world_from_view.translation))
    }

    /// Metres along the view.
    pub fn depth(&self, point: Vec3) -> f32 {
        self.in_view(point).z
    }

    /// Nothing for a point behind the near plane.
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        let seen = self.in_view(point);
        let offset = -seen.truncate() / self.metres_a_point(point);
        (seen.z > self.lens.near() && offset.is_finite())
            .then(|| self.rect.center() + egui::vec2(offset.x, offset.y))
    }

    pub fn metres_a_point(&self, at: Vec3) -> f32 {
        2.0 * self.lens.half_height(self.depth(at)) / self.rect.height()
    }

    pub fn ray(&self, at: Pos2) -> Ray {
        let share = pos2(0.0, 0.0) + (at - self.rect.center()) / self.rect.size() * 2.0;
        let ray = self.lens.ray(&self.world_from_view, self.aspect(), Vec2::new(share.x, -share.y));
        Ray::new(ray.origin, ray.direction.normalize())
    }

    /// The direction in which `point` is seen.
    pub fn towards(&self, point: Vec3) -> Vec3 {
        match self.lens {
            Lens::Perspective { .. } => {
                (point - Vec3::from(self.world_from_view.translation)).normalize_or(Vec3::Z)
            }
            Lens::Orthographic { .. } => self.world_from_view.matrix3.z_axis.into(),
        }
    }

    pub fn frustum(&self) -> Frustum {
        self.lens.frustum(&self.world_from_view, self.aspect())
    }
}

/// Where the ray meets the plane through `point`, if it does so ahead and not at a graze.
pub fn meet_plane(ray: &Ray, point: Vec3, normal: Vec3) -> Option<Vec3> {
    let slope = ray.direction.dot(normal);
    let distance = (point - ray.origin).dot(normal) / slope;
    (slope.abs() > 0.01 && distance >= 0.0).then(|| ray.at(distance))
}
