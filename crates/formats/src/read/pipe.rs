//! Holds a pipe to the answers that a file would give.
//!
//! A program that has written a board may be waiting for its answer, so the reader settles a pipe's dialect by what has
//! arrived. The start of the input is then read again as a whole, and a record that comes out otherwise is called void.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::record::{Item, ReadError, line_of};

/// The line and a digest of each record that has been given.
#[derive(Default)]
pub struct EarlyRecords(Vec<(u64, u64)>);

fn digest(item: &Item) -> (u64, u64) {
    let mut hasher = DefaultHasher::new();
    item.as_ref().ok().map(|record| (&record.board, record.goal.as_ref().map(ToString::to_string))).hash(&mut hasher);
    (line_of(item), hasher.finish())
}

impl EarlyRecords {
    pub fn add(&mut self, item: &Item) {
        self.0.push(digest(item));
    }

    /// The error for the first record that `whole` gives otherwise. Unless `whole` is all the input, its last records
    /// may be cut short, and show nothing.
    pub fn void(&self, whole: impl Iterator<Item = Item>, is_all: bool) -> Option<ReadError> {
        let early = if is_all { &self.0 } else { &self.0[..self.0.len() / 2] };
        let mut whole = whole.map(|item| digest(&item));
        let &(line, _) = early.iter().find(|&&record| whole.next() != Some(record))?;
        let cause = "later lines show that this one was misread, so the answers from here on are void; \
                     give the input as a file, or state its size and layout";
        Some(ReadError::new(line, cause))
    }
}
