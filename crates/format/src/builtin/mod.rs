//! The assets that every game has without a file. The cooker checks against the same ones that the engine draws.

mod meshes;

use crate::{AssetName, Kind, Material, Mesh};

pub const STANDARD: &str = "builtin:standard";
pub const UNLIT: &str = "builtin:unlit";
pub const PLACEHOLDER: &str = "builtin:placeholder";

const SHADERS: [(&str, &str); 3] = [
    (STANDARD, include_str!("standard.wgsl")),
    (UNLIT, include_str!("unlit.wgsl")),
    (PLACEHOLDER, include_str!("placeholder.wgsl")),
];

type MakeMesh = fn() -> Mesh;
const MESHES: [(&str, MakeMesh); 3] =
    [("builtin:cube", meshes::cube), ("builtin:sphere", meshes::sphere), ("builtin:plane", meshes::plane)];

/// The built-in assets of one kind.
pub fn names(kind: Kind) -> Vec<&'static str> {
    match kind {
        Kind::Mesh => MESHES.iter().map(|entry| entry.0).collect(),
        Kind::Shader | Kind::Material => SHADERS.iter().map(|entry| entry.0).collect(),
        _ => Vec::new(),
    }
}

pub fn mesh(name: &AssetName) -> Option<Mesh> {
    MESHES.iter().find(|entry| entry.0 == name.key()).map(|entry| entry.1())
}

pub fn shader_source(name: &AssetName) -> Option<&'static str> {
    SHADERS.iter().find(|entry| entry.0 == name.key()).map(|entry| entry.1)
}

/// Each built-in shader has a material of the same name, with nothing else set.
pub fn material(name: &AssetName) -> Option<Material> {
    shader_source(name).map(|_| Material::new().shader(name.clone()))
}
