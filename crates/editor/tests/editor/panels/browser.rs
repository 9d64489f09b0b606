//! Finding, making, moving and bringing in assets.

use std::fs;

use egui::{Key, Modifiers, Role};
use egui_kittest::kittest::{NodeT, Queryable};
use maquette_editor::Request;

use super::{write_image, write_model};
use crate::desk::{Desk, LEVEL};

fn tiles(desk: &Desk) -> Vec<String> {
    desk.ui.query_all_by_role(Role::ListItem).filter_map(|tile| tile.accesskit_node().label()).collect()
}

fn has_thumbnail(desk: &Desk, name: &str) -> bool {
    desk.ui
        .query_by_label(name)
        .is_some_and(|tile| tile.accesskit_node().description().unwrap().contains("thumbnail"))
}

fn copied(desk: &mut Desk) -> usize {
    desk.studio().log.lines().iter().filter(|line| format!("{line:?}").contains("Copied in")).count()
}

#[test]
fn folders_and_models_open_and_a_search_looks_everywhere() {
    let mut desk =
        Desk::new(&[(LEVEL, ""), ("assets/code/deep/Ünder.luau", ""), ("assets/code/top.luau", "")]);
    desk.add_model();
    assert_eq!(tiles(&desk), ["code", "data", "main.level.toml", "sword.gltf"]);
    desk.context_menu("sword.gltf", "Show its parts");
    assert_eq!(tiles(&desk), ["sword.gltf#clip/Rise", "sword.gltf#material/Steel", "sword.gltf#mesh/Edge"]);
    desk.click("assets/code");
    assert_eq!(tiles(&desk), ["code/deep", "code/top.luau"]);
    desk.fill("Search assets", "ÜNDER luau");
    assert_eq!(tiles(&desk), ["code/deep/Ünder.luau"]);
    desk.fill("Search assets", "rise");
    assert_eq!(tiles(&desk), ["sword.gltf#clip/Rise"]);
    desk.fill("Search assets", " ");
    desk.click("Filter by kind");
    desk.click("Only script");
    assert_eq!(tiles(&desk), ["code/deep/Ünder.luau", "code/top.luau"]);
}

#[test]
fn of_ten_thousand_files_only_those_in_view_are_drawn() {
    let names = Vec::from_iter((0..10_000).map(|index| format!("assets/{index:04}.txt")));
    let mut desk = Desk::new(&Vec::from_iter(names.iter().map(|name| (&**name, "")).chain([(LEVEL, "")])));
    desk.wait_until(|desk| desk.has("0000.txt"));
    desk.ask(Request::Reveal("8765.txt".into()));
    assert!(desk.has("8765.txt") && tiles(&desk).len() < 100);
}

#[test]
fn thumbnails_show_the_asset_follow_what_it_uses_and_are_kept() {
    let material = "shader = \"builtin:unlit\"\ntextures = { base_color_texture = \"paint.png\" }\n";
    let mut desk =
        Desk::drawn(&[(LEVEL, ""), ("assets/m.material.toml", material), ("assets/broken.glb", "no model")]);
    let shows = |desk: &mut Desk, name: &str, channel: usize| {
        has_thumbnail(desk, name) && {
            let middle = desk.place_of(name);
            let pixel = desk.picture().pixel(middle.x as u32, middle.y as u32 - 9).unwrap();
            (0..3).all(|other| if other == channel { pixel[other] > 200 } else { pixel[other] < 100 })
        }
    };
    desk.add_model();
    for (channel, color) in [[255, 0, 0], [0, 255, 0]].into_iter().enumerate() {
        write_image(&desk.path("assets/paint.png"), color);
        desk.wait_until(|desk| shows(desk, "paint.png", channel) && shows(desk, "m.material.toml", channel));
    }
    desk.wait_until(|desk| has_thumbnail(desk, "sword.gltf"));
    assert!(!has_thumbnail(&desk, "broken.glb"));

    let cache = desk.path(".maquette/thumbnails");
    let times = || {
        Vec::from_iter(
            cache.read_dir().unwrap().map(|file| file.unwrap().metadata().unwrap().modified().unwrap()),
        )
    };
    let before = times();
    let mut desk = desk.reopen();
    desk.wait_until(|desk| has_thumbnail(desk, "sword.gltf") && shows(desk, "m.material.toml", 1));
    assert_eq!((times(), before.len()), (before, 3));
}

