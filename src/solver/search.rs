//! One board's search, from the parity test to the replay of its solution.

use std::{
    ops::ControlFlow,
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use super::engine::Engine;
use crate::{
    Board, Checkpoint, Cost, Error, ErrorKind, Goal, Move, Outcome, Problem, Result, Shape, Share, Table,
    search::{
        self,
        progress::{Limits, Observer, Watch},
        tree::Conclusion,
    },
};

/// A search for one board, made by [`Solver::search`](crate::Solver::search).
///
/// ```
/// use taquin::{Move, Solver};
///
/// let solver = Solver::builder().tables_in_memory().build();
/// let (board, goal) = ("0 3/2 1".parse()?, "1 2/3 0".parse()?);
/// assert_eq!(solver.search(&board).goal(&goal).optimal_first_moves()?, [Move::Right, Move::Down]);
/// # Ok::<(), taquin::Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Search<'a> {
    engine: &'a Engine,
    board: &'a Board,
    /// A goal in place of the solver's, in either of two forms.
    arrangement: Option<&'a Board>,
    goal: Option<&'a Goal>,
    cost: Option<&'a Cost>,
    checkpoint: Option<&'a Checkpoint>,
    observer: Option<Observer<'a>>,
    cancel: Option<&'a AtomicBool>,
    known_solution: Option<&'a [Move]>,
    time_limit: Option<Duration>,
}

impl<'a> Search<'a> {
    pub(super) fn new(engine: &'a Engine, board: &'a Board) -> Self {
        let (arrangement, goal, cost, checkpoint, observer, cancel, known_solution, time_limit) = Default::default();
        Search { engine, board, arrangement, goal, cost, checkpoint, observer, cancel, known_solution, time_limit }
    }

    /// A goal in place of the solver's.
    pub fn goal(self, goal: &'a Board) -> Self {
        Self { arrangement: Some(goal), ..self }
    }

    /// A goal of any kind in place of the solver's.
    pub fn towards(self, goal: &'a Goal) -> Self {
        Self { arrangement: None, goal: Some(goal), ..self }
    }

    /// A cost in place of the solver's.
    pub fn cost(self, cost: &'a Cost) -> Self {
        Self { cost: Some(cost), ..self }
    }

    /// Goes on from a checkpoint of this board and goal, made with the same heuristic and techniques. Limits count
    /// afresh. A* and breadth-first search start again.
    pub fn resume(self, checkpoint: &'a Checkpoint) -> Self {
        Self { checkpoint: Some(checkpoint), ..self }
    }

    /// Hears the outcome so far, ten times a second. The search waits while it runs.
    pub fn observe(self, observer: &'a (dyn Fn(&Outcome) + Sync)) -> Self {
        Self { observer: Some(observer), ..self }
    }

    /// A flag that stops this search alone.
    pub fn cancel(self, flag: &'a AtomicBool) -> Self {
        Self { cancel: Some(flag), ..self }
    }

    /// A solution that the caller already has. The answer is never longer, and the search ends as soon as it has proved
    /// that none is shorter.
    pub fn known_solution(self, moves: &'a [Move]) -> Self {
        Self { known_solution: Some(moves), ..self }
    }

    /// A time limit in place of the solver's.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Finds a shortest solution, or the best that the limits allow. The solution has been replayed.
    ///
    /// # Errors
    /// As [`Solver::prepare`](crate::Solver::prepare), or if the checkpoint is of another search, or the known
    /// solution is none.
    pub fn solve(self) -> Result<Outcome> {
        self.solve_then(&self.problem()?, |_, _| Ok(()))
    }

    /// Solves the board, then shows `visit` each optimal solution in the order of [`Move::ALL`] until it breaks.
    /// If the outcome has a [`limit`](Outcome::limit), some may be missing.
    ///
    /// # Errors
    /// As [`solve`](Self::solve).
    pub fn optimal_solutions(self, mut visit: impl FnMut(&[Move]) -> ControlFlow<()>) -> Result<Outcome> {
        let (problem, mut limit) = (self.problem()?, None);
        let mut outcome = self.solve_then(&problem, |cost, watch| {
            let mut replayed = Ok(());
            self.engine.with_sides(&problem, false, |sides, _| {
                sides.tree(0).each_solution(cost, &mut watch.meter(), &mut |moves| {
                    replayed = replay(&problem, moves);
                    replayed.is_ok() && visit(moves).is_continue()
                })
            })?;
            limit = watch.limit();
            replayed
        })?;
        outcome.limit = outcome.limit.or(limit);
        Ok(outcome)
    }

    /// The moves that start an optimal solution. There are none for a board that is solved or unsolvable, and
    /// only those proved in time if a limit stops the search.
    ///
    /// # Errors
    /// As [`solve`](Self::solve).
    pub fn optimal_first_moves(self) -> Result<Vec<Move>> {
        Ok(self.solve_with_first_moves()?.1)
    }

