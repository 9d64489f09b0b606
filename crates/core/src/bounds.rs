//! Axis-aligned boxes.

use glam::{Affine3A, Vec3, Vec3A};
use serde::{Deserialize, Serialize};

/// An axis-aligned box, which may be empty.
///
/// ```
/// # use maquette::{glam::*, *};
/// let bounds = Bounds::around([Vec3::ZERO, Vec3::new(2.0, 4.0, 0.0)]);
/// assert_eq!(Vec3::from(bounds.center()), Vec3::new(1.0, 2.0, 0.0));
/// assert!(Bounds::EMPTY.is_empty());
/// ```
#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
pub struct Bounds {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Default for Bounds {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Bounds {
    /// Holds nothing. Its corners are finite, so that tests against it need no special case.
    pub const EMPTY: Self = Self { min: Vec3A::splat(1e30), max: Vec3A::splat(-1e30) };

    /// The box between its lowest and its highest corner.
    pub fn new(min: Vec3, max: Vec3) -> Self {
        Self { min: min.into(), max: max.into() }
    }

    /// The smallest box that holds all the points.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self::new(point, point)))
    }

    /// Whether it holds no point at all.
    #[inline]
    pub fn is_empty(&self) -> bool {
        !self.min.cmple(self.max).all()
    }

    /// The point halfway between its corners.
    #[inline]
    pub fn center(&self) -> Vec3A {
        (self.min + self.max) * 0.5
    }

    /// The lengths of its sides.
    #[inline]
    pub fn size(&self) -> Vec3A {
        self.max - self.min
    }

    /// The smallest box that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Larger by `margin` on every side.
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The box around this one after `transform`; empty if that is not finite.
    #[inline]
    pub fn transformed(&self, transform: &Affine3A) -> Self {
        let center = transform.transform_point3a(self.center());
        let reach = transform.matrix3.abs() * (self.size() * 0.5);
        let usable = self.min.cmple(self.max) & (center.abs() + reach).cmplt(Self::EMPTY.min);
        if usable.all() { Self { min: center - reach, max: center + reach } } else { Self::EMPTY }
    }

    /// Corner `i` takes `max` on the axes whose bit is set in `i`.
    pub fn corners(&self) -> [Vec3; 8] {
        std::array::from_fn(|i| {
            Vec3::from_array(std::array::from_fn(
                |axis| if i >> axis & 1 == 0 { self.min } else { self.max }[axis],
            ))
        })
    }
}

#[cfg(test)]
mod tests {
    use glam::Quat;

    use super::*;

    #[test]
    fn a_transformed_box_is_the_box_around_its_corners() {
        let bounds = Bounds::new(Vec3::new(-1.0, 0.0, 2.0), Vec3::new(3.0, 1.0, 5.0));
        let turn = Quat::from_axis_angle(Vec3::new(1.0, 2.0, 3.0).normalize(), 0.9);
        let place = Affine3A::from_scale_rotation_translation(Vec3::new(2.0, -1.0, 0.5), turn, Vec3::X);
        let expected = Bounds::around(bounds.corners().map(|corner| place.transform_point3(corner)));
        let found = bounds.transformed(&place);
        assert!(found.min.abs_diff_eq(expected.min, 1e-5) && found.max.abs_diff_eq(expected.max, 1e-5));
    }

    #[test]
    fn empty_and_overflowing_boxes_transform_to_empty() {
        assert!(Bounds::EMPTY.transformed(&Affine3A::from_scale(Vec3::ZERO)).is_empty());
        let unit = Bounds::new(Vec3::ZERO, Vec3::ONE);
        assert_eq!(unit.transformed(&Affine3A::from_scale(Vec3::INFINITY)), Bounds::EMPTY);
    }
}
