//! Edits, undo and the feed of changes.

use maquette_document::{Document, Revision};
use maquette_format::Value;

use crate::{
    author::Authored,
    edits::{edit, edit_some},
    for_seeds,
    game::TWO_NODES,
    plain::{self, Json, json, steps, value},
};

#[test]
fn as_many_undos_give_the_first_bytes_back_and_redos_the_last() {
    for_seeds(120, |rng| {
        let mut document = Authored::new(rng).document();
        let mut states = vec![document.bytes()];
        for _ in 0..12 {
            if rng.u8(..6) == 0 && document.undo() {
                states.pop();
            } else if rng.u8(..6) == 0 {
                document.begin("Drag");
                edit_some(rng, &mut document, 3);
                if rng.bool() { document.end() } else { document.cancel() }
            } else {
                edit(rng, &mut document, false);
            }
            states.push(document.bytes());
            states.dedup();
        }
        let is_at = |document: &Document, state: &[u8]| {
            document.bytes() == state && plain::held(document) == plain::read(&document.text())
        };
        assert!(states.iter().rev().skip(1).all(|state| document.undo() && is_at(&document, state)));
        assert!(!document.undo() && !document.is_dirty());
        assert!(states.iter().skip(1).all(|state| document.redo() && is_at(&document, state)));
    });
}

#[test]
fn an_edit_takes_only_the_comments_of_what_it_removes() {
    for_seeds(300, |rng| {
        let authored = Authored::new(rng);
        let (mut document, text) = (authored.document(), authored.text());
        let (cut, after) = (edit(rng, &mut document, false), document.text());
        for lost in plain::notes(&text).difference(&plain::notes(&after)) {
            let is_cut = cut.iter().any(|path| authored.subjects[*lost].starts_with(path));
            assert!(is_cut, "note {lost}, {cut:?}\n--- before\n{text}\n--- after\n{after}");
        }
    });
}

#[test]
fn a_new_number_replaces_only_the_old_one_and_the_same_value_nothing() {
    for_seeds(60, |rng| {
        let mut document = Authored::new(rng).document();
        let (text, level) = (document.text(), plain::held(&document));
        for path in plain::paths(&level).iter().filter(|path| **path != ["nodes"]) {
            let old = plain::at(&level, path).unwrap();
            document.set(&steps(path), value(old.clone())).unwrap();
            assert!(!document.is_dirty() && document.undo_label().is_none());
            if old.is_number() {
                document.set(&steps(path), 987_654).unwrap();
                let after = document.text();
                let (before, behind) = after.split_once("987654").unwrap();
                let replaced = text.strip_prefix(before).and_then(|rest| rest.strip_suffix(behind));
                assert_eq!(replaced.and_then(|number| number.parse().ok()), old.as_f64(), "{text}");
                document.undo();
            }
        }
    });
}

#[test]
fn new_lines_end_as_the_others_do() {
    for_seeds(40, |rng| {
        let text =
            Authored::new(rng).text().replace("\r\n", "\n").replace('\r', "\n").replace('\u{feff}', "");
        let mut document = Document::parse(&format!("# Windows\n{text}").replace('\n', "\r\n")).unwrap();
        edit_some(rng, &mut document, 8);
        assert!(!document.text().replace("\r\n", "").contains(['\r', '\n']), "{:?}", document.text());
    });
}

#[test]
fn the_feed_names_all_that_changed() {
    for_seeds(60, |rng| {
        let mut document = Authored::new(rng).document();
        let (mut mirror, revision) = (plain::held(&document), document.revision());
        edit_some(rng, &mut document, 4);
        _ = rng.bool() && document.undo();
        let (changes, mut now) = (document.changes_since(revision), plain::held(&document));
        let (mut nodes, new_nodes) = (mirror["nodes"].take(), now["nodes"].take());
        let parents = |nodes: &Json| -> Json {
            nodes.as_object().unwrap().iter().map(|(id, node)| (id.clone(), node["parent"].clone())).collect()
        };
        assert!(!changes.all && (changes.settings || mirror == now));
        assert!(changes.outline || parents(&nodes) == parents(&new_nodes));
        changes
            .nodes
            .iter()
            .for_each(|id| plain::set(&mut nodes, std::slice::from_ref(id), new_nodes[id].clone()));
        assert_eq!(nodes, new_nodes);
        assert!(document.changes_since(document.revision()).is_empty());
        assert!(document.changes_since(Revision::default()).all);
    });
}

#[test]
fn edits_are_written_as_a_person_would() {
    let mut document = Document::parse("[nodes.a]\nposition = [1.0, 2.50, 3]  # here\n").unwrap();
    document.set(&["nodes", "a", "position"], [1.0, 2.5, 0.1_f32]).unwrap();
    document.set(&["nodes", "a", "light", "kind"], "sun").unwrap();
    document.set(&["nodes", "a", "light", "intensity"], 3).unwrap();
    document.set(&["environment", "ssao", "shadow"], 0.5).unwrap();
    document.rename("a", "Mr \"A\"").unwrap();
    let id = document.add_node("Old Lamp.glb", Some("a"), &value(json!({ "scale": 2 }))).unwrap();
    let expected = format!(
        "[environment]\nssao = {{ shadow = 0.5 }}\n\n[nodes.a]\nposition = [1.0, 2.50, 0.1]  # here\n\
         light = {{ kind = \"sun\", intensity = 3 }}\nname = \"Mr \\\"A\\\"\"\n\n[nodes.{id}]\nparent = \"a\"\nscale = 2\n"
    );
    assert!(id.starts_with("old-lamp-glb-"));
    assert_eq!(document.text(), expected);
}

#[test]
fn an_edit_that_fails_changes_nothing() {
    let mut document = Document::parse(&format!("{TWO_NODES}tags = ['x']\n")).unwrap();
    let deep = (0..100).fold(Value::from(1), |inner, _| Value::List(vec![inner]));
    let refused: [(&[&str], Value); 6] = [
        (&["nodes", "a", "scale"], f64::NAN.into()),
        (&["nodes", "a", "custom"], deep),
        (&["nodes", "gone", "scale"], 1.into()),
        (&["nodes", "b", "tags", "5"], "y".into()),
        (&["nodes", "a"], 1.into()),
        (&["nodes"], Value::Nil),
    ];
    for (path, new) in refused {
        let both = document.step("Both", |document| {
            document.set(&["nodes", "b", "scale"], 9)?;
            document.set(path, new)
        });
        assert!(both.is_err() && !document.is_dirty() && document.undo_label().is_none(), "{path:?}");
        assert_eq!(document.get(&["nodes", "b", "scale"]), Some(&2.into()));
    }
}
