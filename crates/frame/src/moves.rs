//! The instances that have moved since their rows were written. A row is written when it is next read, so a thing
//! that moves out of sight costs only its box.

use maquette_core::{BitSet, Bounds, Frustum, Overlap};

use crate::{DrawKey, FrameData, InstanceRow, Table, Transforms, rows_of};

const PAGE: usize = Table::<InstanceRow>::PAGE;

#[derive(Default)]
pub struct Moves {
    /// By instance: the slot of its node.
    pub carriers: Vec<u32>,
    pub unwritten: BitSet,
}

impl Moves {
    /// Brings an instance's row and key up to date.
    #[inline]
    pub fn settle(
        &mut self,
        instance: u32,
        transforms: &Transforms,
        rows: &mut Table<InstanceRow>,
        keys: &mut [DrawKey],
    ) {
        if self.unwritten.contains(instance as usize) {
            self.write_page(instance as usize / PAGE * PAGE, transforms, rows, keys);
        }
    }

    /// Neighbours are mostly seen together, and their matrices come from memory together.
    fn write_page(
        &mut self,
        first: usize,
        transforms: &Transforms,
        rows: &mut Table<InstanceRow>,
        keys: &mut [DrawKey],
    ) {
        for (instance, row) in (first..).zip(rows.rows_mut(first as u32, PAGE)) {
            if self.unwritten.remove(instance) {
                let world = transforms.world(self.carriers[instance]);
                row.world_from_object = rows_of(&world);
                keys[instance] = DrawKey::new(keys[instance].batch(), world.matrix3.determinant() < 0.0);
            }
        }
    }
}

impl FrameData {
    /// Must come before the hierarchy of boxes is asked for those that pass `test`, which must pass whatever box
    /// holds one that it passes.
    pub fn catch_up(&mut self, test: impl Fn(&Bounds) -> bool) {
        self.transforms.catch_up(test, |instance, bounds| {
            self.moves.unwritten.insert(instance as usize);
            self.bvh.set(instance, bounds);
        });
        self.bvh.refit();
    }

    pub fn catch_up_within(&mut self, frustum: &Frustum) {
        self.catch_up(|bounds| frustum.overlap(bounds) != Overlap::Outside);
    }

    /// Must come before an instance's matrix is read, or whether it mirrors.
    pub fn settle(&mut self, instance: u32) {
        self.moves.settle(instance, &self.transforms, &mut self.instances, &mut self.keys);
    }

    pub fn settle_worlds(&mut self) {
        for &instance in self.placed_worlds.keys() {
            self.moves.settle(instance, &self.transforms, &mut self.instances, &mut self.keys);
        }
    }
}
