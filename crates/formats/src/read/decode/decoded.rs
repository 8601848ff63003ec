//! The input as UTF-8, with a count of its lines and a view of what lies ahead.

use std::{
    io::{self, Read},
    mem,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use encoding_rs_io::DecodeReaderBytes;

use super::Encoding;

/// The decoder reads 8 KiB at a time, which makes at most three times as much UTF-8. So it never holds text back.
const CHUNK_BYTES: usize = 32 << 10;

/// This much of the input holds every line that has a vote on the dialect.
const START_BYTES: usize = 1 << 20;

/// Notes whether the last read filled its buffer. A read in the midst of a file does, and one from a pipe whose writer
/// is waiting for an answer does not.
struct Watched<R> {
    input: R,
    was_full: Arc<AtomicBool>,
}

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(buffer)?;
        self.was_full.store(count == buffer.len(), Relaxed);
        Ok(count)
    }
}

pub struct Decoded<R> {
    input: DecodeReaderBytes<Watched<R>, Vec<u8>>,
    was_full: Arc<AtomicBool>,
    /// The text from `at` on has not been taken yet.
    text: Vec<u8>,
    at: usize,
    has_ended: bool,
    previous: u8,
    has_met_bad_bytes: bool,
    /// The first of the text, how much there has been in all, and whether its writer paused within that start.
    start: Vec<u8>,
    decoded_bytes: usize,
    has_paused: bool,
    /// The line of the next byte, from 1.
    pub line: u64,
    /// The error that ended the input.
    pub failure: Option<io::Error>,
    /// The first line whose bytes did not decode.
    pub undecoded_line: Option<u64>,
}

impl<R: Read> Decoded<R> {
    pub fn new(input: R, encoding: Encoding) -> Self {
        let was_full = Arc::<AtomicBool>::default();
        Decoded {
            input: encoding.decode(Watched { input, was_full: was_full.clone() }),
            was_full,
            text: Vec::new(),
            at: 0,
            has_ended: false,
            previous: b'\n',
            has_met_bad_bytes: false,
            start: Vec::new(),
            decoded_bytes: 0,
            has_paused: false,
            line: 1,
            failure: None,
            undecoded_line: None,
        }
    }

    /// Whether more than white space can be had without waiting for whoever writes the input.
    pub fn has_more_at_hand(&self) -> bool {
        self.was_full.load(Relaxed) || self.has_text_past(0)
    }

    /// Whether more than white space has been decoded beyond the next `bytes`.
    pub fn has_text_past(&self, bytes: usize) -> bool {
        self.text.get(self.at + bytes..).is_some_and(|rest| !rest.trim_ascii_start().is_empty())
    }

    pub fn is_past_start(&self) -> bool {
        self.decoded_bytes >= START_BYTES
    }

    pub fn take_start_if_it_paused(&mut self) -> Option<Vec<u8>> {
        Some(mem::take(&mut self.start)).filter(|_| self.has_paused)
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

    /// Takes the rest of the line at once, if all of it has been decoded and `is_wanted` says so.
    pub fn take_line(&mut self, is_wanted: impl Fn(&[u8]) -> bool) -> Option<String> {
        self.peek()?;
        let rest = &self.text[self.at..];
        let end =
            rest.iter().position(|&byte| byte == b'\n' || byte == b'\r').filter(|&end| is_wanted(&rest[..end]))?;
        let text = String::from_utf8_lossy(&rest[..end]).into_owned();
        (self.previous, self.at, self.line) = (rest[end], self.at + end + 1, self.line + 1);
        Some(text)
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
        self.text.drain(..mem::take(&mut self.at));
        let old = self.text.len();
        self.text.resize(old + CHUNK_BYTES, 0);
        let was_waiting = self.decoded_bytes > 0 && !self.was_full.load(Relaxed);
        let read = self.input.read(&mut self.text[old..]);
        self.text.truncate(old + read.as_ref().map_or(0, |&count| count));
        match read {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => (self.failure, self.has_ended) = (Some(error), true),
            Ok(count) => self.has_ended = count == 0,
        }
        let fresh = &self.text[old..];
        if !self.is_past_start() {
            self.start.extend(fresh);
            self.decoded_bytes += fresh.len();
            self.has_paused |= was_waiting && !fresh.is_empty();
        }
        if !self.has_met_bad_bytes
            && !fresh.is_ascii()
            && let Some(at) = fresh.windows(3).position(|bytes| bytes == "\u{fffd}".as_bytes())
        {
            let lines_before = self.text[..old + at].iter().filter(|&&byte| byte == b'\n').count();
            (self.has_met_bad_bytes, self.undecoded_line) = (true, Some(self.line + lines_before as u64));
        }
    }
}
