//! What `mv FROM TO` means in a game, and whether it may be done.

use std::{
    io::ErrorKind,
    path::{Component, Path, PathBuf},
};

use maquette_format::{AssetName, Problem, ProblemKind, Result};

use crate::{Project, project::is_litter, source::SourceKind};

pub(super) struct Request {
    pub project: Project,
    /// From, and to.
    pub paths: [PathBuf; 2],
    pub names: (AssetName, AssetName),
}

/// An absolute path with the links in its folders resolved. Those folders need not exist.
pub(crate) fn resolve(path: &Path) -> Result<PathBuf> {
    let absolute = std::path::absolute(path).map_err(|error| Problem::io("find", path, &error))?;
    let mut real = PathBuf::new();
    for step in absolute.components() {
        real = real.canonicalize().unwrap_or(real);
        match step {
            Component::ParentDir => drop(real.pop()),
            step => real.push(step),
        }
    }
    Ok(real)
}

impl Request {
    pub fn new(typed_from: &Path, typed_to: &Path) -> Result<Self> {
        let (from, mut to) = (resolve(typed_from)?, resolve(typed_to)?);
        let project =
            Project::find(from.ancestors().skip(1).find(|folder| folder.is_dir()).unwrap_or(&from))?;
        let fix = "give a path from the current folder, such as assets/models/hero.glb";
        typed_from.symlink_metadata().map_err(|error| match error.kind() {
            ErrorKind::NotFound => Problem::new(ProblemKind::NotFound, "there is no such file to move", fix)
                .in_file(typed_from.display()),
            _ => Problem::io("move", typed_from, &error),
        })?;
        let is_itself = to.canonicalize().is_ok_and(|real| from.canonicalize().is_ok_and(|own| own == real));
        let ends_in_slash = typed_to.to_string_lossy().ends_with(std::path::is_separator);
        if (to.is_dir() && !is_itself) || (ends_in_slash && !from.is_dir()) {
            to.extend(from.file_name());
        }
        let refuse =
            |path: &Path, cause: &str, fix: &str| Problem::invalid(cause, fix).in_file(path.display());
        let assets = project.assets_folder();
        let assets = assets.canonicalize().unwrap_or(assets);
        let name = |path: &Path, typed| {
            let inside =
                path.strip_prefix(&assets).ok().and_then(Path::to_str).filter(|name| !name.is_empty());
            inside
                .map(AssetName::new)
                .ok_or_else(|| refuse(typed, "it is not inside the game's assets folder", fix))
        };
        let (old, new) = (name(&from, typed_from)?, name(&to, typed_to)?);

        let extension = |name: &AssetName| name.key().rsplit('.').next().map(String::from);
        let is_same_kind = SourceKind::of(&old) == SourceKind::of(&new) && extension(&old) == extension(&new);
        let (cause, fix) = if old.as_str() == new.as_str() {
            ("it is there already", "name another place")
        } else if to.symlink_metadata().is_ok() && !(is_itself && old == new) {
            ("something has that name already", "remove it first, or pick another name")
        } else if to.starts_with(&from) {
            ("a folder cannot move into itself", "name a place outside it")
        } else if new.as_str().split('/').any(is_litter) {
            ("the cooker skips names that start with `.` or `~`, or end with `~`", "pick another name")
        } else if new.split().1.is_some()
            || new.is_builtin()
            || to.to_string_lossy().contains('\\') && cfg!(unix)
        {
            ("levels could not spell that name", "leave out `#`, `:` and backslashes")
        } else if !from.is_dir() && SourceKind::of(&old).is_some() && !is_same_kind {
            (
                "the end of a name says what the file holds",
                "keep that ending; for a folder, end the path with a slash",
            )
        } else {
            return Ok(Self { project, paths: [from, to], names: (old, new) });
        };
        Err(refuse(typed_to, cause, fix))
    }

    /// The old and the new name of each of `files` that moves.
    pub fn moved(&self, files: &[AssetName]) -> Result<Vec<(AssetName, AssetName)>> {
        let (old, new) = &self.names;
        let rest = |file: &AssetName| {
            let rest = file.as_str().strip_prefix(old.as_str())?;
            (rest.is_empty() || rest.starts_with('/')).then(|| AssetName::new(&format!("{new}{rest}")))
        };
        let moved: Vec<_> = files.iter().filter_map(|file| Some((file.clone(), rest(file)?))).collect();
        let staying: std::collections::HashSet<_> =
            files.iter().filter(|file| rest(file).is_none()).collect();
        match moved.iter().find_map(|(_, new)| staying.get(new)) {
            Some(twin) => {
                let cause = format!("it would differ from {twin:?} only in letter case or Unicode form");
                Err(Problem::new(ProblemKind::Invalid, cause, "pick another name").in_file(new))
            }
            None => Ok(moved),
        }
    }
}
