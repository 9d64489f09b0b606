//! Shaders: WGSL source with its imports resolved, and the names that it asks for.

use serde::{Deserialize, Serialize};

use crate::{Cooked, Kind, Result, choice, cooked::ensure, limits};

choice! {
    pub enum ShaderForm {
        /// It has `fn surface`, and draws meshes.
        Surface = "surface",
        /// It has `fn post`, and covers a camera's picture.
        Post = "post",
    }
}

choice! {
    pub enum Scalar {
        F32 = "f32",
        I32 = "i32",
        U32 = "u32",
        Bool = "bool",
    }
}

/// A field of `Streams` or `Varyings`: one to four floats.
#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ShaderStream {
    pub name: String,
    pub width: u32,
    /// Whether `surface` reads it.
    pub interpolated: bool,
}

/// A field of `Params`.
#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ShaderParam {
    pub name: String,
    pub scalar: Scalar,
    /// One to four numbers, or a matrix's sixteen: the constant `default_NAME`, or zeros.
    pub default: Vec<f32>,
}

/// WGSL in the engine's shader form. Fields are listed in the order of their declaration.
///
/// ```
/// # use maquette::{glam::*, *};
/// # let mut engine = Engine::new();
/// engine.set_size(32, 32);
/// let source = "
///     struct Streams { position: vec3f }
///     struct Params { tint: vec4f }
///     fn surface(in: Streams, params: Params) -> Surface {
///         var out = default_surface();
///         out.base_color = params.tint;
///         out.unlit = true;
///         return out;
///     }";
/// let scene = engine.scene();
/// let shader = scene.assets().add_shader("tint.wgsl", source)?;
/// let material = scene.assets().add("tint", Material::new().shader(&shader))?;
/// scene.set_environment(Environment::plain())?;
/// scene.spawn(NodeDesc::new().mesh("builtin:cube").material(&material).param("tint", [0.0, 1.0, 0.0, 1.0]))?;
/// assert_eq!(engine.screenshot()?.pixel(16, 16), Some([0, 255, 0]));
/// # Ok::<(), Problem>(())
/// ```
#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Shader {
    /// The user's text and all that it imports, without the engine's prelude.
    #[doc(hidden)]
    pub source: String,
    #[doc(hidden)]
    pub form: ShaderForm,
    #[doc(hidden)]
    pub streams: Vec<ShaderStream>,
    /// Empty where it has no `fn varyings`.
    #[doc(hidden)]
    pub varyings: Vec<ShaderStream>,
    #[doc(hidden)]
    pub params: Vec<ShaderParam>,
    #[doc(hidden)]
    pub textures: Vec<String>,
    #[doc(hidden)]
    pub has_vertex: bool,
    /// Whether `surface` can reach a `discard`, so that shadows must run it too.
    #[doc(hidden)]
    pub discards: bool,
    /// Those of `vertex`, `varyings`, `surface` and `post` that take `Params`, as their second argument.
    #[doc(hidden)]
    pub takes_params: Vec<String>,
}

impl Shader {
    /// Each parameter with its place in a row of the parameter table, where they lie packed and in order.
    #[doc(hidden)]
    pub fn param_offsets(&self) -> impl Iterator<Item = (usize, &ShaderParam)> {
        self.params
            .iter()
            .scan(0, |next, param| Some((std::mem::replace(next, *next + param.default.len()), param)))
    }

    #[doc(hidden)]
    pub fn row_length(&self) -> usize {
        self.params.iter().map(|param| param.default.len()).sum()
    }
}

impl Cooked for Shader {
    const KIND: Kind = Kind::Shader;

    fn validate(&self) -> Result<()> {
        // These names go into generated code, so they must be no more than names.
        let is_name = |name: &String| {
            !name.is_empty() && name.chars().all(|c| !c.is_ascii() || c.is_ascii_alphanumeric() || c == '_')
        };
        let fields = || self.streams.iter().chain(&self.varyings);
        let names = fields().map(|field| &field.name).chain(self.params.iter().map(|param| &param.name));
        ensure(names.chain(&self.textures).all(is_name), "a name is not an identifier")?;
        ensure(fields().all(|field| (1..=4).contains(&field.width)), "a stream has the wrong width")?;
        ensure(
            self.params.iter().all(|param| matches!(param.default.len(), 1..=4 | 16)),
            "a parameter has the wrong size",
        )?;
        let within_limits = self.streams.len() <= limits::SHADER_STREAMS
            && self.varyings.len() <= limits::SHADER_INTERPOLANTS
            && self.textures.len() <= limits::SHADER_TEXTURES
            && self.row_length() <= limits::SHADER_PARAM_FLOATS;
        ensure(within_limits, "it asks for more than a shader may")?;
        crate::shader_form::screen(&self.source).or_else(|problem| ensure(false, problem.cause()))
    }
}
