//! Boards in fields that have names: JSON objects, and the rows of a table.

mod header;
mod json;
mod named;
mod structured;
mod table;

pub(super) use named::goal_in_field;
pub(super) use structured::Structured;
