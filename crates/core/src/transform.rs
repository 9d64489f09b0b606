//! Position, rotation and scale, and the engine's conventions for angles.

use glam::{Affine3A, EulerRot, Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};

/// Scales, then rotates, then moves.
#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Transform {
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Transform {
    pub const IDENTITY: Self = Self { position: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    #[inline]
    pub fn to_affine(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }

    /// Drops any shear. A matrix that flattens space gets no rotation.
    pub fn from_affine(matrix: &Affine3A) -> Self {
        let (position, axes) = (matrix.translation.into(), matrix.matrix3);
        if axes.determinant().is_normal() {
            let (scale, rotation, _) = matrix.to_scale_rotation_translation();
            return Self { position, rotation: rotation.normalize(), scale };
        }
        let scale = Vec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length());
        Self { position, rotation: Quat::IDENTITY, scale }
    }

    pub fn is_finite(&self) -> bool {
        self.position.is_finite() && self.rotation.is_finite() && self.scale.is_finite()
    }
}

/// Right-handed degrees about X, Y and Z, composed Ry·Rx·Rz, so `[90, 0, 0]` faces down.
pub fn rotation_from_degrees(degrees: Vec3) -> Quat {
    let radians = (degrees % 360.0).map(f32::to_radians);
    Quat::from_euler(EulerRot::YXZ, radians.y, radians.x, radians.z)
}

/// The inverse of [`rotation_from_degrees`].
pub fn rotation_to_degrees(rotation: Quat) -> Vec3 {
    let (y, x, z) = rotation.to_euler(EulerRot::YXZ);
    Vec3::new(x, y, z).map(f32::to_degrees)
}

/// The rotation that points a node's +Z along `direction` and keeps its +Y as near to `up` as it can.
pub fn rotation_towards(direction: Vec3, up: Vec3) -> Quat {
    let z = direction.normalize_or(Vec3::Z);
    let x = up.cross(z).try_normalize().unwrap_or_else(|| Vec3::X.reject_from(z).normalize_or(Vec3::Z));
    Quat::from_mat3(&Mat3::from_cols(x, z.cross(x), z)).normalize()
}

/// The length of the matrix's longest axis.
#[inline]
pub fn largest_scale(matrix: &Affine3A) -> f32 {
    let axes = &matrix.matrix3;
    axes.x_axis.length_squared().max(axes.y_axis.length_squared()).max(axes.z_axis.length_squared()).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn degrees_compose_y_then_x_then_z() {
        assert!((rotation_from_degrees(Vec3::new(90.0, 0.0, 0.0)) * Vec3::Z).abs_diff_eq(Vec3::NEG_Y, 1e-6));
        let degrees = Vec3::new(50.0, 30.0, -20.0);
        let [x, y, z] = degrees.to_array().map(f32::to_radians);
        let expected = Quat::from_rotation_y(y) * Quat::from_rotation_x(x) * Quat::from_rotation_z(z);
        assert!(rotation_from_degrees(degrees).abs_diff_eq(expected, 1e-6));
        assert!(rotation_to_degrees(expected).abs_diff_eq(degrees, 1e-3));
    }

    #[test]
    fn facing_works_in_every_direction_even_straight_up() {
        for direction in [Vec3::Y, Vec3::NEG_Y, Vec3::X, Vec3::NEG_Z, Vec3::new(1.0, -2.0, 3.0).normalize()] {
            for up in [Vec3::Y, Vec3::X] {
                assert!((rotation_towards(direction, up) * Vec3::Z).abs_diff_eq(direction, 1e-6));
            }
        }
    }
}
