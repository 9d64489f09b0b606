//! The sun's shadow maps: one for each slice of the view.
//!
//! Each covers the sphere around its slice, whose size does not change as the camera turns, and moves in whole
//! texels. Shadow edges therefore stand still. It reaches towards the sun as far as the scene does, so casters
//! outside the view cast.

use glam::{Mat3, Mat4, UVec2, UVec3, UVec4, Vec2, Vec3, Vec3Swizzles, Vec4};
use maquette_core::{Bounds, Frustum, Lens, rotation_towards};

use super::{Camera, ShadowPlace, ShadowView};
use crate::uniforms::SceneUniform;

/// Texels around a slice that the filter and the receiver's lift can reach.
const MARGIN: f32 = 4.0;
/// The share of each cascade, at its far end, over which it fades into the next.
const BLEND: f32 = 0.1;
/// The tangent of half the field of view below which a lens is long: 28°.
const LONG_LENS: f32 = 0.25;

/// The next power of √2, so that a distance which follows the camera changes seldom.
fn in_steps(metres: f32) -> f32 {
    ((2.0 * metres.log2()).ceil() / 2.0).exp2()
}

/// The view depths between which the view's cross-section may touch the scene's box.
fn depths_seen(scene_bounds: &Bounds, camera: &Camera) -> Option<(f32, f32)> {
    let (place, lens) = (camera.view.world_from_view, camera.view.lens);
    let (eye, axes) = (Vec3::from(place.translation), Mat3::from(place.matrix3));
    let depths = scene_bounds.corners().map(|corner| (corner - eye).dot(axes.z_axis));
    let (mut near, mut far) =
        (depths.into_iter().fold(f32::MAX, f32::min), depths.into_iter().fold(0.0, f32::max));
    // Along each axis of the world, both ends of the cross-section move in step with the depth.
    let spread = axes.x_axis.abs() * camera.aspect + axes.y_axis.abs();
    let (at_eye, growth) =
        (spread * lens.half_height(0.0), spread * (lens.half_height(1.0) - lens.half_height(0.0)));
    let gaps = [Vec3::from(scene_bounds.min) - eye - at_eye, eye - at_eye - Vec3::from(scene_bounds.max)];
    for (gaps, speeds) in gaps.into_iter().zip([growth + axes.z_axis, growth - axes.z_axis]) {
        for (gap, speed) in gaps.to_array().into_iter().zip(speeds.to_array()) {
            if speed > 1e-6 {
                near = near.max(gap / speed);
            } else if speed < -1e-6 {
                far = far.min(gap / speed);
            }
        }
    }
    (near.max(0.0) <= far).then_some((near.max(0.0), far))
}

/// The view depth at which the cascades begin. From there on: where the first should end, and the last.
///
/// An orthographic camera or a long lens may stand any way back, so its cascades leave out the empty space before
/// the scene. A wide view is as broad as that space is deep, and would gain nothing.
fn fit(scene_bounds: &Bounds, camera: &Camera) -> (f32, f32, f32) {
    let (lens, limit) = (camera.view.lens, camera.environment.shadows.distance.unwrap_or(f32::MAX));
    let is_free = camera.environment.shadows.first_cascade.is_none();
    let is_orthographic = matches!(lens, Lens::Orthographic { .. });
    let is_narrow = is_orthographic || lens.half_height(1.0) < LONG_LENS;
    if let Some((near, far)) = (is_narrow && is_free).then(|| depths_seen(scene_bounds, camera)).flatten() {
        let height = 2.0 * lens.half_height(near);
        let depth = (far - near).min(100.0 + 8.0 * near + 4.0 * height).max(height / 4.0);
        // In perspective a cascade's size depends on where it begins, so that must change seldom too.
        let step = in_steps(depth) / 4.0;
        let origin = if is_orthographic { near } else { (near / step).floor() * step };
        if (is_orthographic || origin > 0.0) && origin < limit * (1.0 - BLEND / 100.0) {
            let slack = near - origin;
            return (origin, in_steps(slack + height), in_steps((slack + depth) / (1.0 - BLEND)));
        }
    }
    let eye = camera.view.world_from_view.translation;
    let nearest = eye.distance(eye.max(scene_bounds.min).min(scene_bounds.max));
    let farthest = (scene_bounds.min - eye).abs().max((scene_bounds.max - eye).abs()).length();
    let reach = 100.0 + 8.0 * (nearest + lens.half_height(0.0));
    (0.0, in_steps(1.5 * nearest), in_steps((farthest / (1.0 - BLEND)).min(reach)))
}

/// How many cascades there are, the view depth at which they begin, and how far behind it the first and the last end.
fn splits(scene_bounds: &Bounds, camera: &Camera) -> (u32, f32, f32, f32) {
    let (settings, (origin, first, last)) = (&camera.environment.shadows, fit(scene_bounds, camera));
    let last = settings
        .distance
        .map_or(last, |distance| distance - origin)
        .max(2.0 * camera.view.lens.near() - origin);
    match settings.first_cascade {
        Some(first) => (settings.cascades, origin, first.min(last), last),
        None => {
            let first = first.clamp(last / 16.0, last);
            (((last / first).log2().round() as u32 + 1).min(settings.cascades), origin, first, last)
        }
    }
}

