//! `*.level.toml` and `*.construct.toml`: nodes that name their parents in any order, and a level's environment.

use std::collections::HashMap;

use maquette_format::{Construct, Level, LevelNode, NodeDesc, Problem, ProblemKind, limits};
use toml_edit::{Item, TableLike};

use super::document::{Document, Reader, table, unknown_keys};
use crate::findings::{Findings, suggest};

pub(super) fn read(document: &Document, findings: &mut Findings) -> Level {
    let root = document.root();
    for misfit in unknown_keys(root, &["version", "environment", "nodes"]) {
        findings.misfit(&[], misfit);
    }
    let mut level = Level::default();
    if let Some(environment) =
        root.get("environment").and_then(|item| table(item, &["environment"], findings))
    {
        level.environment =
            Reader::new(&[]).read(environment, &["environment"], findings).unwrap_or_default();
    }
    level.nodes = hierarchy(root, findings);
    level
}

pub(super) fn read_construct(document: &Document, findings: &mut Findings) -> Construct {
    for misfit in unknown_keys(document.root(), &["version", "nodes"]) {
        findings.misfit(&[], misfit);
    }
    let mut construct = Construct::default();
    construct.nodes = hierarchy(document.root(), findings);
    construct
}

fn hierarchy(root: &dyn TableLike, findings: &mut Findings) -> Vec<LevelNode> {
    let nodes = root.get("nodes").and_then(|item| table(item, &["nodes"], findings));
    if let Some(count) = nodes.map(TableLike::len).filter(|count| *count > limits::NODES) {
        let cause = format!("it has {count} nodes, and the limit is {}", limits::NODES);
        findings.error(&["nodes"], || Problem::new(ProblemKind::Limit, cause, "split it"));
        return Vec::new();
    }
    nodes.map_or_else(Vec::new, |nodes| parents_first(read_nodes(nodes, findings), findings))
}

/// Where the file first names a table. The parser goes by its own heading, which may follow those of its parts.
fn first_mention(item: &Item) -> Option<usize> {
    match item {
        Item::Table(table) => {
            let keys = table.iter().filter_map(|(name, _)| table.key(name)?.span()).map(|span| span.start);
            let below = table.iter().filter_map(|(_, item)| first_mention(item));
            keys.chain(below).chain(table.span().map(|span| span.start)).min()
        }
        _ => item.span().map(|span| span.start),
    }
}

/// In the file's order.
fn read_nodes(nodes: &dyn TableLike, findings: &mut Findings) -> Vec<LevelNode> {
    let mut listed: Vec<_> = nodes.iter().collect();
    listed.sort_by_cached_key(|(id, item)| {
        first_mention(item).into_iter().chain(nodes.key(id).and_then(|key| Some(key.span()?.start))).min()
    });
    let places: HashMap<&str, u32> = listed.iter().map(|(id, _)| *id).zip(0..).collect();
    let reader = Reader::<NodeDesc>::new(&["parent"]);
    let read_node = |(id, item): (&str, &Item)| {
        let mut node = LevelNode { id: id.into(), ..LevelNode::default() };
        let Some(fields) = table(item, &["nodes", id], findings) else { return node };
        node.properties = reader.read(fields, &["nodes", id], findings).unwrap_or_default();
        let Some(parent) = fields.get("parent") else { return node };
        node.parent = parent.as_str().and_then(|parent| places.get(parent).copied());
        if node.parent.is_none() {
            findings.error(&["nodes", id, "parent"], || unknown_parent(parent, id, nodes));
        }
        node
    };
    listed.into_iter().map(read_node).collect()
}

fn unknown_parent(parent: &Item, child: &str, nodes: &dyn TableLike) -> Problem {
    let Some(typed) = parent.as_str() else {
        let cause = format!("`parent`: expected a node's id, found {}", parent.type_name());
        return Problem::invalid(cause, "write the id in quotes, as in parent = \"stage\"");
    };
    let named = nodes.iter().find(|(_, node)| node.get("name").and_then(Item::as_str) == Some(typed));
    let fix = match named {
        Some((id, _)) => format!("that is a name; use the node's id, {id:?}"),
        None => suggest(typed, nodes.iter().map(|(id, _)| id).filter(|id| *id != child), "add that node"),
    };
    Problem::new(ProblemKind::NotFound, format!("its parent {typed:?} is not a node of this file"), fix)
}

#[derive(Clone, Copy)]
enum Visit {
    NotYet,
    /// It waits for its ancestors to be placed.
    Waiting,
    Placed {
        index: u32,
        depth: usize,
    },
}

/// Moves each parent to just before its first descendant, visiting every node once.
fn parents_first(mut nodes: Vec<LevelNode>, findings: &mut Findings) -> Vec<LevelNode> {
    let mut visits = vec![Visit::NotYet; nodes.len()];
    let (mut ordered, mut waiting) = (Vec::with_capacity(nodes.len()), Vec::new());
    for first in 0..nodes.len() {
        let (mut next, mut above) = (Some(first), None);
        while let Some(at) = next {
            match visits[at] {
                Visit::NotYet => {
                    visits[at] = Visit::Waiting;
                    waiting.push(at);
                    next = nodes[at].parent.map(|parent| parent as usize);
                    continue;
                }
                Visit::Waiting => {
                    let ring =
                        waiting.iter().skip_while(|&&other| other != at).map(|&other| &*nodes[other].id);
                    findings.error(&["nodes", &nodes[at].id, "parent"], || cycle(&ring.collect::<Vec<_>>()));
                }
                Visit::Placed { index, depth } => above = Some((index, depth)),
            }
            break;
        }
        while let Some(at) = waiting.pop() {
            let (index, depth) = (ordered.len() as u32, above.map_or(1, |(_, depth)| depth + 1));
            if depth == limits::NODE_DEPTH + 1 {
                let cause = format!("it is nested more than {} deep", limits::NODE_DEPTH);
                let problem = || Problem::new(ProblemKind::Limit, cause, "flatten the hierarchy");
                findings.error(&["nodes", &nodes[at].id, "parent"], problem);
            }
            ordered
                .push(LevelNode { parent: above.map(|(index, _)| index), ..std::mem::take(&mut nodes[at]) });
            visits[at] = Visit::Placed { index, depth };
            above = Some((index, depth));
        }
    }
    ordered
}

fn cycle(ring: &[&str]) -> Problem {
    const SHOWN: usize = 8;
    let gap = if ring.len() > SHOWN { " → …" } else { "" };
    let cause =
        format!("its parents form a cycle: {}{gap} → {}", ring[..ring.len().min(SHOWN)].join(" → "), ring[0]);
    Problem::new(ProblemKind::Cycle, cause, "remove or change `parent` on one of these nodes")
}
