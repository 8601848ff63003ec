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

use clap::CommandFactory;
use itertools::Itertools;

use args::{Cli, Command};
use commands::{build_pdb, check, compare, devices, generate, inspect, manual, play, share, show, solve, tune, verify};
use context::Context;
use terminal::Exit;

/// Runs the `taquin` command with these words, the program's name first, and returns its exit status. It needs the `cli`
/// feature.
///
/// It is here so that a package for another language can carry the command. Unlike the rest of the library it prints,
/// handles signals and may end the process.
pub fn run_command(words: impl IntoIterator<Item = OsString>) -> u8 {
    let words = words.into_iter().collect_vec();
    crate::quieten_gpu_panics();
    let Cli { common, command } = help::parse(&words);
    let context = Context::new(common, &words, command.inputs(), command.is_resumed());
    context.and_then(|context| run(&command, &context)).unwrap_or_else(|error| Exit::report(&error)).code()
}

fn run(command: &Command, context: &Context) -> anyhow::Result<Exit> {
    use Command::*;
    let exit = match command {
        BuildPdb(args) => build_pdb::run(args, context),
        Solve(args) => solve::run(args, context),
        Show(args) => show::run(args, context),
        Check(args) => check::run(args, context),
        Generate(args) => generate::run(args, context),
        Play(args) => play::run(args, context),
        Compare(args) => compare::run(args, context),
        Tune(args) => tune::run(args, context),
        Inspect(args) => inspect::run(args, context),
        Verify(args) => verify::run(args, context),
        Share(args) => share::run(args, context),
        Devices => devices::run(context),
        Completions(args) => manual::completions(args, Cli::command(), context),
        Man(args) => manual::man(args, help::tailored(Cli::command().disable_help_subcommand(true)), context),
    }?;
    Ok(exit.max(Exit::Interrupted.when(context.is_cancelled())))
}
