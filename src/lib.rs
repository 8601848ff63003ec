//! Shortest solutions to sliding-tile puzzles: the 8-, 15- and 24-puzzle, and every rectangle up to 16x16.
//!
//! ```no_run
//! use taquin::{Shape, Solver};
//!
//! let solver = Solver::open(Shape::new(4, 4)?)?;
//! let outcome = solver.solve(&"1 2 3 4/5 6 7 0/9 10 11 8/13 14 15 12".parse()?)?;
//! assert_eq!(outcome.length(), Some(2));
//! # Ok::<(), taquin::Error>(())
//! ```
//!
//! The first call builds the tables, which takes seconds, and stores them in the user's cache folder.
//! [`Solver::builder`] sets another goal, heuristic, folder or limit. [`batch`] solves many boards in order, [`judge`]
//! checks other people's solutions, and [`play`] has the game and its coach. [`formats`] reads boards and writes
//! answers and pictures, and [`study`] makes boards and compares heuristics.
//!
//! The library never prints or exits. With `default-features = false` it builds without the GPU, terminal, plotting
//! and command-line crates.

#[cfg(feature = "cli")]
mod cli;
mod service;

#[cfg(feature = "cli")]
pub use cli::run_command;
pub use service::{Attachments, OwnWork, Service};
pub use taquin_core::{
    Adapters, Algorithm, Board, Checkpoint, Cost, CustomAlgorithm, Device, Error, ErrorKind, Expansion, Goal, GoalTest,
    Heuristic, HeuristicSpec, Iteration, Kernel, Limit, LimitOptions, Move, MoveOrder, MovesOf, Node, Notation,
    Options, Outcome, PartialBoard, PatternValues, PlannedTable, Position, Priority, Problem, Remedy, Result, Search,
    SearchSpace, Shape, Share, Slide, Solver, SolverBuilder, Status, Table, TableEvent, TablePlan, TableShelf,
    Technique, TechniqueOptions, Wording, batch, judge, play, quieten_gpu_panics,
};
#[doc(inline)]
pub use {taquin_formats as formats, taquin_study as study};
