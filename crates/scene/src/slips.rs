//! Warns of a parameter that game code has misspelt, which would otherwise just do nothing.

use std::{cell::LazyCell, collections::BTreeSet};

use foldhash::HashSet;
use maquette_format::{Problem, ProblemKind, is_slip_for};

use crate::Scene;

/// A game that makes up names as it goes must not fill the memory.
const MOST_NAMES: usize = 4096;

/// The names of parameters that have been looked at. Each is judged once, by the shaders then in use.
pub type JudgedNames = HashSet<Box<str>>;

impl Scene {
    /// Call this once the nodes are dressed.
    pub(crate) fn judge_param_names(&mut self, slots: &[u32]) {
        let asked_for = LazyCell::new(|| BTreeSet::from_iter(self.drawing.looks.asked_for()));
        // An artist's custom properties are parameters too, and may be called anything.
        for node in slots.iter().map(|&slot| &self.nodes[slot]).filter(|node| node.part_of.is_none()) {
            for whole in node.desc.params.names().chain(node.desc.textures.names()) {
                if self.judged_names.contains(whole) || self.judged_names.len() >= MOST_NAMES {
                    continue;
                }
                self.judged_names.insert(whole.into());
                let name = whole.rsplit('/').next().unwrap_or(whole);
                if !asked_for.contains(name)
                    && let Some(meant) = asked_for.iter().find(|asked| is_slip_for(name, asked))
                {
                    let cause = format!("no shader asks for the parameter `{whole}`");
                    let problem =
                        Problem::new(ProblemKind::Unknown, cause, format!("did you mean {meant:?}?"));
                    self.frame.problems.report(problem.within(node.label()).warning());
                }
            }
        }
    }
}
