//! Finds a chunk by its coordinates in constant time, however far apart chunks lie.
//!
//! Loaded chunks are placed by a minimal perfect hash, which sends any other key to some slot too, so the key is
//! checked. Chunks that are made later follow them, and are found through an ordinary map: the overlay.

use foldhash::HashMap;
use glam::IVec3;
use ptr_hash::{DefaultPtrHash, PtrHashParams, hash::StrongerIntHash};

use crate::{BlockBox, Brick, chunk_of, mask::Wall, sight::Openings};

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
    let [x, y, z] =
        chunk.wrapping_sub(chunk_of(BlockBox::WORLD.min)).to_array().map(|it| u64::from(it as u32));
    ((x | z) >> 22 | y >> 20 == 0).then_some(x | z << 22 | y << 44)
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

    #[inline(always)]
    fn slot(&self, chunk: IVec3) -> Option<usize> {
        let key = key(chunk)?;
        match self.hash.as_ref().map(|hash| hash.index(&key)) {
            Some(slot) if self.keys[slot] == key => Some(slot),
            _ if self.overlay.is_empty() => None,
            _ => self.slot_in_overlay(key),
        }
    }

    // Apart, so that the rest is small enough to be inlined in every query.
    #[inline(never)]
    fn slot_in_overlay(&self, key: u64) -> Option<usize> {
        self.overlay.get(&key).map(|&slot| slot as usize)
    }

    #[inline(always)]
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
