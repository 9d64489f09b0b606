//! Replaces assets behind the handles that their users hold, and tells the scene which.

use std::{collections::BTreeSet, sync::Arc};

use foldhash::{HashMap, HashSet};
use maquette_format::{AssetName, Kind, Result};
use rayon::prelude::*;

use crate::{Asset, AssetKind, Assets, kinds::for_kind};

type Key = (Kind, AssetName);

#[derive(Default)]
pub(crate) struct Changes {
    /// Kinds and ids.
    replaced: BTreeSet<(Kind, u64)>,
    /// Names that failed to load, each with the loaded assets that would have held it.
    awaited: HashMap<Key, HashSet<Key>>,
    /// How often each asset that is copied, and not held, has changed.
    editions: HashMap<Key, u64>,
}

impl Changes {
    /// So that a game which keeps asking for new names in vain does not fill memory.
    const MOST_AWAITED: usize = 1 << 18;

    pub fn wait_for(&mut self, kind: Kind, name: &AssetName, holder: Option<Key>) {
        if self.awaited.len() < Self::MOST_AWAITED {
            self.awaited.entry((kind, name.clone())).or_default().extend(holder);
        }
    }

    fn outdate_copies(&mut self, kind: Kind, name: &AssetName) {
        if let Some(edition) = self.editions.get_mut(&(kind, name.clone())) {
            *edition += 1;
            self.replaced.insert((kind, 0));
        }
    }
}

impl Assets {
    /// Reads assets on all cores, for a user who copies what it needs and does not keep them loaded.
    #[doc(hidden)]
    pub fn read_all<T: AssetKind>(&self, names: &[&AssetName]) -> Vec<Result<Arc<T>>> {
        let (loaded, reader) = (Vec::from_iter(names.iter().map(|name| self.find::<T>(name))), &self.reader);
        let each = loaded.par_iter().zip(names);
        each.map(|(loaded, name)| loaded.as_ref().map_or_else(|| reader.read(name), |asset| Ok(asset.get())))
            .collect()
    }

    /// A number that rises whenever the asset changes from now on, so that such a user can tell.
    #[doc(hidden)]
    pub fn edition(&mut self, kind: Kind, name: &AssetName) -> u64 {
        *self.changes.editions.entry((kind, name.clone())).or_default()
    }

    /// Reads the asset of that cooked name from the mounts again, if it is loaded or has failed to load. If that
    /// fails, the old version stays.
    #[doc(hidden)]
    pub fn reload(&mut self, name: &AssetName) -> Result<()> {
        Kind::ALL.iter().filter_map(|&kind| for_kind!(kind, T => self.reload_as::<T>(name))).collect()
    }

    fn reload_as<T: AssetKind>(&mut self, name: &AssetName) -> Result<()> {
        let is_in_use = self.reader.forget(T::KIND, name);
        if let Some(asset) = self.find::<T>(name) {
            self.replace(&asset, name, self.reader.read(name)?);
        } else if is_in_use {
            // Its users kept the data and not the handle, so they must ask for it again.
            self.changes.replaced.insert((T::KIND, 0));
        }
        self.announce(T::KIND, name);
        Ok(())
    }

    pub(crate) fn replace<T: AssetKind>(&mut self, asset: &Asset<T>, name: &AssetName, data: Arc<T>) {
        let dependencies = self.load_dependencies(name, &*data);
        asset.replace(data, dependencies);
        self.changes.replaced.insert((T::KIND, asset.id()));
        self.changes.outdate_copies(T::KIND, name);
    }

    /// Tells those who asked for this name in vain that it is worth asking again.
    pub(crate) fn announce(&mut self, kind: Kind, name: &AssetName) {
        self.changes.outdate_copies(kind, name);
        let Some(holders) = self.changes.awaited.remove(&(kind, name.clone())) else { return };
        self.changes.replaced.insert((kind, 0));
        for (kind, name) in holders {
            for_kind!(kind, T => if let Some(holder) = self.find::<T>(&name) {
                let data = holder.get();
                holder.replace(data.clone(), self.load_dependencies(&name, &*data));
            });
        }
    }

    /// Takes the kind and id of one asset that has been replaced. The id 0 says that an asset of that kind, which
    /// could not be loaded before, may be there now.
    #[doc(hidden)]
    pub fn pop_replaced(&mut self) -> Option<(Kind, u64)> {
        self.changes.replaced.pop_first()
    }
}
