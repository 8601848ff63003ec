//! `taquin solve`

mod printer;
mod prompt;

use std::{
    fmt::Display,
    io::{self, IsTerminal},
    iter,
};

use anyhow::{Context as _, Result};
use clap::Args;
use taquin_core::words;

use self::printer::Printer;
use crate::{
    Algorithm, Cost, GoalTest, HeuristicSpec, Move, MovesOf, Notation, Options, Priority,
    batch::{Batch, Sink, Wanted},
    cli::{
        context::Context,
        options::{HEURISTIC_HELP, InputArgs, Jobs, PictureArgs, TraceArgs},
        progress::Progress,
        terminal::{Exit, in_flags, source_name},
    },
    formats::{AnswerFormat, AnswerWriter, Journal},
};

/// Find a shortest solution for every board; missing tables are built first
#[derive(Args)]
#[command(after_help = "Examples:
  taquin solve boards.txt --output answers.jsonl
  taquin solve --board '7 2 4/5 0 6/8 3 1' --goal blank-first
  taquin solve 15_puzzles.txt --format report --output output.txt")]
pub struct SolveArgs {
    #[command(flatten)]
    pub input: InputArgs,
    /// Ask for a start and a goal, and answer in steps [default at a terminal with no input named]
    #[arg(long, conflicts_with_all = ["files", "board", "resume"])]
    prompt: bool,
    /// The form of the answers [default: text, or by the extension of --output for .jsonl and .csv]
    #[arg(long)]
    format: Option<AnswerFormat>,
    /// Whose direction the letters give
    #[arg(long, default_value = "blank")]
    moves: MovesOf,
    /// How to write solutions: RRD, R2D, or the numbers of the tiles [default: runs with --metric mtm, else letters]
    #[arg(long)]
    notation: Option<Notation>,
    #[arg(long, default_value = "default", help = HEURISTIC_HELP)]
    pub heuristic: HeuristicSpec,
    /// List every optimal solution
    #[arg(long)]
    all: bool,
    /// The most solutions that --all lists for a board
    #[arg(long, value_name = "N", default_value_t = Wanted::USUAL_LIST, requires = "all")]
    max_solutions: usize,
    /// Count the optimal solutions, and list none
    #[arg(long)]
    count: bool,
    /// Also find every move that starts an optimal solution, which is much quicker than --all
    #[arg(long, conflicts_with_all = ["all", "count"])]
    optimal_moves: bool,
    /// A solution that you already have, for one board; the answer is never longer
    #[arg(long, value_name = "MOVES")]
    known_solution: Option<String>,
    /// Go on from what --output and its checkpoint hold; start afresh if there is nothing
    #[arg(long)]
    pub resume: bool,
    #[command(flatten)]
    pictures: PictureArgs,
    #[command(flatten)]
    trace: TraceArgs,
    #[command(flatten)]
    options: Options,
}

impl SolveArgs {
    /// The options that may not change when a run is resumed. Checkpoints store this very text, so an option that is
    /// added must leave it as it is when it is not given.
    fn lasting_options(&self, format: AnswerFormat, context: &Context) -> String {
        let options = &self.options;
        let algorithm = options.algorithm.filter(|&it| it != Algorithm::Auto).unwrap_or(Algorithm::Ida);
        let mut text = format!(
            "--goal {} --format {} --moves {} --algorithm {} --heuristic {}",
            context.goal,
            format.name(),
            self.moves.name(),
            algorithm.name(),
            self.heuristic
        );
        let switches = [
            (self.input.pairs, " --pairs"),
            (self.all, " --all"),
            (self.count, " --count"),
            (self.optimal_moves, " --optimal-moves"),
            (context.has_twins, " --twins"),
            (options.no_reopen, " --no-reopen"),
            (options.techniques.plain, " --plain"),
        ];
        text.extend(switches.into_iter().filter_map(|(is_on, flag)| is_on.then_some(flag)));
        for (technique, is_on) in options.techniques.switches() {
            text += if is_on { " --with " } else { " --no-" };
            text += technique.name();
        }

        fn given(name: &str, value: Option<impl Display>) -> Option<String> {
            Some(format!(" --{name} {}", value?))
        }
        let values = [
            given("cost", context.cost.as_ref().filter(|&cost| *cost != Cost::SingleTile)),
            given("within", options.limits.within),
            given("weight", options.limits.weight),
            given("width", options.width),
            given("priority", options.priority.map(Priority::name)),
            given("order", options.order.as_ref()),
            given("goal-test", options.goal_test.map(GoalTest::name)),
            given("notation", self.notation.map(Notation::name)),
        ];
        text.extend(values.into_iter().flatten());
        text
    }
}

