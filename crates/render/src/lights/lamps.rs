//! The point and spot lights that reach into a camera's view.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use maquette_core::color::luminance;
use maquette_format::{Falloff, Light, LightKind};
use maquette_frame::{FrameData, PlacedLight};

use super::{Camera, clusters::SLICES, over_budget};
use crate::{resources::Texel, uniforms::Features};

/// The exposed illuminance at which a lamp without a range ends: under one step of an 8-bit picture.
const TOO_DIM: f32 = 1e-3;
const LONGEST_RANGE: f32 = 1e6;

/// `MaqLamp` in `shaders/lights.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct LampRow {
    pub position: Vec3,
    reach: f32,
    color: Vec3,
    pub shadow: f32,
    cone: Vec4,
}

#[derive(Clone, Copy)]
pub struct Lamp {
    /// In the frame data's lights.
    pub index: usize,
    pub range: f32,
    pub importance: f32,
    /// Around all that it lights: the centre in view space, and the radius.
    sphere: Vec4,
}

/// Both lists are in the same order: by depth.
#[derive(Default)]
pub struct Lamps {
    pub list: Vec<Lamp>,
    pub rows: Vec<LampRow>,
    /// For the atlas to choose among.
    pub casters: Vec<usize>,
}

/// Where a lamp starts in the table of lights; `maq_lamp` agrees.
pub fn texel_of(lamp: usize) -> usize {
    SLICES + lamp * size_of::<LampRow>() / size_of::<Texel>()
}

/// Finite, so that a light too strong for a float is white and not NaN.
pub fn strength(light: &Light) -> Vec3 {
    (light.color * light.intensity).min(Vec3::splat(1e20))
}

fn range_of(light: &Light, exposure: f32) -> f32 {
    light
        .range
        .unwrap_or_else(|| (light.color.max_element() * light.intensity * exposure / TOO_DIM).sqrt())
        .min(LONGEST_RANGE)
}

/// The smallest sphere around the light's reach: its centre's distance along the axis, and its radius.
fn bounding_sphere(light: &Light, range: f32) -> (f32, f32) {
    if light.kind != LightKind::Spot {
        return (0.0, range);
    }
    let (sin, cos) = light.outer_angle.to_radians().sin_cos();
    if sin > cos { (range * cos, range * sin) } else { (range / (2.0 * cos), range / (2.0 * cos)) }
}

fn row(placed: &PlacedLight, range: f32, eye: Vec3) -> LampRow {
    let light = &placed.light;
    let cone = if light.kind == LightKind::Spot {
        let (inner, outer) = (light.inner_angle.to_radians().cos(), light.outer_angle.to_radians().cos());
        let scale = 1.0 / (inner - outer).max(1e-5);
        (-placed.direction * scale).extend(-outer * scale)
    } else {
        Vec4::W
    };
    let reach = if light.falloff == Falloff::Smooth { -1.0 } else { 1.0 } / (range * range);
    LampRow { position: placed.position - eye, reach, color: strength(light), shadow: 0.0, cone }
}

pub fn with_needs_of(features: Features, light: &Light) -> Features {
    let is_lamp = light.kind != LightKind::Sun;
    features
        .with(Features::LAMPS, is_lamp)
        .with(Features::SPOTS, light.kind == LightKind::Spot)
        .with(Features::LAMP_SHADOWS, is_lamp && light.shadows)
}

impl Lamps {
    /// Returns `features` with those that the scene's lamps need, whether they are in view or not.
    pub fn gather(&mut self, data: &mut FrameData, camera: &Camera, mut features: Features) -> Features {
        let (world_from_view, environment) = (&camera.view.world_from_view, camera.environment);
        let (eye, view_from_relative) =
            (Vec3::from(world_from_view.translation), world_from_view.matrix3.transpose());
        let frustum = camera.view.lens.frustum(world_from_view, camera.aspect);
        self.list.clear();
        for (index, PlacedLight { light, position, direction }) in data.lights.iter().enumerate() {
            if light.kind == LightKind::Sun {
                continue;
            }
            features = with_needs_of(features, light);
            let (range, power) =
                (range_of(light, environment.exposure), luminance(light.color) * light.intensity);
            let (along, radius) = bounding_sphere(light, range);
            let center = position + direction * along;
            if range > 1e-6 && power > 0.0 && frustum.touches_sphere(center, radius) {
                // About the light that it puts on the screen: its power, less by the square of its distance.
                let importance = power / position.distance_squared(eye).max(1.0);
                self.list.push(Lamp {
                    index,
                    range,
                    importance,
                    sphere: (view_from_relative * (center - eye)).extend(radius),
                });
            }
        }

        let budget = environment.max_lights as usize;
        if self.list.len() > budget {
            let what = format!("{} lights are in view and `max_lights` is {budget}", self.list.len());
            data.problems.report_once("lamps", || {
                over_budget(&what, &(camera.raise("max_lights") + ", or shorten ranges"))
            });
            self.list.select_nth_unstable_by(budget, |a, b| {
                b.importance.total_cmp(&a.importance).then(a.index.cmp(&b.index))
            });
            self.list.truncate(budget);
        }
        self.list.sort_unstable_by(|a, b| a.sphere.z.total_cmp(&b.sphere.z));
        self.rows.clear();
        self.rows.extend(self.list.iter().map(|lamp| row(&data.lights[lamp.index], lamp.range, eye)));
        features
    }

    pub fn spheres(&self) -> impl ExactSizeIterator<Item = Vec4> + Clone {
        self.list.iter().map(|lamp| lamp.sphere)
    }
}
