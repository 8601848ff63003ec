//! Partitions of the tiles into patterns: as users write them, and as they adapt to each goal.

mod catalogue;
mod drawing;
mod groups;
mod spec;

pub(crate) use catalogue::{Tier, patterns_in};
pub use groups::{Partition, Placement};
pub use spec::PartitionSpec;