fn with_solution(jobs: Jobs, known_solution: Option<Vec<Move>>) -> Jobs {
    let Some(moves) = known_solution else { return jobs };
    Box::new(jobs.map(move |mut job| {
        if let Ok(task) = &mut job.task {
            task.known_solution = Some(moves.clone());
        }
        job
    }))
}

pub fn run(args: &SolveArgs, context: &Context) -> Result<Exit> {
    let asks = args.prompt || args.input.is_empty() && io::stdin().is_terminal();
    let usual = if asks { AnswerFormat::Steps } else { AnswerFormat::Text };
    let format = args.format.or(context.format_by_extension()).unwrap_or(usual);
    let builder = args.options.apply(context.solver().heuristic(args.heuristic.clone()))?.checked()?;
    let inputs = args.input.paths();
    let mut jobs: Jobs =
        if asks { Box::new(iter::once(prompt::ask(context)?)) } else { args.input.jobs(args.moves, context)? };
    let known =
        args.known_solution.as_ref().map(|text| args.moves.parse(text)).transpose().context("--known-solution")?;
    jobs = with_solution(jobs, known.clone());

    let mut output = context.open_output(format.name())?;
    let (builder, trace) = args.trace.open(builder, args.moves, context)?;
    let solver = builder.build();
    let wanted = Wanted::of(args.count, args.all.then_some(args.max_solutions), args.optimal_moves);
    let mut writer = AnswerWriter::new(format, wanted).moves_of(args.moves).wording(in_flags).notation(args.notation);
    let mut batch = Batch::new(&solver, wanted);
    let mut journal = None;
    if let Some(file) = output.file().filter(|file| file.path().is_file()) {
        if !args.resume && file.path().metadata()?.len() > 0 {
            // A pipe cannot be read twice, so only its first board is known ahead.
            let ahead = if asks || inputs.iter().any(|path| !path.is_file()) {
                let first = jobs.next();
                jobs = Box::new(first.clone().into_iter().chain(jobs));
                Box::new(first.into_iter().filter(|job| job.task.is_ok()))
            } else {
                with_solution(args.input.jobs(args.moves, context)?, known)
            };
            batch.check_replacing(ahead).with_context(|| format!("{} is left as it was", source_name(file.path())))?;
        }
        let journal = journal.insert(Journal::open(file, args.lasting_options(format, context), &inputs, args.resume)?);
        jobs = Box::new(journal.resume(jobs, file, &mut writer, &mut batch)?);
        if writer.tally().boards() > 0 || journal.searches() > 0 {
            let answers = words::count(writer.tally().boards(), "answer");
            let searches = journal.searches();
            context.say(format!("note: resuming with {answers} written and {searches} under way"));
        }
    }

    context.catch_interrupts();
    let progress = Progress::new(&batch, args.options.limits.time_limit.is_some(), context);
    let mut printer = Printer::new(output, writer.clone(), journal, progress, &args.pictures);
    let with_draft = |answer| (writer.draft(&answer), answer);
    // The first tick writes the checkpoint, so that a place where none can be written is found before any work.
    let result = printer.tick().and_then(|()| batch.solve_and(jobs, with_draft, &mut printer));
    let result = result.and_then(|()| Ok(trace.finish()?));
    printer.finish(result)?.ok_or_else(|| args.input.no_boards())
}
