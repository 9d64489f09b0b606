//! Local and world matrices in flat arrays, one set for each depth of the hierarchy.
//!
//! Parents therefore come before children. Only dirty rows are computed: they are found through their parents' child
//! lists when few, and by one pass over the depth when many. That pass waits on memory, not on arithmetic, so only
//! the world matrices of parents are kept, and any other is multiplied out when someone asks.

mod branches;

use branches::Branches;
use glam::Affine3A;
use maquette_core::BitSet;

const NONE: u32 = u32::MAX;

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
    /// Of the rows that have children, as far as the last of those.
    world: Vec<Affine3A>,
    free: Vec<u32>,
    dirty: BitSet,
}

#[derive(Clone, Copy)]
struct Place {
    depth: u32,
    row: u32,
    /// The branch that it is in or heads.
    branch: u32,
    is_head: bool,
    /// How many more moves it takes to be tried as a head.
    wait: u8,
}

impl Place {
    fn new(depth: u32, row: u32) -> Self {
        Self { depth, row, branch: NONE, is_head: false, wait: branches::FIRST_WAIT }
    }

    #[inline]
    fn is_member(self) -> bool {
        self.branch != NONE && !self.is_head
    }
}

#[derive(Default)]
pub struct Transforms {
    depths: Vec<Depth>,
    /// By node slot.
    places: Vec<Place>,
    dirty_depths: BitSet,
    branches: Branches,
    /// Room for the work of an update.
    moved_heads: Vec<usize>,
    ancestry: Vec<Affine3A>,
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
            self.dissolve_around(parent);
            let (place, world) = (self.places[parent as usize], self.world(parent));
            let depth = &mut self.depths[place.depth as usize];
            depth.rows[place.row as usize].children += 1;
            depth.world.resize(depth.world.len().max(place.row as usize + 1), world);
            depth.world[place.row as usize] = world;
            place
        });
        let index = above.map_or(0, |above| above.depth + 1);
        self.depths.resize_with(self.depths.len().max(index as usize + 1), Depth::default);
        let depth = &mut self.depths[index as usize];
        let row = depth.free.pop().unwrap_or_else(|| {
            depth.rows.push(UNUSED);
            depth.local.push(local);
            depth.rows.len() as u32 - 1
        });
        depth.rows[row as usize] = Row { node, parent: above.map_or(NONE, |above| above.row), ..UNUSED };
        self.places.resize(self.places.len().max(node as usize + 1), Place::new(0, 0));
        self.places[node as usize] = Place::new(index, row);
        self.set_local(node, local);
    }

    /// Children must go before their parent. Returns the node's local matrix and passenger.
    pub fn remove(&mut self, node: u32) -> (Affine3A, u32) {
        self.dissolve_around(node);
        let Place { depth: index, row, .. } = self.places[node as usize];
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
    fn mark_dirty(&mut self, place: Place) {
        self.depths[place.depth as usize].dirty.insert(place.row as usize);
        self.dirty_depths.insert(place.depth as usize);
    }

    /// Returns the old matrix.
    #[inline]
    pub fn set_local(&mut self, node: u32, local: Affine3A) -> Affine3A {
        self.loosen(node);
        let place = self.places[node as usize];
        self.mark_dirty(place);
        std::mem::replace(&mut self.depths[place.depth as usize].local[place.row as usize], local)
    }

    pub fn passenger(&self, node: u32) -> u32 {
        let (depth, row) = self.place(node);
        depth.rows[row].passenger
    }

    pub fn set_passenger(&mut self, node: u32, passenger: u32) {
        self.loosen(node);
        self.row_mut(node).passenger = passenger;
    }

    /// The world matrix, if nothing above the node has moved since the last update.
    #[inline]
    pub fn world(&self, node: u32) -> Affine3A {
        let place @ Place { depth, row, .. } = self.places[node as usize];
        if let Some(behind) = self.behind_from(place) {
            return self.multiply_out(depth as usize, row as usize, behind);
        }
        let (above, rest) = self.depths.split_at(depth as usize);
        let parents = above.last().map_or(&[][..], |above| &above.world);
        compose(parents, &rest[0].rows[row as usize], &rest[0].local[row as usize])
    }

    /// The world matrix that the next update will give, to the last bit.
    pub fn fresh_world(&self, node: u32) -> Affine3A {
        let place @ Place { depth, row, .. } = self.places[node as usize];
        let dirty = self.dirty_depths.iter().next().filter(|&dirty| dirty <= depth as usize);
        match dirty.into_iter().chain(self.behind_from(place)).min() {
            Some(highest_dirty) => self.multiply_out(depth as usize, row as usize, highest_dirty),
            None => self.world(node),
        }
    }

    /// From the top down, a stretch of ancestors at a time, so that it needs neither the heap nor much stack.
    fn multiply_out(&self, depth: usize, mut row: usize, highest_dirty: usize) -> Affine3A {
        let mut rows = [0; 16];
        let top = highest_dirty.max((depth + 1).saturating_sub(rows.len()));
        for at in (top..=depth).rev() {
            (rows[at - top], row) = (row, self.depths[at].rows[row].parent as usize);
        }
        let above = top.checked_sub(1).map(|above| match top == highest_dirty {
            true => self.depths[above].world[row],
            false => self.multiply_out(above, row, highest_dirty),
        });
        let locals = self.depths[top..=depth].iter().zip(rows).map(|(depth, row)| depth.local[row]);
        above.into_iter().chain(locals).reduce(|above, local| above * local).unwrap_or_default()
    }

    /// Computes what is dirty, and calls `moved` for each of those rows that has a passenger and is in no branch.
    #[inline]
    pub fn update<Children: Iterator<Item = u32>>(
        &mut self,
        children_of: impl Fn(u32) -> Children,
        mut moved: impl FnMut(u32, &Affine3A),
    ) {
        let Some(first) = self.dirty_depths.iter().next() else { return };
        let mut dirty_children = 0;
        for index in first..self.depths.len() {
            let (above, rest) = self.depths.split_at_mut(index);
            let (above, depth) = (above.last(), &mut rest[0]);
            match above {
                Some(above) if dirty_children > 0 => {
                    let rows_below = |node| children_of(node).map(|child| self.places[child as usize].row);
                    depth.inherit_dirt(above, dirty_children, rows_below);
                }
                _ if !self.dirty_depths.contains(index) => continue,
                _ => {}
            }
            self.dirty_depths.insert(index);
            let absorbs = |at, node: u32, world: &Affine3A| {
                let absorbed = self.branches.absorb_move(node, &mut self.places[node as usize], world);
                self.moved_heads.extend(absorbed.then_some(at));
                absorbed
            };
            dirty_children = depth.compute(above.map_or(&[], |above| &above.world), absorbs, &mut moved);
            self.moved_heads.drain(..).for_each(|at| _ = depth.dirty.remove(at));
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
    fn inherit_dirt<Rows: Iterator<Item = u32>>(
        &mut self,
        above: &Self,
        dirty_children: usize,
        rows_below: impl Fn(u32) -> Rows,
    ) {
        if dirty_children * 8 < self.rows.len() {
            for parent in above.dirty.iter().map(|row| &above.rows[row]).filter(|row| row.children > 0) {
                rows_below(parent.node).for_each(|row| self.dirty.insert(row as usize));
            }
            return;
        }
        let all = dirty_children == self.rows.len();
        for (word, rows) in self.rows.chunks(64).enumerate() {
            let has_moved = |row: &Row| u64::from(above.dirty.contains(row.parent as usize));
            let bits = match all {
                true => u64::MAX >> (64 - rows.len()),
                false => rows.iter().rev().fold(0, |bits, row| bits << 1 | has_moved(row)),
            };
            self.dirty.insert_word(word, bits);
        }
    }

    /// Returns how many children the dirty rows have, but for those rows whose move `absorbs` takes in.
    #[inline]
    fn compute(
        &mut self,
        parents: &[Affine3A],
        mut absorbs: impl FnMut(usize, u32, &Affine3A) -> bool,
        moved: &mut impl FnMut(u32, &Affine3A),
    ) -> usize {
        let Self { rows, local, world, dirty, .. } = self;
        let (rows, local, mut children) = (&rows[..], &local[..rows.len()], 0);
        for (first, offsets) in dirty.by_words() {
            for at in offsets.map(|offset| first + offset) {
                let row = &rows[at];
                let matrix = compose(parents, row, &local[at]);
                if row.children > 0 {
                    world[at] = matrix;
                    children += if absorbs(at, row.node, &matrix) { 0 } else { row.children as usize };
                }
                if row.passenger != NONE {
                    moved(row.passenger, &matrix);
                }
            }
        }
        children
    }
}
