use fastrand::Rng;
use glam::{IVec2, IVec3};
use maquette_format::{ProblemKind, decode, encode};
use maquette_voxel::{BlockBox, BlockId, BlockState, Region, World};

use crate::make::{self, Blocks, SHAPES, block_in, cube, filled, middle, scatter, set, state};

#[track_caller]
fn assert_holds(world: &World, blocks: &Blocks, places: impl IntoIterator<Item = IVec3>) {
    for at in places.into_iter().chain(blocks.keys().copied()) {
        assert_eq!(*world.state(world.block(at)), state(blocks, at), "at {at}");
    }
}

#[test]
fn every_cell_holds_what_was_put_there_through_edits() {
    for seed in 0..4 {
        let (mut random, space) = (Rng::with_seed(seed), cube(middle(seed), 14));
        let mut blocks = scatter(&mut random, space, SHAPES, 12, 800);
        let mut world = make::world(&blocks);
        assert_holds(&world, &blocks, cube(middle(seed), 17).iter());
        for _ in 0..3000 {
            let name = SHAPES.get(random.usize(..SHAPES.len() + 3)).unwrap_or(&"air");
            set(&mut world, &mut blocks, block_in(&mut random, cube(middle(seed), 17)), name);
        }
        assert_holds(&world, &blocks, cube(middle(seed), 18).iter());
    }
}

#[test]
fn islands_all_over_the_world_are_found_and_nothing_else_is() {
    let mut random = Rng::with_seed(5);
    // Enough chunks for the perfect hash; those that are set later go in the overlay.
    let mut blocks: Blocks = (0..1500).map(|_| (block_in(&mut random, BlockBox::WORLD), "stone")).collect();
    blocks.extend([(BlockBox::WORLD.min, "dirt"), (BlockBox::WORLD.max, "glass")]);
    let mut world = make::world(&blocks);
    (0..200).for_each(|_| set(&mut world, &mut blocks, block_in(&mut random, BlockBox::WORLD), "slab"));
    // The same cell of other chunks, some of whose keys differ only in bits that are not kept.
    let steps = (4..31).flat_map(|bit| IVec3::AXES.map(|axis| axis << bit));
    let elsewhere = blocks.keys().flat_map(|at| steps.clone().map(|step| at.wrapping_add(step)));
    assert_holds(&world, &blocks, elsewhere.chain([IVec3::MIN, IVec3::MAX]));

    let stone = world.id_of("stone").unwrap();
    assert_eq!(world.set_block(BlockBox::WORLD.max + 1, stone).unwrap_err().kind(), ProblemKind::Limit);
}

#[test]
fn a_chunk_takes_a_different_block_in_every_cell_again_and_again() {
    let (mut world, chunk) = (make::world(&Blocks::new()), BlockBox::at(IVec3::ZERO).blocks());
    for round in 0..2 {
        let name = |at: IVec3| format!("stone[n={}]", (at.x + 16 * at.y + 256 * at.z + round * 200) % 4400);
        for at in chunk.iter() {
            let id = world.id_of(&name(at)).unwrap();
            world.set_block(at, id).unwrap();
        }
        assert!(chunk.iter().all(|at| *world.state(world.block(at)) == name(at).parse().unwrap()));
    }
}

#[test]
fn a_region_replaces_only_its_own_columns() {
    let mut blocks = filled([-4, 0, 0], [3, 1, 1], "stone");
    let mut world = make::world(&blocks);
    set(&mut world, &mut blocks, IVec3::new(-2, 40, 0), "dirt");
    set(&mut world, &mut blocks, IVec3::new(2, 40, 0), "dirt");
    world.take_dirty();

    let new = filled([20, 0, 0], [20, 0, 0], "glass");
    world.load_regions(make::regions(&new)).unwrap();
    blocks.retain(|at, _| at.x < 0);
    blocks.extend(new);
    assert_holds(&world, &blocks, BlockBox { min: IVec3::splat(-4), max: IVec3::new(21, 41, 2) }.iter());
    // What has gone, what has come, and what touches either.
    assert_eq!(
        world.take_dirty().reloaded,
        [[-1, 0, 0], [-1, 2, 0], [0, 0, 0], [0, 2, 0], [1, 0, 0]].map(IVec3::from)
    );

    world.load_regions([Region::new(IVec2::ZERO), Region::new(IVec2::NEG_X)]).unwrap();
    assert_eq!((world.chunk_bounds(), world.block(IVec3::NEG_X)), (None, BlockId::AIR));
}

#[test]
fn a_damaged_region_is_refused_or_can_be_used() {
    let mut random = Rng::with_seed(6);
    let blocks = scatter(&mut random, cube(IVec3::splat(16), 5), SHAPES, 1, 30);
    let (whole, mut refused) = (encode(&"r".into(), &make::regions(&blocks)[0]), 0);
    for _ in 0..1000 {
        let mut bytes = whole.clone();
        bytes[random.usize(..whole.len())] = random.u8(..);
        let Ok(region) = decode::<Region>(&"r".into(), &bytes).inspect_err(|_| refused += 1) else {
            continue;
        };
        let mut world = make::world(&Blocks::new());
        world.load_regions([region]).unwrap();
        let chunks = world.take_dirty().reloaded;
        assert_eq!(world.mesh_chunks(&chunks).len(), chunks.len());
    }
    assert!((100..1000).contains(&refused), "{refused}");
}

#[test]
fn a_block_that_the_table_lacks_is_named_with_the_nearest() {
    let mut world = make::world(&Blocks::new());
    assert!(world.id_of("stnoe").unwrap_err().to_string().contains("\"stone\""));
    assert!(["", "stone[", "1:16"].iter().all(|text| world.id_of(text).is_err()));
    let air = world.id_of("cave_air").unwrap();
    assert_eq!(*world.state(air), BlockState::Air);
}
