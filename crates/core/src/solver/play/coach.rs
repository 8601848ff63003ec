//! What the coach knows. It runs no search itself, so that a front end can search where its keys do not wait.

use std::{collections::HashMap, iter, sync::Arc, time::Duration};

use super::Game;
use crate::{
    Board, Limit, Move, Outcome, Problem, Search, Solver, Status, puzzle::ROUNDING, solver::run::QUICKLY_PROVED_CELLS,
};

const TIME_FOR_A_HINT: Duration = Duration::from_millis(700);
const MOST_BOARDS_KEPT: usize = 200_000;

/// What the coach knows of one board.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Advice {
    /// The blank's next move, or `None` at the goal.
    pub next: Option<Move>,
    /// How many cells it should go: 1, except in the multi-tile metric.
    pub run: usize,
    /// The cost of the best solution known.
    pub cost: f64,
    /// No solution costs less than this.
    pub lower_bound: f64,
}

impl Advice {
    /// Whether the solution is known to be optimal.
    pub fn is_proved(self) -> bool {
        self.cost <= self.lower_bound + ROUNDING
    }
}

/// A solution, and how far along it one board lies.
#[derive(Clone, Debug)]
struct Route {
    advice: Advice,
    moves: Arc<[Move]>,
    done: usize,
    /// Whether a search has started from this very board.
    is_searched: bool,
}

/// Remembers solutions for one goal and cost, so that a player who follows the hints keeps the same route.
#[derive(Debug, Default)]
pub struct Coach {
    known: HashMap<Board, Route>,
}

/// A board, and those that the slide which led to it can still reach. In the multi-tile metric they cost nothing more.
fn reached_for_free(problem: &Problem, board: &Board, last: Option<Move>) -> Vec<Board> {
    let further = |board: &Board| board.after(&[last.filter(|_| problem.rules().is_multi_tile)?]).ok();
    iter::successors(Some(board.clone()), further).collect()
}

impl Coach {
    /// No game wants more searches than this: its start, and two rows of boards.
    pub const MOST_WANTED: usize = 33;

    /// The next board that should be searched for this game, with any solution of it that is known already.
    pub fn wanted(&self, game: &Game) -> Option<(Board, Option<Vec<Move>>)> {
        let Some(start) = self.advice(game.start()) else { return Some((game.start().clone(), None)) };
        if self.advice(game.board()).is_none() {
            return Some((game.board().clone(), self.fallback(game)));
        }
        // Where proofs are out of reach, more searches would only keep the player waiting.
        let mut boards = reached_for_free(game.problem(), game.board(), game.path().last().copied());
        boards.extend(
            game.previous().iter().flat_map(|it| reached_for_free(game.problem(), it, game.move_before_last_turn())),
        );
        let is_open =
            |board: &Board| self.known.get(board).is_none_or(|route| !route.is_searched && !route.advice.is_proved());
        boards.into_iter().find(is_open).filter(|_| start.is_proved()).map(|board| (board, None))
    }

    /// The advice for the game as it stands, in which finishing a slide of several tiles may be free.
    pub fn advice_in(&self, game: &Game) -> Option<Advice> {
        self.advice_after(game.problem(), game.board(), game.path().last().copied())
    }

    fn advice_after(&self, problem: &Problem, board: &Board, last: Option<Move>) -> Option<Advice> {
        let here = self.advice(board)?;
        let mut best = here;
        for (run, further) in reached_for_free(problem, board, last).iter().enumerate().skip(1) {
            let further = self.advice(further);
            // One slide joins the two boards, so their distances differ by 1 at most.
            let lower_bound =
                further.map_or(0.0, |it| it.lower_bound).max(here.lower_bound - 1.0).min(best.lower_bound);
            best = match further {
                Some(Advice { cost, .. }) if cost < best.cost - ROUNDING => {
                    Advice { next: last, run, cost, lower_bound }
                }
                _ => Advice { lower_bound, ..best },
            };
        }
        Some(best)
    }

