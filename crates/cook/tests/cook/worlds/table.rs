//! The block table: the engine's, a game's own rows, and resource packs.

use std::io::{Cursor, Write};

use fastrand::Rng;
use glam::IVec3;
use image::{ImageFormat, RgbaImage};
use maquette_testing::saves::{Layout, Save};
use maquette_voxel::{BlockTable, Cuboid, Opacity, Shape};

use super::{Cooked, Folder, assert_refused, assert_says, spoil};

/// Block `i` is at [`at(i)`](at), with air all around it.
fn row_of<'a>(blocks: impl IntoIterator<Item = &'a str>, layout: Layout) -> Folder {
    let (folder, mut save) = (Folder::new(), Save::default());
    blocks.into_iter().zip(0..).for_each(|(block, index)| _ = save.set(at(index), block));
    save.write(&folder.save(), layout);
    folder
}

fn at(index: usize) -> [i32; 3] {
    [index as i32 * 2, 1, 0]
}

fn texels(table: &BlockTable, tile: u16) -> Vec<[u8; 4]> {
    let (side, width, tile) = (table.tile_size as usize, table.atlas.width as usize, usize::from(tile));
    let (left, top) = (tile * side % width, tile * side / width * side);
    let all = table.atlas.mips[0].as_chunks().0;
    (0..side).flat_map(|y| &all[(top + y) * width + left..][..side]).copied().collect()
}

fn side_of(cooked: &Cooked, index: usize) -> Vec<[u8; 4]> {
    texels(&cooked.voxels.table, cooked.kind_at(at(index)).tiles.side)
}

fn png(width: u32, height: u32, color: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbaImage::from_fn(width, height, |x, y| color(x, y).into())
        .write_to(&mut bytes, ImageFormat::Png)
        .unwrap();
    bytes.into_inner()
}

#[test]
fn every_beta_block_has_its_class_its_light_and_its_collision() {
    const HIDING: &[usize] = &[
        1, 2, 3, 4, 5, 7, 12, 13, 14, 15, 16, 17, 19, 21, 22, 23, 24, 25, 29, 33, 35, 41, 42, 43, 45, 46, 47,
        48, 49, 54, 56, 57, 58, 61, 62, 73, 74, 80, 82, 84, 86, 87, 88, 89, 91, 95,
    ];
    const PASSABLE: &[usize] = &[
        6, 8, 9, 10, 11, 27, 28, 30, 31, 32, 37, 38, 39, 40, 50, 51, 55, 59, 63, 66, 68, 69, 70, 72, 75, 76,
        77, 78, 83, 90,
    ];
    const LIGHTS: [(usize, u8); 12] = [
        (10, 15),
        (11, 15),
        (50, 14),
        (51, 15),
        (62, 13),
        (74, 9),
        (76, 7),
        (89, 15),
        (90, 11),
        (91, 15),
        (94, 9),
        (95, 15),
    ];
    const HEIGHTS: [(usize, u8); 6] = [(26, 9), (44, 8), (60, 15), (85, 24), (92, 8), (93, 2)];

    let ids = Vec::from_iter((0..=96).map(|id: u16| id.to_string()));
    let cooked = row_of(ids.iter().map(String::as_str), Layout::McRegion).cook().unwrap();
    assert_eq!(cooked.warnings, []);
    let (world, mut mesher) = (&cooked.world, maquette_voxel::Mesher::default());
    let mut lights = Vec::new();
    for (chunk, _) in world.bricks() {
        let found = mesher.mesh(world, chunk).lights.into_iter();
        lights.extend(
            found.map(|light| ((chunk.x as usize * 16 + light.position.x as usize) / 2, light.range as u8)),
        );
    }
    lights.sort_unstable();
    // Flowing and still lava are in one chunk, and so are one field.
    assert_eq!(lights[1..], LIGHTS[2..]);
    assert!(LIGHTS[..2].contains(&lights[0]));
    for id in 1..=96 {
        let (place, name) = (IVec3::from(at(id)), &cooked.kind_at(at(id)).name);
        assert_eq!(world.hides_neighbours(world.block(place)), HIDING.contains(&id), "{id} {name}");
        assert_eq!(world.collision(place).is_empty(), PASSABLE.contains(&id), "{id} {name}");
    }
    for (id, height) in HEIGHTS {
        assert_eq!(world.collision(at(id).into()).iter().map(|it| it.0[4]).max(), Some(height), "{id}");
    }
}

