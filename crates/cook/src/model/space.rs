//! Converts units and axes without leaving them on the nodes.
//!
//! Each node gets a [`Frame`], which takes its own space in the file to its own space in the engine. Its local
//! transform becomes `parent's frame × transform × frame⁻¹` and its vertices `frame × vertex`, so the choice of a
//! frame moves nothing in the world. That freedom removes unit scales, stands meshes upright and turns cameras.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Affine3A, Mat3, Mat4, Quat, Vec3};
use maquette_core::Transform;
use maquette_format::Interpolation;

use super::source::*;
use crate::{ImportSettings, settings::Facing};

/// Quarter turns and a uniform scale.
#[derive(Clone, Copy)]
pub struct Frame {
    pub turn: Quat,
    pub scale: f32,
}

impl Frame {
    /// The turn, free of rounding errors.
    pub fn axes(&self) -> Mat3 {
        Mat3::from_cols_array(&Mat3::from_quat(self.turn).to_cols_array().map(|entry| entry.round() + 0.0))
    }

    pub fn matrix(&self) -> Mat4 {
        Mat4::from_mat3(self.axes() * self.scale)
    }

    pub fn inverse(&self) -> Self {
        Self { turn: self.turn.inverse(), scale: self.scale.recip() }
    }

    /// Equal for equal frames.
    pub fn key(&self) -> [u32; 9] {
        (self.axes() * self.scale).to_cols_array().map(f32::to_bits)
    }
}

/// Converts the parts of one node's local transform. Each step is linear, so it suits curves' slopes too.
pub struct Conversion {
    parent: Frame,
    own: Frame,
}

impl Conversion {
    pub fn position(&self, position: Vec3) -> Vec3 {
        self.parent.axes() * position * self.parent.scale
    }

    pub fn rotation(&self, rotation: Quat) -> Quat {
        self.parent.turn * rotation * self.own.turn.conjugate()
    }

    pub fn scale(&self, scale: Vec3) -> Vec3 {
        self.own.axes().abs() * scale * (self.parent.scale / self.own.scale)
    }

    pub fn transform(&self, node: &Node) -> Transform {
        let Transform { position, rotation, scale } = parts_of(node);
        // Exporters' rounding would otherwise show as scales such as 0.99999994.
        let scale = self.scale(scale).map(|scale| if (scale - 1.0).abs() < 1e-6 { 1.0 } else { scale });
        Transform { position: self.position(position), rotation: unit(self.rotation(rotation)), scale }
    }
}

/// The quaternion with length 1, or no rotation if it has no length.
pub fn unit(rotation: Quat) -> Quat {
    Quat::from_vec4(glam::Vec4::from(rotation).normalize_or(glam::Vec4::W))
}

fn parts_of(node: &Node) -> Transform {
    match node.placement {
        Placement::Parts(parts) => Transform { rotation: unit(parts.rotation), ..parts },
        Placement::Matrix(matrix) => Transform::from_affine(&matrix),
    }
}

/// The frames of a whole scene, by the nodes' indices in it.
pub struct Space {
    pub root: Frame,
    pub frames: Vec<Frame>,
    parents: Vec<Option<usize>>,
    /// Where each node is in the file's own world.
    worlds: Vec<Affine3A>,
}

impl Space {
    pub fn new(scene: &Scene, parents_first: &[usize], settings: &ImportSettings) -> Self {
        let facing = Quat::from_rotation_y(match settings.facing {
            Facing::PositiveZ => 0.0,
            Facing::NegativeZ => PI,
            Facing::PositiveX => -FRAC_PI_2,
            Facing::NegativeX => FRAC_PI_2,
        });
        let root = Frame { turn: facing * scene.axes, scale: scene.metres_per_unit * settings.scale };
        let (exporter_turn, exporter_scale) = scene.exporter_frame;
        let top = Frame { turn: root.turn * exporter_turn, scale: root.scale * exporter_scale };

        let count = scene.nodes.len();
        let (mut frames, mut inherited, mut worlds) =
            (vec![top; count], vec![top; count], vec![Affine3A::IDENTITY; count]);
        let peaks = peak_scales(scene);
        for &index in parents_first {
            let (node, mut frame) = (&scene.nodes[index], top);
            let (parts, mut removed) = (parts_of(node), exporter_scale);
            worlds[index] = parts.to_affine();
            if let Some(parent) = node.parent {
                (frame, removed, worlds[index]) = (inherited[parent], 1.0, worlds[parent] * worlds[index]);
            }
            let is_unit_change = |factor: &f32| {
                let ratio = parts.scale.abs() / (removed * factor);
                let stays_near =
                    peaks[index].is_none_or(|peak| (0.1..10.0).contains(&(peak / (removed * factor))));
                ratio.abs_diff_eq(Vec3::ONE, 1e-3)
                    && stays_near
                    && (1e-12..1e12).contains(&(frame.scale * factor))
            };
            frame.scale *= [100.0, 0.01].into_iter().find(is_unit_change).unwrap_or(1.0);
            if node.is_bone {
                frame.turn = Quat::IDENTITY;
            }
            inherited[index] = frame;
            if node.camera.is_some() || node.light.is_some() {
                frame.turn = node.aim.inverse();
            }
            frames[index] = frame;
        }
        Self { root, frames, parents: scene.nodes.iter().map(|node| node.parent).collect(), worlds }
    }

    pub fn conversion(&self, node: usize) -> Conversion {
        Conversion {
            parent: self.parents[node].map_or(self.root, |parent| self.frames[parent]),
            own: self.frames[node],
        }
    }

    /// The frame that puts a skinned mesh's vertices in metres. Its node's may not, since the joints place it.
    pub fn skinned_frame(&self, node: usize, skin: &Skin) -> Frame {
        let size = |(joint, inverse_bind): &(usize, Mat4)| {
            (self.worlds[*joint].matrix3.determinant() * inverse_bind.determinant()).abs().cbrt()
                * self.root.scale
        };
        let mut sizes: Vec<f32> = skin.joints.iter().map(size).filter(|size| size.is_normal()).collect();
        sizes.sort_by(f32::total_cmp);
        let frame = self.frames[node];
        match sizes.get(sizes.len() / 2) {
            Some(&scale) if (scale / frame.scale - 1.0).abs() > 0.01 => Frame { scale, ..frame },
            _ => frame,
        }
    }
}

/// The largest scale that curves give each node. One that grows from 0.01 is small, not in other units.
fn peak_scales(scene: &Scene) -> Vec<Option<f32>> {
    let mut peaks = vec![None; scene.nodes.len()];
    for curve in scene.clips.iter().flat_map(|clip| &clip.curves) {
        let Target::Scale(node) = curve.target else { continue };
        let (first, step) = if curve.interpolation == Interpolation::Cubic { (1, 3) } else { (0, 1) };
        let values = curve.values.chunks(3).skip(first).step_by(step).flatten();
        peaks[node] = values.map(|value| value.abs()).chain(peaks[node]).reduce(f32::max);
    }
    peaks
}
