//! Splits each skinned quad along the diagonal that its own clips fold least.
//!
//! An artist's tool splits a quad anew in each pose, and a cooked mesh is split once. On the inside of an elbow a
//! quad turns concave, and with the wrong diagonal one of its triangles then lies face down over the other.

use std::collections::BTreeSet;

use glam::{Affine3A, Quat, Vec3, Vec3A};
use maquette_core::Transform;
use maquette_format::Interpolation;

use super::source::*;

/// Poses that are tried, spread over all the clips.
const MOST_POSES: usize = 64;
/// Poses times corners, joints and curves, so that a huge file gets fewer poses and not a long wait.
const MOST_WORK: usize = 1 << 24;
/// The cosine of 45°. Two triangles lie flat if their normals are that near, and are folded if one's and the other's
/// opposite are. A twisted quad is creased along both diagonals, and favours neither.
const FLAT: f32 = std::f32::consts::FRAC_1_SQRT_2;
/// The share of a quad that a fold must cover to count. A sliver is not worth leaving the artist's own diagonal,
/// which shapes the quad in all other poses.
const LEAST_FOLD: f32 = 0.05;

/// Quads are split from their first corner, so this starts those that are better split the other way at their second.
/// `order` has parents first, and every placement is in parts.
pub fn turn_folding_quads(scene: &mut Scene, order: &[usize]) {
    let mut seen = BTreeSet::new();
    let instances = order.iter().flat_map(|&node| &scene.nodes[node].meshes);
    let skinned = instances.filter_map(|it| Some((it.mesh, it.skin?))).filter(|(mesh, _)| seen.insert(*mesh));
    let (mut tallies, mut work) = (Vec::new(), scene.nodes.len());
    for (mesh, skin) in skinned {
        for (index, primitive) in scene.meshes[mesh].primitives.iter().enumerate() {
            let quads: Vec<(u32, i32)> = quad_starts(primitive).map(|start| (start, 0)).collect();
            if !quads.is_empty() {
                work += quads.len() * 4 + scene.skins[skin].joints.len();
                tallies.push((mesh, index, skin, quads));
            }
        }
    }
    if tallies.is_empty() {
        return;
    }
    work += scene.clips.iter().map(|clip| clip.curves.len()).max().unwrap_or(0);
    let poses = (MOST_WORK / work).min(MOST_POSES);
    let per_clip = (poses / scene.clips.len().max(1)).max(1);
    let moments = scene.clips.iter().flat_map(|clip| {
        (0..per_clip)
            .map(move |step| (clip, clip.start + clip.duration * (step + 1) as f32 / per_clip as f32))
    });
    for (clip, time) in moments.take(poses) {
        let worlds = pose(scene, order, clip, time);
        for (mesh, primitive, skin, quads) in &mut tallies {
            let joints = scene.skins[*skin].joints.iter();
            let palette: Vec<_> =
                joints.map(|&(node, bind)| worlds[node] * Affine3A::from_mat4(bind)).collect();
            tally(&scene.meshes[*mesh].primitives[*primitive], &palette, quads);
        }
    }
    for (mesh, primitive, _, quads) in tallies {
        let Primitive { corners, attributes, morphs, .. } = &mut scene.meshes[mesh].primitives[primitive];
        let by_corner =
            attributes.iter_mut().chain(morphs.iter_mut().flatten()).flat_map(|it| &mut it.by_corner);
        for indices in by_corner.chain([corners]) {
            for &(start, _) in quads.iter().filter(|(_, gain)| *gain > 0) {
                indices[start as usize..][..4].rotate_left(1);
            }
        }
    }
}

fn quad_starts(primitive: &Primitive) -> impl Iterator<Item = u32> {
    let runs = match &primitive.shape {
        Shape::Polygons(runs) if primitive.influences.is_some() && !primitive.corners.is_empty() => &runs[..],
        _ => &[],
    };
    let starts = runs.iter().scan(0, |end, &run| Some((std::mem::replace(end, *end + run), run)));
    starts.filter(|&(_, run)| run == 4).map(|(start, _)| start)
}

/// Each node's place in the file's space, from the last key of each curve at or before `time`.
fn pose(scene: &Scene, order: &[usize], clip: &Clip, time: f32) -> Vec<Affine3A> {
    let at_rest = |node: &Node| match node.placement {
        Placement::Parts(parts) => parts,
        Placement::Matrix(matrix) => Transform::from_affine(&matrix),
    };
    let mut locals: Vec<Transform> = scene.nodes.iter().map(at_rest).collect();
    for curve in clip.curves.iter().filter(|curve| !curve.times.is_empty()) {
        let key = curve.times.partition_point(|&at| at <= time).saturating_sub(1);
        let row = if curve.interpolation == Interpolation::Cubic { key * 3 + 1 } else { key };
        let value = &curve.values[row * curve.width()..];
        match curve.target {
            Target::Position(node) => locals[node].position = Vec3::from_slice(value),
            Target::Rotation(node) => locals[node].rotation = Quat::from_slice(value).normalize(),
            Target::Scale(node) => locals[node].scale = Vec3::from_slice(value),
            _ => {}
        }
    }
    let mut worlds = vec![Affine3A::IDENTITY; locals.len()];
    for &node in order {
        let above = scene.nodes[node].parent.map_or(Affine3A::IDENTITY, |parent| worlds[parent]);
        worlds[node] = above * locals[node].to_affine();
    }
    worlds
}

/// Counts up for each quad that this pose folds and that would lie flat if turned, and down for the reverse.
fn tally(primitive: &Primitive, palette: &[Affine3A], quads: &mut [(u32, i32)]) {
    let Some(position) = primitive.attributes.iter().find(|it| it.role == Role::Position) else { return };
    let posed = |corner: u32| {
        let at_rest = Vec3A::from_vec4(primitive.value(position, corner));
        let weights = primitive.weights_at(primitive.corners[corner as usize]);
        let pulls = weights.filter_map(|(joint, weight)| {
            Some(palette.get(joint as usize)?.transform_point3a(at_rest).extend(1.0) * weight)
        });
        let sum: glam::Vec4 = pulls.sum();
        if sum.w > 0.0 { Vec3A::from_vec4(sum) / sum.w } else { at_rest }
    };
    for (start, gain) in quads {
        let [a, b, c, d] = [0, 1, 2, 3].map(|corner| posed(*start + corner));
        let (now, turned) = (halves([a, b, c, d]), halves([b, c, d, a]));
        *gain += i32::from(is_mended(now, turned)) - i32::from(is_mended(turned, now));
    }
}

/// The normals of a quad's two triangles, each as long as twice its area.
fn halves([a, b, c, d]: [Vec3A; 4]) -> [Vec3A; 2] {
    [(b - a).cross(c - a), (c - a).cross(d - a)]
}

/// Whether one split of a quad is folded, and the other lies flat.
fn is_mended(folded: [Vec3A; 2], flat: [Vec3A; 2]) -> bool {
    let cosine = |[one, other]: [Vec3A; 2]| one.normalize_or_zero().dot(other.normalize_or_zero());
    let fold = folded[0].length().min(folded[1].length());
    cosine(folded) < -FLAT && cosine(flat) > FLAT && fold > LEAST_FOLD * (flat[0] + flat[1]).length()
}
