//! Cuts text into lines and JSON objects. A list in brackets is cut into its rows, so that one of any length streams.

use std::{io::Read, iter, mem};

use itertools::Itertools;
use taquin_core::{Error, Remedy, error, invalid};

use crate::read::decode::{Decoded, Encoding};

pub const MAX_LINE_BYTES: usize = 1 << 20;
const MAX_OBJECT_BYTES: usize = 16 << 20;
const MAX_NESTING: usize = 32;
/// How far to look for the end of a line that was refused, before giving the input up.
const MAX_SKIPPED_BYTES: usize = 256 << 20;

/// How files start that are no text, as they look when decoded, and what to tell the user.
const SIGNATURES: [(&str, &str); 4] = [
    ("\u{1f}\u{fffd}", "compressed with gzip; unpack it first, or pipe it through `gzip -dc`"),
    ("\u{fffd}7zXZ", "compressed with xz; unpack it first"),
    ("(\u{fffd}/\u{fffd}", "compressed with zstd; unpack it first"),
    ("PK\u{3}\u{4}", "a zip archive or a workbook; unpack it, or save it as CSV"),
];

pub enum Piece {
    Text(String),
    Object(String),
    Fault(Error),
}

pub struct Scanner<R> {
    pub input: Decoded<R>,
    /// The line of each bracket that is still open.
    open: Vec<u64>,
    /// Set when a list of rows has just closed, which ends a grid as an empty line does.
    gap_due: bool,
    /// A row of a list with this many values may be a board, and is handed over by itself.
    pub board_cells: usize,
}

impl<R: Read> Scanner<R> {
    pub fn new(input: R, encoding: Encoding, board_cells: usize) -> Self {
        Scanner { input: Decoded::new(input, encoding), open: Vec::new(), gap_due: false, board_cells }
    }

    /// The next piece, and the line on which it starts.
    pub fn next(&mut self) -> Option<(u64, Piece)> {
        let line = self.input.line;
        if mem::take(&mut self.gap_due) {
            return Some((line, Piece::Text(String::new())));
        }
        let starts_file = |(start, _): &&(&str, _)| line == 1 && self.input.ahead(0).starts_with(start.as_bytes());
        if let Some((_, kind)) = SIGNATURES.iter().find(starts_file) {
            self.input.give_up();
            return Some(fault(line, &format!("this file is {kind}")));
        }
        let is_plain = |text: &[u8]| !matches!(text.trim_ascii_start().first(), Some(b'[' | b'{'));
        let plain_line = self.open.is_empty().then(|| self.input.take_line(is_plain)).flatten();
        let piece = plain_line.map(|text| (line, Piece::Text(text))).or_else(|| self.scan());
        if let Some(error) = self.input.failure.take() {
            self.open.clear();
            return Some((self.input.line, Piece::Fault(error!(Io, "{error}"))));
        }
        match piece? {
            (line, Piece::Text(text)) if text.contains('\0') => {
                let cause = invalid!("this line holds a NUL, so the file is damaged, or is not UTF-8 text");
                Some((line, Piece::Fault(cause.with_remedy(Remedy::GiveEncoding))))
            }
            piece => Some(piece),
        }
    }

    /// Whether another piece can be had without waiting for whoever writes the input.
    pub fn has_more_at_hand(&self) -> bool {
        !self.open.is_empty() || self.input.has_more_at_hand()
    }

    /// The number of the next line, if the scanner stands at its start and it is not empty.
    pub fn at_line_of_text(&mut self) -> Option<u64> {
        let is_between_pieces = !self.gap_due && self.open.is_empty() && self.input.is_at_margin();
        (is_between_pieces && !b"\r\n".contains(&self.input.peek()?)).then_some(self.input.line)
    }

