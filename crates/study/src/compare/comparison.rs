//! Runs every entrant on every board, and checks that they agree.

use std::{
    collections::{BTreeMap, BTreeSet},
    iter, mem, slice,
    sync::{Arc, atomic::AtomicBool},
};

use taquin_core::{
    Checkpoint, Limit, Outcome, Result,
    batch::{Job, Sink, Task},
    error, invalid,
};

use super::{Entrant, Figures, Listing};

/// One entrant on one board.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// The heuristic's value for the board.
    pub estimate: f64,
    /// What the search came to, unless boards are only estimated.
    pub outcome: Option<Outcome>,
}

/// A search that an earlier comparison ran to its end or its limit.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct SavedRun {
    /// Where the search ended.
    pub checkpoint: Checkpoint,
    /// What stopped it, if it did not finish.
    pub limit: Option<Limit>,
}

/// What one entrant made of one job.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Row<'a> {
    /// The job.
    pub job: Arc<Job>,
    /// The entrant.
    pub entrant: &'a Entrant,
    /// The run, or `None` for a job that is invalid or unsolvable.
    pub run: Option<Run>,
    /// Its place among all the rows, from 0.
    pub number: usize,
}

/// The runs of several entrants over the same boards. The first entrant is the baseline.
///
/// ```
/// use taquin::{Cost, Goal, Solver, batch::{Job, Task}, study::{Comparison, Entrant}};
///
/// let jobs = [Job::new(1, "example", Task::new(&"867254301".parse()?, &Goal::BlankLast, &Cost::SingleTile)?)];
/// let entrant = |name: &str| Entrant::prepare(&name.parse()?, Solver::builder().tables_in_memory(), &jobs);
/// let entrants = [entrant("manhattan@plain")?, entrant("4-4")?];
/// let comparison = Comparison::run(&entrants, &jobs, true, &mut Vec::new())?;
/// assert!(comparison.summaries()[1].effort.as_ref().is_some_and(|effort| effort.node_ratio.mean < 0.1));
/// # Ok::<(), taquin::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Comparison {
    #[doc(hidden)]
    pub entrants: Vec<Listing>,
    /// A run of every entrant for each solvable board that they have all been through.
    #[doc(hidden)]
    pub runs: Vec<Figures>,
    /// For each of those boards: its optimal cost, if an entrant has proved it or the input states it.
    #[doc(hidden)]
    pub optima: Vec<Option<f64>>,
    /// How many solvable boards there are. It is more than those if the comparison was interrupted.
    #[doc(hidden)]
    pub boards_in_all: usize,
    /// How many boards of stored rows have no figures from every entrant.
    #[doc(hidden)]
    pub boards_left_out: usize,
    /// The fields that some stored rows do not have.
    #[doc(hidden)]
    pub lacking: BTreeSet<&'static str>,
}

impl Comparison {
    /// Estimates every job with every entrant and, if it `solves`, searches it too. The sink hears each row, job by job.
    ///
    /// # Errors
    /// As [`Batch::solve`](taquin_core::batch::Batch::solve), or if there is no entrant. It is a
    /// [`WrongResult`](taquin_core::ErrorKind::WrongResult) if one entrant proves a bound above another's solution.
    pub fn run<'a, S: Sink<Row<'a>>>(
        entrants: &'a [Entrant],
        jobs: &[Job],
        solves: bool,
        sink: &mut S,
    ) -> Result<Self, S::Error> {
        let solvable = jobs.iter().filter_map(Job::solvable_task).count();
        let jobs = jobs.to_vec();
        Self::resume(entrants, jobs.into_iter(), solvable, solves.then_some(&BTreeMap::new()), sink)
    }

    /// Every run of the boards that all entrants have been through.
    pub fn runs(&self) -> impl Iterator<Item = &Figures> {
        self.runs.iter()
    }
}

#[doc(hidden)]
impl Comparison {
    /// As [`run`](Self::run), for a stream of jobs of which so many are solvable. It takes the searches that are
    /// `saved`, by their rows' numbers, as they are. With `None`, it only estimates.
    pub fn resume<'a, S: Sink<Row<'a>>>(
        entrants: &'a [Entrant],
        jobs: impl Iterator<Item = Job> + Send + 'static,
        boards_in_all: usize,
        saved: Option<&BTreeMap<usize, SavedRun>>,
        sink: &mut S,
    ) -> Result<Self, S::Error> {
        let first = entrants.first().ok_or(invalid!("there is nothing to compare"))?;
        let count = entrants.len();
        let measure = |(number, job): (usize, Arc<Job>), unwanted: &AtomicBool| {
            let entrant = &entrants[number % count];
            let run =
                job.solvable_task().map(|task| entrant.run(task, saved.map(|saved| saved.get(&number)), unwanted));
            Ok(Row { run: run.transpose()?, job, entrant, number })
        };
        let comparison =
            Comparison { entrants: entrants.iter().map(Listing::of).collect(), boards_in_all, ..Self::default() };
        let mut collector = Collector { sink, entrants, comparison, runs: Vec::new() };
        let rows = jobs.flat_map(move |job| iter::repeat_n(Arc::new(job), count)).enumerate();
        first.solver.in_order(rows, measure, &mut collector)?;
        Ok(collector.comparison)
    }

