//! Handles, the hierarchy, and what a frame costs.

use maquette::{
    Backend, Camera, Engine, Handle, Mesh, Node, NodeDesc, ProblemKind, Scene,
    glam::{Affine3A, Quat, Vec3},
};

/// Does all of a frame's work but the drawing.
fn engine() -> Engine {
    let mut engine = Engine::with_backend(Backend::Noop);
    engine.scene().spawn(NodeDesc::new().camera(Camera::default())).unwrap();
    engine
}

fn cube(position: Vec3) -> NodeDesc {
    NodeDesc::new().mesh("builtin:cube").position(position)
}

fn world_by_recursion(scene: &Scene, node: Handle<Node>) -> Affine3A {
    let desc = scene.desc(node).unwrap();
    let local = Affine3A::from_scale_rotation_translation(desc.scale, desc.rotation, desc.position);
    scene.parent(node).map_or(local, |parent| world_by_recursion(scene, parent) * local)
}

#[test]
fn transforms_and_bounds_agree_with_recursion_under_random_edits() {
    let (mut random, mut scene) = (fastrand::Rng::with_seed(7), Scene::default());
    let mut nodes = Vec::new();
    for _ in 0..400 {
        for _ in 0..random.usize(1..12) {
            let vector = Vec3::from_array([(); 3].map(|()| random.f32() * 2.0 - 1.0));
            let [node, other] = [(); 2].map(|()| random.choice(&nodes).copied());
            match (node, random.u32(..20)) {
                (None, _) | (_, 0..2) => nodes.push(scene.spawn(cube(vector)).unwrap()),
                (Some(node), 2..7) => nodes.push(scene.spawn_child(node, cube(vector)).unwrap()),
                (Some(node), 7) => scene.despawn(node).unwrap(),
                (Some(node), 8..11) => {
                    let is_cycle =
                        std::iter::successors(other, |&above| scene.parent(above)).any(|above| above == node);
                    let refusal = scene.set_parent(node, other).err().map(|problem| problem.kind());
                    assert_eq!(refusal, is_cycle.then_some(ProblemKind::Cycle));
                }
                (Some(node), 11) => scene.set_parent(node, None).unwrap(),
                (Some(node), 12..15) => scene.set_position(node, vector).unwrap(),
                (Some(node), 15..18) => scene.set_rotation(node, Quat::from_scaled_axis(vector)).unwrap(),
                (Some(node), _) => scene.set_scale(node, vector.signum() + vector * 0.1).unwrap(),
            }
            nodes.retain(|&node| scene.contains(node));
        }
        assert_eq!(scene.node_count(), nodes.len());
        // The first pass reads edits that no update has seen, and asking for bounds then updates.
        for is_updated in [false, true] {
            for &node in &nodes {
                let expected = world_by_recursion(&scene, node);
                assert!(scene.world_transform(node).unwrap().abs_diff_eq(expected, 1e-3));
                if is_updated && scene.children(node).next().is_none() {
                    let (bounds, reach) = (scene.bounds(node), expected.matrix3.abs() * Vec3::splat(0.5));
                    assert!(bounds.center().abs_diff_eq(expected.translation, 1e-3));
                    assert!(Vec3::from(bounds.size()).abs_diff_eq(2.0 * reach, 1e-3));
                }
            }
        }
    }
}

#[test]
fn a_wide_hierarchy_moves_as_a_small_one_does() {
    let mut scene = Scene::default();
    let roots = [(); 2].map(|()| scene.spawn(NodeDesc::new()).unwrap());
    let children: Vec<_> =
        (0..90_000).map(|i| scene.spawn_child(roots[i % 3 / 2], cube(Vec3::X * i as f32)).unwrap()).collect();
    for (root, angle) in [(0, 1.0), (1, 2.0), (0, 3.0)] {
        scene.set_rotation(roots[root], Quat::from_rotation_y(angle)).unwrap();
        for &child in children.iter().step_by(101) {
            let expected = world_by_recursion(&scene, child).translation;
            assert!(scene.bounds(child).center().abs_diff_eq(expected, 0.05));
        }
    }
}

