//! The blocks of one chunk: a palette, and each cell's index into it.
//!
//! Indices are kept as bit planes. Each run of 64 cells has one word for each bit of its largest index, and the
//! commonest block has index 0, so plain stone or air takes no room. "Which cells hold this block" is then a few
//! word operations for 64 cells, which is what the mesher asks.

use crate::{
    BlockId, CHUNK_CELLS,
    mask::{EMPTY, FULL, Mask},
};

pub(crate) const RUNS: usize = 64;
/// Bits in an index. An edit can leave some unused entries in a palette, so this is one more than 4,096 need.
pub(crate) const MAX_DEPTH: usize = 13;
/// A palette that grows by edits is rid of its unused entries at each multiple of this length.
const TIDY_EVERY: usize = 32;

#[derive(Clone, Debug)]
pub struct Brick {
    /// Where each run's words start in `planes`, and where the last one's end.
    starts: [u16; RUNS + 1],
    planes: Vec<u64>,
    palette: Vec<BlockId>,
}

impl Brick {
    pub(crate) fn air() -> Self {
        Self::from_parts(vec![BlockId::AIR], &[0; RUNS], &[])
    }

    pub(crate) fn from_parts(palette: Vec<BlockId>, depths: &[u8; RUNS], planes: &[u64]) -> Self {
        let mut starts = [0; RUNS + 1];
        for (run, &depth) in depths.iter().enumerate() {
            starts[run + 1] = starts[run] + u16::from(depth);
        }
        Self { starts, planes: planes.to_vec(), palette }
    }

    pub(crate) fn from_cells(cells: &[u16; CHUNK_CELLS]) -> Self {
        let mut ranks = vec![0u16; usize::from(cells.iter().copied().max().unwrap_or(0)) + 1];
        for run in cells.chunk_by(|a, b| a == b) {
            ranks[usize::from(run[0])] += run.len() as u16;
        }
        let mut palette: Vec<BlockId> =
            (0..ranks.len()).filter(|&id| ranks[id] > 0).map(|id| BlockId(id as u16)).collect();
        palette.sort_by_key(|id| std::cmp::Reverse(ranks[id.index()]));
        for (rank, id) in palette.iter().enumerate() {
            ranks[id.index()] = rank as u16;
        }

        let (mut depths, mut planes) = ([0; RUNS], Vec::new());
        for (run, depth) in cells.as_chunks::<64>().0.iter().zip(&mut depths) {
            let indices = run.map(|id| ranks[usize::from(id)]);
            *depth = depth_of(indices.iter().fold(0, |all, &index| all | usize::from(index))) as u8;
            planes.extend((0..*depth).map(|bit| {
                indices.iter().rev().fold(0, |word, index| word << 1 | u64::from(index >> bit & 1))
            }));
        }
        Self::from_parts(palette, &depths, &planes)
    }

    /// Every block that is in the brick, and perhaps some that were before an edit.
    pub fn palette(&self) -> &[BlockId] {
        &self.palette
    }

    pub(crate) fn planes(&self) -> &[u64] {
        &self.planes
    }

    pub(crate) fn depths(&self) -> impl Iterator<Item = u8> {
        self.starts.windows(2).map(|ends| (ends[1] - ends[0]) as u8)
    }

    #[inline]
    fn run(&self, run: usize) -> std::ops::Range<usize> {
        usize::from(self.starts[run])..usize::from(self.starts[run + 1])
    }

    /// The block in a cell, which [`cell_index`](crate::cell_index) gives.
    #[inline]
    pub fn get(&self, cell: usize) -> BlockId {
        let words = self.planes[self.run(cell >> 6 & 63)].iter().rev();
        self.palette[words.fold(0, |index, word| index << 1 | (word >> (cell & 63) & 1) as usize)]
    }

    pub(crate) fn set(&mut self, cell: usize, id: BlockId) {
        let index = self.palette.iter().position(|&known| known == id).unwrap_or_else(|| {
            if self.palette.len().is_multiple_of(TIDY_EVERY) {
                *self = Self::from_cells(&std::array::from_fn(|cell| self.get(cell).0));
            }
            self.palette.push(id);
            self.palette.len() - 1
        });
        let words = self.run(cell >> 6);
        let missing = depth_of(index).saturating_sub(words.len());
        if missing > 0 {
            self.planes.splice(words.end..words.end, std::iter::repeat_n(0, missing));
            self.starts[(cell >> 6) + 1..].iter_mut().for_each(|start| *start += missing as u16);
        }
        for (bit, word) in self.planes[words.start..words.end + missing].iter_mut().enumerate() {
            *word = *word & !(1 << (cell & 63)) | ((index >> bit & 1) as u64) << (cell & 63);
        }
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.planes.capacity() * size_of::<u64>() + self.palette.capacity() * size_of::<BlockId>()
    }
}

fn depth_of(index: usize) -> usize {
    (usize::BITS - index.leading_zeros()) as usize
}

/// Whether every index that one run's `words` hold is below `limit`.
pub(crate) fn indices_are_below(words: &[u64], limit: usize) -> bool {
    let at_least = |so_far: u64, (bit, word): (usize, &u64)| {
        if limit >> bit & 1 == 1 { so_far & word } else { so_far | word }
    };
    limit >> words.len() != 0 || words.iter().enumerate().fold(!0, at_least) == 0
}

/// A brick's planes, each filled out to the whole chunk.
#[derive(Default)]
pub(crate) struct Planes(Vec<Mask>);

impl Planes {
    pub fn load(&mut self, brick: &Brick) {
        let depth = depth_of(brick.palette.len() - 1);
        self.0.clear();
        self.0.resize(depth, EMPTY);
        // Without a branch on each run's depth, which cannot be predicted.
        for (bit, plane) in self.0.iter_mut().enumerate() {
            for (word, ends) in plane.iter_mut().zip(brick.starts.windows(2)) {
                let at = usize::from(ends[0]) + bit;
                let keep = u64::from(at < usize::from(ends[1])).wrapping_neg();
                *word = brick.planes.get(at).map_or(0, |word| word & keep);
            }
        }
    }

    pub fn all(&self) -> &[Mask] {
        &self.0
    }

    #[inline]
    pub fn index_at(&self, cell: usize) -> usize {
        let planes = self.0.iter().rev();
        planes.fold(0, |index, plane| index << 1 | (plane[cell >> 6 & 63] >> (cell & 63) & 1) as usize)
    }

    /// The cells whose block is `wanted`. `palette` is that of the brick that was loaded.
    pub fn select(&self, palette: &[BlockId], wanted: impl Fn(BlockId) -> bool) -> Mask {
        // Whichever side has fewer entries is the one that is gathered.
        let inverted = palette.iter().filter(|&&id| wanted(id)).count() * 2 > palette.len();
        let mut found = if inverted { FULL } else { EMPTY };
        for index in (0..palette.len()).filter(|&index| wanted(palette[index]) != inverted) {
            let mut cells = FULL;
            for (bit, plane) in self.0.iter().enumerate() {
                let flip = ((index >> bit & 1) as u64).wrapping_sub(1);
                cells.iter_mut().zip(plane).for_each(|(cells, word)| *cells &= word ^ flip);
            }
            found.iter_mut().zip(&cells).for_each(|(found, cells)| *found ^= cells);
        }
        found
    }
}
