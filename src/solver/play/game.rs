//! The rules of a game: moves, undo and the clock.

use std::time::{Duration, Instant};

use crate::{Board, Move};

/// One game, from its start to its goal.
#[derive(Clone, Debug)]
pub struct Game {
    start: Board,
    goal: Board,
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
    pub fn new(start: Board, goal: Board) -> Game {
        let board = start.clone();
        Game {
            start,
            goal,
            board,
            turns: Vec::new(),
            undone: Vec::new(),
            clock: None,
            final_time: None,
            was_helped: false,
        }
    }

    /// The board that it began with.
    pub fn start(&self) -> &Board {
        &self.start
    }

    /// The board to reach.
    pub fn goal(&self) -> &Board {
        &self.goal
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
        self.board == self.goal
    }

    pub(super) fn last_turn(&self) -> &[Move] {
        self.turns.last().map_or(&[], Vec::as_slice)
    }

    /// The board before the last turn.
    pub fn previous(&self) -> Option<Board> {
        self.board.after(&Move::undoing(self.turns.last()?)).ok()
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

    fn take_turn(&mut self, turn: Vec<Move>) {
        if self.play(turn) {
            self.undone.clear();
        }
    }

    /// Moves the blank, if it can go that way.
    pub fn slide(&mut self, step: Move) {
        self.take_turn(vec![step]);
    }

    /// Moves the blank, and notes that the coach did it.
    pub fn slide_for_coach(&mut self, step: Move) {
        self.was_helped = true;
        self.slide(step);
    }

    /// Slides every tile from `cell` to the blank, if they share a row or a column.
    pub fn click(&mut self, cell: usize) {
        let (shape, blank) = (self.board.shape(), self.board.blank());
        let distance = shape.distance(blank, cell) as usize;
        let leads_there = |&step: &Move| (0..distance).try_fold(blank, |at, _| shape.neighbour(at, step)) == Some(cell);
        Move::ALL.into_iter().find(leads_there).into_iter().for_each(|step| self.take_turn(vec![step; distance]));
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
