//! Which tiles are in view. It is worked out only when the assets or the question change.

use std::sync::Arc;

use foldhash::HashMap;
use maquette_cook::Inventory;
use maquette_format::{AssetName, Kind, Severity};

use super::Tile;
use crate::form::stocked;

#[derive(Clone, PartialEq, Default)]
pub struct Query {
    /// A folder, or a model whose parts are shown. Empty for `assets/` itself.
    pub place: AssetName,
    /// With either of these, the whole game is searched.
    pub words: String,
    pub kind: Option<Kind>,
}

#[derive(Default)]
pub struct Listing {
    pub tiles: Vec<Tile>,
    /// The gravest problem of each file, and of each folder's files.
    pub severities: HashMap<AssetName, Severity>,
    of: Option<(Arc<Inventory>, Query)>,
}

/// Empty for what lies in `assets/` itself; for a part, its file.
pub fn holder_of(name: &AssetName) -> &str {
    match name.split() {
        (file, Some(_)) => file,
        (file, None) => file.rsplit_once('/').map_or("", |(folder, _)| folder),
    }
}

/// The name, and then each that holds it, short of `assets/` itself.
pub fn with_holders(name: AssetName) -> impl Iterator<Item = AssetName> {
    std::iter::successors(Some(name), |name| {
        Some(holder_of(name)).filter(|it| !it.is_empty()).map(AssetName::new)
    })
}

impl Query {
    pub fn is_search(&self) -> bool {
        !self.words.trim().is_empty() || self.kind.is_some()
    }

    fn tiles(&self, inventory: &Inventory) -> Vec<Tile> {
        let (folders, files) = (inventory.folders.iter(), inventory.files.iter());
        let parts_of = |file: &'_ maquette_cook::Stocked| {
            let parts =
                file.outputs.iter().filter(|output| output.0 != file.name && file.kind == Some(Kind::Model));
            Vec::from_iter(parts.filter(|part| part.1 != Kind::Skeleton).map(Tile::of_part))
        };
        if self.is_search() {
            let words = Vec::from_iter(self.words.split_whitespace().map(AssetName::new));
            let is_match = |name: &AssetName, kind| {
                self.kind.is_none_or(|wanted| kind == Some(wanted))
                    && words.iter().all(|word| name.key().contains(word.key()))
            };
            // Parts come only when asked for by their kind or by their own names, or a model would bring all of its own.
            let is_asked_for = |part: &(AssetName, Kind)| {
                let own = part.0.key().split_once('#').map(|(_, own)| own);
                own.is_some_and(|own| {
                    self.kind.is_some() || words.iter().any(|word| own.contains(word.key()))
                })
            };
            let parts =
                files.clone().filter(|file| file.kind == Some(Kind::Model)).flat_map(|file| &file.outputs);
            let parts =
                parts.filter(|part| is_asked_for(part) && is_match(&part.0, Some(part.1))).map(Tile::of_part);
            let files = files.filter(|file| is_match(&file.name, file.kind)).map(Tile::of_file);
            return folders
                .filter(|name| is_match(name, None))
                .map(Tile::of_folder)
                .chain(files)
                .chain(parts)
                .collect();
        }
        if let Some(model) = stocked(inventory, &self.place) {
            return parts_of(model);
        }
        let is_here = |name: &AssetName| {
            name.key().rsplit_once('/').map_or("", |(folder, _)| folder) == self.place.key()
        };
        let files = files.filter(|file| is_here(&file.name)).map(Tile::of_file);
        folders.filter(|name| is_here(name)).map(Tile::of_folder).chain(files).collect()
    }
}

impl Listing {
    pub fn forget(&mut self) {
        self.of = None;
    }

    /// Returns whether the tiles were listed anew.
    pub fn keep_current(&mut self, inventory: &Arc<Inventory>, query: &Query) -> bool {
        if self.of.as_ref().is_some_and(|of| Arc::ptr_eq(&of.0, inventory) && of.1 == *query) {
            return false;
        }
        (self.tiles, self.of) = (query.tiles(inventory), Some((inventory.clone(), query.clone())));
        self.severities.clear();
        for problem in inventory.problems.iter().filter(|problem| problem.severity() > Severity::Note) {
            for name in problem.file().map(AssetName::new).into_iter().flat_map(with_holders) {
                let gravest = self.severities.entry(name).or_insert(Severity::Note);
                *gravest = problem.severity().max(*gravest);
            }
        }
        true
    }
}
