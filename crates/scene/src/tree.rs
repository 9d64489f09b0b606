//! Who is whose child, as linked lists by node slot. Every walk is a loop, so depth costs no stack.

pub const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Links {
    parent: u32,
    first_child: u32,
    last_child: u32,
    previous: u32,
    next: u32,
}

const UNLINKED: Links =
    Links { parent: NONE, first_child: NONE, last_child: NONE, previous: NONE, next: NONE };

#[derive(Default)]
pub struct Tree(Vec<Links>);

/// Nothing for [`NONE`].
#[inline]
pub fn some(slot: u32) -> Option<u32> {
    (slot != NONE).then_some(slot)
}

impl Tree {
    fn links(&mut self, slot: u32) -> &mut Links {
        &mut self.0[slot as usize]
    }

    /// Makes `slot` a root without children.
    pub fn reset(&mut self, slot: u32) {
        self.0.resize(self.0.len().max(slot as usize + 1), UNLINKED);
        *self.links(slot) = UNLINKED;
    }

    /// Makes a root the last child of `parent`.
    pub fn link(&mut self, slot: u32, parent: u32) {
        let previous = std::mem::replace(&mut self.links(parent).last_child, slot);
        match some(previous) {
            Some(previous) => self.links(previous).next = slot,
            None => self.links(parent).first_child = slot,
        }
        *self.links(slot) = Links { parent, previous, ..*self.links(slot) };
    }

    /// Makes `slot` a root.
    pub fn unlink(&mut self, slot: u32) {
        let links @ Links { parent, previous, next, .. } = *self.links(slot);
        if parent == NONE {
            return;
        }
        match some(previous) {
            Some(previous) => self.links(previous).next = next,
            None => self.links(parent).first_child = next,
        }
        match some(next) {
            Some(next) => self.links(next).previous = previous,
            None => self.links(parent).last_child = previous,
        }
        *self.links(slot) = Links { parent: NONE, previous: NONE, next: NONE, ..links };
    }

    #[inline]
    pub fn parent(&self, slot: u32) -> Option<u32> {
        some(self.0[slot as usize].parent)
    }

    /// The node, then its parent, and so on to the root.
    pub fn upwards(&self, slot: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(slot), |&slot| self.parent(slot))
    }

    #[inline]
    pub fn children(&self, slot: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(some(self.0[slot as usize].first_child), |&child| {
            some(self.0[child as usize].next)
        })
    }

    /// What follows `slot` in a walk of `root`'s subtree that takes parents first.
    #[inline]
    pub fn next_below(&self, root: u32, slot: u32) -> Option<u32> {
        some(self.0[slot as usize].first_child).or_else(|| {
            self.upwards(slot)
                .take_while(|&above| above != root)
                .find_map(|above| some(self.0[above as usize].next))
        })
    }

    /// The node and all below it, parents first.
    pub fn subtree(&self, root: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(root), move |&slot| self.next_below(root, slot))
    }
}
