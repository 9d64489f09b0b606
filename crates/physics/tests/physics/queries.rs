//! Rays, casts and overlaps.

use glam::{Quat, Vec3, vec3};
use maquette_core::Ray;
use maquette_format::{Collider, NodeDesc};
use maquette_physics::Query;

use crate::stage::*;

#[test]
fn a_ray_meets_colliders_where_picking_meets_their_meshes() {
    let (mut stage, mut random) = (Stage::default(), fastrand::Rng::with_seed(6));
    for index in 0..60 {
        // A parent's scale shears what is turned below it.
        let parent =
            stage.add(NodeDesc::new().scale(if index % 2 == 0 { Vec3::ONE } else { vec3(1.3, -0.8, 1.0) }));
        let scale = direction(&mut random).map(|side| (side * 3.0) + 0.5_f32.copysign(side));
        let place = NodeDesc::new()
            .position(direction(&mut random) * 12.0)
            .euler(direction(&mut random) * 180.0)
            .scale(scale);
        let shape = [unit_box(), of_mesh(), of_mesh().shape(maquette_format::ColliderShape::Convex)]
            [index % 3]
            .clone();
        stage.add_to(parent, place.mesh("builtin:cube").collider(shape));
    }
    let mut hits = 0;
    for _ in 0..400 {
        let ray = Ray::new(direction(&mut random), direction(&mut random));
        let (solid, drawn) = (stage.ray(ray.origin, ray.direction), stage.scene.raycast(ray, f32::INFINITY));
        assert_eq!(solid.map(|hit| hit.node), drawn.map(|hit| hit.node));
        if let Some((solid, drawn)) = solid.zip(drawn) {
            assert_near(solid.position, drawn.position, 1e-3);
            assert_near(solid.normal, drawn.normal, 1e-3);
            assert_close(solid.distance, drawn.distance, 1e-3);
            hits += 1;
        }
    }
    assert!(hits > 50, "{hits}");
}

#[test]
fn casts_stop_at_the_distance_that_geometry_gives_on_anything() {
    let tilt = Quat::from_rotation_z(30_f32.to_radians());
    let (sin, cos) = 30_f32.to_radians().sin_cos();
    let shapes = [
        (Collider::sphere(0.3), 0.3),
        (Collider::capsule(0.3, 2.0), 0.3 + 0.7 * cos),
        (Collider::cuboid(vec3(2.0, 1.0, 1.0)), sin + 0.5 * cos),
    ];
    for stuff in Stuff::ALL {
        let mut stage = Stage::default();
        stage.build(stuff, [[[-20, -2, -20], [20, 0, 20]]]);
        let (physics, all) = (stage.physics(), Query::new());
        for (shape, below) in &shapes {
            let cast = |motion| physics.shape_cast(shape, vec3(0.2, 6.0, 0.1), tilt, motion, &all).unwrap();
            let hit = cast(vec3(6.0, -8.0, 0.0)).unwrap();
            assert_close(hit.distance, (6.0 - below) / 0.8, 2e-3);
            assert_close(hit.position.y, 0.0, 2e-3);
            assert_near(hit.normal, Vec3::Y, 1e-2);
            assert_eq!(hit.block.is_some(), stuff == Stuff::Blocks);
            assert!(
                cast(Vec3::NEG_Y * 4.0).is_none() && cast(Vec3::Y).is_none() && cast(Vec3::ZERO).is_none()
            );

            let overlap = |height: f32| physics.overlap(shape, vec3(0.2, height, 0.1), tilt, &all).unwrap();
            assert_eq!((overlap(below - 0.01), overlap(below + 0.01)), (vec![hit.node], vec![]), "{stuff:?}");
        }
        let from = |height: f32, limit| {
            physics.raycast(Ray::new(vec3(0.2, height, 0.1), Vec3::NEG_Y * 7.0), limit, &all).unwrap()
        };
        assert_eq!(from(2.0, 1.9), None);
        assert_close(from(2.0, 2.1).unwrap().distance, 2.0, 1e-5);
        assert_close(from(0.0, 0.1).unwrap().distance, 0.0, 1e-5);
    }
}

#[test]
fn a_query_picks_by_layer_node_and_trigger() {
    let mut stage = Stage::default();
    let own = stage.add(NodeDesc::new().character(person()));
    let shield = stage.add_to(own, at(1.0, 0.0, 0.0).collider(unit_box()));
    let zone = stage.add(at(3.0, 0.0, 0.0).collider(unit_box().trigger(true)));
    let glass = stage.add(at(5.0, 0.0, 0.0).collider(unit_box().layer("glass").mask(&[])));
    let wall = stage.add(at(7.0, 0.0, 0.0).collider(Collider::sphere(0.5).layer("wall")));
    let physics = stage.physics();
    let first = |query: Query| {
        physics.raycast(Ray::new(Vec3::ZERO, Vec3::X), 50.0, &query).unwrap().map(|hit| hit.node)
    };
    assert_eq!(first(Query::new()), Some(shield));
    assert_eq!(first(Query::new().ignore(own)), Some(glass));
    assert_eq!(first(Query::new().ignore(own).triggers(true)), Some(zone));
    assert_eq!(first(Query::new().layers(&["wall", "unheard of"])), Some(wall));
    assert_eq!(first(Query::new().layers(&[])), None);
    let around = physics.overlap(&Collider::sphere(6.0), Vec3::ZERO, Quat::IDENTITY, &Query::new()).unwrap();
    assert_eq!(around, [own, shield, glass]);

    let all = Query::new();
    assert!(physics.raycast(Ray::new(Vec3::NAN, Vec3::X), 1.0, &all).is_err());
    assert!(physics.raycast(Ray::new(Vec3::ZERO, Vec3::X), f32::NAN, &all).is_err());
    assert!(physics.overlap(&Collider::sphere(-1.0), Vec3::ZERO, Quat::IDENTITY, &all).is_err());
    assert!(physics.overlap(&of_mesh(), Vec3::ZERO, Quat::IDENTITY, &all).is_err());
}
