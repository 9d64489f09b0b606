//! Builds the island of this example, and writes it as a save of Minecraft 1.20.
//!
//! `cargo run --example island` from the repository's root.

use maquette_testing::{
    saves::{Layout, Save},
    workspace,
};

const SIDE: i32 = 64;
const SEA: i32 = 7;
/// The top block of the level ground that the buildings stand on.
const GROUND: i32 = 11;
/// The hall's floor.
const FLOOR: i32 = GROUND + 1;

fn main() {
    let mut save = Save { spawn: [34, GROUND + 1, 37], ..Save::default() };
    land(&mut save);
    hall(&mut save);
    furnish(&mut save);
    tower(&mut save, 22, 24);
    path_and_dock(&mut save);
    garden(&mut save);
    for (x, z, height, wood) in [
        (15, 33, 5, "oak"),
        (47, 21, 6, "birch"),
        (50, 30, 5, "oak"),
        (38, 15, 6, "oak"),
        (27, 14, 5, "birch"),
    ] {
        tree(&mut save, [x, height_at(x, z) + 1, z], height, wood);
    }
    meadow(&mut save);
    save.write(&workspace().join("examples/voxels/assets/island"), Layout::Modern);
}

/// From 0 to 99.
fn chance(x: i32, y: i32, z: i32) -> u32 {
    let mixed = [x, y, z]
        .iter()
        .fold(0x9e37_79b9_u32, |hash, &it| (hash ^ it as u32).wrapping_mul(0x85eb_ca6b).rotate_left(15));
    mixed.wrapping_mul(0xc2b2_ae35) / (u32::MAX / 100 + 1)
}

fn height_at(x: i32, z: i32) -> i32 {
    let (east, south) = (f64::from(x - 32), f64::from(z - 29));
    let angle = south.atan2(east);
    let coast = 1.6 * (3.0 * angle + 1.0).sin() + 1.1 * (5.0 * angle).cos();
    let distance = (east * 0.92).hypot(south) + coast;
    (f64::from(GROUND) - (distance - 15.5) * 0.55).clamp(2.0, GROUND.into()).round() as i32
}

fn land(save: &mut Save) {
    for (x, z) in (0..SIDE * SIDE).map(|at| (at % SIDE, at / SIDE)) {
        let top = height_at(x, z);
        let (surface, soil) = if top <= SEA + 1 { ("sand", "sand") } else { ("grass_block", "dirt") };
        save.fill([x, 0, z], [x, top - 2, z], "stone").set([x, top - 1, z], soil).set([x, top, z], surface);
        save.fill([x, top + 1, z], [x, SEA, z], "water");
        if top < SEA - 1 && chance(x, 0, z) < 5 {
            save.set([x, top + 1, z], "seagrass");
        }
    }
}

fn masonry(save: &mut Save, [x, y, z]: [i32; 3]) {
    let block = match chance(x, y, z) {
        0..14 => "mossy_stone_bricks",
        14..26 => "cracked_stone_bricks",
        _ => "stone_bricks",
    };
    save.set([x, y, z], block);
}

