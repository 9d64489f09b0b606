//! Merging three files.

use std::fs;

use maquette_document::{Conflict, Side, merge_files};
use maquette_format::Result;

use crate::{
    author::{Authored, decode},
    for_seeds,
    game::TWO_NODES,
    plain,
    three_way::{Three, check, descendant},
};

/// What is then in our file, too.
pub fn try_merge(versions: Three<impl AsRef<[u8]>>) -> (Vec<u8>, Result<Vec<Conflict>>) {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["base", "ours", "theirs"].map(|name| folder.path().join(name));
    paths.iter().zip(versions).for_each(|(path, bytes)| fs::write(path, bytes).unwrap());
    let outcome = merge_files(paths.each_ref().map(|path| &**path), None);
    (fs::read(&paths[1]).unwrap(), outcome)
}

fn merge(texts: Three<&str>) -> (String, Vec<Conflict>) {
    let (bytes, outcome) = try_merge(texts);
    (decode(&bytes), outcome.unwrap_or_else(|problem| panic!("{problem}\n{}", texts.join("\n-----\n"))))
}

/// What is left once each conflict is decided for `side` in a text editor.
fn decided(marked: &str, side: Side) -> String {
    let (mut inside, text) =
        (None, marked.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"));
    let is_kept = |line: &&str| {
        inside = match line.trim_end() {
            "<<<<<<< ours" => Some(Side::Ours),
            "=======" => Some(Side::Theirs),
            ">>>>>>> theirs" => None,
            _ => return inside.is_none_or(|inside| inside == side),
        };
        false
    };
    text.split_inclusive('\n').filter(is_kept).collect()
}

#[test]
fn any_two_sets_of_edits_merge_as_brute_force_says_and_lose_nothing() {
    for_seeds(200, |rng| {
        let base = Authored::new(rng).text();
        let (a, b) = (descendant(rng, &base, 10_000), descendant(rng, &base, 20_000));
        for texts in [[&*base, &a, &b], [&base, &b, &a]] {
            let (marked, conflicts) = merge(texts);
            assert_eq!(
                marked.contains("<<<<<<<"),
                !conflicts.is_empty(),
                "{conflicts:?}\n{}",
                texts.join("\n-----\n")
            );
            for side in [Side::Ours, Side::Theirs] {
                check(texts, side, &decided(&marked, side), !conflicts.is_empty());
            }
        }
    });
}

#[test]
fn deciding_for_a_value_in_place_of_a_table_keeps_its_comment() {
    let table = |exposure| format!("[environment]\nexposure = {exposure}\n\n[nodes.a]\n");
    let (marked, conflicts) = merge([&table(1), &table(2), "environment = 5 # For now.\n\n[nodes.a]\n"]);
    assert!(conflicts.len() == 1 && decided(&marked, Side::Theirs).contains("# For now."), "{marked}");

    let lamp = |light| format!("[nodes.a]\nscale = 1 # Later.\n{light}\n");
    let lamps = ["[nodes.a.light]\nrange = 1", "[nodes.a.light]\nrange = 2", "light = 5 # Later."].map(lamp);
    let (marked, _) = merge(lamps.each_ref().map(String::as_str));
    assert!(decided(&marked, Side::Theirs).contains("light = 5 # Later."), "{marked}");
}

#[test]
fn deciding_for_a_deletion_leaves_the_loose_comment_above_the_node_as_that_side_has_it() {
    let with = |node: &str| format!("[nodes.a]\n\n# The cellar.\n\n{node}[nodes.c]\n");
    let (base, ours) = (with("[nodes.b]\n\n"), with("[nodes.b]\nscale = 2\n\n"));
    for (theirs, copies) in [(&*with(""), 1), ("[nodes.a]\n\n[nodes.c]\n", 0)] {
        let (marked, conflicts) = merge([&base, &ours, theirs]);
        let deleted = decided(&marked, Side::Theirs);
        assert!(conflicts.len() == 1 && !deleted.contains("nodes.b"), "{marked}");
        assert_eq!(deleted.matches("# The cellar.").count(), copies, "{marked}");
    }
}

#[test]
fn a_change_of_one_side_or_the_same_of_both_comes_out_byte_for_byte() {
    for_seeds(40, |rng| {
        let base = Authored::new(rng).text();
        let changed = descendant(rng, &base, 10_000);
        for texts in [[&*base, &base, &changed], [&base, &changed, &base], [&base, &changed, &changed]] {
            assert_eq!(merge(texts), (changed.clone(), Vec::new()));
        }
    });
}

#[test]
fn neighbouring_lines_and_new_nodes_merge_cleanly() {
    let base = "[nodes.a]\nscale = 1\nlight = { kind = 'sun', intensity = 1 }\n";
    let ours = "[nodes.a]\nscale = 2  # ours\nlight = { kind = 'spot', intensity = 1 }\n\n[nodes.mine]\n";
    let theirs = "# Theirs.\n[nodes.a]\nscale = 1\nlight = { kind = 'sun', intensity = 5.0 }\n\n# New.\n[nodes.yours]\n";
    let both = "# Theirs.\n[nodes.a]\nscale = 2  # ours\nlight = { kind = 'spot', intensity = 5.0 }\n\n\
                [nodes.mine]\n\n# New.\n[nodes.yours]\n";
    assert_eq!(merge([base, ours, theirs]), (both.into(), Vec::new()));
}

#[test]
fn a_true_conflict_marks_only_its_lines() {
    let [ours, theirs] = ["3", "4"].map(|scale| TWO_NODES.replace("= 1", &format!("= {scale}")));
    let (marked, conflicts) = merge([TWO_NODES, &ours, &theirs.replace("= 2", "= 5")]);
    let both = "<<<<<<< ours\nscale = 3\n=======\nscale = 4\n>>>>>>> theirs";
    assert_eq!(marked, TWO_NODES.replace("scale = 1", both).replace("= 2", "= 5"));
    assert_eq!(conflicts[0].to_string(), "node \"a\": `scale` (ours: 3; theirs: 4)");
}

#[test]
fn a_cycle_a_child_of_a_deleted_node_and_one_id_for_two_nodes_are_conflicts() {
    let below = |parent| format!("parent = '{parent}'\nposition = [1, 0, 0]\n");
    let cases = [
        (format!("[nodes.a]\n{}[nodes.b]\n", below("b")), format!("[nodes.a]\n[nodes.b]\n{}", below("a"))),
        ("[nodes.b]\n".into(), "[nodes.a]\nscale = 2\n[nodes.b]\n".into()),
        (
            "[nodes.a]\n[nodes.b]\n[nodes.c]\nscale = 2\n".into(),
            "[nodes.a]\n[nodes.b]\n[nodes.c]\nname = 'c'\n".into(),
        ),
    ];
    let base = "[nodes.a]\n[nodes.b]\n";
    for (ours, theirs) in cases.iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
        let (marked, conflicts) = merge([base, ours, theirs]);
        assert_eq!(conflicts.len(), 1, "{marked}");
        let outcomes = [Side::Ours, Side::Theirs].map(|side| plain::read(&decided(&marked, side)));
        assert_eq!(outcomes, [ours, theirs].map(|text| plain::read(text)), "{marked}");
    }

    let above = "[nodes.a]\n[nodes.b]\n[nodes.c]\nparent = 'b'\n";
    let (marked, _) =
        merge([above, "[nodes.a]\n[nodes.b]\nparent = 'a'\n", &above.replace("a]", "a]\nparent = 'c'")]);
    assert!(
        [Side::Ours, Side::Theirs].iter().all(|side| plain::is_tree(&plain::read(&decided(&marked, *side))))
    );

    let with_child = format!("{base}[nodes.child]\n{}", below("a"));
    let (marked, conflicts) = merge([base, "[nodes.b]\n", &with_child]);
    assert_eq!(conflicts[0].to_string(), "node \"a\" (ours: deleted; theirs: has \"child\" below \"a\")");
    assert_eq!(plain::read(&decided(&marked, Side::Theirs)), plain::read(&with_child));
    assert_eq!(
        plain::read(&decided(&marked, Side::Ours)),
        plain::read("[nodes.b]\n[nodes.child]\nposition = [1, 0, 0]")
    );
}

