//! Lists the files under `assets/`. A Minecraft save or a resource pack counts as one file.

use std::{
    fs::{self, FileType},
    path::{Path, PathBuf},
};

use maquette_format::{AssetName, Problem, ProblemKind, Result};

use super::Elsewhere;
use crate::{
    source::SourceKind,
    world::{has_extension, is_resource_pack, is_save},
};

#[derive(Clone)]
pub(super) struct Source {
    pub name: AssetName,
    pub path: PathBuf,
    pub kind: SourceKind,
    /// Other files that have the same name as assets, but for which it would cook.
    pub namesakes: Vec<Source>,
}

impl Source {
    pub fn new(name: AssetName, path: PathBuf, kind: SourceKind) -> Self {
        Self { name, path, kind, namesakes: Vec::new() }
    }

    /// One source for each name among `files`, in name order.
    pub fn group(mut files: Vec<Self>) -> Vec<Self> {
        files.sort_unstable_by(|a, b| (&a.name, &a.path).cmp(&(&b.name, &b.path)));
        files.dedup_by(|later, first| {
            let is_namesake = later.name == first.name;
            if is_namesake && later.path != first.namesakes.last().unwrap_or(first).path {
                first.namesakes.push(later.clone());
            }
            is_namesake
        });
        files
    }

    /// The reverse of [`group`](Self::group).
    pub fn files(&self) -> impl Iterator<Item = Self> {
        self.namesakes.iter().cloned().chain([Self { namesakes: Vec::new(), ..self.clone() }])
    }

    /// What is wrong with its name and those of its namesakes.
    pub fn faults(&self, root: &Path) -> Vec<Problem> {
        if self.path.strip_prefix(root).unwrap_or(&self.path).to_str().is_none() {
            return vec![Problem::invalid("its name is not valid Unicode", "rename it").in_file(&self.name)];
        }
        let clash = |one: &Self, other: &Self| {
            if one.name.as_str() == other.name.as_str() {
                let cause = format!("{} has this name too, by way of [sources]", other.path.display());
                return Problem::invalid(cause, "rename or remove one of them").in_file(&one.name);
            }
            let cause = format!(
                "its name differs from {:?} only in letter case or Unicode form, so they are one asset",
                other.name
            );
            Problem::invalid(cause, "rename or remove one of them").in_file(&one.name)
        };
        let own = self.namesakes.first().map(|other| clash(self, other));
        own.into_iter().chain(self.namesakes.iter().map(|other| clash(other, self))).collect()
    }
}

#[derive(Default)]
pub(super) struct Listing {
    /// In no order, and not yet [grouped](Source::group).
    pub files: Vec<Source>,
    /// Files of no kind that the cooker takes.
    pub others: Vec<AssetName>,
    /// Where each link leads, and where it is.
    pub links: Vec<(PathBuf, PathBuf)>,
    pub warnings: Vec<Problem>,
}

impl Listing {
    /// Links are followed as long as they stay inside `root`.
    pub fn of(assets: &Path, root: &Path) -> Result<Self> {
        let mut listing = Self::default();
        if assets.is_dir() {
            listing.note_link(assets, assets.is_symlink(), root);
            listing.enter(assets, "", root, &mut Vec::new())?;
        } else {
            let fix = "make it beside maquette.toml, and put the game's levels and models in it";
            listing.skip("assets", "the game has no such folder", fix);
        }
        listing.warnings.sort_by_cached_key(Problem::to_string);
        Ok(listing)
    }

    /// That part of the listing which is at or below `path`.
    pub fn at(path: &Path, assets: &Path, root: &Path) -> Result<Self> {
        let (Ok(inside), true) = (path.strip_prefix(assets), path != assets) else {
            return Self::of(assets, root);
        };
        let mut listing = Self::default();
        let facts = path.symlink_metadata().ok().filter(|facts| {
            // A disk that ignores letter case still answers to a name that has been changed.
            facts.is_symlink() || path.canonicalize().is_ok_and(|real| real.file_name() == path.file_name())
        });
        if let Some(facts) = facts.filter(|_| !inside.iter().any(|step| is_litter(&step.to_string_lossy()))) {
            let folders = path.ancestors().skip(1).take_while(|folder| folder.starts_with(assets));
            let mut above = folders.filter_map(|folder| folder.canonicalize().ok()).collect();
            let name = inside.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            listing.add(path.into(), &name, facts.file_type(), root, &mut above);
        }
        Ok(listing)
    }

