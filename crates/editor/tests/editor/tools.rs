//! Selecting, the gizmos, and putting things down on surfaces.

use egui::{DragAndDrop, Key, Modifiers, PointerButton, Pos2, vec2};
use glam::{Affine3A, Quat, Vec3};
use maquette_editor::DraggedAsset;
use maquette_format::{Kind, Value};

use crate::desk::{Desk, LEVEL};

const YARD: &str = r#"# A yard.
[nodes]
eye = { position = [5, 6, -9], rotation = [30, -29, 0], camera = {} }
floor = { mesh = "builtin:plane", scale = 40 }
table = { mesh = "builtin:cube", position = [-3, 0.5, 1], scale = [2, 1, 2] }
box = { mesh = "builtin:cube", position = [0, 0.5, 0] }
mirror = { position = [1, 0, 1], rotation = [0, 40, 0], scale = [-2, 2, 2] }
ball = { parent = "mirror", mesh = "builtin:sphere", position = [-1, 0.25, 0], scale = 0.5 }
lamp = { position = [0, 3, 2], light = {} }
sign = { construct = "sign.construct.toml", position = [2, 0, -3] }
"#;
const SIGN: &str = "[nodes]\npost = { mesh = 'builtin:cube', scale = [0.2, 1, 0.2], position = [0, 0.5, 0] }\n\
                    board = { mesh = 'builtin:cube', position = [0, 1.5, 0] }";
const TETRAHEDRON: &str = "v 0 -1 0\nv 1 0 0\nv 0 0 1\nv -1 0 -1\nf 1 2 3\nf 1 3 4\nf 1 4 2\nf 2 4 3\n";
const BOX: Vec3 = Vec3::new(0.0, 0.5, 0.0);

fn yard() -> Desk {
    let red = ("assets/red.material.toml", "params = { base_color = [1, 0, 0, 1] }");
    Desk::new(&[(LEVEL, YARD), ("assets/sign.construct.toml", SIGN), ("assets/top.obj", TETRAHEDRON), red])
}

fn world(desk: &mut Desk, id: &str) -> Affine3A {
    let node = desk.studio().stage.handle(id).unwrap();
    desk.studio().stage.scene().world_transform(node).unwrap()
}

fn place(desk: &mut Desk, id: &str) -> Vec3 {
    world(desk, id).translation.into()
}

/// The point of the world that lies `share` of the gizmo's size along `way`.
fn on_gizmo(desk: &mut Desk, origin: Vec3, way: Vec3, share: f32) -> Vec3 {
    origin + way * share * 88.0 * desk.editor().viewport().projector().metres_a_point(origin)
}

fn drag_between(desk: &mut Desk, from: Vec3, to: Vec3) {
    let [from, to] = [from, to].map(|point| desk.on_screen(point));
    desk.drag(from, to);
}

fn click_on(desk: &mut Desk, point: Vec3) {
    let at = desk.on_screen(point);
    desk.click_at(at);
    // So that the next click is not a second one.
    desk.ui.run_steps(40);
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3) {
    assert!(found.distance(expected) < 0.01, "{found} is not {expected}");
}

#[test]
fn clicks_and_boxes_select() {
    let mut desk = yard();
    desk.press(Modifiers::NONE, Key::Q);
    click_on(&mut desk, BOX);
    assert_eq!(desk.selected(), ["box"]);
    desk.hold(Modifiers::SHIFT);
    click_on(&mut desk, Vec3::new(0.0, 3.0, 2.0));
    assert_eq!(desk.selected(), ["box", "lamp"], "a light is picked by its icon");
    click_on(&mut desk, BOX);
    assert_eq!(desk.selected(), ["lamp"]);
    desk.hold(Modifiers::NONE);

    let board = desk.on_screen(Vec3::new(2.0, 1.5, -3.0));
    desk.click_at(board);
    assert_eq!((desk.selected(), desk.studio().selection.part()), (vec!["sign".into()], None));
    desk.click_at(board);
    assert_eq!(desk.studio().selection.part(), Some("board"));

    let around =
        egui::Rect::from_points(&[BOX, Vec3::new(-3.0, 0.5, 1.0)].map(|it| desk.on_screen(it))).expand(40.0);
    desk.drag(around.min, around.max);
    assert_eq!(desk.selected(), ["table", "box"], "the floor is under the box, and mostly outside it");
    assert_eq!(desk.level().text(), YARD);
}

