//! Heuristics that charge each tile by itself: misplaced tiles and Manhattan distance.

use super::{Estimator, TileCosts};
use crate::{Position, Result, Shape, Slide};

pub(crate) struct TileDistance {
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
            (0..shape.cells()).for_each(|cell| costs[home][cell] = cost(home, cell));
        }
        TileDistance { costs }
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
