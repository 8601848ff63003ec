//! Failures, and what can be done about them.

use std::{
    fmt, io,
    path::Path,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use derive_more::Display;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An [`Error`] of this kind, whose message is made as by `format!`.
#[doc(hidden)]
#[macro_export]
macro_rules! error {
    ($kind:ident, $($message:tt)+) => { $crate::Error::new($crate::ErrorKind::$kind, format!($($message)+)) };
}

/// An [`Error`] of bad input.
#[doc(hidden)]
#[macro_export]
macro_rules! invalid {
    ($($message:tt)+) => { $crate::error!(InvalidInput, $($message)+) };
}

/// Returns an error of bad input.
#[doc(hidden)]
#[macro_export]
macro_rules! bail {
    ($($message:tt)+) => { return Err($crate::invalid!($($message)+).into()) };
}

/// Returns an error of bad input, unless the condition holds.
#[doc(hidden)]
#[macro_export]
macro_rules! ensure {
    ($holds:expr, $($message:tt)+) => { if !$holds { $crate::bail!($($message)+) } };
}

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
#[derive(Display, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// Delete the table, or build it again.
    #[display("delete it, or build it again")]
    RebuildTable,
    /// Use a later release, or tables that this release has built.
    #[display("upgrade taquin, choose another table folder, or build it again")]
    UpgradeOrRebuild,
    /// Keep tables in another folder.
    #[display("choose another table folder")]
    ChooseTableFolder,
    /// Use the partition of this name, whose tables would fit.
    #[display("the partition {_0} would fit")]
    UsePartition(String),
    /// Use a heuristic that needs no tables.
    #[display("the linear-conflict heuristic needs no tables")]
    UseNoTables,
    /// Say which shape the boards have.
    #[display("give the size")]
    GiveSize,
    /// Say whether a line's extra number comes before its board or after it.
    #[display("give the layout")]
    GiveLayout,
    /// The layout of this name would suit the input.
    #[display("the layout {_0}")]
    UseLayout(&'static str),
    /// Say whether the values are each cell's tile, or each tile's cell.
    #[display("give the layout rows for the first, or positions for the second")]
    ChooseRowsOrPositions,
    /// This value as the blank would suit the input.
    #[display("{_0} as the blank")]
    UseBlank(usize),
    /// Read the boards as start, goal, start, goal.
    #[display("name one of them `goal`, or read them in pairs")]
    ReadInPairs,
    /// Reading the boards in pairs would suit the input.
    #[display("every second board as a goal")]
    UsePairs,
    /// Give a goal with open cells apart from the boards.
    #[display("give a goal with `?` as the goal of the search, or in a field named `goal`")]
    GiveOpenGoal,
    /// The goal of this name would suit the input.
    #[display("the goal {_0}")]
    UseGoal(String),
    /// Say which encoding the input has.
    #[display("give the encoding")]
    GiveEncoding,
    /// Read a move's letter as the tile's direction, or else as the blank's.
    #[display("read them as moves of the {}", if *tile { "tile" } else { "blank" })]
    ReadMovesOf {
        /// Whether it is the tile's.
        tile: bool,
    },
    /// Search by IDA*, which needs next to no memory.
    #[display("use IDA*, which needs next to no memory")]
    UseIda,
    /// List more solutions, or only count them.
    #[display("raise the cap to list more")]
    ListMore,
    /// Let a trace take more bytes.
    #[display("raise the trace limit for more")]
    RaiseTraceLimit,
    /// Search on the CPU.
    #[display("search on the CPU")]
    UseCpu,
    /// Say that equal numbers are meant.
    #[display("allow twins if equal tiles are meant")]
    AllowTwins,
    /// Use Manhattan distance, which suits every problem and needs no tables.
    #[display("the manhattan heuristic needs no tables")]
    UseManhattan,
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

    pub(crate) fn if_cancelled(cancel: &AtomicBool) -> Result<()> {
        if cancel.load(Relaxed) { Err(Error::cancelled()) } else { Ok(()) }
    }

    pub(crate) fn io(action: &str, path: &Path, cause: &io::Error) -> Self {
        Self::new(ErrorKind::Io, format!("cannot {action} {}: {cause}", path.display()))
    }
}

#[doc(hidden)]
impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), remedy: None }
    }

    pub fn with_remedy(self, remedy: impl Into<Option<Remedy>>) -> Self {
        Self { remedy: remedy.into(), ..self }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidInput, message)
    }

    /// The same error, with the file or line that it is about in front.
    pub fn at(self, place: impl fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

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

/// Says which file, line or option a failure is about.
pub trait At<T> {
    /// Puts the place before an error's message.
    fn at(self, place: impl fmt::Display) -> Result<T>;
}

impl<T> At<T> for Result<T> {
    fn at(self, place: impl fmt::Display) -> Self {
        self.map_err(|error| error.at(place))
    }
}

/// Says what could not be done to which file.
pub trait OrCannot<T> {
    /// Says that the action cannot be done to this path, and why.
    fn or_cannot(self, action: &str, path: &Path) -> Result<T>;
}

impl<T> OrCannot<T> for io::Result<T> {
    fn or_cannot(self, action: &str, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::io(action, path, &cause))
    }
}
