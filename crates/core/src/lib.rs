//! The puzzle, its tables and its searches. Programs should depend on `taquin`, which exports the names that last.
//!
//! Items that are hidden from these docs are for Taquin's other crates, and may change with any release.

// Each module uses only those in the lines above it.
mod error;
#[doc(hidden)]
pub mod words;

mod puzzle;

mod sys;

mod pdb;

mod heuristic;

mod search;

mod approx;

mod solver;

pub use error::{Error, ErrorKind, Remedy, Result, Wording};
pub use heuristic::{Heuristic, HeuristicSpec, PatternValues};
pub use pdb::{PlannedTable, Table, TableEvent, TablePlan, TableShelf};
pub use puzzle::{Board, Cost, Goal, Move, MovesOf, Notation, PartialBoard, Position, Problem, Shape, Slide};
pub use search::{
    Adapters, Algorithm, Checkpoint, CustomAlgorithm, Device, Expansion, GoalTest, Iteration, Limit, MoveOrder, Node,
    Outcome, Priority, SearchSpace, Share, Status, Technique, quieten_gpu_panics,
};

pub use solver::{LimitOptions, Options, Search, Solver, SolverBuilder, TechniqueOptions, batch, judge, play};
pub use sys::Kernel;

#[doc(hidden)]
pub use {
    error::{At, OrCannot},
    pdb::{
        MAX_CELLS, Partition, PartitionSpec, TableId, TableKey,
        index::{Encoding, Grid, cells_in},
    },
    puzzle::{MOST_MOVES, name_tiles, tile_set_fault},
    search::{TraceEvent, progress::Limits},
    solver::{Estimates, QUICKLY_PROVED_CELLS, ResourceOptions, in_range, take_options},
    sys::{Instant, in_pool, processor_name, remove_partial_files, replace_file, write_atomically},
};
