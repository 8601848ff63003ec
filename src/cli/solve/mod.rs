//! `taquin solve`

mod answer;
mod batch;
mod coursework;
mod fields;
mod prompt;
mod resume;
mod tally;
mod text;

use std::io::{self, IsTerminal};

use anyhow::Result;
use clap::{Args, ValueEnum};
use taquin::HeuristicSpec;

use crate::{
    args::MovesOf,
    context::Context,
    exit::Exit,
    input::InputArgs,
    output::has_extension,
    pictures::PictureArgs,
    search_args::{HEURISTIC_HELP, LimitArgs, TechniqueArgs},
};

/// Find a shortest solution for every board; missing tables are built first
#[derive(Args)]
#[command(after_help = "Examples:
  taquin solve boards.txt --output answers.jsonl
  taquin solve --board '7 2 4/5 0 6/8 3 1' --goal blank-first
  taquin solve 15_puzzles.txt --format report --output output.txt")]
pub struct SolveArgs {
    #[command(flatten)]
    input: InputArgs,
    /// Ask for a start and a goal, and answer in steps [default at a terminal with no input named]
    #[arg(long, conflicts_with_all = ["files", "board", "resume"])]
    prompt: bool,
    /// The form of the answers [default: text, or by the extension of --output for .jsonl and .csv]
    #[arg(long)]
    format: Option<Format>,
    /// Whose direction the letters give
    #[arg(long, default_value = "blank")]
    moves: MovesOf,
    /// The search; astar and bfs keep every board in memory
    #[arg(long, default_value = "ida")]
    algorithm: Algorithm,
    #[arg(long, default_value = "default", alias = "partition", help = HEURISTIC_HELP)]
    heuristic: HeuristicSpec,
    /// List every optimal solution
    #[arg(long)]
    all: bool,
    /// The most solutions that --all lists for a board
    #[arg(long, value_name = "N", default_value_t = 10_000, requires = "all")]
    max_solutions: usize,
    /// Count the optimal solutions, and list none
    #[arg(long)]
    count: bool,
    /// Go on from what --output and its checkpoint hold; start afresh if there is nothing
    #[arg(long)]
    resume: bool,
    #[command(flatten)]
    pictures: PictureArgs,
    #[command(flatten)]
    limits: LimitArgs,
    /// The memory that astar or bfs may take, and never over half of what is free [default: 2000]
    #[arg(long, value_name = "MB", help_heading = "Limits")]
    memory_limit: Option<u32>,
    #[command(flatten)]
    techniques: TechniqueArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Jsonl,
    Csv,
    Report,
    Steps,
}

#[derive(Clone, Copy, ValueEnum)]
enum Algorithm {
    Ida,
    Astar,
    Bfs,
}

/// How answers are written.
#[derive(Clone, Copy)]
struct Style {
    format: Format,
    moves_of: MovesOf,
    /// With `--all` or `--count`.
    counts_solutions: bool,
    lists_solutions: bool,
}

impl Style {
    /// What stands before the first answer.
    fn header(self) -> String {
        if self.format == Format::Csv { fields::csv_header(self) } else { String::new() }
    }

    fn render(self, answer: &answer::Answer) -> String {
        let gap = if answer.job.index > 1 { "\n" } else { "" };
        match self.format {
            Format::Jsonl => fields::json_line(answer, self),
            Format::Csv => fields::csv_row(answer, self),
            Format::Text => format!("{gap}{}", text::block(answer, self)),
            Format::Report => format!("{gap}{}", coursework::report(answer)),
            Format::Steps => format!("{gap}{}", coursework::steps(answer, self.moves_of)),
        }
    }
}

pub fn run(args: &SolveArgs, context: &Context) -> Result<Exit> {
    let asks = args.prompt || args.input.is_empty() && io::stdin().is_terminal();
    let format = args.format.unwrap_or(match context.output.as_deref() {
        path if has_extension(path, "jsonl") => Format::Jsonl,
        path if has_extension(path, "csv") => Format::Csv,
        _ if asks => Format::Steps,
        _ => Format::Text,
    });
    let style = Style {
        format,
        moves_of: args.moves,
        counts_solutions: args.all || args.count,
        lists_solutions: args.all && !args.count,
    };
    let algorithm =
        [taquin::Algorithm::Ida, taquin::Algorithm::AStar, taquin::Algorithm::BreadthFirst][args.algorithm as usize];
    let builder = args
        .limits
        .apply(args.techniques.apply(context.solver().heuristic(args.heuristic.clone()).algorithm(algorithm)));
    let solver = args
        .memory_limit
        .into_iter()
        .fold(builder, |it, megabytes| it.memory_limit(u64::from(megabytes) * 1_000_000))
        .build();
    let jobs = if asks { Box::new(std::iter::once(prompt::ask(context)?)) } else { args.input.jobs(context)? };
    context.catch_interrupts();
    batch::run(jobs, &solver, style, args, context)
}
