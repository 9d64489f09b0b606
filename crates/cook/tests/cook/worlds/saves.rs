//! Minecraft saves that are whole.

use std::fs;

use fastrand::Rng;
use glam::IVec3;
use maquette_testing::{
    nbt::{Nbt, compound},
    saves::{Layout, Record, Save, gzip, pack_indices, region_file, zlib},
};
use maquette_voxel::{BlockBox, MarkerKind, WorldFormat};

use super::{Blocks, Folder, assert_refused, assert_same, blocks_of};

pub const LAYOUTS: [Layout; 5] =
    [Layout::McRegion, Layout::Numeric, Layout::Straddling, Layout::Padded, Layout::Modern];

/// Blocks in the four columns around the origin. The lowest section of each has `kinds` different ones or fewer.
pub fn scatter(layout: Layout, kinds: u32, count: u32, random: &mut Rng) -> Save {
    let mut save = Save::default();
    let heights = match layout {
        Layout::McRegion => 0..128,
        Layout::Modern => -64..320,
        _ => 0..256,
    };
    for _ in 0..count {
        let kind = random.u32(..kinds);
        let block = match layout {
            Layout::McRegion | Layout::Numeric => format!("{}:{}", 1 + kind * 37 % 252, random.u8(..16)),
            _ => format!("oak_stairs[facing=east,serial={kind}]"),
        };
        let y = if random.u8(..16) == 0 {
            random.i32(heights.clone())
        } else {
            heights.start + random.i32(0..16)
        };
        save.set([random.i32(-16..16), y, random.i32(-16..16)], &block);
    }
    save
}

/// In blocks of 1,000 bytes, of which every other one is stored.
pub fn lz4(bytes: &[u8]) -> Record {
    let mut out = Vec::new();
    for (at, block) in bytes.chunks(1000).chain([&[][..]]).enumerate() {
        let is_stored = at % 2 == 1 || block.is_empty();
        let packed = if is_stored { block.to_vec() } else { lz4_flex::block::compress(block) };
        let checksum =
            if block.is_empty() { 0 } else { xxhash_rust::xxh32::xxh32(block, 0x9747_b28c) << 4 >> 4 };
        out.extend(b"LZ4Block".iter().chain(&[if is_stored { 0x16 } else { 0x26 }]));
        out.extend([packed.len() as u32, block.len() as u32, checksum].map(u32::to_le_bytes).concat());
        out.extend(packed);
    }
    (4, out)
}

fn with_chunk(chunk: &Nbt) -> Folder {
    let folder = Folder::new();
    folder.write("world/region/r.0.0.mca", region_file([([0, 0], zlib(&chunk.to_bytes()))]));
    folder
}

#[test]
fn every_layout_gives_back_its_blocks_at_every_width_of_index() {
    let mut random = Rng::with_seed(1);
    for (layout, kinds) in
        LAYOUTS.into_iter().flat_map(|layout| [3, 20, 100, 3000].map(|kinds| (layout, kinds)))
    {
        let (folder, save) = (Folder::new(), scatter(layout, kinds, 12_000, &mut random));
        save.write(&folder.save(), layout);
        let (cooked, blocks) = (folder.cook().unwrap(), blocks_of(&save));
        cooked.assert_is(&blocks);
        let format = match layout {
            Layout::McRegion => WorldFormat::McRegion,
            Layout::Numeric => WorldFormat::AnvilNumeric,
            _ => WorldFormat::AnvilNamed,
        };
        let bounds = blocks.keys().map(|&at| BlockBox::at(at.into())).reduce(BlockBox::union);
        let found = &cooked.voxels;
        assert_eq!(
            (found.format, found.columns, found.bounds(), found.origin),
            (format, 4, bounds, IVec3::ZERO)
        );
    }
}

#[test]
fn one_file_can_mix_layouts_and_compressions_and_stale_files_are_passed_over() {
    let (folder, mut wanted, mut records) = (Folder::new(), Blocks::new(), Vec::new());
    let packers: [fn(&[u8]) -> Record; 4] = [gzip, zlib, |bytes| (3, bytes.into()), lz4];
    for (x, layout) in (-32..).zip(LAYOUTS) {
        for z in 0..8 {
            let mut save = Save::default();
            let block = if layout <= Layout::Numeric { "35:14" } else { "red_wool" };
            save.fill([x * 16, 16, z * 16], [x * 16 + 15, 31, z * 16 + 15], block)
                .set([x * 16 + 3, z, z * 16], block);
            let (mut method, mut payload) = packers[z as usize % 4](&save.chunk([x, z], layout).to_bytes());
            if z >= 4 {
                folder.write(&format!("world/region/c.{x}.{z}.mcc"), std::mem::take(&mut payload));
                method |= 128;
            }
            records.push(([x, z], (method, payload)));
            wanted.extend(blocks_of(&save));
        }
    }
    let file = region_file(records.into_iter().rev());
    let unpadded = file.len() - file.iter().rev().take_while(|byte| **byte == 0).count() + 4;
    folder.write("world/region/r.-1.0.mca", &file[..unpadded]).write("world/region/r.7.7.mca", "");
    for ignored in ["region/r.3.3.mcr", "entities/r.3.3.mca", "region/r.03.3.mca", "region/r.3.3.mca.backup"]
    {
        folder.write(&format!("world/{ignored}"), &file);
    }
    let cooked = folder.cook().unwrap();
    cooked.assert_is(&wanted);
    assert_eq!((cooked.voxels.format, cooked.voxels.columns), (WorldFormat::AnvilNamed, 40));
}

