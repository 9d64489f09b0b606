//! Local and world matrices in flat arrays, one set for each depth of the hierarchy.
//!
//! Parents therefore come before children, and a depth reads only the finished one above it, which lets threads
//! share it with no locks. Only dirty rows are computed: they are found through their parents' child lists when
//! few, and by one pass over the depth when many.

use glam::Affine3A;
use maquette_core::BitSet;
use rayon::prelude::*;

use crate::tree::{NONE, Tree};

/// Dirty rows in one depth from which threads win back the cost of waking them.
const THREADS_FROM: usize = 32_768;
/// Rows in a thread's share at a time; a multiple of the 64 bits in a word.
const CHUNK: usize = 4096;

#[derive(Clone, Copy)]
struct Row {
    node: u32,
    /// A row of the depth above.
    parent: u32,
    children: u32,
    /// What [`Transforms::update`] reports when the row moves.
    passenger: u32,
}

const UNUSED: Row = Row { node: NONE, parent: NONE, children: 0, passenger: NONE };

#[derive(Default)]
struct Depth {
    rows: Vec<Row>,
    local: Vec<Affine3A>,
    world: Vec<Affine3A>,
    free: Vec<u32>,
    dirty: BitSet,
}

#[derive(Clone, Copy, Default)]
struct Place {
    depth: u32,
    row: u32,
}

#[derive(Default)]
pub struct Transforms {
    depths: Vec<Depth>,
    /// By node slot.
    places: Vec<Place>,
    dirty_depths: BitSet,
}

impl Transforms {
    fn place(&self, node: u32) -> (&Depth, usize) {
        let place = self.places[node as usize];
        (&self.depths[place.depth as usize], place.row as usize)
    }

    fn row_mut(&mut self, node: u32) -> &mut Row {
        let place = self.places[node as usize];
        &mut self.depths[place.depth as usize].rows[place.row as usize]
    }

    /// 0 for a root.
    pub fn depth(&self, node: u32) -> usize {
        self.places[node as usize].depth as usize
    }

    pub fn insert(&mut self, node: u32, parent: Option<u32>, local: Affine3A) {
        let above = parent.map(|parent| {
            self.row_mut(parent).children += 1;
            self.places[parent as usize]
        });
        let index = above.map_or(0, |above| above.depth + 1);
        self.depths.resize_with(self.depths.len().max(index as usize + 1), Depth::default);
        let depth = &mut self.depths[index as usize];
        let row = depth.free.pop().unwrap_or_else(|| {
            depth.rows.push(UNUSED);
            depth.local.push(local);
            depth.world.push(local);
            depth.rows.len() as u32 - 1
        });
        depth.rows[row as usize] = Row { node, parent: above.map_or(NONE, |above| above.row), ..UNUSED };
        self.places.resize(self.places.len().max(node as usize + 1), Place::default());
        self.places[node as usize] = Place { depth: index, row };
        self.set_local(node, local);
    }

    /// Children must go before their parent. Returns the node's local matrix and passenger.
    pub fn remove(&mut self, node: u32) -> (Affine3A, u32) {
        let Place { depth: index, row } = self.places[node as usize];
        let depth = &mut self.depths[index as usize];
        let old = std::mem::replace(&mut depth.rows[row as usize], UNUSED);
        let local = depth.local[row as usize];
        depth.dirty.remove(row as usize);
        depth.free.push(row);
        if old.parent != NONE {
            self.depths[index as usize - 1].rows[old.parent as usize].children -= 1;
        }
        (local, old.passenger)
    }

    #[inline]
    pub fn set_local(&mut self, node: u32, local: Affine3A) {
        let place = self.places[node as usize];
        let depth = &mut self.depths[place.depth as usize];
        depth.local[place.row as usize] = local;
        depth.dirty.insert(place.row as usize);
        self.dirty_depths.insert(place.depth as usize);
    }

    /// For drawing between ticks: unlike [`set_local`](Self::set_local), it is no move. Returns the old matrix.
    pub fn swap_local(&mut self, node: u32, local: Affine3A) -> Affine3A {
        let place = self.places[node as usize];
        let depth = &mut self.depths[place.depth as usize];
        depth.dirty.insert(place.row as usize);
        self.dirty_depths.insert(place.depth as usize);
        std::mem::replace(&mut depth.local[place.row as usize], local)
    }

