//! From a shader in the user's form to a pipeline for each pass.

mod generate;
mod pipelines;

use std::sync::Arc;

use maquette_format::Topology;
use maquette_frame::RenderState;
pub use pipelines::Pipelines;

use crate::resources::VertexLayout;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Pass {
    GBuffer,
    Forward,
    Shadow { closed: bool },
}

/// All that a mesh's pipeline depends on, besides its shader.
#[derive(Clone, PartialEq, Eq, Hash)]
struct MeshVariant {
    pass: Pass,
    layout: Arc<VertexLayout>,
    topology: Topology,
    skinned: bool,
    /// Whether it is voxels, which have no layout.
    quads: bool,
    particles: bool,
    state: RenderState,
}
