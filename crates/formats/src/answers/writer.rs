//! Turns a batch's answers into text, one after another.

use taquin_core::{
    MovesOf, Notation, Wording,
    batch::{Answer, StoredAnswer, Tally, Wanted},
};

use super::{AnswerFormat, coursework, fields};
use crate::spreadsheet::csv_line;

/// Writes a batch's answers in one format, and counts them.
///
/// ```
/// use taquin::{Cost, Goal, Solver, batch::{Batch, Job, Task, Wanted}, formats::{AnswerFormat, AnswerWriter}};
///
/// let (solver, mut answers) = (Solver::builder().tables_in_memory().build(), Vec::new());
/// let job = Job::new(1, "example", Task::new(&"123456708".parse()?, &Goal::BlankLast, &Cost::SingleTile)?);
/// Batch::new(&solver, Wanted::One).solve([job].into_iter(), &mut answers)?;
/// let mut writer = AnswerWriter::new(AnswerFormat::Report, Wanted::One);
/// assert_eq!(writer.next_text(&answers[0]), "1, solvable, solved, 1:\n2 2 L\n");
/// # Ok::<(), taquin::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct AnswerWriter {
    pub(super) format: AnswerFormat,
    pub(super) moves_of: MovesOf,
    /// The notation that the user chose, if any.
    pub(super) notation: Option<Notation>,
    pub(super) wanted: Wanted,
    pub(super) wording: Wording,
    /// The columns of CSV. An output that an earlier release began keeps its own.
    pub(super) columns: Vec<String>,
    pub(super) tally: Tally,
    /// The length and the CRC-32 of all the text so far.
    pub(super) written: (u64, u32),
}

impl AnswerWriter {
    /// A writer for answers with this many solutions each, whose letters give the blank's direction.
    pub fn new(format: AnswerFormat, wanted: Wanted) -> Self {
        AnswerWriter {
            format,
            moves_of: MovesOf::Blank,
            notation: None,
            wanted,
            wording: ToString::to_string,
            columns: fields::columns(wanted),
            tally: Tally::default(),
            written: (0, 0),
        }
    }

    /// Whose direction the letters give.
    pub fn moves_of(self, moves_of: MovesOf) -> Self {
        Self { moves_of, ..self }
    }

    /// How the `text` format writes solutions. JSON Lines and CSV keep their letters, and get the field `notation` too.
    pub fn notation(mut self, notation: impl Into<Option<Notation>>) -> Self {
        self.notation = notation.into();
        self
    }

    /// The words for remedies in messages.
    pub fn wording(self, wording: Wording) -> Self {
        Self { wording, ..self }
    }

    /// The text that adds this answer to the output, with any header or gap that goes before it.
    pub fn next_text(&mut self, answer: &Answer) -> String {
        self.add_draft(answer, self.draft(answer))
    }

    /// The text of an answer that an earlier run wrote.
    pub(crate) fn add_stored(&mut self, stored: &StoredAnswer) -> String {
        self.tally.add_status(&stored.status, stored.length, stored.is_finished);
        self.count_written(stored.text.as_bytes());
        stored.text.clone()
    }

    pub(super) fn count_written(&mut self, bytes: &[u8]) {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.written.1);
        hasher.update(bytes);
        self.written = (self.written.0 + bytes.len() as u64, hasher.finalize());
    }

    /// The format that it writes.
    pub fn format(&self) -> AnswerFormat {
        self.format
    }

    /// The answers so far.
    pub fn tally(&self) -> &Tally {
        &self.tally
    }
}

#[doc(hidden)]
impl AnswerWriter {
    /// An answer's own text. It does not depend on the answers before it, so any thread can write it.
    pub fn draft(&self, answer: &Answer) -> String {
        match self.format {
            _ if answer.better_stored().is_some() => String::new(),
            AnswerFormat::Jsonl => fields::json_line(answer, self),
            AnswerFormat::Csv => fields::csv_row(answer, self),
            AnswerFormat::Text => self.describe(answer),
            AnswerFormat::Report => coursework::report(answer, self),
            AnswerFormat::Steps => coursework::steps(answer, self),
        }
    }

    /// [`next_text`](Self::next_text), from the answer's [draft](Self::draft).
    pub fn add_draft(&mut self, answer: &Answer, mut text: String) -> String {
        if let Some(stored) = answer.better_stored() {
            return self.add_stored(stored);
        }
        match (self.format, self.written.0 == 0) {
            (AnswerFormat::Csv, true) => text.insert_str(0, &csv_line(self.columns.iter().cloned())),
            (format, false) if !format.has_records() => text.insert(0, '\n'),
            _ => {}
        }
        self.tally.add(answer);
        self.count_written(text.as_bytes());
        text
    }
}
