//! The rules of a game: moves, undo and the clock.

use std::time::Duration;

use crate::{Board, Move, Problem, sys::Instant};

/// One game, from its start to its goal.
#[derive(Clone, Debug)]
pub struct Game {
    problem: Problem,
    board: Board,
    /// A click that slides several tiles is one turn, and counts a move for each.
    turns: Vec<Vec<Move>>,
    undone: Vec<Vec<Move>>,
    /// From the first move.
    clock: Option<Instant>,
    final_time: Option<Duration>,
    was_helped: bool,
}

impl Game {
    /// A game in which no move has been made.
    pub fn new(problem: Problem) -> Game {
        let board = problem.board().clone();
        Game { problem, board, turns: Vec::new(), undone: Vec::new(), clock: None, final_time: None, was_helped: false }
    }

    /// The board that it began with.
    pub fn start(&self) -> &Board {
        self.problem.board()
    }

    /// That board, with the goal and the cost.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// What the moves so far cost.
    pub fn cost(&self) -> f64 {
        self.problem.cost_of(&self.path())
    }

    /// What the last turn added to that.
    pub(super) fn cost_of_last_turn(&self) -> f64 {
        self.cost() - self.problem.cost_of(&self.turns[..self.turns.len().saturating_sub(1)].concat())
    }

    /// The board as it is now.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Whether the coach has made any of the moves.
    pub fn was_helped(&self) -> bool {
        self.was_helped
    }

    /// How many single-tile moves have been made and not undone.
    pub fn moves(&self) -> usize {
        self.turns.iter().map(Vec::len).sum()
    }

    /// The time from the first move until now, or until the game was won.
    pub fn time(&self) -> Duration {
        self.final_time.or(self.clock.map(|clock| clock.elapsed())).unwrap_or_default()
    }

    /// Whether the board is the goal.
    pub fn is_won(&self) -> bool {
        self.problem.is_goal(&self.board)
    }

    /// The blank's moves that have been made and not undone.
    pub fn path(&self) -> Vec<Move> {
        self.turns.concat()
    }

    /// The board before the last turn.
    pub fn previous(&self) -> Option<Board> {
        self.board.after(&Move::undoing(self.turns.last()?)).ok()
    }

    /// The last move before the last turn.
    pub(super) fn move_before_last_turn(&self) -> Option<Move> {
        self.turns.iter().rev().nth(1)?.last().copied()
    }

    /// Returns whether the turn was legal.
    fn play(&mut self, turn: Vec<Move>) -> bool {
        let Some(board) = self.board.after(&turn).ok().filter(|_| !turn.is_empty() && !self.is_won()) else {
            return false;
        };
        self.board = board;
        self.turns.push(turn);
        let clock = *self.clock.get_or_insert_with(Instant::now);
        self.final_time = self.is_won().then(|| clock.elapsed());
        true
    }

    /// Makes these moves of the blank as one turn, if they are legal.
    pub fn take_turn(&mut self, turn: Vec<Move>) {
        if self.play(turn) {
            self.undone.clear();
        }
    }

    /// Moves the blank, if it can go that way.
    pub fn slide(&mut self, step: Move) {
        self.take_turn(vec![step]);
    }

    /// Moves the blank this many cells, and notes that the coach did it.
    pub fn slide_for_coach(&mut self, step: Move, run: usize) {
        self.was_helped = true;
        self.take_turn(vec![step; run]);
    }

    /// Slides every tile from `cell` to the blank, if they share a row or a column.
    pub fn click(&mut self, cell: usize) {
        let shape = self.board.shape();
        let blank = self.board.blank();
        let distance = shape.distance(blank, cell) as usize;
        let leads_there = |&step: &Move| (0..distance).try_fold(blank, |at, _| shape.neighbour(at, step)) == Some(cell);
        if let Some(step) = Move::ALL.into_iter().find(leads_there) {
            self.take_turn(vec![step; distance]);
        }
    }

    /// Takes the last turn back.
    pub fn undo(&mut self) {
        if let Some(board) = self.previous() {
            (self.board, self.final_time) = (board, None);
            self.undone.extend(self.turns.pop());
        }
    }

    /// Makes again the turn that was last taken back.
    pub fn redo(&mut self) {
        if let Some(turn) = self.undone.pop() {
            self.play(turn);
        }
    }
}