#[test]
fn a_drag_moves_along_an_axis_as_one_step_and_escape_takes_it_back() {
    let mut desk = yard();
    desk.select(&["box"]);
    let grip = on_gizmo(&mut desk, BOX, Vec3::X, 0.8);
    drag_between(&mut desk, grip, grip + Vec3::X * 1.3);
    assert_near(place(&mut desk, "box"), BOX + Vec3::X * 1.3);
    desk.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(desk.level().text(), YARD);

    let [from, to] = [grip, grip + Vec3::X * 1.3].map(|point| desk.on_screen(point));
    desk.begin_drag(PointerButton::Primary, from, to);
    assert_ne!(place(&mut desk, "box"), BOX);
    desk.press(Modifiers::NONE, Key::Escape);
    desk.point_at(to + vec2(9.0, 0.0));
    desk.button(to, PointerButton::Primary, false);
    assert_eq!((desk.level().text(), desk.selected()), (YARD.into(), vec!["box".into()]));
    assert_eq!(desk.studio().files.undo_label(), None);

    desk.hold(Modifiers::COMMAND);
    let patch = on_gizmo(&mut desk, BOX, Vec3::X - Vec3::Z, 0.37);
    drag_between(&mut desk, patch, patch + Vec3::new(1.1, 0.0, -0.6));
    assert_eq!(desk.level().text(), YARD.replace("[0, 0.5, 0]", "[1, 0.5, -0.5]"), "snapped to half metres");
}

#[test]
fn many_nodes_turn_and_scale_about_their_middle_whatever_their_parents() {
    let mut desk = yard();
    desk.select(&["box", "ball"]);
    let before = ["box", "ball"].map(|id| world(&mut desk, id));
    let middle = Vec3::from(before[0].translation + before[1].translation) / 2.0;
    let about_middle =
        |change: Affine3A| Affine3A::from_translation(middle) * change * Affine3A::from_translation(-middle);
    let check = |desk: &mut Desk, change: Affine3A| {
        for (id, before) in ["box", "ball"].into_iter().zip(before) {
            assert!(world(desk, id).abs_diff_eq(about_middle(change) * before, 0.01), "{id}");
        }
        desk.press(Modifiers::COMMAND, Key::Z);
        assert_eq!(desk.level().text(), YARD);
    };

    desk.press(Modifiers::NONE, Key::E);
    let (turn, spoke) = (Quat::from_rotation_y(0.7), Vec3::new(0.6, 0.0, -0.8));
    let [from, to] = [spoke, turn * spoke].map(|way| on_gizmo(&mut desk, middle, way, 1.0));
    drag_between(&mut desk, from, to);
    check(&mut desk, Affine3A::from_quat(turn));

    desk.press(Modifiers::NONE, Key::R);
    let knob = desk.on_screen(middle);
    desk.drag(knob, knob + vec2(88.0, 0.0));
    check(&mut desk, Affine3A::from_scale(Vec3::splat(2.0)));

    let grip = on_gizmo(&mut desk, middle, Vec3::Y, 0.8);
    let grip = desk.on_screen(grip);
    desk.drag(grip, grip + (grip - knob) * 0.5);
    check(&mut desk, Affine3A::from_scale(Vec3::new(1.0, 1.5, 1.0)));
}

#[test]
fn local_axes_are_the_nodes_and_a_part_moves_by_an_override() {
    let mut desk = yard();
    desk.select(&["mirror", "ball"]);
    desk.select(&["ball"]);
    desk.click("World");
    let (start, forward) = (place(&mut desk, "ball"), Quat::from_rotation_y(40_f32.to_radians()) * Vec3::Z);
    let grip = on_gizmo(&mut desk, start, forward, 0.8);
    drag_between(&mut desk, grip, grip + forward);
    assert_near(desk.level().transform("ball").position, Vec3::new(-1.0, 0.25, 0.5));

    desk.studio().selection.set_part("sign", "board");
    desk.settle();
    let grip = on_gizmo(&mut desk, Vec3::new(2.0, 1.5, -3.0), Vec3::Y, 0.8);
    drag_between(&mut desk, grip, grip + Vec3::Y * 0.5);
    assert_eq!(
        desk.level().get(&["nodes", "sign", "overrides", "board", "position"]),
        Some(&[0, 2, 0].into())
    );
    assert_eq!(place(&mut desk, "sign"), Vec3::new(2.0, 0.0, -3.0));
}

