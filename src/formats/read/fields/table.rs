//! The rows under a header. The column that holds boards is the board, whatever its title.

use std::io::Read;

use super::{
    header::{Column, columns},
    named::{Field, Scope, board_rank},
};
use crate::{
    Error, Remedy, Result,
    formats::{
        read::{
            record::{Item, ReadError, Record},
            rules::{Rules, SMALLEST_ALONE},
            text::board_in_field,
            value::resembles_board,
        },
        spreadsheet::unguarded,
    },
};

const MAX_COLUMNS: usize = 1024;

/// The fields of the first record in `input`, and how many bytes it takes.
pub(super) fn csv_record(input: impl Read, delimiter: u8) -> Option<(Vec<String>, usize)> {
    let mut builder = csv::ReaderBuilder::new();
    let mut reader = builder.has_headers(false).delimiter(delimiter).buffer_capacity(256).from_reader(input);
    let record = reader.records().next()?.ok()?;
    Some((record.iter().map(str::to_owned).collect(), reader.position().byte() as usize))
}

pub(super) struct Table {
    pub delimiter: u8,
    titles: Vec<String>,
    columns: Vec<Column>,
    /// Which of the columns holds the boards, once a row has shown it.
    board_column: Option<usize>,
    /// Whether the line above was one of its rows. If so, a line with other columns is a fault, and no new layout.
    pub is_under_way: bool,
}

impl Table {
    /// The table that a line of words would head. Only its rows can show that it does.
    pub fn under(words: &str) -> Option<Table> {
        let delimiter = *b"\t;,".iter().find(|&&mark| words.as_bytes().contains(&mark))?;
        let titles: Vec<String> =
            csv_record(words.as_bytes(), delimiter)?.0.iter().map(|it| it.trim().to_owned()).collect();
        (titles.len() <= MAX_COLUMNS && titles.iter().filter(|title| !title.is_empty()).count() >= 2).then(|| Table {
            delimiter,
            columns: columns(&titles),
            titles,
            board_column: None,
            is_under_way: false,
        })
    }

    /// The record in a row, or `None` if the line is no row of this table.
    pub fn read(&mut self, values: &[String], line: u64, rules: Rules, in_pairs: bool) -> Option<Item> {
        let count = values.iter().rposition(|value| !value.trim().is_empty())? + 1;
        let (is_too_long, is_too_short) = (count > self.titles.len(), values.len() < self.titles.len());
        let is_header_again = values.iter().map(|value| value.trim()).eq(&self.titles);
        let is_comment = values[0].starts_with(['#', '%']) || values[0].starts_with("//");
        if is_header_again || (is_too_long || is_too_short) && (!self.is_under_way || values.len() == 1 || is_comment) {
            return None;
        }
        let field = |column: &Column| {
            let values = column.places.iter().filter_map(|&place| values.get(place));
            Field::new(&column.title, values.map(|value| unguarded(value.trim())).collect::<Vec<_>>().join(","))
        };
        let fields: Vec<Field> = self.columns.iter().map(field).collect();
        let at = match self.board_column.map(Ok).or_else(|| self.find_boards(&fields, rules, in_pairs))? {
            Ok(at) => at,
            Err(error) => return Some(Err(ReadError::on_line(line, &error))),
        };
        let board = &fields[at].text;
        // Words where the board should be are another header or a footer, unless the line is a row in all else.
        if !values.iter().any(|value| value.contains(|mark: char| mark.is_ascii_digit())) && !board.is_empty() {
            return None;
        }
        self.is_under_way = true;
        if is_too_long || is_too_short && self.columns[at].places.len() > 1 && !resembles_board(board) {
            let cause = format!("this row has {} columns, and the header has {}", values.len(), self.titles.len());
            return Some(Err(ReadError::new(line, cause)));
        }
        Some(self.record(at, fields, line, rules, in_pairs).map_err(|error| ReadError::on_line(line, &error)))
    }

    fn holds_board(&self, at: usize, fields: &[Field], rules: Rules) -> bool {
        let scope = Scope { shape: self.columns[at].shape, ..Scope::default() }.within(fields).unwrap_or_default();
        board_in_field(&fields[at].text, Rules { stated: scope.shape, ..rules }).is_ok()
    }

    /// The column of boards. A title that says so is believed if its field is meant as a board, since a slip in that
    /// field must not hand the table to another column.
    fn find_boards(&mut self, fields: &[Field], rules: Rules, in_pairs: bool) -> Option<Result<usize>> {
        let starts = || (0..fields.len()).filter(|&at| !fields[at].is_goal());
        let titled = || starts().filter_map(|at| Some((board_rank(&fields[at].title)?, at)));
        let found = match titled().filter(|&(_, at)| resembles_board(&fields[at].text)).min() {
            Some((_, at)) => at,
            None => match starts().filter(|&at| self.holds_board(at, fields, rules)).collect::<Vec<_>>()[..] {
                [at] => at,
                [at, _] if in_pairs => at,
                [first, second, ..] => {
                    let (first, second) = (&fields[first].title, &fields[second].title);
                    let cause = format!("the columns `{first}` and `{second}` both hold boards");
                    return Some(Err(Error::invalid(cause).with_remedy(Remedy::ReadInPairs)));
                }
                // This row is faulty, so its likeliest column gives the cause and settles nothing.
                [] => {
                    let is_likely = |&at: &usize| self.columns[at].places.len() >= SMALLEST_ALONE;
                    let likeliest = starts().find(is_likely).or(titled().min().map(|(_, at)| at));
                    return likeliest
                        .filter(|_| {
                            !resembles_board(&join(fields))
                                || self.columns.len() < self.titles.len()
                                || fields.len() < 4
                        })
                        .map(Ok);
                }
            },
        };
        self.board_column = Some(found);
        Some(Ok(found))
    }

    fn record(&self, at: usize, mut fields: Vec<Field>, line: u64, rules: Rules, in_pairs: bool) -> Result<Record> {
        let paired = (at + 1..fields.len()).find(|&other| in_pairs && resembles_board(&fields[other].text));
        let paired = paired.map(|other| fields[other].clone());
        let first = Some(fields[0].text.clone())
            .filter(|text| at > 0 && !text.is_empty() && !fields[0].is_goal() && !fields[0].is_shape());
        let board = fields.remove(at);
        if board.text.is_empty() {
            return Err(Error::invalid("this row has no board"));
        }
        fields.retain(|field| field.text.contains(|mark| mark != ','));
        let scope = Scope { goals: paired.into_iter().collect(), shape: self.columns[at].shape }.within(&fields)?;
        let layout = match &self.columns[at].places[..] {
            [first, .., last] => format!("the columns `{}` to `{}`", self.titles[*first], self.titles[*last]),
            _ => format!("the column `{}`", board.title),
        };
        let record = scope.record(&board.text, &fields, rules, line, layout)?;
        // Under titles of its own, a table's first column names its rows.
        let is_own_title = board_rank(&board.title).is_none() && self.columns[at].places.len() == 1;
        Ok(Record { name: record.name.or(first.filter(|_| is_own_title)), ..record })
    }
}

/// The values of a whole row, which make a board if it runs across columns whose titles are no run.
fn join(fields: &[Field]) -> String {
    fields.iter().map(|field| field.text.as_str()).collect::<Vec<_>>().join(",")
}
