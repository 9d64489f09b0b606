//! Proves that a shipped game and the C library link no importer, that there is one version of each GPU crate,
//! and that Rapier does not take SIMD from our glam.

use std::fs;

use crate::{Result, cargo, output, workspace};

/// The tools, and the crates that they read source formats with.
const TOOLS_ONLY: &[&str] = &[
    "maquette-cook",
    "maquette-cli",
    "maquette-editor",
    "block_compression",
    "draco-core",
    "egui",
    "gltf",
    "image",
    "lz4_flex",
    "meshopt",
    "rawzip",
    "roxmltree",
    "symphonia",
    "toml_edit",
    "ufbx",
];

/// Two versions of one of these would not fit one another, and would double the build.
const SINGLE_VERSION: &[&str] = &["wgpu", "naga", "egui", "luau0-src"];

/// What Rapier's `enhanced-determinism` turns on in its glam.
const SLOWS_GLAM: &[&str] = &["scalar-math", "libm"];

pub fn check() -> Result {
    for package in ["maquette-player", "maquette", "maquette-capi"] {
        let tree =
            output(cargo("tree --locked --edges normal,no-proc-macro --prefix none --package").arg(package))?;
        if let Some(tool) = first_tool(&tree) {
            return Err(format!(
                "{package} links {tool}; `cargo tree --package {package} --invert {tool}` shows how"
            ));
        }
    }
    let lock =
        fs::read_to_string(workspace().join("Cargo.lock")).map_err(|error| format!("Cargo.lock: {error}"))?;
    if let Some(name) = first_repeated(&lock) {
        return Err(format!(
            "Cargo.lock has several versions of {name}; `cargo tree --duplicates` shows why"
        ));
    }
    let features = |package: &str| {
        output(cargo("tree --locked --edges normal --prefix none --format {p}={f} --package").arg(package))
    };
    if let Some(feature) = first_slowing_feature(&features("maquette-core")?, &features("maquette-cli")?) {
        return Err(format!(
            "our glam has the feature {feature}; keep it at another version than Rapier's, which needs that feature"
        ));
    }
    eprintln!(
        "The player and the libraries link no importer, there is one version of wgpu, and our glam keeps its SIMD."
    );
    Ok(())
}

fn first_tool(tree: &str) -> Option<&str> {
    tree.lines().filter_map(|line| line.split(' ').next()).find(|name| TOOLS_ONLY.contains(name))
}

/// Features are shared within a version. `own` is a tree that has only our glam, and `whole` one with Rapier's too.
fn first_slowing_feature<'a>(own: &str, whole: &'a str) -> Option<&'a str> {
    let (ours, _) = own.lines().find(|line| line.starts_with("glam "))?.split_once('=')?;
    let lists = whole.lines().filter_map(|line| line.strip_prefix(ours)?.strip_prefix('='));
    lists.flat_map(|list| list.split([',', ' '])).find(|feature| SLOWS_GLAM.contains(feature))
}

fn first_repeated(lock: &str) -> Option<&'static str> {
    let count = |name: &str| lock.lines().filter(|line| *line == format!("name = \"{name}\"")).count();
    SINGLE_VERSION.iter().copied().find(|name| count(name) > 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_importer_is_found_by_its_whole_name() {
        assert_eq!(first_tool("maquette v0.1.0 (/a)\nimage-webp v0.2.0\npng v0.18.1 (*)"), None);
        assert_eq!(first_tool("maquette v0.1.0 (/a)\nufbx v0.11.0 (*)"), Some("ufbx"));
    }

    #[test]
    fn only_our_own_glam_must_keep_its_simd() {
        let (own, whole) =
            ("core v0.1.0=\nglam v0.34.4=std", "glam v0.33.12=scalar-math,std\nglam v0.34.4=serde,std (*)");
        assert_eq!(first_slowing_feature(own, whole), None);
        assert_eq!(first_slowing_feature("glam v0.33.12=std", whole), Some("scalar-math"));
    }

    #[test]
    fn a_second_version_is_found() {
        let lock =
            |names: [&str; 2]| names.map(|name| format!("[[package]]\r\nname = \"{name}\"\r\n")).concat();
        assert_eq!(first_repeated(&lock(["wgpu", "wgpu-core"])), None);
        assert_eq!(first_repeated(&lock(["wgpu", "wgpu"])), Some("wgpu"));
    }
}
