//! A heuristic as searches use it.

use crate::{Position, Result, Shape, Slide};

/// What each tile costs by itself, by its home and then by its cell. It is zero only where the tile is home.
pub type TileCosts = [[u8; Shape::MAX_CELLS]; Shape::MAX_CELLS];

/// A heuristic as searches use it: it may carry more from move to move than its value.
pub trait Estimator: Sync {
    type State: Copy + Send + Sync;

    /// If false, `slide` may be shown the position before the move, so a pruned move is never made.
    const READS_POSITION: bool = true;

    fn start(&self, position: &Position) -> Result<Self::State>;

    fn slide(&self, state: &Self::State, after: &Position, slide: Slide) -> Self::State;

    /// Hears of a slide from `position` that will be judged soon.
    #[inline(always)]
    fn prefetch(&self, _state: &Self::State, _position: &Position, _slide: Slide) {}

    fn value(&self, state: &Self::State) -> u32;

    /// A guess at twice the moves left, for choosing what to try first. It need not be a bound.
    #[inline(always)]
    fn guess(&self, state: &Self::State) -> u32 {
        2 * self.value(state)
    }

    /// The cost of each tile, if the value is just their sum.
    fn tile_costs(&self) -> Option<&TileCosts> {
        None
    }
}
