//! Reads cooked assets by name across a stack of mounts, on any thread; the last mount that has the name wins.
//!
//! Clones share what has been decoded, for as long as anyone holds it. That is all there is to preloading: a worker
//! reads and holds an asset, and a later read finds it there, with the same result as if it had not.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use maquette_format::{
    AssetName, Kind, Model, Problem, ProblemKind, Result, borrowing_from, builtin, decode, nearest_name,
};

use crate::{AssetKind, Mount, weak_table::WeakTable};

#[derive(Clone, Default)]
pub(crate) struct Reader {
    pub mounts: Vec<Arc<dyn Mount>>,
    decoded: Arc<Mutex<Decoded>>,
}

#[derive(Default)]
struct Decoded {
    assets: WeakTable,
    /// Rises when a mount's bytes change, so that a read which began before is not shared.
    edition: u64,
}

impl Reader {
    pub fn push(&mut self, mount: Arc<dyn Mount>) {
        self.mounts.push(mount);
        self.decoded = Arc::default();
    }

    fn decoded(&self) -> MutexGuard<'_, Decoded> {
        self.decoded.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn read<T: AssetKind>(&self, name: &AssetName) -> Result<Arc<T>> {
        let edition = {
            let decoded = self.decoded();
            if let Some(asset) = decoded.assets.get(T::KIND, name) {
                return Ok(asset);
            }
            decoded.edition
        };
        let asset = Arc::new(self.decode(name)?);
        let mut decoded = self.decoded();
        if let Some(quicker) = decoded.assets.get(T::KIND, name) {
            return Ok(quicker);
        }
        if decoded.edition == edition {
            decoded.assets.insert(T::KIND, name.clone(), &asset);
        }
        Ok(asset)
    }

    /// Makes the next read go to the mounts. Returns whether the old version is still in use.
    pub fn forget(&self, kind: Kind, name: &AssetName) -> bool {
        let mut decoded = self.decoded();
        decoded.edition += 1;
        decoded.assets.remove(kind, name)
    }

    fn decode<T: AssetKind>(&self, name: &AssetName) -> Result<T> {
        if name.as_str().is_empty() {
            let fix = "give it a path from assets/";
            return Err(Problem::new(ProblemKind::NotFound, format!("it names no {}", T::KIND), fix));
        }
        for mount in self.mounts.iter().rev() {
            if let Some(bytes) = mount.read(name)? {
                return borrowing_from(mount.lender(), || decode(name, &bytes))
                    .map_err(|problem| mount.blame(problem));
            }
        }
        let builtin = nearest_name(name.as_str(), builtin::names(T::KIND)).map(String::from);
        let fix = match builtin.or_else(|| self.respelt(name, T::KIND)) {
            Some(nearest) => format!("did you mean {nearest}?"),
            None if self.mounts.is_empty() => "mount a bundle or a cooked folder first, or keep the handle of what was added".into(),
            None => "check its path from assets/ and that it cooks; one that Rust or C made lasts as long as its handle".into(),
        };
        Err(Problem::new(ProblemKind::NotFound, format!("there is no such {}", T::KIND), fix).in_file(name))
    }

    /// The asset that is there, if the name only lacks its ending or starts from the game's own folder.
    fn respelt(&self, name: &AssetName, kind: Kind) -> Option<String> {
        let path = name.as_str().strip_prefix("assets/").unwrap_or(name.as_str());
        let path = match path.contains('.') {
            true => path.to_owned(),
            false => format!("{path}.{}.toml", kind.as_str()),
        };
        let other = AssetName::new(&path);
        let has_it = |mount: &Arc<dyn Mount>| matches!(mount.read(&other), Ok(Some(_)));
        (other != *name && self.mounts.iter().any(has_it)).then_some(path)
    }
}

/// The file and the index in a name such as `file#kind/@2`.
pub(crate) fn index_of_part(name: &AssetName) -> Option<(AssetName, usize)> {
    name.as_str().as_bytes().last().filter(|last| last.is_ascii_digit())?;
    let (file, part) = name.split();
    let index = part?.1.strip_prefix('@')?.parse().ok()?;
    Some((file.into(), index))
}

pub(crate) fn part_at(model: &Model, kind: Kind, index: usize) -> Result<AssetName> {
    let parts = model.parts_of_kind(kind);
    parts.get(index).map(|&part| part.clone()).ok_or_else(|| {
        let cause = format!("the file has {} of the kind {kind}", parts.len());
        Problem::new(ProblemKind::NotFound, cause, "count from @0; `maquette inspect` lists them")
    })
}
