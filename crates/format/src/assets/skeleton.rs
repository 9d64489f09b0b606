//! Skeletons: the hierarchy that clips pose and skins follow.

use glam::Mat4;
use maquette_core::Transform;
use serde::{Deserialize, Serialize};

use super::{all_finite, validate_hierarchy};
use crate::{Bulk, Cooked, Kind, Result, cooked::ensure};

#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Joint {
    /// Unique in its skeleton; clips find their targets by it.
    pub name: String,
    pub parent: Option<u32>,
    /// Its place in its parent when no clip moves it.
    pub rest: Transform,
}

/// What the numbers in a mesh's `joints` streams mean.
#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Skin {
    /// Indices into the skeleton's joints.
    pub joints: Vec<u32>,
    /// For each, the matrix from the mesh's space to the joint's, column by column.
    pub inverse_binds: Bulk<[f32; 16]>,
}

impl Skin {
    pub fn inverse_bind(&self, index: usize) -> glam::Affine3A {
        glam::Affine3A::from_mat4(Mat4::from_cols_array(&self.inverse_binds[index]))
    }
}

/// Has one joint for each node of its model, in the same order: parents before children.
#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Skeleton {
    pub joints: Vec<Joint>,
    pub skins: Vec<Skin>,
}

impl Cooked for Skeleton {
    const KIND: Kind = Kind::Skeleton;

    fn validate(&self) -> Result<()> {
        validate_hierarchy(self.joints.iter().map(|joint| joint.parent))?;
        ensure(self.joints.iter().all(|joint| joint.rest.is_finite()), "a joint's place is not finite")?;
        self.skins.iter().try_for_each(|skin| {
            ensure(
                skin.joints.iter().all(|&joint| (joint as usize) < self.joints.len()),
                "a skin names no joint",
            )?;
            let matrices = &skin.inverse_binds;
            ensure(
                matrices.len() == skin.joints.len() && all_finite(matrices.as_flattened()),
                "a skin's matrices are wrong",
            )
        })
    }
}
