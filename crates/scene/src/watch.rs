//! Tells the systems outside the scene which of their nodes have changed, so that they never search for them.

use maquette_core::Handle;
use maquette_format::NodeDesc;

use crate::{Node, Scene};

/// One system's subscription.
#[derive(Clone, Copy)]
pub struct Watcher(usize);

pub struct Watch {
    is_wanted: fn(&NodeDesc) -> bool,
    touched: Vec<Handle<Node>>,
}

impl Scene {
    /// Starts to list the nodes that `is_wanted` picks, from those that exist already.
    #[doc(hidden)]
    pub fn watch(&mut self, is_wanted: fn(&NodeDesc) -> bool) -> Watcher {
        let wanted = self.nodes.iter().filter(|(_, node)| is_wanted(&node.desc));
        let touched = wanted.map(|(slot, _)| self.nodes.handle(slot)).collect();
        self.watches.push(Watch { is_wanted, touched });
        Watcher(self.watches.len() - 1)
    }

    /// The wanted nodes that have been made, edited or removed since the last call, and those that are no longer
    /// wanted, in that order of events. One may come twice. The fast ways to set a transform or a parameter, and
    /// a change of parent, are not edits.
    #[doc(hidden)]
    pub fn take_touched(&mut self, watcher: Watcher) -> Vec<Handle<Node>> {
        std::mem::take(&mut self.watches[watcher.0].touched)
    }

    /// `other` is what the node had before an edit.
    pub(crate) fn touch(&mut self, slot: u32, other: Option<&NodeDesc>) {
        let (node, desc) = (self.nodes.handle(slot), &self.nodes[slot].desc);
        for Watch { is_wanted, touched } in &mut self.watches {
            if (is_wanted(desc) || other.is_some_and(*is_wanted)) && touched.last() != Some(&node) {
                touched.push(node);
            }
        }
    }
}
