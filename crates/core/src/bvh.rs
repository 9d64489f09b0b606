//! A bounding-volume hierarchy over numbered items that move, come and go.
//!
//! The tree is implicit: box `i` of a level holds boxes `8i..8i + 8` of the level below, and level 0 has the
//! items' own. A subtree is therefore a range of items, and refitting is a few SIMD operations on neighbours.
//! New items go on the end and moved ones stay where they are, which swells their leaves. The items are sorted
//! anew once the time lost to swollen leaves has grown to about what sorting costs.

use std::{cmp::Reverse, collections::BinaryHeap};

use crate::{BitSet, Bounds, Frustum, Overlap, Ray};

const FAN: usize = 8;
const NONE: u32 = u32::MAX;
/// For how many refreshes a leaf must be swollen to cost what sorting its items does.
const SORT_COST: usize = 256;

#[derive(Default, Clone)]
pub struct Bvh {
    /// Every level but the last is padded with empty boxes to a multiple of `FAN`.
    levels: Vec<Vec<Bounds>>,
    item_at: Vec<u32>,
    place_of: Vec<u32>,
    len: usize,
    /// Per leaf, the girth above which it counts as swollen. Leaves added since the sort have none.
    girth_limits: Vec<f32>,
    swollen: Vec<bool>,
    swollen_count: usize,
    debt: usize,
    dirty: BitSet,
    dirty_above: BitSet,
}

fn girth(bounds: &Bounds) -> f32 {
    bounds.size().element_sum()
}

impl Bvh {
    /// A sorted tree whose items are the indices of `boxes`.
    pub fn from_boxes(boxes: impl IntoIterator<Item = Bounds>) -> Self {
        let mut tree = Self::default();
        (0..).zip(boxes).for_each(|(item, bounds)| tree.set(item, bounds));
        tree.sort();
        tree
    }

    /// Adds or moves an item. Queries see it after the next [`refresh`](Self::refresh).
    #[inline]
    pub fn set(&mut self, item: u32, bounds: Bounds) {
        let place = match self.place_of.get(item as usize) {
            Some(&place) if place != NONE => place as usize,
            _ => self.append(item),
        };
        self.levels[0][place] = bounds;
        self.dirty.insert(place / FAN);
    }

    #[cold]
    fn append(&mut self, item: u32) -> usize {
        let place = self.item_at.len();
        self.item_at.push(item);
        self.place_of.resize(self.place_of.len().max(item as usize + 1), NONE);
        self.place_of[item as usize] = place as u32;
        self.len += 1;
        if place.is_multiple_of(FAN) {
            self.shape_levels();
        }
        place
    }

    fn shape_levels(&mut self) {
        let (mut count, mut level) = (self.item_at.len().max(1), 0);
        loop {
            if level == self.levels.len() {
                self.levels.push(Vec::new());
            }
            if count == 1 && level > 0 {
                self.levels[level].resize(1, Bounds::EMPTY);
                return self.levels.truncate(level + 1);
            }
            self.levels[level].resize(count.next_multiple_of(FAN), Bounds::EMPTY);
            (count, level) = (count.div_ceil(FAN), level + 1);
        }
    }

    pub fn remove(&mut self, item: u32) {
        if let Some(place) = self.place_of.get_mut(item as usize).filter(|place| **place != NONE) {
            let place = std::mem::replace(place, NONE) as usize;
            self.item_at[place] = NONE;
            self.levels[0][place] = Bounds::EMPTY;
            self.dirty.insert(place / FAN);
            self.len -= 1;
        }
    }

    /// An item's box, if it is in the tree.
    pub fn get(&self, item: u32) -> Option<&Bounds> {
        self.levels.first()?.get(*self.place_of.get(item as usize)? as usize)
    }

    /// The box around everything.
    pub fn bounds(&self) -> Bounds {
        self.levels.last().map_or(Bounds::EMPTY, |top| top[0])
    }

    /// Brings the tree up to date with the changes since the last call.
    pub fn refresh(&mut self) {
        self.refit();
        self.debt += self.swollen_count;
        let leaves = self.item_at.len().div_ceil(FAN);
        let mostly_new_or_gone = leaves > 2 * self.girth_limits.len() || self.item_at.len() > 2 * self.len;
        if leaves > 2 && (mostly_new_or_gone || self.debt > leaves * SORT_COST) {
            self.sort();
        }
    }

