//! Counts nodes and enforces limits. Threads count alone in a [`NodeCounter`], and report to the board's [`Monitor`]
//! every few thousand nodes.

use std::{
    mem,
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};

use super::{Bounds, Limit, Outcome, Payer, Progress, Traced, Tracer};
use crate::{Move, Problem, sys::Instant};

const NODES_BETWEEN_POLLS: u64 = 1 << 12;
const TIME_BETWEEN_REPORTS: Duration = Duration::from_millis(100);

/// When a search stops.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    /// After this long.
    pub time: Option<Duration>,
    /// When it has generated this many nodes.
    pub nodes: Option<u64>,
    /// When it would need more than this many bytes.
    pub memory: Option<u64>,
    /// The search ends once its solution is proved to cost at most this many times the optimum.
    pub within: Option<f64>,
}

pub type Observer<'a> = &'a (dyn Fn(&Outcome) + Sync);

/// The shared record of one board's search.
pub struct Monitor<'a> {
    pub limits: Limits,
    started: Instant,
    /// The nanoseconds since then that went to loading tables and waiting, which no limit counts.
    off_the_clock: AtomicU64,
    /// The inner one goes when its listener has heard enough.
    tracer: Option<Mutex<Option<Tracer>>>,
    /// The time and the nodes that a checkpoint brought. Limits count from there.
    resumed: (Duration, u64),
    cancel: [Option<&'a AtomicBool>; 2],
    observer: Option<Observer<'a>>,
    shared: Mutex<Shared>,
}

#[derive(Default)]
struct Shared {
    outcome: Outcome,
    next_report: Duration,
    /// While the search goes without its tables: the delay of their build, and the search time already taken off it.
    delay: Option<(Payer, Duration)>,
    is_waiting_for_tables: bool,
}

impl<'a> Monitor<'a> {
    pub fn new(
        outcome: Outcome,
        limits: Limits,
        cancel: [Option<&'a AtomicBool>; 2],
        observer: Option<Observer<'a>>,
    ) -> Monitor<'a> {
        let resumed = (outcome.elapsed(), outcome.generated());
        let shared = Mutex::new(Shared { outcome, next_report: TIME_BETWEEN_REPORTS, ..Shared::default() });
        Monitor {
            limits,
            started: Instant::now(),
            off_the_clock: AtomicU64::new(0),
            tracer: None,
            resumed,
            cancel,
            observer,
            shared,
        }
    }

    /// A monitor for a search that has no checkpoint and no observer.
    pub fn of(problem: &Problem, limits: Limits, cancel: &'a AtomicBool) -> Monitor<'a> {
        let mut outcome = Outcome::default();
        outcome.progress.bounds = Bounds::of(problem, Bounds::default());
        Monitor::new(outcome, limits, [Some(cancel), None], None)
    }

    /// A monitor with no limits, for work that is no part of any search's record.
    pub fn scratch() -> Monitor<'a> {
        Monitor::new(Outcome::default(), Limits::default(), [None; 2], None)
    }

