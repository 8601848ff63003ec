//! The list of commands. Each command's own options are in its file.

use clap::{Parser, Subcommand};

use crate::cli::{
    commands::{build_pdb, check, compare, generate, inspect, manual, play, share, show, solve, tune, verify},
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
    BuildPdb(build_pdb::BuildPdbArgs),
    Solve(solve::SolveArgs),
    Show(show::ShowArgs),
    Check(check::CheckArgs),
    Generate(generate::GenerateArgs),
    Play(play::PlayArgs),
    Compare(compare::CompareArgs),
    Tune(tune::TuneArgs),
    Inspect(inspect::InspectArgs),
    Verify(verify::VerifyArgs),
    Share(share::ShareArgs),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}