    /// The same, but it never sorts.
    pub fn refit(&mut self) {
        self.swollen.resize(self.item_at.len().div_ceil(FAN), false);
        for level in 1..self.levels.len() {
            let (below, above) = self.levels.split_at_mut(level);
            let (groups, _) = below[level - 1].as_chunks::<FAN>();
            self.dirty.iter().for_each(|index| {
                let [a, b, c, d, e, f, g, h] = groups[index];
                let bounds = a.union(b).union(c.union(d)).union(e.union(f).union(g.union(h)));
                above[0][index] = bounds;
                self.dirty_above.insert(index / FAN);
                if level == 1 {
                    let swollen = girth(&bounds) > self.girth_limits.get(index).copied().unwrap_or(0.0);
                    let was = std::mem::replace(&mut self.swollen[index], swollen);
                    self.swollen_count = self.swollen_count + usize::from(swollen) - usize::from(was);
                }
            });
            self.dirty.clear();
            std::mem::swap(&mut self.dirty, &mut self.dirty_above);
        }
        self.dirty.clear();
    }

    fn sort(&mut self) {
        let boxes = self.levels.first().map_or(&[][..], |boxes| boxes);
        let live = self.item_at.iter().zip(boxes).filter(|(item, _)| **item != NONE);
        let mut entries: Vec<_> = live.map(|(&item, bounds)| (bounds.center().to_array(), item)).collect();
        split(&mut entries);

        let sorted = entries.iter().map(|&(_, item)| boxes[self.place_of[item as usize] as usize]).collect();
        self.levels = vec![sorted];
        self.item_at.clear();
        self.dirty.clear();
        for (place, (_, item)) in entries.into_iter().enumerate() {
            self.item_at.push(item);
            self.place_of[item as usize] = place as u32;
            self.dirty.insert(place / FAN);
        }
        self.shape_levels();
        self.refit();

        let leaves = &self.levels[1][..self.swollen.len()];
        self.girth_limits = leaves.iter().map(|leaf| 2.0 * girth(leaf).max(0.0)).collect();
        self.swollen.fill(false);
        (self.swollen_count, self.debt) = (0, 0);
    }

    /// Calls `found` with each item whose box may touch the frustum.
    #[inline]
    pub fn cull(&self, frustum: &Frustum, mut found: impl FnMut(u32, &Bounds)) {
        if let Some(top) = self.levels.len().checked_sub(1) {
            self.cull_children(top, 0, frustum, &mut found);
        }
    }

    fn cull_children(
        &self,
        level: usize,
        index: usize,
        frustum: &Frustum,
        found: &mut impl FnMut(u32, &Bounds),
    ) {
        let span = FAN.pow(level as u32 - 1);
        for (child, bounds) in (index * FAN..).zip(&self.levels[level - 1][index * FAN..][..FAN]) {
            match frustum.overlap(bounds) {
                Overlap::Outside => {}
                Overlap::Partial if level > 1 => self.cull_children(level - 1, child, frustum, found),
                _ => {
                    let places = child * span..((child + 1) * span).min(self.item_at.len());
                    for (&item, bounds) in self.item_at[places.clone()].iter().zip(&self.levels[0][places]) {
                        if item != NONE {
                            found(item, bounds);
                        }
                    }
                }
            }
        }
    }

    /// Like [`cull`](Self::cull), without what lies in a box that is `hidden`. Returns about how many items that left out.
    pub fn cull_unless(
        &self,
        frustum: &Frustum,
        hidden: impl Fn(&Bounds) -> bool,
        mut found: impl FnMut(u32, &Bounds),
    ) -> usize {
        let mut left_out = 0;
        self.walk(&mut |level, index, bounds| {
            if frustum.overlap(bounds) == Overlap::Outside {
                return false;
            }
            if hidden(bounds) {
                left_out += FAN.pow(level as u32);
                return false;
            }
            if level == 0 {
                found(self.item_at[index], bounds);
            }
            true
        });
        left_out
    }

    /// Calls `found` with each item whose box passes `test`, which must pass whatever box holds one that it passes.
    pub fn search(&self, test: impl Fn(&Bounds) -> bool, mut found: impl FnMut(u32)) {
        self.walk(&mut |level, index, bounds| {
            let passes = test(bounds);
            if passes && level == 0 {
                found(self.item_at[index]);
            }
            passes
        });
    }

    /// Offers each box with its level and index, and goes into those that `enter` takes.
    fn walk(&self, enter: &mut impl FnMut(usize, usize, &Bounds) -> bool) {
        if let Some(level) = self.levels.len().checked_sub(2) {
            self.walk_group(level, 0, enter);
        }
    }

    fn walk_group(&self, level: usize, first: usize, enter: &mut impl FnMut(usize, usize, &Bounds) -> bool) {
        for (index, bounds) in (first..).zip(&self.levels[level][first..][..FAN]) {
            if !bounds.is_empty() && enter(level, index, bounds) && level > 0 {
                self.walk_group(level - 1, index * FAN, enter);
            }
        }
    }

