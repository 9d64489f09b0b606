//! `maquette cook` and `maquette check`.

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
    thread,
    time::Duration,
};

use maquette_cook::{Drafts, Project, Report, Watch};
use maquette_format::{Problem, ProblemKind, Result, Severity};
use maquette_player::is_interrupted;

use crate::{live::announce, merge, moving, progress::Bar};

/// How long a command that has nothing to do waits before it looks whether it has been interrupted.
pub(crate) const NAP: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub struct CookArgs {
    /// The game's folder, or any folder inside it
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Prints {"cooked": n, "fresh": n, "failed": n}, counting source files
    #[arg(long)]
    json: bool,
    /// Goes on to cook each file as it is saved, until interrupted
    #[arg(long)]
    watch: bool,
}

#[derive(clap::Args)]
pub struct CheckArgs {
    /// The game's folder, or any folder inside it
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// First mends the references to files that were moved by other means, and those in the wrong letter case
    #[arg(long)]
    fix: bool,
}

pub fn cook(args: &CookArgs) -> Result<ExitCode> {
    let project = Project::find(&args.dir).inspect(merge::advise);
    if !args.watch {
        let cook = |project: Project| {
            let bar = Bar::default();
            project.cook_showing(&|progress| bar.show(progress))
        };
        return count(project.and_then(cook), args);
    }
    let (watch, report) = match project.and_then(|project| start_watch(&project, Drafts::Unwanted, true)) {
        Ok(started) => started,
        Err(problem) => return count(Err(problem), args),
    };
    // From here on, an interrupt is the usual end.
    is_interrupted();
    count(Ok(report), args)?;
    crate::say("watching for changes; Ctrl-C stops");
    while !is_interrupted() {
        if let Some(update) = watch.next(NAP) {
            update.problems.iter().for_each(Problem::print);
            announce("cooked", &update.sources);
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Cooks a game and starts to watch it. If `is_patient`, it waits for a broken `maquette.toml` to be mended.
pub(crate) fn start_watch(project: &Project, drafts: Drafts, is_patient: bool) -> Result<(Watch, Report)> {
    let mut told = None;
    loop {
        let bar = Bar::default();
        match project.watch(drafts, &|progress| bar.show(progress)) {
            Err(problem) if is_patient && problem.file() == Some("maquette.toml") => {
                if told.replace(problem.clone()) != Some(problem.clone()) {
                    problem.print();
                    crate::say("waiting for maquette.toml to be mended; Ctrl-C stops");
                }
                thread::sleep(NAP);
            }
            outcome => return outcome,
        }
    }
}

fn count(report: Result<Report>, args: &CookArgs) -> Result<ExitCode> {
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
    let project = Project::find(&args.dir).inspect(merge::advise)?;
    if args.fix {
        moving::mend(&project)?;
    }
    let report = project.check()?;
    let count = |severity| report.problems.iter().filter(|problem| problem.severity() == severity).count();
    let summary = format!(
        "checked {}: {}, {}",
        counted(report.cooked + report.fresh + report.failed, "file"),
        counted(count(Severity::Error), "error"),
        counted(count(Severity::Warning), "warning"),
    );
    let status = conclude(&report, &summary);
    let is_lost =
        |problem: &Problem| problem.kind() == ProblemKind::NotFound && problem.severity() > Severity::Note;
    if report.failed > 0 || report.problems.iter().any(is_lost) {
        moving::offer_mending(&project);
    }
    Ok(status)
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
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
