//! Trees that move as one are placed late. No answer may differ from that of a scene which was just made.

use fastrand::Rng;
use maquette::{
    Backend, DebugView, Engine, Handle, Light, Node, NodeDesc, Ray, Scene,
    glam::{Quat, Vec3},
};

use crate::stage::Stage;

fn point(random: &mut Rng, size: f32) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| (random.f32() - 0.5) * size))
}

/// One that being normalised again, as in a copy, does not change.
fn turn(random: &mut Rng) -> Quat {
    let mut turns = std::iter::repeat_with(|| Quat::from_scaled_axis(point(random, 6.0)));
    turns.find(|turn| turn.length_squared() == 1.0).unwrap()
}

fn part(random: &mut Rng) -> NodeDesc {
    let place = NodeDesc::new().position(point(random, 4.0)).rotation(turn(random));
    let desc = place.scale((point(random, 0.6) + 1.0) * if random.u8(..8) == 0 { -1.0 } else { 1.0 });
    if random.u8(..6) == 0 { desc } else { desc.mesh("builtin:cube") }
}

/// Returns the root and the rest.
fn plant(scene: &mut Scene, random: &mut Rng, size: usize) -> (Handle<Node>, Vec<Handle<Node>>) {
    let mut nodes = vec![scene.spawn(part(random)).unwrap()];
    for _ in 0..size {
        let parent = nodes[random.usize(..nodes.len().min(8))];
        nodes.push(scene.spawn_child(parent, part(random)).unwrap());
    }
    (nodes.remove(0), nodes)
}

fn stage() -> Stage {
    let mut stage = Stage::new(64, 36);
    stage.environment(|all| (all.ambient, all.shadows.atlas_size) = (Some(Vec3::splat(0.2)), 512));
    stage
}

/// Returns each node with its copy.
fn copy(from: &Scene, to: &mut Scene) -> Vec<(Handle<Node>, Handle<Node>)> {
    let mut waiting: Vec<_> =
        from.nodes().filter(|&node| from.parent(node).is_none()).map(|root| (root, None)).collect();
    let mut pairs = Vec::new();
    while let Some((node, parent)) = waiting.pop() {
        let twin = to.spawn(from.desc(node).unwrap().clone()).unwrap();
        to.set_parent(twin, parent).unwrap();
        waiting.extend(from.children(node).map(|child| (child, Some(twin))));
        pairs.push((node, twin));
    }
    pairs
}

fn edit_one(scene: &mut Scene, random: &mut Rng, parts: &mut Vec<Handle<Node>>) {
    parts.retain(|&node| scene.desc(node).is_some());
    let [node, other] = [(); 2].map(|()| parts[random.usize(..parts.len())]);
    match random.u8(..7) {
        0 => scene.set_position(node, point(random, 30.0)).unwrap(),
        1 => parts.push(scene.spawn_child(node, part(random).position(point(random, 30.0))).unwrap()),
        2 => scene.despawn(node).unwrap(),
        3 => _ = scene.set_parent(node, other),
        4 => scene.edit(node, |desc| desc.visible = !desc.visible).unwrap(),
        5 => scene.edit(node, |desc| desc.mesh = random.bool().then(|| "builtin:sphere".into())).unwrap(),
        _ => scene.set(node, "margin", 5.0).unwrap(),
    }
}

