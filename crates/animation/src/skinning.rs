//! Skinning without the GPU: boxes that follow a pose, and the vertices themselves.
//!
//! A palette holds the three rows of each joint's matrix, as [`Pose::write_palette`](crate::Pose::write_palette)
//! gives them. A joint index past its end means its last joint.

use glam::{Mat4, Vec3, Vec3A, Vec4};
use maquette_core::Bounds;
use maquette_format::{Mesh, MorphTarget, Stream};

/// Bounds a mesh in any pose from one box for each joint.
///
/// A skinned vertex is a weighted mean of where each of its joints would put it, so it lies within the box
/// around all the joints' boxes, as long as its weights sum to one.
#[derive(Clone, Debug)]
pub struct SkinBounds {
    /// For each joint that moves something: its index, and the centre and half size of those vertices.
    joints: Vec<(usize, Vec3A, Vec3A)>,
    whole: Bounds,
    /// How far each morph target moves any vertex, along each axis.
    morph_reach: Vec<Vec3A>,
}

impl SkinBounds {
    /// The boxes allow for all morph weights from 0 to 1 at once.
    pub fn new(mesh: &Mesh) -> Self {
        let mut reached: Vec<_> = mesh.positions().iter().map(|&at| Bounds::new(at, at)).collect();
        let mut morph_reach = vec![Vec3A::ZERO; mesh.morphs.len()];
        for (target, reach) in mesh.morphs.iter().zip(&mut morph_reach) {
            let Some(offsets) = position_offsets(target) else { continue };
            for (vertex, bounds) in reached.iter_mut().enumerate() {
                let offset = Vec3A::from_vec4(offsets.get(vertex));
                bounds.min += offset.min(Vec3A::ZERO);
                bounds.max += offset.max(Vec3A::ZERO);
                *reach = reach.max(offset.abs());
            }
        }
        let mut boxes = Vec::new();
        for (joints, weights) in mesh.influences() {
            for (at, &joint) in joints.data.iter().enumerate().filter(|(at, _)| weights.data[*at] != 0.0) {
                let joint = joint as usize;
                boxes.resize(boxes.len().max(joint + 1), Bounds::EMPTY);
                boxes[joint] = boxes[joint].union(reached[at / 4]);
            }
        }
        let used = boxes.iter().enumerate().filter(|(_, bounds)| !bounds.is_empty());
        Self {
            joints: used.map(|(joint, bounds)| (joint, bounds.center(), bounds.size() * 0.5)).collect(),
            whole: reached.into_iter().fold(Bounds::EMPTY, Bounds::union),
            morph_reach,
        }
    }

    /// The box in the model's space. With no palette or no joints, it is the box in the mesh's own.
    pub fn posed(&self, palette: &[[Vec4; 3]]) -> Bounds {
        self.posed_with_morphs(palette, &[])
    }

    /// The same, also for morph weights below 0 or above 1.
    pub fn posed_with_morphs(&self, palette: &[[Vec4; 3]], morph_weights: &[f32]) -> Bounds {
        let excess = |(weight, reach): (&f32, &Vec3A)| *reach * (weight - weight.clamp(0.0, 1.0)).abs();
        let margin: Vec3A = morph_weights.iter().zip(&self.morph_reach).map(excess).sum();
        if palette.is_empty() || self.joints.is_empty() {
            return Bounds { min: self.whole.min - margin, max: self.whole.max + margin };
        }
        let mut bounds = Bounds::EMPTY;
        for &(joint, centre, half) in &self.joints {
            let [x, y, z] = palette[joint.min(palette.len() - 1)];
            let (matrix, half) = (Mat4::from_cols(x, y, z, Vec4::ZERO).transpose(), half + margin);
            let centre = matrix.x_axis * centre.x
                + matrix.y_axis * centre.y
                + matrix.z_axis * centre.z
                + matrix.w_axis;
            let reach =
                matrix.x_axis.abs() * half.x + matrix.y_axis.abs() * half.y + matrix.z_axis.abs() * half.z;
            let [min, max] = [centre - reach, centre + reach].map(Vec3A::from_vec4);
            bounds = bounds.union(Bounds { min, max });
        }
        bounds
    }
}

fn position_offsets(target: &MorphTarget) -> Option<&Stream> {
    target.streams.iter().find(|stream| stream.name == "position")
}

/// A valid mesh's positions after its morphs, and then its skin if there is a palette and it has joints.
pub fn deform(mesh: &Mesh, morph_weights: &[f32], palette: Option<&[[Vec4; 3]]>) -> Vec<Vec3> {
    let mut positions = mesh.positions().to_vec();
    for (target, &weight) in mesh.morphs.iter().zip(morph_weights).filter(|(_, weight)| **weight != 0.0) {
        let Some(offsets) = position_offsets(target) else { continue };
        for (vertex, position) in positions.iter_mut().enumerate() {
            *position += offsets.get(vertex).truncate() * weight;
        }
    }
    let influences: Vec<_> = mesh.influences().collect();
    let Some(palette) = palette.filter(|palette| !palette.is_empty() && !influences.is_empty()) else {
        return positions;
    };
    for (vertex, position) in positions.iter_mut().enumerate() {
        let mut rows = [Vec4::ZERO; 3];
        for (joints, weights) in &influences {
            for (joint, weight) in
                joints.get(vertex).to_array().into_iter().zip(weights.get(vertex).to_array())
            {
                let matrix = &palette[(joint as usize).min(palette.len() - 1)];
                rows.iter_mut().zip(matrix).for_each(|(sum, row)| *sum += *row * weight);
            }
        }
        *position = Vec3::from_array(rows.map(|row| row.dot(position.extend(1.0))));
    }
    positions
}
