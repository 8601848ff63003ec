//! What every command works with: the common options, the console and the interrupt flag.

use std::{
    hash::{BuildHasher, RandomState},
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use anyhow::{Context as _, Result};
use clap::Args;
use taquin::{Board, Device, ErrorKind, Goal, HeuristicSpec, Kernel, Shape, Solver, SolverBuilder, batch::Job};

use crate::terminal::{Console, Exit, Output, catch_signals, one_of, warn_of_extension, worded};

const MOST_THREADS: i64 = 1024;

#[derive(Args)]
#[command(next_help_heading = "Options of every command", next_display_order = 100)]
pub struct CommonArgs {
    /// The shape, where the input leaves it open
    #[arg(long, global = true, value_name = "ROWSxCOLS")]
    pub size: Option<Shape>,
    /// blank-last, blank-first, snail, or a board [default: blank-last]
    #[arg(long, global = true, allow_hyphen_values = true)]
    pub goal: Option<String>,
    /// Write results here, and not to standard output
    #[arg(long, short, global = true, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Where tables live [default: TAQUIN_PDB_DIR, else the user's cache folder]
    #[arg(long, global = true, value_name = "DIR")]
    pub pdb_dir: Option<PathBuf>,
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_THREADS))]
    pub threads: Option<u16>,
    /// Which optional CPU features to use
    #[arg(long, global = true, default_value = "auto", value_parser = one_of(Kernel::ALL, Kernel::name))]
    pub kernel: Kernel,
    /// Where large iterations run: `auto` uses a GPU when there is one and it would pay
    #[arg(long, global = true, default_value = "auto", value_parser = one_of(Device::ALL, Device::name))]
    pub device: Device,
}

pub struct Context {
    /// From `--size`, or else from a goal that is a board.
    pub size: Option<Shape>,
    pub goal: Goal,
    pub is_goal_chosen: bool,
    pub output: Option<PathBuf>,
    kernel: Kernel,
    device: Device,
    pub console: Arc<Console>,
    /// Raised by Ctrl-C and SIGTERM.
    pub cancel: Arc<AtomicBool>,
    pdb_dir: Option<PathBuf>,
    threads: Option<u16>,
}

impl Context {
    pub fn new(args: CommonArgs) -> Result<Context> {
        let parse = |text: &str| args.size.map_or_else(|| text.parse(), |size| Goal::parse_as(text, size));
        let goal = args.goal.as_deref().map_or(Ok(Goal::default()), parse).context("--goal")?;
        let size = args.size.or(if let Goal::Board(board) = &goal { Some(board.shape()) } else { None });
        let CommonArgs { output, pdb_dir, threads, kernel, device, .. } = args;
        Ok(Context {
            size,
            goal,
            output,
            kernel,
            device,
            is_goal_chosen: args.goal.is_some(),
            console: Arc::default(),
            cancel: Arc::default(),
            pdb_dir,
            threads,
        })
    }

    /// The shape for a command that reads no boards.
    pub fn shape(&self, heuristic: Option<&HeuristicSpec>) -> Shape {
        self.size.or(heuristic.and_then(HeuristicSpec::shape)).unwrap_or(Shape::new(4, 4).expect("4x4 is a shape"))
    }

    pub fn parse_board(&self, text: &str) -> taquin::Result<Board> {
        self.size.map_or_else(|| text.parse(), |size| Board::parse_as(text, size))
    }

    pub fn solver(&self) -> SolverBuilder {
        let console = self.console.clone();
        let mut builder = Solver::builder().goal(self.goal.clone()).kernel(self.kernel).cancel(self.cancel.clone());
        if let Some(folder) = &self.pdb_dir {
            builder = builder.pdb_dir(folder);
        }
        if let Some(threads) = self.threads {
            builder = builder.threads(threads.into());
        }
        let notes = console.clone();
        builder
            .device(self.device)
            .on_device_note(move |note| notes.say(&format!("note: {note}")))
            .on_table_event(move |event| console.show_table_event(event))
    }

    /// Opens `--output`, or else standard output, for results in this format.
    pub fn open_output(&self, format: &str, inputs: &[PathBuf]) -> Result<Output> {
        let output = Output::open(self.output.as_deref(), inputs)?;
        warn_of_extension(self.output.as_deref(), format);
        Ok(output)
    }

    /// Prints a job's note and its fault, and gives the exit status that those call for.
    pub fn remark_on(&self, job: &Job) -> Exit {
        job.note.iter().for_each(|note| self.console.say(&format!("note: {}", worded(note))));
        let Some(fault) = job.fault() else { return Exit::Success };
        self.console.say(&format!("error: {}", worded(&fault)));
        if fault.kind() == ErrorKind::Io { Exit::Failure } else { Exit::BadInput }
    }

    pub fn catch_interrupts(&self) {
        catch_signals(&self.cancel);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }

    /// `exit`, unless the work was interrupted.
    pub fn finish(&self, exit: Exit) -> Result<Exit> {
        Ok(exit.max(Exit::Interrupted.when(self.is_cancelled())))
    }
}

/// A seed that is short enough to type again.
pub fn random_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000_000
}
