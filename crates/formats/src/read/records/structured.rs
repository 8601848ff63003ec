//! The stage that turns JSON objects and the rows of tables into records, and lets other lines pass.

use std::io::{self, Read};

use super::{json::JsonRecords, table::Table};
use crate::{
    read::{
        decode::Encoding,
        dialect::{ReadingRules, SMALLEST_ALONE, VOTERS},
        record::{Item, ReadError},
        tokens::{MAX_LINE_BYTES, Parsed, Piece, Scanner},
    },
    spreadsheet::{csv_reader, csv_record},
};

/// What this stage passes on.
pub enum Passed {
    /// A line's number and text.
    Text(u64, String),
    /// A record that needs no other line, or a fault.
    Read(Item),
}

pub struct Structured<R> {
    pub scanner: Scanner<R>,
    rules: ReadingRules,
    object: Option<JsonRecords>,
    table: Option<Table>,
    /// The delimiter and the width of a data frame whose rows are being read.
    frame: Option<(char, usize)>,
}

/// Reads what lies ahead of a scanner, and takes none of it.
struct Ahead<'a, R> {
    scanner: &'a mut Scanner<R>,
    seen: usize,
}

impl<R: Read> Read for Ahead<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.seen > MAX_LINE_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let count = self.scanner.input.ahead(self.seen).read(buffer)?;
        self.seen += count;
        Ok(count)
    }
}

impl<R: Read> Structured<R> {
    pub fn new(input: R, encoding: Encoding) -> Self {
        let scanner = Scanner::new(input, encoding, SMALLEST_ALONE);
        Structured { scanner, rules: ReadingRules::default(), object: None, table: None, frame: None }
    }

    pub fn follow(&mut self, rules: ReadingRules) {
        self.rules = rules;
        self.scanner.board_cells = rules.required.map_or(SMALLEST_ALONE, |shape| shape.cells().min(SMALLEST_ALONE));
    }

    pub fn has_more_at_hand(&self) -> bool {
        self.object.as_ref().is_some_and(JsonRecords::may_have_more) || self.scanner.has_more_at_hand()
    }

    pub fn next(&mut self) -> Option<Passed> {
        loop {
            if let Some(item) = self.object.as_mut().and_then(JsonRecords::next) {
                return Some(Passed::Read(item));
            }
            self.object = None;
            if let Some(row) = self.table_row() {
                return Some(Passed::Read(row));
            }
            match self.scanner.next()? {
                (line, Piece::Text(text)) => return Some(self.text_line(line, text)),
                (line, Piece::Fault(fault)) => return Some(Passed::Read(Err(ReadError::on_line(line, &fault)))),
                (line, Piece::Object(text)) => match JsonRecords::new(text, line, self.rules) {
                    Ok(records) => self.object = Some(records),
                    Err(fault) => return Some(Passed::Read(Err(fault))),
                },
            }
        }
    }

    /// The next row of the table, which may run over several lines, if that is what lies ahead.
    fn table_row(&mut self) -> Option<Item> {
        let table = self.table.as_mut()?;
        let row = self.scanner.at_line_of_text().and_then(|line| {
            let mut reader = csv_reader(Ahead { scanner: &mut self.scanner, seen: 0 }, table.delimiter);
            let values = csv_record(&mut reader)?;
            let bytes = reader.position().byte() as usize;
            // A quote that is never closed would take the rows below it into one field.
            let text = self.scanner.input.ahead(0).get(..bytes)?;
            let quotes = text.iter().filter(|&&byte| byte == b'"').count();
            if table.is_under_way && quotes % 2 == 1 && text.trim_ascii_end().contains(&b'\n') {
                let first_line = text.iter().position(|&byte| byte == b'\n')? + 1;
                self.scanner.input.skip(first_line);
                return Some(Err(ReadError::new(line, "a quote on this line is never closed")));
            }
            let item = table.read(&values, line, self.rules)?;
            self.scanner.input.skip(bytes);
            Some(item)
        });
        table.is_under_way &= row.is_some();
        row
    }

    /// The first rows below a header: one, and as many more as have arrived.
    fn first_rows(&mut self, delimiter: u8) -> Vec<Vec<String>> {
        let mut reader = csv_reader(Ahead { scanner: &mut self.scanner, seen: 0 }, delimiter);
        let mut rows = Vec::new();
        while rows.len() < VOTERS
            && (rows.is_empty() || reader.get_ref().scanner.input.has_text_past(reader.position().byte() as usize))
            && let Some(row) = csv_record(&mut reader)
        {
            rows.push(row);
        }
        rows
    }

    fn text_line(&mut self, line: u64, text: String) -> Passed {
        if text.trim_start().get(..16).is_some_and(|start| start.eq_ignore_ascii_case("(define (problem")) {
            return self.refuse_pddl(line, text);
        }
        if let Some(row) = self.frame.and_then(|(delimiter, width)| frame_row(&text, delimiter, width)) {
            return Passed::Text(line, row);
        }
        // `,0,1,2` could also be the top of a grid that starts in a sheet's second column. The next line tells.
        self.frame = frame_header(&text).filter(|_| {
            self.scanner.at_line_of_text().is_some() && self.scanner.input.ahead(0)[0].is_ascii_alphanumeric()
        });
        if self.frame.is_some() {
            return Passed::Text(line, String::new());
        }
        if text.contains(char::is_alphabetic)
            && text.contains([',', ';', '\t'])
            && matches!(Parsed::new(line, text.clone()), Parsed::Title(_))
            && let Some(table) = Table::under(&text)
        {
            let rows = self.first_rows(table.delimiter);
            self.table = table.settled(&rows, self.rules).or(self.table.take());
        }
        Passed::Text(line, text)
    }

    /// Drops a planning problem whole, since the numbers in its names would be taken for tiles.
    fn refuse_pddl(&mut self, line: u64, mut text: String) -> Passed {
        let mut depth = 0;
        loop {
            depth += text.matches('(').count() as i64 - text.matches(')').count() as i64;
            match (depth > 0).then(|| self.scanner.next()).flatten() {
                Some((_, Piece::Text(next))) => text = next,
                _ => {
                    return Passed::Read(Err(ReadError::new(line, "this is PDDL; write the board as rows of numbers")));
                }
            }
        }
    }
}

/// The delimiter and the width, if this is the header that pandas gives a frame with no titles: `,0,1,2`.
fn frame_header(text: &str) -> Option<(char, usize)> {
    let delimiter = text.chars().next().filter(|mark| ",;\t".contains(*mark))?;
    let titles = text.trim_end().split(delimiter).skip(1);
    let width = titles.clone().count();
    (width >= 2 && titles.zip(0..).all(|(title, number)| title.parse() == Ok(number))).then_some((delimiter, width))
}

/// A frame's row without its index, which becomes the name of a row that is long enough to be a board.
fn frame_row(text: &str, delimiter: char, width: usize) -> Option<String> {
    let (index, values) = text.split_once(delimiter)?;
    Some(if width >= SMALLEST_ALONE { format!("{index}: {values}") } else { values.to_owned() })
}
