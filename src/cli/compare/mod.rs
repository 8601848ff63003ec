//! `taquin compare`

mod entrant;
mod forecast;
mod html;
mod plots;
mod provenance;
mod rows;
mod summary;
mod table;

use std::{path::PathBuf, time::Instant};

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use taquin::{Limit, Outcome, Parity, Status, study::BoardGenerator};

use self::{
    entrant::{Configuration, Entrant},
    provenance::Provenance,
    rows::RowWriter,
    table::TableStyle,
};
use crate::{
    context::Context,
    exit::{Exit, bad_input},
    in_order::{self, Sink},
    input::{InputArgs, Job, Task},
    output::{Output, has_extension},
    search_args::{LimitArgs, TechniqueArgs},
    words,
};

const MOST_BOARDS: i64 = 1_000_000;

/// Run several heuristics or configurations over the same boards, and tabulate them
///
/// The summary goes to standard output, and a row for each board and heuristic to --output.
#[derive(Args)]
#[command(after_help = "Examples:
  taquin compare --random 99 --heuristic 4-4 --heuristic manhattan --html report.html
  taquin compare boards.txt --heuristic 7-8 --heuristic 7-8@no-automaton --output rows.csv")]
pub struct CompareArgs {
    #[command(flatten)]
    input: InputArgs,
    /// Use this many seeded random boards, and no file
    #[arg(long, value_name = "N", conflicts_with_all = ["files", "board"], value_parser = clap::value_parser!(u32).range(1..=MOST_BOARDS))]
    random: Option<u32>,
    /// The seed of --random and of the sample behind --predict
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// A heuristic as for solve; repeat it for each. The first is the baseline. After @ come its own switches, as
    /// in 7-8@plain,automaton or 7-8@no-reflection
    #[arg(long, required = true, value_name = "H[@SWITCHES]")]
    heuristic: Vec<Configuration>,
    /// The form of the rows; with no --output they go to standard output, and the summary to standard error
    /// [default: by the extension of --output, else csv]
    #[arg(long)]
    format: Option<Format>,
    /// The form of the summary
    #[arg(long, default_value = "text")]
    table: TableStyle,
    /// Write a report with plots here
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Forecast the textbook search's iterations by the formula of Korf, Reid and Edelkamp
    #[arg(long)]
    predict: bool,
    /// How many random boards the forecast samples
    #[arg(long, value_name = "N", default_value_t = 200_000, requires = "predict", value_parser = clap::value_parser!(u32).range(100..=10 * MOST_BOARDS))]
    samples: u32,
    /// Only estimate and forecast
    #[arg(long)]
    no_solve: bool,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    techniques: TechniqueArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Csv,
    Jsonl,
}

/// One heuristic on one board.
struct Run {
    estimate: u32,
    /// Unless `--no-solve` is given.
    outcome: Option<Outcome>,
}

impl Run {
    fn finished(&self) -> Option<&Outcome> {
        self.outcome.as_ref().filter(|outcome| outcome.status() == Status::Optimal)
    }
}

/// Everything measured.
struct Results<'a> {
    entrants: &'a [Entrant],
    /// The solvable boards, each with a run for every entrant.
    boards: Vec<(&'a Task, Vec<Run>)>,
}

fn read_boards(args: &CompareArgs, context: &Context) -> Result<Vec<Job>> {
    let Some(count) = args.random else { return Ok(args.input.jobs(context)?.collect()) };
    let goal = context
        .goal
        .board(context.shape(args.heuristic.iter().map(|it| &it.heuristic).find(|it| it.shape().is_some())))?;
    let mut generator = BoardGenerator::new(&goal, args.seed);
    Ok((1..=count).map(|index| Job::of(index.into(), "random", generator.uniform(), goal.clone())).collect())
}

fn solvable(job: &Job) -> Option<&Task> {
    job.task.as_ref().ok().filter(|task| Parity::between(&task.board, &task.goal).is_ok_and(Parity::is_solvable))
}

