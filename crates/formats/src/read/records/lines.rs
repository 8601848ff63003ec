//! Boards that each have a line, read under the form of the file's lines.

use std::io::Read;

use taquin_core::{Remedy, Result, invalid};

use super::lookahead::Lookahead;
use crate::read::{
    dialect::{Dialect, Label, LineForm, ReadingRules, Undecided, VOTERS, is_known},
    record::Record,
    tokens::{Line, Value},
};

/// How many lines to look through for one that tells a number before the board from a length after it.
const TIE_BREAKERS: usize = 1000;

/// Reads lines of boards.
#[derive(Default)]
pub struct Lines {
    /// The lines up to this one have been asked for their form, and could not say.
    undecided: Option<(u64, Undecided)>,
}

impl Lines {
    /// The records on the line at the front of `entries`.
    pub fn read(
        &mut self,
        entries: &mut Lookahead<impl Read>,
        rules: ReadingRules,
        dialect: &mut Dialect,
    ) -> Result<Vec<Record>> {
        let form = match entries.line(0).and_then(LineForm::of_packed).or(dialect.line_form) {
            Some(form) => form,
            None => match self.vote(entries, rules) {
                Ok(form) => *dialect.line_form.insert(form),
                Err(Undecided::NoVotes) => LineForm::usual(rules),
                Err(Undecided::NumberOrLength) => {
                    return Err(invalid!("this is a number and a board, or a board and its length")
                        .with_remedy(Remedy::GiveLayout));
                }
            },
        };
        let line = entries.line(0).expect("a line is at the front");
        let records = line.read_allowing_end_gap(|line| records(line, form, rules));
        if form == LineForm::default() || dialect.line_form != Some(form) {
            return records;
        }
        records.map_err(|fault| fault.at(format!("where lines have {}", form.describe("a board"))))
    }

    fn vote(&mut self, entries: &mut Lookahead<impl Read>, rules: ReadingRules) -> Result<LineForm, Undecided> {
        let number = entries.line(0).map_or(0, |line| line.number);
        if let Some((_, why)) = self.undecided.filter(|&(last, _)| number <= last) {
            return Err(why);
        }
        entries.fill(VOTERS, false);
        LineForm::of_most(entries.lines(), rules).or_else(|why| {
            entries.fill(if why == Undecided::NumberOrLength { TIE_BREAKERS } else { 0 }, true);
            let last = entries.lines().last().map_or(number, |line| line.number);
            LineForm::of_most(entries.lines(), rules).inspect_err(|&why| self.undecided = Some((last, why)))
        })
    }
}

fn records(line: &Line, form: LineForm, rules: ReadingRules) -> Result<Vec<Record>> {
    let (readings, cells) = form.read(line, rules)?;
    let written = |first: usize, last: usize| &line.text[line.cells[first].text.start..line.cells[last].text.end];
    let number = form.is_numbered.then(|| written(0, 0));
    let words_after = (line.width() < line.cells.len()).then(|| written(line.width(), line.cells.len() - 1));
    let name = match (&line.name, number) {
        (Some(words), Some(number)) => Some(format!("{words} {number}")),
        (words, number) => words.as_deref().or(number).or(words_after).map(str::to_owned),
    };
    let length = match line.cells.get(cells.end).map(|cell| cell.value) {
        Some(Value::Number(length)) => u32::try_from(length).ok(),
        _ => None,
    };
    let board = match line.cells[cells.start].value {
        Value::Packed => "a character for each cell",
        _ if line.is_one_row() => "values on one line",
        _ => "rows on one line",
    };
    let record =
        |reading| Record { name: name.clone(), length, ..Record::new(reading, line.number, form.describe(board)) };
    Ok(readings.into_iter().map(record).collect())
}

/// If the first line of a CSV file counts 0, 1, 2, ..., it may be the header that a data frame writes. This gives
/// `Ok` where it surely is, and an error where it could as well be a solved board.
pub fn numeric_header(first: &Line, next: &Line, rules: ReadingRules) -> Option<Result<()>> {
    let counts_up = first.values().zip(0..).all(|(value, place)| value == Value::Number(place));
    if !counts_up || first.width() < 6 || !first.is_one_row() || !first.whole_row().is_delimited() {
        return None;
    }
    let titles = first.cells[first.width()..].iter().map(|cell| &first.text[cell.text.clone()]);
    let has_titles =
        titles.chain(first.name.as_deref()).any(is_known) && first.name.as_deref().and_then(Label::of).is_none();
    let is_board = rules.shape_of(first.width()).is_some() && next.width() == first.width();
    if first.name.is_some() && next.name.is_some() && !has_titles {
        return None;
    }
    let doubt = invalid!(
        "this line may be a header that numbers the columns, or a solved board; delete it, or put a header above it"
    );
    Some(if has_titles || !is_board { Ok(()) } else { Err(doubt) })
}
