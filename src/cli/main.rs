//! The `taquin` command: arguments, progress and signals, over the library.

mod args;
mod console;
mod context;
mod exit;
mod in_order;
mod input;
mod output;
mod pictures;
mod search_args;
mod words;

mod build_pdb;
mod check;
mod compare;
mod generate;
mod inspect;
mod manual;
mod play;
mod share;
mod show;
mod solve;
mod verify;

use std::process::ExitCode;

use args::{Cli, Command};
use clap::Parser;
use context::Context;
use exit::Exit;

fn main() -> ExitCode {
    let Cli { common, command } = Cli::parse();
    let result = Context::new(common).and_then(|context| match command {
        Command::BuildPdb(args) => build_pdb::run(&args, &context),
        Command::Solve(args) => solve::run(&args, &context),
        Command::Show(args) => show::run(&args, &context),
        Command::Check(args) => check::run(&args, &context),
        Command::Generate(args) => generate::run(&args, &context),
        Command::Play(args) => play::run(&args, &context),
        Command::Compare(args) => compare::run(&args, &context),
        Command::Inspect(args) => inspect::run(&args, &context),
        Command::Verify(args) => verify::run(&args, &context),
        Command::Share(args) => share::run(&args, &context),
        Command::Completions(args) => manual::completions(&args, &context),
        Command::Man(args) => manual::man(&args, &context),
    });
    result.unwrap_or_else(|error| Exit::report(&error)).into()
}