    pub fn passenger(&self, node: u32) -> u32 {
        let (depth, row) = self.place(node);
        depth.rows[row].passenger
    }

    pub fn set_passenger(&mut self, node: u32, passenger: u32) {
        self.row_mut(node).passenger = passenger;
    }

    /// The world matrix as of the last update.
    #[inline]
    pub fn world(&self, node: u32) -> &Affine3A {
        let (depth, row) = self.place(node);
        &depth.world[row]
    }

    /// The world matrix that the next update will give, to the last bit.
    pub fn fresh_world(&self, node: u32) -> Affine3A {
        let Place { depth, row } = self.places[node as usize];
        let Some(highest_dirty) = self.dirty_depths.iter().next().filter(|&dirty| dirty <= depth as usize)
        else {
            return *self.world(node);
        };
        let (mut locals, mut row) = (Vec::new(), row as usize);
        for depth in self.depths[highest_dirty..=depth as usize].iter().rev() {
            locals.push(depth.local[row]);
            row = depth.rows[row].parent as usize;
        }
        let clean = highest_dirty.checked_sub(1).map(|clean| self.depths[clean].world[row]);
        clean
            .into_iter()
            .chain(locals.into_iter().rev())
            .reduce(|above, local| above * local)
            .unwrap_or_default()
    }

    /// Computes what is dirty, and calls `moved` for each of those rows that has a passenger.
    #[inline]
    pub fn update(&mut self, tree: &Tree, mut moved: impl FnMut(u32, &Affine3A)) {
        let Some(first) = self.dirty_depths.iter().next() else { return };
        let mut dirty_children = 0;
        for index in first..self.depths.len() {
            let (above, rest) = self.depths.split_at_mut(index);
            let (above, depth) = (above.last(), &mut rest[0]);
            match above {
                Some(above) if dirty_children > 0 => {
                    depth.inherit_dirt(above, dirty_children, tree, &self.places)
                }
                _ if !self.dirty_depths.contains(index) => continue,
                _ => {}
            }
            self.dirty_depths.insert(index);
            dirty_children = depth.compute(above.map_or(&[], |above| &above.world), &mut moved);
        }
        self.dirty_depths.iter().for_each(|index| self.depths[index].dirty.clear());
        self.dirty_depths.clear();
    }
}

#[inline]
fn compose(parents: &[Affine3A], row: &Row, local: &Affine3A) -> Affine3A {
    parents.get(row.parent as usize).map_or(*local, |parent| parent * local)
}

impl Depth {
    fn inherit_dirt(&mut self, above: &Self, dirty_children: usize, tree: &Tree, places: &[Place]) {
        if dirty_children * 8 < self.rows.len() {
            for parent in above.dirty.iter().map(|row| &above.rows[row]).filter(|row| row.children > 0) {
                tree.children(parent.node)
                    .for_each(|child| self.dirty.insert(places[child as usize].row as usize));
            }
            return;
        }
        for (word, rows) in self.rows.chunks(64).enumerate() {
            let bits = rows
                .iter()
                .rev()
                .fold(0, |bits, row| bits << 1 | u64::from(above.dirty.contains(row.parent as usize)));
            self.dirty.insert_word(word, bits);
        }
    }

    /// Returns how many children the dirty rows have.
    #[inline]
    fn compute(&mut self, parents: &[Affine3A], moved: &mut impl FnMut(u32, &Affine3A)) -> usize {
        let Self { rows, local, world, dirty, .. } = self;
        let threaded = dirty.len() >= THREADS_FROM && rayon::current_num_threads() > 1;
        if threaded {
            world.par_chunks_mut(CHUNK).enumerate().for_each(|(chunk, world)| {
                for (at, world) in (chunk * CHUNK..).zip(world).filter(|(at, _)| dirty.contains(*at)) {
                    *world = compose(parents, &rows[at], &local[at]);
                }
            });
        }
        dirty.iter().fold(0, |children, at| {
            let row = &rows[at];
            if !threaded {
                world[at] = compose(parents, row, &local[at]);
            }
            if row.passenger != NONE {
                moved(row.passenger, &world[at]);
            }
            children + row.children as usize
        })
    }
}
