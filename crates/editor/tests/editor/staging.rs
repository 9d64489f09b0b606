//! The scene follows the document, whatever is wrong with either.

use glam::Vec3;
use maquette_editor::{CookState, Request};
use maquette_format::{Severity, Value};

use crate::desk::{Desk, LEVEL};

/// Every node of the document, and no other, is in the scene with its properties and its place.
fn assert_in_step(desk: &mut Desk) {
    let studio = desk.studio();
    let (level, stage) = (studio.files.level(), &mut studio.stage);
    assert_eq!(stage.scene().node_count(), level.node_count());
    for id in level.ids() {
        let (node, parent) =
            (stage.handle(id).unwrap(), level.parent(id).and_then(|parent| stage.handle(parent)));
        let (scene, wanted) = (stage.scene(), level.node_desc(id).unwrap().0);
        assert_eq!((scene.parent(node), scene.find(id)), (parent, Some(node)), "{id}");
        assert_eq!(
            (&scene.desc(node).unwrap().light, &scene.desc(node).unwrap().mesh),
            (&wanted.light, &wanted.mesh)
        );
        assert!(scene.world_transform(node).unwrap().abs_diff_eq(level.world(id), 1e-2), "{id}");
    }
}

#[test]
fn any_edits_leave_the_scene_as_the_document_says_and_other_nodes_alone() {
    let mut desk =
        Desk::new(&[(LEVEL, "[nodes]\nstill.mesh = 'builtin:cube'\na = {}\nb = { parent = 'a' }")]);
    let (mut random, still) = (fastrand::Rng::with_seed(7), desk.studio().stage.handle("still"));
    for _ in 0..150 {
        for _ in 0..random.usize(1..5) {
            let level = desk.level();
            let ids = Vec::from_iter(level.ids().filter(|id| *id != "still").map(String::from));
            let (one, other) =
                (random.choice(&ids).map_or("none", String::as_str), random.choice(&ids).map(String::as_str));
            // Some are refused, such as a node under itself.
            _ = match random.u8(..9) {
                0 | 1 => level
                    .add_node(
                        "n",
                        other,
                        &Value::Table([("mesh", "builtin:sphere".into())].into_iter().collect()),
                    )
                    .map(drop),
                2 => level.delete(&[one]),
                3 | 4 => level.reparent(&[one], other.filter(|_| random.u8(..4) > 0)),
                5 if level.has_node(one) => level.set(&["nodes", one, "position"], Vec3::splat(random.f32())),
                6 if level.has_node(one) => level.set(&["nodes", one, "light", "intensity"], random.u32(..9)),
                7 => Ok(_ = level.undo()),
                _ => Ok(_ = level.redo()),
            };
        }
        desk.studio().follow_edits();
        assert_in_step(&mut desk);
    }
    assert!(desk.level().node_count() > 5);
    assert_eq!(desk.studio().stage.handle("still"), still);
}

const TROUBLED: &str = r#"[nodes]
fine = { mesh = "builtin:cube" }
lost = { model = "lost.obj", position = [1, 2, 3], light = {} }
child = { parent = "lost", mesh = "builtin:cube" }
garbled = { model = "garbled.glb" }
shaded = { mesh = "builtin:cube", material = "odd.material.toml" }
scripted = { script = "odd.luau", props = { speed = 3 } }   # keep me
wrong = { mesh = "builtin:cube", position = "here" }
orphan = { parent = "nobody" }
hen = { parent = "egg" }
egg = { parent = "hen" }
"#;