    /// A monitor with a record of its own, which stops when this one's time is up or it is cancelled.
    pub fn unrecorded(&self) -> Monitor<'a> {
        let time = self.limits.time.map(|limit| limit.saturating_sub(self.elapsed()));
        Monitor::new(Outcome::default(), Limits { time, ..Limits::default() }, self.cancel, None)
    }

    /// The record. It stays locked until the guard is dropped, so a statement may ask for it only once.
    pub fn progress(&self) -> MappedMutexGuard<'_, Progress> {
        MutexGuard::map(self.shared.lock(), |shared| &mut shared.outcome.progress)
    }

    /// The bounds in the [record](Self::progress), under the same lock.
    pub fn bounds(&self) -> MappedMutexGuard<'_, Bounds> {
        MappedMutexGuard::map(self.progress(), |progress| &mut progress.bounds)
    }

    pub fn traced_by(self, tracer: Option<Tracer>) -> Self {
        Monitor { tracer: tracer.map(Some).map(Mutex::new), ..self }
    }

    #[inline(always)]
    pub fn is_traced(&self) -> bool {
        self.tracer.is_some()
    }

    /// Adds a node to the trace, if there is one.
    #[inline(always)]
    pub fn trace(&self, node: impl FnOnce() -> Traced) {
        if let Some(tracer) = &self.tracer {
            tracer.lock().take_if(|tracer| tracer.add(node()).is_break());
        }
    }

    /// The time that this run has spent searching.
    pub fn elapsed(&self) -> Duration {
        self.started.elapsed().saturating_sub(Duration::from_nanos(self.off_the_clock.load(Relaxed)))
    }

    /// Does work that is no part of the search, such as loading tables.
    pub fn off_the_clock<R>(&self, work: impl FnOnce() -> R) -> R {
        let started = Instant::now();
        let result = work();
        self.off_the_clock.fetch_add(started.elapsed().as_nanos() as u64, Relaxed);
        result
    }

    /// Runs a search whose time counts against the `delay` of its tables' build. If the delay runs out first, the search
    /// is stopped and this gives `None`. The bounds stand then, and the forecasts for the weaker heuristic are forgotten.
    pub fn delaying_build<R>(&self, delay: Option<Payer>, search: impl FnOnce() -> R) -> Option<R> {
        self.shared.lock().delay = delay.map(|delay| (delay, self.elapsed()));
        let result = search();
        let mut shared = self.shared.lock();
        if let Some((delay, paid)) = shared.delay.take() {
            delay.pay(self.elapsed().saturating_sub(paid));
        }
        if !mem::take(&mut shared.is_waiting_for_tables) {
            return Some(result);
        }
        let Outcome { progress, limit, .. } = &mut shared.outcome;
        (*limit, progress.iterations, progress.units, progress.predicted, progress.beam_width) = Default::default();
        None
    }

    /// Does work that tables would not speed up, so that its time brings their build no nearer.
    pub fn without_delay(&self, work: impl FnOnce()) {
        let delay = self.shared.lock().delay.take();
        let started = self.elapsed();
        work();
        self.shared.lock().delay = delay.map(|(delay, paid)| (delay, paid + self.elapsed().saturating_sub(started)));
    }

    /// Offers a solution to the [`Bounds`].
    pub fn offer(&self, moves: Vec<Move>) {
        self.bounds().offer(moves);
    }

    /// Whether the solution is as good as it was asked to be, and that is proved.
    pub fn is_settled(&self) -> bool {
        self.bounds().is_within(self.limits.within)
    }

    /// What has stopped the search, if anything has.
    pub fn limit(&self) -> Option<Limit> {
        self.shared.lock().outcome.limit
    }

    pub fn stop(&self, limit: Limit) {
        self.shared.lock().outcome.limit.get_or_insert(limit);
    }

    pub fn counter(&self) -> NodeCounter<'_> {
        NodeCounter {
            monitor: self,
            generated: 0,
            expanded: 0,
            stored: 0,
            budget: u64::MAX,
            pause_at: None,
            abandon: None,
            in_iteration: false,
            next_poll: 0,
            reported: (0, 0),
        }
    }

    /// A counter whose nodes count towards the iteration under way, and which stops at `pause_at`.
    pub fn iteration_counter(&self, pause_at: Option<Duration>) -> NodeCounter<'_> {
        let mut counter = self.counter();
        (counter.in_iteration, counter.pause_at) = (true, pause_at);
        counter
    }

    pub fn finish(self) -> Outcome {
        let elapsed = self.elapsed();
        let mut outcome = self.shared.into_inner().outcome;
        outcome.progress.elapsed = self.resumed.0 + elapsed;
        if outcome.progress.bounds.is_within(self.limits.within) {
            outcome.limit = None;
        }
        outcome
    }
}

