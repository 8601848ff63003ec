//! Reads boards and solutions in the layouts that people bring, and writes answers, verdicts, reports and pictures.
//! docs/formats.md gives the rules.

mod answers;
mod claims;
mod comparison;
mod frame;
mod npy;
mod output_file;
mod read;
mod spreadsheet;
mod stored_record;
pub mod svg;
mod trace;
mod values;
mod verdicts;

pub use answers::{AnswerFormat, AnswerWriter, Journal};
pub use claims::{ClaimReader, Roster, read_claims, scramble_of};
pub use comparison::{ComparisonJournal, ComparisonReport, TableStyle};
pub use frame::describe_task;
pub use npy::npy_header;
pub use output_file::{OutputFile, beside};
pub use read::{BoardParser, BoardReader, Encoding, LineLayout, ReadError, ReadingHint, Record};
pub use trace::Trace;
pub use values::json_number;
pub use verdicts::{VerdictFormat, VerdictWriter, verdict_json};
