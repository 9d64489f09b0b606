//! The tree of nodes.

use std::fmt::Write;

use egui::{Event, Key, Modifiers, OutputCommand, PointerButton, Role, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use glam::{Affine3A, Quat, Vec3};
use maquette_document::Document;
use maquette_editor::Request;

use crate::desk::{Desk, LEVEL};

const YARD: &str = r#"# The yard.
[nodes.sun]
light = { kind = "sun" }

[nodes.cart]   # it rolls
name = "Cart"
position = [10, 0, 0]
rotation = [0, 90, 0]
scale = 2

[nodes.wheel]
parent = "cart"
position = [1, 0, 0]
mesh = "builtin:sphere"
paint = "unknown to the engine"

[nodes.hub]
parent = "wheel"
tags = ["metal"]

[nodes.crate]
position = [ 0, 1, 4 ]
mesh = "builtin:cube"
"#;
const LAMP: &str =
    "[nodes.pole]\nmesh = \"builtin:cube\"\n[nodes.bulb]\nparent = \"pole\"\nlight = { kind = \"point\" }\n";

impl Desk {
    /// The labels of the tree's rows, from the top, with `/` before those inside an instance.
    fn rows(&self) -> Vec<String> {
        let labels = self.ui.query_all_by_role(Role::TreeItem).filter_map(|row| row.accesskit_node().label());
        let labels = labels.filter(|label| label != "assets/");
        labels.map(|label| label.replacen("Node ", "", 1).replacen("Part ", "/", 1)).collect()
    }

    fn click_holding(&mut self, held: Modifiers, label: &str) {
        self.hold(held);
        self.click_at(self.place_of(label));
        self.hold(Modifiers::NONE);
    }

    fn carry(&mut self, from: &str, to: &str) {
        self.drag(self.place_of(from), self.place_of(to));
    }

    /// Gives what the event puts on the system's clipboard.
    fn clip(&mut self, event: Event) -> String {
        self.ui.event(event);
        self.ui.step();
        let copied = self.ui.output().platform_output.commands.iter().find_map(|command| match command {
            OutputCommand::CopyText(text) => Some(text.clone()),
            _ => None,
        });
        self.settle();
        copied.unwrap_or_default()
    }

    fn paste(&mut self, text: &str) {
        self.ui.event(Event::Paste(text.into()));
        self.settle();
    }

    /// As the viewport has it.
    fn world_of(&mut self, path: &str) -> Affine3A {
        let scene = self.studio().stage.scene();
        scene.world_transform(scene.find(path).unwrap()).unwrap()
    }

    fn parent_of(&mut self, id: &str) -> Option<String> {
        self.level().parent(id).map(String::from)
    }
}

#[test]
fn rows_fold_and_are_selected_with_shift_and_control() {
    let mut desk = Desk::new(&[(LEVEL, YARD)]);
    assert_eq!(desk.rows(), ["sun", "Cart", "wheel", "hub", "crate"]);
    desk.click("Node crate");
    desk.click_holding(Modifiers::SHIFT, "Node wheel");
    assert_eq!(desk.selected(), ["crate", "hub", "wheel"]);
    desk.click_holding(Modifiers::COMMAND, "Node hub");
    desk.click_holding(Modifiers::COMMAND, "Node sun");
    assert_eq!(desk.selected(), ["crate", "wheel", "sun"]);

    desk.click("Fold Cart");
    assert_eq!(desk.rows(), ["sun", "Cart", "crate"]);
    desk.click_holding(Modifiers::SHIFT, "Node crate");
    assert_eq!(desk.selected(), ["sun", "cart", "crate"], "a range leaves out what is folded away");
    desk.click("The level's root");
    assert!(desk.selected().is_empty());
    desk.select(&["hub"]);
    assert_eq!(desk.rows(), ["sun", "Cart", "wheel", "hub", "crate"]);
    desk.click("Fold all");
    desk.click("Unfold Cart");
    assert_eq!(desk.rows(), ["sun", "Cart", "wheel", "crate"]);
    assert!(!desk.studio().files.is_dirty());
}

#[test]
fn the_arrows_walk_and_fold_the_tree() {
    let mut desk = Desk::new(&[(LEVEL, YARD)]);
    desk.click("Node sun");
    let (plain, shift) = (Modifiers::NONE, Modifiers::SHIFT);
    let presses: [(_, _, &[&str], _); 11] = [
        (plain, Key::ArrowUp, &["sun"], 5),
        (plain, Key::ArrowDown, &["cart"], 5),
        (plain, Key::ArrowRight, &["wheel"], 5),
        (plain, Key::ArrowLeft, &["wheel"], 4),
        (plain, Key::ArrowLeft, &["cart"], 4),
        (shift, Key::ArrowDown, &["cart", "wheel"], 4),
        (shift, Key::ArrowDown, &["cart", "wheel", "crate"], 4),
        (shift, Key::ArrowUp, &["cart", "wheel"], 4),
        (plain, Key::ArrowRight, &["cart", "wheel"], 5),
        (plain, Key::Home, &["sun"], 5),
        (plain, Key::PageDown, &["crate"], 5),
    ];
    for (held, key, selected, rows) in presses {
        desk.press(held, key);
        assert_eq!(
            (desk.selected(), desk.rows().len()),
            (selected.iter().map(|id| id.to_string()).collect(), rows)
        );
    }
    desk.press(plain, Key::H);
    assert_eq!(desk.level().text(), format!("{YARD}visible = false\n"));
    desk.click("Show crate");
    assert_eq!(desk.level().text(), YARD);
}

#[test]
fn a_name_is_typed_in_its_row_and_the_id_stays() {
    let mut desk = Desk::new(&[(LEVEL, YARD)]);
    desk.click("Node Cart");
    desk.press(Modifiers::NONE, Key::F2);
    desk.type_text("Sled");
    desk.press(Modifiers::NONE, Key::Escape);
    assert_eq!(desk.level().text(), YARD);

    desk.press(Modifiers::NONE, Key::F2);
    desk.type_text("Wagon \"1\"");
    desk.press(Modifiers::NONE, Key::Enter);
    assert_eq!(desk.level().get(&["nodes", "cart", "name"]), Some(&"Wagon \"1\"".into()));
    desk.press(Modifiers::NONE, Key::ArrowDown);
    desk.context_menu("Node wheel", "Rename");
    desk.type_text("Rim");
    desk.click("Node sun");
    assert_eq!(desk.rows(), ["sun", "Wagon \"1\"", "Rim", "hub", "crate"]);
    (0..2).for_each(|_| desk.press(Modifiers::COMMAND, Key::Z));
    assert_eq!(desk.level().text(), YARD);

    desk.press(Modifiers::NONE, Key::F2);
    desk.type_text("Half typed");
    desk.press(Modifiers::COMMAND, Key::S);
    assert!(desk.read(LEVEL).contains("Half typed"));
}

#[test]
fn a_dragged_node_changes_its_parent_and_keeps_its_place_in_the_world() {
    let mut desk = Desk::new(&[(LEVEL, YARD)]);
    desk.carry("Node crate", "Node wheel");
    assert_eq!(desk.parent_of("crate").as_deref(), Some("wheel"));
    assert!(desk.world_of("crate").abs_diff_eq(Affine3A::from_translation(Vec3::new(0.0, 1.0, 4.0)), 1e-4));

    let moved = desk.level().text();
    desk.carry("Node Cart", "Node hub");
    desk.begin_drag(PointerButton::Primary, desk.place_of("Node sun"), desk.place_of("Node hub"));
    desk.press(Modifiers::NONE, Key::Escape);
    desk.button(desk.place_of("Node hub"), PointerButton::Primary, false);
    assert_eq!(desk.level().text(), moved, "nothing goes below itself, and Escape lets go");

    desk.select(&["hub", "wheel"]);
    desk.carry("Node hub", "The level's root");
    assert_eq!((desk.parent_of("wheel"), desk.parent_of("hub")), (None, Some("wheel".into())));
    let turn = Quat::from_rotation_y(90_f32.to_radians());
    let expected =
        Affine3A::from_scale_rotation_translation(Vec3::splat(2.0), turn, Vec3::new(10.0, 0.0, -2.0));
    assert!(desk.world_of("hub").abs_diff_eq(expected, 1e-4));
    (0..2).for_each(|_| desk.press(Modifiers::COMMAND, Key::Z));
    assert_eq!(desk.level().text(), YARD);
}

#[test]
fn nodes_go_through_the_clipboard_as_toml_and_are_duplicated_and_deleted() {
    let mut desk = Desk::new(&[(LEVEL, YARD)]);
    desk.click("Node wheel");
    let (copied, place) = (desk.clip(Event::Copy), desk.world_of("wheel"));
    let read: toml_edit::DocumentMut = copied.parse().unwrap();
    assert_eq!(read["nodes"]["wheel"]["paint"].as_str(), Some("unknown to the engine"));
    assert_eq!(read["nodes"]["hub"]["parent"].as_str(), Some("wheel"));

    desk.paste(&copied);
    let copy = desk.selected().remove(0);
    assert!(copy != "wheel" && desk.world_of(&copy).abs_diff_eq(place, 1e-4));
    assert_eq!((desk.parent_of(&copy), desk.level().children(&copy).count()), (Some("cart".into()), 1));
    desk.press(Modifiers::COMMAND, Key::D);
    assert_eq!(desk.level().children("cart").count(), 3);
    desk.press(Modifiers::NONE, Key::Delete);
    assert_eq!(desk.level().node_count(), 7);

    desk.click("Node crate");
    let cut = desk.clip(Event::Cut);
    assert!(!desk.has("Node crate"));
    desk.context_menu("Node sun", "Paste inside");
    desk.paste(&cut);
    assert_eq!(desk.parent_of("crate").as_deref(), Some("sun"), "what was cut keeps its id");

    let before = desk.level().text();
    desk.paste("Dear team,");
    assert!(desk.level().text() == before && desk.told("holds no nodes"));
}

#[test]
fn a_search_shows_its_matches_below_their_ancestors() {
    let mut desk = Desk::new(&[(LEVEL, YARD)]);
    desk.click("Fold all");
    desk.press(Modifiers::COMMAND, Key::F);
    let searches: [(_, &[&str]); 6] = [
        ("CAR", &["Cart"]),
        ("light", &["sun"]),
        ("metal", &["Cart", "wheel", "hub"]),
        ("mesh sph", &["Cart", "wheel"]),
        ("é", &[]),
        ("builtin", &["Cart", "wheel", "crate"]),
    ];
    for (words, rows) in searches {
        desk.press(Modifiers::COMMAND, Key::A);
        desk.type_text(words);
        assert_eq!(desk.rows(), rows, "{words}");
    }
    desk.press(Modifiers::NONE, Key::Enter);
    assert_eq!(desk.selected(), ["wheel", "crate"]);
    desk.click("Clear the search");
    assert_eq!(desk.rows(), ["sun", "Cart", "crate"]);
}

#[test]
fn children_are_added_from_the_menu_and_by_dropping_assets() {
    let mut desk =
        Desk::new(&[(LEVEL, YARD), ("assets/lamp.construct.toml", LAMP), ("assets/red.material.toml", "")]);
    desk.context_menu("Node crate", "Add a child");
    desk.choose("Sphere");
    let sphere = desk.selected().remove(0);
    assert_eq!(desk.parent_of(&sphere).as_deref(), Some("crate"));

    desk.carry("red.material.toml", "Node Sphere");
    assert_eq!(desk.level().get(&["nodes", &sphere, "material"]), Some(&"red.material.toml".into()));
    desk.carry("lamp.construct.toml", "Node sun");
    let lamp = desk.selected().remove(0);
    assert_eq!(desk.level().get(&["nodes", &lamp, "construct"]), Some(&"lamp.construct.toml".into()));
    assert_eq!(desk.rows(), ["sun", "lamp", "Cart", "wheel", "hub", "crate", "Sphere"]);
}

#[test]
fn a_selection_becomes_a_construct_that_can_be_opened() {
    let mut desk = Desk::new(&[(LEVEL, YARD), ("assets/lamp.construct.toml", LAMP)]);
    let place = desk.world_of("hub");
    desk.context_menu("Node Cart", "Make a construct…");
    desk.enter("Lamp");
    assert!(desk.says("already") && desk.read("assets/lamp.construct.toml") == LAMP);
    desk.enter("kit/cart");
    assert_eq!(desk.rows(), ["sun", "Cart", "crate"]);
    desk.wait_until(|desk| desk.studio().stage.scene().find("cart/hub").is_some());
    assert!(desk.world_of("cart/hub").abs_diff_eq(place, 1e-4));

    desk.click("Open Cart");
    assert_eq!(desk.rows(), ["Cart", "wheel", "hub"]);
    desk.context_menu("Node hub", "Delete");
    desk.click("Show main.level.toml");
    desk.wait_until(|desk| desk.studio().stage.scene().find("cart/hub").is_none());
    desk.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(desk.level().text(), YARD);
}

#[test]
fn nodes_inside_an_instance_are_listed_overridden_and_reverted() {
    let (level, street) = (
        "[nodes.road]\nconstruct = \"street.construct.toml\"\n",
        "[nodes.left]\nconstruct = \"lamp.construct.toml\"\n",
    );
    let mut desk = Desk::new(&[
        (LEVEL, level),
        ("assets/street.construct.toml", street),
        ("assets/lamp.construct.toml", LAMP),
    ]);
    desk.click("Unfold road");
    assert_eq!(desk.rows(), ["road", "/left"]);
    desk.studio().selection.set_part("road", "left/bulb");
    desk.settle();
    assert_eq!(desk.rows(), ["road", "/left", "/pole", "/bulb"]);
    desk.click("Part pole");
    assert_eq!(desk.studio().selection.part(), Some("left/pole"));
    desk.press(Modifiers::NONE, Key::Delete);
    assert_eq!(desk.level().text(), level, "the instance is not deleted in its place");

    desk.click("Hide bulb");
    assert_eq!(
        desk.level().get(&["nodes", "road", "overrides", "left/bulb", "visible"]),
        Some(&false.into())
    );
    desk.click("Show bulb");
    assert_eq!(desk.level().text(), level);
    ["Hide bulb", "Hide pole", "Revert bulb"].into_iter().for_each(|label| desk.click(label));
    assert!(desk.has("Hide bulb") && desk.has("Show pole"));
    desk.context_menu("Node road", "Revert its overrides");
    assert_eq!(desk.level().text(), level);
}

#[test]
fn every_node_has_a_row_and_a_mark_for_what_is_wrong_with_it() {
    let level = "[nodes]\ntail.parent = 'a'\na.parent = 'b'\nb.parent = 'a'\nlost.parent = 'nobody'\ngroup = {}\nfox = { parent = 'group', model = 'gone.glb' }\n";
    let mut desk = Desk::new(&[(LEVEL, level)]);
    assert_eq!(desk.rows(), ["lost", "group", "fox", "b", "a", "tail"]);
    assert!(desk.has("Problem of lost") && desk.has("Problem of fox") && !desk.has("Problem below group"));
    desk.click("Fold group");
    desk.click("Problem below group");
    assert!(desk.selected() == ["fox"] && desk.has("Node fox"));

    desk.carry("Node a", "Below the nodes");
    desk.context_menu("Node lost", "Move to the root");
    assert_eq!(Vec::from_iter(desk.studio().stage.troubled()), ["fox"]);
}

#[test]
fn only_the_rows_in_view_are_made_however_long_or_deep_the_tree() {
    let mut level = String::from("[nodes]\n");
    (0..3000).for_each(|at| writeln!(level, "flat{at} = {{}}").unwrap());
    (1..2000).for_each(|at| writeln!(level, "deep{at}.parent = 'deep{}'", at - 1).unwrap());
    let mut desk = Desk::new(&[(LEVEL, &(level + "deep0 = {}\n"))]);
    let list = desk.ui.get_by_label("Nodes").rect();
    let most = (list.height() / maquette_editor::theme::ROW) as usize + 2;
    for id in ["flat1500", "deep1999", "flat0", "deep700"] {
        desk.select(&[id]);
        assert!(desk.rows().len() <= most && list.contains(desk.place_of(&format!("Node {id}"))), "{id}");
    }
    let arrows = ["Fold deep700", "Fold deep701"].map(|label| desk.place_of(label).x);
    assert!(arrows[0] < arrows[1] && arrows[1] < list.center().x);

    let (top, first) = (list.center_top() + vec2(0.0, 3.0), desk.rows().remove(0));
    desk.begin_drag(PointerButton::Primary, desk.place_of("Node deep700"), top);
    desk.ui.run_steps(10);
    assert!(desk.rows().iter().position(|row| *row == first) >= Some(2), "a drag at the edge scrolls");
}

/// Does one thing that a user might, on rows that are in view.
fn edit_at_random(desk: &mut Desk, random: &mut fastrand::Rng, clipboard: &mut String) {
    let (list, rows) = (desk.ui.get_by_label("Nodes").rect(), desk.ui.query_all_by_role(Role::TreeItem));
    let rows = Vec::from_iter(
        rows.map(|row| row.rect()).filter(|row| list.shrink2(vec2(0.0, 1.0)).contains(row.center())),
    );
    let Some((row, other)) = random.choice(&rows).zip(random.choice(&rows)) else {
        return desk.menu("Add", "Cube");
    };
    desk.hold(
        random.choice([Modifiers::NONE, Modifiers::NONE, Modifiers::COMMAND, Modifiers::SHIFT]).unwrap(),
    );
    desk.click_at(row.center() + vec2(25.0, 0.0));
    desk.hold(Modifiers::NONE);
    match random.u32(0..11) {
        0 => desk.menu("Add", random.choice(["Cube", "Point light", "Empty"]).unwrap()),
        1 => desk.press(Modifiers::COMMAND, Key::D),
        2 => desk.press(Modifiers::NONE, Key::Delete),
        3 | 4 => desk.drag(row.center() + vec2(25.0, 0.0), other.center()),
        5 => *clipboard = desk.clip(random.choice([Event::Copy, Event::Cut]).unwrap()),
        6 | 7 => desk.paste(clipboard),
        8 => desk.click_at(other.right_center() - vec2(10.0, 0.0)),
        9 => desk.press(Modifiers::COMMAND, random.choice([Key::Z, Key::Y, Key::S]).unwrap()),
        _ => {
            desk.press(Modifiers::NONE, Key::F2);
            desk.type_text(random.choice(["Ünï 'code'", "a\\b", "# no comment", " "]).unwrap());
            desk.press(Modifiers::NONE, Key::Enter);
        }
    }
}

/// Below their parents, by recursion.
fn outline(level: &Document, parent: Option<&str>) -> Vec<String> {
    let own = level.ids().filter(|id| level.parent(id) == parent);
    own.flat_map(|id| [vec![level.label(id).to_owned()], outline(level, Some(id))].concat()).collect()
}

#[test]
fn any_edits_in_the_interface_and_as_many_undos_give_the_first_bytes_back() {
    let first = format!("\u{feff}{}", YARD.replace('\n', "\r\n"));
    let mut desk = Desk::new(&[(LEVEL, &first)]);
    for seed in 0..4 {
        let (mut random, mut clipboard) = (fastrand::Rng::with_seed(seed), String::from(LAMP));
        for _ in 0..25 {
            edit_at_random(&mut desk, &mut random, &mut clipboard);
            let (rows, all) = (desk.rows(), outline(desk.level(), None));
            let mut rest = all.iter();
            assert!(
                rows.iter().all(|row| rest.any(|label| label == row)),
                "seed {seed}: {rows:?} of {all:?}"
            );
        }
        desk.ask(Request::Save);
        let (edited, mut steps) = (desk.read(LEVEL), 0);
        assert_eq!(Document::parse(&edited).unwrap().level().0, desk.level().level().0, "seed {seed}");
        while desk.studio().files.undo_label().is_some() {
            desk.press(Modifiers::COMMAND, Key::Z);
            steps += 1;
        }
        assert!((8..=25).contains(&steps), "seed {seed}: {steps} steps");
        (0..steps).for_each(|_| desk.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z));
        assert_eq!(desk.level().bytes(), edited.as_bytes(), "seed {seed}");
        (0..steps).for_each(|_| desk.press(Modifiers::COMMAND, Key::Z));
        desk.press(Modifiers::COMMAND, Key::S);
        assert_eq!(desk.read(LEVEL), first, "seed {seed}");
    }
}
