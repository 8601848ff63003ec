//! The tables behind a solver's heuristic.

use std::{
    path::Path,
    sync::{Arc, PoisonError},
};

use super::Solver;
use crate::{
    Algorithm, Board, Result, Shape, Table, TablePlan, Technique,
    heuristic::{Loaded, Needs},
    pdb::TableId,
};

/// With tile lists each goal has a heuristic of its own, and a file may hold any number of goals.
const HEURISTICS_KEPT: usize = 64;

/// What a loaded heuristic depends on.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Key {
    shape: Shape,
    /// Unless it serves every home of the blank.
    home: Option<usize>,
    goal: Option<Board>,
}

impl Solver {
    /// Loads what boards of this shape need, building any table that is missing, and returns the tables.
    ///
    /// # Errors
    /// If the heuristic or the goal does not suit the shape, or a table is damaged, does not fit or cannot be
    /// written.
    pub fn prepare(&self, shape: Shape) -> Result<Vec<Arc<Table>>> {
        Ok(self.heuristic_for(&self.goal().board(shape)?)?.tables())
    }

    /// What [`build_tables`](Self::build_tables) would build, and the disk and memory that it would take.
    ///
    /// # Errors
    /// If the heuristic does not suit the shape, or the tables would not fit.
    pub fn plan_tables(&self, shape: Shape, force: bool) -> Result<TablePlan> {
        self.store.plan(&self.table_ids(shape)?, force)
    }

    /// Builds this shape's tables for every goal: those that are missing or damaged, or with `force` all.
    ///
    /// # Errors
    /// As [`plan_tables`](Self::plan_tables), or if a table cannot be written.
    pub fn build_tables(&self, shape: Shape, force: bool) -> Result<()> {
        self.store.build(&self.table_ids(shape)?, force)
    }

    /// Where tables are stored, unless they are kept in memory.
    pub fn pdb_dir(&self) -> Option<&Path> {
        self.store.folder.as_deref()
    }

    fn table_ids(&self, shape: Shape) -> Result<Vec<TableId>> {
        self.settings.heuristic.table_ids(&self.needs(&self.goal().board(shape)?, None))
    }

    fn needs<'a>(&self, goal: &'a Board, home: Option<usize>) -> Needs<'a> {
        let homes = home.map_or_else(|| (0..goal.shape().cells()).collect(), |home| vec![home]);
        Needs { goal, homes, reflection: self.settings.techniques.has(Technique::Reflection) }
    }

    /// A search from the goal ends at the start's blank, which can be anywhere.
    pub(super) fn searches_both_sides(&self) -> bool {
        self.settings.techniques.has(Technique::SideChoice) && self.settings.algorithm == Algorithm::Ida
    }

    pub(crate) fn heuristic_for(&self, goal: &Board) -> Result<Arc<Loaded>> {
        let spec = &self.settings.heuristic;
        let home = (!self.searches_both_sides()).then(|| goal.blank());
        let key = Key { shape: goal.shape(), home, goal: spec.depends_on_goal().then(|| goal.clone()) };
        let mut heuristics = self.heuristics.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(loaded) = heuristics.get(&key) {
            return Ok(loaded.clone());
        }
        if heuristics.len() == HEURISTICS_KEPT {
            heuristics.clear();
        }
        let loaded = Arc::new(spec.load(&self.needs(goal, home), &self.store)?);
        heuristics.insert(key, loaded.clone());
        Ok(loaded)
    }
}
