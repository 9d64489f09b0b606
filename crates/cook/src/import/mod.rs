//! The importers. Each translates one format into the intermediate scene, [`Scene`].

mod collada;
mod fbx;
mod gltf;
mod obj;

use maquette_format::{Problem, ProblemKind, Result};

use crate::{
    Job,
    model::{damaged, source::Scene},
};

/// Reads the job's file with the importer that its extension names.
pub fn read(job: &Job) -> Result<Scene> {
    let bytes = job.read(job.path)?;
    if bytes.is_empty() {
        return Err(damaged("it is empty"));
    }
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(Problem::invalid("it is a Git LFS pointer, not the model itself", "run `git lfs pull`"));
    }
    match job.path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "gltf" | "glb" => gltf::read(&bytes, job),
        "fbx" => fbx::read(&bytes, job),
        "obj" => obj::read(&bytes, job),
        "dae" => collada::read(&bytes, job),
        other => Err(unsupported(format!("models of the type {other:?} are not read"), "export it as glTF")),
    }
}

fn unsupported(cause: impl Into<String>, fix: impl Into<String>) -> Problem {
    Problem::new(ProblemKind::Unsupported, cause, fix)
}
