//! How much of a sound reaches each ear.

use glam::{Affine3A, Vec3};
use maquette_format::Sound;

/// A sound that is wholly on one side still reaches the other ear, as it does around a head.
const WIDEST: f32 = 0.9;

pub struct Listener {
    position: Vec3,
    right: Vec3,
}

impl Default for Listener {
    fn default() -> Self {
        Self::at(&Affine3A::IDENTITY)
    }
}

impl Listener {
    /// As for a camera, the node's forward and up decide, so that a mirrored node does not swap its ears.
    pub fn at(world: &Affine3A) -> Self {
        let right = Vec3::from(world.matrix3.z_axis.cross(world.matrix3.y_axis)).normalize_or(Vec3::NEG_X);
        Self { position: world.translation.into(), right }
    }

    /// The left and the right gain. Around the listener, their squares have the same sum.
    pub fn gains(&self, sound: &Sound, position: Option<Vec3>) -> [f32; 2] {
        let Some(offset) = position.map(|position| position - self.position) else {
            return [1.0 - sound.pan, 1.0 + sound.pan].map(|gain| gain.min(1.0));
        };
        let distance = offset.length();
        if distance.is_nan() || distance >= sound.range {
            return [0.0; 2];
        }
        // Within `near` it also moves to the middle, so that passing through it does not flip sides at once.
        let reach = distance.max(sound.near);
        let gain = sound.near / reach * (1.0 - (distance / sound.range).powi(4));
        let side = WIDEST * offset.dot(self.right) / reach;
        [1.0 - side, 1.0 + side].map(|power| gain * (power / 2.0).sqrt())
    }
}
