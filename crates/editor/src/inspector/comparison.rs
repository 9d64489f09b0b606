//! Finds where the selected nodes differ, a few of them in each frame.

use foldhash::HashSet;
use maquette_document::Document;

use crate::form::Slot;

const NODES_A_FRAME: usize = 200;

#[derive(Default)]
pub struct Comparison {
    /// Paths. Until all nodes have been compared, those of the last comparison are among them.
    pub mixed: HashSet<String>,
    found: HashSet<String>,
    compared: usize,
}

impl Comparison {
    pub fn restart(&mut self) {
        (self.found, self.compared) = Default::default();
    }

    pub fn is_done(&self, ids: &[String]) -> bool {
        self.compared >= ids.len()
    }

    /// For a path that all nodes are about to agree on.
    pub fn forget(&mut self, path: &str) {
        self.mixed.remove(path);
        self.restart();
    }

    /// Compares the next nodes with `root`. Many wait for the end of a drag, which has reached only some of them.
    pub fn advance(&mut self, root: &Slot, ids: &[String], level: &Document) {
        if level.is_grouping() && ids.len() > crate::form::MOST_LIVE {
            return;
        }
        let fields = Vec::from_iter(root.spec().fields().iter().map(|field| root.child(&field.name, field)));
        for id in ids.iter().skip(self.compared).take(NODES_A_FRAME) {
            let Some(node) = level.get(&["nodes", id]) else { continue };
            for own in &fields {
                let (key, spec) = (&own.step().key, &own.step().spec);
                let written = node.get(key);
                if written != own.is_written().then_some(&own.written) && !self.found.contains(key) {
                    own.differences(&root.child_with(key, spec, written), &mut self.found);
                }
            }
        }
        self.compared += NODES_A_FRAME;
        if self.is_done(ids) {
            self.mixed.clear();
        }
        self.mixed.extend(self.found.iter().cloned());
    }
}