/// Adds the cascades' views and describes them in `scene`. Returns the size of their texture, if anything casts.
pub fn plan(
    direction: Vec3,
    scene_bounds: &Bounds,
    camera: &Camera,
    scene: &mut SceneUniform,
    views: &mut Vec<ShadowView>,
) -> Option<UVec3> {
    if scene_bounds.is_empty() {
        return None;
    }
    let (lens, size) = (camera.view.lens, camera.environment.shadows.size);
    let eye = Vec3::from(camera.view.world_from_view.translation);
    let world_from_sun = Mat3::from_quat(rotation_towards(direction, Vec3::Y));
    let sun_from_world = world_from_sun.transpose();
    let sun_from_view = sun_from_world * Mat3::from(camera.view.world_from_view.matrix3);
    let eye_in_sun = sun_from_world.as_dmat3() * eye.as_dvec3();
    let whole_scene = Bounds::around(scene_bounds.corners().map(|corner| sun_from_world * (corner - eye)));

    let (count, origin, first, last) = splits(scene_bounds, camera);
    (scene.cascade_count, scene.cascade_texel) = (count, 1.0 / size as f32);
    (scene.sun_from_relative, scene.cascade_ends) = (Mat4::from_mat3(sun_from_world), Vec4::MAX);
    let mut start = 0.0;
    for cascade in 0..count as usize {
        let end =
            if count == 1 { last } else { first * (last / first).powf(cascade as f32 / (count - 1) as f32) };
        let corners = [start, end].map(|depth| {
            [Vec2::ONE, Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)]
                .map(|ndc| lens.view_point(camera.aspect, ndc, origin + depth))
        });
        let ([near_side, far_side], length) = (corners.map(|corners| corners[0].xy()), end - start);
        let widening = far_side.length_squared() - near_side.length_squared();
        let to_far_side = (length / 2.0 - widening / (2.0 * length)).max(0.0);
        let middle = origin + end - to_far_side;
        let radius = far_side.extend(to_far_side).length() * size as f32 / (size as f32 - 2.0 * MARGIN - 2.0);
        let texel = 2.0 * radius / size as f32;

        let center = (sun_from_view * Vec3::Z * middle).xy().as_dvec2() + eye_in_sun.xy();
        let center = ((center / f64::from(texel)).round() * f64::from(texel) - eye_in_sun.xy()).as_vec2();
        let slice = Bounds::around(corners.as_flattened().iter().map(|&corner| sun_from_view * corner))
            .grown(MARGIN * texel);
        let (front, back) = (whole_scene.min.z.min(slice.min.z) - radius * 0.01, slice.max.z);

        // The sun looks along its +Z like a camera, so its +X is the map's left and its +Y the top.
        let scale = Vec3::new(-0.5 / radius, -0.5 / radius, -1.0 / (back - front));
        let offset = (0.5 - center * scale.xy()).extend(-back * scale.z);
        (scene.cascade_scales[cascade], scene.cascade_offsets[cascade]) =
            (scale.extend(texel), offset.extend(end * BLEND));
        scene.cascade_ends[cascade] = origin + end;

        let to_clip = Vec3::new(2.0, -2.0, 1.0);
        let clip_from_sun = Mat4::from_translation(offset * to_clip + Vec3::new(-1.0, 1.0, 0.0))
            * Mat4::from_scale(scale * to_clip);
        let plane = |axis: Vec3, from: f32| axis.extend(-from - axis.dot(eye));
        let [x, y, z] = [world_from_sun.x_axis, world_from_sun.y_axis, world_from_sun.z_axis];
        let pixel = |point: Vec2| {
            ((point * scale.xy() + offset.xy()) * size as f32).as_uvec2().min(UVec2::splat(size - 1))
        };
        let (top_left, bottom_right) = (pixel(slice.max.xy()), pixel(slice.min.xy()));
        views.push(ShadowView {
            clip_from_relative: clip_from_sun * scene.sun_from_relative,
            casters: Frustum::new(&[
                plane(x, slice.min.x),
                plane(-x, -slice.max.x),
                plane(y, slice.min.y),
                plane(-y, -slice.max.y),
                plane(-z, -back),
            ]),
            source: (-direction).extend(0.0),
            range: None,
            blur: MARGIN * texel,
            place: ShadowPlace::Cascade(cascade),
            area: UVec4::from((top_left, bottom_right.saturating_sub(top_left) + 1)),
        });
        start = end * (1.0 - BLEND);
    }
    // Always as many layers as may be used, so that a changing count makes no new texture.
    Some(UVec3::new(size, size, camera.environment.shadows.cascades))
}
