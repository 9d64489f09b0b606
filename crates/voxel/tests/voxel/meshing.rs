use std::collections::{BTreeMap, HashMap};

use fastrand::Rng;
use glam::{IVec3, Vec3};
use maquette_voxel::{BlockBox, ChunkMesh, Face, Mesher, Opacity, Quad, World};

use crate::make::{self, Blocks, CUBES, SHAPES, block_in, cube, filled, middle, scatter, set};

type Meshes = HashMap<IVec3, ChunkMesh>;

fn remesh(world: &mut World, meshes: &mut Meshes) {
    let dirty = world.take_dirty();
    let chunks = [dirty.edited, dirty.reloaded].concat();
    meshes.extend(chunks.iter().copied().zip(world.mesh_chunks(&chunks)));
}

fn quads(blocks: &Blocks) -> (World, Vec<(IVec3, Quad)>) {
    let (mut world, mut meshes) = (make::world(blocks), Meshes::new());
    remesh(&mut world, &mut meshes);
    let quads =
        meshes.iter().flat_map(|(chunk, mesh)| mesh.quads.iter().map(move |&quad| (chunk * 16, quad)));
    (world, quads.collect())
}

/// Each face of a cell that merged quads cover, with the name of the kind that paints it.
fn covered_faces(world: &World, meshes: &Meshes) -> BTreeMap<([i32; 3], Face), String> {
    let mut faces = BTreeMap::new();
    for (chunk, mesh) in meshes {
        for &quad in &mesh.quads {
            let Some(face) = quad.face() else { continue };
            let look = world.looks()[quad.corners(world.looks(), world.pieces())[0].look as usize];
            let (name, min) = (&world.table().kinds[look.color[0] as usize].name, chunk * 16 + quad.cell());
            for at in (BlockBox { min, max: min + quad.size() - 1 }).iter() {
                let earlier = faces.insert((at.to_array(), face), name.replace("minecraft:", ""));
                assert_eq!(earlier, None, "{face:?} of {at} is drawn twice");
            }
        }
    }
    faces
}

fn open_faces(blocks: &Blocks) -> BTreeMap<([i32; 3], Face), String> {
    let whole = blocks.iter().filter(|(_, name)| CUBES.contains(name) || **name == "water");
    let faces = whole.flat_map(|(&at, &name)| Face::ALL.map(|face| (at, face, name)));
    let open = faces.filter(|&(at, face, name)| match blocks.get(&(at + face.normal())) {
        Some(&("stone" | "dirt" | "lamp")) => false,
        Some(&next @ ("glass" | "water")) => next != name,
        _ => true,
    });
    open.map(|(at, face, name)| ((at.to_array(), face), name.into())).collect()
}

#[test]
fn quads_cover_exactly_the_open_faces_through_edits() {
    for seed in 0..8 {
        let (mut random, space) = (Rng::with_seed(seed), cube(middle(seed), 19));
        let names = if seed < 4 { CUBES } else { SHAPES };
        let mut blocks = scatter(&mut random, space, names, 30, 2000);
        let (mut world, mut meshes) = (make::world(&blocks), Meshes::new());
        for _ in 0..3 {
            remesh(&mut world, &mut meshes);
            assert!(covered_faces(&world, &meshes) == open_faces(&blocks), "seed {seed}");
            // Pieces and lights too are as if each chunk were meshed anew.
            let mut mesher = Mesher::default();
            assert!(world.bricks().all(|(chunk, _)| meshes[&chunk] == mesher.mesh(&world, chunk)));
            for _ in 0..12 {
                let mut at = block_in(&mut random, space);
                at[random.usize(..3)] &= !15;
                let name = names.get(random.usize(..names.len() + 4)).unwrap_or(&"air");
                set(&mut world, &mut blocks, at - random.i32(0..2), name);
            }
        }
    }
}

#[test]
fn a_box_is_six_quads_that_face_out() {
    let (world, quads) = quads(&filled([1, 2, 3], [15, 6, 9], "stone"));
    let (min, max) = (Vec3::new(1.0, 2.0, 3.0), Vec3::new(16.0, 7.0, 10.0));
    assert_eq!(quads.len(), 6);
    for (_, quad) in quads {
        let [a, b, c, d] = quad.corners(world.looks(), world.pieces());
        let area = (b.position - a.position).cross(c.position - a.position);
        assert_eq!(area, a.normal * (max - min).element_product() / (max - min).dot(a.normal).abs());
        assert_eq!(a.position + d.position, min + max + a.normal * (max - min));
        assert_eq!((d.uv - a.uv).abs().element_product(), area.length(), "the texture repeats once a block");
    }
}

