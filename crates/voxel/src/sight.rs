//! Finds the chunks that may be seen from a point, leaving out caves and rooms that no line of sight can reach.
//!
//! A straight line never turns back on an axis, and inside a chunk it stays in one open space. So the walk steps
//! only away from the eye, and leaves a chunk only by a side that is connected to one that it came in by. It finds
//! every chunk that can be seen, and some that cannot.

use glam::{DVec3, IVec3};

use crate::{
    BlockBox, CHUNK_SIDE, Face, World,
    mask::{FIRST_COLUMN, LAST_COLUMN, Mask},
};

/// For each side of a chunk, a bit for each side that open space connects it to.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) struct Openings([u8; 6]);

impl Openings {
    pub const ALL: Self = Self([63; 6]);

    /// Floods each space between the `hiding` cells in turn, a word at a time.
    pub fn through(hiding: &Mask) -> Self {
        let (mut dry, mut openings) = (hiding.map(|word| !word), [0; 6]);
        for start in 0..64 {
            while dry[start] != 0 {
                let sides = flood(&mut dry, start);
                (0..6).filter(|side| sides >> side & 1 == 1).for_each(|side| openings[side] |= sides);
            }
        }
        Self(openings)
    }

    fn exits(self, entrances: u8) -> u8 {
        (0..6).filter(|side| entrances >> side & 1 == 1).fold(0, |exits, side| exits | self.0[side])
    }
}

/// Takes out of `dry` the space that holds the first cell of the word `start`, and gives the sides that it touches.
fn flood(dry: &mut Mask, start: usize) -> u8 {
    let (mut seeds, mut waiting, mut sides) = ([0; 64], 1u64 << start, 0);
    seeds[start] = 1 << dry[start].trailing_zeros();
    while waiting != 0 {
        let word = waiting.trailing_zeros() as usize;
        waiting &= waiting - 1;
        let (mut wet, mut before) = (seeds[word] & dry[word], 0);
        while wet != before {
            before = wet;
            wet |= dry[word] & (wet << 1 & !FIRST_COLUMN | wet >> 1 & !LAST_COLUMN | wet << 16 | wet >> 16);
        }
        dry[word] &= !wet;
        sides |= u8::from(wet & FIRST_COLUMN != 0) << Face::West as u8
            | u8::from(wet & LAST_COLUMN != 0) << Face::East as u8;
        let spills = [
            (Face::Down, word >= 4, word.wrapping_sub(4), wet),
            (Face::Up, word < 60, word + 4, wet),
            (Face::North, word & 3 != 0, word.wrapping_sub(1), wet << 48),
            (Face::South, word & 3 != 3, word + 1, wet >> 48),
        ];
        for (face, is_inside, next, cells) in spills {
            if !is_inside {
                sides |= u8::from(cells != 0) << face as u8;
            } else if cells & dry[next] != 0 {
                seeds[next] |= cells;
                waiting |= 1 << next;
            }
        }
    }
    sides
}

/// Room for the walk, which allocates nothing once it has grown. Keep one for each view.
#[derive(Default)]
pub struct Sight {
    /// For each chunk of the walked box, the sides that it was entered by. All zero between walks.
    entrances: Vec<u8>,
    queue: Vec<IVec3>,
    found: Vec<IVec3>,
}

/// Over a box of more chunks than this, only those within `NEARBY` of the eye are walked.
const LARGEST_WALK: i64 = 1 << 21;
const NEARBY: i32 = 48;

impl Sight {
    /// The stored chunks that may be seen from `eye`, roughly nearest first. A sun is an eye that is very far away.
    ///
    /// `in_view` tests a chunk against the frustum, which must begin at the eye: the walk does not pass through a
    /// chunk that fails.
    pub fn look(&mut self, world: &World, eye: DVec3, mut in_view: impl FnMut(IVec3) -> bool) -> &[IVec3] {
        self.found.clear();
        let Some(whole) = world.chunk_bounds() else { return &[] };
        // From outside, the walk starts in an empty shell around the world, on the eye's side of it.
        let start = (eye / f64::from(CHUNK_SIDE)).floor().as_ivec3().clamp(whole.min - 1, whole.max + 1);
        let size = (whole.max - whole.min + 2).as_i64vec3();
        let nearby = BlockBox { min: start - NEARBY, max: start + NEARBY };
        let is_vast = (size.x * size.z).saturating_mul(size.y) > LARGEST_WALK;
        let inner = whole.intersection(nearby).filter(|_| is_vast).unwrap_or(whole);
        self.walk(world, start, inner, &mut in_view);
        if is_vast {
            let stored = world.bricks().map(|(chunk, _)| chunk);
            self.found.extend(stored.filter(|&chunk| !inner.contains(chunk) && in_view(chunk)));
        }
        &self.found
    }

    fn walk(&mut self, world: &World, start: IVec3, inner: BlockBox, mut in_view: impl FnMut(IVec3) -> bool) {
        let walked = inner.union(BlockBox::at(start));
        let size = (walked.max - walked.min + 1).as_i64vec3();
        let slot = |chunk: IVec3| {
            let from = (chunk - walked.min).as_i64vec3();
            (from.x + size.x * (from.z + size.z * from.y)) as usize
        };
        self.entrances.resize(self.entrances.len().max(size.element_product() as usize), 0);
        self.queue.push(start);
        // The queue is in order of steps from the start, so a chunk has all its entrances before its turn comes.
        let mut next = 0;
        while let Some(&chunk) = self.queue.get(next) {
            next += 1;
            let entrances = std::mem::take(&mut self.entrances[slot(chunk)]);
            let is_seen = !inner.contains(chunk) || in_view(chunk);
            if !is_seen && chunk != start {
                continue;
            }
            let stored = world.directory.get(chunk).filter(|_| inner.contains(chunk));
            self.found.extend(stored.filter(|_| is_seen).map(|stored| stored.position));
            let exits =
                stored.filter(|_| chunk != start).map_or(63, |stored| stored.openings.exits(entrances));
            for face in Face::ALL.into_iter().filter(|&face| exits >> face as u8 & 1 == 1) {
                let beyond = chunk + face.normal();
                if (chunk - start).dot(face.normal()) >= 0 && walked.contains(beyond) {
                    let entrances = &mut self.entrances[slot(beyond)];
                    if *entrances == 0 {
                        self.queue.push(beyond);
                    }
                    *entrances |= 1 << face.opposite() as u8;
                }
            }
        }
        self.queue.clear();
    }
}

impl World {
    /// Whether an opaque cube may lie within `reach` of a point. A camera there may see through the backs of
    /// faces, and so into chunks that [`Sight`] would leave out.
    pub fn walls_in(&self, point: DVec3, reach: f64) -> bool {
        const MOST_TESTED: f64 = 4.0;
        let near =
            BlockBox { min: (point - reach).floor().as_ivec3(), max: (point + reach).floor().as_ivec3() };
        let near = self.chunk_bounds().and_then(|chunks| chunks.blocks().intersection(near));
        near.is_some_and(|near| {
            reach > MOST_TESTED || near.iter().any(|block| self.hides_neighbours(self.block(block)))
        })
    }
}
