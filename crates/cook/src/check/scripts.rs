//! Checks that the files which a script names exist.

use maquette_format::{AssetName, Kind, Problem, ProblemKind, Script};

use super::catalog::{Catalog, File, Missing};
use crate::authored::literals;

pub(super) fn missing_files(file: &File, catalog: &Catalog) -> Vec<Problem> {
    let Some(script) = catalog.decode::<Script>(file.name) else { return Vec::new() };
    let source = script.source();
    let texts = literals(source);
    // Each has its own limit, so that warnings never crowd out an error.
    let find = |is_required: bool, problem_of: &dyn Fn(&str) -> Option<Problem>| {
        let whole = texts.iter().filter(|literal| literal.is_required == is_required && !literal.is_piece);
        let problems = whole.filter_map(|literal| {
            let span = &literal.span;
            Some(problem_of(&source[span.clone()])?.at_offset(source, span.start).in_file(file.name))
        });
        Vec::from_iter(problems.take(crate::findings::SHOWN))
    };
    let mut problems = find(true, &|path| missing_module(file, path, catalog));
    problems.extend(find(false, &|text| misspelt_file(text, catalog)));
    problems.sort_by_key(Problem::position);
    problems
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
