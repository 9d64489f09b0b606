//! Internal to Maquette: the `maquette` command.
//!
//! It exits with 0 when done, 1 when the input is at fault, and 2 for wrong usage. Messages go to standard error,
//! so that with `--json` standard output is one JSON object and nothing else.

mod bundles;
mod cook;
mod doctor;
mod edit;
mod inspect;
mod inspect_world;
pub mod live;
mod merge;
mod moving;
mod new;
mod pack;
mod progress;
mod run;
pub mod testing;
mod told;
pub mod viewer;
pub mod walker;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

/// Cooks, checks and plays Maquette games.
#[derive(Parser)]
#[command(name = "maquette", version)]
enum Command {
    /// Makes a game that is playable at once
    New(new::Args),
    /// Cooks and plays a game, or shows a lone model or world
    Run(run::Args),
    /// Opens a game in the editor
    Edit(edit::Args),
    /// Turns a game's assets into the form that the engine loads
    Cook(cook::CookArgs),
    /// Finds broken references, wrong letter case, unfit shader inputs and scripts that do not compile; runs nothing
    Check(cook::CheckArgs),
    /// Runs a game's play tests, without a window
    Test(testing::Args),
    /// Prints the type definitions of the script API, for luau-lsp
    Types,
    /// Moves or renames an asset, and rewrites what refers to it
    Mv(moving::Args),
    /// Merges two versions of a level or another authored file by node and property, as git's merge driver
    Merge(merge::Args),
    /// Shows what the engine makes of a model, an image or a world, or lists a bundle
    Inspect(inspect::Args),
    /// Makes a folder that runs alone, or a patch or a mod for one
    Pack(pack::Args),
    /// Reports the GPU, its driver, the display, audio and gamepads
    Doctor(doctor::Args),
    /// Prints a script that makes a shell complete these commands
    Completions {
        /// The shell that is to read the script
        shell: clap_complete::Shell,
    },
}

/// Every command and flag, with its help.
pub fn commands() -> clap::Command {
    Command::command()
}

pub fn main() -> ExitCode {
    maquette_player::quiet_driver();
    maquette_player::name_build();
    maquette_player::log_crashes();
    let outcome = match Command::parse() {
        Command::New(args) => new::run(args).map(|()| ExitCode::SUCCESS),
        Command::Run(args) => run::run(args),
        Command::Edit(args) => edit::run(&args).map(|()| ExitCode::SUCCESS),
        Command::Cook(args) => cook::cook(&args),
        Command::Check(args) => cook::check(&args),
        Command::Test(args) => testing::run(&args),
        Command::Types => {
            cook::print_line(maquette_script::type_definitions().trim_end()).map(|()| ExitCode::SUCCESS)
        }
        Command::Mv(args) => moving::run(&args).map(|()| ExitCode::SUCCESS),
        Command::Merge(args) => merge::run(&args),
        Command::Pack(args) => pack::run(args).map(|()| ExitCode::SUCCESS),
        Command::Inspect(args) => inspect::run(args).map(|()| ExitCode::SUCCESS),
        Command::Doctor(args) => doctor::run(args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut commands(), "maquette", &mut script);
            cook::print_line(String::from_utf8_lossy(&script).trim_end()).map(|()| ExitCode::SUCCESS)
        }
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
