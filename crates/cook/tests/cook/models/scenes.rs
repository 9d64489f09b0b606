//! Nodes: their order, names, units, axes, cameras, lights and custom properties.

use glam::{Mat3, Mat4, Quat};
use maquette_format::{LightKind, Projection, Value, property::Property};
use serde_json::json;

use super::{gltf_file::*, *};

#[test]
fn parents_come_first_and_names_are_unique() {
    let nodes = json!([{ "name": "a", "mesh": 0 }, { "name": "a" }, { "name": "a_2", "children": [0] }, {}]);
    let file = Gltf::triangle().set("nodes", nodes);
    let mesh = |name: &str| json!({ "name": name, "primitives": file.json["meshes"][0]["primitives"] });
    let made = file.clone().set("meshes", json!([mesh("Door"), mesh("door"), mesh("@1")])).cook();
    let nodes: Vec<_> = made.model.nodes.iter().map(|node| (node.name.as_str(), node.parent)).collect();
    assert_eq!(nodes, [("a_2", None), ("a", Some(0)), ("a_3", None), ("node3", None)]);
    let meshes: Vec<_> = made.model.meshes.iter().map(AssetName::as_str).collect();
    assert_eq!(meshes, ["made.glb#mesh/Door", "made.glb#mesh/door_2", "made.glb#mesh/1"]);
}

#[test]
fn only_the_default_scene_is_placed() {
    let file =
        Gltf::triangle().set("nodes/1", json!({ "name": "other", "mesh": 0, "translation": [5, 0, 0] }));
    let file = file.set("scenes", json!([{ "nodes": [0] }, { "nodes": [1] }])).set("scene", 1);
    assert_vec(file.try_cook().unwrap().says(&["outside its default scene"]).centre(None), [6.0, 1.0, 0.0]);
}

#[test]
fn any_matrix_is_kept_even_sheared_mirrored_or_flat() {
    let mut random = fastrand::Rng::with_seed(3);
    for round in 0..100 {
        let mut axes = Mat3::from_cols_array(&std::array::from_fn(|_| random.f32() * 4.0 - 2.0));
        (0..round % 4).for_each(|axis| *axes.col_mut((axis + round) % 3) = Vec3::ZERO);
        let matrix = Mat4::from_translation(Vec3::new(1.0, 2.0, 3.0)) * Mat4::from_mat3(axes);
        let made = Gltf::triangle().set("nodes/0/matrix", matrix.to_cols_array()).cook();
        assert_near(Mat4::from(made.world("thing")).to_cols_array(), matrix.to_cols_array());
    }
}

/// Random trees whose nodes are often scaled by 100 or 0.01, cooked with random settings.
#[test]
fn scale_and_facing_go_into_the_vertices_and_no_unit_scale_is_left() {
    let mut random = fastrand::Rng::with_seed(4);
    for (facing, front) in
        [("+z", Vec3::Z), ("-z", Vec3::NEG_Z), ("+x", Vec3::X), ("-x", Vec3::NEG_X)].repeat(8)
    {
        let (mut file, mut world, mut worlds) = (Gltf::triangle(), Affine3A::IDENTITY, Vec::new());
        for (index, size) in
            [[100.0, 0.01, 2.0, 1.0], [1.0, 0.01, 100.0, 0.5]][random.usize(..2)].into_iter().enumerate()
        {
            let mut vector = || Vec3::from_array(std::array::from_fn(|_| random.f32() * 2.0 - 1.0));
            let (position, rotation) = (vector(), Quat::from_scaled_axis(vector() * 3.0));
            let scale = if size == 2.0 { vector() + 2.0 } else { Vec3::splat(size) };
            world *= Affine3A::from_scale_rotation_translation(scale, rotation, position);
            worlds.push(world);
            let children: Vec<_> = (index + 1..4).take(1).collect();
            let node = json!({ "mesh": 0, "translation": position, "rotation": rotation, "scale": scale, "children": children });
            file = file.set(&format!("nodes/{index}"), node);
        }
        let mut folder = Folder::new().with("tree.glb", file.glb());
        folder.settings.scale = 3.0;
        folder.settings.facing.read(&facing.into(), &mut Vec::new()).unwrap();
        let made = folder.cook("tree.glb").unwrap();
        for (node, world) in made.model.nodes.iter().zip(worlds) {
            assert!(
                node.transform.scale.min_element() > 0.4 && node.transform.scale.max_element() < 3.1,
                "{node:?}"
            );
            let centre = made.mesh(node.parts[0].mesh as usize).positions().iter().sum::<Vec3>() / 3.0;
            let in_file = world.transform_point3(Vec3::new(1.0, 1.0, 0.0));
            let expected = 3.0 * Vec3::new(in_file.dot(Vec3::Y.cross(front)), in_file.y, in_file.dot(front));
            assert!(made.world(&node.name).transform_point3(centre).distance(expected) < 1e-3, "{facing}");
        }
    }
}

