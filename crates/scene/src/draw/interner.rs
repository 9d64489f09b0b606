//! Values shared by key, each alive while it has users.

use std::{hash::Hash, ops};

use foldhash::HashMap;
use maquette_core::Pool;

struct Entry<K, V> {
    key: K,
    value: V,
    users: u32,
}

pub struct Interner<K, V> {
    slots: HashMap<K, u32>,
    entries: Pool<Entry<K, V>>,
}

impl<K, V> Default for Interner<K, V> {
    fn default() -> Self {
        Self { slots: HashMap::default(), entries: Pool::default() }
    }
}

impl<K: Hash + Eq + Clone, V> Interner<K, V> {
    /// Adds a user to the value of `key`, which `make` gives if it has none, and returns its slot.
    pub fn acquire(&mut self, key: K, make: impl FnOnce() -> V) -> u32 {
        let slot = *self.slots.entry(key).or_insert_with_key(|key| {
            self.entries.insert(Entry { key: key.clone(), value: make(), users: 0 }).slot()
        });
        self.entries[slot].users += 1;
        slot
    }

    /// Takes a user away, and returns the value if that was its last.
    pub fn release(&mut self, slot: u32) -> Option<V> {
        self.entries[slot].users -= 1;
        if self.entries[slot].users > 0 {
            return None;
        }
        let entry = self.entries.remove(slot)?;
        self.slots.remove(&entry.key);
        Some(entry.value)
    }

    pub fn find(&self, key: &K) -> Option<u32> {
        self.slots.get(key).copied()
    }

    pub fn values(&self) -> impl Iterator<Item = &V> {
        self.entries.iter().map(|(_, entry)| &entry.value)
    }

    pub fn key(&self, slot: u32) -> &K {
        &self.entries[slot].key
    }
}

impl<K, V> ops::Index<u32> for Interner<K, V> {
    type Output = V;

    fn index(&self, slot: u32) -> &V {
        &self.entries[slot].value
    }
}

impl<K, V> ops::IndexMut<u32> for Interner<K, V> {
    fn index_mut(&mut self, slot: u32) -> &mut V {
        &mut self.entries[slot].value
    }
}
