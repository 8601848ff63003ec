//! Boards and goals from strings.

use std::str::FromStr;

use super::{fields::goal_in_field, reader::BoardReader, rules::Rules, text::only_board};
use crate::{Board, Error, Goal, Result, Shape};

impl Board {
    /// Parses a board that has this shape, which a single line of tiles may leave open.
    ///
    /// # Errors
    /// Unless `text` is one board of that shape.
    pub fn parse_as(text: &str, shape: Shape) -> Result<Board> {
        only_board(BoardReader::new(text.as_bytes()).size(shape))
    }
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Board> {
        only_board(BoardReader::new(text.as_bytes()))
    }
}

impl Goal {
    /// Parses a goal as `FromStr` does, where a board must have this shape.
    ///
    /// # Errors
    /// Unless `text` names a goal or is one board of that shape.
    pub fn parse_as(text: &str, shape: Shape) -> Result<Goal> {
        goal_in_field(text, Rules { required: Some(shape), ..Rules::default() })
    }
}

impl FromStr for Goal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Goal> {
        goal_in_field(text, Rules::default())
    }
}
