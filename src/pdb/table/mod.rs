//! One table: its file, its entries and its proof.

pub(super) mod file;
mod mapped;
mod verify;

pub(crate) use file::damaged;
pub use mapped::Table;
pub(crate) use mapped::{Entry, UNREACHED, decode};
