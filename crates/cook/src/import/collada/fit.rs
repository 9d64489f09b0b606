//! Turns any function of time into linear keys that follow it closely.
//!
//! Three Bézier angles make no cubic quaternion, and time-bending handles no cubic at all, so the engine's own
//! cubic curves cannot hold Collada's. Straight spans keep just their two keys; others are halved until they fit.

use glam::{Quat, Vec4};
use maquette_format::Result;

use super::curve::Side;

/// The error allowed in a rotation, in radians.
const ANGLE_TOLERANCE: f32 = 1e-3;
/// The error allowed in anything else, as a share of the range that it moves through.
const RANGE_TOLERANCE: f32 = 5e-4;
/// What rounding alone can do, as a share of a value's size.
const NOISE: f32 = 4e-6;
const MOST_HALVINGS: u32 = 12;
/// Where a span is checked: unevenly, so that whole turns cannot hide between the checks.
const CHECKS: [f32; 4] = [0.5, 0.173, 0.859, 0.382];

type Key = (f32, Vec4);

pub struct Fit<F> {
    value: F,
    is_rotation: bool,
    tolerance: f32,
    noise: f32,
    pub keys: Vec<Key>,
}

impl<F: FnMut(f32, Side) -> Result<Vec4>> Fit<F> {
    /// `value` is smooth between `breaks`, which rise and are not empty, and may jump at them.
    /// `size` is that of the numbers that it is made from, which may cancel and leave only their rounding.
    pub fn new(value: F, breaks: &[f32], is_rotation: bool, size: f32) -> Result<Self> {
        let mut fit = Self { value, is_rotation, tolerance: ANGLE_TOLERANCE, noise: NOISE, keys: Vec::new() };
        let mut ends = Vec::with_capacity(breaks.len());
        for &time in breaks {
            ends.push([(fit.value)(time, Side::Before)?, (fit.value)(time, Side::After)?]);
        }
        if !is_rotation {
            let mut samples = ends.as_flattened().to_vec();
            for span in breaks.windows(2) {
                samples.push((fit.value)(span[0] + (span[1] - span[0]) * CHECKS[3], Side::After)?);
            }
            let (low, high) =
                samples.iter().fold((Vec4::MAX, Vec4::MIN), |(low, high), it| (low.min(*it), high.max(*it)));
            fit.noise = NOISE * low.abs().max(high.abs()).max_element().max(size);
            fit.tolerance = RANGE_TOLERANCE * (high - low).max_element() + fit.noise + f32::MIN_POSITIVE;
        }
        for (&time, [before, after]) in breaks.iter().zip(ends) {
            match fit.keys.last() {
                Some(&last) => fit.reach(last, (time, before), MOST_HALVINGS)?,
                None => fit.keys.push((time, before)),
            }
            if after != before {
                fit.keys.push((time, after));
            }
        }
        let (first, last) = (fit.keys[0].1, breaks[breaks.len() - 1]);
        if fit.keys.len() > 2 && fit.stays_at(first) {
            fit.keys = vec![(breaks[0], first), (last, first)];
        }
        Ok(fit)
    }

    pub fn stays_at(&self, value: Vec4) -> bool {
        self.keys.iter().all(|key| key.1.abs_diff_eq(value, self.noise))
    }

    /// Adds keys after `from`, up to and with `to`.
    fn reach(&mut self, from: Key, to: Key, halvings: u32) -> Result<()> {
        let (mut middle, seconds) = (None, to.0 - from.0);
        for fraction in CHECKS {
            let time = from.0 + seconds * fraction;
            if halvings == 0 || time <= from.0 || time >= to.0 {
                break;
            }
            let value = (self.value)(time, Side::After)?;
            let middle = *middle.get_or_insert((time, value));
            // A margin for what lies between the checks.
            if self.error(from.1, to.1, (time - from.0) / seconds, value) > 0.8 * self.tolerance {
                self.reach(from, middle, halvings - 1)?;
                return self.reach(middle, to, halvings - 1);
            }
        }
        self.keys.push(to);
        Ok(())
    }

    fn error(&self, from: Vec4, to: Vec4, fraction: f32, truth: Vec4) -> f32 {
        if !self.is_rotation {
            return (from.lerp(to, fraction) - truth).abs().max_element();
        }
        // Near half a turn, rounding would decide which way round a player goes.
        if from.dot(to).abs() < 0.05 {
            return f32::INFINITY;
        }
        let blended = Quat::from_vec4(from).slerp(Quat::from_vec4(to), fraction).normalize();
        2.0 * (blended * Quat::from_vec4(truth).conjugate()).xyz().length()
    }
}
