//! Proves that a shipped game links no importer, and that there is one version of each GPU crate.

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
    "roxmltree",
    "toml_edit",
    "ufbx",
];

/// Two versions of one of these would not share types, and would double the build.
const SINGLE_VERSION: &[&str] = &["wgpu", "naga", "egui"];

pub fn check() -> Result {
    for package in ["maquette-player", "maquette"] {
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
    eprintln!("The player links no importer, and there is one version of wgpu.");
    Ok(())
}

fn first_tool(tree: &str) -> Option<&str> {
    tree.lines().filter_map(|line| line.split(' ').next()).find(|name| TOOLS_ONLY.contains(name))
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
    fn a_second_version_is_found() {
        let lock =
            |names: [&str; 2]| names.map(|name| format!("[[package]]\r\nname = \"{name}\"\r\n")).concat();
        assert_eq!(first_repeated(&lock(["wgpu", "wgpu-core"])), None);
        assert_eq!(first_repeated(&lock(["wgpu", "wgpu"])), Some("wgpu"));
    }
}
