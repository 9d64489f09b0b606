//! One playing clip: its time, and the stretches of the clip that a step of time passes over.

use std::sync::Arc;

use crate::BoundClip;

/// Whole loops in one step that are still passed over one by one. Further ones give no events and no motion.
const MOST_LOOPS: f64 = 4096.0;

/// A run through part of a clip, forwards or backwards, that does not cross its ends.
#[derive(Clone, Copy)]
pub(crate) struct Stretch {
    pub from: f64,
    pub to: f64,
    /// Whether playback has only now come to `from`, so that an event there is still due.
    pub starts: bool,
}

impl Stretch {
    pub fn passes(&self, time: f32) -> bool {
        let time = f64::from(time);
        let within = self.from.min(self.to) <= time && time <= self.from.max(self.to);
        within && (self.starts || time != self.from)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// Not yet advanced or sought, so that it starts from its end if it plays backwards.
    New,
    Sought,
    Playing,
    Finished,
}

/// A clip in a layer. It starts out looping, at its own speed.
#[derive(Clone)]
pub struct Playback {
    pub(crate) clip: Arc<BoundClip>,
    /// Wrapped or clamped only when read, so that `seek` and `set_looping` can come in either order.
    time: f64,
    speed: f32,
    looping: bool,
    state: State,
    pub(crate) weight: f32,
    /// The weight that it is fading to; `None` once it is on its way out.
    pub(crate) target: Option<f32>,
}

impl Playback {
    pub(crate) fn new(clip: Arc<BoundClip>) -> Self {
        Self { clip, time: 0.0, speed: 1.0, looping: true, state: State::New, weight: 0.0, target: None }
    }

    pub fn clip(&self) -> &Arc<BoundClip> {
        &self.clip
    }

    /// Seconds into the clip.
    pub fn time(&self) -> f32 {
        self.now() as f32
    }

    pub fn speed(&self) -> f32 {
        self.speed
    }

    pub fn is_looping(&self) -> bool {
        self.looping
    }

    /// Its weight in its layer at this point of any fade.
    pub fn weight(&self) -> f32 {
        self.weight
    }

    /// Whether it does not loop and has run into its end, where it holds its pose.
    pub fn is_finished(&self) -> bool {
        self.state == State::Finished
    }

    /// Jumps, with no events and no root motion on the way. A time that is not finite is ignored.
    pub fn seek(&mut self, seconds: f32) -> &mut Self {
        if seconds.is_finite() {
            (self.time, self.state) = (seconds.into(), State::Sought);
        }
        self
    }

    /// Clip seconds per second; negative plays backwards. A speed that is not finite is ignored.
    pub fn set_speed(&mut self, speed: f32) -> &mut Self {
        if speed.is_finite() {
            self.speed = speed;
        }
        self
    }

    pub fn set_looping(&mut self, looping: bool) -> &mut Self {
        self.looping = looping;
        self
    }

    /// How far through the clip it is, from 0 to 1.
    pub(crate) fn phase(&self) -> f64 {
        if self.duration() > 0.0 { self.now() / self.duration() } else { 0.0 }
    }

    pub(crate) fn set_phase(&mut self, phase: f64) {
        self.time = phase * self.duration();
        if self.state == State::New && phase > 0.0 {
            self.state = State::Playing;
        }
    }

    pub(crate) fn duration(&self) -> f64 {
        self.clip.duration().into()
    }

    fn now(&self) -> f64 {
        let duration = self.duration();
        if self.state == State::New && self.speed < 0.0 {
            duration
        } else if self.looping && duration > 0.0 && !(0.0..=duration).contains(&self.time) {
            self.time.rem_euclid(duration)
        } else {
            self.time.clamp(0.0, duration)
        }
    }

    /// Moves by `seconds` of the clip, gives `passed` each stretch on the way, and says if it has just finished.
    pub(crate) fn step(&mut self, seconds: f64, mut passed: impl FnMut(&Arc<BoundClip>, Stretch)) -> bool {
        if seconds == 0.0 {
            return false;
        }
        let (duration, before) = (self.duration(), self.state);
        let (start, end) = if seconds > 0.0 { (0.0, duration) } else { (duration, 0.0) };
        let (from, starts) = (self.now(), matches!(before, State::New | State::Sought));
        let overshoot = seconds.abs() - (end - from).abs();
        let to = if overshoot < 0.0 { from + seconds } else { end };
        passed(&self.clip, Stretch { from, to, starts });
        (self.time, self.state) = (to, State::Playing);

        if overshoot >= 0.0 && !self.looping {
            self.state = State::Finished;
            return before != State::Finished || from != end;
        }
        if overshoot >= 0.0 && duration > 0.0 {
            let rest = overshoot % duration;
            for _ in 0..((overshoot - rest) / duration).round().min(MOST_LOOPS) as u32 {
                passed(&self.clip, Stretch { from: start, to: end, starts: true });
            }
            self.time = start + rest.copysign(seconds);
            passed(&self.clip, Stretch { from: start, to: self.time, starts: true });
        }
        false
    }
}