/// Half-timbered, from x = 26 to 42 and z = 22 to 30, with its door to the south.
fn hall(save: &mut Save) {
    let eaves = FLOOR + 5;
    save.fill([26, FLOOR, 22], [42, FLOOR + 1, 30], "cobblestone");
    save.fill([26, FLOOR + 2, 22], [42, eaves, 30], "calcite");
    save.fill([27, FLOOR + 1, 23], [41, eaves, 29], "air").fill(
        [27, FLOOR, 23],
        [41, FLOOR, 29],
        "oak_planks",
    );
    for (z, outside, facing) in [(22, 21, "north"), (30, 31, "south")] {
        save.fill([26, eaves, z], [42, eaves, z], "spruce_log[axis=x]");
        for x in [26, 32, 36, 42] {
            save.fill([x, FLOOR, z], [x, eaves, z], "spruce_log[axis=y]");
            save.set([x, FLOOR + 3, outside], &format!("wall_torch[facing={facing}]"));
        }
        for x in [28, 38] {
            save.fill([x, FLOOR + 2, z], [x + 2, FLOOR + 3, z], "glass_pane");
        }
    }
    for x in [26, 32, 36, 42] {
        save.fill([x, eaves, 23], [x, eaves, 29], "spruce_log[axis=z]");
    }
    for step in 0..5 {
        let (y, north, south) = (eaves + step, 21 + step, 31 - step);
        save.fill([25, y, north], [43, y, north], "brick_stairs[facing=south]");
        save.fill([25, y, south], [43, y, south], "brick_stairs[facing=north]");
        for x in [26, 42].into_iter().filter(|_| step > 0) {
            save.fill([x, y, north + 1], [x, y, south - 1], "spruce_planks");
        }
    }
    save.fill([25, eaves + 4, 26], [43, eaves + 4, 26], "bricks").fill(
        [25, eaves + 5, 26],
        [43, eaves + 5, 26],
        "brick_slab",
    );
    save.fill([42, FLOOR + 2, 25], [42, FLOOR + 3, 27], "glass_pane").set([42, eaves + 2, 26], "glowstone");

    save.set([34, FLOOR + 1, 30], "oak_door[facing=north,half=lower,hinge=left,open=true]");
    save.set([34, FLOOR + 2, 30], "oak_door[facing=north,half=upper,hinge=left,open=true]");
    save.fill([33, FLOOR, 31], [35, FLOOR, 31], "cobblestone_stairs[facing=north]");
    save.set([35, FLOOR + 2, 31], "oak_wall_sign[facing=south]");
    save.signs.push(([35, FLOOR + 2, 31], ["Hall", "Wipe your feet", "", ""]));
}

fn furnish(save: &mut Save) {
    let y = FLOOR + 1;
    save.fill([27, y, 24], [27, y + 4, 28], "bricks").fill([27, y, 25], [27, y + 1, 27], "air");
    save.fill([26, y, 25], [26, y + 1, 27], "bricks")
        .set([27, FLOOR, 26], "netherrack")
        .set([27, y, 26], "fire");
    save.fill([33, y, 23], [35, y + 2, 23], "bookshelf").fill([29, y, 25], [34, y, 27], "red_carpet");
    for x in 37..=39 {
        save.set([x, y, 26], "spruce_slab[type=top]");
        save.set([x, y, 24], "oak_stairs[facing=north]").set([x, y, 28], "oak_stairs[facing=south]");
    }
    save.set([38, y + 1, 26], "lantern")
        .set([41, y, 23], "chest[facing=west]")
        .set([41, y, 29], "crafting_table");
    save.set([29, y, 23], "barrel").set([30, y, 23], "barrel").set([29, y + 1, 23], "hay_block");
    for x in [32, 36] {
        save.set([x, y + 2, 23], "wall_torch[facing=south]").set([x, y + 2, 29], "wall_torch[facing=north]");
    }
}

fn tower(save: &mut Save, x: i32, z: i32) {
    let top = GROUND + 15;
    for (east, south) in (0..121).map(|at| (at % 11 - 5, at / 11 - 5)) {
        let at = |y| [x + east, y, z + south];
        match east * east + south * south {
            0..6 => _ = save.set(at(top), "spruce_planks"),
            6..13 => (GROUND..=top).for_each(|y| masonry(save, at(y))),
            13..21 => {
                (top..=top + 1 + ((east + south) & 1)).for_each(|y| masonry(save, at(y)));
                save.set(at(top - 1), "stone_brick_slab[type=top]");
            }
            _ => {}
        }
    }
    for (east, south, facing) in [(0, 1, "south"), (1, 0, "east"), (-1, 0, "west"), (0, -1, "north")] {
        let at = |out: i32, y| [x + east * out, y, z + south * out];
        save.set(at(4, top + 2), "torch").fill(at(3, top - 5), at(3, top - 4), "iron_bars");
        if facing != "east" {
            save.set(at(4, GROUND + 5), &format!("wall_torch[facing={facing}]"));
        }
    }
    save.fill([x, GROUND + 1, z + 3], [x, GROUND + 2, z + 3], "air").set([x, top - 4, z], "glowstone");
    save.fill([x, GROUND + 1, z - 2], [x, top, z - 2], "ladder[facing=south]");
    save.fill([x, top + 1, z], [x, top + 6, z], "spruce_fence").fill(
        [x + 1, top + 5, z],
        [x + 3, top + 6, z],
        "red_wool",
    );
}

