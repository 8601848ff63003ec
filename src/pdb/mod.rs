//! Pattern databases: which tables a partition needs, and how they are indexed, built, stored and
//! proved right. docs/architecture.md explains the methods, and docs/table-format.md the files.

mod build;
mod cohorts;
mod file;
mod grid;
mod layout;
pub(crate) mod order;
mod packed;
mod packed_index;
mod partition;
mod pattern;
mod plan;
mod retrograde;
mod rotation;
mod store;
mod table;
#[cfg(test)]
mod tests;
mod verify;
mod walk;

pub(crate) use layout::{Layout, MAX_VIEWS, Placement};
pub(crate) use packed::{PACKED_TILES, PackedBatch, PackedPattern};
pub(crate) use packed_index::{Numbering, PackedIndex};
pub(crate) use partition::Partition;
pub(crate) use pattern::{Encoding, MAX_CELLS, MAX_TILES, TableId};
pub use plan::{PlannedTable, TablePlan};
pub(crate) use store::Store;
pub use store::TableEvent;
pub(crate) use table::Entry;
pub use table::Table;
use table::decode;
pub(crate) use walk::{Walk, walk_together};
