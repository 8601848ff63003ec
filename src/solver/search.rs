//! One board's search, from the parity test to the replay of its solution.

use std::{ops::ControlFlow, sync::atomic::AtomicBool, time::Duration};

use super::engine::Engine;
use crate::{
    Algorithm, Board, Checkpoint, Error, ErrorKind, Move, Outcome, Parity, Position, Result, Share, Status, Technique,
    approx::{BeamTurns, reduce},
    heuristic::{Loaded, with_estimator},
    search::{
        self, Iterations, Sides, TreeOptions, grow_trees,
        progress::{Limits, Observer, Watch},
        prove,
        tree::Conclusion,
    },
    sys::available_memory,
};

const DEFAULT_MEMORY_LIMIT: u64 = 2_000_000_000;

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
    goal: Option<&'a Board>,
    checkpoint: Option<&'a Checkpoint>,
    observer: Option<Observer<'a>>,
    cancel: Option<&'a AtomicBool>,
    known_solution: Option<&'a [Move]>,
    time_limit: Option<Duration>,
}

impl<'a> Search<'a> {
    pub(super) fn new(engine: &'a Engine, board: &'a Board) -> Self {
        let (goal, checkpoint, observer, cancel, known_solution, time_limit) = Default::default();
        Search { engine, board, goal, checkpoint, observer, cancel, known_solution, time_limit }
    }

    /// A goal in place of the solver's.
    pub fn goal(self, goal: &'a Board) -> Self {
        Self { goal: Some(goal), ..self }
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
        self.solve_then(|_, _| Ok(()))
    }

