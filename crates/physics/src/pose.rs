//! Places without scale, and the way between our glam and Rapier's.

use glam::{Affine3A, DAffine3, Mat3, Quat, Vec3};
use maquette_core::Bounds;
use rapier3d::{math, parry::bounding_volume::Aabb};

use crate::FARTHEST;

pub fn theirs(vector: Vec3) -> math::Vector {
    math::Vector::from_array(vector.to_array())
}

pub fn ours(vector: math::Vector) -> Vec3 {
    Vec3::from_array(vector.to_array())
}

pub fn bounds_of(aabb: &Aabb) -> Bounds {
    Bounds::new(ours(aabb.mins), ours(aabb.maxs))
}

/// A distance that is safely more than `f32` rounds by at a place.
pub fn rounding_at(place: Vec3) -> f32 {
    place.abs().max_element() * 4.0 * f32::EPSILON
}

#[derive(Clone, Copy, PartialEq, Debug, Default)]
pub struct Pose {
    pub position: Vec3,
    pub rotation: Quat,
}

impl Pose {
    /// Splits a matrix into a pose and the stretch that comes before it. A mirror becomes a stretch by −1 along
    /// all three axes, which commutes with every rotation. Nothing if the matrix is out of range or leaves no area.
    pub fn split(matrix: &Affine3A) -> Option<(Self, Mat3)> {
        let linear = Mat3::from(matrix.matrix3);
        if !matrix.to_cols_array().iter().all(|number| number.abs() <= FARTHEST) {
            return None;
        }
        let Mat3 { x_axis, y_axis, z_axis } = linear;
        let x = x_axis.try_normalize().or_else(|| y_axis.cross(z_axis).try_normalize())?;
        let y =
            y_axis.reject_from_normalized(x).try_normalize().or_else(|| z_axis.cross(x).try_normalize())?;
        let z = x.cross(y);
        let axes = if z.dot(z_axis) < 0.0 { Mat3::from_cols(-x, -y, z) } else { Mat3::from_cols(x, y, z) };
        let pose = Self { position: matrix.translation.into(), rotation: Quat::from_mat3(&axes).normalize() };
        pose.rotation.is_finite().then(|| (pose, axes.transpose() * linear))
    }

    pub fn from_rapier(pose: &math::Pose) -> Self {
        Self { position: ours(pose.translation), rotation: Quat::from_array(pose.rotation.to_array()) }
    }

    pub fn to_rapier(self) -> math::Pose {
        math::Pose::from_parts(theirs(self.position), math::Rotation::from_array(self.rotation.to_array()))
    }

    pub fn exact(self) -> DAffine3 {
        DAffine3::from_rotation_translation(self.rotation.as_dquat().normalize(), self.position.as_dvec3())
    }

    /// This pose as `frame` sees it.
    pub fn within(self, frame: Self) -> Self {
        let back = frame.rotation.inverse();
        Self {
            position: back * (self.position - frame.position),
            rotation: (back * self.rotation).normalize(),
        }
    }

    pub fn is_near(self, other: Self, distance: f32) -> bool {
        let alike = |other| self.rotation.abs_diff_eq(other, 1e-5);
        self.position.abs_diff_eq(other.position, distance)
            && (alike(other.rotation) || alike(-other.rotation))
    }
}

/// Whether two stretches differ by no more than turning a node rounds them.
pub fn is_same_stretch(a: &Mat3, b: &Mat3) -> bool {
    (0..3).all(|axis| a.col(axis).abs_diff_eq(b.col(axis), a.col(axis).length() * 1e-5))
}
