//! The scene in the viewport, which follows the level's document at the cost of what changed.
//!
//! Every node of the document has a node here, whatever is wrong with it: one whose assets cannot be loaded is
//! there without them, and one whose parent is missing is a root.

mod faults;
mod writing;

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use maquette_core::Handle;
use maquette_document::{Document, Revision};
use maquette_format::{NodeDesc, Problem, Severity};
use maquette_runtime::Engine;
use maquette_scene::{Node, Scene, Watcher};

use crate::{Cooking, Log, Selection};

pub struct Stage {
    /// It never ticks. Whoever changes its scene, as for a preview, calls [`redraw`](Self::redraw).
    pub engine: Engine,
    handles: HashMap<String, Handle<Node>>,
    seen: Revision,
    /// Nodes that are not under the parent that they name.
    adrift: BTreeSet<String>,
    /// Nodes that lack some of their assets.
    incomplete: BTreeSet<String>,
    faults: faults::Faults,
    /// Nodes that have an icon, those inside models and constructs too.
    signposted: HashSet<Handle<Node>>,
    watcher: Watcher,
    revision: u64,
}

/// Whether it does something that no mesh shows.
fn has_icon(desc: &NodeDesc) -> bool {
    let is_bare =
        desc.mesh.is_none() && desc.model.is_none() && desc.voxels.is_none() && desc.construct.is_none();
    let has_presence =
        desc.sound.is_some() || desc.collider.is_some() || desc.character.is_some() || desc.follow.is_some();
    desc.light.is_some() || desc.camera.is_some() || desc.particles.is_some() || (is_bare && has_presence)
}

impl Stage {
    pub(crate) fn new(mut engine: Engine) -> Self {
        Self {
            watcher: engine.scene().watch(has_icon),
            engine,
            handles: HashMap::default(),
            seen: Revision::default(),
            adrift: BTreeSet::new(),
            incomplete: BTreeSet::new(),
            faults: Default::default(),
            signposted: HashSet::default(),
            revision: 0,
        }
    }

    pub fn scene(&mut self) -> &mut Scene {
        self.engine.scene()
    }

    /// The scene's node for a node of the document.
    pub fn handle(&self, id: &str) -> Option<Handle<Node>> {
        self.handles.get(id).copied()
    }

    /// The node of the document that this one is, or whose model or construct holds it.
    pub fn id_of(&mut self, node: Handle<Node>) -> Option<String> {
        let scene = &*self.engine.scene();
        let mut upwards = std::iter::successors(Some(node), |&node| scene.parent(node));
        upwards
            .find_map(|node| scene.id(node).filter(|id| self.handles.get(*id) == Some(&node)))
            .map(Into::into)
    }

    /// What is wrong with a node or with the assets that it names.
    pub fn problems(&self, id: &str) -> &[Problem] {
        self.faults.of_node(id)
    }

    /// The gravest of them.
    pub fn severity(&self, id: &str) -> Option<Severity> {
        self.problems(id).iter().map(Problem::severity).max()
    }

    /// The nodes that have problems, in no order.
    pub fn troubled(&self) -> impl Iterator<Item = &str> {
        self.faults.troubled()
    }

    /// Rises whenever the picture or the problems may have changed.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn redraw(&mut self) {
        self.revision += 1;
    }

    /// Has every node made anew, as after a preview that let time pass.
    pub fn reset(&mut self) {
        self.seen = Revision::default();
    }

    /// The scene's nodes for what is selected.
    pub fn nodes_of(&mut self, selection: &Selection) -> Vec<Handle<Node>> {
        let nodes = selection.ids().iter().filter_map(|id| self.handles.get(id).copied());
        let (scene, part) = (&*self.engine.scene(), selection.part());
        nodes.map(|node| part.and_then(|path| scene.find_below(node, path)).unwrap_or(node)).collect()
    }

    pub(crate) fn signposted(&mut self) -> Vec<Handle<Node>> {
        let scene = self.engine.scene();
        for node in scene.take_touched(self.watcher) {
            match scene.desc(node).is_some_and(has_icon) {
                true => self.signposted.insert(node),
                false => self.signposted.remove(&node),
            };
        }
        self.signposted.iter().copied().collect()
    }

    /// Makes the changes that the document has had. Returns whether there were any.
    pub(crate) fn follow(&mut self, level: &Document, cooking: &Cooking) -> bool {
        if self.seen == level.revision() {
            return false;
        }
        let changes = level.changes_since(std::mem::replace(&mut self.seen, level.revision()));
        if changes.all {
            self.write_all(level, cooking);
        } else {
            self.write_some(&changes.nodes, level, cooking);
        }
        if changes.all || changes.settings {
            // What misfits has been left out of it.
            _ = self.engine.scene().set_environment(level.environment().0);
        }
        self.place_followers();
        self.redraw();
        true
    }

    /// Cameras that follow go where the game would put them.
    fn place_followers(&mut self) {
        let (nodes, scene) = (self.signposted(), self.engine.scene());
        if nodes.into_iter().any(|node| scene.desc(node).is_some_and(|desc| desc.follow.is_some())) {
            self.engine.end_tick();
            self.engine.scene().frame_data().lines.clear();
        }
    }

    /// Takes in what has been cooked.
    pub(crate) fn reload(&mut self, cooking: &Cooking, level: &Document, log: &mut Log) {
        self.follow(level, cooking);
        if !cooking.changed().is_empty() {
            for name in cooking.changed() {
                let reloaded = self.engine.scene().assets().reload(name);
                // A file that has gone is the checks' to tell of.
                log.check(reloaded.or_else(|it| {
                    if it.kind() == maquette_format::ProblemKind::NotFound { Ok(()) } else { Err(it) }
                }));
            }
            self.engine.scene().update();
            self.write_some(&Vec::from_iter(self.incomplete.iter().cloned()), level, cooking);
            self.place_followers();
            self.redraw();
        }
        if self.faults.is_behind(cooking) {
            self.faults.review(self.engine.scene(), level, cooking);
            self.redraw();
        }
        // Of a level as it is saved, the checks have told all of this, with lines.
        let met = self.engine.scene().take_problems().into_iter();
        met.filter(|_| cooking.is_ready() && level.is_dirty()).for_each(|problem| log.report(problem));
    }
}
