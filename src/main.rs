//! The `cellsh` program.

fn main() -> std::process::ExitCode {
    cellsh::main()
}
