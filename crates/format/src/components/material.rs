//! Materials: a shader, its textures and parameter defaults, and render state.

use super::ANY;
use crate::{
    Cooked, Kind, Named, Param, Ref, Result, Shader, Texture, choice, component, property::Property,
};

choice! {
    /// Which side of a triangle is not drawn.
    pub enum Cull {
        Back = "back",
        Front = "front",
        /// Both sides are drawn and lit.
        None = "none",
    }
}

choice! {
    /// How a surface covers what is behind it.
    pub enum Blend {
        Opaque = "opaque",
        /// Opaque, with holes where alpha is under the surface's `alpha_cutoff`.
        Mask = "mask",
        /// See-through by its alpha.
        Alpha = "alpha",
        /// Adds its light, times its alpha.
        Additive = "additive",
    }
}

component! {
    /// How a mesh is shaded. Nodes override any of it by name; what nobody sets takes the shader's default.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// # let scene = engine.scene();
    /// let gold = Material::new().param("base_color", [1.0, 0.8, 0.3, 1.0]).param("metallic", 1.0);
    /// let gold = scene.assets().add("gold", gold)?;
    /// scene.spawn(NodeDesc::new().mesh("builtin:sphere").material(&gold))?;
    /// # Ok::<(), Problem>(())
    /// ```
    pub struct Material {
        /// A `.wgsl` file, `builtin:standard` (the default) or `builtin:unlit`.
        shader: Option<Ref<Shader>> = None;
        /// Values for the shader's `Params`, by name.
        params: Named<Param> = Named::new();
        /// Images for the shader's textures, by name.
        textures: Named<Texture> = Named::new();
        /// Which side is not drawn; `"back"` unless set.
        cull: Option<Cull> = None, from Cull;
        /// How it covers what is behind it; `"opaque"` unless set.
        blend: Option<Blend> = None, from Blend;
        /// Whether nearer surfaces hide it; true unless set.
        depth_test: Option<bool> = None, from bool;
        /// Whether it hides farther surfaces; unless set, true if it is opaque or masked.
        depth_write: Option<bool> = None, from bool;
        /// Whether it casts shadows; unless set, true if it is opaque or masked.
        cast_shadows: Option<bool> = None, from bool;
        /// How far its shader may move a vertex, in the mesh's units, without it being culled wrongly.
        margin: Option<f32> = None, in 0.0..=ANY, from f32;
    }
}

impl Material {
    /// The standard material with nothing set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Draws with this shader in place of the standard one.
    #[must_use]
    pub fn shader(mut self, shader: impl Into<Ref<Shader>>) -> Self {
        self.shader = Some(shader.into());
        self
    }

    /// Sets the parameter `name`.
    #[must_use]
    pub fn param(mut self, name: &str, value: impl Into<Param>) -> Self {
        self.params.insert(name, value.into());
        self
    }

    /// Sets the texture `name`.
    #[must_use]
    pub fn texture(mut self, name: &str, texture: impl Into<Texture>) -> Self {
        self.textures.insert(name, texture.into());
        self
    }

    /// This material in the slot that `old` had: what it leaves unset comes from `old`.
    #[doc(hidden)]
    pub fn over(&self, old: &Self) -> Self {
        let mut merged = Self {
            shader: self.shader.clone().or_else(|| old.shader.clone()),
            params: old.params.clone(),
            textures: old.textures.clone(),
            cull: self.cull.or(old.cull),
            blend: self.blend.or(old.blend),
            depth_test: self.depth_test.or(old.depth_test),
            depth_write: self.depth_write.or(old.depth_write),
            cast_shadows: self.cast_shadows.or(old.cast_shadows),
            margin: self.margin.or(old.margin),
        };
        for (name, value) in self.params.iter() {
            merged.textures.remove(name);
            merged.params.insert(name, value.clone());
        }
        for (name, texture) in self.textures.iter() {
            merged.params.remove(name);
            merged.textures.insert(name, texture.clone());
        }
        merged
    }
}

impl Cooked for Material {
    const KIND: Kind = Kind::Material;

    fn validate(&self) -> Result<()> {
        Ok(self.check()?)
    }
}
