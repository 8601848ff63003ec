//! `taquin compare`

use std::{collections::BTreeMap, fs, path::PathBuf, time::Instant};

use anyhow::{Context as _, Result};
use clap::{Args, builder::PossibleValuesParser};
use taquin_core::{ensure, words};

use crate::{
    MovesOf, Options,
    batch::{Job, Sink, Tasks},
    cli::{
        context::Context,
        options::{InputArgs, Jobs, TraceArgs},
        terminal::{Exit, Output, has_extension, open_named, source_name, warn_of_extension},
    },
    formats::{ComparisonJournal, ComparisonReport, TableStyle},
    study::{BoardGenerator, Comparison, Configuration, Entrant, Row},
};

const MOST_BOARDS: i64 = 1_000_000;
/// The tables of so many goals are loaded ahead. Those of further goals are loaded as their boards come.
const MOST_SAMPLES: usize = 1000;

/// Run several heuristics or algorithms over the same boards, and tabulate them
///
/// The summary goes to standard output, and a row for each board and heuristic to --output.
#[derive(Args)]
#[command(after_help = "Examples:
  taquin compare --random 99 --heuristic 4-4 --heuristic manhattan --html report.html
  taquin compare boards.txt --heuristic 7-8 --heuristic 7-8@plain --output rows.csv")]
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
    /// in 7-8@plain,ordering, 7-8@no-reflection, manhattan@astar,weight=1.5,label=WA* or manhattan@beam,width=100
    #[arg(long, required_unless_present = "from_rows", value_name = "H[@SWITCHES]")]
    pub heuristic: Vec<Configuration>,
    /// Run each --heuristic at each of these weights, and plot effort and cost against the weight
    #[arg(long, value_name = "W,W,...", value_delimiter = ',', conflicts_with = "weight")]
    weights: Vec<f64>,
    /// Make the summary and the plots from the rows of earlier comparisons, with no search
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["files", "board", "random", "heuristic", "weights", "format", "resume", "predict", "no_solve", "Options"])]
    pub from_rows: Vec<PathBuf>,
    /// The form of the rows; with no --output they go to standard output, and the summary to standard error
    /// [default: by the extension of --output, else csv]
    #[arg(long, value_parser = ["csv", "jsonl"])]
    format: Option<String>,
    /// The form of the summary
    #[arg(long, default_value = "text")]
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
    pub resume: bool,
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
    trace: TraceArgs,
    #[command(flatten)]
    options: Options,
}

fn read_jobs(args: &CompareArgs, input: &InputArgs, context: &Context) -> Result<Jobs> {
    let Some(count) = args.random else { return input.jobs(MovesOf::Blank, context) };
    let shaped = args.heuristic.iter().map(Configuration::heuristic).find(|it| it.shape().is_some());
    let mut generator = BoardGenerator::new(&context.goal.board(context.shape(shaped))?, args.seed);
    let goal = context.goal.clone();
    let cost = context.cost().clone();
    let mut tasks = Tasks::default();
    // A cost that does not suit the shape is refused once, and not for each board.
    tasks.next(generator.clone().uniform(), &goal, &cost)?;
    let job = move |index| Job::read_at(index, "random".into(), index, tasks.next(generator.uniform(), &goal, &cost));
    Ok(Box::new((1..=count.into()).map(job)))
}

/// What a first pass over the input finds.
#[derive(Default)]
struct Survey {
    jobs: u64,
    solvable: usize,
    /// A job for each goal and cost.
    samples: Vec<Job>,
    exit: Exit,
}

/// Says what the summary leaves out, and refuses input that leaves it nothing.
fn survey(jobs: Jobs, args: &CompareArgs, context: &Context) -> Result<Survey> {
    let mut survey = Survey::default();
    let mut unsolvable = 0;
    for job in jobs {
        (survey.jobs, survey.exit) = (job.index, survey.exit.max(context.remark_on(&job)));
        if let Some(task) = job.solvable_task() {
            let mut sampled = survey.samples.iter().flat_map(|sample| &sample.task);
            if survey.samples.len() < MOST_SAMPLES && sampled.all(|it| it.problem.rules() != task.problem.rules()) {
                survey.samples.push(job.clone());
            }
            survey.solvable += 1;
        } else {
            unsolvable += usize::from(job.task.is_ok());
        }
    }
    if survey.solvable + unsolvable == 0 {
        return Err(args.input.no_boards());
    }
    ensure!(survey.solvable > 0, "no board can reach the goal; is it another, such as --goal blank-first?");
    if unsolvable > 0 {
        context.say(format!("note: the summary leaves out {}", words::count(unsolvable, "unsolvable board")));
    }
    Ok(survey)
}

fn styled(report: ComparisonReport, args: &CompareArgs) -> Result<ComparisonReport> {
    let report = report.label(&args.label).context("--label")?;
    match &args.columns {
        Some(names) => Ok(report.columns(names)?),
        None => Ok(report),
    }
}

/// Opens the page and makes the folder of the plots, so that a bad path is found before any search.
fn open_page(args: &CompareArgs, context: &Context) -> Result<Option<Output>> {
    let page = args.html.as_deref().map(|path| context.open_beside_output(path)).transpose()?;
    warn_of_extension(args.html.as_deref(), "html");
    if let Some(folder) = &args.plots {
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", source_name(folder)))?;
    }
    Ok(page)
}

