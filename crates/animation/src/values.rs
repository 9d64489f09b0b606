//! Blends what clips drive besides joints: morph weights, parameters and properties.
//!
//! Only the scene knows what these are at rest, so each comes out with the weight that the clips gave it.

use std::sync::Arc;

use maquette_format::{Channel, Curve};

use crate::sample_curve;

#[derive(Clone)]
pub(crate) struct Target {
    pub joint: Option<usize>,
    channel: Channel,
    name: Arc<str>,
    width: usize,
}

impl Target {
    pub fn new(joint: Option<usize>, curve: &Curve) -> Self {
        Self { joint, channel: curve.channel, name: curve.name.as_str().into(), width: curve.width as usize }
    }

    fn key(&self) -> (Option<usize>, u8, &str, usize) {
        (self.joint, self.channel as u8, &self.name, self.width)
    }
}

/// What the playing clips make of one morph, parameter or property.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct AnimatedValue<'a> {
    /// `None` for a material's parameter.
    pub joint: Option<usize>,
    pub channel: Channel,
    pub name: &'a str,
    pub value: &'a [f32],
    /// From 0 to 1: how much of `value` shows. The rest is the resting value's.
    pub weight: f32,
}

impl AnimatedValue<'_> {
    /// Turns the resting value into the one that shows.
    pub fn blend_into(&self, resting: &mut [f32]) {
        for (shown, value) in resting.iter_mut().zip(self.value) {
            *shown = *shown * (1.0 - self.weight) + value * self.weight;
        }
    }
}

#[derive(Clone)]
struct Entry {
    target: Target,
    offset: usize,
    weight: f32,
    weight_in_layer: f32,
}

/// Entries stay once made, so that the scene sees a weight of zero when a clip lets go.
#[derive(Clone, Default)]
pub(crate) struct Values {
    /// In the order of their keys.
    entries: Vec<Entry>,
    /// For each entry, three runs: its value, the present layer's weighted sum, and room for a sample.
    floats: Vec<f32>,
}

impl Values {
    pub fn begin(&mut self) {
        self.entries.iter_mut().for_each(|entry| entry.weight = 0.0);
    }

    pub fn add(&mut self, target: &Target, curve: &Curve, time: f32, weight: f32) {
        let found = self.entries.binary_search_by(|entry| entry.target.key().cmp(&target.key()));
        let at = found.unwrap_or_else(|at| {
            let offset = self.floats.len();
            self.floats.resize(offset + 3 * target.width, 0.0);
            self.entries
                .insert(at, Entry { target: target.clone(), offset, weight: 0.0, weight_in_layer: 0.0 });
            at
        });
        let entry = &mut self.entries[at];
        let (sum, sample) =
            self.floats[entry.offset + target.width..][..2 * target.width].split_at_mut(target.width);
        sample_curve(curve, time, sample);
        sum.iter_mut().zip(sample).for_each(|(sum, sample)| *sum += *sample * weight);
        entry.weight_in_layer += weight;
    }

    /// Lays what was added over what earlier layers made.
    pub fn end_layer(&mut self) {
        for entry in self.entries.iter_mut().filter(|entry| entry.weight_in_layer > 0.0) {
            let (width, above) = (entry.target.width, std::mem::take(&mut entry.weight_in_layer));
            let beneath = entry.weight * (1.0 - above).max(0.0);
            let (value, sum) = self.floats[entry.offset..][..2 * width].split_at_mut(width);
            for (value, sum) in value.iter_mut().zip(sum) {
                *value = (*value * beneath + std::mem::take(sum)) / (beneath + above);
            }
            entry.weight = (beneath + above).min(1.0);
        }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = AnimatedValue<'_>> {
        self.entries.iter().map(|Entry { target, offset, weight, .. }| AnimatedValue {
            joint: target.joint,
            channel: target.channel,
            name: &target.name,
            value: &self.floats[*offset..][..target.width],
            weight: *weight,
        })
    }
}
