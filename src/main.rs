//! The `oddsmith` program.

fn main() -> std::process::ExitCode {
    oddsmith::run_command_line()
}