pub fn run(args: &CompareArgs, context: &Context) -> Result<Exit> {
    let (jobs, mut exit) = (read_boards(args, context)?, Exit::Success);
    for (job, fault) in jobs.iter().filter_map(|job| Some((job, job.task.as_ref().err()?))) {
        context.console.say(&format!("error: {}: {}", job.place(), fault.cause));
        exit = exit.max(fault.exit);
    }
    let tasks: Vec<&Task> = jobs.iter().filter_map(solvable).collect();
    let unsolvable = jobs.iter().filter(|job| job.task.is_ok()).count() - tasks.len();
    match (tasks.len(), unsolvable) {
        (0, 0) => return Err(args.input.no_boards()),
        (0, _) => return Err(bad_input("no board can reach the goal; is it another, such as --goal blank-first?")),
        (_, 0) => {}
        _ => context
            .console
            .say(&format!("note: the summary leaves out {}", words::count(unsolvable, "unsolvable board"))),
    }
    let (path, mut inputs) = (context.output.as_deref(), args.input.paths());
    let format = args.format.unwrap_or(if has_extension(path, "jsonl") { Format::Jsonl } else { Format::Csv });
    let rows = (path.is_some() || args.format.is_some()).then(|| Output::open(path, &inputs)).transpose()?;
    inputs.extend(context.output.clone());
    let mut report = args.html.as_deref().map(|path| Output::open(Some(path), &inputs)).transpose()?;

    context.catch_interrupts();
    let entrants =
        args.heuristic.iter().map(|it| Entrant::prepare(it, &tasks, args, context)).collect::<Result<Vec<_>>>()?;
    let provenance = Provenance::new(args.seed, &entrants, context);
    let rows = rows.map(|output| RowWriter::new(output, format, &provenance));
    let mut collector = Collector {
        jobs: &jobs,
        rows,
        results: Results { entrants: &entrants, boards: Vec::new() },
        runs: Vec::new(),
        context,
    };
    let measure = |(job, entrant): (usize, usize)| {
        let Some(task) = solvable(&jobs[job]) else { return Ok((job, None)) };
        let search = entrants[entrant].solver.search(&task.board).goal(&task.goal);
        Ok((
            job,
            Some(Run { estimate: search.estimate()?, outcome: (!args.no_solve).then(|| search.solve()).transpose()? }),
        ))
    };
    let (count, started) = (entrants.len(), Instant::now());
    context.console.begin("comparing");
    let pairs = (0..jobs.len()).flat_map(move |job| (0..count).map(move |entrant| (job, entrant)));
    let result = in_order::run(pairs, entrants[0].solver.threads(), &context.cancel, measure, &mut collector);
    context.console.end();
    result?;

    let results = collector.results;
    let tables: Vec<_> = std::iter::once(summary::table(&results)).chain(forecast::tables(&results)).collect();
    let text = table::document(&tables, &provenance, args.table);
    if path.is_none() && args.format.is_some() {
        context.console.say(text.trim_end())
    } else {
        Output::open(None, &[])?.send(&text)?
    }
    report.iter_mut().try_for_each(|report| report.send(&html::report(&results, &tables, &provenance)?))?;
    context.console.say(&format!(
        "{} in {}",
        words::count(results.boards.len() * count, "run"),
        words::duration(started.elapsed())
    ));
    let is_limited =
        results.boards.iter().flat_map(|(_, runs)| runs).any(|run| run.outcome.is_some() && run.finished().is_none());
    context.finish(exit.max(Exit::Limited.when(is_limited)))
}

struct Collector<'a> {
    jobs: &'a [Job],
    rows: Option<RowWriter<'a>>,
    results: Results<'a>,
    /// Those of the board under way.
    runs: Vec<Option<Run>>,
    context: &'a Context,
}

impl Sink<taquin::Result<(usize, Option<Run>)>> for Collector<'_> {
    fn take(&mut self, measured: taquin::Result<(usize, Option<Run>)>) -> Result<()> {
        let (number, run) = measured?;
        let (job, entrants) = (&self.jobs[number], self.results.entrants);
        self.rows.iter_mut().try_for_each(|rows| rows.write(job, &entrants[self.runs.len()], run.as_ref()))?;
        self.runs.push(run);
        if self.runs.len() == entrants.len() {
            self.context.console.advance((number + 1) as f64 / self.jobs.len() as f64);
            let runs: Vec<Run> = self.runs.drain(..).flatten().collect();
            refuse_disagreement(job, entrants, &runs)?;
            let is_whole =
                !runs.iter().flat_map(|run| &run.outcome).any(|outcome| outcome.limit() == Some(Limit::Cancelled));
            self.results.boards.extend(solvable(job).filter(|_| is_whole).map(|task| (task, runs)));
        }
        Ok(())
    }

    fn tick(&mut self) -> Result<()> {
        self.rows.iter_mut().try_for_each(RowWriter::flush)
    }
}

/// No run may prove a bound above another's solution.
fn refuse_disagreement(job: &Job, entrants: &[Entrant], runs: &[Run]) -> Result<()> {
    let outcomes =
        || entrants.iter().zip(runs).filter_map(|(entrant, run)| Some((&entrant.label, run.outcome.as_ref()?)));
    let highest = outcomes().map(|(label, outcome)| (outcome.lower_bound(), label)).max();
    let shortest = outcomes().filter_map(|(label, outcome)| Some((outcome.length()?, label))).min();
    if let (Some((bound, prover)), Some((length, finder)), Ok(task)) = (highest, shortest, &job.task)
        && bound > length
    {
        bail!(
            "{}: the heuristics disagree on {}: {prover} needs {bound} moves, and {finder} {length}",
            job.place(),
            task.board
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use taquin::{Heuristic, HeuristicSpec, Position, Solver, study::BoardGenerator};

    use super::*;

    struct Thrice;

    impl Heuristic for Thrice {
        fn estimate(&self, position: &Position) -> u32 {
            3 * position.tiles().map(|(cell, home)| position.shape().distance(cell, home)).sum::<u32>()
        }
    }

    #[test]
    fn heuristics_that_disagree_on_a_length_are_an_error_that_names_the_board() {
        let goal: taquin::Board = "1 2 3/4 5 6/7 8 0".parse().unwrap();
        let board = BoardGenerator::new(&goal, 1).uniform();
        let entrants =
            ["manhattan".parse().unwrap(), HeuristicSpec::custom("thrice", Thrice)].map(|heuristic| Entrant {
                label: heuristic.to_string(),
                solver: Solver::builder().heuristic(heuristic).plain().node_limit(100_000).build(),
                tables: Vec::new(),
                build_time: Default::default(),
                load_time: Default::default(),
                forecast: None,
            });
        let run = |entrant: &Entrant, limit_only: bool| {
            let search = entrant.solver.search(&board);
            let stop = std::sync::atomic::AtomicBool::new(limit_only);
            Run { estimate: 0, outcome: Some(search.cancel(&stop).solve().unwrap()) }
        };
        let runs = [run(&entrants[0], false), run(&entrants[1], true)];
        let error = refuse_disagreement(&Job::of(1, "test", board.clone(), goal), &entrants, &runs).unwrap_err();
        assert!(error.to_string().contains(&board.to_string()), "{error}");
    }
}
