//! Boards in plain text: one to a line, or in grids, among titles, sizes and comments.

mod block;
mod boards;
mod decoded;
mod grid;
mod headings;
mod line;
mod line_fault;
mod lookahead;
mod one_line;
mod scanner;
mod tidy;
mod titles;
mod tokens;

pub(super) use boards::{TextBoards, board_in_field, only_board};
pub(super) use line::Line;
pub(super) use scanner::{MAX_LINE_BYTES, Piece, Pieces, Scanner};
