//! Simple scenes, and the light in them worked out on the CPU from glTF's formulas.

use std::f32::consts::PI;

use maquette::{
    Camera, Falloff, Handle, Hit, Light, LightKind, Node, NodeDesc,
    glam::{Vec2, Vec3},
};

use crate::stage::{Frame, Stage};

/// White and without a highlight: its radiance is the illuminance over π.
pub fn matte(mesh: &str) -> NodeDesc {
    NodeDesc::new().mesh(mesh).param("specular", 0.0)
}

pub fn floor(side: f32) -> NodeDesc {
    matte("builtin:plane").scale(Vec3::splat(side))
}

pub fn block(centre: Vec3, size: Vec3) -> NodeDesc {
    matte("builtin:cube").position(centre).scale(size)
}

/// A floor that shows `color` whatever the light.
pub fn glowing(color: Vec3, side: f32) -> NodeDesc {
    floor(side).param("base_color", [0.0, 0.0, 0.0, 1.0]).param("emissive", color)
}

/// Looks straight down from 10 m, with +X to the left and +Z at the top, and sees `height` metres.
pub fn overhead(height: f32) -> NodeDesc {
    NodeDesc::new().camera(Camera::orthographic(height)).position(Vec3::Y * 10.0).euler(Vec3::X * 90.0)
}

pub fn between(random: &mut fastrand::Rng, low: Vec3, high: Vec3) -> Vec3 {
    low + (high - low) * Vec3::new(random.f32(), random.f32(), random.f32())
}

#[derive(Clone)]
pub struct Lamp {
    pub light: Light,
    pub position: Vec3,
    pub direction: Vec3,
}

impl Lamp {
    pub fn new(light: Light, position: Vec3, at: Vec3) -> Self {
        Self { light, position, direction: (at - position).normalize() }
    }

    pub fn node(&self) -> NodeDesc {
        NodeDesc::new()
            .light(self.light.clone())
            .position(self.position)
            .looking_at(self.position + self.direction)
    }

    /// The direction towards it, and how far away it is.
    pub fn seen_from(&self, point: Vec3) -> (Vec3, f32) {
        match self.light.kind {
            LightKind::Sun => (-self.direction, f32::INFINITY),
            _ => (self.position - point).normalize_and_length(),
        }
    }

    /// On a surface that faces it.
    pub fn lux(&self, point: Vec3) -> Vec3 {
        let (light, (towards, distance)) = (&self.light, self.seen_from(point));
        if light.kind == LightKind::Sun {
            return light.color * light.intensity;
        }
        let window = light.range.map_or(1.0, |range| (1.0 - (distance / range).powi(4)).max(0.0));
        let window = if light.falloff == Falloff::Smooth { window * window } else { window };
        let [inner, outer] = [light.inner_angle, light.outer_angle].map(|angle| angle.to_radians().cos());
        let cone = ((-towards.dot(self.direction) - outer) / (inner - outer)).clamp(0.0, 1.0).powi(2);
        light.color * light.intensity * window * if light.kind == LightKind::Spot { cone } else { 1.0 }
            / distance.powi(2)
    }

    /// The radiance of a [`matte`] surface.
    pub fn on_matte(&self, hit: &Hit) -> Vec3 {
        self.lux(hit.position) * hit.normal.dot(self.seen_from(hit.position).0).max(0.0) / PI
    }
}

/// What a ray meets at each pixel, with the pixel. Those on an edge, where rounding decides, are left out.
pub fn seen(stage: &mut Stage, camera: Handle<Node>) -> Vec<(u32, u32, Hit)> {
    let size = stage.size();
    let mut under = |x: u32, y: u32, nudge: Vec2| {
        let point = Vec2::new(x as f32, y as f32) + 0.5 + nudge * 0.05;
        let ray = stage.scene().camera_ray(camera, point, size.as_vec2()).unwrap();
        stage.scene().raycast(ray, f32::INFINITY)
    };
    let pixels = (0..size.y).flat_map(|y| (0..size.x).map(move |x| (x, y)));
    let steady = pixels.filter_map(|(x, y)| {
        let hit = under(x, y, Vec2::ZERO)?;
        let is_same = |other: Hit| {
            (other.part, other.block) == (hit.part, hit.block) && other.normal.dot(hit.normal) > 0.95
        };
        let mut around = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter();
        around.all(|nudge| under(x, y, nudge).is_some_and(is_same)).then_some((x, y, hit))
    });
    steady.collect()
}

/// Asserts that each pixel for which `expected` has a value is within 1.5% of it, and returns how many had one.
#[track_caller]
pub fn assert_shows(
    frame: &Frame,
    seen: &[(u32, u32, Hit)],
    mut expected: impl FnMut(&Hit) -> Option<Vec3>,
) -> usize {
    let mut count = 0;
    for (x, y, hit) in seen {
        let Some(expected) = expected(hit) else { continue };
        let (found, tolerance) = (frame.at(*x, *y), 0.002 + 0.015 * expected.max_element());
        assert!(
            found.abs_diff_eq(expected, tolerance),
            "pixel {x}, {y} at {} is {found} and not {expected}",
            hit.position
        );
        count += 1;
    }
    assert!(count > 0, "no pixel was checked");
    count
}

/// The largest difference in any channel of any pixel.
pub fn difference(a: &Frame, b: &Frame) -> f32 {
    a.pixels.iter().zip(&b.pixels).map(|(a, b)| (a - b).abs().max_element()).fold(0.0, f32::max)
}

/// The names of the passes that a frame runs.
pub fn passes(stage: &mut Stage) -> Vec<&'static str> {
    stage.environment(|all| all.overlay = true);
    (0..2).for_each(|_| stage.draw().unwrap());
    let names = stage.pass_times().iter().map(|pass| pass.name).collect();
    stage.environment(|all| all.overlay = false);
    names
}
