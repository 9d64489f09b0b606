//! A model cooks without a texture or a material file that has been deleted. A running game must not show that:
//! the file is usually on its way back.

use std::path::{Path, PathBuf};

use maquette_format::{Problem, ProblemKind, Severity};

use crate::project::fingerprint::Fingerprint;

type Inputs<'a> = &'a [(PathBuf, Fingerprint)];

/// The files that the version on show took in, and that are gone.
#[derive(Default)]
pub(super) struct Losses(Vec<PathBuf>);

impl Losses {
    /// Whether the version on show should stay, because a new cook only lacks such files. Paths are from `root`.
    pub fn outweigh(&mut self, [old, new]: [Inputs; 2], problems: &[Problem], root: &Path) -> bool {
        let is_lacking = |problem: &Problem| {
            problem.kind() == ProblemKind::NotFound && problem.severity() == Severity::Warning
        };
        if !problems.iter().any(is_lacking) {
            self.0.clear();
            return false;
        }
        let had = old.iter().filter(|(_, print)| print.content.is_some());
        let is_edited = |(path, print): &(PathBuf, Fingerprint)| {
            new.iter().any(|now| now.0 == *path && now.1.content != print.content)
                && root.join(path).is_file()
        };
        self.0.extend(had.clone().map(|(path, _)| path.clone()));
        self.0.retain(|path| !root.join(path).exists());
        if had.clone().any(is_edited) {
            self.0.clear();
        }
        !self.0.is_empty()
    }
}
