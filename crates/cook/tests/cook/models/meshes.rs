//! Streams, topology, generated normals and tangents, compression and levels of detail.

use glam::{Vec3, Vec4Swizzles};
use maquette_format::Topology;
use serde_json::json;

use super::{gltf_file::*, *};

#[test]
fn attributes_become_streams_under_their_shader_names() {
    let mut file = Gltf::triangle();
    let bytes = file.accessor(5121, &[[255u8, 51, 0, 255]; 3]);
    let mesh = file
        .set(&format!("accessors/{bytes}/normalized"), true)
        .set("meshes/0/primitives/0/attributes/COLOR_1", bytes)
        .attribute("COLOR_0", &[[0.1, 0.2, 0.3]; 3])
        .attribute("TEXCOORD_1", &[[0.5, 0.25]; 3])
        .attribute("TEXCOORD_0", &[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]])
        .attribute("_HEAT", &[[1.0], [2.0], [3.0]])
        .attribute("_TARGET", &[[4.0, 5.0]; 3])
        .attribute("_WEIGHTS", &[[6.0]; 3])
        .cook()
        .mesh(0);
    for (stream, expected) in [
        ("uv", [1.0, 0.0, 0.0, 1.0]),
        ("uv1", [0.5, 0.25, 0.0, 1.0]),
        ("color", [0.1, 0.2, 0.3, 1.0]),
        ("color1", [1.0, 0.2, 0.0, 1.0]),
        ("heat", [2.0, 0.0, 0.0, 1.0]),
        ("target_", [4.0, 5.0, 0.0, 1.0]),
        ("weights_", [6.0, 0.0, 0.0, 1.0]),
    ] {
        assert_near(at(&mesh, stream, TRIANGLE[1]).to_array(), expected);
    }
}

#[test]
fn strips_fans_and_lines_are_unrolled() {
    let cooked = |mode: u32, corners: &[[f32; 3]]| {
        Gltf::new(corners).set("meshes/0/primitives/0/mode", mode).cook().mesh(0)
    };
    let [a, b, c, d] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
    for square in [cooked(5, &[a, b, d, c]), cooked(6, &[a, b, c, d])] {
        assert_eq!((areas(&square), square.vertex_count()), (vec![Vec3::Z / 2.0; 2], 4));
    }
    for (mode, corners) in [(1, 4), (2, 8), (3, 6)] {
        let lines = cooked(mode, &[a, b, c, d]);
        assert_eq!((lines.topology, lines.corner_count()), (Topology::Lines, corners));
    }
    Gltf::triangle().set("meshes/0/primitives/0/mode", 0).try_cook().unwrap().says(&["has points"]);
}

#[test]
fn missing_normals_are_flat_and_empty_ones_are_repaired() {
    let (positions, indices) = grid(3, |x, y| x * x - y * x);
    let mesh = Gltf::new(&positions).indices(&indices).cook().mesh(0);
    for (triangle, area) in areas(&mesh).into_iter().enumerate() {
        for vertex in mesh.triangle(triangle) {
            assert_vec(mesh.find("normal").unwrap().get(vertex).xyz(), area.normalize());
        }
    }
    let mesh = Gltf::triangle().attribute("NORMAL", &[[0.0; 3], [0.0, 5.0, 0.0], [0.0; 3]]).cook().mesh(0);
    assert_vec(at(&mesh, "normal", TRIANGLE[0]).xyz(), Vec3::Z);
    assert_vec(at(&mesh, "normal", TRIANGLE[1]).xyz(), Vec3::Y);
}

#[test]
fn tangents_follow_u_and_bitangents_point_up_the_image() {
    for (uvs, along_u, up_the_image) in [
        ([[0.0, 1.0], [1.0, 1.0], [0.0, 0.0]], Vec3::X, Vec3::Y),
        ([[1.0, 1.0], [0.0, 1.0], [1.0, 0.0]], Vec3::NEG_X, Vec3::Y),
        ([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0]], Vec3::Y, Vec3::NEG_X),
    ] {
        let tangent =
            at(&Gltf::triangle().attribute("TEXCOORD_0", &uvs).cook().mesh(0), "tangent", TRIANGLE[0]);
        assert_vec(tangent.xyz(), along_u);
        assert_vec(Vec3::Z.cross(tangent.xyz()) * tangent.w, up_the_image);
    }
    let collapsed = Gltf::triangle().attribute("TEXCOORD_0", &[[0.5; 2]; 3]).cook().mesh(0);
    assert_near([at(&collapsed, "tangent", TRIANGLE[0]).xyz().cross(Vec3::Z).length()], [1.0]);
}

