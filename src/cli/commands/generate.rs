//! `taquin generate`

use std::{
    cell::Cell,
    time::{Duration, Instant},
};

use anyhow::Result;
use clap::{Args, ValueEnum};

use crate::cli::{
    context::{Context, random_seed},
    options::seconds,
    progress::Progress,
    terminal::{Exit, Output, Run, has_extension},
};
use crate::{
    Board, Outcome, Solver,
    batch::{Answer, Batch, Job, Sink, Task, Wanted},
    formats::{AnswerFormat, AnswerWriter},
    study::{BoardGenerator, Difficulty, Distinct},
    words,
};

const LONGEST_WALK: i64 = 10_000_000;
/// So many boards are made, and then labelled on all threads.
const BOARDS_AT_ONCE: usize = 1000;

/// Make solvable boards, one a line; a seed gives the same ones on every platform
#[derive(Args)]
#[command(after_help = "Examples:
  taquin generate --count 100 --seed 1
  taquin generate --size 3x3 --length 20
  taquin generate --size 3x3 --length 10-25 --count 50 --distinct --output labelled.csv")]
pub struct GenerateArgs {
    /// How many boards
    #[arg(long, short = 'n', default_value_t = 1)]
    count: u64,
    /// The seed [default: a random one, which is printed]
    #[arg(long)]
    seed: Option<u64>,
    /// End a random walk of this many moves, instead of drawing evenly from all solvable boards
    #[arg(long, value_name = "MOVES", value_parser = clap::value_parser!(u32).range(..=LONGEST_WALK))]
    walk: Option<u32>,
    /// Make boards whose shortest solution has exactly this many moves, or is proved to lie in a range such as 70-90
    #[arg(long, value_name = "MOVES", conflicts_with = "walk")]
    length: Option<Difficulty>,
    /// Give no board twice
    #[arg(long)]
    distinct: bool,
    /// How long to look for each board of a --length [default: 60], and to label each [default: no limit]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// jsonl and csv label each board with its length, a solution and every optimal first move
    /// [default: text, or by the extension of --output]
    #[arg(long)]
    format: Option<Format>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Jsonl,
    Csv,
}

struct Labels<'a> {
    writer: AnswerWriter,
    output: &'a mut Output,
    progress: Progress<'a>,
}

impl Sink<Answer> for Labels<'_> {
    type Error = anyhow::Error;

    fn take(&mut self, answer: Answer) -> Result<()> {
        self.progress.last_answer = Instant::now();
        self.output.write(&self.writer.next_text(&answer))
    }

    fn tick(&mut self) -> Result<()> {
        self.progress.show(self.writer.tally().boards());
        self.progress.context.console.aside(|| self.output.flush())
    }
}

pub fn run(args: &GenerateArgs, context: &Context) -> Result<Exit> {
    let goal = context.goal.board(context.shape(None))?;
    let format = match (args.format, context.output.as_deref()) {
        (Some(Format::Jsonl), _) => AnswerFormat::Jsonl,
        (Some(Format::Csv), _) => AnswerFormat::Csv,
        (None, path) if has_extension(path, "jsonl") => AnswerFormat::Jsonl,
        (None, path) if has_extension(path, "csv") => AnswerFormat::Csv,
        _ => AnswerFormat::Text,
    };
    let mut output = context.open_output(format.name(), Run::Fresh)?;
    let seed = args.seed.unwrap_or_else(random_seed);
    if args.seed.is_none() {
        context.console.say(&format!("note: --seed {seed} makes these boards again"));
    }
    let solver = args.time_limit.into_iter().fold(context.solver(), |it, limit| it.time_limit(limit)).build();
    context.catch_interrupts();
    let mut boards = (1..=args.count).take_while(|_| !context.is_cancelled()).zip(boards(
        args,
        BoardGenerator::new(&goal, seed),
        &solver,
        context,
    ));

    if format == AnswerFormat::Text {
        // Other programs read a plain line, and only a square's shape goes without saying.
        let is_plain = goal.shape().rows() == goal.shape().cols() && goal.shape().rows() > 2;
        for (_, board) in boards {
            let line = format!("{}\n", board?).replace('/', if is_plain { " " } else { "/" });
            if args.length.is_some() { output.send(&line)? } else { output.write(&line)? }
        }
        return output.send("").and_then(|()| context.finish(Exit::Success));
    }
    let batch = Batch::new(&solver, Wanted::FirstMoves);
    let progress = Progress::new(&batch, args.time_limit.is_some(), context);
    let mut labels = Labels { writer: AnswerWriter::new(format, Wanted::FirstMoves), output: &mut output, progress };
    loop {
        let (mut jobs, mut failure) = (Vec::new(), Ok(()));
        for (index, board) in boards.by_ref().take(BOARDS_AT_ONCE) {
            match board.and_then(|board| Task::new(&board, &context.goal, context.cost())) {
                Ok(task) => jobs.push(Job::new(index, "generate", task)),
                Err(error) => {
                    failure = Err(error);
                    break;
                }
            }
        }
        let is_last = jobs.len() < BOARDS_AT_ONCE;
        batch.solve(jobs.into_iter(), &mut labels)?;
        context.console.clear_status();
        failure?;
        if is_last {
            labels.output.send("")?;
            return context.finish(Exit::Limited.when(labels.writer.tally().has_shortfall()));
        }
    }
}

fn boards(
    args: &GenerateArgs,
    mut generator: BoardGenerator,
    solver: &Solver,
    context: &Context,
) -> impl Iterator<Item = crate::Result<Board>> {
    let difficulty = args.length.clone().map(|length| args.time_limit.into_iter().fold(length, Difficulty::time_limit));
    let mut distinct = args.distinct.then(Distinct::default);
    (1_u64..).map(move |number| {
        let tries = Cell::new(0_u64);
        let on_try = |outcome: &Outcome| {
            tries.set(tries.get() + 1);
            let (lower, upper) =
                (outcome.lower_bound(), outcome.cost().map_or("or more".into(), |cost| format!("to {cost}")));
            context.console.status(format!(
                "board {number}: {} tried, the last with {lower} {upper} moves",
                words::count(tries.get(), "board")
            ));
        };
        let mut draw = || match (args.walk, &difficulty) {
            (Some(moves), _) => Ok(generator.walk(moves)),
            (_, Some(difficulty)) => generator.of_difficulty(difficulty, solver, &on_try),
            _ => Ok(generator.uniform()),
        };
        let board = if let Some(distinct) = &mut distinct { distinct.next(draw) } else { draw() };
        context.console.clear_status();
        board
    })
}
