//! What game code can ask of sound.

use std::{num::NonZeroU64, ops::RangeInclusive};

use glam::Vec3;
use maquette_core::Handle;
use maquette_format::{
    Problem, ProblemKind, Result, Sound,
    property::{Property, check_range},
};
use maquette_scene::{Node, Scene};

use crate::{
    Sounds,
    buses::MASTER,
    output::BUFFER_RATE,
    voice::{Place, VoiceState},
};

/// Voices that calls have started and that have not ended.
const MOST_VOICES: usize = 4096;
const VOLUMES: RangeInclusive<f64> = 0.0..=16.0;
const SECONDS: RangeInclusive<f64> = 0.0..=f64::INFINITY;

/// One playing of a sound. Once that has ended, asking about it finds nothing and changing it does nothing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Voice(NonZeroU64);

impl Voice {
    /// A number that no other voice of the run has.
    pub fn to_bits(self) -> u64 {
        self.0.get()
    }

    /// The inverse of [`to_bits`](Self::to_bits).
    pub fn from_bits(bits: u64) -> Option<Self> {
        NonZeroU64::new(bits).map(Self)
    }
}

/// Plays and steers sounds. All that it tells follows the ticks, so it is the same with a device and without.
///
/// ```
/// # use maquette::{glam::*, *};
/// # let mut engine = Engine::new();
/// # let scene = engine.scene();
/// let hum = scene.assets().add("hum", Audio::from_frames(8000, [[0.1]; 4000]))?;
/// let voice: Voice = engine.audio().play(Sound::new(&hum).volume(0.5))?;
/// assert!(engine.audio().is_playing(voice));
/// (0..60).for_each(|_| engine.tick());
/// assert!(!engine.audio().is_playing(voice));
/// # Ok::<(), Problem>(())
/// ```
pub struct Mixer<'a> {
    sounds: &'a mut Sounds,
    scene: &'a mut Scene,
}

fn checked(name: &str, number: f32, range: RangeInclusive<f64>) -> Result<f32> {
    number.check().and_then(|()| check_range(&number, range)).map_err(|misfit| misfit.under(name))?;
    Ok(number)
}

impl Sounds {
    pub fn mixer<'a>(&'a mut self, scene: &'a mut Scene) -> Mixer<'a> {
        self.follow_nodes(scene);
        Mixer { sounds: self, scene }
    }

    pub(crate) fn add(&mut self, state: VoiceState) -> Voice {
        let voice = Voice(NonZeroU64::MIN.saturating_add(self.voices_made));
        self.voices_made += 1;
        self.voices.insert(voice, state);
        voice
    }
}

