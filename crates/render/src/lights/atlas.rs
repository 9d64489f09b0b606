//! Shadows of points and spots: square tiles of one atlas, given to the most important lamps.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, UVec2, UVec4, Vec3, Vec4};
use maquette_core::{Lens, rotation_towards};
use maquette_format::{Light, LightKind};
use maquette_frame::FrameData;

use super::{
    Camera, ShadowPlace, ShadowView,
    lamps::{Lamps, texel_of},
    over_budget,
};
use crate::resources::Texel;

/// A spot wider than this, in degrees from its axis, would waste most of one tile, and takes six like a point.
const WIDEST_SINGLE: f32 = 60.0;
/// Texels at a tile's border that lie outside the lamp's own directions, for the filter to read.
const MARGIN: f32 = 4.0;
/// In the order that `maq_lamp_shadow` counts them.
const SIDES: [Vec3; 6] = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];

/// One tile, as `maq_lamp_shadow` in `shaders/shadows.wgsl` reads it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Face {
    /// To the atlas's coordinates and depth, before the division by w.
    atlas_from_relative: Mat4,
    /// The metres in one of its texels at a depth of one metre, and the size of a texel in the atlas's coordinates.
    texel: Vec4,
}

pub const FACE_TEXELS: usize = size_of::<Face>() / size_of::<Texel>();

fn takes_one_tile(light: &Light) -> bool {
    light.kind == LightKind::Spot && light.outer_angle <= WIDEST_SINGLE
}

/// Gives lamps their faces and adds the views for them. Returns the atlas's side, if it is in use.
pub fn plan(
    lamps: &mut Lamps,
    data: &mut FrameData,
    camera: &Camera,
    faces: &mut Vec<Face>,
    views: &mut Vec<ShadowView>,
) -> Option<u32> {
    let (settings, Lamps { list, rows, casters }) = (&camera.environment.shadows, lamps);
    faces.clear();
    casters.clear();
    casters.extend((0..list.len()).filter(|&at| data.lights[list[at].index].light.shadows));
    if casters.len() > settings.budget as usize {
        let what =
            format!("{} lights in view cast shadows and the budget is {}", casters.len(), settings.budget);
        data.problems.report_once("casters", || over_budget(&what, &camera.raise("shadows.budget")));
        casters.sort_unstable_by(|&a, &b| {
            list[b].importance.total_cmp(&list[a].importance).then(list[a].index.cmp(&list[b].index))
        });
        casters.truncate(settings.budget as usize);
    }
    let tiles: u32 = casters
        .iter()
        .map(|&at| if takes_one_tile(&data.lights[list[at].index].light) { 1 } else { 6 })
        .sum();
    // Tiles are a quarter of the full atlas's side, and halve whenever that leaves too few of them.
    let per_row = (tiles.checked_sub(1)?.isqrt() + 1).next_power_of_two();
    let tile = settings.atlas_size / per_row.max(4);
    let side = tile * per_row;

    for &at in casters.iter() {
        let (lamp, placed) = (&list[at], &data.lights[list[at].index]);
        let single = takes_one_tile(&placed.light);
        rows[at].shadow =
            (texel_of(list.len()) + FACE_TEXELS * faces.len()) as f32 * if single { 1.0 } else { -1.0 };
        let slope = if single { placed.light.outer_angle.max(0.1).to_radians().tan() } else { 1.0 };
        let slope = slope * tile as f32 / (tile as f32 - 2.0 * MARGIN);
        let lens = Lens::Perspective { fov: 2.0 * slope.atan(), near: (lamp.range * 0.005).min(0.05) };

        for &direction in if single { std::slice::from_ref(&placed.direction) } else { &SIDES } {
            let rotation = rotation_towards(direction, Vec3::Y);
            let clip_from_relative = lens.clip_from_view(1.0)
                * Affine3A::from_rotation_translation(rotation, rows[at].position).inverse();
            let corner = UVec2::new(faces.len() as u32 % per_row, faces.len() as u32 / per_row);
            let atlas_from_clip =
                Mat4::from_translation(((corner.as_vec2() + 0.5) / per_row as f32).extend(0.0))
                    * Mat4::from_scale(Vec3::new(0.5 / per_row as f32, -0.5 / per_row as f32, 1.0));
            let texel = Vec4::new(2.0 * slope / tile as f32, 1.0 / side as f32, 0.0, 0.0);
            faces.push(Face { atlas_from_relative: atlas_from_clip * clip_from_relative, texel });
            views.push(ShadowView {
                clip_from_relative,
                casters: lens.frustum_to(
                    &Affine3A::from_rotation_translation(rotation, placed.position),
                    1.0,
                    Some(lamp.range),
                ),
                source: placed.position.extend(1.0),
                range: Some(lamp.range),
                blur: MARGIN * texel.x * lamp.range,
                place: ShadowPlace::Atlas,
                area: UVec4::from((corner * tile, tile, tile)),
            });
        }
    }
    Some(side)
}
