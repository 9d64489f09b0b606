//! Recognises by its content a file that was moved outside the tools.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use maquette_format::{AssetName, Result};
use rayon::prelude::*;

use super::{
    Digest, Project,
    entry::Entry,
    fingerprint::{Inspector, Stamp},
    index::{Index, Record},
    store::Store,
};
use crate::source::SourceKind;

impl Project {
    /// Each file that was once cooked or taken in and is gone, with a present file of its kind and content, in name
    /// order. Of several such files, it is one with the same file name, else the last to have changed or moved.
    pub fn moved_files(&self) -> Result<Vec<(AssetName, AssetName)>> {
        let Index { entries, vanished, .. } = Index::read(&self.index_path());
        let (files, assets) = (self.file_names()?, self.assets_folder());
        let present: HashSet<&AssetName> = files.iter().collect();
        let cooked =
            entries.iter().filter_map(|(name, entry)| Some((AssetName::new(name), entry.content()?)));
        let companions = entries.values().flat_map(|entry| entry.lost_companions(&self.root));
        let known = vanished.into_iter().chain(cooked).chain(companions);
        let gone: HashMap<_, _> = known.filter(|(name, _)| !present.contains(name)).collect();
        let wanted: HashSet<_> = gone.keys().map(kind_of).collect();

        let disk = Inspector::new(&self.root);
        let content_of = |file: &AssetName| {
            let path = assets.join(file.as_str());
            let known = entries.get(file.as_str()).and_then(|entry| Some(entry.inputs.first()?.1));
            let known = known.filter(|print| print.stamp.is_some() && print.stamp == Stamp::now(&path));
            known.unwrap_or_else(|| disk.fingerprint(&path)).content
        };
        let candidates = files.par_iter().filter(|file| wanted.contains(&kind_of(file)));
        let contents: Vec<_> = candidates.filter_map(|file| Some((content_of(file)?, file))).collect();
        let mut by_content: HashMap<Digest, Vec<&AssetName>> = HashMap::default();
        contents.into_iter().for_each(|(content, file)| by_content.entry(content).or_default().push(file));
        for twins in by_content.values_mut().filter(|twins| twins.len() > 1) {
            twins.sort_by_cached_key(|file| {
                Reverse(Stamp::now(&assets.join(file.as_str())).map(|stamp| stamp.changed_at()))
            });
        }

        let heir = |old: &AssetName, content: &Digest| {
            let mut twins =
                by_content.get(content)?.iter().copied().filter(|file| kind_of(file) == kind_of(old));
            let namesake = twins.clone().find(|file| file_name(file) == file_name(old));
            namesake.or_else(|| twins.next()).cloned()
        };
        let mut moved: Vec<_> =
            gone.iter().filter_map(|(old, content)| Some((old.clone(), heir(old, content)?))).collect();
        moved.sort();
        Ok(moved)
    }

    /// Has these files recognised if they move before the next cook. A game that has no cache gets none.
    pub(crate) fn remember_contents<'a>(&self, names: impl Iterator<Item = &'a AssetName>) -> Result<()> {
        let names: Vec<_> = names.collect();
        if names.is_empty() || !self.index_path().is_file() {
            return Ok(());
        }
        let (store, disk) = (Store::open(self, &|_| {})?, Inspector::new(&self.root));
        let (entries, assets) = (Index::read(&self.index_path()).entries, self.assets_folder());
        store.append(names.into_iter().filter_map(|name| {
            let content = disk.fingerprint(&assets.join(name.as_str())).content?;
            let is_known = entries.get(name.as_str()).and_then(Entry::content) == Some(content);
            (!is_known).then(|| Record::Vanished(name.as_str().into(), content))
        }))
    }
}

/// A source's kind, or else the end of the name.
fn kind_of(name: &AssetName) -> Result<u8, &str> {
    SourceKind::of(name)
        .map(|kind| kind as u8)
        .ok_or_else(|| name.key().rsplit('.').next().unwrap_or_default())
}

fn file_name(name: &AssetName) -> Option<&str> {
    name.key().rsplit('/').next()
}
