//! What instances must share to be drawn in one call. Numbers are not part of it: they are rows of a table.

use std::{hash, ops::Deref, sync::Arc};

use maquette_format::{Blend, Cull, Filter, Image, Mesh, Shader, Wrap};

/// One version of an asset, equal only to itself.
pub struct ByAddress<T>(pub Arc<T>);

impl<T> Clone for ByAddress<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for ByAddress<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Eq for ByAddress<T> {}

impl<T> hash::Hash for ByAddress<T> {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

impl<T> Deref for ByAddress<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum TextureSource {
    Image {
        image: ByAddress<Image>,
        name: Arc<str>,
        srgb: bool,
    },
    /// What the camera with this target draws.
    Target(Arc<str>),
    /// An image that could not be loaded.
    Placeholder,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct Sampling {
    pub filter: Filter,
    pub wrap: [Wrap; 2],
    pub mipmaps: bool,
    pub anisotropy: u8,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct TextureBinding {
    pub source: TextureSource,
    pub sampling: Sampling,
}

/// One entry for each texture that a shader asks for; nothing where none is set.
pub type Textures = Arc<[Option<TextureBinding>]>;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct RenderState {
    pub cull: Cull,
    pub blend: Blend,
    pub depth_test: bool,
    pub depth_write: bool,
    pub cast_shadows: bool,
}

impl RenderState {
    /// Whether it goes into the G-buffer. Anything else is drawn afterwards, sorted.
    pub fn is_deferred(&self) -> bool {
        matches!(self.blend, Blend::Opaque | Blend::Mask) && self.depth_test && self.depth_write
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Batch {
    pub mesh: ByAddress<Mesh>,
    pub shader: ByAddress<Shader>,
    pub textures: Textures,
    pub state: RenderState,
    pub skinned: bool,
    /// Whether its instances are emitters.
    pub particles: bool,
    /// The names of the mesh and the shader, for messages.
    pub names: [Arc<str>; 2],
}
