//! One board's search, from the parity test to the replay of its solution.

use std::{
    mem,
    ops::ControlFlow,
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use itertools::Itertools;

use super::{
    catalogues::has_catalogues,
    front::Solver,
    plan::{HeuristicChoice, Method, Plan},
    run::Run,
};
use crate::{
    Board, Checkpoint, Cost, Error, Goal, Limit, Move, Outcome, Problem, Result, Shape, Share, Table, Technique,
    TraceEvent, ensure, error,
    error::At,
    puzzle::Units,
    search::{
        self, Sides,
        progress::{Bounds, Limits, Monitor, Observer, Tracer},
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
/// assert_eq!(solver.search(&board).towards(&goal).optimal_first_moves()?, [Move::Right, Move::Down]);
/// # Ok::<(), taquin::Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Search<'a> {
    solver: &'a Solver,
    board: &'a Board,
    /// The board, the goal and the cost together, while none of them has been changed.
    pub(super) problem: Option<&'a Problem>,
    goal: &'a Goal,
    cost: &'a Cost,
    checkpoint: Option<&'a Checkpoint>,
    observer: Option<Observer<'a>>,
    cancel: Option<&'a AtomicBool>,
    known_solution: Option<&'a [Move]>,
    time_limit: Option<Duration>,
}

impl<'a> Search<'a> {
    pub(super) fn new(solver: &'a Solver, board: &'a Board, goal: &'a Goal, cost: &'a Cost) -> Self {
        Search {
            solver,
            board,
            problem: None,
            goal,
            cost,
            checkpoint: None,
            observer: None,
            cancel: None,
            known_solution: None,
            time_limit: None,
        }
    }

    /// A goal in place of the solver's.
    pub fn towards(self, goal: &'a Goal) -> Self {
        Self { problem: None, goal, ..self }
    }

    /// A cost in place of the solver's.
    pub fn cost(self, cost: &'a Cost) -> Self {
        Self { problem: None, cost, ..self }
    }

    /// Goes on from a checkpoint of this board and goal, made with the same heuristic and techniques. Limits count
    /// afresh. Algorithms other than IDA* keep their bounds, and start again.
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

    /// As [`known_solution`](Self::known_solution), if there is one.
    pub(crate) fn starting_from(self, known_solution: Option<&'a [Move]>) -> Self {
        Self { known_solution, ..self }
    }

    /// A time limit in place of the solver's.
    pub fn time_limit(self, limit: impl Into<Option<Duration>>) -> Self {
        Self { time_limit: limit.into(), ..self }
    }

    /// Finds a shortest solution, or the best that the limits allow. The solution has been replayed.
    ///
    /// # Errors
    /// As [`Solver::prepare`](crate::Solver::prepare), or if the checkpoint is of another search, or the known
    /// solution is none.
    pub fn solve(self) -> Result<Outcome> {
        self.solve_then(None)
    }

    /// Solves the board, then shows `visit` each optimal solution in the order of [`Move::ALL`] until it breaks.
    /// If the outcome has a [`limit`](Outcome::limit), some may be missing.
    ///
    /// # Errors
    /// As [`solve`](Self::solve).
    pub fn optimal_solutions(self, mut visit: impl FnMut(&[Move]) -> ControlFlow<()>) -> Result<Outcome> {
        self.solve_then(Some(&mut |cost, run| {
            let mut replayed = Ok(());
            run.with_sides(false, |sides| {
                sides[0].each_solution(cost, &mut run.monitor.counter(), &mut |moves| {
                    replayed = replay(run.problem, moves);
                    replayed.is_ok() && visit(moves).is_continue()
                })
            })?;
            replayed
        }))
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
        let mut first_moves = Vec::new();
        let outcome = self.solve_then(Some(&mut |cost, run| {
            let Run { problem, monitor, .. } = *run;
            let known = monitor.bounds().best().and_then(|moves| moves.first().copied());
            let longest_turn = if problem.rules().is_multi_tile { Shape::MAX_SIDE } else { 1 };
            let starts_solution = |turn: &[Move]| {
                let (Ok(child), Some(left)) = (self.board.after(turn), cost.checked_sub(problem.units_of(turn))) else {
                    return Ok(false);
                };
                Run { problem: &problem.restarted_at(&child)?, ..*run }
                    .with_sides(false, |sides| sides[0].has_solution(left, &mut monitor.counter()))
            };
            for step in Move::ALL.into_iter().filter(|_| cost > 0) {
                let mut turns = (1..=longest_turn).map(|run| starts_solution(&vec![step; run]));
                if known == Some(step) || turns.find(|starts| !matches!(starts, Ok(false))).transpose()?.is_some() {
                    first_moves.push(step);
                }
            }
            Ok(())
        }))?;
        Ok((outcome, first_moves))
    }

    /// The board, the goal and the cost that this search has.
    ///
    /// # Errors
    /// As [`Problem::new`].
    pub fn problem(&self) -> Result<Problem> {
        self.problem.cloned().map_or_else(|| Problem::new(self.board, self.goal, self.cost), Ok)
    }

    /// Loads what this search needs, building any table that is missing, and returns the tables.
    ///
    /// # Errors
    /// As [`Solver::prepare`](crate::Solver::prepare).
    pub fn tables(self) -> Result<Vec<Arc<Table>>> {
        self.solver.tables_for(&self.problem()?)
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
        ensure!(problem.is_solvable(), "{} cannot reach its goal", self.board);
        Ok(problem.unit().cost(self.solver.estimate(&problem)? as f64))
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
        ensure!(
            share < shares && bound <= LONGEST && problem.is_solvable(),
            "a share needs a solvable board, a bound of up to {LONGEST} and a number below {shares}"
        );
        ensure!(!problem.cost().is_weighted(), "a share's bound counts moves, so it cannot be given with weights");
        self.solver.gpu.require()?;
        let mut share = self.with_iterations(|run| {
            run.with_sides(true, |sides| search::search_share(sides, bound.into(), share, shares, run.monitor))
        })?;
        if let Some(moves) = &share.moves {
            replay(&problem, moves)?;
        }
        // Different problems can be split into the same paths, and a refutation holds for one of them only.
        let mut hasher = crc32fast::Hasher::new_with_initial(share.fingerprint);
        let tables = self.tables()?.iter().map(|table| table.checksum()).collect_vec();
        let goal = &problem.rules().wanted;
        let heuristic = self.solver.settings.heuristic.identity();
        hasher.update(
            format!("{} {goal:?} {} {heuristic} {tables:?} {bound} {shares}", self.board, problem.cost()).as_bytes(),
        );
        share.fingerprint = hasher.finalize();
        Ok(share)
    }

    /// Calls `work` with a run for single iterations, whose trees are the same on every machine.
    fn with_iterations<R>(self, work: impl FnOnce(&Run) -> Result<R>) -> Result<R> {
        let problem = self.problem()?;
        let plan = Plan { heuristic: HeuristicChoice::Named, ..Plan::resolve(&problem, &self.solver.settings)? };
        work(&Run { solver: self.solver, problem: &problem, plan: &plan, monitor: &self.monitor(Outcome::default()) })
    }

    fn monitor(&self, outcome: Outcome) -> Monitor<'a> {
        let mut limits = self.solver.settings.limits;
        limits.time = self.time_limit.or(limits.time);
        Monitor::new(outcome, limits, [Some(&self.solver.store.cancel), self.cancel], self.observer)
    }

    /// Where the search starts: at nothing, or at the checkpoint.
    fn first_outcome(&self, problem: &Problem) -> Result<Outcome> {
        let mut outcome = Outcome { subject: self.solver.settings.subject(problem), ..Outcome::default() };
        let progress = &mut outcome.progress;
        let unit = problem.cost().is_weighted().then(|| problem.unit().cost(1.0));
        if let Some(checkpoint) = self.checkpoint {
            ensure!(
                checkpoint.subject == outcome.subject,
                "the checkpoint is for another board, goal, cost, algorithm or heuristic"
            );
            let stored = checkpoint.progress.clone();
            *progress = if stored.unit == unit { stored } else { stored.unproved() };
        }
        (progress.bounds, progress.unit) = (Bounds::of(problem, mem::take(&mut progress.bounds)), unit);
        if let Some(moves) = self.known_solution {
            ensure!(
                problem.is_goal(&self.board.after(moves).at("the known solution")?),
                "the known solution does not reach the goal"
            );
            progress.bounds.offer(moves.to_vec());
        }
        Ok(outcome)
    }

    /// Solves the problem, and calls `then` with the cost in units if that is proved.
    fn solve_then(self, then: Option<AfterProof>) -> Result<Outcome> {
        let problem = &self.problem()?;
        let solver = self.solver;
        let plan = Plan::resolve(problem, &solver.settings)?;
        solver.gpu.require()?;
        if !problem.is_solvable() {
            return Ok(Outcome { unsolvable: true, ..Outcome::default() });
        }
        let tracer = solver.settings.trace.clone().map(|listener| Tracer::new(problem, listener));
        let monitor = self.monitor(self.first_outcome(problem)?).traced_by(tracer);
        let run = Run { solver, problem, plan: &plan, monitor: &monitor };
        run.run()?;
        let mut later_limit = None;
        if let Some(then) = then
            && monitor.bounds().is_optimal()
        {
            let cost = monitor.bounds().lower();
            let _busy = solver.shared.cores.occupy();
            then(cost, &run)?;
            later_limit = monitor.limit();
        }
        let mut outcome = monitor.finish();
        outcome.limit = outcome.limit.or(later_limit);
        if let Some(listener) = &solver.settings.trace {
            let _ = listener(TraceEvent::Ended(problem, &outcome));
        }
        match outcome.progress.bounds.contradiction() {
            Some(fault) => Err(error!(WrongResult, "{}, with {}: {fault}", self.board, solver.settings.heuristic)),
            None => Ok(outcome),
        }
    }
}

#[doc(hidden)]
impl<'a> Search<'a> {
    /// Refuses the solver's options if they do not suit this problem.
    pub fn check(&self) -> Result<()> {
        let problem = self.problem()?;
        Plan::resolve(&problem, &self.solver.settings)?;
        self.solver.check_heuristic(&problem)?;
        self.first_outcome(&problem).map(drop)
    }

    /// The children that the textbook search makes for `bound`, if it goes on after each solution.
    pub fn whole_iteration(self, bound: u32) -> Result<u64> {
        let monitor = Monitor::of(&self.problem()?, Limits::default(), &self.solver.store.cancel);
        let every_solution =
            |sides: &Sides| sides[0].each_solution(bound.into(), &mut monitor.counter(), &mut |_| true);
        let conclusion = self.with_iterations(|run| run.with_sides(false, every_solution))?;
        if conclusion == Conclusion::Stopped { Err(Error::cancelled()) } else { Ok(monitor.finish().generated()) }
    }

    /// About how many nodes the cheaper side makes in the iteration that is `steps` after Manhattan distance's first. It
    /// comes from a sample, so it takes milliseconds however many they are. There is none without the batched kernel.
    pub fn sampled_nodes(self, steps: u64) -> Result<Option<u64>> {
        self.with_iterations(|run| {
            let bound = run.problem.position().manhattan_distance() as u64 + 2 * steps;
            run.with_sides(true, |sides| sides.iter().filter_map(|tree| tree.sampled_nodes(bound)).min())
        })
    }

    /// The techniques that take effect, if the search is IDA* on the kernels.
    pub fn techniques(self) -> Result<Option<Vec<Technique>>> {
        self.with_iterations(|run| {
            let lacked = match (run.plan.method, run.problem.is_standard()) {
                (Method::Textbook(_), _) => return Ok(None),
                (_, true) => run.with_sides(false, |sides| sides[0].lacks().to_vec())?,
                (_, false) => Vec::new(),
            };
            let applies = |it: &Technique| *it != Technique::Catalogue || has_catalogues(run.problem.rules().shape);
            Ok(Some(
                Technique::ALL
                    .iter()
                    .copied()
                    .filter(|it| run.plan.techniques.has(*it) && !lacked.contains(it) && applies(it))
                    .collect(),
            ))
        })
    }

    /// The outcome of a search that ended at this checkpoint and limit. It is `None` if the checkpoint's bound is in
    /// other units, and so must be proved again.
    pub fn restored(self, checkpoint: &'a Checkpoint, limit: Option<Limit>) -> Result<Option<Outcome>> {
        let outcome = Outcome { limit, ..self.resume(checkpoint).first_outcome(&self.problem()?)? };
        Ok((outcome.progress.bounds.lower() == checkpoint.progress.bounds.lower()).then_some(outcome))
    }
}

type AfterProof<'a> = &'a mut dyn FnMut(Units, &Run) -> Result<()>;

fn replay(problem: &Problem, moves: &[Move]) -> Result<()> {
    let fault = || error!(WrongResult, "the moves found for {} do not reach the goal", problem.board());
    problem.is_solved_by(moves).then_some(()).ok_or_else(fault)
}
