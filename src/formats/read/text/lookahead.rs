//! The input as parsed lines, with a bounded view of those ahead.

use std::collections::VecDeque;

use super::{
    line::{Data, Line},
    scanner::{MAX_LINE_BYTES, Piece, Pieces},
};
use crate::formats::read::{
    record::{Item, ReadError},
    stated_shape::StatedShape,
};

pub(super) enum Entry {
    Empty,
    Words(String),
    Data(Data),
    /// A record that needs no other line, or a fault.
    Read(Item),
}

/// An entry, with what the comments just above it say of the shape.
pub(super) struct Queued {
    pub entry: Entry,
    pub commented_shape: Option<StatedShape>,
    bytes: usize,
}

pub(super) struct Lookahead<P> {
    pub pieces: P,
    ahead: VecDeque<Queued>,
    /// The text behind the entries ahead. A parsed line is tens of times larger, so this is kept small.
    held_bytes: usize,
    commented_shape: Option<StatedShape>,
}

impl<P: Pieces> Lookahead<P> {
    pub fn new(pieces: P) -> Self {
        Lookahead { pieces, ahead: VecDeque::new(), held_bytes: 0, commented_shape: None }
    }

    pub fn next(&mut self) -> Option<Queued> {
        self.peek(0, true);
        self.ahead.pop_front().inspect(|queued| self.held_bytes -= queued.bytes)
    }

    /// The entry `at` places ahead. Unless it may `wait`, only input that has arrived is looked at.
    pub fn peek(&mut self, at: usize, wait: bool) -> Option<&Entry> {
        while self.ahead.len() <= at && self.held_bytes < MAX_LINE_BYTES / 2 && (wait || self.pieces.has_more_at_hand())
        {
            let (entry, bytes) = match self.pieces.next()? {
                (_, Piece::Read(item)) => {
                    let name_bytes = item.as_ref().ok().and_then(|record| record.name.as_ref()).map_or(0, String::len);
                    (Entry::Read(item), name_bytes)
                }
                (line, Piece::Object(_)) => (Entry::Read(Err(ReadError::new(line, "an object is no board"))), 0),
                (line, Piece::Text(text)) => match Line::parse(line, &text) {
                    Line::Remark(comment) => {
                        self.commented_shape = StatedShape::in_words(&comment).or(self.commented_shape);
                        continue;
                    }
                    Line::Empty => (Entry::Empty, 0),
                    Line::Words(words) => (Entry::Words(words), text.len()),
                    Line::Data(data) => (Entry::Data(data), text.len()),
                },
            };
            self.held_bytes += bytes;
            self.ahead.push_back(Queued { entry, commented_shape: self.commented_shape.take(), bytes });
        }
        self.ahead.get(at).map(|queued| &queued.entry)
    }

    pub fn peek_data(&mut self, at: usize, wait: bool) -> Option<&Data> {
        if let Entry::Data(data) = self.peek(at, wait)? { Some(data) } else { None }
    }
}
