//! Mods that no cooker made: their checksums fit, and their assets claim anything.

use maquette::{Backend, Engine};
use maquette_bundle::{Blob, Bundle, Role, Writer};
use maquette_format::{AssetName, Image, Level, Mesh, ProblemKind, Shader, encode};
use serde_json::json;

use super::*;

/// Each needs a file of its own, because a mounted bundle must not be written into.
fn forge(path: PathBuf, name: &AssetName, bytes: Vec<u8>) -> PathBuf {
    let mut writer = Writer::new(fs::File::create_new(&path).unwrap(), Role::Mod, [0; 16], [0; 16]).unwrap();
    writer.add(name, "", &Blob::new(bytes)).unwrap().unwrap();
    writer.finish().unwrap();
    path
}

/// A triangle with a skin of two joints, a morph target, a custom property, and a clip that drives them.
fn write_creature(game: &Game) {
    let floats = [0_f32, 0., 0., 1., 0., 0., 0., 1., 0., 0., 0.5, 1.];
    let weights = [0.5_f32, 0.5, 0., 0.].repeat(3);
    let numbers = floats.iter().chain(&weights).flat_map(|number| number.to_le_bytes());
    game.write("creature.bin", numbers.chain([0, 1, 0, 0].repeat(3)).collect::<Vec<_>>());
    let accessor = |offset: u32, component: u32, shape: &str| json!({ "bufferView": 0, "byteOffset": offset, "componentType": component, "count": 3, "type": shape });
    let attributes = json!({ "POSITION": 0, "WEIGHTS_0": 2, "JOINTS_0": 3 });
    let model = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0, 1] }],
        "nodes": [{ "mesh": 0, "skin": 0 }, { "name": "Hip", "children": [2] }, { "name": "Hand", "extras": { "heat": 1 } }],
        "skins": [{ "joints": [1, 2] }],
        "meshes": [{ "primitives": [{ "attributes": attributes, "targets": [{ "POSITION": 0 }] }], "weights": [0.5] }],
        "animations": [{
            "samplers": [{ "input": 1, "output": 0 }, { "input": 1, "output": 1 }],
            "channels": [
                { "sampler": 0, "target": { "node": 2, "path": "translation" } },
                { "sampler": 1, "target": { "node": 0, "path": "weights" } },
            ],
        }],
        "accessors": [
            accessor(0, 5126, "VEC3"), accessor(36, 5126, "SCALAR"), accessor(48, 5126, "VEC4"), accessor(96, 5121, "VEC4"),
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 108 }],
        "buffers": [{ "uri": "creature.bin", "byteLength": 108 }],
    });
    game.write("creature.gltf", model.to_string());
}

#[test]
fn no_cut_or_altered_asset_stops_the_engine() {
    let (game, mut random) = (staged(), fastrand::Rng::with_seed(4));
    write_creature(&game);
    let nodes = "creature = { model = 'creature.gltf', animation = { clip = '@0', time = 0.3 } }
        lamp = { parent = 'creature', joint = 'Hand', light = { kind = 'spot', range = 3 } }
        ball = { construct = 'ball.construct.toml' }";
    game.write(LEVEL, format!("{STAGE}{nodes}"));
    game.write(
        "ball.construct.toml",
        "[nodes.a]\n[nodes.b]\nparent = 'a'\nmesh = 'builtin:cube'\nmaterial = 'c.material.toml'",
    );
    game.write("c.material.toml", "shader = 'c.wgsl'\nparams.glow = 1");
    let shader = "struct Streams { uv: vec2f } struct Params { glow: f32 }
        fn surface(in: Streams, p: Params) -> Surface { var s = default_surface(); s.metallic = p.glow * in.uv.x; return s; }";
    game.write("c.wgsl", shader);
    done(&game, "pack --out game.bundle");

    let path = game.root().join("game.bundle");
    let (bundle, mut engine) = (Bundle::open(&path).unwrap(), Engine::with_backend(Backend::Noop));
    let entries: Vec<_> = bundle.entries().skip(1).map(Result::unwrap).collect();
    let rounds = std::env::var("MAQUETTE_SWEEP").map_or(600, |rounds| rounds.parse().unwrap());
    let (mut accepted, mut blamed) = (0, 0);
    engine.set_size(16, 16);
    for round in 0..rounds {
        let entry = entries[round % entries.len()];
        let mut bytes = entry.read().unwrap().into_owned();
        let at = random.usize(..bytes.len());
        match random.u8(..8) {
            0 => bytes.truncate(at),
            1..4 => bytes[at] ^= 1 << random.u8(..8),
            // Small numbers, empty and endless lists, null, and the exponents of huge floats.
            _ => bytes[at] = random.choice([0, 1, 2, 3, 23, 0x80, 0x9f, 0xf6, 0x7e, 0xfe, 0xff]).unwrap(),
        }
        let forged = forge(game.root().join(format!("{round}.forged")), &entry.name(), bytes);
        let scene = engine.scene();
        scene.clear();
        *scene.assets() = maquette::Assets::default();
        [&path, &forged].into_iter().for_each(|path| scene.assets().mount(path).unwrap());
        let loaded = scene.load_level(LEVEL);
        engine.tick();
        engine.draw().unwrap();
        let problems = [engine.scene().take_problems(), Vec::from_iter(loaded.err())].concat();
        accepted += usize::from(problems.is_empty());
        blamed += usize::from(problems.iter().any(|problem| problem.to_string().contains(".forged")));
    }
    assert!(accepted > rounds / 10 && blamed > rounds / 10, "{accepted} accepted, {blamed} blamed");
}

