use std::collections::HashSet;

use fastrand::Rng;
use glam::{DVec3, IVec3};
use maquette_voxel::{BlockBox, Sight, Targets, chunk_of};

use crate::make::{self, Blocks, block_in, cube, direction, filled, point_in, set};

/// Stone, with winding tunnels and a hollow at the start of each.
fn caves(random: &mut Rng, space: BlockBox) -> (Blocks, Vec<IVec3>) {
    let (mut blocks, mut hollows) = (filled(space.min.into(), space.max.into(), "stone"), Vec::new());
    for _ in 0..7 {
        let (mut from, reach) = (block_in(random, space), random.i32(0..3));
        hollows.push(from);
        for _ in 0..3 {
            let to = block_in(random, cube(from, 22));
            maquette_voxel::line(from, to)
                .flat_map(|at| cube(at, reach).iter())
                .for_each(|at| _ = blocks.remove(&at));
            from = to;
        }
    }
    (blocks, hollows)
}

#[test]
fn every_chunk_that_a_ray_can_reach_is_found_and_many_others_are_not() {
    let (mut sight, mut found_in_all, mut stored_in_all) = (Sight::default(), 0, 0);
    for seed in 0..3 {
        let (mut random, space) =
            (Rng::with_seed(seed), BlockBox { min: IVec3::splat(-32), max: IVec3::splat(31) });
        let (mut blocks, hollows) = caves(&mut random, space);
        if seed == 2 {
            // An island so far out that the world cannot be walked whole.
            blocks.insert(IVec3::new(9_000_000, 0, 9_000_000), "stone");
        }
        let mut world = make::world(&blocks);
        for at in maquette_voxel::line(hollows[0], hollows[1]).flat_map(|at| cube(at, 1).iter()) {
            set(&mut world, &mut blocks, at, "air");
        }
        if seed == 1 {
            world.take_dirty();
        }
        let outside = [(); 4].map(|()| direction(&mut random) * 90.0);
        for eye in hollows.iter().map(|at| at.as_dvec3() + 0.37).chain(outside) {
            let found: HashSet<IVec3> = sight.look(&world, eye, |_| true).iter().copied().collect();
            for _ in 0..1500 {
                let hit = world.cast_ray(eye, point_in(&mut random, space) - eye, 2.0, Targets::All);
                assert!(
                    hit.is_none_or(|hit| found.contains(&chunk_of(hit.block))),
                    "seed {seed}: {eye} {hit:?}"
                );
            }
            assert_eq!(found.iter().any(|chunk| chunk.x > 100), seed == 2);
            (found_in_all, stored_in_all) =
                (found_in_all + found.len(), stored_in_all + world.bricks().len());
        }
        // A sun is an eye that is very far away.
        let towards_sun = direction(&mut random);
        let lit: HashSet<IVec3> = sight.look(&world, towards_sun * 1e15, |_| true).iter().copied().collect();
        for _ in 0..1500 {
            let hit = world.cast_ray(
                point_in(&mut random, space) + towards_sun * 200.0,
                -towards_sun,
                400.0,
                Targets::All,
            );
            assert!(hit.is_none_or(|hit| lit.contains(&chunk_of(hit.block))), "seed {seed}: {hit:?}");
        }
    }
    assert!(found_in_all * 3 < stored_in_all * 2, "{found_in_all} of {stored_in_all}");
}

#[test]
fn a_sealed_room_is_seen_only_once_it_is_dug_open() {
    let mut blocks = filled([0, 0, 0], [47, 15, 15], "stone");
    blocks.retain(|at, _| {
        !(cube(IVec3::new(8, 8, 8), 2).contains(*at) || cube(IVec3::new(40, 8, 8), 2).contains(*at))
    });
    let (mut world, mut sight, eye) = (make::world(&blocks), Sight::default(), DVec3::splat(8.5));
    for (glass, is_seen) in [(0..0, false), (11..31, false), (31..38, true)] {
        glass.for_each(|x| set(&mut world, &mut blocks, IVec3::new(x, 8, 8), "glass"));
        world.take_dirty();
        assert_eq!(sight.look(&world, eye, |_| true).contains(&IVec3::new(2, 0, 0)), is_seen);
    }
    assert_eq!(sight.look(&world, eye, |chunk| chunk.x != 1), [IVec3::ZERO]);
    assert_eq!([2.4, 2.6].map(|reach| world.walls_in(eye, reach)), [false, true]);
}
