//! One table: its file, its entries and its proof.

mod any;
mod class;
pub(super) mod file;
mod pattern;
mod verify_pattern;

pub use any::Table;
pub(crate) use any::{Kind, OnProgress};
pub(crate) use class::ClassTable;
pub(crate) use file::{UNREACHED, damaged};
pub(crate) use pattern::{Entry, PatternTable, decode};
