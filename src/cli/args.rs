//! The commands, and the options that they all take. Each command's own options are in its file.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use taquin::Shape;

use crate::{build_pdb, check, compare, generate, inspect, manual, play, share, show, solve, verify};

const MOST_THREADS: i64 = 1024;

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
    Inspect(inspect::InspectArgs),
    Verify(verify::VerifyArgs),
    Share(share::ShareArgs),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}

#[derive(Args)]
#[command(next_help_heading = "Options of every command", next_display_order = 100)]
pub struct CommonArgs {
    /// The shape, where the input leaves it open
    #[arg(long, global = true, value_name = "ROWSxCOLS")]
    pub size: Option<Shape>,
    /// blank-last, blank-first, snail, or a board
    #[arg(long, global = true, default_value = "blank-last", allow_hyphen_values = true)]
    pub goal: String,
    /// Write results here, and not to standard output
    #[arg(long, short, global = true, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Where tables live [default: TAQUIN_PDB_DIR, else the user's cache folder]
    #[arg(long, global = true, value_name = "DIR")]
    pub pdb_dir: Option<PathBuf>,
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_THREADS))]
    pub threads: Option<u16>,
    /// Which optional CPU features to use
    #[arg(long, global = true, default_value = "auto")]
    pub kernel: Kernel,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Kernel {
    Auto,
    Avx2,
    Portable,
}

impl From<Kernel> for taquin::Kernel {
    fn from(kernel: Kernel) -> Self {
        [Self::Auto, Self::Avx2, Self::Portable][kernel as usize]
    }
}

/// Whose direction a move's letter gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum MovesOf {
    Blank,
    Tile,
}

impl MovesOf {
    pub fn name(self) -> &'static str {
        ["blank", "tile"][self as usize]
    }

    /// Turns a move of the blank into this direction, or back.
    pub fn turned(self, step: taquin::Move) -> taquin::Move {
        if self == MovesOf::Tile { step.opposite() } else { step }
    }

    pub fn letters(self, moves: &[taquin::Move]) -> String {
        moves.iter().map(|&step| self.turned(step).letter()).collect()
    }
}
