//! The stage that turns JSON objects and the rows of tables into records, and lets other lines pass.

use std::io::{self, Read};

use super::{
    json::JsonRecords,
    table::{Table, csv_record},
};
use crate::formats::read::{
    record::ReadError,
    rules::{Rules, SMALLEST_ALONE},
    text::{Line, MAX_LINE_BYTES, Piece, Pieces, Scanner},
};

pub(in crate::formats::read) struct Structured<R> {
    scanner: Scanner<R>,
    rules: Rules,
    /// Whether a row's second board is the goal of its first.
    pub in_pairs: bool,
    object: Option<(u64, JsonRecords)>,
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
        let count = self.scanner.ahead(self.seen).read(buffer)?;
        self.seen += count;
        Ok(count)
    }
}

impl<R: Read> Structured<R> {
    pub fn new(scanner: Scanner<R>) -> Self {
        Structured { scanner, rules: Rules::default(), in_pairs: false, object: None, table: None, frame: None }
    }

    pub fn take_undecoded_line(&mut self) -> Option<u64> {
        self.scanner.take_undecoded_line()
    }

    /// The next row of the table, which may run over several lines, if that is what lies ahead.
    fn table_row(&mut self) -> Option<(u64, Piece)> {
        let table = self.table.as_mut()?;
        let row = self.scanner.at_line_of_text().and_then(|line| {
            let (values, bytes) = csv_record(Ahead { scanner: &mut self.scanner, seen: 0 }, table.delimiter)?;
            // A quote that is never closed would take the rows below it into one field.
            let text = self.scanner.ahead(0).get(..bytes)?;
            if table.is_under_way
                && text.trim_ascii_end().contains(&b'\n')
                && text.iter().filter(|&&byte| byte == b'"').count() % 2 == 1
            {
                let first_line = text.iter().position(|&byte| byte == b'\n')? + 1;
                self.scanner.skip(first_line);
                return Some((line, Piece::Read(Err(ReadError::new(line, "a quote on this line is never closed")))));
            }
            let item = table.read(&values, line, self.rules, self.in_pairs)?;
            self.scanner.skip(bytes);
            Some((line, Piece::Read(item)))
        });
        table.is_under_way &= row.is_some();
        row
    }

    fn text_piece(&mut self, line: u64, text: String) -> Piece {
        if text.trim_start().to_ascii_lowercase().starts_with("(define (problem") {
            return self.refuse_pddl(line, text);
        }
        if let Some(row) = self.frame.and_then(|(delimiter, width)| frame_row(&text, delimiter, width)) {
            return Piece::Text(row);
        }
        // `,0,1,2` could also be the top of a grid that starts in a sheet's second column. The next line tells.
        self.frame = frame_header(&text)
            .filter(|_| self.scanner.at_line_of_text().is_some() && self.scanner.ahead(0)[0].is_ascii_alphanumeric());
        if self.frame.is_some() {
            return Piece::Text(String::new());
        }
        if text.contains(char::is_alphabetic)
            && text.contains([',', ';', '\t'])
            && matches!(Line::parse(line, &text), Line::Words(_))
        {
            self.table = Table::under(&text).or(self.table.take());
        }
        Piece::Text(text)
    }

    /// Drops a planning problem whole, since the numbers in its names would be taken for tiles.
    fn refuse_pddl(&mut self, line: u64, mut text: String) -> Piece {
        let mut depth = 0;
        loop {
            depth += text.matches('(').count() as i64 - text.matches(')').count() as i64;
            match (depth > 0).then(|| self.scanner.next()).flatten() {
                Some((_, Piece::Text(next))) => text = next,
                _ => return Piece::Read(Err(ReadError::new(line, "this is PDDL; write the board as rows of numbers"))),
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

impl<R: Read> Pieces for Structured<R> {
    fn next(&mut self) -> Option<(u64, Piece)> {
        loop {
            if let Some((line, item)) = self.object.as_mut().and_then(|(line, records)| Some((*line, records.next()?)))
            {
                return Some((line, Piece::Read(item)));
            }
            self.object = None;
            if let Some(row) = self.table_row() {
                return Some(row);
            }
            match self.scanner.next()? {
                (line, Piece::Text(text)) => return Some((line, self.text_piece(line, text))),
                (line, Piece::Object(text)) => match JsonRecords::new(text, line, self.rules) {
                    Ok(records) => self.object = Some((line, records)),
                    Err(fault) => return Some((line, Piece::Read(Err(fault)))),
                },
                read => return Some(read),
            }
        }
    }

    fn has_more_at_hand(&self) -> bool {
        self.scanner.has_more_at_hand()
    }

    fn follow(&mut self, rules: Rules) {
        self.rules = rules;
        self.scanner.follow(rules);
    }
}