#[test]
fn a_removed_nodes_handle_never_reaches_another() {
    let mut scene = Scene::default();
    let old = scene.spawn(NodeDesc::new().name("a")).unwrap();
    let child = scene.spawn_child(old, NodeDesc::new()).unwrap();
    scene.despawn(old).unwrap();
    let new = [(); 2].map(|()| scene.spawn(NodeDesc::new()).unwrap());
    for stale in [old, child] {
        assert!(!new.contains(&stale) && scene.desc(stale).is_none());
        assert_eq!(scene.set_position(stale, Vec3::X).unwrap_err().kind(), ProblemKind::StaleHandle);
    }
    assert_eq!(scene.find("a"), None);
}

#[test]
fn what_is_refused_changes_nothing() {
    let mut scene = Scene::default();
    let node = scene.spawn(cube(Vec3::X)).unwrap();
    let refusals = [
        scene.set_position(node, Vec3::NAN),
        scene.set_rotation(node, Quat::from_xyzw(0.0, 0.0, 0.0, 0.0)),
        scene.set(node, "scale", f32::INFINITY),
        scene.set(node, "postion", Vec3::Y),
        scene.edit(node, |desc| *desc = NodeDesc::new().name("b").mesh("missing.glb#mesh/@0")),
        scene.edit(node, |desc| *desc = NodeDesc::new().name("b").construct("missing.construct.toml")),
        scene.spawn_child(node, NodeDesc::new().model("missing.glb")).map(drop),
    ];
    assert!(refusals.iter().all(|refusal| refusal.as_ref().is_err_and(|problem| !problem.fix().is_empty())));
    assert!(refusals[3].as_ref().unwrap_err().fix().contains("`position`"));
    assert_eq!((scene.desc(node), scene.node_count()), (Some(&cube(Vec3::X)), 1));
}

#[test]
fn an_asset_is_shared_and_goes_with_its_last_user_on_the_gpu_too() {
    let mut engine = engine();
    let triangle = Mesh::triangles().stream("position", [[0.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 0.0, 0.0]]);
    let mesh = engine.scene().assets().add("triangle", triangle).unwrap();
    let users =
        [(); 2].map(|()| engine.scene().spawn(NodeDesc::new().mesh(&mesh).position(Vec3::Z * 5.0)).unwrap());
    drop(mesh);
    let mut meshes = Vec::new();
    for removed in [None, Some(users[0]), Some(users[1])] {
        removed.into_iter().for_each(|node| engine.scene().despawn(node).unwrap());
        engine.draw().unwrap();
        meshes.push((engine.scene().assets().loaded().get("mesh").copied(), engine.stats().meshes));
    }
    assert_eq!(meshes, [(Some(1), 1), (Some(1), 1), (None, 0)]);
}

#[test]
fn a_frame_costs_what_changed_and_what_is_seen() {
    let [few, many] = [0, 20_000].map(|unseen| {
        let mut engine = engine();
        engine.scene().set_environment(maquette::Environment::plain().background(Vec3::ZERO)).unwrap();
        let seen: Vec<_> =
            (0..1000).map(|i| engine.scene().spawn(cube(Vec3::Z * (5 + i) as f32)).unwrap()).collect();
        (0..unseen).for_each(|i| _ = engine.scene().spawn(cube(Vec3::NEG_Z * (5 + i) as f32)).unwrap());
        [false, false, true].map(|moves| {
            if moves {
                engine.scene().set_position(seen[500], Vec3::Z * 4.0).unwrap();
            }
            engine.draw().unwrap();
            engine.stats()
        })
    });
    let costs =
        |stats: maquette::Stats| (stats.visible, stats.draw_calls, stats.triangles, stats.uploaded_bytes);
    assert_eq!([few[1], few[2]].map(costs), [many[1], many[2]].map(costs));
    assert!(few[1].visible == 1000 && few[1].draw_calls < 5, "{:?}", few[1]);
    let for_one_move = few[2].uploaded_bytes - few[1].uploaded_bytes;
    assert!((1..=2048).contains(&for_one_move), "{for_one_move} bytes");
}

#[test]
fn a_validation_error_fails_the_next_frame() {
    let mut engine = engine();
    engine.draw().unwrap();
    let gpu = engine.gpu_or(|_| unreachable!("it is open")).unwrap();
    let usage = wgpu::BufferUsages::empty();
    _ = gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: 4,
        usage,
        mapped_at_creation: false,
    });
    assert_eq!(engine.draw().unwrap_err().kind(), ProblemKind::Device);
}
