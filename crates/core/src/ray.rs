//! Rays against boxes and triangles.

use glam::{Affine3A, Vec3, Vec3A};

use crate::Bounds;

/// A half-line. Distances along it are in units of `direction`'s length.
///
/// ```
/// # use maquette::{glam::*, *};
/// assert_eq!(Ray::new(Vec3::Y, Vec3::Z).at(3.0), Vec3::new(0.0, 1.0, 3.0));
/// ```
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
}

impl Ray {
    /// From `origin` along `direction`.
    pub fn new(origin: Vec3, direction: Vec3) -> Self {
        Self { origin, direction }
    }

    /// The point at `distance`.
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// The same ray in another space, where a distance still names the same point.
    #[doc(hidden)]
    pub fn transformed(&self, transform: &Affine3A) -> Self {
        Self::new(transform.transform_point3(self.origin), transform.transform_vector3(self.direction))
    }

    /// Where the ray enters the box: 0 if it starts inside.
    #[doc(hidden)]
    #[inline]
    pub fn enters(&self, bounds: &Bounds) -> Option<f32> {
        let (origin, direction) = (Vec3A::from(self.origin), Vec3A::from(self.direction));
        let parallel = direction.cmpeq(Vec3A::ZERO);
        if bounds.is_empty() || (parallel & (origin.cmplt(bounds.min) | origin.cmpgt(bounds.max))).any() {
            return None;
        }
        let (a, b) = ((bounds.min - origin) / direction, (bounds.max - origin) / direction);
        let enter = Vec3A::select(parallel, Vec3A::ZERO, a.min(b)).max_element().max(0.0);
        let leave = Vec3A::select(parallel, Vec3A::INFINITY, a.max(b)).min_element();
        // The slack keeps rounding from losing a triangle that lies in a side of its box.
        (enter <= leave * 1.000_001).then_some(enter)
    }

    /// Where the ray meets the triangle, from either side (Möller and Trumbore's method).
    #[doc(hidden)]
    #[inline]
    pub fn meets(&self, [a, b, c]: [Vec3; 3]) -> Option<f32> {
        // Neighbours overlap by this much, so that a ray along their shared edge cannot slip through.
        const SEAM: f32 = 1e-6;
        let (ab, ac, from_a) = (b - a, c - a, self.origin - a);
        let (p, q) = (self.direction.cross(ac), from_a.cross(ab));
        let scale = 1.0 / ab.dot(p);
        let (u, v, distance) = (from_a.dot(p) * scale, self.direction.dot(q) * scale, ac.dot(q) * scale);
        (u >= -SEAM && v >= -SEAM && u + v <= 1.0 + SEAM && distance >= 0.0).then_some(distance)
    }
}
