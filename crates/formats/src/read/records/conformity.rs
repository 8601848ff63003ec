//! Holds every record to the custom of its file, whatever its container.

use std::{collections::VecDeque, io::Read};

use itertools::Itertools;

use super::text::TextRecords;
use crate::read::{
    dialect::{Custom, VOTERS},
    record::{Labelled, ReadError, Record},
};

pub struct Conforming<R> {
    pub source: TextRecords<R>,
    ahead: VecDeque<Labelled>,
}

impl<R: Read> Conforming<R> {
    pub fn new(source: TextRecords<R>) -> Self {
        Conforming { source, ahead: VecDeque::new() }
    }

    /// The record `at` places ahead, still unchecked. Unless it may `wait`, only input that has arrived is looked at.
    pub fn peek(&mut self, at: usize, wait: bool) -> Option<&Labelled> {
        while self.ahead.len() <= at && (wait || self.source.has_more_at_hand()) {
            self.ahead.push_back(self.source.next()?);
        }
        self.ahead.get(at)
    }

    pub fn next(&mut self) -> Option<Labelled> {
        if self.peek(0, true)?.item.is_ok() && self.source.dialect.custom.is_none() {
            self.peek(VOTERS, false);
            let records = self.ahead.iter().filter_map(|next| next.item.as_ref().ok());
            self.source.dialect.custom = Custom::of_most(&records.map(Record::custom).collect_vec());
        }
        let mut next = self.ahead.pop_front()?;
        if let (Ok(record), Some(custom)) = (&next.item, self.source.dialect.custom)
            && let Err(fault) = custom.check(record.custom(), record.is_shape_stated)
        {
            next.item = Err(ReadError::on_line(record.line, &fault).named(record.name.as_deref()));
        }
        Some(next)
    }
}
