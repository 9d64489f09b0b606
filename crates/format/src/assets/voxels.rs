//! The name of a voxel world. Its data is in the voxel crate, which builds on this one.

use serde::{Deserialize, Serialize};

use crate::{Cooked, Kind, Result};

/// What a node's `voxels` names: a Minecraft save or a `.vox` file. Game code reaches its blocks through the node.
#[derive(Serialize, Deserialize)]
pub enum VoxelWorld {}

impl Cooked for VoxelWorld {
    const KIND: Kind = Kind::Voxels;

    fn validate(&self) -> Result<()> {
        match *self {}
    }
}
