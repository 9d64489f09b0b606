use fastrand::Rng;
use glam::IVec3;
use maquette_voxel::{BlockLight, Face, Mesher};

use crate::make::{self, Blocks, cube, filled, scatter};

fn lights(blocks: &Blocks) -> Vec<(IVec3, BlockLight)> {
    let world = make::world(blocks);
    let of_chunk = |(chunk, _)| {
        let lights = Mesher::default().mesh(&world, chunk).lights;
        lights.into_iter().map(move |light| (chunk * 16 + light.position.floor().as_ivec3(), light))
    };
    world.bricks().flat_map(of_chunk).collect()
}

#[test]
fn each_torch_and_lamp_that_is_not_walled_in_is_one_light() {
    let blocks =
        scatter(&mut Rng::with_seed(1), cube(IVec3::ZERO, 12), &["stone", "stone", "lamp", "torch"], 12, 900);
    let is_open = |at: IVec3| {
        Face::ALL.iter().any(|face| !matches!(blocks.get(&(at + face.normal())), Some(&("stone" | "lamp"))))
    };
    let shining = blocks.iter().filter(|(at, name)| **name != "stone" && is_open(**at));
    let mut expected: Vec<_> =
        shining.map(|(at, &name)| (at.to_array(), if name == "lamp" { 15 } else { 14 })).collect();
    let mut found: Vec<_> =
        lights(&blocks).iter().map(|(at, light)| (at.to_array(), light.range as u8)).collect();
    expected.sort_unstable();
    found.sort_unstable();
    assert!(found == expected && found.len() > 300);
}

#[test]
fn a_lake_of_lava_is_one_light_above_each_chunk_of_it() {
    let mut blocks = filled([-1, 10, -1], [32, 17, 32], "stone");
    blocks.extend(filled([0, 11, 0], [31, 17, 31], "lava"));
    let found = lights(&blocks);
    assert_eq!(found.len(), 4);
    assert!(
        found
            .iter()
            .all(|(at, _)| at.y == 18 && (7..=8).contains(&(at.x % 16)) && (7..=8).contains(&(at.z % 16)))
    );

    blocks.extend(filled([0, 18, 0], [31, 18, 31], "stone"));
    assert_eq!(lights(&blocks), []);
}
