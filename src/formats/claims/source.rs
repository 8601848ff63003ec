//! The lines of a file of solutions, with the first of them in view.

use std::{
    collections::VecDeque,
    io::{BufRead, BufReader, Read},
};

use crate::{Error, ErrorKind, formats::Encoding};

/// The first lines, which settle the dialect, are limited by count and by size.
const FIRST_LINES: usize = 20_000;
const FIRST_BYTES: usize = 2 << 20;
/// A million moves fit in this, however they are written.
const MAX_LINE_BYTES: u64 = 16 << 20;

pub(super) struct Source {
    /// It is dropped at its end, since a class may hand in more files than can be open at once.
    input: Option<Box<dyn BufRead + Send>>,
    /// Trimmed lines and their numbers, without comments.
    pub ahead: VecDeque<(u64, String)>,
    line: u64,
    /// What kept the input from being read to its end, and where.
    pub failure: Option<(u64, Error)>,
}

impl Source {
    pub fn new(input: impl Read + Send + 'static, encoding: Encoding) -> Source {
        let input: Option<Box<dyn BufRead + Send>> = Some(Box::new(BufReader::new(encoding.decode(input))));
        let mut source = Source { input, ahead: VecDeque::new(), line: 0, failure: None };
        let mut bytes = 0;
        while source.ahead.len() < FIRST_LINES && bytes < FIRST_BYTES && source.input.is_some() {
            bytes += source.read_more();
        }
        source
    }

    /// Whether all that is left of the input is in view.
    pub fn is_all_in_view(&self) -> bool {
        self.input.is_none()
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> + Clone {
        self.ahead.iter().map(|(_, line)| line.as_str()).filter(|line| !line.is_empty())
    }

    pub fn peek(&mut self) -> Option<&(u64, String)> {
        while self.ahead.is_empty() && self.input.is_some() {
            self.read_more();
        }
        self.ahead.front()
    }

    pub fn next(&mut self) -> Option<(u64, String)> {
        self.peek()?;
        self.ahead.pop_front()
    }

    pub fn next_filled(&mut self) -> Option<(u64, String)> {
        std::iter::from_fn(|| self.next()).find(|(_, line)| !line.is_empty())
    }

    fn read_more(&mut self) -> usize {
        let mut text = String::new();
        let fault = match self.input.as_mut().map_or(Ok(0), |input| input.take(MAX_LINE_BYTES).read_line(&mut text)) {
            Ok(0) => None,
            Ok(_) if text.contains('\0') => Some(Error::invalid("this is not text, or is not in the encoding in use")),
            Ok(bytes) if bytes as u64 >= MAX_LINE_BYTES => Some(Error::invalid("the line is past the limit of 16 MiB")),
            Err(cause) => Some(Error::new(ErrorKind::Io, format!("cannot be read: {cause}"))),
            Ok(bytes) => {
                let text = text.strip_suffix('\n').unwrap_or(&text);
                for line in text.strip_suffix('\r').unwrap_or(text).split('\r').map(str::trim) {
                    self.line += 1;
                    // `#3: RRD` has a number, and is no comment.
                    let is_comment = line.strip_prefix('#').is_some_and(|rest| !rest.starts_with(char::is_numeric));
                    self.ahead.extend((!is_comment).then(|| (self.line, line.to_owned())));
                }
                return bytes;
            }
        };
        (self.input, self.failure) = (None, fault.map(|fault| (self.line + 1, fault)));
        0
    }
}