#[test]
fn data_turns_stairs_ladders_and_torches_as_the_game_does() {
    let [x, z] = [IVec3::X, IVec3::Z];
    let cases = [
        ("53:0", x),
        ("53:1", -x),
        ("67:2", z),
        ("67:3", -z),
        ("65:2", z),
        ("65:3", -z),
        ("68:4", x),
        ("68:5", -x),
        ("50:1", -x),
        ("50:2", x),
        ("76:3", -z),
        ("75:4", z),
        ("50:5", IVec3::ZERO),
        ("50:9", IVec3::ZERO),
    ];
    let cooked = row_of(cases.map(|case| case.0), Layout::McRegion).cook().unwrap();
    for (index, (block, side)) in cases.into_iter().enumerate() {
        let last = *cooked.world.outline(at(index).into()).last().unwrap();
        let lean = ((last.min() + last.max() - 1.0) * 16.0).as_ivec3().signum();
        assert_eq!(lean.with_y(0), side, "{block}");
    }
}

#[test]
fn every_block_that_the_engine_names_has_a_texture_of_its_own() {
    let table = row_of(["1"], Layout::Numeric).cook().unwrap().voxels.table;
    assert!(table.kinds.len() > 500 && table.ids.len() == 253);
    // Only a block without one is tinted.
    assert_eq!(table.kinds.iter().find(|kind| kind.color != [1.0; 4]), None);
    for kind in table.kinds.iter().filter(|kind| kind.shape == Shape::Cube && kind.opacity == Opacity::Opaque)
    {
        let tiles = [kind.tiles.top, kind.tiles.side, kind.tiles.bottom, kind.tiles.front];
        assert!(
            tiles.iter().flat_map(|tile| texels(&table, *tile)).all(|texel| texel[3] == 255),
            "{}",
            kind.name
        );
    }
    assert_eq!(
        table.atlas.mip_size(table.atlas.mips.len() - 1),
        (table.atlas.width / 16, table.atlas.height / 16)
    );
}

#[test]
fn modern_blocks_are_known_by_family_and_unknown_ones_are_listed_once() {
    let family = [
        ("cherry_stairs", Shape::Stairs, "cherry_planks"),
        ("deepslate_tile_wall", Shape::Wall, "deepslate_tiles"),
        ("waxed_oxidized_cut_copper_slab", Shape::Slab, "oxidized_cut_copper"),
        ("cyan_carpet", Shape::Boxes, "cyan_wool"),
        ("lime_stained_glass_pane", Shape::Pane, "lime_stained_glass"),
        ("stripped_mangrove_wood", Shape::Cube, "stripped_mangrove_log"),
        ("mod:maple_fence", Shape::Fence, "mod:marble[a=1]"),
    ];
    let blocks = family.iter().flat_map(|(name, _, like)| [*name, *like]);
    let cooked = row_of(blocks.chain(["mod:marble[a=2]", "sulfur"]), Layout::Modern).cook().unwrap();
    for (index, (name, shape, _)) in family.into_iter().enumerate() {
        assert_eq!(cooked.kind_at(at(2 * index)).shape, shape, "{name}");
        assert_eq!(side_of(&cooked, 2 * index), side_of(&cooked, 2 * index + 1), "{name}");
    }
    assert!(cooked.world.hides_neighbours(cooked.world.block(at(15).into())));
    assert_eq!(cooked.warnings.len(), 1);
    assert!(cooked.warnings[0].cause().ends_with("plain cubes: minecraft:sulfur, mod:marble"));
}

#[test]
fn a_games_rows_go_on_top_field_by_field() {
    let folder = row_of(["1", "50", "300:1", "300:2", "4095:15", "301", "302:1"], Layout::Numeric);
    assert_says(&folder.cook().unwrap().warnings[0], &["id 300, id 301, id 302, id 4095"]);

    folder.write("art/red.png", png(32, 32, |_, _| [200, 0, 0, 255])).write(
        "my.blocks.toml",
        r#"[blocks]
        stone = { texture = "art/RED.png", solid = false }
        "minecraft:torch" = { light = 5 }
        "mod:*_crystal id:4095" = { shape = "boxes", boxes = [[4, 0, 4, 12, 8, 12]], opacity = "cutout", side = ["*_wool", "sand"] }
        [ids]
        300 = { names = ["mod:red_crystal", "mod:blue_crystal"] }
        301 = "sand"
        302 = { names = "mod:steel_stairs", like = 53 }"#,
    );
    let cooked = folder.settings("blocks = 'my.blocks.toml'").cook().unwrap();
    assert_eq!(cooked.warnings, []);
    assert!(!cooked.kind_at(at(0)).solid && side_of(&cooked, 0) == [[200, 0, 0, 255]; 32 * 32]);
    assert_eq!((cooked.kind_at(at(1)).light, cooked.kind_at(at(1)).shape), (5, Shape::Torch));
    assert_eq!([2, 3].map(|index| &*cooked.kind_at(at(index)).name), ["mod:blue_crystal", "mod:red_crystal"]);
    let table = &cooked.voxels.table;
    assert_eq!(cooked.kind_at(at(2)).tiles, table.kinds[table.find("minecraft:blue_wool").unwrap()].tiles);
    assert_eq!(side_of(&cooked, 4), side_of(&cooked, 5));
    assert_eq!(cooked.world.collision(at(4).into()), [Cuboid([4, 0, 4, 12, 8, 12])]);
    assert_eq!(cooked.world.collision(at(6).into())[1], Cuboid([0, 8, 0, 8, 16, 16]));
}

