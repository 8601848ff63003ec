//! The `taquin` binary.

use std::{env, io::Write};

fn main() {
    let status = taquin::run_command(env::args_os());
    let _ = std::io::stdout().flush();
    // A thread may still be setting a GPU up, and an ordinary exit would take the driver down under it.
    signal_hook::low_level::exit(status.into());
}
