//! Blocks, chunks and the six directions between them.

use glam::IVec3;
use serde::{Deserialize, Serialize};

/// Blocks along each side of a chunk.
pub const CHUNK_SIDE: i32 = 16;
pub const CHUNK_CELLS: usize = 4096;
/// Blocks along the x and z sides of a region.
pub const REGION_SIDE: i32 = 512;

#[inline]
pub fn chunk_of(block: IVec3) -> IVec3 {
    block >> 4
}

/// Where a block is in its chunk: `x + 16·z + 256·y`.
#[inline]
pub fn cell_index(block: IVec3) -> usize {
    ((block.x & 15) | (block.z & 15) << 4 | (block.y & 15) << 8) as usize
}

/// A cell's offset from its chunk's lowest corner.
#[inline]
pub fn cell_position(cell: usize) -> IVec3 {
    let cell = cell as i32;
    IVec3::new(cell & 15, cell >> 8 & 15, cell >> 4 & 15)
}

/// A side of a block or a chunk.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Face {
    /// −X
    West,
    /// +X
    East,
    Down,
    Up,
    /// −Z
    North,
    /// +Z
    South,
}

impl Face {
    pub const ALL: [Self; 6] = [Self::West, Self::East, Self::Down, Self::Up, Self::North, Self::South];
    /// Each is a quarter turn from the one before.
    pub(crate) const AROUND: [Self; 4] = [Self::South, Self::West, Self::North, Self::East];

    #[inline]
    pub fn on_axis(axis: usize, positive: bool) -> Self {
        Self::ALL[axis * 2 + usize::from(positive)]
    }

    #[inline]
    pub fn axis(self) -> usize {
        self as usize >> 1
    }

    #[inline]
    pub fn is_positive(self) -> bool {
        self as usize & 1 == 1
    }

    #[inline]
    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    #[inline]
    pub fn normal(self) -> IVec3 {
        [IVec3::NEG_X, IVec3::X, IVec3::NEG_Y, IVec3::Y, IVec3::NEG_Z, IVec3::Z][self as usize]
    }

    /// The word that block properties use.
    pub fn as_str(self) -> &'static str {
        ["west", "east", "down", "up", "north", "south"][self as usize]
    }
}

/// A box of blocks or of chunks. Both corners are inside it.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub struct BlockBox {
    pub min: IVec3,
    pub max: IVec3,
}

impl BlockBox {
    /// Where blocks can be: 33 million each way in x and z, and 8 million in y.
    pub const WORLD: Self = Self {
        min: IVec3::new(-(1 << 25), -(1 << 23), -(1 << 25)),
        max: IVec3::new((1 << 25) - 1, (1 << 23) - 1, (1 << 25) - 1),
    };

    pub fn at(place: IVec3) -> Self {
        Self { min: place, max: place }
    }

    #[inline]
    pub fn contains(&self, place: IVec3) -> bool {
        (place.cmpge(self.min) & place.cmple(self.max)).all()
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        min.cmple(max).all().then_some(Self { min, max })
    }

    /// The chunks that these blocks lie in.
    pub fn chunks(self) -> Self {
        Self { min: chunk_of(self.min), max: chunk_of(self.max) }
    }

    /// The blocks of these chunks.
    pub fn blocks(self) -> Self {
        Self { min: self.min * CHUNK_SIDE, max: self.max * CHUNK_SIDE + (CHUNK_SIDE - 1) }
    }

    /// Every place in it, with x changing fastest and y slowest.
    pub fn iter(self) -> impl Iterator<Item = IVec3> {
        let Self { min, max } = self;
        (min.y..=max.y).flat_map(move |y| {
            (min.z..=max.z).flat_map(move |z| (min.x..=max.x).map(move |x| IVec3::new(x, y, z)))
        })
    }
}
