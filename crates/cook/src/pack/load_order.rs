//! Orders assets as a game loads them, so that starting a level reads one stretch of the bundle from end to end.
//!
//! An asset's CBOR names others in the order in which they are loaded. Any text in it that is an asset's name is
//! taken for a reference, which holds for every kind, and a wrong guess costs no more than a seek.

use std::collections::HashSet;

use maquette_format::{
    AssetName, Game, Kind, Result,
    cbor::{Item, Items},
};

use super::contents::{Asset, Contents};

/// These name nothing, and are most of a game's bytes.
const LEAVES: [Kind; 8] =
    [Kind::Audio, Kind::Mesh, Kind::Image, Kind::Sky, Kind::Skeleton, Kind::Clip, Kind::Font, Kind::Region];

impl Contents {
    /// The settings, the first level with all that it uses, each other level likewise, and then the rest.
    pub fn in_load_order(&self) -> Result<Vec<&Asset>> {
        let first = [&Game::ASSET.into(), self.game.start.name()].map(|name| self.assets.get(name));
        let levels = self.assets.values().filter(|asset| asset.kind == Kind::Level.as_str());
        let mut waiting: Vec<_> =
            first.into_iter().flatten().chain(levels).chain(self.assets.values()).collect();
        waiting.reverse();

        let (mut ordered, mut placed) = (Vec::new(), HashSet::new());
        while let Some(asset) = waiting.pop() {
            if placed.insert(&asset.name) {
                ordered.push(asset);
                let followers = self.named_by(asset)?.into_iter().chain(self.parts_of(&asset.name));
                waiting.extend(followers.collect::<Vec<_>>().into_iter().rev());
            }
        }
        Ok(ordered)
    }

    fn named_by(&self, asset: &Asset) -> Result<Vec<&Asset>> {
        if LEAVES.iter().any(|kind| kind.as_str() == asset.kind) {
            return Ok(Vec::new());
        }
        let (bytes, mut seen) = (asset.bytes()?, HashSet::new());
        let texts = Items(&bytes).filter_map(|item| match item {
            Item::Text(text) if seen.insert(text) => str::from_utf8(text).ok(),
            _ => None,
        });
        // A part by its index is found through its file.
        let find =
            |name: AssetName| self.assets.get(&name).or_else(|| self.assets.get(&name.split().0.into()));
        Ok(texts.map(AssetName::new).filter_map(find).collect())
    }

    fn parts_of(&self, file: &AssetName) -> impl Iterator<Item = &Asset> {
        let prefix = AssetName::new(&format!("{file}#"));
        let after = self.assets.range(prefix.clone()..).map(|(_, asset)| asset);
        after.take_while(move |asset| asset.name.key().starts_with(prefix.key()))
    }
}
