//! The rows under a header.

use itertools::Itertools;
use taquin_core::{Result, bail, ensure, invalid};

use super::{
    fields::{Field, Scope, board_in_field, name_in},
    missing::is_placeholder,
};
use crate::{
    read::{
        dialect::{Column, ReadingRules, SMALLEST_ALONE, board_rank, columns},
        record::{Item, ReadError, Record},
        tokens::{is_digit, resembles_board},
    },
    spreadsheet::{csv_reader, csv_record, unguarded},
};

const MAX_COLUMNS: usize = 1024;

pub struct Table {
    pub delimiter: u8,
    titles: Vec<String>,
    columns: Vec<Column>,
    board_column: usize,
    /// Whether the line above was one of its rows. If so, a line with other columns is a fault, and no new layout.
    pub is_under_way: bool,
}

impl Table {
    /// The table that a line of words would head. Only its rows can show that it does.
    pub fn under(words: &str) -> Option<Table> {
        let delimiter = *b"\t;,".iter().find(|&&mark| words.as_bytes().contains(&mark))?;
        let titles = csv_record(&mut csv_reader(words.as_bytes(), delimiter))?;
        let titles = titles.iter().map(|title| title.trim().to_owned()).collect_vec();
        let is_header = titles.len() <= MAX_COLUMNS && titles.iter().filter(|title| !title.is_empty()).count() >= 2;
        is_header.then(|| Table { delimiter, columns: columns(&titles), titles, board_column: 0, is_under_way: false })
    }

    /// The table with its column of boards settled by its first rows, unless it has none. A title that says so is
    /// believed if any of its fields is meant as a board. Otherwise the first column that is half boards wins.
    pub fn settled(mut self, rows: &[Vec<String>], rules: ReadingRules) -> Option<Table> {
        let rows = rows.iter().filter(|row| row.len() > 1 && filled(row) <= self.titles.len());
        let rows = rows.map(|row| self.fields(row)).collect_vec();
        let count = |is_so: &dyn Fn(&[Field]) -> bool| rows.iter().filter(|fields| is_so(fields)).count();
        let starts = || (0..self.columns.len()).filter(|&at| count(&|fields| fields[at].is_goal()) == 0);
        let titled = || starts().filter_map(|at| Some((board_rank(&self.columns[at].title)?, at)));
        let boards = |at: usize| {
            count(&|fields| {
                let scope =
                    Scope { shape: self.columns[at].shape, ..Scope::default() }.within(fields).unwrap_or_default();
                board_in_field(&fields[at].text, ReadingRules { stated: scope.shape, ..rules }).is_ok()
            })
        };
        let believed = titled().filter(|&(_, at)| count(&|fields| resembles_board(&fields[at].text)) > 0).min();

        let fullest = || starts().find(|&at| 2 * boards(at) >= rows.len().max(1));
        // If no row is sound, the likeliest column gives the causes, unless the boards run across columns of their own.
        let likeliest = || {
            let runs_across = self.columns.len() == self.titles.len()
                && self.titles.len() >= 4
                && count(&|fields| resembles_board(&fields.iter().map(|field| &field.text).join(","))) > 0;
            let run = starts().find(|&at| self.columns[at].places.len() >= SMALLEST_ALONE);
            run.or(titled().min().map(|(_, at)| at)).filter(|_| !runs_across && !rows.is_empty())
        };
        let at = believed.map(|(_, at)| at).or_else(fullest).or_else(likeliest)?;
        self.is_under_way = board_rank(&self.columns[at].title).is_some() || self.columns[at].places.len() > 1;
        Some(Table { board_column: at, ..self })
    }

    fn fields(&self, values: &[String]) -> Vec<Field> {
        let field = |column: &Column| {
            let values = column.places.iter().filter_map(|&place| values.get(place));
            Field::new(&column.title, values.map(|value| unguarded(value.trim())).join(","))
        };
        self.columns.iter().map(field).collect()
    }

    /// The record in a row, or `None` if the line is empty, a comment, another header, or boards in another layout.
    pub fn read(&mut self, values: &[String], line: u64, rules: ReadingRules) -> Option<Item> {
        let fields = self.fields(values);
        let board = &fields[self.board_column].text;
        let first = &values[0];
        let is_too_long = filled(values) > self.titles.len();
        let is_comment = (first.starts_with(['#', '%']) || first.starts_with("//"))
            && !is_placeholder(first)
            && !first[1..].starts_with(is_digit)
            && (is_too_long || !resembles_board(board));
        let is_header = values.iter().map(|value| value.trim()).eq(&self.titles)
            || !is_placeholder(board)
                && !values.iter().any(|value| value.contains(is_digit))
                && (!self.is_under_way
                    || values.iter().any(|value| board_rank(value).is_some()) && board_rank(board).is_some());
        let is_other_layout = if self.is_under_way {
            values.len() == 1 && resembles_board(first)
        } else {
            is_too_long || values.len() == 1
        };
        if filled(values) == 0 || is_comment || is_header || is_other_layout {
            return None;
        }
        self.is_under_way = true;
        // In a run of columns, a lost field would shift the next column into the board.
        let name = name_in(&fields).map(str::to_owned);
        let record =
            if is_too_long || values.len() < self.titles.len() && self.columns[self.board_column].places.len() > 1 {
                Err(invalid!("this row has {} columns, and the header has {}", values.len(), self.titles.len()))
            } else {
                self.record(fields, line, rules)
            };
        Some(record.map_err(|error| ReadError::on_line(line, &error).named(name.as_deref())))
    }

    fn record(&self, mut fields: Vec<Field>, line: u64, rules: ReadingRules) -> Result<Record> {
        let at = self.board_column;
        let column = &self.columns[at];
        let first = Some(fields[0].text.clone())
            .filter(|text| at > 0 && !text.is_empty() && !fields[0].is_goal() && !fields[0].is_shape());
        let board = fields.remove(at);
        ensure!(!board.text.is_empty(), "this row has no board");
        if let Some(goal) = fields.iter().find(|field| field.is_goal() && field.text.trim_matches(',').is_empty()) {
            bail!("this row has nothing under `{}`", goal.title);
        }
        fields.retain(|field| field.text.contains(|mark| mark != ','));
        let scope = Scope { shape: column.shape, ..Scope::default() }.within(&fields)?;
        let layout = match &column.places[..] {
            [first, .., last] => format!("the columns `{}` to `{}`", self.titles[*first], self.titles[*last]),
            _ => format!("the column `{}`", board.title),
        };
        let record = scope.record(&board, &fields, rules, line, layout)?;
        // Under titles of its own, a table's first column names its rows.
        let is_own_title = board_rank(&board.title).is_none() && column.places.len() == 1;
        Ok(Record { name: record.name.or(first.filter(|_| is_own_title)), ..record })
    }
}

/// How many fields a row has, without the empty ones at its end.
fn filled(values: &[String]) -> usize {
    values.iter().rposition(|value| !value.trim().is_empty()).map_or(0, |last| last + 1)
}
