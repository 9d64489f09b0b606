//! When ticks and frames are due.

use std::time::{Duration, Instant};

const PERIOD: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// Ticks that are made up for at once. After a longer stall the game slows down instead, or it would never catch up.
const MOST_TICKS_A_FRAME: u32 = 15;

pub struct Pace {
    next_tick: Instant,
    next_frame: Instant,
}

impl Pace {
    pub fn starting(now: Instant) -> Self {
        Self { next_tick: now, next_frame: now }
    }

    /// Whether a tick is due, which then counts as done.
    pub fn take_tick(&mut self, now: Instant) -> bool {
        self.next_tick =
            self.next_tick.max(now.checked_sub(PERIOD * (MOST_TICKS_A_FRAME - 1)).unwrap_or(now));
        let is_due = self.next_tick <= now;
        self.next_tick += PERIOD * u32::from(is_due);
        is_due
    }

    /// Whether a frame is due, when there is to be one in every `period`.
    pub fn take_frame(&mut self, now: Instant, period: Duration) -> bool {
        let is_due = self.next_frame <= now;
        if is_due {
            self.next_frame = (self.next_frame + period).max(now);
        }
        is_due
    }

    /// How far the picture is on its way from the tick before the last to the last.
    pub fn share(&self, now: Instant) -> f32 {
        (1.0 - self.next_tick.saturating_duration_since(now).div_duration_f32(PERIOD)).max(0.0)
    }

    /// How long it is until a frame is due.
    pub fn until_frame(&self, now: Instant) -> Duration {
        self.next_frame.saturating_duration_since(now)
    }

    pub fn next_tick(&self) -> Instant {
        self.next_tick
    }

    pub fn next_due(&self) -> Instant {
        self.next_tick.min(self.next_frame)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_picture_keeps_to_the_clock_at_any_frame_rate() {
        for rate in [5, 24, 59, 60, 144, 1000] {
            let (start, mut ticks) = (Instant::now(), 0);
            let mut pace = Pace::starting(start);
            for frame in 0..rate * 3 {
                let seconds = f64::from(frame) / f64::from(rate);
                let now = start + Duration::from_secs_f64(seconds);
                while pace.take_tick(now) {
                    ticks += 1;
                }
                let shown = f64::from(ticks - 1) + f64::from(pace.share(now));
                assert!((shown - seconds * 60.0).abs() < 1e-3, "{rate}: {shown} at {seconds}");
            }
        }
    }

    #[test]
    fn a_long_stall_is_not_made_up_for() {
        let start = Instant::now();
        let (mut pace, later) = (Pace::starting(start), start + Duration::from_secs(10));
        assert_eq!(std::iter::from_fn(|| pace.take_tick(later).then_some(())).count(), 15);
    }

    #[test]
    fn frames_come_at_their_own_rate() {
        let (start, period) = (Instant::now(), Duration::from_millis(7));
        let mut pace = Pace::starting(start);
        let frames = (0..700).filter(|&at| pace.take_frame(start + Duration::from_millis(at), period));
        assert_eq!(frames.count(), 100);
    }
}
