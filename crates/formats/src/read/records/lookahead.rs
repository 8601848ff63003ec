//! The input as parsed lines, with a bounded view of those ahead.

use std::{collections::VecDeque, io::Read};

use super::structured::{Passed, Structured};
use crate::read::{
    dialect::StatedShape,
    record::Item,
    tokens::{Line, MAX_LINE_BYTES, Parsed},
};

pub enum Entry {
    Empty,
    /// A line of words, and its number.
    Title(u64, String),
    Values(Line),
    /// A record that needs no other line, or a fault.
    Read(Box<Item>),
}

pub struct Lookahead<R> {
    pub source: Structured<R>,
    /// Each entry, with the size of its text and what the comments just above it say of the shape.
    ahead: VecDeque<(Entry, usize, Option<StatedShape>)>,
    /// A parsed line is tens of times larger than its text, so this is kept small.
    held_bytes: usize,
    commented_shape: Option<StatedShape>,
}

impl<R: Read> Lookahead<R> {
    pub fn new(source: Structured<R>) -> Self {
        Lookahead { source, ahead: VecDeque::new(), held_bytes: 0, commented_shape: None }
    }

    /// Brings `count` entries into view. Unless it may `wait`, it takes only input that has arrived, because a program
    /// that has written a board may be waiting for the answer.
    pub fn fill(&mut self, count: usize, wait: bool) {
        while self.ahead.len() < count
            && self.held_bytes < MAX_LINE_BYTES / 2
            && (wait || self.source.has_more_at_hand())
        {
            let (entry, bytes) = match self.source.next() {
                None => return,
                Some(Passed::Read(item)) => {
                    let name_bytes = item.as_ref().ok().and_then(|record| record.name.as_ref()).map_or(0, String::len);
                    (Entry::Read(Box::new(item)), name_bytes)
                }
                Some(Passed::Text(line, text)) => match (text.len(), Parsed::new(line, text)) {
                    (_, Parsed::Remark(comment)) => {
                        self.commented_shape = StatedShape::in_words(&comment).or(self.commented_shape);
                        continue;
                    }
                    (_, Parsed::Empty) => (Entry::Empty, 0),
                    (bytes, Parsed::Title(words)) => (Entry::Title(line, words), bytes),
                    (bytes, Parsed::Values(line)) => (Entry::Values(line), bytes),
                },
            };
            self.held_bytes += bytes;
            self.ahead.push_back((entry, bytes, self.commented_shape.take()));
        }
    }

    pub fn has_more_at_hand(&self) -> bool {
        self.ahead.iter().any(|(entry, ..)| !matches!(entry, Entry::Empty)) || self.source.has_more_at_hand()
    }

    pub fn get(&self, at: usize) -> Option<&Entry> {
        Some(&self.ahead.get(at)?.0)
    }

    pub fn line(&self, at: usize) -> Option<&Line> {
        if let Entry::Values(line) = self.get(at)? { Some(line) } else { None }
    }

    /// All the lines of values in view.
    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        (0..self.ahead.len()).filter_map(|at| self.line(at))
    }

    /// The lines of values at the front, up to the first entry of another kind.
    pub fn paragraph(&self) -> impl Iterator<Item = &Line> {
        (0..).map_while(|at| self.line(at))
    }

    /// What comments above the first entry say of the shape.
    pub fn commented_shape(&self) -> Option<StatedShape> {
        self.ahead.front()?.2
    }

    pub fn pop(&mut self) -> Option<Entry> {
        let (entry, bytes, _) = self.ahead.pop_front()?;
        self.held_bytes -= bytes;
        Some(entry)
    }
}