    /// The time limit that a search for the coach should have on this problem, if it needs one.
    pub fn time_limit(problem: &Problem) -> Option<Duration> {
        (problem.tiles().len() > QUICKLY_PROVED_CELLS || !problem.is_standard()).then_some(TIME_FOR_A_HINT)
    }

    /// The search whose outcome it should [learn](Self::learn), given any solution that is known already.
    pub fn search<'a>(solver: &'a Solver, problem: &'a Problem, known: Option<&'a [Move]>) -> Search<'a> {
        solver.search_problem(problem).starting_from(known).time_limit(Coach::time_limit(problem))
    }

    /// What it knows of a board, if that has been searched or lies on a solution.
    pub fn advice(&self, board: &Board) -> Option<Advice> {
        self.known.get(board).map(|route| route.advice)
    }

    /// A solution of the game's board that it knows without searching: back to the last board that it has a route for, and
    /// on from there. Give it to the search as a [known solution](crate::Search::known_solution), and the coach's count
    /// rises by no more than the moves that the player has made since.
    pub fn fallback(&self, game: &Game) -> Option<Vec<Move>> {
        let mut board = game.board().clone();
        let mut back = Vec::new();
        let mut undoing = Move::undoing(&game.path()).into_iter();
        loop {
            if let Some(route) = self.known.get(&board) {
                return Some([&back, &route.moves[route.done..]].concat());
            }
            back.push(undoing.next()?);
            board.slide(back[back.len() - 1]);
        }
    }

    /// Remembers every board along the solution that a search found for the problem. A cancelled search is ignored.
    pub fn learn(&mut self, problem: &Problem, outcome: &Outcome) {
        let Some(moves) = outcome.moves().filter(|_| outcome.limit() != Some(Limit::Cancelled)) else { return };
        if self.known.len() > MOST_BOARDS_KEPT {
            self.known.clear();
        }
        let mut board = problem.board().clone();
        let moves = Arc::<[Move]>::from(moves);
        let mut spent = 0.0;
        let total = problem.cost_of(&moves);
        for done in 0..=moves.len() {
            let next = moves.get(done).copied();
            let run = problem.turns(&moves[done..]).next().map_or(0, <[Move]>::len);
            // In the middle of a run, that run has been paid for, and what is left of it must be paid for again.
            let is_mid_run = problem.rules().is_multi_tile && done > 0 && next == Some(moves[done - 1]);
            let cost = if next.is_none() { 0.0 } else { total - spent + f64::from(u8::from(is_mid_run)) };
            let is_proved = outcome.status() == Status::Optimal && !is_mid_run || moves.len() - done <= 1;
            let lower_bound = if is_proved { cost } else { (outcome.cost_lower_bound() - spent).max(0.0) };
            let route = Route {
                advice: Advice { next, run, cost, lower_bound },
                moves: moves.clone(),
                done,
                is_searched: false,
            };
            let kept = self.known.entry(board.clone()).or_insert(route.clone());
            // Only a cheaper route replaces one, so hints always count down.
            let lower_bound = lower_bound.max(kept.advice.lower_bound);
            let is_searched = kept.is_searched || done == 0;
            if cost < kept.advice.cost - ROUNDING {
                *kept = route;
            }
            (kept.advice.lower_bound, kept.is_searched) = (lower_bound, is_searched);
            let tile = next.and_then(|step| board.slide(step)).filter(|_| !is_mid_run);
            spent += tile.map_or(0.0, |tile| problem.cost().weight(tile));
        }
    }

    /// What the player's last turn added to the cost of the best game, once that is proved.
    pub fn lost_by_last_turn(&self, game: &Game) -> Option<f64> {
        let before = self.advice_after(game.problem(), &game.previous()?, game.move_before_last_turn());
        let before = before.filter(|it| it.is_proved())?;
        let now = self.advice_in(game).filter(|it| it.is_proved())?;
        Some(now.cost + game.cost_of_last_turn() - before.cost).map(|lost| if lost > ROUNDING { lost } else { 0.0 })
    }
}
