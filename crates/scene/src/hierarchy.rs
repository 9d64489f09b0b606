//! Making, removing and reparenting nodes.

use glam::Affine3A;
use maquette_core::Handle;
use maquette_format::{NodeDesc, Problem, ProblemKind, Result, limits};

use crate::{Node, Scene, node::Inherited};

fn check_depth(deepest: usize) -> Result<()> {
    if deepest < limits::NODE_DEPTH {
        return Ok(());
    }
    let cause = format!("nodes would nest more than {} deep", limits::NODE_DEPTH);
    Err(Problem::new(ProblemKind::Limit, cause, "flatten the hierarchy"))
}

impl Scene {
    /// Makes a node without a parent. A missing mesh, model, world or construct is an error; a missing material or
    /// image draws as a placeholder and is reported by [`take_problems`](Self::take_problems).
    pub fn spawn(&mut self, desc: NodeDesc) -> Result<Handle<Node>> {
        self.add_node(None, desc).map(|slot| self.nodes.handle(slot))
    }

    /// Makes a node under `parent`.
    pub fn spawn_child(&mut self, parent: Handle<Node>, desc: NodeDesc) -> Result<Handle<Node>> {
        self.add_node(Some(self.slot(parent)?), desc).map(|slot| self.nodes.handle(slot))
    }

    pub(crate) fn add_node(&mut self, parent: Option<u32>, desc: NodeDesc) -> Result<u32> {
        let slot = self.add_empty_node(parent, None)?;
        self.apply(slot, desc).inspect_err(|_| self.remove_subtree(slot))?;
        Ok(slot)
    }

    pub(crate) fn add_empty_node(&mut self, parent: Option<u32>, part_of: Option<u32>) -> Result<u32> {
        check_depth(parent.map_or(0, |parent| self.frame.transforms.depth(parent) + 1))?;
        if self.nodes.len() >= limits::NODES {
            let cause = format!("the scene already has {} nodes, which is the limit", limits::NODES);
            return Err(Problem::new(ProblemKind::Limit, cause, "remove nodes that are no longer needed"));
        }
        self.nodes_made += 1;
        self.part_count += usize::from(part_of.is_some());
        let node = Node {
            desc: NodeDesc::new(),
            id: None,
            serial: self.nodes_made,
            written_at: u32::MAX,
            inherited: Inherited::NOTHING,
            needs_dressing: false,
            part_of,
            index_in_model: 0,
            member_of: None,
            construct: None,
            material: None,
            model: None,
            images: None,
        };
        let slot = self.nodes.insert(node).slot();
        self.tree.reset(slot);
        self.digests.edit(slot);
        self.trails.snap(slot);
        parent.into_iter().for_each(|parent| self.tree.link(slot, parent));
        self.frame.transforms.insert(slot, parent, Affine3A::IDENTITY);
        self.undress(slot);
        Ok(slot)
    }

    /// Removes a node and all below it. Assets that only they used are freed.
    pub fn despawn(&mut self, node: Handle<Node>) -> Result<()> {
        self.remove_subtree(self.slot(node)?);
        Ok(())
    }

    pub(crate) fn remove_subtree(&mut self, root: u32) {
        // Nodes that were moved out of a model or a construct still go with it, so one removal can call for more.
        let mut roots = vec![self.nodes.handle(root)];
        while let Some(root) = roots.pop() {
            let Ok(root) = self.slot(root) else { continue };
            self.tree.unlink(root);
            let doomed: Vec<_> = self.tree.subtree(root).collect();
            for slot in doomed.into_iter().rev() {
                self.touch(slot, None);
                self.digests.edit(slot);
                self.tracking.forget(slot);
                let (_, instances) = self.frame.transforms.remove(slot);
                self.drawing.remove(instances, |_| true, &mut self.frame);
                let node = self.nodes.remove(slot).expect("nodes in the tree are live");
                self.directory.forget(&node, slot);
                self.part_count -= usize::from(node.part_of.is_some());
                self.lights.remove(slot as usize);
                self.playing.remove(slot as usize);
                self.unposed.remove(slot as usize);
                self.cameras.remove(slot, &mut self.drawing.looks, &mut self.frame);
                self.emitters.remove(slot, &mut self.drawing, &mut self.frame);
                roots.extend(self.release_world(slot));
                if let Some(model) = node.model {
                    roots.extend(model.release(&mut self.frame));
                }
                roots.extend(node.construct.iter().flat_map(|construct| construct.members.nodes()));
            }
        }
    }

