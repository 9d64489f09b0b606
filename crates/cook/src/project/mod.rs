//! A game's folder: finds it, cooks what has changed in it, and checks that its assets fit one another.

mod cooker;
mod earlier;
mod elsewhere;
mod entry;
mod fingerprint;
mod index;
mod ledger;
mod moved;
mod overlay;
mod pass;
mod play_tests;
mod report;
mod store;
mod walk;
mod watch;

use std::path::{Path, PathBuf};

use cooker::Cooker;
pub(crate) use earlier::Earlier;
pub(crate) use elsewhere::Elsewhere;
pub(crate) use fingerprint::{Digest, Sighting, Stamp, digest};
pub(crate) use ledger::Ledger;
use maquette_format::{AssetName, Problem, ProblemKind, Result};
pub(crate) use overlay::Overlay;
use pass::Pass;
pub use report::{Progress, Report};
use store::Store;
use walk::Listing;
pub(crate) use walk::is_litter;
pub use watch::{Drafts, Inventory, Shelf, Stocked, Update, Watch};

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
        let root =
            real.ancestors().find(|folder| folder.join(GameFile::NAME).is_file()).ok_or_else(|| {
                let cause = "this is not a game: there is no maquette.toml here or in a folder above";
                let fix = if real.join(maquette_bundle::GAME_BUNDLE).is_file() {
                    "this is a packed copy: start the program in it, or name the folder that it was packed from"
                } else {
                    "name a game's folder, or make one with `maquette new DIR`"
                };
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

    fn index_path(&self) -> PathBuf {
        self.cache_folder().join("index")
    }

    /// Every file under `assets/`, whether it is cooked or not, in name order.
    pub(crate) fn file_names(&self) -> Result<Vec<AssetName>> {
        let Listing { files, mut others, .. } = Listing::of(&self.assets_folder(), &self.root)?;
        others.extend(files.into_iter().map(|file| file.name));
        others.sort();
        Ok(others)
    }

    /// Keeps every cooker waiting until the result is dropped.
    pub(crate) fn lock_cache(&self) -> Result<impl Sync + use<>> {
        Store::open(self, &|_| {})
    }

    /// Brings the cooked folder up to date. A bad source fails alone, in the report; the whole cook fails only
    /// for a bad `maquette.toml`, or a folder that cannot be read or written.
    pub fn cook(&self) -> Result<Report> {
        self.cook_showing(&|_| {})
    }

    /// [`cook`](Self::cook), telling how far it has come.
    pub fn cook_showing(&self, progress: &(dyn Fn(Progress) + Sync)) -> Result<Report> {
        let store = Some(Store::open(self, progress)?);
        Ok(Pass { cooker: &Cooker::new(self)?, store, progress }.run()?.report)
    }

    /// Finds what [`cook`](Self::cook) would, and writes nothing. What is not fresh is cooked in memory.
    pub fn check(&self) -> Result<Report> {
        Ok(Pass { cooker: &Cooker::new(self)?, store: None, progress: &|_| {} }.run()?.report)
    }
}
