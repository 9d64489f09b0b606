//! Every kind of asset through CBOR: whole, from an older or newer writer, and damaged.

use std::fmt::Debug;

use fastrand::Rng;
use maquette_format::*;

use crate::properties::{any, table};

fn level(random: &mut Rng) -> Level {
    let mut level = Level::default();
    level.environment = any(random);
    let node = |at: u32| LevelNode { id: at.to_string(), parent: at.checked_sub(1), properties: any(random) };
    level.nodes = (0..3).map(node).collect();
    level
}

fn construct(random: &mut Rng) -> Construct {
    let mut construct = Construct::default();
    construct.nodes = level(random).nodes;
    construct
}

fn model() -> Model {
    let mut model = Model::default();
    let node = ModelNode {
        name: "a".into(),
        parts: vec![ModelPart::default()],
        skin: Some(0),
        ..ModelNode::default()
    };
    model.nodes = vec![node.clone(), ModelNode { parent: Some(0), light: Some(Light::sun(2.0)), ..node }];
    (model.meshes, model.slots) = (vec!["a#mesh/a".into()], vec![MaterialSlot::default()]);
    model.skeleton = Some("a#skeleton/a".into());
    model
}

fn clip() -> Clip {
    let mut clip = Clip::default();
    let (times, values) = (vec![0.0, 1.0].into(), vec![0.5; 6].into());
    (clip.duration, clip.curves) =
        (1.0, vec![Curve { node: "a".into(), width: 3, times, values, ..Curve::default() }]);
    clip
}

fn input_map() -> InputMap {
    InputMap { actions: [("jump", Binding::read_all(&["key:space"].into()).unwrap())].into_iter().collect() }
}

fn sky() -> Sky {
    let mut sky = Sky::default();
    (sky.size, sky.encoding, sky.mips) = (1, ImageEncoding::Rgba16Float, vec![vec![0; 48].into()]);
    sky
}

fn audio() -> Audio {
    let mut audio = Audio::from_frames(8000, [[0.0; 2]; 50]);
    (audio.encoding, audio.data) = (AudioEncoding::Qoa, vec![0xf7; qoa::byte_count(50, 2)].into());
    audio
}

fn cube() -> Mesh {
    builtin::mesh(&"builtin:cube".into()).unwrap()
}

/// It comes back as it went in, every cut is refused by name, and no altered byte gives a panic.
fn check<T: Cooked + PartialEq + Debug>(asset: T, use_it: fn(&T)) -> Kind {
    let (name, mut random) = (AssetName::new("Art/é"), Rng::with_seed(2));
    let bytes = encode(&name, &asset);
    assert_eq!(decode::<T>(&name, &bytes).unwrap(), asset);
    let header = Header::read(&bytes).unwrap();
    assert_eq!(
        (&*header.kind, header.version, header.name.as_str()),
        (T::KIND.as_str(), T::VERSION, "Art/é")
    );
    for length in 0..bytes.len() {
        assert_eq!(decode::<T>(&name, &bytes[..length]).unwrap_err().file(), Some("Art/é"));
    }
    for _ in 0..3000 {
        let mut altered = bytes.clone();
        for _ in 0..random.usize(1..4) {
            // Half are the heads of strings, lists and maps whose length takes eight bytes.
            let byte = if random.bool() { random.u8(..) } else { random.u8(2..6) << 5 | 27 };
            altered[random.usize(..bytes.len())] = byte;
        }
        decode::<T>(&name, &altered).iter().for_each(use_it);
    }
    T::KIND
}