#[test]
fn cameras_and_lights_are_turned_but_their_meshes_and_children_are_not() {
    let turn = Quat::from_euler(glam::EulerRot::XYZ, 0.3, 0.7, -0.2);
    let lamp = json!({ "KHR_lights_punctual": { "light": 0 } });
    let spot = json!({ "type": "spot", "color": [1, 0.5, 0], "intensity": 40, "range": 7, "spot": { "innerConeAngle": 0.25, "outerConeAngle": 0.5 } });
    let made = Gltf::triangle()
        .set("nodes/0", json!({ "name": "torch", "mesh": 0, "rotation": turn, "extensions": lamp }))
        .set("nodes/1", json!({ "name": "eye", "camera": 0, "rotation": turn, "children": [2] }))
        .set("nodes/2", json!({ "name": "hat", "translation": [1, 2, 3] }))
        .set("nodes/3", json!({ "name": "map", "camera": 1 }))
        .set("cameras/0/perspective", json!({ "yfov": 0.5, "znear": 0.25 }))
        .set("cameras/1/orthographic", json!({ "xmag": 3, "ymag": 2, "znear": 1, "zfar": 9 }))
        .set("extensions/KHR_lights_punctual/lights/0", spot)
        .cook();
    for name in ["eye", "torch light"] {
        assert_vec(made.world(name).z_axis, turn * Vec3::NEG_Z);
        assert_vec(made.world(name).y_axis, turn * Vec3::Y);
    }
    assert_vec(made.centre(None), turn * Vec3::new(1.0, 1.0, 0.0));
    assert_near(
        made.world("hat").to_cols_array(),
        (Affine3A::from_quat(turn) * Affine3A::from_translation(Vec3::new(1.0, 2.0, 3.0))).to_cols_array(),
    );

    let [eye, map] = ["eye", "map"].map(|name| made.node(name).camera.clone().unwrap());
    assert_near([eye.fov.to_radians(), eye.near, map.height, map.near, map.far], [0.5, 0.25, 4.0, 1.0, 9.0]);
    assert!(eye.priority < 0.0 && map.projection == Projection::Orthographic);
    let light = made.node("torch light").light.clone().unwrap();
    assert_eq!(
        (light.kind, light.color.y, light.intensity, light.range),
        (LightKind::Spot, 0.5, 40.0, Some(7.0))
    );
    assert_near([light.inner_angle.to_radians(), light.outer_angle.to_radians()], [0.25, 0.5]);
}

#[test]
fn extras_of_nodes_and_meshes_are_custom_properties() {
    let made = Gltf::triangle()
        .set("nodes/0/extras", json!({ "Wind Speed": 2, "loot": ["key", "map"] }))
        .set("meshes/0/extras", json!({ "Wind Speed": 9, "soft": true, "targetNames": [] }))
        .cook();
    let expected = [("Wind Speed", Value::from(2)), ("loot", ["key", "map"].into()), ("soft", true.into())];
    assert_eq!(made.node("thing").custom, expected.into_iter().collect());
}

#[test]
fn gpu_instances_become_children_that_share_the_mesh() {
    let attributes = "nodes/0/extensions/EXT_mesh_gpu_instancing/attributes";
    let made = Gltf::triangle()
        .floats(&format!("{attributes}/TRANSLATION"), &[[0.0; 3], [0.0, 0.0, 10.0]])
        .floats(&format!("{attributes}/SCALE"), &[[1.0; 3], [2.0; 3]])
        .floats(&format!("{attributes}/_AGE"), &[[5.0], [6.0]])
        .cook();
    assert_eq!((made.model.meshes.len(), made.shape(None).area), (1, 4.5 + 18.0));
    assert_vec(made.centre(None), [1.8, 1.8, 8.0]);
    assert_eq!(made.node("thing 1").custom.get("_AGE"), Some(&6.into()));
}

#[test]
fn a_buffer_may_be_a_chunk_a_data_uri_or_a_file() {
    let file = a_bit_of_everything();
    let with_bom = format!("\u{feff}{}", file.clone().set("buffers/0/uri", "my%20data.bin").json);
    let beside = Folder::new().with("a.gltf", with_bom).with("my data.bin", &file.bytes).cook("a.gltf");
    for made in [beside, cook_text("a.GLTF", file.text())] {
        assert_eq!(made.unwrap().says(&[]).mesh(0), file.cook().mesh(0));
    }
}

#[test]
fn an_unknown_extension_is_a_warning_unless_it_is_required() {
    let file = Gltf::triangle().set("extensionsUsed", json!(["KHR_materials_unlit", "ACME_fur"]));
    file.try_cook().unwrap().says(&["ACME_fur"]);
    refused(
        file.set("extensionsRequired", json!(["ACME_fur"])).try_cook(),
        "requires the extension ACME_fur",
    );
}

#[test]
fn the_last_of_a_repeated_key_counts_and_a_later_version_is_read_if_it_allows_that() {
    let text = Gltf::triangle().text().replace("\"mesh\": 0", "\"mesh\": 7, \"mesh\": 0.0");
    assert_eq!(cook_text("a.gltf", text).unwrap().says(&[]).shape(None).triangles, 1);

    let later = Gltf::triangle().set("asset/version", "2.1");
    assert_eq!(later.clone().set("asset/minVersion", "2.0").cook().shape(None).triangles, 1);
    refused(later.set("asset/minVersion", "2.1").try_cook(), "needs a reader of glTF 2.1");
}
