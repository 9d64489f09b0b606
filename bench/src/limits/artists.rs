//! Models, images, sounds, fonts and worlds.

use maquette_format::limits::*;
use maquette_testing::{
    nbt::{Nbt, compound},
    saves::{Layout, Save, region_file, zlib},
};
use serde_json::{Value, json};

use super::{Case, Folder, each, edge, growth};

/// Accessor 0 is three points at the origin, and the first node is the scene.
fn gltf(assets: &Folder, fields: Value) {
    let mut model = json!({ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{}], "accessors": [points(3)] });
    fields.as_object().into_iter().flatten().for_each(|(name, value)| model[name] = value.clone());
    assets.node("model = 'a.gltf'").write("a.gltf", model.to_string());
}

fn points(count: usize) -> Value {
    json!({ "componentType": 5126, "type": "VEC3", "count": count })
}

fn gltf_mesh(assets: &Folder, primitive: Value) {
    gltf(assets, json!({ "nodes": [{ "mesh": 0 }], "meshes": [{ "primitives": [primitive] }] }));
}

fn collada(assets: &Folder, nodes: &str) {
    let scenes =
        format!("<library_visual_scenes><visual_scene>{nodes}</visual_scene></library_visual_scenes>");
    assets.node("model = 'a.dae'").write("a.dae", format!("<COLLADA>{scenes}</COLLADA>"));
}

/// Eight bits, in one channel.
fn wave(assets: &Folder, rate: usize, frames: usize) {
    let words =
        |words: &[usize]| words.iter().flat_map(|word| (*word as u32).to_le_bytes()).collect::<Vec<_>>();
    let format = words(&[16, 0x1_0001, rate, rate, 0x8_0001]);
    let header =
        [b"RIFF", &*words(&[frames + 36]), b"WAVEfmt ", &format, b"data", &words(&[frames])].concat();
    assets.write_sparse("a.wav", &header, header.len() + frames);
}

fn image(assets: &Folder, width: usize, height: usize) {
    let (mut bytes, pixels) = (Vec::new(), Vec::from_iter((0..width * height).map(|at| (at * at / 7) as u8)));
    let encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.write_header().and_then(|mut writer| writer.write_image_data(&pixels)).unwrap();
    assets.write("a.png", bytes);
}

fn chunk(assets: &Folder, value: Nbt) {
    assets.write("w/region/r.0.0.mca", region_file([([0, 0], zlib(&compound([("a", value)]).to_bytes()))]));
}

fn world(assets: &Folder, fill: impl FnOnce(&mut Save)) {
    let mut save = Save::default();
    fill(save.set([0; 3], "stone"));
    save.write(&assets.node("voxels = 'w'").0.join("w"), Layout::Modern);
}

fn cell(n: usize) -> [i32; 3] {
    [n % 256, 0, n / 256].map(|along| along as i32)
}

/// The scene is a chain of `depth` groups, the last of which shows a cube of 256 `copies` times, side by side.
fn vox(assets: &Folder, depth: usize, copies: usize, voxels: usize) {
    let ints = |ints: &[usize]| ints.iter().flat_map(|int| (*int as u32).to_le_bytes()).collect::<Vec<_>>();
    let chunk = |id: &str, body: Vec<u8>| [id.into(), ints(&[body.len(), 0]), body].concat();
    let cells =
        (0..voxels).flat_map(|n| [n % 16 * 16, n / 16 % 16 * 16, n / 256 * 16 % 256, 1].map(|it| it as u8));
    let mut body =
        [chunk("SIZE", ints(&[256; 3])), chunk("XYZI", ints(&[voxels]).into_iter().chain(cells).collect())]
            .concat();
    for id in 0..depth {
        let children = Vec::from_iter(id + 1..=id + if id + 1 == depth { copies } else { 1 });
        body.extend(chunk("nGRP", [ints(&[id, 0, children.len()]), ints(&children)].concat()));
    }
    for copy in 0..copies {
        let place = format!("{} {} 0", copy % 256 * 256, copy / 256 * 256);
        let start = ints(&[depth + copy, 0, depth + copies, usize::MAX, 0, 1, 1, 2]);
        body.extend(chunk("nTRN", [start, "_t".into(), ints(&[place.len()]), place.into()].concat()));
    }
    body.extend(chunk("nSHP", ints(&[depth + copies, 0, 1, 0, 0])));
    assets
        .write("a.vox", ["VOX ".into(), ints(&[200]), "MAIN".into(), ints(&[0, body.len()]), body].concat());
}

