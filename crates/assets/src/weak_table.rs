//! Finds shared values by an asset's kind and name, without keeping them alive.

use std::{
    any::Any,
    sync::{Arc, Weak},
};

use foldhash::HashMap;
use maquette_format::{AssetName, Kind};

#[derive(Default)]
pub(crate) struct WeakTable {
    /// A table for each kind, so that a search needs no copy of the name.
    by_kind: [Table; Kind::ALL.len()],
}

#[derive(Default)]
struct Table {
    entries: HashMap<AssetName, Weak<dyn Any + Send + Sync>>,
    /// How many entries there may be before the dead ones are dropped.
    sweep_at: usize,
}

impl WeakTable {
    pub fn get<T: Any + Send + Sync>(&self, kind: Kind, name: &AssetName) -> Option<Arc<T>> {
        self.by_kind[kind as usize].entries.get(name)?.upgrade()?.downcast().ok()
    }

    pub fn insert<T: Any + Send + Sync>(&mut self, kind: Kind, name: AssetName, value: &Arc<T>) {
        let Table { entries, sweep_at } = &mut self.by_kind[kind as usize];
        if entries.len() >= *sweep_at {
            entries.retain(|_, value| value.strong_count() > 0);
            *sweep_at = 2 * entries.len() + 64;
        }
        entries.insert(name, Arc::downgrade(value) as _);
    }

    /// Returns whether the value was alive.
    pub fn remove(&mut self, kind: Kind, name: &AssetName) -> bool {
        self.by_kind[kind as usize].entries.remove(name).is_some_and(|value| value.strong_count() > 0)
    }

    /// The kind of each value that is alive.
    pub fn kinds(&self) -> impl Iterator<Item = Kind> {
        let alive = |table: &Table| table.entries.values().filter(|value| value.strong_count() > 0).count();
        Kind::ALL
            .iter()
            .zip(&self.by_kind)
            .flat_map(move |(&kind, table)| std::iter::repeat_n(kind, alive(table)))
    }
}
