//! Changes that are sound on each side, and that together break the tree: cycles, and children of deleted nodes.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use maquette_format::{Result, Value};

use super::{Clash, Fix, HOST, Merge, OTHER, owned, same_value};
use crate::placing;

/// Each node's parent, if all clashes go to one side.
type Parents = HashMap<String, String>;

impl Merge<'_> {
    /// Also carries out the other side's deletions, as far as they clash with nothing.
    pub(super) fn mend_tree(&mut self) -> Result<()> {
        let mut parents = [HOST, OTHER].map(|side| self.parents(side));
        let mut rings: BTreeMap<Vec<String>, [Vec<Fix>; 2]> = BTreeMap::new();
        for side in [HOST, OTHER] {
            for (ring, fixes) in self.open_rings(side, &mut parents[side]) {
                rings.entry(ring).or_default()[side].extend(fixes);
            }
        }
        for (ring, mut fixes) in rings {
            let sides = [HOST, OTHER].map(|side| {
                let place = |id: &String| match self.sides[side].parent(id) {
                    Some(parent) => format!("{id:?} below {parent:?}"),
                    None => format!("{id:?} at the root"),
                };
                let has = ring.iter().filter(|id| self.sides[side].node(id).is_some());
                (has.take(4).map(place).collect::<Vec<_>>().join(" and "), std::mem::take(&mut fixes[side]))
            });
            self.clashes.push(Clash {
                subject: format!("the parent of node {:?}, which would be its own ancestor", ring[0]),
                sides,
            });
        }
        [HOST, OTHER].into_iter().try_for_each(|keeper| self.weigh_deletions(keeper, &parents[keeper]))
    }

    fn is_deleted_by(&self, side: usize, id: &str) -> bool {
        self.base.node(id).is_some() && self.sides[side].node(id).is_none()
    }

    fn parents(&self, side: usize) -> Parents {
        let other = self.sides[OTHER];
        let standing = self
            .merged
            .ids()
            .filter(|id| !self.is_deleted_by(side, id))
            .map(|id| (id, self.merged.parent(id)));
        let restored = other
            .ids()
            .filter(|id| side == OTHER && self.is_deleted_by(HOST, id))
            .map(|id| (id, other.parent(id)));
        let mut parents: Parents = standing
            .chain(restored)
            .filter_map(|(id, parent)| Some((id.to_string(), parent?.into())))
            .collect();
        for fix in self.clashes.iter().flat_map(|clash| &clash.sides[side].1) {
            if let Fix::Take(path) = fix
                && let [nodes, id, field @ ..] = &**path
                && nodes == "nodes"
                && field.iter().all(|field| field == "parent")
            {
                parents.remove(id);
                parents.extend(other.parent(id).map(|parent| (id.clone(), parent.into())));
            }
        }
        parents
    }

    /// Puts nodes back where `side` has them until no cycle is left, and gives each cycle with the edits for that.
    fn open_rings(&self, side: usize, parents: &mut Parents) -> Vec<(Vec<String>, Vec<Fix>)> {
        let (own, mut opened) = (self.sides[side], Vec::new());
        loop {
            let known = opened.len();
            for ring in rings(parents) {
                let is_moved = |id: &&String| {
                    own.node(id).is_some() && own.parent(id) != parents.get(*id).map(String::as_str)
                };
                let (moved, mut fixes): (Vec<&String>, _) =
                    (ring.iter().filter(is_moved).collect(), Vec::new());
                for id in moved {
                    parents.remove(id);
                    parents.extend(own.parent(id).map(|parent| (id.clone(), parent.into())));
                    // They were rewritten to keep the node in its place below the other parent.
                    for path in
                        ["parent"].into_iter().chain(placing::FIELDS).map(|field| ["nodes", id, field])
                    {
                        fixes.push(Fix::Set(owned(&path), own.get(&path).cloned().unwrap_or(Value::Nil)));
                    }
                }
                if !fixes.is_empty() {
                    opened.push((ring, fixes));
                }
            }
            if opened.len() == known {
                return opened;
            }
        }
    }

    /// Deals with the nodes that `keeper` has and that the opposite side deleted.
    fn weigh_deletions(&mut self, keeper: usize, parents: &Parents) -> Result<()> {
        let (kept, deleter) = (self.sides[keeper], 1 - keeper);
        let is_deleted = |id: &str| kept.node(id).is_some() && self.is_deleted_by(deleter, id);
        // For each node that is needed, the topmost deleted one above it.
        let mut tops: HashMap<&str, &str> = HashMap::default();
        let mut reasons = BTreeMap::<&str, (String, Vec<_>)>::new();
        for id in kept.ids().map(|id| &**id) {
            let parent = parents.get(id).map(String::as_str).filter(|parent| is_deleted(parent));
            let (needed, reason) = match parent {
                _ if is_deleted(id) && !same_value(self.base.node(id), kept.node(id)) => {
                    (id, format!("changed {id:?}"))
                }
                Some(parent) if !is_deleted(id) => (parent, format!("has {id:?} below {parent:?}")),
                _ => continue,
            };
            let (mut chain, mut seen) = (vec![needed], HashSet::from_iter([needed]));
            while let Some(above) =
                chain.last().filter(|last| !tops.contains_key(**last)).and_then(|last| parents.get(*last))
            {
                if !is_deleted(above) || !seen.insert(above) {
                    break;
                }
                chain.push(above);
            }
            let last = chain[chain.len() - 1];
            let top = *tops.get(last).unwrap_or(&last);
            tops.extend(chain.into_iter().map(|id| (id, top)));
            reasons
                .entry(top)
                .or_insert((reason, Vec::new()))
                .1
                .extend((needed != id).then_some((id, needed)));
        }

        let (mut groups, mut unneeded) = (HashMap::<&str, Vec<&str>>::default(), Vec::new());
        for id in kept.ids().filter(|id| is_deleted(id)) {
            match tops.get(&**id) {
                Some(top) => groups.entry(top).or_default().push(id),
                None => unneeded.push(id),
            }
        }
        let mut clashes = Vec::new();
        for (top, (reason, orphans)) in reasons {
            let to = parents
                .get(top)
                .filter(|above| self.sides[deleter].node(above).is_some() && kept.node(above).is_some());
            let lift =
                |(id, from): (&str, &str)| Fix::Lift { id: id.into(), from: from.into(), to: to.cloned() };
            let mut sides =
                [(reason, Vec::new()), ("deleted".into(), orphans.into_iter().map(lift).collect())];
            if keeper == HOST {
                sides[1].1.extend(groups[top].iter().map(|id| Fix::Delete((*id).into())));
            } else {
                sides[0].1.extend(groups[top].iter().map(|id| Fix::Take(owned(&["nodes", id]))));
                sides.reverse();
            }
            clashes.push(Clash { subject: format!("node {top:?}"), sides });
        }
        self.clashes.append(&mut clashes);
        unneeded.into_iter().filter(|_| keeper == HOST).try_for_each(|id| self.merged.remove_node(id, false))
    }
}

/// Each cycle, with its ids in order.
fn rings(parents: &Parents) -> Vec<Vec<String>> {
    let (mut walks, mut rings) = (HashMap::<&str, usize>::default(), Vec::new());
    for (walk, start) in parents.keys().enumerate() {
        let mut next = Some(start);
        while let Some(id) = next.filter(|id| !walks.contains_key(id.as_str())) {
            walks.insert(id, walk);
            next = parents.get(id);
        }
        if let Some(first) = next.filter(|id| walks[id.as_str()] == walk) {
            let around = std::iter::successors(Some(first), |id| parents.get(*id).filter(|id| *id != first));
            let mut ring: Vec<String> = around.cloned().collect();
            ring.sort();
            rings.push(ring);
        }
    }
    rings.sort();
    rings
}
