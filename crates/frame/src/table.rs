//! An array with a copy on the GPU, which knows the pages in which the two differ.

use std::ops::{Deref, Range};

use maquette_core::{BitSet, RangeAllocator};

#[derive(Default)]
pub struct Table<T> {
    rows: Vec<T>,
    ranges: RangeAllocator,
    /// Whoever uploads a page removes it from here.
    pub stale_pages: BitSet,
}

impl<T: Copy + Default> Table<T> {
    /// Rows in a page of one kilobyte.
    pub const PAGE: usize = 1024 / size_of::<T>();

    /// Reserves `length` rows and returns the first.
    pub fn allocate(&mut self, length: usize) -> u32 {
        let start =
            self.ranges.allocate(length as u32, u32::MAX).expect("memory runs out before four billion rows");
        self.grow_to(start as usize + length);
        start
    }

    pub fn free(&mut self, start: u32, length: usize) {
        self.ranges.free(start, length as u32);
    }

    /// For a table whose rows are numbered elsewhere. The length is always in whole pages.
    pub fn grow_to(&mut self, length: usize) {
        if length > self.rows.len() {
            self.rows.resize(length.next_multiple_of(Self::PAGE), T::default());
        }
    }

    #[inline]
    pub fn row_mut(&mut self, row: u32) -> &mut T {
        self.stale_pages.insert(row as usize / Self::PAGE);
        &mut self.rows[row as usize]
    }

    #[inline]
    pub fn rows_mut(&mut self, start: u32, length: usize) -> &mut [T] {
        let rows = start as usize..start as usize + length;
        (rows.start / Self::PAGE..rows.end.div_ceil(Self::PAGE))
            .for_each(|page| self.stale_pages.insert(page));
        &mut self.rows[rows]
    }

    pub fn pages(&self, pages: Range<usize>) -> &[T] {
        &self.rows[pages.start * Self::PAGE..pages.end * Self::PAGE]
    }

    /// For when the GPU's copy is lost.
    pub fn mark_all_stale(&mut self) {
        self.rows_mut(0, self.rows.len());
    }
}

impl<T> Deref for Table<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.rows
    }
}
