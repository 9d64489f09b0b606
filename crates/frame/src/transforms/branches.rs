//! A branch is a node that keeps moving, its head, with all below it, which keep still. Moving it costs one box. What
//! it holds is placed when a question could find it, so the answers are those of a scene that has no branches.

use glam::Affine3A;
use maquette_core::{BitSet, Bounds};

use super::{NONE, Place, Transforms, compose};

/// Smaller ones save too little, and larger ones are nearly always partly in view.
const SIZES: std::ops::RangeInclusive<usize> = 16..=1024;
/// How often a node moves before it is first tried as a head.
pub const FIRST_WAIT: u8 = 4;
/// And how often after it has failed as one.
const LATER_WAIT: u8 = 64;
/// A branch is placed once in so many questions, which have by then cost about as much.
const TURNS: usize = 128;

/// A node below a head: once for each of its instances, or once with none.
struct Member {
    place: (u32, u32),
    instance: u32,
    bounds: Bounds,
}

#[derive(Default)]
struct Branch {
    head: u32,
    /// Parents come first.
    members: Vec<Member>,
    /// Around the members, in the head's space.
    extent: Bounds,
    /// That box in world space: as it is, and as it was when the members were last placed.
    present: Bounds,
    placed: Bounds,
}

impl Branch {
    /// Whether a member may pass `test`, where it is or where it was left.
    #[inline]
    fn may_pass(&self, test: impl Fn(&Bounds) -> bool) -> bool {
        test(&self.present) || test(&self.placed)
    }

    fn follow(&mut self, world: &Affine3A) {
        let bounds = self.extent.transformed(world);
        self.present = match bounds.is_empty() {
            // It has overflowed, which some members may not have.
            true if !self.extent.is_empty() => Bounds { min: Bounds::EMPTY.max, max: Bounds::EMPTY.min },
            true => bounds,
            false => past_rounding(bounds),
        };
    }
}

/// A member's own box comes from the same matrices, multiplied in another order.
fn past_rounding(bounds: Bounds) -> Bounds {
    bounds.grown(1e-4 * bounds.min.abs().max(bounds.max.abs()).max_element())
}

#[derive(Default)]
pub struct Branches {
    all: Vec<Branch>,
    free: Vec<u32>,
    /// Those whose members have not followed the head yet.
    behind: BitSet,
    /// Nodes to try as heads at the end of this update.
    candidates: Vec<u32>,
    due: Vec<usize>,
    turn: usize,
}

impl Branches {
    /// Notes that a node with children has moved. Returns whether they can stay where they are.
    #[inline]
    pub(super) fn absorb_move(&mut self, node: u32, place: &mut Place, world: &Affine3A) -> bool {
        if place.is_head {
            self.all[place.branch as usize].follow(world);
            self.behind.insert(place.branch as usize);
        } else if place.wait == 0 {
            self.candidates.push(node);
        } else {
            place.wait -= 1;
        }
        place.is_head
    }
}

impl Transforms {
    /// The depth from which the matrices that are kept for the node's ancestors are out of date.
    #[inline]
    pub(super) fn behind_from(&self, place: Place) -> Option<usize> {
        let is_behind = place.is_member() && self.branches.behind.contains(place.branch as usize);
        is_behind.then(|| self.depth(self.branches.all[place.branch as usize].head) + 1)
    }

    /// Must come before a change to the box of one of the node's instances.
    #[inline]
    pub fn loosen(&mut self, node: u32) {
        if self.places[node as usize].is_member() {
            self.dissolve_around(node);
        }
    }

    /// Makes ordinary nodes of the branch that the node is in or heads, if any. The next update places them.
    pub(super) fn dissolve_around(&mut self, node: u32) {
        let id = self.places[node as usize].branch;
        if id == NONE {
            return;
        }
        let head = self.branches.all[id as usize].head;
        if self.branches.behind.contains(id as usize) {
            self.place_members(id as usize, &mut |_, _| {});
            self.mark_dirty(self.places[head as usize]);
        }
        for Member { place: (depth, row), .. } in self.branches.all[id as usize].members.drain(..) {
            self.places[self.depths[depth as usize].rows[row as usize].node as usize].branch = NONE;
        }
        let place = &mut self.places[head as usize];
        (place.branch, place.is_head, place.wait) = (NONE, false, LATER_WAIT);
        self.branches.free.push(id);
    }

