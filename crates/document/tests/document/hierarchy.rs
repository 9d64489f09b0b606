//! Reparenting, copying, ids and constructs.

use std::collections::HashSet;

use fastrand::Rng;
use glam::{DMat4, DVec3};
use maquette_document::Document;
use maquette_format::{Construct, Level, ProblemKind};

use crate::{
    for_seeds,
    game::{Game, LEVEL, TWO_NODES},
    pick,
    plain::{self, Json, json, value},
};

/// By the manual's formula, from the text.
fn world(level: &Json, id: &str) -> DMat4 {
    let node = &level["nodes"][id];
    let part = |field: &str, at: usize| node[field].as_f64().or(node[field][at].as_f64());
    let vector = |field, unset| DVec3::from([0, 1, 2].map(|at| part(field, at).unwrap_or(unset)));
    let angles = vector("rotation", 0.0).map(f64::to_radians);
    node["parent"].as_str().map_or(DMat4::IDENTITY, |parent| world(level, parent))
        * DMat4::from_translation(vector("position", 0.0))
        * DMat4::from_rotation_y(angles.y)
        * DMat4::from_rotation_x(angles.x)
        * DMat4::from_rotation_z(angles.z)
        * DMat4::from_scale(vector("scale", 1.0))
}

fn assert_near(found: DMat4, expected: DMat4) {
    assert!(found.abs_diff_eq(expected, 2e-3), "{found}\n{expected}");
}

/// Six nodes that are turned, scaled and mirrored without shear, each named after its id.
fn placed(rng: &mut Rng) -> String {
    let node = |at: usize| {
        let parent =
            if at > 0 && rng.bool() { format!("parent = '{}'\n", rng.usize(..at)) } else { String::new() };
        let position = [(); 3].map(|()| f64::from(rng.i8(..)) / 20.0);
        let rotation = [(); 3].map(|()| if rng.bool() { rng.i16(-2..3) * 90 } else { rng.i16(-400..400) });
        let size = pick(rng, &[0.5, 1.0, 1.5]);
        let scale = [(); 3].map(|()| size * pick(rng, &[1.0, 1.0, 1.0, -1.0]));
        format!(
            "[nodes.{at}]\nname = '{at}'\n{parent}position = {position:?}\nrotation = {rotation:?}\nscale = {scale:?}\n"
        )
    };
    (0..6).map(node).collect()
}

fn two_ids(rng: &mut Rng) -> [String; 2] {
    [(); 2].map(|()| rng.u8(..6).to_string())
}

#[test]
fn reparented_and_pasted_nodes_stay_where_they_are_in_the_world() {
    for_seeds(200, |rng| {
        let (text, chosen) = (placed(rng), two_ids(rng));
        let (mut document, before) = (Document::parse(&text).unwrap(), plain::read(&text));
        let parent = pick(rng, &[None, Some("0"), Some("3"), Some("5")]);
        let mut moved = document.paste(&document.copy(&chosen), parent).unwrap();
        match document.reparent(&chosen, parent) {
            Ok(()) => moved.extend(document.topmost(&chosen)),
            Err(problem) => assert_eq!(problem.kind(), ProblemKind::Cycle),
        }
        let after = plain::read(&document.text());
        assert!(moved.iter().all(|id| after["nodes"][id]["parent"].as_str() == parent));
        for id in document.ids() {
            assert_near(world(&after, id), world(&before, document.label(id)));
        }
    });
}

#[test]
fn a_reparented_node_gets_round_numbers_and_only_those_that_changed() {
    let text =
        "[nodes.a]\nposition = [1, 0, 0]\nrotation = [0, 90, 0]\n\n[nodes.b]\nposition = [3, 0.10, 0]\n";
    let mut document = Document::parse(text).unwrap();
    document.reparent(&["b"], Some("a")).unwrap();
    assert_eq!(
        document.text(),
        text.replace("[3, 0.10, 0]", "[0, 0.10, 2]\nparent = \"a\"\nrotation = [0, -90, 0]")
    );
}

#[test]
fn copies_keep_their_comments_and_name_one_another() {
    let text = "# The hero.\n[nodes.hero]\n\n[nodes.eye]\nparent = 'hero'  # close\nfollow.target = 'hero'\n";
    let mut document = Document::parse(&format!("# A level.\n\n{text}")).unwrap();
    let hero = document.duplicate(&["eye", "hero"]).unwrap().remove(0);
    let eye = document.children(&hero).next().unwrap();
    let copy = text.replace(".hero", &format!(".{hero}")).replace(".eye", &format!(".{eye}"));
    assert_eq!(
        document.text(),
        format!("# A level.\n\n{text}\n{}", copy.replace("'hero'", &format!("{hero:?}")))
    );
}

