//! Game time, the state's hash, and the picture between two ticks.

use fastrand::Rng;
use maquette::{
    Animation, Engine, Handle, Light, Material, Node, NodeDesc, Ray, TICK,
    glam::{Quat, Vec3, vec3},
};

use crate::{
    canvas::square,
    figure::{Figure, Made, slide},
    stage::Stage,
};

/// A square that is skinned to the joint `hip`, which the clip `Go` carries one metre along X in each tick.
fn runner(engine: &mut Engine) -> (Handle<Node>, Made) {
    let (mut figure, scene) = (Figure::new("runner.glb"), engine.scene());
    let [hip, body] = ["hip", "body"].map(|name| figure.node(name, None, Vec3::ZERO));
    figure.slot(scene, "skin", Material::new());
    let mesh = square().stream("joints", [[0.0; 4]; 4]).stream("weights", [[1.0, 0.0, 0.0, 0.0]; 4]);
    figure.mesh(scene, body, mesh, 0);
    figure.skin(body, vec![hip]);
    figure.clip(scene, "Go", vec![slide("hip", Vec3::ZERO, Vec3::X * 60.0)]);
    let made = figure.finish(scene);
    (
        scene.spawn(NodeDesc::new().model(&made.model).animation(Animation::default().clip("Go"))).unwrap(),
        made,
    )
}

fn middle(engine: &mut Engine, node: Handle<Node>) -> f32 {
    engine.scene().bounds(node).center().x
}

#[test]
fn pause_and_time_scale_change_game_time_and_not_the_ticks() {
    let mut engine = Engine::new();
    let (hero, _made) = runner(&mut engine);
    let (start, clock) = (middle(&mut engine, hero), engine.clock());
    for (paused, scale, speed) in [(false, 1.0, 1.0), (true, 1.0, 0.0), (true, 2.0, 0.0), (false, 0.25, 0.25)]
    {
        engine.set_paused(paused);
        engine.set_time_scale(scale).unwrap();
        (0..12).for_each(|_| engine.tick());
        assert_eq!(engine.delta(), speed * TICK);
    }
    assert_eq!((engine.ticks(), engine.time()), (48, 0.25));
    assert!(
        (middle(&mut engine, hero) - start - 15.0).abs() < 1e-3
            && (engine.clock() - clock - 0.8).abs() < 1e-6
    );
    assert!([f32::NAN, -1.0, 17.0].iter().all(|&scale| engine.set_time_scale(scale).is_err()));
}

#[test]
fn random_numbers_are_splitmix64s() {
    let mut engine = Engine::new();
    engine.set_seed(1234567);
    // The first outputs of the reference implementation for this seed.
    for bits in [6457827717110365317_u64, 3203168211198807973, 9817491932198370423] {
        assert_eq!(engine.random(), (bits >> 11) as f64 / 2_f64.powi(53));
    }
}

#[test]
fn a_level_that_cannot_be_loaded_is_reported_and_the_old_one_stays() {
    let mut engine = Engine::new();
    let node = engine.scene().spawn(NodeDesc::new()).unwrap();
    engine.change_level("gone.level.toml");
    engine.tick();
    assert_eq!(engine.scene().take_problems()[0].file(), Some("gone.level.toml"));
    assert!(engine.scene().contains(node));
}

#[test]
fn a_picture_between_ticks_is_that_of_a_scene_that_is_so_far_along() {
    let build = || {
        let mut stage = Stage::new(48, 32);
        let eye = stage.camera(vec3(0.0, 1.0, -4.0), Vec3::ZERO);
        let arm = stage.spawn(NodeDesc::new());
        stage.scene().spawn_child(arm, NodeDesc::new().mesh("builtin:cube").position(Vec3::X)).unwrap();
        let lamp = stage.spawn(NodeDesc::new().light(Light::point(20.0)));
        (stage, [eye, arm, lamp])
    };
    let place = |stage: &mut Stage, [eye, arm, lamp]: [Handle<Node>; 3], along: f32| {
        stage.scene().set_position(eye, vec3(along, 1.0, -4.0)).unwrap();
        stage.scene().set_rotation(arm, Quat::from_rotation_z(along * 2.0)).unwrap();
        stage.scene().set_scale(arm, Vec3::splat(1.0 + along * 0.5)).unwrap();
        stage.scene().set_position(lamp, vec3(-2.0 * along, 2.0, -2.0)).unwrap();
    };
    let ((mut moving, nodes), (mut still, same_nodes)) = (build(), build());
    place(&mut moving, nodes, 0.0);
    moving.between_ticks(1.0, |_| ());
    moving.tick();
    place(&mut moving, nodes, 1.0);
    for share in [0.0, 0.25, 0.5, 1.0] {
        let blended = moving.between_ticks(share, |engine| engine.linear_screenshot().unwrap());
        place(&mut still, same_nodes, share);
        let expected = still.render().pixels;
        assert!(expected.iter().filter(|pixel| pixel.x > 0.05).count() > 30);
        assert!(blended.iter().zip(expected).all(|(a, b)| a.abs_diff_eq(b, 0.01)), "{share}");
    }
}

