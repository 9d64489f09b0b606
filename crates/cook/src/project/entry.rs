//! What one source was cooked from and into, and whether that still holds.

use std::path::{Path, PathBuf};

use maquette_format::{AssetName, Problem};
use serde::{Deserialize, Serialize};

use super::fingerprint::{Digest, Fingerprint, Inspector};
use crate::{
    check::Summary,
    source::{SourceKind, is_error},
};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Entry {
    /// Of the cooker's version and the source's name and settings.
    pub recipe: Digest,
    /// By their paths from the game's folder; the source itself comes first.
    pub inputs: Vec<(PathBuf, Fingerprint)>,
    /// In name order.
    pub outputs: Vec<(Summary, Fingerprint)>,
    pub problems: Vec<Problem>,
}

impl Entry {
    /// A source that has not been cooked yet counts as failed too.
    pub fn failed(&self) -> bool {
        self.inputs.is_empty() || self.problems.iter().any(is_error)
    }

    pub fn content(&self) -> Option<Digest> {
        self.inputs.first()?.1.content
    }

    /// The files under `assets/` that it took in, that are no sources themselves and that are gone, with their contents.
    pub fn lost_companions(&self, root: &Path) -> impl Iterator<Item = (AssetName, Digest)> {
        self.inputs.iter().skip(1).filter_map(move |(path, print)| {
            let (content, name) =
                (print.content?, AssetName::new(path.strip_prefix("assets").ok()?.to_str()?));
            let is_companion = path.extension().is_some() && SourceKind::of(&name).is_none();
            (is_companion && !root.join(path).exists()).then_some((name, content))
        })
    }

    pub fn output(&self, name: &AssetName) -> Option<&Summary> {
        let at = self.outputs.binary_search_by(|(output, _)| output.name.cmp(name)).ok()?;
        Some(&self.outputs[at].0)
    }

    pub fn inputs_hold(&mut self, recipe: Digest, disk: &Inspector) -> bool {
        self.recipe == recipe
            && self.inputs.iter_mut().all(|(path, print)| print.still_holds(&disk.root.join(path), disk))
    }

    pub fn outputs_hold(&mut self, cooked: &Path, disk: &Inspector) -> bool {
        let mut outputs = self.outputs.iter_mut();
        outputs.all(|(asset, print)| print.still_holds(&cooked.join(asset.name.cooked_file_name()), disk))
    }

    pub fn fingerprints(&self) -> impl Iterator<Item = &Fingerprint> {
        self.inputs.iter().map(|input| &input.1).chain(self.outputs.iter().map(|output| &output.1))
    }
}
