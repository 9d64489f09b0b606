//! Convex volumes, tested against boxes four planes at a time.

use glam::{Mat4, Vec3, Vec4, Vec4Swizzles};

use crate::Bounds;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Overlap {
    Outside,
    Partial,
    Inside,
}

/// Up to eight planes `(n, d)`; a point `p` is inside when `n·p + d ≥ 0` for all of them.
#[derive(Clone, Copy, Debug)]
pub struct Frustum {
    /// Each column holds one component of four planes.
    groups: [Mat4; 2],
}

impl Frustum {
    /// A plane that excludes nothing.
    pub const OPEN_PLANE: Vec4 = Vec4::W;

    pub fn new(planes: &[Vec4]) -> Self {
        assert!(planes.len() <= 8);
        let plane = |i: usize| {
            let plane = planes.get(i).copied().unwrap_or(Self::OPEN_PLANE);
            let length = plane.truncate().length();
            if length > 0.0 { plane / length } else { Self::OPEN_PLANE }
        };
        Self {
            groups: [0, 4]
                .map(|i| Mat4::from_cols(plane(i), plane(i + 1), plane(i + 2), plane(i + 3)).transpose()),
        }
    }

    /// Holds every box that is not empty.
    pub fn everything() -> Self {
        Self::new(&[Vec4::new(1.0, 0.0, 0.0, 1e29)])
    }

    /// May say `Partial` of a box that is just outside a corner.
    #[inline]
    pub fn overlap(&self, bounds: &Bounds) -> Overlap {
        let (center, reach) = (bounds.center().extend(0.0), (bounds.size() * 0.5).extend(0.0));
        let [(far_a, near_a), (far_b, near_b)] = self.groups.each_ref().map(|planes| {
            let distance = planes.x_axis * center.xxxx()
                + planes.y_axis * center.yyyy()
                + planes.z_axis * center.zzzz()
                + planes.w_axis;
            let radius = planes.x_axis.abs() * reach.xxxx()
                + planes.y_axis.abs() * reach.yyyy()
                + planes.z_axis.abs() * reach.zzzz();
            ((distance + radius).cmpge(Vec4::ZERO), distance.cmpge(radius))
        });
        if !(far_a & far_b).all() {
            Overlap::Outside
        } else if (near_a & near_b).all() {
            Overlap::Inside
        } else {
            Overlap::Partial
        }
    }

    #[inline]
    pub fn touches_sphere(&self, center: Vec3, radius: f32) -> bool {
        self.groups.iter().all(|planes| (*planes * center.extend(1.0)).cmpge(Vec4::splat(-radius)).all())
    }
}
