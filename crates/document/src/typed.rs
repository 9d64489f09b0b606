//! Reads components from a document leniently: what does not fit is skipped and reported, and stays in the text.

use foldhash::HashMap;
use maquette_format::{
    Environment, Level, LevelNode, NodeDesc, Problem, ProblemKind, Value, limits,
    property::{self, Misfit, Property},
};

use crate::Document;

impl Document {
    /// The component at `path`, or its default if there is none.
    pub fn read<T: Property + Default>(&self, path: &[&str]) -> (T, Vec<Problem>) {
        let others: &[&str] = match path {
            [] => &["version"],
            ["nodes", _] => &["parent"],
            _ => &[],
        };
        let (read, misfits) = self.get(path).map(|value| lenient(value, others)).unwrap_or_default();
        (read, misfits.into_iter().map(|misfit| self.located(path, misfit.into())).collect())
    }

    pub fn environment(&self) -> (Environment, Vec<Problem>) {
        self.read(&["environment"])
    }

    pub fn node_desc(&self, id: &str) -> Option<(NodeDesc, Vec<Problem>)> {
        let node = self.node(id)?;
        let (desc, mut problems) = self.read(&["nodes", id]);
        if let Some(parent) = node.get("parent").filter(|_| self.parent(id).is_none()) {
            let cause =
                format!("its parent {} is not a node of this file", crate::text::spell::value(parent));
            let problem = Problem::new(ProblemKind::NotFound, cause, "give it another parent");
            problems.push(self.located(&["nodes", id], problem));
        }
        Some((desc, problems))
    }

    /// With parents first. A node whose parent is unknown, closes a cycle or lies too deep becomes a root.
    pub fn level(&self) -> (Level, Vec<Problem>) {
        let (mut level, (environment, mut problems)) = (Level::default(), self.environment());
        level.environment = environment;
        // The index and depth of each node; nothing while it waits for its ancestors.
        let mut placed: HashMap<&str, Option<(u32, usize)>> = HashMap::default();
        let mut waiting = Vec::new();
        for first in self.ids() {
            let mut next = Some(first);
            while let Some(id) = next.filter(|id| !placed.contains_key(id)) {
                placed.insert(id, None);
                waiting.push(id);
                next = self.parent(id);
            }
            let mut above = next.and_then(|id| placed[id]);
            if let (Some(_), None, Some(id)) = (next, above, waiting.last()) {
                let problem =
                    Problem::new(ProblemKind::Cycle, "its parents form a cycle", "give it another parent");
                problems.push(self.located(&["nodes", id], problem));
            }
            while let Some(id) = waiting.pop() {
                if above.take_if(|(_, depth)| *depth >= limits::NODE_DEPTH).is_some() {
                    let cause = format!("it is nested more than {} deep", limits::NODE_DEPTH);
                    let problem = Problem::new(ProblemKind::Limit, cause, "flatten the hierarchy");
                    problems.push(self.located(&["nodes", id], problem));
                }
                let (properties, found) = self.node_desc(id).unwrap_or_default();
                problems.extend(found);
                let own = (level.nodes.len() as u32, above.map_or(1, |(_, depth)| depth + 1));
                level.nodes.push(LevelNode {
                    id: id.into(),
                    parent: above.map(|(index, _)| index),
                    properties,
                });
                above = Some(own);
                placed.insert(id, above);
            }
        }
        (level, problems)
    }

    fn located(&self, path: &[&str], problem: Problem) -> Problem {
        self.named(match path {
            [] => problem,
            ["nodes", id, ..] => problem.within(format_args!("node {id:?}")),
            _ => problem.within(path.join(".")),
        })
    }
}

/// `others` are the keys of the table that are not the component's.
fn lenient<T: Property + Default>(value: &Value, others: &[&str]) -> (T, Vec<Misfit>) {
    // Each round leaves out one field, and a file can have any number that do not fit.
    const MOST_ROUNDS: usize = 64;
    let (mut left, mut misfits) = (std::borrow::Cow::Borrowed(value), Vec::new());
    for _ in 0..MOST_ROUNDS {
        let mut unknown = Vec::new();
        match property::parse(&left, &mut unknown) {
            Ok(read) => {
                unknown.retain(|misfit| !matches!(&*misfit.path, [only] if others.contains(&&**only)));
                misfits.append(&mut unknown);
                return (read, misfits);
            }
            Err(misfit) => {
                let is_left_out = leave_out(left.to_mut(), &misfit.path);
                misfits.push(misfit);
                if !is_left_out {
                    break;
                }
            }
        }
    }
    (T::default(), misfits)
}

/// Removes the deepest field on `path` that is there.
fn leave_out(value: &mut Value, path: &[String]) -> bool {
    let (Value::Table(fields), [name, deeper @ ..]) = (value, path) else { return false };
    fields.get_mut(name).is_some_and(|field| leave_out(field, deeper)) || fields.remove(name).is_some()
}
