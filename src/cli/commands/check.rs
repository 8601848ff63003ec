//! `taquin check`

use std::{io::Read, path::PathBuf};

use anyhow::Result;
use clap::{Args, ValueEnum};

use crate::cli::{
    context::Context,
    options::{InputArgs, LimitArgs},
    terminal::{Exit, Output, bad_input, has_extension, in_flags, moves_of, open_input, source_name, unreadable},
};
use crate::{
    MovesOf,
    batch::{Job, Sink},
    formats::{read_claims, verdict_json, verdict_text},
    judge::{Finding, Judge, Verdict},
    words,
};

const MAX_SOLUTIONS_BYTES: u64 = 1 << 30;

/// Judge someone's solutions: legal or not, at the goal or not, and how far above optimal
///
/// The last FILE holds the solutions: a line of moves for each board (letters as in `R2D`, words, or the numbers of the
/// tiles), the board after each move, a report, or JSON Lines as `solve` writes them. JSON Lines carry their own boards.
#[derive(Args)]
#[command(after_help = "Examples:
  taquin check --board '1 2 3/4 0 6/7 5 8' --solution DR
  taquin check 15_puzzles.txt output.txt
  taquin check answers.jsonl")]
pub struct CheckArgs {
    #[command(flatten)]
    input: InputArgs,
    /// A solution, in place of a file of them; repeat it for more boards
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    solution: Vec<String>,
    /// Whose direction the letters of move strings give
    #[arg(long, default_value = "blank", value_parser = moves_of())]
    moves: MovesOf,
    /// Count a solution that is longer than the shortest as a fault
    #[arg(long)]
    require_optimal: bool,
    /// Go over every move: the distance after it, whether it was wasted, and a better one
    #[arg(long)]
    review: bool,
    /// The form of the verdicts [default: text, or by the extension of --output for .jsonl]
    #[arg(long)]
    format: Option<Format>,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Jsonl,
}

/// The boards' arguments, the solutions' name, and their text.
fn gather(args: &CheckArgs) -> Result<(InputArgs, String, String)> {
    let mut boards = args.input.clone();
    if !args.solution.is_empty() {
        let lines = args.solution.iter().map(|moves| if moves.trim().is_empty() { "-" } else { moves });
        return Ok((boards, "--solution".into(), lines.collect::<Vec<_>>().join("\n")));
    }
    let path = boards.files.pop().unwrap_or_else(|| PathBuf::from("-"));
    if let Some(moves) = path.to_str().filter(|&text| text != "-" && !path.exists() && args.moves.parse(text).is_ok()) {
        return Ok((boards, "arguments".into(), moves.to_owned()));
    }
    let mut bytes = Vec::new();
    let read = open_input(&path).and_then(|file| file.take(MAX_SOLUTIONS_BYTES).read_to_end(&mut bytes));
    if read.map_err(|cause| unreadable(&path, &cause))? as u64 >= MAX_SOLUTIONS_BYTES {
        return Err(bad_input(format!("{} is past the limit of 1 GiB", path.display())));
    }
    Ok((boards, source_name(&path), args.input.encoding.unwrap_or_default().decode(&bytes)))
}

pub fn run(args: &CheckArgs, context: &Context) -> Result<Exit> {
    let (mut boards, source, text) = gather(args)?;

    let has_boards = text.trim_start_matches('\u{feff}').trim_start().starts_with('{');
    if boards.is_empty() && has_boards {
        boards.board.push(text.clone());
    } else if boards.is_empty() && args.solution.is_empty() && source != "arguments" {
        return Err(bad_input(format!("{source} holds no boards; name their file before it, or give --board")));
    }
    let mut jobs: Vec<Job> = boards.jobs(args.moves, context)?.collect();
    if jobs.is_empty() {
        return Err(boards.no_boards());
    }
    if args.input.board.is_empty() && boards.files.is_empty() && has_boards {
        jobs.iter_mut().for_each(|job| job.source = source.as_str().into());
    }
    let claims = read_claims(&text, &source, args.moves, &jobs);
    let is_json =
        args.format.map_or(has_extension(context.output.as_deref(), "jsonl"), |format| format == Format::Jsonl);
    let output = context.open_output(if is_json { "jsonl" } else { "text" }, &args.input.paths())?;
    let mut printer = Printer { output, is_json, boards: 0, faults: 0, exit: Exit::Success, args, context };

    let solver = args.limits.apply(context.solver()).build();
    let judge = Judge::new(&solver).reviewing(args.review).wording(in_flags);
    context.catch_interrupts();
    solver.in_order(jobs.into_iter(), |job, _| judge.verdict(&job, claims.get(&job.index)), &mut printer)?;

    let Printer { boards, faults, mut exit, .. } = printer;
    if let Some((_, claim)) = claims.range(boards + 1..).next().filter(|_| !context.is_cancelled()) {
        context.console.say(&format!("error: {}: this solution has no board", claim.place()));
        exit = exit.max(Exit::BadInput);
    }
    context.console.say(&format!("{} checked, {}", words::count(boards, "board"), words::count(faults, "fault")));
    context.finish(exit)
}

struct Printer<'a> {
    output: Output,
    is_json: bool,
    boards: u64,
    faults: u64,
    exit: Exit,
    args: &'a CheckArgs,
    context: &'a Context,
}

impl Sink<Verdict> for Printer<'_> {
    type Error = anyhow::Error;

    fn take(&mut self, verdict: Verdict) -> Result<()> {
        let exit = match verdict.finding {
            Finding::Optimal | Finding::Unsolvable => Exit::Success,
            Finding::Longer if self.args.require_optimal => Exit::Failure,
            Finding::Longer | Finding::Valid => Exit::Limited.when(verdict.optimal_length.is_none()),
            Finding::Invalid => Exit::BadInput,
            _ => Exit::Failure,
        };
        if exit == Exit::BadInput {
            self.context.console.say(&format!("error: {}", words::on_one_line(&verdict.message)));
        }
        self.boards += 1;
        self.faults += u64::from(exit >= Exit::BadInput);
        self.exit = self.exit.max(exit);
        if self.is_json {
            self.output.write(&format!("{}\n", verdict_json(&verdict, self.args.moves)))
        } else {
            self.output.write(&verdict_text(&verdict, self.args.moves))
        }
    }

    fn tick(&mut self) -> Result<()> {
        self.output.flush()
    }
}
