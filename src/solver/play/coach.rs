//! What the coach knows. It runs no search itself, so that a front end can search where its keys do not wait.

use std::{collections::HashMap, time::Duration};

use super::Game;
use crate::{Board, Limit, Move, Outcome, Shape, Status};

/// Up to this size a search always proves its answer soon enough.
const PROVED_CELLS: usize = 16;
const TIME_FOR_A_HINT: Duration = Duration::from_millis(700);
const MOST_BOARDS_KEPT: usize = 200_000;

/// What the coach knows of one board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Advice {
    /// The blank's next move, or `None` at the goal.
    pub next: Option<Move>,
    /// The length of the best solution known.
    pub length: u32,
    /// No solution is shorter than this.
    pub lower_bound: u32,
}

impl Advice {
    /// Whether the solution is known to be shortest.
    pub fn is_proved(self) -> bool {
        self.length == self.lower_bound
    }
}

/// Remembers solutions for one goal, so that a player who follows the hints keeps the same plan.
#[derive(Debug, Default)]
pub struct Coach {
    known: HashMap<Board, Advice>,
}

impl Coach {
    /// The time limit that a search for the coach should have on this shape, if it needs one.
    pub fn time_limit(shape: Shape) -> Option<Duration> {
        (shape.cells() > PROVED_CELLS).then_some(TIME_FOR_A_HINT)
    }

    /// What it knows of a board, if that has been searched or lies on a solution.
    pub fn advice(&self, board: &Board) -> Option<Advice> {
        self.known.get(board).copied()
    }

    /// Remembers every board along the solution that a search found for `board`. A cancelled search is ignored.
    pub fn learn(&mut self, board: &Board, outcome: &Outcome) {
        let Some(moves) = outcome.moves().filter(|_| outcome.limit() != Some(Limit::Cancelled)) else { return };
        if self.known.len() > MOST_BOARDS_KEPT {
            self.known.clear();
        }
        let mut board = board.clone();
        for done in 0..=moves.len() {
            let (next, length) = (moves.get(done).copied(), (moves.len() - done) as u32);
            let proved = outcome.status() == Status::Optimal || length <= 1;
            let lower_bound = if proved { length } else { outcome.lower_bound().saturating_sub(done as u32) };
            let advice = Advice { next, length, lower_bound };
            let kept = self.known.entry(board.clone()).or_insert(advice);
            // Only a shorter plan replaces one, so hints always count down.
            let lower_bound = lower_bound.max(kept.lower_bound);
            *kept = Advice { lower_bound, ..if length < kept.length { advice } else { *kept } };
            next.and_then(|step| board.slide(step));
        }
    }

    /// How many moves the player's last turn added to the shortest game, once that is proved.
    pub fn lost_by_last_turn(&self, game: &Game) -> Option<u32> {
        let proved = |board: &Board| self.advice(board).filter(|advice| advice.is_proved());
        let (before, now) = (proved(&game.previous()?)?, proved(game.board())?);
        Some((now.length + game.last_turn().len() as u32).saturating_sub(before.length))
    }
}
