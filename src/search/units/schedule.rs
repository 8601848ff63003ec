//! Hands out an iteration's work units, and records what came of each.
//!
//! A unit counts as refuted only once a runner says so. One that is stopped, for any reason, stays unfinished in the
//! ledger, and the iteration is then not exhausted.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use parking_lot::Mutex;

use crate::{
    Move,
    search::{
        progress::{Meter, UnitLedger, Watch},
        tree::{Conclusion, Tree, Units},
    },
};

pub(crate) struct Schedule<'a> {
    pub(super) tree: &'a dyn Tree,
    pub(super) units: &'a Units,
    pub(super) bound: u64,
    /// Its record holds the ledger, so that a checkpoint can be taken at any time.
    pub(super) watch: &'a Watch<'a>,
    pause_at: Option<Duration>,
    /// Units that were started before, and that no runner has now.
    orphans: Mutex<Vec<usize>>,
    solution: Mutex<Option<Vec<Move>>>,
    is_solved: AtomicBool,
}

impl<'a> Schedule<'a> {
    /// The watch's record must hold the ledger of these units.
    pub fn new(
        tree: &'a dyn Tree,
        units: &'a Units,
        bound: u64,
        watch: &'a Watch<'a>,
        pause_at: Option<Duration>,
    ) -> Self {
        let (orphans, solution, is_solved) = Default::default();
        let schedule = Schedule { tree, units, bound, watch, pause_at, orphans, solution, is_solved };
        *schedule.orphans.lock() = schedule.ledger(|ledger| ledger.unfinished().to_vec());
        schedule
    }

    pub(super) fn ledger<R>(&self, work: impl FnOnce(&mut UnitLedger) -> R) -> R {
        self.watch.with(|progress| work(progress.units.as_mut().expect("the ledger outlives its schedule")))
    }

    /// Lets other runners take units that this one has not refuted.
    pub(super) fn give_back(&self, units: Vec<usize>) {
        self.orphans.lock().extend(units.into_iter().rev());
    }

    pub(super) fn solve(&self, moves: Vec<Move>) {
        *self.solution.lock() = Some(moves);
        self.is_solved.store(true, Ordering::Relaxed);
    }

    pub(super) fn take(&self) -> Option<usize> {
        let orphan = self.orphans.lock().pop();
        orphan.or_else(|| self.ledger(|ledger| ledger.start_next(self.units.len())))
    }

    /// A meter that also stops when another runner has found a solution.
    pub(super) fn meter(&self) -> Meter<'_> {
        let mut meter = self.watch.iteration_meter(self.pause_at);
        meter.abandon = Some(&self.is_solved);
        meter
    }

    /// Searches one more unit on this thread. Returns whether there is reason to search another.
    pub fn search_next(&self) -> bool {
        self.take().is_some_and(|unit| {
            let conclusion = self.tree.search(&self.units.prefix(unit), self.bound, &mut self.meter());
            self.record(unit, conclusion)
        })
    }

    /// Returns whether the unit was refuted.
    fn record(&self, unit: usize, conclusion: Conclusion) -> bool {
        match conclusion {
            Conclusion::Exhausted(excess) => {
                self.ledger(|ledger| ledger.refute(&[unit], excess));
                return true;
            }
            Conclusion::Solved(moves) => self.solve(moves),
            Conclusion::Stopped => {}
        }
        false
    }

    /// What the whole iteration has come to.
    pub fn conclusion(self) -> Conclusion {
        let refutation = self.ledger(|ledger| ledger.refutation(self.units.len()));
        match self.solution.into_inner() {
            Some(moves) => Conclusion::Solved(moves),
            None => refutation.map_or(Conclusion::Stopped, Conclusion::Exhausted),
        }
    }
}
