//! Foresees which file a path in a model will lead to, with the repairs of `model/find.rs`, among files that need
//! not be on the disk yet.

use std::{
    collections::{HashMap, HashSet},
    ffi::OsStr,
    path::Path,
};

use maquette_format::AssetName;

use super::moves::split_folder;
use crate::model::find::{Spelling, is_image, key};

pub(super) struct Files {
    all: HashSet<AssetName>,
    images_by_stem: HashMap<String, Vec<AssetName>>,
}

fn path_of(name: &AssetName) -> &Path {
    Path::new(name.as_str())
}

/// Where `path` leads from the folder of `file`.
pub(super) fn beside(file: &AssetName, path: &str) -> AssetName {
    AssetName::new(&format!("{}{path}", split_folder(file).0))
}

impl Files {
    pub fn new<'a>(names: impl Iterator<Item = &'a AssetName>) -> Self {
        let (all, mut images_by_stem): (HashSet<_>, HashMap<_, Vec<_>>) =
            (names.cloned().collect(), HashMap::new());
        for image in all.iter().filter(|name| is_image(path_of(name))) {
            images_by_stem
                .entry(key(path_of(image).file_stem().unwrap_or_default()))
                .or_default()
                .push(image.clone());
        }
        Self { all, images_by_stem }
    }

    /// What `model` finds under any of `paths`. It may lie outside `assets`, and then its name starts with `..`.
    pub fn find(&self, model: &AssetName, paths: &[String], assets: &Path) -> Option<AssetName> {
        let readings: Vec<_> = paths.iter().flat_map(|path| Spelling::readings(path)).collect();
        let ends_in = |ending: &str| {
            readings.iter().any(|it| it.file_name().extension().is_some_and(|own| key(own) == ending))
        };
        let as_written = |reading: &Spelling| {
            let path = reading.steps.join("/");
            if !reading.is_absolute {
                return Some(beside(model, &path));
            }
            Some(AssetName::new(Path::new("/").join(path).strip_prefix(assets).ok()?.to_str()?))
        };
        let existing = |name: AssetName| {
            let is_outside = name.as_str().starts_with("../") && assets.join(name.as_str()).is_file();
            if is_outside { Some(name) } else { self.all.get(&name).cloned() }
        };
        let nearby = |is_usable: fn(&Path) -> bool| {
            let by_name = readings.iter().map(|it| beside(model, &it.file_name().to_string_lossy()));
            let places = readings.iter().filter_map(as_written).chain(by_name);
            places.filter_map(existing).find(|name| is_usable(path_of(name)))
        };
        let search = |same: fn(&Path) -> Option<&OsStr>| {
            readings.iter().find_map(|reading| {
                let (name, folder) = (reading.file_name(), Path::new(split_folder(model).0));
                let images = self.images_by_stem.get(&key(name.file_stem()?))?.iter();
                let namesakes = images.filter(|image| same(path_of(image)).map(key) == same(name).map(key));
                namesakes.min_by_key(|image| reading.rank(path_of(image), folder)).cloned()
            })
        };
        if ends_in("mtl") {
            let own = || existing(AssetName::new(path_of(model).with_extension("mtl").to_str()?));
            nearby(|_| true).or_else(own)
        } else if ends_in("bin") {
            nearby(|_| true)
        } else {
            nearby(is_image)
                .or_else(|| search(Path::file_name))
                .or_else(|| search(Path::file_stem))
                .or_else(|| nearby(|_| true))
        }
    }
}
