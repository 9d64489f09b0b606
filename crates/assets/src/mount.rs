//! Places that cooked bytes come from.

use std::{borrow::Cow, fs, io, path::PathBuf};

use foldhash::HashMap;
use maquette_format::{AssetName, Problem, Result};

pub trait Mount: Send + Sync {
    /// The cooked bytes of an asset, if this mount has it.
    fn read(&self, name: &AssetName) -> Result<Option<Cow<'_, [u8]>>>;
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
