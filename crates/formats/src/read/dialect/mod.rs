//! Settles how a file writes its boards.
//!
//! | question | settled in | by |
//! |---|---|---|
//! | Is a line a whole board, or a row of a grid? | `container` | the lines of that width |
//! | Which of a line's values are spare? | `line_form` | the first lines of boards |
//! | Which column of a table holds the boards? | `header` | the titles and the first rows |
//! | What shape have the boards, and how is the blank written? | `custom` | the first records |
//!
//! `settled` holds the outcome. What the user says, in `rules`, overrules each vote.

mod container;
mod custom;
mod header;
mod labels;
mod line_form;
mod one_line;
mod rules;
mod settled;
mod stated_shape;
mod titles_of_fields;

pub(super) use container::Container;
pub(super) use custom::Custom;
pub(super) use header::{Column, columns};
pub(super) use labels::{Label, speaks_of_positions};
pub(super) use line_form::{LineForm, Undecided};
pub(super) use one_line::boards_in;
pub use rules::LineLayout;
pub(super) use rules::{BlankSpelling, Reading, ReadingRules, SMALLEST_ALONE, from_columns};
pub(super) use settled::Dialect;
pub(super) use stated_shape::{COLS, ROWS, StatedShape};
pub(super) use titles_of_fields::*;

/// How many of a file's first lines or records have a vote.
pub const VOTERS: usize = 200;
