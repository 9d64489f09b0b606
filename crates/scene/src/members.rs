//! The nodes that a level or a construct wrote, and how they follow a change to what is written.
//!
//! Only what differs between the old text and the new is applied, so handles stay good and all else that the game
//! has done to a node is kept.

use std::sync::Arc;

use foldhash::HashMap;
use maquette_core::Handle;
use maquette_format::{LevelNode, Named, NodeDesc, Override, Problem, Result, property::Property};

use crate::{Node, Scene};

/// A file's nodes, parents first.
pub type Written = Arc<dyn AsRef<[LevelNode]> + Send + Sync>;

pub struct Members {
    written: Written,
    overrides: Named<Override>,
    /// One for each written node.
    list: Vec<Member>,
}

#[derive(Default)]
struct Member {
    /// Game code may have removed the node.
    node: Option<Handle<Node>>,
    /// What the node was last given, if it refused what is written now.
    lags_at: Option<Box<NodeDesc>>,
}

impl Members {
    pub fn nodes(&self) -> impl Iterator<Item = Handle<Node>> {
        self.list.iter().filter_map(|member| member.node)
    }

    pub fn with_id(&self, id: &str) -> Option<Handle<Node>> {
        self.list[(*self.written).as_ref().iter().position(|node| node.id == id)?].node
    }

    /// Whether every node has what `written` says.
    pub fn are_current(&self, written: Written) -> bool {
        Arc::ptr_eq(&self.written, &written) && self.list.iter().all(|member| member.lags_at.is_none())
    }
}

fn parent_id<'a>(nodes: &'a [LevelNode], node: &LevelNode) -> Option<&'a str> {
    node.parent.map(|parent| &*nodes[parent as usize].id)
}

impl Scene {
    /// Makes, changes and removes nodes under `holder` to get from `old` to `written`. A node that refuses its
    /// properties keeps those that it has, and its problem goes to `refused`.
    pub(crate) fn write_members(
        &mut self,
        holder: Option<Handle<Node>>,
        old: Option<Members>,
        (written, overrides): (Written, Named<Override>),
        refused: &mut Vec<Problem>,
    ) -> Members {
        let nodes = (*written).as_ref();
        let (old_written, old_overrides, old_list) =
            old.map_or_else(Default::default, |old| (Some(old.written), old.overrides, old.list));
        let old_nodes = old_written.as_deref().map_or(&[][..], AsRef::as_ref);
        let mut earlier: HashMap<_, _> =
            old_nodes.iter().zip(old_list).map(|(node, member)| (&*node.id, (node, member))).collect();

        let mut list: Vec<Member> = Vec::with_capacity(nodes.len());
        for node in nodes {
            let wanted = node.properties.overridden(&node.id, &overrides);
            let parent = node.parent.map_or(holder, |parent| list[parent as usize].node);
            let is_orphan = node.parent.is_some() && !parent.is_some_and(|parent| self.contains(parent));
            let (mut member, was) = match earlier.remove(&*node.id) {
                Some((was, member)) => (member, Some(was)),
                None => (Member::default(), None),
            };
            let mut write = || -> Result<()> {
                if was.is_none() && !is_orphan {
                    let slot = self.add_empty_node(parent.map(Handle::slot), None)?;
                    (self.nodes[slot].id, self.nodes[slot].member_of) =
                        (Some(node.id.as_str().into()), holder);
                    member.node = Some(self.nodes.handle(slot));
                }
                let Some(handle) = member.node.filter(|&handle| self.contains(handle)) else { return Ok(()) };
                self.nodes[handle.slot()].written_at = list.len() as u32;
                let given = match (member.lags_at.take(), was) {
                    (Some(given), _) => *given,
                    (None, Some(was)) => was.properties.overridden(&was.id, &old_overrides).into_owned(),
                    (None, None) => NodeDesc::new(),
                };
                let followed = self.follow_desc(handle.slot(), &given, &wanted);
                member.lags_at = followed.is_err().then(|| Box::new(given));
                if was.is_some_and(|was| parent_id(old_nodes, was) != parent_id(nodes, node)) && !is_orphan {
                    self.set_parent(handle, parent)?;
                }
                followed
            };
            refused.extend(write().err().map(|problem| problem.within(format_args!("node {:?}", node.id))));
            list.push(member);
        }
        for node in old_nodes.iter().filter_map(|node| earlier.remove(&*node.id)?.1.node) {
            _ = self.despawn(node);
        }
        Members { written: written.clone(), overrides, list }
    }

    /// Makes the changes to a node that lead from `old` to `new`.
    pub(crate) fn follow_desc(&mut self, slot: u32, old: &NodeDesc, new: &NodeDesc) -> Result<()> {
        if old == new {
            return Ok(());
        }
        let mut desc = self.nodes[slot].desc.clone();
        Property::follow(&mut desc, old, new);
        self.apply(slot, desc)
    }

    pub(crate) fn remove_members(&mut self, members: &Members) {
        members.nodes().for_each(|node| _ = self.despawn(node));
    }
}
