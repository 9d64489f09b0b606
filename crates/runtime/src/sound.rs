//! Sound, and its place in the tick.

use maquette_audio::Mixer;

use crate::{Engine, TICK};

impl Engine {
    /// Plays and steers sounds. Only a game in a window is heard; all else about sound is the same without one.
    pub fn audio(&mut self) -> Mixer<'_> {
        self.sounds.mixer(&mut self.scene)
    }

    /// Lets the first sound open the default device.
    #[doc(hidden)]
    pub fn use_audio_device(&mut self) {
        self.sounds.use_device();
    }

    /// Plays the tick that has ended.
    pub(crate) fn advance_sounds(&mut self) {
        let pace = f64::from(self.delta() / TICK);
        self.sounds.advance(&mut self.scene, pace);
    }

    pub(crate) fn flush_sounds(&mut self) {
        let pace = f64::from(self.delta() / TICK);
        self.sounds.flush(&mut self.scene, pace);
    }
}
