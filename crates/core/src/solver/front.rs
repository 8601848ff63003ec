//! The solver, as its users see it.

use std::{path::Path, sync::Arc};

use derive_more::Debug;

use super::{Search, settings::Settings, shared::Shared};
use crate::{
    Adapters, Board, Cost, Goal, Outcome, PatternValues, Problem, Result, Shape, Table, TablePlan, approx::Networks,
    pdb::Store, search::Gpu, sys::in_pool,
};

/// Finds shortest solutions, for boards of any shape.
///
/// Share one among threads to solve many boards at once. A long search borrows the cores that the others leave idle.
#[derive(Debug)]
#[debug("Solver({})", settings.heuristic)]
pub struct Solver {
    #[doc(hidden)]
    pub settings: Settings,
    pub(super) store: Store,
    pub(super) gpu: Gpu,
    pub(super) networks: Networks,
    pub(super) shared: Arc<Shared>,
}

impl Solver {
    /// Solves a board for the solver's goal.
    ///
    /// # Errors
    /// As [`Search::solve`].
    pub fn solve(&self, board: &Board) -> Result<Outcome> {
        self.search(board).solve()
    }

    /// A search to set up further: with its own goal, an observer or a checkpoint, or for every solution.
    pub fn search<'a>(&'a self, board: &'a Board) -> Search<'a> {
        Search::new(self, board, self.goal(), self.cost())
    }

    /// The search for a problem, whose goal and cost stand in for the solver's.
    pub fn search_problem<'a>(&'a self, problem: &'a Problem) -> Search<'a> {
        let mut search = Search::new(self, problem.board(), problem.goal(), problem.cost());
        search.problem = Some(problem);
        search
    }

    /// The goal of boards that are given none of their own.
    pub fn goal(&self) -> &Goal {
        &self.settings.goal
    }

    /// What its searches make least, unless they are given another cost.
    pub fn cost(&self) -> &Cost {
        &self.settings.cost
    }

    /// How many threads it may keep busy.
    pub fn threads(&self) -> usize {
        self.settings.threads
    }

    /// The machine's graphics adapters, and which of them this solver would use or why it would use none.
    pub fn adapters(&self) -> Adapters {
        self.gpu.adapters()
    }

    /// Loads what boards of this shape need, building any table that is missing, and returns the tables.
    ///
    /// # Errors
    /// If the heuristic or the goal does not suit the shape, or a table is damaged, does not fit or cannot be
    /// written.
    pub fn prepare(&self, shape: Shape) -> Result<Vec<Arc<Table>>> {
        self.tables_for(&self.solved_problem(shape)?)
    }

    /// The classic table of these tiles for the solver's goal, as an array. The table is built first if it is missing.
    ///
    /// # Errors
    /// Unless the solver's is the standard puzzle, and the tiles are distinct ones of this shape. A table that cannot fit is
    /// refused before it is built.
    pub fn pattern_values(&self, shape: Shape, tiles: &[u8]) -> Result<PatternValues> {
        PatternValues::load(&self.standard_goal(shape, "a table's values")?, tiles, &self.store)
    }

    /// What [`build_tables`](Self::build_tables) would build, and the disk and memory that it would take.
    ///
    /// # Errors
    /// If the heuristic does not suit the shape, or the tables would not fit.
    pub fn plan_tables(&self, shape: Shape, force: bool) -> Result<TablePlan> {
        self.store.plan(&self.table_keys(shape)?, force)
    }

    /// Builds this shape's tables: those that are missing or damaged, or with `force` all. The standard puzzle's serve every
    /// goal, and any other problem's serve the solver's.
    ///
    /// # Errors
    /// As [`plan_tables`](Self::plan_tables), or if a table cannot be written.
    pub fn build_tables(&self, shape: Shape, force: bool) -> Result<()> {
        self.store.build(&self.table_keys(shape)?, force)
    }

    /// As [`Table::open`], but checks the file on this solver's threads only.
    ///
    /// # Errors
    /// As [`Table::open`].
    pub fn open_table(&self, path: &Path) -> Result<Table> {
        in_pool(self.threads(), || Table::open(path))
    }

    /// Where tables are stored, unless they are kept in memory.
    pub fn pdb_dir(&self) -> Option<&Path> {
        self.store.folder.as_deref()
    }
}
