fn main() -> std::process::ExitCode {
    maquette_player::main()
}
