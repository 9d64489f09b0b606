//! A recording and the way it is played, by a node or by a call.

use super::ANY;
use crate::{Audio, NodeDesc, Ref, component};

component! {
    /// Plays a recording. A file may write the recording's name alone.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// # let scene = engine.scene();
    /// let hum = scene.assets().add("hum", Audio::from_frames(8000, [[0.1]; 4000]))?;
    /// let fridge = scene.spawn(NodeDesc::new().sound(Sound::new(&hum).looping(true).range(6.0)))?;
    /// assert!(engine.audio().voice_of(fridge).is_some());
    /// # Ok::<(), Problem>(())
    /// ```
    pub struct Sound short audio {
        /// A WAV, Ogg Vorbis, FLAC or MP3 file.
        audio: Ref<Audio> = Ref::default();
        /// Turns false when it ends. Set to true it starts anew, and set to false it stops.
        playing: bool = true, from bool;
        /// Multiplies its samples: 0.5 is 6 dB quieter.
        volume: f32 = 1.0, in 0.0..=16.0, from f32;
        /// Its speed: 2 is an octave higher and half as long.
        pitch: f32 = 1.0, in 0.01..=16.0, from f32;
        /// Whether it goes on from `loop_start` at its end, without a gap.
        looping: bool = false, from bool;
        /// Seconds into the recording at which each repeat starts, for music with an introduction.
        loop_start: f32 = 0.0, in 0.0..=ANY, from f32;
        /// Seconds into the recording at which it starts.
        start: f32 = 0.0, in 0.0..=ANY, from f32;
        /// Seconds in which it rises from silence.
        fade_in: f32 = 0.0, in 0.0..=ANY, from f32;
        /// Seconds in which it falls silent when it is stopped or replaced, or its node is removed.
        fade_out: f32 = 0.0, in 0.0..=ANY, from f32;
        /// Any name. Each bus has a volume, and all pass through `"master"`.
        bus: String = "effects".into(), from &str;
        /// Whether it comes from where it is. If not, it is heard alike everywhere and keeps its stereo.
        positioned: bool = true, from bool;
        /// Metres within which it has its full volume. Further away, it halves as the distance doubles.
        near: f32 = 2.0, in 1e-3..=ANY, from f32;
        /// Metres at which it has faded to nothing.
        range: f32 = 100.0, in 1e-3..=ANY, from f32;
        /// For one that is not positioned: −1 is left only, and 1 right only.
        pan: f32 = 0.0, in -1.0..=1.0, from f32;
        /// Whether it waits while the game is paused. Unset, only a positioned one does.
        pauses: Option<bool> = None, from bool;
    }
}

impl Sound {
    /// Plays `audio` once.
    pub fn new(audio: impl Into<Ref<Audio>>) -> Self {
        Self { audio: audio.into(), ..Self::default() }
    }
}

impl<A: Into<Ref<Audio>>> From<A> for Sound {
    fn from(audio: A) -> Self {
        Self::new(audio)
    }
}

impl NodeDesc {
    /// Makes the node play a sound.
    #[must_use]
    pub fn sound(mut self, sound: impl Into<Sound>) -> Self {
        self.sound = Some(Box::new(sound.into()));
        self
    }
}
