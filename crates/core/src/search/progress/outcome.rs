//! A search's result, as its caller sees it.

use std::time::Duration;

use super::{Checkpoint, Iteration, Progress};
use crate::{
    Move, Problem, choice,
    puzzle::{Unit, Units},
    words,
};

choice! {
    /// How far a board is settled.
    #[non_exhaustive]
    pub enum Status {
        /// The board has a solution, proved cheapest.
        Optimal,
        /// No moves reach the goal.
        Unsolvable,
        /// The board has a solution, not proved shortest.
        Bounded,
        /// The board has no solution yet.
        Limit,
    }
}

choice! {
    /// What stopped a search before its proof.
    #[non_exhaustive]
    pub enum Limit {
        /// The time limit.
        Time,
        /// The node limit.
        Nodes,
        /// The memory limit of a search that keeps the boards that it has seen.
        Memory,
        /// The cancel flag.
        #[strum(serialize = "interrupt")]
        Cancelled,
        /// The width of a beam, which has lost every path to the goal.
        Width,
    }
}

/// The answer for one board, or, to an [observer](crate::Search::observe), the answer so far.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub(crate) progress: Progress,
    pub(crate) unsolvable: bool,
    pub(crate) limit: Option<Limit>,
    /// Tells this board, goal and method from others.
    pub(crate) subject: u32,
}

impl Outcome {
    /// How far the board is settled.
    pub fn status(&self) -> Status {
        match self.moves() {
            _ if self.unsolvable => Status::Unsolvable,
            None => Status::Limit,
            Some(_) if self.progress.bounds.is_optimal() => Status::Optimal,
            Some(_) => Status::Bounded,
        }
    }

    /// The blank's moves in the best solution found.
    pub fn moves(&self) -> Option<&[Move]> {
        self.progress.bounds.best()
    }

    /// The single-tile moves in that solution, whatever its cost.
    pub fn length(&self) -> Option<u32> {
        self.moves().map(|moves| moves.len() as u32)
    }

    /// What that solution costs in the metric or cost in use.
    pub fn cost(&self) -> Option<f64> {
        self.moves().map(|moves| self.problem().map_or(moves.len() as f64, |problem| problem.cost_of(moves)))
    }

    /// No solution costs less than this.
    pub fn cost_lower_bound(&self) -> f64 {
        self.cost()
            .filter(|_| self.progress.bounds.is_optimal())
            .unwrap_or_else(|| self.in_cost(self.progress.bounds.lower()))
    }

    /// No solution is shorter than this. For another cost, it is [`cost_lower_bound`](Self::cost_lower_bound) rounded down.
    pub fn lower_bound(&self) -> u32 {
        self.in_cost(self.progress.bounds.lower()) as u32
    }

    /// The heuristic's value for the board, rounded down.
    pub fn estimate(&self) -> u32 {
        self.in_cost(self.progress.estimate) as u32
    }

    fn problem(&self) -> Option<&Problem> {
        self.progress.bounds.problem.as_ref()
    }

    fn in_cost(&self, units: Units) -> f64 {
        self.problem().map_or(Unit::ONE, Problem::unit).cost(units as f64)
    }

    /// Every child made, in all iterations, probes and beams. The root is not counted.
    pub fn generated(&self) -> u64 {
        self.progress.generated
    }

    /// The part of [`generated`](Self::generated) that a GPU made.
    pub fn generated_on_gpu(&self) -> u64 {
        self.progress.generated_on_gpu
    }

    /// The partitions that it last chose from a [catalogue](crate::Technique::Catalogue), if it used one. Each is drawn on
    /// one line, as in `.aabb/aabbb/...`, over the board at which that search ended: the goal, or else the start.
    pub fn partitions(&self) -> &[String] {
        &self.progress.partitions
    }

    /// The nodes whose children were made.
    pub fn expanded(&self) -> u64 {
        self.progress.expanded
    }

    /// The most nodes that were held at once. There is no count for the kernels of IDA*, which hold a few thousand.
    pub fn peak_stored(&self) -> Option<u64> {
        Some(self.progress.peak_stored).filter(|&nodes| nodes > 0)
    }

    /// The iterations of IDA*. The last is cut short by the solution or a limit, unless the beam's solution
    /// met the lower bound.
    pub fn iterations(&self) -> &[Iteration] {
        &self.progress.iterations
    }

    /// The time spent searching, which leaves out building and loading tables.
    pub fn elapsed(&self) -> Duration {
        self.progress.elapsed
    }

    /// What stopped the search before its proof, if anything did.
    pub fn limit(&self) -> Option<Limit> {
        self.limit
    }

    /// A forecast of the time that the iteration under way still needs, from the growth of earlier ones.
    pub fn time_left_in_iteration(&self) -> Option<Duration> {
        let Progress { predicted, generated, elapsed, bounds, .. } = &self.progress;
        let done = self.iterations().last().filter(|it| it.bound >= bounds.lower()).map_or(0, |it| it.generated);
        let left = predicted.checked_sub(done).filter(|_| *predicted > 0)?;
        Duration::try_from_secs_f64(elapsed.as_secs_f64() * left as f64 / *generated as f64).ok()
    }

    /// What [`Search::resume`](crate::Search::resume) needs to go on from here.
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { subject: self.subject, progress: self.progress.clone() }
    }
}

#[doc(hidden)]
impl Outcome {
    /// A cost in words, as [`Problem::in_words`](crate::Problem::in_words) puts it.
    pub fn in_words(&self, cost: f64) -> String {
        self.problem().map_or_else(|| words::count(cost as u64, "move"), |problem| problem.in_words(cost))
    }

    /// The lower bound and any upper bound, in the problem's units.
    pub fn bounds_in_units(&self) -> (Units, Option<Units>) {
        (self.progress.bounds.lower(), self.progress.bounds.upper())
    }

    /// Whether its costs are sums of weights, and not counts of moves.
    pub fn is_weighted(&self) -> bool {
        self.problem().is_some_and(|problem| problem.cost().is_weighted())
    }
}