#[test]
fn nodes_that_are_cut_and_pasted_keep_their_ids() {
    let mut document = Document::parse(TWO_NODES).unwrap();
    let copied = document.copy(&["b"]);
    document.delete(&["b"]).unwrap();
    assert_eq!((document.paste(&copied, None), document.text()), (Ok(vec!["b".into()]), TWO_NODES.into()));
    assert_ne!(document.paste(&copied, None).unwrap(), ["b"]);
    assert!(["", "a sentence", "scale = 2"].iter().all(|text| document.paste(text, None).is_err()));
}

#[test]
fn people_who_make_the_same_edits_get_different_ids_that_do_not_grow() {
    let mut ids = HashSet::new();
    for _ in 0..200 {
        let mut document = Document::parse("").unwrap();
        let first = document.add_node("crate", None, &value(json!({}))).unwrap();
        let copy = document.duplicate(&[&first]).unwrap().remove(0);
        assert!(copy.len() == first.len() && ids.insert(first) && ids.insert(copy));
    }
}

#[test]
fn a_construct_takes_the_place_of_its_nodes() {
    for_seeds(30, |rng| {
        let (text, chosen, name) = (placed(rng), two_ids(rng), "props/shed.construct.toml");
        let (game, before) = (Game::with(&text), plain::read(&text));
        let mut document = game.open();
        let taken = document.subtrees(&chosen);
        let instance = document.make_construct(&chosen, name).unwrap();
        document.save().unwrap();
        let (level, construct) = (plain::read(&game.read(LEVEL)), plain::read(&game.read(name)));
        assert!(level["nodes"][&instance]["construct"] == name && document.node_count() == 7 - taken.len());
        assert_eq!(game.cooked::<Construct>(name).nodes.len(), taken.len());
        for id in &taken {
            assert_near(world(&level, &instance) * world(&construct, id), world(&before, id));
        }
        assert!(document.undo() && document.text() == text);
        for refused in [name, "../outside.construct.toml", "shed.level.toml"] {
            assert!(document.make_construct(&chosen, refused).is_err() && document.text() == text);
        }
        assert_eq!(plain::read(&game.read(name)), construct);
    });
}

#[test]
fn a_camera_goes_on_following_a_node_that_went_into_a_construct() {
    for target in ["seat", "car"] {
        let game = Game::with(format!(
            "[nodes.car]\n[nodes.seat]\nparent = 'car'\n[nodes.eye]\nfollow = {{ target = '{target}' }}\n"
        ));
        let mut document = game.open();
        document.make_construct(&["car"], "car.construct.toml").unwrap();
        assert_eq!(
            document.get(&["nodes", "eye", "follow", "target"]),
            Some(&format!("car/{target}").into())
        );
    }
}

#[test]
fn a_node_of_the_hud_gets_no_place_from_its_new_parent() {
    let text = "[nodes.box]\nposition = [1, 2, 3]\n[nodes.score]\ntext.value = '0'\n";
    let mut document = Document::parse(text).unwrap();
    document.reparent(&["score"], Some("box")).unwrap();
    assert_eq!(document.text(), format!("{text}parent = \"box\"\n"));
}

#[test]
fn overrides_cook_and_reverting_them_leaves_no_trace() {
    let text = "[nodes.lamp]\nconstruct = 'lamp.construct.toml'\n";
    let game = Game::with(text);
    let mut document = game.open();
    document.set_override("lamp", "arm/bulb", &["light", "intensity"], 9).unwrap();
    document.set_override("lamp", "shade", &["visible"], false).unwrap();
    document.save().unwrap();
    let overrides = game.cooked::<Level>(LEVEL).nodes.remove(0).properties.overrides;
    assert_eq!(overrides.get("arm/bulb").unwrap().alone().light.as_ref().unwrap().intensity, 9.0);

    document.revert_override("lamp", "arm/bulb", &["light", "intensity"]).unwrap();
    assert_eq!(
        plain::held(&document)["nodes"]["lamp"]["overrides"],
        json!({ "shade": { "visible": false } })
    );
    document.revert_override("lamp", "shade", &[]).unwrap();
    assert_eq!(document.text(), text);
}
