//! Voxel worlds. The scene edits their blocks, and the renderer meshes what has changed.

use std::sync::Arc;

use glam::IVec3;
use maquette_core::Bounds;
use maquette_format::Shader;
use maquette_voxel::World;

use crate::{ByAddress, RenderState, Textures};

/// The blocks of one world, which any number of nodes show until one of them edits it.
#[derive(Clone)]
pub struct SharedWorld {
    pub blocks: World,
    /// The block that lies at a node's position.
    pub origin: IVec3,
    pub name: Arc<str>,
    /// Never used for another world.
    pub serial: u64,
    /// Whether it takes the place of one that was on screen, and so must be meshed whole at once.
    pub is_urgent: bool,
}

/// A world on a node. Its instance has its place and its parameters, and no batch.
pub struct PlacedWorld {
    /// In [`FrameData::worlds`](crate::FrameData::worlds).
    pub world: u32,
    /// Of its blocks, in the node's space.
    pub bounds: Bounds,
    /// Nothing until the scene's next update.
    pub style: Option<WorldStyle>,
}

#[derive(Clone, PartialEq)]
pub struct WorldStyle {
    pub shader: ByAddress<Shader>,
    pub shader_name: Arc<str>,
    pub textures: Textures,
    /// By [`Opacity`](maquette_voxel::Opacity).
    pub states: [RenderState; 3],
    /// In blocks.
    pub margin: f32,
}
