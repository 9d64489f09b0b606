//! Damaged files are refused with a cause; none panics, hangs or takes the memory that it asks for.

use maquette_format::ProblemKind;
use serde_json::{Value, json};

use super::{gltf_file::*, *};

#[test]
fn each_fault_of_a_gltf_is_named() {
    let huge = json!(1u64 << 40);
    for (path, value, cause) in [
        ("nodes/0/mesh", json!(7), "node \"thing\": it names mesh 7"),
        ("nodes/0/skin", json!(7), "it names skin 7"),
        ("nodes/1/camera", json!(7), "it names camera 7"),
        ("nodes/1/children", json!([7]), "it names node 7"),
        ("nodes/0/children", json!([2]), "two parents"),
        ("nodes/2/children", json!([1]), "its own ancestor"),
        ("nodes/0/children", json!([0]), "its own ancestor"),
        ("nodes/1/scale", json!([1, 1e99, 1]), "node \"arm\": its scale holds a number that is not finite"),
        ("nodes/1/scale", json!("big"), "not valid glTF"),
        ("scene", json!(7), "it names scene 7"),
        ("skins/0/joints", json!([1]), "follows joint 1"),
        ("skins/0/joints", json!([1, 2, 0]), "2 bind matrices for 3 joints"),
        ("meshes/0/primitives/0/material", json!(7), "it names material 7"),
        ("meshes/0/primitives/0/mode", json!(9), "no primitive mode"),
        ("textures/0/source", json!(7), "it names image 7"),
        ("accessors/0/count", json!(2), "index 2 is out of range"),
        ("accessors/0/count", huge.clone(), "there are 36 in all"),
        ("accessors/0/byteOffset", json!(u64::MAX), "there are 36 in all"),
        (
            "accessors/0",
            json!({ "componentType": 5126, "type": "VEC3", "count": 100_000_000 }),
            "declares more data",
        ),
        ("accessors/0/componentType", json!(1), "no component type"),
        ("bufferViews/0/byteLength", huge, "buffer view 0: it needs"),
        ("bufferViews/0/byteStride", json!(4), "only 4 bytes apart"),
        ("buffers/0/uri", json!("gone.bin"), "\"gone.bin\" was not found"),
        ("buffers/0/uri", json!("../secret.bin"), "nothing outside"),
        ("buffers/0/uri", json!("data:;base64,!!"), "not valid base64"),
        ("animations/0/samplers/0/output", json!(0), "9 numbers for 2 keys"),
        ("asset/version", json!("1.0"), "only glTF 2"),
    ] {
        refused(a_bit_of_everything().set(path, value).try_cook(), cause);
    }
    refused(
        Gltf::new(&[[0.0, f32::NAN, 0.0]; 3]).try_cook(),
        "mesh \"shape\": its position attribute holds a number that is not finite",
    );
    refused(Gltf::triangle().indices(&[0, 1, u32::MAX]).try_cook(), "out of range");
    refused(
        a_bit_of_everything().floats("animations/0/samplers/0/input", &[[1.0], [0.0]]).try_cook(),
        "not in order",
    );
}

#[test]
fn a_cut_empty_or_unfetched_file_says_so_and_bad_json_has_a_line() {
    let file = a_bit_of_everything();
    refused(cook_text("a.glb", &file.glb()[..500]), "cut short");
    refused(cook_text("a.gltf", &file.text()[..500]), "cut short");
    refused(cook_text("a.fbx", ""), "it is empty");
    refused(cook_text("a.glb", "version https://git-lfs.github.com/spec/v1\n"), "Git LFS");
    assert_eq!(
        refused(cook_text("a.gltf", "{\n\"nodes\": [\n{ \"mesh\": -1 }]}"), "not valid glTF")
            .position()
            .unwrap()
            .0,
        3
    );
    refused(
        cook_text("a.gltf", format!("{{\"nodes\": [{{\"extras\": {}", "[".repeat(100_000))),
        "nest too deeply",
    );
}

#[test]
fn limits_of_depth_and_of_repeated_data_hold() {
    let chain = |length: usize| {
        let nodes = (1..length).map(|child| json!({ "children": [child] })).chain([json!({ "mesh": 0 })]);
        Gltf::triangle().set("nodes", nodes.collect::<Value>()).try_cook()
    };
    assert_eq!(chain(4096).unwrap().shape(None).triangles, 1);
    assert_eq!(refused(chain(4097), "the limit is 4096").kind(), ProblemKind::Limit);

    // Each copy costs a few bytes in the file, and all of its corners in memory.
    let file = Gltf::triangle().indices(&[0; 90_000]);
    let copies = vec![file.json["meshes"][0]["primitives"][0].clone(); 5000];
    refused(file.set("meshes/0/primitives", copies).try_cook(), "declares more data");
}