#[test]
fn generated_tangents_agree_with_those_that_blender_exported() {
    let Some(corpus) = maquette_testing::corpus() else { return };
    let mut bytes =
        fs::read(corpus.join("models/gltf/NormalTangentMirrorTest/NormalTangentMirrorTest.glb")).unwrap();
    // Renamed, the file's tangents are an ordinary stream beside the generated ones.
    let place = bytes.windows(9).position(|text| text == b"\"TANGENT\"").unwrap();
    bytes[place..place + 9].copy_from_slice(b"\"_THEIRS\"");
    let mesh = cook_text("renamed.glb", bytes).unwrap().mesh(0);
    let (ours, theirs) = (mesh.find("tangent").unwrap(), mesh.find("theirs").unwrap());
    let worst = (0..mesh.vertex_count())
        .map(|vertex| ours.get(vertex).distance(theirs.get(vertex)))
        .fold(0.0, f32::max);
    assert!(worst < 0.02, "{worst}");
}

#[test]
fn a_shuffled_soup_is_welded_and_ordered_for_the_gpu() {
    let (positions, mut indices) = grid(40, |_, _| 0.0);
    fastrand::Rng::with_seed(1).shuffle(indices.as_chunks_mut::<3>().0);
    let soup: Vec<_> = indices.iter().map(|&index| positions[index as usize]).collect();
    let mesh = Gltf::new(&soup).cook().mesh(0);
    assert_eq!((mesh.vertex_count(), mesh.triangle_count()), (41 * 41, 3200));
    assert_vec(areas(&mesh).iter().sum::<Vec3>(), Vec3::Z);

    let (mut cache, mut next_new) = (Vec::new(), 0);
    for &index in mesh.indices.as_ref().unwrap().iter() {
        assert!(index <= next_new, "vertices come in the order of first use");
        next_new += u32::from(index == next_new);
        if !cache.iter().rev().take(16).any(|&cached| cached == index) {
            cache.push(index);
        }
    }
    assert!(
        cache.len() < 3200 * 8 / 10,
        "{} misses of a 16-entry cache; shuffled, there are about 9500",
        cache.len()
    );
}

#[test]
fn sparse_quantized_and_interleaved_accessors() {
    let mut file = Gltf::triangle();
    let packed = file.accessor(5122, &[[0i16, 0, 0, 9], [32767, 0, 0, 9], [0, -32768, 0, 9]]);
    let (indices, values) = (file.view(&[0]), file.view(bytemuck::cast_slice(&[0i16, 0, 32767])));
    let sparse = json!({ "count": 1, "indices": { "bufferView": indices, "componentType": 5121 }, "values": { "bufferView": values } });
    let file = file
        .set(&format!("bufferViews/{packed}/byteStride"), 8)
        .set("accessors/0", json!({ "bufferView": packed, "componentType": 5122, "normalized": true, "type": "VEC3", "count": 3, "sparse": sparse }));
    assert_vec(file.cook().centre(None), Vec3::new(1.0, -1.0, 1.0) / 3.0);
    assert_eq!(file.set("accessors/0/bufferView", json!(null)).cook().mesh(0).bounds().max, glam::Vec3A::Z);
}

#[test]
fn meshopt_views_unpack_to_the_same_mesh() {
    let (positions, indices) = grid(5, |x, y| x * y);
    let plain = Gltf::new(&positions).indices(&indices);
    let mut packed = plain.clone();
    for (view, bytes, mode, stride, count) in [
        (0, meshopt::encode_vertex_buffer(&positions).unwrap(), "ATTRIBUTES", 12, positions.len()),
        (1, meshopt::encode_index_sequence(&indices, positions.len()).unwrap(), "INDICES", 4, indices.len()),
    ] {
        let stored = packed.view(&bytes);
        let mut extension = packed.json["bufferViews"][stored].clone();
        (extension["mode"], extension["byteStride"], extension["count"]) =
            (mode.into(), stride.into(), count.into());
        packed.json["bufferViews"][view] =
            json!({ "buffer": 1, "extensions": { "EXT_meshopt_compression": extension } });
    }
    assert_eq!(packed.cook().mesh(0), plain.cook().mesh(0));
    let extension = "bufferViews/0/extensions/EXT_meshopt_compression";
    refused(packed.clone().set(&format!("{extension}/byteStride"), 300).try_cook(), "stride 300");
    refused(packed.clone().set(&format!("{extension}/byteLength"), 20).try_cook(), "meshopt data is damaged");
    refused(packed.set(&format!("{extension}/count"), 1u64 << 40).try_cook(), "declares more data");
}

