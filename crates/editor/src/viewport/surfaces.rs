//! Where something lands that is put down at the pointer, or let fall.

use glam::Vec3;
use maquette_core::{BitSet, Bounds, Ray};
use maquette_scene::Scene;

use super::projector::meet_plane;

/// How many times farther than the fallback the ground plane may be met.
const HORIZON: f32 = 20.0;

#[derive(Clone, Copy)]
pub struct Spot {
    pub position: Vec3,
    pub normal: Vec3,
}

/// On the first surface along the ray; failing that on the ground plane, or in the air at `fallback` metres.
pub fn spot(scene: &mut Scene, ray: &Ray, ignored: &BitSet, fallback: f32) -> Spot {
    let on_surface = scene.raycast_past(*ray, f32::INFINITY, ignored);
    on_surface.map(|hit| Spot { position: hit.position, normal: hit.normal }).unwrap_or_else(|| {
        let ground =
            meet_plane(ray, Vec3::ZERO, Vec3::Y).filter(|it| it.distance(ray.origin) < fallback * HORIZON);
        Spot { position: ground.map_or(ray.at(fallback), |it| it.with_y(0.0)), normal: Vec3::Y }
    })
}

impl Spot {
    /// Where `origin` must go for the box around it to rest here. `step` snaps it along the surface.
    pub fn rest(&self, bounds: &Bounds, origin: Vec3, step: Option<f32>) -> Vec3 {
        let mut position = self.position;
        if let Some(step) = step.filter(|step| *step > 0.0) {
            let (snapped, across) = ((position / step).round() * step, self.normal.abs().max_position());
            position = snapped;
            position[across] -= (snapped - self.position).dot(self.normal) / self.normal[across];
        }
        // On a floor or a gentle slope it stays upright over the spot.
        let away = if self.normal.y > 0.7 { Vec3::Y } else { self.normal };
        let behind = bounds.corners().map(|corner| (origin - corner).dot(away));
        position + away * if bounds.is_empty() { 0.0 } else { behind.into_iter().fold(f32::MIN, f32::max) }
    }
}

/// How far the box can sink before its underside meets a surface, or the ground plane. It is negative if the box
/// has sunk in by up to half its height.
pub fn fall(scene: &mut Scene, bounds: &Bounds, ignored: &BitSet) -> f32 {
    let (middle, half) = (Vec3::from(bounds.center()), Vec3::from(bounds.size()) / 2.0);
    let places = [(0.0, 0.0), (-0.95, -0.95), (-0.95, 0.95), (0.95, -0.95), (0.95, 0.95)];
    let rays = places.map(|(x, z)| Ray::new(middle + half * Vec3::new(x, 0.0, z), Vec3::NEG_Y));
    let floors =
        rays.into_iter().filter_map(|ray| Some(scene.raycast_past(ray, f32::INFINITY, ignored)?.position.y));
    bounds.min.y - floors.reduce(f32::max).unwrap_or(0.0)
}
