//! The Rust side of `shaders/view.wgsl`. Positions in both structs are relative to the camera, so that precision
//! does not depend on where in the world it is.

use std::fmt::Write;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, UVec2, UVec4, Vec2, Vec3, Vec4};
use maquette_frame::View;

pub const MAX_SUNS: usize = 4;

/// One for the camera, and one for each shadow map; those differ only in their first field.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ViewUniform {
    pub clip_from_relative: Mat4,
    pub clip_from_view: Mat4,
    pub position: Vec3,
    pub time: f32,
    pub axes: [Vec4; 3],
    pub depth_to_distance: Vec4,
    /// The top right corner of the picture lies at `spread + widening × depth` in view space.
    pub spread: Vec2,
    pub widening: Vec2,
    pub resolution: Vec2,
    pub texel: Vec2,
    padding: Vec4,
}

const _: () =
    assert!(size_of::<ViewUniform>() == 256, "views lie at dynamic offsets, which come in steps of 256");

impl ViewUniform {
    pub fn new(view: &View, aspect: f32, size: UVec2, time: f32) -> Self {
        let (axes, clip_from_view) = (view.world_from_view.matrix3, view.lens.clip_from_view(aspect));
        let corner = |depth: f32| view.lens.view_point(aspect, Vec2::ONE, depth).truncate();
        Self {
            clip_from_relative: clip_from_view * Affine3A::from_mat3(axes.transpose().into()),
            clip_from_view,
            position: view.world_from_view.translation.into(),
            time,
            axes: [axes.x_axis, axes.y_axis, axes.z_axis].map(|axis| axis.extend(0.0)),
            depth_to_distance: view.lens.depth_to_distance(),
            spread: corner(0.0),
            widening: corner(1.0) - corner(0.0),
            resolution: size.as_vec2(),
            texel: size.as_vec2().recip(),
            padding: Vec4::ZERO,
        }
    }

    /// For a shadow map, whose shaders still see this camera, so that a mesh that faces it casts its true shape.
    pub fn projected_by(self, clip_from_relative: Mat4) -> Self {
        Self { clip_from_relative, ..self }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SceneUniform {
    pub background: Vec3,
    pub exposure: f32,
    pub ambient: Vec3,
    pub bloom: f32,
    pub fog_color: Vec3,
    pub fog_density: f32,
    pub fog_start: f32,
    pub features: u32,
    pub debug: u32,
    pub sun_count: u32,
    /// Towards each sun.
    pub sun_directions: [Vec4; MAX_SUNS],
    pub sun_colors: [Vec4; MAX_SUNS],
    /// Zenith, horizon and ground.
    pub sky_colors: [Vec4; 3],
    pub sky_diffuse: [Vec4; 9],
    /// The cosine and sine of the sky's rotation.
    pub sky_turn: Vec2,
    pub sky_intensity: f32,
    pub sky_last_mip: f32,
    /// The strengths of shadow and highlight, then their radii.
    pub ssao: Vec4,
    pub ssao_direct: f32,
    /// Pixels of the picture to one of the occlusion's.
    pub ssao_step: u32,
    pub cascade_count: u32,
    pub cascade_texel: f32,
    /// From a position to the first sun's axes.
    pub sun_from_relative: Mat4,
    /// For each cascade, from the sun's axes to its map's coordinates and depth: a scale, with the metres in one
    /// texel last, and an offset, with the metres over which it fades out last.
    pub cascade_scales: [Vec4; 4],
    pub cascade_offsets: [Vec4; 4],
    pub cascade_ends: Vec4,
    /// Where the masks of the columns, the rows and the slices start in the table of lights, and the texels in one.
    pub cluster_layout: UVec4,
    /// Strips per pixel; then a slice is `log2(depth) × z + w`.
    pub cluster_scale: Vec4,
}

/// The parts of the lighting and finishing code that a picture needs. The rest is compiled out.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct Features(pub u32);

macro_rules! features {
    ($($name:ident = $bit:literal,)*) => {
        impl Features {
            $(pub const $name: Self = Self(1 << $bit);)*
            const NAMED: &[(&str, Self)] = &[$((stringify!($name), Self::$name),)*];
        }
    };
}

features! {
    SUNS = 0,
    SUN_SHADOWS = 1,
    LAMPS = 2,
    SPOTS = 3,
    LAMP_SHADOWS = 4,
    SSAO = 5,
    SSAO_HIGHLIGHT = 6,
    SKY_LIGHT = 7,
    SKY_IMAGE = 8,
    FOG = 9,
    ACES = 10,
    NEUTRAL = 11,
    BLOOM = 12,
    TONEMAP_AT_ONCE = 13,
    MORE_SUNS = 14,
}

impl Features {
    /// Asks for the general pipeline, which reads the features while it draws and so serves any.
    pub const ANY: Self = Self(1 << 31);

    #[must_use]
    pub fn with(self, feature: Self, on: bool) -> Self {
        Self(self.0 | if on { feature.0 } else { 0 })
    }

    pub fn has(self, feature: Self) -> bool {
        self.0 & feature.0 != 0
    }

    fn mask(features: &[Self]) -> u32 {
        features.iter().fold(0, |mask, feature| mask | feature.0)
    }

    /// Only those that a pass looks at, so that changing the others does not compile it again.
    #[must_use]
    pub fn only(self, features: &[Self]) -> Self {
        Self(self.0 & (Self::mask(features) | Self::ANY.0))
    }

    #[must_use]
    pub fn without(self, features: &[Self]) -> Self {
        Self(self.0 & !Self::mask(features))
    }

    /// WGSL for `maq_uses`.
    pub fn wgsl(self) -> String {
        let bits = if self.has(Self::ANY) { "maq_scene.features".into() } else { format!("{}u", self.0) };
        let uses = format!("fn maq_uses(feature: u32) -> bool {{ return ({bits} & feature) != 0u; }}\n");
        Self::NAMED.iter().fold(uses, |mut text, (name, feature)| {
            let _ = writeln!(text, "const MAQ_{name} = {}u;", feature.0);
            text
        })
    }
}
