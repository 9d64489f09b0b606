//! Makes `maquette merge` git's merge driver for a game's authored files.
//!
//! `.gitattributes` names the driver and is committed. What it runs is in each clone's own settings, which git does
//! not copy, so a fresh clone has to be told.

use std::{
    path::Path,
    process::{Command, Stdio},
};

use maquette_format::{Problem, ProblemKind, Result, Severity};

use crate::disk;

const PATTERNS: [&str; 5] =
    ["*.level.toml", "*.construct.toml", "*.material.toml", "*.input.toml", "maquette.toml"];
const ATTRIBUTE: &str = "merge=maquette";
const SETTING: &str = "merge.maquette.driver";
const DRIVER: &str = "maquette merge %O %A %B --name=%P";

/// Whether git, run in `folder`, succeeds. It does not if it is not installed.
fn git(folder: &Path, arguments: &[&str]) -> bool {
    let mut command = Command::new("git");
    command.current_dir(folder).args(arguments).stdin(Stdio::null());
    command.output().is_ok_and(|output| output.status.success())
}

fn is_in_repository(game: &Path) -> bool {
    git(game, &["rev-parse", "--git-dir"])
}

/// Adds what `.gitattributes` lacks and, if the game is in a repository, tells git what to run.
pub fn set_up(game: &Path) -> Result<()> {
    let path = game.join(".gitattributes");
    let mut bytes = disk::read(&path)?.unwrap_or_default();
    let known = String::from_utf8_lossy(&bytes).into_owned();
    let has = |pattern: &str| {
        known.lines().any(|line| line.split_whitespace().next() == Some(pattern) && line.contains(ATTRIBUTE))
    };
    let lacking: String = PATTERNS
        .iter()
        .filter(|pattern| !has(pattern))
        .map(|pattern| format!("{pattern} {ATTRIBUTE}\n"))
        .collect();
    if !lacking.is_empty() {
        let gap = if known.is_empty() || known.ends_with('\n') { "" } else { "\n" };
        let advice = format!("# In a fresh clone, run once: git config {SETTING} \"{DRIVER}\"");
        bytes.extend(format!("{gap}{advice}\n{lacking}").bytes());
        disk::replace(&path, &bytes, || Ok(()))?;
    }
    if is_in_repository(game) && !git(game, &["config", "--local", SETTING, DRIVER]) {
        return Err(Problem::new(ProblemKind::Io, "git would not take the merge driver", fix())
            .in_file(game.display()));
    }
    Ok(())
}

/// A note, if the game asks for the driver and its repository does not know it.
pub fn advice(game: &Path) -> Option<Problem> {
    let attributes = disk::read(&game.join(".gitattributes")).ok()??;
    let is_asked_for = String::from_utf8_lossy(&attributes).contains(ATTRIBUTE);
    (is_asked_for && is_in_repository(game) && !git(game, &["config", "--get", SETTING])).then(|| {
        let cause = "in this clone git merges levels by line, and not by node";
        Problem::new(ProblemKind::NotFound, cause, fix()).with_severity(Severity::Note)
    })
}

fn fix() -> String {
    format!("run: git config {SETTING} \"{DRIVER}\"")
}
