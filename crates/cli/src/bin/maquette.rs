//! The `maquette` command.

fn main() -> std::process::ExitCode {
    maquette_cli::main()
}
