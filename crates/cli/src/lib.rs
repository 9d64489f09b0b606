//! Internal to Maquette: the `maquette` command.
//!
//! It exits with 0 when done, 1 when the input is at fault, and 2 for wrong usage. Messages go to standard error,
//! so that with `--json` standard output is one JSON object and nothing else.

mod bundles;
mod cook;
mod inspect;
mod inspect_world;
pub mod live;
mod moving;
mod pack;
mod progress;
mod run;
pub mod testing;
mod told;
pub mod viewer;
pub mod walker;

use std::process::ExitCode;

use clap::Parser;

/// Cooks, checks and plays Maquette games.
#[derive(Parser)]
#[command(name = "maquette", version)]
enum Command {
    /// Cooks and plays a game, or shows a lone model or world
    Run(run::Args),
    /// Turns a game's assets into the form that the engine loads
    Cook(cook::CookArgs),
    /// Finds broken references, wrong letter case, unfit shader inputs and script errors; runs nothing
    Check(cook::CheckArgs),
    /// Runs a game's play tests, without a window
    Test(testing::Args),
    /// Prints the type definitions of the script API, for luau-lsp
    Types,
    /// Moves or renames an asset, and rewrites what refers to it
    Mv(moving::Args),
    /// Shows what the engine makes of a model, an image or a world, or lists a bundle
    Inspect(inspect::Args),
    /// Makes a folder that runs alone, or a patch or a mod for one
    Pack(pack::Args),
}

pub fn main() -> ExitCode {
    maquette_player::quiet_driver();
    maquette_player::name_build();
    let outcome = match Command::parse() {
        Command::Run(args) => run::run(args),
        Command::Cook(args) => cook::cook(&args),
        Command::Check(args) => cook::check(&args),
        Command::Test(args) => testing::run(&args),
        Command::Types => {
            cook::print_line(maquette_script::type_definitions().trim_end()).map(|()| ExitCode::SUCCESS)
        }
        Command::Mv(args) => moving::run(&args).map(|()| ExitCode::SUCCESS),
        Command::Pack(args) => pack::run(args).map(|()| ExitCode::SUCCESS),
        Command::Inspect(args) => inspect::run(args).map(|()| ExitCode::SUCCESS),
    };
    outcome.unwrap_or_else(|problem| {
        problem.print();
        ExitCode::FAILURE
    })
}

/// Writes a line to standard error. With that closed there is nobody left to tell.
fn say(text: &str) {
    use std::io::Write;
    let _ = writeln!(std::io::stderr(), "{text}");
}