#[test]
fn a_dropped_model_brings_its_files_and_overwrites_nothing() {
    let outside = tempfile::tempdir().unwrap();
    let path = |name: &str| outside.path().join("My models").join(name);
    write_model(&path(""));
    write_image(&path("../maps/red.png"), [255, 0, 0]);
    fs::write(
        path("box.obj"),
        "mtllib box.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n",
    )
    .unwrap();
    fs::write(path("box.mtl"), "newmtl a\nmap_Kd ../maps/red.png\n").unwrap();
    fs::write(path("Note.luau"), "return 2").unwrap();
    let mut desk = Desk::new(&[(LEVEL, ""), ("assets/note.luau", "return 1")]);

    desk.drop_files(&[
        &path("sword.gltf"),
        &path("data/sword.bin"),
        &path("box.obj"),
        &path("Note.luau"),
        &path("../maps"),
    ]);
    desk.wait_until(|desk| {
        copied(desk) == 4 && desk.is_cooked("sword/sword.gltf") && desk.is_cooked("box/My models/box.obj")
    });
    desk.wait_until(|desk| desk.is_cooked("maps/red.png") && desk.is_cooked("note-2.luau"));
    let inventory = desk.studio().cooking.inventory.clone();
    let expected = "box/maps/red.png, box/My models/box.mtl, box/My models/box.obj, main.level.toml, maps/red.png, Note-2.luau, \
        note.luau, sword/data/sword.bin, sword/sword.gltf";
    assert_eq!(Vec::from_iter(inventory.files.iter().map(|file| file.name.as_str())).join(", "), expected);
    assert!(inventory.problems.is_empty(), "{:?}", inventory.problems);
    assert_eq!(desk.read("assets/note.luau"), "return 1");

    desk.drop_files(&[&path("missing.glb"), &desk.path("")]);
    desk.wait_until(|desk| desk.says("cannot read it") && desk.says("it holds the game itself"));
}

#[test]
fn new_files_cook_without_a_problem_and_take_no_ones_name() {
    let mut desk = Desk::new(&[(LEVEL, "")]);
    let make = |desk: &mut Desk, row: &str, name: &str| {
        desk.click("New asset");
        desk.choose(row);
        desk.enter(name);
    };
    make(&mut desk, "New folder", "things");
    desk.wait_until(|desk| desk.has("assets/things"));
    desk.click("assets/things");
    for (row, ending) in
        [("script", "luau"), ("material", "material.toml"), ("shader", "wgsl"), ("input map", "input.toml")]
    {
        make(&mut desk, &format!("New {row}"), "own");
        let name = format!("things/own.{ending}");
        desk.wait_until(|desk| desk.is_cooked(&name));
        assert_eq!(desk.studio().selection.asset(), Some(&name.as_str().into()));
    }
    assert!(desk.studio().project.check().unwrap().problems.is_empty());
    make(&mut desk, "New script", "OWN");
    assert!(desk.says("has that name already"));
    desk.enter("../out");
    assert!(desk.says("cannot be the name") && !desk.path("assets/out.luau").exists());
}

#[test]
fn a_rename_rewrites_saved_and_unsaved_references_and_keeps_other_edits() {
    let level = "[nodes.a]\nmaterial = \"old.material.toml\" # worn\n[nodes.b]\n[nodes.c]\nmaterial = \"old.material.toml\"\n";
    let construct = "[nodes.x]\nmaterial = \"old.material.toml\"\n";
    let mut desk = Desk::new(&[
        (LEVEL, level),
        ("assets/old.material.toml", ""),
        ("assets/kit/k.construct.toml", construct),
    ])
    .tall();
    desk.level().set(&["nodes", "b", "material"], "old.material.toml").unwrap();
    desk.level().set(&["nodes", "c", "material"], "builtin:unlit").unwrap();
    desk.click("old.material.toml");
    desk.fill("params.metallic", "1");
    desk.press(Modifiers::NONE, Key::F2);
    desk.type_text("new");
    desk.press(Modifiers::NONE, Key::Enter);
    desk.wait_until(|desk| desk.has("new.material.toml"));
    let tile = desk.ui.get_by_role_and_label(egui::Role::ListItem, "new.material.toml").rect();
    desk.drag(tile.center(), desk.place_of("kit"));

    let new = "kit/new.material.toml";
    assert_eq!(desk.read("assets/kit/k.construct.toml"), construct.replace("old.material.toml", new));
    assert_eq!(desk.read(LEVEL), level.replace("old.material.toml", new), "nothing was saved unasked");
    desk.ask(Request::SaveAll);
    let expected = format!(
        "[nodes.a]\nmaterial = \"{new}\" # worn\n[nodes.b]\nmaterial = \"{new}\"\n[nodes.c]\nmaterial = \"builtin:unlit\"\n"
    );
    assert_eq!(desk.read(LEVEL), expected);
    assert!(
        desk.read(&format!("assets/{new}")).contains("metallic = 1")
            && !desk.path("assets/old.material.toml").exists()
    );

    desk.context_menu("kit", "Rename or move");
    desk.enter("../../kit");
    assert!(desk.says("would leave the game's assets") && desk.path("assets/kit").exists());
}

