//! `maquette merge`, and the note that tells a fresh clone of it.

use std::{path::PathBuf, process::ExitCode};

use maquette_cook::Project;
use maquette_format::{Problem, Result};

use crate::{cook::counted, say};

/// The markers in the file show the rest.
const MOST_LISTED: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    /// The version that both sides started from
    base: PathBuf,
    /// Our version, which is replaced by the outcome
    ours: PathBuf,
    /// Their version
    theirs: PathBuf,
    /// What messages call the file, since git hands over temporary ones
    #[arg(long)]
    name: Option<String>,
}

pub fn run(Args { base, ours, theirs, name }: &Args) -> Result<ExitCode> {
    let conflicts = maquette_document::merge_files([base, ours, theirs], name.as_deref())?;
    let name = name.clone().unwrap_or_else(|| ours.display().to_string());
    for conflict in conflicts.iter().take(MOST_LISTED) {
        let fix = "keep one side between <<<<<<< and >>>>>>>, and remove the markers";
        Problem::invalid(format!("conflict in {conflict}"), fix).in_file(&name).print();
    }
    if conflicts.len() > MOST_LISTED {
        say(&format!("and {}", counted(conflicts.len() - MOST_LISTED, "more conflict")));
    }
    Ok(if conflicts.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

pub fn advise(project: &Project) {
    maquette_document::git::advice(project.root()).inspect(Problem::print);
}