#[test]
fn indices_may_be_wider_than_needed_and_palettes_may_be_spelt_the_newest_way() {
    let mut save = Save::default();
    save.set([1, 0, 0], "stone").set([15, 15, 15], "torch[a=b]");
    let mut indices = [0; 4096];
    (indices[1], indices[4095]) = (1, 2);
    for (layout, bits) in [(Layout::Straddling, 7), (Layout::Padded, 5), (Layout::Padded, 9)] {
        let mut chunk = save.chunk([0, 0], layout);
        *chunk.at("Level/Sections/0/BlockStates") = pack_indices(&indices, bits, layout == Layout::Padded);
        with_chunk(&chunk).cook().unwrap().assert_is(&blocks_of(&save));
    }
    let mut chunk = save.chunk([0, 0], Layout::Modern);
    let torch = compound([("id", "minecraft:torch".into()), ("properties", compound([("a", "b".into())]))]);
    let bare = |name: &str| compound([("", name.into())]);
    *chunk.at("sections/0/block_states/palette") =
        Nbt::List(vec![bare("cave_air"), bare("minecraft:stone"), torch]);
    with_chunk(&chunk).cook().unwrap().assert_is(&blocks_of(&save));
    *chunk.at("sections/0/block_states/palette") = Nbt::List(["air", "stone", "torch"].map(Nbt::from).into());
    with_chunk(&chunk).cook().unwrap().assert_is(&blocks_of(save.set([15, 15, 15], "torch")));
}

#[test]
fn islands_far_apart_keep_their_integers_and_the_origin_follows_what_matters() {
    const FAR: i32 = 29_999_999;
    let origin_of = |places: &[[i32; 3]], spawn, settings| {
        let (folder, mut save) = (Folder::new(), Save { spawn, ..Save::default() });
        places.iter().for_each(|at| _ = save.set(*at, "stone"));
        save.write(&folder.save(), Layout::Modern);
        let cooked = folder.settings(settings).cook().unwrap();
        cooked.assert_is(&blocks_of(&save));
        cooked.voxels.origin.to_array()
    };
    let (islands, corner) =
        ([[5, 64, 5], [FAR, 70, -FAR], [-FAR, -3, FAR]], |at: i32| at.div_euclid(512) * 512);
    assert_eq!(origin_of(&islands, [0, 64, 0], ""), [0; 3]);
    assert_eq!(origin_of(&islands, [FAR, 71, -FAR], ""), [corner(FAR), 0, corner(-FAR)]);
    assert_eq!(origin_of(&islands[2..], [0, 64, 0], ""), [corner(-FAR), 0, corner(FAR)]);
    assert_eq!(origin_of(&[[-32_768, 64, 32_768]], [0; 3], ""), [0; 3]);
    assert_eq!(origin_of(&[[100, 64, 32_769]], [0; 3], ""), [0, 0, 32_768]);
    assert_eq!(origin_of(&islands, [0; 3], "origin = [29999999, 70, -29999999]"), [FAR, 70, -FAR]);
}

#[test]
fn a_crop_keeps_exactly_its_box() {
    let (folder, mut random) = (Folder::new(), Rng::with_seed(2));
    let mut save = scatter(Layout::Modern, 5, 6000, &mut random);
    (save.spawn, save.signs) =
        ([-9, -60, 0], vec![([2, -60, 2], ["in", "", "", ""]), ([2, -40, 2], ["out"; 4])]);
    save.write(&folder.save(), Layout::Modern);
    // Nothing outside the box is read.
    folder.write("world/region/r.5.5.mca", "damaged");
    let cooked = folder.settings("crop = { min = [0, -62, -3], max = [9, -50, 20] }").cook().unwrap();
    let (mut wanted, kept) =
        (blocks_of(&save), BlockBox { min: [0, -62, -3].into(), max: [9, -50, 20].into() });
    wanted.retain(|at, _| kept.contains((*at).into()));
    cooked.assert_is(&wanted);
    assert_eq!(Vec::from_iter(cooked.voxels.markers.iter().map(|it| &*it.name)), ["in"]);
    assert_eq!(cooked.voxels.columns, 2);

    assert_refused(
        folder.settings("crop = { min = [0, 9, 0], max = [9, 0, 9] }").cook(),
        &["crop", "no block"],
    );
    assert_refused(folder.settings("crop.min = [0.5, 0, 0]").cook(), &["maquette.toml:2", "whole numbers"]);
    assert_refused(folder.settings("origin = [40000000, 0, 0]").cook(), &["origin", "outside"]);
}

