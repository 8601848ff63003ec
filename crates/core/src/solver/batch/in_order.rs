//! Works on a stream of jobs in parallel and hands the results over in order, in bounded memory.

use std::{
    collections::BTreeMap,
    iter,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
    time::Duration,
};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded};
use parking_lot::{Condvar, Mutex};

use crate::{Error, Solver, error, sys::HAS_THREADS};

/// How many jobs may wait for a worker.
const READ_AHEAD: usize = 1024;
/// Once the reader is that far ahead, it rests until half are taken, for these microseconds at a time. Otherwise a
/// worker would have to wake it for every job.
const READERS_RESTS: [u64; 6] = [100, 200, 400, 800, 1600, 3200];
/// How far workers may run ahead of a slow job.
const WINDOW: usize = 4096;
const TICK: Duration = Duration::from_millis(50);

/// Takes results in the order of their jobs. A `Vec` is a sink that keeps them all.
pub trait Sink<T>: Send {
    /// Any error stops the work, and is returned.
    type Error: From<Error> + Send;

    /// Takes the next result.
    ///
    /// # Errors
    /// If the result cannot be written, say.
    fn take(&mut self, result: T) -> Result<(), Self::Error>;

    /// Is called every 50 ms, and whenever all the input so far is answered. It is the time to flush.
    ///
    /// # Errors
    /// As [`take`](Self::take).
    fn tick(&mut self) -> Result<(), Self::Error> {
        Ok(())
    }
}

impl<T: Send> Sink<T> for Vec<T> {
    type Error = Error;

    fn take(&mut self, result: T) -> Result<(), Error> {
        self.push(result);
        Ok(())
    }
}

/// Puts results back in order.
struct Outbox<'a, T, S: Sink<T>> {
    sink: &'a mut S,
    /// Results that wait for an earlier one.
    early: BTreeMap<usize, Result<T, Error>>,
    given: usize,
    failure: Result<(), S::Error>,
    has_failed: &'a AtomicBool,
}

impl<T, S: Sink<T>> Outbox<'_, T, S> {
    /// After a failure the sink hears nothing more.
    fn tell(&mut self, call: impl FnOnce(&mut S) -> Result<(), S::Error>) {
        if self.failure.is_ok() {
            self.failure = call(self.sink);
            self.has_failed.store(self.failure.is_err(), Relaxed);
        }
    }

    fn add(&mut self, number: usize, result: Result<T, Error>) {
        if number != self.given {
            self.early.insert(number, result);
            return;
        }
        let mut next = Some(result);
        while let Some(result) = next {
            self.given += 1;
            self.tell(|sink| sink.take(result?));
            next = self.early.remove(&self.given);
        }
    }
}

fn unstarted(cause: std::io::Error) -> Error {
    error!(Io, "cannot start a thread: {cause}")
}

/// Numbers the jobs and sends them, until there are no more or no worker is left.
fn feed<J>(jobs: impl Iterator<Item = J>, feeder: &Sender<(usize, J)>) {
    for job in jobs.enumerate() {
        let is_far_ahead = feeder.is_full();
        if feeder.send(job).is_err() {
            return;
        }
        if is_far_ahead {
            let rests = READERS_RESTS.into_iter().take_while(|_| feeder.len() > READ_AHEAD / 2);
            rests.map(Duration::from_micros).for_each(thread::sleep);
        }
    }
}

/// The next job, or `None` once there are no more or `is_stopped`.
fn next_job<J>(inbox: &Receiver<J>, is_stopped: impl Fn() -> bool) -> Option<J> {
    while !is_stopped() {
        match inbox.recv_timeout(TICK) {
            Err(RecvTimeoutError::Timeout) => {}
            received => return received.ok(),
        }
    }
    None
}

impl Solver {
    /// Calls `work` for each job, on all of this solver's threads, and gives the results to `sink` in order.
    ///
    /// Jobs are read on a thread of their own, so a job's result never waits for the next job to arrive. Once the
    /// solver is cancelled no job starts, and the results of those under way are still handed over. The flag that
    /// `work` gets is raised when its result is no longer wanted; pass it to [`Search::cancel`](crate::Search::cancel).
    ///
    /// # Errors
    /// The first error of `work` or of the sink.
    #[doc(hidden)]
    pub fn in_order<J: Send + 'static, T: Send, S: Sink<T>>(
        &self,
        jobs: impl Iterator<Item = J> + Send + 'static,
        work: impl Fn(J, &AtomicBool) -> Result<T, Error> + Sync,
        sink: &mut S,
    ) -> Result<(), S::Error> {
        if !HAS_THREADS {
            let unwanted = AtomicBool::new(false);
            jobs.take_while(|_| !self.is_cancelled()).try_for_each(|job| sink.take(work(job, &unwanted)?))?;
            return sink.tick();
        }
        let (feeder, inbox) = bounded(READ_AHEAD);
        // The reading thread is not joined after a stop, when it may be waiting for input that will not come.
        let reader = thread::Builder::new().spawn(move || feed(jobs, &feeder));
        let reader = reader.map_err(unstarted)?;
        let has_failed = AtomicBool::new(false);
        let moved_on = Condvar::new();
        let is_stopped = || self.is_cancelled() || has_failed.load(Relaxed);
        let outbox =
            Mutex::new(Outbox { sink, early: BTreeMap::new(), given: 0, failure: Ok(()), has_failed: &has_failed });
        let worker = || {
            while let Some((number, job)) = next_job(&inbox, is_stopped) {
                let result = work(job, &has_failed);
                let mut outbox = outbox.lock();
                outbox.add(number, result);
                if inbox.is_empty() && outbox.early.is_empty() {
                    outbox.tell(S::tick);
                }
                moved_on.notify_all();
                moved_on.wait_while(&mut outbox, |outbox| outbox.early.len() >= WINDOW);
            }
        };
        thread::scope(|scope| {
            // Nothing is sent: the channel closes when the last worker ends.
            let (alive, ended) = bounded::<()>(0);
            for alive in iter::repeat_n(alive, self.threads()) {
                let spawned = thread::Builder::new().spawn_scoped(scope, move || (worker(), drop(alive)));
                outbox.lock().tell(|_| Ok(spawned.map(drop).map_err(unstarted)?));
            }
            while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                outbox.lock().tell(S::tick);
            }
        });
        let mut outbox = outbox.into_inner();
        outbox.tell(S::tick);
        if !is_stopped() {
            reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
        outbox.failure
    }
}
