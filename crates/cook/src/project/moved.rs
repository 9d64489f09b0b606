//! Recognises by its content a file that was moved outside the tools.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use maquette_format::{AssetName, Result};
use rayon::prelude::*;

use super::{
    Digest, Project,
    fingerprint::{Inspector, Stamp},
    index::Index,
    walk::{Listing, Source},
};
use crate::source::SourceKind;

impl Project {
    /// Each source that was once cooked and is gone, with a present file of its kind and content, in name order.
    /// Of several such files, it is one with the same file name, else the last to have changed or moved.
    pub fn moved_files(&self) -> Result<Vec<(AssetName, AssetName)>> {
        let Index { entries, vanished, .. } = Index::read(&self.index_path());
        let files = Listing::of(&self.assets_folder(), &self.root)?.files;
        let present: HashSet<&AssetName> = files.iter().map(|file| &file.name).collect();
        let cooked =
            entries.iter().filter_map(|(name, entry)| Some((AssetName::new(name), entry.content()?)));
        let gone: HashMap<_, _> =
            vanished.into_iter().chain(cooked).filter(|(name, _)| !present.contains(name)).collect();
        if gone.is_empty() {
            return Ok(Vec::new());
        }

        let disk = Inspector::new(&self.root);
        let content_of = |file: &Source| {
            let known = entries.get(file.name.as_str()).and_then(|entry| Some(entry.inputs.first()?.1));
            let known = known.filter(|print| print.stamp.is_some() && print.stamp == Stamp::now(&file.path));
            known.unwrap_or_else(|| disk.fingerprint(&file.path)).content
        };
        let contents: Vec<_> = files.par_iter().filter_map(|file| Some((content_of(file)?, file))).collect();
        let mut by_content: HashMap<Digest, Vec<&Source>> = HashMap::default();
        contents.into_iter().for_each(|(content, file)| by_content.entry(content).or_default().push(file));
        for twins in by_content.values_mut().filter(|twins| twins.len() > 1) {
            twins.sort_by_cached_key(|file| {
                (Reverse(Stamp::now(&file.path).map(|stamp| stamp.changed_at())), file.name.clone())
            });
        }

        let heir = |old: &AssetName, content: &Digest| {
            let mut twins =
                by_content.get(content)?.iter().filter(|file| Some(file.kind) == SourceKind::of(old));
            let namesake = twins.clone().find(|file| file_name(&file.name) == file_name(old));
            Some(namesake.or_else(|| twins.next())?.name.clone())
        };
        let mut moved: Vec<_> =
            gone.iter().filter_map(|(old, content)| Some((old.clone(), heir(old, content)?))).collect();
        moved.sort();
        Ok(moved)
    }
}

fn file_name(name: &AssetName) -> Option<&str> {
    name.key().rsplit('/').next()
}
