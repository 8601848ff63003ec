//! Hands out an iteration's work units, and records what came of each.
//!
//! A unit counts as refuted only once a runner says so. One that is stopped, for any reason, stays unfinished in the
//! ledger, and the iteration is then not exhausted.
//!
//! The cores and a GPU take units from the same queue. When it is empty, each also searches those that the other still
//! has, and whichever is first ends the iteration. So a slow, busy or failed GPU holds nothing up.

use std::{
    iter,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
    time::Duration,
};

use itertools::Itertools;
use parking_lot::{MappedMutexGuard, Mutex};

use crate::{
    Move,
    search::{
        kernels::GpuTree,
        progress::{Monitor, NodeCounter, UnitLedger},
        tree::{Conclusion, Tree, WorkUnits},
    },
    sys::Cores,
};

pub struct Schedule<'a> {
    pub(super) tree: &'a dyn Tree,
    pub(super) units: &'a WorkUnits,
    pub(super) bound: u64,
    /// The monitor's record holds the ledger, so that a checkpoint can be taken at any time.
    pub(super) monitor: &'a Monitor<'a>,
    pause_at: Option<Duration>,
    queue: Mutex<Queue>,
    solution: Mutex<Option<Vec<Move>>>,
    /// Raised when nothing is left to learn, or the cores have stopped.
    pub(super) is_over: AtomicBool,
}

/// The units to take beside those that the ledger has never started.
struct Queue {
    /// Started before, and with no runner now.
    orphans: Vec<usize>,
    /// Given to the GPU, and not refuted by it.
    with_gpu: Vec<usize>,
}

impl<'a> Schedule<'a> {
    /// The monitor's record must hold the ledger of these units.
    pub fn new(
        tree: &'a dyn Tree,
        units: &'a WorkUnits,
        bound: u64,
        monitor: &'a Monitor<'a>,
        pause_at: Option<Duration>,
    ) -> Self {
        let orphans = monitor.progress().units.iter().flat_map(|ledger| ledger.unfinished.clone()).collect();
        let queue = Queue { orphans, with_gpu: Vec::new() }.into();
        Schedule { tree, units, bound, monitor, pause_at, queue, solution: None.into(), is_over: false.into() }
    }

    pub(super) fn ledger(&self) -> MappedMutexGuard<'_, UnitLedger> {
        MappedMutexGuard::map(self.monitor.progress(), |it| {
            it.units.as_mut().expect("the ledger outlives its schedule")
        })
    }

    pub(super) fn refute(&self, units: &[usize], excess: u32) {
        self.queue.lock().with_gpu.retain(|unit| !units.contains(unit));
        let mut ledger = self.ledger();
        ledger.refute(units, excess);
        self.is_over.fetch_or(ledger.refutation(self.units.len()).is_some(), Relaxed);
    }

    pub(super) fn solve(&self, moves: Vec<Move>) {
        *self.solution.lock() = Some(moves);
        self.is_over.store(true, Relaxed);
    }

    fn take_unclaimed(&self, queue: &mut Queue) -> Option<usize> {
        queue.orphans.pop().or_else(|| self.ledger().start_next(self.units.len()))
    }

    pub(super) fn take_for_gpu(&self, most: usize) -> Vec<usize> {
        let mut queue = self.queue.lock();
        let batch = iter::from_fn(|| self.take_unclaimed(&mut queue)).take(most).collect_vec();
        queue.with_gpu.extend(&batch);
        batch
    }

    /// A counter that also stops when the iteration is over.
    pub(super) fn counter(&self) -> NodeCounter<'_> {
        let mut counter = self.monitor.iteration_counter(self.pause_at);
        counter.abandon = Some(&self.is_over);
        counter
    }

    /// Searches one more unit on this thread. Returns whether there is reason to search another.
    fn search_next(&self) -> bool {
        let mut queue = self.queue.lock();
        let Some(unit) = self.take_unclaimed(&mut queue).or_else(|| queue.with_gpu.pop()) else { return false };
        drop(queue);
        let conclusion = self.tree.search(&self.units.prefix(unit), self.bound, &mut self.counter());
        match conclusion {
            Conclusion::Exhausted(excess) => self.refute(&[unit], excess),
            Conclusion::Solved(moves) => self.solve(moves),
            Conclusion::Stopped => return false,
        }
        !self.is_over.load(Relaxed)
    }

    /// Searches the units on this thread, any idle `cores` and any GPU.
    pub fn run(self, gpu: Option<&GpuTree>, cores: Option<&Cores>) -> Conclusion {
        thread::scope(|scope| {
            let schedule = &self;
            if let Some(gpu) = gpu
                && let Ok(feeder) = thread::Builder::new().spawn_scoped(scope, move || schedule.search_on_gpu(gpu))
                && gpu.device.works_alone()
            {
                feeder.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            }
            match cores {
                _ if self.is_over.load(Relaxed) => {}
                Some(cores) => cores.drain(|| self.search_next()),
                None => while self.search_next() {},
            }
            self.is_over.store(true, Relaxed);
        });

        let refutation = self.ledger().refutation(self.units.len());
        match self.solution.into_inner() {
            Some(moves) => Conclusion::Solved(moves),
            None => refutation.map_or(Conclusion::Stopped, Conclusion::Exhausted),
        }
    }
}