pub const CASES: &[Case] = &[
    edge("bytes of a file", 2 << 30, |assets, count| assets.write_sparse("a.fbx", b"", count)),
    edge("nodes of a glTF file", NODES, |assets, count| {
        gltf(
            assets,
            json!({ "scenes": [{ "nodes": Vec::from_iter(0..count) }], "nodes": vec![json!({}); count] }),
        );
    })
    .usually(10_000),
    edge("depth of a glTF file", NODE_DEPTH, |assets, count| {
        let node = |n| if n < count { json!({ "children": [n] }) } else { json!({}) };
        gltf(assets, json!({ "nodes": Vec::from_iter((1..=count).map(node)) }));
    }),
    edge("numbers that a glTF file unpacks to", 1 << 24, |assets, count| {
        let mesh = json!({ "primitives": [{ "attributes": { "POSITION": 0 } }] });
        gltf(
            assets,
            json!({ "nodes": [{ "mesh": 0 }], "meshes": [mesh], "accessors": [points(count / 3 + 50_000)] }),
        );
    }),
    edge("streams of a mesh", MESH_STREAMS, |assets, count| {
        let names = (1..count).map(|n| format!("_S{n}")).chain(["POSITION".into()]);
        gltf_mesh(assets, json!({ "attributes": Value::from_iter(names.map(|name| (name, 0))) }));
    }),
    edge("morph targets", MORPH_TARGETS, |assets, count| {
        gltf_mesh(
            assets,
            json!({ "attributes": { "POSITION": 0 }, "targets": vec![json!({ "POSITION": 0 }); count] }),
        );
    }),
    edge("materials of a model", 1 << 16, |assets, count| {
        gltf(assets, json!({ "materials": vec![json!({}); count] }))
    })
    .usually(500),
    edge("bytes of a name", 4096, |assets, count| {
        gltf(assets, json!({ "nodes": [{ "name": "a".repeat(count) }] }))
    }),
    edge("nodes of a Collada file", NODES, |assets, count| collada(assets, &"<node/>".repeat(count)))
        .usually(10_000),
    edge("depth of a Collada file", NODE_DEPTH, |assets, count| {
        collada(assets, &("<node>".repeat(count) + &"</node>".repeat(count)));
    }),
    growth("nodes of an FBX file", 3000, |assets, count| {
        let objects = each(count, |n| format!("Model: {}, \"Model::n{n}\", \"Null\" {{\n}}\n", n + 1));
        let links = each(count, |n| format!("C: \"OO\",{},0\n", n + 1));
        let text =
            format!("; FBX 7.4.0 project file\nObjects:  {{\n{objects}}}\nConnections:  {{\n{links}}}\n");
        assets.node("model = 'a.fbx'").write("a.fbx", text);
    }),
    edge("triangles of a mesh", MESH_INDICES / 3, |assets, count| {
        assets.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\n".to_owned() + &"f 1 2 3\n".repeat(count));
    }),
    growth("quads of an OBJ file", 30_000, |assets, count| {
        let points = each(count + 201, |n| format!("v {} {} {}\n", n % 200, (n as f32).sin() * 0.1, n / 200));
        let faces = each(count - 1, |n| format!("f {} {} {} {}\n", n + 1, n + 201, n + 202, n + 2));
        assets.node("model = 'a.obj'").write("a.obj", points + &faces);
    }),
    edge("side of an image", IMAGE_SIDE as usize, |assets, count| image(assets, count, 64)).usually(1600),
    edge("bytes of a font", FONT_BYTES, |assets, count| assets.write_sparse("a.ttf", &[0, 1], count)),
    edge("samples of a sound", AUDIO_FRAMES, |assets, count| wave(assets, 48_000, count)).usually(1_000_000),
    edge("rate of a sound", *AUDIO_RATES.end() as usize, |assets, count| wave(assets, count, 100)),
    edge("bytes of a chunk", 32 << 20, |assets, count| chunk(assets, Nbt::Bytes(vec![0; count]))),
    edge("depth of a chunk", 512, |assets, count| {
        chunk(assets, (0..count).fold(Nbt::Int(0), |inner, _| compound([("a", inner)])));
    }),
    edge("region files", 1 << 16, |assets, count| {
        (0..count).for_each(|n| _ = assets.write(&format!("w/region/r.{}.{}.mca", n % 256, n / 256), ""));
    }),
    edge("states of blocks", 65_534, |assets, count| {
        world(assets, |save| (0..count).for_each(|n| _ = save.set(cell(n), &format!("stone[a={n}]"))));
    })
    .usually(2000),
    edge("signs", 1 << 16, |assets, count| {
        world(assets, |save| {
            (0..count).for_each(|n| save.set(cell(n), "oak_sign").signs.push((cell(n), ["a"; 4])))
        });
    })
    .usually(2000),
    edge("depth of a .vox scene", 512, |assets, count| vox(assets, count, 1, 1)),
    edge("nodes of a .vox scene", 1 << 20, |assets, count| vox(assets, 1, count / 2, 0)),
    edge("cubes of a .vox scene", 1 << 17, |assets, count| vox(assets, 1, count.div_ceil(4096), 4096))
        .usually(8192),
];