fn smooth_grid(height: impl Fn(f32, f32) -> f32) -> Gltf {
    let (positions, indices) = grid(32, height);
    Gltf::new(&positions).indices(&indices).attribute("NORMAL", &vec![[0.0, 0.0, 1.0]; positions.len()])
}

#[test]
fn levels_of_detail_stray_no_more_than_about_their_error() {
    let height = |x: f32, y: f32| 0.1 * (5.0 * x).sin() * (4.0 * y).cos();
    let mut folder = Folder::new().with("hills.glb", smooth_grid(height).glb());
    folder.settings.scale = 10.0;
    let mesh = folder.cook("hills.glb").unwrap().mesh(0);
    assert!(
        mesh.lods.len() >= 3
            && mesh.lods.is_sorted_by(|a, b| a.error < b.error && a.indices.len() > b.indices.len())
    );
    for lod in &mesh.lods {
        let middles = lod
            .indices
            .chunks(3)
            .map(|corners| corners.iter().map(|&at| mesh.positions()[at as usize]).sum::<Vec3>() / 3.0);
        let strays = middles.map(|middle| (middle.z - 10.0 * height(middle.x / 10.0, middle.y / 10.0)).abs());
        let worst = strays.fold(0.0, f32::max);
        assert!(
            worst < 4.0 * lod.error && lod.error < 10.0 * worst,
            "it strays {worst} and says {}",
            lod.error
        );
    }
    folder.settings.lods = false;
    assert!(folder.cook("hills.glb").unwrap().mesh(0).lods.is_empty());
}

#[test]
fn what_is_painted_on_a_flat_mesh_counts_as_error() {
    let (mut random, flat) = (fastrand::Rng::with_seed(2), smooth_grid(|_, _| 0.0));
    let noise: Vec<[f32; 1]> = (0..33 * 33).map(|_| [random.f32()]).collect();
    let bumps: Vec<_> = noise.iter().map(|[value]| [0.0, 0.0, *value]).collect();
    let weights: Vec<_> = noise.iter().map(|&[value]| [value, 1.0 - value, 0.0, 0.0]).collect();
    let skinned =
        flat.clone().attribute("JOINTS_0", &[[0.0, 1.0, 0.0, 0.0]; 33 * 33]).attribute("WEIGHTS_0", &weights);
    let first_error = |file: Gltf| file.cook().mesh(0).lods.first().map_or(f32::INFINITY, |lod| lod.error);
    assert!(first_error(flat.clone()) < 1e-4);
    let still =
        first_error(flat.clone().floats("meshes/0/primitives/0/targets/0/POSITION", &[[0.0; 3]; 33 * 33]));
    assert!(first_error(flat.clone().attribute("_HEAT", &noise)) > 3e-3);
    assert!(first_error(flat.floats("meshes/0/primitives/0/targets/0/POSITION", &bumps)) > 2.0 * still);
    assert!(
        first_error(
            skinned.set("nodes/0/skin", 0).set("nodes/1/name", "b").set("skins/0/joints", json!([0, 1]))
        ) > 1.1 * still
    );
}

#[test]
fn the_bytes_do_not_depend_on_the_number_of_threads() {
    let mut file = a_bit_of_everything();
    for index in 1..12 {
        let (positions, indices) = grid(12, |x, y| (x * y * index as f32).sin());
        let indices = file.accessor(5125, indices.as_chunks::<1>().0);
        file.push("nodes", json!({ "mesh": index }));
        file = file
            .floats(&format!("meshes/{index}/primitives/0/attributes/POSITION"), &positions)
            .set(&format!("meshes/{index}/primitives/0/indices"), indices);
    }
    let folder = Folder::new().with("many.glb", file.set("scenes", json!([])).glb());
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| folder.cook("many.glb").unwrap().outcome.assets)
    };
    assert!(on(1).len() > 12 && on(1) == on(2) && on(1) == on(7));
}

#[test]
fn one_shape_in_two_materials_is_drawn_as_one_mesh_and_keeps_both_names() {
    let file = Gltf::triangle().material(json!({ "name": "red" }), &[]);
    let twin = json!({ "name": "twin", "primitives": [{ "attributes": { "POSITION": 0 } }] });
    let made = file.set("meshes/1", twin).set("nodes/1", json!({ "name": "other", "mesh": 1 })).cook();
    let [first, second] = ["thing", "other"].map(|name| made.node(name).parts[0]);
    assert!(first.mesh == second.mesh && first.slot != second.slot);
    assert_eq!(made.part::<Mesh>(&"made.glb#mesh/twin".into()), made.mesh(0));
}
