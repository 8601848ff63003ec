//! The front door: boards and goals in, outcomes out.

mod builder;
mod search;
mod tables;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

pub use builder::SolverBuilder;
pub use search::Search;

use crate::{Board, Goal, Outcome, Result, Shape, heuristic::Loaded, pdb::Store, search::Arenas, sys::Cores};

/// Finds shortest solutions, for boards of any shape.
///
/// Share one among threads to solve many boards at once. A long search borrows the cores that the others leave idle.
pub struct Solver {
    pub(crate) settings: SolverBuilder,
    pub(crate) store: Store,
    cores: Cores,
    heuristics: Mutex<HashMap<tables::Key, Arc<Loaded>>>,
    arenas: Arenas,
    /// Held by A* and breadth-first search, so that one memory limit holds for all threads.
    hungry_search: Mutex<()>,
}

impl Solver {
    /// A solver with the default settings and this shape's tables ready, built first if they are missing.
    ///
    /// # Errors
    /// As [`prepare`](Self::prepare).
    pub fn open(shape: Shape) -> Result<Solver> {
        let solver = Solver::builder().build();
        solver.prepare(shape)?;
        Ok(solver)
    }

    /// The default settings, to change.
    pub fn builder() -> SolverBuilder {
        SolverBuilder::default()
    }

    /// Solves a board for the solver's goal.
    ///
    /// # Errors
    /// As [`Search::solve`].
    pub fn solve(&self, board: &Board) -> Result<Outcome> {
        self.search(board).solve()
    }

    /// A search to set up further: with its own goal, an observer or a checkpoint, or for every solution.
    pub fn search<'a>(&'a self, board: &'a Board) -> Search<'a> {
        Search::new(self, board)
    }

    /// The goal of boards that are given none of their own.
    pub fn goal(&self) -> &Goal {
        &self.settings.goal
    }

    /// How many threads it may keep busy.
    pub fn threads(&self) -> usize {
        self.store.threads
    }
}

impl std::fmt::Debug for Solver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solver")
            .field("heuristic", &self.settings.heuristic)
            .field("goal", self.goal())
            .finish_non_exhaustive()
    }
}
