//! Boards and goals from strings.

use std::{io::Read, str::FromStr};

use super::{
    fields::goal_in_field,
    reader::BoardReader,
    rules::Rules,
    text::{board_in_field, only_board},
};
use crate::{Board, Error, Goal, Result, Shape};

/// Parses one board or goal, where the user has said more than `FromStr` can know.
///
/// ```
/// let parser = taquin::formats::BoardParser::new(Some("2x3".parse()?), true);
/// assert_eq!(parser.board("1 1 2 2 0 5")?.to_string(), "1 1 2/2 0 5");
/// # Ok::<(), taquin::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct BoardParser {
    size: Option<Shape>,
    has_twins: bool,
}

impl BoardParser {
    /// A parser of boards that have this size, if one is given, and that may have [twins](Board::with_twins).
    pub fn new(size: Option<Shape>, has_twins: bool) -> Self {
        BoardParser { size, has_twins }
    }

    /// Tells a reader the same.
    pub fn apply<R: Read>(self, reader: BoardReader<R>) -> BoardReader<R> {
        self.size.into_iter().fold(if self.has_twins { reader.twins() } else { reader }, BoardReader::size)
    }

    /// Parses a board.
    ///
    /// # Errors
    /// Unless `text` is one such board.
    pub fn board(self, text: &str) -> Result<Board> {
        only_board(self.apply(BoardReader::new(text.as_bytes())))
    }

    /// Parses a board that must take every value, so that none can pass for a number before it or a length after it.
    pub(crate) fn whole_board(self, text: &str) -> Result<Board> {
        board_in_field(text, Rules { required: self.size, has_twins: self.has_twins, ..Rules::default() })
    }

    /// Parses a goal.
    ///
    /// # Errors
    /// Unless `text` names a goal, or is one such board with or without open cells.
    pub fn goal(self, text: &str) -> Result<Goal> {
        goal_in_field(text, Rules { required: self.size, has_twins: self.has_twins, ..Rules::default() })
    }
}

impl Board {
    /// Parses a board that has this shape, which a single line of tiles may leave open.
    ///
    /// # Errors
    /// Unless `text` is one board of that shape.
    pub fn parse_as(text: &str, shape: Shape) -> Result<Board> {
        BoardParser::new(Some(shape), false).board(text)
    }
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Board> {
        BoardParser::default().board(text)
    }
}

impl Goal {
    /// Parses a goal as `FromStr` does, where a board must have this shape.
    ///
    /// # Errors
    /// Unless `text` names a goal or is one board of that shape.
    pub fn parse_as(text: &str, shape: Shape) -> Result<Goal> {
        BoardParser::new(Some(shape), false).goal(text)
    }
}

impl FromStr for Goal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Goal> {
        BoardParser::default().goal(text)
    }
}
