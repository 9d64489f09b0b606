//! Generational handles and the pool that hands them out.

use std::{fmt, hash, marker::PhantomData, num::NonZeroU32, ops};

/// A slot and its generation: once the value is removed, the handle finds nothing, even if the slot is reused.
///
/// ```
/// # use maquette::{glam::*, *};
/// # let mut engine = Engine::new();
/// # let scene = engine.scene();
/// let old = scene.spawn(NodeDesc::new())?;
/// scene.despawn(old)?;
/// let new = scene.spawn(NodeDesc::new())?;
/// assert!(old != new && !scene.contains(old));
/// assert_eq!(Handle::from_bits(new.to_bits()), Some(new));
/// # Ok::<(), Problem>(())
/// ```
pub struct Handle<T> {
    slot: u32,
    generation: NonZeroU32,
    kind: PhantomData<fn() -> T>,
}

impl<T> Handle<T> {
    #[doc(hidden)]
    #[inline]
    pub fn slot(self) -> u32 {
        self.slot
    }

    /// The handle as a number that is never zero.
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation.get()) << 32 | u64::from(self.slot)
    }

    /// The inverse of [`to_bits`](Self::to_bits).
    pub fn from_bits(bits: u64) -> Option<Self> {
        Some(Self { slot: bits as u32, generation: NonZeroU32::new((bits >> 32) as u32)?, kind: PhantomData })
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Handle<T> {}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        self.to_bits() == other.to_bits()
    }
}

impl<T> Eq for Handle<T> {}

impl<T> hash::Hash for Handle<T> {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        self.to_bits().hash(state);
    }
}

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Handle({}v{})", self.slot, self.generation)
    }
}

/// Slots in a page of a pool.
const PAGE: usize = 1024;

/// Values in reusable slots. Indexing by slot is for code that knows the slot to be live.
pub struct Pool<T> {
    /// In pages, so that growing neither stalls a frame to copy them nor holds them twice.
    pages: Vec<Vec<Option<T>>>,
    generations: Vec<NonZeroU32>,
    free: Vec<u32>,
    len: usize,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { pages: Vec::new(), generations: Vec::new(), free: Vec::new(), len: 0 }
    }
}

impl<T> Pool<T> {
    pub fn insert(&mut self, value: T) -> Handle<T> {
        let slot = self.free.pop().unwrap_or_else(|| self.add_slot());
        self.pages[slot as usize / PAGE][slot as usize % PAGE] = Some(value);
        self.len += 1;
        self.handle(slot)
    }

    fn add_slot(&mut self) -> u32 {
        let slot = self.generations.len();
        if slot.is_multiple_of(PAGE) {
            self.pages.push(Vec::with_capacity(slot.min(PAGE)));
        }
        self.pages[slot / PAGE].push(None);
        self.generations.push(NonZeroU32::MIN);
        slot as u32
    }

    #[inline]
    fn slot_mut(&mut self, slot: u32) -> Option<&mut Option<T>> {
        self.pages.get_mut(slot as usize / PAGE)?.get_mut(slot as usize % PAGE)
    }

    pub fn remove(&mut self, slot: u32) -> Option<T> {
        let value = self.slot_mut(slot)?.take()?;
        // A slot that has run out of generations retires, so no old handle can come back to life.
        if let Some(next) = self.generations[slot as usize].checked_add(1) {
            self.generations[slot as usize] = next;
            self.free.push(slot);
        }
        self.len -= 1;
        Some(value)
    }

    #[inline]
    pub fn get(&self, handle: Handle<T>) -> Option<&T> {
        self.at(handle.slot).filter(|_| self.generations[handle.slot as usize] == handle.generation)
    }

    #[inline]
    pub fn at(&self, slot: u32) -> Option<&T> {
        self.pages.get(slot as usize / PAGE)?.get(slot as usize % PAGE)?.as_ref()
    }

    /// The handle of the value that is now in `slot`.
    #[inline]
    pub fn handle(&self, slot: u32) -> Handle<T> {
        Handle { slot, generation: self.generations[slot as usize], kind: PhantomData }
    }

    /// Live slots and their values, in slot order.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        (0..).zip(self.pages.iter().flatten()).filter_map(|(slot, value)| Some((slot, value.as_ref()?)))
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// One more than the highest slot ever used.
    pub fn slot_count(&self) -> usize {
        self.generations.len()
    }
}

impl<T> ops::Index<u32> for Pool<T> {
    type Output = T;

    #[inline]
    fn index(&self, slot: u32) -> &T {
        self.at(slot).expect("the slot is live")
    }
}

impl<T> ops::IndexMut<u32> for Pool<T> {
    #[inline]
    fn index_mut(&mut self, slot: u32) -> &mut T {
        self.slot_mut(slot).and_then(Option::as_mut).expect("the slot is live")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_old_handle_does_not_reach_the_slots_next_value() {
        let mut pool = Pool::default();
        let old = pool.insert("old");
        pool.remove(old.slot());
        let new = pool.insert("new");
        assert_eq!(old.slot(), new.slot());
        assert_eq!((pool.get(old), pool.get(new)), (None, Some(&"new")));
        assert_eq!(Handle::from_bits(new.to_bits()), Some(new));
        assert_eq!(Handle::<&str>::from_bits(0), None);
    }
}
