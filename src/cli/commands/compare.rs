//! `taquin compare`

use std::{path::PathBuf, time::Instant};

use anyhow::{Context as _, Result};
use clap::{Args, ValueEnum, builder::PossibleValuesParser};

use crate::cli::{
    context::Context,
    options::{InputArgs, LimitArgs, TechniqueArgs},
    terminal::{Exit, Output, Run, bad_input, has_extension, one_of, warn_of_extension},
};
use crate::{
    MovesOf,
    batch::{Job, Sink, Task},
    formats::{ComparisonJournal, ComparisonReport, TableStyle},
    study::{BoardGenerator, Comparison, Configuration, Entrant, Row},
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
    pub input: InputArgs,
    /// Use this many seeded random boards, and no file
    #[arg(long, value_name = "N", conflicts_with_all = ["files", "board"], value_parser = clap::value_parser!(u32).range(1..=MOST_BOARDS))]
    random: Option<u32>,
    /// The seed of --random and of the sample behind --predict
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// A heuristic as for solve; repeat it for each. The first is the baseline. After @ come its own switches, as
    /// in 7-8@plain,automaton, 7-8@no-reflection, manhattan@astar,weight=1.5 or 7-8@device=cpu
    #[arg(long, required = true, value_name = "H[@SWITCHES]")]
    pub heuristic: Vec<Configuration>,
    /// The form of the rows; with no --output they go to standard output, and the summary to standard error
    /// [default: by the extension of --output, else csv]
    #[arg(long)]
    format: Option<Format>,
    /// The form of the summary
    #[arg(long, default_value = "text", value_parser = one_of(TableStyle::ALL, TableStyle::name))]
    table: TableStyle,
    /// The summary's columns, in order [default: all]
    #[arg(long, value_delimiter = ',', value_parser = PossibleValuesParser::new(ComparisonReport::column_names()))]
    columns: Option<Vec<String>>,
    /// The label of the LaTeX table
    #[arg(long, default_value = "tab:heuristics")]
    label: String,
    /// Write each plot into this folder, as an SVG file
    #[arg(long, value_name = "DIR")]
    plots: Option<PathBuf>,
    /// Take up the searches that the checkpoint of --output holds; start afresh if there is none
    #[arg(long, conflicts_with = "no_solve")]
    resume: bool,
    /// Write a report with plots here
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Forecast the textbook search's iterations by the formula of Korf, Reid and Edelkamp
    #[arg(long)]
    predict: bool,
    /// How many random boards the forecast samples
    #[arg(long, value_name = "N", default_value_t = 200_000, requires = "predict", value_parser = clap::value_parser!(u32).range(100..=10 * MOST_BOARDS))]
    samples: u32,
    /// Give only the heuristics' values, and any forecast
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

fn read_jobs(args: &CompareArgs, context: &Context) -> Result<Vec<Job>> {
    let Some(count) = args.random else { return Ok(args.input.jobs(MovesOf::Blank, context)?.collect()) };
    let shaped = args.heuristic.iter().map(Configuration::heuristic).find(|it| it.shape().is_some());
    let goal = context.goal.board(context.shape(shaped))?;
    let mut generator = BoardGenerator::new(&goal, args.seed);
    let job = |index: u32| {
        Ok(Job::new(index.into(), "random", Task::new(&generator.uniform(), &context.goal, context.cost())?))
    };
    (1..=count).map(job).collect()
}

/// Says what the summary leaves out, and refuses input that leaves it nothing.
fn screen(jobs: &[Job], args: &CompareArgs, context: &Context) -> Result<Exit> {
    let exit = jobs.iter().map(|job| context.remark_on(job)).max().unwrap_or_default();
    let solvable = jobs.iter().filter_map(Job::solvable_task).count();
    match (solvable, jobs.iter().filter(|job| job.task.is_ok()).count() - solvable) {
        (0, 0) => return Err(args.input.no_boards()),
        (0, _) => return Err(bad_input("no board can reach the goal; is it another, such as --goal blank-first?")),
        (_, 0) => {}
        (_, left_out) => {
            context.console.say(&format!("note: the summary leaves out {}", words::count(left_out, "unsolvable board")))
        }
    }
    Ok(exit)
}

fn prepare(configuration: &Configuration, jobs: &[Job], args: &CompareArgs, context: &Context) -> Result<Entrant> {
    let mut entrant =
        Entrant::prepare(configuration, args.limits.apply(args.techniques.apply(context.solver())), jobs)?;
    if args.predict {
        entrant.predict(args.samples as usize, args.seed, !args.no_solve)?;
    }
    Ok(entrant)
}

pub fn run(args: &CompareArgs, context: &Context) -> Result<Exit> {
    let jobs = read_jobs(args, context)?;
    let exit = screen(&jobs, args, context)?;

    let (path, run) = (context.output.as_deref(), if args.resume { Run::Resumed } else { Run::Fresh });
    let is_json = args.format.map_or(has_extension(path, "jsonl"), |format| format == Format::Jsonl);
    let wants_rows = path.is_some() || args.format.is_some();
    let rows = wants_rows.then(|| context.open_output(if is_json { "jsonl" } else { "csv" }, run)).transpose()?;
    let mut page = args.html.as_deref().map(|path| context.open_beside_output(path)).transpose()?;
    warn_of_extension(args.html.as_deref(), "html");

    args.plots.iter().try_for_each(|folder| {
        std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))
    })?;
    let resumed = args.resume.then(|| {
        path.filter(|path| path.is_file()).ok_or_else(|| bad_input("--resume needs a file, named with --output"))
    });
    let journal =
        resumed.transpose()?.map(|path| ComparisonJournal::open(path, &context.arguments.join(" "))).transpose()?;
    let (journal, saved) = journal.map_or_else(Default::default, |(journal, saved)| (Some(journal), saved));
    if !saved.is_empty() {
        context.console.say(&format!("note: resuming with {} done", words::count(saved.len(), "run")));
    }
    context.catch_interrupts();
    let entrants = args.heuristic.iter().map(|it| prepare(it, &jobs, args, context)).collect::<Result<Vec<_>>>()?;
    let report =
        ComparisonReport::new(&entrants, args.seed, &context.arguments).label(&args.label).context("--label")?;
    let report = args.columns.iter().try_fold(report, |report, names| report.columns(names))?;
    let mut printer = Printer { rows, journal, is_json, report, jobs: jobs.len(), context };
    context.console.begin("comparing");
    let started = Instant::now();
    let comparison = Comparison::resume(&entrants, &jobs, (!args.no_solve).then_some(&saved), &mut printer);
    context.console.end();
    let (comparison, report) = (comparison?, printer.report);

    let tables = report.tables(&comparison, args.table);
    if path.is_none() && wants_rows {
        context.console.say(tables.trim_end())
    } else {
        Output::standard().send(&tables)?
    }
    page.iter_mut().try_for_each(|page| page.send(&report.html(&comparison)?))?;
    if let Some(folder) = &args.plots {
        for (name, svg) in report.plot_files(&comparison)? {
            context.open_beside_output(&folder.join(name))?.send(&svg)?;
        }
    }
    printer.journal.filter(|_| !context.is_cancelled()).map_or(Ok(()), ComparisonJournal::complete)?;
    context.console.say(&format!(
        "{} in {}",
        words::count(comparison.runs().count(), "run"),
        words::duration(started.elapsed())
    ));
    let is_limited = comparison.runs().any(|run| run.outcome.is_some() && run.finished().is_none());
    context.finish(exit.max(Exit::Limited.when(is_limited)))
}

struct Printer<'a> {
    rows: Option<Output>,
    journal: Option<ComparisonJournal>,
    is_json: bool,
    report: ComparisonReport,
    jobs: usize,
    context: &'a Context,
}

impl Sink<Row<'_>> for Printer<'_> {
    type Error = anyhow::Error;

    fn take(&mut self, row: Row) -> Result<()> {
        self.context.console.advance(row.job.index as f64 / self.jobs as f64);
        self.journal.iter_mut().try_for_each(|journal| journal.add(&row))?;
        let Some(rows) = &mut self.rows else { return Ok(()) };
        rows.write(&if self.is_json { self.report.json_row(&row) } else { self.report.csv_row(&row) })
    }

    fn tick(&mut self) -> Result<()> {
        self.rows.iter_mut().try_for_each(Output::flush)
    }
}
