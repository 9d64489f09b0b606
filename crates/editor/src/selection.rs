//! What the inspector shows and the tools act on.

use foldhash::HashSet;
use maquette_format::AssetName;

/// Nodes of the level in view, by id; or an asset.
#[derive(Default, Clone)]
pub struct Selection {
    order: Vec<String>,
    members: HashSet<String>,
    part: Option<String>,
    asset: Option<AssetName>,
    revision: u64,
}

impl Selection {
    /// In the order in which they were chosen.
    pub fn ids(&self) -> &[String] {
        &self.order
    }

    /// The one that was chosen last.
    pub fn primary(&self) -> Option<&str> {
        self.order.last().map(String::as_str)
    }

    pub fn contains(&self, id: &str) -> bool {
        self.members.contains(id)
    }

    pub fn is_empty(&self) -> bool {
        self.order.is_empty()
    }

    /// Whether it is these nodes, and no part or asset.
    pub fn is_only(&self, ids: &[String]) -> bool {
        self.order == ids && self.part.is_none() && self.asset.is_none()
    }

    /// A node inside the one selected instance, as its `overrides` name it.
    pub fn part(&self) -> Option<&str> {
        self.part.as_deref()
    }

    /// The asset, if one was chosen after the nodes were.
    pub fn asset(&self) -> Option<&AssetName> {
        self.asset.as_ref()
    }

    /// Rises with each change.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn clear(&mut self) {
        *self = Self { revision: self.revision + 1, ..Self::default() };
    }

    pub fn set(&mut self, ids: impl IntoIterator<Item = impl Into<String>>) {
        self.clear();
        self.add(ids);
    }

    pub fn add(&mut self, ids: impl IntoIterator<Item = impl Into<String>>) {
        self.order
            .extend(ids.into_iter().map(Into::into).filter(|id: &String| self.members.insert(id.clone())));
        (self.part, self.asset, self.revision) = (None, None, self.revision + 1);
    }

    pub fn toggle(&mut self, id: &str) {
        if self.contains(id) { self.retain(|other| other != id) } else { self.add([id]) }
    }

    pub fn retain(&mut self, keeps: impl Fn(&str) -> bool) {
        self.order.retain(|id| keeps(id));
        if self.order.len() != self.members.len() {
            self.members.retain(|id| keeps(id));
            (self.part, self.revision) = (None, self.revision + 1);
        }
    }

    pub fn set_part(&mut self, instance: &str, path: impl Into<String>) {
        self.set([instance]);
        self.part = Some(path.into());
    }

    pub fn set_asset(&mut self, asset: impl Into<Option<AssetName>>) {
        (self.asset, self.revision) = (asset.into(), self.revision + 1);
    }
}
