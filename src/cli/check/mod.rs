//! `taquin check`

mod claims;
mod verdict;

use std::{io::Read, path::PathBuf};

use anyhow::Result;
pub use claims::parse_moves;
use clap::{Args, ValueEnum};

use self::{claims::Claim, verdict::Verdict};
use crate::{
    args::MovesOf,
    context::Context,
    exit::{Exit, bad_input},
    in_order::{self, Sink},
    input::{self, InputArgs, Job, Jobs},
    output::{Output, has_extension},
    search_args::LimitArgs,
    words,
};

const MAX_SOLUTIONS_BYTES: u64 = 1 << 30;

/// Judge someone's solutions: legal or not, at the goal or not, and how far above optimal
///
/// The last FILE holds the solutions: a move string for each board, one a line (`R2D` is RRD), a report, or
/// JSON Lines as `solve` writes them. JSON Lines carry their own boards.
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
    #[arg(long, default_value = "blank")]
    moves: MovesOf,
    /// Count a solution that is longer than the shortest as a fault
    #[arg(long)]
    require_optimal: bool,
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
    if let Some(moves) = path.to_str().filter(|&text| text != "-" && !path.exists() && parse_moves(text).is_ok()) {
        return Ok((boards, "arguments".into(), moves.to_owned()));
    }
    let mut bytes = Vec::new();
    let read = input::open(&path).and_then(|file| {
        encoding_rs_io::DecodeReaderBytes::new(file.take(MAX_SOLUTIONS_BYTES)).read_to_end(&mut bytes)
    });
    if read.map_err(|cause| input::unreadable(&path, &cause))? as u64 >= MAX_SOLUTIONS_BYTES {
        return Err(bad_input(format!("{} is past the limit of 1 GiB", path.display())));
    }
    Ok((boards, input::source_name(&path), String::from_utf8_lossy(&bytes).into_owned()))
}

pub fn run(args: &CheckArgs, context: &Context) -> Result<Exit> {
    let (mut boards, source, text) = gather(args)?;
    let claims = claims::read(&text, &source, args.moves);
    let has_boards = text.trim_start_matches('\u{feff}').trim_start().starts_with('{');
    if boards.is_empty() && has_boards {
        boards.board.push(text);
    } else if boards.is_empty() && args.solution.is_empty() && source != "arguments" {
        return Err(bad_input(format!("{source} holds no boards; name their file before it, or give --board")));
    }
    let mut jobs: Jobs = boards.jobs(context)?;
    if args.input.board.is_empty() && boards.files.is_empty() && has_boards {
        let source: std::sync::Arc<str> = source.as_str().into();
        jobs = Box::new(jobs.map(move |job| Job { source: source.clone(), ..job }));
    }
    let is_json =
        args.format.map_or(has_extension(context.output.as_deref(), "jsonl"), |format| format == Format::Jsonl);
    let output = Output::open(context.output.as_deref(), &args.input.paths())?;
    let mut writer = Writer {
        output,
        is_json,
        require_optimal: args.require_optimal,
        boards: 0,
        faults: 0,
        exit: Exit::Success,
        context,
    };
    let solver = args.limits.apply(context.solver()).build();
    context.catch_interrupts();
    let judge = |job: Job| Verdict::reach(claims.get(&job.index), job, &solver);
    in_order::run(jobs, solver.threads(), &context.cancel, judge, &mut writer)?;
    if writer.boards == 0 && !context.is_cancelled() {
        return Err(boards.no_boards());
    }
    if let Some((_, Claim { place, .. })) = claims.range(writer.boards + 1..).next().filter(|_| !context.is_cancelled())
    {
        context.console.say(&format!("error: {place}: this solution has no board"));
        writer.exit = writer.exit.max(Exit::BadInput);
    }
    context.console.say(&format!(
        "{} checked, {}",
        words::count(writer.boards, "board"),
        words::count(writer.faults, "fault")
    ));
    context.finish(writer.exit)
}

struct Writer<'a> {
    output: Output,
    is_json: bool,
    require_optimal: bool,
    boards: u64,
    faults: u64,
    exit: Exit,
    context: &'a Context,
}

impl Sink<Result<Verdict>> for Writer<'_> {
    fn take(&mut self, verdict: Result<Verdict>) -> Result<()> {
        let verdict = verdict?;
        let exit = verdict.exit(self.require_optimal);
        if exit == Exit::BadInput {
            self.context.console.say(&format!("error: {}", verdict.message));
        }
        self.boards += 1;
        self.faults += u64::from(exit >= Exit::BadInput);
        self.exit = self.exit.max(exit);
        match self.is_json {
            true => self.output.write(&(serde_json::to_string(&verdict)? + "\n")),
            false => self.output.write(&format!("board {}: {}\n", verdict.index, words::on_one_line(&verdict.message))),
        }
    }

    fn tick(&mut self) -> Result<()> {
        self.output.flush()
    }
}