#[test]
fn skins_and_what_they_carry_are_blended_even_when_ticks_go_undrawn() {
    let mut engine = Engine::new();
    let (hero, _made) = runner(&mut engine);
    let (start, mut ticks) = (middle(&mut engine, hero), 1.0);
    let hat = engine.scene().spawn(NodeDesc::new().joint("hip").position(Vec3::Y)).unwrap();
    engine.between_ticks(1.0, |_| ());
    engine.tick();
    engine.between_ticks(1.0, |_| ());
    for (round, count) in [1, 3, 1, 2].into_iter().enumerate() {
        (0..count).for_each(|_| engine.tick());
        ticks += count as f32;
        for share in [0.25, 0.75] {
            let (skin, carried) = engine.between_ticks(share, |engine| {
                (middle(engine, hero) - start, engine.scene().world_position(hat).unwrap().x)
            });
            let expected = ticks - 1.0 + share;
            assert!(
                (skin - expected).abs() < 1e-3 && (round < 2 || (carried - expected).abs() < 1e-3),
                "{skin} {carried}"
            );
            assert!((middle(&mut engine, hero) - start - ticks).abs() < 1e-3);
        }
        if round == 1 {
            engine.scene().set_parent(hat, hero).unwrap();
        }
    }
}

#[test]
fn what_is_teleported_spawned_shown_or_reparented_does_not_smear() {
    let mut engine = Engine::new();
    let [walker, jumper, adopted, hidden] = [true, true, true, false]
        .map(|visible| engine.scene().spawn(NodeDesc::new().visible(visible)).unwrap());
    let parent = engine.scene().spawn(NodeDesc::new()).unwrap();
    engine.between_ticks(1.0, |_| ());
    engine.tick();
    let (scene, far) = (engine.scene(), Vec3::X * 8.0);
    [walker, adopted, hidden].into_iter().for_each(|node| scene.set_position(node, far).unwrap());
    scene.teleport(jumper, far).unwrap();
    scene.set_parent(adopted, parent).unwrap();
    scene.set(hidden, "visible", true).unwrap();
    let born = scene.spawn(NodeDesc::new().position(far)).unwrap();
    let nodes = [walker, jumper, adopted, hidden, born];
    let shown = |engine: &mut Engine| {
        engine.between_ticks(0.25, |engine| nodes.map(|node| engine.scene().world_position(node).unwrap().x))
    };
    assert_eq!(shown(&mut engine), [2.0, 8.0, 8.0, 8.0, 8.0]);
    engine.tick();
    engine.scene().set_position(jumper, Vec3::ZERO).unwrap();
    assert_eq!(shown(&mut engine), [8.0, 6.0, 8.0, 8.0, 8.0]);
}

/// One random edit, and whether it is sure to have changed something.
fn edit(engine: &mut Engine, nodes: &mut Vec<Handle<Node>>, rng: &mut Rng) -> bool {
    let (scene, point) = (engine.scene(), vec3(rng.f32(), rng.f32(), rng.f32()));
    let [node, other] = [(); 2].map(|()| nodes[rng.usize(..nodes.len())]);
    match rng.u32(..9) {
        0 => scene.set_position(node, point),
        1 => scene.set_rotation(node, Quat::from_scaled_axis(point)),
        2 => scene.set_param(node, "glow", point),
        3 => scene.set(node, "name", point.to_string()),
        4 if scene.parent(node) != Some(other) => scene.set_parent(node, other),
        5 if node != nodes[0] && scene.parent(nodes[0]).is_none() => scene.despawn(node),
        6 => {
            let hat = NodeDesc::new().joint("hip").position(point);
            scene.spawn_child(nodes[0], hat).and_then(|hat| {
                let place = scene.world_position(hat).unwrap_or_default();
                scene.despawn(hat).and_then(|()| scene.set_position(node, place))
            })
        }
        // In one place, so that rays meet several at once.
        _ => scene.spawn(NodeDesc::new().mesh("builtin:cube")).map(|node| nodes.push(node)),
    }
    .is_ok()
}

#[test]
fn frames_leave_no_trace_and_the_running_hash_misses_no_change() {
    let play = |mut frames: Option<Rng>| {
        let (mut engine, mut rng, mut seen) = (Engine::new(), Rng::with_seed(3), Vec::new());
        let (hero, _made) = runner(&mut engine);
        let mut nodes = vec![hero];
        for _ in 0..400 {
            engine.set_paused(rng.u32(..4) == 0);
            engine.tick();
            let before = engine.scene().digest();
            let is_changed = edit(&mut engine, &mut nodes, &mut rng);
            let after = engine.scene().digest();
            assert_eq!((after, after != before), (engine.scene().whole_digest(), is_changed));
            let hit =
                (rng.u32(..5) == 0).then(|| engine.scene().raycast(Ray::new(Vec3::Z * -9.0, Vec3::Z), 99.0));
            let places = Vec::from_iter(nodes.iter().map(|&node| engine.scene().world_transform(node)));
            seen.push((hit, places, engine.running_hash()));
            for share in
                frames.iter_mut().flat_map(|rng| Vec::from_iter((0..rng.u32(..3)).map(|_| rng.f32())))
            {
                engine.between_ticks(share, |engine| _ = engine.scene().prepare_frame());
            }
        }
        (seen, engine.state_hash())
    };
    let (undrawn, drawn) = (play(None), play(Some(Rng::with_seed(4))));
    assert_eq!(undrawn.0.iter().zip(&drawn.0).position(|(a, b)| a != b), None);
    assert_eq!(undrawn.1, drawn.1);
}
