//! From any set of speakers to a left and a right one.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::Vec2;
use symphonia::core::audio::{Channels, Position};

/// What each channel adds to the left and the right.
pub struct Downmix(Vec<Vec2>);

/// As in ITU-R BS.775: the middle and the surrounds are 3 dB down, and the subwoofer is left out.
fn share_of(speaker: Position) -> Vec2 {
    let left = Position::REAR_LEFT | Position::SIDE_LEFT | Position::FRONT_LEFT_CENTER;
    let right = Position::REAR_RIGHT | Position::SIDE_RIGHT | Position::FRONT_RIGHT_CENTER;
    match speaker {
        Position::FRONT_LEFT => Vec2::X,
        Position::FRONT_RIGHT => Vec2::Y,
        Position::LFE1 => Vec2::ZERO,
        _ if left.contains(speaker) => Vec2::X * FRAC_1_SQRT_2,
        _ if right.contains(speaker) => Vec2::Y * FRAC_1_SQRT_2,
        _ => Vec2::splat(FRAC_1_SQRT_2),
    }
}

impl Downmix {
    pub fn of(channels: &Channels) -> Self {
        let shares = match (channels.count(), channels) {
            (2, _) => vec![Vec2::X, Vec2::Y],
            (3.., Channels::Positioned(speakers)) => speakers.iter().map(share_of).collect(),
            (count, _) => vec![Vec2::ONE; count],
        };
        // So that all speakers at full scale do not clip.
        let most = shares.iter().sum::<Vec2>().max_element().max(1.0);
        Self(shares.into_iter().map(|share| share / most).collect())
    }

    /// How many channels are left.
    pub fn channels(&self) -> usize {
        self.0.len().clamp(1, 2)
    }

    #[inline]
    pub fn apply(&self, frame: &[f32]) -> [f32; 2] {
        self.0.iter().zip(frame).map(|(share, &sample)| share * sample).sum::<Vec2>().into()
    }
}
