//! One playing of a recording, as the ticks see it.

use std::sync::Arc;

use glam::Vec3;
use maquette_assets::Asset;
use maquette_core::Handle;
use maquette_format::{Audio, Sound};
use maquette_scene::{Node, Scene};

use crate::{
    STEP,
    output::Output,
    stream::{Channel, Controls},
};

/// Sums of sixtieths miss a whole number of seconds by less than this.
const ROUNDING: f64 = 1e-6;

/// A number on its way to another, in a straight line.
#[derive(Clone, Copy)]
pub struct Glide {
    pub now: f32,
    pub target: f32,
    seconds_left: f64,
}

impl Glide {
    pub fn at(value: f32) -> Self {
        Self { now: value, target: value, seconds_left: 0.0 }
    }

    pub fn towards(self, target: f32, seconds: f32) -> Self {
        if seconds > 0.0 { Self { target, seconds_left: seconds.into(), ..self } } else { Self::at(target) }
    }

    #[must_use]
    pub fn after(self, seconds: f64) -> Self {
        if self.seconds_left <= seconds + ROUNDING {
            return Self::at(self.target);
        }
        let now = self.now + (self.target - self.now) * (seconds / self.seconds_left) as f32;
        Self { now, seconds_left: self.seconds_left - seconds, ..self }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Everywhere,
    Point,
    /// Started by a call. It ends where the node was last, unless it loops.
    Following(Handle<Node>),
    /// The node's own `sound`.
    Property(Handle<Node>),
}

pub struct VoiceState {
    pub sound: Sound,
    pub audio: Asset<Audio>,
    pub bus: usize,
    pub place: Place,
    pub volume: Glide,
    pub is_paused: bool,
    /// Seconds into the recording.
    time: f64,
    point: Vec3,
    fade: Glide,
    is_stopping: bool,
    channel: Option<Channel>,
}

impl VoiceState {
    pub fn new(sound: Sound, audio: Asset<Audio>, bus: usize, place: Place, point: Vec3) -> Self {
        let mut voice = Self {
            volume: Glide::at(sound.volume),
            fade: Glide::at(0.0).towards(1.0, sound.fade_in),
            time: 0.0,
            is_paused: false,
            is_stopping: false,
            channel: None,
            sound,
            audio,
            bus,
            place,
            point,
        };
        voice.seek(voice.sound.start.into());
        voice
    }

    pub fn time(&self) -> f64 {
        self.time
    }

    pub fn seek(&mut self, time: f64) {
        (self.time, self.channel) = (time, None);
        self.wrap();
    }

    /// Returns whether that ends it at once. One that is already fading out may only go faster.
    pub fn stop(&mut self, seconds: f32) -> bool {
        if !self.is_stopping || f64::from(seconds) < self.fade.seconds_left {
            (self.is_stopping, self.fade) = (true, self.fade.towards(0.0, seconds));
        }
        seconds == 0.0 || self.is_paused
    }

    pub fn is_stopping(&self) -> bool {
        self.is_stopping
    }

    pub fn position(&self) -> Option<Vec3> {
        (self.sound.positioned && self.place != Place::Everywhere).then_some(self.point)
    }

    pub fn follow(&mut self, scene: &Scene) {
        if let Place::Following(node) | Place::Property(node) = self.place {
            self.point = scene.world_position(node).unwrap_or(self.point);
        }
    }

    /// Its own seconds in a real one.
    fn pace(&self, game_pace: f64) -> f64 {
        match self.sound.pauses.unwrap_or(self.position().is_some()) {
            _ if self.is_paused => 0.0,
            true => game_pace,
            false => 1.0,
        }
    }

    /// Its gain now, and a tick from now.
    fn levels(&self, game_pace: f64) -> [f32; 2] {
        let seconds = STEP * self.pace(game_pace);
        [self.volume.now * self.fade.now, self.volume.after(seconds).now * self.fade.after(seconds).now]
    }

    pub fn loudness(&self, game_pace: f64) -> f32 {
        let [now, next] = self.levels(game_pace);
        if self.pace(game_pace) == 0.0 { 0.0 } else { now.max(next) }
    }

    /// A start past the end would leave nothing to repeat.
    fn loop_start(&self, audio: &Audio) -> Option<usize> {
        let frame = (f64::from(self.sound.loop_start) * f64::from(audio.rate)).round() as usize;
        self.sound.looping.then_some(if frame < audio.frames as usize { frame } else { 0 })
    }

    /// Returns whether there is more to play.
    fn wrap(&mut self) -> bool {
        let audio = self.audio.get();
        let past_end = self.time - audio.duration();
        match self.loop_start(&audio).map(|frame| frame as f64 / f64::from(audio.rate)) {
            Some(start) if past_end >= 0.0 => self.time = start + past_end % (audio.duration() - start),
            Some(_) => {}
            None => return past_end < -ROUNDING,
        }
        true
    }

    /// Returns whether it is still playing.
    pub fn advance(&mut self, game_pace: f64) -> bool {
        let seconds = STEP * self.pace(game_pace);
        (self.volume, self.fade) = (self.volume.after(seconds), self.fade.after(seconds));
        self.time += seconds * f64::from(self.sound.pitch);
        if !self.wrap() {
            // A device is some way behind the ticks.
            self.channel.take().into_iter().for_each(Channel::play_out);
            return false;
        }
        !(self.is_stopping && self.fade.seconds_left == 0.0)
    }

    /// `spread` is what the listener's ears get of it.
    pub fn sound_through(&mut self, output: &mut Output, spread: [f32; 2], game_pace: f64) {
        let (audio, [now, next]) = (self.audio.get(), self.levels(game_pace));
        let controls = Controls {
            gains: spread.map(|share| share * next),
            speed: f64::from(self.sound.pitch) * self.pace(game_pace),
            loop_start: self.loop_start(&audio),
            is_mono: self.position().is_some(),
        };
        let is_current = |channel: &&mut Channel| {
            Arc::ptr_eq(&channel.audio, &audio) && channel.route == (output.serial(), self.bus)
        };
        if let Some(channel) = self.channel.as_mut().filter(is_current) {
            return channel.steer(controls);
        }
        // A recording's attack is its own, but one that is joined half way must not click.
        let is_at_once = self.time == 0.0 || output.is_cutting_in;
        let first_gains = spread.map(|share| if is_at_once { share * now } else { 0.0 });
        let frame = (self.time * f64::from(audio.rate)).round() as usize;
        self.channel = output.play(self.bus, (audio, frame), first_gains, controls);
    }

    pub fn fall_silent(&mut self) {
        self.channel = None;
    }
}
