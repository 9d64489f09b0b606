//! The cooking of one source file: the only way in which an importer reads, writes and warns.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use maquette_format::{AssetName, Cooked, Problem, ProblemKind, Result, encode};

use crate::{
    ImportSettings,
    project::{Sighting, Stamp, digest},
};

/// The largest file that the cooker reads.
pub const MAX_SOURCE_BYTES: u64 = 2 << 30;

/// What a job made, and what that depends on.
#[derive(Default)]
pub struct Outcome {
    /// Cooked bytes by asset name, in name order.
    pub assets: Vec<(AssetName, Vec<u8>)>,
    /// Warnings and notes.
    pub problems: Vec<Problem>,
    /// Every file that was read or looked for in vain.
    pub inputs: Vec<PathBuf>,
    /// What the job saw of each input, which may have changed since.
    pub(crate) sightings: HashMap<PathBuf, Sighting>,
}

impl Outcome {
    /// The cooked bytes of one of its assets.
    pub fn bytes(&self, name: &AssetName) -> Result<&[u8]> {
        let missing =
            |_| Problem::new(ProblemKind::NotFound, "it was not cooked", "check its name").in_file(name);
        self.assets
            .binary_search_by(|asset| asset.0.cmp(name))
            .map(|at| &self.assets[at].1[..])
            .map_err(missing)
    }
}

/// Shared between the threads that cook one file's parts.
pub struct Job<'a> {
    /// The source's asset name: its path under `root`.
    pub name: AssetName,
    pub path: &'a Path,
    /// Nothing outside this folder is read: a game's folder, or a lone file's. Links are already resolved.
    pub root: &'a Path,
    /// A game's `assets/`, whose images are cooked by jobs of their own; `None` for a lone file.
    pub assets_folder: Option<&'a Path>,
    pub settings: &'a ImportSettings,
    /// For a mod, the assets of the game that it is for, which it may name without having their files.
    pub(crate) released: Option<&'a foldhash::HashSet<AssetName>>,
    outcome: Mutex<Outcome>,
}

impl<'a> Job<'a> {
    pub fn new(
        name: AssetName,
        path: &'a Path,
        root: &'a Path,
        assets_folder: Option<&'a Path>,
        settings: &'a ImportSettings,
    ) -> Self {
        Self { name, path, root, assets_folder, settings, released: None, outcome: Mutex::default() }
    }

    fn record(&self, change: impl FnOnce(&mut Outcome)) {
        change(&mut self.outcome.lock().unwrap_or_else(PoisonError::into_inner));
    }

    /// Notes that the result would differ if the file at `path` appeared or changed.
    pub fn depends_on(&self, path: &Path) {
        self.record(|outcome| {
            outcome.sightings.entry(path.into()).or_insert_with(|| Sighting::Glanced(Stamp::now(path)));
        });
    }

    /// Reads the source or a file that it names.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>> {
        self.depends_on(path);
        let failed = |error| Problem::io("read", path, &error);
        let real = fs::canonicalize(path).map_err(failed)?;
        let facts = fs::metadata(&real).map_err(failed)?;
        let (kind, cause, fix) = if !real.starts_with(self.root) {
            let cause = format!("it lies outside {}", self.root.display());
            (ProblemKind::NotFound, cause, "copy it into that folder")
        } else if !facts.is_file() {
            (ProblemKind::Io, "it is not a plain file".into(), "name a file")
        } else if facts.len() > MAX_SOURCE_BYTES {
            (ProblemKind::Limit, format!("it is larger than {} GiB", MAX_SOURCE_BYTES >> 30), "split it")
        } else {
            let bytes = fs::read(&real).map_err(failed)?;
            let seen = digest(&bytes);
            self.record(|outcome| _ = outcome.sightings.insert(path.into(), Sighting::Read(seen)));
            return Ok(bytes);
        };
        Err(Problem::new(kind, cause, fix).in_file(path.display()))
    }

    /// Validates and encodes one cooked asset.
    pub fn emit<T: Cooked>(&self, name: &AssetName, asset: &T) -> Result<()> {
        asset.validate().map_err(|problem| problem.in_file(name))?;
        let bytes = encode(name, asset);
        self.record(|outcome| outcome.assets.push((name.clone(), bytes)));
        Ok(())
    }

    /// Reports something that does not stop the file from cooking. An error is lowered to a warning.
    pub fn warn(&self, problem: Problem) {
        let severity = problem.severity().min(maquette_format::Severity::Warning);
        self.record(|outcome| outcome.problems.push(problem.with_severity(severity).in_file(&self.name)));
    }

    /// The outcome, in an order that does not depend on threads.
    pub fn finish(self) -> Outcome {
        let mut outcome = self.outcome.into_inner().unwrap_or_else(PoisonError::into_inner);
        outcome.assets.sort_by(|a, b| a.0.cmp(&b.0));
        outcome.problems.sort_by_cached_key(|problem| (problem.position(), problem.to_string()));
        outcome.problems.dedup();
        outcome.inputs = outcome.sightings.keys().cloned().collect();
        outcome.inputs.sort();
        outcome
    }
}
