//! Reads what someone claims of each board, as the claims arrive. docs/coursework.md shows the forms.
//!
//! As with boards, the first lines of a file settle its dialect, and every claim is then read under that.

mod boards;
mod entry;
mod lines;
mod moves;
mod phrases;
mod prose;
mod reader;
mod records;
mod report;
mod source;

pub(crate) use moves::scramble_of;
pub use reader::{ClaimReader, read_claims};
pub(crate) use reader::{FIRST_JOBS, Handed, with_claims};

use crate::{Result, judge::Body};

/// A claim as its file has it, before it is matched with a board.
struct Written {
    line: u64,
    /// The number or the name of its board, where the file gives one.
    key: Option<String>,
    /// The board that it says that it answers.
    board: Option<Vec<u8>>,
    body: Result<Body>,
}

impl Written {
    fn new(line: u64, body: Result<Body>) -> Written {
        Written { line, key: None, board: None, body }
    }
}
