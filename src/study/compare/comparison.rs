//! Runs every entrant on every board, and checks that they agree.

use std::{collections::BTreeMap, sync::atomic::AtomicBool};

use super::Entrant;
use crate::{
    Checkpoint, Error, ErrorKind, Limit, Outcome, Result,
    batch::{Job, Sink},
};

/// One entrant on one board.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// The heuristic's value for the board.
    pub estimate: f64,
    /// What the search came to, unless boards are only estimated.
    pub outcome: Option<Outcome>,
}

impl Run {
    /// The outcome, if it is optimal, or as good as a weighted search or a factor promises.
    pub fn finished(&self) -> Option<&Outcome> {
        self.outcome.as_ref().filter(|outcome| outcome.moves().is_some() && outcome.limit().is_none())
    }
}

/// A search that an earlier comparison ran to its end or its limit.
#[derive(Clone, Debug)]
pub struct SavedRun {
    pub(crate) checkpoint: Checkpoint,
    pub(crate) limit: Option<Limit>,
}

/// What one entrant made of one job.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Row<'a> {
    /// The job.
    pub job: &'a Job,
    /// The entrant.
    pub entrant: &'a Entrant,
    /// There is none for a job that is invalid or unsolvable.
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
#[derive(Debug)]
pub struct Comparison<'a> {
    pub(crate) entrants: &'a [Entrant],
    /// For each solvable board, a run of every entrant.
    pub(crate) boards: Vec<Vec<Run>>,
}

impl<'a> Comparison<'a> {
    /// Estimates every job with every entrant and, if it `solves`, searches it too. The sink hears each row, job by job.
    ///
    /// # Errors
    /// As [`Batch::solve`](crate::batch::Batch::solve), or if there is no entrant. It is a
    /// [`WrongResult`](ErrorKind::WrongResult) if one entrant proves a bound above another's solution.
    pub fn run<S: Sink<Row<'a>>>(
        entrants: &'a [Entrant],
        jobs: &'a [Job],
        solves: bool,
        sink: &mut S,
    ) -> Result<Self, S::Error> {
        Self::resume(entrants, jobs, solves.then_some(&BTreeMap::new()), sink)
    }

    /// As [`run`](Self::run), but takes the searches that are `saved`, by their rows' numbers, as they are. With `None`, it
    /// only estimates.
    ///
    /// # Errors
    /// As [`run`](Self::run), or if a saved search is of another board or heuristic.
    pub(crate) fn resume<S: Sink<Row<'a>>>(
        entrants: &'a [Entrant],
        jobs: &'a [Job],
        saved: Option<&BTreeMap<usize, SavedRun>>,
        sink: &mut S,
    ) -> Result<Self, S::Error> {
        let (first, count) = (entrants.first().ok_or(Error::invalid("there is nothing to compare"))?, entrants.len());
        let measure = |number: usize, unwanted: &AtomicBool| {
            let (job, entrant) = (&jobs[number / count], &entrants[number % count]);
            let run = job.solvable_task().map(|task| {
                let search = task.search(&entrant.solver).cancel(unwanted);
                let outcome = saved.map(|saved| match saved.get(&number) {
                    Some(SavedRun { checkpoint, limit }) => {
                        Ok(Outcome { limit: *limit, ..search.resume(checkpoint).restored()? })
                    }
                    None => search.solve(),
                });
                Ok(Run { estimate: search.cost_estimate()?, outcome: outcome.transpose()? })
            });
            Ok(Row { job, entrant, run: run.transpose()?, number })
        };
        let mut collector =
            Collector { sink, comparison: Comparison { entrants, boards: Vec::new() }, runs: Vec::new() };
        first.solver.in_order(0..jobs.len() * count, measure, &mut collector)?;
        Ok(collector.comparison)
    }

    /// Every run of the boards that all entrants have been through.
    pub fn runs(&self) -> impl Iterator<Item = &Run> {
        self.boards.iter().flatten()
    }

    pub(crate) fn runs_of(&self, entrant: usize) -> impl Iterator<Item = &Run> {
        self.boards.iter().map(move |runs| &runs[entrant])
    }

    /// By entrant, the outcomes of the boards that every entrant finished.
    pub(crate) fn common(&self) -> Vec<Vec<&Outcome>> {
        let finished = self.boards.iter().filter_map(|runs| runs.iter().map(Run::finished).collect());
        let by_board: Vec<Vec<&Outcome>> = finished.collect();
        (0..self.entrants.len()).map(|entrant| by_board.iter().map(|outcomes| outcomes[entrant]).collect()).collect()
    }
}

/// Passes rows on, and gathers them into whole boards.
struct Collector<'a, 's, S> {
    sink: &'s mut S,
    comparison: Comparison<'a>,
    /// Those of the board under way.
    runs: Vec<Run>,
}

impl<'a, S: Sink<Row<'a>>> Sink<Row<'a>> for Collector<'a, '_, S> {
    type Error = S::Error;

    fn take(&mut self, row: Row<'a>) -> Result<(), S::Error> {
        let (job, entrants) = (row.job, self.comparison.entrants);
        self.runs.extend(row.run.clone());
        self.sink.take(row)?;
        if self.runs.len() == entrants.len() {
            let runs = std::mem::take(&mut self.runs);
            refuse_disagreement(job, entrants, &runs)?;
            if !runs.iter().flat_map(|run| &run.outcome).any(|outcome| outcome.limit() == Some(Limit::Cancelled)) {
                self.comparison.boards.push(runs);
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
    let highest = outcomes().map(|(label, outcome)| (outcome.progress.lower_bound, label)).max();
    let shortest = outcomes().filter_map(|(label, outcome)| Some((outcome.progress.upper_bound()?, label))).min();
    if let (Some((bound, prover)), Some((length, finder)), Ok(task)) = (highest, shortest, &job.task)
        && bound > length
    {
        let [bound, length] = [bound, length].map(|units| task.problem.in_words(f64::from(units) / task.problem.scale));
        let fault =
            format!("the heuristics disagree on {}: {prover} needs {bound}, and {finder} {length}", task.board());
        return Err(Error::new(ErrorKind::WrongResult, fault).at(job.place()));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Board, Heuristic, HeuristicSpec, Position, Solver,
        batch::Task,
        study::{BoardGenerator, Configuration},
    };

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
        let jobs = [Job::new(1, "test", Task::new(&board, &goal.into(), &crate::Cost::SingleTile).unwrap())];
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
