//! Characters among blocks.

use maquette::{
    Body, Character, Collider, Engine, NodeDesc,
    glam::{Vec3, ivec3, vec3},
};

use super::{Save, filled, world};
use crate::stage::assert_near;

fn ball(position: Vec3) -> NodeDesc {
    NodeDesc::new().character(Character::sphere(0.4)).position(position)
}

#[test]
fn a_character_lands_slides_and_meets_a_block_as_soon_as_it_is_set() {
    let (mut engine, origin) = (Engine::new(), ivec3(20_000_000, 0, 0));
    let floor =
        filled([-20, -1, -20], [20, -1, 20], "stone").into_iter().map(|(at, name)| (at + origin, name));
    let _save = Save::of(&floor.collect()).with(origin, &[]).add(engine.scene());
    let ground = engine.scene().spawn(world()).unwrap();
    // Its parent's turn and size change neither its motion nor its radius.
    let parent = engine.scene().spawn(NodeDesc::new().euler(Vec3::Y * 70.0).scale(Vec3::splat(3.0))).unwrap();
    let ball = engine.scene().spawn_child(parent, ball(Vec3::Y * 100.0)).unwrap();
    engine.tick();
    assert_near(engine.scene().world_position(ball).unwrap(), Vec3::Y * 300.0, 1e-4);

    let moved = engine.physics().move_character(ball, vec3(2.5, -1e4, 0.5)).unwrap();
    assert_near(moved.position, vec3(2.5, 0.4, 0.5), 1e-4);
    assert_near(engine.scene().world_position(ball).unwrap(), moved.position, 1e-4);
    let under = moved.ground.unwrap();
    assert_eq!((under.node, under.block, moved.obstacle), (ground, Some(origin + ivec3(2, -1, 0)), None));

    (0..9).for_each(|z| engine.scene().set_block(ground, origin + ivec3(9, 0, z), "fence").unwrap());
    let moved = engine.physics().move_character(ball, vec3(50.0, -1.0, 4.0)).unwrap();
    assert_near(moved.position, vec3(9.375 - 0.4, 0.4, 4.5), 1e-4);
    assert_near(moved.obstacle.unwrap().normal, Vec3::NEG_X, 1e-4);

    assert!(engine.physics().move_character(ball, Vec3::NAN).is_err());
    assert!(engine.physics().move_character(parent, Vec3::X).unwrap_err().to_string().contains("character"));
}

#[test]
fn every_world_is_solid_where_its_node_puts_it() {
    let mut engine = Engine::new();
    let scene = engine.scene();
    let _save = Save::of(&filled([-9, -1, -9], [9, -1, 9], "slab")).add(scene);
    scene.spawn(world().scale(vec3(1.0, 4.0, 1.0))).unwrap();
    let wall = scene.spawn(world().euler(Vec3::Z * 90.0).position(Vec3::X * 3.0).visible(false)).unwrap();
    let ball = scene.spawn(ball(Vec3::ZERO)).unwrap();
    // What it carries does not stop it.
    scene.spawn_child(ball, world().position(Vec3::Y * 0.7)).unwrap();
    let moved = engine.physics().move_character(ball, vec3(8.0, -8.0, 1.0)).unwrap();
    assert_near(moved.position, vec3(3.5 - 0.4, -2.0 + 0.4, 1.0), 1e-4);
    assert_eq!(moved.obstacle.unwrap().node, wall);
}

#[test]
fn a_body_rests_on_a_far_world_and_follows_its_save() {
    let (mut engine, origin) = (Engine::new(), ivec3(20_000_000, 0, -512));
    let save = |top: i32| {
        let floor =
            filled([-3, -9, -3], [3, top - 1, 3], "stone").into_iter().map(|(at, name)| (at + origin, name));
        Save::of(&floor.collect()).with(origin, &[])
    };
    let _save = save(0).add(engine.scene());
    engine.scene().spawn(world()).unwrap();
    let chest = NodeDesc::new().position(Vec3::Y).collider(Collider::default()).body(Body::dynamic());
    let chest = engine.scene().spawn(chest).unwrap();
    for top in [0, -1] {
        let _save = save(top).add(engine.scene());
        (0..120).for_each(|_| engine.tick());
        assert_near(engine.scene().world_position(chest).unwrap(), Vec3::Y * (top as f32 + 0.5), 0.02);
    }
}
