//! Random edits, each checked against the same edit of plain JSON.

use fastrand::Rng;
use maquette_document::Document;

use crate::{
    author, pick,
    plain::{self, Json, Path, json, path, steps, value},
};

/// Sets or removes something at any depth. If `must_fit`, that is where the cooker takes anything.
fn any_change(rng: &mut Rng, level: &Json, id: Option<&String>, must_fit: bool) -> (Path, Json) {
    let root = match (id, must_fit) {
        (Some(id), true) => path(&["nodes", id, "unheard_of"]),
        (Some(id), false) => path(&["nodes", id]),
        (None, _) => path(&[if must_fit || rng.bool() { "plug-in" } else { "environment" }]),
    };
    let mut inside = plain::at(level, &root).map(plain::paths).unwrap_or_default();
    inside.retain(|path| path[0] != "parent");
    inside.push(Vec::new());
    let mut path = [root, pick(rng, &inside)].concat();
    let is_node = id.is_some() && path.len() == 2;
    match (plain::at(level, &path), rng.u8(..4)) {
        (Some(_), 0) if !is_node => return (path, Json::Null),
        (_, 1) if !is_node => {}
        (Some(Json::Array(list)), 2) => {
            let mut list = list.clone();
            list.insert(rng.usize(..=list.len()), author::any(rng, 1));
            list.retain(|_| rng.u8(..4) > 0);
            return (path, list.into());
        }
        (Some(Json::Array(list)), _) => path.push(list.len().to_string()),
        _ => path.push(author::key(rng)),
    }
    if plain::at(level, &path).is_none() {
        path.extend((0..rng.u8(..5).saturating_sub(2)).map(|_| author::key(rng)));
    }
    (path, author::any(rng, 2))
}

/// `ids` and all below them, by brute force.
fn family(level: &Json, ids: &[String]) -> Vec<String> {
    let line = |id| std::iter::successors(Some(id), |id: &&str| level["nodes"][*id]["parent"].as_str());
    let all = level["nodes"].as_object().unwrap().keys();
    all.filter(|id| line(id).any(|above| ids.iter().any(|id| id == above))).cloned().collect()
}

fn without(node: &Json, fields: &[&str]) -> Json {
    node.as_object().unwrap().clone().into_iter().filter(|(name, _)| !fields.contains(&&**name)).collect()
}

const PLACE: [&str; 4] = ["parent", "position", "rotation", "scale"];

/// Makes one edit, checks that it changed what it should and nothing else, and gives the paths that it may have cut.
pub fn edit(rng: &mut Rng, document: &mut Document, must_fit: bool) -> Vec<Path> {
    let (text, ids) = (document.text(), Vec::from_iter(document.ids().map(String::from)));
    let (before, mut cut) = (plain::read(&text), Vec::new());
    let mut expected = before.clone();
    let one = |rng: &mut Rng| ids.get(rng.usize(..=ids.len()));
    let (id, chosen) = (one(rng), Vec::from_iter((0..rng.u8(1..3)).filter_map(|_| one(rng).cloned())));
    let family = family(&before, &chosen);
    let done = match (rng.u8(..16), id) {
        (0, _) => {
            let mut node = author::node(rng);
            let new = document.add_node("Crate", id.map(|id| &**id), &value(node.clone())).unwrap();
            plain::set(&mut node, &path(&["parent"]), json!(id));
            expected["nodes"][new] = node;
            "add".into()
        }
        (1, _) => {
            document.delete(&chosen).unwrap();
            cut.extend(family.iter().map(|id| path(&["nodes", id])));
            cut.iter().for_each(|path| plain::set(&mut expected, path, Json::Null));
            format!("delete {chosen:?}")
        }
        (kind @ (2 | 3), _) if !family.is_empty() => {
            let originals = document.subtrees(&chosen);
            let (copied, parent) = (document.copy(&chosen), id.map(|id| &**id));
            let made = if kind == 2 { document.duplicate(&chosen) } else { document.paste(&copied, parent) };
            let (copies, after) = (document.subtrees(&made.unwrap()), plain::held(document));
            assert_eq!([copies.len(), originals.len()], [family.len(); 2]);
            for (original, copy) in originals.iter().zip(&copies) {
                let (node, moved) = (&after["nodes"][copy], &PLACE[..if kind == 2 { 1 } else { 4 }]);
                assert_eq!(without(node, moved), without(&before["nodes"][original], moved), "{text}");
                expected["nodes"][copy] = node.clone();
            }
            format!("copy {chosen:?}")
        }
        (4 | 5, _) => {
            let is_allowed = id.is_none_or(|id| !family.contains(id));
            assert_eq!(document.reparent(&chosen, id.map(|id| &**id)).is_ok(), is_allowed, "{text}");
            let after = plain::held(document);
            for path in
                chosen.iter().filter(|_| is_allowed).flat_map(|id| PLACE.map(|it| path(&["nodes", id, it])))
            {
                plain::set(&mut expected, &path, json!(plain::at(&after, &path)));
                cut.push(path);
            }
            format!("reparent {chosen:?} to {id:?}")
        }
        (kind, _) => {
            let (path, new) = match (kind, id) {
                (..10, Some(id)) => {
                    let (name, new) = author::field(rng);
                    (path(&["nodes", id, name]), new)
                }
                (..8, None) if !before["environment"].is_array() => {
                    (path(&["environment", "exposure"]), f64::from(rng.u8(1..9)).into())
                }
                _ => any_change(rng, &before, id, must_fit),
            };
            let done = format!("set {path:?} to {new}");
            let set = document.set(&steps(&path), value(new.clone()));
            set.unwrap_or_else(|problem| panic!("{done}: {problem}\n{text}"));
            plain::set(&mut expected, &path, new);
            cut.push(path);
            done
        }
    };
    let after = document.text();
    let story = format!("{done}\n--- before\n{text}\n--- after\n{after}");
    assert_eq!(plain::try_read(&after).as_ref(), Ok(&expected), "{story}");
    assert_eq!(plain::held(document), expected, "{story}");
    assert!(plain::is_tree(&expected), "{story}");
    cut
}

pub fn edit_some(rng: &mut Rng, document: &mut Document, most: usize) {
    (0..rng.usize(1..=most)).for_each(|_| _ = edit(rng, document, false));
}
