//! Finding nodes by id and by name.

use std::collections::BTreeMap;

use foldhash::HashMap;
use maquette_core::Handle;

use crate::{Node, Scene};

/// Slots under words, by serial.
type Lists = HashMap<String, BTreeMap<u64, u32>>;

fn unlist(lists: &mut Lists, word: &str, serial: u64) {
    if lists.get_mut(word).is_some_and(|list| list.remove(&serial).is_some() && list.is_empty()) {
        lists.remove(word);
    }
}

#[derive(Default)]
pub struct Directory {
    /// Of the level's own nodes.
    ids: HashMap<Box<str>, u32>,
    /// The slots of the nodes that have a name, without the objects inside models.
    names: Lists,
    tags: Lists,
}

impl Directory {
    pub fn list_id(&mut self, id: &str, slot: u32) {
        self.ids.insert(id.into(), slot);
    }

    /// Lists the node's name and tags.
    pub fn list_name(&mut self, node: &Node, slot: u32) {
        if !node.desc.name.is_empty() && node.part_of.is_none() {
            self.names.entry(node.desc.name.clone()).or_default().insert(node.serial, slot);
        }
        node.desc
            .tags
            .iter()
            .for_each(|tag| _ = self.tags.entry(tag.clone()).or_default().insert(node.serial, slot));
    }

    pub fn forget_name(&mut self, node: &Node) {
        unlist(&mut self.names, &node.desc.name, node.serial);
        node.desc.tags.iter().for_each(|tag| unlist(&mut self.tags, tag, node.serial));
    }

    pub fn forget(&mut self, node: &Node, slot: u32) {
        self.forget_name(node);
        if let Some(id) = node.id.as_ref().filter(|id| self.ids.get(*id) == Some(&slot)) {
            self.ids.remove(id);
        }
    }

    fn find(&self, name: &str) -> Option<u32> {
        self.ids.get(name).or_else(|| self.names.get(name)?.values().next()).copied()
    }
}

impl Scene {
    /// The node with this id, or else the oldest with this name. `"door/handle"` looks below `door`, inside its
    /// model or construct too.
    pub fn find(&self, path: &str) -> Option<Handle<Node>> {
        // Names may hold slashes themselves, so each way of cutting the path is tried, the whole of it first.
        let mut cuts = path.rmatch_indices('/').map(|(at, _)| (&path[..at], &path[at + 1..]));
        let top = |path| self.directory.find(path).map(|slot| self.nodes.handle(slot));
        top(path).or_else(|| cuts.find_map(|(first, rest)| self.find_below(top(first)?, rest)))
    }

    /// The first node at any depth below `root` with this id or name; `"lamp/bulb"` goes on from there.
    pub fn find_below(&self, root: Handle<Node>, path: &str) -> Option<Handle<Node>> {
        let step = |root: u32, name: &str| {
            let is_called = |node: &Node| node.id.as_deref() == Some(name) || node.desc.name == name;
            self.tree.subtree(root).skip(1).find(|&slot| is_called(&self.nodes[slot]))
        };
        let root = self.slot(root).ok()?;
        step(root, path).or_else(|| path.split('/').try_fold(root, step)).map(|slot| self.nodes.handle(slot))
    }

    /// The node that places the construct in which this one is written.
    pub fn instance(&self, node: Handle<Node>) -> Option<Handle<Node>> {
        self.nodes.get(node)?.member_of
    }

    /// What a path in one of `node`'s properties names: an id of its own construct, of those around that, or else
    /// what [`find`](Self::find) gives.
    #[doc(hidden)]
    pub fn find_from(&self, node: Handle<Node>, path: &str) -> Option<Handle<Node>> {
        let written = self.nodes.get(node)?.part_of.map_or(node, |holder| self.nodes.handle(holder));
        let inside = |instance| {
            let members = &self.nodes.get(instance)?.construct.as_ref()?.members;
            let below =
                || path.split_once('/').and_then(|(id, rest)| self.find_below(members.with_id(id)?, rest));
            members.with_id(path).or_else(below)
        };
        match std::iter::successors(self.instance(written), |&inner| self.instance(inner)).find_map(inside) {
            Some(found) => self.contains(found).then_some(found),
            None => self.find(path),
        }
    }

    /// The nodes whose `tags` have this one, oldest first.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// # let scene = engine.scene();
    /// let coin = scene.spawn(NodeDesc::new().tag("coin"))?;
    /// let copy = scene.clone_node(coin)?;
    /// assert_eq!(scene.tagged("coin").collect::<Vec<_>>(), [coin, copy]);
    /// # Ok::<(), Problem>(())
    /// ```
    pub fn tagged(&self, tag: &str) -> impl Iterator<Item = Handle<Node>> + use<'_> {
        self.directory
            .tags
            .get(tag)
            .into_iter()
            .flat_map(BTreeMap::values)
            .map(|&slot| self.nodes.handle(slot))
    }

    /// A node's key in its level or its construct; spawned nodes have none.
    pub fn id(&self, node: Handle<Node>) -> Option<&str> {
        self.nodes.get(node)?.id.as_deref()
    }
}
