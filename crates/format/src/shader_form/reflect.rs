//! Reads from a validated module the streams, parameters and textures that a shader asks for.

use naga::{
    Expression, Handle, ImageClass, ImageDimension, Literal, Module, ScalarKind, Type, TypeInner, VectorSize,
    valid::ModuleInfo,
};

use super::{
    calls::Reach,
    outline::{Member, Outline},
    sources::Sources,
};
use crate::{Result, Scalar, Shader, ShaderForm, ShaderParam, ShaderStream, limits};

/// What the generated constant that holds a parameter's default, in the parameter's own type, starts with.
pub(super) const TYPED_DEFAULT: &str = "maq_default_";

pub(super) struct Reflection<'a> {
    pub sources: &'a Sources,
    pub outline: &'a Outline<'a>,
    pub module: &'a Module,
    pub info: &'a ModuleInfo,
}

/// A struct's field as it was written, and as naga resolved it.
type Field<'a> = (&'a Member<'a>, &'a TypeInner);

impl Reflection<'_> {
    pub fn shader(&self, form: ShaderForm, takes_params: Vec<String>) -> Result<Shader> {
        let mut shader = Shader {
            source: self.sources.text.clone(),
            form,
            params: self.params()?,
            textures: self.textures()?,
            has_vertex: self.outline.find("fn", "vertex").is_some(),
            takes_params,
            ..Shader::default()
        };
        let pixel_code = Reach::of(self.module, form.as_str());
        shader.discards = pixel_code.discard().is_some();
        if form == ShaderForm::Surface {
            shader.streams = self.streams("Streams", &pixel_code)?;
            if self.outline.find("fn", "varyings").is_some() {
                shader.varyings = self.streams("Varyings", &pixel_code)?;
            }
            self.check_interpolants(&shader)?;
        }
        Ok(shader)
    }

    fn fields(&self, name: &str) -> Result<Option<(Handle<Type>, Vec<Field<'_>>)>> {
        if let Some(alias) = self.outline.find("alias", name) {
            let fix = format!("declare `struct {name} {{ … }}`");
            return Err(self.sources.refuse(alias.name.at, format!("`{name}` cannot be an alias"), fix));
        }
        Ok(self.outline.find("struct", name).and_then(|written| {
            self.module.types.iter().find_map(|(handle, kind)| match &kind.inner {
                TypeInner::Struct { members, .. } if kind.name.as_deref() == Some(name) => {
                    let resolved = members.iter().map(|member| &self.module.types[member.ty].inner);
                    Some((handle, written.members.iter().zip(resolved).collect()))
                }
                _ => None,
            })
        }))
    }

    fn streams(&self, of: &str, pixel_code: &Reach) -> Result<Vec<ShaderStream>> {
        let Some((kind, fields)) = self.fields(of)? else { return Ok(Vec::new()) };
        if let Some((extra, _)) = fields.get(limits::SHADER_STREAMS) {
            let cause = format!("`{of}` has more than {} fields", limits::SHADER_STREAMS);
            return Err(self.sources.past_limit(extra.name.at, cause, "pack lone numbers into vectors"));
        }
        let read = pixel_code.fields_read(self.info, kind);
        let stream = |(index, (member, resolved)): (u32, Field)| {
            let name = member.name.text;
            let (widths, wanted) = match (of, name) {
                ("Streams", "position" | "normal") => (3..=3, "a vec3f"),
                ("Streams", "tangent") => (4..=4, "a vec4f"),
                _ => (1..=4, "an f32, vec2f, vec3f or vec4f"),
            };
            match shape(resolved) {
                Some((Scalar::F32, width)) if widths.contains(&width) => {
                    Ok(ShaderStream { name: name.into(), width, interpolated: read.contains(&index) })
                }
                _ => Err(self.wrong_type(of, member, wanted)),
            }
        };
        (0..).zip(fields).map(stream).collect()
    }

    fn wrong_type(&self, of: &str, member: &Member, wanted: &str) -> crate::Problem {
        let cause = format!("`{}` in `{of}` cannot have the type {}", member.name.text, member.written_type);
        self.sources.refuse(member.name.at, cause, format!("make it {wanted}"))
    }

    fn check_interpolants(&self, shader: &Shader) -> Result<()> {
        let counts =
            |stream: &&ShaderStream| stream.interpolated && !matches!(&*stream.name, "position" | "normal");
        let count = shader.streams.iter().filter(counts).count() + shader.varyings.len();
        if count <= limits::SHADER_INTERPOLANTS {
            return Ok(());
        }
        let cause = format!(
            "`surface` takes {count} streams and varyings besides position and normal, and the limit is {}",
            limits::SHADER_INTERPOLANTS
        );
        let at = self.outline.find("fn", "surface").map_or(0, |surface| surface.name.at);
        Err(self.sources.past_limit(at, cause, "combine or pack some of them in `fn varyings`"))
    }

    fn params(&self) -> Result<Vec<ShaderParam>> {
        let mut total = 0;
        let param = |(member, resolved): Field| {
            let name = member.name.text;
            let wanted = "an f32, i32, u32 or bool, a vector of those, or a mat4x4f";
            let (scalar, count) = shape(resolved).ok_or_else(|| self.wrong_type("Params", member, wanted))?;
            total += count as usize;
            if total > limits::SHADER_PARAM_FLOATS {
                let cause = format!("`Params` holds more than {} numbers", limits::SHADER_PARAM_FLOATS);
                return Err(self.sources.past_limit(member.name.at, cause, "move some into a texture"));
            }
            if self.outline.textures().any(|texture| texture.name.text == name) {
                let cause =
                    format!("`{name}` is both a parameter and a texture, and materials set both by name");
                return Err(self.sources.refuse(member.name.at, cause, "rename one of them"));
            }
            let mut default = Vec::new();
            let mut constants = self.module.constants.iter().map(|(_, constant)| constant);
            let typed = constants.find(|found| {
                found.name.as_ref().and_then(|found| found.strip_prefix(TYPED_DEFAULT)) == Some(name)
            });
            typed.into_iter().for_each(|constant| self.flatten(constant.init, &mut default));
            default.resize(count as usize, 0.0);
            Ok(ShaderParam { name: name.into(), scalar, default })
        };
        self.fields("Params")?.into_iter().flat_map(|(_, fields)| fields).map(param).collect()
    }

    /// Appends the numbers of a constant, which naga has already evaluated.
    fn flatten(&self, constant: Handle<Expression>, numbers: &mut Vec<f32>) {
        match self.module.global_expressions[constant] {
            Expression::Literal(Literal::F32(number)) => numbers.push(number),
            Expression::Literal(Literal::I32(number)) => numbers.push(number as f32),
            Expression::Literal(Literal::U32(number)) => numbers.push(number as f32),
            Expression::Literal(Literal::Bool(truth)) => numbers.push(truth.into()),
            Expression::Constant(other) => self.flatten(self.module.constants[other].init, numbers),
            Expression::Splat { size, value } => (0..size as u8).for_each(|_| self.flatten(value, numbers)),
            Expression::Compose { ref components, .. } => {
                components.iter().for_each(|component| self.flatten(*component, numbers));
            }
            Expression::ZeroValue(kind) => {
                let count = shape(&self.module.types[kind].inner).map_or(0, |(_, count)| count);
                numbers.extend((0..count).map(|_| 0.0));
            }
            _ => {}
        }
    }

    fn textures(&self) -> Result<Vec<String>> {
        let names = self.outline.textures().map(|texture| texture.name);
        if let Some(extra) = self.outline.textures().nth(limits::SHADER_TEXTURES) {
            let cause = format!("the shader has more than {} textures", limits::SHADER_TEXTURES);
            return Err(self.sources.past_limit(extra.name.at, cause, "pack some into one image's channels"));
        }
        Ok(names.map(|name| name.text.into()).collect())
    }
}

