//! A user's heuristic under weights.

use std::sync::Arc;

use itertools::Itertools;

use crate::{Heuristic, Position, Problem, puzzle::Units};

pub struct Weighted {
    heuristic: Arc<dyn Heuristic>,
    /// Any position of the problem.
    position: Position,
    /// By tile.
    homes: Vec<u8>,
    /// By home.
    weights: Vec<Units>,
}

impl Weighted {
    /// Gives `None` unless the heuristic serves weights, and the problem has single moves and one goal.
    pub fn new(heuristic: &Arc<dyn Heuristic>, problem: &Problem) -> Option<Weighted> {
        let rules = Some(problem.rules()).filter(|rules| rules.has_one_goal() && !rules.is_multi_tile)?;
        let goal = problem.arrangement();
        let weights = goal.tiles().iter().map(|&tile| rules.weights[usize::from(tile)]).collect_vec();
        heuristic.weighted_estimate(problem.position(), &weights)?;
        Some(Weighted {
            heuristic: heuristic.clone(),
            position: problem.position().clone(),
            homes: goal.cells_by_tile(),
            weights,
        })
    }

    /// The value for these tiles, by cell.
    pub fn estimate(&self, tiles: &[u8]) -> Units {
        let mut position = self.position.clone();
        position.arrange_by(|cell| self.homes[usize::from(tiles[cell])]);
        // Sums of such values cannot overflow.
        self.heuristic.weighted_estimate(&position, &self.weights).unwrap_or(0).min(Units::MAX / 4)
    }
}
