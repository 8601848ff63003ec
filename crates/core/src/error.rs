//! Failures, and what can be done about them.

use std::{fmt, io, path::Path};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, broadly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A board, shape, partition or option makes no sense or is past a limit.
    InvalidInput,
    /// A file or folder could not be read or written.
    Io,
    /// A table file is not what the builder wrote.
    DamagedTable,
    /// A table or checkpoint comes from a later release.
    NewerFormat,
    /// The work needs more memory or disk than there is.
    DoesNotFit,
    /// The cancel flag was raised.
    Cancelled,
    /// A result failed its own check. Suspect an inadmissible heuristic.
    WrongResult,
    /// A GPU was asked for, and there is none.
    NoDevice,
    /// The time limit came before there was any result to give.
    OutOfTime,
}

/// What the user can do about a failure. A front end words it with its own options; `Display` names none.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// Delete the table, or build it again.
    RebuildTable,
    /// Use a later release, or tables that this release has built.
    UpgradeOrRebuild,
    /// Keep tables in another folder.
    ChooseTableFolder,
    /// Use the partition of this name, whose tables would fit.
    UsePartition(String),
    /// Use a heuristic that needs no tables.
    UseNoTables,
    /// Say which shape the boards have.
    GiveSize,
    /// Say whether a line's extra number comes before its board or after it.
    GiveLayout,
    /// The layout of this name would suit the input.
    UseLayout(&'static str),
    /// Say whether the values are each cell's tile, or each tile's cell.
    ChooseRowsOrPositions,
    /// This value as the blank would suit the input.
    UseBlank(usize),
    /// Read the boards as start, goal, start, goal.
    ReadInPairs,
    /// Reading the boards in pairs would suit the input.
    UsePairs,
    /// Give a goal with open cells apart from the boards.
    GiveOpenGoal,
    /// The goal of this name would suit the input.
    UseGoal(String),
    /// Say which encoding the input has.
    GiveEncoding,
    /// Read a move's letter as the tile's direction, or else as the blank's.
    ReadMovesOf {
        /// Whether it is the tile's.
        tile: bool,
    },
    /// Search by IDA*, which needs next to no memory.
    UseIda,
    /// List more solutions, or only count them.
    ListMore,
    /// Let a trace take more bytes.
    RaiseTraceLimit,
    /// Search on the CPU.
    UseCpu,
    /// Say that equal numbers are meant.
    AllowTwins,
    /// Use Manhattan distance, which suits every problem and needs no tables.
    UseManhattan,
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Remedy::RebuildTable => "delete it, or build it again",
            Remedy::UpgradeOrRebuild => "upgrade taquin, choose another table folder, or build it again",
            Remedy::ChooseTableFolder => "choose another table folder",
            Remedy::UsePartition(name) => return write!(f, "the partition {name} would fit"),
            Remedy::UseNoTables => "the linear-conflict heuristic needs no tables",
            Remedy::GiveSize => "give the size",
            Remedy::GiveLayout => "give the layout",
            Remedy::UseLayout(name) => return write!(f, "the layout {name}"),
            Remedy::ChooseRowsOrPositions => "give the layout rows for the first, or positions for the second",
            Remedy::UseBlank(value) => return write!(f, "{value} as the blank"),
            Remedy::ReadInPairs => "name one of them `goal`, or read them in pairs",
            Remedy::UsePairs => "every second board as a goal",
            Remedy::GiveOpenGoal => "give a goal with `?` as the goal of the search, or in a field named `goal`",
            Remedy::UseGoal(name) => return write!(f, "the goal {name}"),
            Remedy::GiveEncoding => "give the encoding",
            Remedy::ReadMovesOf { tile: true } => "read them as moves of the tile",
            Remedy::ReadMovesOf { tile: false } => "read them as moves of the blank",
            Remedy::UseIda => "use IDA*, which needs next to no memory",
            Remedy::AllowTwins => "allow twins if equal tiles are meant",
            Remedy::UseManhattan => "the manhattan heuristic needs no tables",
            Remedy::RaiseTraceLimit => "raise the trace limit for more",
            Remedy::UseCpu => "search on the CPU",
            Remedy::ListMore => "raise the cap to list more",
        })
    }
}

/// A front end's words for each remedy. [`ToString::to_string`] gives the library's own.
pub type Wording = fn(&Remedy) -> String;

/// A failure. `Display` gives its cause and, where there is one, its remedy.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    remedy: Option<Remedy>,
}

impl Error {
    /// The class of failure, for programs to act on.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What went wrong, without the remedy.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What the user can do about it.
    pub fn remedy(&self) -> Option<&Remedy> {
        self.remedy.as_ref()
    }

    /// The same error, with its remedy put into a front end's own words and made part of the message.
    #[must_use]
    pub fn worded(self, wording: Wording) -> Self {
        match &self.remedy {
            Some(remedy) => Self::new(self.kind, format!("{}; {}", self.message, wording(remedy))),
            None => self,
        }
    }

    #[doc(hidden)]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), remedy: None }
    }

    #[doc(hidden)]
    pub fn with_remedy(self, remedy: impl Into<Option<Remedy>>) -> Self {
        Self { remedy: remedy.into(), ..self }
    }

    #[doc(hidden)]
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidInput, message)
    }

    #[doc(hidden)]
    pub fn io(action: &str, path: &Path, cause: &io::Error) -> Self {
        Self::new(ErrorKind::Io, format!("cannot {action} {}: {cause}", path.display()))
    }

    /// The same error, with the file or line that it is about in front.
    #[doc(hidden)]
    pub fn at(self, place: impl fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    #[doc(hidden)]
    pub fn cancelled() -> Self {
        Self::new(ErrorKind::Cancelled, "interrupted")
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.remedy {
            Some(remedy) => write!(f, "{}; {remedy}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for Error {}
