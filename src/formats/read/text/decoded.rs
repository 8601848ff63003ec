//! The input as UTF-8, with a count of its lines and a view of what lies ahead.

use std::io::{self, Read};

use crate::formats::read::encoding::Encoding;

const CHUNK_BYTES: usize = 64 << 10;

pub(super) struct Decoded<R> {
    input: R,
    decoder: encoding_rs::Decoder,
    chunk: Vec<u8>,
    /// The text from `at` on has not been taken yet.
    text: Vec<u8>,
    at: usize,
    has_ended: bool,
    /// Whether the last read filled its chunk, as it does in the midst of a file.
    was_full: bool,
    previous: u8,
    has_met_bad_bytes: bool,
    /// The line of the next byte, from 1.
    pub line: u64,
    /// The error that ended the input.
    pub failure: Option<io::Error>,
    /// The first line whose bytes did not decode.
    pub undecoded_line: Option<u64>,
}

impl<R: Read> Decoded<R> {
    /// `expected_bytes` spares a short text the cost of a whole chunk.
    pub fn new(input: R, encoding: Encoding, expected_bytes: usize) -> Self {
        Decoded {
            input,
            decoder: encoding.decoder(),
            chunk: vec![0; expected_bytes.clamp(1, CHUNK_BYTES)],
            text: Vec::new(),
            at: 0,
            has_ended: false,
            was_full: false,
            previous: b'\n',
            has_met_bad_bytes: false,
            line: 1,
            failure: None,
            undecoded_line: None,
        }
    }

    /// Whether more text can be had without waiting for whoever writes the input.
    pub fn has_more_at_hand(&self) -> bool {
        let rest = &self.text[self.at..];
        self.was_full || rest.len() > usize::from(self.previous == b'\r' && rest.starts_with(b"\n"))
    }

    pub fn is_at_margin(&self) -> bool {
        b"\r\n".contains(&self.previous)
    }

    /// The text from `skipped` bytes ahead. It is empty only at the end of the input.
    pub fn ahead(&mut self, skipped: usize) -> &[u8] {
        while self.at + skipped >= self.text.len() && !self.has_ended {
            self.read_chunk();
        }
        self.text.get(self.at + skipped..).unwrap_or_default()
    }

    pub fn peek(&mut self) -> Option<u8> {
        if self.previous == b'\r' && self.ahead(0).starts_with(b"\n") {
            (self.at, self.previous) = (self.at + 1, b'\n');
        }
        self.ahead(0).first().copied()
    }

    /// The next byte. Every line end comes as one `\n`.
    pub fn take(&mut self) -> Option<u8> {
        self.previous = self.peek()?;
        self.at += 1;
        self.line += u64::from(self.is_at_margin());
        Some(if self.is_at_margin() { b'\n' } else { self.previous })
    }

    /// Takes this many bytes of what [`Self::ahead`] has shown.
    pub fn skip(&mut self, bytes: usize) {
        let end = self.at + bytes;
        while self.at < end {
            let is_second_half = self.previous == b'\r' && self.text[self.at] == b'\n';
            (self.previous, self.at) = (self.text[self.at], self.at + 1);
            self.line += u64::from(self.is_at_margin() && !is_second_half);
        }
    }

    pub fn give_up(&mut self) {
        (self.has_ended, self.at) = (true, self.text.len());
    }

    fn read_chunk(&mut self) {
        let count = match self.input.read(&mut self.chunk) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return,
            read => read.map_err(|error| self.failure = Some(error)).unwrap_or(0),
        };
        (self.has_ended, self.was_full) = (count == 0, count == self.chunk.len());
        let mut fresh = String::with_capacity(self.decoder.max_utf8_buffer_length(count).unwrap_or(0));
        let (.., has_bad_bytes) = self.decoder.decode_to_string(&self.chunk[..count], &mut fresh, self.has_ended);
        self.text.drain(..std::mem::take(&mut self.at));
        if has_bad_bytes && !std::mem::replace(&mut self.has_met_bad_bytes, true) {
            let before = self.text.iter().copied().chain(fresh.split('\u{fffd}').next().unwrap_or_default().bytes());
            self.undecoded_line = Some(self.line + before.filter(|&byte| byte == b'\n').count() as u64);
        }
        // NUL means nothing in any of our formats.
        self.text.extend(fresh.bytes().filter(|&byte| byte != 0));
    }
}
