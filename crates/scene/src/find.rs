//! Finding nodes by id and by name.

use std::collections::BTreeMap;

use foldhash::HashMap;
use maquette_core::Handle;

use crate::{Node, Scene};

#[derive(Default)]
pub struct Directory {
    /// Of the level's own nodes.
    ids: HashMap<Box<str>, u32>,
    /// The slots of the nodes that have a name, by serial. Objects inside models are not listed.
    names: HashMap<String, BTreeMap<u64, u32>>,
}

impl Directory {
    pub fn list_id(&mut self, id: &str, slot: u32) {
        self.ids.insert(id.into(), slot);
    }

    pub fn list_name(&mut self, node: &Node, slot: u32) {
        if !node.desc.name.is_empty() && node.part_of.is_none() {
            self.names.entry(node.desc.name.clone()).or_default().insert(node.serial, slot);
        }
    }

    pub fn forget_name(&mut self, node: &Node) {
        if let Some(namesakes) = self.names.get_mut(&node.desc.name) {
            namesakes.remove(&node.serial);
            if namesakes.is_empty() {
                self.names.remove(&node.desc.name);
            }
        }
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
        let below = |root: u32, path: &str| {
            let step = |root: u32, name: &str| {
                let is_called = |node: &Node| node.id.as_deref() == Some(name) || node.desc.name == name;
                self.tree.subtree(root).skip(1).find(|&slot| is_called(&self.nodes[slot]))
            };
            step(root, path).or_else(|| path.split('/').try_fold(root, step))
        };
        let mut cuts = path.rmatch_indices('/').map(|(at, _)| (&path[..at], &path[at + 1..]));
        let slot = self
            .directory
            .find(path)
            .or_else(|| cuts.find_map(|(top, rest)| below(self.directory.find(top)?, rest)));
        slot.map(|slot| self.nodes.handle(slot))
    }

    /// A node's key in its level or its construct; spawned nodes have none.
    pub fn id(&self, node: Handle<Node>) -> Option<&str> {
        self.nodes.get(node)?.id.as_deref()
    }
}
