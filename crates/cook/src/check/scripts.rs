//! Checks that the files which a script names exist.

use maquette_format::{AssetName, Kind, Problem, ProblemKind, Script};

use super::catalog::{Catalog, File, Missing};
use crate::authored::literals;

pub(super) fn missing_files(file: &File, catalog: &Catalog) -> Vec<Problem> {
    let Some(script) = catalog.decode::<Script>(file.name) else { return Vec::new() };
    let source = script.source();
    let missing = literals(source).into_iter().filter_map(|literal| {
        let (before, after) = (&source[..literal.span.start - 1], &source[literal.span.end + 1..]);
        let is_piece = before.trim_end().ends_with("..") || after.trim_start().starts_with("..");
        let text = &source[literal.span.clone()];
        let problem = match (literal.is_required, is_piece) {
            (true, _) => missing_module(file, text, catalog),
            (false, false) => misspelt_file(text, catalog),
            (false, true) => None,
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
