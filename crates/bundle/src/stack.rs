//! The bundles that a packed game mounts: its own, its patches, `mods/`, and then those that `--mod` names.

use std::{
    collections::HashSet,
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use maquette_format::{AssetName, Problem, ProblemKind, Result};

use crate::{Bundle, Entry, Role, State};

pub const GAME_BUNDLE: &str = "game.bundle";
pub const MODS_FOLDER: &str = "mods";
/// Lies in every executable that mounts a packed game, so that `maquette pack` can tell one, and its version.
pub const PLAYER_MARK: &str = concat!("Maquette player, version ", env!("CARGO_PKG_VERSION"), ";");
/// Written out again, since a program that looks for the mark must not hold it.
pub const PLAYER_MARK_START: &str = "Maquette player, version ";

/// A game's own bundle up to this size is verified when it is mounted. For a larger one that would hold up every
/// start, so its entries are checked only as they are read.
const VERIFIED_AT_ONCE: u64 = 64 << 20;

/// The last bundle that has a name wins.
#[derive(Default)]
pub struct Stack {
    pub bundles: Vec<Arc<Bundle>>,
    pub warnings: Vec<Problem>,
}

/// The `*.bundle` files in a folder, in name order without regard to case. Hidden ones are what archivers and
/// other systems leave behind.
fn bundles_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let failed = |error| Problem::io("read", folder, &error);
    let entries = match fs::read_dir(folder) {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            return Ok(Vec::new());
        }
        entries => entries.map_err(failed)?,
    };
    let mut found = Vec::new();
    for entry in entries {
        let entry = entry.map_err(failed)?;
        let name = AssetName::new(&entry.file_name().to_string_lossy());
        if name.key().ends_with(".bundle") && !name.key().starts_with('.') {
            found.push((name, entry.path()));
        }
    }
    found.sort();
    Ok(found.into_iter().map(|(_, path)| path).collect())
}

fn open_verified(path: &Path) -> Result<Bundle> {
    let bundle = Bundle::open(path)?;
    bundle.verify()?;
    Ok(bundle)
}

fn for_another_version(bundle: &Bundle, outcome: &str, fix: &str) -> Problem {
    let cause = format!("it is a patch for another version of the game, {outcome}");
    Problem::invalid(cause, fix).warning().in_file(bundle.path().display())
}

impl Stack {
    /// A game as it was released: a packed folder's own bundle and those beside it, or a lone bundle.
    /// The file at `except` is passed over, because it is about to be replaced.
    pub fn of_release(place: &Path, except: Option<&Path>) -> Result<Self> {
        let (is_folder, own) =
            if place.is_dir() { (true, place.join(GAME_BUNDLE)) } else { (false, place.into()) };
        if is_folder && !own.exists() {
            let cause = format!("this is not a packed game: there is no {GAME_BUNDLE} in it");
            let fix = "use the whole folder that `maquette pack` wrote";
            return Err(Problem::new(ProblemKind::NotFound, cause, fix).in_file(place.display()));
        }
        let game = Bundle::open(&own)?;
        if game.file_size() <= VERIFIED_AT_ONCE {
            game.verify()?;
        }
        let mut stack = Self { bundles: vec![game.into()], warnings: Vec::new() };
        if is_folder {
            let except = except.and_then(|path| path.canonicalize().ok());
            let is_wanted =
                |path: &PathBuf| *path != own && (except.is_none() || path.canonicalize().ok() != except);
            let beside = bundles_in(place)?.into_iter().filter(is_wanted).map(|path| open_verified(&path));
            stack.push_fitting(beside.collect::<Result<_>>()?);
        }
        Ok(stack)
    }

    /// The release in a packed folder, and its `mods/`.
    pub fn of_installed(folder: &Path) -> Result<Self> {
        let mut stack = Self::of_release(folder, None)?;
        stack.push_mods(&bundles_in(&folder.join(MODS_FOLDER))?)?;
        Ok(stack)
    }

    /// In their order, except that a patch waits for the one that it was made on top of. A patch that a newer
    /// release has overtaken would bring old assets back, so it is left out.
    fn push_fitting(&mut self, mut waiting: Vec<Bundle>) {
        while let Some(next) = waiting.iter().position(|bundle| self.fits(bundle)) {
            self.bundles.push(waiting.remove(next).into());
        }
        let warn = |stale| {
            for_another_version(stale, "so it is not mounted", "delete it, or add the patch before it")
        };
        self.warnings.extend(waiting.iter().map(warn));
    }

    fn fits(&self, bundle: &Bundle) -> bool {
        bundle.role() != Role::Patch || self.bundles.iter().any(|below| below.state() == bundle.base())
    }

    /// Verifies and mounts each, whatever it was made against.
    pub fn push_mods(&mut self, paths: &[PathBuf]) -> Result<()> {
        for path in paths {
            let bundle = open_verified(path)?;
            if !self.fits(&bundle) && self.bundles.first().is_some_and(|game| game.role() == Role::Game) {
                self.warnings.push(for_another_version(
                    &bundle,
                    "and may not fit",
                    "pack it against this version",
                ));
            }
            self.bundles.push(bundle.into());
        }
        Ok(())
    }

    /// The version of the game that its own bundle and its patches make.
    pub fn state(&self) -> State {
        self.bundles
            .iter()
            .rfind(|bundle| bundle.role() != Role::Mod)
            .map_or_else(State::default, |last| last.state())
    }

    /// The entry that wins, which may be a removal.
    pub fn find(&self, name: &AssetName) -> Result<Option<Entry<'_>>> {
        self.bundles.iter().rev().find_map(|bundle| bundle.find(name).transpose()).transpose()
    }

    /// Each entry that wins, removals too, from the lowest bundle up.
    pub fn entries(&self) -> Result<Vec<Entry<'_>>> {
        let (mut seen, mut winners) = (HashSet::new(), Vec::new());
        for bundle in self.bundles.iter().rev() {
            let entries = bundle.entries().collect::<Result<Vec<_>>>()?;
            winners.extend(entries.into_iter().rev().filter(|entry| seen.insert(entry.key())));
        }
        winners.reverse();
        Ok(winners)
    }

    /// Fails once any read has met damage.
    pub fn health(&self) -> Result<()> {
        self.bundles.iter().find_map(|bundle| bundle.damage()).cloned().map_or(Ok(()), Err)
    }
}
