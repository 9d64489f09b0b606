//! Finds a chunk by its coordinates in constant time, however far apart chunks lie.
//!
//! Loaded chunks are placed by a minimal perfect hash, which sends any other key to some slot too, so the key is
//! checked. Chunks that are made later follow them, and are found through an ordinary map: the overlay.

use foldhash::HashMap;
use glam::IVec3;
use ptr_hash::{DefaultPtrHash, PtrHashParams, hash::StrongerIntHash};

use crate::{BlockBox, Brick, mask::Wall, sight::Openings};

/// The search for a perfect hash can fail for a few keys, and a map of so few is as quick.
const FEWEST_TO_HASH: usize = 512;

type PerfectHash = DefaultPtrHash<StrongerIntHash, u64>;

#[derive(Clone)]
pub(crate) struct Chunk {
    pub position: IVec3,
    pub brick: Brick,
    /// By face: the outermost cells that hide their neighbours.
    pub walls: [Wall; 6],
    pub openings: Openings,
}

#[derive(Clone, Default)]
pub(crate) struct Directory {
    hash: Option<PerfectHash>,
    /// Of the chunks that the hash places.
    keys: Vec<u64>,
    overlay: HashMap<u64, u32>,
    chunks: Vec<Chunk>,
}

/// 22 bits each for x and z, and 20 for y.
#[inline]
fn key(chunk: IVec3) -> Option<u64> {
    let (bounds, low) =
        (BlockBox::WORLD.chunks(), |number: i32, bits: u32| number as u64 & ((1 << bits) - 1));
    bounds.contains(chunk).then(|| low(chunk.x, 22) | low(chunk.z, 22) << 22 | low(chunk.y, 20) << 44)
}

impl Directory {
    /// The chunks are inside [`BlockBox::WORLD`], and no two are in one place.
    pub fn new(mut chunks: Vec<Chunk>) -> Self {
        chunks.shrink_to_fit();
        let keys_of = |chunks: &[Chunk]| chunks.iter().filter_map(|chunk| key(chunk.position)).collect();
        let keys: Vec<u64> = keys_of(&chunks);
        let hash =
            (keys.len() >= FEWEST_TO_HASH).then(|| PerfectHash::try_new(&keys, PtrHashParams::default()));
        match hash.flatten() {
            Some(hash) => {
                chunks.sort_by_cached_key(|chunk| key(chunk.position).map(|key| hash.index(&key)));
                Self { hash: Some(hash), keys: keys_of(&chunks), overlay: HashMap::default(), chunks }
            }
            None => Self { overlay: keys.into_iter().zip(0..).collect(), chunks, ..Self::default() },
        }
    }

    #[inline]
    fn slot(&self, chunk: IVec3) -> Option<usize> {
        let key = key(chunk)?;
        let placed = self.hash.as_ref().map(|hash| hash.index(&key)).filter(|&slot| self.keys[slot] == key);
        placed.or_else(|| self.overlay.get(&key).map(|&slot| slot as usize))
    }

    #[inline]
    pub fn get(&self, chunk: IVec3) -> Option<&Chunk> {
        self.slot(chunk).map(|slot| &self.chunks[slot])
    }

    pub fn get_mut(&mut self, chunk: IVec3) -> Option<&mut Chunk> {
        self.slot(chunk).map(|slot| &mut self.chunks[slot])
    }

    /// The chunk, which is made of air if it is new. Nothing outside [`BlockBox::WORLD`].
    pub fn get_or_add(&mut self, position: IVec3) -> Option<&mut Chunk> {
        if self.slot(position).is_none() {
            self.overlay.insert(key(position)?, self.chunks.len() as u32);
            let (brick, walls) = (Brick::air(), Default::default());
            self.chunks.push(Chunk { position, brick, walls, openings: Openings::ALL });
        }
        self.get_mut(position)
    }

    pub fn chunks(&self) -> &[Chunk] {
        &self.chunks
    }

    pub fn into_chunks(self) -> Vec<Chunk> {
        self.chunks
    }

    pub fn heap_bytes(&self) -> usize {
        let hash_bits =
            self.hash.as_ref().map_or(0.0, |hash| hash.bits_per_element().0 + hash.bits_per_element().1);
        (hash_bits * self.keys.len() as f64 / 8.0) as usize
            + self.keys.capacity() * size_of::<u64>()
            + self.overlay.capacity() * (size_of::<(u64, u32)>() + 1)
            + self.chunks.capacity() * size_of::<Chunk>()
            + self.chunks.iter().map(|chunk| chunk.brick.heap_bytes()).sum::<usize>()
    }
}
