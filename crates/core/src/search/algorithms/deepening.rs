//! IDA* on the kernels, which is the default search. Beams take turns with it, and lower the upper bound.
//!
//! An iteration for a bound follows every path until its cost plus the heuristic's value is past the bound. The
//! heuristic never overestimates, so no solution within the bound is cut off, and an iteration that ends without one
//! has refuted it. An iteration that is stopped proves nothing. Bounds need not be tried in order: with a
//! solution in hand, refuting the bound just below its length is the whole proof.
//!
//! With weights, bounds leap ahead of the lower bound. Such an iteration records each solution that it finds and goes on
//! below that one's cost, so when it ends, no solution within the bound is cheaper than the best.

use crate::{
    puzzle::Units,
    search::{Iterations, UpperBounds, progress::Monitor, tree::Conclusion},
};

/// Searches until the bounds meet or a limit is reached. `parity` is that of every solution's length, if it is to be
/// used: each move takes the blank to the other colour of a chessboard.
pub fn deepen(
    mut iterations: Iterations,
    upper_bounds: &mut dyn UpperBounds,
    parity: Option<Units>,
    monitor: &Monitor,
) {
    let raise_lower_bound = |bound: Units| {
        let possible = bound.saturating_add(parity.map_or(0, |parity| (bound % 2 + parity) % 2));
        monitor.bounds().raise(possible);
    };
    raise_lower_bound(iterations.highest_estimate());

    while !monitor.is_settled() && monitor.limit().is_none() {
        let bound = iterations.next_bound();
        if upper_bounds.take_turn(bound, iterations.effort(bound)) {
            continue;
        }
        match iterations.run(bound, upper_bounds.next_turn()) {
            // If this was the lower bound, the bounds now meet.
            Conclusion::Solved(moves) => monitor.offer(moves),
            Conclusion::Exhausted(_) if iterations.leaps() => {
                monitor.bounds().raise_up_to_best(bound + 1);
                iterations.plan_next();
            }
            Conclusion::Exhausted(excess) => {
                // A shortest solution was cut off at some node, and is at least as long as that node's length plus
                // value. So it is at least `excess` past the bound, and any smaller step is as sound. The step is
                // capped because the batched kernel reports no more than 2, and every kernel must try the same bounds.
                raise_lower_bound(bound + Units::from(excess.min(2)));
                iterations.plan_next();
            }
            Conclusion::Stopped => {}
        }
    }
}
