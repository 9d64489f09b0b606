//! Voxel worlds under `maquette run`: in a level, and on their own.

use std::{path::Path, time::Duration};

use maquette::{
    Engine,
    glam::{Vec3, ivec3},
};
use maquette_cli::{live::Live, walker::Walker};
use maquette_cook::Watch;
use maquette_testing::saves::{Layout, Save};
use serde_json::json;

use crate::{
    game::{Game, LEVEL},
    playing::read_png,
};

/// A corridor along +X whose floor is at 10, with a slab and then a block in the way. The spawn point is buried.
fn corridor() -> Save {
    let mut save = Save::default();
    save.fill([-1, 0, -1], [30, 9, 1], "stone").fill([-1, 10, -1], [-1, 15, 1], "stone");
    save.fill([0, 10, -1], [30, 15, -1], "stone").fill([0, 10, 1], [30, 15, 1], "stone");
    save.set([3, 10, 0], "oak_slab").fill([8, 10, 0], [29, 10, 0], "dirt").fill(
        [30, 10, 0],
        [30, 15, 0],
        "stone",
    );
    save.spawn = [0, 4, 0];
    save
}

fn open(save: &Path) -> (Engine, Live, Walker) {
    let (watch, name, _) = Watch::lone_file(save).unwrap();
    let mut engine = Engine::new();
    let live = Live::mount(watch, &mut engine);
    let walker = Walker::open(&name, engine.size(), &mut engine).unwrap();
    (engine, live, walker)
}

/// Holds the controls for some ticks, lets all come to rest, and gives the camera's place.
fn hold(engine: &mut Engine, walker: &mut Walker, controls: &[&str], ticks: u32) -> Vec3 {
    for (is_down, ticks) in [(true, ticks), (false, 60)] {
        controls.iter().for_each(|control| engine.input().send(control, is_down));
        for _ in 0..ticks {
            engine.tick();
            walker.update(engine).unwrap();
        }
    }
    let camera = engine.scene().main_camera().unwrap();
    engine.scene().world_position(camera).unwrap()
}

#[test]
fn the_viewer_walks_from_the_spawn_point_builds_and_follows_the_save() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Corridor");
    corridor().write(&path, Layout::Modern);
    let (mut engine, live, mut walker) = open(&path);
    let steps: [(&[&str], _, _); 5] = [
        (&[], 0, [0.5, 11.6]),
        (&["key:w"], 150, [7.65, 11.6]),
        (&["key:w", "key:space"], 400, [29.65, 12.6]),
        (&["key:home"], 1, [0.5, 11.6]),
        (&["key:f", "key:space"], 30, [0.5, 20.35]),
    ];
    for (controls, ticks, expected) in steps {
        let eye = hold(&mut engine, &mut walker, controls, ticks);
        assert!(eye.truncate().abs_diff_eq(expected.into(), 0.05), "{controls:?}: {eye}");
    }

    // The eye looks 8° down, and a pixel 32 above the middle 5°: at the side of the dirt, and then of the next block.
    hold(&mut engine, &mut walker, &["key:home"], 1);
    let (world, middle) = (engine.scene().find("Corridor").unwrap(), engine.size().as_vec2() / 2.0);
    engine.input().send_mouse_position(middle.with_y(middle.y - 32.0));
    let dirt = |engine: &mut Engine| {
        (8..30).filter(|&x| engine.scene().block(world, ivec3(x, 10, 0)).is_some()).count()
    };
    hold(&mut engine, &mut walker, &["mouse:right"], 1);
    assert_eq!(dirt(&mut engine), 21);
    hold(&mut engine, &mut walker, &["key:e"], 1);
    assert_eq!(dirt(&mut engine), 22);

    corridor().set([5, 12, 0], "glass").write(&path, Layout::Modern);
    while engine.scene().block(world, ivec3(5, 12, 0)).is_none() {
        live.reload(&mut engine, Duration::from_secs(60)).expect("the save is cooked again");
    }
}

#[test]
fn a_world_with_no_ground_under_its_spawn_point_is_framed_without_its_far_islands() {
    let (game, mut save) = (Game::new(), Save::default());
    save.fill([100, 0, 100], [139, 9, 139], "stone").set([9_000_000, 0, 0], "stone");
    save.write(&game.root().join("Island"), Layout::Modern);
    let (_, report) =
        game.report("Island --ticks 0 --size 64x48 --pick 32,24 --pick 0,24 --pick 63,24 --pick 32,47");
    let nodes = [0, 1, 2, 3].map(|pick| report["picks"][pick]["node"].as_str());
    assert_eq!(nodes, [Some("Island"), None, None, None]);
}

#[test]
fn a_levels_world_is_lit_by_its_torch_picked_by_block_and_counted() {
    let (game, mut save) = (Game::new(), Save::default());
    save.fill([-20, 0, -20], [20, 3, 20], "1").set([-3, 4, 2], "50:5");
    save.write(&game.path("land"), Layout::McRegion);
    let level = |culling: bool| {
        format!(
            "environment = {{ background = [0, 0, 0], ambient = [0, 0, 0], bloom = 0 }}
            nodes.land = {{ voxels = 'land', params = {{ base_color = [1, 1, 1, 1] }} }}
            nodes.eye = {{ position = [-4.5, 9, 2.5], rotation = [90, 0, 0], camera = {{ culling = {culling} }} }}"
        )
    };
    let flags = "--ticks 0 --size 33x33 --pick 16,16 --screenshot a.png";
    let (ran, culled) = game.write(LEVEL, level(true)).report(flags);
    assert_eq!(ran.stderr, "");
    let pick = &culled["picks"][0];
    assert_eq!(
        [&pick["node"], &pick["block"], &pick["face"]],
        [&json!("land"), &json!([-5, 3, 2]), &json!([0, 1, 0])]
    );
    let (_, _, rgb) = read_png(&game.root().join("a.png"));
    let [red, blue] = [0, 2].map(|channel| rgb[(16 * 33 + 16) * 3 + channel]);
    assert!(red > 20 && red > blue, "{red} {blue}");

    let (_, whole) = game.write(LEVEL, level(false)).report(flags);
    assert_eq!([&whole["visible"], &whole["nodes"], &whole["loaded"]["voxels"]], [16, 2, 1]);
    assert!(
        culled["visible"].as_u64() < Some(16) && culled["triangles"].as_u64() < whole["triangles"].as_u64()
    );
}
