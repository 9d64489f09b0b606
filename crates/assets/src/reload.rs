//! Replaces assets behind the handles that their users hold, and tells the scene which.

use std::{collections::BTreeSet, sync::Arc};

use foldhash::{HashMap, HashSet};
use maquette_format::{AssetName, Kind, Result};

use crate::{Asset, AssetKind, Assets, kinds::for_kind};

type Key = (Kind, AssetName);

#[derive(Default)]
pub(crate) struct Changes {
    /// Kinds and ids.
    replaced: BTreeSet<(Kind, u64)>,
    /// Names that failed to load, each with the loaded assets that would have held it.
    awaited: HashMap<Key, HashSet<Key>>,
}

impl Changes {
    /// So that a game which keeps asking for new names in vain does not fill memory.
    const MOST_AWAITED: usize = 1 << 18;

    pub fn wait_for(&mut self, kind: Kind, name: &AssetName, holder: Option<Key>) {
        if self.awaited.len() < Self::MOST_AWAITED {
            self.awaited.entry((kind, name.clone())).or_default().extend(holder);
        }
    }
}

impl Assets {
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
    }

    /// Tells those who asked for this name in vain that it is worth asking again.
    pub(crate) fn announce(&mut self, kind: Kind, name: &AssetName) {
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