#[test]
fn claims_past_the_limits_are_refused_with_the_bundle_s_name() {
    fn refusal<T: maquette::AssetKind>(bytes: Vec<u8>) -> maquette::Problem {
        let (folder, mut assets) = (tempfile::tempdir().unwrap(), maquette::Assets::default());
        assets.mount(forge(folder.path().join("evil.bundle"), &"a".into(), bytes)).unwrap();
        let problem = assets.load::<T>("a").unwrap_err();
        assert!(
            problem.file().unwrap().ends_with("evil.bundle") && problem.cause().starts_with("\"a\""),
            "{problem}"
        );
        problem
    }
    // A bundle of a few kilobytes, whose empty nodes would take tens of gigabytes.
    let start = b"\xa3\x64kind\x65level\x67version\x01\x65nodes\x9f";
    let nodes = refusal::<Level>([&start[..], &vec![0xa0; 40_000_000], b"\xff"].concat());
    assert!(nodes.kind() == ProblemKind::Limit && nodes.cause().contains("lists"), "{nodes}");

    let mut shader = Shader::default();
    shader.source = format!("const a = {}1{};", "(".repeat(100_000), ")".repeat(100_000));
    assert!(refusal::<Shader>(encode(&"a".into(), &shader)).cause().contains("nests too deeply"));
    shader.source = "@group(0) @binding(0) var<storage> theirs: array<u32>;".into();
    assert!(refusal::<Shader>(encode(&"a".into(), &shader)).cause().contains("bindings"));

    let mut mesh = Mesh::triangles().stream::<3>("position", [[0.0; 3]; 3]);
    let streams = vec![mesh.streams[0].clone(); 65];
    mesh.morphs = vec![maquette_format::MorphTarget { streams, ..Default::default() }];
    assert!(refusal::<Mesh>(encode(&"a".into(), &mesh)).cause().contains("streams in a morph"));
    let image = Image::rgba8(16384, 16384, maquette::ColorSpace::Srgb, vec![0; 4]);
    assert!(refusal::<Image>(encode(&"a".into(), &image)).cause().contains("bytes"));
}

#[test]
fn an_asset_with_an_added_and_a_missing_field_loads_from_a_bundle() {
    let (folder, mut assets) = (tempfile::tempdir().unwrap(), maquette::Assets::default());
    let image = Image::rgba8(1, 1, maquette::ColorSpace::Srgb, vec![1, 2, 3, 4]);
    let mut bytes = encode(&"a".into(), &image);
    let at = bytes.windows(6).position(|window| window == b"filter").unwrap();
    bytes[at..][..6].copy_from_slice(b"future");
    assets.mount(forge(folder.path().join("later.bundle"), &"a".into(), bytes)).unwrap();
    assert_eq!(*assets.load::<Image>("a").unwrap().get(), image);
}
