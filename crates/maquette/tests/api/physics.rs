//! Physics in the tick, with models, hashes and pictures. The physics crate tests the rest.

use maquette::{
    Animation, Body, Camera, Collider, ColliderShape, DebugView, Engine, Environment, Follow, Handle,
    Material, Mesh, Node, NodeDesc, Query, Ray, Scene, TICK,
    glam::{Vec2, Vec3, vec3},
};

use crate::{
    figure::{Figure, Made, slide},
    stage::assert_near,
};

fn run(engine: &mut Engine, ticks: usize) {
    (0..ticks).for_each(|_| engine.tick());
}

fn add_ball(engine: &mut Engine) -> Handle<Node> {
    engine.scene().spawn(NodeDesc::new().collider(Collider::sphere(0.5)).body(Body::dynamic())).unwrap()
}

#[test]
fn pause_stops_bodies_and_the_time_scale_slows_them() {
    let mut engine = Engine::new();
    let ball = add_ball(&mut engine);
    run(&mut engine, 30);
    engine.set_paused(true);
    run(&mut engine, 30);
    engine.set_paused(false);
    engine.set_time_scale(0.25).unwrap();
    run(&mut engine, 40);
    let velocity = engine.scene().desc(ball).unwrap().body.as_ref().unwrap().velocity;
    assert_near(velocity, Vec3::NEG_Y * 9.81 * 40.0 * TICK, 1e-3);
}

#[test]
fn the_hashes_see_bodies_and_do_not_depend_on_how_often_they_are_asked_for() {
    let play = |asks_each_tick: bool, force: f32| {
        let mut engine = Engine::new();
        let ball = add_ball(&mut engine);
        engine.scene().spawn_child(ball, NodeDesc::new().follow(Follow::default().lag(0.3))).unwrap();
        for _ in 0..20 {
            engine.tick();
            asks_each_tick.then(|| (engine.running_hash(), engine.state_hash()));
        }
        // No node shows it until the next step.
        engine.physics().apply_force(ball, Vec3::X * force, None).unwrap();
        (engine.running_hash(), engine.state_hash())
    };
    let (plain, pushed) = (play(false, 0.0), play(false, 1.0));
    assert_eq!(plain, play(true, 0.0));
    assert!(plain.0 != pushed.0 && plain.1 != pushed.1);
}

/// A deck at `height`, and beside it a lift that a clip raises by 3 in a second.
fn tower(scene: &mut Scene, height: f32) -> Made {
    let mut figure = Figure::new("tower.glb");
    figure.slot(scene, "plain", Material::default());
    let floor =
        || Mesh::triangles().stream("position", [[-1.0, 0.0, -1.0], [0.0, 0.0, 1.0], [1.0, 0.0, -1.0]]);
    for (name, place) in [("Deck", Vec3::Y * height), ("Lift", Vec3::X * 5.0)] {
        let node = figure.node(name, None, place);
        figure.mesh(scene, node, floor(), 0);
    }
    figure.clip(scene, "Rise", vec![slide("Lift", Vec3::X * 5.0, vec3(5.0, 3.0, 0.0))]);
    figure.finish(scene)
}

#[test]
fn a_models_objects_collide_where_they_are_drawn_through_clips_and_reloads() {
    let mut engine = Engine::new();
    let _made = tower(engine.scene(), 1.0);
    let desc = NodeDesc::new()
        .name("tower")
        .model("tower.glb")
        .scale(vec3(-1.0, 2.0, 1.0))
        .animation(Animation::new("Rise"));
    let model = engine.scene().spawn(desc.collider(Collider::default().shape(ColliderShape::Mesh))).unwrap();
    let top = |engine: &mut Engine, x: f32| {
        engine.physics().raycast(Ray::new(vec3(x, 50.0, 0.0), Vec3::NEG_Y), 100.0, &Query::new()).unwrap()
    };
    let deck = top(&mut engine, 0.0).unwrap();
    assert_near(deck.position, Vec3::Y * 2.0, 1e-4);
    assert_eq!((deck.node, Some(deck.part)), (model, engine.scene().find("tower/Deck")));
    run(&mut engine, 30);
    assert_near(top(&mut engine, -5.0).unwrap().position, vec3(-5.0, 3.0, 0.0), 1e-3);

    let _made = tower(engine.scene(), 4.0);
    engine.tick();
    assert_near(top(&mut engine, 0.0).unwrap().position, Vec3::Y * 8.0, 1e-4);
    engine.scene().despawn(deck.part).unwrap();
    assert_eq!(top(&mut engine, 0.0), None);
    engine.scene().set(model, "collider", false).unwrap();
    assert_eq!(top(&mut engine, -5.0), None);
}

#[test]
fn a_camera_follows_before_the_first_tick_and_looks_by_input_unless_paused() {
    let mut engine = Engine::new();
    engine.set_size(32, 32);
    let scene = engine.scene();
    let hero =
        scene.spawn(NodeDesc::new().name("hero").mesh("builtin:cube").position(Vec3::X * 90.0)).unwrap();
    let follow = Follow::default().target("hero").look("pad:right_stick").look_speed(9.0);
    let eye = scene.spawn(NodeDesc::new().camera(Camera::default()).follow(follow)).unwrap();
    assert_eq!(engine.pick(16, 16).unwrap().unwrap().node, hero);

    engine.input().send_axis("pad:right_stick", Vec2::X);
    run(&mut engine, 10);
    engine.set_paused(true);
    run(&mut engine, 10);
    assert_near(engine.scene().world_position(eye).unwrap(), Vec3::X * 94.0, 1e-3);
}

#[test]
fn the_debug_view_outlines_a_collider_where_it_is() {
    let mut engine = Engine::new();
    engine.set_size(40, 40);
    let scene = engine.scene();
    scene.set_environment(Environment::plain().debug(DebugView::Colliders)).unwrap();
    scene.spawn(NodeDesc::new().camera(Camera::orthographic(4.0)).position(Vec3::NEG_Z * 5.0)).unwrap();
    scene.spawn(NodeDesc::new().collider(Collider::cuboid(Vec3::splat(2.1)))).unwrap();
    engine.tick();
    let picture = engine.screenshot().unwrap();
    let is_green = |x| picture.pixel(x, 20).is_some_and(|[red, green, _]| green > 200 && red < 50);
    assert_eq!((0..40).filter(|&x| is_green(x)).collect::<Vec<_>>(), [9, 30]);
}
