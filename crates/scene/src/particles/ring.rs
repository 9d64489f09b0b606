//! An emitter's particles, oldest first, in a ring within the table of poses. Only pages with new births go to the
//! GPU. One that dies before an older one stays in the ring, unseen, until that one has gone.

use std::{collections::VecDeque, ops::Range};

use glam::Vec4;
use maquette_format::limits;
use maquette_frame::Table;

use super::motion::{Birth, Reach};

const SMALLEST: usize = 16;
/// The particles are bounded in about this many groups, so that the box shrinks as they die.
const GROUPS: u64 = 8;

#[derive(Default)]
pub struct Ring {
    /// The first row.
    pub start: u32,
    /// Zero or a power of two.
    capacity: usize,
    /// Particles are numbered from the emitter's first.
    pub numbers: Range<u64>,
    /// Each group's numbers, and its reach.
    groups: VecDeque<(Range<u64>, Reach)>,
}

impl Ring {
    pub fn len(&self) -> usize {
        (self.numbers.end - self.numbers.start) as usize
    }

    fn row(&self, number: u64) -> u32 {
        self.start + ((number as usize & (self.capacity - 1)) * Birth::ROWS) as u32
    }

    pub fn get(&self, number: u64, table: &Table<Vec4>) -> Birth {
        *bytemuck::from_bytes(bytemuck::cast_slice(&table[self.row(number) as usize..][..Birth::ROWS]))
    }

    /// Does nothing for one that has had to make room.
    pub fn set(&self, number: u64, birth: Birth, table: &mut Table<Vec4>) {
        if self.numbers.contains(&number) {
            table
                .rows_mut(self.row(number), Birth::ROWS)
                .copy_from_slice(&bytemuck::cast::<_, [Vec4; Birth::ROWS]>(birth));
        }
    }

    /// Makes room for `count` more particles, out of what `held` leaves of the scene's limit and then in place of the
    /// oldest. Returns the numbers of those that fit, which must be [`set`](Self::set).
    pub fn extend(&mut self, count: usize, held: &mut usize, table: &mut Table<Vec4>) -> Range<u64> {
        let spare = limits::PARTICLES - *held + self.capacity;
        let most = spare.checked_ilog2().map_or(0, |bits| 1 << bits).min(limits::EMITTER_PARTICLES);
        let capacity = (self.len() + count).max(SMALLEST).next_power_of_two().min(most);
        if count > 0 && capacity > self.capacity {
            self.resize(capacity, held, table);
        }
        let added = self.numbers.end..self.numbers.end + count.min(self.capacity) as u64;
        self.numbers = self.numbers.start.max(added.end.saturating_sub(self.capacity as u64))..added.end;
        added
    }

    fn resize(&mut self, capacity: usize, held: &mut usize, table: &mut Table<Vec4>) {
        let births = Vec::from_iter(self.numbers.clone().map(|number| self.get(number, table)));
        table.free(self.start, self.capacity * Birth::ROWS);
        *held = *held + capacity - self.capacity;
        (self.start, self.capacity) = (table.allocate(capacity * Birth::ROWS), capacity);
        self.numbers.clone().zip(births).for_each(|(number, birth)| self.set(number, birth, table));
    }

    /// Drops the oldest while they are dead at `clock`, and gives back room that has become far too much.
    pub fn retire(&mut self, clock: u32, held: &mut usize, table: &mut Table<Vec4>) {
        let is_alive = |&number: &u64| {
            let birth = self.get(number, table);
            birth.age(clock) < birth.lifetime
        };
        self.numbers.start = self.numbers.clone().find(is_alive).unwrap_or(self.numbers.end);
        self.groups.retain(|(numbers, _)| numbers.end > self.numbers.start);
        if self.capacity > 16 * self.len().max(SMALLEST) {
            self.resize((2 * self.len()).max(SMALLEST).next_power_of_two(), held, table);
        }
    }

    pub fn clear(&mut self, held: &mut usize, table: &mut Table<Vec4>) {
        self.numbers.start = self.numbers.end;
        self.groups.clear();
        self.resize(0, held, table);
    }

    /// Notes how far some of the latest particles reach.
    pub fn include(&mut self, reach: Reach) {
        let (end, share) = (self.numbers.end, self.len() as u64 / GROUPS);
        match self.groups.back_mut() {
            Some((numbers, all)) if numbers.end - numbers.start <= share => {
                (numbers.end, *all) = (end, all.union(reach))
            }
            last => {
                let start = last.map_or(self.numbers.start, |last| last.0.end);
                self.groups.push_back((start..end, reach));
            }
        }
    }

    pub fn reach(&self) -> Reach {
        self.groups.iter().fold(Reach::default(), |all, group| all.union(group.1))
    }

    /// The places in the ring that are in use, oldest first.
    pub fn spans(&self) -> [Range<u32>; 2] {
        let first = self.numbers.start as usize & self.capacity.wrapping_sub(1);
        let before_wrap = self.len().min(self.capacity.saturating_sub(first));
        [first as u32..(first + before_wrap) as u32, 0..(self.len() - before_wrap) as u32]
    }
}
