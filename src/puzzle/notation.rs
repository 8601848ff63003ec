//! Moves as people write them.

use std::str::FromStr;

use super::{Board, Move};
use crate::{Error, Result};

/// The most moves that a written solution may have.
pub(crate) const MOST_MOVES: usize = 1_000_000;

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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MovesOf {
    /// The blank's, as in most research.
    #[default]
    Blank,
    /// The tile's, as players see it.
    Tile,
}

impl MovesOf {
    /// Both conventions.
    pub const ALL: &'static [MovesOf] = &[MovesOf::Blank, MovesOf::Tile];

    /// `blank` or `tile`.
    pub fn name(self) -> &'static str {
        ["blank", "tile"][self as usize]
    }

    /// Turns a move of the blank into this direction, or back.
    pub fn turned(self, step: Move) -> Move {
        if self == MovesOf::Tile { step.opposite() } else { step }
    }

    /// Writes moves of the blank, with one of `U`, `D`, `L` and `R` for each.
    pub fn letters(self, moves: &[Move]) -> String {
        moves.iter().map(|&step| self.turned(step).letter()).collect()
    }

    /// Reads letters or the words up, down, left and right, and gives the blank's moves. Each may have a count after
    /// it, as in `R2D`, or else each before it, as in `2R D`. Spaces, commas, quotes and brackets are passed over.
    ///
    /// # Errors
    /// If anything else is there, or there are more than a million moves.
    pub fn parse(self, text: &str) -> Result<Vec<Move>> {
        let words = [("right", "R"), ("left", "L"), ("down", "D"), ("up", "U")];
        let text = words.iter().fold(text.to_lowercase(), |text, (word, letter)| text.replace(word, letter));
        let text = text.replace(|mark: char| mark.is_whitespace() || ",;.->→[](){}\"'".contains(mark), "");
        if let Some(mark) = text.chars().find(|&mark| !mark.is_ascii_digit() && Move::from_letter(mark).is_none()) {
            return Err(Error::invalid(format!(
                "`{}` is not a move; the moves are U, D, L and R",
                mark.escape_debug()
            )));
        }
        let counts_lead = text.starts_with(|mark: char| mark.is_ascii_digit());
        if counts_lead && text.ends_with(|mark: char| mark.is_ascii_digit()) {
            return Err(Error::invalid("a count has no move"));
        }
        let counts = text.split(|mark| Move::from_letter(mark).is_some()).skip(usize::from(!counts_lead));
        let mut moves = Vec::new();
        for (step, count) in text.chars().filter_map(Move::from_letter).zip(counts) {
            let count = if count.is_empty() { Some(1) } else { count.parse().ok() };
            let count = count.filter(|&count| count <= MOST_MOVES - moves.len());
            let count =
                count.ok_or_else(|| Error::invalid("there are more than a million moves, which is the limit"))?;
            moves.extend(std::iter::repeat_n(self.turned(step), count));
        }
        Ok(moves)
    }
}

impl FromStr for MovesOf {
    type Err = Error;

    fn from_str(text: &str) -> Result<MovesOf> {
        let named = MovesOf::ALL.iter().find(|it| it.name().eq_ignore_ascii_case(text));
        named.copied().ok_or_else(|| Error::invalid(format!("moves are of the blank or the tile, not `{text}`")))
    }
}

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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

impl Notation {
    /// Every notation.
    pub const ALL: &'static [Notation] = &[Notation::Letters, Notation::Runs, Notation::Tiles];

    /// `letters`, `runs` or `tiles`.
    pub fn name(self) -> &'static str {
        ["letters", "runs", "tiles"][self as usize]
    }

    /// Writes the blank's moves from this board.
    pub fn write(self, board: &Board, moves: &[Move], moves_of: MovesOf) -> String {
        let run = |run: &[Move]| match (moves_of.turned(run[0]).letter(), run.len()) {
            (letter, 1) => letter.to_string(),
            (letter, count) => format!("{letter}{count}"),
        };
        match self {
            Notation::Letters => moves_of.letters(moves),
            Notation::Runs => moves.chunk_by(Move::eq).map(run).collect(),
            Notation::Tiles => board.tiles_slid(moves).iter().map(u8::to_string).collect::<Vec<_>>().join(" "),
        }
    }
}
