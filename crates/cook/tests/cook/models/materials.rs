//! Materials, their images and their slots.

use glam::{Mat2, Vec2};
use maquette_format::{Blend, ColorSpace, Cull, Filter, ImageEncoding, Wrap, builtin};
use serde_json::{Value, json};

use super::{gltf_file::*, *};

fn cooked(material: Value, images: &[&[u8]]) -> Made {
    Gltf::triangle().material(material, images).cook()
}

fn numbers<'a>(material: &'a Material, name: &str) -> &'a [f32] {
    material.params.get(name).unwrap_or_else(|| panic!("no parameter {name}")).numbers()
}

#[test]
fn only_what_differs_from_the_shader_is_written() {
    let plain =
        cooked(json!({ "pbrMetallicRoughness": { "metallicFactor": 0, "roughnessFactor": 0.8 } }), &[]);
    assert_eq!(plain.material(0), Material::new().shader("builtin:standard"));
    assert_eq!(Gltf::triangle().cook().material(0), plain.material(0));
    let unlit = cooked(json!({ "alphaMode": "BLEND", "extensions": { "KHR_materials_unlit": {} } }), &[]);
    assert_eq!(unlit.material(0), Material::new().shader("builtin:unlit").blend(Blend::Alpha));
}

#[test]
fn every_factor_and_map_binds_to_a_name_of_the_standard_shader() {
    let map = json!({ "index": 0, "texCoord": 1, "scale": 0.3, "strength": 0.4, "extensions": { "KHR_texture_transform": { "offset": [1, 2], "scale": [2, 2] } } });
    let source = json!({
        "pbrMetallicRoughness": { "baseColorFactor": [0.5, 1, 1, 1], "baseColorTexture": map, "metallicRoughnessTexture": map },
        "normalTexture": map, "occlusionTexture": map, "emissiveTexture": map,
        "emissiveFactor": [1, 0, 0], "alphaMode": "MASK", "alphaCutoff": 0.2, "doubleSided": true,
        "extensions": { "KHR_materials_emissive_strength": { "emissiveStrength": 5 }, "KHR_materials_specular": { "specularFactor": 0.6 } },
    });
    let made = cooked(source, &[&png([1, 2, 3, 255])]);
    let material = made.material(0);
    let factors = [
        "metallic",
        "roughness",
        "normal_scale",
        "occlusion_strength",
        "emissive_strength",
        "specular",
        "alpha_cutoff",
    ];
    assert_near(factors.map(|name| numbers(&material, name)[0]), [1.0, 1.0, 0.3, 0.4, 5.0, 0.6, 0.2]);
    assert_eq!((material.blend, material.cull), (Some(Blend::Mask), Some(Cull::None)));

    let name = AssetName::new("builtin:standard");
    let source = builtin::shader_source(&name).unwrap();
    let shader = maquette_format::shader_form::compile(&name, source, &mut |_| unreachable!()).unwrap();
    assert_eq!(
        (material.params.len(), material.textures.len()),
        (shader.params.len(), shader.textures.len())
    );
    for param in &shader.params {
        assert_eq!(numbers(&material, &param.name).len(), param.default.len(), "{}", param.name);
    }
    for name in &shader.textures {
        let holds_colours = name.starts_with("base_color") || name.starts_with("emissive");
        assert_eq!(
            made.image(name).color_space,
            if holds_colours { ColorSpace::Srgb } else { ColorSpace::Linear }
        );
    }
    assert_eq!(made.model.images.len(), 2, "one image, used both ways");
}

#[test]
fn a_texture_transform_scales_then_turns_then_moves() {
    let transform =
        json!({ "offset": [0.5, 0.25], "rotation": std::f32::consts::FRAC_PI_2, "scale": [2, 3] });
    let source =
        json!({ "emissiveTexture": { "index": 0, "extensions": { "KHR_texture_transform": transform } } });
    let material = cooked(source, &[&png([0; 4])]).material(0);
    let place = |uv| {
        Mat2::from_cols_slice(numbers(&material, "emissive_matrix")) * uv
            + Vec2::from_slice(numbers(&material, "emissive_offset"))
    };
    // A quarter turn counter-clockwise on the image takes +u, to the right, to −v, upwards.
    assert_near(place(Vec2::X).to_array(), [0.5, 0.25 - 2.0]);
    assert_near(place(Vec2::Y).to_array(), [0.5 + 3.0, 0.25]);
}

#[test]
fn samplers_are_kept_and_pixel_art_is_not_compressed() {
    let mut large = Cursor::new(Vec::new());
    RgbaImage::from_fn(256, 256, |x, y| Rgba([x as u8, y as u8, 0, 255]))
        .write_to(&mut large, ImageFormat::WebP)
        .unwrap();
    let file = Gltf::triangle()
        .material(json!({ "emissiveTexture": { "index": 0 } }), &[large.get_ref()])
        .set("textures/0", json!({ "extensions": { "EXT_texture_webp": { "source": 0 } } }));
    let sharp = file
        .clone()
        .set("textures/0/sampler", 0)
        .set("samplers/0", json!({ "magFilter": 9728, "minFilter": 9728, "wrapS": 33071, "wrapT": 33648 }));
    let mut folder = Folder::new().with("smooth.glb", file.glb()).with("sharp.glb", sharp.glb());
    folder.settings.compression = Compression::Auto;
    let [smooth, sharp] = ["smooth.glb", "sharp.glb"].map(|name| folder.cook(name).unwrap().says(&[]));
    assert_ne!(smooth.image("emissive_texture").encoding, ImageEncoding::Rgba8);
    assert_eq!(sharp.image("emissive_texture").encoding, ImageEncoding::Rgba8);
    let texture = sharp.material(0).textures.get("emissive_texture").cloned().unwrap();
    assert_eq!(
        (texture.filter, texture.mipmaps, texture.wrap, texture.wrap_v),
        (Some(Filter::Nearest), false, Wrap::Clamp, Some(Wrap::Mirror))
    );
}

