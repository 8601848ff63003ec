//! Heuristics that users write.

use std::sync::Arc;

use super::Estimator;
use crate::{Position, Result, Slide};

/// A lower bound on the moves that solve a position. Wrap one in [`HeuristicSpec::custom`](crate::HeuristicSpec::custom) to solve and
/// compare with it.
///
/// Answers are optimal only if it never overestimates, which
/// `study::check_heuristic` tests.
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

    /// Whether no move changes the bound by more than the move costs. BAE* and A* with no reopening need that, and their
    /// promises then rest on your word.
    fn is_consistent(&self) -> bool {
        false
    }

    /// A lower bound on the cost when the tile of each home has the weight at that place, if it serves weighted costs.
    /// Weights are whole units of the solver's own.
    fn weighted_estimate(&self, position: &Position, weights: &[u64]) -> Option<u64> {
        let _ = (position, weights);
        None
    }

    /// The memory that its tables take, for a comparison to show.
    fn bytes(&self) -> u64 {
        0
    }
}

/// A user's [`Heuristic`], as an [`Estimator`].
pub struct Custom(pub(super) Arc<dyn Heuristic>);

impl Custom {
    /// No solution is this long, and sums of such values cannot overflow.
    pub(super) const CEILING: u32 = 1 << 15;
}

impl Estimator for Custom {
    type State = u32;

    fn start(&self, position: &Position) -> Result<u32> {
        Ok(self.0.estimate(position))
    }

    #[inline(always)]
    fn slide(&self, before: &u32, after: &Position, slide: Slide) -> u32 {
        self.0.update(*before, after, slide)
    }

    #[inline(always)]
    fn value(&self, state: &u32) -> u32 {
        Self::CEILING.min(*state)
    }
}
