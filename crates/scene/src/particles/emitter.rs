//! One node's particles.
//!
//! A tick's births are due before game code has moved the node, and belong along the way that it then moves. So they
//! are kept in the node's space until the tick is over, and placed anew whenever a picture is wanted before that.
//! Placing depends on nothing but the node's last place and its present one, so pictures change nothing.

use glam::{Affine3A, Vec3, Vec4};
use maquette_format::{ParticleSpace, Particles, limits};
use maquette_frame::Table;

use super::{
    births::{Nursery, Schedule},
    motion::{Birth, Reach, clock_at, growth},
    ring::Ring,
};

/// The table that rings lie in, and how many particles all of them have room for.
pub struct Room<'a> {
    pub table: &'a mut Table<Vec4>,
    pub held: &'a mut usize,
}

#[derive(Default)]
pub struct Emitter {
    pub ring: Ring,
    pub schedule: Schedule,
    /// Whether particles have had to make room for others, or found none.
    pub has_overflowed: bool,
    seed: u64,
    seconds: f64,
    /// Those of the present tick.
    step: f32,
    /// Where the node was when the last tick ended, and where it was last seen.
    before: Option<Affine3A>,
    last: Option<Affine3A>,
    /// This tick's births: each one's number, and the share of the tick that had passed.
    fresh: Vec<(u64, f32, Birth)>,
    fresh_reach: Reach,
    /// The way along which they were last placed, and the velocity that they took from it.
    placed_for: Option<([Affine3A; 2], Vec3)>,
    ages: Vec<f64>,
}

fn placed(birth: Birth, matrix: &Affine3A) -> Birth {
    Birth {
        position: matrix.transform_point3(birth.position),
        velocity: matrix.transform_vector3(birth.velocity),
        scale: birth.scale * growth(matrix),
        ..birth
    }
}

/// From the node's space to its particles'.
fn frame_of(settings: &Particles, world: Affine3A) -> Affine3A {
    if settings.space == ParticleSpace::Local { Affine3A::IDENTITY } else { world }
}

impl Emitter {
    pub fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    /// Its clock, `lag` seconds ago.
    pub fn clock(&self, lag: f32) -> u32 {
        clock_at(self.seconds - f64::from(lag.min(self.step)))
    }

    pub fn alive(&self, table: &Table<Vec4>) -> usize {
        let (births, clock) =
            (self.ring.numbers.clone().map(|number| self.ring.get(number, table)), self.clock(0.0));
        births.filter(|birth| birth.age(clock) < birth.lifetime).count()
    }

    pub fn reach(&self) -> Reach {
        self.ring.reach().union(self.fresh_reach)
    }

    pub fn clear(&mut self, room: &mut Room) {
        self.ring.clear(room.held, room.table);
        (self.fresh, self.fresh_reach, self.before) = Default::default();
    }

    /// Starts a run, with its first burst.
    pub fn start(&mut self, settings: &Particles, room: &mut Room) {
        self.schedule = Schedule::default();
        self.bear(settings, settings.prewarm.into(), false, room);
    }

    /// Begins a tick of `seconds`. A node that has come since the last one ended is at `world`.
    pub fn advance(
        &mut self,
        settings: &Particles,
        world: impl Fn() -> Affine3A,
        seconds: f32,
        room: &mut Room,
    ) {
        if self.last.is_none() || (self.placed_for.is_none() && !self.fresh.is_empty()) {
            self.settle(settings, world(), true, room.table);
        }
        self.before = self.last;
        self.close_tick();
        // A picture may show any moment of the tick that begins.
        self.ring.retire(self.clock(0.0), room.held, room.table);
        (self.step, self.seconds) = (seconds, self.seconds + f64::from(seconds));
        if settings.emitting {
            self.bear(settings, seconds.into(), true, room);
        }
    }

    fn close_tick(&mut self) {
        if !self.fresh.is_empty() {
            self.ring.include(std::mem::take(&mut self.fresh_reach));
        }
        let count = self.fresh.len();
        self.fresh.clear();
        // A prewarm's or a burst's room is not kept.
        self.fresh.shrink_to(4 * count.max(256));
        self.ages.shrink_to(4 * count.max(256));
    }

    fn reserve(&mut self, count: usize, room: &mut Room) -> std::ops::Range<u64> {
        let wanted = self.ring.len() + count;
        let numbers = self.ring.extend(count, room.held, room.table);
        self.has_overflowed |= self.ring.len() < wanted;
        numbers
    }

    fn bear(&mut self, settings: &Particles, seconds: f64, is_along_way: bool, room: &mut Room) {
        self.schedule.advance(settings, seconds, limits::EMITTER_PARTICLES + 1, &mut self.ages);
        if self.ages.is_empty() {
            return;
        }
        let (numbers, nursery) = (self.reserve(self.ages.len(), room), Nursery::new(settings, self.seed));
        let left_out = self.ages.len() - (numbers.end - numbers.start) as usize;
        for (number, &age) in numbers.zip(&self.ages[left_out..]) {
            let birth = nursery.make(number, clock_at(self.seconds - age));
            self.ring.set(number, birth, room.table);
            self.fresh.push((number, if is_along_way { 1.0 - (age / seconds) as f32 } else { 1.0 }, birth));
        }
        // So that an emitter which is started again and again in one tick does not pile them up.
        self.fresh.drain(..self.fresh.partition_point(|fresh| fresh.0 < self.ring.numbers.start));
        self.placed_for = None;
    }

    /// Makes particles now, where the node is now.
    pub fn burst(&mut self, settings: &Particles, count: usize, world: Affine3A, room: &mut Room) {
        let (nursery, frame, mut reach) =
            (Nursery::new(settings, self.seed), frame_of(settings, world), Reach::default());
        let carried = self.carried(settings, world);
        for number in self.reserve(count, room) {
            let mut birth = placed(nursery.make(number, self.clock(0.0)), &frame);
            birth.velocity += carried;
            self.ring.set(number, birth, room.table);
            reach = reach.union(birth.reach());
        }
        self.ring.include(reach);
    }

    fn carried(&self, settings: &Particles, world: Affine3A) -> Vec3 {
        let moved = frame_of(settings, world).translation
            - frame_of(settings, self.before.unwrap_or(world)).translation;
        if self.step > 0.0 { (moved * (settings.inherit_velocity / self.step)).into() } else { Vec3::ZERO }
    }

    /// Places this tick's births along the node's way to `world`. One that has `jumped` there leaves no trail.
    pub fn settle(&mut self, settings: &Particles, world: Affine3A, jumped: bool, table: &mut Table<Vec4>) {
        self.last = Some(world);
        let (from, to) =
            (frame_of(settings, self.before.filter(|_| !jumped).unwrap_or(world)), frame_of(settings, world));
        let carried = if jumped { Vec3::ZERO } else { self.carried(settings, world) };
        if self.placed_for.replace(([from, to], carried)) == Some(([from, to], carried)) {
            return;
        }
        self.fresh_reach = Reach::default();
        for &(number, share, birth) in &self.fresh {
            let mut made = placed(birth, &to);
            if from != to {
                let earlier = placed(birth, &from);
                made.position = earlier.position.lerp(made.position, share);
                made.velocity = earlier.velocity.lerp(made.velocity, share) + carried;
            }
            self.ring.set(number, made, table);
            self.fresh_reach = self.fresh_reach.union(made.reach());
        }
    }
}
