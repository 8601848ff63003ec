//! Reads boards and solutions in the layouts that people bring, and writes answers, verdicts, reports and pictures.
//! docs/formats.md gives the rules.

mod answers;
mod claims;
mod comparison;
mod frame;
mod output_file;
mod read;
mod spreadsheet;
mod stored_record;
pub mod svg;
mod trace;
mod values;
mod verdicts;

pub use answers::Journal;
pub use answers::{AnswerFormat, AnswerWriter};
pub use claims::{ClaimReader, Roster, read_claims};
pub use claims::{Handed, scramble_of, with_claims};
pub use comparison::ComparisonJournal;
pub use comparison::{ComparisonReport, TableStyle};
pub use frame::describe_task;
pub use output_file::{OutputFile, beside};
pub use read::ReadingHint;
pub use read::{BoardParser, BoardReader, Encoding, LineLayout, ReadError, Record};
pub use trace::Trace;
pub use values::json_number;
pub use verdicts::{VerdictFormat, VerdictWriter, verdict_json};
