//! Counts nodes and enforces limits. Threads count alone in a [`Meter`], and report to the board's [`Watch`]
//! every few thousand nodes.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering},
    },
    time::Duration,
};

use parking_lot::Mutex;

use super::{Bounds, Limit, Outcome, Progress, Rent, Traced, Tracer};
use crate::sys::Instant;

const NODES_BETWEEN_POLLS: u64 = 1 << 12;
const TIME_BETWEEN_REPORTS: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Debug, Default)]
#[doc(hidden)]
pub struct Limits {
    pub time: Option<Duration>,
    pub nodes: Option<u64>,
    pub memory: Option<u64>,
    /// The search ends once its solution is proved to cost at most this many times the optimum.
    pub within: Option<f64>,
}

pub(crate) type Observer<'a> = &'a (dyn Fn(&Outcome) + Sync);

/// The shared record of one board's search.
pub(crate) struct Watch<'a> {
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

struct Shared {
    outcome: Outcome,
    next_report: Duration,
    /// While the search goes without its tables: their rent, and the time up to which it is paid.
    rent: Option<(Arc<Rent>, Duration)>,
    is_waiting_for_tables: bool,
}

impl<'a> Watch<'a> {
    pub fn new(
        outcome: Outcome,
        limits: Limits,
        cancel: [Option<&'a AtomicBool>; 2],
        observer: Option<Observer<'a>>,
    ) -> Watch<'a> {
        let resumed = (outcome.elapsed(), outcome.generated());
        let shared =
            Mutex::new(Shared { outcome, next_report: TIME_BETWEEN_REPORTS, rent: None, is_waiting_for_tables: false });
        Watch {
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

    /// A watch with a record of its own, which stops when this one's time is up or it is cancelled.
    pub fn unrecorded(&self) -> Watch<'a> {
        let time = self.limits.time.map(|limit| limit.saturating_sub(self.elapsed()));
        Watch::new(Outcome::default(), Limits { time, ..Limits::default() }, self.cancel, None)
    }

    /// Reads or changes the record, under its lock.
    pub fn with<R>(&self, work: impl FnOnce(&mut Progress) -> R) -> R {
        work(&mut self.shared.lock().outcome.progress)
    }

    /// Reads or changes the bounds, under the record's lock.
    pub fn bounds<R>(&self, work: impl FnOnce(&mut Bounds) -> R) -> R {
        self.with(|progress| work(&mut progress.bounds))
    }

    pub fn traced_by(self, tracer: Option<Tracer>) -> Self {
        Watch { tracer: tracer.map(Some).map(Mutex::new), ..self }
    }

    /// Adds an expansion to the trace, if there is one.
    #[inline(always)]
    pub fn trace(&self, node: impl FnOnce() -> Traced) {
        if let Some(tracer) = &self.tracer {
            tracer.lock().take_if(|tracer| tracer.add(node()).is_break());
        }
    }

    /// The time that this run has spent searching.
    pub fn elapsed(&self) -> Duration {
        self.started.elapsed().saturating_sub(Duration::from_nanos(self.off_the_clock.load(Ordering::Relaxed)))
    }

    /// Does work that is no part of the search, such as loading tables.
    pub fn off_the_clock<R>(&self, work: impl FnOnce() -> R) -> R {
        let (started, result) = (Instant::now(), work());
        self.off_the_clock.fetch_add(started.elapsed().as_nanos() as u64, Ordering::Relaxed);
        result
    }

    /// Runs a search that pays any `rent` with its time. If that runs out first, the search is stopped, and this gives
    /// `None`. Its bounds stand then, and its forecasts, which were for a weaker heuristic, are forgotten.
    pub fn renting<R>(&self, rent: Option<Arc<Rent>>, search: impl FnOnce() -> R) -> Option<R> {
        self.shared.lock().rent = rent.map(|rent| (rent, self.elapsed()));
        let (result, mut shared) = (search(), self.shared.lock());
        shared.rent.take().into_iter().for_each(|(rent, paid)| rent.pay(self.elapsed().saturating_sub(paid)));
        if !std::mem::take(&mut shared.is_waiting_for_tables) {
            return Some(result);
        }
        let Outcome { progress, limit, .. } = &mut shared.outcome;
        (*limit, progress.iterations, progress.units, progress.predicted, progress.beam_width) = Default::default();
        None
    }

    /// Whether the solution is as good as it was asked to be, and that is proved.
    pub fn is_settled(&self) -> bool {
        self.with(|progress| progress.bounds.is_within(self.limits.within))
    }

    /// What has stopped the search, if anything has.
    pub fn limit(&self) -> Option<Limit> {
        self.shared.lock().outcome.limit
    }

    pub fn stop(&self, limit: Limit) {
        self.shared.lock().outcome.limit.get_or_insert(limit);
    }

    pub fn meter(&self) -> Meter<'_> {
        let (pause_at, abandon, in_iteration) = (None, None, false);
        let (generated, expanded, next_poll, reported) = (0, 0, 0, (0, 0));
        Meter {
            watch: self,
            generated,
            expanded,
            stored: 0,
            budget: u64::MAX,
            pause_at,
            abandon,
            in_iteration,
            next_poll,
            reported,
        }
    }

