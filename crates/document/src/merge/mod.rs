//! Three-way merging by node and property.
//!
//! One side's changes are made to the other side's text as ordinary edits, in their own spelling. What cannot be
//! decided is a clash, with the edits that give it to either side. So both outcomes are valid files, and conflict
//! markers are just the lines in which they differ.

mod comments;
mod files;
mod markers;
mod tree;
mod values;

use std::fmt;

pub use files::merge_files;
use foldhash::HashMap;
use maquette_format::{Result, Value};

use crate::text::{Owner, Place, Sheet, same_lines, spell};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Side {
    Ours,
    Theirs,
}

/// Something that the two sides changed in ways that cannot both hold.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Conflict {
    /// Such as ``node "door": `position` ``.
    pub subject: String,
    /// What each side has, or did.
    pub ours: String,
    pub theirs: String,
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} (ours: {}; theirs: {})", self.subject, self.ours, self.theirs)
    }
}

/// The side whose text is kept, and the one whose changes are made to it.
const HOST: usize = 0;
const OTHER: usize = 1;

enum Fix {
    /// Gives a path, or a whole node, what the other side has there.
    Take(Vec<String>),
    Set(Vec<String>, Value),
    Delete(String),
    /// Moves a node from one parent, if that is still its parent, to another.
    Lift {
        id: String,
        from: String,
        to: Option<String>,
    },
}

struct Clash {
    subject: String,
    /// For the host and the other side: what it has in words, and how to make it so.
    sides: [(String, Vec<Fix>); 2],
}

impl Clash {
    fn conflict(&self, ours: usize) -> Conflict {
        let [ours, theirs] = [ours, 1 - ours].map(|side| self.sides[side].0.clone());
        Conflict { subject: self.subject.clone(), ours, theirs }
    }
}

pub(crate) struct Merge<'a> {
    base: &'a Sheet,
    sides: [&'a Sheet; 2],
    /// The host with all that does not clash.
    merged: Sheet,
    clashes: Vec<Clash>,
    /// For each node of the other side that the host lacks, the place that it follows.
    anchors: HashMap<&'a str, Place>,
}

fn same_text(a: &Sheet, b: &Sheet, owner: Owner) -> bool {
    let [a, b] =
        [a, b].map(|sheet| sheet.texts(owner).map(|(_, layout, text)| (layout, text)).collect::<Vec<_>>());
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.0 == b.0 && same_lines(a.1, b.1))
}

fn same_value(a: Option<&Value>, b: Option<&Value>) -> bool {
    a.zip(b).map_or(a.is_none() && b.is_none(), |(a, b)| spell::same(a, b))
}

fn owned(path: &[&str]) -> Vec<String> {
    path.iter().copied().map(String::from).collect()
}

impl<'a> Merge<'a> {
    /// Makes the changes from `base` to `other` in a copy of `host`.
    pub fn onto(base: &'a Sheet, host: &'a Sheet, other: &'a Sheet) -> Result<Self> {
        let (clashes, mut anchors) = (Vec::new(), HashMap::default());
        let before_nodes =
            host.ids().next().and_then(|first| host.find(first)).and_then(|(_, first)| host.before(first));
        let mut anchor = before_nodes.unwrap_or_else(|| host.before_tail());
        for id in other.ids() {
            match host.places(Some(id)).first() {
                Some(place) => anchor = *place,
                None => _ = anchors.insert(&**id, anchor),
            }
        }
        let mut merge = Self { base, sides: [host, other], merged: host.clone(), clashes, anchors };
        merge.skip_hosts_new_nodes();
        merge.merge_owner(None)?;
        for id in other.ids() {
            match (base.node(id), host.node(id)) {
                (None, None) => merge.take_node(id)?,
                (Some(_), None) => {}
                (_, Some(_)) => merge.merge_owner(Some(id))?,
            }
        }
        merge.merged.settle(drop)?;
        merge.mend_tree()?;
        merge.merged.settle(drop)?;
        merge.rescue_comments()?;
        merge.merged.settle(drop)?;
        Ok(merge)
    }

    /// Where both sides added nodes at one place, the host's come first.
    fn skip_hosts_new_nodes(&mut self) {
        let ([host, other], mut run_ends) = (self.sides, HashMap::default());
        let mut shared = None;
        for (id, place) in host.ids().filter_map(|id| host.find(id)) {
            if other.node(id).is_some() {
                shared = Some(place);
            } else if let Some(start) = shared.or_else(|| host.before(place)) {
                shared = Some(start);
                run_ends.insert(start, place);
            }
        }
        self.anchors.values_mut().for_each(|anchor| *anchor = *run_ends.get(anchor).unwrap_or(anchor));
    }

    /// Gives a node the other side's text.
    fn take_node(&mut self, id: &str) -> Result<()> {
        let other = self.sides[OTHER];
        if self.merged.copy_text_of(other, id) {
            return Ok(());
        }
        let after = self.anchors.get(id).or(self.merged.places(Some(id)).first()).copied();
        self.merged.remove_node(id, false)?;
        self.merged.add_block(id, &other.block(id, id, true)?, after)
    }

    /// Gives each clash to a side.
    fn decide(&mut self, sides: &[usize]) -> Result<()> {
        let clashes = std::mem::take(&mut self.clashes);
        for fix in clashes.iter().zip(sides).flat_map(|(clash, side)| &clash.sides[*side].1) {
            fn borrowed(path: &[String]) -> Vec<&str> {
                path.iter().map(String::as_str).collect()
            }
            match fix {
                Fix::Take(path) => match (self.merged.owner_of(&borrowed(path)), path.len()) {
                    (Some(id), 2) => self.take_node(id)?,
                    _ => self.take_and_keep_comments(&borrowed(path))?,
                },
                Fix::Set(path, value) if self.merged.node(&path[1]).is_some() => {
                    self.merged.set(&borrowed(path), value)?
                }
                Fix::Delete(id) => self.delete_and_keep_comments(id)?,
                Fix::Lift { id, from, to } if self.merged.parent(id) == Some(from) => {
                    // The other side may have put that parent below it meanwhile.
                    let upwards = std::iter::successors(to.as_deref(), |above| self.merged.parent(above));
                    let is_ring = upwards.take(self.merged.ids().len()).any(|above| above == id);
                    let to = to.as_deref().filter(|_| !is_ring).map_or(Value::Nil, Value::from);
                    self.merged.set(&["nodes", id, "parent"], &to)?;
                }
                Fix::Set(..) | Fix::Lift { .. } => {}
            }
            self.merged.settle(drop)?;
        }
        self.clashes = clashes;
        Ok(())
    }

    /// The outcome where the other side is ours; or all the conflicts, if one has no side among `choices`.
    pub fn decide_for_other(mut self, choices: &[(Conflict, Side)]) -> Result<Result<Sheet, Vec<Conflict>>> {
        let conflicts: Vec<Conflict> = self.clashes.iter().map(|clash| clash.conflict(OTHER)).collect();
        let choices: HashMap<&Conflict, usize> = choices
            .iter()
            .map(|(conflict, side)| (conflict, if *side == Side::Ours { OTHER } else { HOST }))
            .collect();
        let sides: Option<Vec<usize>> =
            conflicts.iter().map(|conflict| choices.get(conflict).copied()).collect();
        let Some(sides) = sides else { return Ok(Err(conflicts)) };
        self.decide(&sides).map(|()| Ok(self.merged))
    }
}
