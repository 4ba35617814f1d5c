//! The `cyclorama` command.

fn main() -> std::process::ExitCode {
    cyclorama::internal::main()
}
