//! Makes, changes and removes the scene's nodes to match the document's.

use maquette_core::Handle;
use maquette_document::Document;
use maquette_format::{NodeDesc, Problem, ProblemKind, limits};
use maquette_scene::{Node, Scene};

use super::Stage;
use crate::Cooking;

/// Gives the node all of `desc` that the scene takes. Returns why it refused the rest.
fn dress(scene: &mut Scene, node: Handle<Node>, desc: &NodeDesc) -> Vec<Problem> {
    if scene.edit(node, |own| own.clone_from(desc)).is_ok() {
        return Vec::new();
    }
    let mut bare = desc.clone();
    (bare.mesh, bare.model, bare.voxels, bare.construct) = (None, None, None, None);
    bare.overrides = Default::default();
    let steps: [&dyn Fn(&mut NodeDesc); 6] = [
        &|own| own.clone_from(&bare),
        &|own| own.mesh.clone_from(&desc.mesh),
        &|own| own.model.clone_from(&desc.model),
        &|own| own.voxels.clone_from(&desc.voxels),
        &|own| own.construct.clone_from(&desc.construct),
        &|own| own.overrides.clone_from(&desc.overrides),
    ];
    steps.into_iter().filter_map(|step| scene.edit(node, step).err()).collect()
}

impl Stage {
    pub(super) fn write_all(&mut self, level: &Document, cooking: &Cooking) {
        // The old nodes go last, so that the assets which both use are not read again.
        let old = std::mem::take(&mut self.handles);
        (self.adrift, self.incomplete, self.faults) = Default::default();
        self.handles.reserve(level.node_count());
        level.ids().for_each(|id| self.make(id, level, cooking));
        old.into_values().for_each(|node| _ = self.engine.scene().despawn(node));
        self.rank(level);
    }

    pub(super) fn write_some(&mut self, ids: &[String], level: &Document, cooking: &Cooking) {
        let adrift = Vec::from_iter(self.adrift.iter().cloned());
        let (kept, gone): (Vec<_>, Vec<_>) = ids.iter().chain(&adrift).partition(|id| level.has_node(id));
        let (old, new): (Vec<_>, Vec<_>) = kept.into_iter().partition(|id| self.handles.contains_key(*id));
        let gone = Vec::from_iter(gone.into_iter().filter_map(|id| self.forget(id)));
        // All leave their parents before any takes a new one, or two that change places would form a ring.
        for id in &old {
            let (node, parent) = (self.handles[*id], self.parent_of(id, level));
            if self.engine.scene().parent(node) != parent {
                _ = self.engine.scene().set_parent(node, None);
            }
        }
        new.iter().for_each(|id| self.make(id, level, cooking));
        old.iter().for_each(|id| self.write(id, self.handles[*id], level, cooking));
        for node in gone {
            let children = Vec::from_iter(self.engine.scene().children(node));
            for child in children {
                if let Some(id) = self.id_of(child).filter(|id| self.handles[id] == child) {
                    _ = self.engine.scene().set_parent(child, None);
                    self.write(&id, child, level, cooking);
                }
            }
            _ = self.engine.scene().despawn(node);
        }
        if !new.is_empty() {
            self.rank(level);
        }
    }

    fn forget(&mut self, id: &str) -> Option<Handle<Node>> {
        self.adrift.remove(id);
        self.incomplete.remove(id);
        self.faults.forget(id);
        self.handles.remove(id)
    }

    fn parent_of(&self, id: &str, level: &Document) -> Option<Handle<Node>> {
        self.handle(level.parent(id)?)
    }

    /// Makes the node, after those of its ancestors that are not there yet.
    fn make(&mut self, id: &str, level: &Document, cooking: &Cooking) {
        let (mut line, mut next) = (Vec::new(), Some(id));
        while let Some(id) = next.filter(|id| !self.handles.contains_key(*id) && level.has_node(id)) {
            if line.len() > limits::NODE_DEPTH || line.contains(&id) {
                break;
            }
            line.push(id);
            next = level.parent(id);
        }
        for id in line.into_iter().rev() {
            let (parent, scene) = (self.parent_of(id, level), self.engine.scene());
            let child = parent.and_then(|parent| scene.spawn_child(parent, NodeDesc::new()).ok());
            match child.map_or_else(|| scene.spawn(NodeDesc::new()), Ok) {
                Ok(node) => {
                    scene.set_id(node, id);
                    self.handles.insert(id.into(), node);
                    self.write(id, node, level, cooking);
                }
                Err(problem) => scene.report(problem),
            }
        }
    }

    fn write(&mut self, id: &str, node: Handle<Node>, level: &Document, cooking: &Cooking) {
        let Some((mut desc, mut misfits)) = level.node_desc(id) else { return };
        // Or a preview of them would take the node away.
        desc.particles.iter_mut().for_each(|particles| particles.despawn = false);
        let (parent, scene) = (self.parent_of(id, level), self.engine.scene());
        let written = level.get(&["nodes", id, "parent"]).and_then(|parent| parent.as_text());
        let stray = match (parent, written) {
            _ if scene.parent(node) != parent => scene.set_parent(node, parent).err(),
            (None, Some(name)) => {
                let cause = format!("it cannot be put under its parent {name:?}");
                Some(Problem::new(ProblemKind::NotFound, cause, "drag it to another parent"))
            }
            _ => None,
        };
        let refusals = dress(scene, node, &desc);
        for (set, is_member) in
            [(&mut self.adrift, stray.is_some()), (&mut self.incomplete, !refusals.is_empty())]
        {
            _ = if is_member { set.insert(id.into()) } else { set.remove(id) };
        }
        misfits.extend(stray);
        self.faults.note(id, (&desc, misfits, refusals), scene, cooking);
    }

    /// The HUD draws siblings in the file's order.
    fn rank(&mut self, level: &Document) {
        for (place, node) in (0..).zip(level.ids().filter_map(|id| self.handles.get(id))) {
            self.engine.scene().set_rank(*node, place);
        }
    }
}
