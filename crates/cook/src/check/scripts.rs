//! Checks that the files which a script names exist.

use maquette_format::{AssetName, Kind, Problem, ProblemKind, Script};

use super::catalog::{Catalog, File, Missing};
use crate::authored::literals;

pub(super) fn missing_files(file: &File, catalog: &Catalog) -> Vec<Problem> {
    let Some(script) = catalog.decode::<Script>(file.name) else { return Vec::new() };
    let source = script.source();
    let missing = literals(source).into_iter().filter(|literal| !literal.is_piece).filter_map(|literal| {
        let text = &source[literal.span.clone()];
        let problem = if literal.is_required {
            missing_module(file, text, catalog)
        } else {
            misspelt_file(text, catalog)
        };
        Some(problem?.at_offset(source, literal.span.start).in_file(file.name))
    });
    missing.take(crate::findings::SHOWN).collect()
}

fn missing_module(file: &File, path: &str, catalog: &Catalog) -> Option<Problem> {
    let candidates = Script::candidates(file.name, path);
    let is_absent =
        candidates.iter().all(|name| catalog.find(name, Kind::Script).err() == Some(Missing::Absent));
    is_absent.then(|| catalog.explain(&candidates[0], Kind::Script))
}

/// A text may be anything, such as a pattern or the name of a mod's file, so only a near miss is a warning.
fn misspelt_file(text: &str, catalog: &Catalog) -> Option<Problem> {
    let name = AssetName::new(text);
    let typed = AssetName::new(name.split().0);
    let meant = (!text.contains(['%', '*'])).then(|| catalog.file_meant_by(&typed))??;
    let problem = Problem::new(
        ProblemKind::NotFound,
        format!("there is no file {typed:?}"),
        format!("did you mean {meant:?}?"),
    );
    Some(problem.warning())
}
