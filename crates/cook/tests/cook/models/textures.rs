//! Finding the images that a model names, and reworking artists' maps.

use glam::{Mat2, Vec2};
use maquette_format::{Blend, ColorSpace, Severity};

use super::*;

const RED: [u8; 4] = [200, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 200, 255];
const PLACEHOLDER: [u8; 4] = [255, 0, 255, 255];

/// Cooks `props/crate.obj`, whose material has these statements.
fn with_material(folder: Folder, statements: &str) -> Made {
    folder
        .with(
            "props/crate.obj",
            "mtllib crate.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.25 0.125\nusemtl wood\nf 1/1 2/1 3/1",
        )
        .with("props/crate.mtl", format!("newmtl wood\n{statements}"))
        .cook("props/crate.obj")
        .unwrap()
}

#[test]
fn each_kind_of_wrong_path_is_repaired_and_reported_as_it_was_written() {
    for (written, saved, reason) in [
        (r"C:\Users\Ann\Desktop\old wood.png", "props/old wood.png", "beside the model"),
        ("/Users/ann/work/wood.png", "props/wood.png", "beside the model"),
        ("file:///D:/art/old%20wood.png", "props/maps/old wood.png", "another folder"),
        (r"..\maps\wood.png", "maps/wood.png", "backslashes"),
        ("maps/old%20wood.png", "props/maps/old wood.png", "percent escapes"),
        ("Maps/WOOD.PNG", "props/maps/Wood.png", "letter case"),
        ("cafe\u{301}.png", "props/caf\u{e9}.png", "letter case"),
        ("wood.png", "shared/deep/down/wood.png", "another folder"),
        ("maps/wood.psd", "props/maps/wood.png", "another type"),
    ] {
        let folder = Folder::new()
            .with(saved, png(RED))
            .with("props/maps/wood.psd", "layers")
            .with("props/stone.png", png(BLUE));
        let made = with_material(folder, &format!("map_Kd {written}"));
        assert_eq!(first_pixel(&made.image("base_color_texture")), RED, "{written}");
        // Some file systems find these by themselves.
        if reason != "letter case" || !made.outcome.problems.is_empty() || cfg!(target_os = "linux") {
            let note = &made.says(&[reason]).outcome.problems[0];
            assert!(note.cause().contains(&format!("\"{written}\" was found as \"{saved}\"")), "{note}");
        }
    }
    with_material(Folder::new().with("props/100%25.png", png(RED)), "map_Kd 100%25.png").says(&[]);
}

#[test]
fn of_several_with_the_name_the_nearest_wins_and_then_the_best_match() {
    let folder = || Folder::new().with("a/oak/wood.png", png(BLUE)).with("props/x/ash/wood.png", png(BLUE));
    let made = with_material(folder().with("props/y/oak/wood.png", png(RED)), r"map_Kd D:\oak\wood.png");
    assert_eq!(first_pixel(&made.image("base_color_texture")), RED);
}

#[test]
fn a_missing_or_damaged_image_is_a_warning_and_a_placeholder() {
    for (name, cause) in [("gone.png", "\"gone.png\" was not found"), ("cut.png", "cut.png")] {
        let made = with_material(
            Folder::new().with("props/cut.png", &png(RED)[..40]),
            &format!("map_Kd {name}\nnorm {name}"),
        )
        .says(&[cause]);
        assert_eq!(first_pixel(&made.image("base_color_texture")), PLACEHOLDER);
        assert_eq!(
            (made.outcome.problems[0].severity(), made.material(0).textures.len()),
            (Severity::Warning, 1)
        );
        assert!(
            made.outcome.inputs.iter().any(|input| input.ends_with(name)),
            "it cooks again when the file appears"
        );
    }
}

#[test]
fn nothing_outside_the_root_is_read() {
    for way in ["relative", "absolute", "linked file", "linked folder"] {
        let folder = Folder::new().with("props/other.txt", "");
        let outside = folder.root().with_file_name("private.png");
        fs::write(&outside, png(RED)).unwrap();
        let written = match way {
            "relative" => "../../private.png".into(),
            "absolute" => outside.display().to_string(),
            #[cfg(unix)]
            _ => {
                let (target, name) = if way == "linked file" {
                    (&*outside, "link.png")
                } else {
                    (folder.parent.path(), "link")
                };
                std::os::unix::fs::symlink(target, folder.root().join("props").join(name)).unwrap();
                if way == "linked file" { "link.png" } else { "link/private.png" }.into()
            }
            #[cfg(not(unix))]
            _ => continue,
        };
        let made = with_material(folder, &format!("map_Kd {written}")).says(&["outside"]);
        assert_eq!(first_pixel(&made.image("base_color_texture")), PLACEHOLDER, "{way}");
    }
}

