//! The GPU as a runner of work units. Its batches are sized by its measured speed.

use std::{sync::atomic::Ordering::Relaxed, time::Duration};

use itertools::Itertools;

use super::{Schedule, trial::Trial};
use crate::search::{
    kernels::{Finding, GpuTree, Purpose},
    tree::Conclusion,
};

/// A batch's units are refuted together, so this is also how much work an interruption loses.
const TIME_FOR_A_BATCH: Duration = Duration::from_millis(500);
/// Batches start small, because the first units are the likeliest to hold a solution.
const FIRST_BATCH: usize = 16;
const LARGEST_BATCH: usize = 1 << 12;
/// The pace of a GPU beside which the cores made next to nothing.
const FASTEST_PACE: u64 = 100;

impl Schedule<'_> {
    /// Searches batches of units until none is left, the search is over, or the GPU fails.
    pub(super) fn search_on_gpu(&self, gpu: &GpuTree) {
        let is_passed = |trial: Trial| trial.is_passed_by(gpu, self.monitor, &self.is_over);
        if !Trial::up_to(&gpu.scalar, self.bound).is_some_and(is_passed) {
            return;
        }
        let mut size = FIRST_BATCH;
        loop {
            let started = self.monitor.elapsed();
            let mut counter = self.counter();
            let before = self.monitor.progress().generated;
            let mut batch = self.take_for_gpu(size);
            let is_last = batch.is_empty();
            if is_last {
                // A quick GPU would otherwise wait for the cores' last units.
                batch = self.ledger().unfinished.clone();
                if batch.is_empty() || batch.len() > LARGEST_BATCH {
                    return;
                }
            }
            let prefixes = batch.iter().map(|&unit| self.units.prefix(unit)).collect_vec();
            match gpu.search(&prefixes, self.bound, Purpose::Proof, &mut counter) {
                Finding::Exhausted(excess) => {
                    self.refute(&batch, excess);
                    let on_gpu = counter.generated;
                    drop(counter);
                    // Both have been at work for the same time, so their nodes are as their speeds.
                    let in_all = self.monitor.progress().generated - before;
                    if !is_last {
                        gpu.device.pace.store((in_all / (in_all - on_gpu).max(1)).clamp(1, FASTEST_PACE), Relaxed);
                    }
                }
                Finding::Overflowed => {}
                Finding::Lead(first_moves) => {
                    return match self.tree.search(&first_moves, self.bound, &mut counter) {
                        Conclusion::Solved(moves) => self.solve(moves),
                        Conclusion::Exhausted(_) => gpu.device.retire("it saw a solution that is not there"),
                        Conclusion::Stopped => {}
                    };
                }
                Finding::Stopped => return,
            }
            if is_last {
                return;
            }
            let fitting = size as f64 * TIME_FOR_A_BATCH.div_duration_f64(self.monitor.elapsed() - started);
            size = (fitting as usize).clamp(1, LARGEST_BATCH.min(2 * size));
        }
    }
}
