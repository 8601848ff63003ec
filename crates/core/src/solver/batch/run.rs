//! A batch of boards under way.

use std::{collections::BTreeMap, time::Duration};

use parking_lot::Mutex;

use super::{Answer, Job, Sink, Wanted};
use crate::{Checkpoint, Error, Outcome, Problem, Solver};

/// Solves a stream of jobs, and tells how the long searches among them stand.
#[derive(Debug)]
pub struct Batch<'a> {
    #[doc(hidden)]
    pub solver: &'a Solver,
    wanted: Wanted,
    /// By a job's index: where its search is to go on.
    #[doc(hidden)]
    pub checkpoints: BTreeMap<u64, Checkpoint>,
    /// Whether every finished search is kept in `searches` until its answer is known to be written.
    #[doc(hidden)]
    pub is_saved: bool,
    /// By a job's index: the outcome so far, and whether its search is still running.
    searches: Mutex<BTreeMap<u64, (Outcome, bool)>>,
}

impl<'a> Batch<'a> {
    /// A batch that has not started.
    pub fn new(solver: &'a Solver, wanted: Wanted) -> Self {
        Batch { solver, wanted, checkpoints: BTreeMap::new(), is_saved: false, searches: Mutex::default() }
    }

    /// Answers every job, in order, and in memory that does not grow with their number.
    ///
    /// An answer never waits for the next job to arrive. Once the solver is cancelled no job starts, and the answers of
    /// those under way are still handed over.
    ///
    /// # Errors
    /// As [`Solver::prepare`], or the sink's. A fault of one board is no error: it goes into that board's answer.
    pub fn solve<S: Sink<Answer>>(
        &self,
        jobs: impl Iterator<Item = Job> + Send + 'static,
        sink: &mut S,
    ) -> Result<(), S::Error> {
        self.solve_and(jobs, |answer| answer, sink)
    }
}

#[doc(hidden)]
impl<'a> Batch<'a> {
    /// The same, but each answer goes through `finish` on the thread that found it. Only one thread at a time is in the
    /// sink, so any work left to the sink limits how many cores a batch can use.
    pub fn solve_and<T: Send, S: Sink<T>>(
        &self,
        jobs: impl Iterator<Item = Job> + Send + 'static,
        finish: impl Fn(Answer) -> T + Sync,
        sink: &mut S,
    ) -> Result<(), S::Error> {
        let answer = |job: Job, unwanted: &_| -> Result<Answer, Error> {
            let stands = job.stored.as_ref().is_some_and(|stored| stored.stands);
            let (index, Ok(task), false) = (job.index, job.task.clone(), stands) else {
                return Ok(Answer::unsearched(job));
            };
            let observer = |outcome: &Outcome| _ = self.searches.lock().insert(index, (outcome.clone(), true));
            let search = task.search(self.solver).observe(&observer).cancel(unwanted);
            let search = self.checkpoints.get(&index).map_or(search, |checkpoint| search.resume(checkpoint));
            let answer = Answer::find(search, job, self.wanted)?;
            if self.is_saved {
                self.searches.lock().insert(index, (answer.outcome.clone(), false));
            } else {
                self.searches.lock().remove(&index);
            }
            Ok(answer)
        };
        self.solver.in_order(jobs, |job, unwanted| answer(job, unwanted).map(&finish), sink)
    }

    /// Refuses jobs that would give nothing in place of an output's old answers: one that the options do not suit, or
    /// only invalid ones.
    pub fn check_replacing(&self, jobs: impl Iterator<Item = Job>) -> Result<(), Error> {
        let mut last = None::<Problem>;
        let mut first_fault = None;
        for job in jobs {
            match &job.task {
                Ok(task) if last.as_ref().is_some_and(|last| last.rules() == task.problem.rules()) => {}
                Ok(task) => {
                    task.search(self.solver).check().map_err(|misfit| misfit.at(job.place()))?;
                    last = Some(task.problem.clone());
                }
                Err(_) => first_fault = first_fault.or(job.fault()),
            }
        }
        first_fault.filter(|_| last.is_none()).map_or(Ok(()), Err)
    }

    /// The index and the outcome so far of the first job that has been searched for at least this long.
    pub fn long_search(&self, at_least: Duration) -> Option<(u64, Outcome)> {
        let searches = self.searches.lock();
        let long = searches.iter().find(|(_, (outcome, is_running))| *is_running && outcome.elapsed() >= at_least);
        long.map(|(&index, (outcome, _))| (index, outcome.clone()))
    }

    /// Forgets the searches of the first `written` jobs, and gives a checkpoint of each later one that has done any work.
    pub fn checkpoints_after(&self, written: u64) -> Vec<(u64, Checkpoint)> {
        let mut searches = self.searches.lock();
        *searches = searches.split_off(&(written + 1));
        let worked = searches.iter().filter(|(_, (outcome, _))| outcome.generated() > 0);
        worked.map(|(&index, (outcome, _))| (index, outcome.checkpoint())).collect()
    }
}