#[test]
fn a_dimension_is_found_in_either_layout_of_folders() {
    let folder = Folder::new();
    let places = [
        ("overworld", ""),
        ("Nether", "DIM-1"),
        ("minecraft:the_end", "dimensions/minecraft/the_end"),
        ("pack:moon", "dimensions/pack/moon"),
        ("DIM7", "DIM7"),
    ];
    let saves = Vec::from_iter((0..).zip(places).map(|(x, (_, inside))| {
        let mut save = Save::default();
        save.set([x, 0, 0], "stone").write(&folder.save().join(inside), Layout::Modern);
        save
    }));
    for ((name, inside), save) in places.into_iter().zip(&saves) {
        let cooked = folder.settings(&format!("dimension = '{name}'")).cook().unwrap();
        cooked.assert_is(&blocks_of(save));
        assert_eq!(cooked.voxels.marker("spawn").is_some(), inside.is_empty());
    }
    assert_refused(
        folder.settings("dimension = 'nehter'").cook(),
        &["no dimension", "did you mean \"nether\""],
    );
    assert_refused(folder.settings("dimension = '../world/DIM7'").cook(), &["no dimension", "pack:moon"]);
    fs::rename(folder.save().join("DIM7"), folder.save().join("dimensions/minecraft/overworld")).unwrap();
    folder.settings("").cook().unwrap().assert_is(&blocks_of(&saves[4]));
}

#[test]
fn the_spawn_point_and_signs_become_markers() {
    for layout in LAYOUTS {
        let signs = vec![
            ([-3, 9, -20], ["", " §cTür 🚪", "north", ""]),
            ([-4, 9, -20], [""; 4]),
            ([-5, 1, -20], ["12"; 4]),
        ];
        let (folder, mut save) = (Folder::new(), Save { spawn: [-7, 64, 300], signs, ..Save::default() });
        save.set([-3, 8, -20], if layout <= Layout::Numeric { "1" } else { "stone" })
            .write(&folder.save(), layout);
        let voxels = folder.cook().unwrap().voxels;
        let found = Vec::from_iter(voxels.markers.iter().map(|it| (it.kind, &*it.name, it.block.to_array())));
        let [spawn, sign] = [MarkerKind::Spawn, MarkerKind::Sign];
        assert_eq!(
            found,
            [(spawn, "spawn", save.spawn), (sign, "Tür 🚪", [-3, 9, -20]), (sign, "12", [-5, 1, -20])]
        );
        assert_eq!(voxels.marker("tür 🚪 north").unwrap().lines, ["Tür 🚪", "north"]);
    }
}

#[test]
fn formatted_text_and_the_spawn_point_are_read_in_their_newest_forms() {
    let mut save = Save { signs: vec![([1, 2, 3], [""; 4])], ..Save::default() };
    let mut chunk = save.set([0; 3], "stone").chunk([0, 0], Layout::Modern);
    let json = [r#"{"extra":[{"text":"a","extra":["b"]},"c"],"text":""}"#, r#""d""#, "null", "7"];
    *chunk.at("block_entities/0/front_text/messages") = Nbt::List(json.map(Nbt::from).into());
    assert_eq!(with_chunk(&chunk).cook().unwrap().voxels.markers[0].lines, ["abc", "d", "7"]);

    *chunk.at("DataVersion") = Nbt::Int(4440);
    let rich = compound([("extra", Nbt::List(vec!["b".into()])), ("text", "a".into())]);
    *chunk.at("block_entities/0/front_text/messages") =
        Nbt::List(vec![rich, compound([("", r#""d""#.into())])]);
    let spawn = compound([("dimension", "minecraft:overworld".into()), ("pos", Nbt::Ints(vec![4, -5, 6]))]);
    let folder = with_chunk(&chunk);
    folder.write("world/level.dat", gzip(&compound([("Data", compound([("spawn", spawn)]))]).to_bytes()).1);
    let markers = folder.cook().unwrap().voxels.markers;
    assert_eq!(
        (markers[0].block, &markers[1].lines),
        (IVec3::new(4, -5, 6), &vec!["ab".to_owned(), r#""d""#.into()])
    );
}

#[test]
fn an_empty_world_is_no_error() {
    let folder = Folder::new();
    fs::create_dir_all(folder.save().join("region")).unwrap();
    folder.cook().unwrap().assert_is(&Blocks::new());
    fs::remove_dir(folder.save().join("region")).unwrap();
    Save::default().write(&folder.save(), Layout::Modern);
    let cooked = folder.cook().unwrap();
    assert_same(&cooked.blocks(), &Blocks::new());
    assert!(cooked.warnings[0].cause().contains("no region files"));
}
