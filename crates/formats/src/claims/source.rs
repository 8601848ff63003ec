//! A copy of a file of solutions, which can be read more than once even if it came from a pipe.

use std::{
    io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write},
    ops::Range,
};

use taquin_core::{Error, Result, ensure, error};
use tempfile::SpooledTempFile;

use crate::Encoding;

/// A million moves fit in this, however they are written.
const MAX_ANSWER_BYTES: u64 = 8 << 20;
const MAX_FILE_BYTES: u64 = 4 << 30;
/// A larger copy goes into a temporary file.
const BYTES_IN_MEMORY: usize = 8 << 20;

/// Some whole lines of the source.
#[derive(Clone, Default)]
pub struct Span {
    /// The number of the first line, from 1.
    pub line: u64,
    pub bytes: Range<u64>,
}

/// The text as UTF-8, with `\n` at the end of every line.
pub struct Source(SpooledTempFile);

impl Source {
    pub fn new(input: impl Read, encoding: Encoding) -> Result<Source> {
        let mut input = BufReader::new(encoding.decode(input));
        let mut copy = BufWriter::new(SpooledTempFile::new(BYTES_IN_MEMORY));
        let (mut line, mut bytes) = (String::new(), 0);
        while (&mut input).take(MAX_ANSWER_BYTES).read_line(&mut line).map_err(unreadable)? > 0 {
            bytes += line.len() as u64;
            ensure!(!line.contains('\0'), "this is not text, or is not in the encoding in use");
            ensure!(
                (line.len() as u64) < MAX_ANSWER_BYTES && bytes <= MAX_FILE_BYTES,
                "this is past the limit of 8 MiB for a line, or of 4 GiB for a file"
            );
            writeln!(copy, "{}", line.trim_end_matches(['\r', '\n']).replace('\r', "\n")).map_err(unreadable)?;
            line.clear();
        }
        copy.into_inner().map(Source).map_err(|cause| unreadable(cause.into_error()))
    }

    /// Every line from the first, trimmed.
    pub fn lines(&mut self) -> Result<impl Iterator<Item = (Span, String)>> {
        self.0.rewind().map_err(unreadable)?;
        let mut end = 0;
        Ok((1..).zip(BufReader::new(&mut self.0).lines().map_while(io::Result::ok)).map(move |(line, text)| {
            let start = end;
            end += text.len() as u64 + 1;
            (Span { line, bytes: start..end }, text.trim().to_owned())
        }))
    }

    pub fn text(&mut self, span: &Span) -> Result<String> {
        let length = span.bytes.end - span.bytes.start;
        ensure!(length <= MAX_ANSWER_BYTES, "this answer is past the limit of 8 MiB");
        self.0.seek(SeekFrom::Start(span.bytes.start)).map_err(unreadable)?;
        io::read_to_string((&mut self.0).take(length)).map_err(unreadable)
    }
}

fn unreadable(cause: io::Error) -> Error {
    error!(Io, "cannot be read: {cause}")
}