#[test]
fn every_kind_survives_the_round_trip_and_no_damage_panics() {
    let (random, unlit) = (&mut Rng::with_seed(5), AssetName::new(builtin::UNLIT));
    let shader =
        shader_form::compile(&unlit, builtin::shader_source(&unlit).unwrap(), &mut |_| unreachable!());
    let skin = Skin { joints: vec![0], inverse_binds: vec![[1.0; 16]].into() };
    let checked = [
        check(cube(), |mesh| {
            (0..mesh.triangle_count())
                .for_each(|at| _ = mesh.triangle(at).map(|vertex| mesh.positions()[vertex]))
        }),
        check(Image::rgba8(2, 1, ColorSpace::Linear, vec![7; 8]), |image| _ = image.mips[0][0]),
        check(sky(), |sky| _ = sky.mips[0][47]),
        check(shader.unwrap(), |shader| assert!(shader.streams.iter().all(|stream| stream.width <= 4))),
        check(Skeleton { joints: vec![Joint::default()], skins: vec![skin] }, |skeleton| {
            skeleton
                .skins
                .iter()
                .flat_map(|skin| &skin.joints)
                .for_each(|&joint| _ = &skeleton.joints[joint as usize]);
        }),
        check(clip(), |clip| clip.curves.iter().for_each(|curve| _ = curve.values[curve.times.len() - 1])),
        check(Font::new(b"OTTO and its tables".into()), |font| _ = font.data[3]),
        check(audio(), |audio| {
            let mut reader = AudioReader::at(audio, 25);
            assert_eq!(
                std::iter::from_fn(|| reader.read(audio)).count(),
                (audio.frames as usize).saturating_sub(25)
            );
        }),
        check(any::<Material>(random), |material| _ = material.over(material)),
        check(model(), |model| {
            model
                .nodes
                .iter()
                .flat_map(|node| &node.parts)
                .for_each(|part| _ = &model.meshes[part.mesh as usize])
        }),
        check(construct(random), |construct| {
            construct
                .nodes
                .iter()
                .filter_map(|node| node.parent)
                .for_each(|at| _ = &construct.nodes[at as usize])
        }),
        // The types of these two are in the crate for voxels, and so are their tests.
        Kind::Voxels,
        Kind::Region,
        check(Script::new("return { é = 1 }"), |script| _ = script.source().len()),
        check(level(random), |level| {
            level.nodes.iter().filter_map(|node| node.parent).for_each(|at| _ = &level.nodes[at as usize])
        }),
        check(any::<Game>(random), |game| assert!(game.window.size.min_element() > 0)),
        check(input_map(), |map| {
            assert!(map.actions.iter().flat_map(|action| action.1).all(|binding| binding.scale.is_finite()))
        }),
    ];
    assert_eq!(checked, Kind::ALL);
}

#[test]
fn random_levels_come_back_exactly() {
    let (name, mut random) = (AssetName::new("a"), Rng::with_seed(6));
    for level in (0..200).map(|_| level(&mut random)) {
        assert_eq!(decode::<Level>(&name, &encode(&name, &level)).unwrap(), level);
    }
}

fn decode_value<T: Cooked>(value: &Value) -> Result<T> {
    // Versions and indices are integers in CBOR, where a `Value` would write floats.
    let mut bytes = minicbor_serde::to_vec(value).unwrap();
    let at = bytes.windows(7).position(|window| window == b"version").unwrap() + 7;
    bytes.splice(at..at + 5, [value.get("version").unwrap().as_number().unwrap() as u8]);
    decode(&"a".into(), &bytes)
}

#[test]
fn an_added_field_is_skipped_and_a_missing_one_takes_its_default() {
    let later = || ("later", table([("list", [1, 2].into())]));
    let node = table([("id", "a".into()), later(), ("properties", table([later(), ("scale", 2.into())]))]);
    let written = table([later(), ("nodes", [node].into()), ("kind", "level".into()), ("version", 1.into())]);
    let level: Level = decode_value(&written).unwrap();
    let expected =
        LevelNode { id: "a".into(), parent: None, properties: NodeDesc::new().scale(glam::Vec3::splat(2.0)) };
    assert_eq!((level.environment, level.nodes), (Environment::default(), vec![expected]));

    let mut bytes = encode(&"a".into(), &cube());
    let at = bytes.windows(8).position(|window| window == b"topology").unwrap();
    bytes[at..at + 8].copy_from_slice(b"anything");
    assert_eq!(decode::<Mesh>(&"a".into(), &bytes).unwrap(), cube());
}

#[test]
fn a_newer_version_or_another_kind_is_refused_by_name() {
    let written = |version: u32| table([("kind", "level".into()), ("version", version.into())]);
    let problem = decode_value::<Level>(&written(2)).unwrap_err();
    assert_eq!((problem.kind(), problem.file()), (ProblemKind::Unsupported, Some("a")));
    assert!(decode_value::<Model>(&written(1)).unwrap_err().cause().contains("\"level\""));
}

#[test]
fn values_nested_without_end_are_refused() {
    let mut bytes = b"\xa3\x64kind\x68material\x67version\x01\x66params".to_vec();
    bytes.extend([0x81; 1_000_000].iter().chain(&[0]));
    assert!(decode::<Material>(&"a".into(), &bytes).unwrap_err().cause().contains("too deeply"));
}