#[test]
fn a_mistake_in_a_table_is_told_at_its_line() {
    let folder = row_of(["stone"], Layout::Modern);
    assert_refused(folder.settings("blocks = 'my.blocks.toml'").cook(), &["`blocks`", "no such file"]);
    for (text, words) in [
        ("[blocks.a]\nshape = 'stair'", "did you mean \"stairs\""),
        ("[blocks.a]\nlight = 16", "from 0 to 15"),
        ("[blocks.a]\ntexture = 'coblestone'", "did you mean \"cobblestone\""),
        ("[blocks.a]\ntop = 'gone.png'", "no such file"),
        ("[blocks.a]\nboxes = [[0, 0, 0, 16, 17, 16]]", "does not fit"),
        ("[blocks.a]\ncollision = [0, 0, 0, 16, 24, 16]", "six whole numbers"),
        ("[blocks]\n'*a*' = {}", "names no block"),
        ("[blocks]\n300 = {}", "id:300"),
        ("[ids]\n4096 = 'a'", "1 to 4095"),
        ("[ids]\n300 = { names = 'a', like = 299 }", "no earlier id"),
        ("[ids]\n300 = {}", "1 to 16 names"),
        ("[blocks]\na = ", "write TOML"),
    ] {
        assert_refused(folder.write("my.blocks.toml", text).cook(), &["my.blocks.toml:2:", words]);
    }
    let misspelt = folder.write("my.blocks.toml", "[blocks.stone]\nligth = 3").cook().unwrap();
    assert_says(&misspelt.warnings[0], &["my.blocks.toml:2:", "did you mean `light`"]);
}

fn zip(files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut archive = rawzip::ZipArchiveWriter::new(Vec::new());
    for (name, bytes) in files {
        let file = archive.new_file(name.as_str()).compression_method(rawzip::CompressionMethod::DEFLATE);
        let (mut entry, config) = file.start().unwrap();
        let mut writer = config.wrap(flate2::write::DeflateEncoder::new(&mut entry, Default::default()));
        writer.write_all(bytes).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap()
}

#[test]
fn a_resource_pack_replaces_the_textures_that_it_has() {
    let folder = row_of(["stone", "lava", "birch_leaves", "mod:marble", "dirt", "sand"], Layout::Modern);
    let own = folder.cook().unwrap();
    let files = [
        ("minecraft", "stone", png(32, 32, |x, y| [x as u8, y as u8, 0, 255])),
        ("minecraft", "lava_still", png(16, 64, |_, y| [(y / 16) as u8, 0, 7, 255])),
        ("minecraft", "birch_leaves", png(16, 16, |_, _| [255; 4])),
        ("mod", "marble", png(8, 8, |_, _| [1, 2, 3, 255])),
        ("minecraft", "sand", b"damaged".into()),
    ];
    let files =
        files.map(|(space, name, bytes)| (format!("assets/{space}/textures/block/{name}.png"), bytes));
    files.iter().for_each(|(name, bytes)| _ = folder.write(&format!("pack/{name}"), bytes));
    folder.write("pack.zip", zip(&files));
    for pack in ["pack", "pack.zip"] {
        let cooked = folder.settings(&format!("resource_pack = '{pack}'")).cook().unwrap();
        assert_eq!(
            side_of(&cooked, 0),
            Vec::from_iter((0..1024_u32).map(|at| [at as u8 % 32, (at / 32) as u8, 0, 255]))
        );
        for (index, color) in [(1, [0, 0, 7, 255]), (2, [0x82, 0xa8, 0x58, 255]), (3, [1, 2, 3, 255])] {
            assert_eq!(side_of(&cooked, index), [color; 1024]);
        }
        for index in [4, 5] {
            let doubled = (0..1024).map(|at| side_of(&own, index)[at / 64 * 16 + at % 32 / 2]);
            assert_eq!(side_of(&cooked, index), Vec::from_iter(doubled));
        }
        assert_eq!(cooked.warnings.len(), 1);
        assert_says(&cooked.warnings[0], &["sand.png", "the engine's own"]);
    }

    let mut random = Rng::with_seed(8);
    for _ in 0..20 {
        let error = folder.write("pack.zip", spoil(&zip(&files), &mut random)).cook().err();
        assert_eq!(error.filter(|error| error.cause().contains("a bug")), None);
    }
    assert_refused(folder.write("pack.zip", "junk").cook(), &["`resource_pack`", "zip file"]);
    assert_refused(folder.write("pack.zip", zip(&[])).cook(), &["no PNG file"]);
    assert_refused(folder.settings("resource_pack = '~/pack'").cook(), &["[sources]"]);
}
