//! Hands out ranges of a table and takes them back.

use std::collections::{BTreeMap, BTreeSet};

/// Best fit, with free neighbours joined. The table grows at its end when no gap is large enough.
#[derive(Default, Debug)]
pub struct RangeAllocator {
    gaps_by_start: BTreeMap<u32, u32>,
    gaps_by_length: BTreeSet<(u32, u32)>,
    end: u32,
}

impl RangeAllocator {
    /// The start of a new range, unless the table would grow past `capacity`.
    pub fn allocate(&mut self, length: u32, capacity: u32) -> Option<u32> {
        if length == 0 {
            return Some(0);
        }
        if let Some(&(gap, start)) = self.gaps_by_length.range((length, 0)..).next() {
            self.close_gap(start, gap);
            if gap > length {
                self.open_gap(start + length, gap - length);
            }
            return Some(start);
        }
        let end = self.end.checked_add(length).filter(|&end| end <= capacity)?;
        Some(std::mem::replace(&mut self.end, end))
    }

    pub fn free(&mut self, mut start: u32, length: u32) {
        if length == 0 {
            return;
        }
        let mut end = start + length;
        if let Some((&before, &gap)) = self.gaps_by_start.range(..start).next_back()
            && before + gap == start
        {
            self.close_gap(before, gap);
            start = before;
        }
        if let Some(&gap) = self.gaps_by_start.get(&end) {
            self.close_gap(end, gap);
            end += gap;
        }
        if end == self.end { self.end = start } else { self.open_gap(start, end - start) }
    }

    /// Where the last range in use ends.
    pub fn end(&self) -> u32 {
        self.end
    }

    fn open_gap(&mut self, start: u32, length: u32) {
        self.gaps_by_start.insert(start, length);
        self.gaps_by_length.insert((length, start));
    }

    fn close_gap(&mut self, start: u32, length: u32) {
        self.gaps_by_start.remove(&start);
        self.gaps_by_length.remove(&(length, start));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_never_overlap_and_all_space_comes_back() {
        let mut random = fastrand::Rng::with_seed(3);
        let (mut allocator, mut live) = (RangeAllocator::default(), Vec::new());
        for _ in 0..3000 {
            let length = random.u32(1..40);
            if let Some(start) = allocator.allocate(length, 1000) {
                assert!(start + length <= 1000);
                assert!(live.iter().all(|&(other, size)| start + length <= other || other + size <= start));
                live.push((start, length));
            }
            if random.u32(..5) < 4 {
                let (start, length) = live.swap_remove(random.usize(..live.len()));
                allocator.free(start, length);
            }
        }
        live.into_iter().for_each(|(start, length)| allocator.free(start, length));
        assert_eq!(allocator.end(), 0);
    }
}
