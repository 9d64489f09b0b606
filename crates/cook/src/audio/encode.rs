//! Packs samples as Quite OK Audio. For each slice it tries every scale, and keeps the one with the least error.

use maquette_format::{
    Audio, AudioEncoding,
    qoa::{self, BLOCK, CORRECTIONS, Filter, SLICE},
};

use crate::Compression;

/// A recording with no more samples than this is not worth any loss.
const SMALL_SAMPLES: usize = 32768;
/// Lossy files overshoot full scale a little as a matter of course.
const CLIPPED: f32 = 2.0;

pub struct Encoder {
    audio: Audio,
    compresses: bool,
    /// Interleaved, and not yet in `audio`.
    waiting: Vec<i16>,
    /// Each channel's filter, and its last scale.
    channels: [(Filter, usize); 2],
    peak: f32,
}

impl Encoder {
    pub fn new(rate: u32, channels: usize, compression: Compression) -> Self {
        let mut audio = Audio::default();
        (audio.rate, audio.channels) = (rate, channels as u32);
        let compresses = compression == Compression::Auto;
        Self { audio, compresses, waiting: Vec::new(), channels: Default::default(), peak: 0.0 }
    }

    pub fn frames(&self) -> usize {
        self.audio.frames as usize
    }

    pub fn is_clipped(&self) -> bool {
        self.peak > CLIPPED
    }

    #[inline]
    pub fn push(&mut self, frame: [f32; 2]) {
        for &sample in &frame[..self.audio.channels as usize] {
            self.peak = self.peak.max(sample.abs());
            self.waiting.push(Audio::quantize(sample));
        }
        self.audio.frames += 1;
        if self.frames().is_multiple_of(BLOCK) && self.is_packed() {
            self.pack_waiting();
        }
    }

    pub fn finish(mut self) -> Audio {
        if self.is_packed() {
            self.pack_waiting();
        } else {
            self.audio.data.extend_from_slice(bytemuck::cast_slice(&self.waiting));
        }
        self.audio
    }

    fn is_packed(&self) -> bool {
        self.compresses && self.frames() * self.audio.channels as usize > SMALL_SAMPLES
    }

    fn pack_waiting(&mut self) {
        let (count, data) = (self.audio.channels as usize, &mut self.audio.data);
        let channels = &mut self.channels[..count];
        if std::mem::replace(&mut self.audio.encoding, AudioEncoding::Qoa) != AudioEncoding::Qoa {
            // As if the first sample had always been there, so that a loop which starts loud does not click.
            for ((filter, _), &first) in channels.iter_mut().zip(&self.waiting) {
                *filter = Filter { history: [first.into(); 4], weights: [0, 0, -(1 << 13), 1 << 14] };
            }
        }
        for block in self.waiting.chunks(BLOCK * count) {
            let frames = block.len() / count;
            data.extend(((count as u32) << 24 | self.audio.rate & 0xff_ffff).to_be_bytes());
            data.extend(
                [frames, qoa::byte_count(frames, count)]
                    .into_iter()
                    .flat_map(|size| (size as u16).to_be_bytes()),
            );
            for (filter, _) in &mut *channels {
                // The player starts each block from these bytes, so the encoder must too.
                *filter = Filter::from_bytes(&filter.to_bytes());
                data.extend(filter.to_bytes());
            }
            for slice in block.chunks(SLICE * count) {
                for (channel, (filter, scale)) in channels.iter_mut().enumerate() {
                    let samples = slice[channel..].iter().step_by(count).map(|&sample| i32::from(sample));
                    data.extend(pack_slice(samples, filter, scale).to_be_bytes());
                }
            }
        }
        self.waiting.clear();
    }
}

/// The last scale is tried first: it is most often the best, and lets the others give up early.
fn pack_slice(
    samples: impl Iterator<Item = i32> + Clone,
    filter: &mut Filter,
    last_scale: &mut usize,
) -> u64 {
    let (mut least_cost, mut best) = (u64::MAX, (0, *filter, *last_scale));
    'scales: for scale in (*last_scale..16).chain((0..*last_scale).rev()) {
        let corrections = &CORRECTIONS[scale];
        let halfway = [0, 2, 4].map(|code| (corrections[code] + corrections[code + 2]) / 2);
        let (mut trial, mut bits, mut cost) = (*filter, (scale as u64) << 60, 0_u64);
        for (at, sample) in samples.clone().enumerate() {
            let prediction = trial.predict();
            let miss = sample - prediction;
            let code =
                2 * halfway.iter().filter(|&&bound| miss.abs() > bound).count() + usize::from(miss < 0);
            let error = u64::from(sample.abs_diff(trial.correct(prediction, corrections[code]).into()));
            // Weights that grow without bound overflow their sixteen bits, which is heard as a burst of noise.
            let strength: u64 =
                trial.weights.iter().map(|weight| u64::from(weight.unsigned_abs()).pow(2)).sum();
            cost += error.pow(2) + (strength >> 18).saturating_sub(0x8ff).pow(2);
            if cost >= least_cost {
                continue 'scales;
            }
            bits |= (code as u64) << (57 - 3 * at);
        }
        (least_cost, best) = (cost, (bits, trial, scale));
    }
    (*filter, *last_scale) = (best.1, best.2);
    best.0
}
