//! The GPU as a runner of work units. Whatever it does not refute goes back to the schedule, for the CPU.

use std::time::Duration;

use super::{Schedule, trial::Trial};
use crate::search::tree::{Conclusion, Finding, Purpose, WideTree};

/// A batch's units are refuted together, so this is also how much work an interruption loses.
const TIME_FOR_A_BATCH: Duration = Duration::from_millis(500);
/// Batches start small, because the first units are the likeliest to hold a solution.
const FIRST_BATCH: usize = 16;
const LARGEST_BATCH: usize = 1 << 12;

impl Schedule<'_> {
    /// Searches batches of units until none is left, the search is over, or the GPU fails.
    pub fn search_on_gpu(&self, gpu: &dyn WideTree) {
        if !Trial::up_to(self.tree, self.bound).is_some_and(|trial| trial.is_passed_by(gpu, self.watch)) {
            return;
        }
        let (mut size, mut unrefuted) = (FIRST_BATCH, Vec::new());
        loop {
            let (started, mut meter) = (self.watch.elapsed(), self.meter());
            // The beams run meanwhile, so there is nothing to pause for.
            meter.pause_at = None;
            let batch: Vec<usize> = std::iter::from_fn(|| self.take()).take(size).collect();
            if batch.is_empty() {
                break;
            }
            let prefixes: Vec<_> = batch.iter().map(|&unit| self.units.prefix(unit)).collect();
            match gpu.search(&prefixes, self.bound, Purpose::Proof, &mut meter) {
                Finding::Exhausted(excess) => self.ledger(|ledger| ledger.refute(&batch, excess)),
                Finding::Overflowed => unrefuted.extend(batch),
                Finding::Lead(first_moves) => {
                    match self.tree.search(&first_moves, self.bound, &mut meter) {
                        Conclusion::Solved(moves) => self.solve(moves),
                        Conclusion::Exhausted(_) => gpu.distrust("it saw a solution that is not there"),
                        Conclusion::Stopped => {}
                    }
                    break unrefuted.extend(batch);
                }
                Finding::Stopped => break unrefuted.extend(batch),
            }
            let fitting = size as f64 * TIME_FOR_A_BATCH.div_duration_f64(self.watch.elapsed() - started);
            size = (fitting as usize).clamp(1, LARGEST_BATCH.min(2 * size));
        }
        self.give_back(unrefuted);
    }
}