    /// A meter whose nodes count towards the iteration under way, and which stops at `pause_at`.
    pub fn iteration_meter(&self, pause_at: Option<Duration>) -> Meter<'_> {
        let mut meter = self.meter();
        (meter.in_iteration, meter.pause_at) = (true, pause_at);
        meter
    }

    pub fn finish(self) -> Outcome {
        let (elapsed, mut outcome) = (self.elapsed(), self.shared.into_inner().outcome);
        outcome.progress.elapsed = self.resumed.0 + elapsed;
        if outcome.progress.bounds.is_within(self.limits.within) {
            outcome.limit = None;
        }
        outcome
    }
}

/// One thread's count for one piece of work.
pub(crate) struct Meter<'a> {
    watch: &'a Watch<'a>,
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

impl Meter<'_> {
    /// Counts `children` more nodes, unless a limit forbids making them.
    #[inline(always)]
    pub fn allows(&mut self, children: u64) -> bool {
        let allowed = self.generated + children <= self.next_poll || self.poll(children);
        self.generated += if allowed { children } else { 0 };
        allowed
    }

    /// Reads or changes the bounds of its search.
    pub fn bounds<R>(&self, work: impl FnOnce(&mut Bounds) -> R) -> R {
        self.watch.bounds(work)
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
        self.watch.with(|progress| progress.generated_on_gpu += u64::from(generated));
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
        let watch = self.watch;
        let (mut shared, now) = (watch.shared.lock(), watch.elapsed());
        self.report(&mut shared.outcome.progress);
        let spent = shared.outcome.generated() - watch.resumed.1;
        let nodes_left = watch.limits.nodes.map_or(u64::MAX, |limit| limit.saturating_sub(spent));
        let limits = [
            (Limit::Cancelled, watch.cancel.iter().flatten().any(|flag| flag.load(Ordering::Relaxed))),
            (Limit::Time, watch.limits.time.is_some_and(|limit| now >= limit)),
            (Limit::Nodes, children > nodes_left),
        ];
        let reached = limits.into_iter().find_map(|(limit, reached)| reached.then_some(limit));
        shared.outcome.limit = shared.outcome.limit.or(reached);
        if let Shared {
            rent: Some((rent, paid)),
            outcome: Outcome { limit: limit @ None, .. },
            is_waiting_for_tables,
            ..
        } = &mut *shared
        {
            rent.pay(now.saturating_sub(std::mem::replace(paid, now)));
            *is_waiting_for_tables = rent.has_run_out();
            *limit = is_waiting_for_tables.then_some(Limit::Cancelled);
        }
        if let Some(observer) = watch.observer.filter(|_| now >= shared.next_report) {
            shared.next_report = now + TIME_BETWEEN_REPORTS;
            shared.outcome.progress.elapsed = watch.resumed.0 + now;
            observer(&shared.outcome);
        }
        // A beam that runs beside an iteration may have met its bound.
        let is_needless = self.in_iteration && shared.outcome.progress.bounds.is_within(watch.limits.within);
        let go_on = shared.outcome.limit.is_none()
            && !is_needless
            && self.generated + children <= self.budget
            && self.pause_at.is_none_or(|pause| now < pause)
            && !self.abandon.is_some_and(|flag| flag.load(Ordering::Relaxed));
        self.next_poll = if go_on { self.budget.min(self.generated + NODES_BETWEEN_POLLS.min(nodes_left)) } else { 0 };
        go_on
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        let watch = self.watch;
        watch.with(|progress| self.report(progress));
    }
}
