//! Searches for the partition that makes the fewest nodes, within a budget for its tables.

mod bench;
mod candidates;
mod race;

pub use race::{Tuned, Tuning};
