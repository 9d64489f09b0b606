//! The problems of one authored file, each with the keys that lead to its line.
//!
//! A generated level can repeat one mistake 100,000 times, so only the first few are spelt out.

use std::fmt::Display;

use maquette_format::{Problem, ProblemKind, Severity, nearest_name, property::Misfit};

use crate::authored::Document;

/// How many errors of one file are shown, and how many warnings.
pub(crate) const SHOWN: usize = 50;

#[derive(Default)]
pub(crate) struct Findings {
    shown: Vec<(Vec<String>, Problem)>,
    errors: usize,
    warnings: usize,
}

impl Findings {
    pub fn error(&mut self, path: &[&str], problem: impl FnOnce() -> Problem) {
        self.errors += 1;
        if self.errors <= SHOWN {
            self.keep(path, problem());
        }
    }

    pub fn warning(&mut self, path: &[&str], problem: impl FnOnce() -> Problem) {
        self.warnings += 1;
        if self.warnings <= SHOWN {
            self.keep(path, problem().warning());
        }
    }

    fn keep(&mut self, path: &[&str], problem: Problem) {
        let problem = match path {
            ["nodes", id, ..] => problem.within(format_args!("node {id:?}")),
            _ => problem,
        };
        self.shown.push((path.iter().map(|&key| key.into()).collect(), problem));
    }

    /// A value inside the table at `table` does not fit its property.
    pub fn misfit(&mut self, table: &[&str], misfit: Misfit) {
        let inner = misfit.path.clone();
        let path: Vec<&str> = table.iter().copied().chain(inner.iter().map(String::as_str)).collect();
        let problem = Problem::from(misfit);
        match problem.severity() {
            Severity::Error => self.error(&path, || problem),
            _ => self.warning(&path, || problem),
        }
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    pub fn is_empty(&self) -> bool {
        self.shown.is_empty()
    }

    /// The problems in the file's order, at their lines if the file is at hand.
    pub fn into_problems(self, file: impl Display, document: Option<&Document>) -> Vec<Problem> {
        let place = |(path, problem): (Vec<String>, Problem)| match document {
            Some(document) => document.place(&path, problem).in_file(&file),
            None => problem.in_file(&file),
        };
        let mut problems: Vec<Problem> = self.shown.into_iter().map(place).collect();
        problems.sort_by_key(Problem::position);
        let hidden = self.errors.saturating_sub(SHOWN) + self.warnings.saturating_sub(SHOWN);
        if hidden > 0 {
            let more = Problem::new(ProblemKind::Limit, format!("{hidden} more problems are not shown"), "");
            problems.push(more.with_severity(Severity::Note).in_file(file));
        }
        problems
    }
}

/// A fix for a name that is none of `known`: the nearest of them, else a few of them, else `otherwise`.
pub(crate) fn suggest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>, otherwise: &str) -> String {
    const LISTED: usize = 12;
    let mut known: Vec<&str> = known.into_iter().collect();
    known.sort_unstable();
    known.dedup();
    match nearest_name(typed, known.iter().copied()) {
        Some(nearest) => format!("did you mean {nearest:?}?"),
        None if (1..=LISTED).contains(&known.len()) => {
            format!("{otherwise}, or use one of: {}", known.join(", "))
        }
        None => otherwise.into(),
    }
}