/// Refuses each `var` without an address space that is no `texture_2d<f32>`.
pub(super) fn check_texture_types(module: &Module, outline: &Outline, sources: &Sources) -> Result<()> {
    const WANTED: TypeInner = TypeInner::Image {
        dim: ImageDimension::D2,
        arrayed: false,
        class: ImageClass::Sampled { kind: ScalarKind::Float, multi: false },
    };
    for (_, global) in module.global_variables.iter() {
        let written = outline.textures().find(|texture| global.name.as_deref() == Some(texture.name.text));
        let (Some(written), resolved) = (written, &module.types[global.ty].inner) else { continue };
        let fix = match resolved {
            resolved if *resolved == WANTED => continue,
            TypeInner::Sampler { .. } => "remove it: a texture `name` comes with `name_sampler`",
            TypeInner::Image { .. } | TypeInner::BindingArray { .. } => "make it a texture_2d<f32>",
            _ => "make it a field of `struct Params`, a `const`, or a `var<private>`",
        };
        let cause =
            format!("`{}` is not a texture_2d<f32>, and the engine binds nothing else", written.name.text);
        return Err(sources.refuse(written.name.at, cause, fix));
    }
    Ok(())
}

/// The kind and count of numbers in a type that a parameter can have.
fn shape(kind: &TypeInner) -> Option<(Scalar, u32)> {
    let (scalar, count) = match *kind {
        TypeInner::Scalar(scalar) => (scalar, 1),
        TypeInner::Vector { size, scalar } => (scalar, size as u32),
        TypeInner::Matrix { columns: VectorSize::Quad, rows: VectorSize::Quad, scalar } => (scalar, 16),
        _ => return None,
    };
    let scalar = match scalar {
        naga::Scalar::F32 => Scalar::F32,
        naga::Scalar::I32 => Scalar::I32,
        naga::Scalar::U32 => Scalar::U32,
        naga::Scalar::BOOL => Scalar::Bool,
        _ => return None,
    };
    Some((scalar, count))
}
