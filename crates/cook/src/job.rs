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
    findings::suggest,
    project::{Digest, Earlier, Elsewhere, Sighting, Stamp, digest},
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
    /// The folders of `[sources]`, which are read though they may lie outside `root`.
    pub(crate) elsewhere: &'a [Elsewhere],
    /// The last cook of the same source, if it had the same settings.
    pub(crate) earlier: Option<&'a Earlier<'a>>,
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
        let (released, elsewhere, earlier, outcome) = Default::default();
        Self { name, path, root, assets_folder, settings, released, elsewhere, earlier, outcome }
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

    /// Notes that the result depends on a file that is known to have this content.
    pub(crate) fn has_read(&self, path: &Path, content: Digest) {
        self.record(|outcome| _ = outcome.sightings.insert(path.into(), Sighting::Read(content)));
    }

    /// The file or folder that has this name, in whatever case and Unicode form the disk holds it.
    pub(crate) fn locate(&self, name: &AssetName) -> Result<PathBuf> {
        let assets = self.assets_folder.unwrap_or(self.root);
        let mapped = self.elsewhere.iter().find_map(|it| Some((&*it.folder, it.depth_in(name)?)));
        let (top, depth) = mapped.unwrap_or((assets, 0));
        let (mut path, ending) = (top.to_path_buf(), name.key().rsplit('.').next().unwrap_or_default());
        for step in name.as_str().split('/').skip(depth) {
            if step != ".." && path.join(step).exists() {
                path.push(step);
                continue;
            }
            self.depends_on(&path);
            let entries = fs::read_dir(&path).into_iter().flatten().flatten();
            let siblings: Vec<String> =
                entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
            let Some(found) = siblings.iter().filter(|sibling| AssetName::new(sibling) == step.into()).min()
            else {
                let likely = siblings
                    .iter()
                    .map(String::as_str)
                    .filter(|it| it.ends_with(ending) || !it.contains('.'));
                let also = if ending == "wgsl" { ", or from the importing file" } else { "" };
                let fix = suggest(step, likely, &format!("give its path from assets/{also}"));
                return Err(Problem::new(ProblemKind::NotFound, "there is no such file under assets/", fix));
            };
            path.push(found);
        }
        Ok(path)
    }

    /// Reads the source or a file that it names.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>> {
        self.depends_on(path);
        let failed = |error| Problem::io("read", path, &error);
        let real = fs::canonicalize(path).map_err(failed)?;
        let facts = fs::metadata(&real).map_err(failed)?;
        let (kind, cause, fix) = if Elsewhere::top_of(&real, self.root, self.elsewhere).is_none() {
            let cause = format!("it lies outside {}", self.root.display());
            (ProblemKind::NotFound, cause, "copy it into that folder")
        } else if !facts.is_file() {
            (ProblemKind::Io, "it is not a plain file".into(), "name a file")
        } else if facts.len() > MAX_SOURCE_BYTES {
            (ProblemKind::Limit, format!("it is larger than {} GiB", MAX_SOURCE_BYTES >> 30), "split it")
        } else {
            let bytes = fs::read(&real).map_err(failed)?;
            self.has_read(path, digest(&bytes));
            return Ok(bytes);
        };
        Err(Problem::new(kind, cause, fix).in_file(path.display()))
    }

    /// Validates and encodes one cooked asset.
    pub fn emit<T: Cooked>(&self, name: &AssetName, asset: &T) -> Result<()> {
        asset.validate().map_err(|problem| problem.in_file(name))?;
        self.emit_cooked(name, encode(name, asset));
        Ok(())
    }

    pub(crate) fn emit_cooked(&self, name: &AssetName, bytes: Vec<u8>) {
        self.record(|outcome| outcome.assets.push((name.clone(), bytes)));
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
