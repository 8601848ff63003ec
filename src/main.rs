//! The `taquin` binary.

fn main() -> std::process::ExitCode {
    taquin::run_command(std::env::args_os()).into()
}
