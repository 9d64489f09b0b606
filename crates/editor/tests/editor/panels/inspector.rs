//! Editing nodes: what is written, what is left alone, and what one undo takes back.

use egui::{Key, Modifiers, PointerButton, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use glam::Vec3;
use maquette_editor::Request;
use maquette_format::Value;

use super::write_image;
use crate::desk::{Desk, LEVEL};

fn desk_with(level: &str, ids: &[&str]) -> Desk {
    let mut desk = Desk::new(&[(LEVEL, level)]).tall();
    desk.select(ids);
    desk
}

#[test]
fn a_drag_is_one_step_to_undo_and_so_is_what_is_typed_in_one_field() {
    let level = "[nodes.a]\nposition = [1, 2, 3] # by the door\n";
    let mut desk = desk_with(level, &["a"]);
    let field = desk.place_of("position.1");
    desk.begin_drag(PointerButton::Primary, field, field + vec2(100.0, 0.0));
    assert_eq!(desk.shown("a").position, Vec3::new(1.0, 4.0, 3.0), "2 cm a point, while the button is down");
    desk.button(field + vec2(100.0, 0.0), PointerButton::Primary, false);
    desk.settle();

    desk.click("position.2");
    ["9", "0", "/", "4"].into_iter().for_each(|letter| desk.type_text(letter));
    desk.press(Modifiers::NONE, Key::Enter);
    assert_eq!(desk.level().text(), level.replace("2, 3", "4, 22.5"));
    desk.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(desk.level().text(), level.replace("2, 3", "4, 3"));
    desk.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(desk.level().text(), level);
}

#[test]
fn tab_goes_to_the_next_number_and_escape_takes_back_what_was_typed() {
    let mut desk = desk_with("[nodes.a]\n", &["a"]);
    desk.click("scale.0");
    desk.type_text("2");
    desk.press(Modifiers::NONE, Key::Tab);
    desk.type_text("3");
    assert_eq!(desk.written("nodes.a.scale"), Some([2, 3, 1].into()));
    desk.press(Modifiers::NONE, Key::Escape);
    assert_eq!(desk.written("nodes.a.scale"), Some([2, 1, 1].into()));
}

#[test]
fn defaults_are_shown_and_a_reset_removes_the_field() {
    let mut desk = desk_with("[nodes.a]\nlight = { kind = \"spot\" }\n", &["a"]);
    assert_eq!((desk.number("light.outer_angle"), desk.has("Reset light.outer_angle")), (Some(45.0), false));
    desk.fill("light.outer_angle", "400");
    assert_eq!(desk.written("nodes.a.light.outer_angle"), Some(90.into()), "held within its range");
    desk.click("Reset light.outer_angle");
    desk.click("Reset light.kind");
    assert_eq!(desk.shown("a").light, Some(Default::default()), "the component outlives its last field");
    desk.click("Remove Light");
    assert_eq!(desk.level().text(), "[nodes.a]\n");

    desk.point_at(desk.place_of("Row scale"));
    desk.wait_until(|desk| desk.says("A negative number mirrors"));
}

#[test]
fn short_forms_are_understood_and_grow_only_when_they_must() {
    let level = "[nodes.a]\nscale = 2\nrotation = [0, 0.70710678, 0, 0.70710678]\ntext = \"Hi\"\nlight = true\ntags = \"one\"\n";
    let mut desk = desk_with(level, &["a"]);
    assert_eq!([desk.number("scale.2"), desk.number("rotation.1")], [Some(2.0), Some(90.0)]);
    for (field, text) in [
        ("scale.1", "5"),
        ("rotation.0", "30"),
        ("text.size", "10"),
        ("light.intensity", "7"),
        ("tags.0", "two"),
    ] {
        desk.fill(field, text);
    }
    assert_eq!(desk.written("nodes.a.rotation"), Some([30, 90, 0].into()));
    let node = desk.shown("a");
    assert_eq!(
        (node.scale, node.light.unwrap().intensity, node.tags),
        (Vec3::new(2.0, 5.0, 2.0), 7.0, vec!["two".into()])
    );
    assert_eq!(node.text.map(|text| (text.value, text.size)), Some(("Hi".into(), 10.0)));
}

#[test]
fn several_nodes_are_edited_at_once_and_keep_what_they_differ_in() {
    let level = "[nodes.a]\nposition = [1, 0, 3]\nlight = { intensity = 9 }\ncamera = {}\n[nodes.b]\nposition = [2, 0, 4]\nlight = {}\n";
    let mut desk = desk_with(level, &["b", "a"]);
    assert_eq!(
        ["position.0", "position.1", "light.intensity"].map(|it| desk.number(it)),
        [None, Some(0.0), None]
    );
    assert!(!desk.has("camera.fov"), "only one of them is a camera");
    desk.fill("position.0", "7");
    assert_eq!(
        ["a", "b"].map(|id| desk.shown(id).position),
        [Vec3::new(7.0, 0.0, 3.0), Vec3::new(7.0, 0.0, 4.0)]
    );
    desk.ask(Request::Undo);
    assert_eq!(desk.level().text(), level);

    desk.level().set(&["nodes", "a", "camera", "fov"], 20).unwrap();
    desk.fill("Add component", "camera");
    assert_eq!(["a", "b"].map(|id| desk.shown(id).camera.unwrap().fov), [20.0, 60.0]);
}

#[test]
fn faults_are_marked_and_nothing_is_lost_by_editing_beside_them() {
    let level =
        "[nodes.a]\npostion = [1, 2, 3]\nmodel = \"gone.glb\"\nlight = { intensity = \"high\", glare = 2 }\n";
    let mut desk = desk_with(level, &["a"]);
    desk.wait_until(|desk| desk.says("there is no \"gone.glb\""));
    for words in ["did you mean `position`?", "expected a number", "`light.glare`: unknown field"] {
        assert!(desk.says(words), "{words}");
    }
    desk.click("light.shadows");
    assert_eq!(desk.level().text(), level.replace("glare = 2", "glare = 2, shadows = true"));
    desk.fill("light.intensity", "4");
    desk.click("Remove postion");
    assert!(!desk.says("expected a number") && desk.written("nodes.a.postion").is_none());
}

#[test]
fn props_show_the_scripts_defaults_and_outlast_its_breaking() {
    let script = "return { speed = 90, tint = color.create(1, 0, 0, 1), axis = vector.create(0, 1, 0), update = function() end }";
    let mut desk = Desk::new(&[
        (LEVEL, "[nodes.a]\nscript = \"spin.luau\"\nprops = { extra = 2 }\n"),
        ("assets/spin.luau", script),
    ])
    .tall();
    desk.select(&["a"]);
    desk.wait_until(|desk| desk.has("props.speed"));
    assert_eq!(
        ["props.speed", "props.axis.1", "props.extra"].map(|it| desk.number(it)),
        [90.0, 1.0, 2.0].map(Some)
    );
    assert_eq!(desk.ui.get_by_label("props.tint").accesskit_node().role(), egui::Role::ColorWell);
    assert!(!desk.has("props.update"));
    desk.fill("props.axis.0", "3");
    assert_eq!(desk.written("nodes.a.props.axis"), Some([3, 1, 0].into()));

    desk.write("assets/spin.luau", "error('it broke')");
    desk.wait_until(|desk| desk.says("it broke"));
    assert_eq!(["props.speed", "props.axis.0"].map(|it| desk.number(it)), [90.0, 3.0].map(Some));

    desk.write("assets/spin.luau", "return {{");
    desk.ask(Request::SaveAll);
    let mut desk = desk.reopen().tall();
    desk.select(&["a"]);
    desk.wait_until(|desk| desk.says("correct the Luau here"));
    assert_eq!(["props.extra", "props.axis.0"].map(|it| desk.number(it)), [2.0, 3.0].map(Some));

    desk.click("Add to props");
    desk.enter("update");
    assert_eq!(desk.written("nodes.a.props.update"), None, "the engine would refuse that name");
}

#[test]
fn an_asset_field_takes_a_drop_of_its_own_kind_alone() {
    let mut desk =
        Desk::new(&[(LEVEL, "[nodes.a]\nmesh = \"builtin:cube\"\n"), ("assets/a.luau", "")]).tall();
    write_image(&desk.path("assets/red.png"), [255, 0, 0]);
    desk.wait_until(|desk| desk.is_cooked("red.png"));
    desk.select(&["a"]);
    let field = desk.place_of("textures.base_color_texture.image");
    desk.drag(desk.place_of("a.luau"), field);
    assert_eq!(desk.written("nodes.a.textures"), None);
    desk.drag(desk.place_of("red.png"), field);
    assert_eq!(desk.written("nodes.a.textures.base_color_texture"), Some("red.png".into()));
    desk.click("textures.base_color_texture.image");
    desk.choose("None");
    assert_eq!(desk.written("nodes.a.textures"), None);
}

#[test]
fn a_colour_is_typed_as_srgb_and_a_ramp_is_dragged() {
    let mut desk = desk_with("[nodes.a]\nlight = {}\nparticles = { size = [0, 2] }\n", &["a"]);
    desk.click("light.color");
    assert!(!desk.level().is_dirty(), "opening the picker changes nothing");
    desk.fill("light.color as sRGB", "#ff8000");
    let green = maquette_core::color::srgb_to_linear(128.0 / 255.0);
    assert!(desk.shown("a").light.unwrap().color.abs_diff_eq(Vec3::new(1.0, green, 0.0), 1e-4));
    desk.press(Modifiers::NONE, Key::Escape);

    let plot = desk.ui.get_by_label("Curve of particles.size").rect();
    desk.drag(plot.left_bottom() + vec2(6.0, -6.0), plot.left_center() + vec2(6.0, 0.0));
    assert_eq!(desk.written("nodes.a.particles.size"), Some([1, 2].into()));
}

#[test]
fn a_colour_is_picked_by_shade_hue_and_alpha_and_grey_keeps_its_hue() {
    let level = "[nodes.a]\nmesh = 'builtin:cube'\nparams = { base_color = [1, 1, 1, 1] }\n";
    let mut desk = desk_with(level, &["a"]);
    desk.click("params.base_color");
    for (part, at) in [("Hue", vec2(0.5, 0.5)), ("Shade", vec2(0.5, 0.01)), ("Alpha", vec2(0.25, 0.5))] {
        let rect = desk.ui.get_by_label(&format!("{part} of params.base_color")).rect();
        desk.click_at(rect.lerp_inside(at));
    }
    let bright = maquette_core::color::srgb_to_linear(0.99);
    for (index, expected) in [bright / 2.0, bright, bright, 0.25].into_iter().enumerate() {
        let part = desk.number(&format!("params.base_color.{index}")).unwrap();
        assert!((part as f32 - expected).abs() < 2e-3, "{part} for {expected}");
    }
}

#[test]
fn a_field_that_a_kind_ignores_shows_only_if_it_is_written_or_another_selected_node_reads_it() {
    let level = "[nodes]\nsun.light = { kind = 'sun', range = 3 }\nspot.light = { kind = 'spot' }\n";
    let rows = |ids| {
        let desk = desk_with(level, ids);
        ["range", "falloff", "outer_angle"].map(|field| desk.has(&format!("Row light.{field}")))
    };
    assert_eq!(rows(&["sun"]), [true, false, false]);
    assert_eq!([rows(&["spot"]), rows(&["sun", "spot"]), rows(&["spot", "sun"])], [[true; 3]; 3]);
}

#[test]
fn ssao_is_tuned_live_and_switched_off_with_false() {
    let mut desk = desk_with("", &[]);
    let field = desk.place_of("ssao.shadow");
    desk.begin_drag(PointerButton::Primary, field, field + vec2(20.0, 0.0));
    assert!(desk.studio().stage.scene().environment().ssao.as_ref().unwrap().shadow > 1.0);
    desk.button(field, PointerButton::Primary, false);
    desk.click("ssao");
    assert_eq!(desk.written("environment.ssao"), Some(Value::Bool(false)));
    desk.click("ssao");
    assert_eq!((desk.written("environment.ssao"), desk.number("ssao.shadow")), (None, Some(1.0)));
}

#[test]
fn no_control_leaves_a_narrow_panel() {
    let level = "[nodes.a]\nposition = [-1234.5678, 1e9, 1e-7]\nmesh = \"builtin:cube\"\nparticles = { size = [1, 2, 3, 4, 5] }\nbody = {}\n";
    let mut desk = desk_with(level, &["a"]);
    desk.ui.set_size([800.0, 3000.0].into());
    desk.settle();
    let left = desk.ui.get_by_label("Transform").rect().left();
    let snapping = desk.ui.get_by_label("Step of snapping").rect();
    let controls = desk.ui.query_all_by_role(egui::Role::SpinButton).map(|it| it.rect());
    let controls = Vec::from_iter(controls.filter(|rect| *rect != snapping));
    assert!(controls.len() > 30 && left > 600.0);
    for (index, rect) in controls.iter().enumerate() {
        assert!(rect.left() >= left && rect.right() <= 800.0 && rect.width() >= 40.0, "{rect:?}");
        assert!(controls[..index].iter().all(|other| !other.intersects(*rect)));
    }
}

#[test]
fn a_large_selection_is_compared_over_frames_and_gets_a_drag_when_that_ends() {
    let node = |index| format!("[nodes.n{index}]\nposition = [1, 2, {}]\n", if index == 777 { 9 } else { 3 });
    let level = String::from_iter((0..1000).map(node));
    let ids = Vec::from_iter((0..1000).map(|index| format!("n{index}")));
    let mut desk = desk_with(&level, &[]);
    desk.studio().selection.set(&ids);
    desk.ui.step();
    assert!(desk.has("Inspecting 1,000 nodes, comparing…"));
    desk.wait_until(|desk| desk.has("Inspecting 1,000 nodes"));
    assert_eq!(["position.1", "position.2"].map(|it| desk.number(it)), [Some(2.0), None]);

    let (from, to) = (desk.place_of("position.1"), desk.place_of("position.1") + vec2(100.0, 0.0));
    let raised = |desk: &mut Desk| desk.level().text().matches("[1, 4,").count();
    desk.begin_drag(PointerButton::Primary, from, to);
    desk.settle();
    assert_eq!((raised(&mut desk), desk.number("position.1")), (100, Some(4.0)));
    desk.button(to, PointerButton::Primary, false);
    desk.settle();
    assert_eq!(desk.level().text(), level.replace("[1, 2,", "[1, 4,"));
    desk.ask(Request::Undo);
    assert_eq!(desk.level().text(), level);
}

#[test]
fn a_node_is_found_by_its_name_and_picked_with_the_arrow_keys() {
    let level = "[nodes.eye]\nfollow = {}\n[nodes.x1]\nname = \"Red fox\"\n[nodes.x2]\nname = \"Grey fox\"\n";
    let mut desk = desk_with(level, &["eye"]);
    desk.click("Pick follow.target");
    desk.type_text("fox");
    [Key::ArrowDown, Key::ArrowDown, Key::Enter].into_iter().for_each(|key| desk.press(Modifiers::NONE, key));
    assert_eq!(desk.written("nodes.eye.follow.target"), Some("x2".into()));
}