fn draw(
    report: &ComparisonReport,
    comparison: &Comparison,
    page: Option<Output>,
    args: &CompareArgs,
    context: &Context,
) -> Result<()> {
    if let Some(mut page) = page {
        page.send(report.html(comparison)?)?;
    }
    let Some(folder) = &args.plots else { return Ok(()) };
    let mut plots = report.plot_files(comparison)?.into_iter();
    plots.try_for_each(|(name, svg)| context.open_beside_output(&folder.join(name))?.send(&svg))
}

fn summarise_rows(args: &CompareArgs, context: &Context) -> Result<Exit> {
    let open = |path: &PathBuf| Ok((open_named(path)?, source_name(path)));
    let (comparison, report) = ComparisonReport::from_rows(args.from_rows.iter().map(open).collect::<Result<_>>()?)?;
    if comparison.boards_left_out > 0 {
        let boards = words::count(comparison.boards_left_out, "board");
        context.say(format!(
            "note: the summary leaves out {boards}: invalid, unsolvable, or not finished by every entrant"
        ));
    }
    let report = styled(report, args)?;
    let page = open_page(args, context)?;
    context.open_output(args.table.name())?.send(report.tables(&comparison, args.table))?;
    draw(&report, &comparison, page, args, context)?;
    Ok(Exit::Success)
}

pub fn run(args: &CompareArgs, context: &Context) -> Result<Exit> {
    if !args.from_rows.is_empty() {
        return summarise_rows(args, context);
    }
    let builder = args.options.apply(context.solver())?;
    styled(ComparisonReport::new(&[], 0, &[]), args)?;
    let input = if args.random.is_some() { args.input.clone() } else { args.input.clone().rereadable()? };
    let Survey { jobs, solvable, samples, exit } = survey(read_jobs(args, &input, context)?, args, context)?;

    let path = context.output.as_deref();
    let is_json = args.format.as_ref().map_or(has_extension(path, "jsonl"), |format| format == "jsonl");
    let wants_rows = path.is_some() || args.format.is_some();
    let rows = wants_rows.then(|| context.open_output(if is_json { "jsonl" } else { "csv" })).transpose()?;
    let file = path.filter(|path| path.is_file());
    let page = open_page(args, context)?;
    let (builder, trace) = args.trace.open(builder, MovesOf::Blank, context)?;

    context.catch_interrupts();
    let prepare = |configuration| {
        let mut entrant = Entrant::prepare(&configuration, builder.clone(), &samples)?;
        if args.predict {
            entrant.predict(args.samples as usize, args.seed, !args.no_solve)?;
        }
        Ok(entrant)
    };
    let entrants =
        args.heuristic.iter().flat_map(|it| it.sweep(&args.weights)).map(prepare).collect::<Result<Vec<_>>>()?;
    let mut journal = file.map(|path| ComparisonJournal::new(path, &entrants));
    let saved = match journal.as_mut().zip(file).filter(|_| args.resume) {
        Some((journal, path)) => journal.resume(path, &entrants, &context.arguments.join(" "))?,
        None => BTreeMap::new(),
    };
    if !saved.is_empty() {
        context.say(format!("note: resuming with {} done", words::count(saved.len(), "run")));
    }
    let report = styled(ComparisonReport::new(&entrants, args.seed, &context.arguments), args)?;
    let mut printer = Printer { rows, journal, is_json, report, jobs, context };
    let jobs = read_jobs(args, &input, context)?;
    context.console.begin("comparing");
    let started = Instant::now();
    let comparison = Comparison::resume(&entrants, jobs, solvable, (!args.no_solve).then_some(&saved), &mut printer);
    context.console.end();
    let comparison = comparison?;
    let report = printer.report;
    trace.finish()?;

    let tables = report.tables(&comparison, args.table);
    if path.is_none() && wants_rows {
        context.say(tables.trim_end())
    } else {
        Output::standard().send(&tables)?
    }
    draw(&report, &comparison, page, args, context)?;
    if let Some(journal) = printer.journal
        && !context.is_cancelled()
    {
        journal.complete()?;
    }
    context.say(format!(
        "{} in {}",
        words::count(comparison.runs().count(), "run"),
        words::duration(started.elapsed())
    ));
    let is_limited = comparison.runs().any(|run| run.is_searched && run.cost.is_none());
    Ok(exit.max(Exit::Limited.when(is_limited)))
}

struct Printer<'a> {
    rows: Option<Output>,
    journal: Option<ComparisonJournal>,
    is_json: bool,
    report: ComparisonReport,
    jobs: u64,
    context: &'a Context,
}

impl Sink<Row<'_>> for Printer<'_> {
    type Error = anyhow::Error;

    fn take(&mut self, row: Row) -> Result<()> {
        self.context.console.advance(row.job.index as f64 / self.jobs as f64);
        if let Some(Err(fault)) = self.journal.as_mut().map(|journal| journal.add(&row)) {
            self.context.say(format!("warning: {fault}; the comparison goes on without a checkpoint"));
            self.journal = None;
        }
        let Some(rows) = &mut self.rows else { return Ok(()) };
        rows.write(if self.is_json { self.report.json_row(&row) } else { self.report.csv_row(&row) })
    }

    fn tick(&mut self) -> Result<()> {
        self.rows.as_mut().map_or(Ok(()), Output::flush)
    }
}
