//! `cargo xtask demo` and `cargo xtask test`: each installs what the system lacks, then does its job.

mod layering;
mod setup;

use std::{
    env,
    path::{Path, PathBuf},
    process::{Command, ExitCode, Stdio},
};

use setup::Purpose;

type Result<T = ()> = std::result::Result<T, String>;

const USAGE: &str = "\
cargo xtask demo [FLAGS]   plays examples/showcase, with any flags of `maquette run`; with no display, writes a PNG
cargo xtask test           checks formatting, lints and layering, and runs every test";

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let outcome = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["demo", ref flags @ ..] => demo(flags),
        ["test"] => test(),
        ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    outcome
        .inspect_err(|message| eprintln!("error: {message}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn demo(flags: &[&str]) -> Result {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    let has_display =
        cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY");
    setup::install_missing(if has_display { Purpose::Window } else { Purpose::Draw });

    let mut play = cargo("run --release --package maquette-cli --bin maquette -- run examples/showcase");
    if has_display || flags.contains(&"--headless") {
        return run(play.args(flags));
    }
    let picture = workspace().join("target").join("demo.png");
    std::fs::create_dir_all(workspace().join("target"))
        .map_err(|error| format!("cannot make target/: {error}"))?;
    play.arg("--headless").args(flags);
    if !flags.contains(&"--ticks") {
        play.args(["--ticks", "30"]);
    }
    if flags.contains(&"--screenshot") {
        return run(&mut play);
    }
    run(play.arg("--screenshot").arg(&picture))?;
    eprintln!("There is no display, so the picture is in {}", picture.display());
    Ok(())
}

fn test() -> Result {
    setup::install_missing(Purpose::Test);
    for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if output(cargo(subcommand).arg("--version")).is_err() {
            run(Command::new("rustup").args(["component", "add", component]))?;
        }
    }
    run(&mut cargo("fmt --all --check"))?;
    layering::check()?;
    run(&mut cargo("clippy --locked --workspace --all-targets -- -D warnings"))?;
    // With no target named, this runs the doc tests too.
    run(&mut cargo("test --locked --workspace --no-fail-fast"))
}

/// `cargo run` gives the folder anew each time, so it is right even when another clone built this program.
fn workspace() -> PathBuf {
    let own =
        env::var_os("CARGO_MANIFEST_DIR").map_or_else(|| env!("CARGO_MANIFEST_DIR").into(), PathBuf::from);
    own.parent().unwrap_or(Path::new(".")).into()
}

fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.args(arguments.split(' ')).current_dir(workspace());
    // These describe xtask. Build scripts that watch them would run again whenever cargo is next run without them.
    for (name, _) in env::vars_os() {
        if name
            .to_str()
            .is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_"))
        {
            command.env_remove(name);
        }
    }
    command
}

fn spell(command: &Command) -> String {
    let program = Path::new(command.get_program()).file_stem().unwrap_or_default();
    [program]
        .into_iter()
        .chain(command.get_args())
        .map(|word| word.to_string_lossy())
        .collect::<Vec<_>>()
        .join(" ")
}

/// Says what it runs, then runs it.
fn run(command: &mut Command) -> Result {
    eprintln!("$ {}", spell(command));
    match command.status() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!("`{}` ended with {status}", spell(command))),
        Err(error) => Err(format!("cannot start `{}`: {error}", spell(command))),
    }
}

/// What a command prints, if it succeeds.
fn output(command: &mut Command) -> Result<String> {
    match command.stdin(Stdio::null()).output() {
        Ok(output) if output.status.success() => Ok(String::from_utf8_lossy(&output.stdout).into()),
        Ok(output) => {
            Err(format!("`{}` failed:\n{}", spell(command), String::from_utf8_lossy(&output.stderr)))
        }
        Err(error) => Err(format!("cannot start `{}`: {error}", spell(command))),
    }
}
