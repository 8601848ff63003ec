//! What the reader gives: records and errors.

use std::borrow::Cow;

use derive_more::Display;
use taquin_core::{Board, Error, ErrorKind, Goal, Remedy};

use super::dialect::{BlankSpelling, Custom, Label, Reading};

pub const LATE_GOAL: &str =
    "this goal comes after boards that were read without it, so their answers are void; put it before them";

/// A board, with whatever its file says about it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The start.
    pub board: Board,
    /// Its own goal, if it has one. A named arrangement is spelt out as a board.
    pub goal: Option<Goal>,
    /// Its name or number.
    pub name: Option<String>,
    /// The optimal length that the file claims.
    pub length: Option<u32>,
    /// The line on which it starts, from 1.
    pub line: u64,
    /// How the file wrote it, in a few words.
    pub(super) layout: Cow<'static, str>,
    pub(super) blank: BlankSpelling,
    pub(super) is_shape_stated: bool,
    /// Whether a title speaks of positions, and the user has not said what the values are.
    pub(super) may_be_positions: bool,
    pub(super) extras: Option<Box<Extras>>,
}

/// The fields that few records have, as they are written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Extras {
    /// These two are those of an answer that is read again.
    pub moves_of: Option<String>,
    pub metric: Option<String>,
    pub known_solution: Option<String>,
}

impl Record {
    pub(super) fn new(Reading { board, blank }: Reading, line: u64, layout: impl Into<Cow<'static, str>>) -> Record {
        Record {
            board,
            goal: None,
            name: None,
            length: None,
            line,
            layout: layout.into(),
            blank,
            is_shape_stated: false,
            may_be_positions: false,
            extras: None,
        }
    }

    pub(super) fn custom(&self) -> Custom {
        Custom { shape: self.board.shape(), blank: self.blank, has_goal: self.goal.is_some() }
    }
}

/// Input that is no board. Reading goes on after it, unless the input itself failed.
#[derive(Display, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[display("line {line}: {}", self.clone().into_error())]
pub struct ReadError {
    /// Where it starts, from 1.
    pub line: u64,
    /// The name or number that its board would have had.
    pub name: Option<String>,
    /// What is wrong.
    pub cause: String,
    /// Whether the input could not be read at all.
    pub is_io: bool,
    /// What the user can do about it.
    pub remedy: Option<Remedy>,
}

impl ReadError {
    pub(super) fn new(line: u64, cause: impl Into<String>) -> ReadError {
        ReadError { line, name: None, cause: cause.into(), is_io: false, remedy: None }
    }

    pub(super) fn on_line(line: u64, error: &Error) -> ReadError {
        ReadError {
            is_io: error.kind() == ErrorKind::Io,
            remedy: error.remedy().cloned(),
            ..ReadError::new(line, error.message())
        }
    }

    pub(super) fn named(self, name: Option<&str>) -> ReadError {
        ReadError { name: self.name.or(name.map(str::to_owned)), ..self }
    }

    /// The same fault, without its line.
    pub(super) fn into_error(self) -> Error {
        let kind = if self.is_io { ErrorKind::Io } else { ErrorKind::InvalidInput };
        Error::new(kind, self.cause).with_remedy(self.remedy)
    }
}

impl std::error::Error for ReadError {}

pub type Item = Result<Record, ReadError>;

pub fn line_of(item: &Item) -> u64 {
    item.as_ref().map_or_else(|error| error.line, |record| record.line)
}

/// A board, good or bad, and the label that stood with it.
pub struct Labelled {
    pub item: Item,
    pub label: Option<Label>,
    /// The goal that a title above it has named.
    pub named_goal: Option<Goal>,
}

impl Labelled {
    pub fn fault(fault: ReadError) -> Labelled {
        Labelled { item: Err(fault), label: None, named_goal: None }
    }
}
