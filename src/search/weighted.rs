//! The textbook weighted IDA*, whose nodes are cut off at f = g + W h.
//!
//! No node of a shortest solution has an f above W times that solution's length. So an iteration that finds nothing shows
//! that the shortest is more than its bound over W, and a solution is within W times the shortest when it is found.

use super::{
    Iteration,
    progress::Watch,
    tree::{Conclusion, Tree},
};

/// The lower bound that follows from knowing that every solution has a node whose f is at least this.
pub(super) fn unweighted(f: u32, weight: f64) -> u32 {
    // The margin keeps an error of rounding from lifting a whole number to the next.
    (f64::from(f) / weight * (1.0 - 1e-14)).ceil() as u32
}

/// The tree's estimates must be a heuristic's times `weight`.
pub(crate) fn weighted_ida(tree: &dyn Tree, weight: f64, watch: &Watch) {
    let mut bound = tree.estimate();
    watch.with(|progress| progress.estimate = unweighted(bound, weight));
    loop {
        watch.with(|progress| progress.lower_bound = progress.lower_bound.max(unweighted(bound, weight)));
        if watch.is_settled() {
            return;
        }
        watch.with(|progress| progress.iterations.push(Iteration { bound, generated: 0 }));
        match tree.search(&[], bound, &mut watch.iteration_meter(None)) {
            Conclusion::Solved(moves) => return watch.with(|progress| progress.offer(moves)),
            Conclusion::Exhausted(excess) => bound += excess,
            Conclusion::Stopped => return,
        }
    }
}
