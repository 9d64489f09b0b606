//! `[sources]`: folders that count as part of `assets/`, and lie wherever another program keeps them.

use std::{
    env,
    path::{Path, PathBuf},
};

use maquette_format::{AssetName, Problem, ProblemKind, Result, Severity, files};

use crate::authored::GameFile;

#[derive(Clone, PartialEq)]
pub(crate) struct Elsewhere {
    pub name: AssetName,
    /// With its links resolved. It need not exist, and it may be one file.
    pub folder: PathBuf,
}

/// Resolves as much of a path as exists.
fn resolve(path: &Path) -> PathBuf {
    let real = path.ancestors().find_map(|start| {
        let rest = path.strip_prefix(start).ok()?;
        Some(start.canonicalize().ok()?.iter().chain(rest).collect())
    });
    real.unwrap_or_else(|| path.into())
}

impl Elsewhere {
    /// A path starts at the game's folder, or with `~` at the user's home.
    pub fn all(game: &GameFile, root: &Path) -> Result<Vec<Self>> {
        let one = |(name, written): &(AssetName, String)| {
            let refuse = |cause: &str, fix: &str| {
                let problem = Problem::invalid(format!("{written:?} {cause}"), fix).in_file(GameFile::NAME);
                game.document.place(&["sources".into(), name.to_string()], problem)
            };
            let path = PathBuf::from(written.replace('\\', "/"));
            let folder = resolve(&match path.strip_prefix("~") {
                Err(_) => root.join(&path),
                Ok(rest) => env::home_dir()
                    .ok_or_else(|| {
                        refuse("starts at a home folder, and there is none", "write the whole path")
                    })?
                    .join(rest),
            });
            if root.starts_with(&folder) || folder.starts_with(root.join(".maquette")) {
                return Err(refuse("holds the game itself, or its cache", "name the save's own folder"));
            }
            if folder.starts_with(root.join("assets")) {
                return Err(refuse("is in assets/ already", "remove this line, and use that name"));
            }
            Ok(Self { name: name.clone(), folder })
        };
        game.sources.iter().map(one).collect()
    }

    /// Which of `root` and the folders holds `path`. Nothing else is read.
    pub fn top_of<'a>(path: &Path, root: &'a Path, all: &'a [Self]) -> Option<&'a Path> {
        [root].into_iter().chain(all.iter().map(|it| &*it.folder)).find(|top| path.starts_with(top))
    }

    /// How many steps of `name` stand for the folder, if `name` is at or below it.
    pub fn depth_in(&self, name: &AssetName) -> Option<usize> {
        let rest = name.key().strip_prefix(self.name.key())?;
        (rest.is_empty() || rest.starts_with('/')).then(|| self.name.key().split('/').count())
    }

    /// A game that someone else made could name any folder, so the user is always told.
    pub fn note(&self, root: &Path) -> Option<Problem> {
        (!self.folder.starts_with(root)).then(|| {
            let cause = format!(
                "reading {}, which is outside the game",
                files::plain(&self.folder.to_string_lossy())
            );
            Problem::new(ProblemKind::Io, cause, "").with_severity(Severity::Note).in_file(&self.name)
        })
    }
}
