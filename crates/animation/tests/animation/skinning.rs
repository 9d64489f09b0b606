//! Palettes, deformed vertices and the boxes around them.

use fastrand::Rng;
use glam::{Affine3A, Mat4, Vec3, Vec4};
use maquette_animation::{Pose, Rig, SkinBounds, deform};
use maquette_core::Bounds;
use maquette_format::{Channel, Curve, Mesh, MorphTarget, Skin, Stream};

use crate::make::*;

/// Eight influences a vertex among five joints, and two morph targets.
fn random_mesh(rng: &mut Rng) -> Mesh {
    let mut mesh = Mesh::triangles().stream("position", (0..60).map(|_| vector(rng)));
    let weights: Vec<[f32; 8]> = (0..60).map(|_| std::array::from_fn(|_| rng.f32().powi(12))).collect();
    for (set, (joints, name)) in Stream::INFLUENCES.into_iter().enumerate() {
        let shares = weights.iter().map(|all| Vec4::from_slice(&all[set * 4..]) / all.iter().sum::<f32>());
        mesh =
            mesh.stream(name, shares).stream(joints, (0..60).map(|_| [(); 4].map(|()| rng.u8(..5).into())));
    }
    for name in ["smile", "frown"] {
        let offsets = Stream::new("position", 3, (0..60).flat_map(|_| vector(rng).to_array()).collect());
        mesh.morphs.push(MorphTarget { name: name.into(), streams: vec![offsets] });
    }
    mesh
}

#[test]
fn vertices_are_morphed_then_skinned_and_stay_within_the_posed_box() {
    let mut rng = Rng::with_seed(6);
    for _ in 0..50 {
        let (mesh, mut skeleton) = (random_mesh(&mut rng), body());
        let binds =
            [(); 4].map(|()| Affine3A::from_rotation_translation(rotation(&mut rng), vector(&mut rng)));
        let inverse_binds = binds.map(|bind| Mat4::from(bind).to_cols_array()).to_vec().into();
        skeleton.skins.push(Skin { joints: vec![3, 2, 1, 0], inverse_binds });
        let rig = Rig::new(&skeleton);
        let mut pose = Pose::new(&rig);
        for local in pose.locals_mut() {
            (local.rotation, local.scale) = (rotation(&mut rng), vector(&mut rng).into());
        }
        pose.compose(&rig);
        let mut palette = [[Vec4::ZERO; 3]; 4];
        pose.write_palette(&rig, 0, &mut palette);

        let morphs = [rng.f32(), rng.f32() * 8.0 - 4.0];
        let found = deform(&mesh, &morphs, Some(&palette));
        for (vertex, &found) in found.iter().enumerate() {
            let offset =
                |target: usize| mesh.morphs[target].streams[0].get(vertex).truncate() * morphs[target];
            let (morphed, mut expected) = (mesh.positions()[vertex] + offset(0) + offset(1), Vec3::ZERO);
            for (joints, weights) in mesh.influences() {
                for lane in 0..4 {
                    let joint = (joints.get(vertex)[lane] as usize).min(3);
                    let matrix = pose.in_model()[3 - joint] * binds[joint];
                    expected += matrix.transform_point3(morphed) * weights.get(vertex)[lane];
                }
            }
            assert_near(found, expected);
        }
        let boxes = SkinBounds::new(&mesh);
        for (bounds, vertices) in [
            (boxes.posed_with_morphs(&palette, &morphs), found),
            (boxes.posed(&palette), deform(&mesh, &[1.0, morphs[0]], Some(&palette))),
            (boxes.posed_with_morphs(&[], &morphs), deform(&mesh, &morphs, None)),
        ] {
            let bounds = bounds.grown(1e-4);
            assert_eq!(bounds.union(Bounds::around(vertices)), bounds);
        }
    }
}

#[test]
fn the_box_is_tight_and_follows_its_joints_far_away() {
    let mesh = Mesh::triangles()
        .stream("position", [Vec3::ZERO, Vec3::ONE, Vec3::X])
        .stream("joints", [[1.0, 0.0, 0.0, 0.0]; 3])
        .stream("weights", [Vec4::X; 3]);
    let palette = [0.0, 50.0].map(|x| [Vec4::new(1.0, 0.0, 0.0, x), Vec4::Y, Vec4::Z]);
    assert_eq!(
        SkinBounds::new(&mesh).posed(&palette),
        Bounds::new(Vec3::X * 50.0, Vec3::new(51.0, 1.0, 1.0))
    );
}

#[test]
fn a_morph_curve_drives_all_targets_or_the_one_that_it_names() {
    let (rig, mesh) = (Rig::new(&body()), random_mesh(&mut Rng::with_seed(7)));
    let all = curve("head", Channel::Morph, &[(0.0, [0.0, 1.0]), (1.0, [1.0, 0.0])]);
    let one = Curve { name: "frown".into(), ..curve("leg", Channel::Morph, &[(0.0, [0.5])]) };
    let pose = pose_at(&bound(&rig, 1.0, vec![all, one]), &rig, 0.25);
    for (joint, expected) in [(1, [0.1, 0.2]), (2, [0.25, 0.75]), (3, [0.1, 0.5])] {
        let mut weights = [0.1, 0.2];
        pose.blend_morphs(joint, &mesh, &mut weights);
        assert_eq!(weights, expected);
    }
}
