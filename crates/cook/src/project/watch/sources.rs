//! Finds the sources that a changed path bears on, without looking at any other.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
    path::{Path, PathBuf},
};

use maquette_format::{AssetName, Problem, Result};
use notify::RecursiveMode;

use super::events::Events;
use crate::{
    project::{
        Elsewhere,
        cooker::Cooker,
        entry::Entry,
        ledger::{Ledger, Origin, Row},
        walk::{Listing, Source},
    },
    source::SourceKind,
    world::{is_resource_pack, is_save},
};

pub(super) struct Sources {
    pub ledger: Ledger,
    pub events: Events,
    root: PathBuf,
    assets: PathBuf,
    elsewhere: Vec<Elsewhere>,
    /// The sources that took in each file or folder, by its full path.
    dependents: BTreeMap<PathBuf, BTreeSet<AssetName>>,
    /// Where each link leads, and where it is.
    links: BTreeSet<(PathBuf, PathBuf)>,
}

/// What is at and below a path now.
pub(super) struct Relisted {
    pub present: Vec<AssetName>,
    pub gone: Vec<Row>,
    pub warnings: Vec<Problem>,
}

impl Sources {
    pub fn new(cooker: &Cooker, ledger: Ledger, links: Vec<(PathBuf, PathBuf)>, events: Events) -> Self {
        let (root, assets, dependents) =
            (cooker.project.root.clone(), cooker.assets.clone(), BTreeMap::new());
        let elsewhere = cooker.elsewhere.clone();
        let mut sources =
            Self { ledger, events, root, assets, elsewhere, dependents, links: BTreeSet::new() };
        let rows = mem::take(&mut sources.ledger.rows);
        rows.iter().for_each(|(name, row)| sources.follow_inputs(name, &row.entry));
        sources.ledger.rows = rows;
        sources.follow_links(links);
        sources
    }

    pub fn set_elsewhere(&mut self, elsewhere: &[Elsewhere]) {
        elsewhere.iter().for_each(|it| self.events.listen_to_all(&it.folder));
        self.elsewhere = elsewhere.into();
    }

    fn follow_inputs(&mut self, name: &AssetName, entry: &Entry) {
        for (input, _) in entry.inputs.iter().skip(1) {
            let path = self.root.join(input);
            if !path.starts_with(&self.assets) {
                self.events.listen_to_input(&path);
            }
            self.dependents.entry(path).or_default().insert(name.clone());
        }
    }

    fn forget_inputs(&mut self, name: &AssetName, entry: &Entry) {
        for path in entry.inputs.iter().skip(1).map(|(input, _)| self.root.join(input)) {
            if self.dependents.get_mut(&path).is_some_and(|names| names.remove(name) && names.is_empty()) {
                self.dependents.remove(&path);
            }
        }
    }

    fn follow_links(&mut self, links: Vec<(PathBuf, PathBuf)>) {
        for (real, link) in links {
            if !real.is_dir() {
                self.events.listen_to_input(&real);
            } else if self.events.listen(&real, RecursiveMode::Recursive) {
                self.events.look_at(real.clone(), Default::default());
            }
            self.links.insert((real, link));
        }
    }

    pub fn set_entry(&mut self, name: &AssetName, entry: Entry, origin: Origin) {
        let Some(row) = self.ledger.rows.remove(name) else { return };
        self.forget_inputs(name, &row.entry);
        self.follow_inputs(name, &entry);
        self.ledger.rows.insert(name.clone(), Row { entry, origin, ..row });
    }

    /// The path, and those by which links lead to it.
    pub fn aliases(&self, path: &Path) -> Vec<PathBuf> {
        let through = |(real, link): &(PathBuf, PathBuf)| match path.strip_prefix(real) {
            _ if real.starts_with(path) => Some(link.clone()),
            inside => Some(link.join(inside.ok()?)),
        };
        self.links.iter().filter_map(through).chain([path.into()]).collect()
    }

