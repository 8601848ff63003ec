//! The list of commands. Each command's own options are in its file.

use std::path::PathBuf;

use clap::{Parser, Subcommand};
use itertools::chain;

use super::commands::{
    build_pdb::BuildPdbArgs,
    check::CheckArgs,
    compare::CompareArgs,
    generate::GenerateArgs,
    inspect::InspectArgs,
    manual::{CompletionsArgs, ManArgs},
    play::PlayArgs,
    share::ShareArgs,
    show::ShowArgs,
    solve::SolveArgs,
    tune::TuneArgs,
    verify::VerifyArgs,
};
use crate::{HeuristicSpec, cli::context::CommonArgs};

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
    Solve(SolveArgs),
    BuildPdb(BuildPdbArgs),
    Show(ShowArgs),
    Check(CheckArgs),
    Generate(GenerateArgs),
    Play(PlayArgs),
    Compare(CompareArgs),
    Tune(TuneArgs),
    Inspect(InspectArgs),
    Verify(VerifyArgs),
    Share(ShareArgs),
    /// List the graphics adapters, and say which one a long search would use, or why none
    #[command(after_help = "Example:\n  taquin devices")]
    Devices,
    Completions(CompletionsArgs),
    Man(ManArgs),
}

impl Command {
    pub fn is_resumed(&self) -> bool {
        matches!(
            self,
            Command::Solve(SolveArgs { resume: true, .. }) | Command::Compare(CompareArgs { resume: true, .. })
        )
    }
    /// The files that the command's own arguments name for reading.
    pub fn inputs(&self) -> Vec<PathBuf> {
        use Command::*;
        match self {
            Solve(args) => [args.input.paths(), args.heuristic.files()].concat(),
            Compare(args) => {
                let partitions = args.heuristic.iter().flat_map(|it| it.heuristic().files());
                chain!(args.input.paths(), args.from_rows.clone(), partitions).collect()
            }
            Show(args) => args.input.paths(),
            Check(args) => args.inputs(),
            Verify(args) => args.heuristic.as_ref().map_or(args.tables.clone(), HeuristicSpec::files),
            Inspect(args) => args.tables.clone(),
            BuildPdb(args) => args.partition.iter().flat_map(HeuristicSpec::files).collect(),
            Share(args) => args.heuristic.files(),
            _ => Vec::new(),
        }
    }
}
