//! The list of commands. Each command's own options are in its file.

use std::path::PathBuf;

use clap::{Parser, Subcommand};

use crate::cli::{
    commands::{build_pdb, check, compare, devices, generate, inspect, manual, play, share, show, solve, tune, verify},
    context::CommonArgs,
};

/// Shortest solutions to sliding-tile puzzles
#[derive(Parser)]
#[command(
    name = "taquin",
    version,
    after_help = "\
Example:
  taquin solve --board '1 2 3/4 0 6/7 5 8'

Exit status:
  0 every board is settled, 1 the work failed or a fault was found, 2 bad usage or input,
  3 a limit stopped a search before its proof, 130 interrupted"
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: CommonArgs,
}

#[derive(Subcommand)]
pub enum Command {
    Solve(solve::SolveArgs),
    BuildPdb(build_pdb::BuildPdbArgs),
    Show(show::ShowArgs),
    Check(check::CheckArgs),
    Generate(generate::GenerateArgs),
    Play(play::PlayArgs),
    Compare(compare::CompareArgs),
    Tune(tune::TuneArgs),
    Inspect(inspect::InspectArgs),
    Verify(verify::VerifyArgs),
    Share(share::ShareArgs),
    Devices(devices::DevicesArgs),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}

impl Command {
    /// The files that the command's own arguments name for reading.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let (paths, heuristics) = match self {
            Command::Solve(args) => (args.input.paths(), vec![&args.heuristic]),
            Command::Compare(args) => (
                [args.input.paths(), args.from_rows.clone()].concat(),
                args.heuristic.iter().map(|it| it.heuristic()).collect(),
            ),
            Command::Show(args) => (args.input.paths(), Vec::new()),
            Command::Check(args) => (args.inputs(), Vec::new()),
            Command::Verify(args) => (args.tables.clone(), args.heuristic.iter().collect()),
            Command::Inspect(args) => (args.tables.clone(), Vec::new()),
            Command::BuildPdb(args) => (Vec::new(), args.partition.iter().collect()),
            Command::Share(args) => (Vec::new(), vec![&args.heuristic]),
            _ => Default::default(),
        };
        paths.into_iter().chain(heuristics.into_iter().flat_map(|heuristic| heuristic.files())).collect()
    }
}