#[test]
fn materials_input_maps_and_settings_merge_by_property() {
    let rule = "\n[import.'*.fbx']\nscale = 1\n";
    let cases = [
        (
            "shader = 'a.wgsl'\nparams = { x = 1, y = 2 }\n".into(),
            ["x = 1", "x = 3"],
            ["y = 2", "y = 4, z = 5"],
        ),
        (
            "[actions]\njump = ['key:space']\nrun = []\n".into(),
            ["space", "j"],
            ["[]\n", "[]\nfire = ['key:f']\n"],
        ),
        (
            format!("name = 'A'\n\n[window]\nsize = [1, 2]\n{rule}"),
            ["'A'", "'B'"],
            ["scale = 1", "scale = 0.01"],
        ),
    ];
    for (base, [a, new_a], [b, new_b]) in cases {
        let base: String = base;
        let (ours, theirs) = (base.replace(a, new_a), base.replace(b, new_b));
        assert_eq!(merge([&base, &ours, &theirs]), (ours.replace(b, new_b), Vec::new()));
    }
}

#[test]
fn a_new_order_of_nodes_or_a_new_spelling_is_no_conflict() {
    let (base, edited) = ("[nodes.a]\nscale = 1\n\n[nodes.b]\n", "[nodes.a]\nscale = 2\n\n[nodes.b]\n");
    let sorted = "[nodes.b]\n\n[nodes.a]\nscale = 1\n";
    for texts in [[base, edited, sorted], [base, sorted, edited]] {
        assert_eq!(merge(texts), (sorted.replace('1', "2"), Vec::new()));
    }
    let respelled = "\u{feff}nodes = { a.scale = 1.0, b = {} }\r\n";
    assert_eq!(merge([base, respelled, edited]), (respelled.replace("1.0", "2"), Vec::new()));
    assert_eq!(plain::read(&merge([base, edited, respelled]).0), plain::read(edited));
}

#[test]
fn a_side_that_does_not_parse_is_named_and_ours_stays() {
    let (ours, broken) = (TWO_NODES.replace("= 1", "= 3"), TWO_NODES.replace("= 1", "="));
    let cases = [
        ("ancestor", [&*broken, &ours, TWO_NODES]),
        ("our", [TWO_NODES, &broken, &ours]),
        ("their", [TWO_NODES, &ours, &broken]),
    ];
    for (role, texts) in cases {
        let (left, outcome) = try_merge(texts);
        let problem = outcome.unwrap_err();
        assert!(problem.cause().contains(role) && problem.position().unwrap().0 == 4, "{problem}");
        assert_eq!(left, texts[1].as_bytes());
    }
}

#[test]
fn what_two_ancestors_disagree_on_is_new_on_both_sides() {
    let [three, four] = ["= 3", "= 4"].map(|scale| TWO_NODES.replace("= 1", scale));
    let ancestor = merge([TWO_NODES, &three, &four]).0;
    assert_eq!(merge([&ancestor, &three, &four]).1.len(), 1);
    let further = three.replace("= 2", "= 5");
    assert_eq!(merge([&ancestor, &three, &further]), (further, Vec::new()));
}
