//! `maquette mv`, and the part of `maquette check` that deals with moved files.

use std::path::PathBuf;

use maquette_cook::{Moved, Project};
use maquette_format::{Problem, ProblemKind, Result, Severity};

use crate::{cook::counted, say};

#[derive(clap::Args)]
pub struct Args {
    /// A file or a folder under a game's assets/, by its path from the current folder
    from: PathBuf,
    /// Its new path, or a folder to put it in; missing folders are made
    to: PathBuf,
}

pub fn run(Args { from, to }: &Args) -> Result<()> {
    let moved = maquette_cook::move_asset(from, to)?;
    tell(&moved);
    say(&format!("moved {}", counted(moved.files.len(), "file")));
    Ok(())
}

pub fn mend(project: &Project) -> Result<()> {
    project.mend_references().map(|moved| tell(&moved))
}

fn tell(moved: &Moved) {
    for (file, count) in &moved.rewritten {
        say(&format!("rewrote {} in {file:?}", counted(*count, "reference")));
    }
    moved.warnings.iter().for_each(Problem::print);
}

/// Says so if `--fix` would help.
pub fn offer_mending(project: &Project) {
    let Ok(Moved { files, rewritten, .. }) = project.stale_references() else { return };
    let Some((old, new)) = files.first().filter(|_| !rewritten.is_empty()) else { return };
    let others = if files.len() > 1 {
        format!(", like {}", counted(files.len() - 1, "other file"))
    } else {
        String::new()
    };
    let cause = format!("{old:?} seems to have moved to {new:?}{others}");
    let fix =
        format!("`maquette check --fix` rewrites the references in {}", counted(rewritten.len(), "file"));
    Problem::new(ProblemKind::NotFound, cause, fix).with_severity(Severity::Note).print();
}
