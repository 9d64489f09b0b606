//! `*.wgsl`: compiled with its imports, which are found under `assets/` by their asset names.

use maquette_format::{AssetName, Result, shader_form};

use crate::{Job, text::decode_text};

/// A library, which has no function for the engine to call, is checked and gives no asset.
pub(crate) fn cook_shader(job: &Job) -> Result<()> {
    let source = decode_text(&job.read(job.path)?)?;
    let mut import = |name: &AssetName| decode_text(&job.read(&job.locate(name)?)?);
    let shader = shader_form::compile_file(&job.name, &source, &mut import)?;
    shader.map_or(Ok(()), |shader| job.emit(&job.name, &shader))
}
