//! Projections with reversed depth: 1 at the near plane, falling towards 0.

use glam::{Affine3A, Mat4, Vec2, Vec3, Vec4};

use crate::{Frustum, Ray};

/// The depth of a point infinitely far away; it keeps such points inside the clip volume.
const FAR_DEPTH: f32 = 1.0 / (1 << 20) as f32;

/// How view space, which looks along +Z, maps to clip space.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Lens {
    /// `fov` is vertical and in radians. There is no far plane.
    Perspective {
        fov: f32,
        near: f32,
    },
    Orthographic {
        height: f32,
        near: f32,
        far: f32,
    },
}

impl Lens {
    pub fn near(self) -> f32 {
        match self {
            Self::Perspective { near, .. } | Self::Orthographic { near, .. } => near,
        }
    }

    /// Half the height of what is seen at view depth `z`.
    pub fn half_height(self, z: f32) -> f32 {
        match self {
            Self::Perspective { fov, .. } => (fov / 2.0).tan() * z,
            Self::Orthographic { height, .. } => height / 2.0,
        }
    }

    pub fn clip_from_view(self, aspect: f32) -> Mat4 {
        let g = 1.0 / self.half_height(1.0);
        let (z, w) = match self {
            Self::Perspective { near, .. } => {
                (Vec2::new(FAR_DEPTH, 1.0), Vec2::new(near * (1.0 - FAR_DEPTH), 0.0))
            }
            Self::Orthographic { near, far, .. } => {
                let depth = (far - near).max(1e-6);
                (Vec2::new(-1.0 / depth, 0.0), Vec2::new(1.0 + near / depth, 1.0))
            }
        };
        Mat4::from_cols(
            Vec4::X * (-g / aspect),
            Vec4::Y * g,
            Vec4::new(0.0, 0.0, z.x, z.y),
            Vec4::new(0.0, 0.0, w.x, w.y),
        )
    }

    /// `(a, b, c, d)` such that view depth is `(a × depth + b) / (c × depth + d)`.
    pub fn depth_to_distance(self) -> Vec4 {
        match self {
            Self::Perspective { near, .. } => Vec4::new(0.0, near * (1.0 - FAR_DEPTH), 1.0, -FAR_DEPTH),
            Self::Orthographic { near, far, .. } => Vec4::new(near - far, far, 0.0, 1.0),
        }
    }

    /// The view-space point at depth `z` under `ndc`, where (1, 1) is the top right of the picture.
    pub fn view_point(self, aspect: f32, ndc: Vec2, z: f32) -> Vec3 {
        (ndc * Vec2::new(-aspect, 1.0) * self.half_height(z)).extend(z)
    }

    /// The world-space ray under `ndc`, from the near plane.
    pub fn ray(self, world_from_view: &Affine3A, aspect: f32, ndc: Vec2) -> Ray {
        let direction = self.view_point(aspect, ndc, 1.0) - self.view_point(aspect, ndc, 0.0);
        Ray::new(
            world_from_view.transform_point3(self.view_point(aspect, ndc, self.near())),
            world_from_view.transform_vector3(direction).normalize_or(Vec3::Z),
        )
    }

    /// What is seen from `world_from_view`, which must have no scale.
    pub fn frustum(self, world_from_view: &Affine3A, aspect: f32) -> Frustum {
        let far = if let Self::Orthographic { far, .. } = self { Some(far) } else { None };
        self.frustum_to(world_from_view, aspect, far)
    }

    /// The same, as far as a view depth of `far`.
    pub fn frustum_to(self, world_from_view: &Affine3A, aspect: f32, far: Option<f32>) -> Frustum {
        let (base, slope) = (self.half_height(0.0), self.half_height(1.0) - self.half_height(0.0));
        let far = far.map_or(Frustum::OPEN_PLANE, |far| Vec4::new(0.0, 0.0, -1.0, far));
        let planes = [
            Vec4::new(1.0, 0.0, slope * aspect, base * aspect),
            Vec4::new(-1.0, 0.0, slope * aspect, base * aspect),
            Vec4::new(0.0, 1.0, slope, base),
            Vec4::new(0.0, -1.0, slope, base),
            Vec4::new(0.0, 0.0, 1.0, -self.near()),
            far,
        ];
        Frustum::new(&planes.map(|plane| {
            let normal = world_from_view.transform_vector3(plane.truncate());
            normal.extend(plane.w - normal.dot(world_from_view.translation.into()))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Bounds, Overlap, rotation_from_degrees};

    const LENSES: [Lens; 2] = [
        Lens::Perspective { fov: std::f32::consts::FRAC_PI_3, near: 0.1 },
        Lens::Orthographic { height: 9.0, near: 0.5, far: 12.0 },
    ];

    #[test]
    fn the_test_vector_projects_to_its_known_place() {
        let ndc = LENSES[0].clip_from_view(16.0 / 9.0).project_point3(Vec3::new(-1.0, 1.0, 5.0));
        assert!(ndc.abs_diff_eq(Vec3::new(0.194856, 0.346410, 0.0200009), 1e-6), "{ndc}");
    }

    #[test]
    fn depth_and_screen_position_lead_back_to_the_point() {
        for lens in LENSES {
            let point = Vec3::new(-1.0, 2.0, 7.0);
            let ndc = lens.clip_from_view(1.5).project_point3(point);
            let k = lens.depth_to_distance();
            let back = lens.view_point(1.5, ndc.truncate(), (k.x * ndc.z + k.y) / (k.z * ndc.z + k.w));
            assert!(back.abs_diff_eq(point, 1e-4), "{lens:?}: {back}");
        }
    }

    #[test]
    fn the_frustum_holds_exactly_the_points_inside_clip_space() {
        let mut random = fastrand::Rng::with_seed(2);
        let eye = Affine3A::from_rotation_translation(
            rotation_from_degrees(Vec3::new(20.0, 70.0, 10.0)),
            Vec3::ONE,
        );
        for lens in LENSES {
            let (frustum, clip_from_world) =
                (lens.frustum(&eye, 1.5), lens.clip_from_view(1.5) * eye.inverse());
            for _ in 0..2000 {
                let point = Vec3::from_array([(); 3].map(|()| random.f32() * 30.0 - 15.0));
                let clip = clip_from_world * point.extend(1.0);
                let inside =
                    clip.x.abs() < clip.w && clip.y.abs() < clip.w && clip.z > 0.0 && clip.z < clip.w;
                assert_eq!(
                    frustum.overlap(&Bounds::new(point, point)) != Overlap::Outside,
                    inside,
                    "{point}"
                );
            }
        }
    }
}
