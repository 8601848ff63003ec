//! What the reader gives: records and errors.

use std::fmt;

use super::labels::Label;
use crate::{Board, Error, ErrorKind, Goal, Remedy, puzzle::speaks_of_repeats};

/// A board, with whatever its file says about it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The start.
    pub board: Board,
    /// Its own goal, if it has one.
    pub goal: Option<Board>,
    /// Its own goal, if that is a class goal or a partial one, which no one board stands for.
    pub loose_goal: Option<Goal>,
    /// Its name or number.
    pub name: Option<String>,
    /// The optimal length that the file claims.
    pub length: Option<u32>,
    /// The line on which it starts, from 1.
    pub line: u64,
    /// How the file wrote it, in a few words.
    pub(super) layout: String,
    pub(super) extras: Option<Box<Extras>>,
}

/// The fields that few records have, as they are written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Extras {
    /// These two are those of an answer that is read again.
    pub moves_of: Option<String>,
    pub metric: Option<String>,
    pub known_solution: Option<String>,
}

impl Record {
    pub(super) fn new(board: Board, line: u64, layout: impl Into<String>) -> Record {
        let (goal, loose_goal, name, length, extras) = Default::default();
        Record { board, goal, loose_goal, name, length, line, layout: layout.into(), extras }
    }

    /// The same record with this goal, which must be [spelt out](Goal::spelt_out_for).
    pub(super) fn with_goal(self, goal: Option<Goal>) -> Record {
        match goal {
            Some(Goal::Board(goal)) => Record { goal: Some(goal), ..self },
            loose_goal => Record { loose_goal, ..self },
        }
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
    /// What the user can do about it.
    pub remedy: Option<Remedy>,
}

impl ReadError {
    pub(super) fn new(line: u64, cause: impl Into<String>) -> ReadError {
        let cause = cause.into();
        ReadError { line, remedy: speaks_of_repeats(&cause).then_some(Remedy::AllowTwins), cause, is_io: false }
    }

    pub(super) fn with_remedy(self, remedy: impl Into<Option<Remedy>>) -> ReadError {
        ReadError { remedy: remedy.into().or(self.remedy), ..self }
    }

    pub(super) fn on_line(line: u64, error: &Error) -> ReadError {
        ReadError::new(line, error.message()).with_remedy(error.remedy().cloned())
    }

    /// The same fault, without its line.
    pub(super) fn into_error(self) -> Error {
        let kind = if self.is_io { ErrorKind::Io } else { ErrorKind::InvalidInput };
        Error::new(kind, self.cause).with_remedy(self.remedy)
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.clone().into_error())
    }
}

impl std::error::Error for ReadError {}

pub(super) type Item = Result<Record, ReadError>;

/// A board, good or bad, and the label that stood with it.
pub(super) struct Labelled {
    pub item: Item,
    pub label: Option<Label>,
}