#[test]
fn specular_glossiness_becomes_the_metal_that_reflects_as_much() {
    let old = |fields: Value, images: &[&[u8]]| {
        cooked(json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": fields } }), images)
    };
    let (base, metallic) = (0.7, 0.6);
    let specular = 0.04 + (base - 0.04) * metallic;
    let diffuse = base * 0.96 * (1.0 - metallic) / (1.0 - specular);
    let factors = json!({ "diffuseFactor": [diffuse, diffuse, diffuse, 1], "specularFactor": [specular, specular, specular], "glossinessFactor": 0.75 });
    let material = old(factors, &[]).material(0);
    assert_near(
        ["base_color", "metallic", "roughness"].map(|name| numbers(&material, name)[0]),
        [base, metallic, 0.25],
    );

    let gold = old(
        json!({ "diffuseFactor": [0, 0, 0, 1], "specularGlossinessTexture": { "index": 0 } }),
        &[&png([255, 200, 80, 205])],
    );
    assert_eq!(first_pixel(&gold.image("base_color_texture")), [255, 200, 80, 255]);
    assert_eq!(first_pixel(&gold.image("metallic_roughness_texture"))[1..3], [50, 255]);
}

#[test]
fn numeric_extras_are_parameters() {
    let material =
        cooked(json!({ "extras": { "Wind Speed": 2, "tint": [1, 0, 0], "note": "hello" } }), &[]).material(0);
    assert_eq!(
        (numbers(&material, "wind_speed"), numbers(&material, "tint")),
        (&[2.0][..], &[1.0, 0.0, 0.0][..])
    );
    assert!(material.params.get("note").is_none());
}

#[test]
fn settings_outrank_objects_which_outrank_materials_in_replacing_a_slot() {
    let asks = |file: &str| json!({ "material": file });
    let file = Gltf::triangle().material(json!({ "name": "fur", "extras": asks("own.material.toml") }), &[]);
    let replacements = |file: &Gltf, set: &[(&str, &str)]| {
        let mut folder = Folder::game().with("a.glb", file.glb());
        folder.settings.materials = set.iter().map(|&(slot, file)| (slot, file.into())).collect();
        let made = folder.cook("a.glb").unwrap();
        let slots = made.model.nodes.iter().map(|node| &made.model.slots[node.parts[0].slot as usize]);
        let slots =
            slots.map(|slot| format!("{}: {}", slot.name, slot.replacement.clone().unwrap_or_default()));
        slots.chain(made.outcome.problems.iter().map(|problem| problem.fix().into())).collect::<Vec<_>>()
    };
    assert_eq!(replacements(&file, &[]), ["fur: own.material.toml"]);
    assert_eq!(
        replacements(&file.clone().set("nodes/0/extras", asks("wood")), &[]),
        ["fur: own.material.toml"]
    );
    assert_eq!(
        replacements(&file, &[("Fur", "set.material.toml")]),
        ["fur: own.material.toml", "write \"fur\""]
    );
    let file = file.set("nodes/0/extras", asks("wet.material.toml"));
    assert_eq!(replacements(&file, &[]), ["fur: wet.material.toml"]);
    let file = file.set("nodes/1/mesh", 0);
    assert_eq!(replacements(&file, &[]), ["fur (thing): wet.material.toml", "fur: own.material.toml"]);
    assert_eq!(replacements(&file, &[("fur", "set.material.toml")]), ["fur: set.material.toml"; 2]);
}

#[test]
fn sheen_becomes_colour_whether_it_comes_from_factors_or_from_maps() {
    let cloth = |pbr: Value, sheen: Value, images: &[&[u8]]| {
        let made = cooked(
            json!({ "pbrMetallicRoughness": pbr, "extensions": { "KHR_materials_sheen": sheen } }),
            images,
        );
        glam::Vec3::from_slice(numbers(&made.material(0), "base_color"))
    };
    let (grey, blue) = (
        json!({ "baseColorFactor": [0.2, 0.2, 0.2, 1] }),
        json!({ "sheenColorFactor": [0, 0, 1], "sheenRoughnessFactor": 0.6 }),
    );
    // What the fibres reflect does not reach the cloth below them.
    let plain = cloth(grey.clone(), blue.clone(), &[]);
    let share = plain.z - plain.x;
    assert!((0.15..0.4).contains(&share), "{share}");
    assert_near([plain.x, plain.y], [0.2 * (1.0 - share); 2]);

    let mapped = json!({ "sheenColorFactor": [1, 1, 1], "sheenColorTexture": { "index": 0 }, "sheenRoughnessFactor": 0.6 });
    assert_near(cloth(grey, mapped, &[&png([0, 0, 255, 255])]).to_array(), plain.to_array());
    let factor = cloth(json!({ "baseColorTexture": { "index": 0 } }), blue, &[&png([124, 124, 124, 255])]);
    assert!((factor * 0.2).abs_diff_eq(plain, 0.005), "{factor}");
}
