//! Queries, edits, markers, sharing and reloading. None of it needs a GPU.

use maquette::{
    Engine, NodeDesc, ProblemKind, Ray, block_line,
    glam::{IVec3, Vec3, ivec3, vec3},
};
use maquette_voxel::{Marker, MarkerKind};

use super::{Save, filled, world};
use crate::{canvas::assert_reported, optics::block, stage::assert_near};

const FAR: IVec3 = ivec3(29_999_872, 0, -29_999_872);

#[test]
fn blocks_have_the_saves_coordinates_however_the_node_is_placed() {
    let (mut engine, at) = (Engine::new(), FAR + ivec3(3, 1, -2));
    let scene = engine.scene();
    let _save = Save::of(&[(at, "53:1"), (at + IVec3::Y, "water")].into()).with(FAR, &[]).add(scene);
    let node =
        scene.spawn(world().position(Vec3::Y * 10.0).scale(Vec3::splat(2.0)).euler(Vec3::Y * 90.0)).unwrap();

    let stairs = scene.block(node, at).unwrap();
    assert_eq!(
        (stairs.name(), stairs.number(), stairs.is_solid()),
        ("minecraft:stairs", Some((53, 1)), true)
    );
    assert_eq!((stairs.to_string(), stairs.property("facing")), ("53:1".into(), Some("west".into())));
    assert!(!scene.block(node, at + IVec3::Y).unwrap().is_solid());
    assert!([at + IVec3::X, at - FAR, IVec3::MAX].iter().all(|&at| scene.block(node, at).is_none()));

    // A quarter turn takes +X to −Z, and +Z to +X.
    let center = vec3(-3.0, 13.0, -7.0);
    assert_near(scene.block_center(node, at).unwrap(), center, 1e-4);
    assert_eq!(scene.block_at(node, center + 0.9), Some(at));
    assert_near(scene.bounds(node).min.into(), center - 1.0, 1e-4);

    // Through the water, to the low half of the stairs.
    let down = Ray::new(center + vec3(0.0, 20.0, -0.5), Vec3::NEG_Y);
    let hit = scene.raycast(down, 100.0).unwrap();
    assert_eq!((hit.node, hit.block, hit.face), (node, Some(at), Some(IVec3::Y)));
    assert_near(hit.normal * hit.distance, Vec3::Y * 20.0, 1e-4);
    assert_eq!(scene.raycast(down, 19.9), None);
    let lid = scene.spawn(block(down.at(19.0), Vec3::ONE)).unwrap();
    assert_eq!(scene.raycast(down, 100.0).map(|hit| (hit.node, hit.block)), Some((lid, None)));
    scene.set_position(lid, down.at(21.0)).unwrap();
    assert_eq!(scene.raycast(down, 100.0).unwrap().block, Some(at));
    scene.set(node, "visible", false).unwrap();
    assert_eq!(scene.raycast(down, 100.0).unwrap().node, lid);
}

#[test]
fn an_edit_changes_one_nodes_world_and_the_state_hash() {
    let mut engine = Engine::new();
    let _save = Save::of(&filled([0; 3], [3, 0, 3], "stone")).add(engine.scene());
    let [first, second] = [(); 2].map(|()| engine.scene().spawn(world()).unwrap());
    let untouched = engine.state_hash();

    let (scene, line) = (engine.scene(), Vec::from_iter(block_line(ivec3(0, 1, 0), ivec3(-40, 9, 13))));
    line.iter().for_each(|&at| scene.set_block(first, at, "stairs[facing=east]").unwrap());
    assert!(line.iter().all(|&at| scene.block(first, at).is_some() && scene.block(second, at).is_none()));
    assert_eq!((scene.bounds(first).min.x, scene.bounds(second).min.x), (-40.0, 0.0));
    assert_eq!(
        scene.raycast(Ray::new(vec3(-39.5, 50.0, 13.5), Vec3::NEG_Y), 99.0).unwrap().block,
        line.last().copied()
    );
    assert_ne!(engine.state_hash(), untouched);
    line.iter().for_each(|&at| engine.scene().set_block(first, at, "air").unwrap());
    assert_eq!(engine.state_hash(), untouched);

    let scene = engine.scene();
    scene.set_block(second, IVec3::ZERO, "air").unwrap();
    let third = scene.spawn(world()).unwrap();
    assert_eq!(
        [first, second, third].map(|node| scene.block(node, IVec3::ZERO).is_some()),
        [true, false, true]
    );
}