#[test]
fn broken_nodes_are_shown_and_marked_until_they_are_mended() {
    let mut desk = Desk::new(&[
        (LEVEL, TROUBLED),
        ("assets/garbled.glb", "glTF, or so it says"),
        ("assets/odd.material.toml", "shader = 'odd.wgsl'"),
        ("assets/odd.wgsl", "fn surface( {"),
        ("assets/odd.luau", "return {"),
    ]);
    let marked = |desk: &mut Desk| {
        let stage = &desk.studio().stage;
        let mut ids = Vec::from_iter(
            stage.troubled().filter(|id| stage.severity(id) == Some(Severity::Error)).map(String::from),
        );
        ids.retain(|id| id != "hen" && id != "egg");
        ids.sort();
        ids
    };
    assert_eq!(marked(&mut desk), ["garbled", "lost", "orphan", "scripted", "shaded", "wrong"]);
    let stage = &mut desk.studio().stage;
    assert!(stage.severity("hen").or(stage.severity("egg")).is_some());
    assert_eq!(stage.problems("shaded")[0].file(), Some("odd.wgsl"));
    let (child, lost) = (stage.handle("child").unwrap(), stage.handle("lost").unwrap());
    assert_eq!(stage.scene().world_position(child), Some(Vec3::new(1.0, 2.0, 3.0)));
    assert!(stage.scene().desc(lost).unwrap().light.is_some());
    assert_eq!((stage.scene().node_count(), desk.studio().cost.stats.visible), (10, 4));

    desk.level().set(&["nodes", "fine", "visible"], false).unwrap();
    desk.ask(Request::Save);
    assert_eq!(desk.read(LEVEL), TROUBLED.replacen("cube\" }", "cube\", visible = false }", 1));

    desk.write("assets/lost.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    desk.write("assets/odd.luau", "return { speed = 1 }");
    desk.write("assets/odd.wgsl", "struct Streams { position: vec3f }\nfn surface(in: Streams) -> Surface { return default_surface(); }");
    desk.level().add_node("x", None, &Value::Table(Default::default())).unwrap();
    desk.level().set(&["nodes", "orphan", "parent"], "fine").unwrap();
    desk.wait_until(|desk| marked(desk) == ["garbled", "wrong"]);
    assert_eq!(
        desk.studio().stage.scene().children(lost).count(),
        2,
        "its child, and now its model's object"
    );
}

#[test]
fn broken_settings_do_not_keep_it_from_starting() {
    let mut desk = Desk::new(&[("maquette.toml", "name = "), (LEVEL, "[nodes.box]\nmesh = 'builtin:cube'")]);
    assert_eq!(*desk.studio().cooking.state(), CookState::Blocked);
    assert_eq!((desk.studio().cost.stats.visible, desk.has("Errors: 1")), (1, true));
    desk.write("maquette.toml", "name = 'Mended'");
    desk.wait_until(|desk| desk.studio().cooking.is_ready());
    assert!(desk.has("Errors: 0"));
}

#[test]
fn a_constructs_unsaved_edits_show_in_the_level() {
    let level = (LEVEL, "[nodes.one]\nconstruct = 'post.construct.toml'");
    let mut desk = Desk::new(&[level, ("assets/post.construct.toml", "[nodes.top]\nmesh = 'builtin:cube'")]);
    desk.ask(Request::Open("post.construct.toml".into()));
    assert!(desk.studio().stage.handle("top").is_some() && desk.studio().stage.handle("one").is_none());
    desk.level().set(&["nodes", "top", "position"], [0, 4, 0]).unwrap();
    desk.click("Show main.level.toml");
    let scene = desk.studio().stage.scene();
    assert_eq!(scene.world_position(scene.find("one/top").unwrap()), Some(Vec3::Y * 4.0));
}

#[test]
fn damaged_cooked_files_are_made_again() {
    let triangle = ("assets/a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    let desk = Desk::new(&[(LEVEL, "[nodes.a]\nmodel = 'a.obj'"), triangle]);
    for file in desk.path(".maquette/cooked").read_dir().unwrap() {
        let path = file.unwrap().path();
        let bytes = std::fs::read(&path).unwrap();
        std::fs::write(path, &bytes[..bytes.len() / 2]).unwrap();
    }
    let mut desk = desk.reopen();
    desk.wait_until(|desk| desk.studio().cost.stats.visible == 1);
    assert_eq!(desk.studio().stage.problems("a"), []);
}

#[test]
fn after_a_picture_that_never_came_out_it_draws_only_when_asked() {
    let desk = Desk::new(&[(LEVEL, "[nodes.box]\nmesh = 'builtin:cube'")]);
    let mark = desk.path(".maquette/drawing");
    assert!(!mark.exists());
    std::fs::write(&mark, "").unwrap();
    let mut desk = desk.reopen();
    desk.level().set(&["nodes", "box", "name"], "Still editable").unwrap();
    desk.ask(Request::Save);
    assert!(desk.studio().cost.pictures == 0 && desk.read(LEVEL).contains("Still editable"));
    desk.click("Draw the level");
    assert!(desk.studio().cost.stats.visible == 1 && !mark.exists());
}
