//! Adds nodes for what one cooked node cannot hold: shear, meshes with different skins or morph targets, and a
//! camera or light that must be turned while its node's meshes are not.

use std::collections::{HashMap, HashSet};

use glam::{Affine3A, DMat3, DVec3};
use maquette_core::Transform;
use maquette_format::{Problem, ProblemKind};

use super::{check::label, source::*};
use crate::Job;

/// Afterwards every node's placement is in parts.
pub fn add_helpers(scene: &mut Scene, job: &Job) {
    split_shear(scene, job);
    split_contents(scene);
}

fn split_shear(scene: &mut Scene, job: &Job) {
    let targets = scene.clips.iter().flat_map(|clip| &clip.curves).map(|curve| &curve.target);
    let moves =
        |target: &&Target| matches!(target, Target::Position(_) | Target::Rotation(_) | Target::Scale(_));
    let moved: HashSet<usize> = targets.filter(moves).filter_map(Target::node).collect();
    for index in 0..scene.nodes.len() {
        let (helper, node) = (scene.nodes.len(), &mut scene.nodes[index]);
        let Placement::Matrix(matrix) = node.placement else { continue };
        let is_sheared = node.placement.is_sheared();
        node.placement = Placement::Parts(Transform::from_affine(&matrix));
        if !is_sheared {
            continue;
        }
        if moved.contains(&index) {
            let cause = format!(
                "{} is both sheared and animated, and loses its shear",
                label("node", &node.name, index)
            );
            job.warn(Problem::new(
                ProblemKind::Unsupported,
                cause,
                "apply its transform before animating it",
            ));
            continue;
        }
        let (outer, inner) = split_matrix(&matrix);
        node.placement = Placement::Parts(inner);
        let (name, parent) = (format!("{} shear", node.name), node.parent.replace(helper));
        scene.nodes.push(Node { name, parent, placement: Placement::Parts(outer), ..Node::default() });
    }
}

/// Any matrix as a transform followed by a rotation: its singular value decomposition, by one-sided Jacobi.
fn split_matrix(matrix: &Affine3A) -> (Transform, Transform) {
    let mut axes = [0, 1, 2].map(|axis| matrix.matrix3.col(axis).as_dvec3());
    let mut turn = DVec3::AXES;
    for (a, b) in [(0, 1), (0, 2), (1, 2)].into_iter().cycle().take(30) {
        let angle =
            0.5 * (2.0 * axes[a].dot(axes[b])).atan2(axes[a].length_squared() - axes[b].length_squared());
        let (sin, cos) = angle.sin_cos();
        for columns in [&mut axes, &mut turn] {
            (columns[a], columns[b]) =
                (columns[a] * cos + columns[b] * sin, columns[b] * cos - columns[a] * sin);
        }
    }
    // The axes are now at right angles, longest first, so only the later ones can have no length.
    let x = axes[0].normalize_or(DVec3::X);
    let y = if axes[1].length() > 1e-9 * axes[0].length() {
        axes[1].normalize()
    } else {
        x.any_orthonormal_vector()
    };
    let rotation_of = |columns: DMat3| glam::DQuat::from_mat3(&columns).as_quat().normalize();
    let outer = Transform {
        position: matrix.translation.into(),
        rotation: rotation_of(DMat3::from_cols(x, y, x.cross(y))),
        scale: DVec3::new(axes[0].dot(x), axes[1].dot(y), axes[2].dot(x.cross(y))).as_vec3(),
    };
    let rotation = rotation_of(DMat3::from_cols(turn[0], turn[1], turn[2]).transpose());
    (outer, Transform { rotation, ..Transform::IDENTITY })
}

fn split_contents(scene: &mut Scene) {
    let mut morphed_children: HashMap<usize, Vec<usize>> = HashMap::new();
    let mut aimed_children = HashMap::new();
    for index in 0..scene.nodes.len() {
        let (first_child, node) = (scene.nodes.len(), &mut scene.nodes[index]);
        let has_morphs = |instance: &Instance| scene.meshes[instance.mesh].morph_count() > 0;
        let mut children = Vec::new();
        for instance in node.meshes.split_off(node.meshes.len().min(1)) {
            let first = &node.meshes[0];
            if first.skin.is_none() && instance.skin.is_none() && !has_morphs(first) && !has_morphs(&instance)
            {
                node.meshes.push(instance);
                continue;
            }
            if has_morphs(&instance) {
                morphed_children.entry(index).or_default().push(first_child + children.len());
            }
            let name = format!("{} {}", node.name, scene.meshes[instance.mesh].name);
            children.push(Node { name, meshes: vec![instance], ..Node::default() });
        }
        if (node.is_bone || !node.meshes.is_empty()) && (node.camera.is_some() || node.light.is_some()) {
            aimed_children.insert(index, first_child + children.len());
            let name = format!("{} {}", node.name, if node.camera.is_some() { "camera" } else { "light" });
            let (camera, light) = (node.camera.take(), node.light.take());
            children.push(Node { name, camera, light, aim: node.aim, ..Node::default() });
        }
        scene.nodes.extend(children.into_iter().map(|child| Node { parent: Some(index), ..child }));
    }
    for clip in &mut scene.clips {
        let mut copies = Vec::new();
        for curve in &mut clip.curves {
            if let Target::Property(node, _) = &mut curve.target {
                *node = aimed_children.get(node).copied().unwrap_or(*node);
            }
            let (Target::Morphs(node) | Target::Morph(node, _)) = curve.target else { continue };
            for &child in morphed_children.get(&node).into_iter().flatten() {
                let mut copy = curve.clone();
                if let Target::Morphs(node) | Target::Morph(node, _) = &mut copy.target {
                    *node = child;
                }
                copies.push(copy);
            }
        }
        clip.curves.append(&mut copies);
    }
}