#[test]
fn bad_requests_are_refused_and_change_nothing() {
    let mut engine = Engine::new();
    let scene = engine.scene();
    let (_voxels, mut regions) = Save::of(&filled([-1, 0, 0], [0; 3], "stone")).add(scene);
    // One region is missing, and the other still loads.
    regions.remove(0);
    let (node, empty) = (scene.spawn(world()).unwrap(), scene.spawn(NodeDesc::new()).unwrap());
    assert_reported(scene, &["world#region/-1.0"]);

    assert_eq!(scene.set(node, "voxels", "elsewhere").unwrap_err().kind(), ProblemKind::NotFound);
    assert!(scene.set_block(node, IVec3::ZERO, "stnoe").unwrap_err().to_string().contains("\"stone\""));
    assert_eq!(scene.set_block(node, IVec3::MAX, "stone").unwrap_err().kind(), ProblemKind::Limit);
    assert!(scene.set_block(empty, IVec3::ZERO, "stone").unwrap_err().to_string().contains("`voxels`"));
    assert_eq!(scene.block(node, IVec3::ZERO).unwrap().name(), "minecraft:stone");
    assert_eq!(scene.bounds(node).max, Vec3::ONE.into());
}

#[test]
fn a_saved_region_replaces_its_own_blocks_and_markers_keep_their_nodes() {
    let marker = |kind, name: &str, x| Marker {
        kind,
        name: name.into(),
        block: FAR + IVec3::X * x,
        lines: vec![name.into()],
    };
    let save = |name, markers: &[Marker]| {
        Save::of(&[(FAR - IVec3::X, name), (FAR + IVec3::X * 512, "stone")].into()).with(FAR, markers)
    };
    let mut engine = Engine::new();
    let scene = engine.scene();
    let added =
        save("red", &[marker(MarkerKind::Spawn, "spawn", 1), marker(MarkerKind::Sign, "Gate", 2)]).add(scene);
    let node = scene.spawn(world().position(Vec3::Y)).unwrap();
    let [spawn, gate] = ["world/spawn", "world/Gate"].map(|path| scene.find(path).unwrap());
    assert_eq!((scene.world_position(gate), scene.node_count()), (Some(vec3(2.5, 1.5, 0.5)), 1));
    assert_eq!(scene.get(gate, "custom.block").unwrap(), (FAR + IVec3::X * 2).to_array().into());

    let edits = [FAR - IVec3::X * 2, FAR + IVec3::X * 513];
    edits.iter().for_each(|&at| scene.set_block(node, at, "slab").unwrap());
    let mut newer = save("green", &[marker(MarkerKind::Spawn, "spawn", 7)]);
    newer.regions.pop_last();
    let newer = newer.add(scene);
    scene.update();
    assert_eq!(scene.block(node, FAR - IVec3::X).unwrap().name(), "minecraft:green");
    assert_eq!(edits.map(|at| scene.block(node, at).is_some()), [false, true]);
    assert_eq!((scene.world_position(spawn), scene.contains(gate)), (Some(vec3(7.5, 1.5, 0.5)), false));

    let smaller = Save::of(&[(FAR - IVec3::X, "red")].into()).with(FAR, &[]).add(scene);
    scene.update();
    assert!(scene.block(node, FAR + IVec3::X * 512).is_none() && scene.nodes().count() == 1);

    drop((added, newer, smaller));
    scene.set(node, "voxels", maquette::Value::Nil).unwrap();
    assert!(scene.assets().loaded().keys().all(|kind| *kind == "shader"), "{:?}", scene.assets().loaded());
    assert_eq!(scene.take_problems(), []);
}