    /// Offers items to `test` in the order in which the ray enters their boxes, with the distance to beat, and
    /// stops when no nearer hit can exist. `test` answers with the distance of a hit on that item.
    pub fn nearest(
        &self,
        ray: &Ray,
        mut limit: f32,
        mut test: impl FnMut(u32, f32) -> Option<f32>,
    ) -> Option<(u32, f32)> {
        let mut best = None;
        // Distances are not negative, so their bits sort as they do.
        let mut queue = BinaryHeap::from([Reverse((0, self.levels.len().checked_sub(1)?, 0))]);
        while let Some(Reverse((entry, level, index))) = queue.pop() {
            if f32::from_bits(entry) > limit {
                break;
            }
            if level > 0 {
                let children = (index * FAN..).zip(&self.levels[level - 1][index * FAN..][..FAN]);
                queue.extend(children.filter_map(|(child, bounds)| {
                    Some(Reverse((ray.enters(bounds)?.abs().to_bits(), level - 1, child)))
                }));
            } else if let Some(distance) =
                test(self.item_at[index], limit).filter(|&distance| distance <= limit)
            {
                (limit, best) = (distance, Some((self.item_at[index], distance)));
            }
        }
        best
    }
}

/// Orders entries so that each aligned run of 2ⁿ is compact, by halving along the longest axis.
fn split(entries: &mut [([f32; 3], u32)]) {
    if entries.len() <= FAN {
        return;
    }
    let axis = Bounds::around(entries.iter().map(|entry| entry.0.into())).size().max_position();
    let middle = entries.len().next_power_of_two() / 2;
    entries.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (low, high) = entries.split_at_mut(middle);
    split(low);
    split(high);
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use glam::{Affine3A, Vec3};

    use super::*;
    use crate::{Lens, rotation_towards};

    #[test]
    fn queries_agree_with_brute_force_under_random_edits() {
        let mut random = fastrand::Rng::with_seed(4);
        let mut point = {
            let mut random = random.fork();
            move |size: f32| Vec3::from_array([(); 3].map(|()| (random.f32() - 0.5) * size))
        };
        let (mut tree, mut boxes) = (Bvh::default(), BTreeMap::new());
        for round in 0..900 {
            let removals = if (400..600).contains(&round) { 10 } else { 2 };
            for _ in 0..random.usize(..40) {
                let item = random.u32(..1 + round.min(700));
                if random.u32(..10) < removals {
                    tree.remove(item);
                    boxes.remove(&item);
                } else {
                    let corner = point(60.0);
                    boxes.insert(item, Bounds::new(corner, corner + point(12.0).abs()));
                    tree.set(item, boxes[&item]);
                }
            }
            tree.refresh();

            let ray = Ray::new(point(60.0), point(1.0));
            let eye =
                Affine3A::from_rotation_translation(rotation_towards(ray.direction, Vec3::Y), ray.origin);
            let frustum = Lens::Perspective { fov: 1.0, near: 0.1 }.frustum(&eye, 1.5);
            let mut found = Vec::new();
            tree.cull(&frustum, |item, _| found.push(item));
            found.sort_unstable();
            let seen = boxes.iter().filter(|(_, bounds)| frustum.overlap(bounds) != Overlap::Outside);
            assert_eq!(found, seen.map(|(item, _)| *item).collect::<Vec<_>>());

            let nearest = boxes.values().filter_map(|bounds| ray.enters(bounds)).min_by(f32::total_cmp);
            assert_eq!(
                tree.nearest(&ray, f32::MAX, |item, _| ray.enters(&boxes[&item])).map(|hit| hit.1),
                nearest
            );
            assert_eq!(tree.bounds(), boxes.values().fold(Bounds::EMPTY, |all, one| all.union(*one)));
        }
    }

    #[test]
    fn a_ray_tests_no_box_behind_its_first_hit() {
        let row = (0..1000).map(|i| Vec3::X * (2 * i) as f32).map(|min| Bounds::new(min, min + 1.0));
        let tree = Bvh::from_boxes(row);
        let (ray, mut tested) = (Ray::new(Vec3::new(-1.0, 0.5, 0.5), Vec3::X), Vec::new());
        let hit = tree.nearest(&ray, f32::MAX, |item, _| {
            tested.push(item);
            (item >= 2).then_some(1.5 + 2.0 * item as f32)
        });
        assert_eq!((hit, tested), (Some((2, 5.5)), vec![0, 1, 2]));
    }
}
