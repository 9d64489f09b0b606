//! A clip's joint curves, laid out for sampling.
//!
//! Curves with the same key times form a group, which is searched once and stored key by key, so that a sample
//! reads two short runs of memory. Curves that never change are stored as one value.

use std::collections::HashMap;

use glam::Vec4;
use maquette_format::{Channel, Curve, Interpolation};

use crate::{
    curve::{Span, Turn, unit_rotation},
    rig::Slot,
};

/// One curve on its way into [`Tracks`].
pub(crate) struct Track<'a> {
    pub slot: Slot,
    pub interpolation: Interpolation,
    pub times: &'a [f32],
    /// One for each key, or three for a cubic.
    pub rows: Vec<Vec4>,
}

impl<'a> Track<'a> {
    pub fn new(slot: Slot, curve: &'a Curve) -> Self {
        let widened = |row: &[f32]| Vec4::from_array(std::array::from_fn(|at| *row.get(at).unwrap_or(&0.0)));
        let mut rows: Vec<_> = curve.values.chunks_exact(curve.width as usize).map(widened).collect();
        if curve.channel == Channel::Rotation && curve.interpolation != Interpolation::Cubic {
            let mut last = Vec4::ZERO;
            for row in &mut rows {
                last = unit_rotation(if row.dot(last) < 0.0 { -*row } else { *row });
                *row = last;
            }
        }
        Self { slot, interpolation: curve.interpolation, times: &curve.times, rows }
    }

    /// Whether a row is a key's value, and not a slope.
    fn is_value(&self, row: usize) -> bool {
        self.interpolation != Interpolation::Cubic || row % 3 == 1
    }

    /// Its value, if it never strays from it by more than `tolerance`.
    pub fn constant(&self, tolerance: f32) -> Option<Vec4> {
        let first = self.rows[usize::from(!self.is_value(0))];
        let still = |(at, row): (usize, &Vec4)| {
            row.abs_diff_eq(if self.is_value(at) { first } else { Vec4::ZERO }, tolerance)
        };
        self.rows.iter().enumerate().all(still).then_some(first)
    }

    /// Puts the curve through a linear function, and then moves it.
    pub fn map(&mut self, linear: impl Fn(Vec4) -> Vec4, offset: Vec4) {
        for at in 0..self.rows.len() {
            self.rows[at] = linear(self.rows[at]) + if self.is_value(at) { offset } else { Vec4::ZERO };
        }
    }

    fn is_rotation(&self) -> bool {
        self.slot.channel() == Channel::Rotation
    }
}

struct Group {
    interpolation: Interpolation,
    times: Vec<f32>,
    /// Rotations first.
    slots: Vec<Slot>,
    rotations: usize,
    /// Row by row, each with one value for each slot.
    values: Vec<Vec4>,
}

impl Group {
    fn new(mut tracks: Vec<Track>) -> Self {
        tracks.sort_by_key(|track| !track.is_rotation());
        let row = |at: usize| tracks.iter().map(move |track| track.rows[at]);
        Self {
            interpolation: tracks[0].interpolation,
            times: tracks[0].times.to_vec(),
            slots: tracks.iter().map(|track| track.slot).collect(),
            rotations: tracks.partition_point(Track::is_rotation),
            values: (0..tracks[0].rows.len()).flat_map(row).collect(),
        }
    }

    #[inline(always)]
    fn sample(&self, time: f32, columns: std::ops::Range<usize>, emit: &mut impl FnMut(Slot, Vec4)) {
        let span = Span::find(&self.times, time, self.interpolation);
        let row = |at: usize| &self.values[at * self.slots.len()..][columns.clone()];
        let (slots, rotations) = (&self.slots[columns.clone()], self.rotations.saturating_sub(columns.start));
        if self.interpolation == Interpolation::Cubic {
            let terms = span.hermite().map(|(at, weight)| (row(at), weight));
            for (column, &slot) in slots.iter().enumerate() {
                let value = terms.iter().map(|(row, weight)| row[column] * *weight).sum();
                emit(slot, if column < rotations { unit_rotation(value) } else { value });
            }
            return;
        }
        let turn = Turn::new(span.fraction);
        for (column, (&slot, (&from, &to))) in
            slots.iter().zip(row(span.from).iter().zip(row(span.to))).enumerate()
        {
            let value =
                if column < rotations { turn.aligned(from, to) } else { from + (to - from) * span.fraction };
            emit(slot, value);
        }
    }
}

pub(crate) struct Tracks {
    constants: Vec<(Slot, Vec4)>,
    groups: Vec<Group>,
}

impl Tracks {
    pub fn new(tracks: Vec<Track>) -> Self {
        let (mut constants, mut groups, mut by_times) = (Vec::new(), Vec::new(), HashMap::new());
        for track in tracks {
            if let Some(value) = track.constant(0.0) {
                constants.push((track.slot, if track.is_rotation() { unit_rotation(value) } else { value }));
                continue;
            }
            let key: (&[u32], _) = (bytemuck::cast_slice(track.times), track.interpolation);
            let group = *by_times.entry(key).or_insert(groups.len());
            groups.resize_with(groups.len().max(group + 1), Vec::new);
            groups[group].push(track);
        }
        Self { constants, groups: groups.into_iter().map(Group::new).collect() }
    }

    /// Gives `emit` the value of every slot that has a curve.
    #[inline(always)]
    pub fn sample(&self, time: f32, mut emit: impl FnMut(Slot, Vec4)) {
        for &(slot, value) in &self.constants {
            emit(slot, value);
        }
        for group in &self.groups {
            group.sample(time, 0..group.slots.len(), &mut emit);
        }
    }

    /// The same for one joint's slots alone.
    pub fn sample_joint(&self, joint: usize, time: f32, mut emit: impl FnMut(Slot, Vec4)) {
        for &(slot, value) in self.constants.iter().filter(|(slot, _)| slot.joint() == joint) {
            emit(slot, value);
        }
        for group in &self.groups {
            for column in (0..group.slots.len()).filter(|&column| group.slots[column].joint() == joint) {
                group.sample(time, column..column + 1, &mut emit);
            }
        }
    }
}
