//! The choices that shape how answers are written.

use crate::{Limit, MovesOf, Outcome, Remedy, Wording, batch::Wanted, words};

/// A form for answers. docs/formats.md and docs/coursework.md show each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum AnswerFormat {
    /// A few lines for people.
    #[default]
    Text,
    /// A JSON object on each line.
    Jsonl,
    /// A header and a row for each board.
    Csv,
    /// The report of a course assignment: each tile's cell and direction.
    Report,
    /// The board after every move.
    Steps,
}

impl AnswerFormat {
    /// Every format.
    pub const ALL: &'static [AnswerFormat] = &[Self::Text, Self::Jsonl, Self::Csv, Self::Report, Self::Steps];

    /// `text`, `jsonl`, `csv`, `report` or `steps`.
    pub fn name(self) -> &'static str {
        ["text", "jsonl", "csv", "report", "steps"][self as usize]
    }

    /// Whether each record shows by itself which board it answers.
    pub fn has_records(self) -> bool {
        matches!(self, Self::Jsonl | Self::Csv)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Style {
    pub format: AnswerFormat,
    pub moves_of: MovesOf,
    pub wanted: Wanted,
    pub wording: Wording,
}

impl Style {
    /// Why a search stopped short, and what it proved.
    pub fn shortfall(&self, outcome: &Outcome) -> Option<String> {
        let bound = outcome.lower_bound();
        let proved = format!("at least {} are needed", words::count(bound, "move"));
        Some(match outcome.limit()? {
            Limit::Time => format!("stopped at the time limit; {proved}"),
            Limit::Nodes => format!("stopped at the node limit; {proved}"),
            Limit::Memory => {
                format!("stopped at the memory limit, at depth {bound}; {}", (self.wording)(&Remedy::UseIda))
            }
            Limit::Cancelled => format!("interrupted; {proved}"),
        })
    }

    /// An error on one line, in the front end's words.
    pub fn worded(&self, error: &crate::Error) -> String {
        words::on_one_line(&error.clone().worded(self.wording).to_string())
    }
}
