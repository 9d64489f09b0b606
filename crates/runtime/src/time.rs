//! Game time, the calendar's time and chance: all that a game may know of them is counted in ticks.

use maquette_format::{Problem, Result};

use crate::Engine;

/// The seconds in one tick. A game advances by sixty a second, however fast it is drawn.
pub const TICK: f32 = 1.0 / TICKS_A_SECOND as f32;
pub const TICKS_A_SECOND: u32 = 60;
/// Beyond this, one step is too long for physics to mean anything.
const FASTEST: f32 = 16.0;
/// The start of 2000, which is when a run without a window begins.
const FIXED_CLOCK: f64 = 946_684_800.0;

pub struct Time {
    pub ticks: u64,
    /// The Unix time at which the count of ticks was zero.
    pub origin: f64,
    /// In ticks, so that it is exact at the usual speed.
    played: f64,
    /// This tick's speed; the two below are wishes for the next.
    speed: f32,
    scale: f32,
    paused: bool,
}

impl Default for Time {
    fn default() -> Self {
        Self { ticks: 0, origin: FIXED_CLOCK, played: 0.0, speed: 1.0, scale: 1.0, paused: false }
    }
}

impl Time {
    pub fn begin_tick(&mut self) {
        self.ticks += 1;
        self.speed = if self.paused { 0.0 } else { self.scale };
        self.played += f64::from(self.speed);
    }
}

/// SplitMix64. It is written out because an old recording's seed must give the same numbers in later builds.
#[derive(Default)]
pub struct Chance {
    pub seed: u64,
    pub drawn: u64,
    /// Whether the game has chosen the seed, so that a window leaves it alone.
    pub is_chosen: bool,
}

impl Engine {
    /// How many ticks have begun. They go on during a pause.
    pub fn ticks(&self) -> u64 {
        self.time.ticks
    }

    /// The seconds of game time so far: the sum of every tick's [`delta`](Self::delta).
    pub fn time(&self) -> f64 {
        self.time.played / f64::from(TICKS_A_SECOND)
    }

    /// The seconds of game time in this tick: [`TICK`] times the time scale, or 0 in a pause.
    pub fn delta(&self) -> f32 {
        self.time.speed * TICK
    }

    /// Stops game time from the next tick on, or lets it run. Input, the HUD and game code go on.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// engine.set_paused(true);
    /// engine.tick();
    /// assert_eq!((engine.ticks(), engine.time()), (1, 0.0));
    /// ```
    pub fn set_paused(&mut self, paused: bool) {
        self.time.paused = paused;
    }

    /// Whether game time is [stopped](Self::set_paused).
    pub fn is_paused(&self) -> bool {
        self.time.paused
    }

    /// Sets how fast game time runs from the next tick on, from 0 to 16. There are still sixty ticks a second.
    pub fn set_time_scale(&mut self, scale: f32) -> Result<()> {
        if !(0.0..=FASTEST).contains(&scale) {
            let fix = format!("use a number from 0 to {FASTEST}");
            return Err(Problem::invalid(format!("the time scale cannot be {scale}"), fix));
        }
        self.time.scale = scale;
        Ok(())
    }

    /// How fast game time runs; 1 at first.
    pub fn time_scale(&self) -> f32 {
        self.time.scale
    }

    /// Seconds since 1970: the time when the window opened, plus the ticks since. A replay has its recording's,
    /// and any other run without a window starts at the beginning of 2000.
    pub fn clock(&self) -> f64 {
        self.time.origin + self.time.ticks as f64 / f64::from(TICKS_A_SECOND)
    }

    /// The next random number, from 0 up to but not including 1.
    pub fn random(&mut self) -> f64 {
        self.chance.drawn += 1;
        let mut bits = self.chance.seed.wrapping_add(self.chance.drawn.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((bits ^ bits >> 31) >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// What the random numbers follow from. It is new for each window, a replay has its recording's, and it is
    /// otherwise 0.
    pub fn seed(&self) -> u64 {
        self.chance.seed
    }

    /// Starts the random numbers anew.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// let mut roll = || {
    ///     engine.set_seed(7);
    ///     engine.random()
    /// };
    /// assert_eq!(roll(), roll());
    /// ```
    pub fn set_seed(&mut self, seed: u64) {
        self.chance = Chance { seed, drawn: 0, is_chosen: true };
    }
}
