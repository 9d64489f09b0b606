//! `cargo xtask`: each task installs what the system lacks, then does its job.

mod api;
mod bench;
mod dist;
mod layering;
mod licenses;
mod python;
mod setup;

use std::{
    env, fs, io,
    path::{Path, PathBuf},
    process::{Command, ExitCode, Stdio},
};

use setup::Purpose;

type Result<T = ()> = std::result::Result<T, String>;

const USAGE: &str = "\
cargo xtask demo [FLAGS]          plays examples/demo, with any flags of `maquette run`; with no display, writes a PNG
cargo xtask test                  checks formatting, lints, layering and the Python, and runs every test
cargo xtask bench [SCENE...]      measures the engine beside Bevy, and prints the ratios
cargo xtask dist [--from FOLDER]  builds the archive for this system; or makes it of what is built in FOLDER
cargo xtask licenses [--check]    writes the licence notices that packed games carry; or fails if they are stale";

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let outcome = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["demo", ref flags @ ..] => demo(flags),
        ["test"] => test(),
        ["bench", ref flags @ ..] => bench::compare(flags),
        ["dist"] => dist::build(),
        ["dist", "--from", built] => dist::assemble(built.as_ref()),
        ["licenses"] => licenses::update(false),
        ["licenses", "--check"] => licenses::update(true),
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

    let mut play = cargo("run --release --package maquette-cli --bin maquette -- run examples/demo");
    if has_display || flags.contains(&"--headless") {
        return run(play.args(flags));
    }
    let picture = workspace().join("target").join("demo.png");
    fs::create_dir_all(workspace().join("target"))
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
    python::check()?;
    run(&mut cargo("clippy --locked --workspace --all-targets -- -D warnings"))?;
    api::check()?;
    // With no target named, this runs the doc tests too.
    run(&mut cargo("test --locked --workspace --no-fail-fast"))
}

/// `cargo run` gives the folder anew each time, so it is right even when another clone built this program.
fn workspace() -> PathBuf {
    let own =
        env::var_os("CARGO_MANIFEST_DIR").map_or_else(|| env!("CARGO_MANIFEST_DIR").into(), PathBuf::from);
    own.parent().unwrap_or(Path::new(".")).into()
}

fn target_folder() -> PathBuf {
    workspace().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

fn failed(path: &Path) -> impl Fn(io::Error) -> String {
    move |error| format!("{}: {error}", path.display())
}

/// In the same order on every system, without hidden ones and those in folders of the `skipped` names.
fn files_under(folder: &Path, skipped: &[&str]) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let (mut entries, mut files) = (entries.map_err(failed(folder))?, Vec::new());
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            files.push(entry.path());
        } else if !skipped.iter().any(|name| entry.file_name() == *name) {
            files.extend(files_under(&entry.path(), skipped)?);
        }
    }
    Ok(files)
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
