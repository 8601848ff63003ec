//! The `taquin` command: arguments, terminal and signals, over the library.

// Each module uses only those in the lines above it.
mod terminal;

mod context;

mod options;
mod progress;

mod commands;

mod args;

mod help;

use std::ffi::OsString;

use args::{Cli, Command};
use clap::CommandFactory;
use commands::{build_pdb, check, compare, devices, generate, inspect, manual, play, share, show, solve, tune, verify};
use context::Context;
use terminal::Exit;

/// Runs the `taquin` command with these words, the program's name first, and returns its exit status. It needs the `cli`
/// feature.
///
/// It is here so that a package for another language can carry the command. Unlike the rest of the library it prints,
/// handles signals and may end the process.
pub fn run_command(words: impl IntoIterator<Item = OsString>) -> u8 {
    let words: Vec<OsString> = words.into_iter().collect();
    crate::quieten_gpu_panics();
    let Cli { common, command } = help::parse(&words);
    let result = Context::new(common, &words, command.inputs()).and_then(|context| match command {
        Command::BuildPdb(args) => build_pdb::run(&args, &context),
        Command::Solve(args) => solve::run(&args, &context),
        Command::Show(args) => show::run(&args, &context),
        Command::Check(args) => check::run(&args, &context),
        Command::Generate(args) => generate::run(&args, &context),
        Command::Play(args) => play::run(&args, &context),
        Command::Compare(args) => compare::run(&args, &context),
        Command::Tune(args) => tune::run(&args, &context),
        Command::Inspect(args) => inspect::run(&args, &context),
        Command::Verify(args) => verify::run(&args, &context),
        Command::Share(args) => share::run(&args, &context),
        Command::Devices(_) => devices::run(&context),
        Command::Completions(args) => manual::completions(&args, Cli::command(), &context),
        Command::Man(args) => manual::man(&args, Cli::command(), &context),
    });
    result.unwrap_or_else(|error| Exit::report(&error)).code()
}