    /// Solves the board, then shows `visit` each optimal solution in the order of [`Move::ALL`] until it breaks.
    /// If the outcome has a [`limit`](Outcome::limit), some may be missing.
    ///
    /// # Errors
    /// As [`solve`](Self::solve).
    pub fn optimal_solutions(self, mut visit: impl FnMut(&[Move]) -> ControlFlow<()>) -> Result<Outcome> {
        let (goal, mut limit) = (self.goal_board()?, None);
        let mut outcome = self.solve_then(|length, watch| {
            let (heuristic, mut replayed) = (self.engine.heuristic_for(&goal)?, Ok(()));
            let trees = self.trees(&heuristic, &Position::new(self.board, &goal)?, false)?;
            trees.tree(0).each_solution(length, &mut watch.meter(), &mut |moves| {
                replayed = self.replay(moves, &goal);
                replayed.is_ok() && visit(moves).is_continue()
            });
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
        let (goal, mut first_moves) = (self.goal_board()?, Vec::new());
        self.solve_then(|length, watch| {
            let heuristic = self.engine.heuristic_for(&goal)?;
            let known = watch.with(|progress| progress.best.as_ref()?.first().copied());
            for step in Move::ALL.into_iter().filter(|_| length > 0) {
                let Ok(child) = self.board.after(&[step]) else { continue };
                let trees = self.trees(&heuristic, &Position::new(&child, &goal)?, false)?;
                if known == Some(step)
                    || matches!(trees.tree(0).search(&[], length - 1, &mut watch.meter()), Conclusion::Solved(_))
                {
                    first_moves.push(step);
                }
            }
            Ok(())
        })?;
        Ok(first_moves)
    }

    /// Loads what this search needs, building any table that is missing, and returns the tables.
    ///
    /// # Errors
    /// As [`Solver::prepare`](crate::Solver::prepare).
    pub fn tables(self) -> Result<Vec<std::sync::Arc<crate::Table>>> {
        Ok(self.engine.heuristic_for(&self.goal_board()?)?.tables())
    }

    /// The heuristic's value for a solvable board, without searching.
    ///
    /// # Errors
    /// As [`Solver::prepare`](crate::Solver::prepare), or if the board is unsolvable.
    pub fn estimate(self) -> Result<u32> {
        let goal = self.goal_board()?;
        let start = Position::new(self.board, &goal)?;
        if !Parity::of(&start).is_solvable() {
            return Err(Error::invalid(format!("{} cannot reach its goal", self.board)));
        }
        self.engine.heuristic_for(&goal)?.estimate(&start)
    }

    /// Searches one of `shares` parts of the iteration for `bound`, counted from 0, on this thread. Machines with
    /// the same release and settings cut the same parts.
    ///
    /// # Errors
    /// As [`Solver::prepare`](crate::Solver::prepare), or if there is no such share, the bound is absurd or the board is unsolvable.
    pub fn share(self, bound: u32, share: usize, shares: usize) -> Result<Share> {
        const LONGEST: u32 = 10_000;
        let goal = self.goal_board()?;
        let start = Position::new(self.board, &goal)?;
        if share >= shares || bound > LONGEST || !Parity::of(&start).is_solvable() {
            let rule =
                format!("a share needs a solvable board, a bound of up to {LONGEST} and a number below {shares}");
            return Err(Error::invalid(rule));
        }
        self.engine.gpu.require()?;
        let heuristic = self.engine.heuristic_for(&goal)?;
        let sides = self.trees(&heuristic, &start, self.engine.searches_both_sides())?;
        let share = search::search_share(&sides, bound, share, shares, &self.watch(Outcome::default()));
        share.moves.iter().try_for_each(|moves| self.replay(moves, &goal))?;
        Ok(share)
    }

    /// The children that the textbook search makes for `bound`, if it goes on past solutions.
    pub(crate) fn whole_iteration(self, bound: u32) -> Result<u64> {
        let goal = self.goal_board()?;
        let heuristic = self.engine.heuristic_for(&goal)?;
        let trees = self.trees(&heuristic, &Position::new(self.board, &goal)?, false)?;
        let watch = Watch::new(Outcome::default(), Limits::default(), [Some(&self.engine.store.cancel), None], None);
        let conclusion = trees.tree(0).each_solution(bound, &mut watch.meter(), &mut |_| true);
        if conclusion == Conclusion::Stopped { Err(Error::cancelled()) } else { Ok(watch.finish().generated()) }
    }

    fn goal_board(&self) -> Result<Board> {
        self.goal.map_or_else(|| self.engine.settings.goal.board(self.board.shape()), |goal| Ok(goal.clone()))
    }

    fn trees<'h>(&'h self, heuristic: &'h Loaded, start: &Position, both: bool) -> Result<Sides<'h>> {
        let Engine { settings, store, workspaces, gpu, .. } = self.engine;
        let options = TreeOptions { techniques: settings.techniques, level: store.level, workspaces };
        let sides =
            Sides(grow_trees(heuristic, &[start, &start.reversed()][..1 + usize::from(both)], options, Some(gpu))?);
        if sides.tree(0).on_gpu().is_none() {
            gpu.pass_over();
        }
        Ok(sides)
    }

    fn watch(&self, outcome: Outcome) -> Watch<'a> {
        let mut limits: Limits = self.engine.settings.limits;
        limits.time = self.time_limit.or(limits.time);
        if self.engine.settings.algorithm != Algorithm::Ida {
            let half_of_free = available_memory().map_or(u64::MAX, |free| free / 2);
            limits.memory = Some(limits.memory.unwrap_or(DEFAULT_MEMORY_LIMIT).min(half_of_free));
        }
        Watch::new(outcome, limits, [Some(&self.engine.store.cancel), self.cancel], self.observer)
    }

    /// Where the search starts: at nothing, or at the checkpoint.
    fn first_outcome(&self, goal: &Board) -> Result<Outcome> {
        let (settings, mut hasher) = (&self.engine.settings, crc32fast::Hasher::new());
        let method = [self.board.shape().cols() as u8, settings.algorithm as u8];
        for part in [self.board.tiles(), goal.tiles(), &method, settings.heuristic.name().as_bytes()] {
            hasher.update(part);
        }
        let mut outcome = Outcome { subject: hasher.finalize(), ..Outcome::default() };
        if let Some(checkpoint) = self.checkpoint {
            if checkpoint.subject != outcome.subject {
                return Err(Error::invalid("the checkpoint is for another board, goal, algorithm or heuristic"));
            }
            outcome.progress = checkpoint.progress.clone();
        }
        if let Some(moves) = self.known_solution {
            if self.board.after(moves).map_err(|error| error.at("the known solution"))? != *goal {
                return Err(Error::invalid("the known solution does not reach the goal"));
            }
            outcome.progress.offer(moves.to_vec());
        }
        Ok(outcome)
    }

    /// Solves the board, and calls `then` with the length if that is proved.
    fn solve_then(self, then: impl FnOnce(u32, &Watch) -> Result<()>) -> Result<Outcome> {
        let (engine, settings, goal) = (self.engine, &self.engine.settings, self.goal_board()?);
        let start = Position::new(self.board, &goal)?;
        engine.gpu.require()?;
        if !Parity::of(&start).is_solvable() {
            return Ok(Outcome { unsolvable: true, ..Outcome::default() });
        }
        let heuristic =
            (settings.algorithm != Algorithm::BreadthFirst).then(|| engine.heuristic_for(&goal)).transpose()?;
        let is_ida = settings.algorithm == Algorithm::Ida;
        if !is_ida {
            engine.gpu.pass_over();
        }
        let _turn = (!is_ida).then(|| engine.best_first_turn.lock());
        let _busy = engine.cores.occupy();
        let watch = self.watch(self.first_outcome(&goal)?);
        match heuristic.as_deref() {
            None => search::breadth_first(&start, &watch),
            Some(heuristic) if is_ida => {
                let sides = self.trees(heuristic, &start, engine.searches_both_sides())?;
                let (techniques, cores) = (settings.techniques, &engine.cores);
                let parity = techniques.has(Technique::Parity).then(|| start.blank_distance() % 2);
                let mut beams = BeamTurns::new(&sides, &start, techniques, &watch, cores);
                prove(Iterations::new(&sides, techniques, &watch, cores), &mut beams, parity, &watch);
            }
            Some(heuristic) => with_estimator!(heuristic, estimator => search::a_star(estimator, &start, &watch)?),
        }
        let owes_solution =
            watch.limit() == Some(crate::Limit::Time) || is_ida && settings.techniques.has(Technique::Beam);
        if owes_solution && watch.with(|progress| progress.best.is_none()) {
            watch.with(|progress| progress.offer(reduce(&start)));
        }
        if let Some(length) = watch.with(|progress| progress.is_proved().then_some(progress.lower_bound)) {
            then(length, &watch)?;
        }
        self.checked(watch.finish(), &goal)
    }

    fn checked(&self, outcome: Outcome, goal: &Board) -> Result<Outcome> {
        outcome.moves().into_iter().try_for_each(|moves| self.replay(moves, goal))?;
        if outcome.status() == Status::Optimal && outcome.length() != Some(outcome.lower_bound()) {
            let (heuristic, board) = (&self.engine.settings.heuristic, self.board);
            let fault =
                format!("the heuristic {heuristic} overestimates: {board} has a solution below its lower bound");
            return Err(Error::new(ErrorKind::WrongResult, fault));
        }
        Ok(outcome)
    }

    fn replay(&self, moves: &[Move], goal: &Board) -> Result<()> {
        if self.board.after(moves).is_ok_and(|end| end == *goal) {
            return Ok(());
        }
        Err(Error::new(ErrorKind::WrongResult, format!("the moves found for {} do not reach the goal", self.board)))
    }
}
