//! Moves as people write them.

use std::iter;

use itertools::Itertools;

use super::{Board, Move};
use crate::{Result, bail, choice, ensure};

/// The most moves that a written solution may have.
pub const MOST_MOVES: usize = 1_000_000;

choice! {
    /// Whose direction a move's letter gives. The blank and the tile go opposite ways.
    ///
    /// ```
    /// use taquin::{Move, MovesOf};
    ///
    /// let moves = MovesOf::Tile.parse("L2 up")?;
    /// assert_eq!(moves, [Move::Right, Move::Right, Move::Down]);
    /// assert_eq!(MovesOf::Blank.letters(&moves), "RRD");
    /// # Ok::<(), taquin::Error>(())
    /// ```
    #[derive(Default)]
    pub enum MovesOf {
        /// The blank's, as in most research.
        #[default]
        Blank,
        /// The tile's, as players see it.
        Tile,
    }
}

impl MovesOf {
    /// Turns a move of the blank into this direction, or back.
    pub fn turned(self, step: Move) -> Move {
        if self == MovesOf::Tile { step.opposite() } else { step }
    }

    /// Writes moves of the blank, with one of `U`, `D`, `L` and `R` for each.
    pub fn letters(self, moves: &[Move]) -> String {
        moves.iter().map(|&step| self.turned(step).letter()).collect()
    }

    /// Reads letters, arrows or the words up, down, left and right, and gives the blank's moves. Each may have a count
    /// after it, as in `R2D`, or else each before it, as in `2R D`. Spaces, commas, quotes and brackets are passed over.
    ///
    /// # Errors
    /// If anything else is there, such as `(RD)2` or `R'`, or there are more than a million moves.
    pub fn parse(self, text: &str) -> Result<Vec<Move>> {
        let marks = marks(text)?;
        let is_move = |at: usize| matches!(marks.get(at), Some(Mark::Move(_)));
        let first = marks.iter().find(|mark| !matches!(mark, Mark::Space | Mark::Comma));
        let leads_a_move =
            |at: usize| matches!(marks[at], Mark::Count(_)) && is_move(at + 1) && !is_move(at.wrapping_sub(1));
        let counts_lead = matches!(first, Some(Mark::Count(_))) || (0..marks.len()).any(leads_a_move);
        let mut runs = Vec::new();
        let mut marks = marks.iter().filter(|mark| **mark != Mark::Space).peekable();
        while let Some(&mark) = marks.next() {
            let is_partner = |next: &&Mark| {
                matches!(
                    (counts_lead, mark, next),
                    (true, Mark::Count(_), Mark::Move(_)) | (false, Mark::Move(_), Mark::Count(_))
                )
            };
            match (mark, marks.next_if(is_partner).copied()) {
                (Mark::Count(count), Some(Mark::Move(step))) | (Mark::Move(step), Some(Mark::Count(count))) => {
                    runs.push((step, count))
                }
                (Mark::Move(step), _) => runs.push((step, 1)),
                (Mark::Count(_), _) => bail!("a count goes with one move, as in R2D2; write a group out"),
                _ => {}
            }
        }
        let moves = runs.into_iter().flat_map(|(step, count)| iter::repeat_n(self.turned(step), count));
        let moves = moves.take(MOST_MOVES + 1).collect_vec();
        ensure!(moves.len() <= MOST_MOVES, "there are more than a million moves, which is the limit");
        Ok(moves)
    }
}

/// A part of written moves.
#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Move(Move),
    Count(usize),
    Space,
    /// Any other separator. A count does not reach across it, so `(RD)2` is refused and not read as `R D2`.
    Comma,
}

fn marks(text: &str) -> Result<Vec<Mark>> {
    // Among letters, `→` only leads from one move to the next.
    let right_arrow =
        if text.contains(char::is_alphabetic) && !text.contains(['↑', '↓', '←']) { "," } else { "R" };
    let words = [
        ("right", "R"),
        ("left", "L"),
        ("down", "D"),
        ("up", "U"),
        ("↑", "U"),
        ("↓", "D"),
        ("←", "L"),
        ("→", right_arrow),
    ];
    let text = words.iter().fold(text.to_lowercase(), |text, (word, letter)| text.replace(word, letter));
    let mut marks = Vec::new();
    let mut is_quoted = false;
    for mark in text.chars() {
        let next = match (mark.to_digit(10), Move::from_letter(mark), marks.last_mut()) {
            (Some(digit), _, Some(Mark::Count(count))) => {
                *count = count.saturating_mul(10).saturating_add(digit as usize);
                continue;
            }
            (Some(digit), ..) => Mark::Count(digit as usize),
            (_, Some(step), _) => Mark::Move(step),
            (.., Some(Mark::Move(_) | Mark::Count(_))) if mark == '\'' && !is_quoted => {
                bail!("a prime, as in R', is not a move; write the opposite letter");
            }
            _ if mark.is_whitespace() => Mark::Space,
            _ if ",;.->[](){}\"'".contains(mark) => Mark::Comma,
            _ => {
                bail!("`{}` is not a move; the moves are U, D, L and R", mark.escape_debug());
            }
        };
        is_quoted ^= mark == '\'';
        marks.push(next);
    }
    Ok(marks)
}

choice! {
    /// A way to write a solution down. `taquin check` reads each of them.
    ///
    /// ```
    /// use taquin::{MovesOf, Notation};
    ///
    /// let (board, moves) = ("0 1 2/4 5 3/7 8 6".parse()?, MovesOf::Blank.parse("RRDD")?);
    /// assert_eq!(Notation::Runs.write(&board, &moves, MovesOf::Tile), "L2U2");
    /// assert_eq!(Notation::Tiles.write(&board, &moves, MovesOf::Tile), "1 2 3 6");
    /// # Ok::<(), taquin::Error>(())
    /// ```
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Notation {
        /// A letter for each move: `RRD`.
        #[default]
        Letters,
        /// A letter for each run, with its length if that is over 1: `R2D`.
        Runs,
        /// The number of each tile that slides: `7 8 12`.
        Tiles,
    }
}

impl Notation {
    /// Writes the blank's moves from this board.
    pub fn write(self, board: &Board, moves: &[Move], moves_of: MovesOf) -> String {
        let run = |run: &[Move]| match (moves_of.turned(run[0]).letter(), run.len()) {
            (letter, 1) => letter.to_string(),
            (letter, count) => format!("{letter}{count}"),
        };
        match self {
            Notation::Letters => moves_of.letters(moves),
            Notation::Runs => moves.chunk_by(Move::eq).map(run).collect(),
            Notation::Tiles => board.tiles_slid(moves).iter().map(u8::to_string).join(" "),
        }
    }
}
