//! `taquin solve`

mod printer;
mod prompt;

use std::io::{self, IsTerminal};

use taquin_core::words::{self, one_of};

use crate::{
    Algorithm, Cost, HeuristicSpec, Move, MovesOf, Notation, Options,
    batch::{Batch, Wanted},
    cli::{
        context::Context,
        options::{HEURISTIC_HELP, InputArgs, Jobs, PictureArgs, TraceArgs},
        progress::Progress,
        terminal::{Exit, Run, bad_input, has_extension, in_flags, moves_of, source_name},
    },
    formats::{AnswerFormat, AnswerWriter, Journal, Trace},
};
use anyhow::{Context as _, Result};
use clap::Args;

use self::printer::Printer;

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
    #[arg(long, value_parser = one_of(AnswerFormat::ALL, AnswerFormat::name))]
    format: Option<AnswerFormat>,
    /// Whose direction the letters give
    #[arg(long, default_value = "blank", value_parser = moves_of())]
    moves: MovesOf,
    /// How to write solutions: RRD, R2D, or the numbers of the tiles [default: runs with --metric mtm, else letters]
    #[arg(long, value_parser = one_of(Notation::ALL, Notation::name))]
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
    resume: bool,
    #[command(flatten)]
    pictures: PictureArgs,
    #[command(flatten)]
    trace: TraceArgs,
    #[command(flatten)]
    options: Options,
}

impl SolveArgs {
    fn wanted(&self) -> Wanted {
        match (self.count, self.all) {
            (true, _) => Wanted::Count,
            (false, true) => Wanted::List(self.max_solutions),
            _ if self.optimal_moves => Wanted::FirstMoves,
            _ => Wanted::One,
        }
    }

    /// The options that may not change when a run is resumed. Checkpoints store this very text, so an option that is
    /// added must leave it as it is when it is not given.
    fn lasting_options(&self, format: AnswerFormat, context: &Context) -> String {
        let switches = [
            (self.input.pairs, " --pairs"),
            (self.all, " --all"),
            (self.count, " --count"),
            (self.optimal_moves, " --optimal-moves"),
            (context.has_twins, " --twins"),
            (self.options.no_reopen, " --no-reopen"),
        ];
        let values = [
            ("cost", (*context.cost() != Cost::SingleTile).then(|| context.cost().to_string())),
            ("within", self.options.limits.within.map(|factor| factor.to_string())),
            ("weight", self.options.limits.weight.map(|weight| weight.to_string())),
            ("width", self.options.width.map(|width| width.to_string())),
            ("priority", self.options.priority.map(|priority| priority.name().into())),
            ("order", self.options.order.clone()),
            ("goal-test", self.options.goal_test.map(|test| test.name().into())),
            ("notation", self.notation.map(|notation| notation.name().into())),
        ];
        let technique = |(technique, on): (crate::Technique, bool)| {
            format!("{}{}", if on { " --with " } else { " --no-" }, technique.name())
        };
        format!(
            "--goal {} --format {} --moves {} --algorithm {} --heuristic {}{}{}{}",
            context.goal,
            format.name(),
            self.moves.name(),
            self.options.algorithm.filter(|&it| it != Algorithm::Auto).unwrap_or(Algorithm::Ida).name(),
            self.heuristic,
            switches.iter().filter(|(is_on, _)| *is_on).map(|(_, flag)| *flag).collect::<String>(),
            self.options
                .techniques
                .plain
                .then(|| " --plain".into())
                .into_iter()
                .chain(self.options.techniques.switches().map(technique))
                .collect::<String>(),
            values
                .iter()
                .filter_map(|(name, value)| Some(format!(" --{name} {}", value.as_ref()?)))
                .collect::<String>(),
        )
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
    let format = args.format.unwrap_or(match context.output.as_deref() {
        path if has_extension(path, "jsonl") => AnswerFormat::Jsonl,
        path if has_extension(path, "csv") => AnswerFormat::Csv,
        _ if asks => AnswerFormat::Steps,
        _ => AnswerFormat::Text,
    });
    let builder = args.options.apply(context.solver().heuristic(args.heuristic.clone()))?.checked()?;
    let inputs = args.input.paths();
    let mut jobs: Jobs =
        if asks { Box::new(std::iter::once(prompt::ask(context)?)) } else { args.input.jobs(args.moves, context)? };
    let known =
        args.known_solution.as_ref().map(|text| args.moves.parse(text)).transpose().context("--known-solution")?;
    jobs = with_solution(jobs, known.clone());

    let mut output = context.open_output(format.name(), if args.resume { Run::Resumed } else { Run::Fresh })?;
    let (builder, trace) = args.trace.open(builder, args.moves, context)?;
    let solver = builder.build();
    let writer = AnswerWriter::new(format, args.wanted()).moves_of(args.moves).wording(in_flags);
    let mut writer = writer.notation(args.notation);
    let mut batch = Batch::new(&solver, args.wanted());
    let mut journal = None;
    let file = output.file().filter(|file| file.path().is_file());
    if args.resume && file.is_none() {
        return Err(bad_input("--resume needs a file, named with --output"));
    }
    if let Some(file) = file {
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
            context.console.say(&format!("note: resuming with {answers} written and {searches} under way"));
        }
    }

    context.catch_interrupts();
    let progress = Progress::new(&batch, args.options.limits.time_limit.is_some(), context);
    let mut printer = Printer::new(output, writer.clone(), journal, progress, &args.pictures);
    let with_draft = |answer| (writer.draft(&answer), answer);
    let result = printer.start().and_then(|()| batch.solve_and(jobs, with_draft, &mut printer));
    let result = result.and_then(|()| Ok(trace.as_ref().map_or(Ok(()), Trace::finish)?));
    printer.finish(result)?.ok_or_else(|| args.input.no_boards())
}
