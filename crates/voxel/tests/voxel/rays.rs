use fastrand::Rng;
use glam::{DVec3, IVec3};
use maquette_voxel::{Face, Targets, World};

use crate::make::{self, Blocks, SHAPES, cube, direction, filled, middle, point_in, scatter};

/// Tries every side of every box of every block.
fn nearest_side(
    world: &World,
    blocks: &Blocks,
    from: DVec3,
    way: DVec3,
) -> Option<(f64, IVec3, Option<Face>)> {
    let mut hits = Vec::new();
    for (&block, cuboid) in blocks.keys().flat_map(|at| world.outline(*at).iter().map(move |it| (at, it))) {
        let (from, min, max) = (from - block.as_dvec3(), cuboid.min(), cuboid.max());
        hits.extend((from.clamp(min, max) == from).then_some((0.0, block, None)));
        for face in Face::ALL.into_iter().filter(|face| face.normal().as_dvec3().dot(way) < 0.0) {
            let axis = face.axis();
            let distance = (if face.is_positive() { max } else { min }[axis] - from[axis]) / way[axis];
            let point = from + way * distance;
            if distance > 0.0 && point.distance(point.clamp(min, max)) < 1e-12 {
                hits.push((distance, block, Some(face)));
            }
        }
    }
    hits.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))
}

#[test]
fn a_ray_meets_the_nearest_side_of_any_block() {
    for seed in 0..4 {
        let mut random = Rng::with_seed(seed);
        let mut blocks = scatter(&mut random, cube(middle(seed), 8), SHAPES, 0, 700);
        blocks.extend(scatter(&mut random, cube(middle(seed) + 50, 3), SHAPES, 0, 100));
        let (world, mut dry, mut met) = (make::world(&blocks), blocks.clone(), 0);
        dry.retain(|_, name| *name != "water");
        for round in 0..300 {
            let from = point_in(&mut random, cube(middle(seed), [8, 90][round % 2]));
            let mut way = point_in(&mut random, cube(middle(seed), 8)) - from;
            // Some lie in a plane or along an axis.
            (0..round % 7 / 3).for_each(|_| way[random.usize(..3)] = 0.0);
            let (targets, among) =
                if round % 3 == 0 { (Targets::Dry, &dry) } else { (Targets::All, &blocks) };
            let reach = if round % 5 == 0 { random.f64() } else { f64::INFINITY };
            let found = world.cast_ray(from, way, reach, targets);
            let expected = nearest_side(&world, among, from, way).filter(|hit| hit.0 <= reach);
            assert_eq!(found.map(|hit| hit.block), expected.map(|hit| hit.1), "seed {seed}: {from} {way}");
            if let Some((hit, (distance, _, face))) = found.zip(expected) {
                assert!((hit.distance - distance).abs() < 1e-9 && face.is_none_or(|face| face == hit.face));
                met += 1;
            }
        }
        assert!(met > 100, "{met}");
    }
}

#[test]
fn no_ray_slips_between_blocks() {
    let mut room = filled([-3, -3, -3], [2, 2, 2], "stone");
    room.retain(|at, _| at.min_element() == -3 || at.max_element() == 2);
    let world = make::world(&room);
    for (from, to) in
        cube(IVec3::ZERO, 1).iter().flat_map(|from| cube(IVec3::ZERO, 2).iter().map(move |to| (from, to)))
    {
        if to.abs().max_element() == 2 {
            let hit = world.cast_ray(from.as_dvec3(), (to - from).as_dvec3(), f64::INFINITY, Targets::All);
            assert_eq!(hit.map(|hit| hit.distance), Some(1.0), "{from} {to}");
        }
    }
    for (from, way) in [(DVec3::NAN, DVec3::X), (DVec3::ZERO, DVec3::ZERO), (DVec3::ZERO, DVec3::INFINITY)] {
        assert_eq!(world.cast_ray(from, way, f64::INFINITY, Targets::All), None);
    }
}

#[test]
fn a_point_that_is_a_little_off_names_the_block_that_it_was_seen_on() {
    let mut random = Rng::with_seed(7);
    let blocks = scatter(&mut random, cube(IVec3::ZERO, 6), &["stone", "slab", "stairs", "fence"], 0, 900);
    let (world, mut met) = (make::world(&blocks), 0);
    for _ in 0..2000 {
        let (from, way) = (point_in(&mut random, cube(IVec3::ZERO, 6)), direction(&mut random));
        let Some(hit) = world.cast_ray(from, way, 99.0, Targets::All).filter(|hit| hit.distance > 0.0) else {
            continue;
        };
        let normal = hit.face.normal().as_dvec3();
        let point = from + way * hit.distance + normal * (random.f64() - 0.5) * 0.02;
        assert_eq!(world.block_under(point, normal), Some((hit.block, hit.face)), "{point}");
        met += 1;
    }
    assert!(met > 500);
}
