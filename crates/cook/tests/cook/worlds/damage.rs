//! Saves that are damaged, unfinished, too large, or no saves at all.

use std::{fs, thread, time::Duration};

use fastrand::Rng;
use maquette_cook::cook_lone_file;
use maquette_format::{AssetName, decode};
use maquette_testing::{
    nbt::{Nbt, compound},
    saves::{Layout, Record, Save, gzip, region_file, zlib},
};
use maquette_voxel::{Mesher, Region, Voxels, World};

use super::{
    Cooked, Folder, assert_refused, assert_same, assert_says, blocks_of,
    saves::{LAYOUTS, lz4, scatter},
    spoil,
};

const FILE: &str = "world/region/r.-1.0.mca";

/// One block, in the first column of [`FILE`].
fn survivor() -> (Save, ([i32; 2], Record)) {
    let mut save = Save::default();
    let record = zlib(&save.set([-512, 5, 0], "stone").chunk([-32, 0], Layout::Modern).to_bytes());
    (save, ([-32, 0], record))
}

/// A chunk that has lists `depth` deep in a field of no importance.
fn nested(depth: usize) -> Vec<u8> {
    let mut bytes = compound([("DataVersion", Nbt::Int(3700))]).to_bytes();
    bytes.pop();
    bytes.extend([&[9, 0, 0][..], &[9, 0, 0, 0, 1].repeat(depth - 1), &[0; 6]].concat());
    bytes
}

#[test]
fn a_damaged_chunk_is_skipped_with_its_file_and_place_and_the_rest_loads() {
    let mut whole = Save::default();
    whole.set([0; 3], "stone").set([0, 16, 0], "dirt");
    let changed = |path: &str, value: Nbt| {
        let mut chunk = whole.chunk([0, 0], Layout::Modern);
        *chunk.at(path) = value;
        zlib(&chunk.to_bytes())
    };
    let bytes = whole.chunk([0, 0], Layout::Modern).to_bytes();
    let flipped = |(method, mut payload): Record| {
        payload[40] ^= 1;
        (method, payload)
    };
    let huge = vec![0; (32 << 20) + 1];
    let cases = [
        (flipped(zlib(&bytes)), "cannot be unpacked"),
        (flipped(gzip(&bytes)), "cannot be unpacked"),
        (flipped(lz4(&bytes)), "LZ4"),
        ((127, bytes.clone()), "a mod's own"),
        ((9, bytes.clone()), "unknown method 9"),
        ((130, Vec::new()), "c.-25.1.mcc"),
        (zlib(&bytes[..bytes.len() - 9]), "cut short"),
        (zlib(b"hello"), "not NBT"),
        (zlib(&compound([]).to_bytes()), "no chunk"),
        (zlib(&nested(513)), "512 deep"),
        (zlib(&nested(1_000_000)), "512 deep"),
        (zlib(&[10, 0, 0, 9, 0, 0, 0, 0x7f, 0xff, 0xff, 0xff, 0]), "no known type"),
        (zlib(&[10, 0, 0, 12, 0, 0, 0x7f, 0xff, 0xff, 0xff, 0]), "cut short"),
        (gzip(&huge), "more than 32 MiB"),
        ((4, [&b"LZ4Block\x26"[..], &[0; 4], &[0xff; 8]].concat()), "more than 32 MiB"),
        (changed("sections/1/block_states/data", Nbt::Longs(vec![0; 7])), "7 longs"),
        (changed("sections/1/block_states/data", Nbt::Longs(vec![2; 256])), "not in its palette"),
        (changed("sections/1/block_states/data", Nbt::Double(0.0)), "no blocks"),
        (changed("sections/1/block_states/palette/1/Name", "7:20".into()), "no name"),
        (changed("sections/1/Y", Nbt::Int(1 << 30)), "no height"),
        (
            zlib(&compound([("Level", compound([("Blocks", Nbt::Bytes(vec![1; 9]))]))]).to_bytes()),
            "32768 bytes",
        ),
    ];
    let (folder, (save, kept)) = (Folder::new(), survivor());
    let damaged = (-30..).zip(&cases).map(|(x, (record, _))| ([x, 1], record.clone()));
    folder.write(FILE, region_file(damaged.chain([kept, ([-31, 0], zlib(&nested(512)))])));
    let cooked = folder.cook().unwrap();
    assert_same(&cooked.blocks(), &blocks_of(&save));
    assert_eq!(cooked.warnings.len(), cases.len());
    for (x, (_, cause)) in (-30..).zip(&cases) {
        let place = format!("chunk ({x}, 1), from block x = {}, z = 16", x * 16);
        assert_says(
            cooked.warnings.iter().find(|it| it.cause().contains(&place)).expect(cause),
            &[FILE, cause],
        );
    }
}

