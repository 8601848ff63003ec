//! Lower bounds on the moves left: the built-in ones, and the trait for adding one.

mod additive;
mod compact;
mod conflicts;
mod distance;
mod loaded;
mod spec;
mod walking;

pub(crate) use additive::{Additive, AdditiveState, Views};
pub(crate) use compact::Compact;
pub(crate) use conflicts::LinearConflict;
pub(crate) use distance::TileDistance;
pub(crate) use loaded::{Loaded, with_estimator};
pub use spec::HeuristicSpec;
pub(crate) use spec::Needs;

use crate::{Position, Result, Slide};

/// A lower bound on the moves that solve a position. Wrap one in [`HeuristicSpec::custom`] to solve and
/// compare with it.
///
/// Answers are optimal only if it never overestimates, which
/// [`study::check_heuristic`](crate::study::check_heuristic) tests.
///
/// ```
/// use taquin::{Heuristic, HeuristicSpec, Position, Solver};
///
/// struct BlankDistance;
///
/// impl Heuristic for BlankDistance {
///     fn estimate(&self, position: &Position) -> u32 {
///         position.shape().distance(position.blank(), position.blank_home())
///     }
/// }
///
/// let solver = Solver::builder().heuristic(HeuristicSpec::custom("blank", BlankDistance)).build();
/// assert_eq!(solver.solve(&"0 1 3/4 2 5/7 8 6".parse()?)?.length(), Some(4));
/// # Ok::<(), taquin::Error>(())
/// ```
pub trait Heuristic: Send + Sync {
    /// The bound, worked out afresh.
    fn estimate(&self, position: &Position) -> u32;

    /// The bound for `position`, which `slide` has just made from one whose bound was `before`. Override it
    /// where that is quicker than [`estimate`](Self::estimate).
    fn update(&self, before: u32, position: &Position, slide: Slide) -> u32 {
        let _ = (before, slide);
        self.estimate(position)
    }
}

/// A heuristic as searches use it: it may carry more from move to move than its value.
pub(crate) trait Estimator: Sync {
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

    fn as_tile_distance(&self) -> Option<&TileDistance> {
        None
    }
}