#[test]
fn a_games_own_image_is_shared_and_not_cooked_again() {
    let made = with_material(
        Folder::game().with("maps/Wood.png", png(RED)),
        "map_Kd ../maps/Wood.png\nnorm ../maps/Wood.png",
    )
    .says(&[]);
    let material = made.material(0);
    let textures: Vec<_> =
        material.textures.iter().map(|(_, texture)| (texture.image.as_str(), texture.color_space)).collect();
    assert_eq!(
        textures,
        [("maps/Wood.png", Some(ColorSpace::Srgb)), ("maps/Wood.png", Some(ColorSpace::Linear))]
    );
    assert!(made.outcome.assets.iter().all(|(name, _)| !name.as_str().contains("#image")));
}

#[test]
fn separate_maps_are_packed_as_the_shader_reads_them() {
    let grey = |level| png([level, level, level, 255]);
    let folder = Folder::new()
        .with("props/c.png", png(RED))
        .with("props/r.png", grey(60))
        .with("props/m.png", grey(90))
        .with("props/a.png", grey(120));
    let made = with_material(folder, "Kd 0.5 0.5 0.5\nmap_Kd c.png\nmap_Pr r.png\nmap_Pm m.png\nmap_d a.png")
        .says(&[]);
    assert_eq!(first_pixel(&made.image("metallic_roughness_texture"))[1..3], [60, 90]);
    assert_eq!(first_pixel(&made.image("base_color_texture")), [200, 0, 0, 120]);
    let material = made.material(0);
    assert_eq!(
        (material.blend, material.params.names().collect()),
        (Some(Blend::Alpha), vec!["metallic", "roughness"])
    );
}

#[test]
fn where_the_format_does_not_say_the_pixels_decide_how_it_blends() {
    let blend = |statements: &str, alpha: fn(u32) -> u8| {
        let folder = Folder::new().with("props/c.png", picture(ImageFormat::Png, |x, _| [9, 9, 9, alpha(x)]));
        with_material(folder, statements).says(&[]).material(0).blend
    };
    assert_eq!(blend("map_Kd c.png", |x| if x < 4 { 0 } else { 255 }), Some(Blend::Mask));
    assert_eq!(blend("map_Kd c.png", |x| x as u8 * 30), None);
    assert_eq!(blend("map_Kd c.png\nmap_d c.png", |x| x as u8 * 30), Some(Blend::Alpha));
    assert_eq!(blend("map_Kd c.png\nmap_d c.png", |_| 255), None);
    assert_eq!(blend("map_Kd c.png\nTr 0.5", |_| 255), Some(Blend::Alpha));
}

#[test]
fn a_bump_map_becomes_normals_unless_it_is_normals_already() {
    let middle = |pixel: fn(u32, u32) -> [u8; 4]| {
        let made = with_material(
            Folder::new().with("props/b.png", picture(ImageFormat::Png, pixel)),
            "map_Bump -bm 1 b.png",
        );
        made.image("normal_texture").mips[0].as_chunks::<4>().0[4 * 8 + 4]
    };
    assert_eq!(middle(|_, _| [100, 140, 250, 255]), [100, 140, 250, 255]);
    // Rising to the right and down the image, the surface faces left and up.
    let [across, up, ..] = middle(|x, y| if x + y < 8 { [0, 0, 0, 255] } else { [255; 4] });
    assert!(across < 126 && up > 129, "{across} {up}");
}

#[test]
fn a_transform_of_uvs_that_run_up_samples_the_same_spot() {
    let made = with_material(Folder::new().with("props/c.png", png(RED)), "map_Kd -s 2 3 1 -o 0.1 0.2 c.png")
        .says(&[]);
    let (material, uv) = (made.material(0), Vec2::from_slice(&made.mesh(0).find("uv").unwrap().data));
    let [matrix, offset] =
        ["base_color_matrix", "base_color_offset"].map(|name| material.params.get(name).unwrap().numbers());
    let sampled = Mat2::from_cols_slice(matrix) * uv + Vec2::from_slice(offset);
    assert_near(sampled.to_array(), [0.25 * 2.0 + 0.1, 1.0 - (0.125 * 3.0 + 0.2)]);
}

#[test]
fn an_opacity_map_reads_the_channel_that_it_names_and_an_option_takes_only_its_own_numbers() {
    for (options, alpha) in [("", 90), ("-imfchan r", 30), ("-imfchan b", 70), ("-mm 0 1", 90), ("-bm 1", 90)]
    {
        let folder = Folder::new().with("props/2 tone.png", png([30, 50, 70, 90]));
        let made = with_material(folder, &format!("map_d {options} 2 tone.png")).says(&[]);
        assert_eq!(first_pixel(&made.image("base_color_texture"))[3], alpha, "{options}");
    }
}