    /// Makes branches of the nodes that keep moving, when all are in place. `bounds_of` lists a node's instances that
    /// show, with their own boxes; `None` is one that must never be behind.
    pub fn form_branches<Nodes: Iterator<Item = u32>, Boxes: Iterator<Item = Option<(u32, Bounds)>>>(
        &mut self,
        below: impl Fn(u32) -> Nodes,
        bounds_of: impl Fn(u32) -> Boxes,
    ) {
        let mut candidates = std::mem::take(&mut self.branches.candidates);
        for head in candidates.drain(..) {
            if self.places[head as usize].branch != NONE {
                continue;
            }
            let is_free = |node: u32| {
                self.places[node as usize].branch == NONE
                    && bounds_of(self.passenger(node)).all(|instance| instance.is_some())
            };
            let size =
                below(head).take(SIZES.end() + 1).try_fold(0, |size, node| is_free(node).then_some(size + 1));
            match size.filter(|size| SIZES.contains(size)) {
                Some(size) => self.form_branch(head, (below(head), size), &bounds_of),
                None => self.places[head as usize].wait = LATER_WAIT,
            }
        }
        self.branches.candidates = candidates;
    }

    fn form_branch<Boxes: Iterator<Item = Option<(u32, Bounds)>>>(
        &mut self,
        head: u32,
        (nodes, size): (impl Iterator<Item = u32>, usize),
        bounds_of: impl Fn(u32) -> Boxes,
    ) {
        let id = self.branches.free.pop().unwrap_or_else(|| {
            self.branches.all.push(Branch::default());
            self.branches.all.len() as u32 - 1
        });
        let (top, world) = (self.depth(head), self.world(head));
        let Self { depths, places, branches, ancestry, .. } = self;
        let branch = &mut branches.all[id as usize];
        (branch.head, branch.extent) = (head, Bounds::EMPTY);
        branch.members.reserve_exact(size);
        for node in nodes {
            places[node as usize].branch = id;
            let Place { depth, row, .. } = places[node as usize];
            let rows = &depths[depth as usize];
            ancestry.truncate(depth as usize - top - 1);
            let local = rows.local[row as usize];
            let in_head = ancestry.last().map_or(local, |parent| parent * local);
            ancestry.push(in_head);

            let (place, count) = ((depth, row), branch.members.len());
            for (instance, bounds) in bounds_of(rows.rows[row as usize].passenger).flatten() {
                branch.extent = branch.extent.union(bounds.transformed(&in_head));
                branch.members.push(Member { place, instance, bounds });
            }
            if branch.members.len() == count {
                branch.members.push(Member { place, instance: NONE, bounds: Bounds::EMPTY });
            }
        }
        if !branch.extent.is_empty() {
            branch.extent = past_rounding(branch.extent);
        }
        branch.follow(&world);
        branch.placed = branch.present;
        (places[head as usize].branch, places[head as usize].is_head) = (id, true);
    }

    fn place_members(&mut self, id: usize, moved: &mut impl FnMut(u32, Bounds)) {
        let branch = &mut self.branches.all[id];
        for Member { place: (depth, at), instance, bounds } in &branch.members {
            let (above, rest) = self.depths.split_at_mut(*depth as usize);
            let (depth, at) = (&mut rest[0], *at as usize);
            let matrix = compose(&above[above.len() - 1].world, &depth.rows[at], &depth.local[at]);
            if depth.rows[at].children > 0 {
                depth.world[at] = matrix;
            }
            if *instance != NONE {
                moved(*instance, bounds.transformed(&matrix));
            }
        }
        branch.placed = branch.present;
        self.branches.behind.remove(id);
    }

    /// Calls `moved` with the new box of each instance that is behind, and whose old or new box may pass `test`.
    #[inline]
    pub(crate) fn catch_up(&mut self, test: impl Fn(&Bounds) -> bool, mut moved: impl FnMut(u32, Bounds)) {
        let Branches { all, behind, due, turn, .. } = &mut self.branches;
        *turn = (*turn + 1) % TURNS;
        due.extend(behind.iter().filter(|&id| id % TURNS == *turn || all[id].may_pass(&test)));
        let mut due = std::mem::take(due);
        due.drain(..).for_each(|id| self.place_members(id, &mut moved));
        self.branches.due = due;
    }

    /// Whether the old or new box of a branch that is behind passes `test`.
    pub(crate) fn any_behind(&self, test: impl Fn(&Bounds) -> bool) -> bool {
        let Branches { all, behind, .. } = &self.branches;
        behind.iter().any(|id| all[id].may_pass(&test))
    }

    /// Around where the instances that are behind now are.
    pub fn bounds_behind(&self) -> Bounds {
        let Branches { all, behind, .. } = &self.branches;
        behind.iter().fold(Bounds::EMPTY, |sum, id| sum.union(all[id].present))
    }
}
