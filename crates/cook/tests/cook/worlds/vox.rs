//! MagicaVoxel files.

use std::fs;

use fastrand::Rng;
use glam::{DAffine3, DMat3, DVec3, IVec3};
use maquette_core::color::linear_to_srgb;
use maquette_format::Result;
use maquette_voxel::{BlockState, Opacity};

use super::{Blocks, Cooked, Folder, assert_refused, spoil};

const SIZE: [i32; 3] = [3, 4, 5];
const VOXELS: [[u8; 4]; 4] = [[0, 0, 0, 1], [2, 0, 0, 2], [0, 3, 0, 216], [1, 2, 4, 255]];

fn ints(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn dictionary(pairs: &[(&str, &str)]) -> Vec<u8> {
    let texts = pairs.iter().flat_map(|&(key, value)| [key, value]);
    let texts = texts.flat_map(|text| [ints(&[text.len() as i32]), text.into()].concat());
    ints(&[pairs.len() as i32]).into_iter().chain(texts).collect()
}

fn chunk(id: &str, parts: &[Vec<u8>]) -> Vec<u8> {
    [id.into(), ints(&[parts.concat().len() as i32, 0]), parts.concat()].concat()
}

fn model(voxels: &[[u8; 4]]) -> Vec<u8> {
    [chunk("SIZE", &[ints(&SIZE)]), chunk("XYZI", &[ints(&[voxels.len() as i32]), voxels.concat()])].concat()
}

fn transform(id: i32, child: i32, layer: i32, own: &[(&str, &str)], frame: &[(&str, &str)]) -> Vec<u8> {
    chunk("nTRN", &[ints(&[id]), dictionary(own), ints(&[child, -1, layer, 1]), dictionary(frame)])
}

fn group(id: i32, children: &[i32]) -> Vec<u8> {
    chunk("nGRP", &[ints(&[id, 0, children.len() as i32]), ints(children)])
}

fn shape(id: i32, model: i32) -> Vec<u8> {
    chunk("nSHP", &[ints(&[id, 0, 1, model, 0])])
}

fn file(chunks: &[Vec<u8>]) -> Vec<u8> {
    let children = chunks.concat();
    ["VOX ".into(), ints(&[200]), "MAIN".into(), ints(&[0, children.len() as i32]), children].concat()
}

fn cook(bytes: &[u8]) -> Result<Cooked> {
    let folder = Folder::new();
    Cooked::of(&folder.write("a.vox", bytes).path("a.vox"))
}

/// With Z up, `place` takes a voxel's middle to where it lands.
fn placed(place: DAffine3) -> Blocks {
    let block = |[x, y, z, index]: [u8; 4]| {
        let cell = place.transform_point3(DVec3::new(x.into(), y.into(), z.into()) + 0.5).floor().as_ivec3();
        ([cell.x, cell.z, -1 - cell.y], BlockState::Color(index))
    };
    VOXELS.map(block).into()
}

fn color_of(cooked: &Cooked, at: [i32; 3]) -> [u8; 3] {
    [0, 1, 2].map(|channel| (linear_to_srgb(cooked.kind_at(at).color[channel]) * 255.0).round() as u8)
}

#[test]
fn a_file_without_a_scene_or_a_palette_is_its_first_model_in_the_default_colours() {
    let cooked =
        cook(&file(&[chunk("NOTE", &[ints(&[7])]), model(&VOXELS), model(&[[1, 1, 1, 9]])])).unwrap();
    cooked.assert_is(&placed(DAffine3::IDENTITY));
    let colors = [[0, 0, -1], [2, 0, -1], [0, 0, -4], [1, 4, -3]].map(|at| color_of(&cooked, at));
    assert_eq!(colors, [[0xff; 3], [0xff, 0xff, 0xcc], [0xee, 0, 0], [0x11; 3]]);
}

#[test]
fn all_48_turns_compose_through_groups_and_what_is_hidden_is_left_out() {
    let mut random = Rng::with_seed(6);
    let turns = (0..128).filter_map(|bits: usize| {
        let (first, second) = (bits & 3, bits >> 2 & 3);
        let third = (0..3)
            .find(|it| ![first, second].contains(it))
            .filter(|_| first != second && first.max(second) < 3)?;
        let row = |row: usize| {
            DVec3::AXES[[first, second, third][row]] * if bits >> (4 + row) & 1 == 1 { -1.0 } else { 1.0 }
        };
        Some((bits.to_string(), DMat3::from_cols(row(0), row(1), row(2)).transpose()))
    });
    let turns: Vec<_> = turns.collect();
    assert_eq!(turns.len(), 48);

    let (mut chunks, mut wanted) =
        (vec![model(&[[0, 0, 0, 7]]), model(&VOXELS), shape(2, 1), shape(3, 0)], Blocks::new());
    for (at, outer) in (0..).zip(&turns) {
        let (inner, id) = (&turns[random.usize(..48)], 10 + 3 * at);
        let (far, near) =
            (IVec3::new(at * 40 - 900, -at, 3), IVec3::new(random.i32(-6..6), 5, random.i32(-6..6)));
        let [far_text, near_text] = [far, near].map(|it| format!("{} {} {}", it.x, it.y, it.z));
        chunks.push(transform(id, id + 1, 0, &[], &[("_r", &outer.0), ("_t", &far_text)]));
        chunks.push(group(id + 1, &[id + 2, 4, 5]));
        chunks.push(transform(id + 2, 2, 0, &[], &[("_t", &near_text), ("_r", &inner.0)]));
        let step = |turn, offset: IVec3| DAffine3::from_mat3_translation(turn, offset.as_dvec3());
        wanted.extend(placed(
            step(outer.1, far) * step(inner.1, near) * step(DMat3::IDENTITY, -(IVec3::from(SIZE) / 2)),
        ));
    }
    chunks.extend([
        transform(0, 1, -1, &[], &[]),
        group(1, &Vec::from_iter((0..48).map(|at| 10 + 3 * at))),
        transform(4, 3, 0, &[("_hidden", "1")], &[]),
        transform(5, 3, 6, &[], &[]),
        chunk("LAYR", &[ints(&[6]), dictionary(&[("_hidden", "1")]), ints(&[-1])]),
    ]);
    cook(&file(&chunks)).unwrap().assert_is(&wanted);
}

#[test]
fn the_palette_and_the_materials_decide_the_look() {
    let material = |index, pairs| chunk("MATL", &[ints(&[index]), dictionary(pairs)]);
    let cooked = cook(&file(&[
        model(&VOXELS),
        chunk("RGBA", &[(0..=255).flat_map(|at| [at, 255 - at, 9, 0]).collect()]),
        material(1, &[("_type", "_emit"), ("_emit", "0.5"), ("_flux", "3")]),
        material(2, &[("_type", "_glass"), ("_trans", "0.5"), ("_rough", "0.25")]),
        material(216, &[("_type", "_diffuse"), ("_rough", "0.1")]),
    ]));
    let cooked = cooked.unwrap();
    assert_eq!([color_of(&cooked, [0, 0, -1]), color_of(&cooked, [1, 4, -3])], [[0, 255, 9], [254, 1, 9]]);
    let look = |at| {
        let kind = cooked.kind_at(at);
        (kind.glow, kind.opacity, kind.color[3], kind.roughness)
    };
    assert_eq!(look([0, 0, -1]), (2.0, Opacity::Opaque, 1.0, 0.9));
    assert_eq!(look([2, 0, -1]), (0.0, Opacity::Transparent, 0.6, 0.25));
    assert_eq!(look([0, 0, -4]), (0.0, Opacity::Opaque, 1.0, 0.9));
}

#[test]
fn the_corpus_has_its_colours() {
    let Some(folder) = maquette_testing::corpus().map(|corpus| corpus.join("worlds")) else { return };
    let expected: serde_json::Value =
        serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
    let mut count = 0;
    for world in expected["worlds"].as_array().unwrap().iter().filter(|world| world["format"] == "vox") {
        let cooked = Cooked::of(&folder.join(world["path"].as_str().unwrap())).unwrap();
        for probe in world["probes"].as_array().unwrap().iter().filter(|probe| !probe["rgba"].is_null()) {
            let at = ["x", "y", "z"].map(|axis| probe[axis].as_i64().unwrap() as i32);
            assert_eq!(
                color_of(&cooked, at),
                [0, 1, 2].map(|channel| probe["rgba"][channel].as_u64().unwrap() as u8)
            );
            count += 1;
        }
    }
    assert!(count > 50);
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let scene = |nodes: &[Vec<u8>]| file(&[&[model(&VOXELS)], nodes].concat());
    let moved = |frame| scene(&[transform(0, 1, 0, &[], frame), shape(1, 0)]);
    let doubling = |levels: i32, leaf: Vec<u8>| {
        file(&Vec::from_iter((0..levels).map(|id| group(id, &[id + 1; 2])).chain([leaf, shape(levels, 0)])))
    };
    for (bytes, words) in [
        (Vec::new(), "not a MagicaVoxel file"),
        (scene(&[])[..40].into(), "cut short"),
        (
            file(&[chunk("SIZE", &[ints(&SIZE)]), chunk("XYZI", &[ints(&[i32::MAX])])]),
            "XYZI chunk is incomplete",
        ),
        (scene(&[group(0, &[1]), group(1, &[0])]), "holds itself"),
        (scene(&[group(0, &[9])]), "lacks node 9"),
        (scene(&[shape(0, -1)]), "lacks model -1"),
        (moved(&[("_r", "0")]), "bad transform"),
        (moved(&[("_t", "1 2")]), "bad transform"),
        (moved(&[("_t", "2147483647 0 0")]), "outside the world"),
        (doubling(60, model(&VOXELS)), "more than 1048576 nodes"),
        (doubling(18, model(&[[1; 4]; 2000])), "more than 268435456 voxels"),
    ] {
        assert_refused(cook(&bytes), &["a.vox", words]);
    }
}

#[test]
fn no_cut_or_altered_file_panics() {
    let whole = file(&[
        model(&VOXELS),
        transform(0, 1, -1, &[], &[("_t", "1 -20 3"), ("_r", "17")]),
        group(1, &[2, 3]),
        transform(2, 3, 0, &[("_name", "a")], &[("_r", "98")]),
        shape(3, 0),
        chunk("MATL", &[ints(&[1]), dictionary(&[("_type", "_emit"), ("_emit", "0.5")])]),
    ]);
    let mut random = Rng::with_seed(7);
    let errors = Vec::from_iter((0..120).filter_map(|_| cook(&spoil(&whole, &mut random)).err()));
    assert!((40..120).contains(&errors.len()), "{} were refused", errors.len());
    assert_eq!(errors.iter().find(|error| error.cause().contains("a bug")), None);
}
