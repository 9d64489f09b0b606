//! `*.wgsl`: compiled with its imports, which are found under `assets/` by their asset names.

use std::{fs, path::PathBuf};

use maquette_format::{AssetName, Problem, ProblemKind, Result, shader_form};

use crate::{Job, findings::suggest, text::decode_text};

/// A library, which has no function for the engine to call, is checked and gives no asset.
pub(crate) fn cook_shader(job: &Job) -> Result<()> {
    let source = decode_text(&job.read(job.path)?)?;
    let mut import = |name: &AssetName| decode_text(&job.read(&find(job, name)?)?);
    let shader = shader_form::compile_file(&job.name, &source, &mut import)?;
    shader.map_or(Ok(()), |shader| job.emit(&job.name, &shader))
}

/// The file that has this name, in whatever case and Unicode form the disk holds it.
fn find(job: &Job, name: &AssetName) -> Result<PathBuf> {
    let mut path = job.assets_folder.unwrap_or(job.root).to_path_buf();
    for step in name.as_str().split('/') {
        if step != ".." && path.join(step).exists() {
            path.push(step);
            continue;
        }
        job.depends_on(&path);
        let entries = fs::read_dir(&path).into_iter().flatten().flatten();
        let siblings: Vec<String> =
            entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        let Some(found) = siblings.iter().filter(|sibling| AssetName::new(sibling) == step.into()).min()
        else {
            let likely = siblings
                .iter()
                .map(String::as_str)
                .filter(|name| name.ends_with(".wgsl") || !name.contains('.'));
            let fix = suggest(step, likely, "give its path from assets/, or from the importing file");
            return Err(Problem::new(ProblemKind::NotFound, "there is no such file under assets/", fix));
        };
        path.push(found);
    }
    Ok(path)
}
