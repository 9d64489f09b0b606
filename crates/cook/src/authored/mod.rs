//! The files that people write: levels, constructs, materials, shaders and `maquette.toml`.

mod document;
mod game;
mod input_map;
mod level;
mod script;
mod shader;

pub use document::MAX_TOML_BYTES;
pub(crate) use document::{Document, Reader, table, unknown_keys};
pub(crate) use game::{GameFile, ImportRule};
use maquette_format::{Cooked, Material, Problem, Result};
pub use script::read_script;
pub(crate) use script::{Literal, cook_script, literals};
pub(crate) use shader::cook_shader;

use crate::{Job, findings::Findings};

/// Fails as cooking would for a file that is too large, too new or not TOML.
pub fn check_toml(bytes: &[u8]) -> Result<()> {
    Document::parse(bytes).map(drop)
}

/// These give every problem of the file; if one is an error, nothing is emitted.
pub(crate) fn cook_level(job: &Job) -> Result<Vec<Problem>> {
    cook_toml(job, level::read)
}

pub(crate) fn cook_construct(job: &Job) -> Result<Vec<Problem>> {
    cook_toml(job, level::read_construct)
}

pub(crate) fn cook_input_map(job: &Job) -> Result<Vec<Problem>> {
    cook_toml(job, input_map::read)
}

pub(crate) fn cook_material(job: &Job) -> Result<Vec<Problem>> {
    cook_toml(job, |document, findings| {
        Reader::<Material>::new(&["version"]).read(document.root(), &[], findings).unwrap_or_default()
    })
}

fn cook_toml<T: Cooked>(job: &Job, read: fn(&Document, &mut Findings) -> T) -> Result<Vec<Problem>> {
    let document = Document::parse(&job.read(job.path)?)?;
    let mut findings = Findings::default();
    let asset = read(&document, &mut findings);
    if !findings.has_errors() {
        job.emit(&job.name, &asset)?;
    }
    Ok(findings.into_problems(&job.name, Some(&document)))
}
