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

// Some private items serve only the command. The build with all features finds those that serve nobody.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// Each module uses only those in the lines above it.
mod error;
mod words;

mod puzzle;

mod sys;

mod pdb;

mod heuristic;

mod search;

mod approx;

mod solver;

pub mod study;

pub mod formats;

mod service;

#[cfg(feature = "cli")]
mod cli;

#[cfg(feature = "cli")]
pub use cli::run_command;
pub use error::{Error, ErrorKind, Remedy, Result, Wording};
pub use heuristic::{Heuristic, HeuristicSpec};
pub use pdb::{PlannedTable, Table, TableEvent, TablePlan, TableShelf};
pub use puzzle::{Board, Cost, Goal, Move, MovesOf, Notation, PartialBoard, Position, Problem, Shape, Slide};
pub use search::{
    Adapters, Algorithm, Checkpoint, Device, Expansion, Iteration, Limit, Outcome, Share, Status, Technique,
    quieten_gpu_panics,
};
pub use service::{Attachments, Service};
pub use solver::{LimitOptions, Options, Search, Solver, SolverBuilder, TechniqueOptions, batch, judge, play};
pub use sys::Kernel;