/// One thread's count for one piece of work.
pub struct NodeCounter<'a> {
    pub monitor: &'a Monitor<'a>,
    pub generated: u64,
    pub expanded: u64,
    /// The most nodes that it has held at once.
    pub stored: u64,
    /// These three end the piece of work without ending the search.
    pub budget: u64,
    pub pause_at: Option<Duration>,
    pub abandon: Option<&'a AtomicBool>,
    /// Whether its nodes also count towards the last [`Iteration`](super::Iteration).
    in_iteration: bool,
    next_poll: u64,
    reported: (u64, u64),
}

impl NodeCounter<'_> {
    /// Counts `children` more nodes, unless a limit forbids making them.
    #[inline(always)]
    pub fn allows(&mut self, children: u64) -> bool {
        let allowed = self.generated + children <= self.next_poll || self.poll(children);
        self.generated += if allowed { children } else { 0 };
        allowed
    }

    /// Asks the limits now.
    pub fn may_go_on(&mut self) -> bool {
        self.poll(1)
    }

    /// Counts nodes that have been made already, whatever the limits.
    #[cfg(feature = "gpu")]
    pub fn add_from_gpu(&mut self, generated: u32, expanded: u32) {
        self.generated += u64::from(generated);
        self.expanded += u64::from(expanded);
        self.monitor.progress().generated_on_gpu += u64::from(generated);
    }

    fn report(&mut self, progress: &mut Progress) {
        let generated = self.generated - self.reported.0;
        progress.generated += generated;
        progress.peak_stored = progress.peak_stored.max(self.stored);
        progress.expanded += self.expanded - self.reported.1;
        if let Some(iteration) = progress.iterations.last_mut().filter(|_| self.in_iteration) {
            iteration.generated += generated;
        }
        self.reported = (self.generated, self.expanded);
    }

    #[cold]
    fn poll(&mut self, children: u64) -> bool {
        let monitor = self.monitor;
        let mut shared = monitor.shared.lock();
        let now = monitor.elapsed();
        self.report(&mut shared.outcome.progress);
        let spent = shared.outcome.generated() - monitor.resumed.1;
        let nodes_left = monitor.limits.nodes.map_or(u64::MAX, |limit| limit.saturating_sub(spent));
        let reached = if monitor.cancel.iter().flatten().any(|flag| flag.load(Relaxed)) {
            Some(Limit::Cancelled)
        } else if monitor.limits.time.is_some_and(|limit| now >= limit) {
            Some(Limit::Time)
        } else {
            (children > nodes_left).then_some(Limit::Nodes)
        };
        shared.outcome.limit = shared.outcome.limit.or(reached);
        if let Shared {
            delay: Some((delay, paid)),
            outcome: Outcome { limit: limit @ None, .. },
            is_waiting_for_tables,
            ..
        } = &mut *shared
        {
            *is_waiting_for_tables = delay.pay(now.saturating_sub(mem::replace(paid, now)));
            *limit = is_waiting_for_tables.then_some(Limit::Cancelled);
        }
        if let Some(observer) = monitor.observer.filter(|_| now >= shared.next_report) {
            shared.next_report = now + TIME_BETWEEN_REPORTS;
            shared.outcome.progress.elapsed = monitor.resumed.0 + now;
            observer(&shared.outcome);
        }
        // A beam that runs beside an iteration may have met its bound.
        let is_needless = self.in_iteration && shared.outcome.progress.bounds.is_within(monitor.limits.within);
        let go_on = shared.outcome.limit.is_none()
            && !is_needless
            && self.generated + children <= self.budget
            && self.pause_at.is_none_or(|pause| now < pause)
            && !self.abandon.is_some_and(|flag| flag.load(Relaxed));
        self.next_poll = if go_on { self.budget.min(self.generated + NODES_BETWEEN_POLLS.min(nodes_left)) } else { 0 };
        go_on
    }
}

impl Drop for NodeCounter<'_> {
    fn drop(&mut self) {
        let monitor = self.monitor;
        self.report(&mut monitor.progress());
    }
}
