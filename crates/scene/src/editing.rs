//! What an editor needs of a scene whose nodes it writes itself.

use maquette_core::{BitSet, Bounds, Frustum, Handle};

use crate::{Node, Scene};

impl Scene {
    /// Makes the node one that is found by this id, as a level's is.
    #[doc(hidden)]
    pub fn set_id(&mut self, node: Handle<Node>, id: &str) {
        if let Ok(slot) = self.slot(node) {
            self.nodes[slot].id = Some(id.into());
            self.directory.list_id(id, slot);
        }
    }

    /// Sets its place in the text of its level, for [`rank`](Self::rank).
    #[doc(hidden)]
    pub fn set_rank(&mut self, node: Handle<Node>, place: u32) {
        self.slot(node).into_iter().for_each(|slot| self.nodes[slot].written_at = place);
    }

    /// Adds the instances at and below the node to `found`.
    #[doc(hidden)]
    pub fn list_instances(&self, node: Handle<Node>, found: &mut BitSet) {
        let below = self.slot(node).into_iter().flat_map(|slot| self.tree.subtree(slot));
        below.flat_map(|slot| self.instances_of(slot)).for_each(|instance| found.insert(instance as usize));
    }

    /// The node of each mesh in the frustum whose box passes the test. One may come twice.
    #[doc(hidden)]
    pub fn nodes_in(&mut self, frustum: &Frustum, test: impl Fn(&Bounds) -> bool) -> Vec<Handle<Node>> {
        self.update();
        self.frame.catch_up_within(frustum);
        let mut found = Vec::new();
        self.frame.bvh.cull(frustum, |instance, bounds| {
            found.extend(test(bounds).then(|| self.nodes.handle(self.drawing.instances[instance].node)));
        });
        found
    }
}
