//! Why an answer may be called optimal.
//!
//! The search keeps two numbers, and a board is optimal when they meet. Both are costs, which for the standard puzzle
//! are lengths.
//!
//! 1. The *upper bound* is the cost of the best solution found. It may come from anywhere, since every solution is
//!    replayed before it is returned.
//! 2. The *lower bound* is a cost that no solution is below. In IDA* only this file raises it: first to the heuristic's
//!    value for the board, and then past each bound that a whole iteration has refuted.
//!
//! An iteration for a bound follows every path until its cost plus the heuristic's value is past the bound. The
//! heuristic never overestimates, so no solution within the bound is cut off, and an iteration that ends without one
//! has refuted it. An iteration that is stopped proves nothing.
//!
//! With weights, bounds leap ahead of the lower bound. Such an iteration records each solution that it finds and goes on
//! below that one's cost, so when it ends, no solution within the bound is cheaper than the best.

use super::{Iterations, UpperBounds, progress::Watch, tree::Conclusion};

/// Searches until the bounds meet or a limit is reached. `parity` is that of every solution's length, if it is to be
/// used: each move takes the blank to the other colour of a chessboard.
pub(crate) fn prove(
    mut iterations: Iterations,
    upper_bounds: &mut dyn UpperBounds,
    parity: Option<u32>,
    watch: &Watch,
) {
    let raise_lower_bound = |bound: u32| {
        let possible = bound.saturating_add(parity.map_or(0, |parity| (bound % 2 + parity) % 2));
        watch.with(|progress| progress.lower_bound = progress.lower_bound.max(possible));
    };
    raise_lower_bound(iterations.highest_estimate());

    while !watch.is_settled() && watch.limit().is_none() {
        let bound = iterations.next_bound();
        if iterations.gpu_for(bound).is_none() && upper_bounds.take_turn(bound) {
            continue;
        }
        match iterations.run(bound, upper_bounds) {
            // It is within the bound and none is below that, so the bounds now meet.
            Conclusion::Solved(moves) => watch.with(|progress| progress.offer(moves)),
            Conclusion::Exhausted(_) if iterations.leaps() => {
                raise_lower_bound(watch.with(|progress| progress.upper_bound()).unwrap_or(u32::MAX).min(bound + 1));
                iterations.plan_next();
            }
            Conclusion::Exhausted(excess) => {
                // A shortest solution was cut off at some node, and is at least as long as that node's length plus
                // value. So it is at least `excess` past the bound, and any smaller step is as sound. The step is
                // capped because the batched kernel reports no more than 2, and every kernel must try the same bounds.
                raise_lower_bound(bound + excess.min(2));
                iterations.plan_next();
            }
            Conclusion::Stopped => {}
        }
    }
}