    pub fn add_board(&mut self, runs: impl Iterator<Item = Figures>, stated_optimum: Option<f64>) {
        let first = self.runs.len();
        self.runs.extend(runs);
        self.optima
            .push(self.runs[first..].iter().find(|run| run.is_optimal).and_then(|run| run.cost).or(stated_optimum));
    }

    pub fn runs_of(&self, entrant: usize) -> impl Iterator<Item = &Figures> {
        self.runs.iter().skip(entrant).step_by(self.entrants.len())
    }

    /// The runs and any optimum of each board that every entrant finished.
    pub fn common(&self) -> impl Iterator<Item = (&[Figures], Option<f64>)> + Clone {
        let boards = self.runs.chunks(self.entrants.len()).zip(self.optima.iter().copied());
        boards.filter(|(runs, _)| runs.iter().all(|run| run.cost.is_some()))
    }
}

impl Entrant {
    /// With no `saved`, it only estimates. Otherwise it searches, unless an earlier comparison has.
    fn run(&self, task: &Task, saved: Option<Option<&SavedRun>>, unwanted: &AtomicBool) -> Result<Run> {
        let search = task.search(&self.solver).cancel(unwanted);
        let outcome = saved.map(|saved| {
            let Some(SavedRun { checkpoint, limit }) = saved else { return search.solve() };
            search.restored(checkpoint, *limit)?.map_or_else(|| search.solve(), Ok)
        });
        let estimate = match &self.guide {
            Some(guide) => guide(slice::from_ref(task.board()))?.first().copied().unwrap_or(f64::NAN),
            None => search.cost_estimate()?,
        };
        Ok(Run { estimate, outcome: outcome.transpose()? })
    }
}

/// Passes rows on, and gathers them into whole boards.
struct Collector<'a, 's, S> {
    sink: &'s mut S,
    entrants: &'a [Entrant],
    comparison: Comparison,
    /// The runs of the board under way.
    runs: Vec<Run>,
}

impl<'a, S: Sink<Row<'a>>> Sink<Row<'a>> for Collector<'a, '_, S> {
    type Error = S::Error;

    fn take(&mut self, row: Row<'a>) -> Result<(), S::Error> {
        let job = row.job.clone();
        self.runs.extend(row.run.clone());
        self.sink.take(row)?;
        if self.runs.len() == self.entrants.len() {
            let runs = mem::take(&mut self.runs);
            refuse_disagreement(&job, self.entrants, &runs)?;
            if !runs.iter().flat_map(|run| &run.outcome).any(|outcome| outcome.limit() == Some(Limit::Cancelled)) {
                let stated = job.solvable_task().and_then(|task| task.claimed_length).map(f64::from);
                self.comparison
                    .add_board(runs.iter().map(|run| Figures::new(run.estimate, run.outcome.as_ref())), stated);
            }
        }
        Ok(())
    }

    fn tick(&mut self) -> Result<(), S::Error> {
        self.sink.tick()
    }
}

/// No run may prove a bound above another's solution.
fn refuse_disagreement(job: &Job, entrants: &[Entrant], runs: &[Run]) -> Result<()> {
    let outcomes =
        || entrants.iter().zip(runs).filter_map(|(entrant, run)| Some((&entrant.label, run.outcome.as_ref()?)));
    let highest = outcomes().map(|(label, outcome)| (outcome.bounds_in_units().0, label)).max();
    let shortest = outcomes().filter_map(|(label, outcome)| Some((outcome.bounds_in_units().1?, label))).min();
    if let (Some((bound, prover)), Some((length, finder)), Ok(task)) = (highest, shortest, &job.task)
        && bound > length
    {
        let [bound, length] =
            [bound, length].map(|units| task.problem.in_words(task.problem.unit().cost(units as f64)));
        let fault = error!(
            WrongResult,
            "the heuristics disagree on {}: {prover} needs {bound}, and {finder} {length}",
            task.board()
        );
        return Err(fault.at(job.place()));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use taquin_core::{Board, Heuristic, HeuristicSpec, Position, Solver, batch::Task};

    use super::*;
    use crate::{BoardGenerator, Configuration};

    struct Thrice;

    impl Heuristic for Thrice {
        fn estimate(&self, position: &Position) -> u32 {
            3 * position.tiles().map(|(cell, home)| position.shape().distance(cell, home)).sum::<u32>()
        }
    }

    #[test]
    fn heuristics_that_disagree_on_a_length_are_an_error_that_names_the_board() {
        let goal: Board = "1 2 3/4 5 6/7 8 0".parse().unwrap();
        let board = BoardGenerator::new(&goal, 1).uniform();
        let jobs = [Job::new(1, "test", Task::new(&board, &goal.into(), &taquin_core::Cost::SingleTile).unwrap())];
        let entrants = [("manhattan".parse().unwrap(), u64::MAX), (HeuristicSpec::custom("thrice", Thrice), 0)].map(
            |(heuristic, nodes)| {
                Entrant::prepare(&Configuration::from(heuristic), Solver::builder().plain().node_limit(nodes), &jobs)
                    .unwrap()
            },
        );
        let error = Comparison::run(&entrants, &jobs, true, &mut Vec::new()).unwrap_err();
        assert!(error.to_string().contains(&format!("disagree on {board}")), "{error}");
    }
}
