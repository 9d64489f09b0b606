//! Says which pipeline is wanted, leaving out what makes no difference to it.

use std::sync::Arc;

use maquette_format::{Blend, Cull, Shader, ShaderForm, Topology};
use maquette_frame::{Batch, PostEffect, RenderState, Textures, WorldStyle};

use super::{MeshVariant, Pass};
use crate::resources::VertexLayout;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Use {
    Mesh(MeshVariant),
    Post(wgpu::TextureFormat),
}

/// Which of a group's textures are bound, and how many it has.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Bound {
    pub mask: u32,
    pub count: usize,
}

impl Bound {
    fn of(textures: &Textures) -> Self {
        Self {
            mask: textures.iter().rev().fold(0, |mask, texture| mask << 1 | u32::from(texture.is_some())),
            count: textures.len(),
        }
    }
}

pub struct Request<'a> {
    pub(super) shader: &'a Arc<Shader>,
    pub(super) shader_name: &'a str,
    pub(super) key: (Use, Bound),
}

impl<'a> Request<'a> {
    pub fn for_mesh(batch: &'a Batch, layout: &Arc<VertexLayout>, pass: Pass) -> Self {
        let variant = MeshVariant {
            pass,
            layout: layout.clone(),
            topology: batch.mesh.topology,
            skinned: batch.skinned,
            quads: false,
            particles: batch.particles,
            state: batch.state,
        };
        Self::for_surface(&batch.shader.0, &batch.names[1], &batch.textures, variant)
    }

    pub fn for_quads(style: &'a WorldStyle, state: RenderState, pass: Pass) -> Self {
        let (layout, topology) = (Arc::default(), Topology::Triangles);
        let variant =
            MeshVariant { pass, layout, topology, skinned: false, quads: true, particles: false, state };
        Self::for_surface(&style.shader.0, &style.shader_name, &style.textures, variant)
    }

    fn for_surface(
        shader: &'a Arc<Shader>,
        shader_name: &'a str,
        textures: &Textures,
        mut variant: MeshVariant,
    ) -> Self {
        let (state, mut bound) = (&mut variant.state, Bound::of(textures));
        state.cast_shadows = true;
        if let Pass::Shadow { closed } = variant.pass {
            // A sheet casts a shadow from either side.
            state.cull = if state.cull == Cull::Back && !closed { Cull::None } else { state.cull };
            state.blend = if state.blend == Blend::Opaque { Blend::Opaque } else { Blend::Mask };
            (state.depth_test, state.depth_write, variant.pass) = (true, true, Pass::Shadow { closed: true });
            if !(shader.has_vertex || shader.discards || state.blend == Blend::Mask) {
                bound.mask = 0;
            }
        }
        Self { shader, shader_name, key: (Use::Mesh(variant), bound) }
    }

    /// Nothing if it is not a post-process shader.
    pub fn for_post(effect: &'a PostEffect, format: wgpu::TextureFormat) -> Option<Self> {
        (effect.shader.form == ShaderForm::Post).then(|| Self {
            shader: &effect.shader.0,
            shader_name: &effect.shader_name,
            key: (Use::Post(format), Bound::of(&effect.textures)),
        })
    }
}
