//! A problem can be searched from either end, and one end is often several times cheaper.

use super::{
    progress::{Iteration, Watch},
    tree::{Conclusion, Tree},
};
use crate::Move;

/// The tree from the start, which is side 0, and perhaps the tree from the goal, which is side 1.
///
/// Moves can be undone, so both have the same shortest length, and a bound that either refutes is refuted.
pub(crate) struct Sides<'a>(pub Vec<&'a dyn Tree>);

impl Sides<'_> {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn tree(&self, side: usize) -> &dyn Tree {
        self.0[side]
    }

    /// The side that a search is using. A checkpoint may name one that this solver does not search.
    pub fn in_use(&self, watch: &Watch) -> usize {
        watch.with(|progress| progress.side % self.count())
    }

    /// A solution that one side found, as moves from the start.
    pub fn forwards(side: usize, moves: Vec<Move>) -> Vec<Move> {
        if side == 0 { moves } else { Move::undoing(&moves) }
    }

    /// The side to try first. A higher guess at its root tends to mean a smaller tree.
    pub fn likelier(&self) -> usize {
        usize::from(self.0.get(1).is_some_and(|backward| backward.guess() > self.0[0].guess()))
    }

    /// Has the other side run an iteration that `side` has refuted. Gives its nodes if they are fewer.
    ///
    /// Nodes are counted and not time, so that every machine makes the same choice.
    pub fn challenge(&self, side: usize, known: Iteration, watch: &Watch) -> Option<u64> {
        let (other, mut meter) = (self.0.get(1 - side)?, watch.meter());
        meter.budget = known.generated.saturating_sub(1);
        matches!(other.search(&[], known.bound, &mut meter), Conclusion::Exhausted(_)).then_some(meter.generated)
    }
}
