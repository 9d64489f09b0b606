//! A game's folder: finds it, cooks what has changed in it, and checks that its assets fit one another.

mod fingerprint;
mod index;
mod pass;
mod report;
mod store;
mod walk;

use std::path::{Path, PathBuf};

pub(crate) use fingerprint::{Digest, digest};
use maquette_format::{Problem, ProblemKind, Result};
use pass::Pass;
pub use report::Report;
use store::Store;

use crate::authored::GameFile;

/// A folder that holds `maquette.toml`.
#[derive(Clone, Debug)]
pub struct Project {
    root: PathBuf,
}

impl Project {
    /// The game that `place` is, or lies in.
    pub fn find(place: impl AsRef<Path>) -> Result<Self> {
        let place = place.as_ref();
        let real = place.canonicalize().map_err(|error| Problem::io("open", place, &error))?;
        let root = real.ancestors().find(|folder| folder.join(GameFile::NAME).is_file()).ok_or_else(|| {
            let cause = "this is not a game: there is no maquette.toml here or in a folder above";
            let fix = "name a game's folder, or make one: a maquette.toml, which may be empty, beside an assets folder";
            Problem::new(ProblemKind::NotFound, cause, fix).in_file(real.display())
        })?;
        Ok(Self { root: root.into() })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn assets_folder(&self) -> PathBuf {
        self.root.join("assets")
    }

    /// Holds one file for each cooked asset, named by `AssetName::cooked_file_name`, and nothing else.
    pub fn cooked_folder(&self) -> PathBuf {
        self.cache_folder().join("cooked")
    }

    fn cache_folder(&self) -> PathBuf {
        self.root.join(".maquette")
    }

    /// Brings the cooked folder up to date. A bad source fails alone, in the report; the whole cook fails only
    /// for a bad `maquette.toml`, or a folder that cannot be read or written.
    pub fn cook(&self) -> Result<Report> {
        let store = Store::open(&self.cache_folder(), &self.cooked_folder())?;
        Pass::new(self, Some(store))?.run()
    }

    /// Finds what [`cook`](Self::cook) would, and writes nothing. What is not fresh is cooked in memory.
    pub fn check(&self) -> Result<Report> {
        Pass::new(self, None)?.run()
    }
}