    /// Both [`solve`](Self::solve) and [`optimal_first_moves`](Self::optimal_first_moves), for the price of the second.
    /// That is one iteration for each other first move, far less than listing every solution.
    ///
    /// # Errors
    /// As [`solve`](Self::solve).
    pub fn solve_with_first_moves(self) -> Result<(Outcome, Vec<Move>)> {
        let (problem, mut first_moves, mut limit) = (self.problem()?, Vec::new(), None);
        let mut outcome = self.solve_then(&problem, |cost, watch| {
            let known = watch.with(|progress| progress.best.as_ref()?.first().copied());
            let longest_turn = if problem.rules.is_multi_tile { Shape::MAX_SIDE } else { 1 };
            let starts_solution = |turn: &[Move]| {
                let (Ok(child), Some(left)) = (self.board.after(turn), cost.checked_sub(problem.units_of(turn))) else {
                    return Ok(false);
                };
                self.engine.with_sides(&problem.restarted_at(&child)?, false, |sides, _| {
                    sides.tree(0).has_solution(left, &mut watch.meter())
                })
            };
            for step in Move::ALL.into_iter().filter(|_| cost > 0) {
                let mut turns = (1..=longest_turn).map(|run| starts_solution(&vec![step; run]));
                if known == Some(step) || turns.find(|starts| !matches!(starts, Ok(false))).transpose()?.is_some() {
                    first_moves.push(step);
                }
            }
            limit = watch.limit();
            Ok(())
        })?;
        outcome.limit = outcome.limit.or(limit);
        Ok((outcome, first_moves))
    }

    /// The board, the goal and the cost that this search has.
    ///
    /// # Errors
    /// As [`Problem::new`].
    pub fn problem(&self) -> Result<Problem> {
        let (settings, own) = (&self.engine.settings, self.arrangement.cloned().map(Goal::Board));
        Problem::new(
            self.board,
            own.as_ref().or(self.goal).unwrap_or(&settings.goal),
            self.cost.unwrap_or(&settings.cost),
        )
    }

    /// Loads what this search needs, building any table that is missing, and returns the tables.
    ///
    /// # Errors
    /// As [`Solver::prepare`](crate::Solver::prepare).
    pub fn tables(self) -> Result<Vec<Arc<Table>>> {
        self.engine.tables_for(&self.problem()?)
    }

    /// The heuristic's value for a solvable board, without searching. A fractional cost is rounded down.
    ///
    /// # Errors
    /// As [`Solver::prepare`](crate::Solver::prepare), or if the board is unsolvable.
    pub fn estimate(self) -> Result<u32> {
        Ok(self.cost_estimate()? as u32)
    }

    /// [`estimate`](Self::estimate), not rounded.
    ///
    /// # Errors
    /// As [`estimate`](Self::estimate).
    pub fn cost_estimate(self) -> Result<f64> {
        let problem = self.problem()?;
        if !problem.is_solvable() {
            return Err(Error::invalid(format!("{} cannot reach its goal", self.board)));
        }
        let units = match problem.is_standard() {
            true => self.engine.heuristic_for(&problem.arrangement())?.estimate(&problem.position)?,
            false => self.engine.with_sides(&problem, false, |sides, _| sides.tree(0).estimate())?,
        };
        Ok(f64::from(units) / problem.scale)
    }

    /// Searches one of `shares` parts of the iteration for `bound`, counted from 0, on this thread or the GPU. Machines
    /// with the same release and settings cut the same parts.
    ///
    /// # Errors
    /// As [`Solver::prepare`](crate::Solver::prepare), or if there is no such share, the bound is absurd, the board is
    /// unsolvable or its tiles have weights.
    pub fn share(self, bound: u32, share: usize, shares: usize) -> Result<Share> {
        const LONGEST: u32 = 10_000;
        let problem = self.problem()?;
        if share >= shares || bound > LONGEST || !problem.is_solvable() {
            let rule =
                format!("a share needs a solvable board, a bound of up to {LONGEST} and a number below {shares}");
            return Err(Error::invalid(rule));
        }
        if problem.cost().is_weighted() {
            return Err(Error::invalid("a share's bound counts moves, so it cannot be given with weights"));
        }
        self.engine.gpu.require()?;
        let mut share = self.engine.with_sides(&problem, self.engine.searches_both_sides(), |sides, _| {
            search::search_share(sides, bound, share, shares, &self.watch(Outcome::default()))
        })?;
        share.moves.iter().try_for_each(|moves| replay(&problem, moves))?;
        // Different problems can be split into the same paths, and a refutation holds for one of them only.
        let mut hasher = crc32fast::Hasher::new_with_initial(share.fingerprint);
        let tables: Vec<u32> = self.tables()?.iter().map(|table| table.checksum()).collect();
        let (goal, heuristic) = (&problem.rules.wanted, self.engine.settings.heuristic.identity());
        hasher.update(
            format!("{} {goal:?} {} {heuristic} {tables:?} {bound} {shares}", self.board, problem.cost()).as_bytes(),
        );
        share.fingerprint = hasher.finalize();
        Ok(share)
    }

