//! Builds a table by breadth-first search from the goal, and says beforehand what that will cost.

mod classes;
mod payload;
mod plan;
mod retrograde;
mod rotation;
mod runs;
mod sweeps;

pub(super) use classes::build_classes;
pub(super) use payload::build;
pub use plan::{PlannedTable, TablePlan};
