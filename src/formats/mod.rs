//! Reads boards and solutions in the layouts that people bring, and writes answers, verdicts, reports and pictures.
//! docs/formats.md gives the rules.

mod answers;
mod claims;
mod comparison;
mod frame;
mod output_file;
mod read;
mod spreadsheet;
pub mod svg;
mod values;
mod verdicts;

pub use answers::{AnswerFormat, AnswerWriter, Journal};
pub use claims::read_claims;
pub use comparison::{ComparisonJournal, ComparisonReport, TableStyle};
pub use frame::describe_task;
pub use output_file::OutputFile;
pub use read::{BoardParser, BoardReader, Encoding, LineLayout, ReadError, ReadingHint, Record};
pub(crate) use values::json_number;
pub use verdicts::{verdict_json, verdict_text};