    /// The children that the textbook search makes for `bound`, if it goes on after each solution.
    pub(crate) fn whole_iteration(self, bound: u32) -> Result<u64> {
        let watch = Watch::new(Outcome::default(), Limits::default(), [Some(&self.engine.store.cancel), None], None);
        let conclusion = self.engine.with_sides(&self.problem()?, false, |sides, _| {
            sides.tree(0).each_solution(bound, &mut watch.meter(), &mut |_| true)
        })?;
        if conclusion == Conclusion::Stopped { Err(Error::cancelled()) } else { Ok(watch.finish().generated()) }
    }

    fn watch(&self, outcome: Outcome) -> Watch<'a> {
        let mut limits: Limits = self.engine.settings.limits;
        limits.time = self.time_limit.or(limits.time);
        Watch::new(outcome, limits, [Some(&self.engine.store.cancel), self.cancel], self.observer)
    }

    /// Tells this board, goal and method from others. Released checkpoints hold it, so it may not change.
    fn subject(&self, problem: &Problem) -> u32 {
        let (settings, mut hasher) = (&self.engine.settings, crc32fast::Hasher::new());
        let method = [self.board.shape().cols() as u8, settings.algorithm as u8];
        for part in [self.board.tiles(), problem.arrangement().tiles(), &method, settings.heuristic.name().as_bytes()] {
            hasher.update(part);
        }
        settings.weight.into_iter().for_each(|weight| hasher.update(&weight.to_le_bytes()));
        if !problem.is_standard() {
            hasher.update(format!("{:?} {}", problem.rules.wanted, problem.cost()).as_bytes());
        }
        hasher.finalize()
    }

    /// The outcome that the checkpoint holds, with no more searching.
    pub(crate) fn restored(self) -> Result<Outcome> {
        self.first_outcome(&self.problem()?)
    }

    /// Where the search starts: at nothing, or at the checkpoint.
    fn first_outcome(&self, problem: &Problem) -> Result<Outcome> {
        let mut outcome = Outcome { subject: self.subject(problem), ..Outcome::default() };
        if let Some(checkpoint) = self.checkpoint {
            if checkpoint.subject != outcome.subject {
                return Err(Error::invalid("the checkpoint is for another board, goal, cost, algorithm or heuristic"));
            }
            outcome.progress = checkpoint.progress.clone();
        }
        if !problem.is_standard() {
            outcome.progress.price_by(Arc::new(problem.clone()));
        }
        if let Some(moves) = self.known_solution {
            if !problem.is_goal(&self.board.after(moves).map_err(|error| error.at("the known solution"))?) {
                return Err(Error::invalid("the known solution does not reach the goal"));
            }
            outcome.progress.offer(moves.to_vec());
        }
        Ok(outcome)
    }

    /// Solves the problem, and calls `then` with the cost in units if that is proved.
    fn solve_then(self, problem: &Problem, then: impl FnOnce(u32, &Watch) -> Result<()>) -> Result<Outcome> {
        self.engine.gpu.require()?;
        if !problem.is_solvable() {
            return Ok(Outcome { unsolvable: true, ..Outcome::default() });
        }
        let outcome = self.first_outcome(problem)?;
        let watch = self
            .engine
            .run(problem, self.time_limit.or(self.engine.settings.limits.time).is_some(), || self.watch(outcome))?;
        if let Some(cost) = watch.with(|progress| progress.is_proved().then_some(progress.lower_bound)) {
            let _busy = self.engine.cores.occupy();
            then(cost, &watch)?;
        }
        let outcome = watch.finish();
        outcome.moves().into_iter().try_for_each(|moves| replay(problem, moves))?;
        if outcome.progress.upper_bound().is_some_and(|upper_bound| upper_bound < outcome.progress.lower_bound) {
            let (heuristic, board) = (&self.engine.settings.heuristic, self.board);
            let fault =
                format!("the heuristic {heuristic} overestimates: {board} has a solution below its lower bound");
            return Err(Error::new(ErrorKind::WrongResult, fault));
        }
        Ok(outcome)
    }
}

fn replay(problem: &Problem, moves: &[Move]) -> Result<()> {
    let fault =
        || Error::new(ErrorKind::WrongResult, format!("the moves found for {} do not reach the goal", problem.board()));
    problem.is_solved_by(moves).then_some(()).ok_or_else(fault)
}
