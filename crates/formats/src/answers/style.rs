//! The formats of answers, and the phrases that they share.

use taquin_core::{Cost, Limit, Move, Notation, Outcome, Remedy, batch::Task, choice, words};

use super::AnswerWriter;

choice! {
    /// A form for answers. docs/formats.md and docs/coursework.md show each.
    #[derive(Default)]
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
}

impl AnswerFormat {
    /// Whether each record shows by itself which board it answers.
    pub fn has_records(self) -> bool {
        matches!(self, Self::Jsonl | Self::Csv)
    }
}

impl AnswerWriter {
    /// Why a search stopped short, and what it proved.
    #[doc(hidden)]
    pub fn shortfall(&self, outcome: &Outcome) -> Option<String> {
        let verb = if outcome.is_weighted() { "is" } else { "are" };
        let stop = match outcome.limit()? {
            Limit::Time => "stopped at the time limit",
            Limit::Nodes => "stopped at the node limit",
            Limit::Memory => {
                let remedy = (self.wording)(&Remedy::UseIda);
                return Some(format!("stopped at the memory limit, at depth {}; {remedy}", outcome.lower_bound()));
            }
            Limit::Width => "the beam is too narrow to find a solution",
            Limit::Cancelled => "interrupted",
            _ => "stopped",
        };
        Some(format!("{stop}; at least {} {verb} needed", outcome.in_words(outcome.cost_lower_bound())))
    }

    /// A solution in the chosen notation, or else in the usual one for its metric.
    pub(super) fn in_notation(&self, task: &Task, moves: &[Move]) -> String {
        let usual = if *task.problem.cost() == Cost::MultiTile { Notation::Runs } else { Notation::Letters };
        self.notation.unwrap_or(usual).write(task.board(), moves, self.moves_of)
    }

    /// An error on one line, in the front end's words.
    pub(super) fn worded(&self, error: &taquin_core::Error) -> String {
        words::on_one_line(&error.clone().worded(self.wording).to_string())
    }
}
