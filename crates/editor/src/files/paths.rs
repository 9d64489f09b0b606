//! From the names of authored files to their places on the disk.

use std::path::{Path, PathBuf};

use maquette_format::{AssetName, Problem, Result};

use crate::naming;

pub const LEVEL: &str = ".level.toml";
pub const CONSTRUCT: &str = ".construct.toml";
pub const SETTINGS: &str = "maquette.toml";

/// Levels that lie deeper than this in `assets/` are not listed.
const MOST_FOLDERS: usize = 32;

pub fn is_scene(name: &AssetName) -> bool {
    [LEVEL, CONSTRUCT].iter().any(|ending| name.key().ends_with(ending))
}

/// Where the file is or would be. As in the engine, its letter case does not matter.
pub fn locate(root: &Path, name: &AssetName) -> Result<PathBuf> {
    if name.key() == SETTINGS {
        return Ok(root.join(SETTINGS));
    }
    naming::check_inside(name.as_str()).map_err(|problem| problem.in_file(name))?;
    Ok(name.as_str().split('/').fold(root.join("assets"), |folder, step| {
        let (exact, step) = (folder.join(step), AssetName::new(step));
        let mut entries = folder.read_dir().into_iter().flatten().flatten();
        let alike = || entries.find(|entry| AssetName::new(&entry.file_name().to_string_lossy()) == step);
        (!exact.exists()).then(alike).flatten().map_or(exact, |entry| entry.path())
    }))
}

/// The name and the place for a new file, from what was typed with or without its ending.
pub fn vacant(root: &Path, typed: &str, ending: &str) -> Result<(AssetName, PathBuf)> {
    let stem = typed.strip_suffix(ending).unwrap_or(typed);
    naming::check_path(stem)?;
    let name = AssetName::new(&format!("{stem}{ending}"));
    let path = locate(root, &name)?;
    if path.symlink_metadata().is_ok() {
        return Err(Problem::invalid(format!("there is a file {name:?} already"), "pick another name"));
    }
    Ok((name, path))
}

/// The game's levels and constructs, in name order. They are listed here so as not to wait for the first cook.
pub fn scenes(root: &Path) -> Vec<AssetName> {
    let (mut found, mut waiting) = (Vec::new(), vec![String::new()]);
    while let Some(folder) = waiting.pop() {
        for entry in root.join("assets").join(&folder).read_dir().into_iter().flatten().flatten() {
            let Some(own) = entry.file_name().into_string().ok().filter(|own| !own.starts_with('.')) else {
                continue;
            };
            let name = format!("{folder}{own}");
            if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                found.extend(Some(AssetName::new(&name)).filter(is_scene));
            } else if name.matches('/').count() < MOST_FOLDERS {
                waiting.push(name + "/");
            }
        }
    }
    found.sort();
    found
}