impl Mixer<'_> {
    /// Frames a second in what [`take_capture`](Self::take_capture) returns: 800 to a tick.
    pub const CAPTURE_RATE: u32 = BUFFER_RATE;

    /// Plays a sound that is heard alike everywhere, such as music. It goes on through a change of level.
    pub fn play(&mut self, sound: impl Into<Sound>) -> Result<Voice> {
        self.start(sound.into(), Place::Everywhere, Vec3::ZERO)
    }

    /// Plays a sound at a point in world space.
    pub fn play_at(&mut self, sound: impl Into<Sound>, position: Vec3) -> Result<Voice> {
        position.check().map_err(|misfit| misfit.under("position"))?;
        self.start(sound.into(), Place::Point, position)
    }

    /// Plays a sound that follows a node. If the node is removed, a loop stops and any other plays to its end.
    pub fn play_on(&mut self, sound: impl Into<Sound>, node: Handle<Node>) -> Result<Voice> {
        self.scene.get(node, "visible")?;
        self.start(sound.into(), Place::Following(node), self.scene.world_position(node).unwrap_or_default())
    }

    fn start(&mut self, sound: Sound, place: Place, point: Vec3) -> Result<Voice> {
        sound.check()?;
        let audio = self.scene.assets().load(&sound.audio)?;
        let bus = self.sounds.buses.find_or_add(&sound.bus)?;
        if self.sounds.voices.len() >= MOST_VOICES + self.sounds.nodes.count() {
            let is_spare =
                |state: &VoiceState| !state.sound.looping && !matches!(state.place, Place::Property(_));
            let oldest =
                self.sounds.voices.iter().find(|(_, state)| is_spare(state)).map(|(&voice, _)| voice);
            let cause = format!("{MOST_VOICES} looping sounds are playing, which is the limit");
            self.sounds
                .voices
                .remove(&oldest.ok_or_else(|| Problem::new(ProblemKind::Limit, cause, "stop some"))?);
        }
        self.sounds.recent.keep(&audio);
        Ok(self.sounds.add(VoiceState::new(sound, audio, bus, place, point)))
    }

    /// Plays a node's own `sound` from its start, even if it is playing.
    pub fn restart(&mut self, node: Handle<Node>) -> Result<Voice> {
        self.scene.edit(node, |desc| desc.sound.iter_mut().for_each(|sound| sound.playing = true))?;
        self.sounds.restart(node, self.scene)?;
        self.voice_of(node).ok_or_else(|| Problem::invalid("the node has no sound", "set its `sound` first"))
    }

    /// The voice that is playing a node's own `sound`.
    pub fn voice_of(&self, node: Handle<Node>) -> Option<Voice> {
        self.sounds.nodes.voice_of(node)
    }

    /// Whether it has yet to end. One that is paused, out of earshot or fading out has not.
    pub fn is_playing(&self, voice: Voice) -> bool {
        self.sounds.voices.contains_key(&voice)
    }

    /// How many seconds into its recording it is.
    pub fn time(&self, voice: Voice) -> Option<f64> {
        self.sounds.voices.get(&voice).map(VoiceState::time)
    }

    /// How many voices have yet to end, those of nodes too.
    pub fn voice_count(&self) -> usize {
        self.sounds.voices.len()
    }

    fn change(&mut self, voice: Voice, change: impl FnOnce(&mut VoiceState)) -> Result<()> {
        self.sounds.voices.get_mut(&voice).map(change);
        Ok(())
    }

    /// Goes to that many seconds into the recording.
    pub fn seek(&mut self, voice: Voice, time: f64) -> Result<()> {
        checked("time", time as f32, SECONDS)?;
        self.change(voice, |state| state.seek(time))
    }

    /// Takes its volume to `volume` in a straight line, over `seconds`.
    pub fn set_volume(&mut self, voice: Voice, volume: f32, seconds: f32) -> Result<()> {
        let (volume, seconds) = (checked("volume", volume, VOLUMES)?, checked("seconds", seconds, SECONDS)?);
        self.change(voice, |state| state.volume = state.volume.towards(volume, seconds))
    }

    /// Sets its speed: 2 is an octave higher.
    pub fn set_pitch(&mut self, voice: Voice, pitch: f32) -> Result<()> {
        Sound::default().pitch(pitch).check()?;
        self.change(voice, |state| state.sound.pitch = pitch)
    }

    /// Holds it where it is, or lets it go on. One that is fading out ends instead.
    pub fn set_paused(&mut self, voice: Voice, paused: bool) {
        self.sounds.voices.get_mut(&voice).into_iter().for_each(|state| state.is_paused = paused);
        if self.sounds.voices.get(&voice).is_some_and(VoiceState::is_stopping) && paused {
            self.stop_some(voice..=voice, None, Some(0.0));
        }
    }

    /// Fades it out over `seconds`, or over its own `fade_out` with `None`, and ends it.
    pub fn stop(&mut self, voice: Voice, seconds: impl Into<Option<f32>>) -> Result<()> {
        let seconds = seconds.into().map(|seconds| checked("seconds", seconds, SECONDS)).transpose()?;
        self.stop_some(voice..=voice, None, seconds);
        Ok(())
    }

    /// [`stop`](Self::stop)s every voice on a bus; on `"master"`, all of them.
    pub fn stop_bus(&mut self, bus: &str, seconds: impl Into<Option<f32>>) -> Result<()> {
        let seconds = seconds.into().map(|seconds| checked("seconds", seconds, SECONDS)).transpose()?;
        if let Some(bus) = self.sounds.buses.find(bus) {
            self.stop_some(
                Voice(NonZeroU64::MIN)..=Voice(NonZeroU64::MAX),
                (bus != MASTER).then_some(bus),
                seconds,
            );
        }
        Ok(())
    }

    fn stop_some(&mut self, voices: RangeInclusive<Voice>, bus: Option<usize>, seconds: Option<f32>) {
        let ended = self.sounds.voices.extract_if(voices, |_, state| {
            bus.is_none_or(|bus| bus == state.bus) && state.stop(seconds.unwrap_or(state.sound.fade_out))
        });
        ended.for_each(|(voice, state)| self.sounds.nodes.note_end(voice, &state, self.scene));
    }

    /// A bus's volume, or the one that it is on its way to. It starts at 1.
    pub fn bus_volume(&mut self, bus: &str) -> f32 {
        self.sounds.buses.find(bus).map_or(1.0, |bus| self.sounds.buses.volume(bus).target)
    }

    /// Takes a bus's volume to `volume` in a straight line, over `seconds`. Every bus passes through `"master"`.
    pub fn set_bus_volume(&mut self, bus: &str, volume: f32, seconds: f32) -> Result<()> {
        let (volume, seconds) = (checked("volume", volume, VOLUMES)?, checked("seconds", seconds, SECONDS)?);
        let bus = self.sounds.buses.find_or_add(bus)?;
        let glide = self.sounds.buses.volume(bus);
        *glide = glide.towards(volume, seconds);
        Ok(())
    }

    /// From now on, each tick is mixed to a buffer and not to a device.
    pub fn start_capture(&mut self) {
        self.sounds.route.use_buffer();
    }

    /// The left and right samples of the ticks that have ended since the last call, or since
    /// [`start_capture`](Self::start_capture). A tick ends when the next begins. Ten minutes are kept at most.
    pub fn take_capture(&mut self) -> Vec<[f32; 2]> {
        self.sounds.route.take_buffer()
    }
}
