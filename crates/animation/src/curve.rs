//! Finding a time among keys, and the three ways of passing between them.

use glam::{Quat, Vec4};
use maquette_format::{Channel, Curve, Interpolation};

/// The keys on either side of a time. Outside the keys, and for steps, both are the same one.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub from: usize,
    pub to: usize,
    pub fraction: f32,
    seconds: f32,
}

impl Span {
    #[inline]
    pub fn find(times: &[f32], time: f32, interpolation: Interpolation) -> Self {
        let to = times.partition_point(|&key| key <= time);
        let from = to.saturating_sub(1);
        if to == 0 || to == times.len() || interpolation == Interpolation::Step {
            return Self { from, to: from, fraction: 0.0, seconds: 0.0 };
        }
        let seconds = times[to] - times[from];
        Self { from, to, fraction: (time - times[from]) / seconds, seconds }
    }

    /// A cubic as four rows of values and their weights, where each key has three rows.
    #[inline]
    pub fn hermite(&self) -> [(usize, f32); 4] {
        let (t, s) = (self.fraction, 1.0 - self.fraction);
        let arrived = t * t * (3.0 - 2.0 * t);
        [
            (3 * self.from + 1, 1.0 - arrived),
            (3 * self.from + 2, t * s * s * self.seconds),
            (3 * self.to, -t * t * s * self.seconds),
            (3 * self.to + 1, arrived),
        ]
    }
}

/// Spherical interpolation by one fraction, between any number of pairs of unit quaternions.
#[derive(Clone, Copy)]
pub(crate) struct Turn {
    fraction: f32,
    /// How each end's weight grows with one minus the cosine: the first term of `sin(tθ) / sin θ` as a series.
    growth: (f32, f32),
}

impl Turn {
    /// Above this cosine, which is a turn of 63°, the series is within 0.001 radians.
    const NEAR: f32 = 0.85;

    #[inline]
    pub fn new(fraction: f32) -> Self {
        let growth = |t: f32| t * (1.0 - t * t) * (1.0 / 3.0);
        Self { fraction, growth: (growth(1.0 - fraction), growth(fraction)) }
    }

    /// For quaternions that already lie on the same side.
    #[inline]
    pub fn aligned(self, from: Vec4, to: Vec4) -> Vec4 {
        let cosine = from.dot_into_vec(to);
        if cosine.x < Self::NEAR {
            return self.wide(from, to);
        }
        let gap = 1.0 - cosine;
        (from * (gap * self.growth.0 + (1.0 - self.fraction)) + to * (gap * self.growth.1 + self.fraction))
            .normalize()
    }

    /// Takes the shorter arc.
    #[inline]
    pub fn between(self, from: Vec4, to: Vec4) -> Vec4 {
        self.aligned(from, if from.dot(to) < 0.0 { -to } else { to })
    }

    #[cold]
    fn wide(self, from: Vec4, to: Vec4) -> Vec4 {
        let angle = from.dot(to).max(0.0).acos();
        (from * (angle * (1.0 - self.fraction)).sin() + to * (angle * self.fraction).sin()).normalize()
    }
}

#[inline]
pub(crate) fn unit_rotation(quaternion: Vec4) -> Vec4 {
    quaternion.normalize_or(Quat::IDENTITY.into())
}

/// Writes a valid curve's value at `time` into `out`, which holds `curve.width` floats.
pub fn sample_curve(curve: &Curve, time: f32, out: &mut [f32]) {
    let (span, width) = (Span::find(&curve.times, time, curve.interpolation), curve.width as usize);
    let row = |row: usize| &curve.values[row * width..][..width];
    let rotation = |values: &[f32]| unit_rotation(Vec4::from_slice(values));
    if curve.interpolation == Interpolation::Cubic {
        let terms = span.hermite().map(|(at, weight)| (row(at), weight));
        for (at, value) in out.iter_mut().enumerate() {
            *value = terms.iter().map(|(row, weight)| row[at] * weight).sum();
        }
        if curve.channel == Channel::Rotation {
            rotation(out).write_to_slice(out);
        }
    } else if curve.channel == Channel::Rotation {
        Turn::new(span.fraction)
            .between(rotation(row(span.from)), rotation(row(span.to)))
            .write_to_slice(out);
    } else {
        for (value, (from, to)) in out.iter_mut().zip(row(span.from).iter().zip(row(span.to))) {
            *value = from + (to - from) * span.fraction;
        }
    }
}
