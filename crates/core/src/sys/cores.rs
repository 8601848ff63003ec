//! Threads: pools for builds, and a count of busy cores, so that a long search borrows just the idle ones.

use std::{
    fmt::Display,
    iter,
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    thread,
};

use crate::{Result, error};

pub const HAS_THREADS: bool = !cfg!(target_family = "wasm");

#[derive(Default)]
pub struct Cores {
    pub total: usize,
    busy: AtomicUsize,
}

/// One busy thread, until dropped.
pub struct Busy<'a>(&'a Cores);

impl Drop for Busy<'_> {
    fn drop(&mut self) {
        self.0.busy.fetch_sub(1, Relaxed);
    }
}

impl Cores {
    pub fn new(total: usize) -> Cores {
        Cores { total, busy: AtomicUsize::new(0) }
    }

    pub fn idle(&self) -> usize {
        self.total.saturating_sub(self.busy.load(Relaxed))
    }

    pub fn occupy(&self) -> Busy<'_> {
        self.busy.fetch_add(1, Relaxed);
        Busy(self)
    }

    fn borrow(&self) -> Option<Busy<'_>> {
        let one_more = |busy: usize| (busy < self.total).then_some(busy + 1);
        self.busy.fetch_update(Relaxed, Relaxed, one_more).ok().map(|_| Busy(self))
    }

    /// Calls `task` once on this thread, and once on each core that is idle now.
    pub fn on_each_idle(&self, task: impl Fn() + Sync) {
        thread::scope(|scope| {
            for busy in iter::from_fn(|| self.borrow()).collect::<Vec<_>>() {
                let _ = thread::Builder::new().spawn_scoped(scope, || {
                    let _busy = busy;
                    task();
                });
            }
            task();
        });
    }

    /// Calls `task` until it returns false, on this thread and on every core that is or falls idle.
    pub fn drain(&self, task: impl Fn() -> bool + Sync) {
        let drained = AtomicBool::new(false);
        let work = || {
            drained.fetch_or(!task(), Relaxed);
            !drained.load(Relaxed)
        };
        thread::scope(|scope| {
            loop {
                while let Some(busy) = (!drained.load(Relaxed)).then(|| self.borrow()).flatten() {
                    // A helper leaves when the core's owner is back at work.
                    let help = move || {
                        let _busy = busy;
                        while self.busy.load(Relaxed) <= self.total && work() {}
                    };
                    if thread::Builder::new().spawn_scoped(scope, help).is_err() {
                        break;
                    }
                }
                if !work() {
                    break;
                }
            }
        });
    }
}

/// Runs `work` with a rayon pool of its own, and blocks until it is done.
///
/// A caller that is itself a rayon worker would take other jobs while it waited for the pool, and those could want
/// a lock that it holds. So the waiting is left to a plain thread.
pub fn in_pool<T: Send>(threads: usize, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    // Rayon then runs everything on the caller's thread.
    if !HAS_THREADS {
        return work();
    }
    let unstarted = |cause: &dyn Display| error!(Io, "cannot start {threads} threads: {cause}");
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(|cause| unstarted(&cause))?;
    thread::scope(|scope| {
        let waiter = thread::Builder::new().spawn_scoped(scope, || pool.install(work)).map_err(|it| unstarted(&it))?;
        waiter.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
