//! Making a construct of some nodes, and overriding the values of an instance.

use glam::{Affine3A, Vec3};
use maquette_format::{AssetName, Problem, Result, Value};

use crate::{Document, placing, text::spell};

impl Document {
    /// Moves these nodes into the new file `asset`, and gives the id of the instance that takes their place. That of a
    /// single node keeps its id. Undo brings the nodes back, and leaves the file.
    pub fn make_construct(&mut self, ids: &[impl AsRef<str>], asset: impl AsRef<str>) -> Result<String> {
        let (asset, tops) = (AssetName::new(asset.as_ref()), self.topmost(ids));
        let path = self.asset_path(&asset)?;
        if !asset.key().ends_with(".construct.toml") {
            return Err(Problem::invalid("that is no name for a construct", "end it with .construct.toml"));
        }
        let is_held = |top: &&String| tops.len() > 1 && self.get(&["nodes", top, "joint"]).is_some();
        if let Some(held) = tops.iter().find(is_held) {
            let cause = format!("node {held:?} follows a joint, which it cannot do from inside a construct");
            return Err(self.named(Problem::invalid(cause, "make a construct of that node alone")));
        }
        let first = tops
            .first()
            .ok_or_else(|| Problem::invalid("no node is chosen", "select what goes into the construct"))?;
        let parent =
            self.parent(first).filter(|parent| tops.iter().all(|top| self.parent(top) == Some(parent)));
        let parent = parent.filter(|parent| self.can_reparent(&tops, Some(parent))).map(String::from);
        let frame = parent.as_ref().map_or(Affine3A::IDENTITY, |parent| self.world(parent));
        let stem =
            asset.as_str().rsplit('/').next().and_then(|file| file.split('.').next()).unwrap_or_default();

        let mut fields = vec![("construct", Value::from(asset.as_str()))];
        let (id, origin, construct) = if let [only] = &*tops {
            let mut construct = self.lifted(&tops, Affine3A::IDENTITY)?;
            for field in ["name", "joint"].into_iter().chain(placing::FIELDS) {
                fields.extend(self.get(&["nodes", only, field]).map(|value| (field, value.clone())));
            }
            placing::FIELDS.into_iter().try_for_each(|field| construct.remove(&["nodes", only, field]))?;
            (only.clone(), None, construct)
        } else {
            let sum: Vec3 = tops.iter().map(|top| Vec3::from(self.world(top).translation)).sum();
            let middle = frame.inverse().transform_point3(sum / tops.len() as f32);
            let origin =
                frame * Affine3A::from_translation(if middle.is_finite() { middle } else { Vec3::ZERO });
            fields.insert(0, ("name", stem.into()));
            (self.fresh_id(stem), Some(origin), self.lifted(&tops, origin)?)
        };
        let after = self.sheet.places(Some(first)).last().copied();
        self.step("Make construct", |document| {
            document.delete(&tops)?;
            document.write_node(
                &id,
                parent.as_deref(),
                &Value::Table(fields.into_iter().collect()),
                after,
            )?;
            origin.into_iter().try_for_each(|origin| document.place(&id, origin, frame))?;
            document.redirect_into(&id, &construct)?;
            crate::disk::write_new(&path, construct.text().trim_start().as_bytes())
        })?;
        Ok(id)
    }

    /// Makes what names a node of `construct` reach it through the node `instance`.
    fn redirect_into(&mut self, instance: &str, construct: &Self) -> Result<()> {
        let is_inside = |id: &str| construct.has_node(id);
        let ids = Vec::from_iter(self.ids().map(String::from));
        ids.iter()
            .try_for_each(|id| self.redirect(id, |old| is_inside(old).then(|| format!("{instance}/{old}"))))
    }

    /// Sets a property of the node `inner` in the construct or the model that the node `id` places.
    pub fn set_override(
        &mut self,
        id: &str,
        inner: &str,
        path: &[&str],
        value: impl Into<Value>,
    ) -> Result<()> {
        self.set(&[&["nodes", id, "overrides", inner], path].concat(), value)
    }

    /// Removes that again, with the tables that are then empty. An empty `path` is all of the inner node's.
    pub fn revert_override(&mut self, id: &str, inner: &str, path: &[&str]) -> Result<()> {
        let mut path = [&["nodes", id, "overrides", inner], path].concat();
        let has_only = |path: &[&str]| {
            let (last, table) = (path[path.len() - 1], self.get(&path[..path.len() - 1]));
            table.is_some_and(|table| spell::fields(table).map(|(name, _)| name).eq([last]))
        };
        while path.len() > 3 && has_only(&path) {
            path.pop();
        }
        self.step("Revert", |document| document.remove(&path))
    }
}
