//! `maquette cook` and `maquette check`.

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use maquette_cook::{Project, Report};
use maquette_format::{Problem, Result, Severity};

#[derive(clap::Args)]
pub struct CookArgs {
    /// The game's folder, or any folder inside it
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Prints {"cooked": n, "fresh": n, "failed": n}, counting source files
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct CheckArgs {
    /// The game's folder, or any folder inside it
    #[arg(default_value = ".")]
    dir: PathBuf,
}

pub fn cook(args: &CookArgs) -> Result<ExitCode> {
    let report = Project::find(&args.dir).and_then(|project| project.cook());
    // A game that cannot be cooked at all counts as one failure, so that there is always an object to read.
    let (cooked, fresh, failed) =
        report.as_ref().map_or((0, 0, 1), |report| (report.cooked, report.fresh, report.failed));
    let outcome =
        report.map(|report| conclude(&report, &format!("{cooked} cooked, {fresh} fresh, {failed} failed")));
    if args.json {
        print_line(&format!(r#"{{"cooked": {cooked}, "fresh": {fresh}, "failed": {failed}}}"#))?;
    }
    outcome
}

pub fn check(args: &CheckArgs) -> Result<ExitCode> {
    let report = Project::find(&args.dir)?.check()?;
    let count = |severity| report.problems.iter().filter(|problem| problem.severity() == severity).count();
    let summary = format!(
        "checked {}: {}, {}",
        counted(report.cooked + report.fresh + report.failed, "file"),
        counted(count(Severity::Error), "error"),
        counted(count(Severity::Warning), "warning"),
    );
    Ok(conclude(&report, &summary))
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn conclude(report: &Report, summary: &str) -> ExitCode {
    report.print_problems();
    crate::say(summary);
    if report.failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Writes to standard output. A reader that has gone, as `head` does, is no error.
pub(crate) fn print_line(text: &str) -> Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Problem::io("write", "standard output".as_ref(), &error))
        }
        _ => Ok(()),
    }
}
