//! Pattern databases. Each folder uses only those before it.
//!
//! docs/architecture.md explains the methods, and docs/table-format.md the files.

// Where an entry lies in a table.
pub(crate) mod index;

// Which tables a heuristic needs.
mod partition;

// One table: its file, its entries and its proof.
mod table;

// The retrograde search that fills a table.
mod build;

// The folder of tables.
mod store;

#[cfg(test)]
mod tests;

pub use build::{PlannedTable, TablePlan};
pub use index::{MAX_CELLS, MAX_TILES, TableId, TableKey};
pub use partition::{Partition, PartitionSpec, Placement};
pub(crate) use partition::{Tier, patterns_in};
pub(crate) use store::{LoadedTables, Store};
pub use store::{TableEvent, TableShelf};
pub use table::Table;
pub(crate) use table::{ClassTable, Entry, Kind, PatternTable, damaged, decode};
