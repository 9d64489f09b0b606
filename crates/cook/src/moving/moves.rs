//! Which files have new names, and which files there were before.

use std::{
    collections::{HashMap, HashSet},
    path::Path,
};

use maquette_format::AssetName;

use super::finding::{Files, beside};

pub(super) struct Moves {
    /// Every file by its old name, with its new one. For most the two are the same.
    after: HashMap<AssetName, AssetName>,
    /// The old names of those that moved, by their new ones.
    before: HashMap<AssetName, AssetName>,
    /// Whether a name in the wrong letter case is to be mended, even if its file stayed.
    pub mends_case: bool,
    /// Whether the files have moved already, so that a model may have been told of it since.
    pub are_past: bool,
    /// As models search them, before and afterwards.
    files: [Files; 2],
}

impl Moves {
    /// `files` may have their old names or their new ones.
    pub fn new(files: &[AssetName], moved: Vec<(AssetName, AssetName)>) -> Self {
        let arrived: HashSet<_> = moved.iter().map(|(_, new)| new).collect();
        let mut after: HashMap<_, _> = files
            .iter()
            .filter(|file| !arrived.contains(file))
            .map(|file| (file.clone(), file.clone()))
            .collect();
        after.extend(moved.iter().cloned());
        let files = [Files::new(after.keys()), Files::new(after.values())];
        let before = moved.into_iter().map(|(old, new)| (new, old)).collect();
        Self { after, before, mends_case: false, are_past: false, files }
    }

    /// The name that a file has afterwards, if there was such a file.
    pub fn after(&self, old: &AssetName) -> Option<&AssetName> {
        self.after.get(old)
    }

    /// The same, only if it is another name.
    pub fn changed(&self, old: &AssetName) -> Option<&AssetName> {
        let has_moved = |new: &AssetName| self.before.contains_key(new);
        self.after(old).filter(|new| new.as_str() != old.as_str() && (self.mends_case || has_moved(new)))
    }

    /// The old name and the new one of a file that has either.
    pub fn both<'a>(&'a self, file: &'a AssetName) -> (&'a AssetName, &'a AssetName) {
        self.before.get(file).map_or_else(|| (file, self.after(file).unwrap_or(file)), |old| (old, file))
    }

    /// The new name of the file that `model` found under any of `paths`, if they would no longer lead there. With
    /// `stays_exact`, a path that needed no repair must not come to need one.
    pub fn lost_by(
        &self,
        model: &AssetName,
        paths: &[String],
        assets: &Path,
        stays_exact: bool,
    ) -> Option<AssetName> {
        let (old, new) = self.both(model);
        let found = self.files[0].find(old, paths, assets)?;
        let target = self.after(&found).unwrap_or(&found).clone();
        let is_exact = |model, file: &AssetName| paths.iter().any(|path| beside(model, path) == *file);
        if stays_exact && is_exact(old, &found) {
            return (!is_exact(new, &target)).then_some(target);
        }
        let is_meant = |now: AssetName| {
            now == target || self.are_past && (is_exact(new, &now) || self.before.contains_key(&now))
        };
        (!self.files[1].find(new, paths, assets).is_some_and(is_meant)).then_some(target)
    }

    /// Each old name with its new one.
    pub fn moved(&self) -> impl Iterator<Item = (&AssetName, &AssetName)> {
        self.before.iter().map(|(new, old)| (old, new))
    }

    /// Whether a file has this name afterwards.
    pub fn is_taken(&self, name: &AssetName) -> bool {
        self.before.contains_key(name) || self.after(name) == Some(name)
    }
}

/// A name's folder with its last slash, and the file's own name.
pub(super) fn split_folder(name: &AssetName) -> (&str, &str) {
    name.as_str().split_at(name.as_str().rfind('/').map_or(0, |slash| slash + 1))
}

/// The path to `target` from the folder of `file`.
pub(super) fn relative(file: &AssetName, target: &AssetName) -> String {
    let from: Vec<_> = split_folder(file).0.split_terminator('/').collect();
    let to: Vec<_> = target.as_str().split('/').collect();
    let shared = from.iter().zip(&to[..to.len() - 1]).take_while(|(a, b)| a == b).count();
    "../".repeat(from.len() - shared) + &to[shared..].join("/")
}
