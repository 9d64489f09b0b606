//! The parts of the Quite OK Audio format (qoaformat.org) that the cooker's encoder and the player share.
//!
//! A filter that adapts as it goes predicts each sample from the last four, and three bits correct it. Each block
//! starts with the filter's state, so playing can start at any block, and decoding needs no table or allocation.

/// Samples of one channel in eight bytes.
pub const SLICE: usize = 20;
/// Samples of each channel in a block.
pub const BLOCK: usize = 256 * SLICE;
/// Before a block's filters: its channels, rate, samples and bytes.
pub const HEADER_BYTES: usize = 8;
pub const FILTER_BYTES: usize = 16;

/// By a slice's scale and a sample's code. Even codes are positive and rise; odd ones are their negatives.
pub const CORRECTIONS: [[i32; 8]; 16] = {
    // (scale + 1)^2.75, rounded.
    const SCALES: [i32; 16] = [1, 7, 21, 45, 84, 138, 211, 304, 421, 562, 731, 928, 1157, 1419, 1715, 2048];
    const QUARTERS: [i32; 4] = [3, 10, 18, 28];
    let (mut table, mut at) = ([[0; 8]; 16], 0);
    while at < 16 * 8 {
        let size = (SCALES[at / 8] * QUARTERS[at % 8 / 2] + 2) / 4;
        table[at / 8][at % 8] = if at % 2 == 0 { size } else { -size };
        at += 1;
    }
    table
};

/// The bytes that `frames` samples of each channel take.
pub fn byte_count(frames: usize, channels: usize) -> usize {
    frames.div_ceil(BLOCK) * (HEADER_BYTES + channels * FILTER_BYTES) + frames.div_ceil(SLICE) * channels * 8
}

#[derive(Clone, Copy, Default)]
pub struct Filter {
    pub history: [i32; 4],
    pub weights: [i32; 4],
}

impl Filter {
    pub fn from_bytes(bytes: &[u8; FILTER_BYTES]) -> Self {
        let number = |at: usize| i16::from_be_bytes([bytes[2 * at], bytes[2 * at + 1]]).into();
        Self { history: std::array::from_fn(number), weights: std::array::from_fn(|at| number(4 + at)) }
    }

    pub fn to_bytes(self) -> [u8; FILTER_BYTES] {
        bytemuck::cast(
            [self.history, self.weights].map(|four| four.map(|number| (number as i16).to_be_bytes())),
        )
    }

    /// Damaged data can drive the weights anywhere, so the sum wraps.
    #[inline]
    pub fn predict(&self) -> i32 {
        (0..4).fold(0_i32, |sum, at| sum.wrapping_add(self.weights[at].wrapping_mul(self.history[at]))) >> 13
    }

    /// Learns from the correction of a prediction, and returns the sample.
    #[inline]
    pub fn correct(&mut self, prediction: i32, correction: i32) -> i16 {
        let (sample, step) = ((prediction + correction).clamp(-32768, 32767), correction >> 4);
        for (weight, past) in self.weights.iter_mut().zip(self.history) {
            *weight += if past < 0 { -step } else { step };
        }
        self.history = [self.history[1], self.history[2], self.history[3], sample];
        sample as i16
    }

    pub fn decode(&mut self, slice: u64) -> [i16; SLICE] {
        let corrections = &CORRECTIONS[(slice >> 60) as usize];
        std::array::from_fn(|at| {
            self.correct(self.predict(), corrections[(slice >> (57 - 3 * at)) as usize & 7])
        })
    }
}