#[test]
fn only_faces_that_point_away_are_skipped() {
    let mut random = Rng::with_seed(9);
    let world = make::world(&scatter(&mut random, cube(IVec3::splat(8), 8), SHAPES, 3, 600));
    let (mesh, mut skipped) = (Mesher::default().mesh(&world, IVec3::ZERO), 0);
    for _ in 0..40 {
        let eye = make::point_in(&mut random, cube(IVec3::splat(8), 20)).as_vec3();
        for &opacity in Opacity::ALL {
            let drawn: Vec<u32> = mesh.ranges(opacity, ChunkMesh::faces_towards(eye)).flatten().collect();
            assert!(drawn.iter().all(|index| mesh.range(opacity).contains(index)));
            for index in mesh.range(opacity).filter(|index| drawn.binary_search(index).is_err()) {
                let corner = mesh.quads[index as usize].corners(world.looks(), world.pieces())[0];
                assert!(corner.normal.dot(eye - corner.position) <= 0.0);
                skipped += 1;
            }
        }
    }
    assert!(skipped > 1000);
}

#[test]
fn wherever_a_ray_meets_a_shape_there_is_a_face_to_see() {
    for seed in 0..4 {
        let (mut random, space) = (Rng::with_seed(seed), cube(IVec3::ZERO, 3));
        let names = [
            "stone",
            "slab",
            "slab[type=top]",
            "stairs[facing=west]",
            "stairs[facing=south,half=top]",
            "fence",
        ];
        let (world, quads) = quads(&scatter(&mut random, space, &names, 0, 260));
        let mut met = 0;
        for _ in 0..400 {
            let (from, way) =
                (make::point_in(&mut random, cube(IVec3::ZERO, 4)), make::direction(&mut random));
            let hit = world.cast_ray(from, way, f64::INFINITY, maquette_voxel::Targets::All);
            if hit.is_some_and(|hit| hit.distance == 0.0) {
                continue;
            }
            let fronts = quads.iter().filter_map(|(chunk, quad)| {
                let [a, b, c, _] = quad
                    .corners(world.looks(), world.pieces())
                    .map(|it| (it.position + chunk.as_vec3()).as_dvec3());
                let (right, up) = (b - a, c - a);
                let distance = (a - from).dot(right.cross(up)) / way.dot(right.cross(up));
                let inside = |edge: glam::DVec3| {
                    (0.0..=edge.length_squared()).contains(&(from + way * distance - a).dot(edge))
                };
                (way.dot(right.cross(up)) < 0.0 && distance > 0.0 && inside(right) && inside(up))
                    .then_some(distance)
            });
            let (drawn, expected) = (fronts.fold(99.0, f64::min), hit.map_or(99.0, |hit| hit.distance));
            assert!((drawn - expected).abs() < 1e-6, "seed {seed}: {from} {way}: {drawn} {hit:?}");
            met += usize::from(hit.is_some());
        }
        assert!(met > 80, "{met}");
    }
}

#[test]
fn cubes_past_the_last_look_are_still_drawn() {
    let mut table = make::table();
    table.kinds = Vec::from_iter((0..600u16).map(|index| maquette_voxel::BlockKind {
        name: format!("minecraft:b{index:03}"),
        color: [index.into(), 1.0, 1.0, 1.0],
        ..Default::default()
    }));
    let mut world = World::new(table).unwrap();
    for index in 0..600 {
        let id = world.id_of(&format!("b{index:03}")).unwrap();
        world.set_block(IVec3::X * index * 16, id).unwrap();
        let mesh = Mesher::default().mesh(&world, IVec3::X * index);
        let red = |quad: &Quad| {
            world.looks()[quad.corners(world.looks(), world.pieces())[0].look as usize].color[0]
        };
        assert_eq!(Vec::from_iter(mesh.quads.iter().map(red)), [index as f32; 6]);
    }
}
