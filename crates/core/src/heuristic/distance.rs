//! Heuristics that charge each tile by itself: misplaced tiles, Manhattan and Euclidean distance, and none.

use super::{Estimator, Heuristic, TileCosts};
use crate::{Position, Result, Shape, Slide};

pub struct TileDistance {
    costs: Box<TileCosts>,
}

impl TileDistance {
    pub fn manhattan(shape: Shape) -> Self {
        Self::new(shape, |home, cell| shape.distance(home, cell) as u8)
    }

    pub fn misplaced(shape: Shape) -> Self {
        Self::new(shape, |home, cell| u8::from(home != cell))
    }

    fn new(shape: Shape, cost: impl Fn(usize, usize) -> u8) -> Self {
        let mut costs = Box::new([[0; Shape::MAX_CELLS]; Shape::MAX_CELLS]);
        for home in 0..shape.cells() {
            for cell in 0..shape.cells() {
                costs[home][cell] = cost(home, cell);
            }
        }
        TileDistance { costs }
    }
}

/// The heuristic of an uninformed search.
pub struct Zero;

impl Heuristic for Zero {
    fn estimate(&self, _: &Position) -> u32 {
        0
    }
}

/// The sum of the tiles' straight distances from home, rounded up, since a solution has a whole number of moves.
pub struct Euclidean;

impl Heuristic for Euclidean {
    fn estimate(&self, position: &Position) -> u32 {
        // Each distance is rounded down to this part of a cell, so that a move changes the sum by at most 1.
        const PARTS: usize = 1 << 10;
        let distance = |(cell, home): (usize, usize)| {
            let here = position.shape().locate(cell);
            let there = position.shape().locate(home);
            ((here.0.abs_diff(there.0).pow(2) + here.1.abs_diff(there.1).pow(2)) * PARTS * PARTS).isqrt()
        };
        position.tiles().map(distance).sum::<usize>().div_ceil(PARTS) as u32
    }
}

impl Estimator for TileDistance {
    type State = u32;
    const READS_POSITION: bool = false;

    fn start(&self, position: &Position) -> Result<u32> {
        Ok(position.tiles().map(|(cell, home)| u32::from(self.costs[home][cell])).sum())
    }

    #[inline(always)]
    fn slide(&self, before: &u32, _: &Position, slide: Slide) -> u32 {
        let costs = &self.costs[slide.home()];
        before + u32::from(costs[slide.to()]) - u32::from(costs[slide.from()])
    }

    #[inline(always)]
    fn value(&self, state: &u32) -> u32 {
        *state
    }

    fn tile_costs(&self) -> Option<&TileCosts> {
        Some(&self.costs)
    }
}
