//! What someone says of one board.

use std::iter;

use crate::{Board, Move, MovesOf, Result, puzzle::MOST_MOVES};
use Steps::*;

/// The assignment that lays down the report allows a solution this many moves.
#[doc(hidden)]
pub const MOST_REPORTED_MOVES: usize = 1000;

/// What someone says of one board: a solution, or that there is none.
/// `formats::read_claims` reads a file of them.
#[derive(Clone, Debug)]
pub struct Claim {
    #[doc(hidden)]
    pub place: String,
    #[doc(hidden)]
    pub body: Result<Body>,
}

#[derive(Clone, Debug)]
#[doc(hidden)]
pub enum Body {
    Unsolvable,
    /// The board is taken to be solvable, and no solution was found.
    Unsolved,
    /// No answer, which solves a board that is at its goal and says nothing of any other.
    Nothing,
    Solution(Solution),
}

#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Solution {
    pub steps: Steps,
    /// What else its text can mean: `2R` may be two moves, or a move of tile 2.
    pub other_readings: Vec<Steps>,
    pub stated_length: Option<usize>,
    pub is_called_optimal: bool,
}

/// A solution as it was written.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub enum Steps {
    /// The blank's moves, and whose direction their letters gave.
    Letters(Vec<Move>, MovesOf),
    /// A report: the row and column of each tile before it moves, and the blank's move.
    Cells(Vec<((usize, usize), Move)>),
    /// The number of each tile that slides.
    Tiles(Vec<u64>),
    /// The number of each tile that slides, with the blank's move.
    Named(Vec<(u64, Move)>),
    /// The board after each move.
    Boards(Vec<Board>),
}

impl Claim {
    /// The claim that these moves of the blank solve the board.
    pub fn of_moves(moves: Vec<Move>) -> Claim {
        Claim { place: "the solution".into(), body: Ok(Body::Solution(Letters(moves, MovesOf::Blank).into())) }
    }

    /// Where it was read, as `file:line`.
    pub fn place(&self) -> &str {
        &self.place
    }
}

impl Solution {
    /// Everything that its text can mean, the likeliest first.
    pub fn readings(&self) -> impl DoubleEndedIterator<Item = &Steps> {
        iter::once(&self.steps).chain(&self.other_readings)
    }

    /// What these parts can mean, one after another, where all are read in the same way.
    pub fn joined(parts: &[&Solution]) -> Vec<Steps> {
        let join = |(nth, first): (usize, &Steps)| {
            parts[1..].iter().try_fold(first.clone(), |steps, part| steps.followed_by(part.readings().nth(nth)?))
        };
        parts[0].readings().enumerate().filter_map(join).collect()
    }
}

impl Steps {
    fn followed_by(mut self, next: &Steps) -> Option<Steps> {
        match (&mut self, next) {
            (Letters(moves, _), Letters(more, _)) => moves.extend(more),
            (Tiles(tiles), Tiles(more)) => tiles.extend(more),
            (Named(named), Named(more)) => named.extend(more),
            _ => return None,
        }
        Some(self).filter(|steps| steps.count() <= MOST_MOVES)
    }

    pub fn count(&self) -> usize {
        match self {
            Letters(moves, _) => moves.len(),
            Cells(cells) => cells.len(),
            Tiles(tiles) => tiles.len(),
            Named(named) => named.len(),
            Boards(boards) => boards.len(),
        }
    }
}

impl From<Steps> for Solution {
    fn from(steps: Steps) -> Solution {
        Solution { steps, other_readings: Vec::new(), stated_length: None, is_called_optimal: false }
    }
}