#[test]
fn an_asset_shows_its_warnings_its_users_and_its_memory() {
    let model = "mtllib lost.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    let level = "[nodes.a]\ntextures = { a = \"paint.png\", b = \"paint.png\" }\n";
    let mut desk =
        Desk::new(&[(LEVEL, level), ("assets/a.obj", model), ("assets/user.luau", "return 'paint.png'")])
            .tall();
    write_image(&desk.path("assets/paint.png"), [0, 0, 255]);
    desk.wait_until(|desk| desk.is_cooked("paint.png"));
    desk.click("a.obj");
    desk.wait_until(|desk| desk.has("Triangles: 1"));
    assert!(desk.says("lost.mtl") && desk.says("No saved file"));

    desk.click("paint.png");
    desk.wait_until(|desk| desk.has("Pixels: 8 × 8"));
    let cooked =
        desk.path(".maquette/cooked").join(maquette_format::AssetName::new("paint.png").cooked_file_name());
    assert!(desk.has(&format!("In all: {} bytes", fs::metadata(cooked).unwrap().len())));
    assert!(desk.has("main.level.toml  ×2") && desk.ui.query_all_by_label("user.luau").count() == 2);
}

#[test]
fn a_model_that_is_dropped_on_the_viewport_is_placed_and_brings_no_hidden_file() {
    let outside = tempfile::tempdir().unwrap();
    let folder = outside.path().join("models");
    write_model(&folder);
    let mut desk = Desk::new(&[(LEVEL, "")]);
    desk.point_at(desk.place_of("Scene"));
    desk.drop_files(&[&folder.join("sword.gltf")]);
    desk.wait_until(|desk| desk.level().node_count() == 1);
    assert!(desk.level().text().contains("model = \"sword/sword.gltf\""));

    fs::rename(folder.join("data"), outside.path().join(".private")).unwrap();
    fs::write(folder.join("nosy.gltf"), super::MODEL.replace("data/", "../.private/")).unwrap();
    desk.drop_files(&[&folder.join("nosy.gltf")]);
    desk.wait_until(|desk| copied(desk) == 2);
    assert!(desk.path("assets/sword/nosy.gltf").is_file(), "alone, so without a folder of its own");
}

#[test]
fn a_file_is_duplicated_and_what_is_deleted_is_kept() {
    let mut desk = Desk::new(&[(LEVEL, "[nodes.a]\n"), ("assets/m.material.toml", "# mine\n")]).tall();
    desk.context_menu("m.material.toml", "Duplicate");
    desk.wait_until(|desk| desk.has("m-2.material.toml"));
    assert_eq!(desk.read("assets/m-2.material.toml"), "# mine\n");

    desk.select(&["a"]);
    desk.click("m.material.toml");
    desk.fill("params.metallic", "1");
    desk.press(Modifiers::NONE, Key::Delete);
    desk.click("Move to the trash");
    assert!(desk.says("has unsaved edits") && desk.path("assets/m.material.toml").exists());
    desk.ask(Request::SaveAll);
    desk.click("Move to the trash");
    assert!(!desk.path("assets/m.material.toml").exists() && desk.level().has_node("a"));
    assert!(desk.read(".maquette/trash/1/m.material.toml").contains("metallic = 1"));
}