fn carry(desk: &mut Desk, name: &str, kind: Kind, to: Vec3) -> Pos2 {
    let (outside, to) = (Pos2::new(900.0, 790.0), desk.on_screen(to));
    desk.button(outside, PointerButton::Primary, true);
    DragAndDrop::set_payload(&desk.ui.ctx, DraggedAsset { name: name.into(), kind });
    (1..=3).for_each(|step| desk.point_at(outside.lerp(to, step as f32 / 3.0)));
    to
}

#[test]
fn things_come_to_rest_on_surfaces() {
    let mut desk = yard();
    let (table, nodes) = (Vec3::new(-3.0, 1.0, 1.0), desk.studio().stage.scene().node_count());
    let at = carry(&mut desk, "top.obj", Kind::Model, table);
    assert_eq!((desk.studio().stage.scene().node_count(), desk.level().text()), (nodes + 1, YARD.into()));
    desk.button(at, PointerButton::Primary, false);
    let id = desk.selected().remove(0);
    assert_eq!(desk.level().get(&["nodes", &id, "model"]), Some(&"top.obj".into()));
    assert_near(place(&mut desk, &id), table + Vec3::Y);
    desk.press(Modifiers::COMMAND, Key::Z);
    assert_eq!((desk.studio().stage.scene().node_count(), desk.level().text()), (nodes, YARD.into()));

    let at = carry(&mut desk, "red.material.toml", Kind::Material, BOX);
    desk.button(at, PointerButton::Primary, false);
    assert_eq!(desk.level().get(&["nodes", "box", "material"]), Some(&"red.material.toml".into()));

    desk.settle();
    drag_between(&mut desk, BOX, table);
    assert_near(place(&mut desk, "box"), table + Vec3::Y * 0.5);
    desk.level().set(&["nodes", "box", "position"], Value::from([-1.8, 7.0, 1.0])).unwrap();
    desk.press(Modifiers::NONE, Key::End);
    assert_near(place(&mut desk, "box"), Vec3::new(-1.8, 1.5, 1.0));
}

#[test]
fn every_node_of_the_add_menu_is_sound() {
    let mut desk = yard();
    let rows = [
        "Empty",
        "Cube",
        "Sphere",
        "Plane",
        "Point light",
        "Spot light",
        "Sun",
        "Camera",
        "Particles",
        "Trigger",
    ];
    for row in rows.into_iter().chain(["HUD text", "HUD button"]) {
        desk.menu("Add", row);
        let id = desk.selected().remove(0);
        assert_eq!(
            (desk.level().label(&id).to_owned(), desk.studio().stage.problems(&id)),
            (row.into(), &[][..])
        );
    }
    desk.press(Modifiers::COMMAND, Key::S);
    assert_eq!(desk.studio().project.check().unwrap().problems, []);
}

#[test]
fn a_right_click_adds_a_node_at_the_pointer_and_a_flight_opens_nothing() {
    let mut desk = yard();
    let (table, right) = (Vec3::new(-3.4, 1.0, 0.7), PointerButton::Secondary);
    let at = desk.on_screen(table);
    [true, false].into_iter().for_each(|pressed| desk.button(at, right, pressed));
    desk.settle();
    assert_eq!(desk.selected(), ["table"]);
    desk.click("Add here");
    desk.click("Sphere");
    let id = desk.selected().remove(0);
    assert_near(place(&mut desk, &id), table + Vec3::Y * 0.5);

    desk.button(at, right, true);
    desk.ui.key_down(Key::W);
    desk.settle();
    desk.ui.key_up(Key::W);
    desk.button(at, right, false);
    desk.settle();
    assert!(!desk.has("Add here"));
}