fn lamp_post(save: &mut Save, [x, y, z]: [i32; 3]) {
    save.fill([x, y, z], [x, y + 1, z], "spruce_fence").set([x, y + 2, z], "torch");
}

fn path_and_dock(save: &mut Save) {
    let deck = SEA + 1;
    let level = |z| height_at(34, z).max(deck);
    let shore = (32..SIDE).find(|&z| level(z) == deck).expect("the path reaches the sea");
    for z in 32..shore {
        let y = level(z);
        let paving = if level(z + 1) < y { "cobblestone_stairs[facing=north]" } else { "gravel" };
        save.fill([33, deck, z], [35, y, z], "dirt").fill([33, y, z], [35, y, z], paving);
        save.fill([33, y + 1, z], [35, y + 2, z], "air");
    }
    for z in [36, 43] {
        [32, 36].into_iter().for_each(|x| lamp_post(save, [x, height_at(x, z) + 1, z]));
    }
    save.fill([33, deck, shore], [35, deck, 59], "spruce_planks");
    for (x, z) in [(32, 53), (36, 53), (32, 59), (36, 59)] {
        save.fill([x, height_at(x, z), z], [x, deck, z], "spruce_log[axis=y]");
        lamp_post(save, [x, deck + 1, z]);
    }
    save.set([35, deck + 1, 56], "barrel").set([33, deck + 1, 58], "oak_sign[rotation=8]");
    save.signs.push(([33, deck + 1, 58], ["Dock", "", "", ""]));
}

fn garden(save: &mut Save) {
    save.fill([21, GROUND - 2, 33], [29, GROUND - 1, 39], "dirt").fill(
        [21, GROUND, 33],
        [29, GROUND, 39],
        "grass_block",
    );
    save.fill([21, FLOOR, 33], [29, FLOOR, 39], "oak_fence")
        .set([29, FLOOR, 35], "oak_fence_gate[facing=east]");
    save.fill([22, GROUND, 34], [28, GROUND, 38], "farmland").fill([22, FLOOR, 34], [28, FLOOR, 38], "wheat");
    save.fill([22, GROUND, 36], [28, GROUND, 36], "water").fill([22, FLOOR, 36], [28, FLOOR, 36], "air");
    save.set([21, FLOOR + 1, 39], "jack_o_lantern[facing=south]");
    save.fill([40, FLOOR, 34], [41, FLOOR, 35], "hay_block").set([40, FLOOR + 1, 34], "hay_block[axis=x]");
    save.set([43, FLOOR, 33], "pumpkin");
}

fn tree(save: &mut Save, [x, y, z]: [i32; 3], height: i32, wood: &str) {
    for at in 0..343 {
        let [east, up, south] = [at % 7 - 3, at / 7 % 7 - 3, at / 49 - 3];
        let place = [x + east, y + height - 1 + up, z + south];
        if east * east + south * south + up * up * 3 / 2
            < 8 + chance(place[0], place[1], place[2]) as i32 / 25
        {
            save.set(place, &format!("{wood}_leaves"));
        }
    }
    save.fill([x, y, z], [x, y + height - 1, z], &format!("{wood}_log[axis=y]"));
}

fn meadow(save: &mut Save) {
    for (x, z) in (0..SIDE * SIDE).map(|at| (at % SIDE, at / SIDE)) {
        let y = height_at(x, z);
        let plant = match chance(x, 1, z) {
            0..2 => "poppy",
            2..4 => "dandelion",
            4 => "cornflower",
            5 => "oxeye_daisy",
            6..22 => "short_grass",
            _ => continue,
        };
        if save.get([x, y, z]) == Some("grass_block") && save.get([x, y + 1, z]).is_none() {
            save.set([x, y + 1, z], plant);
        }
    }
}
