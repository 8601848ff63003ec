//! What every command works with: the common options, the console and the interrupt flag.

use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use anyhow::{Context as _, Result};
use taquin::{Board, Goal, HeuristicSpec, Kernel, Shape, Solver, SolverBuilder};

use crate::{args::CommonArgs, console::Console, exit::Exit};

pub struct Context {
    /// From `--size`, or else from a goal that is a board.
    pub size: Option<Shape>,
    pub goal: Goal,
    pub output: Option<PathBuf>,
    pub kernel: Kernel,
    pub console: Arc<Console>,
    /// Raised by Ctrl-C, and to wind work down after a failure.
    pub cancel: Arc<AtomicBool>,
    pdb_dir: Option<PathBuf>,
    threads: Option<u16>,
}

impl Context {
    pub fn new(args: CommonArgs) -> Result<Context> {
        let goal =
            args.size.map_or_else(|| args.goal.parse(), |size| Goal::parse_as(&args.goal, size)).context("--goal")?;
        let size = args.size.or(if let Goal::Board(board) = &goal { Some(board.shape()) } else { None });
        let CommonArgs { output, pdb_dir, threads, kernel, .. } = args;
        Ok(Context {
            size,
            goal,
            output,
            kernel: kernel.into(),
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
        builder.on_table_event(move |event| console.show_table_event(event))
    }

    /// From here on Ctrl-C raises the cancel flag, and only a second one ends the program at once.
    pub fn catch_interrupts(&self) {
        let cancel = self.cancel.clone();
        // Without a handler Ctrl-C still ends the program, only less tidily.
        let _ = ctrlc::set_handler(move || {
            if cancel.swap(true, Ordering::Relaxed) {
                std::process::exit(Exit::Interrupted.code().into());
            }
        });
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }

    /// `exit`, unless the work was interrupted.
    pub fn finish(&self, exit: Exit) -> Result<Exit> {
        Ok(exit.max(Exit::Interrupted.when(self.is_cancelled())))
    }
}