    /// Reads to the end of a line, an object or a row of a list. Each closing bracket becomes a slash.
    fn scan(&mut self) -> Option<(u64, Piece)> {
        let mut text = Vec::new();
        let mut start = None;
        let mut row_start = 0;
        let is_value = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.*-?".contains(byte);
        for _ in 0..MAX_LINE_BYTES {
            let line = self.input.line;
            // A row that lacks its closing bracket must not swallow the lines below.
            let is_open_row =
                self.input.is_at_margin() && self.open.len() == 1 && text[row_start..].iter().any(is_value);
            if is_open_row && self.input.peek() == Some(b'[') {
                self.open.clear();
                return Some(finish(&text, start, line));
            }
            let Some(byte) = self.input.take() else {
                return match self.open.drain(..).next() {
                    Some(line) => Some(fault(line, "this bracket is never closed")),
                    None => start.map(|_| finish(&text, start, line)),
                };
            };
            let in_list = !self.open.is_empty();
            match byte {
                b'\n' if !in_list => return Some(finish(&text, start, line)),
                b'{' if start.is_none() => match self.braces(line) {
                    // Braces with no key in them hold a row, and its line goes on.
                    (_, Piece::Text(row)) if !in_list => (text, start) = (row.into_bytes(), Some(line)),
                    piece => return Some(piece),
                },
                b'[' if in_list || start.is_none() => {
                    self.open.push(line);
                    if self.open.len() > MAX_NESTING {
                        return Some(self.refuse_nesting(line));
                    }
                    text.truncate(if text[row_start..].iter().any(is_value) { text.len() } else { row_start });
                    row_start = text.len();
                }
                b']' if in_list => {
                    self.open.pop();
                    let values = text[row_start..].split(|byte| !is_value(byte)).filter(|run| !run.is_empty()).count();
                    if !self.open.is_empty() && (values == 0 || values >= self.board_cells && row_start == 0) {
                        self.gap_due = values == 0;
                        return Some(finish(&text, start, line));
                    }
                    // Two slashes would start a comment.
                    text.extend((!text.ends_with(b"/")).then_some(b'/'));
                    row_start = text.len();
                }
                b'"' if start.is_none() && self.open.len() == 1 => {
                    return Some(finish(&self.listed_string(), None, line));
                }
                _ => {
                    let is_filler = byte.is_ascii_whitespace() || in_list && byte == b',';
                    start = start.or((!is_filler).then_some(line));
                    if !(in_list && is_filler && text.len() == row_start) {
                        text.push(if byte == b'\n' { b' ' } else { byte });
                    }
                }
            }
        }
        Some(self.refuse(start.unwrap_or(self.input.line), "the line is longer than the limit of 1 MiB"))
    }

    /// A string in a list, which may be a whole board, and the numbers after it on its line, such as its length.
    fn listed_string(&mut self) -> Vec<u8> {
        let bytes = iter::from_fn(|| self.input.take()).take(MAX_LINE_BYTES);
        let mut text = bytes.take_while(|&byte| byte != b'"').collect_vec();
        while text.len() < MAX_LINE_BYTES && self.input.peek().is_some_and(|it| b" ,.0123456789".contains(&it)) {
            text.extend(self.input.take().map(|byte| if byte == b',' { b' ' } else { byte }));
        }
        text.trim_ascii_end().to_vec()
    }

    /// Reads to the brace that closes the one just taken.
    fn braces(&mut self, line: u64) -> (u64, Piece) {
        let mut text = vec![b'{'];
        let mut depth = 1;
        let mut in_string = false;
        let mut escaped = false;
        for _ in 0..MAX_OBJECT_BYTES {
            // In JSON Lines, a record that was cut short ends where the next starts.
            let is_cut_short =
                text.ends_with(b"\n") && (in_string || text[1] != b'\n' && self.input.peek() == Some(b'{'));
            let Some(byte) = (depth > 0 && !is_cut_short).then(|| self.input.take()).flatten() else {
                let has_keys = text.contains(&b':') || depth > 0 && text.contains(&b'"');
                let text = String::from_utf8_lossy(&text).into_owned();
                return match (has_keys, text.len() > MAX_LINE_BYTES) {
                    (true, _) => (line, Piece::Object(text)),
                    (false, true) => fault(line, "these braces hold more than the limit of 1 MiB"),
                    (false, false) => (line, Piece::Text(text.replace('\n', " "))),
                };
            };
            text.push(byte);
            match byte {
                _ if mem::take(&mut escaped) => {}
                b'\\' => escaped = in_string,
                b'"' => in_string = !in_string,
                b'{' | b'[' if !in_string => depth += 1,
                b'}' | b']' if !in_string => depth -= 1,
                _ => {}
            }
            if depth > MAX_NESTING {
                return self.refuse_nesting(line);
            }
        }
        self.refuse(line, "the JSON object is longer than the limit of 16 MiB")
    }

    fn refuse_nesting(&mut self, line: u64) -> (u64, Piece) {
        self.refuse(line, &format!("brackets are nested more than {MAX_NESTING} deep"))
    }

    /// Drops the rest of the line.
    fn refuse(&mut self, line: u64, cause: &str) -> (u64, Piece) {
        self.open.clear();
        let line_ends = iter::from_fn(|| self.input.take()).take(MAX_SKIPPED_BYTES).any(|byte| byte == b'\n');
        if line_ends || self.input.peek().is_none() {
            return fault(line, cause);
        }
        self.input.give_up();
        fault(line, &format!("{cause}; the rest of the input was not read"))
    }
}

fn fault(line: u64, cause: &str) -> (u64, Piece) {
    (line, Piece::Fault(Error::invalid(cause)))
}

fn finish(text: &[u8], start: Option<u64>, line: u64) -> (u64, Piece) {
    (start.unwrap_or(line), Piece::Text(String::from_utf8_lossy(text).into_owned()))
}
