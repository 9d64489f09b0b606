//! From a user's WGSL to a [`Shader`]: resolves imports, validates, and records what it asks for.

use naga::{
    Module,
    front::wgsl::{ParseError, parse_str},
    valid::{Capabilities, ValidationFlags, Validator},
};

use super::{
    PRELUDE,
    calls::Reach,
    diagnose,
    outline::Outline,
    reflect::{Reflection, TYPED_DEFAULT, check_texture_types},
    signatures,
    sources::Sources,
    texture_companions,
};
use crate::{AssetName, Problem, ProblemKind, Result, Shader, ShaderForm};

/// Gives the text of an imported file, or a problem of the kind `NotFound` if there is no such file.
pub type Import<'a> = dyn FnMut(&AssetName) -> Result<String> + 'a;

/// These have the types of the functions that the renderer gives a post-process shader.
const SCENE_STAND_INS: &str = "\
fn maq_scene_color(uv: vec2f) -> vec4f { return vec4f(); }
fn maq_scene_depth(uv: vec2f) -> f32 { return 0.0; }
fn maq_scene_normal(uv: vec2f) -> vec3f { return vec3f(); }
fn maq_scene_position(uv: vec2f) -> vec3f { return vec3f(); }
";

/// Compiles a shader. Every problem is at a line and column of `name` or of a file that it imports.
pub fn compile(name: &AssetName, source: &str, import: &mut Import) -> Result<Shader> {
    compile_file(name, source, import)?.ok_or_else(|| {
        let fix = "add `fn surface(in: Streams) -> Surface`, or `fn post(uv: vec2f) -> vec4f`";
        Problem::new(ProblemKind::Shader, "it has neither `fn surface` nor `fn post`", fix).in_file(name)
    })
}

/// The same as [`compile`], but a file with neither `surface` nor `post` is a library: it gives nothing, and
/// is checked as far as it can be without the shader that imports it.
pub fn compile_file(name: &AssetName, source: &str, import: &mut Import) -> Result<Option<Shader>> {
    let sources = Sources::gather(name, source, import)?;
    let outline = Outline::of(&sources.text);
    outline.check(&sources)?;

    // A slip of syntax can make a signature look wrong, so naga has its say first.
    let signatures = signatures::check(&outline, &sources);
    let is_library = signatures.as_ref().is_ok_and(|found| found.form.is_none());
    let entry_points = signatures.as_ref().map_or("", |found| &found.entry_points);
    let draws_meshes = signatures.as_ref().is_ok_and(|found| found.form == Some(ShaderForm::Surface));
    let whole =
        Whole::new(&sources, &outline, &[if draws_meshes { "" } else { SCENE_STAND_INS }, entry_points]);
    let module = match parse_str(&whole.text) {
        Ok(module) => module,
        Err(error) if is_library && diagnose::is_undeclared(&error) => return Ok(None),
        Err(error) => return Err(whole.blame(&error, &sources)),
    };
    let signatures = signatures?;

    check_texture_types(&module, &outline, &sources)?;
    if !is_library {
        check_vertex_stage(&module, &sources)?;
    }
    // What every GPU that wgpu supports in full can do. Bindings are the renderer's to assign.
    let capabilities = Capabilities::default() | Capabilities::SHADER_FLOAT16_IN_FLOAT32;
    let info = Validator::new(ValidationFlags::all() - ValidationFlags::BINDINGS, capabilities)
        .validate(&module)
        .map_err(|error| diagnose::validation_error(&error, &module, &sources))?;
    let reflection = Reflection { sources: &sources, outline: &outline, module: &module, info: &info };
    signatures.form.map(|form| reflection.shader(form, signatures.takes_params)).transpose()
}

fn check_vertex_stage(module: &Module, sources: &Sources) -> Result<()> {
    for function in ["vertex", "varyings"] {
        if let Some((span, what, fix)) = Reach::of(module, function).needs_pixels() {
            let cause =
                format!("{what} works only on pixels, and `{function}`, which reaches it, runs for vertices");
            return Err(sources.refuse(span.to_range().map_or(0, |range| range.start), cause, fix));
        }
    }
    Ok(())
}

/// The user's text and then the engine's.
struct Whole {
    text: String,
    defaults: Vec<TypedDefault>,
}

/// A generated constant that gives `default_NAME` its parameter's type. naga keeps no constant of an abstract type.
struct TypedDefault {
    generated_at: usize,
    declared_at: usize,
    name: String,
    wanted: String,
}

impl Whole {
    fn new(sources: &Sources, outline: &Outline, generated: &[&str]) -> Self {
        let companions = texture_companions(outline.textures().map(|texture| (texture.name.text, true)));
        let mut text = [&sources.text, PRELUDE, &companions, &generated.concat()].concat();
        let mut defaults: Vec<TypedDefault> = Vec::new();
        for param in outline.find("struct", "Params").iter().flat_map(|params| &params.members) {
            let (name, wanted) = (param.name.text, &param.written_type);
            // A type that is more than this is either a slip of syntax or no type for a parameter.
            let is_plain = wanted.chars().all(|c| c.is_alphanumeric() || "_<>".contains(c));
            if let Some(constant) = outline.find("const", &format!("default_{name}"))
                && is_plain
                && defaults.iter().all(|earlier| earlier.name != name)
            {
                let (generated_at, declared_at) = (text.len(), constant.name.at);
                defaults.push(TypedDefault {
                    generated_at,
                    declared_at,
                    name: name.into(),
                    wanted: wanted.clone(),
                });
                text += &format!("const {TYPED_DEFAULT}{name} : {wanted} = default_{name};\n");
            }
        }
        Self { text, defaults }
    }

    fn blame(&self, error: &ParseError, sources: &Sources) -> Problem {
        let last = error.labels().filter_map(|label| label.0.to_range()).map(|range| range.start).max();
        match self.defaults.iter().rfind(|default| Some(default.generated_at) <= last) {
            Some(TypedDefault { declared_at, name, wanted, .. }) => sources.refuse(
                *declared_at,
                format!("`default_{name}` is not of its parameter's type, {wanted}"),
                format!("write `const default_{name} = {wanted}(…);`"),
            ),
            None => diagnose::parse_error(error, &self.text, sources),
        }
    }
}
