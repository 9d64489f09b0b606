//! Materials, cameras, lights and extras.

use std::{f32::consts::PI, io::Cursor};

use maquette_format::{Blend, Cull, Filter, Image, LightKind, Material, Projection, Value, Wrap};

use super::*;

/// The material of a triangle whose effect has `params` and the shading `model`.
fn material(images: &str, params: &str, model: &str) -> (Import, Material) {
    let libraries = format!(
        r##"<library_images>{images}</library_images>
<library_effects><effect id="fx"><profile_COMMON>{params}<technique>{model}</technique></profile_COMMON></effect></library_effects>
<library_materials><material id="m" name="Paint"><instance_effect url="#fx"/></material></library_materials>"##
    );
    let node = r##"<node><instance_geometry url="#shape"><bind_material><technique_common>
<instance_material symbol="other" target="#missing"/><instance_material symbol="skin" target="#m"/>
</technique_common></bind_material></instance_geometry></node>"##;
    let import = Import::of_bytes(document(&(triangle() + &libraries), node).as_bytes()).unwrap();
    assert_eq!(import.model.slots[0].name, "Paint");
    let material = import.asset(&import.model.slots[0].material);
    (import, material)
}

#[test]
fn transparency_counts_as_its_mode_says() {
    for (mode, filter, amount, alpha) in [
        ("A_ONE", "0 0 0 0.5", 0.5, 0.25),
        ("A_ZERO", "0 0 0 0.5", 0.5, 0.75),
        ("RGB_ZERO", "0 0 0 1", 1.0, 1.0),
        ("RGB_ONE", "1 1 1 0", 0.5, 0.5),
        ("A_ONE", "1 1 1 1", 0.0, 1.0),
    ] {
        let model = format!(
            r#"<lambert><diffuse><param ref="tint"/></diffuse><transparent opaque="{mode}"><color>{filter}</color></transparent>
<transparency><float>{amount}</float></transparency></lambert><extra><technique><double_sided>1</double_sided></technique></extra>"#
        );
        let (import, material) =
            material("", r#"<newparam sid="tint"><float4>0.5 0.25 1 1</float4></newparam>"#, &model);
        assert_eq!(
            material.params.get("base_color"),
            Some(&glam::Vec4::new(0.5, 0.25, 1.0, alpha).into()),
            "{mode}"
        );
        assert_eq!((material.blend == Some(Blend::Alpha), material.cull), (alpha < 1.0, Some(Cull::None)));
        assert_eq!(import.cooked.problems.len(), usize::from(amount == 0.0));
    }
}

#[test]
fn a_texture_is_found_in_the_ways_of_both_versions() {
    let mut png = Cursor::new(Vec::new());
    image::RgbImage::from_pixel(1, 1, image::Rgb([9, 8, 7]))
        .write_to(&mut png, image::ImageFormat::Png)
        .unwrap();
    let hex: String = png.get_ref().iter().map(|byte| format!("{byte:02X} ")).collect();
    let settings = "<wrap_s>CLAMP</wrap_s><magfilter>NEAREST</magfilter>";
    let old = format!(
        r#"<newparam sid="surface"><surface><init_from>wood</init_from></surface></newparam>
<newparam sid="map"><sampler2D><source>surface</source>{settings}</sampler2D></newparam>"#
    );
    let new = format!(
        r##"<newparam sid="map"><sampler2D><instance_image url="#wood"/>{settings}</sampler2D></newparam>"##
    );
    for (image, params) in
        [(format!("<data>{hex}</data>"), old), (format!("<init_from><hex>{hex}</hex></init_from>"), new)]
    {
        let model = r#"<phong><diffuse><texture texture="map"/></diffuse></phong>"#;
        let (import, material) = material(&format!(r#"<image id="wood">{image}</image>"#), &params, model);
        let texture = material.textures.get("base_color_texture").unwrap();
        assert_eq!(
            (texture.wrap, texture.wrap_v, texture.filter),
            (Wrap::Clamp, Some(Wrap::Repeat), Some(Filter::Nearest))
        );
        assert_eq!(import.asset::<Image>(texture.image.name()).mips[0][..], [9, 8, 7, 255]);
    }
}

#[test]
fn an_unlit_texture_reads_the_uv_set_that_is_bound_to_it() {
    let sets =
        [3, 8].map(|set| input("TEXCOORD", "st", 0).replace("/>", &format!(r#" set="{set}"/>"#))).concat();
    let body = floats("st", 2, "0 0  1 0  0 1")
        + &format!(r#"<triangles material="skin">VERTEX{sets}<p>0 1 2</p></triangles>"#);
    let libraries = r##"<library_images><image id="map"><init_from><ref>absent.png</ref></init_from></image></library_images>
<library_effects><effect id="fx"/><effect id="fx"><profile_COMMON><technique><constant>
<emission><texture texture="map" texcoord="second"/></emission></constant></technique></profile_COMMON></effect></library_effects>"##;
    let material = r##"<library_materials><material id="m"><instance_effect url="#fx"/></material></library_materials>"##;
    let node = r##"<node><instance_geometry url="#shape"><bind_material><technique_common><instance_material symbol="skin" target="#m">
<bind_vertex_input semantic="second" input_semantic="TEXCOORD" input_set="8"/>
</instance_material></technique_common></bind_material></instance_geometry></node>"##;
    let text = document(&(geometry("shape", CORNERS, &body) + material + libraries), node);
    let import = Import::of_bytes(text.as_bytes()).unwrap();
    let material: Material = import.asset(&import.model.slots[0].material);
    assert_eq!(material.shader, Some("builtin:unlit".into()));
    assert_eq!(material.params.get("base_color_uv_set"), Some(&1.0.into()));
    assert!(import.cooked.problems[0].cause().contains("absent.png"));
}

#[test]
fn cameras_and_lights_face_where_collada_points_them() {
    let libraries = r#"<asset><unit meter="0.5"/></asset>
<library_cameras><camera id="eye"><optics><technique_common><orthographic>
<xmag>8</xmag><aspect_ratio>2</aspect_ratio><znear>1</znear><zfar>30</zfar></orthographic></technique_common></optics></camera></library_cameras>
<library_lights><light id="lamp"><technique_common><spot><color>2 1 0</color><constant_attenuation>0</constant_attenuation>
<quadratic_attenuation>1</quadratic_attenuation><falloff_angle>50</falloff_angle></spot></technique_common></light></library_lights>"#;
    let nodes = r##"<node name="eye"><instance_camera url="#eye"/></node>
<node name="lamp"><rotate>1 0 0 -90</rotate><instance_light url="#lamp"/></node>"##;
    let import = Import::new(libraries, nodes);
    let (camera, light) =
        (import.node("eye").camera.clone().unwrap(), import.node("lamp").light.clone().unwrap());
    assert_eq!(
        (camera.projection, camera.height, camera.near, camera.far),
        (Projection::Orthographic, 4.0, 0.5, 15.0)
    );
    assert_eq!(
        (light.kind, light.color, light.outer_angle),
        (LightKind::Spot, Vec3::new(1.0, 0.5, 0.0), 25.0)
    );
    // One unit away, which is half a metre, it lights white to its own colour.
    assert!((light.intensity / 0.5_f32.powi(2) / PI - 2.0).abs() < 1e-4);
    for (node, direction) in [("eye", Vec3::NEG_Z), ("lamp", Vec3::NEG_Y)] {
        assert!((import.node(node).transform.rotation * Vec3::Z).abs_diff_eq(direction, 1e-5));
    }
}

#[test]
fn extras_are_custom_properties_without_the_exporters_own() {
    let node = r#"<node name="door"><extra><technique profile="OpenCOLLADA"><originalMayaNodeId>x</originalMayaNodeId>
<user_properties>health = 20
key = "red"</user_properties><dynamic_attributes><glow type="float3">1 0.5 0</glow></dynamic_attributes>
<param name="locked" type="bool">1</param><param sid="code" type="string">007</param></technique></extra></node>"#;
    let import = Import::new("", node);
    let expected = [
        ("health", Value::Number(20.0)),
        ("key", Value::Text("red".into())),
        ("glow", Value::List([1.0, 0.5, 0.0].map(Value::Number).into())),
        ("locked", Value::Bool(true)),
        ("code", Value::Text("007".into())),
    ];
    assert_eq!(import.node("door").custom, expected.into_iter().collect());
}
