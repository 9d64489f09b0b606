//! Places that cooked bytes come from.

use std::{
    borrow::Cow,
    fs,
    io::{self, Read},
    path::PathBuf,
    sync::Arc,
};

use foldhash::HashMap;
use maquette_bundle::Bundle;
use maquette_format::{
    AssetName, Header, Kind, Lender, Problem, ProblemKind, Result,
    cbor::{Item, Items},
};

pub trait Mount: Send + Sync {
    /// The cooked bytes of an asset, if this mount has it. After an error, no mount below is asked.
    fn read(&self, name: &AssetName) -> Result<Option<Cow<'_, [u8]>>>;

    /// The memory that [`read`](Self::read) borrows from, if assets may go on borrowing it.
    fn lender(&self) -> Option<Lender> {
        None
    }

    /// The input maps that it has. They are the one kind that is used without being named.
    fn input_maps(&self) -> Vec<AssetName> {
        Vec::new()
    }

    /// Words the problem of an asset that this mount gave and that does not decode.
    fn blame(&self, problem: Problem) -> Problem {
        problem
    }
}

/// A bundle, or a folder that the cooker wrote.
pub(crate) fn open(path: PathBuf) -> Result<Arc<dyn Mount>> {
    if !path.is_dir() {
        return Ok(Arc::new(BundleMount(Bundle::open(&path)?.into())));
    }
    path.read_dir().map_err(|error| Problem::io("read", &path, &error))?;
    Ok(Arc::new(FolderMount(path)))
}

/// A game, a patch or a mod.
pub struct BundleMount(pub Arc<Bundle>);

impl Mount for BundleMount {
    fn read(&self, name: &AssetName) -> Result<Option<Cow<'_, [u8]>>> {
        match self.0.find(name)? {
            Some(entry) if entry.is_removal() => {
                let cause = format!("{} removes it", self.0.path().display());
                let fix = "name another asset, or play without that bundle";
                Err(Problem::new(ProblemKind::NotFound, cause, fix).in_file(name))
            }
            entry => {
                entry.inspect(|entry| self.0.expect_more_after(entry)).map(|entry| entry.read()).transpose()
            }
        }
    }

    fn lender(&self) -> Option<Lender> {
        Some(self.0.clone())
    }

    fn input_maps(&self) -> Vec<AssetName> {
        let maps = self.0.entries().flatten().filter(|entry| entry.kind() == Kind::Input.as_str());
        maps.map(|entry| entry.name()).collect()
    }

    /// A player cannot cook it again, and needs to know which file to take out.
    fn blame(&self, problem: Problem) -> Problem {
        let cause = format!("{:?}: {}", problem.file().unwrap_or_default(), problem.cause());
        let fix = "play without this bundle, or pack it again with the Maquette that packed the game";
        Problem::new(problem.kind(), cause, fix).in_file(self.0.path().display())
    }
}

/// A folder that the cooker wrote.
pub struct FolderMount(pub PathBuf);

impl Mount for FolderMount {
    fn read(&self, name: &AssetName) -> Result<Option<Cow<'_, [u8]>>> {
        let path = self.0.join(name.cooked_file_name());
        match fs::read(&path) {
            Ok(bytes) => Ok(Some(bytes.into())),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(Problem::io("read", &path, &error).within(name)),
        }
    }

    fn input_maps(&self) -> Vec<AssetName> {
        let name_of_map = |path: PathBuf| {
            // The cooker writes an asset's kind first, so the large ones need not be read.
            let mut start = [0; 16];
            fs::File::open(&path).ok()?.read_exact(&mut start).ok()?;
            Items(&start).nth(2).filter(|kind| *kind == Item::Text(Kind::Input.as_str().as_bytes()))?;
            Some(Header::read(&fs::read(path).ok()?).ok()?.name)
        };
        self.0
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|file| name_of_map(file.path()))
            .collect()
    }
}

/// Cooked assets that were never written to disk.
pub struct MemoryMount(HashMap<AssetName, Vec<u8>>);

impl FromIterator<(AssetName, Vec<u8>)> for MemoryMount {
    fn from_iter<I: IntoIterator<Item = (AssetName, Vec<u8>)>>(assets: I) -> Self {
        Self(assets.into_iter().collect())
    }
}

impl Mount for MemoryMount {
    fn read(&self, name: &AssetName) -> Result<Option<Cow<'_, [u8]>>> {
        Ok(self.0.get(name).map(|bytes| bytes.into()))
    }
}