    /// Adds what lies in folders of `[sources]`.
    pub fn with<'a>(mut self, elsewhere: impl IntoIterator<Item = &'a Elsewhere>, root: &Path) -> Self {
        for mapped @ Elsewhere { name, folder } in elsewhere {
            self.warnings.extend(mapped.note(root));
            match folder.metadata() {
                Ok(facts)
                    if !has_extension(folder, "mcworld")
                        && (facts.is_dir() || !has_extension(folder, "vox")) =>
                {
                    let links = self.links.len();
                    self.add(folder.clone(), name.as_str(), facts.file_type(), folder, &mut Vec::new());
                    // They stay inside the folder, which is watched as a whole.
                    self.links.truncate(links);
                }
                // What is missing is cooked too, so that it fails by name, and is mended when it appears.
                _ => self.files.push(Source::new(name.clone(), folder.clone(), SourceKind::World)),
            }
        }
        self
    }

    fn note_link(&mut self, path: &Path, is_link: bool, root: &Path) {
        let real = is_link.then(|| path.canonicalize().ok()).flatten();
        let place = || path.parent()?.canonicalize().ok();
        let is_followed =
            |real: &PathBuf| real.starts_with(root) && !place().is_some_and(|place| place.starts_with(real));
        self.links.extend(real.filter(is_followed).map(|real| (real, path.into())));
    }

    fn skip(&mut self, name: &str, cause: &str, fix: &str) {
        self.warnings.push(Problem::new(ProblemKind::NotFound, cause, fix).warning().in_file(name));
    }

    /// `above` holds the real paths of the folders on the way here.
    fn enter(&mut self, folder: &Path, prefix: &str, root: &Path, above: &mut Vec<PathBuf>) -> Result<()> {
        let failed = |error| Problem::io("read", folder, &error);
        let real = folder.canonicalize().map_err(failed)?;
        let shown = if prefix.is_empty() { "assets" } else { prefix };
        if !real.starts_with(root) {
            self.skip(
                shown,
                "this link leads out of the game, so it is skipped",
                "copy the folder into assets/, or give it a name under [sources] in maquette.toml",
            );
            return Ok(());
        }
        if above.iter().any(|open| open.starts_with(&real)) {
            self.skip(
                shown,
                "this link leads to a folder that holds it, so it is skipped",
                "remove the link",
            );
            return Ok(());
        }
        above.push(real);
        for entry in fs::read_dir(folder).map_err(failed)? {
            let entry = entry.map_err(failed)?;
            let file_name = entry.file_name();
            let file_name = file_name.to_string_lossy();
            if !is_litter(&file_name) {
                let file_type = entry.file_type().map_err(failed)?;
                self.add(entry.path(), &[prefix, &file_name].concat(), file_type, root, above);
            }
        }
        Ok(())
    }

    fn add(&mut self, path: PathBuf, name: &str, file_type: FileType, root: &Path, above: &mut Vec<PathBuf>) {
        self.note_link(&path, file_type.is_symlink(), root);
        if file_type.is_dir() || (file_type.is_symlink() && path.is_dir()) {
            let is_inside =
                || !file_type.is_symlink() || path.canonicalize().is_ok_and(|real| real.starts_with(root));
            if is_save(&path) && is_inside() {
                return self.files.push(Source::new(AssetName::new(name), path, SourceKind::World));
            }
            if is_resource_pack(&path) {
                return self.others.push(AssetName::new(name));
            }
            let depth = above.len();
            if let Err(problem) = self.enter(&path, &format!("{name}/"), root, above) {
                self.warnings.push(problem.warning());
            }
            return above.truncate(depth);
        }
        let name = AssetName::new(name);
        match SourceKind::of(&name) {
            Some(kind) => self.files.push(Source::new(name, path, kind)),
            None => self.others.push(name),
        }
    }
}

/// Hidden files, and what editors and archivers leave behind. Backups such as `a.png~` and `a.blend1` have no
/// extension that is cooked anyway.
pub(crate) fn is_litter(file_name: &str) -> bool {
    file_name.starts_with(['.', '~']) || file_name.ends_with('~') || file_name == "__MACOSX"
}