    /// Moves a node under `parent`, or to the top with `None`. It keeps its position, rotation and scale, which
    /// are now relative to the new parent.
    pub fn set_parent(&mut self, node: Handle<Node>, parent: impl Into<Option<Handle<Node>>>) -> Result<()> {
        let (slot, parent) = (self.slot(node)?, parent.into().map(|parent| self.slot(parent)).transpose()?);
        if parent.is_some_and(|parent| self.tree.upwards(parent).any(|above| above == slot)) {
            let cause = format!("{} would be its own ancestor", self.nodes[slot].label());
            return Err(Problem::new(
                ProblemKind::Cycle,
                cause,
                "move the new parent out from under it first",
            ));
        }
        let moved: Vec<_> = self.tree.subtree(slot).collect();
        let height = moved
            .iter()
            .map(|&below| self.frame.transforms.depth(below) - self.frame.transforms.depth(slot))
            .max();
        check_depth(
            parent.map_or(0, |parent| self.frame.transforms.depth(parent) + 1) + height.unwrap_or(0),
        )?;

        let rows: Vec<_> = moved.iter().rev().map(|&below| self.frame.transforms.remove(below)).collect();
        self.tree.unlink(slot);
        parent.into_iter().for_each(|parent| self.tree.link(slot, parent));
        for (below, (local, instances)) in moved.into_iter().zip(rows.into_iter().rev()) {
            self.frame.transforms.insert(below, self.tree.parent(below), local);
            self.frame.transforms.set_passenger(below, instances);
        }
        self.follow_joint(slot);
        self.trails.snap(slot);
        self.track_under_new_parent(slot);
        self.undress(slot);
        Ok(())
    }

    /// The node above it, if it has one.
    pub fn parent(&self, node: Handle<Node>) -> Option<Handle<Node>> {
        self.tree.parent(self.slot(node).ok()?).map(|parent| self.nodes.handle(parent))
    }

    /// A node's children in the order in which they came, its model's objects among them.
    pub fn children(&self, node: Handle<Node>) -> impl Iterator<Item = Handle<Node>> {
        self.slot(node)
            .into_iter()
            .flat_map(|slot| self.tree.children(slot))
            .map(|child| self.nodes.handle(child))
    }

    /// Sorts siblings as their level or construct writes them now, and spawned ones after those by age.
    #[doc(hidden)]
    pub fn rank(&self, node: Handle<Node>) -> Option<(u32, u64)> {
        self.nodes.get(node).map(|node| (node.written_at, node.serial))
    }

    pub(crate) fn roots(&self) -> Vec<Handle<Node>> {
        self.nodes().filter(|&node| self.parent(node).is_none()).collect()
    }

    /// The outermost node whose model or construct holds this one; else itself.
    pub(crate) fn outermost_holder(&self, slot: u32) -> u32 {
        let holder = |&slot: &u32| self.nodes[slot].part_of.or(self.nodes[slot].member_of.map(Handle::slot));
        std::iter::successors(Some(slot), holder).last().unwrap_or(slot)
    }

    /// Every node, the objects inside models too.
    pub fn nodes(&self) -> impl Iterator<Item = Handle<Node>> {
        self.nodes.iter().map(|(slot, _)| self.nodes.handle(slot))
    }
}