/// Returns how many of the damaged copies cooked and how many were refused. `MAQUETTE_SWEEP_FACTOR` multiplies the rounds.
fn sweep(name: &str, bytes: &[u8], rounds: u64) -> [usize; 2] {
    let (mut folder, mut counts) = (Folder::new(), [0; 2]);
    let rounds = std::env::var("MAQUETTE_SWEEP_FACTOR").map_or(1, |factor| factor.parse().unwrap()) * rounds;
    for seed in 0..rounds {
        let (mut random, mut damaged) = (fastrand::Rng::with_seed(seed), bytes.to_vec());
        let digits: Vec<_> = (0..bytes.len()).filter(|&at| bytes[at].is_ascii_digit()).collect();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..bytes.len());
            match seed % 4 {
                0 => damaged.truncate(at),
                1 => damaged[at] = random.u8(..),
                2 => damaged[at] = [0, 0x7f, 0xff][random.usize(..3)],
                _ => damaged[digits[random.usize(..digits.len())]] = random.u8(b'0'..=b'9'),
            }
        }
        folder = folder.with(name, damaged);
        let cooked = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| folder.cook(name)));
        let cooked = cooked.unwrap_or_else(|_| panic!("{name} panics with the seed {seed}"));
        if let Err(problem) = &cooked {
            assert!(problem.file().is_some() && !problem.fix().is_empty(), "{name}, seed {seed}: {problem}");
            assert!(!problem.cause().contains("cooked data"), "{name}, seed {seed}: {problem}");
        }
        counts[usize::from(cooked.is_err())] += 1;
    }
    counts
}

#[test]
fn cut_and_altered_files_cook_or_are_refused() {
    let obj = "o a\nv 0 0 0 1 1 1\nv 1 0 0\nv 1 1 0\nv 0.4 0.2 0\nv 0 1 0\nvt 0 1\nvn 0 0 1\ns 1\nf 1/1 2/1 3/1 4/1 5/1\nf -1//1 2//1 3//1\nl 1 2 3\n";
    let (gltf, fbx) = (a_bit_of_everything(), fbx::a_bit_of_everything().text());
    for (name, bytes) in
        [("a.glb", gltf.glb()), ("a.gltf", gltf.text().into()), ("a.fbx", fbx.into()), ("a.obj", obj.into())]
    {
        let counts = sweep(name, &bytes, 400);
        assert!(counts.iter().all(|&count| count > 20), "{name}: {counts:?}");
    }
}

#[test]
fn cut_and_altered_real_files_cook_or_are_refused() {
    let Some(corpus) = maquette_testing::corpus() else { return };
    let read = |file: &str| fs::read(corpus.join("models").join(file)).unwrap();
    let json = serde_json::from_slice(&read("gltf/RiggedFigure-Draco/RiggedFigure.gltf")).unwrap();
    let draco = Gltf { json, bytes: read("gltf/RiggedFigure-Draco/RiggedFigure0.bin") }
        .set("buffers/0", json!({}))
        .set("animations", json!([]));
    for (name, bytes) in [
        ("draco.glb", draco.glb()),
        ("meshopt.glb", read("gltf/BoxMeshopt.glb")),
        ("skin.fbx", read("fbx/max_transformed_skin_7500_binary.fbx")),
        ("shapes.fbx", read("fbx/blender440_shape_weight_anim_7400_binary.fbx")),
    ] {
        let counts = sweep(name, &bytes, 200);
        assert!(counts.iter().all(|&count| count > 5), "{name}: {counts:?}");
    }
}

#[test]
fn every_number_of_a_gltf_may_be_extreme() {
    fn paths(value: &Value, path: String, found: &mut Vec<String>) {
        match value {
            Value::Array(items) => {
                items.iter().enumerate().for_each(|(at, item)| paths(item, format!("{path}/{at}"), found))
            }
            Value::Object(fields) => {
                fields.iter().for_each(|(name, item)| paths(item, format!("{path}/{name}"), found))
            }
            Value::Number(_) => found.push(path[1..].into()),
            _ => {}
        }
    }
    let (file, mut found) = (a_bit_of_everything(), Vec::new());
    paths(&file.json, String::new(), &mut found);
    assert!(found.len() > 100);
    for (path, value) in found.iter().flat_map(|path| {
        [json!(0), json!(3), json!(u64::MAX - 1), json!(-3e38), json!(1e-44)].map(|value| (path, value))
    }) {
        if let Err(problem) = file.clone().set(path, value.clone()).try_cook() {
            assert!(!problem.cause().contains("cooked data"), "{path} = {value}: {problem}");
        }
    }
}
