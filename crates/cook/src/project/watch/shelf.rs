//! The version of each asset that a watch stands for: the last that cooked, in the cooked folder or in memory.

use std::{
    fs, io,
    path::PathBuf,
    sync::{
        Arc, PoisonError, RwLock,
        mpsc::{self, Sender},
    },
};

use foldhash::HashMap;
use maquette_format::{AssetName, Problem, Result};

use super::{Inventory, Notice};
use crate::{
    project::{Digest, digest},
    source::{SourceKind, is_error},
};

#[derive(Clone)]
pub(super) struct Item {
    pub name: AssetName,
    pub digest: Digest,
    /// Where the cooked folder does not have them.
    pub bytes: Option<Arc<Vec<u8>>>,
}

impl Item {
    pub fn in_memory(name: AssetName, bytes: Vec<u8>) -> Self {
        Self { name, digest: digest(&bytes), bytes: Some(Arc::new(bytes)) }
    }
}

/// Reads a watch's assets, on any thread.
#[derive(Clone)]
pub struct Shelf {
    /// By source, and then in name order.
    items: Arc<RwLock<HashMap<AssetName, Vec<Item>>>>,
    /// Why each source that does not cook does not.
    faults: Arc<RwLock<HashMap<AssetName, Problem>>>,
    cooked: PathBuf,
    notices: Sender<Notice>,
}

fn find<'a>(items: &'a [Item], name: &AssetName) -> Option<&'a Item> {
    items.binary_search_by(|item| item.name.cmp(name)).ok().map(|at| &items[at])
}

impl Shelf {
    pub(super) fn new(cooked: PathBuf, notices: Sender<Notice>) -> Self {
        Self { items: Arc::default(), faults: Arc::default(), cooked, notices }
    }

    /// An asset's cooked bytes. If its file is damaged or gone, this waits until it has been cooked again.
    /// If its source has never cooked, the error is the source's own.
    pub fn read(&self, name: &AssetName) -> Result<Option<Vec<u8>>> {
        let Some(item) = self.item(name) else {
            let faults = self.faults.read().unwrap_or_else(PoisonError::into_inner);
            return faults.get(&name.split().0.into()).cloned().map_or(Ok(None), Err);
        };
        match self.bytes_of(&item) {
            Ok(Some(bytes)) if item.bytes.is_some() || digest(&bytes) == item.digest => {
                return Ok(Some(bytes));
            }
            _ => {}
        }
        let (reply, repaired) = mpsc::channel();
        if self.notices.send(Notice::Damaged(name.split().0.into(), reply)).is_ok() {
            _ = repaired.recv();
        }
        self.read_unchecked(name)
    }

    /// Whether some source, as it now is, does not cook because of this.
    pub fn has_fault(&self, problem: &Problem) -> bool {
        self.faults.read().unwrap_or_else(PoisonError::into_inner).values().any(|fault| fault == problem)
    }

    /// Calls `subscriber` on the watch's thread with what a game holds now, and again after every change.
    pub fn on_inventory(&self, subscriber: impl Fn(Inventory) + Send + 'static) {
        _ = self.notices.send(Notice::Subscribe(Box::new(subscriber)));
    }

    /// Differs whenever the asset's cooked bytes do.
    pub fn version(&self, name: &AssetName) -> Option<String> {
        self.item(name).map(|item| format!("{:x?}", item.digest))
    }

    /// How many cooked bytes the asset has, without reading them.
    pub fn size(&self, name: &AssetName) -> Option<u64> {
        let on_disk = || Some(self.cooked.join(name.cooked_file_name()).metadata().ok()?.len());
        self.item(name)?.bytes.map(|bytes| bytes.len() as u64).or_else(on_disk)
    }

    pub fn input_maps(&self) -> Vec<AssetName> {
        let items = self.items.read().unwrap_or_else(PoisonError::into_inner);
        items.keys().filter(|source| SourceKind::of(source) == Some(SourceKind::Input)).cloned().collect()
    }

    pub(super) fn read_unchecked(&self, name: &AssetName) -> Result<Option<Vec<u8>>> {
        self.item(name).map_or(Ok(None), |item| self.bytes_of(&item))
    }

    fn bytes_of(&self, item: &Item) -> Result<Option<Vec<u8>>> {
        if let Some(bytes) = &item.bytes {
            return Ok(Some(bytes.to_vec()));
        }
        let path = self.cooked.join(item.name.cooked_file_name());
        match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            read => read.map(Some).map_err(|error| Problem::io("read", &path, &error).within(&item.name)),
        }
    }

    pub(super) fn item(&self, name: &AssetName) -> Option<Item> {
        let items = self.items.read().unwrap_or_else(PoisonError::into_inner);
        find(items.get(&name.split().0.into()).or_else(|| items.get(name))?, name).cloned()
    }

    /// `problems` are those of the source's last cook.
    pub(super) fn note_fault(&self, source: &AssetName, problems: &[Problem]) {
        let mut faults = self.faults.write().unwrap_or_else(PoisonError::into_inner);
        match problems.iter().find(|problem| is_error(problem)) {
            Some(error) => faults.insert(source.clone(), error.clone()),
            None => faults.remove(source),
        };
    }

    /// Replaces a source's assets. Returns the names of those that are new or differ, and of those that it lost.
    pub(super) fn stock(&self, source: &AssetName, new: Vec<Item>) -> (Vec<AssetName>, Vec<AssetName>) {
        let mut items = self.items.write().unwrap_or_else(PoisonError::into_inner);
        let old = items.remove(source).unwrap_or_default();
        let changed =
            new.iter().filter(|item| find(&old, &item.name).is_none_or(|old| old.digest != item.digest));
        let lost = old.iter().filter(|item| find(&new, &item.name).is_none());
        let name = |item: &Item| item.name.clone();
        let names = (changed.map(name).collect(), lost.map(name).collect());
        if !new.is_empty() {
            items.insert(source.clone(), new);
        }
        names
    }
}
