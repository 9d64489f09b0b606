//! Finds a game's play tests.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::Project;

/// Folders inside one another under `tests/`; a link can make them endless.
const DEEPEST: usize = 16;

impl Project {
    /// In the order in which they run.
    pub fn play_tests(&self) -> Vec<PathBuf> {
        let mut found = Vec::new();
        find_files(&self.root().join("tests"), 0, &mut found);
        found
    }
}

fn find_files(folder: &Path, depth: usize, found: &mut Vec<PathBuf>) {
    let mut paths =
        Vec::from_iter(fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()));
    paths.sort();
    for path in paths {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        if name.starts_with(['.', '~']) || name.ends_with(".d.luau") {
            continue;
        } else if path.is_dir() && depth < DEEPEST {
            find_files(&path, depth + 1, found);
        } else if name.ends_with(".luau") {
            found.push(path);
        }
    }
}
