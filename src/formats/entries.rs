//! The input as lines and keyed records, with a view of those ahead.

use std::{collections::VecDeque, io::Read};

use super::{
    keyed::{Header, read_object},
    line::{Data, Line},
    record::Item,
    scanner::{Piece, Scanner},
};
use crate::Shape;

pub(super) enum Entry {
    Line(Line),
    /// Records that need no other line, or a fault of the input itself.
    Keyed(Vec<Item>),
}

pub(super) struct Entries<R> {
    scanner: Scanner<R>,
    ahead: VecDeque<Entry>,
    header: Option<Header>,
    size: Option<Shape>,
}

impl<R: Read> Entries<R> {
    pub fn new(input: R) -> Self {
        Entries { scanner: Scanner::new(input), ahead: VecDeque::new(), header: None, size: None }
    }

    pub fn require(&mut self, size: Shape) {
        self.size = Some(size);
        self.scanner.board_cells = self.scanner.board_cells.min(size.cells());
    }

    pub fn next(&mut self) -> Option<Entry> {
        self.peek(0, true);
        self.ahead.pop_front()
    }

    /// Drops entries that have been peeked at.
    pub fn skip(&mut self, count: usize) {
        self.ahead.drain(..count);
    }

    /// The entry `at` places ahead. Unless it may `wait`, only input that has arrived is looked at.
    pub fn peek(&mut self, at: usize, wait: bool) -> Option<&Entry> {
        while self.ahead.len() <= at && (wait || self.scanner.has_more_at_hand()) {
            let entry = match self.scanner.next()? {
                (_, Piece::Fault(error)) => Entry::Keyed(vec![Err(error)]),
                (line, Piece::Object(json)) => Entry::Keyed(read_object(&json, self.size, line)),
                (line, Piece::Text(text)) => self.classify(line, &text),
            };
            if !matches!(entry, Entry::Line(Line::Ignored)) {
                self.ahead.push_back(entry);
            }
        }
        self.ahead.get(at)
    }

    pub fn peek_data(&mut self, at: usize, wait: bool) -> Option<&Data> {
        if let Entry::Line(Line::Data(data)) = self.peek(at, wait)? { Some(data) } else { None }
    }

    fn classify(&mut self, line: u64, text: &str) -> Entry {
        if let Some(item) = self.header.as_ref().and_then(|header| header.read(text, self.size, line)) {
            return Entry::Keyed(vec![item]);
        }
        let parsed = Line::parse(line, text);
        match matches!(parsed, Line::Words(_)).then(|| Header::parse(text)).flatten() {
            Some(header) => {
                self.header = Some(header);
                Entry::Line(Line::Empty)
            }
            None => Entry::Line(parsed),
        }
    }
}
