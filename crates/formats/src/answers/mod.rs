//! Writes answers in each format, and takes up an output that an earlier run left unfinished.

mod coursework;
mod earlier;
mod fields;
mod journal;
mod kept;
mod style;
mod text;
mod writer;

pub use journal::Journal;
pub use style::AnswerFormat;
pub use writer::AnswerWriter;