#[test]
fn pictures_rays_and_places_are_those_of_a_new_scene() {
    let (random, mut moving, mut fresh) = (&mut Rng::with_seed(6), stage(), stage());
    let camera = moving.camera(Vec3::ZERO, Vec3::Z);
    let lamp = Light::point(2000.0).range(35.0).shadows(true);
    moving.spawn(NodeDesc::new().light(lamp).position(Vec3::Y * 5.0));
    let (roots, parts): (Vec<_>, Vec<_>) = (0..24).map(|_| plant(moving.scene(), random, 24)).unzip();
    let (mut parts, mut rounds_behind, mut hits) = (parts.concat(), 0, 0);

    for round in 0..60 {
        for _ in 0..5 {
            for &root in roots.iter().skip(round % 3) {
                moving.scene().set_position(root, point(random, 100.0)).unwrap();
                moving.scene().set_rotation(root, turn(random)).unwrap();
            }
            moving.scene().update();
        }
        edit_one(moving.scene(), random, &mut parts);
        moving.scene().look_at(camera, point(random, 1.0)).unwrap();

        let old: Vec<_> = fresh.scene().nodes().collect();
        old.into_iter().for_each(|node| _ = fresh.scene().despawn(node));
        let pairs = copy(moving.scene(), fresh.scene());
        for &(node, twin) in &pairs {
            assert_eq!(moving.scene().world_transform(node), fresh.scene().world_transform(twin));
        }
        assert!(moving.render() == fresh.render(), "round {round}");
        assert_eq!(moving.stats().visible, fresh.stats().visible, "round {round}");
        rounds_behind += u32::from(!moving.scene().frame_data().transforms.bounds_behind().is_empty());

        for _ in 0..10 {
            let (aim, origin) = (pairs[random.usize(..pairs.len())].1, point(random, 100.0));
            let ray = Ray::new(origin, fresh.scene().world_position(aim).unwrap() - origin);
            let [found, expected] = [&mut moving, &mut fresh]
                .map(|stage| stage.scene().raycast(ray, 200.0).map(|hit| (hit.distance, hit.normal)));
            assert_eq!(found, expected, "round {round}");
            hits += u32::from(found.is_some());
        }
        if round % 4 == 0 {
            assert_eq!(moving.scene().bounds(None), fresh.scene().bounds(None));
        }
    }
    assert!(rounds_behind > 30 && hits > 300, "{rounds_behind} rounds and {hits} hits");
}

#[test]
fn the_suns_shadows_are_those_of_a_new_scene() {
    let (random, mut moving, mut fresh) = (&mut Rng::with_seed(2), stage(), stage());
    for stage in [&mut moving, &mut fresh] {
        stage.environment(|all| (all.shadows.size, all.debug) = (256, DebugView::Cascades));
    }
    moving.camera(Vec3::Y * 4.0, Vec3::Z * 10.0);
    moving.spawn(NodeDesc::new().light(Light::sun(3.0).shadows(true)).euler(Vec3::X * 60.0));
    moving.spawn(NodeDesc::new().mesh("builtin:plane").scale(Vec3::splat(30.0)));
    let roots = Vec::from_iter((0..40).map(|_| plant(moving.scene(), random, 20).0));

    for round in 0..12 {
        for &root in &roots {
            let place = point(random, if round % 2 == 0 { 600.0 } else { 60.0 });
            moving.scene().set_position(root, place).unwrap();
            moving.scene().set_rotation(root, turn(random)).unwrap();
        }
        let old: Vec<_> = fresh.scene().nodes().collect();
        old.into_iter().for_each(|node| _ = fresh.scene().despawn(node));
        copy(moving.scene(), fresh.scene());
        assert!(moving.render() == fresh.render(), "round {round}");

        // Without a picture, so that no camera has placed any of them.
        roots.iter().for_each(|&root| moving.scene().set_rotation(root, turn(random)).unwrap());
        moving.scene().update();
        let found = moving.scene().frame_data().exact_bounds();
        let is_any_behind = !moving.scene().frame_data().transforms.bounds_behind().is_empty();
        assert_eq!(found, moving.scene().bounds(None), "round {round}");
        assert!(is_any_behind || round < 3, "round {round}");
    }
}

#[test]
fn a_tree_that_moves_out_of_sight_is_not_placed_until_it_is_seen() {
    let mut engine = Engine::with_backend(Backend::Noop);
    engine.scene().spawn(NodeDesc::new().camera(maquette::Camera::default())).unwrap();
    // The default sun casts shadows, for which the trees at the scene's edge are placed.
    engine.scene().spawn(NodeDesc::new().light(Light::sun(3.0).shadows(false))).unwrap();
    let (root, _) = plant(engine.scene(), &mut Rng::with_seed(1), 40);
    let mut visit = |depth: f32| {
        engine.scene().set_position(root, Vec3::Z * depth).unwrap();
        engine.draw().unwrap();
        (engine.stats().visible, engine.scene().frame_data().bvh.bounds().max.z)
    };
    let (all, _) = visit(100.0);
    (0..10).for_each(|_| assert_eq!(visit(-100.0).0, 0));
    assert!(visit(-1000.0).1 > -200.0, "its boxes stay where they were");
    assert!(all > 20 && visit(100.0).0 == all);
    assert_eq!(visit(-100.0).0, 0);
}
