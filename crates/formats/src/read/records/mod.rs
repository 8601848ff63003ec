//! Reads each record strictly under its file's dialect. Four stages pull from one another:
//!
//! 1. `structured` turns JSON objects and the rows of tables into records, and lets other lines pass.
//! 2. `text` finds the boards in those lines, one to a line or in grids, with their titles and headings.
//! 3. `conformity` holds every record to the custom of its file.
//! 4. `pairing` gives each start the goal that labels or order assign to it.

mod conformity;
mod fields;
mod grid;
mod headings;
mod json;
mod lines;
mod lookahead;
mod missing;
mod pairing;
mod partial;
mod stretch;
mod structured;
mod table;
mod text;
mod titles;

pub(super) use conformity::Conforming;
pub(super) use fields::{board_in_field, goal_in_field};
pub(super) use pairing::Pairing;
pub(super) use structured::Structured;
pub(super) use text::TextRecords;
