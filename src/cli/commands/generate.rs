//! `taquin generate`

use std::{
    cell::Cell,
    time::{Duration, Instant},
};

use anyhow::Result;
use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};
use taquin_core::words;

use crate::{
    Outcome,
    batch::{Answer, Batch, Job, Sink, Tasks, Wanted},
    cli::{
        context::{Context, random_seed},
        options::seconds,
        progress::Progress,
        terminal::{Exit, Output, TIME_BEFORE_STATUS},
    },
    formats::{AnswerFormat, AnswerWriter},
    study::{Difficulty, Recipe},
};

/// So many boards are made, and then labelled on all threads.
const BOARDS_AT_ONCE: usize = 1000;

/// Make boards, one a line; a seed gives the same ones on every platform
#[derive(Args)]
#[command(after_help = "Examples:
  taquin generate --count 100 --seed 1
  taquin generate --size 3x3 --length 20
  taquin generate --size 3x3 --length 10-25 --per-length 5 --distinct --output labelled.csv")]
pub struct GenerateArgs {
    /// How many boards [default: 1]
    #[arg(long, short = 'n')]
    count: Option<u64>,
    /// The seed [default: a random one, which is printed]
    #[arg(long)]
    seed: Option<u64>,
    /// End a random walk of this many moves, instead of drawing evenly from all solvable boards
    #[arg(long, value_name = "MOVES")]
    walk: Option<u32>,
    /// Make boards whose shortest solution has exactly this many moves, or is proved to lie in a range such as 70-90
    #[arg(long, value_name = "MOVES")]
    length: Option<Difficulty>,
    /// Make this many boards of each length in the range, from the shortest up
    #[arg(long, value_name = "N")]
    per_length: Option<u64>,
    /// Make boards that cannot reach the goal
    #[arg(long)]
    unsolvable: bool,
    /// Give no board twice
    #[arg(long)]
    distinct: bool,
    /// How long to look for each board of a --length [default: 60], and to label each [default: no limit]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// jsonl and csv label each board with its length, a solution and every optimal first move
    /// [default: text, or by the extension of --output]
    #[arg(long, value_parser = PossibleValuesParser::new(["text", "jsonl", "csv"]).try_map(|name| name.parse::<AnswerFormat>()))]
    format: Option<AnswerFormat>,
}

struct Labels<'a> {
    writer: AnswerWriter,
    output: Output,
    progress: Progress<'a>,
}

impl Sink<Answer> for Labels<'_> {
    type Error = anyhow::Error;

    fn take(&mut self, answer: Answer) -> Result<()> {
        self.progress.last_answer = Instant::now();
        self.output.write(self.writer.next_text(&answer))
    }

    fn tick(&mut self) -> Result<()> {
        self.progress.show(self.writer.tally().boards());
        self.progress.context.console.aside(|| self.output.flush())
    }
}

pub fn run(args: &GenerateArgs, context: &Context) -> Result<Exit> {
    let shape = context.shape(None);
    let seed = args.seed.unwrap_or_else(random_seed);
    let solver = args.time_limit.map_or(context.solver(), |limit| context.solver().time_limit(limit)).build();
    let made = Cell::new(0_u64);
    let started = Instant::now();
    let on_try = |outcome: &Outcome| {
        let upper = outcome.cost().map_or("or more".into(), |cost| format!("to {cost}"));
        if started.elapsed() >= TIME_BEFORE_STATUS {
            let made = words::count(made.get(), "board");
            context
                .console
                .status(format!("{made} made; the last one tried has {} {upper} moves", outcome.lower_bound()));
        }
    };
    let GenerateArgs { count, walk, per_length, unsolvable, distinct, .. } = *args;
    let recipe = Recipe { count, walk, length: args.length.clone(), per_length, unsolvable, distinct };
    let mut boards = recipe.boards(shape, seed, &solver, &on_try)?.inspect(|_| made.set(made.get() + 1));

    let format = args.format.or(context.format_by_extension()).unwrap_or_default();
    let mut output = context.open_output(format.name())?;
    if args.seed.is_none() {
        context.say(format!("note: --seed {seed} makes these boards again"));
    }
    context.catch_interrupts();
    if format == AnswerFormat::Text {
        // Other programs read a plain line, and only a square's shape goes without saying.
        let is_plain = shape.rows() == shape.cols() && shape.rows() > 2;
        let written = boards.try_for_each(|labelled| {
            let line = format!("{}\n", labelled?.0).replace('/', if is_plain { " " } else { "/" });
            if args.length.is_some() { context.console.aside(|| output.send(&line)) } else { output.write(&line) }
        });
        context.console.clear_status();
        written?;
        output.send("")?;
        return Ok(Exit::Success);
    }
    let batch = Batch::new(&solver, Wanted::FirstMoves);
    let mut tasks = Tasks::default();
    let progress = Progress::new(&batch, args.time_limit.is_some(), context);
    let mut labels = Labels { writer: AnswerWriter::new(format, Wanted::FirstMoves), output, progress };
    loop {
        let mut jobs = Vec::new();
        // The boards that were made before a failure are still labelled.
        let failure: crate::Result<()> = boards.by_ref().take(BOARDS_AT_ONCE).try_for_each(|labelled| {
            let (board, known_solution) = labelled?;
            let mut task = tasks.next(board, &context.goal, context.cost())?;
            task.known_solution = known_solution;
            jobs.push(Job::new(made.get(), "generate", task));
            Ok(())
        });
        let is_last = jobs.len() < BOARDS_AT_ONCE;
        batch.solve(jobs.into_iter(), &mut labels)?;
        context.console.clear_status();
        failure?;
        if is_last {
            labels.output.send("")?;
            return Ok(Exit::Limited.when(labels.writer.tally().has_shortfall()));
        }
    }
}