    /// Those that read something at or below `path`, or searched the folder that it is in.
    pub fn dependents_of(&self, path: &Path) -> impl Iterator<Item = &AssetName> {
        let below =
            self.dependents.range(path.to_owned()..).take_while(move |(input, _)| input.starts_with(path));
        let of_folder = path.parent().and_then(|folder| self.dependents.get(folder));
        below.map(|(_, names)| names).chain(of_folder).flatten()
    }

    /// Where in `assets/` a change at `path` may have added or removed a source. A folder of `[sources]` is listed
    /// as a whole, and so is a folder that is, or was until now, one source.
    pub fn places_to_relist(&self, path: &Path) -> Vec<PathBuf> {
        let mapped = self.elsewhere.iter().map(|it| (self.assets.join(it.name.as_str()), &it.folder));
        let touched = mapped.filter(|(place, real)| {
            path.starts_with(place) || path.starts_with(real) || real.starts_with(path)
        });
        let places: Vec<_> = touched.map(|(place, _)| place).collect();
        if !places.is_empty() || !path.starts_with(&self.assets) {
            return places;
        }
        let is_whole = |folder: &&Path| {
            let name = AssetName::new(&folder.strip_prefix(&self.assets).unwrap_or(folder).to_string_lossy());
            let was_save =
                self.ledger.rows.get(&name).is_some_and(|row| row.source.kind == SourceKind::World);
            was_save || self.ledger.others.contains(&name) || is_save(folder) || is_resource_pack(folder)
        };
        let folders = path
            .ancestors()
            .skip(1)
            .take_while(|folder| folder.starts_with(&self.assets) && *folder != self.assets);
        vec![folders.filter(is_whole).last().unwrap_or(path).into()]
    }

    /// Makes the ledger agree with the disk on which files are at and below `path`, which is in `assets/`.
    pub fn relist(&mut self, path: &Path) -> Result<Relisted> {
        let mapped = self.elsewhere.iter().filter(|it| self.assets.join(it.name.as_str()).starts_with(path));
        let Listing { mut files, others, links, warnings } =
            Listing::at(path, &self.assets, &self.root)?.with(mapped, &self.root);
        self.links.retain(|(_, link)| !link.starts_with(path));
        self.follow_links(links);

        let top = AssetName::new(&path.strip_prefix(&self.assets).unwrap_or(path).to_string_lossy());
        let starts = |name: &&AssetName| name.key().starts_with(top.key());
        let is_below = |name: &&AssetName| {
            top.key().is_empty() || matches!(name.key().as_bytes().get(top.key().len()), None | Some(b'/'))
        };
        let stale: Vec<_> =
            self.ledger.others.range(&top..).take_while(starts).filter(is_below).cloned().collect();
        stale.iter().for_each(|name| _ = self.ledger.others.remove(name));
        self.ledger.others.extend(others);

        let names = self.ledger.rows.range(&top..).map(|(name, _)| name);
        let mut missing: BTreeSet<_> = names.take_while(starts).filter(is_below).cloned().collect();
        let known = missing.iter().flat_map(|name| self.ledger.rows[name].source.files());
        files.extend(known.filter(|it| it.path.starts_with(&self.assets) && !it.path.starts_with(path)));

        let mut present = Vec::new();
        for source in Source::group(files) {
            missing.remove(&source.name);
            present.push(source.name.clone());
            match self.ledger.rows.get_mut(&source.name) {
                Some(row) => row.source = source,
                None => {
                    let row = Row { source, entry: Entry::default(), origin: Origin::Cooked };
                    self.ledger.rows.insert(row.source.name.clone(), row);
                }
            }
        }
        let gone: Vec<_> = missing.iter().filter_map(|name| self.ledger.rows.remove(name)).collect();
        gone.iter().for_each(|row| self.forget_inputs(&row.source.name, &row.entry));
        Ok(Relisted { present, gone, warnings })
    }
}
