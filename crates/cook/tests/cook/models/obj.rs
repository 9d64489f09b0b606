//! OBJ and MTL.

use std::{f32::consts::TAU, fmt::Write};

use maquette_format::Topology;

use super::*;

const POINTS: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n";

fn cooked(text: &str) -> Made {
    cook_text("made.obj", text).unwrap().says(&[])
}

#[test]
fn concave_polygons_keep_their_area_and_winding_in_any_plane() {
    let mut random = fastrand::Rng::with_seed(5);
    for corners in (4..40).flat_map(|corners| [corners; 4]) {
        let turn = glam::Quat::from_scaled_axis(Vec3::new(random.f32(), random.f32(), random.f32()) * 6.0);
        let mut star: Vec<_> = (0..corners)
            .map(|at| {
                glam::Vec2::from_angle(TAU * (at as f32 + random.f32() * 0.9) / corners as f32)
                    * (0.1 + random.f32())
            })
            .collect();
        star.rotate_left(random.usize(..corners));
        let area: f32 = (0..corners).map(|at| star[at].perp_dot(star[(at + 1) % corners]) / 2.0).sum();
        let mut text = String::new();
        star.iter()
            .map(|point| turn * point.extend(0.0))
            .for_each(|point| writeln!(text, "v {} {} {}", point.x, point.y, point.z).unwrap());
        text = (1..=corners).fold(text + "f", |text, corner| format!("{text} {corner}"));
        let triangles = areas(&cooked(&text).mesh(0));
        assert_eq!(triangles.len(), corners - 2);
        assert_near([triangles.iter().map(|part| part.length()).sum()], [area]);
        assert_vec(triangles.iter().sum::<Vec3>(), turn * Vec3::Z * area);
    }
}

#[test]
fn smoothing_groups_decide_the_normals_that_a_file_lacks() {
    let roof = |first: &str, second: &str| {
        cooked(&format!("{POINTS}s {first}\nf 1 2 3\ns {second}\nf 1 3 4")).mesh(0)
    };
    assert_eq!([roof("1", "1"), roof("1", "2"), roof("off", "0")].map(|mesh| mesh.vertex_count()), [4, 6, 6]);
    assert_vec(at(&roof("1", "1"), "normal", [0.0; 3]).truncate(), Vec3::new(1.0, 0.0, 1.0).normalize());
}

#[test]
fn objects_or_else_groups_become_nodes() {
    let names = |body: &str| {
        cooked(&format!("{POINTS}{body}"))
            .model
            .nodes
            .iter()
            .map(|node| node.name.clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        names("f 1 2 3\ng lid\nf 1 2 4\ng big box\nf 1 3 4\ng lid\nf 2 3 4"),
        ["made", "lid", "big box"]
    );
    assert_eq!(names("o chest\ng lid\nf 1 2 4\ng box\nf 1 3 4"), ["chest"]);
}

#[test]
fn text_as_people_save_it_gives_the_same_mesh() {
    let tidy = "v 0 0 0\nv 1.5 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";
    let wide: Vec<u8> =
        "\u{feff}".encode_utf16().chain(tidy.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for bytes in [
        format!("\u{feff}{}", tidy.replace('\n', "\r\n")).into_bytes(),
        tidy.replace('\n', "\r").into(),
        tidy.replace('.', ",").into(),
        tidy.replace("f 1/1 2/1 3/1", "# C:\\\n  f\t-3/-1/ \\\n -2/1/7 3/1 # the only face").into(),
        [b"# caf\xe9\n", tidy.as_bytes()].concat(),
        wide,
    ] {
        assert_eq!(cook_text("made.obj", bytes).unwrap().says(&[]).mesh(0), cooked(tidy).mesh(0));
    }
}

#[test]
fn vertex_colours_are_made_linear_and_lines_are_kept() {
    let made = cooked("v 0 0 0 1 0.5 0\nv 1 0 0\nv 0 1 0 0 0 0\nf 1 2 3\nl 1 2 3");
    assert_near(at(&made.mesh(0), "color", [0.0; 3]).to_array(), [1.0, 0.21404, 0.0, 1.0]);
    assert_eq!(at(&made.mesh(0), "color", [1.0, 0.0, 0.0]), Vec4::ONE);
    assert_eq!((made.mesh(1).topology, made.mesh(1).corner_count()), (Topology::Lines, 4));
}

#[test]
fn materials_come_from_every_library_and_losses_are_named() {
    let made = Folder::new()
        .with("a.obj", format!("mtllib one.mtl two.mtl\n{POINTS}usemtl red\nf 1 2 3\nusemtl shiny\nf 1 2 4\nusemtl gone\nf 1 3 4\ncurv 0 1 1 2"))
        .with("one.mtl", "newmtl red\nKd 1 0 0\nKe 0.5\nd 0.25\nKs 1 1 1\nNs 30\ndisp hills.png")
        .with("two.mtl", "# Blender 4.2 MTL File\nnewmtl shiny\nNs 640\nKd x")
        .cook("a.obj")
        .unwrap()
        .says(&["one.mtl:7: \"disp\"", "two.mtl:4: \"x\"", "material \"gone\"", "a.obj:12:1: \"curv\""]);
    assert_eq!(made.model.slot_names().collect::<Vec<_>>(), ["red", "shiny", "gone"]);
    let param = |slot, name| made.material(slot).params.get(name).unwrap().numbers().to_vec();
    assert_near(
        [param(0, "base_color"), param(0, "emissive")].concat(),
        [1.0, 0.0, 0.0, 0.25, 0.5, 0.5, 0.5],
    );
    assert_near([param(0, "roughness"), param(1, "roughness")].concat(), [0.5, 0.2]);
}

#[test]
fn a_library_that_was_renamed_with_its_model_is_found() {
    let folder = Folder::new().with("new.obj", format!("mtllib old name.mtl\n{POINTS}usemtl red\nf 1 2 3"));
    folder.cook("new.obj").unwrap().says(&["\"old name.mtl\" was not found"]);
    let made = folder
        .with("new.mtl", "newmtl red\nKd 1 0 0")
        .cook("new.obj")
        .unwrap()
        .says(&["named after the model"]);
    assert_eq!(made.material(0).params.len(), 1);
}

#[test]
fn a_bad_statement_is_refused_at_its_line() {
    for (statement, cause) in [
        ("f 1 2 5", "index 5 is out of range"),
        ("f 1 2 -5", "index -5 is out of range"),
        ("f 0 1 2", "index 0 is out of range"),
        ("f 1 2", "only 2 corners"),
        ("f 1 2 x", "\"x\" is not a corner"),
        ("v 1 nan 0", "not a finite number"),
        ("v 1 1e60 0", "not a finite number"),
        ("v 1 2", "where 3 are needed"),
    ] {
        assert_eq!(
            refused(cook_text("made.obj", format!("{POINTS}{statement}")), cause).position(),
            Some((5, 1))
        );
    }
    refused(cook_text("made.obj", [0x64, 0x86, 3, 0, 0xff, 9]), "not a Wavefront OBJ");
}

#[test]
fn the_first_library_that_has_a_material_defines_it() {
    let made = Folder::new()
        .with("a.obj", format!("mtllib one.mtl two.mtl\n{POINTS}usemtl paint\nf 1 2 3"))
        .with("one.mtl", "newmtl paint\nKd 1 0 0")
        .with("two.mtl", "newmtl paint\nKd 0 1 0")
        .cook("a.obj")
        .unwrap();
    assert_near(made.material(0).params.get("base_color").unwrap().numbers(), [1.0, 0.0, 0.0, 1.0]);
}
