//! The example games, played through the command.

use std::fs;

use crate::{
    game::{Game, LEVEL},
    pictures::{Shot, shoot},
};

/// A copy, so that nothing is written into the checkout.
pub fn example(name: &str) -> Game {
    let (game, folder) = (Game::new(), maquette_testing::workspace().join("examples").join(name));
    game.write("maquette.toml", fs::read(folder.join("maquette.toml")).unwrap());
    let mut folders = vec![folder.join("assets")];
    while let Some(next) = folders.pop() {
        for path in next.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else {
                let inside = path.strip_prefix(folder.join("assets")).unwrap();
                game.write(inside.to_str().unwrap(), fs::read(&path).unwrap());
            }
        }
    }
    game.assert_clean();
    game
}

fn replace(game: &Game, from: &str, to: &str) {
    let level = fs::read_to_string(game.path(LEVEL)).unwrap();
    assert!(level.contains(from), "the level has no {from}");
    game.write(LEVEL, level.replace(from, to));
}

fn play(game: &Game, size: &str, flags: &[&str]) -> Shot {
    let shot = shoot(game, size, &[&["--ticks", "1"], flags].concat());
    assert_eq!(shot.problems, [""; 0]);
    shot
}

#[test]
fn blur_reaches_both_boxes_from_the_root_along_each_axis() {
    let game = example("blur");
    // The squared steps between neighbours, across and down, low on each box's front.
    let sharpness = |shot: &Shot, left: usize| {
        [(1, 0), (0, 1)].map(|(across, down)| {
            let step = |(x, y)| shot.at(x, y)[1].abs_diff(shot.at(x + across, y + down)[1]);
            let pixels = (left..left + 50).flat_map(|x| (105..130).map(move |y| (x, y)));
            pixels.map(|pixel| u32::from(step(pixel)).pow(2)).sum::<u32>()
        })
    };
    let mut written = "blur_x = 0.09, blur_y = 0.02";
    let [sharp, across, down] =
        ["blur_x = 0, blur_y = 0", "blur_x = 0.1, blur_y = 0", "blur_x = 0, blur_y = 0.1"].map(|params| {
            replace(&game, std::mem::replace(&mut written, params), params);
            let shot = play(&game, "320x180", &["--pick", "70,105", "--pick", "249,129"]);
            assert_eq!(shot.picked(), ["bricks", "dots"]);
            [70, 200].map(|left| sharpness(&shot, left))
        });
    for side in 0..2 {
        let (sharp, across, down) = (sharp[side], across[side], down[side]);
        let facts = format!("box {side}: {sharp:?} became {across:?} and {down:?}");
        assert!(across[0] * 3 < sharp[0] && down[1] * 3 < sharp[1], "{facts}");
        assert!(across[1] > down[1] * 2 && down[0] > across[0], "{facts}");
    }
}

#[test]
fn extrude_blends_its_three_streams_by_one_parameter() {
    let game = example("extrude");
    assert_eq!(play(&game, "64x36", &[]).report["visible"], 5);

    // A ray along +Z meets the tiles where the file's own numbers, blended here, put them.
    let bytes = fs::read(game.path("tiles.bin")).unwrap();
    let file: serde_json::Value =
        serde_json::from_slice(&fs::read(game.path("tiles.gltf")).unwrap()).unwrap();
    let count = file["accessors"][0]["count"].as_u64().unwrap() as usize;
    let stream = |stream: usize, vertex: usize| {
        let numbers = &bytes.as_chunks().0[(stream * count + vertex) * 3..];
        glam::Vec3::from([0, 1, 2].map(|axis| f32::from_le_bytes(numbers[axis])))
    };
    let is_front =
        |vertex: &usize| stream(0, *vertex).z == -0.5 && stream(0, *vertex).truncate().length() < 0.02;
    // Each tile has eight vertices, of which the first three make a triangle of its top.
    let tile = (0..count).find(is_front).unwrap() / 8 * 8;
    for amount in [0.0, 0.5, 1.0] {
        let blended = |vertex| stream(0, vertex).lerp(stream(1, vertex) + stream(2, vertex), amount);
        let point = (tile..tile + 3).map(blended).sum::<glam::Vec3>() / 3.0;
        let level = format!(
            "nodes.eye = {{ position = [{}, {}, -3], camera = {{}} }}
            nodes.tiles = {{ model = 'tiles.gltf', material = 'extrude.material.toml', params.amount = {amount} }}",
            point.x, point.y
        );
        let shot = play(game.write(LEVEL, level), "33x33", &["--pick", "16,16"]);
        let depth = shot.report["picks"][0]["position"][2].as_f64().unwrap() as f32;
        assert!((depth - point.z).abs() < 2e-3, "at {amount}, {depth} is not {}", point.z);
    }
}

#[test]
fn the_showcase_draws_a_picture_with_no_placeholder_that_moves_with_time() {
    let game = example("showcase");
    let (first, later) =
        (play(&game, "160x90", &["--pick", "80,88"]), shoot(&game, "160x90", &["--ticks", "45"]));
    assert_eq!(first.picked(), ["floor"]);
    assert!(first.report["visible"].as_u64().unwrap() > 10);
    assert!(first.pixels != later.pixels);
}

#[test]
fn the_island_is_drawn_and_all_its_blocks_are_known() {
    let shot = play(&example("voxels"), "160x90", &["--pick", "80,45"]);
    assert_eq!(shot.picked(), ["island"]);
    assert!(shot.report["picks"][0]["block"].is_array());
}

#[test]
fn the_hud_passes_its_play_tests_and_draws_its_health_bar() {
    let (game, tests) = (example("hud"), "tests/pause.luau");
    fs::create_dir(game.root().join("tests")).unwrap();
    fs::copy(maquette_testing::workspace().join("examples/hud").join(tests), game.root().join(tests))
        .unwrap();
    let ran = game.run(&["test"]);
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    // The bar's colour in the level, as sRGB.
    assert_eq!(play(&game, "320x180", &[]).at(50, 12), [243, 69, 80]);
}
