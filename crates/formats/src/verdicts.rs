//! A judge's verdicts, as text, JSON Lines and CSV.

use std::{collections::BTreeMap, mem};

use itertools::{Itertools, chain};
use serde_json::{Value, json};
use taquin_core::{
    MovesOf, choice,
    judge::{Finding, ReviewedMove, Shortcut, Verdict},
    words,
};

use super::{
    spreadsheet::{csv_field, csv_line},
    values::json_number,
};

/// The columns of CSV, after `submission`.
const COLUMNS: [&str; 9] =
    ["index", "name", "verdict", "length", "optimal_length", "cost", "optimal_cost", "illegal_move", "message"];

choice! {
    /// A form for verdicts.
    #[derive(Default)]
    #[doc(hidden)]
    pub enum VerdictFormat {
        /// A line for each board, with any review below it.
        #[default]
        Text,
        /// A JSON object on each line.
        Jsonl,
        /// A header and a row for each board.
        Csv,
    }
}

/// Writes verdicts one after another, and counts those of each submission.
#[doc(hidden)]
pub struct VerdictWriter {
    format: VerdictFormat,
    moves_of: MovesOf,
    /// Each one's name, and its count of each finding. There are none unless a class is being graded.
    submissions: Vec<(String, BTreeMap<Finding, u64>)>,
    has_started: bool,
}

impl VerdictWriter {
    /// A writer for these named submissions, or for one file of answers if there are none.
    pub fn new(format: VerdictFormat, moves_of: MovesOf, submissions: Vec<String>) -> VerdictWriter {
        let submissions = submissions.into_iter().map(|name| (name, BTreeMap::new())).collect();
        VerdictWriter { format, moves_of, submissions, has_started: false }
    }

    /// The text that adds a verdict on the submission at this place, with any header that goes before it.
    pub fn next_text(&mut self, submission: usize, verdict: &Verdict) -> String {
        let is_first = !mem::replace(&mut self.has_started, true);
        let name = self.submissions.get_mut(submission).map(|(name, counts)| {
            *counts.entry(verdict.finding).or_default() += 1;
            name.as_str()
        });
        if self.format == VerdictFormat::Text {
            let name = name.map_or(String::new(), |name| format!("{}: ", words::on_one_line(name)));
            return name + &verdict_text(verdict, self.moves_of);
        }
        let mut record = verdict_json(verdict, self.moves_of);
        if let Some(name) = name {
            record["submission"] = name.into();
        }
        if self.format == VerdictFormat::Jsonl {
            return format!("{record}\n");
        }
        let columns = || chain(name.map(|_| "submission"), COLUMNS);
        let header = if is_first { csv_line(columns().map(String::from)) } else { String::new() };
        header + &csv_line(columns().map(|column| csv_field(&record[column])))
    }

    /// A line for each submission, such as `ada.txt: 2 optimal, 1 longer`.
    pub fn summaries(&self) -> impl Iterator<Item = String> {
        self.submissions.iter().map(|(name, counts)| {
            let counts = counts.iter().map(|(finding, count)| format!("{count} {}", finding.name())).join(", ");
            format!("{}: {counts}", words::on_one_line(name))
        })
    }
}

/// One line, and then a line for each move and each shortcut of the review, if there is one.
fn verdict_text(verdict: &Verdict, moves_of: MovesOf) -> String {
    let letter = |step| moves_of.turned(step).letter();
    let line = |(number, reviewed): (usize, &ReviewedMove)| {
        let left =
            format!("{}{} left", if reviewed.is_proved { "" } else { "at most " }, words::decimal(reviewed.distance));
        let remark = match (reviewed.is_wasted, reviewed.better) {
            (false, _) => String::new(),
            (true, Some(better)) if reviewed.is_proved => format!(", wasted: {} was better", letter(better)),
            // Without the proof, this move may yet start a way that is as short.
            (true, Some(better)) => format!(", but the shortest way known starts with {}", letter(better)),
            (true, None) => ", wasted: the board was solved".into(),
        };
        format!("{number:>5}. {} (tile {}): {left}{remark}\n", letter(reviewed.step), reviewed.tile)
    };
    let review: String = (1..).zip(verdict.review.iter().flatten()).map(line).collect();
    let shortcut = |Shortcut { moves, replacement, saving, .. }: &Shortcut| {
        let way = if replacement.is_empty() { "leaving them out".into() } else { moves_of.letters(replacement) };
        format!("  moves {} to {}: save {} by {way}\n", moves.start + 1, moves.end, words::decimal(*saving))
    };
    let shortcuts: String = verdict.shortcuts.iter().map(shortcut).collect();
    format!("board {}: {}\n{review}{shortcuts}", verdict.index, words::on_one_line(&verdict.message))
}

/// The record that a line of JSON Lines holds.
#[doc(hidden)]
pub fn verdict_json(verdict: &Verdict, moves_of: MovesOf) -> Value {
    let letter = |step| moves_of.turned(step).letter();
    let mut record = json!({
        "index": verdict.index,
        "name": verdict.name,
        "verdict": verdict.finding.name(),
        "length": verdict.length,
        "optimal_length": verdict.optimal_length,
        "illegal_move": verdict.illegal_move,
        "message": verdict.message,
        "cost": verdict.cost.map(json_number),
        "optimal_cost": verdict.optimal_cost.map(json_number),
    });
    if let Some(review) = &verdict.review {
        let entry = |it: &ReviewedMove| {
            json!({
                "move": letter(it.step),
                "tile": it.tile,
                "distance": json_number(it.distance),
                "proved": it.is_proved,
                "wasted": it.is_wasted,
                "better": it.better.map(letter),
            })
        };
        record["review"] = review.iter().map(entry).collect();
        let entry = |it: &Shortcut| {
            json!({
                "first": it.moves.start + 1,
                "last": it.moves.end,
                "saving": json_number(it.saving),
                "moves": moves_of.letters(&it.replacement),
            })
        };
        record["shortcuts"] = verdict.shortcuts.iter().map(entry).collect();
    }
    record
}
