//! One bit for each cell of a chunk, so that 64 blocks are handled at a time.
//!
//! Bit `cell & 63` of word `cell >> 6` is the cell's. A word is four rows along x, and four words are a layer.

use std::array::from_fn;

use crate::Face;

pub(crate) type Mask = [u64; 64];
/// The 256 cells on one side of a chunk. Rows are y, and for the top and bottom z.
pub(crate) type Wall = [u16; 16];

pub(crate) const EMPTY: Mask = [0; 64];
pub(crate) const FULL: Mask = [!0; 64];
/// The cells of a word whose x is 0, and those whose x is 15.
pub(crate) const FIRST_COLUMN: u64 = 0x0001_0001_0001_0001;
pub(crate) const LAST_COLUMN: u64 = FIRST_COLUMN << 15;

/// Multiplying by this moves four neighbouring bits 16 apart.
const SPREAD: u64 = 0x0000_2000_4000_8001;
/// Multiplying by this brings the bits of `FIRST_COLUMN` together at the top of the word.
const GATHER: u64 = 0x1000_2000_4000_8000;

#[inline]
pub(crate) fn and(a: &Mask, b: &Mask) -> Mask {
    from_fn(|at| a[at] & b[at])
}

#[inline]
pub(crate) fn without(a: &Mask, b: &Mask) -> Mask {
    from_fn(|at| a[at] & !b[at])
}

#[inline]
pub(crate) fn has(mask: &Mask, cell: usize) -> bool {
    mask[cell >> 6] >> (cell & 63) & 1 != 0
}

#[inline]
pub(crate) fn for_each_cell(mask: &Mask, mut visit: impl FnMut(usize)) {
    for (at, mut word) in mask.iter().copied().enumerate() {
        while word != 0 {
            visit(at << 6 | word.trailing_zeros() as usize);
            word &= word - 1;
        }
    }
}

/// The outermost cells on the side `face`.
pub(crate) fn wall(mask: &Mask, face: Face) -> Wall {
    let rows: &[u16; 256] = bytemuck::cast_ref(mask);
    let edge = if face.is_positive() { 15 } else { 0 };
    let column = |word: u64| ((word >> edge & FIRST_COLUMN).wrapping_mul(GATHER) >> 60) as u16;
    match face.axis() {
        0 => from_fn(|y| (0..4).fold(0, |row, part| row | column(mask[y * 4 + part]) << (part * 4))),
        1 => from_fn(|z| rows[edge * 16 + z]),
        _ => from_fn(|y| rows[y * 16 + edge]),
    }
}

/// The cells whose neighbour towards `face` is in `mask`. `outside` is the next chunk's wall that touches this one.
pub(crate) fn beside(mask: &Mask, outside: &Wall, face: Face) -> Mask {
    let mut result = EMPTY;
    let (layers, own) = (result.as_chunks_mut::<4>().0, mask.as_chunks::<4>().0);
    let column = |row: u16, part: usize| (u64::from(row >> (part * 4) & 15) * SPREAD) & FIRST_COLUMN;
    let each = layers.iter_mut().zip(own).zip(outside);
    match face {
        Face::West => each.for_each(|((layer, own), &row)| {
            *layer = from_fn(|part| own[part] << 1 & !FIRST_COLUMN | column(row, part));
        }),
        Face::East => each.for_each(|((layer, own), &row)| {
            *layer = from_fn(|part| own[part] >> 1 & !LAST_COLUMN | column(row, part) << 15);
        }),
        Face::North => each.for_each(|((layer, &[a, b, c, d]), &row)| {
            *layer = [a << 16 | u64::from(row), b << 16 | a >> 48, c << 16 | b >> 48, d << 16 | c >> 48];
        }),
        Face::South => each.for_each(|((layer, &[a, b, c, d]), &row)| {
            *layer =
                [a >> 16 | b << 48, b >> 16 | c << 48, c >> 16 | d << 48, d >> 16 | u64::from(row) << 48];
        }),
        Face::Down => {
            layers[1..].copy_from_slice(&own[..15]);
            layers[0] = bytemuck::cast(*outside);
        }
        Face::Up => {
            layers[..15].copy_from_slice(&own[1..]);
            layers[15] = bytemuck::cast(*outside);
        }
    }
    result
}
