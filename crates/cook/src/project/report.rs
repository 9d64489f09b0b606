//! What a cook or a check found.

use std::collections::{BTreeMap, HashSet};

use maquette_format::{AssetName, Problem, ProblemKind};

use super::ledger::{Ledger, Origin, Row};
use crate::{
    authored::GameFile,
    check::Verdict,
    findings::{Findings, suggest},
    source::{SourceKind, is_error},
};

/// How far a cook has come. Several threads report at once, so counts may arrive out of order.
#[derive(Clone, Copy)]
pub enum Progress<'a> {
    /// Another cooker of the same game has to finish first.
    Waiting,
    /// `done` of the `total` sources that are not fresh have been cooked.
    Cooking { done: usize, total: usize, file: &'a AssetName },
}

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
    /// `warnings` are about the folders.
    pub(super) fn of(
        ledger: &Ledger,
        verdict: &Verdict,
        game: &GameFile,
        warnings: &[Problem],
        is_check: bool,
    ) -> Self {
        let (mut report, mut problems) = (Self::default(), Vec::new());
        let found_in = |name: &AssetName| verdict.problems.get(name).map_or(&[][..], Vec::as_slice);
        for Row { source, entry, origin } in ledger.rows.values() {
            let own = entry.problems.iter().chain(found_in(&source.name));
            match origin {
                _ if own.clone().any(is_error) => report.failed += 1 + source.namesakes.len(),
                Origin::Index | Origin::Renewed => report.fresh += 1,
                Origin::Cooked | Origin::Memory => report.cooked += 1,
            }
            if source.kind == SourceKind::Level {
                let unreadable = entry.problems.iter().find(|problem| is_error(problem));
                report
                    .levels
                    .insert(source.name.clone(), unreadable.or(verdict.fatal.get(&source.name)).cloned());
            }
            problems.extend(own);
        }
        let start = report.check_start(game, is_check);
        let of_game: Vec<&Problem> =
            game.warnings.iter().chain(found_in(&GameFile::NAME.into())).chain(&start).collect();
        report.failed += usize::from(of_game.iter().copied().any(is_error));
        report.problems = distinct(of_game.into_iter().chain(warnings).chain(problems));
        report
    }

    /// Assets can be cooked before the first level is written, so only a check takes a missing one for an error.
    fn check_start(&self, game: &GameFile, is_check: bool) -> Vec<Problem> {
        let (start, mut findings) = (game.game.start.name(), Findings::default());
        let is_written = game.document.root().contains_key("start");
        if let Some(missing) = self.fatal_to(start).filter(|_| !self.has_level(start)) {
            let problem = || missing.within("`start`");
            if is_check && is_written {
                findings.error(&["start"], problem);
            } else {
                findings.warning(&["start"], problem);
            }
        }
        findings.into_problems(GameFile::NAME, Some(&game.document))
    }

    /// Whether there is a file of that level, playable or not.
    pub fn has_level(&self, level: &AssetName) -> bool {
        self.levels.contains_key(level)
    }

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

/// A broken library gives the same error in each shader that imports it.
pub(super) fn distinct<'a>(problems: impl Iterator<Item = &'a Problem>) -> Vec<Problem> {
    let mut seen = HashSet::new();
    problems.filter(|problem| seen.insert(*problem)).cloned().collect()
}
