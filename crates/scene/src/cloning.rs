//! Copies a node with all below it.

use foldhash::HashMap;
use maquette_core::Handle;
use maquette_format::{Problem, Result};

use crate::{Node, Scene};

impl Scene {
    /// Copies a node and all below it as they are now, under the same parent. The copy has no id.
    pub fn clone_node(&mut self, node: Handle<Node>) -> Result<Handle<Node>> {
        let root = self.slot(node)?;
        if self.nodes[root].part_of.is_some() {
            let cause = format!(
                "{} is an object inside a model, and cannot be cloned alone",
                self.nodes[root].label()
            );
            return Err(Problem::invalid(
                cause,
                "clone the node that has the model, or spawn a node with its mesh",
            ));
        }
        let originals: Vec<u32> = self.tree.subtree(root).collect();
        let copy = self.add_node(self.tree.parent(root), self.nodes[root].desc.clone())?;
        let mut copies = HashMap::from_iter([(root, copy)]);
        let copied = originals[1..].iter().try_for_each(|&slot| self.copy_below(slot, &mut copies));
        copied.inspect_err(|_| self.remove_subtree(copy)).map(|()| self.nodes.handle(copy))
    }

    /// A node that a model or a construct brings has come with its holder's copy, and only takes the changes.
    fn copy_below(&mut self, slot: u32, copies: &mut HashMap<u32, u32>) -> Result<()> {
        let parent = self.tree.upwards(slot).find_map(|above| copies.get(&above).copied());
        let (node, desc) = (&self.nodes[slot], self.nodes[slot].desc.clone());
        let holder_of = |node: &Node| node.part_of.or(node.member_of.map(Handle::slot));
        let Some(&holder) = holder_of(node).and_then(|holder| copies.get(&holder)) else {
            let id = node.id.clone();
            let copy = self.add_node(parent, desc)?;
            self.nodes[copy].id = id;
            copies.insert(slot, copy);
            return Ok(());
        };
        let is_twin = |other: &Node| {
            let is_same = (&other.id, other.index_in_model) == (&node.id, node.index_in_model);
            holder_of(other) == Some(holder)
                && is_same
                && (node.id.is_some() || other.desc.name == node.desc.name)
        };
        let near = parent.into_iter().flat_map(|parent| self.tree.children(parent));
        let Some(twin) = near.chain(self.tree.subtree(holder)).find(|&other| is_twin(&self.nodes[other]))
        else {
            return Ok(());
        };
        copies.insert(slot, twin);
        if self.nodes[twin].desc == desc { Ok(()) } else { self.apply(twin, desc) }
    }

    /// How many nodes there are, with the objects inside models.
    #[doc(hidden)]
    pub fn slots_in_use(&self) -> usize {
        self.nodes.len()
    }
}
