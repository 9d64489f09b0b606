use fastrand::Rng;
use glam::{DAffine3, DQuat, DVec3, IVec3, dvec3};
use maquette_voxel::{Solid, Solids, Sphere, World};

use crate::make::{self, Blocks, SHAPES, cube, direction, filled, middle, point_in, scatter};

/// Every collision box, and where the world is.
struct Boxes(Vec<[DVec3; 2]>, DAffine3);

impl Boxes {
    fn of(world: &World, blocks: &Blocks, origin: IVec3, placement: DAffine3) -> Self {
        let of_block = |&at: &IVec3| {
            world
                .collision(at)
                .iter()
                .map(move |it| [it.min(), it.max()].map(|corner| corner + (at - origin).as_dvec3()))
        };
        Self(blocks.keys().flat_map(of_block).collect(), placement)
    }

    fn distance(&self, point: DVec3) -> f64 {
        let inside = self.1.inverse().transform_point3(point);
        let away = self.0.iter().map(|&[min, max]| self.1.transform_vector3(inside - inside.clamp(min, max)));
        away.map(DVec3::length_squared).fold(f64::INFINITY, f64::min).sqrt()
    }

    /// Steps by the room that there is, which cannot pass anything, until the sphere touches.
    fn first_touch(&self, sphere: Sphere, motion: DVec3) -> Option<f64> {
        let mut fraction = 0.0;
        while fraction <= 1.0 {
            let room = self.distance(sphere.center + motion * fraction) - sphere.radius;
            if room < 1e-7 {
                return Some(fraction);
            }
            fraction += room / motion.length();
        }
        None
    }
}

fn placement(seed: u64, random: &mut Rng) -> DAffine3 {
    let turn = DQuat::from_axis_angle(direction(random), 2.0);
    if seed < 2 {
        DAffine3::IDENTITY
    } else {
        DAffine3::from_scale_rotation_translation(dvec3(0.5, 1.5, -0.8), turn, DVec3::X * 300.0)
    }
}

#[test]
fn a_sweep_stops_where_the_sphere_first_touches() {
    for seed in 0..4 {
        let mut random = Rng::with_seed(seed);
        let (blocks, placement) =
            (scatter(&mut random, cube(middle(seed), 5), SHAPES, 0, 200), placement(seed, &mut random));
        let world = make::world(&blocks);
        let (solids, boxes) = (
            Solids(Solid::new(&world, middle(seed), &placement)),
            Boxes::of(&world, &blocks, middle(seed), placement),
        );
        let mut touched = 0;
        for round in 0..300 {
            let center = placement.transform_point3(point_in(&mut random, cube(IVec3::ZERO, 6)));
            let sphere = Sphere { center, radius: 0.02 + random.f64().powi(2) };
            let overlaps = boxes.distance(center) < sphere.radius;
            if overlaps {
                continue;
            }
            let motion = direction(&mut random) * [1.0, 6.0, 1000.0][round % 3];
            let (found, expected) = (solids.sweep_sphere(sphere, motion), boxes.first_touch(sphere, motion));
            assert_eq!(found.is_some(), expected.is_some(), "seed {seed}: {sphere:?} {motion}");
            if let Some((contact, fraction)) = found.zip(expected) {
                assert!(
                    (contact.fraction - fraction).abs() * motion.length() < 1e-4,
                    "seed {seed}: {sphere:?} {motion}"
                );
                let touched_point = center + motion * contact.fraction - contact.normal * sphere.radius;
                assert!(boxes.distance(touched_point) < 1e-6 && blocks.contains_key(&contact.block));
                touched += 1;
            }
        }
        assert!(touched > 30, "{touched}");
    }
}

#[test]
fn a_world_that_is_scaled_flat_is_not_solid() {
    let world = make::world(&filled([0; 3], [1; 3], "stone"));
    assert!(Solid::new(&world, IVec3::ZERO, &DAffine3::from_scale(dvec3(1.0, 0.0, 1.0))).is_none());
}
