//! When particles are due, and what each is given. All chance comes from the emitter's seed and a particle's number.

use std::f32::consts::TAU;

use glam::Vec3;
use maquette_format::{EmitterShape, Particles};

use super::motion::Birth;

const USUAL_RATE: f32 = 20.0;
/// Sums of sixtieths miss a whole number by less than this.
const ROUNDING: f64 = 1e-6;

/// SplitMix64.
struct Chance(u64);

impl Chance {
    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// From 0 up to 1.
    fn unit(&mut self) -> f32 {
        (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    /// Evenly over the part of a sphere where y is at least `lowest`.
    fn on_cap(&mut self, lowest: f32) -> Vec3 {
        let y = 1.0 - self.unit() * (1.0 - lowest);
        self.on_circle() * (1.0 - y * y).max(0.0).sqrt() + Vec3::Y * y
    }

    fn on_circle(&mut self) -> Vec3 {
        let (sin, cos) = (self.unit() * TAU).sin_cos();
        Vec3::new(cos, 0.0, sin)
    }
}

/// Makes particles in their node's space.
pub struct Nursery<'a> {
    settings: &'a Particles,
    seed: u64,
    /// Across, along and across the direction.
    axes: [Vec3; 3],
    lowest: f32,
}

impl<'a> Nursery<'a> {
    pub fn new(settings: &'a Particles, own_seed: u64) -> Self {
        let along = settings.direction.normalize_or(Vec3::Y);
        let (across, other) = along.any_orthonormal_pair();
        Self {
            seed: Chance(settings.seed.map_or(!own_seed, u64::from)).bits(),
            axes: [across, along, other],
            lowest: settings.spread.to_radians().cos(),
            settings,
        }
    }

    pub fn make(&self, number: u64, born: u32) -> Birth {
        let (settings, chance) = (self.settings, &mut Chance(Chance(self.seed ^ number).bits()));
        let position = match settings.shape {
            EmitterShape::Sphere => chance.on_cap(-1.0) * chance.unit().cbrt(),
            EmitterShape::Shell => chance.on_cap(-1.0),
            EmitterShape::Box => Vec3::new(chance.unit(), chance.unit(), chance.unit()) * 2.0 - 1.0,
            EmitterShape::Disc => chance.on_circle() * chance.unit().sqrt(),
            EmitterShape::Ring => chance.on_circle(),
            _ => Vec3::ZERO,
        } * (settings.extent / 2.0);
        let way = chance.on_cap(self.lowest);
        let way = self.axes[0] * way.x + self.axes[1] * way.y + self.axes[2] * way.z;
        let (speed, outward) = (settings.speed.at(chance.unit()), settings.outward.at(chance.unit()));
        Birth {
            position,
            born,
            velocity: way * speed + position.normalize_or(way) * outward,
            lifetime: settings.lifetime.at(chance.unit()),
            gravity: settings.gravity,
            drag: settings.drag,
            scale: settings.scale.at(chance.unit()),
            angle: settings.angle.at(chance.unit()).to_radians(),
            spin: settings.spin.at(chance.unit()).to_radians(),
            random: chance.unit(),
        }
    }
}

/// One run of an emitter, from when `emitting` was turned on.
#[derive(Default)]
pub struct Schedule {
    elapsed: f64,
    /// The part of a particle that the rate has earned.
    owed: f64,
    last_burst: Option<f64>,
}

fn rate_of(settings: &Particles) -> f64 {
    settings.rate.unwrap_or(if settings.burst > 0 { 0.0 } else { USUAL_RATE }).into()
}

impl Schedule {
    /// Whether its duration is over.
    pub fn has_ended(&self, settings: &Particles) -> bool {
        settings.duration.is_some_and(|duration| self.elapsed + ROUNDING >= duration.into())
    }

    pub fn has_more(settings: &Particles) -> bool {
        settings.emitting && (rate_of(settings) > 0.0 || (settings.burst > 0 && settings.interval.is_some()))
    }

    /// Moves on by `seconds`, and lists how long ago each particle was due, the oldest first. Those that would be
    /// dead by now, or that more than `most` have come after, are left out.
    pub fn advance(&mut self, settings: &Particles, seconds: f64, most: usize, ages: &mut Vec<f64>) {
        let (start, now) = (self.elapsed, self.elapsed + seconds);
        let end = settings.duration.map_or(now, |duration| now.min(duration.into())).max(start);
        let oldest = now - f64::from(settings.lifetime.keys().iter().fold(0.0, |a, &b| b.max(a)));
        self.elapsed = now;
        ages.clear();

        let (rate, owed) = (rate_of(settings), self.owed);
        let due = (owed + rate * (end - start) + ROUNDING).floor();
        self.owed += rate * (end - start) - due;
        let times = (1..=due as u64).rev().take(most).map(|count| start + (count as f64 - owed) / rate);
        ages.extend(times.take_while(|&time| time >= oldest).map(|time| (now - time).max(0.0)));

        let is_in_time = |time: &f64| {
            *time <= end + ROUNDING && settings.duration.is_none_or(|it| time + ROUNDING < it.into())
        };
        let after = |last: &f64| Some((last + f64::from(settings.interval?)).max(start)).filter(is_in_time);
        let bursts = Vec::from_iter(std::iter::successors(
            self.last_burst.map_or(Some(start), |last| after(&last)),
            after,
        ));
        self.last_burst = bursts.last().copied().or(self.last_burst);
        let each = |time: &f64| std::iter::repeat_n((now - time).max(0.0), settings.burst as usize);
        ages.extend(bursts.iter().rev().take_while(|&&time| time >= oldest).flat_map(each).take(most));

        ages.reverse();
        if !bursts.is_empty() {
            ages.sort_unstable_by(|a, b| b.total_cmp(a));
            ages.drain(..ages.len().saturating_sub(most));
        }
    }
}
