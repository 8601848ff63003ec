//! What every command works with: the common options, the console and the interrupt flag.

use std::{
    ffi::OsString,
    hash::{BuildHasher, RandomState},
    io::{self, Read},
    path::{Path, PathBuf},
    str::FromStr,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use anyhow::{Context as _, Result};
use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};
use taquin_core::{ResourceOptions, ensure};

use super::terminal::{has_extension, open_named};
use crate::{
    Cost, ErrorKind, Goal, HeuristicSpec, Shape, Solver, SolverBuilder,
    batch::Job,
    cli::terminal::{Console, Exit, Output, catch_signals, source_name, warn_of_extension, worded},
    formats::{BoardParser, Encoding},
};

#[derive(Args)]
#[command(next_help_heading = "Common options", next_display_order = 100)]
pub struct CommonArgs {
    /// The shape, where the input leaves it open
    #[arg(long, global = true, value_name = "ROWSxCOLS")]
    pub size: Option<Shape>,
    /// blank-last, blank-first, snail, a board, or another goal [default: blank-last]
    ///
    /// With rows, columns, fringes or checkerboard, a tile may end in any cell of its
    /// class. first-row and first-fringe ask for those tiles only. In a board, ? is any tile that it does not name. A
    /// file may hold the goal too.
    #[arg(long, global = true, allow_hyphen_values = true)]
    pub goal: Option<String>,
    /// Count single-tile moves, or multi-tile ones, where a run in one direction counts 1 [default: stm]
    #[arg(long, global = true, value_parser = PossibleValuesParser::new(["stm", "mtm"]).try_map(|name| name.parse::<Cost>()))]
    pub metric: Option<Cost>,
    /// What moving the tile numbered t costs: heavy (t), inverse (1/t), sqrt, or a list with the cost of each tile
    #[arg(long, global = true, value_name = "heavy|inverse|sqrt|C1,C2,...", allow_hyphen_values = true)]
    pub cost: Option<Cost>,
    /// Boards may repeat and skip numbers, and equal numbers are interchangeable
    #[arg(long, global = true)]
    pub twins: bool,
    /// The value that is the blank; the other tiles keep their order, and are numbered from 1
    #[arg(long, global = true, value_name = "N")]
    pub blank: Option<u16>,
    /// Write results here, and not to standard output
    #[arg(long, short, global = true, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    resources: ResourceOptions,
}

pub struct Context {
    /// From `--size`, or else from a goal that is a board.
    pub size: Option<Shape>,
    pub goal: Goal,
    pub is_goal_chosen: bool,
    /// From `--cost` or `--metric`, if either is given.
    pub cost: Option<Cost>,
    pub has_twins: bool,
    pub blank: Option<u16>,
    pub parser: BoardParser,
    /// The command line, without the program's name.
    pub arguments: Vec<String>,
    pub output: Option<PathBuf>,
    pub console: Arc<Console>,
    /// Raised by Ctrl-C and SIGTERM.
    pub cancel: Arc<AtomicBool>,
    builder: SolverBuilder,
    /// The files that the command reads, which no output may replace.
    inputs: Vec<PathBuf>,
    /// Whether the run may go on with what its output and checkpoint hold.
    is_resumed: bool,
}

/// No goal takes more text than this.
const MOST_GOAL_BYTES: u64 = 1 << 20;

/// A goal's name comes before a file of that name.
fn read_goal(text: &str, parser: BoardParser) -> Result<Goal> {
    let path = Path::new(text);
    if Goal::named(text).is_some() || !path.is_file() {
        return Ok(parser.goal(text)?);
    }
    let text = io::read_to_string(Encoding::default().decode(open_named(path)?).take(MOST_GOAL_BYTES))?;
    parser.goal_in_file(&text).with_context(|| source_name(path))
}

impl Context {
    pub fn new(args: CommonArgs, words: &[OsString], mut inputs: Vec<PathBuf>, is_resumed: bool) -> Result<Context> {
        let is_a_file =
            args.output.as_ref().is_some_and(|path| path.is_file() || !path.exists() && path != Path::new("-"));
        ensure!(is_a_file || !is_resumed, "--resume needs a file, named with --output");
        let parser = |size| BoardParser::new(size, args.twins).blank(args.blank);
        inputs.extend(args.goal.iter().map(PathBuf::from));
        let goal = args
            .goal
            .as_deref()
            .map_or(Ok(Goal::default()), |text| read_goal(text, parser(args.size)))
            .context("--goal")?;
        let cost = Cost::either(args.metric, args.cost)?;
        let console = Arc::<Console>::default();
        let cancel = Arc::<AtomicBool>::default();
        let for_notes = console.clone();
        let for_tables = console.clone();
        let builder = Solver::builder()
            .goal(goal.clone())
            .cost(cost.clone().unwrap_or_default())
            .cancel(cancel.clone())
            .on_device_note(move |note| for_notes.say(format!("note: {note}")))
            .on_table_event(move |event| for_tables.show_table_event(event));
        let size = args.size.or(goal.shape());
        Ok(Context {
            size,
            parser: parser(size),
            goal,
            is_goal_chosen: args.goal.is_some(),
            cost,
            has_twins: args.twins,
            blank: args.blank,
            arguments: words.iter().skip(1).map(|word| word.to_string_lossy().into_owned()).collect(),
            output: args.output,
            console,
            cancel,
            builder: args.resources.apply(builder)?,
            inputs,
            is_resumed,
        })
    }

    /// The shape for a command that reads no boards.
    pub fn shape(&self, heuristic: Option<&HeuristicSpec>) -> Shape {
        self.size.or(heuristic.and_then(HeuristicSpec::shape)).unwrap_or(Shape::new(4, 4).expect("4x4 is a shape"))
    }

    pub fn cost(&self) -> &Cost {
        self.cost.as_ref().unwrap_or(&Cost::SingleTile)
    }

    pub fn solver(&self) -> SolverBuilder {
        self.builder.clone()
    }

    /// Opens `--output`, or else standard output, for results in this format.
    pub fn open_output(&self, format: &str) -> Result<Output> {
        let output = Output::open(self.output.as_deref(), &self.inputs, self.is_resumed)?;
        warn_of_extension(self.output.as_deref(), format);
        Ok(output)
    }

    /// Opens a further output, such as a picture.
    pub fn open_beside_output(&self, path: &Path) -> Result<Output> {
        Output::open(Some(path), &[&self.inputs[..], self.output.as_slice()].concat(), false)
    }

    /// Prints a job's note and its fault, and gives the exit status that those call for.
    pub fn remark_on(&self, job: &Job) -> Exit {
        if let Some(note) = &job.note {
            self.say(format!("note: {}", worded(note)));
        }
        let Some(fault) = job.fault() else { return Exit::Success };
        self.say(format!("error: {}", worded(&fault)));
        if fault.kind() == ErrorKind::Io { Exit::Failure } else { Exit::BadInput }
    }

    pub fn catch_interrupts(&self) {
        catch_signals(&self.cancel);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.load(Relaxed)
    }

    pub fn say(&self, line: impl AsRef<str>) {
        self.console.say(line);
    }

    /// The format that the extension of `--output` names, if that is one for programs.
    pub fn format_by_extension<T: FromStr>(&self) -> Option<T> {
        ["jsonl", "csv"].into_iter().find(|it| has_extension(self.output.as_deref(), it))?.parse().ok()
    }
}

/// A seed that is short enough to type again.
pub fn random_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000_000
}
