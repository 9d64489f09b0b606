//! Covers the set bits of a mask with few rectangles.

use crate::{
    Face, Quad,
    brick::Planes,
    mask::{EMPTY, FIRST_COLUMN, Mask},
};

/// For x, y and z: the cells that may share a quad with the cell before them on that axis. The first cells on the
/// axis never may, and that is what ends a quad at the chunk's side.
pub(super) struct Joins([Mask; 3]);

impl Joins {
    pub const ANY: Self = {
        let (mut along_y, mut along_z, mut word) = (EMPTY, EMPTY, 0);
        while word < 64 {
            along_y[word] = if word < 4 { 0 } else { !0 };
            along_z[word] = if word % 4 == 0 { !0xffff } else { !0 };
            word += 1;
        }
        Self([[!FIRST_COLUMN; 64], along_y, along_z])
    };

    /// Where the palette index stays the same.
    pub fn same_block(planes: &Planes) -> Self {
        let Self([mut along_x, mut along_y, mut along_z]) = Self::ANY;
        for plane in planes.all() {
            along_x.iter_mut().zip(plane).for_each(|(joins, word)| *joins &= !(word ^ word << 1));
            along_y[4..].iter_mut().zip(plane[4..].iter().zip(plane)).for_each(|(joins, (word, below))| {
                *joins &= !(word ^ below);
            });
            along_z[0] &= !(plane[0] ^ plane[0] << 16);
            along_z[1..].iter_mut().zip(plane[1..].iter().zip(plane)).for_each(|(joins, (word, before))| {
                *joins &= !(word ^ (word << 16 | before >> 48));
            });
        }
        Self([along_x, along_y, along_z])
    }
}

/// Each quad starts at the lowest cell that is left, and grows as wide as it can and then as high.
#[inline]
pub(super) fn merge(
    mut open: Mask,
    face: Face,
    joins: &Joins,
    look: impl Fn(usize) -> u16,
    quads: &mut Vec<Quad>,
) {
    let [along_x, along_y, along_z] = &joins.0;
    let (rows, step) = if face.axis() == 1 { (along_z, 16) } else { (along_y, 256) };
    let mut words = open.iter().rev().fold(0, |words, &word| words << 1 | u64::from(word != 0));
    while words != 0 {
        let word = words.trailing_zeros() as usize & 63;
        words &= words - 1;
        while open[word] != 0 {
            let cell = word << 6 | open[word].trailing_zeros() as usize;
            let (width, height) = if face.axis() == 0 {
                take_across_rows(&mut open, cell, along_z, along_y)
            } else {
                take_along_rows(&mut open, cell, along_x, rows, step)
            };
            quads.push(Quad::merged(cell, face, width, height, look(cell)));
        }
    }
}

/// For faces whose width runs along x, where a whole row is tested at once. A step past the last row wraps around
/// to a first one, which joins nothing.
#[inline]
fn take_along_rows(open: &mut Mask, cell: usize, along_x: &Mask, rows: &Mask, step: usize) -> (usize, usize) {
    let (word, bit) = (cell >> 6 & 63, cell & 63);
    let width = 1 + ((open[word] & along_x[word]) >> bit >> 1).trailing_ones() as usize;
    let span = (1u64 << width) - 1;
    open[word] &= !(span << bit);
    let mut height = 1;
    loop {
        let next = cell + height * step;
        let (word, row) = (next >> 6 & 63, span << (next & 63));
        if open[word] & rows[word] & row != row {
            return (width, height);
        }
        open[word] &= !row;
        height += 1;
    }
}

/// For faces whose width runs along z, which has one bit in each row.
#[inline]
fn take_across_rows(open: &mut Mask, cell: usize, along_z: &Mask, along_y: &Mask) -> (usize, usize) {
    let joins = |open: &Mask, along: &Mask, cell: usize| {
        (open[cell >> 6 & 63] & along[cell >> 6 & 63]) >> (cell & 63) & 1 == 1
    };
    let clear = |open: &mut Mask, cell: usize| open[cell >> 6 & 63] &= !(1 << (cell & 63));
    clear(open, cell);
    let (mut width, mut height) = (1, 1);
    while joins(open, along_z, cell + width * 16) {
        clear(open, cell + width * 16);
        width += 1;
    }
    while (0..width).all(|z| joins(open, along_y, cell + height * 256 + z * 16)) {
        (0..width).for_each(|z| clear(open, cell + height * 256 + z * 16));
        height += 1;
    }
    (width, height)
}
