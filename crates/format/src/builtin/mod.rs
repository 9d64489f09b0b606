//! The assets that every game has without a file. The cooker checks against the same ones that the engine draws.

mod meshes;

use crate::{AssetName, Font, Kind, Material, Mesh, Problem, ProblemKind, Shader, Stream};

pub const STANDARD: &str = "builtin:standard";
pub const UNLIT: &str = "builtin:unlit";
pub const BLOCKS: &str = "builtin:blocks";
pub const PARTICLE: &str = "builtin:particle";
pub const LIT_PARTICLE: &str = "builtin:lit_particle";
pub const PLACEHOLDER: &str = "builtin:placeholder";
pub const SANS: &str = "builtin:sans";
pub const MONO: &str = "builtin:mono";

const SHADERS: [(&str, &str); 6] = [
    (STANDARD, include_str!("standard.wgsl")),
    (UNLIT, include_str!("unlit.wgsl")),
    (BLOCKS, include_str!("blocks.wgsl")),
    (PARTICLE, concat!("const LIT = false;", include_str!("particle.wgsl"))),
    (LIT_PARTICLE, concat!("const LIT = true;", include_str!("particle.wgsl"))),
    (PLACEHOLDER, include_str!("placeholder.wgsl")),
];

type MakeMesh = fn() -> Mesh;
const MESHES: [(&str, MakeMesh); 3] =
    [("builtin:cube", meshes::cube), ("builtin:sphere", meshes::sphere), ("builtin:plane", meshes::plane)];

type FontFile = fn() -> &'static [u8];
const FONTS: [(&str, FontFile); 3] =
    [(SANS, dejavu::sans::regular), ("builtin:bold", dejavu::sans::bold), (MONO, dejavu::sans_mono::regular)];

/// The built-in assets of one kind.
pub fn names(kind: Kind) -> Vec<&'static str> {
    match kind {
        Kind::Mesh => MESHES.iter().map(|entry| entry.0).collect(),
        Kind::Shader | Kind::Material => SHADERS.iter().map(|entry| entry.0).collect(),
        Kind::Font => FONTS.iter().map(|entry| entry.0).collect(),
        _ => Vec::new(),
    }
}

pub fn mesh(name: &AssetName) -> Option<Mesh> {
    MESHES.iter().find(|entry| entry.0 == name.key()).map(|entry| entry.1())
}

pub fn font(name: &AssetName) -> Option<Font> {
    FONTS.iter().find(|entry| entry.0 == name.key()).map(|entry| Font::new(entry.1().into()))
}

pub fn shader_source(name: &AssetName) -> Option<&'static str> {
    SHADERS.iter().find(|entry| entry.0 == name.key()).map(|entry| entry.1)
}

/// Each built-in shader has a material of the same name, with nothing else set.
pub fn material(name: &AssetName) -> Option<Material> {
    shader_source(name).map(|_| Material::new().shader(name.clone()))
}

/// The fault of a shader, called `name`, that reads a stream which voxels lack.
pub fn unfit_for_blocks(name: &str, shader: &Shader) -> Option<Problem> {
    const STREAMS: [&str; 7] = ["position", "normal", "tangent", "uv", "color", "glow", "roughness"];
    let mut wanted = shader.streams.iter().map(|stream| stream.name.as_str());
    let stream = wanted.find(|name| !STREAMS.contains(name) && Stream::neutral(name).is_none())?;
    let cause = format!("the shader {name:?} reads the stream `{stream}`, which voxels lack");
    Some(Problem::new(
        ProblemKind::Shader,
        cause,
        format!("pick another shader; voxels have {}", STREAMS.join(", ")),
    ))
}

/// The streams that particles have, besides those with a neutral value.
pub const PARTICLE_STREAMS: [&str; 12] = [
    "position", "normal", "tangent", "uv", "uv1", "color", "age", "lifetime", "random", "size", "center",
    "velocity",
];

/// The fault of a shader, called `name`, that reads a stream which particles lack.
pub fn unfit_for_particles(name: &str, shader: &Shader) -> Option<Problem> {
    let mut wanted = shader.streams.iter().map(|stream| stream.name.as_str());
    let stream = wanted.find(|name| !PARTICLE_STREAMS.contains(name) && Stream::neutral(name).is_none())?;
    let cause = format!("the shader {name:?} reads the stream `{stream}`, which particles lack");
    let fix = format!("set `particles.material` to another; particles have {}", PARTICLE_STREAMS.join(", "));
    Some(Problem::new(ProblemKind::Shader, cause, fix))
}
