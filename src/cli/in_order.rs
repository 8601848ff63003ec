//! Works on a stream of jobs in parallel and hands the results over in order, in bounded memory.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::{
        Arc, Condvar, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Duration,
};

use anyhow::Result;

/// The reader sleeps at this many waiting jobs, and until half are gone, so that it seldom takes a core.
const READ_AHEAD: usize = 512;
/// How far workers may run ahead of a slow job.
const WINDOW: usize = 4096;
const TICK: Duration = Duration::from_millis(50);
/// A search recurses once for each move, and a 16x16 board takes thousands.
const STACK_BYTES: usize = 32 << 20;

pub trait Sink<T>: Send {
    fn take(&mut self, result: T) -> Result<()>;

    /// Called every 50 ms, and whenever all the input so far is answered.
    fn tick(&mut self) -> Result<()>;
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Inbox<J> {
    state: Mutex<Waiting<J>>,
    filled: Condvar,
    drained: Condvar,
}

struct Waiting<J> {
    jobs: VecDeque<J>,
    taken: usize,
    is_complete: bool,
}

/// Marks the input complete however the reader ends.
struct Feeder<J>(Arc<Inbox<J>>);

impl<J> Drop for Feeder<J> {
    fn drop(&mut self) {
        lock(&self.0.state).is_complete = true;
        self.0.filled.notify_all();
    }
}

impl<J> Inbox<J> {
    fn feed(&self, jobs: impl Iterator<Item = J>) {
        for job in jobs {
            let mut state = lock(&self.state);
            state.jobs.push_back(job);
            if state.jobs.len() <= 64 {
                self.filled.notify_one();
            }
            if state.jobs.len() == READ_AHEAD {
                drop(self.drained.wait_while(state, |state| state.jobs.len() > READ_AHEAD / 2));
            }
        }
    }

    fn take(&self, cancel: &AtomicBool) -> Option<(usize, J)> {
        let mut state = lock(&self.state);
        while !cancel.load(Ordering::Relaxed) {
            if let Some(job) = state.jobs.pop_front() {
                if state.jobs.len() == READ_AHEAD / 2 {
                    self.drained.notify_one();
                }
                state.taken += 1;
                return Some((state.taken - 1, job));
            }
            if state.is_complete {
                break;
            }
            state = self.filled.wait_timeout(state, TICK).unwrap_or_else(PoisonError::into_inner).0;
        }
        None
    }

    fn is_all_taken(&self, count: usize) -> bool {
        let state = lock(&self.state);
        state.jobs.is_empty() && state.taken == count
    }
}

struct Outbox<'a, T, S> {
    sink: &'a mut S,
    early: BTreeMap<usize, T>,
    given: usize,
    failure: Result<()>,
}

impl<T, S: Sink<T>> Outbox<'_, T, S> {
    /// After a failure the sink hears nothing more, and the work is cancelled.
    fn tell(&mut self, cancel: &AtomicBool, call: impl FnOnce(&mut S) -> Result<()>) {
        if self.failure.is_ok() {
            self.failure = call(self.sink);
            cancel.fetch_or(self.failure.is_err(), Ordering::Relaxed);
        }
    }
}

/// Once `cancel` is raised no job starts, and the results of those under way are still handed over.
pub fn run<J: Send + 'static, T: Send>(
    jobs: impl Iterator<Item = J> + Send + 'static,
    threads: usize,
    cancel: &AtomicBool,
    work: impl Fn(J) -> T + Sync,
    sink: &mut impl Sink<T>,
) -> Result<()> {
    let state = Mutex::new(Waiting { jobs: VecDeque::new(), taken: 0, is_complete: false });
    let inbox = Arc::new(Inbox { state, filled: Condvar::new(), drained: Condvar::new() });
    // It is never joined after an interrupt, when it may be waiting for input that will not come.
    let feeder = Feeder(inbox.clone());
    let reader = thread::Builder::new().spawn(move || feeder.0.feed(jobs))?;
    let outbox = Mutex::new(Outbox { sink, early: BTreeMap::new(), given: 0, failure: Ok(()) });
    let moved_on = Condvar::new();
    let worker = || {
        while let Some((number, job)) = inbox.take(cancel) {
            let result = work(job);
            let mut outbox = lock(&outbox);
            let was_full = outbox.early.len() >= WINDOW;
            outbox.early.insert(number, result);
            while let (given, Some(first)) = (outbox.given, outbox.early.first_entry())
                && *first.key() == given
            {
                let result = first.remove();
                outbox.given += 1;
                outbox.tell(cancel, |sink| sink.take(result));
            }
            if inbox.is_all_taken(outbox.given) {
                outbox.tell(cancel, Sink::tick);
            }
            if was_full || outbox.early.len() + 1 == WINDOW {
                moved_on.notify_all();
            }
            drop(moved_on.wait_while(outbox, |outbox| outbox.early.len() >= WINDOW));
        }
    };
    thread::scope(|scope| {
        let (alive, ended) = std::sync::mpsc::channel::<()>();
        for _ in 0..threads {
            let alive = alive.clone();
            let spawned = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                let _alive = alive;
                worker();
            });
            lock(&outbox).tell(cancel, |_| Ok(spawned.map(drop)?));
        }
        drop(alive);
        while ended.recv_timeout(TICK) == Err(std::sync::mpsc::RecvTimeoutError::Timeout) {
            lock(&outbox).tell(cancel, Sink::tick);
        }
    });
    let mut outbox = lock(&outbox);
    outbox.tell(cancel, Sink::tick);
    std::mem::replace(&mut outbox.failure, Ok(()))?;
    anyhow::ensure!(cancel.load(Ordering::Relaxed) || reader.join().is_ok(), "reading the input failed");
    Ok(())
}
