//! Internal to Maquette: the `maquette` command.
//!
//! It exits with 0 when done, 1 when the input is at fault, and 2 for wrong usage. Messages go to standard error,
//! so that with `--json` standard output is one JSON object and nothing else.

mod cook;
mod inspect;

use std::process::ExitCode;

use clap::Parser;

/// Cooks, checks and plays Maquette games.
#[derive(Parser)]
#[command(name = "maquette", version)]
enum Command {
    /// Turns a game's assets into the form that the engine loads
    Cook(cook::CookArgs),
    /// Finds broken references, wrong letter case and unfit shader inputs; writes nothing
    Check(cook::CheckArgs),
    /// Shows what the engine makes of a model or an image
    Inspect(inspect::Args),
}

pub fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Cook(args) => cook::cook(&args),
        Command::Check(args) => cook::check(&args),
        Command::Inspect(args) => inspect::run(args).map(|()| ExitCode::SUCCESS),
    };
    outcome.unwrap_or_else(|problem| {
        problem.print();
        ExitCode::FAILURE
    })
}
