//! Duplicating, copying and pasting. Nodes travel as text, and so keep their comments and their spelling.

use foldhash::HashMap;
use glam::Affine3A;
use maquette_format::{Problem, Result};

use crate::{Document, text::Place};

impl Document {
    /// Copies these nodes and all below them to beside themselves, and gives the copies of the topmost.
    pub fn duplicate(&mut self, ids: &[impl AsRef<str>]) -> Result<Vec<String>> {
        let all = self.subtrees(ids);
        let renamed: HashMap<_, _> = all.iter().map(|id| (&**id, self.fresh_id(id))).collect();
        let after = all.last().and_then(|last| self.sheet.places(Some(last)).last().copied());
        let (blocks, tops) = (self.blocks(&all, &renamed)?, self.topmost(ids));
        self.step("Duplicate", |document| document.add_copies(&blocks, &renamed, after))?;
        Ok(tops.iter().map(|top| renamed[&**top].clone()).collect())
    }

    /// The new id and the text of each node.
    fn blocks(&self, ids: &[String], renamed: &HashMap<&str, String>) -> Result<Vec<(String, String)>> {
        let block = |id: &String| {
            let new = renamed.get(&**id).unwrap_or(id);
            Ok((new.clone(), self.sheet.block(id, new, false)?))
        };
        ids.iter().map(block).collect()
    }

    /// Where the originals name one another, so do the copies.
    fn add_copies(
        &mut self,
        blocks: &[(String, String)],
        renamed: &HashMap<&str, String>,
        after: Option<Place>,
    ) -> Result<()> {
        blocks.iter().try_for_each(|(id, block)| self.sheet.add_block(id, block, after))?;
        self.settle()?;
        blocks.iter().try_for_each(|(id, _)| self.redirect(id, |old| renamed.get(old).cloned()))
    }

    /// These nodes and all below them as a file of their own, whose origin is at `frame`.
    pub(crate) fn lifted(&self, ids: &[impl AsRef<str>], frame: Affine3A) -> Result<Self> {
        let blocks = self.blocks(&self.subtrees(ids), &HashMap::default())?;
        let mut lifted = Self::parse(&blocks.into_iter().map(|(_, block)| block).collect::<String>())?;
        for top in self.topmost(ids) {
            ["parent", "joint"].into_iter().try_for_each(|field| lifted.remove(&["nodes", &top, field]))?;
            lifted.place(&top, self.world(&top), frame)?;
        }
        Ok(lifted)
    }

    /// These nodes and all below them, as a level would write them where they are in the world.
    pub fn copy(&self, ids: &[impl AsRef<str>]) -> String {
        self.lifted(ids, Affine3A::IDENTITY)
            .map(|lifted| lifted.text().trim_start().into())
            .unwrap_or_default()
    }

    /// Adds the nodes of a level's text, and gives the topmost. They get new ids, unless they were cut from here.
    pub fn paste(&mut self, text: &str, parent: Option<&str>) -> Result<Vec<String>> {
        parent.into_iter().try_for_each(|parent| self.require(parent))?;
        let source = Self::parse(&format!("\n{}", text.trim_start_matches('\u{feff}')));
        let source = source.ok().filter(|source| source.node_count() > 0).ok_or_else(|| {
            Problem::invalid(
                "the text to paste holds no nodes",
                "copy nodes here, or their [nodes.ID] tables from a file",
            )
        })?;
        let all: Vec<String> = source.ids().map(String::from).collect();
        let was_cut = |id| !self.has_node(id) && !self.sheet.places(Some(id)).is_empty();
        let renamed: HashMap<_, _> =
            source.ids().map(|id| (id, if was_cut(id) { id.into() } else { self.fresh_id(id) })).collect();
        let tops: Vec<String> = source.topmost(&all).iter().map(|top| renamed[&**top].clone()).collect();
        self.step("Paste", |document| {
            document.add_copies(&source.blocks(&all, &renamed)?, &renamed, None)?;
            tops.iter().try_for_each(|top| document.remove(&["nodes", top, "parent"]))?;
            document.reparent(&tops, parent)
        })?;
        Ok(tops)
    }
}
