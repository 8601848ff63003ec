//! Reads boards, and accounts for everything that it reads. docs/formats.md gives the rules.
//!
//! 1. `decode` turns bytes into text.
//! 2. `tokens` cuts the text into lines and cells, without deciding what is a board.
//! 3. `dialect` settles how the file writes its boards, once, by the majority of its first records.
//! 4. `records` reads each record strictly under that dialect. One that deviates is an error, and is not tried in
//!    another way, since a damaged board often makes some other board.

mod decode;
mod dialect;
mod hint;
mod jobs;
mod parse;
mod pipe;
mod reader;
mod record;
mod records;
mod tokens;

pub use decode::Encoding;
pub use dialect::LineLayout;
pub use hint::ReadingHint;
pub use parse::BoardParser;
pub use reader::BoardReader;
pub use record::{ReadError, Record};
