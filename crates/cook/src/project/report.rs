//! What a cook or a check found.

use std::collections::BTreeMap;

use maquette_format::{AssetName, Problem, ProblemKind};

use crate::findings::suggest;

/// The counts are of source files, and each file is in one of them.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report {
    pub cooked: usize,
    /// Unchanged since they were last cooked.
    pub fresh: usize,
    /// Those that did not cook, and those that did but do not fit the assets that they name.
    pub failed: usize,
    /// Errors, warnings and notes, file by file. A game survives all but those of [`fatal_to`](Self::fatal_to).
    pub problems: Vec<Problem>,
    /// Every level, with the reason why it cannot be played if there is one.
    pub(super) levels: BTreeMap<AssetName, Option<Problem>>,
}

impl Report {
    /// Why `level` cannot be played: it is missing, it does not parse, or a model or mesh of it is missing or broken.
    pub fn fatal_to(&self, level: &AssetName) -> Option<Problem> {
        let Some(fault) = self.levels.get(level) else {
            let known = self.levels.keys().map(AssetName::as_str);
            let fix = suggest(level.as_str(), known, "add it under assets/");
            return Some(Problem::new(ProblemKind::NotFound, format!("there is no level {level:?}"), fix));
        };
        fault.clone()
    }

    /// Writes each problem to standard error.
    pub fn print_problems(&self) {
        self.problems.iter().for_each(Problem::print);
    }
}
