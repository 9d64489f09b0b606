//! A particle is what it was given at birth. Its path under gravity and drag has a closed form, so nothing about
//! it is ever updated: the vertex stage works out where it is, and `surface/particles.wgsl` agrees with this file.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec3, Vec4};
use maquette_core::Bounds;

/// An emitter's clock counts these in a second, and wraps after 18 hours.
const CLOCK_RATE: f64 = 65536.0;

pub fn clock_at(seconds: f64) -> u32 {
    (seconds * CLOCK_RATE).round() as i64 as u32
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Birth {
    pub position: Vec3,
    /// On the emitter's clock.
    pub born: u32,
    pub velocity: Vec3,
    pub lifetime: f32,
    pub gravity: Vec3,
    pub drag: f32,
    pub scale: f32,
    /// In radians.
    pub angle: f32,
    pub spin: f32,
    pub random: f32,
}

/// How far some particles can get, how large they are and how fast.
#[derive(Clone, Copy, Default)]
pub struct Reach {
    pub paths: Bounds,
    pub scale: f32,
    pub speed: f32,
}

impl Reach {
    pub fn union(self, other: Self) -> Self {
        Self {
            paths: self.paths.union(other.paths),
            scale: self.scale.max(other.scale),
            speed: self.speed.max(other.speed),
        }
    }
}

/// The factor by which a matrix makes particles larger: that of its longest axis.
pub fn growth(matrix: &Affine3A) -> f32 {
    let axes = &matrix.matrix3;
    axes.x_axis.length_squared().max(axes.y_axis.length_squared()).max(axes.z_axis.length_squared()).sqrt()
}

impl Birth {
    pub const ROWS: usize = size_of::<Self>() / size_of::<Vec4>();

    /// Negative before its birth.
    pub fn age(&self, clock: u32) -> f32 {
        (clock.wrapping_sub(self.born) as i32) as f32 / CLOCK_RATE as f32
    }

    /// After `t` seconds it is at `position + velocity·a + gravity·b`, with the velocity `velocity·left + gravity·a`.
    /// Returns `[left, a, b]`.
    fn terms(&self, t: f32) -> [f32; 3] {
        let x = self.drag * t;
        if x < 0.1 {
            // The series, where the closed form would cancel.
            let second = 0.5 - x * (1.0 / 6.0 - x * (1.0 / 24.0 - x / 120.0));
            let first = 1.0 - x * second;
            return [1.0 - x * first, t * first, t * t * second];
        }
        let left = (-x).exp();
        let a = (1.0 - left) / self.drag;
        [left, a, (t - a) / self.drag]
    }

    /// The path bends one way, so it lies between its ends and the point where their tangents meet.
    pub fn reach(&self) -> Reach {
        let [left, a, b] = self.terms(self.lifetime);
        let end = self.position + self.velocity * a + self.gravity * b;
        let corner = self.position + self.velocity * (a - b * left / a);
        let last_velocity = self.velocity * left + self.gravity * a;
        Reach {
            paths: Bounds::new(self.position.min(end).min(corner), self.position.max(end).max(corner)),
            scale: self.scale,
            speed: self.velocity.length_squared().max(last_velocity.length_squared()).sqrt(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_that_is_integrated_in_small_steps_stays_within_its_reach_and_nearly_fills_it() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..300 {
            let mut any = || Vec3::from_array([0; 3].map(|_| random.f32() * 20.0 - 10.0));
            let (position, velocity, gravity) = (any(), any(), any());
            let (drag, lifetime) = ([0.0, 0.03, 0.7, 9.0][round % 4], 0.1 + 3.0 * random.f32());
            let reach = Birth { position, velocity, gravity, drag, lifetime, ..Default::default() }.reach();

            let (mut at, mut moving, dt) =
                (position.as_dvec3(), velocity.as_dvec3(), f64::from(lifetime) / 2e4);
            let mut seen = Bounds::new(position, position);
            for _ in 0..20_000 {
                let pull = gravity.as_dvec3() - moving * f64::from(drag);
                (at, moving) = (at + (moving + pull * dt / 2.0) * dt, moving + pull * dt);
                seen = seen.union(Bounds::new(at.as_vec3(), at.as_vec3()));
                assert!(moving.length() as f32 <= reach.speed + 0.01);
            }
            assert_eq!(reach.paths.grown(0.01).union(seen), reach.paths.grown(0.01));
            assert!(reach.paths.size().length() <= 2.1 * seen.size().length());
        }
    }
}
