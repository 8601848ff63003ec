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
}

/// A failure, with a message that names the cause and, where there is one, the remedy.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    /// The class of failure, for programs to act on.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidInput, message)
    }

    pub(crate) fn io(action: &str, path: &Path, cause: &io::Error) -> Self {
        Self::new(ErrorKind::Io, format!("cannot {action} {}: {cause}", path.display()))
    }

    pub(crate) fn cancelled() -> Self {
        Self::new(ErrorKind::Cancelled, "interrupted")
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