#[test]
fn a_damaged_header_or_level_dat_costs_only_what_it_describes() {
    let (folder, (save, kept)) = (Folder::new(), survivor());
    let mut file = region_file([kept]);
    // Into the header, past the end, and at a sector of zeros.
    file[4..16].copy_from_slice(&[0, 0, 1, 1, 0xff, 0xff, 0xff, 0xff, 0, 0, 3, 1]);
    file.resize(4 * 4096, 0);
    folder.write(FILE, &file).write("world/region/r.0.0.mca", &file[..5000]).write("world/level.dat", "junk");
    folder.write("world/region/r.1.0.mca", [0xff; 8192]).write("world/region/r.2000000000.0.mca", &file);
    fs::create_dir(folder.path("world/region/r.2.0.mca")).unwrap();
    let cooked = folder.cook().unwrap();
    assert_same(&cooked.blocks(), &blocks_of(&save));
    let count = |words: &str| cooked.warnings.iter().filter(|it| it.to_string().contains(words)).count();
    let words = [
        "r.-1.0",
        "length is zero",
        "header is cut",
        "level.dat: ",
        "r.1.0",
        "992 more",
        "blocks out",
        "r.2.0",
    ];
    assert_eq!(words.map(count), [3, 1, 1, 1, 33, 1, 1, 1], "{:#?}", cooked.warnings);
}

#[test]
fn a_file_whose_chunks_all_share_one_huge_record_is_given_up() {
    let (folder, mut file) = (Folder::new(), region_file([([0, 0], lz4(&[]))]));
    file[8192 + 5 + 13..][..4].fill(0xff);
    (1..1024).for_each(|slot| file.copy_within(..4, slot * 4));
    let warnings = folder.write(FILE, file).cook().unwrap().warnings;
    assert!(warnings.iter().any(|it| it.cause().contains("more than 1 GiB")), "{warnings:#?}");
}

#[test]
fn a_file_that_is_being_written_is_read_again() {
    let (folder, (save, kept)) = (Folder::new(), survivor());
    let file = region_file([kept]);
    folder.write(FILE, "");
    let path = folder.path(FILE);
    fs::write(&path, "").unwrap();
    thread::scope(|scope| {
        scope.spawn(|| {
            for end in [8192, 8220, file.len()] {
                thread::sleep(Duration::from_millis(150));
                fs::write(path.with_extension("new"), &file[..end]).unwrap();
                fs::rename(path.with_extension("new"), &path).unwrap();
            }
        });
        folder.cook().unwrap().assert_is(&blocks_of(&save));
    });
    // One that stays so is damaged.
    fs::write(&path, &file[..8200]).unwrap();
    assert_says(&folder.cook().unwrap().warnings[0], &[FILE, "cut short"]);
}

#[test]
fn what_is_no_java_save_is_refused_by_name() {
    let folder = Folder::new();
    folder.write("world/level.dat", [8, 0, 0, 0]).write("world/db/CURRENT", "").write("a.mcworld", "PK");
    folder.write("java/region/r.0.0.mca", "").write("plain/region/map.png", "");
    for (name, words) in [
        ("world", "Bedrock"),
        ("a.mcworld", "Bedrock"),
        ("java/region/r.0.0.mca", "name the whole folder"),
        ("java/region", "name the whole folder"),
        ("plain", "not a Minecraft save"),
    ] {
        assert_refused(Cooked::of(&folder.path(name)), &[name, words]);
    }
}

