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

pub use answers::{AnswerFormat, AnswerWriter};
pub use claims::{ClaimReader, Roster, read_claims};
pub use comparison::{ComparisonReport, TableStyle};
pub use npy::npy_header;
pub use read::{BoardParser, BoardReader, Encoding, LineLayout, ReadError, Record};

// These serve Taquin's command and service, and may change with any release.
#[doc(hidden)]
pub use {
    answers::Journal,
    claims::scramble_of,
    comparison::ComparisonJournal,
    frame::describe_task,
    output_file::{OutputFile, beside},
    read::ReadingHint,
    trace::Trace,
    values::json_number,
    verdicts::{VerdictFormat, VerdictWriter, verdict_json},
};
