//! Checks that the files which a script requires exist.

use maquette_format::{Kind, Problem, Script};

use super::catalog::{Catalog, File, Missing};
use crate::authored::literals;

pub(super) fn missing_modules(file: &File, catalog: &Catalog) -> Vec<Problem> {
    let Some(script) = catalog.decode::<Script>(file.name) else { return Vec::new() };
    let required = literals(script.source()).into_iter().filter(|literal| literal.is_required);
    let missing = required.filter_map(|literal| {
        let candidates = Script::candidates(file.name, &script.source()[literal.span.clone()]);
        let is_absent =
            candidates.iter().all(|name| catalog.find(name, Kind::Script).err() == Some(Missing::Absent));
        let problem = is_absent.then(|| catalog.explain(&candidates[0], Kind::Script))?;
        Some(problem.at_offset(script.source(), literal.span.start).in_file(file.name))
    });
    missing.take(crate::findings::SHOWN).collect()
}