#[test]
fn no_cut_or_altered_chunk_spoils_its_neighbours() {
    let mut random = Rng::with_seed(3);
    for layout in LAYOUTS {
        let signs = vec![([1, 2, 3], ["a", "b", "", ""])];
        let bytes = Save { signs, ..scatter(layout, 20, 30, &mut random) }.chunk([0, 0], layout).to_bytes();
        let packers: [fn(&[u8]) -> Record; 3] = [gzip, zlib, lz4];
        let packed = packers.map(|pack| pack(&bytes));
        let spoilt = (32..432).map(|slot| {
            let (method, payload) = packed.get(slot as usize % 16).map_or((3, &bytes), |it| (it.0, &it.1));
            ([slot % 32, slot / 32], (method, spoil(payload, &mut random)))
        });
        let (folder, (save, kept)) = (Folder::new(), survivor());
        let cooked = folder.write(FILE, region_file(spoilt.chain([kept]))).cook().unwrap();
        let mut first_row = cooked.blocks();
        assert!(first_row.len() > 100 && cooked.warnings.len() > 30, "some chunks survive, and some do not");
        first_row.retain(|at, _| at[2] < 16);
        assert_same(&first_row, &blocks_of(&save));
    }
}

#[test]
fn no_cut_or_altered_file_stops_the_cook() {
    let (folder, mut random, (save, kept)) = (Folder::new(), Rng::with_seed(4), survivor());
    save.write(&folder.save(), Layout::Modern);
    let level =
        compound([("Data", compound(["SpawnX", "SpawnY", "SpawnZ"].map(|name| (name, Nbt::Int(7)))))]);
    let file = region_file([kept]);
    for x in 0..200 {
        folder.write(&format!("world/region/r.{x}.0.mca"), spoil(&file, &mut random));
    }
    assert_eq!(folder.cook().unwrap().voxels.regions.len(), 201);
    fs::remove_dir_all(folder.path("world/region")).unwrap();
    for _ in 0..20 {
        folder.write("world/level.dat", gzip(&spoil(&level.to_bytes(), &mut random)).1).cook().unwrap();
    }
}

#[test]
fn cooked_bytes_that_are_cut_or_altered_are_refused_or_safe_to_use() {
    let (folder, mut random) = (Folder::new(), Rng::with_seed(5));
    scatter(Layout::Numeric, 40, 300, &mut random).write(&folder.save(), Layout::Numeric);
    let (name, outcome) = cook_lone_file(&folder.save()).unwrap();
    let mut voxels: Voxels = decode(&name, outcome.bytes(&name).unwrap()).unwrap();
    let part: AssetName = voxels.regions[0].asset.clone();
    let region_bytes = outcome.bytes(&part).unwrap();
    let region: Region = decode(&part, region_bytes).unwrap();
    assert_eq!(maquette_format::encode(&part, &region), region_bytes);

    // Without the atlas and the unused kinds, nearly every byte matters.
    let used = Vec::from_iter(region.states.iter().map(|state| voxels.table.translate(state).label()));
    voxels.table.kinds.retain(|kind| used.contains(&kind.name));
    voxels.table.kinds.iter_mut().for_each(|kind| kind.tiles = Default::default());
    voxels.table =
        maquette_voxel::BlockTable { kinds: voxels.table.kinds, ids: voxels.table.ids, ..Default::default() };
    let voxels_bytes = maquette_format::encode(&name, &voxels);

    let mut used = [0, 0];
    for round in 0..1200 {
        let (voxels, region) = match round % 2 {
            0 => (decode(&name, &spoil(&voxels_bytes, &mut random)), Ok(region.clone())),
            _ => (Ok(voxels.clone()), decode(&part, &spoil(region_bytes, &mut random))),
        };
        let (Ok(Voxels { table, .. }), Ok(region)) = (voxels, region) else { continue };
        let (mut world, mut mesher) = (World::new(table).unwrap(), Mesher::default());
        world.load_regions([&region]).unwrap();
        world.bricks().for_each(|(chunk, _)| _ = mesher.mesh(&world, chunk));
        used[round % 2] += 1;
    }
    assert!(used.iter().all(|count| (20..580).contains(count)), "{used:?} of 600 each were accepted");
}
