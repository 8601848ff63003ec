//! What Taquin's other crates may ask of a solver, beside what its users may.

use std::sync::{Arc, atomic::Ordering::Relaxed};

use itertools::Itertools;

use super::Solver;
use crate::{
    Board, Error, Move, PatternValues, Position, Result, Shape, Table, ensure,
    heuristic::{Estimator, Loaded, with_estimator},
    pdb::{TableId, TableKey},
};

/// A solver's heuristic, loaded for one goal of the standard puzzle.
pub struct Estimates(Arc<Loaded>);

impl Estimates {
    /// The bytes of its tables that are in no file.
    pub fn own_bytes(&self) -> u64 {
        self.0.own_bytes()
    }

    /// The value, worked out afresh.
    pub fn of(&self, position: &Position) -> Result<u32> {
        self.0.estimate(position)
    }

    /// The value after a legal move, as a search updates it.
    pub fn updated(&self, position: &Position, step: Move) -> Result<u32> {
        let mut after = position.clone();
        let slide = after.step(step);
        with_estimator!(&*self.0, it => Ok(it.value(&it.slide(&it.start(position)?, &after, slide))))
    }
}

#[doc(hidden)]
impl Solver {
    /// Fails once the solver is cancelled.
    pub fn check_cancelled(&self) -> Result<()> {
        Error::if_cancelled(&self.settings.cancel)
    }

    pub fn is_cancelled(&self) -> bool {
        self.settings.cancel.load(Relaxed)
    }

    /// The goal on this shape, for a `purpose` that only the standard puzzle serves.
    pub fn standard_goal(&self, shape: Shape, purpose: &str) -> Result<Board> {
        self.solved_problem(shape)?.standard_goal(purpose)
    }

    pub fn estimates(&self, goal: &Board) -> Result<Estimates> {
        self.heuristic_for(goal).map(Estimates)
    }

    /// The tiles' homes in each pattern of each partition, as the first view has them for this goal.
    pub fn patterns(&self, goal: &Board) -> Result<Vec<Vec<Vec<u8>>>> {
        let partitions = self.settings.heuristic.partitions_for(&self.needs(goal, None))?;
        let first_views = partitions.iter().map(|partition| partition.views(goal.blank(), false).remove(0));
        Ok(first_views.map(|view| view.into_iter().map(|placement| placement.homes).collect()).collect())
    }

    /// The values of a classic table, whose tiles count in the order of their homes.
    pub fn values_of_table(&self, table: &Table) -> Result<PatternValues> {
        ensure!(
            table.kind() == "classic",
            "only a classic table has a value for each placing of its tiles, and {} is {}",
            table.name(),
            table.kind()
        );
        let mut tiles = (1..table.shape().cells() as u8).collect_vec();
        tiles.insert(table.blank_homes()[0], 0);
        let pattern = table.classes().concat().into_iter().map(|home| tiles[home]).collect_vec();
        PatternValues::load(&Board::new(table.shape(), tiles)?, &pattern, &self.store)
    }

    /// Frees every other table.
    pub fn keep_only_tables(&self, kept: Vec<TableId>) {
        self.store.keep_only(&kept.into_iter().map(TableKey::Pattern).collect_vec());
    }
}
