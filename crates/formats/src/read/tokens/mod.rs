//! Cuts text into lines, JSON objects, rows and cells. Nothing here decides what is a board.

mod cells;
mod line;
mod row;
mod scanner;
mod tidy;
mod value;

pub(super) use line::{Line, Parsed};
pub(super) use row::Row;
pub(super) use scanner::{MAX_LINE_BYTES, Piece, Scanner};
pub(super) use tidy::FAILED_CELLS;
pub(super) use value::{Value, has_written_blank, is_digit, resembles_board, unpack};
