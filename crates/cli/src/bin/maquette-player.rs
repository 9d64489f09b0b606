//! The player that `maquette pack` copies into a game's folder.
#![windows_subsystem = "windows"]

fn main() -> std::process::ExitCode {
    maquette_player::main()
}
