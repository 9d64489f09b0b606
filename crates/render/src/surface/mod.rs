//! From a shader in the user's form to a pipeline for each pass.

mod build;
mod generate;
mod pipelines;
mod request;

use std::sync::Arc;

use maquette_format::Topology;
use maquette_frame::RenderState;
pub use pipelines::Pipelines;
pub use request::Request;

use crate::resources::VertexLayout;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Pass {
    GBuffer,
    Forward,
    Shadow { closed: bool },
}

impl Pass {
    /// The one in which a surface itself is seen.
    pub fn showing(state: RenderState) -> Self {
        if state.is_deferred() { Self::GBuffer } else { Self::Forward }
    }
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
