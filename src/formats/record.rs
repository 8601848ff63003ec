//! What the reader gives: records and errors.

use std::{fmt, str::FromStr};

use super::BoardReader;
use crate::{Board, Error, Goal, Result, Shape};

/// A board, with whatever its file says about it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The start.
    pub board: Board,
    /// Its own goal, if it has one.
    pub goal: Option<Board>,
    /// Its name or number.
    pub name: Option<String>,
    /// The optimal length that the file claims.
    pub length: Option<u32>,
    /// The line on which it starts, from 1.
    pub line: u64,
}

impl Record {
    pub(super) fn new(board: Board, line: u64) -> Record {
        Record { board, goal: None, name: None, length: None, line }
    }
}

/// Input that is no board. Reading goes on after it, unless the input itself failed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadError {
    /// Where it starts, from 1.
    pub line: u64,
    /// What is wrong.
    pub cause: String,
    /// Whether the input could not be read at all.
    pub is_io: bool,
}

impl ReadError {
    pub(super) fn new(line: u64, cause: impl Into<String>) -> ReadError {
        ReadError { line, cause: cause.into(), is_io: false }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.cause)
    }
}

impl std::error::Error for ReadError {}

pub(super) type Item = std::result::Result<Record, ReadError>;

impl Board {
    /// Parses a board that has this shape, which a single line of tiles may leave open.
    ///
    /// # Errors
    /// Unless `text` is one board of that shape.
    pub fn parse_as(text: &str, shape: Shape) -> Result<Board> {
        only_board(BoardReader::new(text.as_bytes()).size(shape))
    }
}

fn only_board(mut reader: BoardReader<&[u8]>) -> Result<Board> {
    match (reader.next(), reader.next()) {
        (Some(Err(error)), _) | (_, Some(Err(error))) => Err(Error::invalid(error.cause)),
        (Some(Ok(record)), None) => Ok(record.board),
        (Some(_), Some(_)) => Err(Error::invalid("there is more than one board")),
        (None, _) => Err(Error::invalid("there is no board")),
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
        parse_goal(text, || Board::parse_as(text, shape))
    }
}

fn parse_goal(text: &str, board: impl FnOnce() -> Result<Board>) -> Result<Goal> {
    let named = Goal::NAMED.into_iter().find(|goal| goal.to_string().eq_ignore_ascii_case(text.trim()));
    named.map_or_else(|| board().map(Goal::Board), Ok).map_err(|cause| {
        Error::invalid(format!("a goal is blank-last, blank-first, snail or a board, and as a board: {cause}"))
    })
}

impl FromStr for Goal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Goal> {
        parse_goal(text, || text.parse())
    }
}
