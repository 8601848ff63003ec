//! Cuts bytes into lines and JSON objects. A list in brackets is cut into its rows, so that one of any length
//! streams.

use std::io::{self, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::ReadError;

const MAX_LINE_BYTES: usize = 1 << 20;
const MAX_OBJECT_BYTES: usize = 16 << 20;
const MAX_NESTING: usize = 32;
/// How far to look for the end of a line that was refused, before giving the input up.
const MAX_SKIPPED_BYTES: usize = 256 << 20;
const BUFFER_BYTES: usize = 64 << 10;

pub(super) enum Piece {
    Text(String),
    Object(String),
    Fault(ReadError),
}

pub(super) struct Scanner<R> {
    input: DecodeReaderBytes<R, Vec<u8>>,
    buffer: Vec<u8>,
    at: usize,
    ended: bool,
    failure: Option<io::Error>,
    line: u64,
    previous: u8,
    /// The line of each bracket that is still open.
    open: Vec<u64>,
    /// Set when a list of rows has just closed, which ends a grid as an empty line does.
    gap_due: bool,
    /// A row with this many values may be a board, and is handed over by itself.
    pub board_cells: usize,
}

impl<R: Read> Scanner<R> {
    pub fn new(input: R) -> Self {
        let input = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        let (buffer, open) = (Vec::new(), Vec::new());
        Scanner {
            input,
            buffer,
            at: 0,
            ended: false,
            failure: None,
            line: 1,
            previous: b'\n',
            open,
            gap_due: false,
            board_cells: 9,
        }
    }

    /// Whether another piece can be had without waiting for whoever writes the input.
    pub fn has_more_at_hand(&self) -> bool {
        let rest = &self.buffer[self.at..];
        let rest = rest.strip_prefix(b"\n").filter(|_| self.previous == b'\r').unwrap_or(rest);
        self.gap_due
            || !self.open.is_empty()
            || self.buffer.len() >= BUFFER_BYTES - 8
            || rest.iter().any(|byte| b"\r\n".contains(byte))
    }

    fn peek(&mut self) -> Option<u8> {
        while self.at == self.buffer.len() && !self.ended {
            self.buffer.resize(BUFFER_BYTES, 0);
            let read = self.input.read(&mut self.buffer);
            self.buffer.truncate(*read.as_ref().unwrap_or(&0));
            self.at = 0;
            match read {
                Ok(count) => self.ended = count == 0,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => (self.ended, self.failure) = (true, Some(error)),
            }
        }
        self.buffer.get(self.at).copied()
    }

    /// The next byte. Every line end comes as `\n`.
    fn take(&mut self) -> Option<u8> {
        let byte = self.peek()?;
        self.at += 1;
        // Zeros are left in UTF-16 that has no byte-order mark.
        match (byte != 0).then(|| (std::mem::replace(&mut self.previous, byte), byte)) {
            Some((b'\r', b'\n')) => self.take(),
            Some((_, b'\r' | b'\n')) => {
                self.line += 1;
                Some(b'\n')
            }
            _ => Some(byte),
        }
    }

    /// The next piece, and the line on which it starts.
    pub fn next(&mut self) -> Option<(u64, Piece)> {
        if std::mem::take(&mut self.gap_due) {
            return Some((self.line, Piece::Text(String::new())));
        }
        let piece = self.scan();
        match self.failure.take() {
            Some(error) => {
                self.open.clear();
                Some((
                    self.line,
                    Piece::Fault(ReadError { is_io: true, ..ReadError::new(self.line, error.to_string()) }),
                ))
            }
            None => piece,
        }
    }

    fn scan(&mut self) -> Option<(u64, Piece)> {
        let (mut text, mut start, mut row_start) = (Vec::new(), None, 0);
        let is_value = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.*-".contains(byte);
        for _ in 0..MAX_LINE_BYTES {
            let (line, at_margin) = (self.line, b"\r\n".contains(&self.previous));
            // A row that lacks its closing bracket must not swallow the lines below.
            if at_margin && self.open.len() == 1 && text[row_start..].iter().any(is_value) && self.peek() == Some(b'[')
            {
                self.open.clear();
                return Some(finish(text, start, line));
            }
            let Some(byte) = self.take() else {
                return match self.open.drain(..).next() {
                    Some(line) => Some((line, Piece::Fault(ReadError::new(line, "this bracket is never closed")))),
                    None => start.map(|_| finish(text, start, line)),
                };
            };
            let in_list = !self.open.is_empty();
            match byte {
                0 => {}
                b'\n' if !in_list => return Some(finish(text, start, line)),
                b'{' if start.is_none() => return Some(self.object(self.line)),
                b'[' if in_list || start.is_none() => {
                    self.open.push(self.line);
                    if self.open.len() > MAX_NESTING {
                        return Some(self.refuse(line, &format!("brackets are nested more than {MAX_NESTING} deep")));
                    }
                    text.truncate(if text[row_start..].iter().any(is_value) { text.len() } else { row_start });
                    row_start = text.len();
                }
                b']' if in_list => {
                    self.open.pop();
                    let values = text[row_start..].split(|byte| !is_value(byte)).filter(|run| !run.is_empty()).count();
                    if !self.open.is_empty() && (values == 0 || values >= self.board_cells && row_start == 0) {
                        self.gap_due = values == 0;
                        return Some(finish(text, start, line));
                    }
                    text.push(b'/');
                    row_start = text.len();
                }
                // A list of packed boards has one in each string.
                b'"' if in_list && start.is_none() && self.open.len() == 1 => {
                    let string =
                        std::iter::from_fn(|| self.take()).take(MAX_LINE_BYTES).take_while(|&byte| byte != b'"');
                    return Some(finish(string.collect(), None, line));
                }
                _ => {
                    let is_filler = byte.is_ascii_whitespace() || in_list && byte == b',';
                    start = start.or((!is_filler).then_some(self.line));
                    if !(in_list && is_filler && text.len() == row_start) {
                        text.push(if byte == b'\n' { b' ' } else { byte });
                    }
                }
            }
        }
        Some(self.refuse(start.unwrap_or(self.line), "the line is longer than the limit of 1 MiB"))
    }

    /// Reads to the brace that closes the one just taken.
    fn object(&mut self, line: u64) -> (u64, Piece) {
        let (mut text, mut depth, mut in_string, mut escaped) = (vec![b'{'], 1, false, false);
        for _ in 0..MAX_OBJECT_BYTES {
            // In JSON Lines, a record that was cut short ends where the next starts.
            let is_cut_short = text.ends_with(b"\n") && (in_string || text[1] != b'\n' && self.peek() == Some(b'{'));
            let Some(byte) = (depth > 0 && !is_cut_short).then(|| self.take()).flatten() else {
                let is_json = text.iter().any(|byte| b"\":".contains(byte));
                let text = String::from_utf8_lossy(&text).into_owned();
                return (line, if is_json { Piece::Object(text) } else { Piece::Text(text.replace('\n', " ")) });
            };
            text.extend((byte != 0).then_some(byte));
            match byte {
                _ if std::mem::take(&mut escaped) => {}
                b'\\' => escaped = in_string,
                b'"' => in_string = !in_string,
                b'{' | b'[' if !in_string => depth += 1,
                b'}' | b']' if !in_string => depth -= 1,
                _ => {}
            }
            if depth > MAX_NESTING {
                return self.refuse(line, &format!("brackets are nested more than {MAX_NESTING} deep"));
            }
        }
        self.refuse(line, "the JSON object is longer than the limit of 16 MiB")
    }

    fn refuse(&mut self, line: u64, cause: &str) -> (u64, Piece) {
        self.open.clear();
        let line_ends = std::iter::from_fn(|| self.take()).take(MAX_SKIPPED_BYTES).any(|byte| byte == b'\n');
        if line_ends || self.ended {
            return (line, Piece::Fault(ReadError::new(line, cause)));
        }
        (self.ended, self.at) = (true, self.buffer.len());
        (line, Piece::Fault(ReadError::new(line, format!("{cause}; the rest of the input was not read"))))
    }
}

fn finish(text: Vec<u8>, start: Option<u64>, line: u64) -> (u64, Piece) {
    let text = String::from_utf8(text).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
    (start.unwrap_or(line), Piece::Text(text))
}
